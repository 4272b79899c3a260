"""The strategies of the tests. As a program, it serves the one that it is given by name."""

import sys
from dataclasses import dataclass

import seatrial


@dataclass
class Mine(seatrial.Attack):
    zeal: float = 1.0

    def shoot(self, view, random):
        leads = view.beside_hits()
        return random.choice(leads if leads and random.random() < self.zeal else view.unknown())


class Scanner(seatrial.BatchAttack):
    def shoot(self, views, random):
        return views.unknown.reshape(len(views), -1).argmax(axis=1)


class OneScanner(seatrial.Attack):
    def shoot(self, view, random):
        return view.unknown()[0]


@dataclass
class Noisy(seatrial.BatchAttack):
    """Its shots depend on which games share a batch."""

    pull: float = 2.0

    def shoot(self, views, random):
        scores = random.random(views.cells.shape)
        hits = views.cells == seatrial.HIT
        scores[:, 1:] += self.pull * hits[:, :-1]
        scores[:, :-1] += self.pull * hits[:, 1:]
        scores[:, :, 1:] += self.pull * hits[:, :, :-1]
        scores[:, :, :-1] += self.pull * hits[:, :, 1:]
        return (scores * views.unknown).reshape(len(views), -1).argmax(axis=1)


@dataclass
class Hider(seatrial.Defence):
    first_row: int = 0

    def place(self, rules, random):
        layout = []
        for length in rules.fleet:
            berths = [berth for berth in rules.berths(length, layout) if berth.cells[0][0] >= self.first_row]
            layout.append(random.choice(berths))
        return layout


class Learner(seatrial.Attack, seatrial.Defence):
    """Fires where it last found ships, and hides from the first shots of the last game."""

    def __init__(self):
        self.found = []
        self.feared = []

    def new_game(self, rules, random):
        self.plan = list(self.found)

    def place(self, rules, random):
        layout = []
        for length in rules.fleet:
            berths = rules.berths(length, layout)
            layout.append(random.choice([b for b in berths if not set(b.cells) & set(self.feared)] or berths))
        return layout

    def shoot(self, view, random):
        self.plan = [cell for cell in self.plan if view.state(cell) == seatrial.UNKNOWN]
        return self.plan.pop() if self.plan else random.choice(view.beside_hits() or view.unknown())

    def game_over(self, view, incoming, won):
        if view is not None:
            self.found = [cell for cell in view.shots() if view.state(cell) >= seatrial.HIT]
        self.feared = incoming[:3]


class Chatty(Mine):
    def shoot(self, view, random):
        print("A1")
        return super().shoot(view, random)


class Broken(seatrial.Attack):
    def shoot(self, view, random):
        return 1 / 0


if __name__ == "__main__":
    seatrial.serve(globals()[sys.argv[1]])
