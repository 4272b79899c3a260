//! The plain kernels, for any processor and any board. The compiler vectorises their loops over all cells.

use std::marker::PhantomData;

use super::gaps::{gap_to_edge, index_step};
use super::{Backend, BerthCounts, Engine, Obstacle, Weight};
use crate::game::{Bits, Board, CellIndex, Direction, WORDS};

/// The cells of one word of a bitboard.
const BLOCK: usize = 64;

/// The plain engine for bitboards of type `B`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Plain<B>(PhantomData<B>);

impl<B> Plain<B> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

/// The arrays are indexed by [`Direction`], and then by cell. They are padded to whole blocks.
pub(crate) struct Gaps {
    board: Board,
    current: [Vec<u8>; 4],
    /// The gaps with no cell blocked.
    unblocked: [Vec<u8>; 4],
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

/// [`Engine::heaviest`], for weights that are padded to whole blocks.
#[inline(always)]
fn heaviest<B: Bits, W: Weight>(weights: &[W], candidates: B) -> B {
    let mut maximum = weights[0];
    for &weight in weights {
        maximum = maximum.max(weight);
    }

    let mut words = [0; WORDS];
    for (word, block) in words.iter_mut().zip(weights.as_chunks::<BLOCK>().0) {
        // Most blocks of a large board lack the maximum, and finding that out is quicker than collecting bits.
        let mut has_maximum = false;
        for &weight in block {
            has_maximum |= weight == maximum;
        }
        if has_maximum {
            for (bit, &weight) in block.iter().enumerate() {
                *word |= u64::from(weight == maximum) << bit;
            }
        }
    }

    let best = B::from_words(words) & candidates;
    if best.is_empty() { best_of(candidates, |cell| weights[cell.index()]) } else { best }
}

/// [`Engine::most_covered`], for gaps that are indexed by [`Direction`] and padded to whole blocks.
#[inline(always)]
pub(super) fn most_covered<B: Bits>(gaps: [&[u8]; 4], berths: &BerthCounts, candidates: B) -> B {
    let [up, down, left, right] = gaps.map(|gaps| gaps.as_chunks::<BLOCK>().0);
    let mut scores = [[0i16; BLOCK]; WORDS];
    let scores = &mut scores[..up.len()];
    for length in berths.afloat.lengths() {
        let ships = i16::from(berths.ships(length));
        let on_axis = |a: u8, b: u8| (a.min(length) + b.min(length)).saturating_sub(length);
        for (block, scores) in scores.iter_mut().enumerate() {
            // The copies tell the compiler that the gaps do not overlap the scores.
            let (up, down, left, right) = (up[block], down[block], left[block], right[block]);
            for cell in 0..BLOCK {
                scores[cell] += ships * i16::from(on_axis(up[cell], down[cell]) + on_axis(left[cell], right[cell]));
            }
        }
    }
    heaviest(scores.as_flattened(), candidates)
}

/// [`Engine::add_scaled`].
#[inline(always)]
pub(super) fn add_scaled<W: Weight>(weights: &mut [W], factors: &[i8], change: W) {
    for (weight, &factor) in weights.iter_mut().zip(factors) {
        *weight = if factor < 0 { W::NONE } else { *weight + W::from(factor) * change };
    }
}

impl<B: Bits> Engine for Plain<B> {
    type Bits = B;
    type Gaps = Gaps;
    const BACKEND: Backend = Backend::Portable;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn new_gaps(self, board: Board) -> Gaps {
        let unblocked = Direction::ALL.map(|direction| {
            let mut gaps: Vec<u8> = board.cells().map(|cell| gap_to_edge(board, cell, direction)).collect();
            gaps.resize(board.size().next_multiple_of(BLOCK), 0);
            gaps
        });
        Gaps { board, current: unblocked.clone(), unblocked }
    }

    fn unblock_all(self, gaps: &mut Gaps) {
        for (current, unblocked) in gaps.current.iter_mut().zip(&gaps.unblocked) {
            current.copy_from_slice(unblocked);
        }
    }

    fn copy_gaps(self, from: &Gaps, to: &mut Gaps) {
        to.current.clone_from(&from.current);
    }

    fn block(self, gaps: &mut Gaps, obstacle: Obstacle) {
        let stride = gaps.board.stride(obstacle.shape.orientation());
        for blocked in (obstacle.start..).step_by(stride).take(obstacle.shape.length()) {
            let old_gaps = gaps.current.each_mut().map(|gaps| std::mem::take(&mut gaps[blocked]));

            // For the cells within each of its gaps, it is now the nearest blocked cell.
            for direction in Direction::ALL {
                let step = index_step(gaps.board, direction);
                let facing = gaps.current[direction.opposite() as usize].as_mut_slice();
                for distance in 1..old_gaps[direction as usize] {
                    facing[blocked.wrapping_add_signed(step * isize::from(distance))] = distance;
                }
            }
        }
    }

    fn gaps_of(self, gaps: &Gaps, cell: CellIndex) -> [u8; 4] {
        gaps.current.each_ref().map(|gaps| gaps[cell.index()])
    }

    fn most_covered(self, gaps: &Gaps, berths: &BerthCounts, candidates: B) -> B {
        most_covered(gaps.current.each_ref().map(Vec::as_slice), berths, candidates)
    }

    fn widest_gaps(self, gaps: &Gaps, distance: u8, candidates: B) -> B {
        // A table of d − gap mod d saves four divisions for each cell.
        let table: [u8; 32] = std::array::from_fn(|gap| distance - gap as u8 % distance);
        let to_next_multiple = |gap: u8| u32::from(table[usize::from(gap) % 32]);
        let axis_score = |a: u8, b: u8| u32::from(a) * u32::from(b) * (to_next_multiple(a) + to_next_multiple(b));

        best_of(candidates, |cell| {
            let [up, down, left, right] = self.gaps_of(gaps, cell);
            axis_score(up, down) + axis_score(left, right)
        })
    }

    fn heaviest<W: Weight>(self, weights: &[W], candidates: B) -> B {
        heaviest(weights, candidates)
    }

    fn add_scaled<W: Weight>(self, weights: &mut [W], factors: &[i8], change: W) {
        add_scaled(weights, factors, change);
    }

    fn raise<W: Weight>(self, weights: &mut [W], cells: B, gain: W) {
        for cell in cells.iter() {
            weights[cell.index()] = weights[cell.index()] + gain;
        }
    }
}
