"""The Gymnasium environment."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
import seatrial
from bots import Hider, Scanner
from gymnasium.utils.env_checker import check_env

NAME = "seatrial/Battleship-v0"
RULES = [
    {},
    {"sunk": "flag", "defence": "clustered"},
    {"sunk": "length", "board": "12x7"},
    {"sunk": "none", "touching": "never", "board": "20x20"},
    {"touching": "corners", "defence": Hider},
    {"hits": "named", "salvo": 3, "touching": "never"},
]


@pytest.mark.parametrize("rules", RULES)
def test_it_passes_gymnasiums_checker(rules):
    check_env(gymnasium.make(NAME, render_mode="ansi", **rules))


def test_a_volley_is_pending_until_its_last_step_and_names_are_in_the_info():
    Path("one.txt").write_text("A1h2")
    flags = {"board": "4x1", "fleet": [2], "hits": "named", "salvo": 3, "defence": "fixed:file=one.txt"}
    env = gymnasium.make(NAME, **flags)
    env.reset()
    env.step(0)
    cells, _, terminated, _, info = env.step(1)
    assert (cells.tolist(), terminated, info["ships"].tolist()) == ([[5, 5, 0, 0]], False, [[0, 0, 0, 0]])
    assert env.action_masks().tolist() == [False, False, True, True]
    cells, _, terminated, _, info = env.step(3)
    assert (cells.tolist(), terminated, info["ships"].tolist()) == ([[4, 4, 0, 2]], True, [[1, 1, 0, 0]])

    envs = gymnasium.make_vec(NAME, num_envs=2, **flags)
    envs.reset()
    for actions in ([0, 3], [2, 2], [3, 1]):
        info = envs.step(actions)[-1]
    assert info["ships"].tolist() == [[[1, 0, 0, 0]], [[0, 1, 0, 0]]]
    with pytest.raises(seatrial.InputError, match="needs matches"):
        gymnasium.make(NAME, salvo="ships")


def test_an_episode():
    Path("one.txt").write_text("B1h2")
    env = gymnasium.make(NAME, board="3x2", fleet=[2], defence="fixed:file=one.txt", render_mode="ansi")
    env.reset()
    steps = [env.step(action) for action in (3, 1, 1, np.int64(2))]
    assert [step[1:4] for step in steps] == [(-1, False, False)] * 3 + [(-1, True, False)]
    assert steps[1][0].tolist() == steps[2][0].tolist() == [[0, seatrial.HIT, 0], [seatrial.MISS, 0, 0]]
    assert env.action_masks().tolist() == [True, False, False, False, True, True]
    assert env.render().split() == ["A", "B", "C", "1", ".", "S", "S", "2", "o", ".", "."]
    with pytest.raises(seatrial.Error, match="reset"):
        env.step(0)

    env.reset()
    assert [env.step(0)[2:4] for _ in range(60)] == [(False, False)] * 59 + [(False, True)]


@pytest.mark.parametrize("rules", RULES)
def test_the_vector_environment_shows_what_a_batch_attack_gets(rules):
    envs = gymnasium.make_vec(NAME, num_envs=16, **rules)
    observations, _ = envs.reset(seed=1)
    random = np.random.default_rng(1)
    has_ended = np.zeros(16, bool)
    episodes = 0
    for _ in range(500):
        assert observations in envs.observation_space
        assert np.array_equal(observations, envs.views().cells)
        masks = envs.action_masks()
        observations, rewards, terminated, truncated, _ = envs.step((random.random(masks.shape) * masks).argmax(axis=1))
        assert np.array_equal(rewards, np.where(has_ended, 0, -1))
        assert np.array_equal(
            envs.action_masks().sum(axis=1), np.where(has_ended, masks.shape[1], masks.sum(axis=1) - 1)
        )
        assert np.array_equal(terminated, np.isin(observations, [seatrial.HIT, seatrial.SUNK]).sum(axis=(1, 2)) == 17)
        assert not truncated.any()
        has_ended = terminated
        episodes += terminated.sum()
    assert episodes >= 16


def lengths(seed, steps=400):
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(NAME, num_envs=500))
    envs.reset(seed=seed)
    found = []
    for _ in range(steps):
        info = envs.step(Scanner().shoot(envs.unwrapped.views(), None))[4]
        found += [(index, info["episode"]["r"][index]) for index in np.flatnonzero(info.get("_episode", []))]
    return [-reward for _, reward in sorted(found)]


def test_a_seed_gives_the_same_episodes_but_not_the_layouts_of_a_run():
    assert lengths(1) == lengths(1) != lengths(2)
    results = seatrial.compare(Scanner, games=500, seed=1)
    first_episodes = lengths(1, steps=100)[:20]
    assert first_episodes != results.table("games")["shots"][:20].to_list()
    # The standard error of 2,000 episodes is 0.23 shots.
    assert np.mean(lengths(1)) == pytest.approx(results.table()["adjusted_mean"][0], abs=1.2)


def test_a_reset_with_a_seed_forgets_the_earlier_steps():
    envs = gymnasium.make_vec(NAME, num_envs=50, board="3x1", fleet=[1])

    def play():
        envs.reset(seed=3)
        return np.array([envs.step(np.full(50, step % 3))[0] for step in range(9)])

    assert np.array_equal(play(), play())


def test_a_bad_action_changes_nothing():
    envs = gymnasium.make_vec(NAME, num_envs=2)
    with pytest.raises(seatrial.Error, match="reset"):
        envs.step([0, 0])
    envs.reset()
    for actions in ([0, 100], [0, -1]):
        with pytest.raises(ValueError, match="from 0 to 99"):
            envs.step(actions)
    for actions in ([0], [0.0, 1.0], [[0, 1]]):
        with pytest.raises(TypeError, match=r"shape \(2,\)"):
            envs.step(actions)
    assert envs.action_masks().all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"defence": "heatmap"}, "depends on earlier games"),
        ({"board": ["8x8", "9x9"]}, "one set of rules"),
        ({"board": "2x2"}, "fit"),
    ],
)
def test_what_cannot_be_played_is_refused(arguments, message):
    with pytest.raises(seatrial.InputError, match=message):
        gymnasium.make(NAME, **arguments)


def test_a_defence_may_be_a_program_and_keeps_its_exception(served):
    env = gymnasium.make(NAME, defence="h:first_row=5", bot={"h": served("Hider")})
    env.reset(seed=1)
    assert [env.step(action)[0].max() for action in range(50)] == [seatrial.MISS] * 50
    with pytest.raises(IndexError):
        gymnasium.make(NAME, defence=Hider(first_row=10)).reset()
