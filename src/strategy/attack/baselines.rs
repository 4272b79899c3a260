//! `random`, `hunt-target` and `parity`: the three attacks that most tutorials start with.

use super::{Hunt, HuntConfig, entry};
use crate::game::{Bits, CellIndex, Geometry, Knowledge};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::sinker::Defaults;
use crate::strategy::{StrategyEntry, shot_loop};

pub(super) fn random() -> StrategyEntry {
    let about = "fires at a random unshot cell";
    entry("random", about, Defaults::sink("none"), Vec::new(), |settings, preparation| {
        shot_loop::factory(RandomHunt { deduces_water: false }, settings, preparation)
    })
}

pub(super) fn hunt_target() -> StrategyEntry {
    let about = "hunts at random, and fires at the sides of every hit";
    entry("hunt-target", about, Defaults::sink("neighbours"), Vec::new(), |settings, preparation| {
        shot_loop::factory(RandomHunt { deduces_water: true }, settings, preparation)
    })
}

pub(super) fn parity() -> StrategyEntry {
    let about = "hunts on one colour of a checkerboard, chosen at random for each game";
    entry("parity", about, Defaults::sink("neighbours"), Vec::new(), |settings, preparation| {
        shot_loop::factory(ParityConfig, settings, preparation)
    })
}

/// Rates all cells alike. It has no state, so it is its own configuration.
#[derive(Clone, Copy)]
struct RandomHunt {
    deduces_water: bool,
}

impl HuntConfig for RandomHunt {
    type Hunt<E: Engine> = Self;
    const READS_SINKINGS: bool = false;

    fn deduces_water(&self) -> bool {
        self.deduces_water
    }

    fn build<E: Engine>(&self, _: E, _: &Geometry<E::Bits>) -> Self {
        *self
    }
}

impl<E: Engine> Hunt<E> for RandomHunt {
    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        candidates
    }

    #[inline(always)]
    fn still_best(&self, _: &Knowledge<E::Bits>, others: E::Bits, _: CellIndex) -> E::Bits {
        others
    }
}

struct ParityConfig;

struct ParityHunt<B> {
    /// The cells, indexed by (row + column) mod 2.
    by_parity: [B; 2],
    /// This game's half of the board.
    current: B,
}

impl HuntConfig for ParityConfig {
    type Hunt<E: Engine> = ParityHunt<E::Bits>;
    const READS_SINKINGS: bool = false;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> ParityHunt<E::Bits> {
        let by_parity = [0, 1].map(|parity| geometry.select(|cell| (cell.row() + cell.column()) % 2 == parity));
        ParityHunt { by_parity, current: E::Bits::EMPTY }
    }
}

impl<E: Engine> Hunt<E> for ParityHunt<E::Bits> {
    #[inline(always)]
    fn begin(&mut self, random: &mut Random) {
        self.current = self.by_parity[random.below(2)];
    }

    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        candidates & self.current
    }

    #[inline(always)]
    fn still_best(&self, _: &Knowledge<E::Bits>, others: E::Bits, _: CellIndex) -> E::Bits {
        others
    }
}
