//! The commands that get a user started: `init` and `bot new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::terminal;
use super::typed_command::quoted;
use crate::bot::Starter;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::experiment::bundled::{self, BUNDLED};
use crate::input::{normalise, unknown};
use crate::strategy::Catalogue;

/// A name at least this similar to a bundled experiment's (from 0 to 1) is taken for a typo.
const MIN_TYPO_SIMILARITY: f64 = 0.75;

/// Writes the bundled experiment `name`, or else the template under that name.
pub(super) fn init(name: Option<&str>) -> Result<()> {
    let name = name.map_or("experiment", |name| name.trim().trim_end_matches(".toml"));
    let normalised = normalise(name);
    if let Some((name, text)) = BUNDLED.iter().find(|(known, _)| *known == normalised) {
        return write_experiment(name, text);
    }

    let bundled_names: Vec<&str> = BUNDLED.iter().map(|(name, _)| *name).collect();
    let is_typo = bundled_names
        .iter()
        .any(|known| strsim::normalized_damerau_levenshtein(known, &normalised) >= MIN_TYPO_SIMILARITY);
    if is_typo || name.is_empty() {
        return Err(unknown("bundled experiment", name, &bundled_names));
    }

    write_experiment(name, bundled::TEMPLATE)?;
    terminal::print(format!("\n`seatrial init NAME` writes a bundled experiment: {}\n", bundled_names.join(", ")))
}

/// Writes an experiment file with the layout files that it reads, and prints the command that runs it.
fn write_experiment(name: &str, text: &str) -> Result<()> {
    let file = format!("{name}.toml");
    let command = if needs_tuning(text)? { "tune" } else { "run" };

    let mut files = vec![(file.as_str(), text)];
    for (path, layouts) in bundled::layout_files(text) {
        // An earlier `init` may have written the same layout file.
        let is_up_to_date = fs::read(path).is_ok_and(|bytes| bytes == layouts.as_bytes());
        if !is_up_to_date {
            files.push((path, layouts));
        }
    }
    write_new_files(&files)?;

    terminal::print(format!("Wrote {file}. Next:\n  seatrial {command} {}\n", quoted(&file)))
}

/// Whether the experiment has a range without a step, which only `tune` accepts.
fn needs_tuning(text: &str) -> Result<bool> {
    let experiment = Experiment::from_toml(text, &Catalogue::default())?;
    Ok(experiment.specs().any(|spec| spec.search_ranges().next().is_some()))
}

/// Writes each text to its path. If any of the paths exists, nothing is written.
fn write_new_files(files: &[(&str, &str)]) -> Result<()> {
    for (path, _) in files {
        // Unlike `exists`, this also sees a broken symbolic link.
        if fs::symlink_metadata(path).is_ok() {
            let help = "it was not changed; move or delete it to get a new one";
            return Err(Error::input(format!("{path} is there already")).help(help));
        }
    }

    for (path, text) in files {
        let path = Path::new(path);
        create_file(path, text).map_err(|cause| Error::io("write", path, cause))?;
    }
    Ok(())
}

fn create_file(path: &Path, text: &str) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)?.write_all(text.as_bytes())
}

/// Writes the starter bot for `language`, and prints the commands that build, check and play it.
pub(super) fn new_bot(language: &str) -> Result<()> {
    let Starter { file_name, source, build_command, run_command: run } = Starter::for_language(language)?;
    write_new_files(&[(file_name, source)])?;

    let mut message = format!("Wrote {file_name}. Next:\n");
    if let Some(build) = build_command {
        message += &format!("  {build}\n");
    }
    message += &format!("  seatrial bot check \"{run}\"\n");
    message += &format!("  seatrial compare mine terminator --bot \"mine={run}\"\n");
    message += &format!("  seatrial compare mine:parity=0/0.5/1 --bot \"mine={run}\"\n");
    terminal::print(message)
}
