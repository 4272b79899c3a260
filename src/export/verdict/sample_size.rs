//! What the verdict says of the number of games, where they leave a question open.

use crate::results::RunAnalysis;
use crate::words::count_of;

/// With fewer independent games or matches than this, an open question says nothing about the strategies.
const MIN_TELLING_UNITS: u64 = 10;

/// The independent games or matches that a figure rests on.
#[derive(Clone, Copy)]
pub(in crate::export) struct SampleSize {
    units: u64,
    unit: &'static str,
}

impl SampleSize {
    /// The size behind the mean or the win rate of `row`.
    pub fn of_row(run: &RunAnalysis, row: usize) -> Self {
        Self::new(run, row, run.design().rows[row].remembers)
    }

    /// The size of the first of `rows` that [is too small](Self::is_too_small).
    pub fn too_small_in(run: &RunAnalysis, rows: impl Iterator<Item = usize>) -> Option<Self> {
        rows.map(|row| Self::of_row(run, row)).find(|size| size.is_too_small())
    }

    /// The size behind a comparison of `row` with `other`.
    pub fn of_comparison(run: &RunAnalysis, row: usize, other: usize) -> Self {
        let smaller = if run.tally(row).games() <= run.tally(other).games() { row } else { other };
        Self::new(run, smaller, run.design().batches_by_match())
    }

    fn new(run: &RunAnalysis, row: usize, counts_matches: bool) -> Self {
        if counts_matches {
            Self { units: run.tally(row).done.count(), unit: "match" }
        } else {
            Self { units: run.tally(row).games(), unit: "game" }
        }
    }

    pub fn is_too_small(self) -> bool {
        self.units < MIN_TELLING_UNITS
    }

    /// Such as `3 matches are too few`.
    pub fn too_few(self) -> String {
        format!("{} {} too few", count_of(self.units, self.unit), if self.units == 1 { "is" } else { "are" })
    }
}

/// How many games or matches would halve the width of an interval of `row`. None if the run chose its own size.
///
/// `growth` is how many times as many that takes, if it may be fewer than four.
pub(super) fn to_halve(run: &RunAnalysis, row: usize, growth: Option<f64>) -> Option<String> {
    if run.design().stopping.is_sequential() {
        return None;
    }
    let units = growth.unwrap_or(4.0).ceil() as u64 * run.tally(row).done.count();
    Some(format!("{} a row would halve that uncertainty.", count_of(units, run.measure().sample_unit())))
}
