//! A run's results, as the library hands them out.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use polars::frame::DataFrame;

use super::row_choice::find_player;
use super::{Options, ReplayRequest, RowChoice};
use crate::error::Result;
use crate::export::{self, Picture, PlayerPages, Reader, Replay, TextBlock, TextStyle, Verdict};
use crate::game::{Attempt, Cell, Game, Rules, View};
use crate::input::{InputFile, Inputs};
use crate::results::{Analysis, Explanation, JudgedGames, RunAnalysis, Table};
use crate::store::RunData;
use crate::strategy::Catalogue;

/// Where a run keeps the grid and layout files that it read.
pub(crate) enum Home {
    Folder(PathBuf),
    Memory(BTreeMap<String, InputFile>),
}

impl Home {
    pub fn inputs(&self, data: &RunData) -> Result<Inputs> {
        match self {
            Self::Folder(folder) => data.inputs(folder),
            Self::Memory(files) => Ok(Inputs::from_files(files.clone())),
        }
    }
}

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
    home: Home,
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Results").field("title", &self.run.header.title).finish_non_exhaustive()
    }
}

impl Results {
    pub(super) fn new(data: RunData, home: Home) -> Result<Self> {
        Ok(Self { run: RunAnalysis::new(data)?, home })
    }

    pub(crate) fn analysis(&self) -> Analysis<'_> {
        Analysis::Run(&self.run)
    }

    /// Reads the run in a report's folder, finished or not. It plays nothing and writes nothing.
    ///
    /// # Errors
    /// If the folder holds no run, or one that is damaged or from a newer release.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Self::new(RunData::open(folder.as_ref())?, Home::Folder(folder.as_ref().into()))
    }

    /// Whether some of the experiment's games are missing: the run is unfinished, or is one shard.
    pub fn is_partial(&self) -> bool {
        self.run.is_partial()
    }

    /// What the results say, in a sentence or two a line. The wording may change between releases.
    pub fn verdict(&self) -> String {
        Verdict::of(self.analysis(), Reader::Organiser).text()
    }

    /// One of the report's tables, whole and in memory. Those of the recorded games may have several chunks.
    ///
    /// # Errors
    /// If this kind of experiment has no such table, or the recorded games cannot be read.
    pub fn table(&self, table: Table) -> Result<DataFrame> {
        self.run.table(table)
    }

    /// The summary or the standings, as the command prints them.
    pub fn overview(&self) -> String {
        export::overview(self.analysis(), TextStyle::Plain).join("\n")
    }

    /// The charts of its report, the most important first.
    pub fn charts(&self) -> Vec<Picture> {
        export::pictures(self.analysis())
    }

    /// Says where a `row` loses its shots, as `explain` does, beside the row with the number `against`.
    ///
    /// # Errors
    /// If there is no such row, or it has no games.
    pub fn explain(&self, row: RowChoice, against: Option<u64>, options: &Options) -> Result<String> {
        Ok(export::block_text(self.explanation(row, against, options)?, None, |sentences| sentences + "\n"))
    }

    /// Says how the player of this `name` did over all its opponents, as `explain --player` does.
    ///
    /// # Errors
    /// If the run has no matches, or no such player.
    pub fn explain_player(&self, name: &str, options: &Options) -> Result<String> {
        Ok(export::block_text(self.player_blocks(name, options)?, None, |sentences| sentences + "\n"))
    }

    pub(crate) fn player_blocks(&self, name: &str, options: &Options) -> Result<Vec<TextBlock>> {
        let player = find_player(self.run.design(), name)?;
        let reviews = options.pool()?.install(|| self.run.review(player, &JudgedGames::default(), &options.halt))?;
        Ok(export::player_blocks(&self.run, &reviews, &PlayerPages::default(), Reader::Organiser))
    }

    pub(crate) fn explanation(
        &self,
        row: RowChoice,
        against: Option<u64>,
        options: &Options,
    ) -> Result<Vec<TextBlock>> {
        let (shooter, other) = row.find(self.run.design(), against)?;
        let explanation = options.pool()?.install(|| Explanation::new(&self.run, shooter, other, &options.halt))?;
        Ok(export::explanation(&explanation))
    }

    /// One game. If it was not recorded, it is played again by the strategies of `catalogue`.
    ///
    /// # Errors
    /// If there is no such game, or it cannot be played again.
    pub fn replay(&self, request: &ReplayRequest, catalogue: &Catalogue, options: &Options) -> Result<Replay> {
        super::replay(&self.run.data, &self.home, request, catalogue, options)
    }

    /// Calls `visit` for each recorded shot of a `row`, with the number of its game from 1, the view before it, and its
    /// cell. In matches these are the shots of the player, or of the side that is named first. Returns the row's rules.
    ///
    /// # Errors
    /// If there is no such row, or the recorded games cannot be read.
    pub fn positions(&self, row: RowChoice, mut visit: impl FnMut(u64, &View, Cell)) -> Result<&Rules> {
        let design = self.run.design();
        let (shooter, _) = row.find(design, None)?;
        let rules = design.rules_of(shooter.row);
        let mut game = Game::without_fleet(rules);
        self.run.data.visit_recorded(shooter.row, 0..design.record.games(), |number, record| {
            let Attempt { target, log } = record.attempt(shooter.side);
            game.replay(target, log, log.len(), |_, shot, view| visit(number + 1, view, rules.board.cell(shot.cell)));
        })?;
        Ok(rules)
    }
}
