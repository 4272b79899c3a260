//! The interval and the p-value of a mean that a few rare games may dominate, as they may once the luck is out,
//! or where two rows seldom differ.
//!
//! Student's t is too narrow for a sample that happens to hold few of them. So it is widened in two ways: for the
//! skew of the games that were seen, and for games of a kind that was not seen at all.
//!
//! Both formulas are our own. The first rests on the idea of a score interval (Wilson, 1927), which takes the variance
//! that would hold at the interval's end rather than at the estimate. The second rests on the rule of three.
//! `docs/statistics.md` describes them under "Rare games".

use super::{Alpha, Estimate, student};
use crate::luck::Luck;

/// Rounding the luck can move a mean by up to this much, however many games there are.
const ROUNDING_ERROR: f64 = 1.0 / Luck::SCALE as f64;

/// How far from the mean a kind of game that was never seen is taken to be, in each direction.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Unseen {
    pub below: f64,
    pub above: f64,
}

impl Unseen {
    pub fn either_way(distance: f64) -> Self {
        Self { below: distance, above: distance }
    }

    /// Widens `estimate`, which rests on this many `games`, to allow for such games.
    pub fn allowed_in(self, estimate: Estimate, games: f64, alpha: Alpha) -> Estimate {
        let rate = alpha.unseen_rate(games);
        estimate.widened_to(estimate.value - rate * self.below).widened_to(estimate.value + rate * self.above)
    }

    /// The further of the two in each direction.
    pub fn max(self, other: Self) -> Self {
        Self { below: self.below.max(other.below), above: self.above.max(other.above) }
    }

    /// The distances for this mean less the `other`. A long game of the other lowers the difference.
    pub fn minus(self, other: Self) -> Self {
        Self { below: self.below.max(other.above), above: self.above.max(other.below) }
    }
}

/// A mean, or a difference between two.
pub(super) struct SkewedMean {
    value: f64,
    degrees_of_freedom: u64,
    variance: f64,
    /// By how much the variance grows for each shot that the truth is away from `value`. If the rare games were
    /// more frequent than they seem, they would move the mean and add to the variance in this ratio.
    variance_per_shot: f64,
    unseen: Unseen,
    games: f64,
}

impl SkewedMean {
    /// `residuals` are those of `batches` batches, two or more, which hold `games` games.
    pub fn new(value: f64, residuals: impl Iterator<Item = f64>, batches: u64, unseen: Unseen, games: u64) -> Self {
        let mut squares = 0.0;
        let mut cubes = 0.0;
        for residual in residuals {
            squares += residual * residual;
            cubes += residual * residual * residual;
        }

        let error = student::standard_error(squares, batches);
        Self {
            value,
            degrees_of_freedom: batches - 1,
            variance: error * error + ROUNDING_ERROR * ROUNDING_ERROR,
            variance_per_shot: if squares > 0.0 { cubes.abs() / squares } else { 0.0 },
            unseen,
            games: games as f64,
        }
    }

    pub fn estimate(&self, alpha: Alpha) -> Estimate {
        // The half-width h solves h² = t² (variance + h × variance_per_shot).
        let t = student::critical_value(alpha, self.degrees_of_freedom);
        let shift = t * t * self.variance_per_shot / 2.0;
        let half_width = shift + (shift * shift + t * t * self.variance).sqrt();
        self.unseen.allowed_in(Estimate::around(self.value, half_width), self.games, alpha)
    }

    pub fn without_skew(self) -> Self {
        Self { variance_per_shot: 0.0, ..self }
    }

    /// The p-value against a true value of 0: the level at which [`Self::estimate`] just reaches 0.
    pub fn p(&self) -> f64 {
        let distance = self.value.abs();
        let t = distance / (self.variance + distance * self.variance_per_shot).sqrt();

        let exception = if self.value > 0.0 { self.unseen.below } else { self.unseen.above };
        let chance_of_unseen =
            if distance < exception { libm::pow(1.0 - distance / exception, self.games) } else { 0.0 };
        student::two_sided_p(t, self.degrees_of_freedom).max(chance_of_unseen)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn half_width(residuals: &[f64]) -> f64 {
        let mean = SkewedMean::new(0.0, residuals.iter().copied(), residuals.len() as u64, Unseen::default(), 1_000);
        mean.estimate(Alpha::DEFAULT).half_width().unwrap()
    }

    #[test]
    fn with_no_skew_the_interval_is_students() {
        // The standard error is √(6 × 6/5), and t is 2.5706.
        assert!((half_width(&[1.0, -1.0, 1.0, -1.0, 1.0, -1.0]) - 6.8976).abs() < 1e-3);
    }

    #[test]
    fn one_outlier_gets_about_the_score_interval_of_one_event() {
        let mut residuals = vec![-0.001; 1_000];
        residuals[0] = 0.999;

        // For a Poisson count of 1 that reaches up to 5.67.
        assert!((half_width(&residuals) - 4.67).abs() < 0.01);
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn p_is_below_the_level_just_when_the_interval_excludes_0(
            value in -3.0..3.0f64,
            residuals in prop::collection::vec(-0.1..0.2f64, 2..50),
            below in 0.0..50.0f64,
            above in 0.0..50.0f64,
        ) {
            let batches = residuals.len() as u64;
            let mean = SkewedMean::new(value, residuals.into_iter(), batches, Unseen { below, above }, 100);
            prop_assert_eq!(mean.p() < 0.05, mean.estimate(Alpha::DEFAULT).excludes(0.0));
        }
    }
}
