"""Trains a small network to imitate `admiral`, with numpy alone, and judges it beside `density` and `admiral`.

    python examples/train_policy.py

The network scores each cell from a few counts of the berths that cover it. It learns from recorded games, and then
plays new ones as a `BatchAttack`. The whole script takes about 15 seconds on one core.
"""

from functools import cache

import numpy as np
import seatrial
from numpy.typing import NDArray

Floats = NDArray[np.floating]

TRAINING_GAMES = 3_000
TEST_GAMES = 5_000
STEPS = 3_000
BATCH_SIZE = 128
HIDDEN_UNITS = 32
LEARNING_RATE = 0.03


@cache
def incidence(rules: seatrial.Rules, length: int) -> Floats:
    """A row for each berth of a ship of this length, with 1 at the cells that it covers."""
    berths = rules.berths(length)
    covers = np.zeros((len(berths), rules.rows, rules.columns), np.float32)
    for index, berth in enumerate(berths):
        for row, column in berth.cells:
            covers[index, row, column] = 1
    return covers.reshape(len(berths), -1)


def features(views: seatrial.Views) -> Floats:
    """What the network knows about each cell, with shape (games, cells, features)."""
    rules = views.rules
    cells = views.cells.reshape(len(views), -1)
    unknown = (cells == seatrial.UNKNOWN).astype(np.float32)
    hit = (cells == seatrial.HIT).astype(np.float32)
    blocked = 1 - unknown - hit
    wounded = hit.max(axis=1, keepdims=True)

    planes = []
    for length in sorted(set(rules.fleet)):
        covers = incidence(rules, length)
        live = (blocked @ covers.T == 0).astype(np.float32) * views.afloat[:, [length]]
        hits = hit @ covers.T
        # Berths through no hit guide the hunt, and those through one or more guide the sinking.
        for kind in (hits == 0, hits == 1, hits > 1):
            planes.append(np.log1p((live * kind) @ covers))

    # A ship of length n crosses every n-th diagonal, so it pays to finish the set of diagonals with fewest cells left.
    row, column = np.indices((rules.rows, rules.columns)).reshape(2, -1)
    for spacing in (2, 3):
        for diagonal in (row + column, row - column):
            same_set = (diagonal[:, None] - diagonal) % spacing == 0
            left = unknown @ same_set
            planes.append(np.log1p(left - left.min(axis=1, keepdims=True)))

    # The first lets the network tell hunting from sinking, and the second gives each hidden unit a bias.
    planes += [wounded, np.ones_like(wounded)]
    return np.stack(np.broadcast_arrays(*planes), axis=-1)


class Policy(seatrial.BatchAttack):
    """A network with one hidden layer. Every cell is scored with the same weights, so there are few to learn."""

    def __init__(self, feature_count: int, random: np.random.Generator) -> None:
        self.first = random.normal(0, feature_count**-0.5, (feature_count, HIDDEN_UNITS)).astype(np.float32)
        self.second = random.normal(0, HIDDEN_UNITS**-0.5, HIDDEN_UNITS).astype(np.float32)

    def forward(self, inputs: Floats, unknown: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """The hidden layer and the scores. Only unknown cells can win, since a repeated shot forfeits the game."""
        hidden = np.maximum(inputs @ self.first, 0)
        return hidden, np.where(unknown.reshape(len(inputs), -1), hidden @ self.second, -np.inf)

    def shoot(self, views: seatrial.Views, random: np.random.Generator) -> NDArray[np.intp]:
        _, scores = self.forward(features(views), views.unknown)
        best: NDArray[np.intp] = scores.argmax(axis=1)
        return best

    def loss_and_gradients(self, views: seatrial.Positions) -> tuple[float, list[Floats]]:
        """The cross-entropy between the softmax of the scores and the teacher's shots, and its gradients."""
        inputs = features(views)
        hidden, scores = self.forward(inputs, views.unknown)
        scores -= scores.max(axis=1, keepdims=True)
        scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
        taught = np.eye(scores.shape[1], dtype=np.float32)[views.chosen]
        by_score = (np.exp(scores) - taught) / len(views)
        by_hidden = by_score[..., None] * self.second * (hidden > 0)
        gradients = [np.tensordot(inputs, by_hidden, ([0, 1], [0, 1])), np.tensordot(by_score, hidden)]
        return -float(scores[taught == 1].mean()), gradients


def train(positions: seatrial.Positions, random: np.random.Generator) -> Policy:
    """Fits a new policy to the recorded shots with Adam."""
    feature_count = features(positions[:1]).shape[-1]
    policy = Policy(feature_count, random)
    weights = [policy.first, policy.second]
    means = [np.zeros_like(weight) for weight in weights]
    squares = [np.zeros_like(weight) for weight in weights]
    for step in range(1, STEPS + 1):
        batch = positions[random.integers(len(positions), size=BATCH_SIZE)]
        loss, gradients = policy.loss_and_gradients(batch)
        # The rate falls to zero, because noise left in the weights would decide between cells of similar worth.
        rate = LEARNING_RATE * (1 - step / STEPS)
        for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weight -= rate * (mean / (1 - 0.9**step)) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
        if step == 1 or step % 500 == 0:
            print(f"step {step:>5,}: loss {loss:.2f}")
    return policy


def main(seed: int = 1) -> seatrial.Results:
    """Trains on the games of `seed`, and returns rows for the policy, `density` and `admiral`, in that order."""
    teacher = seatrial.compare("admiral", games=TRAINING_GAMES, record=TRAINING_GAMES, seed=seed)
    policy = train(teacher.positions(), np.random.default_rng(seed))
    # Another seed gives other layouts, so the policy is judged on games that it has not seen.
    results = seatrial.compare(policy, "density", "admiral", games=TEST_GAMES, seed=seed + 1_000)
    print(results)
    return results


if __name__ == "__main__":
    main()
