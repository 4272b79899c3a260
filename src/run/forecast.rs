//! How many games a run that stops by its results will take, going by its first few seconds.

use std::time::{Duration, Instant};

use super::{Options, play};
use crate::error::{Error, ErrorKind, Result};
use crate::experiment::PreparedRow;
use crate::schedule::{self, OnFailure, Sequential, Workload};
use crate::store::{RowState, RunData};

const TRIAL_TIME: Duration = Duration::from_secs(3);

/// A guess at the solo games or matches of each of `rows` in the end. `sets` has the rows that are alike.
///
/// None if the run has a fixed size, has an outside bot, or is too slow to tell.
pub(super) fn expected_units(
    data: &RunData,
    rows: &[PreparedRow],
    sets: &[Vec<usize>],
    options: &Options,
) -> Result<Option<Vec<u64>>> {
    let stopping = data.design().stopping;
    if !stopping.is_sequential() || rows.iter().any(PreparedRow::has_outside_bot) {
        return Ok(None);
    }
    if stopping.is_race() {
        return trial(data, rows, &Vec::from_iter(0..rows.len()), options);
    }

    // Without a race each row stops by itself, so one can stand for those like it.
    let samples: Vec<usize> = sets.iter().map(|set| set[set.len() / 2]).collect();
    let Some(units_of_samples) = trial(data, rows, &samples, options)? else {
        return Ok(None);
    };
    let mut units = vec![0; rows.len()];
    for (set, units_of_sample) in sets.iter().zip(units_of_samples) {
        for &row in set {
            units[row] = units_of_sample;
        }
    }
    Ok(Some(units))
}

/// Plays the `chosen` rows for a while without storing anything, and returns what the schedule then expects of each.
fn trial(data: &RunData, rows: &[PreparedRow], chosen: &[usize], options: &Options) -> Result<Option<Vec<u64>>> {
    let mut trial = RunData::new(data.manifest.clone());
    trial.manifest.experiment.rows = chosen.iter().map(|&row| data.design().rows[row]).collect();
    trial.rows = chosen.iter().map(|&row| data.rows[row].clone()).collect();
    let mut rows: Vec<PreparedRow> =
        chosen.iter().map(|&row| PreparedRow { recorded_games: 0, ..rows[row].clone() }).collect();
    play::add_pilots(&mut rows, &trial);

    let mut schedule = schedule::for_run(&trial.manifest, &trial.rows);
    let workload = Workload::new(&rows, trial.rows, &trial.journal, OnFailure::Disqualify(&trial.manifest.experiment));
    let started = Instant::now();
    let check_time = |_| if started.elapsed() < TRIAL_TIME { Ok(()) } else { Err(Error::interrupted()) };
    if let Err(error) = workload.play(&mut *schedule, &options.workers(&[])?, check_time)
        && error.kind() != ErrorKind::Interrupted
    {
        return Err(error);
    }

    let progress = workload.into_progress();
    let states: Vec<&RowState> = progress.iter().map(|row| &row.state).collect();
    Ok(Sequential::of(&trial.manifest, &states).and_then(|mut schedule| schedule.expected_units(&states)))
}
