//! Differences between rows that played the same games.

use super::{Alpha, Estimate, Histogram, student};
use crate::simulate::{BATCHES, Batches, Tally};

/// A row's mean, and how each batch pulls on it.
#[derive(Debug, Clone)]
pub(crate) struct Sample {
    pub mean: f64,
    /// None for a batch with no game.
    pulls: Box<[Option<f64>]>,
    /// The independent games or matches, or a lower bound on them.
    units: u64,
    /// The least and the most that a game gave.
    span: [f64; 2],
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Difference {
    pub estimate: Estimate,
    /// Adjusted as the interval is.
    pub p: Option<f64>,
}

impl Sample {
    pub fn of(tally: &Tally) -> Option<Self> {
        let span = Histogram::new(&tally.game_lengths)
            .map_or([0.0, 1.0], |games| [0, 100].map(|percent| games.percentile(percent) as f64));
        Self::new(&tally.batches, tally.done.count(), span)
    }

    pub fn new(batches: &Batches, units: u64, span: [f64; 2]) -> Option<Self> {
        let (mean, games) = (batches.mean()?, batches.count() as f64);
        let pull = |(&sum, &count): (&u64, &u64)| (count > 0).then(|| (sum as f64 - count as f64 * mean) / games);
        Some(Self { mean, pulls: batches.sums.iter().zip(&batches.games).map(pull).collect(), units, span })
    }

    pub(super) fn batches(&self) -> u64 {
        self.pulls.iter().flatten().count() as u64
    }

    fn sum_over_batches(&self, other: &Self, term: impl Fn(f64, f64) -> f64) -> f64 {
        (0..BATCHES).map(|batch| term(self.pulls[batch].unwrap_or(0.0), other.pulls[batch].unwrap_or(0.0))).sum()
    }

    /// How the two rows' results move together from game to game.
    pub(super) fn correlation(&self, other: &Self) -> f64 {
        let scale = (self.sum_over_batches(other, |a, _| a * a) * self.sum_over_batches(other, |_, b| b * b)).sqrt();
        if scale > 0.0 { self.sum_over_batches(other, |a, b| a * b) / scale } else { 0.0 }
    }

    fn interval(value: f64, squares: f64, batches: u64, risk: Alpha) -> (Estimate, f64) {
        let error = (squares * batches as f64 / (batches - 1) as f64).sqrt();
        (
            Estimate::around(value, Some(student::reach(risk, batches - 1) * error)),
            student::two_sided_p(value / error, batches - 1),
        )
    }

    /// The mean with an interval from its batches.
    pub fn estimate(&self, risk: Alpha) -> Estimate {
        match (self.batches(), self.sum_over_batches(self, |a, _| a * a)) {
            (batches @ 2.., squares) if squares > 0.0 => Self::interval(self.mean, squares, batches, risk).0,
            _ => Estimate::around(self.mean, None),
        }
    }

    /// This mean less the other, by Student's t on the differences of the batches.
    pub fn minus(&self, other: &Self, risk: Alpha) -> Difference {
        let (value, batches) = (self.mean - other.mean, self.batches().min(other.batches()));
        if batches < 2 {
            return Difference { estimate: Estimate::around(value, None), p: None };
        }
        let squares = self.sum_over_batches(other, |a, b| (a - b) * (a - b));
        let (estimate, p) = if squares > 1e-24 {
            Self::interval(value, squares, batches, risk)
        } else {
            self.without_spread(other, value, risk)
        };
        Difference { estimate, p: Some(risk.adjust(p)) }
    }

    /// Where every batch differs alike, all that can be said is how rare an exception must be to
    /// have stayed unseen (the rule of three), and how much one could weigh.
    fn without_spread(&self, other: &Self, value: f64, risk: Alpha) -> (Estimate, f64) {
        let (units, widest) = (
            self.units.min(other.units).max(self.batches().min(other.batches())) as f64,
            self.span[1].max(other.span[1]) - self.span[0].min(other.span[0]),
        );
        let rarest = 1.0 - libm::pow(risk.0, 1.0 / units);
        let interval = [-widest, widest].map(|exception| value + rarest * (exception - value));
        let p = if value == 0.0 { 1.0 } else { libm::pow(widest / (widest + value.abs()), units) };
        (Estimate { value, interval: Some(interval) }, p)
    }
}
