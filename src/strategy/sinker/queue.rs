//! Kobayashi Maru's sinker: a queue of sides, and a heading to follow.

use super::Sinker;
use crate::game::{Bits, CellIndex, Direction, Knowledge, Orientation, Outcome, Rules, Shot};
use crate::kernel::Engine;
use crate::random::Random;

pub(super) struct Queue {
    entries: Box<[(CellIndex, Direction)]>,
    first: usize,
    end: usize,
    /// The direction of the shot being fired, unless the hunt chose it.
    heading: Option<Direction>,
    /// The next cell along the heading, after a hit.
    ahead: Option<(CellIndex, Direction)>,
    learns: bool,
    horizontal_first: f64,
}

impl Queue {
    pub fn new(rules: &Rules, learns: bool) -> Self {
        let entries = vec![(CellIndex::default(), Direction::Up); 2 * rules.ship_cells() + 3].into();
        Self { entries, first: 0, end: 0, heading: None, ahead: None, learns, horizontal_first: 0.5 }
    }

    #[inline(always)]
    fn append<B: Bits>(&mut self, knowledge: &Knowledge<B>, spot: CellIndex, axis: Orientation) {
        for direction in Direction::along(axis) {
            let side = knowledge.geometry.neighbour(spot, direction);
            self.entries[self.end] = (side, direction);
            self.end += usize::from(knowledge.free.contains(side));
        }
    }

    #[inline(always)]
    fn next<E: Engine>(
        &mut self,
        engine: E,
        knowledge: &Knowledge<E::Bits>,
        random: &mut Random,
    ) -> Option<(CellIndex, Direction)> {
        if let Some(ahead) = self.ahead.take().filter(|ahead| knowledge.free.contains(ahead.0)) {
            return Some(ahead);
        }
        while self.first < self.end {
            self.first += 1;
            if knowledge.free.contains(self.entries[self.first - 1].0) {
                return Some(self.entries[self.first - 1]);
            }
        }
        let side = engine.pick(knowledge.beside_open_hits(), random)?.cell;
        let towards_hits = Direction::ALL
            .into_iter()
            .filter(|&way| knowledge.open_hits.contains(knowledge.geometry.neighbour(side, way)));
        let towards = towards_hits.clone().nth(random.below(towards_hits.count()))?;
        Some((side, towards.opposite()))
    }
}

impl<E: Engine> Sinker<E> for Queue {
    #[inline(always)]
    fn begin(&mut self) {
        (self.first, self.end, self.heading, self.ahead) = (0, 0, None, None);
    }

    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, random: &mut Random) -> Option<Shot<E::Bits>> {
        self.heading = None;
        if knowledge.open_hits.is_empty() {
            return None;
        }
        let (spot, heading) = self.next(engine, knowledge, random)?;
        self.heading = Some(heading);
        Some(knowledge.geometry.shot(spot))
    }

    #[inline(always)]
    fn observe(
        &mut self,
        knowledge: &Knowledge<E::Bits>,
        Shot { cell: spot, .. }: Shot<E::Bits>,
        outcome: Outcome,
        random: &mut Random,
    ) {
        if outcome == Outcome::Miss {
            return;
        }
        if let Some(heading) = self.heading {
            self.append(knowledge, spot, heading.orientation().across());
            self.ahead = (outcome == Outcome::Hit).then_some((knowledge.geometry.neighbour(spot, heading), heading));
        } else {
            (self.first, self.end, self.ahead) = (0, 0, None);
            let axis = Orientation::horizontal_if(random.chance(self.horizontal_first));
            self.append(knowledge, spot, axis);
            self.append(knowledge, spot, axis.across());
        }
    }

    fn forget(&mut self) {
        self.horizontal_first = 0.5;
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>) {
        for wreck in knowledge.oriented_sunk_ships().filter(|_| self.learns) {
            self.horizontal_first =
                self.horizontal_first.midpoint(f64::from(wreck.orientation() == Orientation::Horizontal));
        }
    }
}
