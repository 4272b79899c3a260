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


if __name__ == "__main__":
    main()
