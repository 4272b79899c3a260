//! Naming the characters that word processors and web pages put in place of plain ASCII.
//!
//! They look right, or cannot be seen at all, so an error that only quotes the text would not help.

use std::fmt;

use itertools::Itertools;

use crate::error::Error;

/// A character that is easily mistaken for an ASCII one, or for nothing.
#[derive(Clone, Copy)]
pub(super) struct Lookalike {
    character: char,
    name: &'static str,
    remedy: &'static str,
}

impl Lookalike {
    fn new(character: char) -> Option<Self> {
        let (name, remedy) = match character {
            '\u{2018}'..='\u{201f}' => ("a curly quote", "use straight quotes (\" or ')"),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a long dash", "use a hyphen (-)"),
            '\u{a0}' | '\u{2007}' | '\u{202f}' => ("a non-breaking space", "use an ordinary space"),
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", "delete it"),
            '\u{ff01}'..='\u{ff5e}' => ("a full-width character", "use its ASCII form"),
            '\t' | '\n' | '\r' | ' ' => return None,
            _ if character.is_control() => ("a control character", "delete it"),
            _ if character.is_whitespace() => ("a special space", "use an ordinary space"),
            _ => return None,
        };
        Some(Self { character, name, remedy })
    }
}

impl fmt::Display for Lookalike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (U+{:04X})", self.name, u32::from(self.character))
    }
}

/// The first lookalike in `text`.
pub(super) fn find(text: &str) -> Option<Lookalike> {
    text.chars().find_map(Lookalike::new)
}

/// A line of help for each kind of lookalike in `text`.
pub(super) fn help_lines(text: &str) -> Vec<String> {
    let found = text.chars().filter_map(Lookalike::new).unique_by(|lookalike| lookalike.name);
    found.map(|lookalike| format!("this contains {lookalike}: {}", lookalike.remedy)).collect()
}

/// Adds help about any lookalikes in the text that `error` points at.
pub(super) fn explain(error: Error) -> Error {
    let text = error.located_text().unwrap_or_default().to_owned();
    explain_in(error, &text)
}

/// Adds help about any lookalikes in `text`.
pub(super) fn explain_in(mut error: Error, text: &str) -> Error {
    for line in help_lines(text) {
        error = error.more_help(&line);
    }
    error
}
