//! Terminator, and the density player: fire where most berths are left.

use super::{Hunt, HuntConfig};
use crate::game::{CellIndex, Geometry, Knowledge, Outcome};
use crate::kernel::{BerthCounts, Engine, GapTracker};
use crate::random::Random;
use crate::strategy::StrategyEntry;
use crate::strategy::shot_loop;
use crate::strategy::sinker::Defaults;

pub(super) fn entry() -> StrategyEntry {
    let about = "fires at the cell under most live berths, each length afloat counted once";
    super::entry("terminator", about, Defaults::sink("line"), Vec::new(), |settings, preparation| {
        shot_loop::factory(Counting { most_per_length: 1 }, settings, preparation)
    })
    .credit("Terminator 2.0 by Andrea Angella and Valerio Vitacolonna")
}

pub(super) fn density() -> StrategyEntry {
    let about = "fires at the cell under most live berths, each ship afloat counted";
    super::entry("density", about, Defaults::sink("density"), Vec::new(), |settings, preparation| {
        shot_loop::factory(Counting { most_per_length: u8::MAX }, settings, preparation)
    })
}

struct Counting {
    most_per_length: u8,
}

struct Densest<E: Engine> {
    most_per_length: u8,
    tracker: GapTracker<E>,
    counts: BerthCounts,
    revision: u64,
}

impl HuntConfig for Counting {
    type Hunt<E: Engine> = Densest<E>;
    const INTERLEAVES_GAMES: bool = true;

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> Densest<E> {
        let tracker = GapTracker::new(engine, geometry);
        Densest { most_per_length: self.most_per_length, tracker, counts: BerthCounts::default(), revision: 0 }
    }
}

impl<E: Engine> Hunt<E> for Densest<E> {
    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        if self.revision != knowledge.revision {
            self.revision = knowledge.revision;
            self.counts = BerthCounts::new(&knowledge.afloat, &knowledge.fleet, self.most_per_length);
        }
        let gaps = self.tracker.follow(&knowledge.geometry, field | knowledge.open_hits);
        engine.most_covered(gaps, &self.counts, field)
    }

    #[inline(always)]
    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, spot: CellIndex, outcome: Outcome) {
        self.tracker.observe(&knowledge.geometry, spot, outcome);
    }
}
