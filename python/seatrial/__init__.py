"""A statistical workbench for Battleship strategies.

Write a bot as an `Attack`, a `BatchAttack` or a `Defence`, and judge it with `compare`, `match`, `tune` or `exploit`:

    class Mine(seatrial.Attack):
        def shoot(self, view, random):
            return random.choice(view.beside_hits() or view.unknown())

    print(seatrial.compare(Mine(), "terminator"))

If Gymnasium is installed, importing seatrial also registers the environment `seatrial/Battleship-v0`.
"""

from importlib.util import find_spec as _find_spec

from _seatrial import Error, InputError
from _seatrial.native import VERSION as __version__
from _seatrial.native import Berth, Chart, Replay, Rules, View

from ._commands import bot_check, bot_new, dry_run, init
from ._jobs import compare, diff, exploit, match, merge, open, report, run, strategies, tune
from ._results import Difference, Findings, Results
from ._serve import serve
from ._strategies import Attack, BatchAttack, Cell, Defence, Strategy
from ._sweeps import Range, sweep
from ._views import HIT, MISS, PENDING, SUNK, UNKNOWN, WATER, Positions, Views
from ._waiting import SeatrialWarning

__all__ = [
    "HIT",
    "MISS",
    "PENDING",
    "SUNK",
    "UNKNOWN",
    "WATER",
    "Attack",
    "BatchAttack",
    "Berth",
    "Cell",
    "Chart",
    "Defence",
    "Difference",
    "Error",
    "Findings",
    "InputError",
    "Positions",
    "Range",
    "Replay",
    "Results",
    "Rules",
    "SeatrialWarning",
    "Strategy",
    "View",
    "Views",
    "__version__",
    "bot_check",
    "bot_new",
    "compare",
    "diff",
    "dry_run",
    "exploit",
    "init",
    "match",
    "merge",
    "open",
    "report",
    "run",
    "serve",
    "strategies",
    "sweep",
    "tune",
]

if _find_spec("gymnasium"):
    import gymnasium as _gymnasium

    # With no wrappers, `gymnasium.make` gives an object that has `action_masks` itself.
    _gymnasium.register(
        "seatrial/Battleship-v0",
        entry_point="seatrial.env:BattleshipEnv",
        vector_entry_point="seatrial.env:BattleshipVectorEnv",
        order_enforce=False,
        disable_env_checker=True,
    )
