//! Win rates and other shares.

use super::{Alpha, Estimate, Histogram, Sample, student};
use crate::simulate::Tally;

/// Wilson's score interval for a share seen in `trials` independent trials.
pub(crate) fn wilson(share: f64, trials: f64, risk: Alpha) -> Estimate {
    let z = student::normal_reach(risk);
    let pull = z * z / trials;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let half = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt() / (1.0 + pull);
    Estimate { value: share, interval: Some([(centre - half).clamp(0.0, share), (centre + half).clamp(share, 1.0)]) }
}

/// The independent trials that would give `variance`, lowered since that is itself an estimate
/// (Korn and Graubard, 1998).
fn effective_trials(share: f64, variance: f64, freedom: u64, risk: Alpha) -> Option<f64> {
    let trials =
        || share * (1.0 - share) / variance * (student::normal_reach(risk) / student::reach(risk, freedom)).powi(2);
    (variance > 0.0 && share > 0.0 && share < 1.0 && freedom > 0).then(trials)
}

/// The player's share of the games. Where a side `remembers`, the match is the unit.
pub(crate) fn match_win_rate(tally: &Tally, remembers: bool, risk: Alpha) -> Option<Estimate> {
    let (share, games, matches) = (tally.batches.mean()?, tally.games() as f64, tally.done.count());
    if !remembers {
        return Some(wilson(share, games, risk));
    }
    if matches < 2 {
        return Some(Estimate::around(share, None));
    }
    let spread =
        u128::from(matches) * u128::from(tally.matches.squared_wins) - u128::from(tally.batches.total()).pow(2);
    let variance = spread as f64 / (matches - 1) as f64 / (games * games);
    let trials = effective_trials(share, variance, matches - 1, risk).unwrap_or(matches as f64);
    Some(wilson(share, trials.min(games), risk))
}

/// The mean and the variance, over the games of `own`, of the share of `other`'s games that are
/// longer, with ties counting half.
fn placements(own: Histogram, other: Histogram) -> (f64, f64) {
    let (mut longer, mut mean, mut square) = (1.0, 0.0, 0.0);
    for shots in 0..=own.percentile(100) {
        let placement = longer - other.share(shots) / 2.0;
        mean += own.share(shots) * placement;
        square += own.share(shots) * placement * placement;
        longer -= other.share(shots);
    }
    (mean.clamp(0.0, 1.0), (square - mean * mean).max(0.0) / (own.games() - 1).max(1) as f64)
}

/// How often a game of `a` is shorter than an independent game of `b`, with ties counting half.
///
/// The variance is DeLong's (1988), less a covariance, since both rows met the same layouts.
pub(crate) fn solo_win_rate(a: (Histogram, &Sample), b: (Histogram, &Sample), risk: Alpha) -> Estimate {
    let ((share, from_a), (_, from_b)) = (placements(a.0, b.0), placements(b.0, a.0));
    let batches = a.1.batches().min(b.1.batches());
    // A few batches can show a high correlation by chance, which would make the interval too narrow.
    let correlation = a.1.correlation(b.1).min(if batches < 30 { 0.0 } else { 0.99 });
    let variance = from_a + from_b - 2.0 * correlation * (from_a * from_b).sqrt();
    let games = a.0.games().min(b.0.games()) as f64;
    let is_clean_sweep = a.0.percentile(100) < b.0.percentile(0) || b.0.percentile(100) < a.0.percentile(0);
    let share = if is_clean_sweep { share.round() } else { share };
    wilson(share, effective_trials(share, variance, batches - 1, risk).unwrap_or(games).min(200.0 * games), risk)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn six_wins_in_six() {
        let [low, high] = wilson(1.0, 6.0, Alpha::DEFAULT).ends();
        assert!((low - 0.6097).abs() < 1e-4 && high == 1.0);
    }

    #[test]
    fn placements_count_ties_half() {
        // {1, 2} against {2, 3}: three wins and a tie.
        let (a, b) = (Histogram::new(&[0, 1, 1]).unwrap(), Histogram::new(&[0, 0, 1, 1]).unwrap());
        assert_eq!(placements(a, b), (0.875, 0.015625));
        assert_eq!(placements(b, a).0, 0.125);
    }
}
