//! Sets of small numbers, such as the cells of one line, as the bits of a word.

/// The lowest `count` bits, for a `count` below 32.
#[inline(always)]
pub(crate) fn low_bits(count: u32) -> u32 {
    (1 << count) - 1
}

/// The positions of the bits of `word`, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(word: u32) -> SetBits {
    SetBits(word)
}

pub(crate) struct SetBits(u32);

impl Iterator for SetBits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}
