//! Which games to play next, and the threads that play them.
//!
//! A [`Schedule`] looks at the games so far and asks for a [`Round`] of more. A [`Workload`] plays
//! round after round until its schedule is done. A schedule sees only whole rounds, so where it
//! stops does not depend on the number of threads.

mod finalists;
mod fixed_size;
mod group_race;
mod interims;
mod queue;
mod race;
mod score;
mod sequential;
mod workers;
mod workload;

use std::ops::Range;

pub(crate) use finalists::Finalists;
pub(crate) use fixed_size::FixedSize;
pub(crate) use race::Decision;
pub(crate) use score::{Candidate, ForfeitCounts, Objective, Score};
pub(crate) use sequential::{RaceResult, Sequential, StopReason};
pub(crate) use workers::Workers;
pub(crate) use workload::{GameCounts, OnFailure, RowProgress, Workload, streak_error};

use crate::error::Result;
use crate::store::{Manifest, RowState};

/// A rule for how many games each row gets.
pub(crate) trait Schedule {
    /// The games to play next, given all that `rows` have played, or None once it is done.
    fn next_round(&mut self, rows: &[&RowProgress]) -> Result<Option<Round>>;
}

/// The work between two interim analyses.
pub(crate) struct Round {
    /// For each row, the solo games or matches that it should have. Finished ones are not played again.
    pub units: Vec<Range<u64>>,
    /// The rows that must first forget their games.
    restarts: Vec<usize>,
    /// Whether a row keeps a subtotal of its games before it plays more.
    keeps_subtotals: bool,
    /// A guess at the units of all rows in the end, if the schedule makes one.
    expected_units: Option<u64>,
}

impl Round {
    fn of(units: Vec<Range<u64>>) -> Self {
        Self { units, restarts: Vec::new(), keeps_subtotals: false, expected_units: None }
    }

    fn has_work(&self, rows: &[&RowProgress]) -> bool {
        let lacks_games = rows.iter().zip(&self.units).any(|(row, units)| !row.missing(units.clone()).is_empty());
        lacks_games || !self.restarts.is_empty()
    }
}

/// The schedule that a run's experiment asks for. `rows` has its games so far.
pub(crate) fn for_run<'a>(manifest: &'a Manifest, rows: &[RowState]) -> Box<dyn Schedule + 'a> {
    match Sequential::of(manifest, &Vec::from_iter(rows)) {
        Some(sequential) => Box::new(sequential),
        None => Box::new(FixedSize::of(manifest)),
    }
}
