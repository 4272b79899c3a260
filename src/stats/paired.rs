//! Differences between rows that played the same games, by the method of batch means.

use super::skewed::{SkewedMean, Unseen};
use super::{Alpha, Estimate, Histogram, Interval, student};
use crate::experiment::Design;
use crate::game::Rules;
use crate::luck::Luck;
use crate::simulate::{BATCHES, BatchValue, Batches, Tally};

/// A sum of squared residuals below this is rounding error.
const NEGLIGIBLE_SQUARES: f64 = 1e-24;
/// With fewer games than this, the shortest and the longest say too little of what the next may take.
const MIN_GAMES_FOR_RANGE: u64 = 30;
/// A defence that keeps a bad layout for a while causes a run of upsets. Intervals allow for such a run that was not
/// seen, and that takes this share of a match, or this many games if that is less. Both were chosen by resampling.
const MAX_UNSEEN_SHARE: f64 = 0.3;
const MAX_UNSEEN_GAMES: f64 = 40.0;

/// The length of the unseen run of upsets that intervals allow for, in a match of this many `games`.
pub(super) fn unseen_run(games: u64) -> f64 {
    (MAX_UNSEEN_SHARE * games as f64).min(MAX_UNSEEN_GAMES)
}

/// The possible lengths of a solo game: from the fleet's cells, with no miss, to the whole board.
fn possible_shots(rules: &Rules) -> Interval {
    Interval { low: rules.ship_cells() as f64, high: rules.board.size() as f64 }
}

/// A row's mean, and each batch's residual from it.
#[derive(Debug, Clone)]
pub(crate) struct Sample {
    pub(super) mean: f64,
    /// Each batch's mean less the row's, weighted by the batch's share of the games. An empty batch has 0.
    pub(super) residuals: Box<[f64]>,
    pub(super) games: u64,
    /// The number of batches that hold a game.
    pub(super) batches: u64,
    /// The number of independent trials that the games are taken to be worth, if they show no variance.
    trials: f64,
    /// The lowest and the highest result that one game can have: a number of shots, or 0 and 1 for a loss and a win.
    pub(super) possible: Interval,
    /// The part of `possible` that a game is expected to stay in.
    range: Interval,
    /// How far from the mean a rare kind of game may lie, which the sample lacks.
    unseen: Unseen,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Difference {
    pub estimate: Estimate,
    /// The p-value, adjusted for multiple comparisons as the interval is.
    pub p: Option<f64>,
}

impl Sample {
    /// The wins of a match row. None if it has no games.
    pub fn of_matches(tally: &Tally, design: &Design, row: usize) -> Option<Self> {
        let games_per_unit = if design.batches_by_match() { design.size.games } else { 1 };
        let sample = Self::of_wins(&tally.batches, games_per_unit)?;
        let games_per_trial = if design.rows[row].remembers { unseen_run(design.size.games).max(1.0) } else { 1.0 };
        Some(Self { trials: tally.games() as f64 / games_per_trial, ..sample })
    }

    /// The sample of `wins`, which come in independent units of this many games.
    pub fn of_wins(wins: &Batches, games_per_unit: u64) -> Option<Self> {
        let sample = Self::new(wins, Interval::SHARES)?;
        // Any one game may go the other way, and a whole unit may lie one of its standard deviations from the mean.
        let of_whole_unit = sample.standard_deviation() * (games_per_unit as f64).sqrt();
        Some(Self { unseen: Unseen::either_way(of_whole_unit.max(1.0)), ..sample })
    }

    pub(super) fn of_solo_games(tally: &Tally, rules: &Rules) -> Option<Self> {
        let lengths = Histogram::new(&tally.game_lengths)?;
        let mut sample = Self::new(&tally.batches, possible_shots(rules))?.with_blunders(tally.may_blunder);
        sample.trials = lengths.games() as f64;
        if lengths.games() >= MIN_GAMES_FOR_RANGE && lengths.min() < lengths.max() {
            sample.range = Interval { low: lengths.min() as f64, high: lengths.max() as f64 };
        }
        Some(sample)
    }

