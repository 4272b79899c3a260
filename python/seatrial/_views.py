"""Many positions as numpy arrays."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Final

if TYPE_CHECKING:
    import numpy as np
    from _seatrial.native import Rules
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

UNKNOWN: Final = 0
"""Not shot, and it may hold a ship."""
WATER: Final = 1
"""Not shot, but the touching rule shows that it is water."""
MISS: Final = 2
"""Shot, and water."""
HIT: Final = 3
"""A hit on a ship that is afloat."""
SUNK: Final = 4
"""A hit on a sunk ship. If the rules report only a flag or a length, this may be a guess."""
PENDING: Final = 5
"""Chosen in this volley, so its result is not yet known. Only `salvo` has it."""


@dataclass(eq=False, repr=False)
class Views:
    """The opponent's board in each of some games. The arrays are yours to keep or change."""

    cells: NDArray[np.int8]
    """UNKNOWN, WATER, MISS, HIT, SUNK or PENDING, with shape (games, rows, columns)."""
    afloat: NDArray[np.int8]
    """`afloat[game, length]` is the number of ships of that length that are not known or guessed to have sunk."""
    ships: NDArray[np.int8]
    """Where hits are named, the number of the ship that was hit on each cell, from 1 in `rules.fleet`. Otherwise 0."""
    volley_left: NDArray[np.int16]
    """For each game, how many shots of this volley are still to be chosen, the next one included."""
    rules: Rules

    @cached_property
    def unknown(self) -> NDArray[np.bool_]:
        """`cells == UNKNOWN`: the cells that are worth a shot."""
        unknown: NDArray[np.bool_] = self.cells == UNKNOWN
        return unknown

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, games: slice | ArrayLike) -> Self:
        """Some of the games, by a slice, indices or a mask."""
        # A single number would drop the axis of the games.
        index: Any = [games] if isinstance(games, Integral) else games
        arrays = (field.name for field in fields(self) if field.name != "rules")
        return replace(self, **{name: getattr(self, name)[index] for name in arrays})

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,} under {self.rules}>"


@dataclass(eq=False, repr=False)
class Positions(Views):
    """The view before each recorded shot of a row, in the order of play."""

    chosen: NDArray[np.int64]
    """The index in reading order of the cell that was then fired at."""
    game: NDArray[np.int64]
    """The number of its game in the row, from 1. Split by this, so that no game is in both training and test data."""
