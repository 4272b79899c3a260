"""Runs the Python recipes of docs/reports.md, and checks that each prints what its last comment says.

Usage: recipes.py PROGRAM
"""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "reports.md"
EXPECTED_RECIPES = 3
LONG_SWEEP = "compare kobayashi:primary_bias=0/0.5/1,salt=1..100/1 --games 2 --out r --quiet"


def main() -> None:
    program = Path(sys.argv[1]).resolve()
    section = PAGE.read_text().split("## Recipes")[1]
    (arguments,) = re.findall(r"`seatrial (compare .*?)`", section)
    recipes = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    if len(recipes) != EXPECTED_RECIPES:
        sys.exit(f"found {len(recipes)} recipes in {PAGE}")

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([program, *shlex.split(arguments), "--quiet"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        for recipe in recipes:
            printed = subprocess.check_output([sys.executable, "-c", recipe], cwd=folder, text=True).strip()
            expected = recipe.rsplit("# ", 1)[1].strip()
            if printed != expected:
                sys.exit(f"this recipe prints {printed}:\n{recipe}")

        # polars guesses a column's type from its first hundred lines.
        subprocess.run([program, *shlex.split(LONG_SWEEP)], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        subprocess.run([sys.executable, "-c", recipes[0]], cwd=folder, check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
