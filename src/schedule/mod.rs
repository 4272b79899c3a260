//! Which games to play next, and the threads that play them.
//!
//! A [`Schedule`] looks at the games so far and asks for a [`Round`] of more. A [`Workload`] plays
//! round after round until its schedule is done. A schedule sees only whole rounds, so where it
//! stops does not depend on the number of threads.

mod fixed_size;
mod queue;
mod race;
mod score;
mod until_sure;
mod workers;
mod workload;

use std::ops::Range;

pub(crate) use fixed_size::FixedSize;
pub(crate) use race::Race;
pub(crate) use score::{Candidate, ForfeitCounts, Objective, Score};
pub(crate) use until_sure::{Decision, UntilSure};
pub(crate) use workers::Workers;
pub(crate) use workload::{OnForfeitStreak, RowProgress, Workload, streak_error};

use crate::error::Result;
use crate::store::Manifest;

/// A rule for how many games each row gets.
pub(crate) trait Schedule {
    /// The games to play next, given all that `rows` have played, or None once it is done.
    fn next_round(&mut self, rows: &[&RowProgress]) -> Result<Option<Round>>;
}

/// The work between two looks at the results.
pub(crate) struct Round {
    /// For each row, the solo games or matches that it should have. Finished ones are not played again.
    pub units: Vec<Range<u64>>,
}

/// The schedule that a run's experiment asks for.
pub(crate) fn for_run(manifest: &Manifest) -> Box<dyn Schedule> {
    let design = &manifest.experiment;
    match UntilSure::of(design) {
        Some(until_sure) => Box::new(until_sure),
        None => Box::new(FixedSize::of(design, manifest.shard)),
    }
}
