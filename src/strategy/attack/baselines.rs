//! The three attacks that every tutorial starts with.

use super::{Hunt, HuntConfig, entry};
use crate::game::{Geometry, Knowledge};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::StrategyEntry;
use crate::strategy::shot_loop;
use crate::strategy::sinker::Defaults;

pub(super) fn random() -> StrategyEntry {
    entry("random", "fires at any unshot cell", Defaults::sink("none"), Vec::new(), |settings, preparation| {
        shot_loop::factory(Anywhere { deduces_water: false }, settings, preparation)
    })
}

pub(super) fn hunt_target() -> StrategyEntry {
    let about = "fires at random, and at the sides of every hit";
    entry("hunt-target", about, Defaults::sink("neighbours"), Vec::new(), |settings, preparation| {
        shot_loop::factory(Anywhere { deduces_water: true }, settings, preparation)
    })
}

pub(super) fn parity() -> StrategyEntry {
    let about = "hunts on one colour of the checkerboard, drawn each game";
    entry("parity", about, Defaults::sink("neighbours"), Vec::new(), |settings, preparation| {
        shot_loop::factory(Checkerboard, settings, preparation)
    })
}

#[derive(Clone, Copy)]
struct Anywhere {
    deduces_water: bool,
}

impl HuntConfig for Anywhere {
    type Hunt<E: Engine> = Self;

    fn deduces_water(&self) -> bool {
        self.deduces_water
    }

    fn build<E: Engine>(&self, _: E, _: &Geometry<E::Bits>) -> Self {
        *self
    }
}

impl<E: Engine> Hunt<E> for Anywhere {
    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        field
    }
}

struct Checkerboard;

struct OneColour<B> {
    colours: [B; 2],
    drawn: B,
}

impl HuntConfig for Checkerboard {
    type Hunt<E: Engine> = OneColour<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> OneColour<E::Bits> {
        let colours = [0, 1].map(|colour| geometry.select(|cell| (cell.row() + cell.column()) % 2 == colour));
        OneColour { colours, drawn: colours[0] }
    }
}

impl<E: Engine> Hunt<E> for OneColour<E::Bits> {
    #[inline(always)]
    fn begin(&mut self, random: &mut Random) {
        self.drawn = self.colours[random.below(2)];
    }

    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        field & self.drawn
    }
}
