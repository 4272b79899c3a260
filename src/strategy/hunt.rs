//! Hunts. A built-in attack is a hunt, which looks for ships, and a sinker, which finishes a ship once it is hit.

use crate::game::{Bits, CellIndex, Geometry, Knowledge, Outcome};
use crate::kernel::Engine;
use crate::random::Random;

/// The part of an attack that looks for ships. It chooses the shot whenever the sinker has none.
pub(super) trait Hunt<E: Engine>: Send {
    /// Starts a game.
    #[inline(always)]
    fn begin(&mut self, _random: &mut Random) {}

    /// The best of the `candidates`. The shot is drawn from them, or from all candidates if none is returned.
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, random: &mut Random) -> E::Bits;

    /// Of the `others` that were as good as the cell of a `miss`, those that are now the best. If the set is empty,
    /// [`Self::aim`] finds them. It is asked before the miss is recorded.
    #[inline(always)]
    fn still_best(&self, _knowledge: &Knowledge<E::Bits>, _others: E::Bits, _miss: CellIndex) -> E::Bits {
        E::Bits::EMPTY
    }

    /// Called after every shot, the sinker's too, once `knowledge` includes it.
    #[inline(always)]
    fn observe(&mut self, _knowledge: &Knowledge<E::Bits>, _cell: CellIndex, _outcome: Outcome) {}

    /// Under `salvo`, each shot of a volley is observed as a miss when it is chosen. [`Self::end_volley`] must take
    /// that back, and the true outcomes follow. A hunt that goes by `knowledge` alone needs neither method.
    #[inline(always)]
    fn begin_volley(&mut self, _knowledge: &Knowledge<E::Bits>) {}

    #[inline(always)]
    fn end_volley(&mut self) {}

    /// Forgets every earlier game. Called before each match and each solo game.
    fn forget(&mut self) {}

    /// Called after each game of a match, with the shots that counted.
    ///
    /// What a hunt remembers between games may change only here. An attack fires ahead of its
    /// opponent, so [`Self::observe`] also sees shots that come after the game's end.
    fn learn(&mut self, _knowledge: &Knowledge<E::Bits>, _shots: &[CellIndex]) {}
}

/// A hunt's settings, from which it is built for whichever engine plays.
pub(super) trait HuntConfig: Send + Sync + 'static {
    type Hunt<E: Engine>: Hunt<E> + 'static;

    /// Whether the hunt needs to know which hits belong to sunk ships, or which ships are afloat.
    const READS_SINKINGS: bool = true;

    /// Whether the attack skips cells that it can deduce to be water.
    fn deduces_water(&self) -> bool {
        true
    }

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> Self::Hunt<E>;
}
