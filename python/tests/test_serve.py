"""A class as a program."""

import os
import shlex
import sys
from pathlib import Path

import pytest
import seatrial
from bots import Learner, Mine, Scanner


def games(results):
    return results.table("shots")


@pytest.mark.parametrize("sunk", ["cells", "length", "flag", "none"])
def test_a_served_class_plays_the_games_that_it_plays_in_process(served, sunk):
    bots = {"a": served("Mine"), "b": served("Scanner")}
    outside = seatrial.compare("a", "a:zeal=0.5", "b", bot=bots, games=150, sunk=sunk)
    assert games(outside).equals(games(seatrial.compare(Mine, Mine(0.5), Scanner, games=150, sunk=sunk)))


def test_it_has_the_same_memory_in_matches(served):
    size = {"opponents": "kobayashi@heatmap", "matches": 6, "games": 7, "turns": "again-on-hit"}
    outside = seatrial.match("a", bot={"a": served("Learner")}, **size)
    assert games(outside).equals(games(seatrial.match(Learner, **size)))


@pytest.mark.parametrize("name", ["Learner", "Chatty", "Scanner"])
def test_it_passes_the_check_with_slots(served, name):
    assert "slots" in seatrial.bot_check(shlex.join(served(name)), games=4)


@pytest.mark.filterwarnings("ignore::seatrial.SeatrialWarning")
def test_its_failures_reach_the_user(served):
    with pytest.raises(seatrial.Error, match="has no parameter `zael`"):
        seatrial.compare("a:zael=1", bot={"a": served("Mine")})
    with pytest.raises(seatrial.Error, match="only places ships"):
        seatrial.compare("a", bot={"a": served("Hider")})
    with pytest.raises(seatrial.Error, match="ZeroDivisionError"):
        seatrial.compare("a", bot={"a": served("Broken")})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the sandbox")
def test_it_can_enter_a_contest(monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    source = Path(__file__).with_name("bots.py").read_text()
    Path("entries").mkdir()
    for name in ("Learner", "Noisy"):
        Path("entries", f"{name}.py").write_text(source.replace("globals()[sys.argv[1]]", name))
    results = seatrial.match(bots="entries", matches=2, games=5, quiet=True)
    assert results.table()["games"].to_list() == [10]
    assert results.table("forfeits").is_empty()


@pytest.mark.parametrize("rules", [{"hits": "named", "salvo": 7, "touching": "never"}, {"salvo": "ships"}])
def test_it_plays_the_boxed_rules_as_it_does_in_process(served, rules):
    size = {"opponents": "admiral", "matches": 3, "games": 5, **rules}
    for bot in (Learner, Scanner):
        label = "a" if bot is Learner else "a@uniform"
        outside = seatrial.match(label, bot={"a": served(bot.__name__)}, **size)
        assert outside.table("forfeits").is_empty()
        assert games(outside).equals(games(seatrial.match(bot, **size)))
    assert "passes" in seatrial.bot_check(shlex.join(served("Mine")), games=2, **rules)
