"""seatrial's compiled library and its command.

They stand apart from the `seatrial` package, so that the command starts without importing numpy or Gymnasium.
"""

import signal
import sys

from . import native


class Error(Exception):
    """Something failed, such as a disk or a bot."""

    __module__ = "seatrial"


class InputError(Error, ValueError):
    """An experiment, a file or an argument is wrong."""

    __module__ = "seatrial"


def main() -> int:
    """The `seatrial` command."""
    # Python has its own ways with these signals, and bots would inherit them.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return native.command_line(["seatrial", *sys.argv[1:]])
