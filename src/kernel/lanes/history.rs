//! The latest shots of each lane, from which a game's [`ShotLog`] is written when it ends.

use fearless_simd::{Simd, SimdBase, SimdCombine, SimdInt, SimdMask, SimdWiden, i16x8, u32x8};

use super::boards::Cells;
use super::numbers::{Lanes, Mask};
use super::referee::Hits;
use crate::game::{Board, CellIndex, Hit, ShotLog};

/// Games start only between two *rounds* of this many steps. Longer rounds would leave finished lanes idle, and
/// shorter ones would repeat the fixed cost of a start.
pub(super) const STEPS_PER_ROUND: usize = 8;

/// The entry of [`Round::hits`] for a miss.
const MISS: i16 = -1;

/// A number for each lane and each step of a round. They are by step until the round ends, and then by lane, so that a
/// lane's can be loaded at once.
#[derive(Clone)]
struct ByStep<S: Simd>([Lanes<S>; STEPS_PER_ROUND]);

impl<S: Simd> ByStep<S> {
    /// Each perfect shuffle rotates the bits of a number's position by one.
    #[inline(always)]
    fn transpose(&mut self) {
        const HALF: usize = STEPS_PER_ROUND / 2;
        for _ in 0..STEPS_PER_ROUND.ilog2() {
            let numbers = self.0;
            for index in 0..HALF {
                [self.0[2 * index], self.0[2 * index + 1]] = numbers[index].interleave(numbers[HALF + index]);
            }
        }
    }

    #[inline(always)]
    fn of_lane(&self, lane: usize) -> [i16; STEPS_PER_ROUND] {
        let lanes_per_vector = Lanes::<S>::COUNT / STEPS_PER_ROUND;
        let vector = &self.0[lane / lanes_per_vector % STEPS_PER_ROUND];
        vector.0.as_slice().as_chunks().0[lane % lanes_per_vector]
    }
}

#[derive(Clone)]
struct Round<S: Simd> {
    /// The indices of the cells.
    cells: ByStep<S>,
    /// The index of the ship that was hit in the low byte, and in the high byte its length if it sank.
    hits: ByStep<S>,
}

pub(super) struct History<S: Simd> {
    simd: S,
    columns: i16,
    /// A ring buffer. Its length is a power of two.
    rounds: Vec<Round<S>>,
    round: usize,
    /// The shots of each lane's game so far.
    pub shots: Lanes<S>,
}

impl<S: Simd> History<S> {
    pub fn new(simd: S, board: Board) -> Self {
        let zero = Lanes::zero(simd);
        let empty = Round { cells: ByStep([zero; _]), hits: ByStep([zero; _]) };
        let rounds = vec![empty; board.size().div_ceil(STEPS_PER_ROUND).next_power_of_two()];
        Self { simd, columns: board.columns.into(), rounds, round: 0, shots: zero }
    }

    /// The number of the round that starts next.
    #[inline(always)]
    pub fn round(&self) -> usize {
        self.round
    }

    #[inline(always)]
    fn index_of(&self, round: usize) -> usize {
        round & (self.rounds.len() - 1)
    }

    #[inline(always)]
    pub fn begin(&mut self, starting: Mask<S>) {
        self.shots &= !starting;
    }

    #[inline(always)]
    pub fn push(&mut self, step: usize, playing: Mask<S>, cells: Cells<S>, hits: &Hits<S>) {
        let index = self.index_of(self.round);
        let round = &mut self.rounds[index];
        round.cells.0[step] = cells.row * self.columns + cells.column;
        round.hits.0[step] = hits.is_hit.select(hits.ship | (hits.length & hits.sinks) << 8, MISS);
        self.shots += playing;
    }

    #[inline(always)]
    pub fn end_round(&mut self) {
        let index = self.index_of(self.round);
        self.rounds[index].cells.transpose();
        self.rounds[index].hits.transpose();
        self.round += 1;
    }

    /// Overwrites `log` with the game that `lane` began in `first_round`, and ended in the last one.
    #[inline(always)]
    pub fn write(&self, lane: usize, first_round: usize, log: &mut ShotLog) {
        log.overwrite(
            self.shots[lane] as usize,
            #[inline(always)]
            |cells, hits| self.copy(lane, first_round, cells, hits),
        );
    }

    /// Returns the number of hits.
    #[inline(always)]
    fn copy(&self, lane: usize, first_round: usize, cells: &mut [CellIndex], hits: &mut [Hit]) -> usize {
        let mut shots = u32x8::load_array(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut hit_count = 0;
        for (round, cells) in (first_round..self.round).zip(cells.as_chunks_mut().0) {
            let round = &self.rounds[self.index_of(round)];
            *cells = round.cells.of_lane(lane).map(|cell| CellIndex::new(cell as usize));

            // Each shot becomes the four bytes of a `Hit`, and those that hit move to the front.
            let (low, high) = i16x8::load_array(self.simd, round.hits.of_lane(lane)).widen();
            let entries = low.combine(high);
            let is_hit = entries.simd_gt(i32::from(MISS));
            let packed = (entries.cast_unsigned() << 16 | shots).compress(is_hit).to_array();

            hits[hit_count..][..STEPS_PER_ROUND].copy_from_slice(&packed.map(Hit::from_bits));
            hit_count += is_hit.to_bitmask().count_ones() as usize;
            shots += STEPS_PER_ROUND as u32;
        }
        hit_count
    }
}
