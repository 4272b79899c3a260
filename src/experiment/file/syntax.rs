//! Parsing TOML, with help for the usual syntax errors.

use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result, Source};
use crate::experiment::typography;

pub(super) fn parse(source: &Arc<Source>) -> Result<DeValue<'_>> {
    match DeTable::parse(&source.text) {
        Ok(table) => Ok(DeValue::Table(table.into_inner())),
        Err(cause) => {
            let span = cause.span().unwrap_or_default();
            let help = help_for(line_at(&source.text, span.start));
            Err(Error::input(cause.message()).help(help).at(&source.location(span)))
        }
    }
}

/// The line of `text` that contains the byte at `offset`, without its line ending.
fn line_at(text: &str, offset: usize) -> &str {
    let before = &text[..text.floor_char_boundary(offset)];
    let start = before.rfind('\n').map_or(0, |line_end| line_end + 1);
    text[start..].lines().next().unwrap_or_default()
}

fn help_for(line: &str) -> String {
    if line.contains('\r') {
        return "a line ends with a carriage return (CR) alone: save the file with LF or CRLF line endings".into();
    }

    // A lookalike may be harmless, inside a string or a comment, so the usual help follows it.
    let usual_help = if line.contains('\\') {
        "write paths with /, or put them in single quotes"
    } else {
        "this is TOML: `key = value` lines, text in quotes (\"1M\", \"10x10\"), decimals with a point, lists in [ ]"
    };
    let mut lines = typography::help_lines(line);
    lines.push(usual_help.into());
    lines.join("\n")
}
