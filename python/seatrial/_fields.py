"""A dataclass's fields as the parameters of a label, which are text."""

from __future__ import annotations

import ast
import dataclasses
from collections.abc import Collection
from enum import Enum
from numbers import Integral, Real
from typing import Any

from _seatrial import InputError

# A longer list is data, and no part of a label.
MAX_ITEMS = 12


def plain(value: object) -> object:
    """`value`, or Python's own number for one of numpy's."""
    is_numpy_scalar = getattr(value, "shape", None) == () and hasattr(value, "item")
    return getattr(value, "item")() if is_numpy_scalar else value  # noqa: B009


def to_text(value: object) -> str | None:
    """How a label writes `value`. None if it cannot, as for an array or a model."""
    value = plain(value)
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, str):
        return value
    return repr(value) if _is_literal(value) else None


def _is_literal(value: Any) -> bool:
    if type(value) in (list, tuple):
        return len(value) <= MAX_ITEMS and all(map(_is_literal, value))
    return value is None or type(value) in (bool, int, float, str)


@dataclasses.dataclass(frozen=True)
class Field:
    """A field whose value a label can write."""

    name: str
    kind: type
    default: str | None

    @property
    def declared_default(self) -> str | None:
        """The default as the library is told it. A point tells `tune` that fractions are allowed."""
        is_whole_float = self.kind is float and self.default is not None and self.default.lstrip("-").isdigit()
        return f"{self.default}.0" if is_whole_float else self.default

    def parse(self, text: str) -> object:
        try:
            if issubclass(self.kind, Enum):
                return self.kind[text]
            if self.kind is bool:
                return {"true": True, "false": False}[text.lower()]
            if self.kind in (int, float, str):
                return self.kind(text)
        except (KeyError, ValueError):
            raise InputError(f"`{self.name}` = `{text}` is not a valid {self.kind.__name__}") from None
        try:
            return ast.literal_eval(text)
        except (SyntaxError, ValueError):
            return text


def init_fields(bot: Any) -> list[dataclasses.Field[Any]]:
    """The fields that the constructor of a class or an object takes. Only a dataclass has any."""
    return [field for field in dataclasses.fields(bot) if field.init] if dataclasses.is_dataclass(bot) else []


def is_required(field: dataclasses.Field[Any]) -> bool:
    return field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING


def parameters(bot: object, *, as_defaults: bool, required: Collection[str]) -> list[Field]:
    """The parameters of `bot`. With `as_defaults`, its own values stand for its class's defaults, unless `required`."""
    found = []
    for field in init_fields(bot):
        value = plain(getattr(bot, field.name))
        if field.name.startswith("_") or to_text(value) is None:
            continue
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        is_float = field.type in (float, "float") or isinstance(default, float)
        kind = float if is_float and isinstance(value, Integral | Real) else type(value)
        is_own = as_defaults and field.name not in required
        found.append(Field(field.name, kind, to_text(value if is_own else default)))
    return found
