//! Merging the shards of one run.

use std::path::{Path, PathBuf};

use super::input_copies::{read_experiment_copy, read_input_copies};
use super::{
    Checkpointer, Folder, Journal, Manifest, RowState, RunData, Shard, State, write_experiment_copy, write_input_copy,
};
use crate::error::{Error, Result};
use crate::words::with_commas;

/// The most missing shards that an error lists.
const MAX_LISTED_MISSING: usize = 20;

/// A run that was given to `merge`. It may turn out not to be a shard.
struct Part<'a> {
    path: &'a Path,
    run: RunData,
}

/// Merges the shards in `paths` into the folder `out`, and writes everything but the report.
///
/// If an earlier run has to be moved out of the way, `notify` receives a message that says where to.
pub(crate) fn merge(paths: &[PathBuf], out: &Path, notify: impl FnOnce(&str)) -> Result<(RunData, Folder)> {
    let mut parts = Vec::new();
    for path in paths {
        parts.push(Part { path, run: RunData::open(path)? });
    }
    let Some(first) = parts.first() else {
        return Err(Error::input("there are no shards to merge"));
    };

    check_shards(&parts)?;
    for part in &parts {
        part.run.verify()?;
    }
    let inputs = read_input_copies(first.path, first.run.design())?;
    check_output_folder(out, paths)?;

    let folder = Folder::open_empty(out, notify)?;
    let manifest = merged_manifest(&parts);
    manifest.write(&folder)?;
    for (index, input) in inputs.iter().enumerate() {
        write_input_copy(&folder, index, &input.original_path, &input.bytes)?;
    }
    if let Some(bytes) = read_experiment_copy(first.path) {
        write_experiment_copy(&folder, &bytes)?;
    }

    let mut rows = vec![RowState::default(); first.run.rows.len()];
    let journal = Journal::open_for_appending(&folder, &manifest, &rows)?;
    for part in parts {
        add_games(part.run, &mut rows, &journal)?;
    }
    Checkpointer::default().save(&folder, &manifest, rows.iter(), &journal)?;
    Ok((RunData { manifest, rows, journal }, folder))
}

/// The manifest of the first shard, as that of a whole run.
fn merged_manifest(parts: &[Part]) -> Manifest {
    let mut manifest = parts[0].run.manifest.clone();
    manifest.shard = None;
    manifest.state = State::Unfinished;
    manifest.timings.playing = parts.iter().map(|part| part.run.manifest.timings.playing).sum();
    manifest.timings.checkpoints = parts.iter().map(|part| part.run.manifest.timings.checkpoints).sum();
    manifest
}

/// Adds the tallies of `shard` to `rows`, and its recorded games to `journal`.
fn add_games(shard: RunData, rows: &mut [RowState], journal: &Journal) -> Result<()> {
    for (row, shard_row) in rows.iter_mut().zip(shard.rows) {
        for block in &shard_row.blocks {
            let bytes = shard.journal.read(block)?;
            row.add_block(journal.append(block.first, block.games, &bytes)?);
        }
        row.tally.merge(shard_row.tally);
        row.time += shard_row.time;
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
    let first = &parts[0];
    let mut problems = Vec::new();
    let mut accepted: Vec<(Shard, &Path)> = Vec::new();

    for part in parts {
        let name = part.path.display();
        let Some(shard) = part.run.manifest.shard else {
            problems.push(format!("{name} is a whole run, not a shard"));
            continue;
        };

        let changes = changes_between(&first.run.manifest, &part.run.manifest);
        if !changes.is_empty() {
            let changes = changes.join("; ");
            problems.push(format!("{name} is from another experiment than {}: {changes}", first.path.display()));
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
        if !part.run.is_complete() {
            problems.push(format!("shard {shard} in {name} is unfinished; finish it with --resume"));
        }
    }

    let shard_count = accepted.first().map_or(0, |(shard, _)| shard.count);
    let expected = (1..=shard_count).map(|index| Shard { index, count: shard_count });
    let missing = expected.filter(|expected| accepted.iter().all(|(shard, _)| shard != expected));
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
