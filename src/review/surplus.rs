//! Whether shots hit more often than their chances said.

use super::JudgedShot;
use crate::stats::Estimate;
use crate::strategy::Accuracy;

/// The standard errors on either side of a 99.9% interval. A contest asks the same of many players.
const Z: f64 = 3.3;
/// The share by which estimated chances may be off on average. On crowded boards they are about 5% too low.
const MAX_BIAS: f64 = 0.1;

/// A weighted sum of hits less their chances. Against uniform layouts its mean is 0, whatever the shooter does.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Surplus {
    sum: f64,
    variance: f64,
    /// The most that estimated chances may have added to the sum.
    bias: f64,
}

impl Surplus {
    pub fn of(shot: &JudgedShot, weight: f64) -> Self {
        let chance = shot.chance();
        let is_known = shot.chances.accuracy == Accuracy::Exact || chance == 1.0;
        Self {
            sum: (f64::from(shot.is_hit) - chance) * weight,
            variance: chance * (1.0 - chance) * weight.powi(2),
            bias: if is_known { 0.0 } else { MAX_BIAS * chance * weight },
        }
    }

    pub fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.variance += other.variance;
        self.bias += other.bias;
    }

    pub fn estimate(self) -> Estimate {
        Estimate::around(self.sum, Z * self.variance.sqrt() + self.bias)
    }
}
