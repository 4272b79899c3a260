//! Playing a row's games into chunks, or one game alone.

use std::ops::Range;

use super::adjuster::Adjuster;
use super::chunk::{Chunk, ChunkResult};
use super::counter::MAX_GAMES;
use super::driver::Driver;
use super::groups::Groups;
use super::record::{GameRecord, PlayedGame};
use super::stop::Stop;
use crate::agent::fixed_group;
use crate::error::Result;
use crate::experiment::PreparedRow;
use crate::halt::Halt;
use crate::strategy::RuntimeOptions;

/// Plays the games of one row, on one thread.
pub(crate) struct Simulator {
    pub(super) row: PreparedRow,
    pub(super) groups: Groups,
    /// None if the row's luck is not measured.
    adjuster: Option<Adjuster>,
    halt: Halt,
}

impl Simulator {
    /// Takes over the strategies that the row of `previous` shares with `row`, so that their bots keep running.
    pub fn new(row: &PreparedRow, options: &RuntimeOptions, previous: Option<Self>) -> Self {
        let driver = Driver::new(row, options, previous.map(|previous| previous.groups.driver));
        Self {
            row: row.clone(),
            groups: Groups::new(row, driver, &options.halt),
            adjuster: Adjuster::new(row, options),
            halt: options.halt.clone(),
        }
    }

    /// Whether a bot has failed in a group, so that this simulator must go on with the units that it did not play.
    pub fn is_in_retrial(&self) -> bool {
        self.groups.is_in_retrial()
    }

    /// Plays `units` in order, and no more groups once `should_pause` returns true.
    pub fn play(&mut self, mut units: Range<u64>, should_pause: impl Fn() -> bool) -> ChunkResult {
        let mut chunk = Chunk::new(&self.row, units.start);
        units.end = units.end.min(units.start.saturating_add(MAX_GAMES / self.row.games_per_unit));
        if let Some(adjuster) = &mut self.adjuster {
            match adjuster.begin_chunk(units.start, &mut self.groups) {
                Ok(end) => units.end = units.end.min(end),
                Err(stop) => return chunk.discard(stop),
            }
        }

        let is_solo = self.row.opponent.is_none();
        let play_groups = || {
            while !units.is_empty() {
                let played = self.groups.play(
                    units.clone(),
                    #[inline(always)]
                    |slot, game_index, game| {
                        if let Some(adjuster) = &mut self.adjuster {
                            adjuster.measure(game);
                        }
                        if is_solo { chunk.add_solo_game(game) } else { chunk.add_duel(slot, game_index, game) }
                    },
                )?;
                units.start += played;
                if played == 0 || should_pause() {
                    break;
                }
            }
            Ok(())
        };
        let stop = self.row.interpreter().enter(play_groups).err();

        let costs = std::mem::take(&mut self.groups.costs);
        let mut result = match stop {
            // Part of a match has been counted, and cannot be taken out again.
            Some(stop) if !is_solo => chunk.discard(stop),
            stop => chunk.finish(stop, costs),
        };
        result.stop.take_if(|stop| matches!(stop, Stop::InGroup(_)));
        if let Some(adjuster) = &mut self.adjuster {
            adjuster.end_chunk(&mut result);
        }
        result
    }

    /// Plays the row's game `number` again, after the earlier games of its match. Also returns the detail of its
    /// forfeit, if it has one.
    pub fn replay(&mut self, number: u64) -> Result<(GameRecord, Option<String>)> {
        let unit = number / self.row.games_per_unit;
        let slots = if self.row.fixed_slots().is_some() { self.max_slots()? } else { 1 };
        let group = fixed_group(unit, slots);
        let played = self.row.interpreter().enter(|| {
            let mut played = PlayedGame::default();
            for game_index in 0..=number % self.row.games_per_unit {
                self.halt.check()?;
                let games = self.groups.driver.play(group.clone(), game_index)?;
                std::mem::swap(&mut played, &mut games[(unit - group.start) as usize]);
            }
            Ok::<_, Stop>(played)
        })?;
        Ok((played.record, played.forfeit.map(|forfeited| forfeited.forfeit.detail)))
    }
}
