//! Handing out games: the rows take turns, and a turn is cut into chunks that take about the same time.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::agent::{Pace, fixed_group};
use crate::experiment::PreparedRow;

/// A chunk is long enough to hide its fixed cost, and short enough that workers finish together.
const CHUNK_SECONDS: f64 = 0.01;
/// A row's chunk is at most this many times the last, since a short one is timed badly.
const MAX_GROWTH: u64 = 32;

/// A row's first turn has this many games, or one match.
const FIRST_TURN_GAMES: u64 = 64;
/// Each later turn multiplies the row's games by this, so that it has few turns however large it is.
const TURN_GROWTH: u64 = 2;
/// A turn may have to start a process, so there are fewer.
const TURN_GROWTH_WITH_BOTS: u64 = 4;
/// A contest has a row for each pair of bots, and an interpreter can take a quarter of a second to start.
const MIN_TURN_IN_MATCHES_WITH_BOTS: Duration = Duration::from_secs(10);

/// A chunk that one worker is to play: consecutive solo games or matches of one row.
pub(super) struct Job {
    pub row: usize,
    pub units: Range<u64>,
}

/// The work that is left in one row.
pub(super) struct Backlog {
    ranges: VecDeque<Range<u64>>,
    chunk_size: u64,
    pace: Arc<Pace>,
    /// See [`PreparedRow::fixed_slots`].
    fixed_slots: Option<usize>,
    /// The units that are played or being played.
    taken: u64,
    /// The value of `taken` at which the row's turn ends.
    turn_end: u64,
    /// The time that the row's chunks have taken since its turn began.
    time_in_turn: Duration,
    /// A turn goes on past `turn_end` until it has taken this long.
    min_turn: Duration,
    first_turn: u64,
    turn_growth: u64,
    /// Whether the row is waiting for a turn, or having one.
    is_queued: bool,
}

impl Backlog {
    /// `row` has `played` units, and is to play `ranges` too.
    pub fn new(row: &PreparedRow, played: u64, ranges: Vec<Range<u64>>) -> Self {
        let is_match_with_bots = row.has_outside_bot() && row.opponent.is_some();
        Self {
            ranges: ranges.into(),
            chunk_size: 1,
            pace: Arc::clone(&row.pace),
            fixed_slots: row.fixed_slots(),
            taken: played,
            turn_end: 0,
            time_in_turn: Duration::ZERO,
            min_turn: if is_match_with_bots { MIN_TURN_IN_MATCHES_WITH_BOTS } else { Duration::ZERO },
            first_turn: FIRST_TURN_GAMES.div_ceil(row.games_per_unit),
            turn_growth: if row.has_outside_bot() { TURN_GROWTH_WITH_BOTS } else { TURN_GROWTH },
            is_queued: false,
        }
    }

    fn units_left(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    fn chunks_left(&self) -> u64 {
        self.units_left() / self.chunk_size
    }

    fn begin_turn(&mut self) {
        self.turn_end = self.first_turn.max(self.taken * self.turn_growth);
        self.time_in_turn = Duration::ZERO;
    }

    fn is_turn_over(&self) -> bool {
        self.ranges.is_empty() || (self.taken >= self.turn_end && self.time_in_turn >= self.min_turn)
    }

    fn take(&mut self) -> Option<Range<u64>> {
        let range = self.ranges.pop_front()?;
        let left_in_turn = self.turn_end.saturating_sub(self.taken).max(1);
        // A whole group of slots takes little longer than a part of one.
        let slots = self.pace.slots() as u64;
        let size = (self.chunk_size.min(left_in_turn) / slots).max(1) * slots;
        let end = range.end.min(fixed_group(range.start + size - 1, self.fixed_slots.unwrap_or(1)).end);
        if end < range.end {
            self.ranges.push_front(end..range.end);
        }
        self.taken += end - range.start;
        Some(range.start..end)
    }
}

/// The row with the fewest games has the next turn, so a run that is stopped has something to say of every row.
pub(super) struct Queue {
    rows: Vec<Backlog>,
    /// The rows that wait for a turn, each after the units that it has.
    waiting: BinaryHeap<Reverse<(u64, usize)>>,
    /// The rows that are having a turn.
    playing: Vec<usize>,
}

impl Queue {
    pub fn new(rows: Vec<Backlog>, workers: usize) -> Self {
        let rows_with_work = rows.iter().filter(|row| !row.ranges.is_empty()).count();
        let workers_per_row = workers.div_ceil(rows_with_work.max(1)) as u64;
        for row in &rows {
            row.pace.set_fair_share(row.units_left().div_ceil(workers_per_row));
        }

        let mut queue = Self { rows, waiting: BinaryHeap::new(), playing: Vec::new() };
        for row in 0..queue.rows.len() {
            queue.enqueue(row);
        }
        queue
    }

