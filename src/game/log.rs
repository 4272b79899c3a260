//! The shots that one side fired in one game.

use super::{CellIndex, SLOTS};

/// A shot that hit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Hit {
    /// Its position among the shots, from 0.
    pub shot: u16,
    /// The length of the ship that it sank, or 0.
    pub sunk_length: u8,
}

/// Every shot of a game in order, and what truly happened, whatever the rules revealed.
#[derive(Debug, Clone)]
pub(crate) struct ShotLog {
    shots: [CellIndex; SLOTS],
    hits: [Hit; SLOTS],
    shot_count: usize,
    hit_count: usize,
}

/// One line of a [`ShotLog`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct LoggedShot {
    pub cell: CellIndex,
    pub hit: bool,
    pub sunk_length: Option<u8>,
    /// Whether every earlier hit belongs to a ship that has sunk.
    pub hunting: bool,
}

impl LoggedShot {
    pub fn result(self) -> &'static str {
        ["miss", "hit", "sunk"][usize::from(self.hit) + usize::from(self.sunk_length.is_some())]
    }
}

impl Default for ShotLog {
    fn default() -> Self {
        Self { shots: [CellIndex::default(); SLOTS], hits: [Hit::default(); SLOTS], shot_count: 0, hit_count: 0 }
    }
}

impl ShotLog {
    #[inline(always)]
    pub fn clear(&mut self) {
        (self.shot_count, self.hit_count) = (0, 0);
    }

    #[inline(always)]
    pub fn push(&mut self, spot: CellIndex) {
        self.shots[self.shot_count % SLOTS] = spot;
        self.shot_count += 1;
    }

    /// Marks the last shot as a hit.
    #[inline(always)]
    pub fn mark_hit(&mut self, sunk_length: u8) {
        self.hits[self.hit_count % SLOTS] = Hit { shot: self.shot_count as u16 - 1, sunk_length };
        self.hit_count += 1;
    }

    /// Forgets the shots that came after the game's end.
    pub fn truncate(&mut self, shots: usize) {
        self.shot_count = self.shot_count.min(shots);
        self.hit_count = self.hits().partition_point(|hit| usize::from(hit.shot) < shots);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.shot_count
    }

    #[inline(always)]
    pub fn hit_count(&self) -> usize {
        self.hit_count
    }

    #[inline(always)]
    pub fn shots(&self) -> &[CellIndex] {
        &self.shots[..self.shot_count]
    }

    #[inline(always)]
    pub fn hits(&self) -> &[Hit] {
        &self.hits[..self.hit_count]
    }

    pub fn entries(&self) -> impl Iterator<Item = LoggedShot> {
        let mut hits = self.hits().iter().peekable();
        let mut unexplained = 0;
        self.shots().iter().enumerate().map(move |(shot, &spot)| {
            let hunting = unexplained == 0;
            let hit = hits.next_if(|hit| usize::from(hit.shot) == shot);
            unexplained += hit.map_or(0, |hit| 1 - i32::from(hit.sunk_length));
            let sunk_length = hit.map(|hit| hit.sunk_length).filter(|&length| length > 0);
            LoggedShot { cell: spot, hit: hit.is_some(), sunk_length, hunting }
        })
    }
}
