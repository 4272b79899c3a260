//! The attack `exact`: it fires at the cell that holds a ship in most of the layouts that fit its shots.
//!
//! [`counter`] counts those layouts. For each way to explain the hits ([`assignments`]), it counts the
//! ways to place the remaining ships ([`unhit_ships`]). [`cache`] keeps the answers that were slow to find.
//! [`chances`] gives the same odds to those who review a game.

mod assignments;
mod cache;
mod chances;
mod conflicts;
mod counter;
mod estimate;
mod tables;
#[cfg(test)]
mod tests;
mod unhit_ships;

use std::sync::Arc;

use cache::{BestCellCache, Likeliest};
pub(crate) use chances::{Accuracy, ChanceCounter, Chances, Effort};
pub(super) use counter::LayoutCounter;
pub(super) use tables::CountTables;

use super::{Hunt, HuntConfig};
use crate::error::{Error, Result};
use crate::game::{Bits, Geometry, Knowledge, Rules, ShipCounts};
use crate::kernel::{Backend, Engine, best_of};
use crate::random::Random;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Preparation, Settings, StrategyEntry, StrategyFactory, shot_loop};

/// The limit on the first shot's [`CountTables::work`] times the number of cells, since a larger
/// board takes more shots.
const MAX_GAME_WORK: u64 = 20_000_000_000;
/// A count that takes no more work than this is not worth an entry in the cache.
const MAX_UNCACHED_WORK: u64 = 50_000;

pub(super) fn entry() -> StrategyEntry {
    let about = "counts every layout that fits its shots, and fires at the likeliest cell";
    super::entry("exact", about, Defaults::sink("none"), Vec::new(), prepare)
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let fleet = ShipCounts::of(preparation.rules.fleet());
    let max_work = MAX_GAME_WORK / preparation.rules.board.size() as u64;
    let can_count = |preparation: &mut Preparation| {
        CountTables::of(&preparation.rules).is_some_and(|tables| tables.work(&fleet) <= max_work)
    };
    if !preparation.once("exact", can_count) {
        return Err(Error::input(format!("there are too many layouts to count exactly: {}", preparation.rules))
            .help("use the attack `density` or `admiral`, or fewer or shorter ships, or a smaller board"));
    }

    let cache = preparation.once("", |preparation| Arc::new(BestCellCache::new(preparation.rules.board)));
    shot_loop::factory(ExactConfig { rules: preparation.rules.clone(), cache }, settings, preparation)
}

struct ExactConfig {
    rules: Rules,
    cache: Arc<BestCellCache>,
}

/// The workers share the counter's tables and the cache.
struct Exact<B> {
    counter: LayoutCounter,
    cache: Arc<BestCellCache>,
    /// The cells that were likelier to hit than to miss when a wounded ship was aimed at in this volley.
    likely_hits: B,
}

impl HuntConfig for ExactConfig {
    type Hunt<E: Engine> = Exact<E::Bits>;

    fn build<E: Engine>(&self, _: E, _: &Geometry<E::Bits>) -> Exact<E::Bits> {
        let counter = LayoutCounter::new(CountTables::of(&self.rules).expect("the rules were checked"));
        Exact { counter, cache: Arc::clone(&self.cache), likely_hits: E::Bits::EMPTY }
    }
}

impl<B: Bits> Exact<B> {
    /// The likeliest of `candidates`, given that no unshot cell outside `region` holds a ship. It has no cells if no layout
    /// fits.
    fn likeliest(&mut self, backend: Backend, knowledge: &Knowledge<B>, candidates: B, region: B) -> Likeliest<B> {
        // The cache's key leaves out the sinkings, which matter while a sunk ship's berth is uncertain.
        let skips_cache = knowledge.has_guess()
            || region != candidates
            || self.counter.can_count_within(knowledge, region, MAX_UNCACHED_WORK);

        let mut count = || {
            let layouts = self.counter.count(backend, knowledge, region);
            let cells = best_of(candidates, |cell| self.counter.layouts_covering(cell));
            let covering = cells.iter().next().map_or(0, |cell| self.counter.layouts_covering(cell));
            Likeliest { cells: if covering == 0 { B::EMPTY } else { cells }, is_likely: covering > layouts / 2 }
        };
        if skips_cache { count() } else { self.cache.get_or_insert_with(knowledge, candidates, &mut count) }
    }
}

impl<E: Engine> Hunt<E> for Exact<E::Bits> {
    /// A pending shot counts as a miss, unless it is likelier to hit a wounded ship. Its result is then left open.
    #[inline(never)]
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        let (free, pending) = (knowledge.free, knowledge.pending());
        let mut best = self.likeliest(E::BACKEND, knowledge, candidates, candidates | (pending & self.likely_hits));
        // `expect_gaps` or the supposed misses may have left no layout.
        if best.cells.is_empty() {
            best = self.likeliest(E::BACKEND, knowledge, free, free | pending);
        }
        self.likely_hits &= pending;
        if best.is_likely && !knowledge.open_hits.is_empty() {
            self.likely_hits |= best.cells;
        }
        best.cells
    }

    fn begin_volley(&mut self, _: &Knowledge<E::Bits>) {
        self.likely_hits = E::Bits::EMPTY;
    }
}
