"""The jobs as functions give what the command gives."""

import fcntl
import os
import pty
import signal
import struct
import subprocess
import sys
import termios
import threading
import time
from ctypes import PyDLL
from dataclasses import dataclass
from pathlib import Path

import polars
import pytest
import seatrial
from bots import Mine, OneScanner


@dataclass
class Tagged(OneScanner):
    tag: str


def assert_same_files(one, other):
    names = sorted(path.name for path in Path(one).iterdir() if path.suffix in (".csv", ".parquet"))
    assert "summary.csv" in names
    for name in set(names) - {"timings.csv"}:
        assert Path(one, name).read_bytes() == Path(other, name).read_bytes(), name


def test_compare_gives_the_commands_files_and_text(command):
    flags = "--defence edges --defence uniform --games 300 --seed 5 --board 8x8/9x9 --fleet 4,2 --no-adjust --out c"
    printed = command("compare", "parity", "density", *flags.split()).stdout
    results = seatrial.compare(
        "parity",
        "density",
        defence=["edges", "uniform"],
        games=3e2,
        seed=5,
        board=["8x8", "9x9"],
        fleet=[4, 2],
        no_adjust=True,
        out=Path("p"),
    )
    assert_same_files("c", "p")
    assert str(results).split() == printed.split()
    assert results.verdict.split()[:9] == seatrial.open("c").verdict.split()[:9]

    assert results.table("shots").equals(polars.read_parquet("c/shots.parquet"))
    assert results.table("summary")["mean"].dtype == polars.Float64
    assert results.table("games").schema == polars.read_parquet_schema("c/games.parquet")
    assert results.table("forfeits").is_empty()
    assert results.charts["hit_rate"].svg() == Path("c/hit_rate.svg").read_text()
    assert results.charts["hit_rate"].png() == Path("c/hit_rate.png").read_bytes()

    explained = command("explain", "c", "--row", "2").stdout.splitlines()
    assert results.explain(2).splitlines() == [line for line in explained if not line.startswith("seatrial replay")]
    assert (
        str(results.replay(2, worst=True, odds=True))
        == command(*["replay", "c", "--row", "2", "--worst", "--odds"]).stdout
    )
    command("replay", "c", "--html", "game.html", "--png", "game.png")
    back_link = '\n<nav><a href="c/index.html">← The report</a></nav>'
    assert results.replay(odds=True).html() == Path("game.html").read_text().replace(back_link, "")
    assert results.replay().chart().png() == Path("game.png").read_bytes()


def test_a_player_is_explained_as_the_command_does(command):
    command("match", "parity", "random", "density", "--matches", "2", "--games", "11", "--out", "league")
    printed = command("explain", "league", "--player", "random").stdout.splitlines()
    results = seatrial.open("league")
    assert results.explain(player="random").splitlines() == [line for line in printed if "seatrial replay" not in line]
    assert printed[0].startswith("random@uniform has rank 3 of 3")
    with pytest.raises(seatrial.InputError, match="give no row"):
        results.explain(2, player="random")


def test_match_keeps_the_players_in_order(command):
    command(
        *[
            "match",
            "terminator",
            "kobayashi@heatmap",
            "parity",
            "random@edges",
            "--matches",
            "3",
            "--games",
            "9",
            "--out",
            "c",
        ]
    )
    seatrial.match("terminator", "kobayashi@heatmap", "parity", ("random", "edges"), matches=3, games=9, out="p")
    assert_same_files("c", "p")
    assert seatrial.match("parity", "density", opponents="random", matches=2, games=3).table().height == 2


def test_run_takes_a_file_its_flags_and_a_class(command, root):
    command("run", root / "experiments/checkerboard.toml", "--games", "200", "--seed", "3", "--out", "c")
    seatrial.run(root / "experiments/checkerboard.toml", games=200, seed=3, out="p")
    assert_same_files("c", "p")

    Path("x.toml").write_text("games = 20\nattack = ['Mine', 'Mine:zeal=1']")
    own, typed = seatrial.run("x.toml", Mine(zeal=0.5)).table()["mean"]
    assert [own, typed] == seatrial.compare(Mine(0.5), Mine(1), games=20).table()["mean"].to_list()
    assert sorted(os.listdir()) == ["c", "p", "x.toml"]


def test_exploit_gives_the_commands_layouts(command):
    command(*["exploit", "parity", "--budget", "20000", "--board", "6x6", "--fleet", "3,2", "--out", "p"])
    os.rename("p", "c")
    findings = seatrial.exploit("parity", budget=20_000, board="6x6", fleet="3,2", out="p")
    assert_same_files("c", "p")
    assert findings.best[0] in Path("c/layouts.txt").read_text()
    assert seatrial.exploit(Mine, board="5x5", fleet=[2]).best


