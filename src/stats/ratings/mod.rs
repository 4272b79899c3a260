//! Bradley-Terry ratings on the Elo scale.
//!
//! The model is fitted to each pair's win rate, and every pair has the same weight. Real players do not follow the
//! model exactly, so ratings that weighed a pair by its games would change with where each pair was stopped.
//!
//! nalgebra is built without `std`, which leaves out its processor-specific code. So the ratings
//! are the same on every machine.

mod jackknife;
mod pairing;

use std::cmp::Reverse;

use jackknife::Jackknife;
pub(crate) use jackknife::PairStreams;
use nalgebra::{DMatrix, DVector};
pub(crate) use pairing::PairResult;

use super::{Alpha, Estimate, student};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Each player is given this many drawn games, spread over its opponents, so that no rating is infinite.
const PRIOR_GAMES: f64 = 1.0;
/// Players who win at most this share of their games against those above them are too far behind to be rated with them.
const MAX_ONE_SIDED_SHARE: f64 = 0.001;
const MAX_NEWTON_STEPS: usize = 200;
/// The fit ends with a step shorter than this, in logits.
const TOLERANCE: f64 = 1e-10;

#[derive(Debug, Clone)]
pub(crate) struct Rating {
    pub elo: Estimate,
    /// Whether its results are too one-sided to measure its distance from the others. It then has no interval.
    pub is_rough: bool,
}

/// The Bradley-Terry model: the log-odds of a win are the difference of two strengths.
struct Model<'a> {
    pairings: &'a [PairResult<'a>],
    strengths: DVector<f64>,
}

impl<'a> Model<'a> {
    /// Maximises the likelihood by Newton's method.
    fn fit(players: usize, pairings: &'a [PairResult<'a>]) -> Option<Self> {
        let mut model = Self { pairings, strengths: DVector::zeros(players) };
        for _ in 0..MAX_NEWTON_STEPS {
            let mut excess = DVector::zeros(players);
            for pairing in pairings {
                pairing
                    .add_share(&mut excess, pairing.win_rate(model.prior_games_per_pair()) - model.win_chance(pairing));
            }
            let step = model.sensitivity()? * excess;

            // Far from the optimum a full step can overshoot, so none is longer than one logit.
            let length = step.amax();
            model.strengths += step / length.max(1.0);
            if length < TOLERANCE {
                break;
            }
        }
        Some(model)
    }

    fn prior_games_per_pair(&self) -> f64 {
        PRIOR_GAMES / (self.strengths.len() - 1) as f64
    }

    fn win_chance(&self, pairing: &PairResult) -> f64 {
        1.0 / (1.0 + libm::exp(self.strengths[pairing.opponent] - self.strengths[pairing.player]))
    }

    /// How strengths that sum to 0 follow the players' sums of win rates: the inverse of the information.
    fn sensitivity(&self) -> Option<DMatrix<f64>> {
        let players = self.strengths.len();
        // Games leave the mean strength open. Adding 1 to every entry fixes it, and is undone below.
        let mut information = DMatrix::repeat(players, players, 1.0);
        for pairing in self.pairings {
            let chance = self.win_chance(pairing);
            pairing.add_variance(&mut information, chance * (1.0 - chance));
        }

        let inverse = information.cholesky()?.inverse();
        Some(inverse.add_scalar(-1.0 / (players * players) as f64))
    }

    /// Each player's strength, with the players given by their positions in this model.
    ///
    /// A pairing with few upsets shows little variance, so no interval is narrower than for independent games.
    fn estimates(&self, streams: PairStreams, alpha: Alpha) -> Option<Vec<Estimate>> {
        let players = self.strengths.len();
        let sensitivity = self.sensitivity()?;
        let Some(jackknife) = Jackknife::new(self.pairings, &sensitivity, streams) else {
            return Some(self.strengths.iter().copied().map(Estimate::without_interval).collect());
        };

        let mut of_win_rates = DMatrix::zeros(players, players);
        for pairing in self.pairings {
            let chance = self.win_chance(pairing);
            pairing.add_variance(&mut of_win_rates, chance * (1.0 - chance) / pairing.wins.count() as f64);
        }
        let if_independent = &sensitivity * of_win_rates * &sensitivity;

        let estimate = |player: usize| {
            let narrowest = student::normal_critical_value(alpha) * if_independent[(player, player)].sqrt();
            Estimate::around(self.strengths[player], jackknife.half_width(player, alpha).max(narrowest))
        };
        Some((0..players).map(estimate).collect())
    }

    /// The players, strongest first, cut into tiers wherever those below hardly ever beat those above.
    fn tiers(&self) -> Vec<Vec<usize>> {
        let mut ranking: Vec<usize> = (0..self.strengths.len()).collect();
        ranking.sort_by(|&a, &b| self.strengths[b].total_cmp(&self.strengths[a]));
        let win_rates: Vec<f64> = self.pairings.iter().map(|pairing| pairing.win_rate(0.0)).collect();

        let mut is_above = vec![false; ranking.len()];
        let mut tiers = Vec::new();
        let mut tier = Vec::new();
        for player in ranking {
            is_above[player] = true;
            tier.push(player);

            let mut upsets = 0.0;
            let mut pairs_across = 0.0;
            for (pairing, &win_rate) in self.pairings.iter().zip(&win_rates) {
                if is_above[pairing.player] != is_above[pairing.opponent] {
                    upsets += if is_above[pairing.player] { 1.0 - win_rate } else { win_rate };
                    pairs_across += 1.0;
                }
            }
            // Nobody is below the last player, so its tier always ends here.
            if upsets <= pairs_across * MAX_ONE_SIDED_SHARE {
                tiers.push(std::mem::take(&mut tier));
            }
        }
        tiers
    }
}

