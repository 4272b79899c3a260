"""The steps of playing a user's object that the compiled library calls."""

from __future__ import annotations

from random import Random
from typing import TYPE_CHECKING

from _seatrial import InputError

from ._state import fresh_copy as fresh_copy  # noqa: PLC0414
from ._strategies import BatchAttack, Bot, Strategy
from ._views import Views

if TYPE_CHECKING:
    import numpy as np
    from _seatrial.native import Rules, _Arrays
    from numpy.typing import ArrayLike


def has_memory(bot: Bot) -> bool:
    return isinstance(bot, Strategy) and bool(bot.has_memory)


def max_games(bot: Bot) -> int | None:
    if not isinstance(bot, BatchAttack):
        return None
    if bot.max_games < 1:
        raise InputError(f"{type(bot).__name__}.max_games must be 1 or more")
    return bot.max_games


def begin_game(strategy: Strategy, rules: Rules, seed: int) -> Random:
    random = Random(seed)
    strategy.new_game(rules, random)
    return random


def batch_generator(seed: int) -> np.random.Generator:
    from numpy.random import default_rng

    return default_rng(seed)


def shoot_in_batch(attack: BatchAttack, arrays: _Arrays, rules: Rules, random: np.random.Generator) -> ArrayLike:
    return attack.shoot(Views(*arrays, rules), random)
