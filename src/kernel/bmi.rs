//! The kernels that use x86's instructions for moving bits. `pext` packs the bits of a word that lie under a mask, and
//! `pdep` spreads low bits out under a mask:
//!
//! ```text
//! word   a b c d e f g h        bits   0 0 0 0 0 x y z
//! mask   0 1 0 0 1 0 0 1        mask   0 1 0 0 1 0 0 1
//! pext   0 0 0 0 0 b e h        pdep   0 x 0 0 y 0 0 z
//! ```
//!
//! They take one word at a time. Every word is worked on, since a branch to the right one could not be predicted.

use std::hint::select_unpredictable;

use fearless_simd::Avx2;

use crate::game::{Bits, CellIndex, Shot, WORDS};

fearless_simd::kernel!(
    #[inline(always)]
    fn pdep(isa: Avx2, bits: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pdep_u64(bits, mask)
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn pext(isa: Avx2, bits: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pext_u64(bits, mask)
    }
);

/// [`Engine::nth`](super::Engine::nth). Spreading a single bit out under the set finds the cell.
#[inline(always)]
pub(super) fn nth<B: Bits>(isa: Avx2, set: B, rank: usize) -> Shot<B> {
    let mut mask = [0; WORDS];
    let mut found = 0;
    let mut earlier_words = 0;
    let mut earlier_cells = 0;
    for (index, &word) in set.words()[..B::WORDS].iter().enumerate() {
        let rank_in_word = rank.wrapping_sub(earlier_cells);
        mask[index] = select_unpredictable(rank_in_word < 64, pdep(isa, 1 << (rank_in_word % 64), word), 0);
        found |= mask[index];
        earlier_words += usize::from(index > 0 && rank >= earlier_cells);
        earlier_cells += word.count_ones() as usize;
    }
    Shot { cell: CellIndex::new(64 * earlier_words + found.trailing_zeros() as usize), mask: B::from_words(mask) }
}

/// [`Engine::gather`](super::Engine::gather).
#[inline(always)]
pub(super) fn gather<B: Bits>(isa: Avx2, set: B, line: B) -> u32 {
    let mut bits = 0;
    let mut earlier_cells = 0;
    for (&word, &mask) in set.words().iter().zip(&line.words()[..B::WORDS]) {
        bits |= pext(isa, word, mask) << earlier_cells;
        earlier_cells += mask.count_ones();
    }
    bits as u32
}

/// [`Engine::scatter`](super::Engine::scatter).
#[inline(always)]
pub(super) fn scatter<B: Bits>(isa: Avx2, bits: u32, line: B) -> B {
    let mut words = line.words();
    let mut earlier_cells = 0;
    for word in &mut words[..B::WORDS] {
        let mask = *word;
        *word = pdep(isa, u64::from(bits) >> earlier_cells, mask);
        earlier_cells += mask.count_ones();
    }
    B::from_words(words)
}
