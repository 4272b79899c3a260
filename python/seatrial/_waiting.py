"""Waiting for a job: its progress bar, its warnings, and Ctrl-C."""

from __future__ import annotations

import contextlib
import ctypes
import os
import sys
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from _seatrial.native import Job

from ._experiment import new_job
from ._roster import Roster

T = TypeVar("T")

POLL_SECONDS = 0.05
# A quicker job shows no bar, and is spared the time that it takes to import one.
SECONDS_BEFORE_BAR = 0.5
SECONDS_BEFORE_HINT = 1.0
KEPT = "interrupted: the games so far are in the exception's `results`; at a prompt, that is sys.last_value.results"


class SeatrialWarning(UserWarning):
    """Something is probably not as you meant it."""

    __module__ = "seatrial"


def perform(roster: Roster, flags: Mapping[str, Any], work: Callable[[Job], T]) -> T:
    """Does `work` with a new job, on another thread, since only this one hears Ctrl-C.

    An exception of a bot, or Ctrl-C, is raised here. Its attribute `results` has what was finished by then, or None.
    """
    job, quiet = new_job(roster, flags), flags.get("quiet", False)
    worker: _Worker[T] = _Worker(lambda: work(job))
    display = _Display(job, quiet)
    stop = None
    try:
        worker.start()
        while not worker.done.wait(POLL_SECONDS):
            display.update()
    except BaseException as exception:  # noqa: BLE001
        stop = exception
        _stop(job, worker)
    finally:
        display.close()
    display.show_messages()

    # A bot that was interrupted has the traceback that shows where it was.
    stop = job.failure() or stop
    if stop is not None:
        if isinstance(stop, KeyboardInterrupt) and worker.outcome and not quiet:
            print(KEPT, file=sys.stderr)
        with contextlib.suppress(AttributeError):
            stop.results = worker.outcome[0] if worker.outcome else None  # type: ignore[attr-defined]
        raise stop
    if worker.error is not None:
        # The frames of the other thread would tell the user nothing.
        raise worker.error.with_traceback(None)
    return worker.outcome[0]


def _stop(job: Job, worker: _Worker[T]) -> None:
    """Halts the work, and waits for that until a second Ctrl-C."""
    _interrupt(job.halt())
    with contextlib.suppress(KeyboardInterrupt):
        if not worker.done.wait(SECONDS_BEFORE_HINT):
            print("stopping; interrupt again to give up the games that are not saved", file=sys.stderr)
            worker.done.wait()


class _Worker(threading.Thread, Generic[T]):
    def __init__(self, work: Callable[[], T]) -> None:
        super().__init__(daemon=True)
        self.work = work
        self.outcome: list[T] = []
        self.error: BaseException | None = None
        # Before Python 3.13, Ctrl-C during `join` makes a thread look finished.
        self.done = threading.Event()

    def run(self) -> None:
        try:
            self.outcome.append(self.work())
        except BaseException as error:  # noqa: BLE001
            self.error = error
        finally:
            self.done.set()


def _interrupt(thread: int) -> None:
    """Raises KeyboardInterrupt in the bot that `thread` is running, which may be in an endless loop."""
    if thread:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))


class _Display:
    def __init__(self, job: Job, quiet: bool) -> None:
        self.job = job
        self.quiet = quiet
        self.has_bar = not quiet and ("ipykernel" in sys.modules or sys.stderr.isatty())
        self.started = time.monotonic()
        self.bar: Any = None

    def update(self) -> None:
        progress = self.show_messages()
        if progress is None or not self.has_bar or time.monotonic() - self.started < SECONDS_BEFORE_BAR:
            return
        played, expected = progress
        if self.bar is None:
            with warnings.catch_warnings():
                # In a notebook without ipywidgets, tqdm warns and then draws its bar as text.
                warnings.simplefilter("ignore")
                from tqdm.auto import tqdm
            self.bar = tqdm(total=expected, initial=played, unit=" games", unit_scale=True, leave=False)
        self.bar.total = expected
        self.bar.update(played - self.bar.n)

    def show_messages(self) -> tuple[int, int] | None:
        """Returns the latest progress, if there is any."""
        news = self.job.take_news()
        if self.bar is not None and (news["warnings"] or news["notes"]):
            self.bar.clear()
        for note in news["notes"] if not self.quiet else ():
            print(note, file=sys.stderr)
        for warning in news["warnings"]:
            warnings.warn(warning, SeatrialWarning, stacklevel=_level_of_caller())
        return news["progress"]

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
            self.bar = None


def _level_of_caller() -> int:
    """The `stacklevel` at which a warning points at the user's own line."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        level, frame = level + 1, frame.f_back
    return level
