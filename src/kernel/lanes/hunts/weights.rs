//! The grid of weights of `ripple` and `bisector`, with a vector for each cell.

use fearless_simd::Simd;

use crate::kernel::Weight;
use crate::kernel::lanes::boards::{Boards, Rectangles, Shape};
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

/// What `bisector` adds to the weights after a shot.
#[derive(Clone, Copy)]
pub(in crate::kernel::lanes) struct Raises<'a, S: Simd> {
    /// The cells that gain `line_gain`: the columns of those in the shot's row, and the rows of those in its column.
    pub line_ends: Rectangles<S>,
    pub line_gain: i16,
    /// A cell gains `centre_gain` for each of these sets that has it. None if they are empty in every lane.
    pub centres: Option<&'a [Boards<S>; 2]>,
    pub centre_gain: i16,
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

    /// Takes the shot cells out of play, changes the weights of their rows and columns, and applies `raises`.
    #[inline(always)]
    pub fn record_shots(&mut self, shape: &Shape<S>, outcomes: &Outcomes<S>, raises: Option<Raises<S>>) {
        let change = outcomes.is_hit.select(self.hit_gain, -self.miss_loss);
        let beyond_reach = shape.splat(self.reach + 1);

        let columns = shape.columns().end;
        for column in 0..columns {
            let steps = (outcomes.cells.column - shape.numbers[column]).abs();
            let is_shot = steps.is_zero();
            let mut change_in_row = change * (beyond_reach - steps).max(0);
            if let Some(Raises { line_ends, line_gain, .. }) = raises {
                change_in_row += shape.splat(line_gain) & line_ends.columns.has(shape.bits[column]);
            }
            self.columns[column] = (is_shot.select(i16::NONE, change_in_row), is_shot);
        }

        let mut highest = shape.splat(i16::MIN);
        for row in shape.rows() {
            let steps = (outcomes.cells.row - shape.numbers[row]).abs();
            let is_shot_row = steps.is_zero();
            let mut change_in_column = change * ((beyond_reach & !is_shot_row) - steps).max(0);
            let mut centres = None;
            if let Some(raises) = raises {
                change_in_column += shape.splat(raises.line_gain) & raises.line_ends.rows.has(shape.bits[row]);
                if let Some([in_rows, in_columns]) = raises.centres {
                    centres = Some((in_rows[row], in_columns[row], shape.splat(raises.centre_gain)));
                }
            }

            let weights = &mut self.current[row * columns..][..columns];
            for ((stored, &(change_in_row, is_shot_column)), &bit) in
                weights.iter_mut().zip(&self.columns).zip(&shape.bits)
            {
                let mut weight = stored.add_where(is_shot_row, change_in_row);
                weight = weight.add_where(is_shot_column, change_in_column);
                if let Some((in_row, in_column, gain)) = centres {
                    weight = weight.add_where(in_row.has(bit), gain).add_where(in_column.has(bit), gain);
                }
                *stored = weight;
                highest = highest.max(weight);
            }
        }
        self.highest = highest;
    }
}
