//! Sets of cells as bitboards: a `u128` for small boards, and an array of words for larger ones.

use std::fmt::Debug;
use std::hash::Hash;
use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

use super::{CellIndex, MAX_CELLS};

/// A set of cells. Bit n stands for the cell with index n.
pub(crate) trait Bits:
    Copy
    + Eq
    + Ord
    + Hash
    + Debug
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + 'static
{
    const EMPTY: Self;
    /// The number of 64-bit words that it takes.
    const WORDS: usize;

    /// The set that holds only `cell`.
    fn single(cell: CellIndex) -> Self;

    fn contains(self, cell: CellIndex) -> bool;

    fn count(self) -> usize;

    /// Removes and returns the first cell in reading order.
    fn pop(&mut self) -> Option<CellIndex>;

    /// The cell with `rank` cells before it. `rank` must be less than the set's size.
    fn nth(self, rank: usize) -> CellIndex;

    /// The set as words of 64 cells each.
    fn words(self) -> [u64; WORDS];

    /// The inverse of [`Self::words`]. Cells that this type cannot hold are dropped.
    fn from_words(words: [u64; WORDS]) -> Self;

    /// Adds `steps`, which must be below 64, to every cell's index.
    fn shift_forward(self, steps: usize) -> Self;

    /// Subtracts `steps`, which must be below 64, from every cell's index.
    fn shift_back(self, steps: usize) -> Self;

    /// Shifts the set so that index 0 lands on `cell`.
    fn moved_to(self, cell: CellIndex) -> Self;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    fn is_subset_of(self, other: Self) -> bool {
        (self & !other).is_empty()
    }

    /// This set, or `other` if this one is empty.
    #[inline(always)]
    fn or_else(self, other: Self) -> Self {
        if self.is_empty() { other } else { self }
    }

    /// The cells, in reading order.
    #[inline(always)]
    fn iter(mut self) -> impl Iterator<Item = CellIndex> + Clone {
        std::iter::from_fn(
            #[inline(always)]
            move || self.pop(),
        )
    }

    /// Visits the cells in reading order. For a large set, this is faster than a loop over [`Self::iter`].
    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(CellIndex)) {
        for (index, mut word) in self.words()[..Self::WORDS].iter().copied().enumerate() {
            while word != 0 {
                visit(CellIndex::new(index * 64 + word.trailing_zeros() as usize));
                word &= word - 1;
            }
        }
    }

    fn of(cells: impl IntoIterator<Item = CellIndex>) -> Self {
        cells.into_iter().fold(Self::EMPTY, |set, cell| set | Self::single(cell))
    }
}

/// A cell to fire at, as an index and as a one-cell set. Converting between the two would slow every shot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shot<B> {
    pub cell: CellIndex,
    pub mask: B,
}

/// The position of the set bit with `rank` set bits below it, by a binary search without branches.
///
/// Each step looks at the lower half of what is left. If that has too few set bits, it is shifted out:
///
/// ```text
/// 1101 0010, rank 2:  the lower half has 1 bit, so skip 4 positions and go on with rank 1
///     11 01, rank 1:  the lower half has 1 bit, so skip 2 more and go on with rank 0
///       1 1, rank 0:  the lower half has it, at position 6
/// ```
#[inline(always)]
fn nth_bit(mut word: u64, mut rank: usize) -> usize {
    let mut position = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let below = (word & ((1 << width) - 1)).count_ones() as usize;
        let skip = usize::from(rank >= below);
        rank -= below * skip;
        position += width * skip;
        word >>= width * skip;
    }
    position
}

/// The bitboard for the boards that [`Board::is_narrow`](super::Board::is_narrow) accepts.
pub(crate) type Narrow = u128;

impl Bits for Narrow {
    const EMPTY: Self = 0;
    const WORDS: usize = 2;

    #[inline(always)]
    fn single(cell: CellIndex) -> Self {
        1 << (cell.index() & 127)
    }

    #[inline(always)]
    fn contains(self, cell: CellIndex) -> bool {
        let half = select_unpredictable(cell.index() < 64, self as u64, (self >> 64) as u64);
        (half >> (cell.index() % 64)) & 1 == 1
    }

    #[inline(always)]
    fn count(self) -> usize {
        self.count_ones() as usize
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<CellIndex> {
        if *self == 0 {
            return None;
        }
        let first = CellIndex::new(self.trailing_zeros() as usize);
        *self &= *self - 1;
        Some(first)
    }

    #[inline(always)]
    fn nth(self, rank: usize) -> CellIndex {
        let low = self as u64;
        let high = (self >> 64) as u64;
        let low_count = low.count_ones() as usize;
        let (half, rank, offset) =
            select_unpredictable(rank < low_count, (low, rank, 0), (high, rank.wrapping_sub(low_count), 64));
        CellIndex::new(offset + nth_bit(half, rank))
    }

    #[inline(always)]
    fn words(self) -> [u64; WORDS] {
        let mut words = [0; WORDS];
        words[..2].copy_from_slice(&[self as u64, (self >> 64) as u64]);
        words
    }

    #[inline(always)]
    fn from_words(words: [u64; WORDS]) -> Self {
        Self::from(words[0]) | Self::from(words[1]) << 64
    }

    #[inline(always)]
    fn shift_forward(self, steps: usize) -> Self {
        self << (steps & 63)
    }

    #[inline(always)]
    fn shift_back(self, steps: usize) -> Self {
        self >> (steps & 63)
    }

    #[inline(always)]
    fn moved_to(self, cell: CellIndex) -> Self {
        self << (cell.index() & 127)
    }
}

pub(crate) const WORDS: usize = MAX_CELLS.div_ceil(64);

/// The bitboard for boards of up to 256 cells, such as 16x16. It fits one vector register.
pub(crate) type Medium = Words<4>;
/// The bitboard for any board.
pub(crate) type Wide = Words<WORDS>;

/// A bitboard of `N` words, with the first 64 cells in the first word.
#[derive(Debug, Clone, Copy, PartialOrd, Ord, Hash, PartialEq, Eq)]
pub(crate) struct Words<const N: usize>([u64; N]);

impl<const N: usize> Words<N> {
    /// `std::array::from_fn` is not always inlined, and would then lack the caller's vector instructions.
    #[inline(always)]
    fn from_fn(word_at: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; N];
        for (index, word) in words.iter_mut().enumerate() {
            *word = word_at(index);
        }
        Self(words)
    }

