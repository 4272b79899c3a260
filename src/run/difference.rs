//! Comparing two runs, as the library hands it out.

use polars::frame::DataFrame;

use super::{Options, Results};
use crate::error::Result;
use crate::export::{self, Reader, TextStyle};
use crate::results::Diff;

/// What [`diff`] found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Difference {
    /// A line for each row that is in both runs.
    pub table: DataFrame,
    /// The table that the command prints.
    pub overview: String,
    /// What changed, a sentence a line. The wording may change between releases.
    pub verdict: String,
    /// False if `fail_if_worse` was given, and not every row is known to be within it.
    pub passes: bool,
}

/// Compares two runs row by row. `fail_if_worse` is in shots, or in percentage points of games won.
///
/// # Errors
/// If the runs cannot be compared, or `fail_if_worse` is not 0 or more.
pub fn diff(old: &Results, new: &Results, fail_if_worse: Option<f64>, options: &Options) -> Result<Difference> {
    if fail_if_worse.is_some_and(|allowed| !(0.0..f64::INFINITY).contains(&allowed)) {
        return Err(crate::Error::input("`fail_if_worse` must be a number, 0 or more"));
    }
    let diff = Diff::new(&old.run, &new.run)?;
    options.warn(&diff.warnings);
    Ok(Difference {
        table: diff.frame()?,
        overview: export::diff::table(&diff).render(TextStyle::Plain),
        verdict: export::diff::sentences(&diff, fail_if_worse, Reader::Organiser).join("\n"),
        passes: fail_if_worse.is_none_or(|allowed| diff.passes(allowed)),
    })
}
