//! Handing out games in chunks that take about the same time, however fast a row plays.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

/// A chunk is long enough to hide its fixed cost, and short enough that workers finish together.
const CHUNK_SECONDS: f64 = 0.01;
/// A row's chunk is at most this many times the last, since a short one is timed badly.
const MAX_GROWTH: u64 = 32;

/// A chunk that one worker is to play: consecutive solo games or matches of one row.
pub(super) struct Job {
    pub row: usize,
    pub units: Range<u64>,
}

/// The work that is left in one row.
struct Backlog {
    ranges: VecDeque<Range<u64>>,
    chunk_size: u64,
}

impl Backlog {
    fn has_work(&self) -> bool {
        !self.ranges.is_empty()
    }

    fn chunks_left(&self) -> u64 {
        let units: u64 = self.ranges.iter().map(|range| range.end - range.start).sum();
        units / self.chunk_size
    }

    fn take(&mut self) -> Option<Range<u64>> {
        let range = self.ranges.pop_front()?;
        let end = range.end.min(range.start + self.chunk_size);
        if end < range.end {
            self.ranges.push_front(end..range.end);
        }
        Some(range.start..end)
    }
}

pub(super) struct Queue {
    rows: Vec<Backlog>,
    /// The rows before this one have been started.
    first_unstarted: usize,
    /// The started rows that may have work left.
    started: Vec<usize>,
}

impl Queue {
    /// `rows` gives the ranges that each row is to play.
    pub fn new(rows: impl Iterator<Item = Vec<Range<u64>>>) -> Self {
        let rows = rows.map(|ranges| Backlog { ranges: ranges.into(), chunk_size: 1 }).collect();
        Self { rows, first_unstarted: 0, started: Vec::new() }
    }

    /// The next chunk for a worker. It stays on its `last_row` if it can, since starting strategies
    /// and bots takes time.
    pub fn take(&mut self, last_row: Option<usize>) -> Option<Job> {
        let row = match last_row {
            Some(row) if self.rows[row].has_work() => row,
            _ => self.next_row()?,
        };
        Some(Job { row, units: self.rows[row].take()? })
    }

    /// A row that nobody has started, or else the one with the most work left.
    fn next_row(&mut self) -> Option<usize> {
        self.started.retain(|&row| self.rows[row].has_work());
        while self.first_unstarted < self.rows.len() {
            let row = self.first_unstarted;
            self.first_unstarted += 1;
            if self.rows[row].has_work() {
                self.started.push(row);
                return Some(row);
            }
        }
        self.started.iter().copied().max_by_key(|&row| self.rows[row].chunks_left())
    }

    /// Notes that the first `played` units of `job` took `time`, and takes back the rest.
    pub fn finish(&mut self, job: &Job, played: u64, time: Duration) {
        let backlog = &mut self.rows[job.row];
        let ideal_size = (played as f64 * CHUNK_SECONDS / time.as_secs_f64().max(1e-9)) as u64;
        backlog.chunk_size = ideal_size.clamp(1, backlog.chunk_size.saturating_mul(MAX_GROWTH));

        let rest = job.units.start + played..job.units.end;
        if !rest.is_empty() {
            backlog.ranges.push_front(rest);
            if !self.started.contains(&job.row) {
                self.started.push(job.row);
            }
        }
    }

    /// Drops the work that is left in `row`.
    pub fn abandon(&mut self, row: usize) {
        self.rows[row].ranges.clear();
    }
}
