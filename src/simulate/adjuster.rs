//! Taking the luck out of a row's solo games as they are played.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::batches::Batches;
use super::chunk::{Chunk, ChunkResult};
use super::game::Game;
use super::solo::SoloDriver;
use super::stop::{MAX_FORFEIT_STREAK, Stop};
use crate::experiment::{PreparedRow, Side};
use crate::game::Rules;
use crate::halt::Halt;
use crate::luck::{Fit, Luck, Meter, Pilot, PilotGame, Stage};
use crate::strategy::{RuntimeOptions, StrategyFactory};

/// A row's games with the luck taken out.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct AdjustedTally {
    /// The adjusted lengths of the games after the first fit, in the units of [`Luck`].
    pub batches: Batches<i64>,
    /// The fits that measured them, in order.
    pub fits: Vec<Arc<Fit>>,
    /// Whether the attack is a user's, and so may have rare games that are far worse than all the others.
    pub may_blunder: bool,
}

impl AdjustedTally {
    pub fn merged_with(mut self, other: Self) -> Self {
        self.batches.merge(&other.batches);
        self.may_blunder |= other.may_blunder;
        if other.fits.len() > self.fits.len() {
            self.fits = other.fits;
        }
        self
    }

    /// The tally of games of these `lengths`, from which no luck is taken.
    pub fn without_luck(lengths: &Batches) -> Self {
        let sums = lengths.sums.iter().map(|&shots| shots as i64 * Luck::SCALE).collect();
        // A row with no games has no batches either.
        let mut batches = Batches::new();
        batches.merge(&Batches { sums, games: lengths.games.clone() });
        Self { batches, fits: Vec::new(), may_blunder: false }
    }

    /// The mean adjusted length, in shots.
    pub fn mean(&self) -> Option<f64> {
        Some(self.batches.mean()? / Luck::SCALE as f64)
    }
}

/// Measures the luck of one row's games, on one thread.
pub(super) struct Adjuster {
    rules: Rules,
    pilot: Arc<Pilot>,
    meter: Meter,
    may_blunder: bool,
    halt: Halt,
}

impl Adjuster {
    /// None if the luck of `row` is not measured.
    pub fn new(row: &PreparedRow, options: &RuntimeOptions) -> Option<Self> {
        let pilot = row.pilot.clone()?;
        Some(Self {
            rules: row.rules.clone(),
            meter: Meter::new(&row.rules, pilot.odds.clone(), options.backend),
            pilot,
            may_blunder: !matches!(row.player.attack.factory, StrategyFactory::BuiltinAttack(_)),
            halt: options.halt.clone(),
        })
    }

    /// Plays the games `numbers` as [`SoloDriver::play_games`] does, but not beyond the stage of the first.
    pub fn play_games(
        &mut self,
        driver: &mut SoloDriver,
        numbers: Range<u64>,
        should_pause: impl Fn() -> bool,
        mut chunk: Chunk,
    ) -> ChunkResult {
        let first = numbers.start;
        let started = Instant::now();
        let Stage { fits, end } = match self.stage_of(first, driver) {
            Ok(stage) => stage,
            Err(stop) => return chunk.discard(stop),
        };
        let mut time_on_luck = started.elapsed();

        let mut batches = Batches::new();
        let mut pilot_games = Vec::new();
        let measure = |number: u64, game: &mut Game| {
            let started = Instant::now();
            if let Some(fit) = fits.last() {
                let attempt = game.attempt(Side::Player);
                game.luck = self.meter.luck(fit, &attempt.target.berths, attempt.log.shots());
                batches.add(number, game.luck.unwrap_or_default().taken_from(game.score(&self.rules)));
            }
            if end.is_some() {
                pilot_games.push(pilot_game(game));
            }
            time_on_luck += started.elapsed();
        };
        let numbers = first..numbers.end.min(end.unwrap_or(u64::MAX));
        let stop = driver.play_games(numbers, should_pause, &mut chunk, measure).err();
        self.pilot.hand_in(first, pilot_games);

        let mut result = ChunkResult { time_on_luck, ..chunk.finish(stop) };
        result.tally.adjusted = Some(AdjustedTally { batches, fits, may_blunder: self.may_blunder });
        result
    }

    /// The stage of game `number`. Earlier games that its fit lacks are played here, and not counted.
    fn stage_of(&mut self, number: u64, driver: &mut SoloDriver) -> Result<Stage, Stop> {
        let mut streak = 0;
        self.pilot.stage_of(number, &mut self.meter, |earlier| {
            self.halt.check()?;
            let played = driver.play_game(earlier, |_, _| {})?;

            let failure = played.forfeit.filter(|game| game.forfeit.reason.is_failure());
            streak = if failure.is_some() { streak + 1 } else { 0 };
            match failure {
                Some(last_game) if streak == MAX_FORFEIT_STREAK => Err(Stop::Streak(last_game)),
                _ => Ok(pilot_game(played.game)),
            }
        })
    }
}

fn pilot_game(game: &Game) -> PilotGame {
    let attempt = game.attempt(Side::Player);
    PilotGame {
        berths: attempt.target.berths.as_slice().into(),
        shots: attempt.log.shots().into(),
        is_forfeited: game.forfeited.is_some(),
    }
}
