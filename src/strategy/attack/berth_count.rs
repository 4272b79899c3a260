//! `terminator` and `density`: hunt at the cell that the most live berths cover.
//!
//! A berth is *live* if a ship of its length is afloat, and it covers only free cells and open hits.

use super::{Hunt, HuntConfig, entry};
use crate::game::{CellIndex, Direction, Geometry, Knowledge, Orientation, Outcome};
use crate::kernel::{BerthCounts, Engine, GapTracker};
use crate::random::Random;
use crate::strategy::sinker::Defaults;
use crate::strategy::{StrategyEntry, shot_loop};

pub(super) fn terminator() -> StrategyEntry {
    let about = "hunts at the cell that the most live berths cover, counting each length afloat once";
    entry("terminator", about, Defaults::sink("line"), Vec::new(), |settings, preparation| {
        shot_loop::factory(BerthCountConfig { max_ships_per_length: 1 }, settings, preparation)
    })
    .credit("Terminator 2.0 by Andrea Angella and Valerio Vitacolonna")
}

pub(super) fn density() -> StrategyEntry {
    let about = "hunts at the cell that the most live berths cover, counting every ship afloat";
    entry("density", about, Defaults::sink("density"), Vec::new(), |settings, preparation| {
        shot_loop::factory(BerthCountConfig::EVERY_SHIP, settings, preparation)
    })
}

#[derive(Clone, Copy)]
pub(super) struct BerthCountConfig {
    /// A berth counts once for each ship afloat of its length, but at most this often.
    max_ships_per_length: u8,
}

impl BerthCountConfig {
    pub const EVERY_SHIP: Self = Self { max_ships_per_length: u8::MAX };
}

pub(super) struct BerthCountHunt<E: Engine> {
    config: BerthCountConfig,
    tracker: GapTracker<E>,
    counts: BerthCounts,
    /// The [`Knowledge::afloat_version`] that `counts` was computed for.
    afloat_version: u64,
}

impl HuntConfig for BerthCountConfig {
    type Hunt<E: Engine> = BerthCountHunt<E>;

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> BerthCountHunt<E> {
        let (tracker, counts) = (GapTracker::new(engine, geometry), BerthCounts::default());
        BerthCountHunt { config: *self, tracker, counts, afloat_version: 0 }
    }
}

impl<E: Engine> Hunt<E> for BerthCountHunt<E> {
    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        if self.afloat_version != knowledge.afloat_version {
            self.afloat_version = knowledge.afloat_version;
            self.counts = BerthCounts::new(&knowledge.afloat, &knowledge.fleet, self.config.max_ships_per_length);
        }
        let gaps = self.tracker.update(&knowledge.geometry, candidates | knowledge.open_hits);
        engine.most_covered(gaps, &self.counts, candidates)
    }

    /// Counts only fall, so the cells that share no live berth with the miss are still the best.
    #[inline(always)]
    fn still_best(&self, knowledge: &Knowledge<E::Bits>, mut others: E::Bits, miss: CellIndex) -> E::Bits {
        let geometry = &knowledge.geometry;
        let gaps = self.tracker.gaps_of(miss);
        for orientation in Orientation::BOTH {
            let [back, forward] = Direction::along(orientation);
            let (back, forward) = (gaps[back as usize], gaps[forward as usize]);
            let longest = knowledge.afloat.longest_below(back + forward);
            let (back, forward) = (back.min(longest), forward.min(longest));
            let start = miss.index() - usize::from(back - 1) * geometry.board.stride(orientation);
            others &= !geometry.line(CellIndex::new(start), orientation, back + forward - 1);
        }
        others
    }

    #[inline(always)]
    fn begin_volley(&mut self, knowledge: &Knowledge<E::Bits>) {
        self.tracker.save(&knowledge.geometry, knowledge.free | knowledge.open_hits);
    }

    #[inline(always)]
    fn end_volley(&mut self) {
        self.tracker.restore();
    }

    #[inline(always)]
    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, cell: CellIndex, outcome: Outcome) {
        self.tracker.observe(&knowledge.geometry, cell, outcome);
    }
}
