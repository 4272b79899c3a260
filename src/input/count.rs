//! Parsing counts.

use super::Decimal;
use crate::error::{Error, Result};

/// Parses `1000000`, `1_000_000`, `1e6`, `1M` or `2.5k`.
///
/// # Errors
/// Unless it is a whole number, 0 or more.
pub fn parse_count(typed: &str) -> Result<u64> {
    let (number, factor) = split_suffix(typed.trim());
    let count = number.parse::<Decimal>().ok().and_then(|number| number.times(factor)?.to_u64());
    count.ok_or_else(|| {
        Error::input(format!("`{typed}` is not a count"))
            .help("write a whole number such as 1000000, 1_000_000, 1e6 or 1M")
    })
}

/// The text without its suffix, and the factor that the suffix stands for.
fn split_suffix(text: &str) -> (&str, u64) {
    let factor = match text.chars().last() {
        Some('k' | 'K') => 1_000,
        Some('m' | 'M') => 1_000_000,
        Some('g' | 'G' | 'b' | 'B') => 1_000_000_000,
        _ => return (text, 1),
    };
    (&text[..text.len() - 1], factor)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;
    use crate::words::with_commas;

    #[test]
    fn every_spelling_of_a_million() {
        for typed in ["1000000", "1_000_000", "1e6", "1M", " 1000k ", "0.001G"] {
            assert_eq!(parse_count(typed).unwrap(), 1_000_000);
        }
        for typed in ["-1", "1.5", "M", "1e30", "many"] {
            assert!(parse_count(typed).is_err(), "{typed}");
        }
        assert_eq!([999, 1000, 1_234_567].map(with_commas), ["999", "1,000", "1,234,567"]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn counts_read_back(count: u64, noise in "[0-9e._kMé-]{0,30}") {
            prop_assert_eq!(parse_count(&with_commas(count).replace(',', "_")).unwrap(), count);
            if let Ok(read) = parse_count(&noise) {
                prop_assert_eq!(parse_count(&read.to_string()).unwrap(), read);
            }
        }
    }
}
