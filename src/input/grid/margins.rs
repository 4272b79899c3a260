//! Removing the titles, labels and empty cells around a grid.
//!
//! Rows and columns are removed only while there are too many, so a grid of the right size is never cut.

use std::sync::Arc;

use super::split::{GridLine, Shape};
use crate::error::{Error, Result, Source};

/// `lines` without those that only frame a table, such as `+---+---+` or `|:--|`.
pub(super) fn without_frame<'a>(lines: &[&'a str], shape: Shape) -> Vec<&'a str> {
    let is_frame = |line: &str| line.contains("--") && line.trim().chars().all(|character| "+-|: ".contains(character));
    let inner: Vec<&str> = lines.iter().copied().filter(|line| !is_frame(line)).collect();

    // Water may be drawn as `-`, and then a row without a ship looks like a frame.
    let has_dashes_as_cells = inner.iter().any(|line| line.contains("--") || line.contains("- -"));
    if inner.len() < shape.rows || has_dashes_as_cells { lines.to_vec() } else { inner }
}

/// Removes the headings above the grid, and the empty rows above or below it.
pub(super) fn remove_extra_rows(
    source: &Arc<Source>,
    rows: &mut Vec<GridLine>,
    shape: Shape,
    is_cell: fn(&str) -> bool,
) -> Result<()> {
    let extra = rows.len().saturating_sub(shape.rows);
    let is_heading = |row: &&GridLine| row.is_empty() || is_column_labels(row, shape) || is_title(row, shape, is_cell);
    let mut top = rows[..extra].iter().take_while(is_heading).count();

    // With empty rows at both ends, only column labels can show where the grid starts.
    let headings = &rows[..top];
    if headings.last().is_some_and(GridLine::is_empty) && rows.last().is_some_and(GridLine::is_empty) {
        top -= headings.iter().rev().take_while(|row| row.is_empty()).count();
        let has_column_labels = rows[..top].last().is_some_and(|row| row.filled_cells().len() >= shape.columns);
        if !has_column_labels {
            return Err(Error::input("the grid has empty rows above and below it, so it is unclear where it starts")
                .at(&source.location_of(rows[top].line))
                .help("remove the extra rows, or write `.` in empty cells"));
        }
    }

    if let Some((heading, below)) = rows[top.saturating_sub(1)..].split_first()
        && lacks_one_column(heading, below, shape)
    {
        let message = format!("the grid has {} labelled columns, but the board has {shape}", shape.columns - 1);
        return Err(Error::input(message).at(&source.location_of(heading.line)));
    }

    rows.drain(..top);
    while rows.len() > shape.rows && rows.last().is_some_and(GridLine::is_empty) {
        rows.pop();
    }
    Ok(())
}

/// Removes the row labels, the empty columns to the left or right of the grid, and any remarks after its rows.
///
/// Returns whether the rows were labelled with letters.
pub(super) fn remove_extra_columns(source: &Arc<Source>, rows: &mut [GridLine], shape: Shape) -> Result<bool> {
    let extra = rows.iter().map(|row| row.cells.len()).min().unwrap_or(0).saturating_sub(shape.columns);
    let first_column: Vec<&str> = rows.iter().filter_map(|row| row.cells.first().copied()).collect();
    let labels = usize::from(extra > 0 && are_labels(&first_column));

    let is_empty_column = |column: &usize| rows.iter().all(|row| row.cells[*column].is_empty());
    let empty_on_left = (labels..extra).take_while(is_empty_column).count();
    if empty_on_left > 0 && rows.iter().all(|row| row.cells.last() == Some(&"")) {
        return Err(Error::input("the grid has empty columns on both sides, so it is unclear where it starts")
            .at(&source.location_of(rows[0].line))
            .help("remove the extra columns, or write `.` in empty cells"));
    }

    let is_remark = |cell: &&str| cell.is_empty() || cell.matches(char::is_alphabetic).count() > 1;
    for row in rows {
        row.cells.drain(..labels + empty_on_left);
        while row.cells.len() > shape.columns && row.cells.last().is_some_and(is_remark) {
            row.cells.pop();
        }
    }
    Ok(labels > 0 && is_letter(first_column[0], 0))
}

fn is_column_labels(row: &GridLine, shape: Shape) -> bool {
    let cells = row.filled_cells();

    // The corner above the row labels may hold any text.
    let labels = if cells.len() > shape.columns { &cells[1..] } else { &cells };
    labels.len() == shape.columns && are_labels(labels)
}

/// Whether the grid is labelled and one column short. Its row labels would then be read as the first column.
fn lacks_one_column(heading: &GridLine, rows: &[GridLine], shape: Shape) -> bool {
    let narrower = Shape { columns: shape.columns - 1, ..shape };
    let filled_rows = || rows.iter().filter(|row| !row.is_empty());
    let first_column: Vec<&str> = filled_rows().map(|row| row.cells[0]).collect();
    // A title may end in a letter or a number, so one label alone proves nothing.
    (narrower.columns > 1 && is_column_labels(heading, narrower) && !is_column_labels(heading, shape))
        && (!first_column.is_empty() && are_labels(&first_column))
        && filled_rows().all(|row| row.cells.len() == shape.columns)
}

fn is_title(row: &GridLine, shape: Shape, is_cell: fn(&str) -> bool) -> bool {
    let letters = row.line.chars().filter(|character| character.is_alphabetic()).count();
    let could_be_cells = row.cells.len() >= shape.columns && row.filled_cells().into_iter().all(is_cell);

    // A title of one word is split into letters, and each letter may be a valid cell.
    let is_split_word = row.cells.len() != shape.columns && 2 * letters > row.cells.len();
    (letters > 0 && !could_be_cells) || is_split_word
}

/// Whether `cells` run A, B, C or 1, 2, 3 or 0, 1, 2.
fn are_labels(cells: &[&str]) -> bool {
    let counts_from = |first: usize| {
        cells.iter().enumerate().all(|(index, cell)| cell.parse() == Ok(first + index) || is_letter(cell, index))
    };
    counts_from(0) || counts_from(1)
}

/// Whether `cell` is the letter at `index` in the alphabet.
fn is_letter(cell: &str, index: usize) -> bool {
    let letter = b'A' + (index % 26) as u8;
    cell.as_bytes().eq_ignore_ascii_case(&[letter])
}
