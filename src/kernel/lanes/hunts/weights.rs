//! The grid of weights of `ripple` and `bisector`, with a vector for each cell.

use fearless_simd::Simd;

use crate::kernel::Weight;
use crate::kernel::lanes::boards::{Boards, Shape};
use crate::kernel::lanes::knowledge::Outcomes;
use crate::kernel::lanes::numbers::{Lanes, Mask};
use crate::kernel::lanes::{MAX_SIDE, WeightsPlan};

pub(in crate::kernel::lanes) struct Weights<S: Simd> {
    initial: Vec<i16>,
    reach: i16,
    hit_gain: i16,
    miss_loss: i16,
    /// By cell. A shot cell has [`Weight::NONE`] added, which keeps it below every other.
    current: Vec<Lanes<S>>,
    /// The greatest of `current`.
    highest: Lanes<S>,
    highest_initial: i16,
    /// Scratch space, by column: the change in the row of the shot, and whether the shot is in this column.
    columns: [(Lanes<S>, Mask<S>); MAX_SIDE],
}

/// A cell's weight rises by `gain` for each of the `sets` that has it.
#[derive(Clone, Copy)]
pub(in crate::kernel::lanes) struct Raise<'a, S: Simd> {
    pub sets: &'a [Boards<S>; 2],
    pub gain: Lanes<S>,
}

/// In the lanes `among`, adds to `targets` the cells whose entry in `scores` is `score`.
#[inline(always)]
pub(super) fn add_cells_with_score<S: Simd>(
    shape: &Shape<S>,
    scores: &[Lanes<S>],
    score: Lanes<S>,
    among: Mask<S>,
    targets: &mut Boards<S>,
) {
    let columns = shape.columns().end;
    for row in shape.rows() {
        let mut cells = shape.zero();
        for (&own_score, &bit) in scores[row * columns..][..columns].iter().zip(&shape.bits) {
            cells = cells.add_where(own_score.equals(score), bit);
        }
        targets[row] |= cells & among;
    }
}

impl<S: Simd> Weights<S> {
    pub fn new(shape: &Shape<S>, plan: &WeightsPlan) -> Self {
        Self {
            initial: plan.initial.clone(),
            reach: plan.reach,
            hit_gain: plan.hit_gain,
            miss_loss: plan.miss_loss,
            current: vec![shape.zero(); plan.initial.len()],
            highest: shape.zero(),
            highest_initial: plan.initial.iter().copied().max().unwrap_or(0),
            columns: [(shape.zero(), Mask::none(shape.simd)); _],
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, starting: Mask<S>) {
        for (weight, &initial) in self.current.iter_mut().zip(&self.initial) {
            *weight = starting.select(initial, *weight);
        }
        self.highest = starting.select(self.highest_initial, self.highest);
    }

    #[inline(always)]
    pub fn add_highest(&self, shape: &Shape<S>, among: Mask<S>, targets: &mut Boards<S>) {
        add_cells_with_score(shape, &self.current, self.highest, among, targets);
    }

    /// Takes the shot cells out of play, changes the weights of their rows and columns, and applies `raise`.
    #[inline(always)]
    pub fn record_shots(&mut self, shape: &Shape<S>, outcomes: &Outcomes<S>, raise: Option<Raise<S>>) {
        let change = outcomes.is_hit.select(self.hit_gain, -self.miss_loss);
        let beyond_reach = shape.splat(self.reach + 1);

        let columns = shape.columns().end;
        for column in 0..columns {
            let steps = (outcomes.cells.column - shape.numbers[column]).abs();
            let is_shot = steps.is_zero();
            self.columns[column] = (is_shot.select(i16::NONE, change * (beyond_reach - steps).max(0)), is_shot);
        }

        let mut highest = shape.splat(i16::MIN);
        for row in shape.rows() {
            let steps = (outcomes.cells.row - shape.numbers[row]).abs();
            let is_shot_row = steps.is_zero();
            let change_in_column = change * ((beyond_reach & !is_shot_row) - steps).max(0);
            let raised = match raise {
                Some(Raise { sets, .. }) => [sets[0][row], sets[1][row]],
                None => [shape.zero(); 2],
            };

            let weights = &mut self.current[row * columns..][..columns];
            for ((stored, &(change_in_row, is_shot_column)), &bit) in
                weights.iter_mut().zip(&self.columns).zip(&shape.bits)
            {
                let mut weight = stored.add_where(is_shot_row, change_in_row);
                weight = weight.add_where(is_shot_column, change_in_column);
                if let Some(Raise { gain, .. }) = raise {
                    weight = weight.add_where(raised[0].has(bit), gain);
                    weight = weight.add_where(raised[1].has(bit), gain);
                }
                *stored = weight;
                highest = highest.max(weight);
            }
        }
        self.highest = highest;
    }
}
