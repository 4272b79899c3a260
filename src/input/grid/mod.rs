//! Grids, as typed in an editor or saved from a spreadsheet.
//!
//! A file is cut into [`blocks`] of lines, each line is split into cells, and titles, labels and empty margins are
//! removed. The expected [`Shape`] decides whatever the text leaves open.

mod lines;
mod margins;
mod numbers;
mod split;

use std::sync::Arc;

pub(crate) use lines::{Hash, blocks};
pub(crate) use numbers::numbers;
pub(crate) use split::Shape;
use split::{GridLine, Separator};

use crate::error::{Error, Result, Source};
use crate::words::count_of;

/// The cells of the grid in `lines`, in reading order, without titles and labels.
///
/// `is_cell` recognises a valid cell, which tells a row of the grid from a title. A warning is added to
/// `warnings` unless it is there already.
pub(crate) fn cells<'a>(
    source: &Arc<Source>,
    lines: &[&'a str],
    shape: Shape,
    is_cell: fn(&str) -> bool,
    warnings: &mut Vec<String>,
) -> Result<Vec<&'a str>> {
    let lines = margins::without_frame(lines, shape);

    // Titles come first and may contain any punctuation, so only the last lines show the separator.
    let last_lines = &lines[lines.len().saturating_sub(shape.rows)..];
    let separator = Separator::detect(last_lines, shape);
    let mut rows: Vec<GridLine> =
        lines.iter().map(|&line| GridLine { line, cells: separator.split(line, shape) }).collect();

    margins::remove_extra_rows(source, &mut rows, shape, is_cell)?;
    if rows.len() != shape.rows {
        let location = rows.first().map_or_else(|| source.location(0..0), |row| source.location_of(row.line));
        let message = format!("the grid has {}, but the board has {shape}", count_of(rows.len() as u64, "row"));
        return Err(Error::input(message).at(&location));
    }

    if margins::remove_extra_columns(source, &mut rows, shape)? {
        let reading = "It is read as drawn, but here letters name columns, so its A2 is called B1";
        let warning = format!("{} has letters for its rows. {reading}", source.name);
        warnings.extend((!warnings.contains(&warning)).then_some(warning));
    }
    if let Some(GridLine { line, cells }) = rows.iter().find(|row| row.cells.len() != shape.columns) {
        let message = format!("this row has {}, but the board has {shape}", count_of(cells.len() as u64, "cell"));
        let error = Error::input(message).at(&source.location_of(cells.get(shape.columns).unwrap_or(line)));
        let may_have_decimals = separator == Separator::Character(',') && cells.len() > shape.columns + 1;
        return Err(if may_have_decimals {
            error.help("with decimal commas, separate the cells by semicolons")
        } else {
            error
        });
    }
    Ok(rows.into_iter().flat_map(|row| row.cells).collect())
}
