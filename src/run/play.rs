//! Playing the games that a run lacks, with progress events and checkpoints.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::bot_watch::{self, Habit, Watched};
use super::{Event, Options};
use crate::error::Result;
use crate::experiment::{Design, PreparedRow};
use crate::game::Side;
use crate::luck::Pilot;
use crate::schedule::{self, FixedSize, GameCounts, OnFailure, Workers, Workload};
use crate::store::{Checkpointer, Disqualification, Folder, RunData};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);
/// Rows advance together, so all their pilots hold their games at once. In a larger run that would take too much
/// memory.
const MAX_ROWS_THAT_KEEP_GAMES: usize = 32;

/// Makes those of `rows` measure their luck that can, if the run of `data` asks for that.
pub(super) fn add_pilots(rows: &mut [PreparedRow], data: &RunData) {
    if !data.design().adjust {
        return;
    }
    for (index, row) in rows.iter_mut().enumerate() {
        let Some(odds) = row.odds() else { continue };
        let fits = data.tally(index).adjusted.as_ref().map_or(Vec::new(), |tally| tally.fits.clone());
        let pilot = Pilot::new(odds, data.manifest.share(index).end, fits);

        // Most built-in attacks play a game again in less time than the fit spends on it.
        let keeps_games =
            data.rows.len() <= MAX_ROWS_THAT_KEEP_GAMES || Side::BOTH.iter().any(|&side| row.side_has_bot(side));
        row.pilot = Some(Arc::new(if keeps_games { pilot } else { pilot.without_kept_games() }));
    }
}

/// Disqualifies the `watched` competitors that are known to play otherwise than at the start. Returns the keys of all
/// whose digests no longer hold.
fn disqualify_changed_bots(
    watched: &[Watched],
    workload: &Workload,
    design: &Design,
    workers: &Workers,
) -> Result<Vec<String>> {
    let disqualified = workload.disqualified();
    let is_out = |watched: &&Watched| disqualified.contains(design, watched.row, watched.side);
    let qualified: Vec<&Watched> = watched.iter().filter(|watched| !is_out(watched)).collect();

    let mut keys = Vec::new();
    for (&Watched { row, side, .. }, habit) in bot_watch::end(&qualified, workers)? {
        keys.push(design.competitor_key(row, side));
        if let Habit::Repeats(_) = habit {
            let reason = bot_watch::CHANGED.into();
            let evidence = "its games may be of two versions, so a resume plays them all again".into();
            workload.disqualify(design, Disqualification { row, side, reason, evidence, has_mixed_games: true });
        }
    }
    Ok(keys)
}

/// Plays what the run's schedule asks for. However that ends, the finished games are saved.
pub(super) fn play(
    data: &mut RunData,
    rows: &[PreparedRow],
    mut watched: Vec<Watched>,
    folder: Option<&Folder>,
    workers: &Workers,
    options: &Options,
) -> Result<()> {
    let started = Instant::now();
    let stored_games = data.games();
    let states = std::mem::take(&mut data.rows);
    let manifest = &data.manifest;
    let design = &manifest.experiment;
    let total = FixedSize::of(manifest).total_units() * design.size.games_per_unit();
    let mut schedule = schedule::for_run(manifest, &states);
    let workload = Workload::new(rows, states, &data.journal, OnFailure::Disqualify(design));

    for Watched { row, side, failure, .. } in &mut watched {
        if let Some(stop) = failure.take() {
            workload.stop(*row, *side, stop)?;
        }
    }

    let mut checkpointer = Checkpointer::default();
    let mut time_saving = Duration::ZERO;
    let mut save = || {
        let Some(folder) = folder else { return Ok(()) };
        let started = Instant::now();
        let outcome = checkpointer.save(folder, manifest, workload.states(), &data.journal);
        time_saving += started.elapsed();
        outcome
    };

    let mut announced = HashSet::new();
    let mut announce_disqualified = || {
        for entry in workload.disqualified().as_slice() {
            if announced.insert((entry.row, entry.side)) {
                let evidence: String = entry.evidence.lines().map(|line| format!("\n    {line}")).collect();
                options.emit(Event::Warning(&format!("disqualified: {}{evidence}", entry.sentence(design))));
            }
        }
    };

    let mut last_saved = started;
    let mut heartbeat = |GameCounts { played, expected }| {
        options.emit(Event::Progress { played, total, expected: expected.unwrap_or(total).max(played) });
        announce_disqualified();
        if last_saved.elapsed() < CHECKPOINT_INTERVAL {
            return Ok(());
        }
        last_saved = Instant::now();
        save()
    };
    let mut unrepeated = Vec::new();
    let outcome = workload.play(&mut *schedule, workers, &mut heartbeat).and_then(|()| {
        if workload.states().map(|state| state.tally.games()).sum::<u64>() == stored_games {
            return Ok(());
        }
        unrepeated = disqualify_changed_bots(&watched, &workload, design, workers)?;
        // A race goes on without them.
        workload.play(&mut *schedule, workers, &mut heartbeat)
    });
    announce_disqualified();
    save()?;
    drop(schedule);

    let disqualified = workload.disqualified();
    data.rows = workload.into_progress().into_iter().map(|row| row.state).collect();
    data.manifest.disqualified = disqualified;
    data.manifest.bot_digests.retain(|key, _| !unrepeated.contains(key));
    data.manifest.timings.playing += started.elapsed().as_secs_f64();
    data.manifest.timings.checkpoints += time_saving.as_secs_f64();
    if let Err(error) = outcome {
        if let Some(folder) = folder {
            // No game depends on this file, so a failure here must not hide the error that ended the run.
            let _ = data.manifest.write(folder);
        }
        return Err(error);
    }

    options.emit(Event::Progress { played: data.games(), total, expected: data.games() });
    Ok(())
}
