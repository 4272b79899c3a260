//! The advantage of moving first.

use super::{Alpha, Estimate, Interval, student};
use crate::simulate::Wins;

/// How one player did against one opponent.
pub(crate) struct ByFirstMove {
    pub moving_first: Wins,
    pub moving_second: Wins,
}

/// The share of games that the first mover would win if each player of a pair moved first equally often. None unless
/// some pair has played both ways.
///
/// The plain share would credit the first move with the wins of a stronger player that had it once more. So this
/// pools each pair's difference between its two win rates, with Mantel and Haenszel's weights. The pairs must be
/// independent. A good or a bad match moves both of its rates alike, so games count as independent too.
pub(crate) fn first_mover_share(pairs: &[ByFirstMove], alpha: Alpha) -> Option<Estimate> {
    let mut weights = 0.0;
    let mut differences = 0.0;
    let mut variance = 0.0;
    for &ByFirstMove { moving_first: first, moving_second: second } in pairs {
        if first.games > 0 && second.games > 0 {
            let weight = first.games as f64 * second.games as f64 / (first.games + second.games) as f64;
            weights += weight;
            differences += weight * (share(first) - share(second));
            variance += weight * weight * (variance_of_share(first) + variance_of_share(second));
        }
    }
    if weights == 0.0 {
        return None;
    }

    let half_width = student::normal_critical_value(alpha) * variance.sqrt() / weights;
    let estimate = Estimate::around(0.5 + differences / weights / 2.0, half_width / 2.0);
    Some(estimate.within(Interval::SHARES))
}

fn share(record: Wins) -> f64 {
    record.wins as f64 / record.games as f64
}

/// One win and one loss are added to the share, as by Agresti and Caffo (2000), so that a clean sweep has a variance.
fn variance_of_share(record: Wins) -> f64 {
    let share = share(record.plus(Wins { games: 2, wins: 1 }));
    share * (1.0 - share) / record.games as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn a_stronger_player_with_an_extra_first_move_shows_no_advantage() {
        let sweep =
            ByFirstMove { moving_first: Wins { games: 11, wins: 11 }, moving_second: Wins { games: 10, wins: 10 } };
        assert_eq!(first_mover_share(&[sweep], Alpha::DEFAULT).unwrap().value, 0.5);
    }

    #[test]
    fn the_interval_covers_a_known_advantage() {
        let mut random = Random::new(1);
        let mut play =
            |games, chance| Wins { games, wins: (0..games).filter(|_| random.chance(chance)).count() as u64 };

        let mut misses = 0;
        for _ in 0..1_000 {
            let pairs = [0.2, 0.5, 0.9].map(|chance| ByFirstMove {
                moving_first: play(51, chance + 0.03),
                moving_second: play(50, chance - 0.03),
            });
            misses += u32::from(first_mover_share(&pairs, Alpha::DEFAULT).unwrap().excludes(0.53));
        }
        // 50 are expected, with a standard deviation of 7.
        assert!((22..=78).contains(&misses), "{misses}");
    }
}
