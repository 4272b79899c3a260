//! Figures with as many digits as their intervals justify.

use crate::stats::{Estimate, Interval};

const PLACES_WITHOUT_INTERVAL: usize = 2;
const MAX_PLACES: f64 = 6.0;

/// The decimal places that show the first digit of an interval's half-width, or two digits if that is a 1.
pub(super) fn places(estimate: Estimate) -> usize {
    match estimate.half_width() {
        Some(half_width) if half_width > 0.0 => {
            // From 1.95 on, the half-width rounds to a 2.
            let exponent = (half_width / 1.95).log10().floor();
            (-exponent).clamp(0.0, MAX_PLACES) as usize
        }
        _ => PLACES_WITHOUT_INTERVAL,
    }
}

/// `number` to `places`, and never as minus zero.
pub(super) fn fixed(number: f64, places: usize) -> String {
    let text = format!("{number:.places$}");
    let is_zero = text.chars().all(|c| matches!(c, '-' | '0' | '.'));
    if is_zero { text.replace('-', "") } else { text }
}

/// `3.2 ± 0.2`. Of an uneven interval it gives the wider side.
pub(super) fn plus_minus(estimate: Estimate) -> String {
    let places = places(estimate);
    let value = fixed(estimate.value, places);
    match estimate.interval {
        Some(Interval { low, high }) => {
            let wider_side = (high - estimate.value).max(estimate.value - low);
            format!("{value} ± {}", fixed(wider_side, places))
        }
        None => value,
    }
}

/// A share from 0 to 1 as `50.9% (50.7% to 51.1%)`.
pub(super) fn percent(share: Estimate) -> String {
    let percentage = share.scaled(100.0);
    let text = |number| format!("{}%", fixed(number, places(percentage).max(1)));
    match percentage.interval {
        Some(Interval { low, high }) => format!("{} ({} to {})", text(percentage.value), text(low), text(high)),
        None => text(percentage.value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_follow_the_interval() {
        let shown = |value, half_width| plus_minus(Estimate::around(value, half_width));
        assert_eq!(shown(3.2345, 0.21), "3.2 ± 0.2");
        assert_eq!(shown(45.0678, 0.0171), "45.068 ± 0.017");
        assert_eq!(shown(-0.001, 0.05), "0.00 ± 0.05");
        assert_eq!(shown(61.5, 30.2), "62 ± 30");
    }
}
