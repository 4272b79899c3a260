//! Taking the luck out of a row's solo games as they are played.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::adjusted_tally::AdjustedTally;
use super::batches::Batches;
use super::chunk::ChunkResult;
use super::groups::Groups;
use super::ranges::Ranges;
use super::record::PlayedGame;
use super::reference_fit::reference_fit;
use super::stop::{Stop, Streak};
use crate::experiment::PreparedRow;
use crate::game::{Rules, Side};
use crate::luck::{Meter, Pilot, PilotGame, Stage};
use crate::strategy::RuntimeOptions;

/// Only one game in this many is timed, since reading the clock would add a tenth to the time of the others.
const GAMES_PER_TIMING: u32 = 7;

/// Measures the luck of one row's games, on one thread.
pub(super) struct Adjuster {
    rules: Rules,
    pilot: Arc<Pilot>,
    meter: Meter,
    options: RuntimeOptions,
    /// This and the fields below are those of the current chunk.
    stage: Stage,
    batches: Batches<i64>,
    pilot_games: Vec<PilotGame>,
    time: Duration,
}

impl Adjuster {
    /// None if the luck of `row` is not measured.
    pub fn new(row: &PreparedRow, options: &RuntimeOptions) -> Option<Self> {
        let pilot = row.pilot.clone()?;
        Some(Self {
            rules: row.rules.clone(),
            meter: Meter::new(&row.rules, pilot.odds.clone(), options.backend),
            pilot,
            options: options.clone(),
            stage: Stage { fits: Vec::new(), end: None },
            batches: Batches::new(),
            pilot_games: Vec::new(),
            time: Duration::ZERO,
        })
    }

    /// Prepares to measure the games from `first` on. Returns the number before which they must stop, since the fit
    /// changes there.
    pub fn begin_chunk(&mut self, first: u64, groups: &mut Groups) -> Result<u64, Stop> {
        let started = Instant::now();
        self.stage = self.stage_of(first, groups)?;
        if let Some(fit) = self.stage.fits.last() {
            self.meter.set_fit(fit);
        }
        self.time = started.elapsed();
        Ok(self.stage.end.unwrap_or(u64::MAX))
    }

    /// Sets the luck of `game`, and keeps the game if a later fit needs it.
    pub fn measure(&mut self, game: &mut PlayedGame) {
        let started = game.number.is_multiple_of(GAMES_PER_TIMING.into()).then(Instant::now);
        let record = &mut game.record;
        let attempt = record.attempt(Side::Player);
        record.luck = self.meter.luck(&attempt.target.berths, attempt.log.shots());
        self.batches.add(game.number, record.luck.unwrap_or_default().taken_from(record.score(&self.rules)));
        if self.stage.end.is_some() {
            self.pilot_games.push(record.for_pilot());
        }
        if let Some(started) = started {
            self.time += started.elapsed() * GAMES_PER_TIMING;
        }
    }

    /// Adds what it has measured since [`Self::begin_chunk`] to `result`.
    pub fn end_chunk(&mut self, result: &mut ChunkResult) {
        self.pilot.hand_in(result.played.start, std::mem::take(&mut self.pilot_games));
        let batches = std::mem::replace(&mut self.batches, Batches::new());
        let fits = std::mem::take(&mut self.stage.fits);
        result.tally.adjusted = Some(AdjustedTally { batches, fits, unmeasured: Ranges::default() });
        result.time_on_luck = self.time;
    }

    /// The stage of game `number`. Earlier games that its fit lacks are played here, and not counted.
    fn stage_of(&mut self, number: u64, groups: &mut Groups) -> Result<Stage, Stop> {
        let mut streak = Streak::default();
        let reference = || Ok(reference_fit(&self.rules, &self.options)?);
        self.pilot.stage_of(number, &mut self.meter, reference, |mut missing| {
            let mut games = Vec::new();
            while !missing.is_empty() {
                self.options.halt.check()?;
                let outcome = groups.interpreter.clone().enter(|| {
                    groups.play(missing.clone(), |_, _, played| {
                        games.push(played.record.for_pilot());
                        streak.add(played.forfeit.take())
                    })
                });
                match outcome {
                    Ok(played) => missing.start += played,
                    Err(Stop::InGroup(_)) => {}
                    Err(stop) => return Err(stop),
                }
            }
            // This worker may yet be given the same games to count.
            groups.driver.abandon_games(None);
            groups.costs = Default::default();
            Ok(games)
        })
    }
}
