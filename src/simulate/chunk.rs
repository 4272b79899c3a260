//! Collecting the tally and the records of a chunk: consecutive units of one row, played in one call.

use std::ops::Range;
use std::time::Duration;

use super::counter::ShotCounter;
use super::ranges::Ranges;
use super::record::PlayedGame;
use super::stop::Stop;
use super::tally::{Tally, Wins};
use crate::agent::{AnswerTimes, Costs};
use crate::experiment::PreparedRow;
use crate::game::Side;

/// What a chunk gave.
#[derive(Default)]
pub(crate) struct ChunkResult {
    /// The units that were played. They may end sooner than was asked.
    pub played: Range<u64>,
    pub tally: Tally,
    /// The encoded games that are kept shot by shot. They start with the chunk's first game.
    pub records: Vec<u8>,
    /// How many games `records` holds.
    pub recorded: u64,
    /// The part of its time that went on luck, and so says nothing of its strategies' speed.
    pub time_on_luck: Duration,
    /// By [`Side`].
    pub answer_times: [AnswerTimes; 2],
    pub stop: Option<Stop>,
}

impl ChunkResult {
    fn empty(row: &PreparedRow, first_unit: u64) -> Self {
        Self { played: first_unit..first_unit, tally: Tally::new(row), ..Self::default() }
    }
}

/// A chunk that is being played. Its units must end in order.
pub(super) struct Chunk<'a> {
    row: &'a PreparedRow,
    result: ChunkResult,
    /// One for each side that shoots.
    counters: Vec<ShotCounter>,
    /// By slot.
    open_matches: Vec<OpenMatch>,
}

/// What is held back of a match until it ends, since other matches may be played beside it.
#[derive(Default)]
struct OpenMatch {
    wins: u64,
    records: Vec<u8>,
}

impl<'a> Chunk<'a> {
    pub fn new(row: &'a PreparedRow, first_unit: u64) -> Self {
        let result = ChunkResult::empty(row, first_unit);
        let counters = result.tally.sides.iter().map(|_| ShotCounter::new(row.rules.board)).collect();
        Self { row, result, counters, open_matches: Vec::new() }
    }

    #[inline(always)]
    pub fn add_solo_game(&mut self, game: &mut PlayedGame) -> Result<(), Stop> {
        let score = game.record.score(&self.row.rules);
        self.result.tally.game_lengths[score] += 1;
        self.result.played.end += 1;
        if game.number < self.row.recorded_games {
            game.record.write(1, &self.row.rules, &mut self.result.records);
        }
        self.add_game(game.number, score as u64, -(score as i32), game)
    }

    /// Adds the game at `game_index` of the match in `slot`.
    #[inline(always)]
    pub fn add_duel(&mut self, slot: usize, game_index: u64, game: &mut PlayedGame) -> Result<(), Stop> {
        let wins = u64::from(game.record.winner == Some(Side::Player));
        let matches = &mut self.result.tally.matches;
        matches.wins_by_game[game_index as usize] += wins;
        if game.first_mover == Some(Side::Player) {
            matches.moving_first = matches.moving_first.map(|so_far| so_far.plus(Wins { games: 1, wins }));
        }

        self.open_matches.resize_with(self.open_matches.len().max(slot + 1), OpenMatch::default);
        let open = &mut self.open_matches[slot];
        open.wins += wins;
        if game.number < self.row.recorded_games {
            game.record.write(2, &self.row.rules, &mut open.records);
        }
        if game_index + 1 == self.row.games_per_unit {
            matches.add_match(std::mem::take(&mut open.wins), self.row.games_per_unit);
            self.result.records.append(&mut open.records);
            self.result.played.end += 1;
        }

        let lead = game.record.lead(&self.row.rules);
        self.add_game(game.number / self.row.games_per_batch_unit(), wins, lead, game)
    }

    /// Counts what solo games and duels have in common.
    ///
    /// `value` goes into the batch of `batch_unit`. See [`Extreme`](super::Extreme) for `merit`.
    #[inline(always)]
    fn add_game(&mut self, batch_unit: u64, value: u64, merit: i32, game: &mut PlayedGame) -> Result<(), Stop> {
        let tally = &mut self.result.tally;
        for ((counter, phases), attempt) in self.counters.iter_mut().zip(&mut tally.phases).zip(&game.record.attempts) {
            let sink_misses = counter.add(&attempt.target, &attempt.log);
            if game.forfeit.is_none() {
                phases.add(batch_unit, attempt, sink_misses);
            }
        }
        tally.batches.add(batch_unit, value);
        tally.update_extremes(game.number, merit);
        tally.fallback_layouts += game.fallback_layouts;
        self.result.recorded += u64::from(game.number < self.row.recorded_games);

        match game.forfeit.take().and_then(|forfeit| tally.add_forfeit(forfeit)) {
            Some(end_of_streak) => Err(Stop::Streak(end_of_streak)),
            None => Ok(()),
        }
    }

    /// `costs` are those of its games, by [`Side`].
    pub fn finish(self, stop: Option<Stop>, costs: [Costs; 2]) -> ChunkResult {
        let mut result = ChunkResult { stop, answer_times: costs.map(|costs| costs.times), ..self.result };
        result.tally.illegal = Some(costs.map(|costs| costs.illegal));
        for (counter, side) in self.counters.iter().zip(&mut result.tally.sides) {
            counter.write_to(side);
        }
        result.tally.done = Ranges::of([result.played.clone()]);
        result
    }

    /// A result with no games in it.
    pub fn discard(self, stop: Stop) -> ChunkResult {
        ChunkResult { stop: Some(stop), ..ChunkResult::empty(self.row, self.result.played.start) }
    }
}
