//! From a row and a range of its games to tallies and records. It knows no threads and no files.

mod counter;
mod driver;
mod ranges;
mod record;
mod tally;
#[cfg(test)]
mod tests;

use std::ops::Range;

use counter::Counter;
use driver::GameDriver;
pub(crate) use ranges::Ranges;
pub(crate) use record::{Game, read_games};
pub(crate) use tally::{
    BATCHES, Batches, CellCounts, Extreme, Extremes, ForfeitedGame, MAX_FORFEIT_STREAK, MatchCounts, ShotCounts,
    ShotTally, Tally,
};

use crate::error::{Error, Result};
use crate::experiment::{PreparedRow, Side};
use crate::halt::Halt;
use crate::strategy::RuntimeOptions;

/// Raised by any change that gives other games for the same seed.
pub(crate) const SIMULATION_VERSION: u32 = 1;

/// Plays one row at a time, on one thread.
pub(crate) struct Simulator {
    fixture: PreparedRow,
    table: GameDriver,
    halt: Halt,
}

/// What a range of solo games or whole matches gave.
pub(crate) struct ChunkResult {
    /// It may end sooner than was asked.
    pub played: Range<u64>,
    pub tally: Tally,
    /// The games that are kept shot by shot, from the first that was played.
    pub records: Vec<u8>,
    pub recorded: u64,
    pub stop: Option<Stop>,
}

/// Why a row cannot go on.
pub(crate) enum Stop {
    /// The last of [`MAX_FORFEIT_STREAK`] forfeits in a row.
    Streak(ForfeitedGame),
    Fatal(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl ChunkResult {
    fn new(fixture: &PreparedRow, first: u64) -> Self {
        Self { played: first..first, tally: Tally::new(fixture), records: Vec::new(), recorded: 0, stop: None }
    }
}

impl Simulator {
    /// The most games of one call to [`Self::play`], which counts in 32 bits.
    pub const MAX_GAMES: u64 = 1 << 20;

    /// It takes over the sides of `earlier` that play on, so that their bots keep running.
    pub fn new(fixture: &PreparedRow, conditions: &RuntimeOptions, earlier: Option<Self>) -> Self {
        let table = GameDriver::new(fixture, conditions, earlier.map(|earlier| (earlier.fixture, earlier.table)));
        Self { fixture: fixture.clone(), table, halt: conditions.halt.clone() }
    }

    /// Plays the solo games or the matches in `units`: at least one, and no more once `pause` says so.
    pub fn play(&mut self, units: Range<u64>, pause: impl Fn() -> bool) -> ChunkResult {
        let mut harvest = ChunkResult::new(&self.fixture, units.start);
        let mut counters: Vec<Counter> =
            harvest.tally.sides.iter().map(|_| Counter::new(self.fixture.rules.board)).collect();
        for unit in units.take((Self::MAX_GAMES / self.fixture.games_per_unit()) as usize) {
            if self.fixture.opponent().is_none() {
                harvest.stop = self.play_solo(unit, &mut harvest, &mut counters).err();
            } else if let Err(stop) = self.play_match(unit, &mut harvest, &mut counters) {
                // Half a match is in the counters, and cannot be taken out again.
                return ChunkResult { stop: Some(stop), ..ChunkResult::new(&self.fixture, harvest.played.start) };
            }
            if harvest.stop.is_some() || pause() {
                break;
            }
        }
        counters.iter().zip(&mut harvest.tally.sides).for_each(|(counter, side)| counter.settle(side));
        harvest.tally.done.insert(harvest.played.clone());
        harvest
    }

    #[inline]
    fn play_solo(&mut self, number: u64, harvest: &mut ChunkResult, counters: &mut [Counter]) -> Result<(), Stop> {
        self.table.play_solo(number)?;
        let score = self.table.game.score(&self.fixture.rules);
        harvest.tally.game_lengths[score] += 1;
        harvest.tally.batches.add(number, score as u64);
        harvest.played.end += 1;
        self.note(number, -(score as i32), harvest, counters)
    }

    fn play_match(
        &mut self,
        match_index: u64,
        harvest: &mut ChunkResult,
        counters: &mut [Counter],
    ) -> Result<(), Stop> {
        let (games, mut wins) = (self.fixture.games_per_unit(), 0);
        self.table.begin_match();
        for game_index in 0..games {
            self.play_in_match(match_index, game_index)?;
            let (game, number) = (&self.table.game, match_index * games + game_index);
            let won = u64::from(game.winner == Some(Side::Player));
            wins += won;
            harvest.tally.matches.wins_by_game[game_index as usize] += won;
            harvest.tally.batches.add(number / self.fixture.games_per_batch_unit(), won);
            self.note(number, game.lead(&self.fixture.rules), harvest, counters)?;
        }
        harvest.tally.add_match(wins, games);
        harvest.played.end += 1;
        Ok(())
    }

    fn play_in_match(&mut self, match_index: u64, game_index: u64) -> Result<()> {
        if self.halt.is_requested() {
            Err(Error::interrupted())
        } else {
            self.table.play_in_match(match_index, game_index)
        }
    }

    /// Counts the game just played in the ways that solo games and matches share.
    #[inline(always)]
    fn note(&self, number: u64, merit: i32, harvest: &mut ChunkResult, counters: &mut [Counter]) -> Result<(), Stop> {
        let game = &self.table.game;
        for (counter, attempt) in counters.iter_mut().zip(&game.attempts) {
            counter.add(&attempt.target, &attempt.log);
        }
        harvest.tally.add_merit(number, merit);
        harvest.tally.fallback_layouts += game.fallback_layouts;
        if number < self.fixture.recorded_games {
            game.write(counters.len(), &mut harvest.records);
            harvest.recorded += 1;
        }
        let (Some(side), Some(forfeit)) = (game.forfeited, &self.table.forfeit) else { return Ok(()) };
        let streak = harvest.tally.add_forfeit(ForfeitedGame { number, side, forfeit: forfeit.clone() });
        streak.map_or(Ok(()), |last| Err(Stop::Streak(last)))
    }

    /// Plays a row's game `number` again, after the earlier games of its match. Also returns the
    /// evidence of any forfeit.
    pub fn replay(mut self, number: u64) -> Result<(Game, Option<String>)> {
        let games = self.fixture.games_per_unit();
        if self.fixture.opponent().is_some() {
            self.table.begin_match();
            (0..=number % games).try_for_each(|game_index| self.play_in_match(number / games, game_index))?;
        } else {
            self.table.play_solo(number)?;
        }
        let evidence = self.table.game.forfeited.and(self.table.forfeit.take()).map(|forfeit| forfeit.detail);
        Ok((*self.table.game, evidence))
    }
}
