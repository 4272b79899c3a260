//! Bradley-Terry ratings on the Elo scale.
//!
//! nalgebra is built without `std`, which leaves out its processor-specific code. So the ratings
//! are the same on every machine.

use std::cmp::Reverse;

use nalgebra::{DMatrix, DVector};

use super::paired::standard_error;
use super::{Alpha, Estimate, student};
use crate::simulate::{BATCHES, Batches};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Each player is given this many drawn games, spread over its opponents, so that no rating is infinite.
const PRIOR_GAMES: f64 = 1.0;
/// Players who win at most one in this many games against those above them are too far behind to be rated with them.
const ONE_SIDED_GAMES_PER_WIN: u64 = 1_000;
const MAX_NEWTON_STEPS: usize = 200;
/// The fit ends with a step shorter than this, in logits.
const TOLERANCE: f64 = 1e-10;

/// The games between two players, who are given by their indices.
pub(crate) struct PairResult<'a> {
    pub player: usize,
    pub opponent: usize,
    /// The wins of `player`.
    pub wins: &'a Batches,
}

#[derive(Debug, Clone)]
pub(crate) struct Rating {
    pub elo: Estimate,
    /// Whether its results are too one-sided to measure its distance from the others. It then has no interval.
    pub is_rough: bool,
    /// The players whose ratings are known to be lower, allowing for the number of pairs. No rough one is compared.
    pub known_above: Vec<usize>,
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
            let residuals =
                pairings.iter().map(|pairing| model.wins(pairing) - model.games(pairing) * model.win_chance(pairing));
            let step = model.covariance()? * model.sum_by_player(residuals);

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

    /// The wins of the pairing's player, with the prior.
    fn wins(&self, pairing: &PairResult) -> f64 {
        pairing.wins.total() as f64 + self.prior_games_per_pair() / 2.0
    }

    /// The games of the pairing, with the prior.
    fn games(&self, pairing: &PairResult) -> f64 {
        pairing.wins.count() as f64 + self.prior_games_per_pair()
    }

    fn win_chance(&self, pairing: &PairResult) -> f64 {
        1.0 / (1.0 + libm::exp(self.strengths[pairing.opponent] - self.strengths[pairing.player]))
    }

    /// Adds each pairing's residual wins to its player, and takes them from its opponent.
    fn sum_by_player(&self, residuals: impl Iterator<Item = f64>) -> DVector<f64> {
        let mut sums = DVector::zeros(self.strengths.len());
        for (pairing, residual) in self.pairings.iter().zip(residuals) {
            sums[pairing.player] += residual;
            sums[pairing.opponent] -= residual;
        }
        sums
    }

    /// The covariance of strengths that sum to 0, if all games were independent.
    fn covariance(&self) -> Option<DMatrix<f64>> {
        let players = self.strengths.len();
        // Games leave the mean strength open. Adding 1 to every entry fixes it, and is undone below.
        let mut information = DMatrix::repeat(players, players, 1.0);
        for pairing in self.pairings {
            let chance = self.win_chance(pairing);
            let weight = self.games(pairing) * chance * (1.0 - chance);
            information[(pairing.player, pairing.player)] += weight;
            information[(pairing.opponent, pairing.opponent)] += weight;
            information[(pairing.player, pairing.opponent)] -= weight;
            information[(pairing.opponent, pairing.player)] -= weight;
        }

        let inverse = information.cholesky()?.inverse();
        Some(inverse.add_scalar(-1.0 / (players * players) as f64))
    }

    /// For each batch with games, how far it moves the strengths, by one Newton step.
    fn jackknife_shifts(&self, covariance: &DMatrix<f64>) -> Vec<DVector<f64>> {
        let win_rates: Vec<f64> = self.pairings.iter().map(|pairing| pairing.wins.mean().unwrap_or(0.5)).collect();
        let has_games = |&batch: &usize| self.pairings.iter().any(|pairing| pairing.wins.games[batch] > 0);
        let shift = |batch: usize| {
            let residuals = self.pairings.iter().zip(&win_rates).map(|(pairing, win_rate)| {
                pairing.wins.sums[batch] as f64 - pairing.wins.games[batch] as f64 * win_rate
            });
            covariance * self.sum_by_player(residuals)
        };
        (0..BATCHES).filter(has_games).map(shift).collect()
    }

    /// Each player's rating, with the players given by their positions in this model.
    fn ratings(&self, alpha: Alpha) -> Option<Vec<Rating>> {
        let covariance = self.covariance()?;
        let shifts = self.jackknife_shifts(&covariance);
        let players = self.strengths.len();
        let alone = Intervals::new(alpha, shifts.len() as u64);
        let in_pairs = Intervals::new(alpha.shared_by_pairs(players), shifts.len() as u64);

        let lead = |a: usize, b: usize| {
            let variance = covariance[(a, a)] + covariance[(b, b)] - 2.0 * covariance[(a, b)];
            let shifts = shifts.iter().map(|shift| shift[a] - shift[b]);
            in_pairs.around(self.strengths[a] - self.strengths[b], shifts, variance)
        };
        let rating = |player: usize| {
            let shifts = shifts.iter().map(|shift| shift[player]);
            let strength = alone.around(self.strengths[player], shifts, covariance[(player, player)]);
            let known_above = (0..players).filter(|&other| lead(player, other).is_above(0.0)).collect();
            Rating { elo: strength.scaled(ELO_PER_LOGIT), is_rough: false, known_above }
        };
        Some((0..players).map(rating).collect())
    }

