"""Positions, and their odds."""

import copy
import itertools
import pickle
from random import Random

import numpy as np
import pytest
import seatrial
from seatrial import HIT, MISS, SUNK, UNKNOWN, WATER, Berth, Rules, View


def test_a_view_is_set_up_by_rows_and_columns():
    rules = Rules(board="5x3", fleet=[3, 2], touching="never")
    view = View(rules, misses=[(0, 4)], hits=["D3"], sunk=["A1h2"])
    assert view.cells.tolist() == [
        [SUNK, SUNK, WATER, UNKNOWN, MISS],
        [WATER, WATER, WATER, UNKNOWN, WATER],
        [UNKNOWN, UNKNOWN, UNKNOWN, HIT, UNKNOWN],
    ]
    assert view.beside_hits() == [(1, 3), (2, 2), (2, 4)]
    assert view.afloat() == [3]
    assert [view.state(cell) for cell in [(2, 3), 13, "D3", (-1, 0), (0, 5)]] == [HIT, HIT, HIT, None, None]
    assert str(view).splitlines()[1].split() == ["1", "S", "S", "~", ".", "o"]
    assert view.after("miss A3").state("A3") == MISS
    assert view.state("A3") == UNKNOWN


@pytest.mark.parametrize("touching", ["allowed", "corners", "never"])
def test_odds_are_the_share_of_the_layouts_that_fit(touching):
    rules = Rules(board="5x4", fleet=[3, 2], touching=touching)
    layouts = [(a.cells, b.cells) for a in rules.berths(3) for b in rules.berths(2, [a])]
    random = Random(1)
    for _ in range(30):
        ships = random.choice(layouts)
        shots = set(random.sample(list(itertools.product(range(4), range(5))), 6))

        def told(layout, shots=shots):
            return shots & {*layout[0], *layout[1]}, [ship for ship in layout if set(ship) <= shots]

        hits, sunk = told(ships)
        expected = np.zeros((4, 5))
        fitting = [layout for layout in layouts if told(layout) == (hits, sunk)]
        for cell in (cell for layout in fitting for ship in layout for cell in ship if cell not in shots):
            expected[cell] += 1 / len(fitting)

        berths = [Berth.at(*ship[0], len(ship), horizontal=ship[0][0] == ship[1][0]) for ship in sunk]
        view = View(rules, misses=list(shots - hits), hits=list(hits.difference(*sunk)), sunk=berths)
        np.testing.assert_allclose(view.odds(), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"misses": ["A1"], "hits": ["A1"]}, "repeated shot"),
        ({"misses": ["K1"]}, "off the 10x10 board"),
        ({"sunk": ["A1h2", "A3h2"]}, "does not fit the fleet"),
        ({"sunk": ["A1h6"]}, "does not fit the fleet"),
        ({"hits": ["A1"], "misses": ["A2", "B1"]}, "no layout"),
    ],
)
def test_an_impossible_position_is_refused(position, message):
    with pytest.raises(seatrial.InputError, match=message):
        View(**position).odds()


@pytest.mark.parametrize("touching", ["corners", "never"])
def test_ships_that_touch_are_refused_where_they_may_not(touching):
    with pytest.raises(seatrial.InputError, match="does not fit"):
        View(Rules(touching=touching), sunk=["A1h2", "A2h3"])
    with pytest.raises(seatrial.InputError, match="does not fit"):
        View(Rules(touching=touching), hits=["A1", "C1"]).after("sunk B1 2 A1h2")


def test_positions_are_the_views_that_the_attack_was_given():
    seen = {}

    class Watcher(seatrial.Attack):
        def shoot(self, view, random):
            cell = random.choice(view.beside_hits() or view.unknown())
            seen[view.cells.tobytes(), cell[0] * 7 + cell[1]] = view.afloat()
            return cell

    results = seatrial.compare("parity", Watcher, games=30, record=20, board="7x6", fleet=[3, 3, 2], sunk="flag")
    positions = results.positions(row=2)
    shots = results.table("shots").filter(row=2)
    assert positions.game.tolist() == shots["game"].to_list()
    assert [f"{'ABCDEFG'[cell % 7]}{cell // 7 + 1}" for cell in positions.chosen] == shots["cell"].to_list()
    for cells, afloat, chosen in zip(positions.cells, positions.afloat, positions.chosen, strict=True):
        assert np.repeat(np.arange(4), afloat).tolist() == seen[cells.tobytes(), chosen]

    first = positions[positions.game == 1]
    assert len(first) == shots.filter(game=1).height
    assert first.unknown[0].all()


def test_positions_of_either_side_of_a_match():
    results = seatrial.match("random", "density", matches=2, games=3)
    shots = results.table("shots")
    assert len(results.positions()) == shots.filter(side="player").height
    assert len(results.positions(players=("density", "random"))) == shots.filter(side="opponent").height
    assert seatrial.compare("parity", games=5, record=0).positions().cells.shape == (0, 10, 10)


def test_rules_and_berths_can_be_kept_in_a_bot():
    for value in (Rules(board="8x6", fleet=(3, 2), turns="again-on-hit"), Berth("C3v4")):
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value


def test_names_and_pending_shots():
    rules = Rules(board="6x1", fleet=(3, 2), hits="named", salvo=2)
    assert (rules.hits, rules.salvo, Rules(salvo="ships").salvo) == ("named", 2, "ships")
    view = View(rules).after("hit B1 ship 2", "pending C1")
    assert (view.ship("B1"), view.ship("C1"), view.ships.tolist()) == (2, None, [[0, 2, 0, 0, 0, 0]])
    assert (view.pending(), view.volley_left, view.state("C1")) == ([(0, 2)], 1, seatrial.PENDING)
    assert view.odds() == pytest.approx(np.array([[2 / 3, 0, 0, 1, 1, 2 / 3]]))
    assert View(rules, sunk=["A1h2"]).afloat() == [3]


def test_the_positions_of_a_run_have_the_names_and_no_result_of_their_own_volley():
    results = seatrial.compare("density", hits="named", salvo=3, games=5)
    positions, shots = results.positions(row=1), results.table("shots")
    earlier_in_volley = (shots["shot"].to_numpy() - 1) % 3
    assert ((positions.cells == seatrial.PENDING).sum(axis=(1, 2)) == earlier_in_volley).all()
    assert (positions.volley_left == 3 - earlier_in_volley).all()
    assert ((positions.ships > 0) == np.isin(positions.cells, [HIT, SUNK])).all()
    assert set(positions.ships.flat) == {0, 1, 2, 3, 4, 5}
