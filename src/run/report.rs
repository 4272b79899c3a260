//! Writing a run's report: at its end, after a merge, or again from its folder.

use std::path::{Path, PathBuf};
use std::time::Instant;

use rayon::ThreadPool;

use super::{Event, Home, Options, Results};
use crate::error::Result;
use crate::export;
use crate::store::{self, Folder, Manifest, RunData, State};

/// Writes the report of a run that has all its games, and only then marks the run as finished.
/// A shard gets no report.
pub(super) fn finish(data: RunData, folder: &Folder, pool: &ThreadPool, options: &Options) -> Result<Results> {
    let started = Instant::now();
    let mut manifest = data.manifest.clone();
    let results = Results::new(data, Home::Folder(folder.path().into()))?;
    if manifest.shard.is_none() {
        options.emit(Event::Reporting);
        pool.install(|| export::write(results.analysis(), folder, &options.halt))?;
    }

    manifest.state = State::Finished;
    manifest.timings.report = started.elapsed().as_secs_f64();
    manifest.write(folder)?;
    Ok(results)
}

/// Joins the `shards` of one run in the folder `out`, and writes its report.
///
/// # Errors
/// If a shard is missing, given twice, unfinished or of another experiment.
pub fn merge(shards: &[PathBuf], out: &Path, options: &Options) -> Result<Results> {
    let pool = options.pool()?;
    let (data, folder) = store::merge(shards, out, |note| options.emit(Event::Note(note)))?;

    let results = finish(data, &folder, &pool, options)?;
    options.warn(results.analysis().header().warnings.all());
    Ok(results)
}

/// Writes the report of the run in `folder` again, finished or not. If a run is using the folder, it writes nothing.
///
/// # Errors
/// As for [`Results::open`], or if the folder cannot be written.
pub fn report(folder: &Path, options: &Options) -> Result<Results> {
    Ok(redraw(folder, options)?.0)
}

/// [`report`], and whether it was written.
pub(crate) fn redraw(path: &Path, options: &Options) -> Result<(Results, bool)> {
    // Taking the lock creates a file, which must not happen in a folder that holds no run.
    Manifest::read(path)?;
    let folder = Folder::try_lock(path)?;
    let data = RunData::open(path)?;
    if folder.is_some() {
        data.verify()?;
    }
    let results = Results::new(data, Home::Folder(path.into()))?;
    let Some(folder) = folder else {
        let name = path.display();
        options.warn([&format!("a run is using {name}, so this is its last checkpoint, and no file is drawn")]);
        return Ok((results, false));
    };

    options.pool()?.install(|| export::write(results.analysis(), &folder, &options.halt))?;
    options.warn(results.analysis().header().warnings.all());
    Ok((results, true))
}
