//! A fast way to count a [`ShotTally`], since counting would otherwise take as long as playing.
//!
//! Counters with the same index are packed into one word, so that one addition updates them all.
//! Whatever holds over a run of shots or cells is kept as a difference array: +1 where the run starts
//! and −1 after it ends. The running sums are taken once, after many games.

use super::tally::{CellCounts, ShotCounts, ShotTally};
use crate::game::{Board, Layout, Orientation, ShotLog, TABLE_SIZE};

/// The most games that one counter can take, since its fields are narrow.
pub(super) const MAX_GAMES: u64 = 1 << 20;

/// Counts one side's shots, in at most [`MAX_GAMES`] games.
pub(super) struct ShotCounter {
    board: Board,
    counts: Box<PackedCounts>,
}

/// Indices are taken modulo [`TABLE_SIZE`], which changes none of them and saves the bounds checks.
struct PackedCounts {
    /// By cell: the games in which it was shot, and the sum of the numbers of those shots.
    by_cell: [GamesAndSum; TABLE_SIZE],
    by_shot: [ShotEvents; TABLE_SIZE],
    /// By a game's number of shots: such games, and the ships that were sunk in them.
    by_game_length: [GamesAndSum; TABLE_SIZE],
    /// By orientation and cell: a difference array of the ships on the cell.
    ship_differences: [[i32; TABLE_SIZE]; 2],
}

/// A number of games in the high 32 bits, and a sum over those games in the low 32.
#[derive(Clone, Copy)]
struct GamesAndSum(u64);

impl GamesAndSum {
    const GAME: u64 = 1 << 32;

    #[inline(always)]
    fn add_game(&mut self, value: u64) {
        self.0 += Self::GAME + value;
    }

    fn games(self) -> u64 {
        self.0 / Self::GAME
    }

    fn sum(self) -> u64 {
        self.0 % Self::GAME
    }
}

/// Three counters of one shot number, in 21 bits each. From the lowest: hits, sinkings, and the change
/// in the number of games that are *targeting*, which means that a ship is hit but still afloat.
#[derive(Clone, Copy)]
struct ShotEvents(i64);

const _: () = assert!(MAX_GAMES < ShotEvents::FIELD as u64);

impl ShotEvents {
    const FIELD: i64 = 1 << 21;

    /// The events of one hit, indexed by whether a ship was wounded before it, whether one is after it, and whether a
    /// ship sank.
    const OF_HIT: [[[Self; 2]; 2]; 2] = [[Self::of_hit(0), Self::of_hit(1)], [Self::of_hit(-1), Self::of_hit(0)]];

    const fn of_hit(targeting_change: i64) -> [Self; 2] {
        [Self::new(1, 0, targeting_change), Self::new(1, 1, targeting_change)]
    }

    const fn new(hits: i64, sinkings: i64, targeting_change: i64) -> Self {
        Self(hits + (sinkings + targeting_change * Self::FIELD) * Self::FIELD)
    }

    fn hits(self) -> u64 {
        self.0.rem_euclid(Self::FIELD) as u64
    }

    fn sinkings(self) -> u64 {
        self.0.div_euclid(Self::FIELD).rem_euclid(Self::FIELD) as u64
    }

    fn targeting_change(self) -> i64 {
        self.0.div_euclid(Self::FIELD * Self::FIELD)
    }
}

impl PackedCounts {
    /// Adds the events of a game of single shots. Returns its sinkings, and its misses while a ship was wounded.
    #[inline(always)]
    fn add_hits(&mut self, log: &ShotLog) -> (u64, u64) {
        let mut open_hits = 0;
        // The sum of the game's events, and that of each times the misses before it.
        let mut game_events = ShotEvents(0);
        let mut times_misses = ShotEvents(0);
        let mut was_targeting = false;
        for (earlier_hits, hit) in (0..).zip(log.hits()) {
            open_hits += 1 - i32::from(hit.sunk_length);
            let is_targeting = open_hits != 0;
            let events = ShotEvents::OF_HIT[usize::from(was_targeting)][usize::from(is_targeting)]
                [usize::from(hit.sunk_length > 0)];
            was_targeting = is_targeting;

            self.by_shot[usize::from(hit.shot) % TABLE_SIZE].0 += events.0;
            game_events.0 += events.0;
            times_misses.0 += events.0 * (i64::from(hit.shot) - earlier_hits);
        }

        // A spell of targeting adds the misses before its end, less those before its start.
        let mut sink_misses = -times_misses.targeting_change();
        // The loser of a duel may still be targeting when the game ends.
        if open_hits != 0 {
            self.by_shot[(log.len() - 1) % TABLE_SIZE].0 += ShotEvents::new(0, 0, -1).0;
            sink_misses += log.miss_count() as i64;
        }
        (game_events.sinkings(), sink_misses as u64)
    }

