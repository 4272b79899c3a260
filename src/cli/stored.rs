//! The commands that start from a run's folder: `report`, `merge`, `diff`, `explain` and `replay`.

use std::fs;
use std::path::{Path, PathBuf};

use super::arguments::{DiffArguments, ExecutionFlags, ExplainArguments, ReplayArguments};
use super::play::check_none_is_disqualified;
use super::session::Session;
use super::terminal::{self, Format};
use super::typed_command::quoted;
use crate::error::{Error, Result};
use crate::export::{self, BackLink, Reader, Verdict};
use crate::results::Diff;
use crate::run::{self, GameChoice, Home, ReplayRequest, Results};
use crate::store::RunData;
use crate::strategy::Catalogue;

/// The exit status of a `diff` that fails its --fail-if-worse.
const WORSE_STATUS: u8 = 3;

pub(super) fn report(folder: &Path, format: Format, execution: &ExecutionFlags) -> Result<()> {
    let session = Session::new(execution)?;
    let (results, is_written) = run::redraw(folder, &session.options())?;
    session.print_results(results.analysis(), format)?;
    if is_written {
        session.note_report(folder, "");
    }
    Ok(())
}

pub(super) fn merge(
    shards: &[PathBuf],
    out: &Path,
    keep_going: bool,
    format: Format,
    execution: &ExecutionFlags,
) -> Result<()> {
    let session = Session::new(execution)?;
    let results = run::merge(shards, out, &session.options())?;
    session.print_results(results.analysis(), format)?;
    session.note_report(out, "");
    if keep_going || results.run.manifest().keep_going { Ok(()) } else { check_none_is_disqualified(&results) }
}

pub(super) fn diff(arguments: &DiffArguments) -> Result<u8> {
    let session = Session::new(&arguments.execution)?;
    let old = Results::open(&arguments.old)?;
    let new = Results::open(&arguments.new)?;
    let diff = Diff::new(&old.run, &new.run)?;
    session.options().warn(&diff.warnings);

    let sentences = export::diff::sentences(&diff, arguments.fail_if_worse, arguments.output.format.reader());
    if let Some(style) = arguments.output.format.text_style() {
        terminal::print_tables(&[export::diff::table(&diff).render(style)], &sentences, style)?;
    } else {
        terminal::print_frame(&diff.frame()?, arguments.output.format)?;
        session.note(&sentences.join("\n"));
    }

    let has_failed = arguments.fail_if_worse.is_some_and(|allowed| !diff.passes(allowed));
    Ok(if has_failed { WORSE_STATUS } else { 0 })
}

pub(super) fn explain(arguments: &ExplainArguments) -> Result<()> {
    let session = Session::new(&arguments.execution)?;
    let results = Results::open(&arguments.folder)?;
    let folder = quoted(&arguments.folder.to_string_lossy());
    let blocks = match &arguments.player {
        Some(name) => results.player_blocks(name, &session.options())?,
        None => results.explanation(arguments.row.choice(), arguments.against, &session.options())?,
    };

    if let Some(partial) = Verdict::of(results.analysis(), Reader::Organiser).partial {
        terminal::eprint(&partial);
    }
    terminal::print_blocks(blocks, &folder)
}

pub(super) fn replay(arguments: &ReplayArguments, catalogue: &Catalogue) -> Result<()> {
    if let Some(path) = &arguments.png {
        check_output_path(path, "png")?;
    }
    if let Some(path) = &arguments.html {
        check_output_path(path, "html")?;
    }

    let game = if arguments.best {
        GameChoice::Best
    } else if arguments.worst {
        GameChoice::Worst
    } else {
        GameChoice::Numbered { match_number: arguments.match_number, game: arguments.game.unwrap_or(1) }
    };
    let request =
        ReplayRequest { row: arguments.row.choice(), against: arguments.against, game, again: arguments.again };

    let session = Session::new(&arguments.execution)?;
    session.begin_play();
    // Unlike the results, the stored run has the games of a bot that is disqualified.
    let (data, home) = (RunData::open(&arguments.folder)?, Home::Folder(arguments.folder.clone()));
    let mut replay = run::replay(&data, &home, &request, catalogue, &session.options_with(&arguments.bot_runtime))?;

    if let Some(path) = &arguments.png {
        replay.write_pictures(path, |note| session.note(note))?;
    }

    let plain_text = replay.text();
    if arguments.odds || arguments.html.is_some() {
        session.end_play();
        replay.add_odds();
    }
    if let Some(path) = &arguments.html {
        let report = link_to_report(path, &arguments.folder);
        let html = replay.page(report.as_deref().map(|path| BackLink { path, text: "The report" }))?;
        fs::write(path, html).map_err(|cause| Error::io("write", path, cause))?;
    }
    terminal::print(if arguments.odds { replay.text() } else { plain_text })
}

/// The path from a game's `page` to the report in `folder`. None unless one of the two lies within the other's folder,
/// since a longer path would show where the files are.
fn link_to_report(page: &Path, folder: &Path) -> Option<String> {
    let report = folder.join("index.html").canonicalize().ok()?;
    let home = std::path::absolute(page).ok()?.parent()?.canonicalize().ok()?;
    let is_near = report.starts_with(&home) || home.starts_with(report.parent()?);
    Some(pathdiff::diff_paths(report, home).filter(|_| is_near)?.to_str()?.to_owned())
}

/// Refuses to overwrite a file that is not named for the `format`, since its flag may have taken the wrong word.
fn check_output_path(path: &Path, format: &str) -> Result<()> {
    let has_extension = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format));
    if path.exists() && !has_extension {
        return Err(Error::input(format!(
            "{} is there already, and its name does not end in .{format}",
            path.display()
        ))
        .help(format!("give --{format} a name that does")));
    }
    Ok(())
}
