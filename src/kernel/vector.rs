//! The SIMD kernels, for boards of every size.
//!
//! A *plane* has one byte for each cell in reading order, and is cut into *parts* of one 256-bit vector each. A gap is
//! below 32, so it can index a table that is held in one vector.

use std::marker::PhantomData;

use fearless_simd::{Bytes, Level, Select, Simd, SimdBase, SimdMask, i8x32, mask8x32, u8x16, u8x32, u16x16};

#[cfg(target_arch = "x86_64")]
use super::bmi;
use super::gaps::{ObstacleShape, gap_to_edge, index_step};
use super::{Backend, BerthCounts, Engine, EngineTask, Obstacle, Weight, best_of, plain};
use crate::game::{Bits, Board, CellIndex, Direction, MAX_CELLS, Medium, Narrow, WORDS, Wide};

#[cfg(target_arch = "x86_64")]
type Isa = fearless_simd::Avx2;
#[cfg(target_arch = "aarch64")]
type Isa = fearless_simd::Neon;

/// The cells of one part.
const LANES: usize = 32;

/// None unless the processor has the instructions of these kernels.
pub(super) fn detect() -> Option<Isa> {
    #[cfg(target_arch = "x86_64")]
    return Level::new().as_avx2();
    #[cfg(target_arch = "aarch64")]
    return Level::new().as_neon();
}

/// Runs `task` with the smallest engine that holds `board`.
pub(super) fn run<T: EngineTask>(isa: Isa, board: Board, task: T) -> T::Output {
    if board.is_narrow() {
        task.with(Vector::<Narrow, 4>(isa, PhantomData))
    } else if board.size() <= 8 * LANES {
        task.with(Vector::<Medium, 8>(isa, PhantomData))
    } else {
        task.with(Vector::<Wide, { MAX_CELLS.div_ceil(LANES) }>(isa, PhantomData))
    }
}

/// The SIMD engine for bitboards of type `B`, and planes of this many `PARTS`.
#[derive(Debug, Clone, Copy)]
struct Vector<B, const PARTS: usize>(Isa, PhantomData<B>);

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Plane<const PARTS: usize>([[u8; LANES]; PARTS]);

/// Each array of four is indexed by [`Direction`], so the two directions of an axis are next to each other.
struct Gaps<const PARTS: usize> {
    current: [Plane<PARTS>; 4],
    /// The gaps with no cell blocked.
    unblocked: [Plane<PARTS>; 4],
    /// By an obstacle's shape.
    limits: Vec<[GapLimits<PARTS>; 4]>,
}

/// Two planes, with an obstacle at the start of the second. Each cell has its distance to the obstacle in one
/// direction, or `u8::MAX` if the obstacle is not that way.
///
/// Blocking takes the minimum of the gaps and a window of this table, whose offset moves the obstacle to its place.
/// Here the third cell of a board that is four wide is blocked, and the gaps are those to the left:
///
/// ```text
/// limits    - - - - - - 0 1 | 2 3 - -
/// gaps              1 2 3 4 | 1 2 3 4
/// minimum           1 2 0 1 | 1 2 3 4
/// ```
///
/// A distance that runs on into the next row is no less than that cell's gap to the edge, so it does no harm.
type GapLimits<const PARTS: usize> = [[[u8; LANES]; PARTS]; 2];

fn gap_limits<const PARTS: usize>(board: Board, shape: ObstacleShape, direction: Direction) -> GapLimits<PARTS> {
    let mut planes = [[[u8::MAX; LANES]; PARTS]; 2];
    let limits = planes.as_flattened_mut().as_flattened_mut();
    let step_away = index_step(board, direction.opposite());
    for blocked in (PARTS * LANES..).step_by(board.stride(shape.orientation())).take(shape.length()) {
        for distance in 0..board.columns.max(board.rows) {
            if let Some(cell) = blocked.checked_add_signed(step_away * isize::from(distance))
                && let Some(limit) = limits.get_mut(cell)
            {
                *limit = distance.min(*limit);
            }
        }
    }
    planes
}

/// `distance − gap mod distance`, by distance and gap.
const TO_NEXT_MULTIPLE: [[u8; 32]; 32] = {
    let mut table = [[0; 32]; 32];
    let mut distance = 1;
    while distance < 32 {
        let mut gap = 0;
        while gap < 32 {
            table[distance][gap] = (distance - gap % distance) as u8;
            gap += 1;
        }
        distance += 1;
    }
    table
};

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

/// Adds the lanes that are set in `mask`, which belongs to `part`, to the `words` of a bitboard.
#[inline(always)]
fn add_cells(words: &mut [u64; WORDS], part: usize, mask: mask8x32<Isa>) {
    words[part / 2] |= mask.to_bitmask() << (LANES * (part % 2));
}

