"""The examples in the manual work."""

import re
import runpy

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_a_page_run_in_order(root, page):
    examples = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
    assert examples
    names = {"__name__": __name__}
    for example in examples:
        exec(example, names)  # noqa: S102


def test_the_trained_policy_beats_density(root):
    summary = runpy.run_path(root / "examples/train_policy.py")["main"]().table()
    assert summary["attack"].to_list() == ["Policy", "density", "admiral"]
    assert summary["adjusted_ci_high"][0] < summary["adjusted_ci_low"][1]
