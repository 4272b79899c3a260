//! Sums over planes of weights. Each fixes its order of addition, so that vectors of any width
//! give the same bits.

use crate::game::{MAX_SIDE, Orientation};
use crate::strategy::attack::padded_grid::{BLOCK, BerthPlane, PaddedGrid, combine, window};

/// As many weights as the vector registers hold.
pub(super) const RUN: usize = BLOCK / 2;

/// A factor for each kind of ship.
pub(super) type Scales = [f32; MAX_SIDE];

/// Scores within this ratio differ only by rounding, as those of mirror images do.
pub(super) const TIE: f32 = 0.9999;

#[inline(always)]
fn fold(weights: &[f32], join: impl Fn(f32, f32) -> f32 + Copy) -> f32 {
    let mut lanes = [0.0; 16];
    for chunk in weights.as_chunks().0 {
        combine(&mut lanes, chunk, join);
    }
    // Seeing through to the steps below, the compiler would split the loop's vectors into pairs.
    let lanes = std::hint::black_box(lanes);
    let half: [f32; 8] = std::array::from_fn(|lane| join(lanes[lane], lanes[lane + 8]));
    let quarter: [f32; 4] = std::array::from_fn(|lane| join(half[lane], half[lane + 4]));
    join(join(quarter[0], quarter[2]), join(quarter[1], quarter[3]))
}

#[inline(always)]
pub(super) fn total(weights: &[f32]) -> f32 {
    fold(weights, |sum, weight| sum + weight)
}

#[inline(always)]
pub(super) fn greatest(weights: &[f32]) -> f32 {
    fold(weights, |top, weight| if top > weight { top } else { weight })
}

pub(super) fn dot(weights: &[f32], others: &[f32]) -> f32 {
    let mut lanes = [0.0; 16];
    for (&(mut products), others) in weights.as_chunks::<16>().0.iter().zip(others.as_chunks().0) {
        combine(&mut products, others, |weight, other| weight * other);
        combine(&mut lanes, &products, |sum, product| sum + product);
    }
    total(&lanes)
}

/// For the cells from `place` on, the scaled weights of the berths over them that lie in `ways`.
#[inline(always)]
pub(super) fn spread(
    frame: &PaddedGrid,
    table: &[f32],
    scales: &Scales,
    ways: &[Orientation],
    place: usize,
) -> [f32; RUN] {
    let mut cells = [0.0; RUN];
    for kind in frame.kinds() {
        if scales[kind] > 0.0 {
            let mut over = [0.0; RUN];
            for &sheet in frame.sheets(kind) {
                if ways.len() > 1 || ways[0] == sheet.way {
                    for slot in PaddedGrid::slots_over(sheet, place) {
                        combine(&mut over, window(table, slot), |sum, weight| sum + weight);
                    }
                }
            }
            combine(&mut cells, &over, |sum, weight| sum + weight * scales[kind]);
        }
    }
    cells
}

/// For the berths of `sheet` from `place` on, the sum of `plane` under each.
#[inline(always)]
pub(super) fn under(plane: &[f32], sheet: BerthPlane, place: usize) -> [f32; RUN] {
    let mut sums = *window(plane, place);
    for steps in 1..usize::from(sheet.length) {
        combine(&mut sums, window(plane, place + steps * sheet.step), |sum, weight| sum + weight);
    }
    sums
}
