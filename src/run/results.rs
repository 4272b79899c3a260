//! A run's results, as the library hands them out.

use std::fmt;
use std::path::Path;

use polars::frame::DataFrame;

use crate::error::Result;
use crate::export::{Reader, Verdict};
use crate::results::{Analysis, RunAnalysis, Table};
use crate::store::RunData;

/// The results of a run: a verdict, and the tables of its report as polars frames.
///
/// ```
/// use seatrial::{Catalogue, Experiment, Options, Table};
///
/// let experiment = Experiment::compare(&["parity", "density"], &Catalogue::default())?.games(500);
/// let results = seatrial::run(&experiment, &Options::default())?;
/// println!("{}", results.verdict());
///
/// let summary = results.table(Table::Summary)?;
/// let means = summary.column("mean")?.f64()?;
/// assert!(means.get(1) < means.get(0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Results {
    pub(crate) run: RunAnalysis,
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").field("title", &self.run.header.title).finish_non_exhaustive()
    }
}

impl Results {
    pub(super) fn new(data: RunData) -> Result<Self> {
        Ok(Self { run: RunAnalysis::new(data)? })
    }

    pub(crate) fn analysis(&self) -> Analysis<'_> {
        Analysis::Run(&self.run)
    }

    /// Reads the run in a report's folder, finished or not. It plays nothing and writes nothing.
    ///
    /// # Errors
    /// If the folder holds no run, or one that is damaged or from a newer release.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::new(RunData::open(folder.as_ref())?)
    }

    /// Whether some of the experiment's games are missing: the run is unfinished, or is one shard.
    pub fn is_partial(&self) -> bool {
        self.run.is_partial()
    }

    /// What the results say, in a sentence or two a line. The wording may change between releases.
    pub fn verdict(&self) -> String {
        Verdict::of(self.analysis(), Reader::Organiser).text()
    }

    /// One of the report's tables, whole and in memory.
    ///
    /// # Errors
    /// If this kind of experiment has no such table, or the recorded games cannot be read.
    pub fn table(&self, table: Table) -> Result<DataFrame> {
        self.run.table(table)
    }
}
