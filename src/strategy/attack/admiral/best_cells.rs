//! The cells with the highest score, allowing for rounding.

use std::hint::select_unpredictable;

use crate::game::{Bits, CellIndex};

/// Scores within this ratio count as equal. Those of symmetric cells differ only by rounding.
pub(super) const TIE_RATIO: f32 = 0.9999;

/// A running maximum, with all the cells that tie for it. A cell that scores 0 is never among them.
pub(super) struct BestCells<B> {
    pub cells: B,
    pub score: f32,
}

impl<B: Bits> BestCells<B> {
    pub const EMPTY: Self = Self { cells: B::EMPTY, score: 0.0 };

    #[inline(always)]
    pub fn offer(&mut self, cell: CellIndex, score: f32) {
        let kept = select_unpredictable(self.score >= score * TIE_RATIO, self.cells, B::EMPTY);
        let added = select_unpredictable(score > self.score * TIE_RATIO, B::single(cell), B::EMPTY);
        self.cells = kept | added;
        self.score = self.score.max(score);
    }
}
