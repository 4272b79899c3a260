import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).parent


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def root():
    return TESTS.parent.parent


@pytest.fixture
def command():
    """Runs the installed `seatrial` command, and returns the finished process."""

    def run(*words, status=0):
        program = Path(sys.executable).with_name("seatrial")
        done = subprocess.run([program, *map(str, words)], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def served():
    """The command that serves a class of bots.py."""
    return lambda name: [sys.executable, str(TESTS / "bots.py"), name]
