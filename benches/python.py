"""Measures the figures of the Python package in docs/performance.md, on one thread.

Usage: python benches/python.py RELEASE PROGRAM

RELEASE is a build of seatrial 0.2.0, and PROGRAM one of this version. It needs the wheel, gymnasium and popgym.
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import gymnasium
import numpy as np
import seatrial
from numpy.typing import ArrayLike
from popgym.envs.battleship import Battleship  # type: ignore[import-not-found, import-untyped, unused-ignore]

ROUNDS = 5
ENVIRONMENT = "seatrial/Battleship-v0"
GAMES_AT_ONCE = 1024

Work = Callable[[], float]
"""Does some work, and returns how much of it is done in a second."""


class Scanner(seatrial.BatchAttack):
    def shoot(self, views: seatrial.Views, random: np.random.Generator) -> ArrayLike:
        cells: ArrayLike = views.unknown.reshape(len(views), -1).argmax(axis=1)
        return cells


class OneScanner(seatrial.Attack):
    def shoot(self, view: seatrial.View, random: Random) -> seatrial.Cell:
        return view.unknown()[0]


class HuntAndTarget(seatrial.Attack):
    def shoot(self, view: seatrial.View, random: Random) -> seatrial.Cell:
        return random.choice(view.beside_hits() or view.unknown())


def rate(count: int, work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return count / (time.perf_counter() - started)


def in_python(attack: Any, games: int, **flags: Any) -> Work:
    return lambda: rate(games, lambda: seatrial.compare(attack, games=games, threads=1, quiet=True, **flags))


def by_command(program: Path, attack: str, games: int, *flags: str) -> Work:
    words = [str(program), "compare", attack, "--games", str(games), "--threads", "1", "--quiet", *flags]
    return lambda: rate(games, lambda: subprocess.run(words, check=True, stdout=subprocess.DEVNULL))


def single_steps(env: Any, actions: list[Any], episodes: int) -> Work:
    """Each episode fires `actions` in order, so no time goes on choosing them."""

    def work() -> float:
        steps, started = 0, time.perf_counter()
        for _ in range(episodes):
            env.reset()
            for action in actions:
                _, _, terminated, truncated, _ = env.step(action)
                steps += 1
                if terminated or truncated:
                    break
        return steps / (time.perf_counter() - started)

    return work


def vector_steps(steps: int) -> float:
    """Each game goes round the board in an order of its own, so nearly every shot is a new one."""
    envs = gymnasium.make_vec(ENVIRONMENT, num_envs=GAMES_AT_ONCE)
    envs.reset(seed=1)
    orders = np.random.default_rng(1).permuted(np.tile(np.arange(100)[:, None], GAMES_AT_ONCE), axis=0)
    calls = steps // GAMES_AT_ONCE

    def work() -> None:
        for call in range(calls):
            envs.step(orders[call % len(orders)])

    return rate(calls * GAMES_AT_ONCE, work)


def show_ratios(baseline_name: str, baseline: Work, contenders: dict[str, Work]) -> None:
    """Prints medians over rounds in which all take turns, since the machine's speed drifts."""
    rounds = [[work() for work in (baseline, *contenders.values())] for _ in range(ROUNDS)]
    for index, name in enumerate([baseline_name, *contenders]):
        speed = statistics.median(rates[index] for rates in rounds)
        ratio = statistics.median(rates[index] / rates[0] for rates in rounds)
        print(f"{name:<44} {speed:>12,.0f} a second {ratio:>8.2f} times")
    print()


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    release, program = (Path(word).resolve() for word in sys.argv[1:])

    # This comes first, since a peak never goes down.
    for steps in (1_000_000, 10_000_000):
        vector_steps(steps)
        print(f"peak memory after {steps:>10,} more steps: {peak_megabytes():.1f} MB")
    print()

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([release, "bot", "new", "python"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        bot = f"mine={sys.executable} {folder}/my_bot.py"
        show_ratios(
            "games: the Python starter of 0.2.0",
            by_command(release, "mine", 2_000, "--no-adjust", "--bot", bot),
            {
                "a BatchAttack that scans the board": in_python(Scanner(), 300_000, no_adjust=True),
                "an Attack that scans the board": in_python(OneScanner(), 30_000, no_adjust=True),
                "an Attack that hunts and targets": in_python(HuntAndTarget(), 30_000, no_adjust=True),
            },
        )

    order = [int(cell) for cell in np.random.default_rng(1).permutation(100)]
    show_ratios(
        "steps: POPGym's Battleship",
        single_steps(
            Battleship(board_size=10, ship_sizes=[2, 3, 3, 4, 5]), [divmod(cell, 10) for cell in order], 3_000
        ),
        {
            "the single environment": single_steps(gymnasium.make(ENVIRONMENT), order, 15_000),
            "the vector environment, 1,024 games": lambda: vector_steps(20_000_000),
        },
    )

    show_ratios(
        "games of terminator: the command",
        by_command(program, "terminator", 1_000_000),
        {"seatrial.compare": in_python("terminator", 1_000_000)},
    )


if __name__ == "__main__":
    main()
