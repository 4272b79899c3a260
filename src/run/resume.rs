//! Getting a run's folder ready: afresh, or where an earlier run left off.

use std::path::Path;

use super::{Event, Options};
use crate::error::{Error, Result};
use crate::experiment::Plan;
use crate::input::with_commas;
use crate::store::{
    EXPERIMENT_COPY, Folder, Journal, Manifest, RowState, RunData, Shard, end_of_records, input_copies,
};

fn check_continuation(folder: &Path, manifest: &Manifest, stored: &Manifest) -> Result<()> {
    let mut changes = manifest.changes_from(stored);
    let shard = |shard: Option<Shard>| shard.map_or("none".into(), |shard| shard.to_string());
    if manifest.shard != stored.shard {
        changes.push(format!("the shard changed from {} to {}", shard(stored.shard), shard(manifest.shard)));
    }
    let (was, is) = (stored.experiment.size.units(), manifest.experiment.size.units());
    let unit = if stored.experiment.is_match() { "matches" } else { "games" };
    if changes.is_empty() && is < was {
        changes.push(format!(
            "the {unit} went down from {} to {}, and a run can only grow (--{unit} {was})",
            with_commas(was),
            with_commas(is)
        ));
    } else if changes.is_empty() && is > was && stored.shard.is_some() {
        changes
            .push(format!("the {unit} changed, and a shard cannot grow; merge the shards, and extend the merged run"));
    }
    if changes.is_empty() {
        return Ok(());
    }
    Err(Error::input(format!("cannot resume the run in {}: {}", folder.display(), changes.join("; ")))
        .help("undo the change, or drop --resume to start afresh; the earlier run then moves aside"))
}

/// The results so far, with a journal to add to, and their folder if there is one.
pub(super) fn begin(
    plan: &Plan,
    mut manifest: Manifest,
    text: Option<&str>,
    options: &Options,
) -> Result<(RunData, Option<Folder>)> {
    let mut rows = vec![RowState::default(); plan.rows.len()];
    let folder = match &options.out {
        None if options.resume => {
            return Err(Error::input("there is no folder to resume in").help("name it with --out"));
        }
        None => {
            let journal = Journal::temporary(plan.design.record.games() > 0)?;
            return Ok((RunData { manifest, rows, journal }, None));
        }
        Some(path) if options.resume => {
            let (folder, holds_results) = Folder::enter(path)?;
            if holds_results {
                let stored = RunData::open(path)?;
                check_continuation(path, &manifest, &stored.manifest)?;
                stored.verify()?;
                options.tell(Event::Note(&format!(
                    "resuming {} after {} games",
                    path.display(),
                    with_commas(stored.games())
                )));
                (manifest.id, manifest.timings, rows) = (stored.manifest.id, stored.manifest.timings, stored.rows);
            }
            folder
        }
        Some(path) => Folder::fresh(path, |moved| options.tell(Event::Note(moved)))?,
    };
    // run.json goes first: it marks the folder as ours, wherever the process is killed.
    manifest.write(&folder)?;
    input_copies(&plan.design).try_for_each(|(path, copy)| folder.write(copy, &plan.inputs[path].bytes))?;
    text.iter().try_for_each(|text| folder.write(EXPERIMENT_COPY, text.as_bytes()))?;
    let journal = Journal::continue_at(&folder, end_of_records(&rows))?;
    Ok((RunData { manifest, rows, journal }, Some(folder)))
}