    /// The word at `index`, or 0 beyond either end.
    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

impl<const N: usize> Bits for Words<N> {
    const EMPTY: Self = Self([0; N]);
    const WORDS: usize = N;

    #[inline(always)]
    fn single(cell: CellIndex) -> Self {
        Self::from_fn(|word| u64::from(word == cell.index() / 64) << (cell.index() % 64))
    }

    #[inline(always)]
    fn contains(self, cell: CellIndex) -> bool {
        (self.word(cell.index() / 64) >> (cell.index() % 64)) & 1 == 1
    }

    #[inline(always)]
    fn count(self) -> usize {
        let mut count = 0;
        for word in self.0 {
            count += word.count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<CellIndex> {
        let (index, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let first = CellIndex::new(index * 64 + word.trailing_zeros() as usize);
        *word &= *word - 1;
        Some(first)
    }

    #[inline(always)]
    fn nth(self, mut rank: usize) -> CellIndex {
        for (index, word) in self.0.into_iter().enumerate() {
            match rank.checked_sub(word.count_ones() as usize) {
                Some(rest) => rank = rest,
                None => return CellIndex::new(index * 64 + nth_bit(word, rank)),
            }
        }
        CellIndex::default()
    }

    #[inline(always)]
    fn words(self) -> [u64; WORDS] {
        let mut words = [0; WORDS];
        words[..N].copy_from_slice(&self.0);
        words
    }

    #[inline(always)]
    fn from_words(words: [u64; WORDS]) -> Self {
        Self::from_fn(|i| words[i])
    }

    #[inline(always)]
    fn shift_forward(self, steps: usize) -> Self {
        Self::from_fn(|i| {
            // The carry is shifted in two parts, because a shift by 64 would overflow when `steps` is 0.
            let carry = self.word(i.wrapping_sub(1)) >> 1 >> (63 - steps);
            (self.0[i] << steps) | carry
        })
    }

    #[inline(always)]
    fn shift_back(self, steps: usize) -> Self {
        Self::from_fn(|i| {
            let carry = self.word(i + 1) << 1 << (63 - steps);
            (self.0[i] >> steps) | carry
        })
    }

    #[inline(always)]
    fn moved_to(self, cell: CellIndex) -> Self {
        let whole_words = cell.index() / 64;
        let moved = Self::from_fn(|i| self.word(i.wrapping_sub(whole_words)));
        moved.shift_forward(cell.index() % 64)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }
}

impl<const N: usize> BitAnd for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i] & other.0[i])
    }
}

impl<const N: usize> BitOr for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::from_fn(|i| self.0[i] | other.0[i])
    }
}

impl<const N: usize> Not for Words<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|i| !self.0[i])
    }
}

impl<const N: usize> BitAndAssign for Words<N> {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const N: usize> BitOrAssign for Words<N> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::btree_set;
    use proptest::prelude::proptest;

    use super::*;

    fn check_against_a_btree_set<B: Bits>(indices: &BTreeSet<usize>, steps: usize) {
        let build = |indices: &mut dyn Iterator<Item = usize>| B::of(indices.map(CellIndex::new));
        let set = build(&mut indices.iter().copied());

        assert_eq!(set.count(), indices.len());
        assert!((0..128).all(|index| set.contains(CellIndex::new(index)) == indices.contains(&index)));
        assert!(set.iter().map(CellIndex::index).eq(indices.iter().copied()));
        assert!((0..set.count()).map(|rank| set.nth(rank)).eq(set.iter()));
        assert_eq!(set.shift_forward(steps), build(&mut indices.iter().map(|index| index + steps)));
        assert_eq!(set.moved_to(CellIndex::new(steps)), set.shift_forward(steps));
        assert_eq!(set.shift_back(steps), build(&mut indices.iter().filter_map(|index| index.checked_sub(steps))));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn bitboards_are_sets(
            narrow in btree_set(0usize..101, 0..80),
            medium in btree_set(0usize..229, 0..150),
            wide in btree_set(0usize..676, 0..200),
            steps in 0usize..27,
        ) {
            check_against_a_btree_set::<Narrow>(&narrow, steps);
            check_against_a_btree_set::<Medium>(&medium, steps);
            check_against_a_btree_set::<Wide>(&wide, steps);
        }
    }
}
