"""Many values of a strategy's parameters: a list to sweep, or a range to search."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Iterable
from typing import Any, TypeVar, overload

from _seatrial import InputError
from _seatrial.native import MAX_ROWS

from ._fields import init_fields, plain
from ._state import check_can_vary
from ._strategies import Bot

B = TypeVar("B", bound=Bot)


@dataclasses.dataclass(frozen=True)
class Setting:
    """A built-in strategy or an outside bot, with a value for each swept parameter."""

    label: str
    values: dict[str, object]


@dataclasses.dataclass(frozen=True)
class Range:
    """Where `tune` may look for a parameter's best value. `(low, high)` is short for one."""

    low: float
    high: float
    log: bool = False
    """Whether to search on a logarithmic scale."""
    start: float | None = None
    """The first value to try, if not the strategy's own."""


@overload
def sweep(strategy: str, /, **values: Iterable[object]) -> list[Setting]: ...
@overload
def sweep(strategy: type[B] | B, /, **values: Iterable[object]) -> list[B]: ...
def sweep(strategy: Any, /, **values: Iterable[object]) -> list[Any]:
    """A strategy for each combination of `values`, of which the first changes slowest.

        compare(*sweep(Mine, zeal=[0, 0.5, 1]), *sweep("kobayashi", primary_bias=np.linspace(0, 1, 5)))

    `strategy` is a label, a dataclass, or an object of one, which `dataclasses.replace` is then called on.
    """
    lists = []
    for name, items in values.items():
        lists.append(
            [plain(item) for item in items] if isinstance(items, Iterable) and not isinstance(items, str) else []
        )
        if not lists[-1]:
            raise InputError(f"`{name}` needs a list of values to sweep, and has {items!r}")
    if (count := math.prod(map(len, lists))) > MAX_ROWS:
        raise InputError(f"the sweep has {count:,} rows, and the limit is {MAX_ROWS:,}; `tune` can search the ranges")
    combinations = [dict(zip(values, items, strict=True)) for items in itertools.product(*lists)]
    if isinstance(strategy, str):
        return [Setting(strategy, combination) for combination in combinations]

    check_has_fields(strategy, values)
    if isinstance(strategy, type):
        return [strategy(**combination) for combination in combinations]
    check_can_vary(strategy)
    return [dataclasses.replace(strategy, **combination) for combination in combinations]


def check_has_fields(strategy: object, names: Iterable[str]) -> None:
    known = [field.name for field in init_fields(strategy)]
    for name in names:
        if name not in known:
            owner = strategy if isinstance(strategy, type) else type(strategy)
            advice = f"it has {', '.join(known)}" if known else "its parameters are the fields of a @dataclass"
            raise InputError(f"{owner.__name__} has no parameter `{name}`; {advice}")
