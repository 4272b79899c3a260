//! Why a row cannot go on: a streak of forfeits, a bot that cannot start, or an error.

use super::record::ForfeitedGame;
use crate::agent::StartFailure;
use crate::error::Error;
use crate::game::Side;

/// This many consecutive forfeits by one side stop a row. Resignations do not count.
pub(crate) const MAX_FORFEIT_STREAK: usize = 10;

pub(crate) enum Stop {
    /// The last game of a streak.
    Streak(ForfeitedGame),
    CannotStart(Side, Box<StartFailure>),
    /// A bot's process failed with several games in flight, so it is not known which is to blame. The row goes on.
    InGroup(ForfeitedGame),
    Fatal(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Streak(game) | Stop::InGroup(game) => Self::failure(game.forfeit.detail),
            Stop::CannotStart(_, failure) => Self::from(*failure),
            Stop::Fatal(error) => error,
        }
    }
}

/// Counts the failures in a row of games that are played one at a time, and go into no tally.
#[derive(Default)]
pub(super) struct Streak(pub usize);

impl Streak {
    /// Adds the next game, by its forfeit if it has one.
    pub fn add(&mut self, forfeit: Option<ForfeitedGame>) -> Result<(), Stop> {
        let failure = forfeit.filter(|game| game.forfeit.reason.is_failure());
        self.0 = if failure.is_some() { self.0 + 1 } else { 0 };
        failure.filter(|_| self.0 == MAX_FORFEIT_STREAK).map_or(Ok(()), |last_game| Err(Stop::Streak(last_game)))
    }
}

/// The game that completes the first streak among `forfeits`, which are in the order of their games.
pub(super) fn end_of_streak<'a>(forfeits: impl IntoIterator<Item = &'a ForfeitedGame>) -> Option<&'a ForfeitedGame> {
    let failures: Vec<&ForfeitedGame> = forfeits.into_iter().filter(|game| game.forfeit.reason.is_failure()).collect();
    let mut streaks = failures.chunk_by(|game, next| game.side == next.side && game.number + 1 == next.number);
    streaks.find_map(|streak| streak.get(MAX_FORFEIT_STREAK - 1).copied())
}
