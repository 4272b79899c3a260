//! What a search found: its report, and the results that the library hands out.

use std::fmt;

use polars::frame::DataFrame;

use super::evaluator::Evaluator;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::export::{self, Picture, Reader, TextStyle, Verdict};
use crate::halt::Halt;
use crate::results::{Analysis, FoundLayouts, Header, SearchAnalysis, SearchHistory, Warnings};
use crate::run::{Event, Options};
use crate::store::Folder;
use crate::words::count_of;

/// The result of [`tune`](crate::tune) or [`exploit`](crate::exploit).
///
/// ```
/// use seatrial::{Catalogue, Experiment, Options};
///
/// let text = "[[attack]]\nstrategy = 'ripple'\nhit_gain = { from = 0, to = 10 }";
/// let experiment = Experiment::from_toml(text, &Catalogue::default())?;
/// let findings = seatrial::tune(&experiment, 5_000, &Options::default())?;
///
/// println!("{}", findings.verdict());
/// assert!(findings.best()[0].starts_with("ripple"));
/// assert_eq!(findings.summary()?.height(), 2);
/// # Ok::<(), seatrial::Error>(())
/// ```
pub struct Findings {
    pub(crate) search: SearchAnalysis,
}

impl fmt::Debug for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Findings").field("best", &self.best()).finish_non_exhaustive()
    }
}

impl Findings {
    pub(crate) fn analysis(&self) -> Analysis<'_> {
        Analysis::Search(&self.search)
    }

    /// The label of each search's winner. For `exploit`, the layouts that last longest, each as a
    /// line of [berths](crate::Berth).
    pub fn best(&self) -> Vec<String> {
        self.search.best()
    }

    /// Whether a halt ended it early. The best so far is then not measured on fresh games.
    pub fn is_interrupted(&self) -> bool {
        self.search.is_interrupted()
    }

    /// Two lines for each search: its start and its winner, as measured on fresh games.
    ///
    /// # Errors
    /// Only if polars cannot build the frame.
    pub fn summary(&self) -> Result<DataFrame> {
        Ok(self.search.summary.clone())
    }

    /// A line for each generation of each search, as in search.csv.
    ///
    /// # Errors
    /// Only if polars cannot build the frame.
    pub fn generations(&self) -> Result<DataFrame> {
        self.search.generations_frame()
    }

    /// What was found, a sentence a line. The wording may change between releases.
    pub fn verdict(&self) -> String {
        Verdict::of(self.analysis(), Reader::Organiser).text()
    }

    /// The summary as the command prints it.
    pub fn overview(&self) -> String {
        export::overview(self.analysis(), TextStyle::Plain).join("\n")
    }

    /// The charts of its report, the most important first.
    pub fn charts(&self) -> Vec<Picture> {
        export::pictures(self.analysis())
    }
}

/// The report of a search that is under way.
pub(super) struct PendingReport {
    header: Header,
    /// It is locked before the first game, so that a bad folder wastes no time.
    folder: Option<Folder>,
}

impl PendingReport {
    /// Gives the `warnings` from planning, and takes the folder.
    pub fn begin(experiment: &Experiment, warnings: Vec<String>, options: &Options) -> Result<Self> {
        options.warn(&warnings);
        if options.resume {
            let error = Error::input("a search cannot be resumed");
            return Err(error.help("start it again; the same seed takes the same path"));
        }

        let folder = match &options.out {
            Some(path) => Some(Folder::open_empty(path, |note| options.emit(Event::Note(note)))?),
            None => None,
        };
        let header = Header {
            title: experiment.title.clone().unwrap_or_else(|| "Search".into()),
            seed: experiment.seed,
            is_contest: experiment.is_contest(),
            has_bots: !experiment.bots.is_empty(),
            command: options.command.clone(),
            warnings: Warnings { planning: warnings, play: Vec::new() },
        };
        Ok(Self { header, folder })
    }

    /// Adds a warning that came up during the search, unless it has been given already.
    pub fn warn(&mut self, warning: String) {
        if !self.header.warnings.all().any(|given| *given == warning) {
            self.header.warnings.play.push(warning);
        }
    }

    /// Analyses the `searches`, and writes the report if there is a folder.
    pub fn finish(
        mut self,
        evaluator: &Evaluator,
        searches: Vec<SearchHistory>,
        layouts: Option<FoundLayouts>,
    ) -> Result<Findings> {
        if searches.iter().all(|search| search.generations.is_empty()) {
            return Err(Error::interrupted());
        }
        if evaluator.fallback_layouts > 0 {
            self.warn(Warnings::about_fallback_layouts(&count_of(evaluator.fallback_layouts, "time")));
        }

        let search = SearchAnalysis::new(self.header, evaluator.budget, evaluator.objective, searches, layouts)?;
        if let Some(folder) = &self.folder {
            // A search cannot be resumed, so its report is written even after a halt.
            let never_requested = Halt::default();
            evaluator.workers.pool.install(|| export::write(Analysis::Search(&search), folder, &never_requested))?;
        }
        evaluator.options.warn(&search.header.warnings.play);
        Ok(Findings { search })
    }
}
