//! Bradley-Terry ratings on the Elo scale.
//!
//! nalgebra is built without `std`, which leaves out its processor-specific code. So the ratings
//! are the same on every machine.

use nalgebra::{DMatrix, DVector};

use super::paired::standard_error;
use super::{Alpha, Estimate, student};
use crate::simulate::{BATCHES, Batches};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Each pair is given this many extra games, split evenly, so that no rating is infinite.
const PRIOR_GAMES: f64 = 1.0;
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

impl PairResult<'_> {
    fn wins_with_prior(&self) -> f64 {
        self.wins.total() as f64 + PRIOR_GAMES / 2.0
    }

    fn games_with_prior(&self) -> f64 {
        self.wins.count() as f64 + PRIOR_GAMES
    }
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
            let residuals = pairings
                .iter()
                .map(|pairing| pairing.wins_with_prior() - pairing.games_with_prior() * model.win_chance(pairing));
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
            let weight = pairing.games_with_prior() * chance * (1.0 - chance);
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
}

/// The ratings of `players` who all met each other, with a mean of 0. None if the model cannot be fitted.
///
/// The intervals come from a jackknife over the batches of all pairings at once. A player that
/// wins every game has no variance to measure, so no interval is narrower than independent games
/// would make it.
pub(crate) fn ratings(players: usize, pairings: &[PairResult], alpha: Alpha) -> Option<Vec<Estimate>> {
    let model = Model::fit(players, pairings)?;
    let covariance = model.covariance()?;
    let shifts = model.jackknife_shifts(&covariance);
    let batches = shifts.len() as u64;

    let strength = |player: usize| {
        if batches < 2 {
            return Estimate::without_interval(model.strengths[player]);
        }
        let squares = shifts.iter().map(|shift| shift[player] * shift[player]).sum();
        let by_jackknife = student::critical_value(alpha, batches - 1) * standard_error(squares, batches);
        let if_independent = student::normal_critical_value(alpha) * covariance[(player, player)].max(0.0).sqrt();
        Estimate::around(model.strengths[player], by_jackknife.max(if_independent))
    };
    Some((0..players).map(|player| strength(player).scaled(ELO_PER_LOGIT)).collect())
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
        ratings(3, &pairings, Alpha::DEFAULT).unwrap()
    }

    #[test]
    fn odds_of_a_hundred_to_one_are_800_points() {
        let values: Vec<f64> = rate([505, 1000, 1000]).iter().map(|rating| rating.value).collect();
        assert!((values[0] - values[1]).abs() < 1e-6, "{values:?}");
        assert!((values[0] - values[2] - 800.0).abs() < 0.1, "{values:?}");
        assert!(values.iter().sum::<f64>().abs() < 1e-6);
    }

    #[test]
    fn a_player_that_never_loses_has_a_finite_rating_and_an_interval() {
        let ratings = rate([1010; 3]);
        assert!(ratings[0].value > ratings[1].value && ratings[1].value > ratings[2].value);
        assert!(ratings.iter().all(|rating| rating.value.abs() < 1e4 && rating.half_width().unwrap() > 1.0));
    }
}
