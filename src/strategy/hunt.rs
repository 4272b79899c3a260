//! The part of an attack that looks for ships.

use crate::game::{CellIndex, Geometry, Knowledge, Outcome};
use crate::kernel::Engine;
use crate::random::Random;

/// The part of an attack that looks for ships.
pub(super) trait Hunt<E: Engine> {
    /// Starts a game.
    #[inline(always)]
    fn begin(&mut self, _random: &mut Random) {}

    /// The best cells of `field`, of which one is then drawn. With none, any cell is.
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, field: E::Bits, random: &mut Random) -> E::Bits;

    /// Hears of every shot, the sinker's too, once `knowledge` has it.
    #[inline(always)]
    fn observe(&mut self, _knowledge: &Knowledge<E::Bits>, _spot: CellIndex, _outcome: Outcome) {}

    /// Starts a match or a solo game.
    fn forget(&mut self) {}

    /// Hears how a game of a match stood at its end. Only here may memory change: `observe`
    /// also hears of shots that come after the end, which do not count.
    fn learn(&mut self, _knowledge: &Knowledge<E::Bits>, _shots: &[CellIndex]) {}
}

/// A hunt's settings, from which it is built for whichever engine plays.
pub(super) trait HuntConfig: Send + Sync + 'static {
    type Hunt<E: Engine>: Hunt<E> + 'static;

    /// Whether an aim is one long chain of vector steps, so that playing two games at once pays.
    const INTERLEAVES_GAMES: bool = false;

    /// Whether the attack treats known water as already shot.
    fn deduces_water(&self) -> bool {
        true
    }

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> Self::Hunt<E>;
}
