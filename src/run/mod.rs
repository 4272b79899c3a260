//! Taking an experiment through the pipeline: plan, schedule, results, export.

mod cost;
mod explain;
mod forecast;
mod options;
mod play;
mod replay;
mod report;
mod results;
mod resume;
mod reuse;
mod row_choice;

use std::path::PathBuf;

pub(crate) use cost::Cost;
pub(crate) use explain::explain;
pub use options::{Event, Options};
pub(crate) use replay::{GameChoice, ReplayRequest, ReplaySource, replay};
pub(crate) use report::{Redrawn, merge, redraw};
pub use results::Results;
pub(crate) use row_choice::RowChoice;

use crate::error::{Error, Result};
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
/// if a bot keeps failing, the disk is full or a halt is requested; a folder then keeps the
/// finished games for [`Options::resume`].
pub fn run(experiment: &Experiment, options: &Options) -> Result<Results> {
    let mut plan = experiment.plan()?;
    let workers = options.workers()?;
    options.warn(&plan.warnings);

    let manifest = new_manifest(experiment, &plan, options)?;
    let (mut data, folder) = resume::begin(experiment, &plan, manifest, options)?;
    plan.resume_as(data.design());
    play::add_pilots(&mut plan.rows, &data);
    play::play(&mut data, &plan.rows, folder.as_ref(), &workers, options)?;

    let results = match &folder {
        Some(folder) => report::finish(data, folder, &workers.pool, options)?,
        None => Results::new(data)?,
    };
    options.warn(&results.analysis().header().warnings.play);
    Ok(results)
}

fn new_manifest(experiment: &Experiment, plan: &Plan, options: &Options) -> Result<Manifest> {
    if options.shard.is_some() && plan.design.stopping.is_sequential() {
        return Err(Error::input("a run with a precision or a race cannot be split into shards")
            .help("where a row stops depends on all its games; leave out --shard, or give a fixed number of games"));
    }

    let mut manifest = Manifest::new(plan.design.clone());
    manifest.shard = options.shard;
    manifest.command.clone_from(&options.command);
    manifest.warnings.clone_from(&plan.warnings);
    manifest.bot_folder = bot_folder(experiment);
    manifest.bot_files = experiment.bots.iter().map(|bot| (bot.name.clone(), bot.file_checksums())).collect();
    manifest.experiment_file = experiment.text.as_ref().map(|text| crc32fast::hash(text.as_bytes()));
    Ok(manifest)
}

/// The absolute path of the folder in which the outside bots run, so that `replay` can start them again.
fn bot_folder(experiment: &Experiment) -> Option<PathBuf> {
    // The current folder is an empty path, which cannot be resolved without the dot.
    let folder = experiment.bots.first()?.folder.join(".").canonicalize().ok()?;
    // JSON cannot hold a path that is not UTF-8.
    folder.to_str().is_some().then_some(folder)
}
