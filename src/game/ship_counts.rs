//! A fleet, or a part of one, as a count of ships by length.

use super::{low_bits, set_bits};

/// A power of two above the longest ship. Indexing modulo this needs no bounds check.
const TABLE_LENGTH: usize = 32;

/// How many ships there are of each length.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShipCounts {
    by_length: [u8; TABLE_LENGTH],
    /// Bit n is set while there is a ship of length n.
    length_bits: u32,
}

impl ShipCounts {
    /// Counts the ships with these lengths.
    pub fn of(fleet: &[u8]) -> Self {
        let mut counts = Self::default();
        for &length in fleet {
            counts.add(length);
        }
        counts
    }

    pub fn add(&mut self, length: u8) {
        self.by_length[usize::from(length) % TABLE_LENGTH] += 1;
        self.length_bits |= 1 << length;
    }

    /// Removes one ship of `length`, if there is one.
    #[inline(always)]
    pub fn remove(&mut self, length: u8) {
        let count = &mut self.by_length[usize::from(length) % TABLE_LENGTH];
        *count = count.saturating_sub(1);
        self.length_bits &= !(u32::from(*count == 0) << length);
    }

    /// A copy with one ship of `length` fewer.
    #[inline(always)]
    pub fn without(mut self, length: u8) -> Self {
        self.remove(length);
        self
    }

    /// The number of ships of `length`.
    #[inline(always)]
    pub fn ships(&self, length: u8) -> u8 {
        self.by_length[usize::from(length) % TABLE_LENGTH]
    }

    /// The number of ships of all lengths.
    #[inline(always)]
    pub fn total(&self) -> usize {
        self.by_length.iter().map(|&ships| usize::from(ships)).sum()
    }

    /// Each length once, shortest first.
    #[inline(always)]
    pub fn lengths(&self) -> impl Iterator<Item = u8> + use<> {
        set_bits(self.length_bits).map(|length| length as u8)
    }

    /// Each length once, longest first.
    #[inline(always)]
    pub fn lengths_longest_first(&self) -> impl Iterator<Item = u8> + use<> {
        let length_bits = self.length_bits;
        (1..=self.longest()).rev().filter(move |&length| (length_bits >> length) & 1 == 1)
    }

    /// The shortest length, or 1 if there are no ships.
    #[inline(always)]
    pub fn shortest(&self) -> u8 {
        (self.length_bits.trailing_zeros() as u8 % 32).max(1)
    }

    /// The longest length, or 1 if there are no ships.
    #[inline(always)]
    pub fn longest(&self) -> u8 {
        self.longest_below(TABLE_LENGTH as u8 - 1)
    }

    /// The longest length below `bound`, or 1 if there is none.
    #[inline(always)]
    pub fn longest_below(&self, bound: u8) -> u8 {
        (self.length_bits & low_bits(bound.into()) | (1 << 1)).ilog2() as u8
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_is_listed_until_its_last_ship_is_removed() {
        let counts = ShipCounts::of(&[5, 3, 3, 2]).without(3);
        assert!(counts.lengths().eq([2, 3, 5]));
        assert!(counts.lengths_longest_first().eq([5, 3, 2]));

        let counts = counts.without(3).without(5);
        assert!(counts.lengths().eq([2]));
        assert_eq!((counts.shortest(), counts.longest()), (2, 2));
    }

    #[test]
    fn with_no_ships_the_shortest_and_longest_are_1() {
        let counts = ShipCounts::of(&[4]).without(4).without(4);
        assert_eq!(counts.lengths_longest_first().count(), 0);
        assert_eq!((counts.shortest(), counts.longest()), (1, 1));
    }
}
