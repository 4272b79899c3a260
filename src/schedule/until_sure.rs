//! The schedule that stops a comparison once its outcome is known: a group sequential test.

use super::{Round, RowProgress, Schedule};
use crate::error::Result;
use crate::experiment::Design;
use crate::game::Rules;
use crate::simulate::{BATCHES, Tally};
use crate::stats::{Alpha, Estimate, Samples};

/// Looks at the results after 256 games, 512, 1,024 and so on up to `max_games`.
///
/// The looks share alpha equally. So all their intervals hold at once, and so does the one at
/// which play stops.
#[derive(Debug, Clone)]
pub(crate) struct UntilSure {
    rules: Rules,
    max_games: u64,
    /// A difference of at most this many shots does not matter.
    margin: f64,
}

/// Why play stopped.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Decision {
    BetterKnown,
    WithinMargin { margin: f64 },
    OutOfGames { margin: f64 },
}

impl UntilSure {
    /// None if `design` does not ask for this schedule.
    pub fn of(design: &Design) -> Option<Self> {
        design.until_sure.map(|margin| Self { rules: design.rules[0].clone(), max_games: design.size.games, margin })
    }

    /// The games that each row has at each look.
    fn looks(&self) -> impl Iterator<Item = u64> {
        let doubling = std::iter::successors(Some(BATCHES as u64), |games| games.checked_mul(2));
        doubling.take_while(move |&games| games < self.max_games).chain([self.max_games])
    }

    /// The significance level of one look.
    pub fn alpha(&self) -> Alpha {
        Alpha::DEFAULT.shared_by(self.looks().count())
    }

    /// Why play stops with these tallies. None if it goes on, or if the rows are between two looks.
    pub fn decide(&self, tallies: &[&Tally]) -> Option<Decision> {
        let games = self.looks().find(|&games| tallies.iter().all(|tally| tally.games() == games))?;
        let differences = self.pairwise_differences(tallies)?;

        let margin = self.margin;
        let is_within_margin = |difference: &Estimate| difference.interval.is_some_and(|it| it.magnitude() <= margin);
        if differences.iter().all(|difference| difference.excludes(0.0)) {
            Some(Decision::BetterKnown)
        } else if differences.iter().all(is_within_margin) {
            Some(Decision::WithinMargin { margin })
        } else if games == self.max_games {
            Some(Decision::OutOfGames { margin })
        } else {
            None
        }
    }

    fn pairwise_differences(&self, tallies: &[&Tally]) -> Option<Vec<Estimate>> {
        let samples: Vec<Samples> =
            tallies.iter().map(|tally| Samples::of_solo_games(tally, &self.rules)).collect::<Option<_>>()?;
        let pairs = samples.len() * samples.len().saturating_sub(1) / 2;
        let alpha = self.alpha().shared_by(pairs);

        let mut differences = Vec::new();
        for (index, sample) in samples.iter().enumerate() {
            for later in &samples[index + 1..] {
                differences.push(sample.minus(later, alpha).estimate);
            }
        }
        Some(differences)
    }
}

impl Schedule for UntilSure {
    fn next_round(&mut self, rows: &[&RowProgress]) -> Result<Option<Round>> {
        let tallies: Vec<&Tally> = rows.iter().map(|row| &row.state.tally).collect();
        if self.decide(&tallies).is_some() {
            return Ok(None);
        }

        let next_look = self.looks().find(|&games| rows.iter().any(|row| !row.missing(0..games).is_empty()));
        Ok(next_look.map(|games| Round { units: vec![0..games; rows.len()] }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulate::Batches;

    /// A row of `games` games, each of which took `shots(number)`.
    fn row(games: u64, shots: impl Fn(u64) -> u64) -> RowProgress {
        let mut tally = Tally { game_lengths: vec![0; 101], batches: Batches::new(), ..Tally::default() };
        tally.done.insert(0..games);
        for number in 0..games {
            tally.game_lengths[shots(number) as usize] += 1;
            tally.batches.add(number, shots(number));
        }

        let mut row = RowProgress::default();
        row.state.tally = tally;
        row
    }

    fn next_look(rows: &[&RowProgress]) -> Option<u64> {
        let mut schedule = UntilSure { rules: Rules::default(), max_games: 1_000, margin: 0.1 };
        let round = schedule.next_round(rows).unwrap()?;
        assert_eq!(round.units.len(), rows.len());
        Some(round.units[0].end)
    }

    #[test]
    fn it_goes_on_until_every_pair_is_known_to_differ() {
        let fast = row(256, |number| 40 + number % 7);
        let slow = row(256, |number| 60 + number % 5);
        let also_slow = row(256, |number| 57 + number % 11);

        assert_eq!(next_look(&[&fast, &slow]), None);
        assert_eq!(next_look(&[&fast, &slow, &also_slow]), Some(512));
    }

    #[test]
    fn rows_between_two_looks_are_not_judged() {
        assert_eq!(next_look(&[&row(0, |_| 40), &row(0, |_| 60)]), Some(256));
        assert_eq!(next_look(&[&row(512, |_| 40), &row(300, |_| 60)]), Some(512));
        assert_eq!(next_look(&[&row(600, |_| 40), &row(600, |_| 60)]), Some(1_000));
    }
}
