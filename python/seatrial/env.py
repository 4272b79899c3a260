"""Solo games as a Gymnasium environment, `seatrial/Battleship-v0`.

An observation is the array `Views.cells` that a `BatchAttack` gets. An action is a cell's index in reading order, and
the reward is -1 a shot. A repeated shot costs its -1 and changes nothing. An episode is truncated after ten times as
many steps as the board has cells.

Under `salvo` a step is still one shot, whose cell is PENDING until its volley ends. Where hits are named, `info["ships"]`
is the array `Views.ships`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from _seatrial import InputError
from _seatrial.native import Episodes, Rules, View
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._experiment import check_keywords, experiment_text, new_job, tables
from ._flags import EnvironmentFlags
from ._roster import Roster
from ._views import PENDING, SUNK, WATER, Views

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._jobs import Strategy

__all__ = ["BattleshipEnv", "BattleshipVectorEnv"]

Cells = NDArray[np.int8]
METADATA = {"render_modes": ["ansi", "human"], "render_fps": 4}


class _Games:
    """What the single and the vector environment share."""

    rules: Rules
    """The rules of its games."""

    def __init__(self, defence: Strategy, render_mode: str | None, flags: EnvironmentFlags) -> None:
        check_keywords("make", flags, EnvironmentFlags)
        if render_mode not in (None, "ansi", "human"):
            raise InputError(f"the render modes are ansi and human, and not {render_mode}")
        roster = Roster()
        text = experiment_text({"attack": "random", "defence": tables(roster, [defence])}, flags)
        self._episodes = Episodes(new_job(roster, {}), (None, text, False))
        self._is_seeded = False
        self.rules = self._episodes.rules()
        self._has_names = self.rules.hits == "named"
        self.render_mode = render_mode

    def views(self) -> Views:
        """The games as a `BatchAttack` would get them, with the ships that are afloat."""
        return Views(*self._episodes.arrays(), self.rules)

    def _spaces(self) -> tuple[gymnasium.spaces.Box, gymnasium.spaces.Discrete[np.int64]]:
        rows, columns = self.rules.rows, self.rules.columns
        highest = SUNK if self.rules.salvo == 1 else PENDING
        return gymnasium.spaces.Box(0, highest, (rows, columns), np.int8), gymnasium.spaces.Discrete(rows * columns)

    def _restart(self, count: int, seed: int | None, random: np.random.Generator) -> Cells:
        # The seed is not used as it is, or a policy would be trained on the very layouts that a run judges it by.
        drawn = None if seed is None and self._is_seeded else int(random.integers(2**63))
        self._episodes.reset(count, drawn)
        self._is_seeded = True
        self._show()
        return self._episodes.observations()

    def _masks(self) -> NDArray[np.bool_]:
        cells = self._episodes.observations()
        return (cells <= WATER).reshape(len(cells), -1)

    def _boards(self) -> tuple[str, ...]:
        return tuple(map(str, self._episodes.views()))

    def _show(self) -> None:
        if self.render_mode == "human":
            print("\n".join(self._boards()))


class BattleshipEnv(_Games, gymnasium.Env[Cells, int]):
    """One game at a time against `defence`, which is a label or a `Defence`. The other arguments are the rules."""

    metadata = METADATA

    def __init__(
        self, defence: Strategy = "uniform", render_mode: str | None = None, **flags: Unpack[EnvironmentFlags]
    ) -> None:
        super().__init__(defence, render_mode, flags)
        self.observation_space, self.action_space = self._spaces()  # type: ignore[assignment]

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, dict[str, Any]]:
        super().reset(seed=seed)
        return self._restart(1, seed, self.np_random)[0], self._info()

    def step(self, action: int) -> tuple[Cells, float, bool, bool, dict[str, Any]]:
        cells, reward, terminated, truncated = self._episodes.step_one(action)
        if self.render_mode:
            self._show()
        return cells, reward, terminated, truncated, self._info()

    def _info(self) -> dict[str, Any]:
        return {"ships": self._episodes.ships()[0]} if self._has_names else {}

    def action_masks(self) -> NDArray[np.bool_]:
        """For each action, whether its cell has not been shot."""
        return self._masks()[0]  # type: ignore[no-any-return]

    def view(self) -> View:
        """The game as an `Attack` would get it."""
        return self._episodes.views()[0]

    def render(self) -> Any:
        self._show()
        return self._boards()[0] if self.render_mode == "ansi" else None


class BattleshipVectorEnv(_Games, VectorEnv[Cells, ArrayLike, NDArray[Any]]):
    """`num_envs` games at once. A game that has ended starts again at the next step, whose action it ignores."""

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        defence: Strategy = "uniform",
        render_mode: str | None = None,
        **flags: Unpack[EnvironmentFlags],
    ) -> None:
        if num_envs < 1:
            raise InputError("`num_envs` must be 1 or more")
        super().__init__(defence, render_mode, flags)
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise InputError("games start again by themselves, so there is no `reset_mask`")
        super().reset(seed=seed)
        return self._restart(self.num_envs, seed, self.np_random), self._info()

    def step(self, actions: ArrayLike) -> tuple[Cells, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        array = np.asarray(actions)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            expected = f"whole numbers with shape ({self.num_envs},)"
            raise TypeError(f"the actions must be {expected}, and not {array.dtype} with shape {array.shape}")
        steps = self._episodes.step(np.ascontiguousarray(array, np.int64))
        self._show()
        return *steps, self._info()

    def _info(self) -> dict[str, Any]:
        # Gymnasium's wrappers look for the mask of the games that have each key.
        return {"ships": self._episodes.ships(), "_ships": np.ones(self.num_envs, bool)} if self._has_names else {}

    def action_masks(self) -> NDArray[np.bool_]:
        """For each game and action, whether its cell has not been shot."""
        return self._masks()

    def render(self) -> Any:
        self._show()
        return self._boards() if self.render_mode == "ansi" else None
