//! Making an experiment from the flags of a command.

use std::path::{Path, PathBuf};

use super::arguments::{ContestFlags, LuckFlags, PlayFlags, RuleFlags, StoppingFlags};
use crate::bot::Program;
use crate::error::{Error, Result};
use crate::experiment::Experiment;
use crate::game::Rule;
use crate::strategy::Catalogue;

/// The folder in which reports go unless --out says otherwise.
const REPORTS: &str = "reports";

/// An experiment with these rules and these bots, each written as NAME=COMMAND. It has no strategies yet.
pub(super) fn from_flags(catalogue: &Catalogue, bots: &[String], rules: &RuleFlags) -> Result<Experiment> {
    let mut experiment = Experiment::empty(catalogue, Path::new(""));
    for bot in bots {
        let Some((name, command)) = bot.split_once('=') else {
            return Err(Error::input(format!("--bot `{bot}` has no name"))
                .help("write NAME=COMMAND, such as --bot \"mine=python3 my_bot.py\""));
        };
        experiment.add_bot(name, Program::words(command)?)?;
    }

    for rule in Rule::ALL {
        if let Some(value) = rules.value(rule) {
            experiment = experiment.rule(rule.name(), value)?;
        }
    }
    Ok(experiment)
}

/// `experiment` with what --seed, --retries and --no-adjust say, if they are given.
pub(super) fn with_overrides(mut experiment: Experiment, playing: &PlayFlags, luck: &LuckFlags) -> Experiment {
    if let Some(seed) = playing.seed {
        experiment = experiment.seed(seed);
    }
    experiment.retries = playing.retries.unwrap_or(experiment.retries);
    experiment.adjust &= !luck.no_adjust;
    experiment
}

/// `experiment` with the bots of each --bots, and with --keep-going if that is given.
pub(super) fn with_contest(mut experiment: Experiment, flags: &ContestFlags) -> Result<Experiment> {
    for folder in &flags.bots_from {
        experiment = experiment.bots_from(folder)?;
    }
    experiment.keep_going |= flags.keep_going;
    Ok(experiment)
}

/// `experiment` with what --precision, --race and --margin say, if they are given.
pub(super) fn with_stopping(mut experiment: Experiment, flags: &StoppingFlags) -> Experiment {
    experiment.precision = flags.precision.or(experiment.precision);
    experiment.race |= flags.race;
    experiment.margin = flags.margin.or(experiment.margin);
    experiment
}

pub(super) fn default_folder(name: impl AsRef<Path>) -> PathBuf {
    Path::new(REPORTS).join(name)
}

/// The folder of the report of an experiment file: reports/x for x.toml.
pub(super) fn default_folder_for(file: &Path) -> PathBuf {
    default_folder(file.file_stem().unwrap_or(file.as_os_str()))
}
