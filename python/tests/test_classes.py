"""A bot as a class: its answers, its memory and its failures."""

import random as global_random
import threading
import traceback
from pathlib import Path

import numpy as np
import pytest
import seatrial
from bots import Broken, Hider, Learner, Mine, Noisy, OneScanner, Scanner

TABLES = ["summary", "by_shot", "by_cell", "shots", "games"]


def assert_same_tables(one, other):
    for name in TABLES:
        assert one.table(name).equals(other.table(name)), name


def answering(answer):
    class Odd(seatrial.Attack):
        def shoot(self, view, random):
            return answer(*view.unknown()[0])

    return Odd


def answering_in_batch(answer):
    class Odd(seatrial.BatchAttack):
        def shoot(self, views, random):
            return answer(Scanner().shoot(views, random))

    return Odd


def test_every_way_to_write_a_cell_means_the_same_cell():
    attacks = [
        answering(lambda row, column: (row, column)),
        answering(lambda row, column: [row, column]),
        answering(lambda row, column: np.array([row, column])),
        answering(lambda row, column: (np.int8(row), np.int64(column))),
        answering(lambda row, column: row * 7 + column),
        answering(lambda row, column: np.int64(row * 7 + column)),
        answering(lambda row, column: f"{'ABCDEFG'[column]}{row + 1}"),
        answering_in_batch(lambda cells: cells),
        answering_in_batch(lambda cells: cells.astype(np.uint8)),
        answering_in_batch(lambda cells: np.repeat(cells, 2)[::2]),
        answering_in_batch(lambda cells: np.stack(np.divmod(cells, 7), axis=1)),
        answering_in_batch(lambda cells: cells.tolist()),
    ]
    results = seatrial.compare(*attacks, games=20, board="7x5", fleet=[3, 2])
    shots = results.table("shots").partition_by("row", include_key=False)
    assert len(shots) == len(attacks)
    assert shots[0]["cell"][:3].to_list() == ["A1", "B1", "C1"]
    assert all(other.equals(shots[0]) for other in shots)


@pytest.mark.parametrize("answer", [None, 1.0, True, (1, 2, 3), (1.5, 2), (-1, 0), -1, "7B", np.zeros((2, 2))])
def test_a_wrong_answer_says_what_was_expected(answer):
    with pytest.raises(TypeError, match=r"Odd.shoot returned .*, but must return a cell: \(row, column\)"):
        seatrial.compare(answering(lambda *_: answer))


@pytest.mark.parametrize(
    "answer", [lambda c: c[:, None], lambda c: c * 1.0, lambda c: c[0], lambda c: np.append(c, 0), lambda c: None]
)
def test_a_wrong_batch_says_what_shape_was_expected(answer):
    with pytest.raises(TypeError, match=r"Odd.shoot returned .* shape \(16,\) for indices"):
        seatrial.compare(answering_in_batch(answer))


def test_a_wrong_layout_says_what_was_expected():
    class Odd(seatrial.Defence):
        def place(self, rules, random):
            return [(0, 0)]

    with pytest.raises(TypeError, match=r"Odd.place returned \[\(0, 0\)\], but must return a layout"):
        seatrial.compare("random", defence=Odd)


def test_illegal_moves_forfeit_and_then_disqualify():
    class Overlapping(seatrial.Defence):
        def place(self, rules, random):
            return [f"A1h{length}" for length in rules.fleet]

    with pytest.warns(seatrial.SeatrialWarning), pytest.raises(seatrial.Error, match="repeated shot: A1"):
        seatrial.compare(answering(lambda *_: "A1"))
    with pytest.warns(seatrial.SeatrialWarning), pytest.raises(seatrial.Error, match="overlap at A1"):
        seatrial.compare("random", defence=Overlapping)


def test_an_exception_has_the_users_traceback():
    with pytest.raises(ZeroDivisionError) as caught:
        seatrial.compare(Broken, "terminator")
    last = traceback.extract_tb(caught.tb)[-1]
    assert (Path(last.filename).name, last.name) == ("bots.py", "shoot")


