//! A run's results, as the library hands them out.

use std::fmt;
use std::path::Path;

use polars::frame::DataFrame;

use crate::error::Result;
use crate::export::{self, Analysis, Table};
use crate::store::RunData;

/// The results of a run: a verdict, and the tables of its report as polars frames.
pub struct Results {
    pub(crate) stored: RunData,
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").field("title", &self.stored.design().title).finish_non_exhaustive()
    }
}

impl Results {
    pub(crate) fn new(stored: RunData) -> Self {
        Self { stored }
    }

    /// Reads the run in a report's folder, finished or not. It plays nothing and writes nothing.
    ///
    /// # Errors
    /// If the folder holds no run, or one that is damaged or from a newer release.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        RunData::open(folder.as_ref()).map(Self::new)
    }

    /// Whether some of the experiment's games are not in here.
    pub fn is_partial(&self) -> bool {
        Analysis::new(&self.stored).is_partial
    }

    /// What the results say, in a sentence or two a line. The wording may change between releases.
    pub fn verdict(&self) -> String {
        export::verdict(&Analysis::new(&self.stored)).join("\n")
    }

    /// One of the report's tables, whole and in memory.
    ///
    /// # Errors
    /// If this kind of experiment has no such table, or the recorded games cannot be read.
    pub fn table(&self, table: Table) -> Result<DataFrame> {
        table.frame(&Analysis::new(&self.stored))
    }

    pub(super) fn concessions(&self) -> Option<String> {
        export::concessions(&self.stored)
    }
}
