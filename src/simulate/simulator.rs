//! Playing a row's games into chunks, or one game alone.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::adjuster::Adjuster;
use super::chunk::{Chunk, ChunkResult};
use super::counter::MAX_GAMES;
use super::driver::Driver;
use super::record::GameRecord;
use super::stop::{Stop, Streak};
use crate::agent::ForfeitReason;
use crate::error::Result;
use crate::experiment::PreparedRow;
use crate::game::Side;
use crate::halt::Halt;
use crate::strategy::RuntimeOptions;

/// Plays the games of one row, on one thread.
pub(crate) struct Simulator {
    row: PreparedRow,
    pub(super) driver: Driver,
    /// None if the row's luck is not measured.
    adjuster: Option<Adjuster>,
    halt: Halt,
}

impl Simulator {
    /// Takes over the strategies that the row of `previous` shares with `row`, so that their bots keep running.
    pub fn new(row: &PreparedRow, options: &RuntimeOptions, previous: Option<Self>) -> Self {
        Self {
            row: row.clone(),
            driver: Driver::new(row, options, previous.map(|previous| previous.driver)),
            adjuster: Adjuster::new(row, options),
            halt: options.halt.clone(),
        }
    }

    /// Plays `units` in order: at least one, and no more once `should_pause` returns true.
    pub fn play(&mut self, mut units: Range<u64>, should_pause: impl Fn() -> bool) -> ChunkResult {
        let mut chunk = Chunk::new(&self.row, units.start);
        units.end = units.end.min(units.start.saturating_add(MAX_GAMES / self.row.games_per_unit));
        if let Some(adjuster) = &mut self.adjuster {
            match adjuster.begin_chunk(units.start, &mut self.driver) {
                Ok(end) => units.end = units.end.min(end),
                Err(stop) => return chunk.discard(stop),
            }
        }

        let is_solo = self.row.opponent.is_none();
        let max_slots = self.driver.max_slots as u64;
        let mut play_together = |units: Range<u64>| -> Result<(), Stop> {
            for game_index in 0..self.row.games_per_unit {
                // A match can be long, so a halt does not wait for its end.
                if game_index > 0 {
                    self.halt.check()?;
                }
                for (slot, game) in self.driver.play(units.clone(), game_index)?.iter_mut().enumerate() {
                    if let Some(adjuster) = &mut self.adjuster {
                        adjuster.measure(game);
                    }
                    if is_solo { chunk.add_solo_game(game)? } else { chunk.add_duel(slot, game_index, game)? }
                }
            }
            Ok(())
        };

        // The slots are doubled from one, so that a slow strategy is not held to many games before it can pause.
        let mut slots = 1;
        let mut stop = None;
        while !units.is_empty() {
            let end = units.end.min(units.start + slots);
            stop = play_together(units.start..end).err();
            if stop.is_some() || should_pause() {
                break;
            }
            units.start = end;
            slots = max_slots.min(2 * slots);
        }

        let mut result = match stop {
            // Part of a match has been counted, and cannot be taken out again.
            Some(stop) if !is_solo => chunk.discard(stop),
            stop => chunk.finish(stop),
        };
        if let Some(adjuster) = &mut self.adjuster {
            adjuster.end_chunk(&mut result);
        }
        result
    }

    /// Plays the first `units` in this order, and then goes on until some game has been finished without a failure.
    ///
    /// Returns a digest of the games of `units`, whatever their order. None after a timeout, which may not repeat.
    pub fn digest(mut self, units: &[u64]) -> Result<Option<u32>, Stop> {
        let mut records = BTreeMap::new();
        let mut streak = Streak::default();
        let mut has_finished = false;
        let mut has_timed_out = false;
        for unit in units.iter().copied().chain(units.len() as u64..) {
            if has_finished && !units.contains(&unit) {
                break;
            }
            for game_index in 0..self.row.games_per_unit {
                self.halt.check()?;
                let game = &mut self.driver.play(unit..unit + 1, game_index)?[0];
                game.record.write(Side::shooting_in(self.row.mode()).len(), records.entry(unit).or_default());
                has_timed_out |=
                    game.forfeit.as_ref().is_some_and(|game| game.forfeit.reason == ForfeitReason::Timeout);
                streak.add(game.forfeit.take())?;
                has_finished |= streak.0 == 0;
            }
        }
        Ok((!has_timed_out).then(|| crc32fast::hash(&records.into_values().concat())))
    }

    /// Plays the row's game `number` again, after the earlier games of its match. Also returns the detail of its
    /// forfeit, if it has one.
    pub fn replay(&mut self, number: u64) -> Result<(GameRecord, Option<String>)> {
        let unit = number / self.row.games_per_unit;
        let game_index = number % self.row.games_per_unit;
        for earlier in 0..game_index {
            self.halt.check()?;
            self.driver.play(unit..unit + 1, earlier)?;
        }
        let played = std::mem::take(&mut self.driver.play(unit..unit + 1, game_index)?[0]);
        Ok((played.record, played.forfeit.map(|forfeited| forfeited.forfeit.detail)))
    }
}
