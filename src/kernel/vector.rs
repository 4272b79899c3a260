//! The SIMD kernels, for boards that fit a [`Narrow`] bitboard.
//!
//! A board is one byte for each of its up to 128 cells, which makes four *parts* of one 256-bit vector
//! each. Its sides are at most 12 long, so a gap can index a 16-byte table with one shuffle instruction.

use fearless_simd::{Bytes, Level, Select, Simd, SimdBase, SimdMask, i8x32, mask8x32, u8x16, u8x32, u16x16};

use super::gaps::{ObstacleShape, gap_to_edge, index_step};
use super::{BerthCounts, Engine, Obstacle, Weight, best_of, plain};
use crate::game::{Board, Direction, Narrow, Shot};

#[cfg(target_arch = "x86_64")]
type Isa = fearless_simd::Avx2;
#[cfg(target_arch = "aarch64")]
type Isa = fearless_simd::Neon;

const LANES: usize = 32;
const PARTS: usize = 4;
const CELLS: usize = LANES * PARTS;
/// The longest side of a narrow board.
const MAX_SIDE: u8 = 12;
/// A power of two above every [`ObstacleShape`] on a narrow board.
const SHAPES: usize = 32;

/// The SIMD engine. Having one proves that the processor has the instructions.
#[derive(Debug, Clone, Copy)]
pub(super) struct Vector(Isa);

/// A byte for each cell.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Plane([[u8; LANES]; PARTS]);

/// Each array of four is indexed by [`Direction`], so the two directions of an axis are next to each other.
pub(super) struct Gaps {
    current: [Plane; 4],
    /// The gaps with no cell blocked.
    unblocked: [Plane; 4],
    /// By an obstacle's shape.
    limits: Box<[[GapLimits; 4]; SHAPES]>,
}

/// Each cell's distance in one direction to an obstacle that starts at index [`CELLS`], or `u8::MAX` if it is not there.
///
/// Blocking takes the minimum of the gaps and a window of this table, whose offset moves the obstacle to its
/// place. A distance that wraps into another row is no less than that cell's gap to the edge, so it does no harm.
type GapLimits = [u8; 2 * CELLS];

fn gap_limits(board: Board, shape: ObstacleShape, direction: Direction) -> GapLimits {
    let mut limits = [u8::MAX; 2 * CELLS];
    let step_away = index_step(board, direction.opposite());
    for blocked in (CELLS..).step_by(board.stride(shape.orientation())).take(shape.length()) {
        for distance in 0..MAX_SIDE {
            if let Some(cell) = blocked.checked_add_signed(step_away * isize::from(distance))
                && let Some(limit) = limits.get_mut(cell)
            {
                *limit = distance.min(*limit);
            }
        }
    }
    limits
}

/// `distance − gap mod distance`, by distance and gap.
const TO_NEXT_MULTIPLE: [[u8; 16]; 32] = {
    let mut table = [[0; 16]; 32];
    let mut distance = 1;
    while distance < 32 {
        let mut gap = 0;
        while gap < 16 {
            table[distance][gap] = (distance - gap % distance) as u8;
            gap += 1;
        }
        distance += 1;
    }
    table
};

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn pdep(isa: Avx2, bits: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pdep_u64(bits, mask)
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn pext(isa: Avx2, bits: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pext_u64(bits, mask)
    }
);

/// The two words of a bitboard, since `pdep` and `pext` take one at a time.
#[cfg(target_arch = "x86_64")]
struct Words {
    low: u64,
    high: u64,
}

#[cfg(target_arch = "x86_64")]
impl Words {
    #[inline(always)]
    fn of(set: Narrow) -> Self {
        Self { low: set as u64, high: (set >> 64) as u64 }
    }

    #[inline(always)]
    fn join(self) -> Narrow {
        Narrow::from(self.low) | Narrow::from(self.high) << 64
    }
}

/// A 16-bit number for each cell of one part.
#[derive(Clone, Copy)]
struct Widened {
    /// Those of the cells at even indices.
    even: u16x16<Isa>,
    odd: u16x16<Isa>,
}

impl Widened {
    #[inline(always)]
    fn of(bytes: u8x32<Isa>) -> Self {
        let pairs: u16x16<Isa> = bytes.bitcast();
        Self { even: pairs & 0xff, odd: pairs >> 8 }
    }
}

/// The bitboard of the lanes that are set in `mask`, which belongs to `part`.
#[inline(always)]
fn cells_of(mask: mask8x32<Isa>, part: usize) -> Narrow {
    Narrow::from(mask.to_bitmask()) << (LANES * part)
}