impl<B: Bits, const PARTS: usize> Vector<B, PARTS> {
    /// A narrow board has no side over 12, and one block of 128 weights.
    const IS_NARROW: bool = B::WORDS == Narrow::WORDS;

    #[inline(always)]
    fn load(self, bytes: &[u8; LANES]) -> u8x32<Isa> {
        u8x32::load_array_ref(self.0, bytes)
    }

    /// A table for [`Self::look_up`].
    #[inline(always)]
    fn table(self, entries: &[u8; LANES]) -> u8x32<Isa> {
        if Self::IS_NARROW { u8x32::block_splat(u8x16::from_slice(self.0, &entries[..16])) } else { self.load(entries) }
    }

    /// Indices below 16, as on a narrow board, take one instruction, and the others several.
    #[inline(always)]
    fn look_up(table: u8x32<Isa>, indices: u8x32<Isa>) -> u8x32<Isa> {
        if Self::IS_NARROW { table.swizzle_dyn_within_blocks(indices) } else { table.swizzle_dyn(indices) }
    }

    /// The lanes of `part` whose cells are in the `words` of a bitboard.
    #[inline(always)]
    fn lanes_of(self, words: &[u64; WORDS], part: usize) -> mask8x32<Isa> {
        mask8x32::from_bitmask(self.0, u64::from((words[part / 2] >> (LANES * (part % 2))) as u32))
    }

    /// The number of weights to go through. On a narrow board it is a constant, so that the loops are unrolled.
    #[inline(always)]
    fn weight_count<W>(weights: &[W]) -> usize {
        if Self::IS_NARROW { PARTS * LANES } else { weights.len().min(PARTS * LANES) }
    }

    /// The cells with the greatest score.
    #[inline(always)]
    fn best_cells(self, scores: &[u8x32<Isa>; PARTS]) -> B {
        let mut lane_maxima = scores[0];
        for &score in scores {
            lane_maxima = lane_maxima.max(score);
        }
        // The compiler finds a quicker instruction for this loop than `reduce_max` uses.
        let mut maximum = 0;
        for lane in lane_maxima.to_array() {
            maximum = lane.max(maximum);
        }
        let maximum = u8x32::splat(self.0, maximum);

        let mut best = [0; WORDS];
        for (part, score) in scores.iter().enumerate() {
            add_cells(&mut best, part, score.simd_eq(maximum));
        }
        B::from_words(best)
    }
}

