//! The kernels in 256-bit vectors, for narrow boards: one byte a cell, four vectors a board.

use fearless_simd::{Bytes, Level, Select, Simd, SimdBase, SimdMask, i8x32, mask8x32, u8x16, u8x32, u16x16};

use super::plain::{best_of, gaps_to_the_edges};
use super::{BerthCounts, Engine, Obstacle, Weight};
use crate::game::{Board, CellIndex, Narrow, Orientation, Shot};

#[cfg(target_arch = "x86_64")]
type Unit = fearless_simd::Avx2;
#[cfg(target_arch = "aarch64")]
type Unit = fearless_simd::Neon;

#[derive(Debug, Clone, Copy)]
pub(super) struct Vector(Unit);

/// A byte for each cell.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Plane([[u8; 32]; 4]);

/// The gap in one direction that an obstacle leaves each cell, for an obstacle that starts at byte 128.
///
/// It is read from an offset to put the obstacle elsewhere. Where it wraps round into the next row,
/// it is no smaller than that cell's gap to the edge, and so changes nothing.
type Shadow = [u8; 256];

pub(super) struct Gaps {
    /// Up, down, left and right.
    now: [Plane; 4],
    unblocked: [Plane; 4],
    /// By an obstacle's shape.
    shadows: Box<[[Shadow; 4]; 32]>,
}

fn shadows(board: Board, length: usize, step: usize) -> [Shadow; 4] {
    let columns = isize::from(board.columns);
    [columns, -columns, 1, -1].map(|away| {
        let mut shadow = [u8::MAX; 256];
        for cell in (128..).step_by(step).take(length) {
            for distance in 0..12 {
                if let Some(gap) =
                    usize::checked_add_signed(cell, away * isize::from(distance)).and_then(|at| shadow.get_mut(at))
                {
                    *gap = distance.min(*gap);
                }
            }
        }
        shadow
    })
}

/// `distance − gap mod distance`, by distance and gap.
const LACKING: [[u8; 16]; 32] = {
    let mut table = [[0; 16]; 32];
    let mut entry = 16;
    while entry < 32 * 16 {
        let (distance, gap) = (entry / 16, entry % 16);
        table[distance][gap] = (distance - gap % distance) as u8;
        entry += 1;
    }
    table
};

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn deposit(unit: Avx2, bit: u64, word: u64) -> u64 {
        std::arch::x86_64::_pdep_u64(bit, word)
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn extract(unit: Avx2, word: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pext_u64(word, mask)
    }
);

impl Vector {
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return Level::new().as_avx2().map(Self);
        #[cfg(target_arch = "aarch64")]
        return Level::new().as_neon().map(Self);
    }

    #[inline(always)]
    fn load(self, plane: &Plane, part: usize) -> u8x32<Unit> {
        u8x32::load_array_ref(self.0, &plane.0[part])
    }

    #[inline(always)]
    fn table(self, entries: &[u8; 16]) -> u8x32<Unit> {
        u8x32::block_splat(u8x16::load_array_ref(self.0, entries))
    }

    #[inline(always)]
    fn lanes_of(self, set: Narrow, part: usize) -> mask8x32<Unit> {
        mask8x32::from_bitmask(self.0, u64::from((set >> (32 * part)) as u32))
    }

    #[inline(always)]
    fn greatest_bytes(self, scores: &[u8x32<Unit>; 4]) -> Narrow {
        let top = u8x32::splat(self.0, scores[0].max(scores[1]).max(scores[2].max(scores[3])).reduce_max());
        let mut best = 0;
        for (part, score) in scores.iter().enumerate() {
            best |= Narrow::from(score.simd_eq(top).to_bitmask()) << (32 * part);
        }
        best
    }

    /// The products of the even bytes of `a` and `b`, and those of the odd bytes.
    #[inline(always)]
    fn products(a: u8x32<Unit>, b: u8x32<Unit>) -> [u16x16<Unit>; 2] {
        let (a, b): (u16x16<Unit>, u16x16<Unit>) = (a.bitcast(), b.bitcast());
        [(a & 0xff) * (b & 0xff), (a >> 8) * (b >> 8)]
    }
}

