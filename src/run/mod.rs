//! Taking an experiment through the pipeline: plan, schedule, results, export.

pub(crate) mod bot_watch;
mod cost;
mod dealer;
mod difference;
mod forecast;
mod options;
mod play;
mod replay;
mod report;
mod results;
mod resume;
mod reuse;
mod row_choice;

use std::path::{Path, PathBuf};

pub(crate) use cost::Cost;
pub use dealer::Dealer;
pub use difference::{Difference, diff};
pub use options::{Event, Options};
pub(crate) use replay::replay;
pub use replay::{GameChoice, ReplayRequest};
pub(crate) use report::redraw;
pub use report::{merge, report};
pub(crate) use results::Home;
pub use results::Results;
use resume::Opening;
pub use row_choice::RowChoice;

use crate::bot;
use crate::error::{Error, ErrorKind, Result};
use crate::experiment::{Experiment, Plan};
use crate::store::Manifest;

/// Plays an experiment, and writes its report if `options` name a folder.
///
/// ```
/// use seatrial::{Catalogue, Experiment, Options};
///
/// let experiment = Experiment::compare(&["parity", "random"], &Catalogue::default())?.games(500);
/// let results = seatrial::run(&experiment, &Options::default())?;
/// assert!(results.verdict().contains("parity is better"));
/// # Ok::<(), seatrial::Error>(())
/// ```
///
/// # Errors
/// Before the first game, if the experiment cannot be played or the folder cannot be used. Later,
/// if the disk is full or a halt is requested; a folder then keeps the finished games for
/// [`Options::resume`].
///
/// A strategy that cannot start or keeps forfeiting is disqualified. The other rows finish and get their
/// report, and then that is an error too, unless the experiment is to [keep going](Experiment::keep_going).
pub fn run(experiment: &Experiment, options: &Options) -> Result<Results> {
    let results = run_to_end(experiment, options)?;
    let Manifest { disqualified, experiment: design, .. } = results.run.manifest();
    match disqualified.as_slice() {
        [first, others @ ..] if !experiment.keep_going => {
            let others = others.iter().map(|other| format!("also: {}", other.sentence(design)));
            let help = first.evidence.lines().map(String::from).chain(others);
            Err(help.fold(Error::failure(first.sentence(design)), |error, line| error.more_help(&line)))
        }
        _ => Ok(results),
    }
}

/// [`run`], but a disqualification is no error.
pub(crate) fn run_to_end(experiment: &Experiment, options: &Options) -> Result<Results> {
    let experiment = &experiment.with_drawn_seed()?;
    let mut plan = experiment.plan()?;
    let mut manifest = new_manifest(experiment, &plan, options)?;
    let mut workers = options.workers(&experiment.bots)?;
    options.announce_bot_folders(experiment);
    options.warn(&plan.warnings);

    let bot_files = bot::read_files(&experiment.bots);
    manifest.bot_files = bot::checksums(&experiment.bots, &bot_files, &workers.runtime.bots);
    let mut opening = Opening::new(experiment, manifest, options)?;
    // A resumed run has its stored seed, and may record fewer games than a new one would.
    opening.design().apply_to(&mut plan.rows);
    options.announce_seed(experiment, opening.design().seed);

    let expected = opening.expected_digests();
    let with_digest = |(row, side)| (row, side, expected.get(&plan.design.competitor(row, side)).copied());
    let competitors = plan.design.bot_competitors().map(with_digest);
    let watched = bot_watch::begin(bot_files, &plan.rows, competitors, &mut workers, options)?;
    opening.take_habits(&watched, &plan.rows, &workers.runtime, options)?;

    let (mut data, folder) = opening.finish(experiment, &plan, options)?;
    // Some rows may have new random numbers by now.
    data.design().apply_to(&mut plan.rows);
    play::add_pilots(&mut plan.rows, &data);
    let is_halted = match play::play(&mut data, &plan.rows, watched, folder.as_ref(), &workers, options) {
        Err(error) if error.kind() == ErrorKind::Interrupted && options.keeps_partial => true,
        outcome => outcome.map(|()| false)?,
    };

    let results = match &folder {
        Some(folder) if is_halted => Results::new(data, Home::Folder(folder.path().into()))?,
        Some(folder) => report::finish(data, folder, &workers.pool, options)?,
        None => Results::new(data, Home::Memory(plan.inputs))?,
    };
    options.warn(&results.analysis().header().warnings.play);
    Ok(results)
}

fn new_manifest(experiment: &Experiment, plan: &Plan, options: &Options) -> Result<Manifest> {
    if options.shard.is_some() && plan.design.stopping.is_sequential() {
        return Err(Error::input("a run with a precision or a race cannot be split into shards")
            .help("where a row stops depends on all its games; leave out --shard, or give a fixed number of games"));
    }
    if options.shard.is_some() && experiment.draws_seed() {
        return Err(Error::input("the shards of a contest need a seed, since each would draw another").help(
            "give all of them the same --seed, and keep it secret; `od -An -N7 -tu8 /dev/urandom` prints a good one",
        ));
    }

    let mut manifest = Manifest::new(plan.design.clone());
    manifest.shard = options.shard;
    manifest.keep_going = experiment.keep_going;
    manifest.limits = Some(options.limits);
    manifest.command.clone_from(&options.command);
    manifest.warnings.clone_from(&plan.warnings);
    manifest.bot_folder = absolute(&experiment.folder).filter(|_| !experiment.bots.is_empty());
    for bot in experiment.bots.iter().filter(|bot| bot.folder != experiment.folder) {
        manifest.own_folders.extend(absolute(&bot.folder).map(|folder| (bot.name.clone(), folder)));
    }
    manifest.experiment_file = experiment.text.as_ref().map(|text| crc32fast::hash(text.as_bytes()));
    Ok(manifest)
}

/// The absolute path of a `folder` in which outside bots run, so that `replay` can start them again.
fn absolute(folder: &Path) -> Option<PathBuf> {
    // The current folder is an empty path, which cannot be resolved without the dot.
    let folder = folder.join(".").canonicalize().ok()?;
    // JSON cannot hold a path that is not UTF-8.
    folder.to_str().is_some().then_some(folder)
}