impl Vector {
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return Level::new().as_avx2().map(Self);
        #[cfg(target_arch = "aarch64")]
        return Level::new().as_neon().map(Self);
    }

    #[inline(always)]
    fn load(self, bytes: &[u8; LANES]) -> u8x32<Isa> {
        u8x32::load_array_ref(self.0, bytes)
    }

    /// A table for `swizzle_dyn_within_blocks`, which looks up within each half of a vector.
    #[inline(always)]
    fn lookup_table(self, entries: &[u8; 16]) -> u8x32<Isa> {
        u8x32::block_splat(u8x16::load_array_ref(self.0, entries))
    }

    /// The lanes of `part` whose cells are in `set`.
    #[inline(always)]
    fn lanes_of(self, set: Narrow, part: usize) -> mask8x32<Isa> {
        mask8x32::from_bitmask(self.0, u64::from((set >> (LANES * part)) as u32))
    }

    /// The cells with the greatest score.
    #[inline(always)]
    fn best_cells(self, scores: &[u8x32<Isa>; PARTS]) -> Narrow {
        let lane_maxima = scores[0].max(scores[1]).max(scores[2].max(scores[3]));
        let maximum = u8x32::splat(self.0, lane_maxima.reduce_max());

        let mut best = 0;
        for (part, score) in scores.iter().enumerate() {
            best |= cells_of(score.simd_eq(maximum), part);
        }
        best
    }
}

impl Engine for Vector {
    type Bits = Narrow;
    type Gaps = Gaps;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[inline(always)]
    fn nth(self, set: Narrow, rank: usize) -> Shot<Narrow> {
        #[cfg(target_arch = "x86_64")]
        {
            // Both words are computed and one comes out 0, since a branch between them could not be predicted.
            let set = Words::of(set);
            let low_count = set.low.count_ones() as usize;
            let is_low = rank < low_count;
            let low = pdep(self.0, u64::from(is_low) << (rank & 63), set.low);
            let high = pdep(self.0, u64::from(!is_low) << (rank.wrapping_sub(low_count) & 63), set.high);

            let index = usize::from(!is_low) * 64 + (low | high).trailing_zeros() as usize;
            Shot { cell: crate::game::CellIndex::new(index), mask: Words { low, high }.join() }
        }
        #[cfg(target_arch = "aarch64")]
        plain::Plain::new(super::Backend::Fastest).nth(set, rank)
    }

    #[inline(always)]
    fn gather(self, set: Narrow, line: Narrow) -> u32 {
        #[cfg(target_arch = "x86_64")]
        {
            let set = Words::of(set);
            let line = Words::of(line);
            let low = pext(self.0, set.low, line.low);
            let high = pext(self.0, set.high, line.high);
            (low | high << line.low.count_ones()) as u32
        }
        #[cfg(target_arch = "aarch64")]
        plain::Plain::new(super::Backend::Fastest).gather(set, line)
    }

    #[inline(always)]
    fn scatter(self, bits: u32, line: Narrow) -> Narrow {
        #[cfg(target_arch = "x86_64")]
        {
            let line = Words::of(line);
            let low = pdep(self.0, u64::from(bits), line.low);
            let high = pdep(self.0, u64::from(bits) >> line.low.count_ones(), line.high);
            Words { low, high }.join()
        }
        #[cfg(target_arch = "aarch64")]
        plain::Plain::new(super::Backend::Fastest).scatter(bits, line)
    }

    fn new_gaps(self, board: Board) -> Gaps {
        let unblocked = Direction::ALL.map(|direction| {
            let mut plane = Plane([[0; LANES]; PARTS]);
            for (gap, cell) in plane.0.as_flattened_mut().iter_mut().zip(board.cells()) {
                *gap = gap_to_edge(board, cell, direction);
            }
            plane
        });
        let limits = std::array::from_fn(|shape| {
            Direction::ALL.map(|direction| gap_limits(board, ObstacleShape(shape), direction))
        });
        Gaps { current: unblocked, unblocked, limits: Box::new(limits) }
    }

    #[inline(always)]
    fn unblock_all(self, gaps: &mut Gaps) {
        gaps.current = gaps.unblocked;
    }

    #[inline(always)]
    fn block(self, gaps: &mut Gaps, obstacle: Obstacle) {
        // The two remainders change nothing, but save the bounds checks.
        let Gaps { current, limits, .. } = gaps;
        let limits = &limits[obstacle.shape.0 % SHAPES];
        let offset = CELLS - obstacle.start % CELLS;

        for (plane, limits) in current.iter_mut().zip(limits) {
            let (window, _) = limits[offset..].as_chunks::<LANES>();
            for (part, limits) in window[..PARTS].iter().enumerate() {
                self.load(&plane.0[part]).min(self.load(limits)).store_array(&mut plane.0[part]);
            }
        }
    }

