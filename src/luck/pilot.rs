//! When a row's weights are fitted, and the games that they are fitted to.
//!
//! A fit is made at each of a few *marks*, from all the games before it, and measures the games up to the next. The
//! games before the first mark have the *reference* fit of their rules. So a game's luck depends only on its number, and
//! not on the threads, a resume or a split into shards.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::{Fit, Meter, Odds, PilotGame, Regression};
use crate::sync::lock;

const MARKS: [u64; 4] = [64, 256, 1_024, 4_096];
/// A row with a gain below [`LOW_GAIN`] has noisier fits, and needs many games anyway. So it is fitted once more.
const MARK_FOR_LOW_GAIN: u64 = 16_384;
const LOW_GAIN: f32 = 12.0;

/// The marks at which a row of this many `games` is fitted, leaving out the extra one for a low gain.
pub(crate) fn pilot_sizes(games: u64) -> impl Iterator<Item = u64> {
    MARKS.into_iter().filter(move |&mark| mark < games)
}

/// The fits of one row, which all its workers share.
pub(crate) struct Pilot {
    pub odds: Odds,
    /// No game from this number on will be played, so no fit is made for them.
    end: u64,
    /// Whether finished games are kept for the next fit. If they are not, that fit plays them again.
    keeps_games: bool,
    state: Mutex<PilotState>,
}

#[derive(Default)]
struct PilotState {
    fits: Vec<Arc<Fit>>,
    /// What is kept for the next fit: the sums over this many games, and the later games by number.
    regression: Regression,
    summed: u64,
    games: Vec<Option<PilotGame>>,
}

/// Consecutive games that one fit measures.
pub(crate) struct Stage {
    /// The fits so far. The last is this stage's.
    pub fits: Vec<Arc<Fit>>,
    /// The number of the first game of the next stage, if there is one. Its fit then needs this stage's games.
    pub end: Option<u64>,
}

impl Pilot {
    /// The pilot of a row that will play games up to `end`, and that has made `fits` before.
    pub fn new(odds: Odds, end: u64, fits: Vec<Arc<Fit>>) -> Self {
        Self { odds, end, keeps_games: true, state: Mutex::new(PilotState { fits, ..PilotState::default() }) }
    }

    /// This pilot, with no games kept from one fit to the next. With their sums, they take a few megabytes.
    pub fn without_kept_games(self) -> Self {
        Self { keeps_games: false, ..self }
    }

    /// A pilot that measures every game with `fit`, which must come from other games.
    pub fn with_fixed_fit(odds: Odds, fit: &Fit) -> Self {
        Self::new(odds, 0, vec![Arc::new(Fit { first_game: 0, ..fit.clone() })])
    }

    /// The stage of game `number`. Any fit that it needs is made first, and other workers wait for that.
    ///
    /// If no worker has handed in some earlier games, as after a resume or in a shard, `play` plays them again.
    pub fn stage_of<E>(
        &self,
        number: u64,
        meter: &mut Meter,
        reference: impl FnOnce() -> Result<Arc<Fit>, E>,
        mut play: impl FnMut(Range<u64>) -> Result<Vec<PilotGame>, E>,
    ) -> Result<Stage, E> {
        let mut state = lock(&self.state);
        if state.fits.first().is_none_or(|fit| fit.first_game > 0) {
            state.fits.insert(0, reference()?);
        }
        while let Some(mark) = self.next_mark(&state.fits).filter(|&mark| mark <= number) {
            while let Some(missing) = state.first_missing(mark) {
                state.insert(missing.start, play(missing)?);
            }
            let PilotState { fits, regression, summed, games } = &mut *state;
            regression.add(games[*summed as usize..mark as usize].iter().flatten(), meter);
            *summed = mark;
            fits.push(Arc::new(regression.fit(mark, Some(&fits[0]), meter)));
        }
        if !self.keeps_games || self.next_mark(&state.fits).is_none() {
            *state = PilotState { fits: std::mem::take(&mut state.fits), ..PilotState::default() };
        }

        let (fits, later) = state.fits.split_at(state.fits.partition_point(|fit| fit.first_game <= number));
        Ok(Stage { fits: fits.to_vec(), end: later.first().map(|fit| fit.first_game).or(self.next_mark(fits)) })
    }

    /// Keeps `games`, of which the first has this `number`, if a fit will need them.
    pub fn hand_in(&self, number: u64, games: Vec<PilotGame>) {
        let mut state = lock(&self.state);
        if self.keeps_games && !games.is_empty() && self.next_mark(&state.fits).is_some() {
            state.insert(number, games);
        }
    }

    fn next_mark(&self, fits: &[Arc<Fit>]) -> Option<u64> {
        let last_mark = fits.last().map_or(0, |fit| fit.first_game);
        let has_low_gain =
            fits.last().is_some_and(|fit| fit.measures_luck() && fit.gain.is_some_and(|gain| gain < LOW_GAIN));

        let mut marks = MARKS.into_iter().chain(has_low_gain.then_some(MARK_FOR_LOW_GAIN));
        marks.find(|&mark| mark > last_mark).filter(|&mark| mark < self.end)
    }
}

impl PilotState {
    /// The first consecutive games before `end` that are not here.
    fn first_missing(&mut self, end: u64) -> Option<Range<u64>> {
        let places = self.places(0..end);
        let first = places.iter().position(Option::is_none)?;
        let count = places[first..].iter().take_while(|game| game.is_none()).count();
        Some(first as u64..(first + count) as u64)
    }

    /// Keeps `games`, of which the first has this `number`.
    fn insert(&mut self, number: u64, games: Vec<PilotGame>) {
        for (place, game) in self.places(number..number + games.len() as u64).iter_mut().zip(games) {
            *place = Some(game);
        }
    }

    fn places(&mut self, numbers: Range<u64>) -> &mut [Option<PilotGame>] {
        let end = numbers.end as usize;
        self.games.resize_with(end.max(self.games.len()), || None);
        &mut self.games[numbers.start as usize..end]
    }
}
