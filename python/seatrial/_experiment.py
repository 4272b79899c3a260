"""Writing a call's arguments as an experiment file, which the library then reads and checks like any other."""

from __future__ import annotations

import difflib
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from _seatrial.native import Job

from ._fields import plain, to_text
from ._roster import Roster, Settings
from ._sweeps import Setting

# These flags say how the work is done, and are no part of an experiment.
OPTIONS = ("out", "bot_log", "resume", "no_sandbox")
TEXT_OPTIONS = ("threads", "shard", "move_timeout", "game_timeout", "start_timeout", "memory_limit")


def check_keywords(function: str, flags: Mapping[str, object], kind: type) -> None:
    for key in flags:
        if key not in kind.__annotations__:
            known = {*kind.__annotations__, "defence"} - {key}
            guesses = [f" Did you mean '{guess}'?" for guess in difflib.get_close_matches(key, known, n=1)]
            raise TypeError(f"{function}() got an unexpected keyword argument '{key}'.{''.join(guesses)}")


def new_job(roster: Roster, flags: Mapping[str, Any]) -> Job:
    given = {key: value for key, value in flags.items() if value is not None}
    texts = {key: str(given[key]) for key in TEXT_OPTIONS if key in given}
    return Job(roster.families, texts, **{key: given[key] for key in OPTIONS if key in given})


def experiment_text(keys: Mapping[str, object], flags: Mapping[str, Any]) -> str:
    """The TOML for a file's `keys`, and for those of `flags` that a file can have. None is left out."""
    lines = dict(keys)
    for key, value in flags.items():
        if value is None or key in (*OPTIONS, *TEXT_OPTIONS, "quiet"):
            continue
        if key in Job.rule_names():
            lines[f"rules.{key}"] = value
        elif key == "no_adjust":
            lines["adjust"] = False if value else None
        else:
            lines[{"bot": "bots", "bots": "bots_from"}.get(key, key)] = value
    return "".join(f"{key} = {_toml(value)}\n" for key, value in lines.items() if value is not None)


def _toml(value: object) -> str:
    value = plain(value)
    if isinstance(value, bool | int | float):
        return repr(value).lower()
    if isinstance(value, str | os.PathLike):
        # JSON leaves the character DEL as it is, and TOML does not.
        return json.dumps(os.fspath(value), ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, Mapping):
        pairs = (
            f"{key if key.isascii() and key.isidentifier() else _toml(key)} = {_toml(item)}"
            for key, item in value.items()
        )
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, Iterable):
        return f"[{', '.join(map(_toml, value))}]"
    raise TypeError(f"{value!r:.80} is not a number, a text or a list")


def as_list(strategies: object) -> list[object]:
    """The strategies of a keyword argument that takes one or a list."""
    if strategies is None:
        return []
    return list(strategies) if isinstance(strategies, list | tuple) else [strategies]


def tables(roster: Roster, strategies: Iterable[object]) -> list[object] | None:
    """The items of `attack` or `defence`. A parameter in which two objects of a class differ is swept."""
    entries = [item if isinstance(item, str | Setting) else roster.add(item) for item in strategies]
    values: dict[tuple[str, str], set[str | None]] = {}
    for family, settings in (entry for entry in entries if isinstance(entry, tuple)):
        for key in family.fields:
            values.setdefault((family.name, key), set()).add(settings.get(key))

    items: list[object] = []
    for entry in entries:
        if isinstance(entry, str):
            items.append(entry)
        elif isinstance(entry, Setting):
            items.append({"strategy": entry.label} | {key: [value] for key, value in entry.values.items()})
        else:
            family, settings = entry
            fields = (field for field in family.fields.values() if len(values[family.name, field.name]) > 1)
            swept = {field.name: [settings.get(field.name, field.declared_default)] for field in fields}
            items.append({"strategy": family.name} | settings | swept)
    return items or None


def player_label(roster: Roster, player: object) -> str:
    """The label of a strategy, or of a pair of an attack and a defence."""
    if isinstance(player, tuple):
        if len(player) != 2:
            raise TypeError(f"a player is a strategy or a pair (attack, defence), and not {player!r:.80}")
        return "@".join(player_label(roster, strategy) for strategy in player)
    if isinstance(player, str):
        return player
    if isinstance(player, Setting):
        return _label(player.label, {key: str(to_text(value)) for key, value in player.values.items()})
    family, settings = roster.add(player)
    return _label(family.name, settings)


def _label(name: str, settings: Settings) -> str:
    quoted = [key + '="' + text.replace('"', '""') + '"' for key, text in settings.items()]
    return name + ("," if ":" in name else ":") + ",".join(quoted) if quoted else name