@pytest.mark.parametrize("method", ["new_game", "place", "shoot", "game_over"])
def test_an_exception_in_any_method_stops_the_run(method):
    def fail(*_):
        raise KeyError(method)

    with pytest.raises(KeyError, match=method):
        seatrial.match(type("Failing", (Learner,), {method: fail}), "random", matches=2, games=1)


def test_a_late_exception_keeps_only_finished_games():
    class Late(Mine):
        def shoot(self, view, random):
            if view.shots()[:2] == [(0, 0), (0, 1)]:
                raise RuntimeError("late")
            return super().shoot(view, random)

    with pytest.raises(RuntimeError, match="late") as caught:
        seatrial.compare(Late, games=1_000_000, out="r", threads=1, quiet=True)
    kept = seatrial.open("r")
    assert kept.is_partial
    assert kept.table().equals(caught.value.results.table())
    assert kept.table()["games"][0] > 0
    assert kept.table()["forfeits"][0] == 0


@pytest.mark.parametrize("attack", [Mine(), Noisy()])
def test_a_seed_gives_the_same_tables_however_the_games_are_divided(attack):
    whole = seatrial.compare(attack, "parity", games=1_500, threads=1)
    assert_same_tables(whole, seatrial.compare(attack, "parity", games=1_500, threads=3))
    assert not whole.table().equals(seatrial.compare(attack, "parity", games=1_500, seed=2).table())

    seatrial.compare(attack, "parity", games=333, out="r", quiet=True)
    assert_same_tables(whole, seatrial.compare(attack, "parity", games=1_500, out="r", resume=True, quiet=True))

    for shard in (1, 2, 3):
        seatrial.compare(attack, "parity", games=1_500, out=f"s{shard}", shard=f"{shard}/3", quiet=True)
    assert_same_tables(whole, seatrial.merge("s1", "s2", "s3", out="merged", quiet=True))


def test_matches_of_a_batch_are_the_same_on_any_threads():
    one, other = (seatrial.match(Noisy, "kobayashi@heatmap", matches=40, games=11, threads=n) for n in (1, 3))
    assert_same_tables(one, other)


def test_a_game_of_a_batch_is_played_again_as_it_was():
    recorded = seatrial.compare(Noisy, games=200).replay(game=150)
    assert str(seatrial.compare(Noisy, games=200, record=0).replay(game=150)) == str(recorded)


def test_a_batch_plays_as_its_games_would_alone_and_gets_the_luck_taken_out():
    summary = seatrial.compare(Scanner, OneScanner, games=600).table().drop("row", "attack")
    assert summary[0].equals(summary[1])
    assert summary["equivalent_games"][0] > 1_200


def test_a_batch_gets_many_games_and_no_more_than_it_takes():
    class Counting(Scanner):
        max_games = 64
        sizes = set()  # noqa: RUF012

        def shoot(self, views, random):
            assert (views.cells.dtype, views.unknown.dtype) == (np.int8, bool)
            assert views.cells.shape == views.unknown.shape == (len(views), 6, 8)
            assert views.afloat.shape == (len(views), 4)
            self.sizes.add(len(views))
            return super().shoot(views, random)

    seatrial.compare(Counting, games=500, board="8x6", fleet=[3, 2])
    assert max(Counting.sizes) == 64


def test_a_batch_can_race_and_be_explained():
    results = seatrial.compare(Scanner, Noisy, race=True)
    assert results.table()["stopped"][0] == "behind"
    assert not results.is_partial
    assert "The main flaw of Scanner (row 1)" in results.explain()


def test_memory_lasts_for_a_match_and_no_longer():
    Path("one.txt").write_text("A1h5 A3h4 A5h3 A7h3 A9h2")
    learner = Learner()
    results = seatrial.match((learner, "uniform"), "random@fixed:file=one.txt", matches=3, games=5)
    games = results.table("games").filter(side="player")
    assert games.filter(game=1)["shots"].min() > 25
    assert games.filter(game=5)["shots"].to_list() == [17, 17, 17]
    assert learner.found == []

    class Forgetful(Learner):
        has_memory = False

    results = seatrial.match((Forgetful, "uniform"), "random@fixed:file=one.txt", matches=3, games=5)
    assert results.table("games").filter(side="player")["shots"].min() > 25