    /// [`Self::add_hits`] under `salvo`, where a whole volley is targeting or not.
    #[cold]
    #[inline(never)]
    fn add_hits_by_volley(&mut self, log: &ShotLog) -> (u64, u64) {
        let (mut sinkings, mut sink_misses, mut open_hits) = (0, 0, 0);
        let mut hits = log.hits().iter().peekable();
        let mut start = 0;
        for end in log.volley_ends().iter().map(|&end| log.len().min(end.into())) {
            let is_targeting = open_hits != 0;
            let mut misses = end - start;
            while let Some(hit) = hits.next_if(|hit| usize::from(hit.shot) < end) {
                self.by_shot[usize::from(hit.shot)].0 += ShotEvents::new(1, (hit.sunk_length > 0).into(), 0).0;
                sinkings += u64::from(hit.sunk_length > 0);
                open_hits += 1 - i32::from(hit.sunk_length);
                misses -= 1;
            }
            if is_targeting {
                self.by_shot[start - 1].0 += ShotEvents::new(0, 0, 1).0;
                self.by_shot[end - 1].0 += ShotEvents::new(0, 0, -1).0;
                sink_misses += misses as u64;
            }
            start = end;
        }
        (sinkings, sink_misses)
    }
}

impl ShotCounter {
    pub fn new(board: Board) -> Self {
        let counts = PackedCounts {
            by_cell: [GamesAndSum(0); TABLE_SIZE],
            by_shot: [ShotEvents(0); TABLE_SIZE],
            by_game_length: [GamesAndSum(0); TABLE_SIZE],
            ship_differences: [[0; TABLE_SIZE]; 2],
        };
        Self { board, counts: Box::new(counts) }
    }

    /// Counts one game, in which the shots of `log` were fired at `target`.
    ///
    /// Returns its misses while a ship was wounded. A pass of their own over the hits would slow the fastest attacks.
    #[inline(always)]
    pub fn add(&mut self, target: &Layout, log: &ShotLog) -> u64 {
        let counts = &mut *self.counts;
        for (shot, cell) in log.shots().iter().enumerate() {
            counts.by_cell[cell.index() % TABLE_SIZE].add_game(shot as u64 + 1);
        }

        let (sinkings, sink_misses) =
            if log.volley_ends().is_empty() { counts.add_hits(log) } else { counts.add_hits_by_volley(log) };
        counts.by_game_length[log.len() % TABLE_SIZE].add_game(sinkings);

        for berth in &target.berths {
            let start = self.board.index_of(berth.start()).index();
            let past_end = start + usize::from(berth.length()) * self.board.stride(berth.orientation());
            let differences = &mut counts.ship_differences[berth.orientation() as usize];
            differences[start % TABLE_SIZE] += 1;
            differences[past_end % TABLE_SIZE] -= 1;
        }
        sink_misses
    }

    /// Overwrites `tally` with the counts.
    pub fn write_to(&self, tally: &mut ShotTally) {
        self.write_by_shot(&mut tally.by_shot);
        self.write_by_cell(&mut tally.by_cell);
    }

    fn write_by_shot(&self, by_shot: &mut [ShotCounts]) {
        // These three are over the games that reach the current shot.
        let mut games: u64 = self.counts.by_game_length[..=self.board.size()].iter().map(|ended| ended.games()).sum();
        let mut targeting = 0;
        let mut ships_sunk = 0;

        for (shot, counts) in by_shot.iter_mut().enumerate() {
            let ended = self.counts.by_game_length[shot];
            games -= ended.games();
            ships_sunk -= ended.sum();

            let events = self.counts.by_shot[shot];
            ships_sunk += events.sinkings();
            *counts = ShotCounts { games, hits: events.hits(), hunting: games - targeting as u64, ships_sunk };
            targeting += events.targeting_change();
        }
    }

    fn write_by_cell(&self, by_cell: &mut [CellCounts]) {
        let mut ships = self.counts.ship_differences;
        for (cell, counts) in by_cell.iter_mut().enumerate() {
            let mut occupied = 0;
            for orientation in Orientation::BOTH {
                let ships = &mut ships[orientation as usize];
                occupied += ships[cell];
                ships[cell + self.board.stride(orientation)] += ships[cell];
            }

            let shots = self.counts.by_cell[cell];
            *counts = CellCounts { shots: shots.games(), shot_number_sum: shots.sum(), occupied: occupied as u64 };
        }
    }
}
