//! Merging the shards of one run.

use std::path::{Path, PathBuf};

use super::input_copies::{read_experiment_copy, read_input_copies};
use super::manifest::Timings;
use super::{
    Checkpointer, FORMAT_VERSION, Folder, Journal, Manifest, RowState, RunData, Shard, State, write_experiment_copy,
    write_input_copy,
};
use crate::error::{Error, Result};
use crate::words::with_commas;

/// The most missing shards that an error lists.
const MAX_LISTED_MISSING: usize = 20;

/// What must be known of a run that was given to `merge`. It may turn out not to be a shard.
struct Part<'a> {
    path: &'a Path,
    shard: Option<Shard>,
    /// How its experiment differs from that of the parts before it.
    changes: Vec<String>,
    is_complete: bool,
}

impl<'a> Part<'a> {
    /// Compares it with all that the parts before it have shown of the `merged` run, and adds to that.
    fn read(path: &'a Path, merged: &mut Manifest) -> Result<Self> {
        let run = RunData::open(path)?;
        run.verify()?;
        let changes = changes_between(merged, &run.manifest);
        let part = Self { path, shard: run.manifest.shard, changes, is_complete: run.is_complete() };
        if part.changes.is_empty() {
            merged.learn_from(run.manifest);
        }
        Ok(part)
    }
}

/// Merges the shards in `paths` into the folder `out`, and writes everything but the report.
///
/// Each shard is read twice, to check it and to add it, so that only one is open at a time.
/// If an earlier run has to be moved out of the way, `notify` receives a message that says where to.
pub(crate) fn merge(paths: &[PathBuf], out: &Path, notify: impl Fn(&str)) -> Result<(RunData, Folder)> {
    let Some(first) = paths.first() else {
        return Err(Error::input("there are no shards to merge"));
    };
    let mut manifest = Manifest::read(first)?;
    let parts: Vec<Part> = paths.iter().map(|path| Part::read(path, &mut manifest)).collect::<Result<_>>()?;
    check_shards(&parts)?;
    let inputs = read_input_copies(first, &manifest.experiment)?;
    let experiment_file = read_experiment_copy(first)?;
    check_output_folder(out, paths)?;

    let folder = Folder::open_empty(out, &notify)?;
    manifest.format_version = FORMAT_VERSION;
    manifest.shard = None;
    manifest.state = State::Unfinished;
    manifest.timings = Timings::default();
    manifest.write(&folder)?;
    for (index, input) in inputs.iter().enumerate() {
        write_input_copy(&folder, index, &input.original_path, &input.bytes, &notify)?;
    }
    if let Some(bytes) = experiment_file {
        write_experiment_copy(&folder, &bytes, None, &notify)?;
    }

    let mut rows = vec![RowState::default(); manifest.experiment.rows.len()];
    let journal = Journal::open_for_appending(&folder, &rows)?;
    for path in paths {
        let shard = RunData::open(path)?;
        manifest.timings.playing += shard.manifest.timings.playing;
        manifest.timings.checkpoints += shard.manifest.timings.checkpoints;
        for entry in shard.manifest.disqualified.as_slice() {
            manifest.disqualified.add(&manifest.experiment, entry.clone());
        }
        add_games(shard, &mut rows, &journal)?;
    }
    Checkpointer::default().save(&folder, &manifest, rows.iter(), &journal)?;
    Ok((RunData { manifest, rows, journal }, folder))
}

/// Adds the tallies of `shard` to the `rows` of the merged run, and its recorded games to `journal`.
fn add_games(shard: RunData, rows: &mut [RowState], journal: &Journal) -> Result<()> {
    for (row, shard_row) in rows.iter_mut().zip(shard.rows) {
        for block in &shard_row.blocks {
            row.add_block(journal.copy_from(&shard.journal, block)?);
        }
        row.tally.merge(shard_row.tally);
        row.time += shard_row.time;
        row.waits.add(shard_row.waits);
    }
    Ok(())
}

/// Refuses an output folder that is, or contains, one of the shards.
fn check_output_folder(out: &Path, shard_paths: &[PathBuf]) -> Result<()> {
    let Ok(real_out) = out.canonicalize() else {
        return Ok(());
    };
    let mut real_paths = shard_paths.iter().filter_map(|path| path.canonicalize().ok());
    if real_paths.any(|path| path.starts_with(&real_out)) {
        let message = format!("{} holds a shard that is being merged", out.display());
        return Err(Error::input(message).help("merge into a new folder"));
    }
    Ok(())
}

/// Checks that `parts` are all the shards of one run, each once and each finished.
fn check_shards(parts: &[Part]) -> Result<()> {
    let problems = find_problems(parts);
    let Some((first, others)) = problems.split_first() else {
        return Ok(());
    };

    let mut error = Error::input(first);
    for problem in others {
        error = error.more_help(&format!("also: {problem}"));
    }
    Err(error.more_help("nothing was written"))
}

fn find_problems(parts: &[Part]) -> Vec<String> {
    let mut problems = Vec::new();
    let mut accepted: Vec<(Shard, &Path)> = Vec::new();

    for part in parts {
        let name = part.path.display();
        let Some(shard) = part.shard else {
            problems.push(format!("{name} is a whole run, not a shard"));
            continue;
        };

        if !part.changes.is_empty() {
            let changes = part.changes.join("; ");
            let earlier =
                if accepted.len() > 1 { "the shards before it".into() } else { parts[0].path.to_string_lossy() };
            problems.push(format!("{name} is from another experiment than {earlier}: {changes}"));
            continue;
        }

        let conflict = accepted.iter().find(|(other, _)| *other == shard || other.count != shard.count);
        if let Some((other, other_path)) = conflict {
            let problem = if *other == shard { "given twice" } else { "from another split" };
            let other_name = other_path.display();
            problems.push(format!("shard {shard} is {problem}: it is in {name}, and {other_name} has shard {other}"));
            continue;
        }

        accepted.push((shard, part.path));
        if !part.is_complete {
            problems.push(format!("shard {shard} in {name} is unfinished; finish it with --resume"));
        }
    }

    let shard_count = accepted.first().map_or(0, |(shard, _)| shard.count);
    let expected = (1..=shard_count).map(|index| Shard { index, count: shard_count });
    let missing = expected.filter(|&expected| parts.iter().all(|part| part.shard != Some(expected)));
    for shard in missing.take(MAX_LISTED_MISSING) {
        problems.push(format!("shard {shard} is missing"));
    }
    problems
}

/// Unlike a resumed run, a shard must also agree on the number of games.
fn changes_between(first: &Manifest, other: &Manifest) -> Vec<String> {
    let mut changes = other.changes_from(first);
    let old = first.experiment.size.games_per_row();
    let new = other.experiment.size.games_per_row();
    if old != new {
        changes.push(format!("the games per row changed from {} to {}", with_commas(old), with_commas(new)));
    }
    changes
}
