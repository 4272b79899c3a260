//! Matching typed names against known ones, with a suggestion for a misspelling.

use crate::error::{Error, Result};

/// The least similarity at which a known name is suggested.
const MIN_SIMILARITY: f64 = 0.55;
/// Only this many characters are compared, since an edit distance takes quadratic time.
const MAX_COMPARED_LENGTH: usize = 64;

/// The form in which names are compared: trimmed, in lower case and in British spelling.
pub(crate) fn normalise(name: &str) -> String {
    name.trim()
        .to_lowercase()
        .replace("defense", "defence")
        .replace("neighbor", "neighbour")
        .replace("center", "centre")
}

/// The name in `known` that `typed` means. `what` is the kind of thing that is named, for the error.
pub(crate) fn choose<'a>(what: &str, typed: &str, known: &[&'a str]) -> Result<&'a str> {
    choose_by(what, typed, known, |name| name)
}

/// The value in `known` whose `name` is the one that `typed` means.
pub(crate) fn choose_by<'a, T: Copy>(what: &str, typed: &str, known: &[T], name: impl Fn(T) -> &'a str) -> Result<T> {
    let names: Vec<&str> = known.iter().copied().map(name).collect();
    let wanted = normalise(typed);
    match names.iter().position(|name| normalise(name) == wanted) {
        Some(index) => Ok(known[index]),
        None => Err(unknown(what, typed, &names)),
    }
}

/// The error for a name that is not in `known`. It lists them, and suggests the nearest.
pub(crate) fn unknown(what: &str, typed: &str, known: &[&str]) -> Error {
    let choices = format!("the choices are {}", known.join(", "));
    let help = match nearest(typed, known) {
        Some(name) => format!("did you mean `{name}`?\n{choices}"),
        None => choices,
    };
    Error::input(format!("unknown {what} `{}`", typed.trim())).help(help)
}

fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let wanted: String = normalise(typed).chars().take(MAX_COMPARED_LENGTH).collect();
    let similarity = |name: &str| {
        // Edit distance finds typing errors. Jaro-Winkler finds abbreviations, but scores any pair higher.
        let by_edits = strsim::normalized_damerau_levenshtein(&wanted, name);
        let by_prefix = strsim::jaro_winkler(&wanted, name) - 0.25;
        by_edits.max(by_prefix)
    };

    let nearest = known.iter().copied().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    nearest.filter(|name| similarity(name) >= MIN_SIMILARITY)
}