    #[inline(always)]
    fn most_covered(self, gaps: &Gaps, berths: &BerthCounts, candidates: Narrow) -> Narrow {
        // The bytes may wrap along the way. A score still fits, being at most twice the fleet's 121 cells.
        let mut by_span = [0; 16];
        for (byte, &count) in by_span.iter_mut().zip(&berths.by_span) {
            *byte = count as u8;
        }
        let by_span = self.lookup_table(&by_span);

        let zero = u8x32::splat(self.0, 0);
        let mut scores = [zero; PARTS];
        for (part, score) in scores.iter_mut().enumerate() {
            for [backward, forward] in gaps.current.as_chunks::<2>().0 {
                let a = self.load(&backward.0[part]);
                let b = self.load(&forward.0[part]);
                *score += by_span.swizzle_dyn_within_blocks(a + b)
                    - by_span.swizzle_dyn_within_blocks(a)
                    - by_span.swizzle_dyn_within_blocks(b);
            }
        }

        // The best cells of the whole board usually include a candidate, which saves masking the scores.
        let best = self.best_cells(&scores) & candidates;
        if best != 0 {
            return best;
        }
        for (part, score) in scores.iter_mut().enumerate() {
            *score = self.lanes_of(candidates, part).select(*score, zero);
        }
        self.best_cells(&scores) & candidates
    }

    #[inline(always)]
    fn widest_gaps(self, gaps: &Gaps, distance: u8, candidates: Narrow) -> Narrow {
        let to_next_multiple = self.lookup_table(&TO_NEXT_MULTIPLE[usize::from(distance) % 32]);

        // These scores need 16 bits. Cells that are not candidates score 0.
        let zero = u16x16::splat(self.0, 0);
        let mut scores = [Widened { even: zero, odd: zero }; PARTS];
        let mut lane_maxima = zero;
        for (part, score) in scores.iter_mut().enumerate() {
            let is_candidate = self.lanes_of(candidates, part);
            for [backward, forward] in gaps.current.as_chunks::<2>().0 {
                let a = self.load(&backward.0[part]);
                let b = self.load(&forward.0[part]);
                let factor =
                    to_next_multiple.swizzle_dyn_within_blocks(a) + to_next_multiple.swizzle_dyn_within_blocks(b);

                let a = Widened::of(a);
                let b = Widened::of(b);
                let factor = Widened::of(is_candidate.select(factor, u8x32::splat(self.0, 0)));
                score.even += a.even * b.even * factor.even;
                score.odd += a.odd * b.odd * factor.odd;
            }
            lane_maxima = lane_maxima.max(score.even.max(score.odd));
        }
        let maximum = u16x16::splat(self.0, lane_maxima.reduce_max());

        // Mark the best cells with a byte each, to get back to one lane for each cell.
        let mut best = 0;
        for (part, score) in scores.iter().enumerate() {
            let even_marks = score.even.simd_eq(maximum).select(u16x16::splat(self.0, 0x00ff), zero);
            let odd_marks = score.odd.simd_eq(maximum).select(u16x16::splat(self.0, 0xff00), zero);
            let marks: u8x32<Isa> = (even_marks | odd_marks).bitcast();
            best |= cells_of(marks.simd_eq(u8::MAX), part);
        }
        best & candidates
    }

    #[inline(always)]
    fn heaviest<W: Weight>(self, weights: &[W], candidates: Narrow) -> Narrow {
        // The compiler vectorises these loops of constant length, for either type of weight.
        let mut maximum = weights[0];
        for &weight in &weights[..CELLS] {
            maximum = maximum.max(weight);
        }
        let mut marks = [[0; LANES]; PARTS];
        for (mark, &weight) in marks.as_flattened_mut().iter_mut().zip(&weights[..CELLS]) {
            *mark = if weight == maximum { u8::MAX } else { 0 };
        }

        let mut best = 0;
        for (part, marks) in marks.iter().enumerate() {
            best |= cells_of(self.load(marks).simd_eq(u8::MAX), part);
        }
        best &= candidates;
        if best != 0 { best } else { best_of(candidates, |cell| weights[cell.index()]) }
    }

    #[inline(always)]
    fn add_scaled<W: Weight>(self, weights: &mut [W], factors: &[i8], change: W) {
        // The copy tells the compiler that the factors do not overlap the weights, so it vectorises the scalar loop.
        let factors = factors.as_chunks::<CELLS>().0[0];
        plain::add_scaled(&mut weights[..CELLS], &factors, change);
    }

    #[inline(always)]
    fn raise<W: Weight>(self, weights: &mut [W], cells: Narrow, gain: W) {
        let one = i8x32::splat(self.0, 1);
        let zero = i8x32::splat(self.0, 0);
        let mut factors = [[0; LANES]; PARTS];
        for (part, factors) in factors.iter_mut().enumerate() {
            self.lanes_of(cells, part).select(one, zero).store_array(factors);
        }
        self.add_scaled(weights, factors.as_flattened(), gain);
    }
}
