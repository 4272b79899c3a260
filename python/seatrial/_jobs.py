"""The jobs of the command line, as functions. None writes a file unless it is given a folder."""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from _seatrial import InputError

from ._experiment import as_list, check_keywords, experiment_text, new_job, player_label, tables
from ._fields import init_fields, is_required
from ._flags import CompareFlags, Count, ExecutionFlags, Path, RunFlags, SearchFlags
from ._results import Difference, Findings, Results, to_polars
from ._roster import Roster
from ._strategies import Bot
from ._sweeps import Range, Setting, check_has_fields
from ._waiting import perform

if TYPE_CHECKING:
    import polars
    from typing_extensions import Unpack

Strategy = str | Setting | Bot | type[Bot]
Player = Strategy | tuple[Strategy, Strategy]
# A list is invariant, so one of a user's own class would not pass for a list of these.
Strategies = Strategy | list[Any]


def compare(*attacks: Strategy, defence: Strategies | None = None, **flags: Unpack[CompareFlags]) -> Results:
    """Compares attacks by the shots that they need to sink the fleet of a `defence`, or of each in a list.

        compare(Mine(), "terminator", "kobayashi:pattern=26+24/30+20", games=10_000, board="8x8", out="r")

    A strategy is a label as on the command line, or one of your own objects or classes. The other keyword arguments
    are the flags of `seatrial compare`.
    """
    check_keywords("compare", flags, CompareFlags)
    roster = Roster()
    keys = {"attack": tables(roster, attacks), "defence": tables(roster, as_list(defence))}
    return _run(roster, None, keys, flags)


def match(
    *players: Player,
    opponents: Strategies | None = None,
    matches: Count | None = None,
    **flags: Unpack[CompareFlags],
) -> Results:
    """Plays matches between every two players, or between each player and each of `opponents`.

        match(Mine(), (Mine(), "edges"), "kobayashi@heatmap", matches=20, games=101)

    A player is a pair (attack, defence), or an attack alone. That places its own ships if it is a `Defence` too.
    """
    check_keywords("match", flags, CompareFlags)
    roster = Roster()
    # Only a table can say that a parameter is swept, and only a label can name a defence. The tables play first.
    alone = list(itertools.takewhile(_is_alone, players))
    keys = {
        "matches": matches,
        "attack": tables(roster, alone),
        "players": [player_label(roster, player) for player in players[len(alone) :]] or None,
        "opponents": _opponents(roster, opponents),
    }
    return _run(roster, None, keys, flags, is_match=True)


def _opponents(roster: Roster, opponents: object) -> list[str] | None:
    if isinstance(opponents, tuple):
        raise TypeError("give `opponents` a list: [one, other] for two, or [(attack, defence)] for a pair")
    return [player_label(roster, player) for player in as_list(opponents)] or None


def _is_alone(player: Player) -> bool:
    label = player.label if isinstance(player, Setting) else player
    return not isinstance(player, tuple) and not (isinstance(label, str) and "@" in label)


def run(file: Path, *strategies: Bot | type[Bot], matches: Count | None = None, **flags: Unpack[RunFlags]) -> Results:
    """Runs an experiment file. It can name your `strategies` by their classes' names, and flags replace its values."""
    check_keywords("run", flags, RunFlags)
    if bots := flags.get("bots"):
        # The file's own paths start from its folder, but a flag's do not.
        flags["bots"] = [
            os.path.abspath(folder) for folder in ([bots] if isinstance(bots, str | os.PathLike) else bots)
        ]
    return _run(_roster_of_file(strategies), file, {"matches": matches}, flags)


def _roster_of_file(strategies: tuple[object, ...]) -> Roster:
    roster = Roster()
    for strategy in strategies:
        roster.add(strategy, as_defaults=True)
    return roster


def _run(
    roster: Roster, file: Path | None, keys: Mapping[str, object], flags: Mapping[str, Any], *, is_match: bool = False
) -> Results:
    source = (file, experiment_text(keys, flags), is_match)
    return perform(roster, flags, lambda job: Results(job.run(source), roster))


