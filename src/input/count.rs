//! Counts as people type and read them.

use super::Decimal;
use crate::error::{Error, Result};

/// Reads `1000000`, `1_000_000`, `1e6`, `1M` or `2.5k`.
pub(crate) fn parse_count(typed: &str) -> Result<u64> {
    let text = typed.trim();
    let (number, factor) = match text.chars().last().map(|last| last.to_ascii_lowercase()) {
        Some('k') => (&text[..text.len() - 1], 1_000),
        Some('m') => (&text[..text.len() - 1], 1_000_000),
        Some('g' | 'b') => (&text[..text.len() - 1], 1_000_000_000),
        _ => (text, 1),
    };
    number.parse::<Decimal>().ok().and_then(|number| number.times(factor)?.to_u64()).ok_or_else(|| {
        Error::input(format!("`{typed}` is not a count"))
            .help("write a whole number such as 1000000, 1_000_000, 1e6 or 1M")
    })
}

/// `1234567` as `1,234,567`.
pub(crate) fn with_commas(count: impl ToString) -> String {
    let mut text = count.to_string();
    for at in (1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(at, ',');
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;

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
