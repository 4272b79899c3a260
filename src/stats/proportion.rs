//! Win rates and other shares.

use super::paired::unseen_run;
use super::{Alpha, Estimate, Histogram, Interval, Sample, student};
use crate::simulate::Tally;

pub(crate) const EVEN_WIN_RATE: f64 = 0.5;
/// With fewer batches a high correlation can be chance, and would make an interval too narrow.
const MIN_BATCHES_FOR_CORRELATION: u64 = 30;
/// A correlation of 1 would leave no variance at all.
const MAX_CORRELATION: f64 = 0.99;
/// However small the variance of a solo win rate, its interval assumes at most this many trials for each game.
const MAX_TRIALS_PER_GAME: f64 = 200.0;

/// Wilson's score interval (1927) for a share seen in `trials` independent trials.
///
/// Where one exception is expected in every five samples, a sample that has one excludes the truth, so that interval
/// misses 16% of the time. Its end that is further from 50% therefore has a continuity correction.
pub(crate) fn wilson(share: f64, trials: f64, alpha: Alpha) -> Estimate {
    let z = student::normal_critical_value(alpha);
    let shrinkage = z * z / trials;
    let around = |share: f64| {
        let centre = (share + shrinkage / 2.0) / (1.0 + shrinkage);
        let half_width = (shrinkage * share * (1.0 - share) + shrinkage * shrinkage / 4.0).sqrt() / (1.0 + shrinkage);
        Interval { low: (centre - half_width).clamp(0.0, share), high: (centre + half_width).clamp(share, 1.0) }
    };

    let corrected = (share + (share - EVEN_WIN_RATE) / trials).clamp(0.0, 1.0);
    Estimate { value: share, interval: Some(around(share).joined_with(around(corrected))) }
}

/// The effective sample size: the independent trials that would give `variance`. It is lowered,
/// since the variance is itself an estimate (Korn and Graubard, 1998).
fn effective_trials(share: f64, variance: f64, degrees_of_freedom: u64, alpha: Alpha) -> Option<f64> {
    let is_defined = variance > 0.0 && share > 0.0 && share < 1.0 && degrees_of_freedom > 0;
    if !is_defined {
        return None;
    }
    let correction = student::normal_critical_value(alpha) / student::critical_value(alpha, degrees_of_freedom);
    Some(share * (1.0 - share) / variance * correction.powi(2))
}

/// The share of the games that the player won. Where a side `remembers` earlier games, only whole
/// matches are independent.
pub(crate) fn match_win_rate(tally: &Tally, remembers: bool, alpha: Alpha) -> Option<Estimate> {
    let share = tally.batches.mean()?;
    let games = tally.games() as f64;
    if !remembers {
        return Some(wilson(share, games, alpha));
    }

    let matches = tally.done.count();
    if matches < 2 {
        return Some(Estimate::without_interval(share));
    }

    let wins = u128::from(tally.batches.total());
    let numerator = u128::from(matches) * u128::from(tally.matches.squared_wins) - wins.pow(2);
    let variance = numerator as f64 / (matches - 1) as f64 / (games * games);
    let trials = effective_trials(share, variance, matches - 1, alpha);
    let estimate = wilson(share, trials.unwrap_or(games).min(games), alpha);

    // Lopsided results are skewed: a few bad matches hold most of the upsets, and a sample with fewer of those than is
    // usual also shows too little variance. So the interval reaches further towards an even result: by h, where
    // h² = seen² + h × unseen. This widening is our own. It is the score interval for the number of bad matches.
    let is_ahead = share > EVEN_WIN_RATE;
    let seen = trials.map_or(0.0, |trials| {
        let [low, high] = wilson(share, trials, alpha).ends();
        if is_ahead { share - low } else { high - share }
    });
    let games_per_match = tally.games() / matches;
    let unseen_matches = wilson(0.0, matches as f64, alpha).ends()[1];
    let unseen = unseen_matches * unseen_run(games_per_match) / games_per_match as f64 * (2.0 * share - 1.0).abs();

    let reach = unseen / 2.0 + libm::hypot(unseen / 2.0, seen);
    Some(estimate.widened_to(if is_ahead { share - reach } else { share + reach }).within(Interval::SHARES))
}

/// The games of one solo row.
#[derive(Clone, Copy)]
pub(crate) struct SoloGames<'a> {
    pub lengths: Histogram<'a>,
    pub sample: &'a Sample,
}

/// A game's *placement* (DeLong's word) is the share of the other row's games that are longer, with ties counting half.
#[derive(Debug, PartialEq)]
struct Placements {
    mean: f64,
    variance_of_mean: f64,
}