def tune(
    strategy: Strategy | Path,
    /,
    *strategies: Bot | type[Bot],
    attack: Strategies | None = None,
    defence: Strategies | None = None,
    opponents: Strategies | None = None,
    games: Count | None = None,
    budget: Count | None = None,
    **ranges_and_flags: Any,
) -> Findings:
    """Searches for the best values of parameters, each given as `(low, high)` or as a `Range`.

        tune(Mine, zeal=(0, 1), budget=20_000)                   # the fewest shots, against `defence`
        tune(Hider, margin=(0, 3), attack="terminator")          # a defence that lasts longest
        tune(Mine, zeal=(0, 1), opponents=["kobayashi"])         # the most wins, in matches of `games` games
        tune("search.toml", Mine)                                # a file, which can name your strategies

    The other keyword arguments are the flags of `seatrial tune`, and the rules.
    """
    ranges = {key: value for key, value in ranges_and_flags.items() if _is_range(key, value)}
    flags = {key: value for key, value in ranges_and_flags.items() if key not in ranges}
    check_keywords("tune", flags, SearchFlags)

    roster = _roster_of_file(strategies)
    keys: dict[str, object] = {"games": games}
    file = None
    if isinstance(strategy, os.PathLike) or (isinstance(strategy, str) and strategy.endswith(".toml")):
        file = strategy
        if ranges or attack or defence or opponents:
            raise InputError("an experiment file has its own ranges and strategies")
    else:
        tuned = [_table_to_tune(roster, strategy, ranges)]
        is_defence = attack is not None or (roster.families and not roster.families[-1].attacks)
        if is_defence and (attack is None or defence is not None):
            raise InputError("to tune a defence, give the `attack` that it is to meet, and no other `defence`")
        keys["attack"] = tables(roster, as_list(attack)) if is_defence else tuned
        keys["defence"] = tuned if is_defence else tables(roster, as_list(defence))
        keys["opponents"] = _opponents(roster, opponents)

    source = (file, experiment_text(keys, flags), bool(opponents))
    return perform(roster, flags, lambda job: Findings(job.tune(source, _text(budget)), ranges))


def _is_range(key: str, value: object) -> bool:
    if isinstance(value, tuple | list) and key not in SearchFlags.__annotations__:
        if len(value) != 2:
            raise InputError(f"`{key}` needs a range, (low, high); to try a list of values, use `sweep`")
        return True
    return isinstance(value, Range)


def _table_to_tune(roster: Roster, strategy: object, given: Mapping[str, Any]) -> dict[str, object]:
    ranges = {key: value if isinstance(value, Range) else Range(*value) for key, value in given.items()}
    table: dict[str, object]
    floats = set()
    if isinstance(strategy, str | Setting):
        table = {"strategy": player_label(roster, strategy)}
    else:
        check_has_fields(strategy, ranges)
        required = [field.name for field in init_fields(strategy) if is_required(field) and field.name in ranges]
        family, settings = roster.add(strategy, required={key: ranges[key].low for key in required})
        table = {"strategy": family.name, **settings}
        floats = {key for key, field in family.fields.items() if field.kind is float}
        for key, span in ranges.items():
            own = getattr(family.first, key)
            if span.start is None and key in settings and span.low <= own <= span.high:
                ranges[key] = Range(span.low, span.high, span.log, own)

    for key, span in ranges.items():
        ends = {"from": float(span.low) if key in floats else span.low, "to": span.high, "log": span.log}
        table[key] = ends if span.start is None else ends | {"start": span.start}
    return table


def exploit(
    attack: Strategy, *, defence: Strategy | None = None, budget: Count | None = None, **flags: Unpack[SearchFlags]
) -> Findings:
    """Searches for the layouts that last longest against `attack`, starting from those of a `defence`."""
    check_keywords("exploit", flags, SearchFlags)
    roster = Roster()
    label = player_label(roster, attack)
    title = f"Where to hide from {label.partition(':')[0]}"
    keys = {"title": title, "attack": label, "defence": tables(roster, as_list(defence))}
    source = (None, experiment_text(keys, flags), False)
    return perform(roster, flags, lambda job: Findings(job.exploit(source, _text(budget))))


def _text(count: Count | None) -> str | None:
    return None if count is None else str(count)


def open(folder: Path, *strategies: Bot | type[Bot]) -> Results:
    """Reads the run in a report's folder, finished or not. `replay` needs your `strategies` to play a game again."""
    roster = Roster()
    for strategy in strategies:
        roster.add(strategy)
    return perform(roster, {}, lambda job: Results(job.open(folder), roster))


def report(folder: Path, **flags: Unpack[ExecutionFlags]) -> Results:
    """Writes a run's tables, charts and page again from its stored results."""
    check_keywords("report", flags, ExecutionFlags)
    return perform(Roster(), flags, lambda job: Results(job.report(folder), Roster()))


def merge(*shards: Path, out: Path, **flags: Unpack[ExecutionFlags]) -> Results:
    """Joins the folders of all the shards of one run in the folder `out`."""
    check_keywords("merge", flags, ExecutionFlags)
    return perform(Roster(), flags, lambda job: Results(job.merge(shards, out), Roster()))


def diff(old: Results | Path, new: Results | Path, *, fail_if_worse: float | None = None) -> Difference:
    """Compares two runs, or their folders, row by row. `fail_if_worse` is in shots or in percentage points."""
    before, after = (run if isinstance(run, Results) else open(run) for run in (old, new))
    return perform(Roster(), {}, lambda job: Difference(*job.diff(before._native, after._native, fail_if_worse)))


def strategies() -> polars.DataFrame:
    """A line for each parameter of each built-in strategy, as from `seatrial list`."""
    return to_polars(new_job(Roster(), {}).strategies())
