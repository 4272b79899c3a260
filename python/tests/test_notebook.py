"""The package in a real Jupyter kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

CELLS = [
    """
import os, signal, sys, threading
import seatrial

class Mine(seatrial.Attack):
    def shoot(self, view, random):
        return random.choice(view.beside_hits() or view.unknown())

results = seatrial.compare(Mine, "parity", games=100)
results
""",
    "results.charts['phases']",
    "results.replay(game=3)",
    "results.explain()",
    """
threading.Timer(3, os.kill, (os.getpid(), signal.SIGINT)).start()
seatrial.compare(Mine, games=1e9)
""",
    "sys.last_value.results.is_partial",
]


# Jupyter's own libraries warn of things that are no concern of this test.
@pytest.mark.filterwarnings("ignore")
def test_results_show_themselves_and_outlive_an_interrupt():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in CELLS])
    NotebookClient(notebook, allow_errors=True).execute()
    results, chart, replay, explanation, interrupted, kept = (cell.outputs for cell in notebook.cells)

    assert results[0].data["text/html"].startswith("<p>Against uniform")
    assert "image/png" in chart[0].data
    assert "image/png" in replay[0].data
    assert explanation[0].data["text/plain"].startswith("The main flaw of Mine")
    assert "games/s" in str(interrupted)
    assert interrupted[-1].ename == "KeyboardInterrupt"
    assert kept[0].data["text/plain"] == "True"
