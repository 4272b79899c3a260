//! Matching typed names against known ones, with a suggestion for a near miss.

use crate::error::{Error, Result};

/// A name without its letter case, stray spaces and American spelling.
pub(crate) fn normalise(name: &str) -> String {
    name.trim()
        .to_lowercase()
        .replace("defense", "defence")
        .replace("neighbor", "neighbour")
        .replace("center", "centre")
}

/// The one of `known` that `typed` means. `what` names the kind of thing for the error.
pub(crate) fn choose<'a>(what: &str, typed: &str, known: &[&'a str]) -> Result<&'a str> {
    let wanted = normalise(typed);
    known.iter().copied().find(|name| normalise(name) == wanted).ok_or_else(|| unknown(what, typed, known))
}

pub(crate) fn unknown(what: &str, typed: &str, known: &[&str]) -> Error {
    let wanted: String = normalise(typed).chars().take(64).collect();
    let likeness = |name: &str| {
        strsim::normalized_damerau_levenshtein(&wanted, name).max(strsim::jaro_winkler(&wanted, name) - 0.25)
    };
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let choices = format!("the choices are {}", known.join(", "));
    let help = match nearest.filter(|name| likeness(name) >= 0.55) {
        Some(name) => format!("did you mean `{name}`?\n{choices}"),
        None => choices,
    };
    Error::input(format!("unknown {what} `{}`", typed.trim())).help(help)
}
