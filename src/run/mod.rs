//! Taking a plan to a finished report.

mod estimate;
mod options;
mod queue;
mod replay;
mod results;
mod resume;
mod workers;

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use estimate::estimate;
pub use options::{Event, Options};
use rayon::ThreadPool;
pub(crate) use replay::{Pick, replay};
pub use results::Results;
pub(crate) use workers::{Workload, locked};

use crate::error::{Error, Result};
use crate::experiment::{Design, Experiment, PreparedRow};
use crate::export::{self, Analysis};
use crate::simulate::{ForfeitedGame, MAX_FORFEIT_STREAK};
use crate::store::{Checkpointer, Folder, Manifest, RowState, RunData, State};
use crate::strategy::RuntimeOptions;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);

/// Plays an experiment, and writes its report if `options` name a folder.
///
/// # Errors
/// Before the first game, if the experiment cannot be played or the folder cannot be used. Later,
/// if a bot keeps failing, the disk is full or a halt is requested; a folder then keeps the
/// finished games for [`Options::resume`].
pub fn run(experiment: &Experiment, options: &Options) -> Result<Results> {
    let (plan, conditions, pool) = (experiment.plan()?, options.conditions()?, options.pool()?);
    plan.warnings.iter().for_each(|warning| options.tell(Event::Warning(warning)));
    let mut manifest = Manifest::new(plan.design.clone());
    (manifest.shard, manifest.command, manifest.warnings) =
        (options.shard, options.command.clone(), plan.warnings.clone());
    manifest.bot_folder = experiment
        .bots
        .first()
        .and_then(|bot| bot.folder.join(".").canonicalize().ok())
        .filter(|path| path.to_str().is_some());
    let (mut stored, folder) = resume::begin(&plan, manifest, experiment.text.as_deref(), options)?;
    play(&mut stored, &plan.rows, folder.as_ref(), &pool, &conditions, options)?;
    folder.iter().try_for_each(|folder| finish(&mut stored, folder, &pool, options))?;
    let results = Results::new(stored);
    results.concessions().iter().for_each(|warning| options.tell(Event::Warning(warning)));
    Ok(results)
}

/// Writes the report of a run that has all its games, and only then marks it as finished.
pub(crate) fn finish(stored: &mut RunData, folder: &Folder, pool: &ThreadPool, options: &Options) -> Result<()> {
    let started = Instant::now();
    if stored.manifest.shard.is_none() {
        options.tell(Event::Reporting);
        pool.install(|| export::write(&Analysis::new(stored), folder, &options.halt))?;
    }
    (stored.manifest.state, stored.manifest.timings.report) = (State::Finished, started.elapsed().as_secs_f64());
    stored.manifest.write(folder)
}

fn streak_error(design: &Design, row: usize, last: &ForfeitedGame) -> Error {
    let (label, reason) = (&design.labels(row)[last.side as usize], last.forfeit.reason.name());
    Error::failure(format!("`{label}` forfeited {MAX_FORFEIT_STREAK} games in a row, so the run stops"))
        .help(format!("the last ({reason}): {}", last.forfeit.detail))
        .more_help("`seatrial bot check COMMAND` tests an outside bot step by step")
}

/// Plays the missing games. However that ends, what is finished is saved.
fn play(
    stored: &mut RunData,
    rows: &[PreparedRow],
    folder: Option<&Folder>,
    pool: &ThreadPool,
    conditions: &RuntimeOptions,
    options: &Options,
) -> Result<()> {
    let RunData { manifest, rows: states, journal } = stored;
    let (design, started) = (&manifest.experiment, Instant::now());
    let shared: Vec<Mutex<RowState>> = states.drain(..).map(Mutex::new).collect();
    let on_streak = |row, last: &_| Err(streak_error(design, row, last));
    let campaign = Workload { rows, states: &shared, journal, on_streak: &on_streak };
    let total = (0..rows.len())
        .map(|row| manifest.share(row))
        .map(|share| (share.end - share.start) * design.size.games_per_unit())
        .sum();
    let (mut checkpointer, mut saved, mut saving) = (Checkpointer::default(), started, Duration::ZERO);
    let mut save = || {
        let since = Instant::now();
        let outcome = folder
            .iter()
            .try_for_each(|folder| checkpointer.save(folder, manifest, shared.iter().map(locked), journal));
        saving += since.elapsed();
        outcome
    };
    let mut heartbeat = |played| {
        options.tell(Event::Progress { played, total });
        if saved.elapsed() < CHECKPOINT_INTERVAL {
            return Ok(());
        }
        saved = Instant::now();
        save()
    };
    let outcome = match export::schedule(design) {
        None => campaign.play(pool, conditions, |row| manifest.share(row), &mut heartbeat),
        Some(schedule) => schedule.looks().try_for_each(|games| {
            let is_decided = schedule.decide(&locked(&shared[0]).tally, &locked(&shared[1]).tally).is_some();
            if is_decided { Ok(()) } else { campaign.play(pool, conditions, |_| 0..games, &mut heartbeat) }
        }),
    };
    let saved = save();
    *states = shared.into_iter().map(|ledger| ledger.into_inner().unwrap_or_else(PoisonError::into_inner)).collect();
    manifest.timings.playing += started.elapsed().as_secs_f64();
    manifest.timings.checkpoints += saving.as_secs_f64();
    if outcome.is_err() && saved.is_ok() {
        // Only the timings are new in it, so the first error matters more than one here.
        folder.iter().for_each(|folder| drop(manifest.write(folder)));
    }
    saved.and(outcome)?;
    options.tell(Event::Progress { played: stored.games(), total });
    Ok(())
}