    fn enqueue(&mut self, row: usize) {
        let backlog = &mut self.rows[row];
        if !backlog.is_queued && !backlog.ranges.is_empty() {
            backlog.is_queued = true;
            self.waiting.push(Reverse((backlog.taken, row)));
        }
    }

    /// The next chunk for a worker. It stays on its `last_row` for a whole turn, since starting strategies
    /// and bots takes time.
    pub fn take(&mut self, last_row: Option<usize>) -> Option<Job> {
        let row = match last_row {
            Some(row) if self.playing.contains(&row) => row,
            _ => self.next_row()?,
        };
        let units = self.rows[row].take()?;
        if self.rows[row].is_turn_over() {
            self.end_turn(row);
        }
        Some(Job { row, units })
    }

    /// The row whose turn is next. If none is waiting, the one with the most work left.
    fn next_row(&mut self) -> Option<usize> {
        while let Some(Reverse((_, row))) = self.waiting.pop() {
            let backlog = &mut self.rows[row];
            // A row may have been abandoned while it waited.
            backlog.is_queued = !backlog.ranges.is_empty();
            if backlog.is_queued {
                backlog.begin_turn();
                self.playing.push(row);
                return Some(row);
            }
        }
        self.playing.iter().copied().max_by_key(|&row| self.rows[row].chunks_left())
    }

    fn end_turn(&mut self, row: usize) {
        self.playing.retain(|&other| other != row);
        self.rows[row].is_queued = false;
        self.enqueue(row);
    }

    /// Notes that the first `played` units of `job` took `time`, and takes back the rest.
    pub fn finish(&mut self, job: &Job, played: u64, time: Duration) {
        let backlog = &mut self.rows[job.row];
        backlog.time_in_turn += time;
        let ideal_size = (played as f64 * CHUNK_SECONDS / time.as_secs_f64().max(1e-9)) as u64;
        backlog.chunk_size = ideal_size.clamp(1, backlog.chunk_size.saturating_mul(MAX_GROWTH));

        let rest = job.units.start + played..job.units.end;
        if !rest.is_empty() {
            backlog.taken -= rest.end - rest.start;
            backlog.ranges.push_front(rest);
            self.enqueue(job.row);
        }
    }

    /// Drops the work that is left in `row`.
    pub fn abandon(&mut self, row: usize) {
        self.rows[row].ranges.clear();
        if self.playing.contains(&row) {
            self.end_turn(row);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

    use super::*;
    use crate::{Catalogue, Experiment};

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn rows_advance_together_and_every_game_is_handed_out_once(
            games in 1..5_000u64,
            pauses in proptest::collection::vec(1..400u64, 1..9),
        ) {
            let plan = Experiment::compare(&["parity:salt=1/2/3"], &Catalogue::default()).unwrap().plan().unwrap();
            let backlog = |row| Backlog::new(row, 0, std::iter::once(0..games).collect());
            let mut queue = Queue::new(plan.rows.iter().map(backlog).collect(), 1);

            let mut played = [0; 3];
            let mut last_row = None;
            let mut pauses = pauses.iter().cycle();
            while let Some(job) = queue.take(last_row) {
                prop_assert_eq!(job.units.start, played[job.row]);
                let count = (job.units.end - job.units.start).min(*pauses.next().unwrap());
                played[job.row] += count;
                queue.finish(&job, count, Duration::from_micros(count));
                last_row = Some(job.row);

                let fewest = played.into_iter().min().unwrap();
                prop_assert!(played[job.row] <= 4 * fewest.max(FIRST_TURN_GAMES), "{:?}", played);
            }
            prop_assert_eq!(played, [games; 3]);
        }
    }

    /// The turns that three pairs of bots take for ten matches, each of which lasts `match_time`.
    fn turns_of_bots(match_time: Duration) -> usize {
        let text = "matches = 10\nbots.b = 'b'\nplayers = ['b:x=1/2/3']";
        let plan = Experiment::from_toml(text, &Catalogue::default()).unwrap().plan().unwrap();
        let backlog = |row| Backlog::new(row, 0, std::iter::once(0..10).collect());
        let mut queue = Queue::new(plan.rows.iter().map(backlog).collect(), 1);

        let mut rows = Vec::new();
        while let Some(job) = queue.take(rows.last().copied()) {
            queue.finish(&job, 1, match_time);
            rows.push(job.row);
        }
        assert_eq!(rows.len(), 30);
        rows.dedup();
        rows.len()
    }

    #[test]
    fn only_slow_bots_are_started_more_than_once_for_a_pair() {
        assert_eq!(turns_of_bots(Duration::from_millis(500)), 3);
        assert!(turns_of_bots(Duration::from_secs(60)) >= 6);
    }
}
