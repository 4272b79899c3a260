//! An axis that is always finite and never empty, whatever it is given.

use crate::export::numbers::fixed;
use crate::input::with_commas;

#[derive(Debug, Clone, Copy)]
pub(super) struct Scale {
    low: f64,
    high: f64,
}

impl Scale {
    /// Covers `values`, with `margin` times their range to spare at each end.
    pub fn covering(values: impl IntoIterator<Item = f64>, margin: f64) -> Self {
        let finite = values.into_iter().filter(|value| value.abs() < 1e100);
        let (low, high) = finite
            .fold(None, |ends: Option<(f64, f64)>, value| {
                Some(ends.map_or((value, value), |ends| (ends.0.min(value), ends.1.max(value))))
            })
            .unwrap_or((0.0, 1.0));
        let spare =
            if high - low > 1e-9 * high.abs().max(1e-3) { (high - low) * margin } else { (high.abs() * 0.05).max(1.0) };
        Self { low: low - spare, high: high + spare }
    }

    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// How far along `value` is, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub fn pixel(self, value: f64, from: i32, to: i32) -> f64 {
        f64::from(from) + self.share(value) * f64::from(to - from)
    }

    /// Round values with their labels: at least one, and at most about `most`.
    pub fn ticks(self, most: i32, only_whole: bool) -> Vec<(f64, String)> {
        let least = (self.high - self.low) / f64::from(most.max(3));
        let power = 10f64.powf(least.log10().floor());
        let step =
            [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power);
        let step = if only_whole { step.max(1.0) } else { step };
        let label = |value: f64| {
            if value >= 1e4 && step >= 1.0 {
                with_commas(fixed(value, 0))
            } else {
                fixed(value, (-(step * 1.001).log10().floor()).max(0.0) as usize)
            }
        };
        let multiples = (self.low / step - 1e-9).ceil() as i64..=(self.high / step + 1e-9).floor() as i64;
        multiples.map(|multiple| multiple as f64 * step).map(|value| (value, label(value))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_values_give_an_axis() {
        for values in
            [&[][..], &[f64::NAN, f64::INFINITY], &[0.0], &[45.0, 45.0], &[1e19, 1e19 + 1.0], &[-1e-12, 1e-12]]
        {
            let scale = Scale::covering(values.iter().copied(), 0.05);
            assert!(scale.share(1.0).is_finite() && (1..=7).contains(&scale.ticks(6, false).len()), "{values:?}");
        }
        let labels: Vec<String> =
            Scale::covering([0.8, 1.0], 0.0).ticks(3, false).into_iter().map(|tick| tick.1).collect();
        assert_eq!(labels, ["0.8", "0.9", "1.0"]);
    }
}
