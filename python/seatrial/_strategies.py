"""The classes that a user's bot derives from."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, SupportsIndex

if TYPE_CHECKING:
    from random import Random

    from _seatrial.native import Berth, Rules, View
    from numpy.random import Generator
    from numpy.typing import ArrayLike

    from ._views import Views

Cell = tuple[int, int]
"""A row and a column, both from 0 at the top left."""


class Strategy(ABC):
    """What an `Attack` and a `Defence` share. A class may be both, and then has one memory.

    Every solo game and every match starts from a deep copy of your object, so its attributes are its memory. If it is
    a dataclass, its fields are its parameters.
    """

    has_memory: ClassVar[bool] = True
    """Set it to False if it learns nothing. Each game of a match then has a new copy, and intervals are narrower."""

    def new_game(self, rules: Rules, random: Random) -> None:
        """Called before each game."""

    def game_over(self, view: View | None, incoming: list[Cell], won: bool) -> None:
        """Called after each game of a match, if it has a memory, with the opponent's shots in order.

        `view` is the opponent's board as it was left. It is None if this object only placed the ships.
        """


class Attack(Strategy):
    """A strategy for shooting."""

    @abstractmethod
    def shoot(self, view: View, random: Random) -> Cell | SupportsIndex | str:
        """Returns the next cell: `(row, column)` from 0, its index in reading order, or a name such as "B7".

        Draw only from `random`, which is seeded for the game. A cell that is off the board or already shot forfeits
        the game.
        """


class Defence(Strategy):
    """A strategy for placing ships."""

    @abstractmethod
    def place(self, rules: Rules, random: Random) -> Sequence[Berth | str]:
        """Returns a `Berth`, or a name such as "C3v4", for each ship. An illegal layout forfeits the game."""


class BatchAttack(ABC):
    """A strategy that shoots in many games at once, as a network does best. It has no memory, and is not copied."""

    max_games: ClassVar[int] = 1024
    """The most games that it is given at once."""

    @abstractmethod
    def shoot(self, views: Views, random: Generator) -> ArrayLike:
        """Returns a cell for each game: indices in reading order with shape (games,), or rows and columns (games, 2).

        `random` is seeded for the batch. Draw separate numbers for each game, or the games are not independent.
        """


Bot = Strategy | BatchAttack