/// The ratings of `players` who all met each other. None if the model cannot be fitted.
///
/// The distance between two tiers rests on the prior more than on the games. A mean over all players would pass that
/// error on to each of them. So the largest tier is rated by its own games and has a mean of 0, and the other
/// ratings are rough.
pub(crate) fn ratings(
    players: usize,
    pairings: &[PairResult],
    streams: PairStreams,
    alpha: Alpha,
) -> Option<Vec<Rating>> {
    let whole = Model::fit(players, pairings)?;
    let rough = |strength: f64| Rating { elo: Estimate::without_interval(strength * ELO_PER_LOGIT), is_rough: true };

    let main_tier = whole.tiers().into_iter().min_by_key(|tier| Reverse(tier.len()))?;
    if main_tier.len() < 2 {
        return Some(whole.strengths.iter().copied().map(rough).collect());
    }
    let origin = main_tier.iter().map(|&player| whole.strengths[player]).sum::<f64>() / main_tier.len() as f64;
    let mut ratings: Vec<Rating> = whole.strengths.iter().map(|strength| rough(strength - origin)).collect();

    let pairings = pairings_within(&main_tier, pairings);
    for (&player, strength) in main_tier.iter().zip(Model::fit(main_tier.len(), &pairings)?.estimates(streams, alpha)?)
    {
        ratings[player] = Rating { elo: strength.scaled(ELO_PER_LOGIT), is_rough: false };
    }
    Some(ratings)
}

