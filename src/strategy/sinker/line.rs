//! Extends a line of hits, or else tries a side.

use super::Sinker;
use crate::game::{Bits, CellIndex, Direction, Geometry, Knowledge, Orientation, Outcome, Rules, Shot};
use crate::kernel::Engine;
use crate::random::Random;

/// What an open hit on one spot adds to the targets.
struct Surroundings<B> {
    /// In each direction: the side, and what it adds to the ends if it is not an open hit too, and if it is.
    /// Looking that up is quicker than a branch that cannot be predicted.
    lines: [(B, [B; 2]); 4],
    first: B,
    sides: B,
}

/// The cells to fire at for some open hits, shot or not.
#[derive(Clone, Copy)]
struct Targets<B> {
    open: B,
    ends: B,
    /// The sides that go before the others.
    first: B,
    sides: B,
}

pub(super) struct Line<B> {
    surroundings: Vec<Surroundings<B>>,
    targets: Targets<B>,
}

impl<B: Bits> Line<B> {
    const NO_TARGETS: Targets<B> = Targets { open: B::EMPTY, ends: B::EMPTY, first: B::EMPTY, sides: B::EMPTY };

    /// The sides along `probe` go first.
    pub fn new(rules: &Rules, probe: Option<Orientation>) -> Self {
        let geometry = Geometry::<B>::new(rules.board);
        let around = |spot: CellIndex| {
            let line = |way: Direction| {
                let (side, behind) = (geometry.neighbour(spot, way), geometry.neighbour(spot, way.opposite()));
                (B::single(side) & !B::single(spot), [B::EMPTY, B::of([geometry.neighbour(side, way), behind])])
            };
            let first = probe.map_or(B::EMPTY, |axis| geometry.beside(B::single(spot), axis));
            Surroundings { lines: Direction::ALL.map(line), first, sides: geometry.sides_of(spot) }
        };
        Self { surroundings: geometry.all.iter().map(around).collect(), targets: Self::NO_TARGETS }
    }

    #[inline(always)]
    fn add(&mut self, hit: Shot<B>) {
        let (around, targets) = (&self.surroundings[hit.cell.index()], &mut self.targets);
        if !targets.open.is_empty() {
            for (side, ends) in &around.lines {
                targets.ends |= ends[usize::from(side.intersects(targets.open))];
            }
        }
        targets.first |= around.first;
        targets.sides |= around.sides;
        targets.open |= hit.mask;
    }
}

impl<E: Engine> Sinker<E> for Line<E::Bits> {
    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, random: &mut Random) -> Option<Shot<E::Bits>> {
        if knowledge.open_hits.is_empty() {
            return None;
        }
        if knowledge.open_hits != self.targets.open {
            self.targets = Self::NO_TARGETS;
            for hit in knowledge.open_hits.iter() {
                self.add(knowledge.geometry.shot(hit));
            }
        }
        let (Targets { ends, first, sides, .. }, free) = (self.targets, knowledge.free);
        engine.pick((ends & free).or_else((first & free).or_else(sides & free)), random)
    }

    #[inline(always)]
    fn observe(&mut self, _: &Knowledge<E::Bits>, shot: Shot<E::Bits>, outcome: Outcome, _: &mut Random) {
        match outcome {
            Outcome::Miss => {}
            Outcome::Hit => self.add(shot),
            Outcome::Sunk { .. } => self.targets = Self::NO_TARGETS,
        }
    }
}