    /// The mean of the solo games that this is the sample of. Their `tally` gives the variance exactly.
    pub(super) fn mean_shots(&self, tally: &Tally, alpha: Alpha) -> Option<Estimate> {
        Some(self.with_unseen_games(Histogram::new(&tally.game_lengths)?.mean(self.possible, alpha), alpha))
    }

    /// The sample of which nothing is known but its `batches`, and the values that are `possible`.
    pub fn new(batches: &Batches, possible: Interval) -> Option<Self> {
        let filled = batches.filled();
        let residuals = residuals(batches)?.collect();
        let sample = Self {
            mean: batches.mean()?,
            residuals,
            games: batches.count(),
            batches: filled,
            trials: filled as f64,
            possible,
            range: possible,
            unseen: Unseen::default(),
        };
        Some(Self { unseen: Unseen::either_way(sample.standard_deviation()), ..sample })
    }

    /// These solo games, of which each side may blunder or not. A blunder or a forfeit can be the worst game possible.
    pub fn with_blunders(self, [by_attack, by_defence]: [bool; 2]) -> Self {
        let blunders = Unseen {
            below: if by_defence { self.mean - self.possible.low } else { 0.0 },
            above: if by_attack { self.possible.high - self.mean } else { 0.0 },
        };
        Self { unseen: self.unseen.max(blunders), ..self }
    }

    /// The sample of some of the same games, whose `lengths` have the luck taken out.
    pub(super) fn with_adjusted_lengths(&self, lengths: &Batches<i64>) -> Option<Self> {
        let in_shots = |units: f64| units / Luck::SCALE as f64;
        Some(Self {
            // With little data, taking out the luck can overshoot what any game allows.
            mean: in_shots(lengths.mean()?).clamp(self.possible.low, self.possible.high),
            residuals: residuals(lengths)?.map(in_shots).collect(),
            games: lengths.count(),
            batches: lengths.filled(),
            trials: lengths.count() as f64,
            possible: self.possible,
            range: self.range,
            // A rare kind of game that no fit has seen keeps its luck.
            unseen: self.unseen,
        })
    }

    /// The average of the means of `samples`, of which there must be one or more. Their batches stay paired.
    pub fn average(samples: &[&Self]) -> Self {
        let weight = 1.0 / samples.len() as f64;
        let mut average = Self { mean: 0.0, residuals: vec![0.0; BATCHES].into(), ..samples[0].clone() };
        for sample in samples {
            average.mean += weight * sample.mean;
            for (sum, residual) in average.residuals.iter_mut().zip(&sample.residuals) {
                *sum += weight * residual;
            }
            average.games = average.games.min(sample.games);
            average.batches = average.batches.min(sample.batches);
            average.trials = average.trials.min(sample.trials);
            average.range = average.range.joined_with(sample.range);
            average.unseen = average.unseen.max(sample.unseen);
        }
        average
    }

    /// The same games, with no room for others that were not seen.
    pub(super) fn without_unseen(&self) -> Self {
        Self { unseen: Unseen::default(), ..self.clone() }
    }

    /// The same matches, counted from the other side.
    pub(super) fn complement(&self) -> Self {
        Self {
            mean: 1.0 - self.mean,
            residuals: self.residuals.iter().map(|residual| -residual).collect(),
            ..self.clone()
        }
    }

    /// The standard deviation of one game, if the games are independent.
    pub(super) fn standard_deviation(&self) -> f64 {
        (self.sum_of_squares() * self.games as f64).sqrt()
    }

    /// The number of batches over which the two can be compared.
    pub(super) fn batches_shared_with(&self, other: &Self) -> u64 {
        self.batches.min(other.batches)
    }

    fn paired_residuals(&self, other: &Self) -> impl Iterator<Item = (f64, f64)> {
        self.residuals.iter().copied().zip(other.residuals.iter().copied())
    }

    fn sum_of_squares(&self) -> f64 {
        self.residuals.iter().map(|residual| residual * residual).sum()
    }

