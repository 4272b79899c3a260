//! Building a polars frame column by column from its lines.

use polars::prelude::{Column, DataFrame, IntoColumn, NamedFrom, NewChunkedArray, Series, StringChunked};

use crate::error::{Error, Result};
use crate::stats::Estimate;

pub(crate) struct Lines<T> {
    lines: Vec<T>,
    columns: Vec<Column>,
}

/// Eight places are more than any run can tell, and hide the last bits, which may vary by platform.
fn rounded(figure: f64) -> Option<f64> {
    figure.is_finite().then(|| (figure * 1e8).round() / 1e8 + 0.0)
}

impl<T> Lines<T> {
    pub fn new(lines: impl IntoIterator<Item = T>) -> Self {
        Self { lines: lines.into_iter().collect(), columns: Vec::new() }
    }

    /// A column of whatever polars has a type for, with `None` for an empty cell.
    pub fn column<V>(mut self, name: &str, value: impl Fn(&T) -> V) -> Self
    where
        Series: NamedFrom<Vec<V>, [V]>,
    {
        self.columns.push(Series::new(name.into(), self.lines.iter().map(value).collect::<Vec<V>>()).into_column());
        self
    }

    /// A column of positions, which users count from 1.
    pub fn position(self, name: &str, index: impl Fn(&T) -> usize) -> Self {
        self.column(name, |line| index(line) as u32 + 1)
    }

    pub fn figure(self, name: &str, figure: impl Fn(&T) -> Option<f64>) -> Self {
        self.column(name, |line| figure(line).and_then(rounded))
    }

    /// `part / whole`, which is empty where the whole is 0.
    pub fn ratio(self, name: &str, part_and_whole: impl Fn(&T) -> (u64, u64)) -> Self {
        self.figure(name, |line| Some(part_and_whole(line)).map(|(part, whole)| part as f64 / whole as f64))
    }

    /// The two ends of an interval, as `{prefix}ci_low` and `{prefix}ci_high`.
    pub fn interval(self, prefix: &str, estimate: impl Fn(&T) -> Option<Estimate>) -> Self {
        let end = |line: &T, end: usize| Some(estimate(line)?.interval?[end]);
        self.figure(&format!("{prefix}ci_low"), |line| end(line, 0))
            .figure(&format!("{prefix}ci_high"), |line| end(line, 1))
    }

    pub fn text<S: AsRef<str>>(mut self, name: &str, text: impl Fn(&T) -> S) -> Self {
        self.columns.push(StringChunked::from_iter_values(name.into(), self.lines.iter().map(text)).into_column());
        self
    }

    pub fn only_if(self, wanted: bool, add: impl FnOnce(Self) -> Self) -> Self {
        if wanted { add(self) } else { self }
    }

    pub fn frame(self) -> Result<DataFrame> {
        DataFrame::new_infer_height(self.columns)
            .map_err(|cause| Error::failure(format!("cannot build a table: {cause}")))
    }
}