impl<B: Bits, const PARTS: usize> Engine for Vector<B, PARTS> {
    type Bits = B;
    type Gaps = Gaps<PARTS>;
    const BACKEND: Backend = Backend::Fastest;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.vectorize(work)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn nth(self, set: B, rank: usize) -> crate::game::Shot<B> {
        bmi::nth(self.0, set, rank)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn gather(self, set: B, line: B) -> u32 {
        bmi::gather(self.0, set, line)
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn scatter(self, bits: u32, line: B) -> B {
        bmi::scatter(self.0, bits, line)
    }

    fn new_gaps(self, board: Board) -> Gaps<PARTS> {
        let unblocked = Direction::ALL.map(|direction| {
            let mut plane = Plane([[0; LANES]; PARTS]);
            for (gap, cell) in plane.0.as_flattened_mut().iter_mut().zip(board.cells()) {
                *gap = gap_to_edge(board, cell, direction);
            }
            plane
        });
        let limits_of = |shape| Direction::ALL.map(|direction| gap_limits(board, shape, direction));
        Gaps { current: unblocked, unblocked, limits: ObstacleShape::all_on(board).map(limits_of).collect() }
    }

    #[inline(always)]
    fn unblock_all(self, gaps: &mut Gaps<PARTS>) {
        gaps.current = gaps.unblocked;
    }

    #[inline(always)]
    fn copy_gaps(self, from: &Gaps<PARTS>, to: &mut Gaps<PARTS>) {
        to.current = from.current;
    }

    #[inline(always)]
    fn block(self, gaps: &mut Gaps<PARTS>, obstacle: Obstacle) {
        // The remainder changes nothing, but saves the bounds checks.
        let offset = PARTS * LANES - obstacle.start % (PARTS * LANES);
        let Gaps { current, limits, .. } = gaps;

        for (plane, limits) in current.iter_mut().zip(&limits[obstacle.shape.0]) {
            let (window, _) = limits.as_flattened().as_flattened()[offset..].as_chunks::<LANES>();
            for (part, limits) in window[..PARTS].iter().enumerate() {
                self.load(&plane.0[part]).min(self.load(limits)).store_array(&mut plane.0[part]);
            }
        }
    }

    #[inline(always)]
    fn gaps_of(self, gaps: &Gaps<PARTS>, cell: CellIndex) -> [u8; 4] {
        let mut of_cell = [0; 4];
        for (gap, plane) in of_cell.iter_mut().zip(&gaps.current) {
            *gap = plane.0.as_flattened()[cell.index() % (PARTS * LANES)];
        }
        of_cell
    }

    #[inline(always)]
    fn most_covered(self, gaps: &Gaps<PARTS>, berths: &BerthCounts, candidates: B) -> B {
        // On a narrow board a count always fits a byte, being at most twice the fleet's 121 cells.
        if !Self::IS_NARROW && berths.max_count > u8::MAX.into() {
            let planes = gaps.current.each_ref().map(|plane| plane.0.as_flattened());
            return plain::most_covered(planes, berths, candidates);
        }

        let by_span = self.table(&berths.by_span);
        let zero = u8x32::splat(self.0, 0);
        let mut scores = [zero; PARTS];
        for (part, score) in scores.iter_mut().enumerate() {
            for [backward, forward] in gaps.current.as_chunks::<2>().0 {
                let a = self.load(&backward.0[part]);
                let b = self.load(&forward.0[part]);
                *score += Self::look_up(by_span, a + b) - Self::look_up(by_span, a) - Self::look_up(by_span, b);
            }
        }

        // The best cells of the whole board usually include a candidate, which saves masking the scores.
        let best = self.best_cells(&scores) & candidates;
        if !best.is_empty() {
            return best;
        }
        let words = candidates.words();
        for (part, score) in scores.iter_mut().enumerate() {
            *score = self.lanes_of(&words, part).select(*score, zero);
        }
        self.best_cells(&scores) & candidates
    }

    #[inline(always)]
    fn widest_gaps(self, gaps: &Gaps<PARTS>, distance: u8, candidates: B) -> B {
        let to_next_multiple = self.table(&TO_NEXT_MULTIPLE[usize::from(distance) % 32]);

        // These scores need 16 bits, and are at most 2 × 13 × 14 × 52. Cells that are not candidates score 0.
        let zero = u16x16::splat(self.0, 0);
        let mut scores = [Widened { even: zero, odd: zero }; PARTS];
        let mut lane_maxima = zero;
        let words = candidates.words();
        for (part, score) in scores.iter_mut().enumerate() {
            let is_candidate = self.lanes_of(&words, part);
            for [backward, forward] in gaps.current.as_chunks::<2>().0 {
                let a = self.load(&backward.0[part]);
                let b = self.load(&forward.0[part]);
                let factor = Self::look_up(to_next_multiple, a) + Self::look_up(to_next_multiple, b);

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
        let mut best = [0; WORDS];
        for (part, score) in scores.iter().enumerate() {
            let even_marks = score.even.simd_eq(maximum).select(u16x16::splat(self.0, 0x00ff), zero);
            let odd_marks = score.odd.simd_eq(maximum).select(u16x16::splat(self.0, 0xff00), zero);
            let marks: u8x32<Isa> = (even_marks | odd_marks).bitcast();
            add_cells(&mut best, part, marks.simd_eq(u8::MAX));
        }
        B::from_words(best) & candidates
    }

    #[inline(always)]
    fn heaviest<W: Weight>(self, weights: &[W], candidates: B) -> B {
        // The compiler vectorises these loops, for either type of weight.
        let weights = &weights[..Self::weight_count(weights)];
        let mut maximum = weights[0];
        for &weight in weights {
            maximum = maximum.max(weight);
        }
        let mut marks = [[0; LANES]; PARTS];
        for (mark, &weight) in marks.as_flattened_mut().iter_mut().zip(weights) {
            *mark = if weight == maximum { u8::MAX } else { 0 };
        }

        let mut best = [0; WORDS];
        for (part, marks) in marks.iter().enumerate() {
            add_cells(&mut best, part, self.load(marks).simd_eq(u8::MAX));
        }
        let best = B::from_words(best) & candidates;
        if best.is_empty() { best_of(candidates, |cell| weights[cell.index()]) } else { best }
    }

    #[inline(always)]
    fn add_scaled<W: Weight>(self, weights: &mut [W], factors: &[i8], change: W) {
        let count = Self::weight_count(weights);
        let (weights, _) = weights[..count].as_chunks_mut::<{ 2 * LANES }>();
        let (factors, _) = factors[..count].as_chunks::<{ 2 * LANES }>();
        // The copy of the factors tells the compiler that they do not overlap the weights, so it vectorises the loop.
        for (weights, &factors) in weights.iter_mut().zip(factors) {
            plain::add_scaled(weights, &factors, change);
        }
    }

    #[inline(always)]
    fn raise<W: Weight>(self, weights: &mut [W], cells: B, gain: W) {
        let one = i8x32::splat(self.0, 1);
        let zero = i8x32::splat(self.0, 0);
        let words = cells.words();
        let mut factors = [[0; LANES]; PARTS];
        for (part, factors) in factors.iter_mut().enumerate() {
            self.lanes_of(&words, part).select(one, zero).store_array(factors);
        }
        self.add_scaled(weights, factors.as_flattened(), gain);
    }
}
