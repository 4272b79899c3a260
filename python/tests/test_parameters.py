"""Fields as parameters: labels, sweeps and searches."""

import enum
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest
import seatrial
from bots import Hider, Mine, OneScanner


class End(enum.Enum):
    FIRST = 0
    LAST = -1


@dataclass
class Weighted(seatrial.Attack):
    weights: np.ndarray
    tag: str = ""

    def shoot(self, view, random):
        return max(view.unknown(), key=self.weights.__getitem__)


@dataclass
class Varied(seatrial.Attack):
    end: End = End.FIRST
    bold: bool = False
    steps: int = 1
    rate: float = 1
    note: str = "plain"
    start: tuple[int, int] | None = None
    seen: list = field(default_factory=list)

    def shoot(self, view, random):
        self.seen.append(len(view.shots()))
        assert self.seen == list(range(len(self.seen)))
        return view.unknown()[self.end.value]


def labels(*attacks):
    return seatrial.compare(*attacks, games=2, board="4x4", fleet=[2]).table()["attack"].to_list()


def test_a_label_has_the_fields_that_differ_from_their_defaults():
    attacks = [
        Varied(rate=np.float32(1)),
        Varied(End.LAST, True, 3, 1e-20),
        Varied(note='a/b, "c"@d', start=(1, 2)),
        Varied(rate=2.0),
    ]
    assert labels(*attacks) == [
        "Varied",
        "Varied:bold=true,end=LAST,rate=1e-20,steps=3",
        'Varied:note="a/b, ""c""@d",start="(1, 2)"',
        "Varied:rate=2",
    ]


def test_a_label_can_name_a_class_that_was_passed():
    results = seatrial.compare(Varied(End.LAST), "Varied:end=LAST,rate=2.5,start=None", games=5)
    assert results.table()["mean"].n_unique() == 1
    with pytest.raises(seatrial.InputError, match="`steps` = `1.5` is not a valid int"):
        seatrial.compare(Varied, "Varied:steps=1.5")


def test_objects_that_a_label_cannot_tell_apart_get_names_of_their_own():
    up = np.arange(100).reshape(10, 10)
    results = seatrial.compare(Weighted(-up), Weighted(up, "b"), Weighted(-up, "c"), OneScanner, games=30)
    summary = results.table()
    assert summary["attack"].to_list() == ["Weighted", "Weighted-2:tag=b", "Weighted:tag=c", "OneScanner"]
    assert summary["mean"][0] == summary["mean"][2] == summary["mean"][3] != summary["mean"][1]

    changed = OneScanner()
    changed.model = "other"
    assert labels(OneScanner(), changed) == ["OneScanner", "OneScanner-2"]


def test_a_class_never_hides_a_built_in_strategy():
    class Density(OneScanner):
        pass

    summary = seatrial.compare(Density, type("density", (OneScanner,), {}), "density", games=30).table()
    assert summary["attack"].to_list() == ["Density", "density-2", "density"]
    assert summary["mean"][0] == summary["mean"][1] > summary["mean"][2] + 20

    class Uniform(Hider):
        pass

    rows = seatrial.match(("parity", Uniform), "parity", matches=2, games=3).table()
    assert rows.select("player", "opponent").rows() == [("parity@Uniform", "parity@uniform")]


def test_a_sweep_gets_a_column_and_a_chart():
    results = seatrial.compare(*seatrial.sweep(Mine, zeal=np.linspace(0, 1, 3)), games=200)
    assert results.table().select("attack", "attack.zeal").rows() == [
        ("Mine:zeal=0", 0),
        ("Mine:zeal=0.5", 0.5),
        ("Mine", 1),
    ]
    assert results.table()["mean"].is_sorted(descending=True)
    assert next(iter(results.charts)) == "sweep"
    typed = seatrial.compare("ripple:reach=1/2/3", games=200)
    assert results.charts["sweep"].svg().count("<circle") == typed.charts["sweep"].svg().count("<circle") >= 3


def test_a_built_in_strategy_is_swept_as_by_its_label():
    swept = seatrial.compare(*seatrial.sweep("kobayashi", primary_bias=np.linspace(0, 1, 11)[2:5], mix=[0.5]), games=50)
    typed = seatrial.compare("kobayashi:primary_bias=0.2/0.30000000000000004/0.4,mix=0.5", games=50)
    assert swept.table().drop("attack.mix").equals(typed.table())


def test_a_sweep_names_what_is_wrong():
    with pytest.raises(seatrial.InputError, match="Mine has no parameter `zael`; it has zeal"):
        seatrial.sweep(Mine, zael=[1])
    with pytest.raises(seatrial.InputError, match="@dataclass"):
        seatrial.sweep(OneScanner, zeal=[1])
    with pytest.raises(seatrial.InputError, match="needs a list"):
        seatrial.sweep(Mine, zeal=1)
    with pytest.raises(seatrial.InputError, match="1,000,000,000 rows"):
        seatrial.sweep(Varied, steps=range(1_000), rate=range(1_000), note=range(1_000))
    with pytest.raises(TypeError, match=r"write \*strategies"):
        seatrial.compare(seatrial.sweep(Mine, zeal=[0, 1]))


def test_varying_an_object_never_loses_what_it_has_learned():
    @dataclass
    class Trainable(Mine):
        percent: float = 100

        def __post_init__(self):
            self.percent /= 100
            self.is_trained = False

        def shoot(self, view, random):
            assert self.percent == 1
            return super().shoot(view, random)

    trained = Trainable(percent=0)
    trained.is_trained = True
    with pytest.raises(seatrial.InputError, match="another `is_trained`"):
        seatrial.sweep(trained, zeal=[0, 1])
    with pytest.raises(seatrial.InputError, match="another `is_trained`"):
        seatrial.tune(trained, zeal=(0, 1))
    assert seatrial.tune(Trainable, zeal=(0, 1), budget=1_500).best[0].startswith("Trainable")


def test_tune_finds_the_best_value_of_a_field():
    findings = seatrial.tune(Mine(zeal=0.2), zeal=(0, 1), budget=3_000)
    assert findings.table()["label"][0] == "Mine:zeal=0.2"
    assert findings.best_values["zeal"] > 0.7
    assert any(0 < float(label.partition("=")[2] or 1) < 1 for label in findings.table("search")["leader"])


def test_tune_takes_a_defence_an_opponent_a_label_or_a_file():
    assert seatrial.tune(Hider, first_row=(0, 5), attack=OneScanner, budget=1_500).best_values["first_row"] >= 4
    assert "win_rate" in seatrial.tune(Mine, zeal=(0, 1), opponents="parity", games=5, budget=2_000).table().columns
    assert seatrial.tune("ripple", hit_gain=seatrial.Range(0.1, 9, log=True), budget="5k").best[0].startswith("ripple")

    Path("search.toml").write_text("[[attack]]\nstrategy = 'Mine'\nzeal = { from = 0, to = 1, start = 0 }")
    findings = seatrial.tune("search.toml", Mine, budget=3_000)
    assert any("0." in label for label in findings.table("search")["leader"])


def test_tune_needs_no_default():
    @dataclass
    class Needy(seatrial.Attack):
        zeal: float
        shoot = Mine.shoot

    assert seatrial.tune(Needy, zeal=(0, 1), budget=3_000).best_values["zeal"] > 0.7
