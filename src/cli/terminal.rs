//! Printing. Nothing here panics when a pipe is closed.

use std::io::{self, IsTerminal, Write};

use annotate_snippets::Renderer;
use polars::frame::DataFrame;

use super::arguments::Format;
use crate::error::{Error, Result};
use crate::export::{Contest, TextBlock, TextStyle, TextTable, csv, json};

/// Sentences are wrapped to this many characters in a terminal.
const TEXT_WIDTH: usize = 100;

/// Writes on standard output. A closed pipe is no error, since its reader has all that it wanted.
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
pub(super) fn eprint(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub(super) fn print_error(error: &Error) {
    let colour_is_off = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let renderer = if io::stderr().is_terminal() && !colour_is_off { Renderer::styled() } else { Renderer::plain() };
    eprint(&error.render(&renderer));
}

/// How a [`Format`] prints: for people to read, or as data for programs.
pub(super) enum Presentation {
    Text(TextStyle),
    Data(DataFormat),
}

pub(super) enum DataFormat {
    Csv,
    Json,
}

impl Format {
    pub(super) fn presentation(self) -> Presentation {
        match self {
            Self::Table => Presentation::Text(TextStyle::Plain),
            Self::Markdown => Presentation::Text(TextStyle::Markdown),
            Self::Csv => Presentation::Data(DataFormat::Csv),
            Self::Json => Presentation::Data(DataFormat::Json),
        }
    }
}

pub(super) fn print_frame(frame: &DataFrame, format: DataFormat) -> Result<()> {
    match format {
        DataFormat::Csv => print(csv(frame)?),
        DataFormat::Json => print(format!("{:#}\n", json(frame))),
    }
}

/// Prints `table`, and under it each of `sentences` as a paragraph.
pub(super) fn print_table<'a>(
    table: &TextTable,
    sentences: impl IntoIterator<Item = &'a str>,
    style: TextStyle,
) -> Result<()> {
    print_with_sentences(table.render(style), sentences, style)
}

/// [`print_table`] for the standings and the cross table of each of `contests`.
pub(super) fn print_contests<'a>(
    contests: &[Contest],
    sentences: impl IntoIterator<Item = &'a str>,
    style: TextStyle,
) -> Result<()> {
    let mut blocks = Vec::new();
    for Contest { with_rules, standings, cross_table } in contests {
        if !with_rules.is_empty() {
            blocks.push(style.escape(&format!("Standings{with_rules}\n")));
        }
        blocks.push(standings.render(style));
        blocks.extend(cross_table.as_ref().map(|table| table.text_table().render(style)));
    }
    print_with_sentences(blocks.join("\n"), sentences, style)
}

fn print_with_sentences<'a>(
    mut text: String,
    sentences: impl IntoIterator<Item = &'a str>,
    style: TextStyle,
) -> Result<()> {
    for sentence in sentences {
        text += &format!("\n{}", paragraph(style.escape(sentence)));
    }
    print(text)
}

/// Prints `blocks` with an empty line between them.
pub(super) fn print_blocks(blocks: &[TextBlock]) -> Result<()> {
    let text = |block: &TextBlock| match block {
        TextBlock::Paragraph(sentences) => paragraph(sentences.clone()),
        TextBlock::Table(table) => table.render(TextStyle::Plain),
        TextBlock::Verbatim(lines) => lines.clone(),
    };
    print(blocks.iter().map(text).collect::<Vec<_>>().join("\n"))
}

/// In a pipe a paragraph stays on one line, for `grep`.
fn paragraph(sentences: String) -> String {
    let lines = if io::stdout().is_terminal() { wrapped(&sentences, TEXT_WIDTH) } else { sentences };
    lines + "\n"
}

/// `sentence` broken at spaces into lines of at most `width` characters. A longer word stays whole.
fn wrapped(sentence: &str, width: usize) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in sentence.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + 1 + word.chars().count() <= width => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_at_spaces_only() {
        assert_eq!(super::wrapped("1 ± 2 shots a:b=c,d=e,f=g x", 5), "1 ± 2\nshots\na:b=c,d=e,f=g\nx");
    }
}
