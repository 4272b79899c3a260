//! The commands that start from a run's folder: `report`, `merge` and `replay`.

use std::path::{Path, PathBuf};

use super::arguments::{Format, Replay, Work};
use super::session::Session;
use super::terminal;
use crate::error::{Error, Result};
use crate::export::{self, Analysis};
use crate::run::{self, Pick};
use crate::store::{self, Folder, RunData};
use crate::strategy::Catalogue;

pub(super) fn report(path: &Path, format: Format, work: &Work) -> Result<()> {
    let session = Session::new(work)?;
    let (options, unlocked) = (session.options(None), RunData::open(path)?);
    let Some(folder) = Folder::try_lock(path)? else {
        terminal::remark(&format!(
            "warning: a run is using {}, so this is its last checkpoint, and no file is drawn",
            path.display()
        ));
        return session.print_results(&unlocked, format);
    };
    // A run may have ended between the first look and the lock.
    drop(unlocked);
    let stored = RunData::open(path)?;
    stored.verify()?;
    options.pool()?.install(|| export::write(&Analysis::new(&stored), &folder, &options.halt))?;
    session.print_results(&stored, format)?;
    session.note(&format!("\nreport: {}", path.join("index.html").display()));
    Ok(())
}

pub(super) fn merge(shards: &[PathBuf], out: &Path, format: Format, work: &Work) -> Result<()> {
    let session = Session::new(work)?;
    let (options, pool) = (session.options(None).on_event(|_| {}), session.options(None).pool()?);
    let (mut stored, folder) = store::merge(shards, out, |moved| session.note(moved))?;
    run::finish(&mut stored, &folder, &pool, &options)?;
    export::concessions(&stored).iter().for_each(|warning| terminal::remark(&format!("warning: {warning}")));
    session.print_results(&stored, format)?;
    session.note(&format!("\nreport: {}", out.join("index.html").display()));
    Ok(())
}

pub(super) fn replay(arguments: &Replay, catalogue: &Catalogue) -> Result<()> {
    if let Some(path) = arguments
        .png
        .as_ref()
        .filter(|path| path.exists() && path.extension().is_none_or(|end| !end.eq_ignore_ascii_case("png")))
    {
        return Err(Error::input(format!("{} is there already, and is not a PNG file", path.display()))
            .help("give --png a name that ends in .png"));
    }
    let session = Session::new(&arguments.work)?;
    let pick = match (arguments.best, arguments.worst) {
        (true, _) => Pick::Best,
        (_, true) => Pick::Worst,
        _ => Pick::Numbered { match_number: arguments.match_number, game: arguments.game.unwrap_or(1) },
    };
    session.get_busy();
    let replay = run::replay(
        &arguments.folder,
        arguments.row,
        pick,
        arguments.again,
        catalogue,
        &session.options(Some(&arguments.patience)),
    )?;
    if let Some(path) = &arguments.png {
        std::fs::write(path, replay.png()?).map_err(|cause| Error::io("write", path, cause))?;
    }
    terminal::print(replay.text())
}
