//! The cells with the highest score, allowing for rounding.

use super::sums::{CHUNK, maximum};
use crate::game::Bits;
use crate::strategy::attack::padded_grid::{PaddedGrid, window};

/// Scores within this ratio count as equal. Those of symmetric cells differ only by rounding.
const TIE_RATIO: f32 = 0.9999;

/// The cells that tie for the highest of a plane of `scores`. A cell that scores 0 is never among them.
#[inline(always)]
pub(super) fn best_cells<B: Bits>(grid: &PaddedGrid, scores: &[f32]) -> B {
    let threshold = maximum(&scores[grid.positions.clone()]) * TIE_RATIO;
    let mut best = B::EMPTY;
    for position in grid.positions.clone().step_by(CHUNK) {
        // Collecting the comparisons as bits first lets them be vectorised.
        let mut above_threshold = 0;
        for (offset, &score) in window::<_, CHUNK>(scores, position).iter().enumerate() {
            above_threshold |= u64::from(score > threshold) << offset;
        }
        for offset in u128::from(above_threshold).iter() {
            best |= B::single(grid.cell_at(position + offset.index()));
        }
    }
    best
}
