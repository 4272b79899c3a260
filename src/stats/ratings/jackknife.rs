//! How much the ratings would vary from run to run, by a one-step jackknife over the batches.

use nalgebra::{DMatrix, DVector};

use super::PairResult;
use crate::simulate::BATCHES;
use crate::stats::Alpha;
use crate::stats::student::{self, standard_error};

/// Whether the same batch of two pairings was played with the same random numbers.
#[derive(Debug, Clone, Copy)]
pub(crate) enum PairStreams {
    Shared,
    Own,
}

pub(super) struct Jackknife {
    /// The covariance of the players' strengths.
    covariance: DMatrix<f64>,
    /// The degrees of freedom of each player's variance.
    degrees_of_freedom: Vec<u64>,
}

impl Jackknife {
    /// `sensitivity` turns the players' residual win rates into shifts of their strengths. None with too few batches.
    pub fn new(pairings: &[PairResult], sensitivity: &DMatrix<f64>, streams: PairStreams) -> Option<Self> {
        match streams {
            PairStreams::Shared => Self::over_all_pairings(pairings, sensitivity),
            PairStreams::Own => Self::pairing_by_pairing(pairings, sensitivity),
        }
    }

    /// Leaves out one batch of every pairing at once.
    fn over_all_pairings(pairings: &[PairResult], sensitivity: &DMatrix<f64>) -> Option<Self> {
        let players = sensitivity.nrows();
        let mut by_batch = vec![DVector::zeros(players); BATCHES];
        for pairing in pairings {
            for (sums, residual) in by_batch.iter_mut().zip(residuals(pairing)) {
                pairing.add_share(sums, residual);
            }
        }

        let has_games = |&batch: &usize| pairings.iter().any(|pairing| pairing.wins.games[batch] > 0);
        let batches = (0..BATCHES).filter(has_games).count() as u64;
        if batches < 2 {
            return None;
        }

        let mut squares = DMatrix::zeros(players, players);
        for sums in &by_batch {
            let shift = sensitivity * sums;
            squares += &shift * shift.transpose();
        }
        let covariance = squares * standard_error(1.0, batches).powi(2);
        Some(Self { covariance, degrees_of_freedom: vec![batches - 1; players] })
    }

    /// Adds up the variances of independent pairings. That pools their degrees of freedom (Satterthwaite), so a few
    /// matches a pair are enough in a large tournament.
    fn pairing_by_pairing(pairings: &[PairResult], sensitivity: &DMatrix<f64>) -> Option<Self> {
        let players = sensitivity.nrows();
        let mut of_wins = DMatrix::zeros(players, players);
        let mut uncertainties = vec![0.0; players];
        let mut fewest_batches = u64::MAX;
        for pairing @ &PairResult { player, opponent, .. } in pairings {
            let batches = pairing.wins.filled();
            if batches < 2 {
                return None;
            }
            fewest_batches = fewest_batches.min(batches);

            let variance =
                standard_error(residuals(pairing).map(|residual| residual * residual).sum(), batches).powi(2);
            pairing.add_variance(&mut of_wins, variance);
            for (rated, uncertainty) in uncertainties.iter_mut().enumerate() {
                let share = variance * (sensitivity[(rated, player)] - sensitivity[(rated, opponent)]).powi(2);
                *uncertainty += share * share / (batches - 1) as f64;
            }
        }

        let covariance = sensitivity * of_wins * sensitivity;
        let degrees_of_freedom = |(player, uncertainty): (usize, &f64)| {
            // Without any variance the quotient is not a number, which becomes 0.
            let pooled = (covariance[(player, player)].powi(2) / uncertainty).round() as u64;
            pooled.max(fewest_batches - 1)
        };
        let degrees_of_freedom = uncertainties.iter().enumerate().map(degrees_of_freedom).collect();
        Some(Self { covariance, degrees_of_freedom })
    }

    /// The half-width of the interval of the player's strength.
    pub fn half_width(&self, player: usize, alpha: Alpha) -> f64 {
        let error = self.covariance[(player, player)].max(0.0).sqrt();
        student::critical_value(alpha, self.degrees_of_freedom[player]) * error
    }
}

/// For each batch, how many more games the pairing's player won than its win rate says, as a share of all its games.
fn residuals(pairing: &PairResult) -> impl Iterator<Item = f64> {
    let win_rate = pairing.win_rate(0.0);
    let all_games = pairing.wins.count() as f64;
    let batches = pairing.wins.sums.iter().zip(&pairing.wins.games);
    batches.map(move |(&wins, &games)| (wins as f64 - games as f64 * win_rate) / all_games)
}