def test_diff_and_report():
    seatrial.compare(Mine, games=300, out="old")
    worse = seatrial.compare(Mine(0.3), games=300)
    difference = seatrial.diff("old", worse, fail_if_worse=0.5)
    assert not difference.passes
    assert difference.table().height == 1
    assert seatrial.diff(worse, "old", fail_if_worse=0.5).passes

    os.remove("old/index.html")
    assert seatrial.report("old").table()["games"][0] == 300
    assert Path("old/index.html").exists()


def test_the_commands_that_give_text():
    assert "checkerboard.toml" in seatrial.init("checkerboard")
    assert "12 rows of 500 games" in seatrial.dry_run("checkerboard.toml", games=500)
    seatrial.bot_new("python")
    assert "passes" in seatrial.bot_check(f"{sys.executable} my_bot.py", games=2, fleet=[3, 2])
    with pytest.raises(seatrial.InputError, match="there already"):
        seatrial.bot_new("python")
    assert "admiral" in seatrial.strategies()["strategy"]


@pytest.mark.parametrize(
    ("flags", "kind", "message"),
    [
        ({"gams": 5}, TypeError, "Did you mean 'games'"),
        ({"games": -5}, seatrial.InputError, "not a count"),
        ({"games": 0.5}, seatrial.InputError, "not a count"),
        ({"games": object()}, TypeError, "not a number"),
        ({"board": "0x3"}, seatrial.InputError, "0x3"),
        ({"fleet": [30]}, seatrial.InputError, "30"),
        ({"threads": 0}, seatrial.InputError, "0 threads"),
        ({"move_timeout": -1}, seatrial.InputError, "move_timeout"),
        ({"resume": True}, seatrial.InputError, "no folder"),
        ({"defence": "unifrom"}, seatrial.InputError, "did you mean `uniform`"),
        ({"defence": Mine}, seatrial.InputError, "among the attacks"),
        ({"defence": len}, TypeError, "a strategy is a label"),
    ],
)
def test_bad_input_names_its_cause(flags, kind, message):
    with pytest.raises(kind, match=message):
        seatrial.compare("parity", **flags)


def test_a_users_text_stays_text():
    results = seatrial.compare(Tagged("<b>"), "parity", games=5, title='<script>"\\ \U0001f6a2 ]', out="r")
    assert "\U0001f6a2" in Path("r/index.html").read_text()
    assert "<img" in results._repr_html_()
    assert "Tagged:tag=&lt;b&gt;" in results._repr_html_()
    assert "<b>" not in results._repr_html_()


def test_built_in_strategies_play_while_python_is_busy():
    """A run that needed the interpreter's lock could not go on while this thread keeps it."""
    run = threading.Thread(target=lambda: seatrial.compare("parity", games=1_000_000, out="r"))
    run.start()
    while not Path("r/run.json").exists():
        time.sleep(0.001)
    # Unlike `os.system`, a call through PyDLL does not release the lock.
    status = PyDLL(None).system(b"for _ in $(seq 600); do test -e r/index.html && exit; sleep 0.1; done; exit 1")
    run.join()
    assert status == 0


def start(script, **streams):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent)}
    return subprocess.Popen([sys.executable, "-c", script], env=environment, text=True, **streams)


@pytest.mark.parametrize("attack", ["'terminator'", "Mine", "Noisy"])
def test_ctrl_c_keeps_the_games_so_far(attack):
    script = f"""
import seatrial
from bots import *
try:
    seatrial.compare({attack}, games=1e10, out="r")
except KeyboardInterrupt as stop:
    print(stop.results.is_partial, stop.results.table()["games"][0])
"""
    with start(script, stdout=subprocess.PIPE) as process:
        while not (Path("r/records.bin").exists() and Path("r/records.bin").stat().st_size > 20_000):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        is_partial, games = process.communicate(timeout=60)[0].split()
    assert is_partial == "True"
    assert int(games) == seatrial.open("r").table()["games"][0] > 0


def test_ctrl_c_shows_where_a_bot_is_stuck():
    script = """
import seatrial
class Stuck(seatrial.Attack):
    def shoot(self, view, random):
        print("stuck", flush=True)
        while True:
            pass
seatrial.compare(Stuck)
"""
    with start(script, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert process.returncode == -signal.SIGINT
    assert "in shoot" in errors


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    with start("import seatrial; seatrial.compare('exact', games=1e9)", stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b" games/s" not in shown:
            shown += os.read(ours, 1000)
        process.kill()
    os.close(ours)


def test_the_command_needs_no_other_package_and_resumes_by_its_own_name(command):
    script = "import sys, _seatrial; assert not {'numpy', 'polars', 'gymnasium'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert command("--version").stdout == f"seatrial {seatrial.__version__}\n"
    failed = command("compare", "x", "--bot", "x=false", "--out", "r", status=1)
    assert failed.stderr.endswith(" seatrial compare x --bot x=false --out r --resume\n")


def test_a_table_in_several_chunks_arrives_whole():
    results = seatrial.compare("parity", games=6_000, record=6_000, out="large")
    assert results.table("shots").equals(polars.read_parquet("large/shots.parquet"))
