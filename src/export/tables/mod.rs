//! The tables of a report, as polars frames.

mod details;
mod recorded;
mod summaries;

use std::ops::Range;

use polars::frame::DataFrame;
pub(super) use recorded::recorded;

use super::Analysis;
use crate::error::{Error, Result};

/// One of the tables of a report. `docs/reports.md` lists their columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Table {
    /// A line for each row.
    Summary,
    /// A line for two rows that differ in one thing only.
    Comparisons,
    /// Solo games only: a line for each row and game length.
    Distribution,
    /// A line for each row and shot number.
    ByShot,
    /// A line for each row and cell.
    ByCell,
    /// Matches only: a line for each row and game number.
    ByGame,
    /// All against all only: a line for each player.
    Ratings,
    /// A line for each forfeited game.
    Forfeits,
    /// A line for each recorded shot.
    Shots,
    /// A line for each recorded game and side.
    Games,
}

impl Table {
    /// The slowest to write come first.
    pub(super) const ALL: [Self; 10] = [
        Self::Shots,
        Self::Games,
        Self::Summary,
        Self::Comparisons,
        Self::Distribution,
        Self::ByShot,
        Self::ByCell,
        Self::ByGame,
        Self::Ratings,
        Self::Forfeits,
    ];

    pub(super) fn file_name(self) -> &'static str {
        match self {
            Self::Summary => "summary.csv",
            Self::Comparisons => "comparisons.csv",
            Self::Distribution => "distribution.csv",
            Self::ByShot => "by_shot.csv",
            Self::ByCell => "by_cell.csv",
            Self::ByGame => "by_game.csv",
            Self::Ratings => "ratings.csv",
            Self::Forfeits => "forfeits.csv",
            Self::Shots => "shots.parquet",
            Self::Games => "games.parquet",
        }
    }

    pub(super) fn applies(self, analysis: &Analysis) -> bool {
        match self {
            Self::Distribution => !analysis.design.is_match(),
            Self::ByGame => analysis.design.is_match(),
            Self::Ratings => analysis.design.all_against_all,
            _ => true,
        }
    }

    /// The rows of the experiment that one piece of the table covers, to bound the memory that it takes.
    pub(super) fn pieces(self, analysis: &Analysis) -> Vec<Range<usize>> {
        let rows = analysis.design.rows.len();
        let step = match self {
            Self::Distribution | Self::ByShot | Self::ByCell => 100,
            Self::ByGame => (20_000 / analysis.design.size.games as usize).max(1),
            _ => rows,
        };
        (0..rows).step_by(step).map(|first| first..rows.min(first + step)).collect()
    }

    pub(super) fn piece(self, analysis: &Analysis, rows: Range<usize>) -> Result<DataFrame> {
        match self {
            Self::Summary => summaries::summary(analysis),
            Self::Comparisons => summaries::comparisons(analysis),
            Self::Ratings => summaries::ratings(analysis),
            Self::Distribution => details::distribution(analysis, rows),
            Self::ByShot => details::by_shot(analysis, rows),
            Self::ByCell => details::by_cell(analysis, rows),
            Self::ByGame => details::by_game(analysis, rows),
            Self::Forfeits => details::forfeits(analysis, rows),
            Self::Shots | Self::Games => {
                let blocks =
                    rows.flat_map(|row| analysis.stored.rows[row].blocks.iter().map(move |&block| (row, block)));
                recorded(self, analysis.stored, &blocks.collect::<Vec<_>>())
            }
        }
    }

    pub(crate) fn frame(self, analysis: &Analysis) -> Result<DataFrame> {
        if !self.applies(analysis) {
            return Err(Error::input(format!("this kind of experiment has no {}", self.file_name())));
        }
        self.piece(analysis, 0..analysis.design.rows.len())
    }
}
