//! The tables of a run, as polars frames.
//!
//! The summary is built once, with the analysis. The others can be far larger than the tallies
//! that they come from, so they are built on request, a few rows at a time.

mod details;
mod estimates;
mod phases;
mod recorded;
mod standings;
mod sweeps;
mod timings;

use std::ops::Range;

use polars::frame::DataFrame;
pub(crate) use recorded::RecordedBlock;

use super::RunAnalysis;
use crate::error::{Error, Result};
use crate::input::choose_by;

/// The rows in one piece of a table that has up to a line for each cell of the board.
const ROWS_PER_PIECE: usize = 100;
/// The lines in one piece of by_game.csv, unless a single row has more.
const GAMES_PER_PIECE: usize = 20_000;

/// One of the tables of a report. `docs/reports.md` lists their columns.
///
/// ```
/// use seatrial::{Catalogue, Experiment, Options, Table};
///
/// let experiment = Experiment::compare(&["parity"], &Catalogue::default())?.games(100);
/// let results = seatrial::run(&experiment, &Options::default())?;
///
/// for &table in Table::ALL {
///     // A solo run has no ratings, for one.
///     if let Ok(frame) = results.table(table) {
///         println!("{table:?} has {} lines", frame.height());
///     }
/// }
/// assert_eq!(results.table(Table::ByCell)?.height(), 100);
/// # Ok::<(), seatrial::Error>(())
/// ```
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
    /// A line for each swept strategy and each of its parameters, or pair of them.
    Effects,
    /// A line for each attack or player that met several defences or opponents.
    Field,
    /// A line for each row, and side of a match: its misses in each phase of a game.
    Phases,
    /// A line for each row, side of a match and ship length: when such ships are found and sunk.
    Ships,
    /// All against all only: a line for each player, ranked or disqualified.
    Standings,
    /// A line for each row and side that is not built in: the time that it took. This one differs from run to run.
    Timings,
}

impl Table {
    /// Every table. A later release may add more.
    pub const ALL: &'static [Self] = &[
        Self::Summary,
        Self::Comparisons,
        Self::Distribution,
        Self::ByShot,
        Self::ByCell,
        Self::ByGame,
        Self::Ratings,
        Self::Forfeits,
        Self::Shots,
        Self::Games,
        Self::Effects,
        Self::Field,
        Self::Phases,
        Self::Ships,
        Self::Standings,
        Self::Timings,
    ];

    /// The name of its file without the extension, such as `by_shot`. It parses from that too.
    pub fn name(self) -> &'static str {
        self.file_name().split('.').next().unwrap_or_default()
    }

    pub(crate) fn file_name(self) -> &'static str {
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
            Self::Effects => "effects.csv",
            Self::Field => "field.csv",
            Self::Phases => "phases.csv",
            Self::Ships => "ships.csv",
            Self::Standings => "standings.csv",
            Self::Timings => "timings.csv",
        }
    }
}

impl std::str::FromStr for Table {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        choose_by("table", typed, Self::ALL, Self::name)
    }
}

impl RunAnalysis {
    pub fn has_table(&self, table: Table) -> bool {
        match table {
            Table::Distribution => !self.design().is_match(),
            Table::ByGame => self.design().is_match(),
            Table::Ratings | Table::Standings => self.design().is_tournament,
            _ => true,
        }
    }

    /// The whole of `table`.
    pub fn table(&self, table: Table) -> Result<DataFrame> {
        if !self.has_table(table) {
            return Err(Error::input(format!("this kind of experiment has no {}", table.file_name())));
        }
        self.table_piece(table, 0..self.design().rows.len())
    }

    /// The experiment's rows, cut into ranges for which a piece of `table` takes little memory.
    pub fn table_pieces(&self, table: Table) -> Vec<Range<usize>> {
        let rows = self.design().rows.len();
        let step = match table {
            Table::Distribution | Table::ByShot | Table::ByCell => ROWS_PER_PIECE,
            Table::ByGame => (GAMES_PER_PIECE / self.design().size.games as usize).max(1),
            _ => rows,
        };
        (0..rows).step_by(step).map(|first| first..rows.min(first + step)).collect()
    }

    /// The lines of `table` for `rows`, which are all the rows or one of [`Self::table_pieces`].
    pub fn table_piece(&self, table: Table, rows: Range<usize>) -> Result<DataFrame> {
        match table {
            Table::Summary => Ok(self.summary.clone()),
            Table::Comparisons => estimates::comparisons(self),
            Table::Ratings => estimates::ratings(self),
            Table::Standings => standings::standings(self),
            Table::Timings => timings::timings(self),
            Table::Effects => sweeps::effects(self),
            Table::Field => sweeps::over_all_opponents(self),
            Table::Distribution => details::distribution(self, rows),
            Table::ByShot => details::by_shot(self, rows),
            Table::ByCell => details::by_cell(self, rows),
            Table::ByGame => details::by_game(self, rows),
            Table::Phases => phases::phases(self, rows),
            Table::Ships => phases::ships(self, rows),
            Table::Forfeits => details::forfeits(self, rows),
            Table::Shots | Table::Games => self.whole_recorded_table(table, rows),
        }
    }
}
