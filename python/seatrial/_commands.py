"""The commands that give only text. Each runs the `seatrial` command, and returns what it prints."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping

from _seatrial import Error, InputError

from ._flags import Path
from ._results import Text

BAD_INPUT_STATUS = 2


def init(name: str = "experiment") -> str:
    """Writes a bundled experiment, or else a commented template, into the current folder."""
    return _command(["init"], {}, name)


def bot_new(language: str) -> str:
    """Writes a bot that speaks the line protocol into the current folder: python, c, javascript or java."""
    return _command(["bot", "new"], {}, language)


def bot_check(command: str | Path, **flags: object) -> str:
    """Checks step by step that a program follows the protocol, and raises an `Error` at its first fault."""
    return _command(["bot", "check"], flags, command)


def dry_run(file: Path, **flags: object) -> str:
    """Shows the rows of an experiment file, and estimates their time and disk space."""
    return _command(["run", "--dry-run"], flags, file)


def _command(words: list[str], flags: Mapping[str, object], argument: Path) -> str:
    for key, value in flags.items():
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
        if value is not None and value is not False:
            words.append(f"--{key.replace('_', '-')}" + ("" if value is True else f"={text}"))

    # The command takes over signals, so it gets a process of its own.
    command = [sys.executable, "-m", "seatrial", *words, "--", os.fspath(argument)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise (InputError if done.returncode == BAD_INPUT_STATUS else Error)((done.stdout + done.stderr).strip())
    print(done.stderr, end="", file=sys.stderr)
    return Text(done.stdout)
