//! A run in memory: its manifest, the state of each row, and its recorded games.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::input_copies::read_input_copies;
use super::{Block, Journal, Manifest, checkpoint, corrupted};
use crate::agent::AnswerTimes;
use crate::error::Result;
use crate::experiment::Design;
use crate::game::{Rules, Side};
use crate::input::Inputs;
use crate::simulate::{GameRecord, Tally, read_records};

/// The raw results of a run, finished or not.
pub(crate) struct RunData {
    pub manifest: Manifest,
    /// One for each row of the design.
    pub rows: Vec<RowState>,
    pub journal: Journal,
}

/// The games of one row that are finished so far.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct RowState {
    pub tally: Tally,
    /// Its recorded games, sorted by game number.
    pub blocks: Vec<Block>,
    /// The time spent on its games, summed over threads.
    pub time: Duration,
    #[serde(default)]
    pub waits: Waits,
    /// In a race, the [`Tally::subtotal`] at each interim analysis that the row has passed.
    pub subtotals: Vec<Tally>,
}

/// How long the two sides of a row were waited for. Unlike a tally, this differs from run to run.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Waits {
    /// The games that were timed. Those of formats 1 and 2 were not.
    pub games: u64,
    /// By [`Side`].
    pub times: [AnswerTimes; 2],
}

impl Waits {
    pub fn add(&mut self, other: Self) {
        self.games += other.games;
        for (times, other) in self.times.iter_mut().zip(other.times) {
            times.add(other);
        }
    }
}

impl RowState {
    /// Whether it has its first `units` solo games or matches, and no others.
    pub fn has_exactly(&self, units: u64) -> bool {
        self.tally.done.is_first(units)
    }

    /// The tally or the subtotal of its first `units` solo games or matches, if that is known.
    pub fn tally_at(&self, units: u64) -> Option<&Tally> {
        [&self.tally].into_iter().chain(&self.subtotals).find(|tally| tally.done.is_first(units))
    }

    /// Remembers the figures of the games so far, unless there are gaps between them.
    pub fn keep_subtotal(&mut self, rules: &Rules) {
        let units = self.tally.done.count();
        let is_new = self.subtotals.iter().all(|subtotal| subtotal.done.count() != units);
        if units > 0 && is_new && self.has_exactly(units) {
            self.subtotals.push(self.tally.subtotal(rules));
        }
    }

    /// Forgets its games. The subtotals still hold, since the games will come out the same again.
    pub fn restart(&mut self) {
        *self = Self { subtotals: std::mem::take(&mut self.subtotals), ..Self::default() };
    }

    pub fn add_block(&mut self, block: Block) {
        let index = self.blocks.partition_point(|earlier| earlier.first < block.first);
        self.blocks.insert(index, block);
    }
}

impl RunData {
    /// A run with no games, and no file to record them in.
    pub fn new(manifest: Manifest) -> Self {
        Self { rows: vec![RowState::default(); manifest.experiment.rows.len()], manifest, journal: Journal::disabled() }
    }

    /// Reads the run in `folder`, as of its last checkpoint. It takes no lock.
    pub fn open(folder: &Path) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        let rows = checkpoint::read(folder, &manifest)?;
        let journal = Journal::open_for_reading(folder, &rows)?;
        Ok(Self { manifest, rows, journal })
    }

    /// Checks the checksum of every recorded game, so that corruption is found before anything is written.
    pub fn verify(&self) -> Result<()> {
        for block in self.rows.iter().flat_map(|row| &row.blocks) {
            self.journal.read(block)?;
        }
        Ok(())
    }

    pub fn design(&self) -> &Design {
        &self.manifest.experiment
    }

    pub fn tally(&self, row: usize) -> &Tally {
        &self.rows[row].tally
    }

    /// By [`Side`], the answers of `row` that were asked for again. None if an earlier release did not count them.
    pub fn illegal_answers(&self, row: usize) -> Option<[u64; 2]> {
        let (design, tally) = (self.design(), self.tally(row));
        let has_bot = Side::BOTH.into_iter().any(|side| design.side_has_bot(row, side));
        if has_bot && design.retries > 0 && tally.games() > 0 { tally.illegal } else { Some([0; 2]) }
    }

    /// The finished games of all rows.
    pub fn games(&self) -> u64 {
        self.rows.iter().map(|row| row.tally.games()).sum()
    }

    /// Whether every game of [`Manifest::share`] is played, apart from those of disqualified competitors.
    pub(super) fn is_complete(&self) -> bool {
        let disqualified = self.manifest.disqualified_rows();
        let is_played = |row: usize| self.tally(row).done.missing(self.manifest.share(row)).is_empty();
        (0..self.rows.len()).all(|row| disqualified[row] || is_played(row))
    }

    /// Forgets the games of disqualified competitors. How many they had played depends on the threads.
    pub fn drop_disqualified_games(&mut self) {
        for (row, is_disqualified) in self.rows.iter_mut().zip(self.manifest.disqualified_rows()) {
            if is_disqualified {
                *row = RowState::default();
            }
        }
    }

    /// Calls `visit` with the number and the record of each game in `block`, which belongs to `row`.
    pub fn visit_games(&self, row: usize, block: &Block, mut visit: impl FnMut(u64, &GameRecord)) -> Result<()> {
        let bytes = self.journal.read(block)?;
        let visit_in_block = |index, game: &GameRecord| visit(block.first + index, game);
        let sides = Side::shooting_in(self.design().mode()).len();
        let decoded = read_records(&bytes, block.games, sides, self.design().rules_of(row), visit_in_block);
        decoded.ok_or_else(|| corrupted(self.journal.path(), "a game in it breaks the rules"))
    }

    /// Calls `visit` with each recorded game of `row` whose number is in `numbers`, in order.
    pub fn visit_recorded(
        &self,
        row: usize,
        numbers: Range<u64>,
        mut visit: impl FnMut(u64, &GameRecord),
    ) -> Result<()> {
        let overlaps = |block: &&Block| block.first < numbers.end && numbers.start < block.first + block.games;
        for block in self.rows[row].blocks.iter().filter(overlaps) {
            self.visit_games(row, block, |number, game| {
                if numbers.contains(&number) {
                    visit(number, game);
                }
            })?;
        }
        Ok(())
    }

    /// None if game `number` of `row` was not recorded.
    pub fn recorded_game(&self, row: usize, number: u64) -> Result<Option<GameRecord>> {
        let mut found = None;
        self.visit_recorded(row, number..number + 1, |_, game| found = Some(game.clone()))?;
        Ok(found)
    }

    /// The grid and layout files that the run read, from their copies in `folder`.
    pub fn inputs(&self, folder: &Path) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        for copy in read_input_copies(folder, self.design())? {
            inputs.supply(&copy.original_path, copy.bytes)?;
        }
        Ok(inputs)
    }
}
