//! Building a polars frame column by column, from one item for each of its lines.

use polars::prelude::{Column, DataFrame, IntoColumn, NamedFrom, NewChunkedArray, PolarsError, Series, StringChunked};

use crate::error::{Error, Result};
use crate::experiment::Design;
use crate::game::Side;
use crate::stats::Estimate;

pub(super) fn table_error(cause: PolarsError) -> Error {
    Error::failure(format!("cannot build a table: {cause}"))
}

/// Eight places are more than any run can resolve, and hide the last bits, which may vary by platform.
fn rounded(figure: f64) -> Option<f64> {
    // Adding 0 turns minus zero into zero.
    figure.is_finite().then(|| (figure * 1e8).round() / 1e8 + 0.0)
}

/// Each method adds a column, from a function that gives a line's cell. `None` makes an empty cell.
pub(crate) struct FrameBuilder<T> {
    lines: Vec<T>,
    columns: Vec<Column>,
}

impl FrameBuilder<usize> {
    /// A line for each row of `design`, with the columns that name it.
    pub fn of_rows(design: &Design) -> Self {
        let mut frame = Self::new(0..design.rows.len()).position("row", |&row| row);
        for side in Side::BOTH {
            frame = frame.text(side.name(design.mode()), |&row| design.label(row, side));
        }
        frame
    }
}

impl<T> FrameBuilder<T> {
    pub fn new(lines: impl IntoIterator<Item = T>) -> Self {
        Self { lines: lines.into_iter().collect(), columns: Vec::new() }
    }

    /// A column of any type that polars has.
    pub fn column<V>(mut self, name: &str, value: impl Fn(&T) -> V) -> Self
    where
        Series: NamedFrom<Vec<V>, [V]>,
    {
        let values: Vec<V> = self.lines.iter().map(value).collect();
        self.columns.push(Series::new(name.into(), values).into_column());
        self
    }

    /// A column of indices, which users count from 1.
    pub fn position(self, name: &str, index: impl Fn(&T) -> usize) -> Self {
        self.column(name, |line| index(line) as u32 + 1)
    }

    /// A column of rounded numbers. One that is not finite, such as a share of no games, is empty.
    pub fn figure(self, name: &str, figure: impl Fn(&T) -> Option<f64>) -> Self {
        self.column(name, |line| figure(line).and_then(rounded))
    }

    /// The two ends of an interval, as `{prefix}ci_low` and `{prefix}ci_high`.
    pub fn interval(self, prefix: &str, estimate: impl Fn(&T) -> Option<Estimate>) -> Self {
        self.figure(&format!("{prefix}ci_low"), |line| Some(estimate(line)?.interval?.low))
            .figure(&format!("{prefix}ci_high"), |line| Some(estimate(line)?.interval?.high))
    }

    /// The value of an estimate as `name`, and then its [`Self::interval`].
    pub fn estimate(self, name: &str, prefix: &str, estimate: impl Fn(&T) -> Option<Estimate>) -> Self {
        self.figure(name, |line| Some(estimate(line)?.value)).interval(prefix, estimate)
    }

    pub fn text<S: AsRef<str>>(mut self, name: &str, text: impl Fn(&T) -> S) -> Self {
        self.columns.push(StringChunked::from_iter_values(name.into(), self.lines.iter().map(text)).into_column());
        self
    }

    /// A column with each line's set of rules, given by its index in `names`. It is left out if there is only one set.
    pub fn rules(self, names: &[String], index: impl Fn(&T) -> usize) -> Self {
        if names.len() > 1 { self.text("rules", |line| &names[index(line)]) } else { self }
    }

    pub fn build(self) -> Result<DataFrame> {
        DataFrame::new_infer_height(self.columns).map_err(table_error)
    }
}
