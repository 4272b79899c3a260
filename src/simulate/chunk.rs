//! Collecting the tally and the records of a chunk: consecutive units of one row, played in one call.

use std::ops::Range;
use std::time::Duration;

use super::counter::ShotCounter;
use super::game::{ForfeitedGame, Game, PlayedGame};
use super::stop::Stop;
use super::tally::{Tally, Wins};
use crate::experiment::{PreparedRow, Side};

/// Appends a game to `bytes`, with the attempts of the first `sides` sides. The store supplies it.
pub(crate) type GameEncoder = fn(game: &Game, sides: usize, bytes: &mut Vec<u8>);

/// What a chunk gave.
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
    pub stop: Option<Stop>,
}

impl ChunkResult {
    fn empty(row: &PreparedRow, first_unit: u64) -> Self {
        Self {
            played: first_unit..first_unit,
            tally: Tally::new(row),
            records: Vec::new(),
            recorded: 0,
            time_on_luck: Duration::ZERO,
            stop: None,
        }
    }
}

/// A chunk that is being played. Solo games, and games that are recorded or forfeited, must be added in order.
pub(super) struct Chunk<'a> {
    row: &'a PreparedRow,
    encoder: GameEncoder,
    result: ChunkResult,
    /// One for each side that shoots.
    counters: Vec<ShotCounter>,
}

impl<'a> Chunk<'a> {
    pub fn new(row: &'a PreparedRow, first_unit: u64, encoder: GameEncoder) -> Self {
        let result = ChunkResult::empty(row, first_unit);
        let counters = result.tally.sides.iter().map(|_| ShotCounter::new(row.rules.board)).collect();
        Self { row, encoder, result, counters }
    }

    pub fn add_solo_game(&mut self, played: PlayedGame) -> Result<(), Stop> {
        self.count_solo_game(played.number, played.game);
        self.add_forfeit(played.forfeit)
    }

    /// [`Self::add_solo_game`] without the list of forfeits, for strategies that cannot forfeit.
    #[inline(always)]
    pub fn count_solo_game(&mut self, number: u64, game: &Game) {
        let score = game.score(&self.row.rules);
        self.result.tally.game_lengths[score] += 1;
        self.result.played.end += 1;
        self.add_game(number, score as u64, -(score as i32), number, game);
    }

    /// Adds the game at `game_index` of its match, in which `first_mover` moved first.
    #[inline(always)]
    pub fn add_duel(&mut self, game_index: u64, first_mover: Side, played: PlayedGame) -> Result<(), Stop> {
        let wins = u64::from(played.game.winner == Some(Side::Player));

        let matches = &mut self.result.tally.matches;
        matches.wins_by_game[game_index as usize] += wins;
        if first_mover == Side::Player {
            matches.moving_first = matches.moving_first.map(|so_far| so_far.plus(Wins { games: 1, wins }));
        }

        let lead = played.game.lead(&self.row.rules);
        self.add_game(played.number / self.row.games_per_batch_unit(), wins, lead, played.number, played.game);
        self.add_forfeit(played.forfeit)
    }

    /// Ends the next match, of which the player won `wins` games.
    pub fn end_match(&mut self, wins: u64) {
        self.result.tally.matches.add_match(wins, self.row.games_per_unit());
        self.result.played.end += 1;
    }

    /// Counts what solo games and duels have in common.
    ///
    /// `value` goes into the batch of `batch_unit`. See [`Extreme`](super::Extreme) for `merit`.
    #[inline(always)]
    fn add_game(&mut self, batch_unit: u64, value: u64, merit: i32, number: u64, game: &Game) {
        let tally = &mut self.result.tally;
        for ((counter, phases), attempt) in self.counters.iter_mut().zip(&mut tally.phases).zip(&game.attempts) {
            let sink_misses = counter.add(&attempt.target, &attempt.log);
            if game.forfeited.is_none() {
                phases.add(batch_unit, attempt, sink_misses);
            }
        }
        tally.batches.add(batch_unit, value);
        tally.update_extremes(number, merit);
        tally.fallback_layouts += game.fallback_layouts;

        if number < self.row.recorded_games {
            (self.encoder)(game, self.counters.len(), &mut self.result.records);
            self.result.recorded += 1;
        }
    }

    #[inline(always)]
    fn add_forfeit(&mut self, forfeit: Option<ForfeitedGame>) -> Result<(), Stop> {
        match forfeit.and_then(|forfeit| self.result.tally.add_forfeit(forfeit)) {
            Some(end_of_streak) => Err(Stop::Streak(end_of_streak)),
            None => Ok(()),
        }
    }

    pub fn finish(self, stop: Option<Stop>) -> ChunkResult {
        let mut result = ChunkResult { stop, ..self.result };
        for (counter, side) in self.counters.iter().zip(&mut result.tally.sides) {
            counter.write_to(side);
        }
        result.tally.done.insert(result.played.clone());
        result
    }

    /// A result with no games in it.
    pub fn discard(self, stop: Stop) -> ChunkResult {
        ChunkResult { stop: Some(stop), ..ChunkResult::empty(self.row, self.result.played.start) }
    }
}