def test_one_object_has_both_roles():
    class Both(Learner):
        def place(self, rules, random):
            self.has_placed = True
            return super().place(rules, random)

        def shoot(self, view, random):
            assert self.has_placed
            return super().shoot(view, random)

    assert seatrial.match(Both, "random", matches=2, games=3).table()["player"][0] == "Both@Both"


def test_a_defence_places_the_ships():
    results = seatrial.compare("parity", defence=Hider(first_row=5), games=50)
    rows = {int(berth[1:-2]) for layout in results.table("games")["layout"] for berth in layout.split()}
    assert rows == {6, 7, 8, 9, 10}


def test_a_bot_that_ignores_its_seed_is_warned_of():
    class Unseeded(seatrial.Attack):
        def shoot(self, view, random):
            return global_random.choice(view.unknown())

    with pytest.warns(seatrial.SeatrialWarning, match="does not repeat a game") as caught:
        seatrial.compare(Unseeded, games=10)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("generator", [global_random.Random(), np.random.default_rng(0), np.random.RandomState(0)])
def test_a_generator_of_its_own_gives_each_game_other_numbers(generator):
    class Own(seatrial.Defence):
        def __init__(self):
            self.parts = {"generator": generator}

        def place(self, rules, random):
            return Hider().place(rules, global_random.Random(self.parts["generator"].random()))

    results = seatrial.compare("parity", defence=Own(), games=100)
    assert results.table("games")["layout"].n_unique() == 100
    assert_same_tables(results, seatrial.compare("parity", defence=Own(), games=100))


def test_a_batch_that_shares_its_draws_still_plays_independent_games():
    class Shared(seatrial.BatchAttack):
        def shoot(self, views, random):
            return (views.unknown.reshape(len(views), -1) * (random.random(100) + 1)).argmax(axis=1)

    with pytest.warns(seatrial.SeatrialWarning, match="one game at a time"):
        shots = seatrial.compare(Shared, games=64).table("shots")
    assert shots.filter(shot=1)["cell"].n_unique() > 30


def test_a_method_that_would_never_be_called_is_refused():
    with pytest.raises(TypeError, match="derives from Defence"):
        seatrial.match(type("Half", (Mine,), {"place": Hider.place}), "parity")


def test_an_object_that_cannot_be_copied_says_what_to_do():
    attack = OneScanner()
    attack.lock = threading.Lock()
    with pytest.raises(seatrial.InputError, match="OneScanner cannot be copied.* class attribute"):
        seatrial.compare(attack)


def test_a_resume_sees_a_change_of_data_that_alters_no_game_of_the_check(capsys):
    def attack(weight):
        made = OneScanner()
        made.model = {"layers": [np.array([1.0, weight])], "names": {"a", "b"}, "noise": global_random.Random()}
        return made

    seatrial.compare(attack(1), games=20, out="r")
    seatrial.compare(attack(1), games=30, out="r", resume=True)
    assert "resuming r after 20 games" in capsys.readouterr().err
    seatrial.compare(attack(1.001), games=30, out="r", resume=True)
    assert "the revision of OneScanner changed" in capsys.readouterr().err


def test_a_resume_never_mixes_two_versions(capsys):
    def version(rare_cell):
        class Edited(OneScanner):
            def shoot(self, view, random):
                return view.unknown()[0 if rare_cell is None else -1]

        return Edited

    class Edited(OneScanner):
        def shoot(self, view, random):
            return view.unknown()[0]

    seatrial.compare(version(None), "parity", games=50, out="r")
    seatrial.compare(version(None), "parity", games=60, out="r", resume=True)
    assert "resuming r after 100 games" in capsys.readouterr().err
    seatrial.compare(Edited, "parity", games=60, out="r", resume=True)
    assert "the revision of Edited changed" in capsys.readouterr().err

    seatrial.compare(version(None), games=50, out="s")
    resumed = seatrial.compare(version("J10"), games=60, out="s", resume=True)
    assert "no longer plays as it did" in capsys.readouterr().err
    assert_same_tables(resumed, seatrial.compare(version("J10"), games=60))
