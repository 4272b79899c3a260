"""The keyword arguments of the jobs. Each has the name and the meaning of the command's flag."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TypedDict

Path = str | PathLike[str]
Count = int | float | str
"""Such as 1_000_000, 1e6 or "1M"."""


class RuleFlags(TypedDict, total=False):
    """A list sweeps a rule."""

    board: str | Sequence[str]
    fleet: str | Sequence[int] | Sequence[Sequence[int]]
    touching: str | Sequence[str]
    sunk: str | Sequence[str]
    turns: str | Sequence[str]
    hits: str | Sequence[str]
    salvo: int | str | Sequence[int | str]


class ExecutionFlags(TypedDict, total=False):
    threads: int | None
    quiet: bool


class BotFlags(ExecutionFlags, total=False):
    move_timeout: float | str
    game_timeout: float | str | None
    start_timeout: float | str | None
    memory_limit: int | str
    no_sandbox: bool
    bot_log: Path | None


class PlayFlags(BotFlags, total=False):
    out: Path | None
    title: str
    seed: int | None
    no_adjust: bool
    bot: Mapping[str, str | Sequence[str]]
    retries: int


class RunFlags(PlayFlags, total=False):
    games: Count | None
    record: Count
    resume: bool
    shard: str
    precision: float | None
    race: bool
    margin: float | None
    bots: Path | Sequence[Path]
    keep_going: bool


class CompareFlags(RunFlags, RuleFlags, total=False):
    pass


class SearchFlags(PlayFlags, RuleFlags, total=False):
    pass


class EnvironmentFlags(RuleFlags, total=False):
    bot: Mapping[str, str | Sequence[str]]
