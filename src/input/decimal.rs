//! Exact decimal numbers, so that 0.8 + 0.1 is labelled 0.9.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// A number with at most [`Decimal::PLACES`] decimal places.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Decimal(i128);

const UNIT: i128 = 10i128.pow(Decimal::PLACES);
/// Keeps sums and differences clear of overflow, and still holds any `u64`.
const MAX_DIGITS: i64 = 37;

impl Decimal {
    pub const PLACES: u32 = 17;
    pub const ZERO: Self = Self(0);

    pub const fn whole(number: i64) -> Self {
        Self(number as i128 * UNIT)
    }

    /// `number` rounded to `places`, unless it is not finite or far too large.
    pub fn rounded(number: f64, places: u32) -> Option<Self> {
        let shortest = number.to_string().parse::<Self>().ok().filter(|exact| exact.places() <= places);
        shortest.or_else(|| format!("{number:.*}", places as usize).parse().ok())
    }

    pub fn to_f64(self) -> f64 {
        // Parsing rounds once; dividing would round twice.
        self.to_string().parse().unwrap_or_default()
    }

    pub fn to_u64(self) -> Option<u64> {
        u64::try_from(self.0 / UNIT).ok().filter(|_| self.places() == 0)
    }

    /// The number of decimal places in the shortest spelling.
    pub fn places(self) -> u32 {
        (0..Self::PLACES).find(|places| self.0 % 10i128.pow(Self::PLACES - places) == 0).unwrap_or(Self::PLACES)
    }

    pub fn times(self, factor: u64) -> Option<Self> {
        self.0.checked_mul(factor.into()).map(Self)
    }

    /// How many whole `step`s lead from here towards `end`, and whether they land on it.
    pub fn steps_to(self, end: Self, step: Self) -> (i128, bool) {
        let distance = end.0 - self.0;
        (distance / step.0, distance % step.0 == 0)
    }

    pub fn after(self, steps: i128, step: Self) -> Self {
        Self(self.0 + steps * step.0)
    }
}

impl FromStr for Decimal {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let not_a_number = || {
            let error = Error::input(format!("`{typed}` is not a number"));
            if typed.contains(',') { error.help("write decimals with a point, and no commas") } else { error }
        };
        let text = typed.trim().replace('_', "").replace('−', "-").to_ascii_lowercase();
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        let exponent: i32 = exponent.parse().map_err(|_| not_a_number())?;
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = format!("{whole}{fraction}");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(not_a_number());
        }
        let significant = digits.trim_matches('0');
        if significant.is_empty() {
            return Ok(Self::ZERO);
        }
        let zeros = digits.len() - digits.trim_end_matches('0').len();
        let shift = i64::from(exponent) + i64::from(Self::PLACES) + zeros as i64 - fraction.len() as i64;
        if shift < 0 {
            return Err(Error::input(format!("`{typed}` has more than {} decimal places", Self::PLACES)));
        }
        if shift + significant.len() as i64 > MAX_DIGITS {
            return Err(Error::input(format!("`{typed}` is too large")));
        }
        let size = significant.parse::<i128>().map_err(|_| not_a_number())? * 10i128.pow(shift as u32);
        Ok(Self(if mantissa.starts_with('-') { -size } else { size }))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        write!(f, "{sign}{}", self.0.abs() / UNIT)?;
        match self.0.abs() % UNIT {
            0 => Ok(()),
            part => write!(f, ".{}", format!("{part:0>0$}", Self::PLACES as usize).trim_end_matches('0')),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;

    #[test]
    fn spellings_shorten() {
        for (typed, shortest) in [("1.0", "1"), ("+.50", "0.5"), ("1e3", "1000"), ("-2_5e-3", "-0.025"), ("-0", "0")] {
            assert_eq!(typed.parse::<Decimal>().unwrap().to_string(), shortest);
        }
        for typed in ["", "nan", "inf", "1e", "1e99", "1e-99", "0,5", "1.2.3", "--1"] {
            assert!(typed.parse::<Decimal>().is_err(), "{typed}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn what_is_printed_reads_back(text in "[-+]?[0-9_]{0,24}[.]?[0-9]{0,20}(e-?[0-9]{1,11})?|\\PC{0,8}") {
            if let Ok(number) = text.parse::<Decimal>() {
                prop_assert_eq!(number.to_string().parse::<Decimal>().unwrap(), number);
            }
        }
    }
}