    /// The correlation between the two rows' batches.
    pub(super) fn correlation(&self, other: &Self) -> f64 {
        let products: f64 = self.paired_residuals(other).map(|(a, b)| a * b).sum();
        let scale = (self.sum_of_squares() * other.sum_of_squares()).sqrt();
        if scale > 0.0 { products / scale } else { 0.0 }
    }

    /// The mean, with an interval from its batches.
    pub fn estimate(&self, alpha: Alpha) -> Estimate {
        let squares = self.sum_of_squares();
        if self.batches < 2 || squares <= 0.0 {
            return Estimate::without_interval(self.mean);
        }
        self.with_unseen_games(student::estimate(self.mean, squares, self.batches, alpha), alpha)
    }

    /// An `estimate` of the mean, with room for games that were not seen.
    fn with_unseen_games(&self, estimate: Estimate, alpha: Alpha) -> Estimate {
        self.unseen.allowed_in(estimate, self.games as f64, alpha).within(self.possible)
    }

    /// [`Self::estimate`], with room for skew too. The sample must have two batches or more.
    pub(super) fn skewed_estimate(&self, alpha: Alpha) -> Estimate {
        let mean = SkewedMean::new(self.mean, self.residuals.iter().copied(), self.batches, self.unseen, self.games);
        mean.estimate(alpha).within(self.possible)
    }

    /// The p-value of Student's t test that the two means are the same, unless rare games of any length could explain
    /// their difference. Both must have two batches or more.
    pub(super) fn p_of_same_mean(&self, other: &Self) -> f64 {
        let batches = self.batches_shared_with(other);
        let residuals = self.paired_residuals(other).map(|(a, b)| a - b);
        let unseen = Unseen::either_way((self.possible.high - other.mean).max(other.mean - self.possible.low));
        SkewedMean::new(self.mean - other.mean, residuals, batches, unseen, other.games).without_skew().p()
    }

    /// This mean minus the other, from the differences of the batches, with room for rare games.
    pub fn minus(&self, other: &Self, alpha: Alpha) -> Difference {
        let difference = self.mean - other.mean;
        let batches = self.batches_shared_with(other);
        if batches < 2 {
            return Difference { estimate: Estimate::without_interval(difference), p: None };
        }

        let residuals = || self.paired_residuals(other).map(|(a, b)| a - b);
        let squares: f64 = residuals().map(|residual| residual * residual).sum();
        let (estimate, p) = if squares <= NEGLIGIBLE_SQUARES {
            self.constant_difference(other, difference, alpha)
        } else {
            let unseen = self.unseen.minus(other.unseen);
            let mean = SkewedMean::new(difference, residuals(), batches, unseen, self.games.min(other.games));
            (mean.estimate(alpha), mean.p())
        };
        Difference { estimate: estimate.within(self.possible.minus(other.possible)), p: Some(alpha.adjust(p)) }
    }

    /// The estimate and the p-value where every batch differs by the same amount, so that there is no variance.
    ///
    /// The interval allows for the most frequent exception that could have stayed unseen, at the largest size that it
    /// could have. This is our own use of the rule of three.
    fn constant_difference(&self, other: &Self, difference: f64, alpha: Alpha) -> (Estimate, f64) {
        let trials = self.trials.min(other.trials);
        let largest_exception = self.range.joined_with(other.range).width();
        let unseen_rate = alpha.unseen_rate(trials);

        let with_exception = |exception: f64| difference + unseen_rate * (exception - difference);
        let interval = Interval { low: with_exception(-largest_exception), high: with_exception(largest_exception) };
        let p = if difference == 0.0 {
            1.0
        } else {
            libm::pow(largest_exception / (largest_exception + difference.abs()), trials)
        };
        (Estimate { value: difference, interval: Some(interval) }, p)
    }
}

/// Each batch's residual from the mean, weighted by its share of the games. None if there are no games.
fn residuals<T: BatchValue>(batches: &Batches<T>) -> Option<impl Iterator<Item = f64>> {
    let mean = batches.mean()?;
    let all_games = batches.count() as f64;
    let residual = move |(&sum, &games): (&T, &u64)| (sum.into() as f64 - games as f64 * mean) / all_games;
    Some(batches.sums.iter().zip(&batches.games).map(residual))
}
