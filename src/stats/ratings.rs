//! Bradley-Terry ratings on the Elo scale.

use super::{Alpha, Estimate, student};
use crate::simulate::{BATCHES, Batches};

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
/// Each pair is given this many games more, split evenly, so that no rating is infinite.
const PRIOR_GAMES: f64 = 1.0;

/// The games between two players, and the wins of the first.
pub(crate) struct Meeting<'a> {
    pub players: [usize; 2],
    pub wins: &'a Batches,
}

type Matrix = Vec<Vec<f64>>;

/// Inverts a positive definite matrix by Gauss-Jordan elimination.
fn inverse(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        let scale = 1.0 / std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        let pivot_row: Vec<f64> = matrix[pivot].iter().map(|entry| entry * scale).collect();
        for row in &mut matrix {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}

fn times(matrix: &Matrix, vector: &[f64]) -> Vec<f64> {
    matrix.iter().map(|row| row.iter().zip(vector).map(|(a, b)| a * b).sum()).collect()
}

struct Fit<'a> {
    meetings: &'a [Meeting<'a>],
    /// The wins and the games of each meeting, with the prior.
    totals: Vec<(f64, f64)>,
    strengths: Vec<f64>,
}

impl Fit<'_> {
    fn chance(&self, meeting: &Meeting) -> f64 {
        1.0 / (1.0 + libm::exp(self.strengths[meeting.players[1]] - self.strengths[meeting.players[0]]))
    }

    /// Each player's sum of `surplus`, which gives the first player's wins beyond those expected.
    fn surpluses(&self, surplus: impl Fn(usize, &Meeting) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.strengths.len()];
        for (index, meeting) in self.meetings.iter().enumerate() {
            let wins = surplus(index, meeting);
            sums[meeting.players[0]] += wins;
            sums[meeting.players[1]] -= wins;
        }
        sums
    }

    /// The covariance of strengths that sum to 0, were all games independent.
    fn covariance(&self) -> Matrix {
        let players = self.strengths.len();
        // Adding a constant pins down the mean, which the games leave open; it is taken off again below.
        let mut information = vec![vec![1.0; players]; players];
        for (meeting, (_, games)) in self.meetings.iter().zip(&self.totals) {
            let ([a, b], weight) = (meeting.players, games * self.chance(meeting) * (1.0 - self.chance(meeting)));
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                information[row][column] += sign * weight;
            }
        }
        let mut covariance = inverse(information);
        covariance.iter_mut().flatten().for_each(|entry| *entry -= 1.0 / (players * players) as f64);
        covariance
    }

    /// Newton's method, with short steps while it is far off.
    fn solve(&mut self) {
        for _ in 0..200 {
            let surpluses =
                self.surpluses(|index, meeting| self.totals[index].0 - self.totals[index].1 * self.chance(meeting));
            let step = times(&self.covariance(), &surpluses);
            let longest = step.iter().fold(0.0, |longest: f64, change| longest.max(change.abs()));
            self.strengths.iter_mut().zip(step).for_each(|(strength, change)| *strength += change / longest.max(1.0));
            if longest < 1e-10 {
                return;
            }
        }
    }
}

/// The ratings of `players` who all met, with a mean of 0.
///
/// Their intervals come from a jackknife over the batches of all meetings at once, with one Newton
/// step for each refit. A clean sweep has no spread to measure, so none is narrower than
/// independent games would make it.
pub(crate) fn ratings(players: usize, meetings: &[Meeting], risk: Alpha) -> Vec<Estimate> {
    let total = |meeting: &Meeting| {
        (meeting.wins.total() as f64 + PRIOR_GAMES / 2.0, meeting.wins.count() as f64 + PRIOR_GAMES)
    };
    let mut fit = Fit { meetings, totals: meetings.iter().map(total).collect(), strengths: vec![0.0; players] };
    fit.solve();
    let covariance = fit.covariance();
    let shares: Vec<f64> = meetings.iter().map(|meeting| meeting.wins.mean().unwrap_or(0.5)).collect();
    let (mut squares, mut batches) = (vec![0.0; players], 0);
    for batch in (0..BATCHES).filter(|&batch| meetings.iter().any(|meeting| meeting.wins.games[batch] > 0)) {
        let surplus = |index: usize, meeting: &Meeting| {
            meeting.wins.sums[batch] as f64 - meeting.wins.games[batch] as f64 * shares[index]
        };
        squares
            .iter_mut()
            .zip(times(&covariance, &fit.surpluses(surplus)))
            .for_each(|(sum, shift)| *sum += shift * shift);
        batches += 1;
    }
    let rating = |player: usize| {
        let half_width = || {
            let jackknife =
                student::reach(risk, batches - 1) * (squares[player] * batches as f64 / (batches - 1) as f64).sqrt();
            jackknife.max(student::normal_reach(risk) * covariance[player][player].max(0.0).sqrt())
        };
        Estimate::around(fit.strengths[player], (batches > 1).then(half_width)).mapped(0.0, ELO_PER_LOGIT)
    };
    (0..players).map(rating).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(results: [(usize, usize, u64); 3]) -> Vec<Estimate> {
        let wins = results.map(|(.., wins)| Batches { sums: vec![wins; BATCHES], games: vec![1010; BATCHES] });
        let meetings: Vec<_> =
            results.iter().zip(&wins).map(|(&(a, b, _), wins)| Meeting { players: [a, b], wins }).collect();
        ratings(3, &meetings, Alpha::DEFAULT)
    }

    #[test]
    fn odds_of_a_hundred_to_one_are_800_points() {
        let values: Vec<f64> =
            rate([(0, 1, 505), (0, 2, 1000), (1, 2, 1000)]).iter().map(|rating| rating.value).collect();
        assert!((values[0] - values[1]).abs() < 1e-6 && (values[0] - values[2] - 800.0).abs() < 0.1, "{values:?}");
        assert!(values.iter().sum::<f64>().abs() < 1e-6);
    }

    #[test]
    fn a_player_that_never_loses_has_a_finite_rating_and_an_interval() {
        let ratings = rate([(0, 1, 1010), (0, 2, 1010), (1, 2, 1010)]);
        assert!(ratings[0].value > ratings[1].value && ratings[1].value > ratings[2].value);
        assert!(ratings.iter().all(|rating| rating.value.abs() < 1e4 && rating.half_width().unwrap() > 1.0));
    }
}
