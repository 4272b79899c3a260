//! The games between two players, and what they add to the sums over all players.

use nalgebra::{DMatrix, DVector};

use crate::simulate::Batches;

/// The games between two players, who are given by their indices.
pub(crate) struct PairResult<'a> {
    pub player: usize,
    pub opponent: usize,
    /// The wins of `player`.
    pub wins: &'a Batches,
}

impl PairResult<'_> {
    /// The share of the games that the player won, if `drawn_games` are added to them.
    pub(super) fn win_rate(&self, drawn_games: f64) -> f64 {
        (self.wins.total() as f64 + drawn_games / 2.0) / (self.wins.count() as f64 + drawn_games)
    }

    /// Adds a `share` of the games to the player's sum, and takes it from the opponent's.
    pub(super) fn add_share(&self, by_player: &mut DVector<f64>, share: f64) {
        by_player[self.player] += share;
        by_player[self.opponent] -= share;
    }

    /// Adds the `variance` of the player's win rate to the covariance matrix of all players' sums of win rates.
    pub(super) fn add_variance(&self, covariance: &mut DMatrix<f64>, variance: f64) {
        covariance[(self.player, self.player)] += variance;
        covariance[(self.opponent, self.opponent)] += variance;
        covariance[(self.player, self.opponent)] -= variance;
        covariance[(self.opponent, self.player)] -= variance;
    }
}
