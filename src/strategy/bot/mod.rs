//! Bots that are programs of their own, and speak the line protocol.

mod check;
mod process;
mod protocol;
mod starter;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use check::check;
pub(crate) use protocol::Bot;
pub(crate) use starter::Language;

use super::Settings;
use crate::error::{Error, Result};

/// How to start an outside bot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Program {
    pub name: String,
    /// The program and its arguments. Never empty.
    pub command: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
    pub settings: Vec<(String, String)>,
}

impl Program {
    pub fn new(name: &str, command: Vec<String>, folder: PathBuf) -> Result<Self> {
        if command.first().is_none_or(|program| program.trim().is_empty()) {
            return Err(Error::input(format!("the bot `{name}` has no command"))
                .help("give a program and its arguments, such as python3 my_bot.py"));
        }
        Ok(Self { name: name.trim().into(), command, folder, settings: Vec::new() })
    }

    /// Splits a command into words as a shell would, but expands nothing.
    pub fn words(line: &str) -> Result<Vec<String>> {
        shlex::split(line).ok_or_else(|| Error::input(format!("the command `{line}` has a quote that is not closed")))
    }

    /// The same program with the parameters of one variant.
    pub fn with(&self, settings: &Settings) -> Arc<Self> {
        let set = settings.0.iter().filter(|&(key, value)| (key.as_str(), value.as_str()) != ("salt", "0"));
        Arc::new(Self { settings: set.map(|(key, value)| (key.clone(), value.clone())).collect(), ..self.clone() })
    }
}
