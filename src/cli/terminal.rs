//! Printing. Nothing here panics when a pipe is closed.

use std::io::{self, IsTerminal, Write};

use annotate_snippets::Renderer;
use comfy_table::{CellAlignment, Table, presets};
use polars::frame::DataFrame;

use super::arguments::Format;
use crate::error::{Error, Result};
use crate::export::{Overview, csv, json};

const TEXT_WIDTH: usize = 100;

/// Writes results. A reader that has left has all that it wanted.
pub(super) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut output = io::stdout().lock();
    match output.write_all(text.as_ref()).and_then(|()| output.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failure(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line on standard error. If that fails there is nowhere left to say so.
pub(super) fn remark(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(super) fn complain(error: &Error) {
    let in_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    remark(&error.render(&if in_colour { Renderer::styled() } else { Renderer::plain() }));
}

/// `sentence` broken at spaces for a terminal. In a pipe it stays one line, for `grep`.
fn wrapped(sentence: &str) -> String {
    let (mut text, mut width) = (String::new(), 0);
    for word in sentence.split(' ') {
        let length = word.chars().count();
        let breaks = width + length >= TEXT_WIDTH && io::stdout().is_terminal();
        text.extend([
            if width == 0 {
                ""
            } else if breaks {
                "\n"
            } else {
                " "
            },
            word,
        ]);
        width = if breaks { length } else { width + length + 1 };
    }
    text + "\n"
}

fn escaped(text: &str, format: Format) -> String {
    let escape =
        |c: char| ("|*<>[]`\\".contains(c) && format == Format::Markdown).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}

pub(super) fn table(overview: &Overview, format: Format) -> String {
    let mut table = Table::new();
    table.load_style(if format == Format::Markdown { presets::ASCII_MARKDOWN } else { presets::NOTHING });
    table.set_header(overview.columns.iter().map(|column| column.heading));
    table.add_rows(
        overview.lines().iter().map(|line| line.iter().map(|(_, cell)| escaped(cell, format)).collect::<Vec<_>>()),
    );
    for (column, about) in table.column_iter_mut().zip(&overview.columns) {
        column.set_cell_alignment(if about.is_text { CellAlignment::Left } else { CellAlignment::Right });
        if format == Format::Table {
            column.set_padding((0, 2));
        }
    }
    table.trim_fmt()
        + "\n"
        + &overview.note.as_ref().map_or(String::new(), |note| format!("\n{}\n", escaped(note, format)))
}

/// Prints a summary and what there is to say about it. With CSV and JSON, that goes to `aside`.
pub(super) fn summary(
    format: Format,
    frame: impl FnOnce() -> Result<DataFrame>,
    overview: impl FnOnce() -> Overview,
    sentences: &[String],
    aside: impl Fn(&str),
) -> Result<()> {
    match format {
        Format::Csv => print(csv(&frame()?)?)?,
        Format::Json => print(format!("{:#}\n", json(&frame()?)))?,
        Format::Table | Format::Markdown => {
            let paragraphs: String =
                sentences.iter().map(|sentence| format!("\n{}", wrapped(&escaped(sentence, format)))).collect();
            return print(table(&overview(), format) + &paragraphs);
        }
    }
    sentences.iter().for_each(|sentence| aside(sentence));
    Ok(())
}
