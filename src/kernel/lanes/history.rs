//! The latest shots of each lane, from which a game's [`ShotLog`] is written when it ends.

use fearless_simd::{Simd, SimdBase};

use super::boards::Cells;
use super::numbers::{Lanes, Mask};
use super::referee::Hits;
use crate::game::{Board, CellIndex, Hit, ShotLog};

/// Games start only between two *rounds* of this many steps. Longer rounds would leave finished lanes idle, and
/// shorter ones would repeat the fixed cost of a start.
pub(super) const STEPS_PER_ROUND: usize = 8;

/// The shots of one round.
#[derive(Clone)]
struct Round<S: Simd> {
    /// The indices of the cells. They are by step until the round ends, and then by lane, so that a lane's can be
    /// copied at once.
    cells: [Lanes<S>; STEPS_PER_ROUND],
    /// A bit for each step that hit.
    hit_steps: Lanes<S>,
}

impl<S: Simd> Round<S> {
    /// Turns `cells` from by step to by lane. Each perfect shuffle rotates the bits of a number's position by one.
    #[inline(always)]
    fn transpose(&mut self) {
        const HALF: usize = STEPS_PER_ROUND / 2;
        for _ in 0..STEPS_PER_ROUND.ilog2() {
            let cells = self.cells;
            for index in 0..HALF {
                [self.cells[2 * index], self.cells[2 * index + 1]] = cells[index].interleave(cells[HALF + index]);
            }
        }
    }

    #[inline(always)]
    fn cells_of(&self, lane: usize) -> [i16; STEPS_PER_ROUND] {
        let lanes_per_vector = Lanes::<S>::COUNT / STEPS_PER_ROUND;
        let vector = &self.cells[lane / lanes_per_vector % STEPS_PER_ROUND];
        vector.0.as_slice().as_chunks().0[lane % lanes_per_vector]
    }
}

pub(super) struct History<S: Simd> {
    simd: S,
    columns: i16,
    /// These two are ring buffers, whose lengths are powers of two.
    rounds: Vec<Round<S>>,
    /// By step: the index of the ship that was hit in the low byte, and in the high byte its length if it sank.
    hits: Vec<Lanes<S>>,
    round: usize,
    /// The shots of each lane's game so far.
    shots: Lanes<S>,
}

impl<S: Simd> History<S> {
    pub fn new(simd: S, board: Board) -> Self {
        let zero = Lanes::zero(simd);
        let empty = Round { cells: [zero; _], hit_steps: zero };
        let rounds = vec![empty; board.size().div_ceil(STEPS_PER_ROUND).next_power_of_two()];
        let hits = vec![zero; rounds.len() * STEPS_PER_ROUND];
        Self { simd, columns: board.columns.into(), rounds, hits, round: 0, shots: zero }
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
        let earlier_hits = if step == 0 { Lanes::zero(self.simd) } else { round.hit_steps };

        round.cells[step] = cells.row * self.columns + cells.column;
        round.hit_steps = earlier_hits | hits.is_hit.select(1 << step, 0);
        self.hits[index * STEPS_PER_ROUND + step] = hits.ship | (hits.length & hits.sinks) << 8;
        self.shots += playing;
    }

    #[inline(always)]
    pub fn end_round(&mut self) {
        let index = self.index_of(self.round);
        self.rounds[index].transpose();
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
        // The hits of several rounds are taken from one word, since the end of each loop is a mispredicted branch.
        const ROUNDS_PER_WORD: usize = u64::BITS as usize / STEPS_PER_ROUND;
        let cells_by_round = &mut cells.as_chunks_mut::<STEPS_PER_ROUND>().0[..self.round - first_round];
        let mut hit_count = 0;
        let first_step = first_round * STEPS_PER_ROUND;
        let last_step = self.hits.len() - 1;
        let hits_by_step = &self.hits[..=last_step];

        for (word, cells_by_round) in cells_by_round.chunks_mut(ROUNDS_PER_WORD).enumerate() {
            let mut hit_steps = 0;
            for (offset, cells) in cells_by_round.iter_mut().enumerate() {
                let round = &self.rounds[self.index_of(first_round + word * ROUNDS_PER_WORD + offset)];
                *cells = round.cells_of(lane).map(|cell| CellIndex::new(cell as usize));
                hit_steps |= u64::from(round.hit_steps.bits(lane)) << (offset * STEPS_PER_ROUND);
            }

            let new_hits = hit_steps.count_ones() as usize;
            for hit in &mut hits[hit_count..hit_count + new_hits] {
                let shot = word * u64::BITS as usize + hit_steps.trailing_zeros() as usize;
                let [ship, sunk_length] = hits_by_step[(first_step + shot) & last_step][lane].to_le_bytes();
                *hit = Hit { shot: shot as u16, ship, sunk_length };
                hit_steps &= hit_steps - 1;
            }
            hit_count += new_hits;
        }
        hit_count
    }
}
