//! Sets of small numbers, such as the cells of one line, as the bits of a word.

/// The lowest `count` bits, for a `count` below 32.
#[inline(always)]
pub(crate) fn low_bits(count: u32) -> u32 {
    (1 << count) - 1
}

/// The positions of the bits of `word`, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut word: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let position = (word != 0).then_some(word.trailing_zeros() as usize)?;
            word &= word - 1;
            Some(position)
        },
    )
}
