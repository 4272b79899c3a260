//! Splitting a line into cells, in the way that suits the shape of its grid.

use std::fmt;

use crate::input::split_outside_quotes;
use crate::words::count_of;

/// The size that a grid must have.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Shape {
    pub columns: usize,
    pub rows: usize,
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {}", count_of(self.columns as u64, "column"), count_of(self.rows as u64, "row"))
    }
}

/// A line and its cells. All are slices of the source, so that an error can point at them.
pub(super) struct GridLine<'a> {
    pub line: &'a str,
    pub cells: Vec<&'a str>,
}

impl<'a> GridLine<'a> {
    pub fn filled_cells(&self) -> Vec<&'a str> {
        self.cells.iter().copied().filter(|cell| !cell.is_empty()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| cell.is_empty())
    }
}

/// What separates the cells of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    /// A semicolon, a tab or a comma. Cells may be empty or quoted.
    Character(char),
    /// White space, or nothing if each cell is one character.
    Space,
    /// Bars, between the cells or only around them.
    Bars,
}

impl Separator {
    /// The separator that most of `lines` use. The comma is tried last, since it may be a decimal comma.
    pub fn detect(lines: &[&str], shape: Shape) -> Self {
        let most = |test: &dyn Fn(&str) -> bool| 2 * lines.iter().filter(|line| test(line)).count() > lines.len();
        let fills_rows =
            |&separator: &char| most(&|line| line.matches(separator).count() >= (shape.columns - 1).max(1));
        if let Some(separator) = [';', '\t'].into_iter().find(fills_rows) {
            return Self::Character(separator);
        }

        // A bar may also be a ship's cell, but then it is not in every line.
        if lines.len() > 1 && lines.iter().all(|line| line.contains('|')) {
            Self::Bars
        } else if most(&|line| line.contains(';')) {
            Self::Character(';')
        } else if most(&|line| line.contains(',') && !is_space_separated(line, shape)) {
            Self::Character(',')
        } else {
            Self::Space
        }
    }

    pub fn split(self, line: &str, shape: Shape) -> Vec<&str> {
        match self {
            Self::Character(separator) => split_at_character(line, separator),
            Self::Space => split_at_spaces(line.split_whitespace().collect(), shape),
            Self::Bars if line.matches('|').count() >= shape.columns.max(4) - 1 => {
                let line = line.trim();
                let line = line.strip_prefix('|').unwrap_or(line);
                split_at_character(line.strip_suffix('|').unwrap_or(line), '|')
            }
            Self::Bars => split_at_spaces(line.split('|').flat_map(str::split_whitespace).collect(), shape),
        }
    }
}

/// Whether spaces alone give a full row, with any commas inside its cells.
fn is_space_separated(line: &str, shape: Shape) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    words.len() >= shape.columns && !words.iter().any(|word| word.starts_with(',') || word.ends_with(','))
}

fn split_at_character(line: &str, separator: char) -> Vec<&str> {
    split_outside_quotes(line, separator).map(|cell| cell.trim().trim_matches(['"', '\'']).trim()).collect()
}

/// The cells of a line, given the words that spaces separate. Most often those are the cells already.
fn split_at_spaces(mut cells: Vec<&str>, shape: Shape) -> Vec<&str> {
    // One word, perhaps after a row label, is a row with one character for each cell.
    let is_compact = cells.len() <= 2 && cells.len() < shape.columns;
    if is_compact && let Some(word) = cells.pop() {
        cells.extend(word.split_inclusive(|_: char| true));
    }
    cells
}
