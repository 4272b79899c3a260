//! The kernels in plain Rust, for any processor and any board.

use std::marker::PhantomData;

use super::{BerthCounts, Engine, Obstacle, Weight};
use crate::game::{Bits, Board, Cell, CellIndex, Orientation, Shot};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Plain<B>(PhantomData<B>);

impl<B> Plain<B> {
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

/// Up, down, left and right for each spot.
pub(crate) struct Gaps {
    board: Board,
    unblocked: Vec<[u8; 4]>,
    now: Vec<[u8; 4]>,
}

/// The gaps of `cell` on an empty board: up, down, left and right.
pub(super) fn gaps_to_the_edges(board: Board, cell: Cell) -> [u8; 4] {
    [cell.row() + 1, board.rows - cell.row(), cell.column() + 1, board.columns - cell.column()]
}

/// The spots of `among` with the greatest `score`.
#[inline]
pub(crate) fn best_of<B: Bits, T: PartialOrd>(among: B, score: impl Fn(CellIndex) -> T) -> B {
    let Some(first) = among.iter().next() else { return among };
    let (mut best, mut top) = (B::EMPTY, score(first));
    among.for_each(|spot| {
        let value = score(spot);
        if value >= top {
            best = if value > top { B::single(spot) } else { best | B::single(spot) };
            top = value;
        }
    });
    best
}

impl<B: Bits> Engine for Plain<B> {
    type Bits = B;
    type Gaps = Gaps;
    const IS_FAST: bool = false;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline]
    fn nth(self, set: B, rank: usize) -> Shot<B> {
        let spot = set.nth(rank);
        Shot { cell: spot, mask: B::single(spot) }
    }

    fn gather(self, set: B, line: B) -> u32 {
        line.iter().enumerate().map(|(bit, spot)| u32::from(set.contains(spot)) << bit).sum()
    }

    fn scatter(self, bits: u32, line: B) -> B {
        B::of(line.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == 1).map(|(_, spot)| spot))
    }

    fn gaps(self, board: Board) -> Gaps {
        let unblocked: Vec<_> = board.cells().map(|cell| gaps_to_the_edges(board, cell)).collect();
        Gaps { board, now: unblocked.clone(), unblocked }
    }

    fn unblock_all(self, gaps: &mut Gaps) {
        gaps.now.copy_from_slice(&gaps.unblocked);
    }

    fn block(self, gaps: &mut Gaps, obstacle: Obstacle) {
        let columns = isize::from(gaps.board.columns);
        let step = gaps.board.stride(Orientation::BOTH[obstacle.shape % 2]);
        for spot in (obstacle.start..).step_by(step).take(obstacle.shape / 2) {
            let reach = std::mem::take(&mut gaps.now[spot]);
            for (direction, stride) in [-columns, columns, -1, 1].into_iter().enumerate() {
                for distance in 1..reach[direction] {
                    gaps.now[spot.wrapping_add_signed(stride * isize::from(distance))][direction ^ 1] = distance;
                }
            }
        }
    }

    fn most_covered(self, gaps: &Gaps, berths: &BerthCounts, among: B) -> B {
        let fit = |span: u8| berths.fit[usize::from(span) % 32];
        let covering = |a: u8, b: u8| fit(a + b) - fit(a) - fit(b);
        best_of(among, |spot| {
            let [up, down, left, right] = gaps.now[spot.index()];
            covering(up, down) + covering(left, right)
        })
    }

    fn widest_gaps(self, gaps: &Gaps, distance: u8, among: B) -> B {
        let lacking: [u8; 32] = std::array::from_fn(|gap| distance - gap as u8 % distance);
        let lacking = |gap: u8| u32::from(lacking[usize::from(gap) % 32]);
        let score = |a: u8, b: u8| u32::from(a) * u32::from(b) * (lacking(a) + lacking(b));
        best_of(among, |spot| {
            let [up, down, left, right] = gaps.now[spot.index()];
            score(up, down) + score(left, right)
        })
    }

    fn heaviest<W: Weight>(self, weights: &[W], among: B) -> B {
        best_of(among, |spot| weights[spot.index()])
    }

    #[inline(always)]
    fn add_wave<W: Weight>(self, weights: &mut [W], wave: &[i8], change: W) {
        for (weight, &strength) in weights.iter_mut().zip(wave) {
            *weight = if strength < 0 { W::NONE } else { *weight + W::from(strength) * change };
        }
    }

    fn raise<W: Weight>(self, weights: &mut [W], cells: B, gain: W) {
        cells.iter().for_each(|spot| weights[spot.index()] = weights[spot.index()] + gain);
    }
}
