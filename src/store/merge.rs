//! Joining the shards of one run.

use std::path::{Path, PathBuf};

use super::{Checkpointer, Folder, Journal, Manifest, RowState, RunData, Shard, State};
use crate::error::{Error, Result};
use crate::input::with_commas;

/// Checks that `shards` are all the shards of one run, once each, and finished.
fn check(shards: &[(&Path, RunData)]) -> Result<()> {
    let (first_path, first) = (shards[0].0.display(), &shards[0].1.manifest);
    let mut faults = Vec::new();
    let mut seen: Vec<(Shard, &Path)> = Vec::new();
    for (path, stored) in shards {
        let (name, manifest) = (path.display(), &stored.manifest);
        let Some(shard) = manifest.shard else {
            faults.push(format!("{name} is a whole run, not a shard"));
            continue;
        };
        let mut changes = manifest.changes_from(first);
        let (theirs, ours) = (first.experiment.size.games_per_row(), manifest.experiment.size.games_per_row());
        changes.extend(
            (theirs != ours)
                .then(|| format!("the games per row changed from {} to {}", with_commas(theirs), with_commas(ours))),
        );
        if !changes.is_empty() {
            faults.push(format!("{name} is from another experiment than {first_path}: {}", changes.join("; ")));
        } else if let Some((other, other_path)) = seen.iter().find(|(other, _)| other.of != shard.of || *other == shard)
        {
            let what = if *other == shard { "doubled" } else { "from another split" };
            faults.push(format!(
                "shard {shard} is {what}: it is in {name}, and {} has shard {other}",
                other_path.display()
            ));
        } else {
            seen.push((shard, path));
            faults.extend(
                (!stored.has_its_share())
                    .then(|| format!("shard {shard} in {name} is unfinished; finish it with --resume")),
            );
        }
    }
    let of = seen.first().map_or(0, |(shard, _)| shard.of);
    let missing =
        (1..=of).map(|index| Shard { index, of }).filter(|wanted| seen.iter().all(|(shard, _)| shard != wanted));
    faults.extend(missing.take(20).map(|shard| format!("shard {shard} is missing")));
    match &faults[..] {
        [] => Ok(()),
        [first, rest @ ..] => {
            let error =
                rest.iter().fold(Error::input(first), |error, fault| error.more_help(&format!("also: {fault}")));
            Err(error.more_help("nothing was written"))
        }
    }
}

/// Writes the run that `paths` are the shards of into `out`, all but its report.
pub(crate) fn merge(paths: &[PathBuf], out: &Path, tell: impl FnOnce(&str)) -> Result<(RunData, Folder)> {
    let shards: Vec<(&Path, RunData)> =
        paths.iter().map(|path| Ok((path.as_path(), RunData::open(path)?))).collect::<Result<_>>()?;
    let Some((first_path, first)) = shards.first() else { return Err(Error::input("there are no shards to merge")) };
    check(&shards)?;
    shards.iter().try_for_each(|(_, stored)| stored.verify())?;
    let inputs = first.input_files(first_path)?;
    if out
        .canonicalize()
        .is_ok_and(|out| paths.iter().any(|path| path.canonicalize().is_ok_and(|path| path.starts_with(&out))))
    {
        return Err(Error::input(format!("{} holds a shard that is being merged", out.display()))
            .help("merge into a new folder"));
    }
    let folder = Folder::fresh(out, tell)?;
    let mut manifest = Manifest::clone(&first.manifest);
    (manifest.shard, manifest.state) = (None, State::Unfinished);
    manifest.timings.playing = shards.iter().map(|(_, stored)| stored.manifest.timings.playing).sum();
    manifest.timings.checkpoints = shards.iter().map(|(_, stored)| stored.manifest.timings.checkpoints).sum();
    manifest.write(&folder)?;
    inputs.iter().try_for_each(|(_, copy, bytes)| folder.write(copy, bytes))?;
    std::fs::read(first_path.join(super::EXPERIMENT_COPY))
        .iter()
        .try_for_each(|text| folder.write(super::EXPERIMENT_COPY, text))?;
    let journal = Journal::continue_at(&folder, 0)?;
    let mut rows = vec![RowState::default(); first.rows.len()];
    for (_, stored) in shards {
        for (whole, part) in rows.iter_mut().zip(stored.rows) {
            for block in &part.blocks {
                whole.add_block(journal.append(block.first, block.games, &stored.journal.read(block)?)?);
            }
            whole.tally.merge(part.tally);
            whole.time += part.time;
        }
    }
    Checkpointer::default().save(&folder, &manifest, rows.iter(), &journal)?;
    Ok((RunData { manifest, rows, journal }, folder))
}
