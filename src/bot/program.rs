//! The command that starts an outside bot.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::words::with_commas;

/// Enough for a bot that fires at random, and keeps no track of its shots, to find the last cell of any board.
const MAX_RETRIES: u64 = 10_000;

/// How to start an outside bot.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Program {
    pub name: String,
    /// The executable and its arguments. Never empty.
    pub command: Vec<String>,
    /// Its working directory. For an entry of a contest, the folder that has the entry.
    pub folder: PathBuf,
    /// The name of its file or folder, if it is an entry of a contest, and so is not trusted.
    pub entry: Option<String>,
    /// The keys and values that it is sent in `set` lines.
    pub settings: Vec<(String, String)>,
    /// How often in a row it is asked again after an illegal move.
    pub retries: u64,
}

pub(crate) fn check_retries(retries: u64) -> Result<u64> {
    if retries > MAX_RETRIES {
        let message = format!("`retries` may be at most {}", with_commas(MAX_RETRIES));
        return Err(Error::input(message).help("a bot that never finds a legal move would hold up the run"));
    }
    Ok(retries)
}

impl Program {
    pub fn new(name: &str, command: Vec<String>, folder: PathBuf) -> Result<Self> {
        if command.first().is_none_or(|executable| executable.trim().is_empty()) {
            return Err(Error::input(format!("the bot `{name}` has no command"))
                .help("give a program and its arguments, such as python3 my_bot.py"));
        }
        Ok(Self { name: name.trim().into(), command, folder, entry: None, settings: Vec::new(), retries: 0 })
    }

    pub fn entry_path(&self) -> Option<PathBuf> {
        Some(self.folder.join(self.entry.as_ref()?))
    }

    /// The command as a shell must be given it.
    pub fn command_line(&self) -> String {
        // Only a NUL cannot be quoted.
        self.command.iter().map(|word| shlex::try_quote(word).unwrap_or(word.into())).join(" ")
    }

    /// Splits a command into words as a shell would, but expands nothing.
    pub fn words(line: &str) -> Result<Vec<String>> {
        shlex::split(line).ok_or_else(|| Error::input(format!("the command `{line}` has a quote that is not closed")))
    }

    /// A warning if a word of the command is one that only a shell would act on.
    pub fn shell_syntax_warning(&self) -> Option<String> {
        let word = self.command.iter().find(|word| is_shell_syntax(word))?;
        Some(format!(
            "no shell runs the bot `{}`, so `{word}` is passed to it as an argument; write sh -c '...' to use one",
            self.name
        ))
    }

    /// The same program with the parameters of one variant, and the experiment's `retries`.
    pub fn with(&self, settings: &BTreeMap<String, String>, retries: u64) -> Arc<Self> {
        // Every variant has a salt. A bot is sent it only if the user changed it.
        let sent = settings.clone().into_iter().filter(|(key, value)| key != "salt" || value != "0").collect();
        Arc::new(Self { settings: sent, retries, ..self.clone() })
    }
}

/// Whether `word` is a redirection such as `2>`, an operator, a variable or a path in the home folder.
fn is_shell_syntax(word: &str) -> bool {
    let is_redirection = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&').starts_with(['<', '>']);
    let is_expanded = word.starts_with('$') || word.starts_with("~/");
    let is_script = word.contains(char::is_whitespace);
    !is_script && (is_redirection || is_expanded || matches!(word, "|" | "||" | "&" | "&&" | ";"))
}
