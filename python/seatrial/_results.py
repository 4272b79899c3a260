"""What the jobs return."""

from __future__ import annotations

import base64
import html
import json
import re
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from _seatrial import InputError, native

from ._experiment import check_keywords
from ._flags import BotFlags, ExecutionFlags
from ._roster import Roster
from ._views import Positions
from ._waiting import perform

if TYPE_CHECKING:
    import polars
    from typing_extensions import Unpack


def to_polars(frame: native.Frame) -> polars.DataFrame:
    import polars

    # A difference of two unsigned columns would wrap around. These are the types of the Parquet files.
    small = dict.fromkeys([polars.UInt8, polars.UInt16, polars.UInt32], polars.Int32)
    return polars.DataFrame(frame).cast({**small, polars.UInt64: polars.Int64})  # type: ignore[dict-item]


class Text(str):
    """A string that a notebook or a prompt shows as it would be printed."""

    def __repr__(self) -> str:
        return str(self)


def _page(overview: str, verdict: str, charts: Iterable[native.Chart]) -> str:
    parts = [f"<p>{html.escape(line)}</p>" for line in verdict.splitlines()]
    parts.append(f'<pre style="overflow-x: auto; white-space: pre">{html.escape(overview)}</pre>')
    for chart in charts:
        source = f"data:image/png;base64,{base64.b64encode(chart.png()).decode()}"
        parts.append(f'<img src="{source}" alt="{html.escape(chart.title)}" style="max-width: min(100%, 50em)">')
    return "\n".join(parts)


class _Report:
    """What a run and a search share. They print as the command's output, and show their first chart in a notebook."""

    _native: native.Results | native.Findings

    @property
    def verdict(self) -> str:
        """What the results say, in a sentence or two a line. The wording may change between releases."""
        return self._native.verdict()

    @property
    def is_partial(self) -> bool:
        """Whether games are missing: it was interrupted, or is one shard."""
        return self._native.is_partial()

    @cached_property
    def charts(self) -> dict[str, native.Chart]:
        """The charts of the report by the names of their files, the most important first."""
        return {chart.name: chart for chart in self._native.charts()}

    def __repr__(self) -> str:
        return f"{self._native.overview()}\n{self.verdict}"

    def _repr_html_(self) -> str:
        return _page(self._native.overview(), self.verdict, list(self.charts.values())[:1])


class Results(_Report):
    """The results of a run.

    Its methods take a row by its number from 1, as in the summary, or by the names of its two sides as `players`. In a
    match, they are then about the side that is named first.
    """

    _native: native.Results

    def __init__(self, results: native.Results, roster: Roster) -> None:
        self._native = results
        self._roster = roster

    def table(self, name: str = "summary") -> polars.DataFrame:
        """One of the report's tables, by the name of its file: "summary", "by_shot", "shots" and so on.

        In the summary, `adjusted_mean` has the luck taken out, as the verdict has, and `mean` is the plain one.
        """
        return to_polars(self._native.table(name))

    def positions(self, row: int = 1, *, players: tuple[str, str] | None = None) -> Positions:
        """The view before each recorded shot of a row, and the cell that was chosen.

        A row records its first 1,000 games, unless the run is given another `record`.
        """
        arrays, rules, chosen, game = self._native.positions(players or row)
        return Positions(*arrays, rules, chosen, game)

    def explain(
        self,
        row: int = 1,
        *,
        players: tuple[str, str] | None = None,
        player: str | None = None,
        against: int | None = None,
        **flags: Unpack[ExecutionFlags],
    ) -> str:
        """Says where a row loses its shots beside the row `against`, and judges its recorded games shot by shot.

        With `player`, it says how that player of a run of matches did over all its opponents.
        """
        check_keywords("explain", flags, ExecutionFlags)
        if player is not None:
            if (row, players, against) != (1, None, None):
                raise InputError("a player is explained over all its rows, so give no row with it")
            return Text(perform(Roster(), flags, lambda job: job.explain_player(self._native, player)))
        return Text(perform(Roster(), flags, lambda job: job.explain(self._native, players or row, against)))

    def replay(
        self,
        row: int = 1,
        *,
        players: tuple[str, str] | None = None,
        match: int | None = None,
        game: int | None = None,
        best: bool = False,
        worst: bool = False,
        against: int | None = None,
        again: bool = False,
        odds: bool = False,
        **flags: Unpack[BotFlags],
    ) -> native.Replay:
        """One game of a row: by its number, or the `best` or the `worst`. One that was not recorded is played again."""
        check_keywords("replay", flags, BotFlags)
        if best + worst + (game is not None or match is not None) > 1:
            raise InputError("choose a game by its number, or as the best or the worst, and in only one way")
        choice = best if best or worst else (1 if game is None else game, match)
        return perform(
            self._roster, flags, lambda job: job.replay(self._native, players or row, choice, against, again, odds)
        )


class Findings(_Report):
    """The result of `tune` or `exploit`."""

    _native: native.Findings

    def __init__(self, findings: native.Findings, tuned: Iterable[str] = ()) -> None:
        self._native = findings
        self._tuned = list(tuned)

    @property
    def best(self) -> list[str]:
        """The label of each search's winner. For `exploit`, the layouts that last longest."""
        return self._native.best()

    @property
    def best_values(self) -> dict[str, Any]:
        """The first winner's value for each range that was a keyword argument, unless it kept its default."""
        matches = ((key, re.search(rf"[:,]{key}=([-.0-9]+)", self.best[0])) for key in self._tuned)
        return {key: json.loads(found[1]) for key, found in matches if found}

    def table(self, name: str = "summary") -> polars.DataFrame:
        """The table "summary", with each search's start and winner, or "search", with its generations."""
        frames = {"summary": self._native.summary, "search": self._native.generations}
        if name not in frames:
            raise InputError(f"a search has no table `{name}`; it has {' and '.join(frames)}")
        return to_polars(frames[name]())


class Difference:
    """The result of `diff`."""

    verdict: str
    """What changed, a sentence a line."""
    passes: bool
    """False if `fail_if_worse` was given, and not every row is known to be within it."""

    def __init__(self, frame: native.Frame, overview: str, verdict: str, passes: bool) -> None:
        self._frame = frame
        self._overview = overview
        self.verdict = verdict
        self.passes = passes

    def table(self) -> polars.DataFrame:
        """A line for each row that is in both runs."""
        return to_polars(self._frame)

    def __repr__(self) -> str:
        return f"{self._overview}\n{self.verdict}"

    def _repr_html_(self) -> str:
        return _page(self._overview, self.verdict, [])
