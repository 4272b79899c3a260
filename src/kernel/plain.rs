//! The scalar kernels, for any processor and any board.

use std::marker::PhantomData;

use super::gaps::{gap_to_edge, index_step};
use super::{BerthCounts, Engine, Obstacle, Weight};
use crate::game::{Bits, Board, CellIndex, Direction, Shot};

/// The scalar engine for bitboards of type `B`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plain<B>(PhantomData<B>);

impl<B> Plain<B> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

/// One cell's gaps, indexed by [`Direction`].
type CellGaps = [u8; 4];

pub(crate) struct Gaps {
    board: Board,
    current: Vec<CellGaps>,
    /// The gaps with no cell blocked.
    unblocked: Vec<CellGaps>,
}

/// The `candidates` with the greatest `score`.
#[inline]
pub(crate) fn best_of<B: Bits, T: PartialOrd>(candidates: B, score: impl Fn(CellIndex) -> T) -> B {
    let Some(first) = candidates.iter().next() else { return candidates };
    let mut best = B::EMPTY;
    let mut best_score = score(first);
    // `Bits::for_each` goes word by word, which is faster than its iterator on a wide bitboard.
    candidates.for_each(|cell| {
        let cell_score = score(cell);
        if cell_score >= best_score {
            best = if cell_score > best_score { B::single(cell) } else { best | B::single(cell) };
            best_score = cell_score;
        }
    });
    best
}

impl<B: Bits> Engine for Plain<B> {
    type Bits = B;
    type Gaps = Gaps;
    const IS_SIMD: bool = false;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn nth(self, set: B, rank: usize) -> Shot<B> {
        let cell = set.nth(rank);
        Shot { cell, mask: B::single(cell) }
    }

    fn gather(self, set: B, line: B) -> u32 {
        line.iter().enumerate().map(|(bit, cell)| u32::from(set.contains(cell)) << bit).sum()
    }

    fn scatter(self, bits: u32, line: B) -> B {
        B::of(line.iter().enumerate().filter(|(bit, _)| (bits >> bit) & 1 == 1).map(|(_, cell)| cell))
    }

    fn new_gaps(self, board: Board) -> Gaps {
        let unblocked: Vec<CellGaps> =
            board.cells().map(|cell| Direction::ALL.map(|direction| gap_to_edge(board, cell, direction))).collect();
        Gaps { board, current: unblocked.clone(), unblocked }
    }

    fn unblock_all(self, gaps: &mut Gaps) {
        gaps.current.copy_from_slice(&gaps.unblocked);
    }

    fn block(self, gaps: &mut Gaps, obstacle: Obstacle) {
        let stride = gaps.board.stride(obstacle.shape.orientation());
        for blocked in (obstacle.start..).step_by(stride).take(obstacle.shape.length()) {
            let old_gaps = std::mem::take(&mut gaps.current[blocked]);

            // For the cells within each of its gaps, it is now the nearest blocked cell.
            for direction in Direction::ALL {
                let step = index_step(gaps.board, direction);
                for distance in 1..old_gaps[direction as usize] {
                    let cell = blocked.wrapping_add_signed(step * isize::from(distance));
                    gaps.current[cell][direction.opposite() as usize] = distance;
                }
            }
        }
    }

    fn most_covered(self, gaps: &Gaps, berths: &BerthCounts, candidates: B) -> B {
        best_of(candidates, |cell| {
            let [up, down, left, right] = gaps.current[cell.index()];
            berths.covering(up, down) + berths.covering(left, right)
        })
    }

    fn widest_gaps(self, gaps: &Gaps, distance: u8, candidates: B) -> B {
        // A table of d − gap mod d saves four divisions for each cell.
        let table: [u8; 32] = std::array::from_fn(|gap| distance - gap as u8 % distance);
        let to_next_multiple = |gap: u8| u32::from(table[usize::from(gap) % 32]);
        let axis_score = |a: u8, b: u8| u32::from(a) * u32::from(b) * (to_next_multiple(a) + to_next_multiple(b));

        best_of(candidates, |cell| {
            let [up, down, left, right] = gaps.current[cell.index()];
            axis_score(up, down) + axis_score(left, right)
        })
    }

    fn heaviest<W: Weight>(self, weights: &[W], candidates: B) -> B {
        best_of(candidates, |cell| weights[cell.index()])
    }

    #[inline(always)]
    fn add_scaled<W: Weight>(self, weights: &mut [W], factors: &[i8], change: W) {
        for (weight, &factor) in weights.iter_mut().zip(factors) {
            *weight = if factor < 0 { W::NONE } else { *weight + W::from(factor) * change };
        }
    }

    fn raise<W: Weight>(self, weights: &mut [W], cells: B, gain: W) {
        for cell in cells.iter() {
            weights[cell.index()] = weights[cell.index()] + gain;
        }
    }
}
