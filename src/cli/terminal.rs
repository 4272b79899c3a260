//! Printing. Nothing here panics when a pipe is closed.

use std::io::{self, IsTerminal, Write};

use annotate_snippets::Renderer;
use clap::ValueEnum;
use polars::frame::DataFrame;

use crate::error::{Error, Result};
use crate::export::{Reader, TextBlock, TextStyle, block_text, csv, json};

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

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Table,
    Csv,
    Json,
    Markdown,
}

impl Format {
    pub fn reader(self) -> Reader {
        if self == Self::Markdown { Reader::Public } else { Reader::Organiser }
    }

    /// The style of a format that is for people to read. `None` if it is data for programs.
    pub fn text_style(self) -> Option<TextStyle> {
        match self {
            Self::Table => Some(TextStyle::Plain),
            Self::Markdown => Some(TextStyle::Markdown),
            Self::Csv | Self::Json => None,
        }
    }
}

/// Prints `frame` as JSON if that is the `format`, and otherwise as CSV.
pub(super) fn print_frame(frame: &DataFrame, format: Format) -> Result<()> {
    if format == Format::Json { print(format!("{:#}\n", json(frame))) } else { print(csv(frame)?) }
}

/// Prints the rendered `tables`, and under them each of `sentences` as a paragraph.
pub(super) fn print_tables(
    tables: &[String],
    sentences: impl IntoIterator<Item = impl AsRef<str>>,
    style: TextStyle,
) -> Result<()> {
    let mut text = tables.join("\n");
    for sentence in sentences {
        text += &format!("\n{}", paragraph(style.escape(sentence.as_ref())));
    }
    print(text)
}

pub(super) fn print_blocks(blocks: Vec<TextBlock>, folder: &str) -> Result<()> {
    print(block_text(blocks, Some(folder), paragraph))
}

/// `sentences` as lines that fit a terminal. In a pipe they stay on one line, for `grep`.
fn paragraph(sentences: String) -> String {
    let lines = if io::stdout().is_terminal() { wrapped(&sentences, TEXT_WIDTH) } else { sentences };
    lines + "\n"
}

/// `sentence` broken at spaces into lines of at most `width` characters. A longer word stays whole.
fn wrapped(sentence: &str, width: usize) -> String {
    let options = textwrap::Options::new(width).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(sentence, options)
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_break_at_spaces_only() {
        assert_eq!(super::wrapped("1 ± 2 shots a:b=c,d=e,f=g x", 5), "1 ± 2\nshots\na:b=c,d=e,f=g\nx");
    }
}
