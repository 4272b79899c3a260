"""Giving a user's objects the names and labels that the library knows strategies by."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Mapping
from typing import Any, cast

from _seatrial import InputError
from _seatrial.native import Job

from ._fields import Field, init_fields, parameters, to_text
from ._state import Comparer, check_can_vary, revision
from ._strategies import Attack, BatchAttack, Bot, Defence

Settings = dict[str, str]


class Family:
    """The objects of one class that differ only in their parameters. The library knows them by one name."""

    def __init__(self, name: str, first: Bot, fields: list[Field], *, is_class: bool) -> None:
        self.name = name
        self.first = first
        # Whether the user passed the class, so that `first` has nothing but its defaults.
        self.is_class = is_class
        self.can_vary = is_class
        self.fields = {field.name: field for field in fields}
        self.members: dict[frozenset[tuple[str, str]], Bot] = {}

        self.attacks = isinstance(first, Attack | BatchAttack)
        self.defends = isinstance(first, Defence)
        self.revision = revision(first, self.fields)
        self.parameters = [(field.name, field.declared_default) for field in fields]

    def settings(self, bot: Bot) -> Settings:
        """The parameters of `bot` that differ from their defaults."""
        texts = ((name, str(to_text(getattr(bot, name)))) for name in self.fields)
        return {name: text for name, text in texts if text != self.fields[name].default}

    def adopt(self, bot: Bot, fields: list[Field], comparer: Comparer) -> bool:
        """Takes in `bot`, unless it differs from the others in something that its label would not show."""
        if type(bot) is not type(self.first) or [field.name for field in fields] != list(self.fields):
            return False
        others = [field.name for field in init_fields(bot) if field.name not in self.fields]
        if not all(comparer.are_alike(getattr(bot, name), getattr(self.first, name)) for name in others):
            return False
        return not comparer.differences(self.members.setdefault(frozenset(self.settings(bot).items()), bot), bot)

    def build(self, settings: Settings) -> Bot:
        """The user's own object with these `settings`, or else a new one."""
        changed = {name: text for name, text in settings.items() if text != self.fields[name].declared_default}
        if (member := self.members.get(frozenset(changed.items()))) is not None:
            return member
        if missing := [name for name in self.fields if name not in settings]:
            raise InputError(f"{self.name}: `{missing[0]}` has no default, and is not set")
        values = {name: self.fields[name].parse(text) for name, text in settings.items()}
        if not self.can_vary:
            # Only before play, since a `BatchAttack` may fill its buffers then.
            check_can_vary(self.first)
            self.can_vary = True
        new: Bot
        if self.is_class:
            new = type(self.first)(**{name: values[name] for name in changed})
        else:
            new = dataclasses.replace(cast(Any, self.first), **values)
        return new


def instance_of(bot: object, required: Mapping[str, object]) -> Bot:
    """`bot`, or an object with the defaults and the `required` values if it is a class."""
    made = bot(**required) if isinstance(bot, type) and issubclass(bot, Attack | BatchAttack | Defence) else bot
    if not isinstance(made, Attack | BatchAttack | Defence):
        hint = "; write *strategies to pass a list" if isinstance(made, list) else ""
        raise TypeError(f"a strategy is a label, or an Attack, a BatchAttack or a Defence, and not {made!r:.80}{hint}")
    if isinstance(made, Attack) and isinstance(made, BatchAttack):
        raise TypeError(f"{type(made).__name__} cannot be both an Attack and a BatchAttack")
    if hasattr(made, "place") and not isinstance(made, Defence):
        raise TypeError(f"{type(made).__name__} has `place`, which is only called if it derives from Defence too")
    return made


class Roster:
    """The Python strategies of one job."""

    def __init__(self) -> None:
        self.families: list[Family] = []
        self.comparer = Comparer()

    def add(
        self, given: object, *, as_defaults: bool = False, required: Mapping[str, object] | None = None
    ) -> tuple[Family, Settings]:
        """Returns the family of a class or an object, and the settings of its label.

        With `as_defaults`, the object's values are what a label without settings means.
        """
        bot = instance_of(given, required or {})
        is_class = bot is not given
        fields = parameters(bot, as_defaults=as_defaults or is_class, required=required or ())
        family = next((family for family in self.families if family.adopt(bot, fields, self.comparer)), None)
        if family is None:
            family = Family(self._free_name(type(bot).__name__.lstrip("_")), bot, fields, is_class=is_class)
            family.adopt(bot, fields, self.comparer)
            self.families.append(family)
        return family, family.settings(bot)

    def _free_name(self, wanted: str) -> str:
        taken = {family.name for family in self.families}
        names = itertools.chain([wanted], (f"{wanted}-{number}" for number in itertools.count(2)))
        return next(name for name in names if name not in taken and not Job.is_built_in(name))
