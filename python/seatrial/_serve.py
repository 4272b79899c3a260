"""A class as a program that speaks the line protocol."""

from __future__ import annotations

import os
import signal
import sys

from _seatrial import InputError
from _seatrial.native import Server

from ._roster import Roster, Settings
from ._strategies import Bot
from ._sweeps import check_has_fields


def serve(strategy: Bot | type[Bot], *, defence: str = "uniform") -> None:
    """Plays `strategy` as an outside bot with slots, on standard input and output, until it is told to quit.

        if __name__ == "__main__":
            seatrial.serve(Mine)

    The program can enter a contest, and `--bot` starts it once for each core. A label's parameters set its fields. If
    it is no `Defence`, the built-in `defence` places its ships. What it prints goes to standard error.
    """
    family, _ = Roster().add(strategy, as_defaults=True)

    def build(settings: Settings, role: str) -> Bot | str:
        """The strategy for a greeting, or the reason to refuse it."""
        if role != "defence" and not family.attacks:
            return f"{family.name} only places ships"
        own = {key: text for key, text in settings.items() if key != "salt"}
        try:
            check_has_fields(family.first, own)
            return family.build({key: default for key, default in family.parameters if default is not None} | own)
        except ValueError as error:
            return " ".join(str(error).split())

    if sys.stdin.isatty():
        raise InputError('this bot is for seatrial to start, as in: seatrial bot check "python3 my_bot.py"')
    sys.stdout.flush()
    server = Server()
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    # Python would not notice Ctrl-C while the library waits for a line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    server.serve(build, None if family.defends else defence)
