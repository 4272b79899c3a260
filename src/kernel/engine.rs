//! What an engine must be able to do.

use super::{Backend, BerthCounts, Obstacle, Weight};
use crate::game::{Bits, Board, CellIndex, Shot};
use crate::random::Random;

/// Work that is generic over the engine. It is a trait because a closure cannot be generic.
pub(crate) trait EngineTask {
    type Output;

    fn with<E: Engine>(self, engine: E) -> Self::Output;
}

/// A bitboard type, with the kernels that work on it.
pub(crate) trait Engine: Copy + Send + 'static {
    type Bits: Bits;

    /// Every cell's four [gaps](super::gaps).
    type Gaps: Send;

    /// The backend that has this engine's instructions.
    const BACKEND: Backend;

    /// Runs `work` with this engine's instructions enabled.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// The cell of `set` that has `rank` others before it in reading order.
    #[inline]
    fn nth(self, set: Self::Bits, rank: usize) -> Shot<Self::Bits> {
        let cell = set.nth(rank);
        Shot { cell, mask: Self::Bits::single(cell) }
    }

    /// A uniformly random cell of `set`. It takes one draw, or none if the set is empty.
    #[inline(always)]
    fn pick(self, set: Self::Bits, random: &mut Random) -> Option<Shot<Self::Bits>> {
        if set.is_empty() { None } else { Some(self.nth(set, random.below(set.count()))) }
    }

    /// Packs the part of `set` that lies on `line` into the low bits, as `pext` does. A line has at most 32 cells.
    fn gather(self, set: Self::Bits, line: Self::Bits) -> u32 {
        line.iter().enumerate().map(|(bit, cell)| u32::from(set.contains(cell)) << bit).sum()
    }

    /// The inverse of [`Self::gather`], as `pdep` is of `pext`.
    fn scatter(self, bits: u32, line: Self::Bits) -> Self::Bits {
        Self::Bits::of(line.iter().enumerate().filter(|(bit, _)| (bits >> bit) & 1 == 1).map(|(_, cell)| cell))
    }

    /// The gaps of `board` with no cell blocked.
    fn new_gaps(self, board: Board) -> Self::Gaps;

    fn unblock_all(self, gaps: &mut Self::Gaps);

    fn copy_gaps(self, from: &Self::Gaps, to: &mut Self::Gaps);

    fn block(self, gaps: &mut Self::Gaps, obstacle: Obstacle);

    /// The gaps of `cell`, by [`Direction`](crate::game::Direction).
    fn gaps_of(self, gaps: &Self::Gaps, cell: CellIndex) -> [u8; 4];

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
