"""A Battleship bot for seatrial. Your ideas go into `Bot`, and `main` speaks the protocol for it."""

import sys
from random import Random

Cell = tuple[int, int]  # column and row, from 0


def name(cell: Cell) -> str:
    return f"{chr(ord('A') + cell[0])}{cell[1] + 1}"


def read_cell(text: str) -> Cell:
    return ord(text[0]) - ord("A"), int(text[1:]) - 1


class Bot:
    """Plays one solo game, or the games of one match. Many bots play at once, so keep all that changes in `self`."""

    def __init__(self, game: dict[str, str], settings: dict[str, str]) -> None:
        columns, rows, touching, _sunk, *fleet = game["rules"].split()
        self.columns = int(columns)
        self.rows = int(rows)
        self.touching = touching
        self.fleet = [int(length) for length in fleet]
        self.turns = game.get("turns", "alternate")  # or "again-on-hit", where a hit earns another shot
        self.hits = game.get("hits", "plain")  # or "named", where a result ends as in `hit B7 ship 3`
        self.salvo = game.get("salvo", "1")  # or more, or "ships": results then come after a volley's last shot
        self.parity = float(settings.get("parity", 1))  # the chance to hunt on the checkerboard; try mine:parity=0/1

    def new_game(self, seed: int) -> None:
        self.random = Random(seed)  # draw only from this, so that the same seed gives the same game
        self.unshot = [(x, y) for y in range(self.rows) for x in range(self.columns)]
        self.checkerboard = [(x, y) for x, y in self.unshot if (x + y) % 2 == 0]
        self.targets: list[Cell] = []

    def too_close(self, a: Cell, b: Cell) -> bool:
        """Whether the rules forbid two different ships on these cells."""
        dx, dy = abs(a[0] - b[0]), abs(a[1] - b[1])
        if self.touching == "never":
            return max(dx, dy) <= 1
        if self.touching == "corners":
            return dx + dy <= 1
        return a == b

    def place(self) -> str:
        """Places the ships at random, and starts again every 1000 tries in case one has no room left."""
        taken: list[Cell] = []
        positions: list[str] = []
        tries = 0
        while len(positions) < len(self.fleet):
            tries += 1
            if tries % 1000 == 0:
                taken, positions = [], []

            length = self.fleet[len(positions)]
            orientation = self.random.choice("hv")
            x, y = self.random.randrange(self.columns), self.random.randrange(self.rows)
            ship = [(x + i, y) if orientation == "h" else (x, y + i) for i in range(length)]
            on_board = ship[-1][0] < self.columns and ship[-1][1] < self.rows
            if on_board and not any(self.too_close(a, b) for a in ship for b in taken):
                taken += ship
                positions.append(f"{name((x, y))}{orientation}{length}")
        return " ".join(positions)

    def shoot(self) -> str:
        """Fires beside a hit if it can, and hunts otherwise. Your ideas go here."""
        if not self.unshot:
            return "resign"  # gives up this game, and keeps the bot running

        while self.targets and self.targets[-1] not in self.unshot:
            self.targets.pop()
        if self.targets:
            cell = self.targets.pop()
        else:
            uses_checkerboard = self.checkerboard and self.random.random() < self.parity
            cell = self.random.choice(self.checkerboard if uses_checkerboard else self.unshot)
        self.unshot.remove(cell)
        if (cell[0] + cell[1]) % 2 == 0:
            self.checkerboard.remove(cell)
        return name(cell)

    def hear(self, word: str, details: str) -> None:
        """Hears a line that needs no answer, such as `miss B7`, `sunk B7 3 B5v3`, `incoming C4` or `over won`."""
        if word in ("hit", "sunk"):
            x, y = read_cell(details.split()[0])
            self.targets += [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
        elif word == "illegal":  # only with --retries; the same question follows
            print(word, details, file=sys.stderr)


def main() -> None:
    game: dict[str, str] = {}
    settings: dict[str, str] = {}
    bots: dict[str, Bot] = {}  # by the number that starts each of their lines
    answers: list[str] = []
    for line in sys.stdin:
        first, _, rest = line.rstrip().partition(" ")
        if rest == "shoot":
            answers.append(f"{first} {bots[first].shoot()}")
        elif first.isdigit():
            word, _, details = rest.partition(" ")
            if word == "match":
                bots[first] = Bot(game, settings)
            elif word == "game":
                bots[first].new_game(int(details))
            elif word == "place":
                answers.append(f"{first} {bots[first].place()}")
            else:
                bots[first].hear(word, details)
        elif first == "go":
            print("\n".join(answers), flush=True)  # without the flush, the answers never arrive
            answers.clear()
        elif first in ("rules", "turns", "hits", "salvo"):
            game[first] = rest
        elif first == "set":
            key, _, value = rest.partition(" ")
            settings[key] = value
        elif first == "hello":
            is_valid = 0 <= Bot(game, settings).parity <= 1
            print("ready slots 256 reusable" if is_valid else "refuse parity is 0 to 1", flush=True)
        elif first == "quit":
            break


if __name__ == "__main__":
    main()
