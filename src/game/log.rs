//! The shots that one player fired in one game.

use std::ops::Range;

use super::{CellIndex, MAX_SHIPS, Phase, TABLE_SIZE};

/// A shot that hit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Hit {
    /// The shot's number, from 0.
    pub shot: u16,
    /// The ship's index in the layout.
    pub ship: u8,
    /// The length of the ship that it sank, or 0 if it sank none.
    pub sunk_length: u8,
}

/// Every shot of a game in order, with its true result, even where the rules hide that from the attacker.
#[derive(Debug, Clone)]
pub(crate) struct ShotLog {
    shots: [CellIndex; TABLE_SIZE],
    hits: [Hit; TABLE_SIZE],
    shot_count: usize,
    hit_count: usize,
    /// By ship, the number of the shot that first hit it, from 0. See [`Self::found_at`].
    found_at: [u16; MAX_SHIPS],
    /// By ship, the number of the shot that sank it.
    sunk_at: [u16; MAX_SHIPS],
    /// The number of shots at the end of each volley that has begun. It is empty without `salvo`.
    volley_ends: Vec<u16>,
}

/// A shot number beyond the end of any game.
const NEVER: u16 = u16::MAX;

/// One shot of a [`ShotLog`], with its result.
#[derive(Debug, Clone, Copy)]
pub(crate) struct LoggedShot {
    pub cell: CellIndex,
    pub hit: bool,
    pub sunk_length: Option<u8>,
    /// The index in the layout of the ship that it hit.
    pub ship: Option<u8>,
    /// The number of its volley, from 0.
    pub volley: u16,
    /// The hits of earlier volleys on the ships that those left afloat.
    open_hits: usize,
    /// The ships that earlier volleys sank.
    ships_sunk: usize,
}

impl LoggedShot {
    /// Whether no ship was wounded when its volley began.
    pub fn is_hunting(self) -> bool {
        self.open_hits == 0
    }

    /// The phase in which it was fired at a fleet of this many `ships`.
    pub fn phase(self, ships: usize) -> Phase {
        match (self.open_hits, ships - self.ships_sunk) {
            (0, 1) => Phase::LastHunt,
            (0, _) => Phase::Hunt,
            _ => Phase::Sink,
        }
    }

    /// The result, as tables and replays spell it.
    pub fn result(self) -> &'static str {
        if self.sunk_length.is_some() {
            "sunk"
        } else if self.hit {
            "hit"
        } else {
            "miss"
        }
    }
}

impl Default for ShotLog {
    fn default() -> Self {
        Self {
            shots: [CellIndex::default(); TABLE_SIZE],
            hits: [Hit::default(); TABLE_SIZE],
            shot_count: 0,
            hit_count: 0,
            found_at: [NEVER; MAX_SHIPS],
            sunk_at: [NEVER; MAX_SHIPS],
            volley_ends: Vec::new(),
        }
    }
}

impl ShotLog {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.shot_count = 0;
        self.hit_count = 0;
        self.found_at = [NEVER; MAX_SHIPS];
        self.sunk_at = [NEVER; MAX_SHIPS];
        self.volley_ends.clear();
    }

    /// Says that the next shots, this many, are one volley.
    #[inline(always)]
    pub fn begin_volley(&mut self, shots: usize) {
        self.volley_ends.push((self.shot_count + shots) as u16);
    }

    #[inline(always)]
    pub fn volley_ends(&self) -> &[u16] {
        &self.volley_ends
    }

    /// The shots of the volley that has this `shot`, counted from 0. Some of them may not have been fired.
    #[inline(always)]
    pub fn volley_of(&self, shot: usize) -> Range<usize> {
        let earlier = self.volley_ends.partition_point(|&end| usize::from(end) <= shot);
        let Some(&end) = self.volley_ends.get(earlier) else { return shot..shot + 1 };
        self.volley_ends[..earlier].last().map_or(0, |&start| start.into())..end.into()
    }

    /// Adds a shot, which is a miss unless [`Self::mark_hit`] follows.
    #[inline(always)]
    pub fn push(&mut self, cell: CellIndex) {
        self.shots[self.shot_count % TABLE_SIZE] = cell;
        self.shot_count += 1;
    }

    /// Marks the last shot as a hit. The arguments are as in [`Hit`].
    #[inline(always)]
    pub fn mark_hit(&mut self, ship: u8, sunk_length: u8) {
        let shot = self.shot_count as u16 - 1;
        self.hits[self.hit_count % TABLE_SIZE] = Hit { shot, ship, sunk_length };
        self.hit_count += 1;

        let ship = usize::from(ship) % MAX_SHIPS;
        self.found_at[ship] = self.found_at[ship].min(shot);
        if sunk_length > 0 {
            self.sunk_at[ship] = shot;
        }
    }

    /// Keeps only the first `shots` shots. The later ones came after the game's end.
    pub fn truncate(&mut self, shots: usize) {
        if shots < self.shot_count {
            self.shot_count = shots;
            self.hit_count = self.hits_among(shots);
            let end = shots.checked_sub(1).map_or(0, |last| self.volley_of(last).end);
            self.volley_ends.retain(|&own| usize::from(own) <= end);
        }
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
    pub fn miss_count(&self) -> usize {
        self.shot_count - self.hit_count
    }

    #[inline(always)]
    pub fn shots(&self) -> &[CellIndex] {
        &self.shots[..self.shot_count]
    }

    #[inline(always)]
    pub fn hits(&self) -> &[Hit] {
        &self.hits[..self.hit_count]
    }

    /// How many of the first `shots` shots hit.
    pub fn hits_among(&self, shots: usize) -> usize {
        self.hits().iter().filter(|hit| usize::from(hit.shot) < shots).count()
    }

    /// The number of the shot that first hit `ship`, from 0. None if no shot did.
    #[inline(always)]
    pub fn found_at(&self, ship: usize) -> Option<u16> {
        self.if_fired(self.found_at[ship % MAX_SHIPS])
    }

    #[inline(always)]
    pub fn sunk_at(&self, ship: usize) -> Option<u16> {
        self.if_fired(self.sunk_at[ship % MAX_SHIPS])
    }

    /// None for [`NEVER`], and for a shot that [`Self::truncate`] has removed.
    #[inline(always)]
    fn if_fired(&self, shot: u16) -> Option<u16> {
        (usize::from(shot) < self.shot_count).then_some(shot)
    }

    /// Each shot in order, with its result.
    pub fn entries(&self) -> impl Iterator<Item = LoggedShot> {
        let mut hits = self.hits().iter().peekable();
        let mut open_hits = 0;
        let mut ships_sunk = 0;
        let mut before_volley = (0, 0);
        let mut volley = 0;
        self.shots().iter().enumerate().map(move |(shot, &cell)| {
            let volley_end = self.volley_ends.get(usize::from(volley)).map_or(volley + 1, |&end| end);
            if shot == usize::from(volley_end) {
                volley += 1;
                before_volley = (open_hits, ships_sunk);
            }
            let miss = LoggedShot {
                cell,
                hit: false,
                sunk_length: None,
                ship: None,
                volley,
                open_hits: before_volley.0,
                ships_sunk: before_volley.1,
            };
            let Some(hit) = hits.next_if(|hit| usize::from(hit.shot) == shot) else { return miss };

            let sunk_length = (hit.sunk_length > 0).then_some(hit.sunk_length);
            open_hits = (open_hits + 1).saturating_sub(hit.sunk_length.into());
            ships_sunk += usize::from(sunk_length.is_some());
            LoggedShot { hit: true, sunk_length, ship: Some(hit.ship), ..miss }
        })
    }
}
