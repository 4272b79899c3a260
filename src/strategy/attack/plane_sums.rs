//! Vectorised sums and maxima over planes and berth tables.
//!
//! Each function fixes its order of addition, so the result is the same for vectors of any width.

use std::ops::{Add, Mul};

use super::padded_grid::{BLOCK, PaddedGrid, VECTOR_SIZE, combine, window, window_mut};
use crate::game::{Bits, MAX_SIDE, ShipCounts};

/// The number of positions that a loop handles in one step: as many as the vector registers hold.
pub(super) const CHUNK: usize = BLOCK / 2;
/// Keeps a divisor above zero.
pub(super) const TINY: f32 = 1e-20;

/// One number for each kind of ship.
pub(super) type ByKind<T = f32> = [T; MAX_SIDE];

/// Sets `counts` to how many of `ships` there are of each kind. Returning them would take a slow copy.
#[inline(always)]
pub(super) fn count_by_kind<T: From<u8>>(grid: &PaddedGrid, ships: &ShipCounts, counts: &mut ByKind<T>) {
    for (count, &length) in counts.iter_mut().zip(&grid.lengths) {
        *count = ships.ships(length).into();
    }
}

pub(super) trait Float: Copy + Default + PartialOrd + Add<Output = Self> + Mul<Output = Self> {
    /// Scores within this ratio count as equal. Those of symmetric cells differ only by rounding.
    const TIE_RATIO: Self;
}

impl Float for f32 {
    const TIE_RATIO: Self = 0.9999;
}

impl Float for f64 {
    const TIE_RATIO: Self = 1.0 - 1e-9;
}

/// Reduces `numbers` to one vector, and then that pairwise. Their count must be a positive multiple of [`VECTOR_SIZE`].
#[inline(always)]
fn reduce<T: Float>(numbers: &[T], operation: impl Fn(T, T) -> T + Copy) -> T {
    let (mut partial, rest) = (*window::<_, VECTOR_SIZE>(numbers, 0), &numbers[VECTOR_SIZE..]);
    for vector in rest.as_chunks().0 {
        combine(&mut partial, vector, operation);
    }

    // Without this barrier, the compiler narrows the loop's vectors to suit the steps below.
    let partial = std::hint::black_box(partial);
    let half: [T; 8] = std::array::from_fn(|index| operation(partial[index], partial[index + 8]));
    let quarter: [T; 4] = std::array::from_fn(|index| operation(half[index], half[index + 4]));
    operation(operation(quarter[0], quarter[2]), operation(quarter[1], quarter[3]))
}

#[inline(always)]
pub(super) fn sum(numbers: &[f32]) -> f32 {
    reduce(numbers, |sum, number| sum + number)
}

#[inline(always)]
pub(super) fn maximum<T: Float>(numbers: &[T]) -> T {
    reduce(numbers, |largest, number| if largest > number { largest } else { number })
}

#[inline(always)]
pub(super) fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut partial = [0.0; VECTOR_SIZE];
    for (left, right) in left.as_chunks::<VECTOR_SIZE>().0.iter().zip(right.as_chunks().0) {
        let mut products = *left;
        combine(&mut products, right, |left, right: f32| left * right);
        combine(&mut partial, &products, |sum, product| sum + product);
    }
    sum(&std::hint::black_box(partial))
}

/// Sets each cell of a plane of `sums` to the sum of `table` over the berths that cover it. Each kind's berths are
/// multiplied by its factor.
#[inline(always)]
pub(super) fn sum_by_cell<T: Float>(grid: &PaddedGrid, table: &[T], factors: &ByKind<T>, sums: &mut [T]) {
    for position in grid.positions.clone().step_by(CHUNK) {
        let mut chunk = [T::default(); CHUNK];
        for kind in grid.kinds() {
            if factors[kind] > T::default() {
                let mut kind_sums = [T::default(); CHUNK];
                for plane in grid.planes(kind) {
                    for slot in plane.slots_covering(position) {
                        combine(&mut kind_sums, window(table, slot), |sum, weight| sum + weight);
                    }
                }
                combine(&mut chunk, &kind_sums, |sum, kind_sum| sum + kind_sum * factors[kind]);
            }
        }
        *window_mut(sums, position) = chunk;
    }
}

/// Sets each berth of a table of `sums` to the sum of `cell_values` over its cells. The padding gets sums too.
#[inline(always)]
pub(super) fn sum_by_berth<T: Float>(grid: &PaddedGrid, cell_values: &[T], sums: &mut [T]) {
    for kind in grid.kinds() {
        for plane in grid.planes(kind) {
            for position in grid.positions.clone().step_by(CHUNK) {
                let mut chunk: [T; CHUNK] = *window(cell_values, position);
                for steps in 1..usize::from(plane.length) {
                    combine(&mut chunk, window(cell_values, position + steps * plane.step), |sum, value| sum + value);
                }
                *window_mut(sums, plane.base + position) = chunk;
            }
        }
    }
}

/// The cells that tie for the highest of a plane of `scores`. A cell that scores 0 is never among them.
#[inline(always)]
pub(super) fn best_cells<B: Bits, T: Float>(grid: &PaddedGrid, scores: &[T]) -> B {
    let threshold = maximum(&scores[grid.positions.clone()]) * T::TIE_RATIO;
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