impl Placements {
    fn of(own: Histogram, other: Histogram) -> Self {
        let mut at_least_as_long = 1.0;
        let mut mean = 0.0;
        let mut mean_square = 0.0;
        for shots in 0..=own.max() {
            let placement = at_least_as_long - other.share(shots) / 2.0;
            mean += own.share(shots) * placement;
            mean_square += own.share(shots) * placement * placement;
            at_least_as_long -= other.share(shots);
        }

        let variance = (mean_square - mean * mean).max(0.0);
        Self { mean: mean.clamp(0.0, 1.0), variance_of_mean: variance / (own.games() - 1).max(1) as f64 }
    }
}

/// How often a game of `a` is shorter than an independent game of `b`, with ties counting half.
///
/// The variance is DeLong's (1988), minus a covariance, since both rows met the same layouts.
pub(crate) fn solo_win_rate(a: SoloGames, b: SoloGames, alpha: Alpha) -> Estimate {
    let placements = Placements::of(a.lengths, b.lengths);
    let variance_a = placements.variance_of_mean;
    let variance_b = Placements::of(b.lengths, a.lengths).variance_of_mean;

    let batches = a.sample.batches_shared_with(b.sample);
    let max_correlation = if batches < MIN_BATCHES_FOR_CORRELATION { 0.0 } else { MAX_CORRELATION };
    let correlation = a.sample.correlation(b.sample).min(max_correlation);
    let variance = variance_a + variance_b - 2.0 * correlation * (variance_a * variance_b).sqrt();

    // Without overlap the share is exactly 0 or 1, which a sum of floats can miss.
    let overlaps = a.lengths.max() >= b.lengths.min() && b.lengths.max() >= a.lengths.min();
    let share = if overlaps { placements.mean } else { placements.mean.round() };

    let games = a.lengths.games().min(b.lengths.games()) as f64;
    let trials = effective_trials(share, variance, batches - 1, alpha).unwrap_or(games);
    wilson(share, trials.min(MAX_TRIALS_PER_GAME * games), alpha)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert, proptest};
    use statrs::distribution::{Binomial, Discrete};

    use super::*;
    use crate::simulate::{Batches, Ranges};

    /// The win rate of a player that learns, and won `wins` in each of its matches of `games` games.
    fn win_rate(wins: &[u64], games: u64) -> Estimate {
        let mut tally = Tally { batches: Batches::new(), ..Tally::default() };
        tally.done = Ranges::of(std::iter::once(0..wins.len() as u64));
        for (batch, &wins) in wins.iter().enumerate() {
            tally.batches.sums[batch] = wins;
            tally.batches.games[batch] = games;
            tally.matches.squared_wins += wins * wins;
        }
        match_win_rate(&tally, true, Alpha::DEFAULT).unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(3000))]

        #[test]
        fn winning_every_game_is_the_strongest_evidence(
            games in 3..1100u64,
            losses in proptest::collection::vec(0..4u64, 2..30),
            scale in 1..300u64,
        ) {
            let wins: Vec<u64> = losses.iter().map(|lost| games.saturating_sub(lost * scale)).collect();
            let sweep = win_rate(&vec![games; wins.len()], games);
            prop_assert!(win_rate(&wins, games).ends()[0] <= sweep.ends()[0]);
        }
    }

    #[test]
    fn six_wins_in_six() {
        let Interval { low, high } = wilson(1.0, 6.0, Alpha::DEFAULT).interval.unwrap();
        assert!((low - 0.6097).abs() < 1e-4 && high == 1.0);
    }

    #[test]
    fn rare_exceptions_are_covered() {
        for trials in [20, 101, 1_000] {
            for expected in (1..=100).map(|hundredths| f64::from(hundredths) / 100.0) {
                let rate = expected / trials as f64;
                let counts = Binomial::new(rate, trials).unwrap();
                let misses =
                    |&count: &u64| wilson(count as f64 / trials as f64, trials as f64, Alpha::DEFAULT).excludes(rate);
                let chance: f64 = (0..=20).filter(misses).map(|count| counts.pmf(count)).sum();
                assert!(chance < 0.06, "{chance} with {expected} expected in {trials}");
            }
        }
    }

    #[test]
    fn placements_count_ties_half() {
        // Games of 1 and 2 shots against games of 2 and 3 make three wins and a tie.
        let a = Histogram::new(&[0, 1, 1]).unwrap();
        let b = Histogram::new(&[0, 0, 1, 1]).unwrap();
        assert_eq!(Placements::of(a, b), Placements { mean: 0.875, variance_of_mean: 0.015625 });
        assert_eq!(Placements::of(b, a).mean, 0.125);
    }
}
