//! Everything that is known after a run or a search, worked out once.
//!
//! The exporters read an [`Analysis`] and nothing else.

mod cases;
mod cell_figures;
mod comparing;
mod decisions;
mod descriptions;
mod diff;
mod edges;
mod effects;
mod explanation;
mod frame;
mod group;
mod judged_games;
mod judgement;
pub(crate) mod labels;
mod league;
mod measure;
mod phases;
mod player;
mod recorded_sample;
mod row;
mod run;
mod search;
mod standings;
mod stopping;
mod summary;
mod tables;
mod timings;
mod winner;

pub(crate) use cases::interleaved;
pub(crate) use cell_figures::CellFigures;
pub(crate) use decisions::PoorShot;
pub(crate) use diff::{Assessment, Diff, RowDiff};
pub(crate) use edges::Edge;
pub(crate) use effects::{Effect, LevelEffect, SweptStrategy};
pub(crate) use explanation::{Comparison, Explanation};
pub(crate) use frame::FrameBuilder;
pub(crate) use group::{Group, GroupKind};
pub(crate) use judged_games::JudgedGames;
pub(crate) use judgement::{Flaw, Judgement, MIN_JUDGED_GAMES};
pub(crate) use league::{League, Standing};
pub(crate) use measure::Measure;
pub(crate) use phases::Shooter;
pub(crate) use player::{PlayerReview, RivalResult};
use polars::frame::DataFrame;
pub(crate) use recorded_sample::{Ending, GameOf};
pub(crate) use run::RunAnalysis;
pub(crate) use search::{Confirmation, FoundLayouts, SearchAnalysis, SearchHistory, summary_lines};
pub(crate) use standings::{Standings, StandingsLine, Status, Totals};
pub(crate) use tables::RecordedBlock;
pub use tables::Table;
pub(crate) use timings::Timing;
pub(crate) use winner::Winner;

use crate::random::Seed;

/// The results of any command that plays.
#[derive(Clone, Copy)]
pub(crate) enum Analysis<'a> {
    /// Solo games or matches.
    Run(&'a RunAnalysis),
    Search(&'a SearchAnalysis),
}

impl<'a> Analysis<'a> {
    pub fn header(self) -> &'a Header {
        match self {
            Self::Run(run) => &run.header,
            Self::Search(search) => &search.header,
        }
    }

    /// The frame of summary.csv.
    pub fn summary(self) -> &'a DataFrame {
        match self {
            Self::Run(run) => &run.summary,
            Self::Search(search) => &search.summary,
        }
    }
}

/// The title, seed, command and warnings, which every report has.
pub(crate) struct Header {
    pub title: String,
    pub seed: Seed,
    /// Whether it has entries, from whom the seed must be kept.
    pub is_contest: bool,
    /// Whether it has outside bots, whose commands may be in the warnings of planning.
    pub has_bots: bool,
    /// The command that reproduces it.
    pub command: Option<String>,
    pub warnings: Warnings,
}

/// What pages and charts may show, since they are made to be published.
impl Header {
    pub fn public_seed(&self) -> Option<Seed> {
        (!self.is_contest).then_some(self.seed)
    }

    pub fn public_warnings(&self) -> impl Iterator<Item = &String> {
        self.warnings.planning.iter().filter(|_| !self.has_bots).chain(&self.warnings.play)
    }
}

pub(crate) struct Warnings {
    /// The warnings that were known before the first game.
    pub planning: Vec<String>,
    /// The warnings that arose from the games.
    pub play: Vec<String>,
}

impl Warnings {
    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.planning.iter().chain(&self.play)
    }

    /// The warning that a defence fell back on any legal layout. `how_often` is such as `3 times`.
    pub fn about_fallback_layouts(how_often: &str) -> String {
        format!("the board was too tight for a defence, which gave up its preferences {how_often}")
    }
}