    /// The players, strongest first, cut into tiers wherever those below hardly ever beat those above.
    fn tiers(&self) -> Vec<Vec<usize>> {
        let mut ranking: Vec<usize> = (0..self.strengths.len()).collect();
        ranking.sort_by(|&a, &b| self.strengths[b].total_cmp(&self.strengths[a]));
        let totals: Vec<_> = self.pairings.iter().map(|pairing| (pairing.wins.total(), pairing.wins.count())).collect();

        let mut is_above = vec![false; ranking.len()];
        let mut tiers = Vec::new();
        let mut tier = Vec::new();
        for player in ranking {
            is_above[player] = true;
            tier.push(player);

            let mut upsets = 0;
            let mut games_across = 0;
            for (pairing, &(wins, games)) in self.pairings.iter().zip(&totals) {
                if is_above[pairing.player] != is_above[pairing.opponent] {
                    upsets += if is_above[pairing.player] { games - wins } else { wins };
                    games_across += games;
                }
            }
            // Nobody is below the last player, so its tier always ends here.
            if upsets <= games_across / ONE_SIDED_GAMES_PER_WIN {
                tiers.push(std::mem::take(&mut tier));
            }
        }
        tiers
    }
}

/// Makes intervals from a jackknife over the batches of all pairings at once.
struct Intervals {
    batches: u64,
    /// None with fewer than two batches.
    jackknife_critical_value: Option<f64>,
    normal_critical_value: f64,
}

impl Intervals {
    fn new(alpha: Alpha, batches: u64) -> Self {
        Self {
            batches,
            jackknife_critical_value: (batches >= 2).then(|| student::critical_value(alpha, batches - 1)),
            normal_critical_value: student::normal_critical_value(alpha),
        }
    }

    /// `shifts` has how far each batch moves `value`. A pairing with few upsets shows little variance, so no interval
    /// is narrower than the `variance` of independent games would make it.
    fn around(&self, value: f64, shifts: impl Iterator<Item = f64>, variance: f64) -> Estimate {
        let Some(critical_value) = self.jackknife_critical_value else { return Estimate::without_interval(value) };
        let by_jackknife = critical_value * standard_error(shifts.map(|shift| shift * shift).sum(), self.batches);
        let if_independent = self.normal_critical_value * variance.max(0.0).sqrt();
        Estimate::around(value, by_jackknife.max(if_independent))
    }
}

/// The ratings of `players` who all met each other. None if the model cannot be fitted.
///
/// The distance between two tiers rests on the prior more than on the games. A mean over all players would pass that
/// error on to each of them. So the largest tier is rated by its own games and has a mean of 0, and the other
/// ratings are rough.
pub(crate) fn ratings(players: usize, pairings: &[PairResult], alpha: Alpha) -> Option<Vec<Rating>> {
    let whole = Model::fit(players, pairings)?;
    let rough = |strength: f64| Rating {
        elo: Estimate::without_interval(strength * ELO_PER_LOGIT),
        is_rough: true,
        known_above: Vec::new(),
    };

    let main_tier = whole.tiers().into_iter().min_by_key(|tier| Reverse(tier.len()))?;
    if main_tier.len() < 2 {
        return Some(whole.strengths.iter().copied().map(rough).collect());
    }
    let origin = main_tier.iter().map(|&player| whole.strengths[player]).sum::<f64>() / main_tier.len() as f64;
    let mut ratings: Vec<Rating> = whole.strengths.iter().map(|strength| rough(strength - origin)).collect();

    let pairings = pairings_within(&main_tier, pairings);
    for (&player, rating) in main_tier.iter().zip(Model::fit(main_tier.len(), &pairings)?.ratings(alpha)?) {
        let known_above = rating.known_above.iter().map(|&position| main_tier[position]).collect();
        ratings[player] = Rating { known_above, ..rating };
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

    /// Rates three players from the wins, of 1,010 a batch, of 0 against 1, 0 against 2, and 1 against 2.
    fn rate(wins: [u64; 3]) -> Vec<Estimate> {
        let wins = wins.map(|wins| Batches { sums: vec![wins; BATCHES], games: vec![1010; BATCHES] });
        let pairings = [
            PairResult { player: 0, opponent: 1, wins: &wins[0] },
            PairResult { player: 0, opponent: 2, wins: &wins[1] },
            PairResult { player: 1, opponent: 2, wins: &wins[2] },
        ];
        ratings(3, &pairings, Alpha::DEFAULT).unwrap().iter().map(|rating| rating.elo).collect()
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
