//! What the results say, in plain sentences.

mod group;
mod league;
mod run;
mod search;

use crate::results::{Analysis, RunAnalysis};
use crate::words::count_of;

const ONE_MATCH_CAVEAT: &str = "One match gets no interval: a side learns, so its games are not independent.";

pub(crate) struct Verdict {
    /// Says so if games are missing. It goes before the sentences, and is never left out.
    pub partial: Option<String>,
    /// The first is the headline.
    pub sentences: Vec<String>,
}

impl Verdict {
    pub fn of(analysis: Analysis) -> Self {
        match analysis {
            Analysis::Run(run) => Self { partial: run::partial(run), sentences: run::sentences(run) },
            Analysis::Search(search) => Self { partial: None, sentences: search::sentences(search) },
        }
    }

    /// All of it, in order.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.partial.iter().chain(&self.sentences).map(String::as_str)
    }

    pub fn text(&self) -> String {
        self.lines().collect::<Vec<_>>().join("\n")
    }
}

/// How many games or matches would halve the width of an interval of `row`.
fn to_halve(run: &RunAnalysis, row: usize) -> String {
    let units = 4 * run.tally(row).done.count();
    format!("{} a row would halve that uncertainty.", count_of(units, run.measure().sample_unit()))
}
