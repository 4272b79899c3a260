//! Where one side's shots went: its misses in each phase, and when it found and sank each ship.

use std::hint::select_unpredictable;

use serde::{Deserialize, Serialize};

use super::batches::{Batches, batch_of};
use super::columns::{self, Counters};
use crate::game::{Attempt, Phase, Rules, ShotLog};

/// Fewer than a row's other batches, since each holds six counters and a run may have very many rows.
const PHASE_BATCHES: usize = 64;

/// The misses of each phase, and when ships were found and sunk. Forfeited games are left out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PhaseTally {
    #[serde(with = "columns")]
    pub batches: Vec<PhaseCounts>,
    /// By the ship's length, from 0.
    #[serde(with = "columns")]
    pub ships: Vec<ShipTimes>,
}

/// The counters of one batch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct PhaseCounts {
    pub games: u64,
    /// Indexed by [`Phase`].
    pub misses: [u64; 3],
    /// The loser of a duel may have hit nothing.
    pub first_hit: ShotNumbers,
}

impl Counters<6> for PhaseCounts {
    fn named(&mut self) -> [(&'static str, &mut u64); 6] {
        let Self { games, misses: [hunt, last_hunt, sink], first_hit: ShotNumbers { count, sum } } = self;
        [("games", games), ("hunt", hunt), ("last_hunt", last_hunt), ("sink", sink), ("hit", count), ("hit_sum", sum)]
    }
}

/// The counters of the ships of one length.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ShipTimes {
    pub found: ShotNumbers,
    pub sunk: ShotNumbers,
    /// The games in which every ship was found, and such a ship last.
    pub found_last: u64,
}

impl Counters<5> for ShipTimes {
    fn named(&mut self) -> [(&'static str, &mut u64); 5] {
        [
            ("found", &mut self.found.count),
            ("found_sum", &mut self.found.sum),
            ("sunk", &mut self.sunk.count),
            ("sunk_sum", &mut self.sunk.sum),
            ("found_last", &mut self.found_last),
        ]
    }
}

/// How often something happened, and the sum of the numbers of the shots that did it, counted from 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ShotNumbers {
    pub count: u64,
    pub sum: u64,
}

impl ShotNumbers {
    /// `shot` counts from 0.
    #[inline(always)]
    fn add(&mut self, shot: Option<u16>) {
        if let Some(shot) = shot {
            self.count += 1;
            self.sum += u64::from(shot) + 1;
        }
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum as f64 / self.count as f64)
    }
}

impl PhaseTally {
    pub fn new(rules: &Rules) -> Self {
        let lengths = usize::from(rules.fleet()[0]) + 1;
        Self { batches: vec![PhaseCounts::default(); PHASE_BATCHES], ships: vec![ShipTimes::default(); lengths] }
    }

    /// Counts one game. `number` is the game's, or its match's if whole matches go into batches.
    /// `sink_misses` are the game's misses while a ship was wounded.
    #[inline(always)]
    pub fn add(&mut self, number: u64, attempt: &Attempt, sink_misses: u64) {
        let Attempt { target, log } = attempt;
        let hits = log.hits();
        let shots = log.len() as u16;

        // The shot that found the last ship, and that ship's length. One that was never found follows every shot.
        let mut last_found = 0;
        let mut last_length = 0;
        let mut fleet_cells = 0;
        let ships = self.ships.as_mut_slice();
        for (ship, berth) in target.berths.iter().enumerate() {
            let length = usize::from(berth.length());
            let found_at = log.found_at(ship);
            let sunk_at = log.sunk_at(ship);
            let times = &mut ships[length];
            times.found.add(found_at);
            times.sunk.add(sunk_at);

            let found_at = found_at.unwrap_or(shots);
            last_length = select_unpredictable(found_at >= last_found, length, last_length);
            last_found = last_found.max(found_at);
            fleet_cells += length;
        }
        ships[last_length].found_last += u64::from(last_found < shots);

        // The last hunt runs from the hit that completes all the other ships to the finding of this one.
        let start = match (fleet_cells - last_length).checked_sub(1) {
            Some(index) => hits.get(index).map_or(shots, |hit| hit.shot + 1),
            None => 0,
        };
        let last_hunt_misses = if log.volley_ends().is_empty() {
            u64::from(last_found.saturating_sub(start))
        } else {
            misses_in_whole_volleys(log, start.into(), last_found.into())
        };

        let batch = &mut self.batches[batch_of(number) % PHASE_BATCHES];
        batch.games += 1;
        batch.first_hit.add(hits.first().map(|hit| hit.shot));
        batch.misses[Phase::Hunt as usize] += log.miss_count() as u64 - sink_misses - last_hunt_misses;
        batch.misses[Phase::LastHunt as usize] += last_hunt_misses;
        batch.misses[Phase::Sink as usize] += sink_misses;
    }

    pub fn games(&self) -> u64 {
        self.batches.iter().map(|counts| counts.games).sum()
    }

    /// The games in which every ship was found.
    pub fn games_with_all_found(&self) -> u64 {
        self.ships.iter().map(|times| times.found_last).sum()
    }

    pub fn misses(&self, phase: Phase) -> Batches {
        let (sums, games) = self.batches.iter().map(|counts| (counts.misses[phase as usize], counts.games)).unzip();
        Batches { sums, games }
    }

    /// The numbers of the first hits.
    pub fn first_hits(&self) -> Batches {
        let (sums, games) = self.batches.iter().map(|counts| (counts.first_hit.sum, counts.first_hit.count)).unzip();
        Batches { sums, games }
    }
}

/// The misses of the volleys that begin at one of the shots from `first` to `last`.
#[cold]
#[inline(never)]
fn misses_in_whole_volleys(log: &ShotLog, first: usize, last: usize) -> u64 {
    let misses_through_volley_of = |shot: usize| {
        let end = log.volley_of(shot).end.min(log.len());
        (end - log.hits_among(end)) as u64
    };
    misses_through_volley_of(last).saturating_sub(first.checked_sub(1).map_or(0, misses_through_volley_of))
}
