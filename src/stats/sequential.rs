//! Looking at a comparison as it grows, without raising the chance of a false verdict.

use super::{Alpha, Sample};
use crate::simulate::{BATCHES, Tally};

/// Looks after 256 games, 512, 1,024 and so on up to the most. They share the risk equally, so
/// all their intervals hold at once, and so does the one at which play stops.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Schedule {
    pub most_games: u64,
    pub margin: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Decision {
    BetterKnown,
    WithinMargin,
    OutOfGames,
}

impl Schedule {
    pub fn looks(self) -> impl Iterator<Item = u64> {
        let doubling = std::iter::successors(Some(BATCHES as u64), |games| games.checked_mul(2));
        doubling.take_while(move |&games| games < self.most_games).chain([self.most_games])
    }

    pub fn risk(self) -> Alpha {
        Alpha::DEFAULT.shared_by(self.looks().count())
    }

    /// Why play stops here, if both rows stand at a look and it does.
    pub fn decide(self, a: &Tally, b: &Tally) -> Option<Decision> {
        let games = self.looks().find(|&games| a.games() == games && b.games() == games)?;
        let difference = Sample::of(a)?.minus(&Sample::of(b)?, self.risk()).estimate;
        match difference.interval {
            Some(_) if difference.excludes(0.0) => Some(Decision::BetterKnown),
            Some([low, high]) if -self.margin <= low && high <= self.margin => Some(Decision::WithinMargin),
            _ => (games == self.most_games).then_some(Decision::OutOfGames),
        }
    }
}
