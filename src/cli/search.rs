//! The commands that search: `tune` and `exploit`.

use std::path::PathBuf;

use super::arguments::{ExploitArguments, SearchFlags, TuneArguments};
use super::experiments::{default_folder, default_folder_for, from_flags, with_overrides};
use super::session::Session;
use super::terminal::{self, Format};
use crate::error::{Error, ErrorKind, Result};
use crate::experiment::Experiment;
use crate::export::drawn_layouts;
use crate::run::Options;
use crate::search::{self, Findings};
use crate::strategy::Catalogue;

/// A function that searches an experiment, within a budget of games if one is given.
type SearchFunction = fn(&Experiment, Option<u64>, &Options) -> Result<Findings>;

pub(super) fn tune(arguments: &TuneArguments, catalogue: &Catalogue) -> Result<()> {
    let experiment = Experiment::from_file(&arguments.file, catalogue)?;
    run_search(search::tune, experiment, &arguments.search, default_folder_for(&arguments.file))
}

pub(super) fn exploit(arguments: &ExploitArguments, catalogue: &Catalogue) -> Result<()> {
    let mut experiment =
        from_flags(catalogue, &arguments.bots.bot, &arguments.rules)?.with_attacks(&[&arguments.attack])?;
    if let Some(defence) = &arguments.defence {
        experiment = experiment.defence(defence)?;
    }

    let attack = experiment.attacks[0].entry.name.clone();
    experiment.title = Some(format!("Where to hide from {attack}"));
    run_search(search::exploit, experiment, &arguments.search, default_folder(format!("exploit-{attack}")))
}

fn run_search(
    search: SearchFunction,
    experiment: Experiment,
    arguments: &SearchFlags,
    default_out: PathBuf,
) -> Result<()> {
    let session = Session::new(&arguments.playing.execution)?;
    let folder = arguments.out.clone().unwrap_or(default_out);
    let options = session.options_with(&arguments.playing.bot_runtime).out(&folder);

    let outcome = search(&with_overrides(experiment, &arguments.playing, &arguments.luck), arguments.budget, &options);
    session.clear_progress();
    let findings = outcome.inspect_err(|error| {
        if error.kind() == ErrorKind::Interrupted {
            terminal::eprint("interrupted before any candidate was measured");
        }
    })?;

    let format = arguments.output.format;
    if let Some(layouts) = &findings.search.layouts
        && format == Format::Table
    {
        terminal::print(drawn_layouts(layouts))?;
    }
    session.print_results(findings.analysis(), format)?;
    session.note_report(&folder, "");

    if findings.is_interrupted() { Err(Error::interrupted()) } else { Ok(()) }
}
