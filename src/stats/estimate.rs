//! A value with its confidence interval, and the interval's significance level.

/// The significance level: the chance that a confidence interval misses the truth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Alpha(pub(super) f64);

impl Alpha {
    /// The level of a 95% interval.
    pub const DEFAULT: Self = Self(0.05);

    /// The level for each of several `claims`, so that together they hold at this one (Bonferroni).
    pub fn shared_by(self, claims: usize) -> Self {
        Self(self.0 / claims.max(1) as f64)
    }

    /// [`Self::shared_by`] all pairs of this many `things`.
    pub fn shared_by_pairs(self, things: usize) -> Self {
        self.shared_by(things * things.saturating_sub(1) / 2)
    }

    /// The stricter of the two.
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    /// The upper bound on the rate of an event that none of this many `trials` showed.
    ///
    /// It solves (1 − rate)^trials = alpha. At 5% that is about 3 / trials, which is the rule of three.
    pub(super) fn unseen_rate(self, trials: f64) -> f64 {
        1.0 - libm::pow(self.0, 1.0 / trials)
    }

    /// Scales the p-value, so that it is below 0.05 exactly when it was below this level.
    pub(super) fn adjust(self, p: f64) -> f64 {
        (p * Self::DEFAULT.0 / self.0).min(1.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// The values that a share can have.
    pub const SHARES: Self = Self { low: 0.0, high: 1.0 };

    /// The interval with these two ends, in either order.
    pub fn between(a: f64, b: f64) -> Self {
        Self { low: a.min(b), high: a.max(b) }
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The range of a − b, for any a in this interval and any b in `other`.
    pub(super) fn minus(self, other: Self) -> Self {
        Self { low: self.low - other.high, high: self.high - other.low }
    }

    /// The smallest interval that holds both.
    pub(super) fn joined_with(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The largest absolute value in it.
    pub fn magnitude(self) -> f64 {
        self.high.max(-self.low)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    /// None where there is too little data for one.
    pub interval: Option<Interval>,
}

impl Estimate {
    pub fn without_interval(value: f64) -> Self {
        Self { value, interval: None }
    }

    /// `value ± half_width`.
    pub fn around(value: f64, half_width: f64) -> Self {
        Self { value, interval: Some(Interval { low: value - half_width, high: value + half_width }) }
    }

    /// The same with its interval cut to the values that are `possible`.
    pub(super) fn within(self, possible: Interval) -> Self {
        let cut = |Interval { low, high }| Interval { low: low.max(possible.low), high: high.min(possible.high) };
        Self { interval: self.interval.map(cut), ..self }
    }

    /// The same with its interval, if it has one, stretched to hold `value`.
    pub(super) fn widened_to(self, value: f64) -> Self {
        Self { interval: self.interval.map(|interval| interval.joined_with(Interval::between(value, value))), ..self }
    }

    /// The ends of the interval, or the value twice.
    pub fn ends(self) -> [f64; 2] {
        self.interval.map_or([self.value; 2], |Interval { low, high }| [low, high])
    }

    pub fn half_width(self) -> Option<f64> {
        self.interval.map(|interval| interval.width() / 2.0)
    }

    /// The distance from the value to the further end of the interval.
    pub fn reach(self) -> Option<f64> {
        self.interval.map(|Interval { low, high }| (self.value - low).max(high - self.value))
    }

    /// Whether there is an interval, and `value` lies outside it.
    pub fn excludes(self, value: f64) -> bool {
        self.interval.is_some_and(|Interval { low, high }| value < low || value > high)
    }

    /// Whether the whole interval lies above `value`.
    pub fn is_above(self, value: f64) -> bool {
        self.interval.is_some_and(|interval| interval.low > value)
    }

    /// Whether the whole interval lies below `value`.
    pub fn is_below(self, value: f64) -> bool {
        self.interval.is_some_and(|interval| interval.high < value)
    }

    /// This estimate, negated if its value is below 0.
    pub fn abs(self) -> Self {
        self.scaled(self.value.signum())
    }

    /// The estimate of `factor × this`.
    pub fn scaled(self, factor: f64) -> Self {
        self.map(|value| factor * value)
    }

    /// The same, with each end of its interval further out by `margin`.
    pub fn widened(self, margin: f64) -> Self {
        let interval = self.interval.map(|Interval { low, high }| Interval { low: low - margin, high: high + margin });
        Self { interval, ..self }
    }

    /// The estimate of `1 − this`, for a share.
    pub fn complement(self) -> Self {
        self.map(|value| 1.0 - value)
    }

    fn map(self, monotonic: impl Fn(f64) -> f64) -> Self {
        let interval = self.interval.map(|Interval { low, high }| Interval::between(monotonic(low), monotonic(high)));
        Self { value: monotonic(self.value), interval }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_negative_factor_swaps_the_ends() {
        let estimate = Estimate { value: 0.25, interval: Some(Interval { low: 0.125, high: 0.5 }) };

        assert_eq!(estimate.scaled(-8.0).ends(), [-4.0, -1.0]);
        assert_eq!(estimate.complement().ends(), [0.5, 0.875]);
        assert!(estimate.is_above(0.1) && !estimate.is_above(0.125));
        assert!(estimate.is_below(0.6) && !estimate.is_below(0.5));
    }
}
