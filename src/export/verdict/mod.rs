//! What the results say, in plain sentences.

mod edges;
mod effects;
mod failures;
mod findings;
mod group;
mod league;
pub(super) mod luck;
mod names;
mod paragraph;
mod parameter;
pub(super) mod phases;
mod row;
mod run;
pub(super) mod sample_size;
mod search;
mod stopping;

pub(super) use failures::about_disqualification;
use itertools::Itertools;
pub(super) use run::partial;

use crate::results::Analysis;

/// Who a text is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    Organiser,
    /// Anyone, as on a page or in Markdown. They are shown no path, no command and nothing that a bot said.
    Public,
}

pub(crate) struct Verdict {
    /// The notice that games are missing, if they are. It goes before the sentences, and is never left out.
    pub partial: Option<String>,
    /// The findings, of which the first is the headline.
    pub sentences: Vec<String>,
    /// A sentence for each of the run's disqualifications, in their order. They go after the sentences.
    pub disqualified: Vec<String>,
}

impl Verdict {
    pub fn of(analysis: Analysis, reader: Reader) -> Self {
        match analysis {
            Analysis::Run(run) => Self {
                partial: partial(run),
                sentences: run::sentences(run),
                disqualified: run
                    .manifest()
                    .disqualified
                    .as_slice()
                    .iter()
                    .map(|entry| about_disqualification(run, entry, reader))
                    .collect(),
            },
            Analysis::Search(search) => {
                Self { partial: None, sentences: search::sentences(search), disqualified: Vec::new() }
            }
        }
    }

    /// The notice, the sentences and the disqualifications, in that order.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.partial.iter().chain(&self.sentences).chain(&self.disqualified).map(String::as_str)
    }

    pub fn text(&self) -> String {
        self.lines().join("\n")
    }
}
