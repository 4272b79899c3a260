//! Pure functions from tallies to estimates. `docs/statistics.md` gives the methods and their sources.

mod histogram;
mod paired;
mod proportion;
mod ratings;
mod sequential;
mod student;

pub(crate) use histogram::Histogram;
pub(crate) use paired::{Difference, Sample};
pub(crate) use proportion::{match_win_rate, solo_win_rate, wilson};
pub(crate) use ratings::{Meeting, ratings};
pub(crate) use sequential::{Decision, Schedule};

/// The chance that an interval misses.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Alpha(f64);

impl Alpha {
    pub const DEFAULT: Self = Self(0.05);

    /// The risk that each of `claims` may run, for all to hold at this one (Bonferroni).
    pub fn shared_by(self, claims: usize) -> Self {
        Self(self.0 / claims.max(1) as f64)
    }

    /// `p` adjusted, so that it is below 0.05 just where it is below this risk.
    fn adjust(self, p: f64) -> f64 {
        (p * Self::DEFAULT.0 / self.0).min(1.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    /// None where there is too little to tell.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    fn around(value: f64, half_width: Option<f64>) -> Self {
        Self { value, interval: half_width.map(|half| [value - half, value + half]) }
    }

    /// The ends of the interval, or the value twice.
    pub fn ends(self) -> [f64; 2] {
        self.interval.unwrap_or([self.value; 2])
    }

    pub fn half_width(self) -> Option<f64> {
        self.interval.map(|[low, high]| (high - low) / 2.0)
    }

    pub fn excludes(self, value: f64) -> bool {
        self.interval.is_some_and(|[low, high]| value < low || value > high)
    }

    /// The estimate of `offset + factor × this`.
    pub fn mapped(self, offset: f64, factor: f64) -> Self {
        let map = |value: f64| offset + factor * value;
        let ordered = |[low, high]: [f64; 2]| if factor < 0.0 { [map(high), map(low)] } else { [map(low), map(high)] };
        Self { value: map(self.value), interval: self.interval.map(ordered) }
    }
}
