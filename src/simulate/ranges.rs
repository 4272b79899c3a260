//! A set of units, kept as ranges.

use std::ops::Range;

use rangemap::RangeSet;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ranges(RangeSet<u64>);

impl Ranges {
    /// The set of the units in `ranges`.
    pub fn of(ranges: impl IntoIterator<Item = Range<u64>>) -> Self {
        Self(ranges.into_iter().filter(|range| !range.is_empty()).collect())
    }

    /// The ranges, in order. No two of them overlap or touch.
    pub fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().cloned()
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The number of units.
    pub fn count(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// The number after the last unit, or 0 if there is none.
    pub fn end(&self) -> u64 {
        self.0.last().map_or(0, |range| range.end)
    }

    /// Whether it is the first `count` units.
    pub fn is_first(&self, count: u64) -> bool {
        self.end() == count && self.count() == count
    }

    pub fn contains(&self, unit: u64) -> bool {
        self.0.contains(&unit)
    }

    /// The parts of `wanted` that are not here, in order.
    pub fn missing(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        self.0.gaps(&wanted).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn ranges_are_sets(units in vec(0u64..30, 0..40), from in 0u64..30, to in 0u64..35) {
            let mut ranges = Ranges::default();
            for &unit in &units {
                if !ranges.contains(unit) {
                    ranges.extend(Ranges::of(std::iter::once(unit..unit + 1)));
                }
            }

            let missing: Vec<u64> = ranges.missing(from..to).into_iter().flatten().collect();
            let expected: Vec<u64> = (from..to).filter(|unit| !units.contains(unit)).collect();
            prop_assert_eq!(ranges.missing(from..to).is_empty(), expected.is_empty());
            prop_assert_eq!(missing, expected);
            prop_assert!(ranges.iter().zip(ranges.iter().skip(1)).all(|(range, next)| range.end < next.start));
            prop_assert_eq!(ranges.count() as usize, (0..30).filter(|unit| units.contains(unit)).count());
        }
    }
}
