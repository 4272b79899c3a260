//! The hunt of `deathflame` with `spacing=gaps`. [`Engine::widest_gaps`](crate::kernel::Engine::widest_gaps) defines
//! its score.

use fearless_simd::Simd;

use super::weights::add_cells_with_score;
use crate::game::MAX_SHIPS;
use crate::kernel::lanes::boards::{Boards, Shape};
use crate::kernel::lanes::knowledge::Knowledge;
use crate::kernel::lanes::numbers::{Lanes, Mask};
use crate::kernel::lanes::{DistanceRule, MAX_SIDE};

/// A cell's gap a in one direction in the low byte, and −(d − a mod d) in the high byte, for the distance d.
#[derive(Clone, Copy)]
struct Gap<S: Simd>(Lanes<S>);

impl<S: Simd> Gap<S> {
    /// The gap of a blocked cell, and of the edge.
    #[inline(always)]
    fn blocked(distance: Lanes<S>) -> Self {
        Self(-distance << 8)
    }

    /// The gap of the next cell. The high byte counts up from −d, and goes back to that when it wraps to 0.
    #[inline(always)]
    fn next(self, is_free: Mask<S>, blocked: Self) -> Self {
        Self(((self.0 + 0x0101) & is_free).max_of_bytes(blocked.0))
    }

    /// Minus the score of the axis on which a cell has this gap and the `opposite` one.
    #[inline(always)]
    fn negated_score(self, opposite: Self) -> Lanes<S> {
        // The two gaps sum to at most 17, so their product fits the low byte.
        ((self.0 * opposite.0) & 0xff) * (self.0 + opposite.0).signed_high_byte()
    }
}

pub(in crate::kernel::lanes) struct WidestGaps<S: Simd> {
    rule: DistanceRule,
    /// Scratch space, by cell, after one row for the edge: first the gaps upwards, and then the negated scores.
    cells: Vec<Lanes<S>>,
    /// Scratch space: the gaps to the left by cell, and those downwards of one row by column.
    left: Vec<Gap<S>>,
    down: [Gap<S>; MAX_SIDE],
}

impl<S: Simd> WidestGaps<S> {
    pub fn new(shape: &Shape<S>, rule: DistanceRule) -> Self {
        let (zero, size) = (shape.zero(), shape.board.size());
        Self { rule, cells: vec![zero; shape.columns().end + size], left: vec![Gap(zero); size], down: [Gap(zero); _] }
    }

    #[inline(always)]
    fn distance(&self, knowledge: &Knowledge<S>) -> Lanes<S> {
        match &self.rule {
            DistanceRule::ShortestAfloat => knowledge.shortest_afloat(),
            DistanceRule::LongestAfloat => knowledge.longest_afloat(),
            DistanceRule::ByShipsSunk(schedule) => {
                let sinkings = knowledge.sinkings();
                let mut distance = knowledge.shape.zero();
                for (index, &value) in (0..=MAX_SHIPS as i16).zip(schedule) {
                    distance = sinkings.exceeds(index - 1).select(i16::from(value), distance);
                }
                distance
            }
        }
    }

    #[inline(always)]
    pub fn aim(&mut self, knowledge: &Knowledge<S>, hunting: Mask<S>, targets: &mut Boards<S>) {
        let Knowledge { shape, free, .. } = knowledge;
        let blocked = Gap::blocked(self.distance(knowledge));
        let shortest = knowledge.shortest_afloat();
        let columns = shape.columns().end;

        self.cells[..columns].fill(blocked.0);
        for row in shape.rows() {
            let (above, cells) = self.cells[row * columns..][..2 * columns].split_at_mut(columns);
            let lefts = &mut self.left[row * columns..][..columns];
            let free = free[row];
            let mut left = blocked;
            for column in 0..columns {
                let is_free = free.has(shape.bits[column]);
                cells[column] = Gap(above[column]).next(is_free, blocked).0;
                left = left.next(is_free, blocked);
                lefts[column] = left;
            }
        }

        let cells = &mut self.cells[columns..];
        let mut best = shape.zero();
        self.down[..columns].fill(blocked);
        for row in shape.rows().rev() {
            let cells = &mut cells[row * columns..][..columns];
            let lefts = &self.left[row * columns..][..columns];
            let free = free[row];
            let mut right = blocked;
            for column in (0..columns).rev() {
                let is_free = free.has(shape.bits[column]);
                let (up, left) = (Gap(cells[column]), lefts[column]);
                let down = self.down[column].next(is_free, blocked);
                self.down[column] = down;
                right = right.next(is_free, blocked);

                // The gaps of an axis sum to one more than the cells between its two blocked ones.
                let widest_span = (up.0 + down.0).max_of_bytes(left.0 + right.0) & 0xff;
                let score = (up.negated_score(down) + left.negated_score(right)) & widest_span.exceeds(shortest);
                best = best.min(score);
                cells[column] = score;
            }
        }

        add_cells_with_score(shape, cells, best, hunting & !best.is_zero(), targets);
    }
}
