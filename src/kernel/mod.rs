//! Kernels: the few routines that games spend most of their time in, in scalar code and in SIMD.
//!
//! Both versions give the same answers, so results do not depend on the processor. An [`Engine`] serves one game at a
//! time, and [`lanes`] play many at once.
//!
//! Every function between [`Engine::enter`] and a kernel must be `#[inline(always)]`, since code that
//! is not inlined there is compiled without the vector instructions. For the same reason, those
//! functions use plain loops rather than iterator adapters that take closures.

mod backend;
mod berth_counts;
mod gaps;
mod heat;
pub(crate) mod lanes;
mod line_scores;
mod orientation;
mod plain;
#[cfg(test)]
mod tests;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod vector;
mod weight;

pub(crate) use backend::{Backend, EngineTask};
pub(crate) use berth_counts::BerthCounts;
pub(crate) use gaps::GapTracker;
use gaps::Obstacle;
pub(crate) use heat::BerthHeat;
pub(crate) use line_scores::{Afloat, LineMaximum, LineScorer, Segment};
pub(crate) use orientation::OrientationMemory;
pub(crate) use plain::{Plain, best_of};
pub(crate) use weight::Weight;

use crate::game::{Bits, Board, Shot};
use crate::random::Random;

/// A bitboard type, with the kernels that work on it.
pub(crate) trait Engine: Copy + 'static {
    type Bits: Bits;

    /// Every cell's four *gaps*: its distance to the nearest blocked cell or edge in each direction.
    /// A gap is 1 if that is adjacent, and all the gaps of a blocked cell are 0.
    type Gaps;

    /// Runs `work` with this engine's instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The cell of `set` that has `rank` others before it in reading order.
    fn nth(self, set: Self::Bits, rank: usize) -> Shot<Self::Bits>;

    /// A uniformly random cell of `set`. It takes one draw, or none if the set is empty.
    #[inline(always)]
    fn pick(self, set: Self::Bits, random: &mut Random) -> Option<Shot<Self::Bits>> {
        if set.is_empty() { None } else { Some(self.nth(set, random.below(set.count()))) }
    }

    /// Packs the part of `set` that lies on `line` into the low bits, as `pext` does. A line has at most 32 cells.
    fn gather(self, set: Self::Bits, line: Self::Bits) -> u32;

    /// The inverse of [`Self::gather`], as `pdep` is of `pext`.
    fn scatter(self, bits: u32, line: Self::Bits) -> Self::Bits;

    /// The gaps of `board` with no cell blocked.
    fn new_gaps(self, board: Board) -> Self::Gaps;

    fn unblock_all(self, gaps: &mut Self::Gaps);

    fn block(self, gaps: &mut Self::Gaps, obstacle: Obstacle);

    /// The `candidates` that the most berths cover. A *berth* is a position that a ship could have.
    fn most_covered(self, gaps: &Self::Gaps, berths: &BerthCounts, candidates: Self::Bits) -> Self::Bits;

    /// The `candidates` with the highest sum, over both axes, of a·b·(2d − a mod d − b mod d).
    /// Here a and b are the cell's two gaps on the axis, and d is `distance`.
    fn widest_gaps(self, gaps: &Self::Gaps, distance: u8, candidates: Self::Bits) -> Self::Bits;

    /// The `candidates` with the greatest weight. `weights` is by cell, and padded to a multiple of 128.
    ///
    /// It is fastest if no other cell has a greater weight than they do.
    fn heaviest<W: Weight>(self, weights: &[W], candidates: Self::Bits) -> Self::Bits;

    /// Adds `change` times each of the `factors` to its cell's weight. A negative factor sets the
    /// weight to [`Weight::NONE`] instead.
    ///
    /// It stores whole vectors, since [`Self::heaviest`] loads them next and would stall on narrower stores.
    fn add_scaled<W: Weight>(self, weights: &mut [W], factors: &[i8], change: W);

    /// Adds `gain` to the weight of each of `cells`.
    fn raise<W: Weight>(self, weights: &mut [W], cells: Self::Bits, gain: W);
}
