//! Handing out games in chunks that take about the same time, however fast a row plays.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Duration;

/// Long enough to hide the cost of a chunk, and short enough that workers finish together.
const CHUNK_SECONDS: f64 = 0.01;
const MAX_GROWTH: u64 = 32;

struct Pending {
    ranges: VecDeque<Range<u64>>,
    chunk: u64,
}

pub(super) struct Queue {
    rows: Vec<Pending>,
    /// The rows before this one have been started.
    next_fresh: usize,
    /// The started rows that may have work left.
    open: Vec<usize>,
}

impl Queue {
    pub fn new(rows: impl Iterator<Item = Vec<Range<u64>>>) -> Self {
        Self {
            rows: rows.map(|ranges| Pending { ranges: ranges.into(), chunk: 1 }).collect(),
            next_fresh: 0,
            open: Vec::new(),
        }
    }

    /// A worker stays on its `current` row, since starting strategies and bots takes time. It then
    /// starts a fresh row, and at the end helps with the one that has most left.
    pub fn take(&mut self, current: Option<usize>) -> Option<(usize, Range<u64>)> {
        let has_work = |row: &usize| !self.rows[*row].ranges.is_empty();
        let mut row = current.filter(has_work);
        if row.is_none() {
            self.open.retain(has_work);
            let fresh = (self.next_fresh..self.rows.len()).find(has_work);
            self.next_fresh = fresh.map_or(self.rows.len(), |row| row + 1);
            self.open.extend(fresh);
            let chunks_left = |&row: &usize| {
                self.rows[row].ranges.iter().map(|range| range.end - range.start).sum::<u64>() / self.rows[row].chunk
            };
            row = fresh.or_else(|| self.open.iter().copied().max_by_key(chunks_left));
        }
        let pending = &mut self.rows[row?];
        let range = pending.ranges.pop_front()?;
        let end = range.end.min(range.start + pending.chunk);
        if end < range.end {
            pending.ranges.push_front(end..range.end);
        }
        Some((row?, range.start..end))
    }

    /// Hears that `played` units took `time`, and takes back the `rest` of their chunk.
    pub fn report(&mut self, row: usize, played: u64, time: Duration, rest: Range<u64>) {
        let pending = &mut self.rows[row];
        let fitting = (played as f64 * CHUNK_SECONDS / time.as_secs_f64().max(1e-9)) as u64;
        pending.chunk = fitting.clamp(1, pending.chunk.saturating_mul(MAX_GROWTH));
        if !rest.is_empty() {
            pending.ranges.push_front(rest);
            if !self.open.contains(&row) {
                self.open.push(row);
            }
        }
    }

    pub fn abandon(&mut self, row: usize) {
        self.rows[row].ranges.clear();
    }
}
