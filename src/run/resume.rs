//! Preparing the data and the folder of a run, whether it is new or resumed.

use std::collections::HashSet;
use std::path::Path;

use super::{Event, Options};
use crate::error::{Error, Result};
use crate::experiment::Plan;
use crate::store::{
    Contents, Folder, Journal, Manifest, RowState, RunData, Shard, write_experiment_copy, write_input_copy,
};
use crate::words::with_commas;

/// Returns the games played so far, with a journal to add to, and the locked folder if the run has one.
///
/// `experiment_text` is the experiment file, of which the folder keeps a copy.
pub(super) fn begin(
    plan: &Plan,
    mut manifest: Manifest,
    experiment_text: Option<&str>,
    options: &Options,
) -> Result<(RunData, Option<Folder>)> {
    let mut rows = vec![RowState::default(); plan.rows.len()];

    let Some(path) = &options.out else {
        if options.resume {
            return Err(Error::input("there is no folder to resume in").help("name it with --out"));
        }
        let journal = if plan.design.record.games() > 0 { Journal::temporary()? } else { Journal::disabled() };
        return Ok((RunData { manifest, rows, journal }, None));
    };

    let notify = |message: &str| options.emit(Event::Note(message));
    let folder = if options.resume { Folder::open(path)? } else { Folder::open_empty(path, notify)? };

    let mut last_experiment_file = None;
    if folder.contents()? == Contents::Results {
        let stored = open_resumable(path, &manifest)?;
        stored.verify()?;

        notify(&format!("resuming {} after {} games", path.display(), with_commas(stored.games())));
        manifest.continue_from(&stored.manifest);
        last_experiment_file = stored.manifest.experiment_file;
        rows = stored.rows;
    }

    // run.json is written first, so that the folder is recognised as a run whenever the process is killed.
    manifest.write(&folder)?;
    for (index, (original_path, file)) in plan.inputs.iter().enumerate() {
        write_input_copy(&folder, index, original_path, &file.bytes, notify)?;
    }
    if let Some(text) = experiment_text {
        write_experiment_copy(&folder, text.as_bytes(), last_experiment_file, notify)?;
    }

    let journal = Journal::open_for_appending(&folder, &manifest, &rows)?;
    Ok((RunData { manifest, rows, journal }, Some(folder)))
}

/// The run that `manifest` would continue under these `options`, if any. Nothing is locked or written.
pub(super) fn stored_run(manifest: &Manifest, options: &Options) -> Result<Option<RunData>> {
    match &options.out {
        Some(path) if Contents::of(path)? == Contents::Results && options.resume => {
            open_resumable(path, manifest).map(Some)
        }
        _ => Ok(None),
    }
}

/// Reads the run in `folder`. It is an error if `manifest` cannot continue it.
fn open_resumable(folder: &Path, manifest: &Manifest) -> Result<RunData> {
    let mut stored = RunData::open(folder)?;

    // A bot that has no games yet, perhaps because it could not start, may be mended.
    let design = &stored.manifest.experiment;
    let played_rows = (0..design.rows.len()).filter(|&row| stored.rows[row].tally.games() > 0);
    let played_bots: HashSet<&str> = played_rows.flat_map(|row| design.bots_in(row)).collect();
    stored.manifest.bot_files.retain(|bot, _| played_bots.contains(bot.as_str()));

    check_resumable(folder, manifest, &stored.manifest)?;
    Ok(stored)
}

/// Checks that `manifest` asks for the same run as `stored`, or for a longer one.
fn check_resumable(folder: &Path, manifest: &Manifest, stored: &Manifest) -> Result<()> {
    let mut changes = manifest.changes_from(stored);
    if manifest.shard != stored.shard {
        changes.push(format!("the shard changed from {} to {}", shard_name(stored.shard), shard_name(manifest.shard)));
    }

    // The sizes of two different experiments are not worth comparing.
    let reason = if changes.is_empty() { forbidden_size_change(manifest, stored) } else { Some(changes.join("; ")) };

    match reason {
        None => Ok(()),
        Some(reason) => Err(Error::input(format!("cannot resume the run in {}: {reason}", folder.display()))
            .help("undo the change, or leave out --resume to start again; the earlier run is then renamed")),
    }
}

fn shard_name(shard: Option<Shard>) -> String {
    shard.map_or("none".into(), |shard| shard.to_string())
}

/// Why the stored run cannot take the size in `manifest`, if it cannot.
fn forbidden_size_change(manifest: &Manifest, stored: &Manifest) -> Option<String> {
    let old = stored.experiment.size.units();
    let new = manifest.experiment.size.units();
    let unit = if stored.experiment.is_match() { "matches" } else { "games" };

    if new < old {
        Some(format!(
            "the {unit} went down from {} to {}, and a run can only grow (--{unit} {old})",
            with_commas(old),
            with_commas(new)
        ))
    } else if new > old && stored.shard.is_some() {
        Some(format!("the {unit} changed, and a shard cannot grow; merge the shards, and extend the merged run"))
    } else {
        None
    }
}
