//! Figures with as many digits as they deserve.

use crate::input::with_commas;
use crate::stats::Estimate;

/// The decimal places that show the first digit of an interval's half-width, or two if that is a 1.
pub(super) fn places(estimate: Estimate) -> usize {
    match estimate.half_width().filter(|&half| half > 0.0) {
        Some(half) => (-(half / 1.95).log10().floor()).clamp(0.0, 6.0) as usize,
        None => 2,
    }
}

/// `number` to `places`, and never as minus zero.
pub(super) fn fixed(number: f64, places: usize) -> String {
    let text = format!("{number:.places$}");
    text.strip_prefix('-').filter(|digits| digits.chars().all(|c| "0.".contains(c))).map_or(text.clone(), str::to_owned)
}

/// `3.2 ± 0.2`. Of an uneven interval it gives the wider side.
pub(crate) fn plus_minus(estimate: Estimate) -> String {
    let (places, value) = (places(estimate), estimate.value);
    match estimate.interval {
        Some([low, high]) => format!("{} ± {}", fixed(value, places), fixed((high - value).max(value - low), places)),
        None => fixed(value, places),
    }
}

/// `50.9% (50.7% to 51.1%)`.
pub(super) fn percent(share: Estimate) -> String {
    let share = share.mapped(0.0, 100.0);
    let text = |number| format!("{}%", fixed(number, places(share).max(1)));
    text(share.value)
        + &share.interval.map_or(String::new(), |[low, high]| format!(" ({} to {})", text(low), text(high)))
}

/// `1 game`, `2,000 games`, `3 matches`.
pub(crate) fn count_of(count: u64, noun: &str) -> String {
    let ending = if count == 1 {
        ""
    } else if noun.ends_with("ch") {
        "es"
    } else {
        "s"
    };
    format!("{} {noun}{ending}", with_commas(count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_follow_the_interval() {
        let shown =
            |value: f64, half: f64| plus_minus(Estimate { value, interval: Some([value - half, value + half]) });
        assert_eq!(shown(3.2345, 0.21), "3.2 ± 0.2");
        assert_eq!(shown(45.0678, 0.0171), "45.068 ± 0.017");
        assert_eq!(shown(-0.001, 0.05), "0.00 ± 0.05");
        assert_eq!(shown(61.5, 30.2), "62 ± 30");
    }
}