impl Engine for Vector {
    type Bits = Narrow;
    type Gaps = Gaps;
    const IS_FAST: bool = true;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn nth(self, set: Narrow, rank: usize) -> Shot<Narrow> {
        #[cfg(target_arch = "x86_64")]
        {
            let in_low = (set as u64).count_ones() as usize;
            let is_low = rank < in_low;
            let low = deposit(self.0, u64::from(is_low) << (rank & 63), set as u64);
            let high = deposit(self.0, u64::from(!is_low) << (rank.wrapping_sub(in_low) & 63), (set >> 64) as u64);
            let spot = CellIndex::new(usize::from(!is_low) * 64 + (low | high).trailing_zeros() as usize);
            Shot { cell: spot, mask: Narrow::from(low) | Narrow::from(high) << 64 }
        }
        #[cfg(target_arch = "aarch64")]
        super::Plain::new().nth(set, rank)
    }

    #[inline(always)]
    fn gather(self, set: Narrow, line: Narrow) -> u32 {
        #[cfg(target_arch = "x86_64")]
        {
            let high = extract(self.0, (set >> 64) as u64, (line >> 64) as u64);
            (extract(self.0, set as u64, line as u64) | high << (line as u64).count_ones()) as u32
        }
        #[cfg(target_arch = "aarch64")]
        super::Plain::new().gather(set, line)
    }

    #[inline(always)]
    fn scatter(self, bits: u32, line: Narrow) -> Narrow {
        #[cfg(target_arch = "x86_64")]
        {
            let high = deposit(self.0, u64::from(bits) >> (line as u64).count_ones(), (line >> 64) as u64);
            Narrow::from(deposit(self.0, bits.into(), line as u64)) | Narrow::from(high) << 64
        }
        #[cfg(target_arch = "aarch64")]
        super::Plain::new().scatter(bits, line)
    }

    fn gaps(self, board: Board) -> Gaps {
        let mut unblocked = [Plane([[0; 32]; 4]); 4];
        for (direction, plane) in unblocked.iter_mut().enumerate() {
            let bytes = plane.0.as_flattened_mut().iter_mut();
            bytes.zip(board.cells()).for_each(|(byte, cell)| *byte = gaps_to_the_edges(board, cell)[direction]);
        }
        let shadows =
            std::array::from_fn(|shape| shadows(board, shape / 2, board.stride(Orientation::BOTH[shape % 2])));
        Gaps { now: unblocked, unblocked, shadows: Box::new(shadows) }
    }

    #[inline(always)]
    fn unblock_all(self, gaps: &mut Gaps) {
        gaps.now = gaps.unblocked;
    }

    #[inline(always)]
    fn block(self, gaps: &mut Gaps, obstacle: Obstacle) {
        let Gaps { now, shadows, .. } = gaps;
        let shadows = &shadows[obstacle.shape % 32];
        for (plane, shadow) in now.iter_mut().zip(shadows) {
            let shadow = shadow[128 - obstacle.start % 128..].as_chunks::<32>().0;
            for (part, shadow) in shadow[..4].iter().enumerate() {
                self.load(plane, part).min(u8x32::load_array_ref(self.0, shadow)).store_array(&mut plane.0[part]);
            }
        }
    }

