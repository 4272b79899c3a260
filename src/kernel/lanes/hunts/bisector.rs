//! The hunt of `bisector`.

use fearless_simd::Simd;

use super::weights::{Raises, Weights};
use crate::kernel::lanes::boards::{Boards, Rectangles, Shape};
use crate::kernel::lanes::knowledge::{Knowledge, Outcomes};
use crate::kernel::lanes::numbers::{Lanes, Mask};
use crate::kernel::lanes::{BisectorPlan, WeightsPlan};

/// It deduces no water, so the free cells are the unshot ones.
pub(in crate::kernel::lanes) struct Bisector<S: Simd> {
    pub weights: Weights<S>,
    plan: BisectorPlan,
    hits: Boards<S>,
    patience_left: Lanes<S>,
    /// Scratch space, by orientation: the centres of the runs of unshot cells.
    centres: [Boards<S>; 2],
    /// Scratch space: what is left of the vertical runs of unshot cells.
    runs: Boards<S>,
}

/// The nearest bit of `bits` on each side of `position`, which is a single bit that `bits` does not have.
#[inline(always)]
fn nearest_on_each_side<S: Simd>(bits: Lanes<S>, position: Lanes<S>) -> Lanes<S> {
    let lower = position - 1;
    (bits & lower).highest_bit() | (bits & !lower).lowest_bit()
}

impl<S: Simd> Bisector<S> {
    pub fn new(shape: &Shape<S>, weights: &WeightsPlan, plan: BisectorPlan) -> Self {
        let empty = || Boards::empty(shape.simd);
        Self {
            weights: Weights::new(shape, weights),
            plan,
            hits: empty(),
            patience_left: shape.zero(),
            centres: [empty(), empty()],
            runs: empty(),
        }
    }

    #[inline(always)]
    pub fn begin(&mut self, shape: &Shape<S>, starting: Mask<S>) {
        self.weights.begin(starting);
        for row in shape.rows() {
            self.hits[row] &= !starting;
        }
        self.patience_left &= !starting;
    }

    #[inline(always)]
    pub fn observe(&mut self, knowledge: &Knowledge<S>, outcomes: &Outcomes<S>) {
        let shape = &knowledge.shape;
        let is_miss = !outcomes.is_hit;
        let hit = Rectangles { columns: outcomes.bits.columns & outcomes.is_hit, ..outcomes.bits };
        for row in shape.rows() {
            self.hits[row] |= shape.row_of(hit, row);
        }

        let mut runs_out = self.patience_left.equals(1);
        if self.plan.always_raises_centres {
            runs_out |= self.patience_left.is_zero();
        }
        let raises_centres = is_miss & runs_out;

        let (extends_line, line_ends) = self.line_ends(knowledge, outcomes);
        let after_miss = (self.patience_left - is_miss).max(0);
        self.patience_left = extends_line.select(self.plan.patience, after_miss);

        // Each call is compiled by itself, so that the steps without centres do not pay for them.
        let BisectorPlan { line_gain, centre_gain, .. } = self.plan;
        let raises = Raises { line_ends, line_gain, centres: None, centre_gain };
        if raises_centres.any() {
            self.find_centres(knowledge, raises_centres);
            self.weights.record_shots(shape, outcomes, Some(Raises { centres: Some(&self.centres), ..raises }));
        } else {
            self.weights.record_shots(shape, outcomes, Some(raises));
        }
    }

    /// The lanes whose hit is next to another, and that line's [`Raises::line_ends`]. A row goes before a column.
    #[inline(always)]
    fn line_ends(&self, knowledge: &Knowledge<S>, outcomes: &Outcomes<S>) -> (Mask<S>, Rectangles<S>) {
        let Knowledge { shape, free, .. } = knowledge;
        let Outcomes { cells, bits, is_hit, .. } = *outcomes;

        let hits_in_row = shape.gather_row(&self.hits, cells.row);
        let is_row = !(hits_in_row & bits.columns.beside()).is_zero();
        let hits = is_row.select(hits_in_row, shape.gather_column(&self.hits, bits.columns));
        let unshot = is_row.select(shape.gather_row(free, cells.row), shape.gather_column(free, bits.columns));
        let position = is_row.select(bits.columns, bits.rows);

        let extends_line = is_hit & !(hits & position.beside()).is_zero();
        let possible_ends = if self.plan.jumps_misses { unshot } else { !hits };
        let ends = nearest_on_each_side(possible_ends, position) & unshot & extends_line;
        (extends_line, Rectangles { rows: ends & !is_row, columns: ends & is_row })
    }

    /// In the lanes `among`, finds the middle cell of every run of unshot cells.
    #[inline(always)]
    fn find_centres(&mut self, knowledge: &Knowledge<S>, among: Mask<S>) {
        let shape = &knowledge.shape;
        let [in_rows, in_columns] = &mut self.centres;
        let runs = &mut self.runs;

        // Each pass takes a cell off both ends of every run. A run of one or two cells starts at its centre.
        for row in shape.rows() {
            let mut cells = knowledge.free[row] & among;
            runs[row] = cells;
            let mut centres = shape.zero();
            for _ in 0..shape.columns().end.div_ceil(2) {
                let not_firsts = cells & cells << 1;
                let inner = not_firsts & cells >> 1;
                centres |= cells & !(not_firsts | inner >> 1);
                cells = inner;
            }
            in_rows[row] = centres;
            in_columns[row] = shape.zero();
        }

        for pass in 0..shape.rows().end.div_ceil(2) {
            let mut above = shape.zero();
            for row in pass..shape.rows().end - pass {
                let (cells, below) = (runs[row], runs.below(row, 1));
                in_columns[row] |= cells & !above & !(below & runs.below(row, 2));
                runs[row] = cells & above & below;
                above = cells;
            }
        }
    }
}
