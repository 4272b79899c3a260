//! Counting shots with as few additions a game as can be.
//!
//! What holds over a stretch of shots or cells is marked only where it starts and ends, and summed
//! up once for many games.

use super::{CellCounts, ShotCounts, ShotTally};
use crate::game::{Board, Layout, Orientation, SLOTS, ShotLog};

pub(super) struct Counter {
    board: Board,
    counts: Box<Counts>,
}

struct Counts {
    /// By cell: games in the high half, and the sum of shot numbers in the low.
    shots: [u64; SLOTS],
    /// By shot, in fields of [`FIELD`] from the lowest: hits, sinkings, and the chases that start
    /// after it less those that end with it.
    hits: [i64; SLOTS],
    /// By a game's shots: games in the high half, and the ships that they sank in the low.
    endings: [u64; SLOTS],
    /// By orientation and cell: the ships that start on it, less those that have ended.
    ships: [[i32; SLOTS]; 2],
}

const HIGH: u64 = 1 << 32;
/// More than the games of one count.
const FIELD: i64 = 1 << 21;

fn halves(packed: u64) -> (u64, u64) {
    (packed / HIGH, packed % HIGH)
}

impl Counter {
    pub fn new(board: Board) -> Self {
        let counts = Counts { shots: [0; SLOTS], hits: [0; SLOTS], endings: [0; SLOTS], ships: [[0; SLOTS]; 2] };
        Self { board, counts: Box::new(counts) }
    }

    #[inline(always)]
    pub fn add(&mut self, target: &Layout, log: &ShotLog) {
        let counts = &mut *self.counts;
        for (index, spot) in log.shots().iter().enumerate() {
            counts.shots[spot.index() % SLOTS] += HIGH + 1 + index as u64;
        }
        let (mut unexplained, mut sunk) = (0, 0);
        for hit in log.hits() {
            let (shot, sinks, was_chasing) = (usize::from(hit.shot), u64::from(hit.sunk_length > 0), unexplained != 0);
            unexplained += 1 - i32::from(hit.sunk_length);
            sunk += sinks;
            let chases = i64::from(unexplained != 0) - i64::from(was_chasing);
            counts.hits[shot % SLOTS] += 1 + (sinks as i64 + chases * FIELD) * FIELD;
        }
        if unexplained != 0 {
            counts.hits[(log.len() - 1) % SLOTS] -= FIELD * FIELD;
        }
        counts.endings[log.len() % SLOTS] += HIGH + sunk;
        for berth in &target.berths {
            let (ships, start) =
                (&mut counts.ships[berth.orientation() as usize], self.board.index_of(berth.start()).index());
            ships[start % SLOTS] += 1;
            ships[(start + usize::from(berth.length()) * self.board.stride(berth.orientation())) % SLOTS] -= 1;
        }
    }

    /// Writes the counts into `tally`, which is all zeros.
    pub fn settle(&self, tally: &mut ShotTally) {
        let counts = &*self.counts;
        let mut games: u64 = counts.endings[..=self.board.size()].iter().map(|&packed| halves(packed).0).sum();
        let (mut chasing, mut sunk) = (0, 0);
        for (shot, line) in tally.by_shot.iter_mut().enumerate() {
            let (ended, sunk_in_those) = halves(counts.endings[shot]);
            let [hits, sinkings] = [1, FIELD].map(|unit| counts.hits[shot].div_euclid(unit).rem_euclid(FIELD) as u64);
            games -= ended;
            sunk = sunk + sinkings - sunk_in_those;
            *line = ShotCounts { games, hits, hunting: games - chasing as u64, ships_sunk: sunk };
            chasing += counts.hits[shot].div_euclid(FIELD * FIELD);
        }
        let mut ships = counts.ships;
        for (cell, line) in tally.by_cell.iter_mut().enumerate() {
            for way in Orientation::BOTH {
                ships[way as usize][cell + self.board.stride(way)] += ships[way as usize][cell];
            }
            let (games, numbers) = halves(counts.shots[cell]);
            *line = CellCounts {
                shots: games,
                shot_number_sum: numbers,
                occupied: (ships[0][cell] + ships[1][cell]) as u64,
            };
        }
    }
}
