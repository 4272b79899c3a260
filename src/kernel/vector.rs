//! The kernels in 256-bit vectors, for narrow boards: one byte a cell, four vectors a board.

use fearless_simd::{Bytes, Level, Select, Simd, SimdBase, SimdMask, i32x8, mask8x32, u8x16, u8x32, u16x16};

use super::plain::{best_of, gaps_to_the_edges};
use super::{BerthCounts, Engine};
use crate::game::{Board, Cell, Narrow, Spot};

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

/// What blocking a cell of one row or column does to the gaps.
#[derive(Clone, Copy)]
struct Line {
    /// All ones outside the line.
    outside: Plane,
    /// How far each cell lies beyond the line, and before it. On the wrong side it is above 200.
    beyond: Plane,
    before: Plane,
}

pub(super) struct Gaps {
    /// Up, down, left and right.
    now: [Plane; 4],
    unblocked: [Plane; 4],
    rows: [Line; 12],
    columns: [Line; 12],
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
    type Gaps = Box<Gaps>;
    const IS_FAST: bool = true;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn nth(self, set: Narrow, rank: usize) -> Spot {
        #[cfg(target_arch = "x86_64")]
        {
            let (half, rank, offset) = crate::game::half_with(set, rank);
            Spot::new(offset + deposit(self.0, 1 << (rank & 63), half).trailing_zeros() as usize)
        }
        #[cfg(target_arch = "aarch64")]
        crate::game::Bits::nth(set, rank)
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

    fn gaps(self, board: Board) -> Box<Gaps> {
        let plane = |value: &dyn Fn(Cell) -> u8| {
            let mut plane = Plane([[0; 32]; 4]);
            plane.0.as_flattened_mut().iter_mut().zip(board.cells()).for_each(|(byte, cell)| *byte = value(cell));
            plane
        };
        let lines = |position: fn(Cell) -> u8| {
            std::array::from_fn(|line| Line {
                outside: plane(&|cell| if position(cell) == line as u8 { 0 } else { u8::MAX }),
                beyond: plane(&|cell| position(cell).wrapping_sub(line as u8)),
                before: plane(&|cell| (line as u8).wrapping_sub(position(cell))),
            })
        };
        let unblocked = std::array::from_fn(|direction| plane(&|cell| gaps_to_the_edges(board, cell)[direction]));
        Box::new(Gaps { now: unblocked, unblocked, rows: lines(Cell::row), columns: lines(Cell::column) })
    }

    #[inline(always)]
    fn unblock_all(self, gaps: &mut Box<Gaps>) {
        gaps.now = gaps.unblocked;
    }

    #[inline(always)]
    fn block(self, gaps: &mut Box<Gaps>, cell: Cell) {
        let Gaps { now, rows, columns, .. } = &mut **gaps;
        let (row, column) = (&rows[usize::from(cell.row())], &columns[usize::from(cell.column())]);
        let changes = [(&row.beyond, column), (&row.before, column), (&column.beyond, row), (&column.before, row)];
        for (plane, (distance, line)) in now.iter_mut().zip(changes) {
            for part in 0..4 {
                let to_the_block = self.load(distance, part) | self.load(&line.outside, part);
                self.load(plane, part).min(to_the_block).store_array(&mut plane.0[part]);
            }
        }
    }

    #[inline(always)]
    fn most_covered(self, gaps: &Box<Gaps>, berths: &BerthCounts, among: Narrow) -> Narrow {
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
    fn widest_gaps(self, gaps: &Box<Gaps>, distance: u8, among: Narrow) -> Narrow {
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
    fn heaviest(self, weights: &[i32], among: Narrow) -> Narrow {
        let unit = self.0;
        let eights = &weights.as_chunks::<8>().0[..16];
        let mut tops = [i32x8::splat(unit, i32::MIN); 4];
        for (index, eight) in eights.iter().enumerate() {
            tops[index % 4] = tops[index % 4].max(i32x8::load_array_ref(unit, eight));
        }
        let top = i32x8::splat(unit, tops[0].max(tops[1]).max(tops[2].max(tops[3])).reduce_max());
        let mut best = 0;
        for (part, four) in eights.as_chunks::<4>().0.iter().enumerate() {
            let low = unit.narrow_mask32x8(
                i32x8::load_array_ref(unit, &four[0]).simd_eq(top),
                i32x8::load_array_ref(unit, &four[1]).simd_eq(top),
            );
            let high = unit.narrow_mask32x8(
                i32x8::load_array_ref(unit, &four[2]).simd_eq(top),
                i32x8::load_array_ref(unit, &four[3]).simd_eq(top),
            );
            best |= Narrow::from(unit.narrow_mask16x16(low, high).to_bitmask()) << (32 * part);
        }
        if best & among != 0 { best & among } else { best_of(among, |spot| weights[spot.index()]) }
    }
}