    #[inline(always)]
    fn most_covered(self, gaps: &Gaps, berths: &BerthCounts, among: Narrow) -> Narrow {
        // Bytes may wrap on the way: the result is at most twice the fleet's 121 cells.
        let mut fit = [0; 16];
        for (byte, &count) in fit.iter_mut().zip(&berths.fit) {
            *byte = count as u8;
        }
        let fit = self.table(&fit);
        let zero = u8x32::splat(self.0, 0);
        let mut scores = [zero; 4];
        for (part, score) in scores.iter_mut().enumerate() {
            for axis in gaps.now.as_chunks::<2>().0 {
                let (a, b) = (self.load(&axis[0], part), self.load(&axis[1], part));
                *score += fit.swizzle_dyn_within_blocks(a + b)
                    - fit.swizzle_dyn_within_blocks(a)
                    - fit.swizzle_dyn_within_blocks(b);
            }
        }
        let best = self.greatest_bytes(&scores) & among;
        if best != 0 {
            return best;
        }
        for (part, score) in scores.iter_mut().enumerate() {
            *score = self.lanes_of(among, part).select(*score, zero);
        }
        self.greatest_bytes(&scores) & among
    }

    #[inline(always)]
    fn widest_gaps(self, gaps: &Gaps, distance: u8, among: Narrow) -> Narrow {
        let lacking = self.table(&LACKING[usize::from(distance) % 32]);
        let zero = u16x16::splat(self.0, 0);
        let (mut scores, mut top) = ([[zero; 2]; 4], zero);
        for (part, [even, odd]) in scores.iter_mut().enumerate() {
            let wanted = self.lanes_of(among, part);
            for axis in gaps.now.as_chunks::<2>().0 {
                let (a, b) = (self.load(&axis[0], part), self.load(&axis[1], part));
                let factor = lacking.swizzle_dyn_within_blocks(a) + lacking.swizzle_dyn_within_blocks(b);
                let [even_area, odd_area] = Self::products(a, b);
                let factor: u16x16<Unit> = wanted.select(factor, u8x32::splat(self.0, 0)).bitcast();
                *even += even_area * (factor & 0xff);
                *odd += odd_area * (factor >> 8);
            }
            top = top.max(even.max(*odd));
        }
        let top = u16x16::splat(self.0, top.reduce_max());
        let mut best = 0;
        for (part, [even, odd]) in scores.iter().enumerate() {
            let even = even.simd_eq(top).select(zero + 0x00ff, zero);
            let marks: u8x32<Unit> = (even | odd.simd_eq(top).select(zero + 0xff00, zero)).bitcast();
            best |= Narrow::from(marks.simd_eq(u8::MAX).to_bitmask()) << (32 * part);
        }
        best & among
    }

    #[inline(always)]
    fn heaviest<W: Weight>(self, weights: &[W], among: Narrow) -> Narrow {
        // Loops of a known length, which the compiler turns into vectors of either width of weight.
        let (mut top, mut marks, mut best) = (weights[0], [[0; 32]; 4], 0);
        for &weight in &weights[..128] {
            top = top.max(weight);
        }
        for (mark, &weight) in marks.as_flattened_mut().iter_mut().zip(&weights[..128]) {
            *mark = if weight == top { u8::MAX } else { 0 };
        }
        for (part, marks) in marks.iter().enumerate() {
            best |= Narrow::from(u8x32::load_array_ref(self.0, marks).simd_eq(u8::MAX).to_bitmask()) << (32 * part);
        }
        if best & among != 0 { best & among } else { best_of(among, |spot| weights[spot.index()]) }
    }

    #[inline(always)]
    fn add_wave<W: Weight>(self, weights: &mut [W], wave: &[i8], change: W) {
        // The copy tells the compiler that the two do not overlap.
        let wave = wave.as_chunks::<128>().0[0];
        super::Plain::<Narrow>::new().add_wave(&mut weights[..128], &wave, change);
    }

    #[inline(always)]
    fn raise<W: Weight>(self, weights: &mut [W], cells: Narrow, gain: W) {
        let mut wave = [[0; 32]; 4];
        for (part, strengths) in wave.iter_mut().enumerate() {
            self.lanes_of(cells, part).select(i8x32::splat(self.0, 1), i8x32::splat(self.0, 0)).store_array(strengths);
        }
        self.add_wave(weights, wave.as_flattened(), gain);
    }
}