/// The pairings between players of `tier`, with the players given by their positions in it.
fn pairings_within<'a>(tier: &[usize], pairings: &[PairResult<'a>]) -> Vec<PairResult<'a>> {
    let position = |player: usize| tier.iter().position(|&member| member == player);
    let within = |pairing: &PairResult<'a>| {
        Some(PairResult {
            player: position(pairing.player)?,
            opponent: position(pairing.opponent)?,
            wins: pairing.wins,
        })
    };
    pairings.iter().filter_map(within).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;
    use crate::simulate::{BATCHES, Batches};

    /// Rates three players from the wins, of 1,010 a batch, of 0 against 1, 0 against 2, and 1 against 2.
    fn rate(wins: [u64; 3]) -> Vec<Estimate> {
        rate_with(wins, [1010; 3])
    }

    fn rate_with(wins: [u64; 3], games: [u64; 3]) -> Vec<Estimate> {
        let wins = [0, 1, 2].map(|pair| Batches { sums: vec![wins[pair]; BATCHES], games: vec![games[pair]; BATCHES] });
        let pairings = [
            PairResult { player: 0, opponent: 1, wins: &wins[0] },
            PairResult { player: 0, opponent: 2, wins: &wins[1] },
            PairResult { player: 1, opponent: 2, wins: &wins[2] },
        ];
        ratings(3, &pairings, PairStreams::Own, Alpha::DEFAULT).unwrap().iter().map(|rating| rating.elo).collect()
    }

    /// Rates six equal players by a few matches of 101 games, in each of which one side does far better than the other.
    fn rate_equals(matches: usize, random: &mut Random) -> Vec<Rating> {
        let pairs: Vec<(usize, usize)> = (0..6).flat_map(|a| (a + 1..6).map(move |b| (a, b))).collect();
        let mut wins = vec![Batches::new(); pairs.len()];
        for batches in &mut wins {
            for batch in 0..matches {
                let chance = 0.25 + 0.5 * random.fraction();
                batches.sums[batch] = (0..101).filter(|_| random.chance(chance)).count() as u64;
                batches.games[batch] = 101;
            }
        }
        let pairings: Vec<PairResult> =
            pairs.iter().zip(&wins).map(|(&(player, opponent), wins)| PairResult { player, opponent, wins }).collect();
        ratings(6, &pairings, PairStreams::Own, Alpha::DEFAULT).unwrap()
    }

    #[test]
    fn equals_are_covered() {
        let mut random = Random::new(1);
        for matches in [2, 3, 10] {
            let misses = (0..1_000).filter(|_| rate_equals(matches, &mut random)[0].elo.excludes(0.0)).count();
            // At most 50 are expected, with a standard deviation of 7.
            assert!((10..=71).contains(&misses), "{matches}: {misses}");
        }
    }

    #[test]
    fn ratings_do_not_depend_on_the_games_of_each_pair() {
        // These win rates go in a circle, so no ratings fit them all.
        let even = rate([707, 404, 808]);
        let uneven = rate_with([707, 40_400, 8_080], [1_010, 101_000, 10_100]);
        for (even, uneven) in even.iter().zip(uneven) {
            assert!((even.value - uneven.value).abs() < 0.001, "{even:?}, {uneven:?}");
        }
    }

    #[test]
    fn odds_of_a_hundred_to_one_are_800_points() {
        let values: Vec<f64> = rate([505, 1000, 1000]).iter().map(|rating| rating.value).collect();
        assert!((values[0] - values[1]).abs() < 1e-6, "{values:?}");
        assert!((values[0] - values[2] - 800.0).abs() < 0.1, "{values:?}");
        assert!(values.iter().sum::<f64>().abs() < 1e-6);
    }

    #[test]
    fn one_sided_results_give_finite_ratings_without_intervals() {
        let ratings = rate([1010; 3]);
        assert!(ratings[0].value > ratings[1].value && ratings[1].value > ratings[2].value);
        assert!(ratings.iter().all(|rating| rating.value.abs() < 1e4 && rating.interval.is_none()));
    }

    #[test]
    fn a_player_that_never_wins_does_not_move_the_others() {
        // Odds of 808 to 202 are 400 log10(4) = 240.8 points.
        let ratings = rate([808, 1010, 1010]);
        assert!((ratings[0].value - 120.41).abs() < 0.01 && (ratings[1].value + 120.41).abs() < 0.01, "{ratings:?}");
        assert!(ratings[0].half_width().unwrap() < 1.0);
        assert!(ratings[2].value < -1000.0 && ratings[2].interval.is_none());
    }
}
