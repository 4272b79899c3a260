//! Layout files. Each layout is a line of berths, a list with a line for each ship, or a drawing.

mod drawing;
mod ship_list;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;

use super::layout::words;
use super::{Berth, Layout, Rules};
use crate::error::{Error, Result, Source};
use crate::input::grid::{self, Hash};

/// The most heading lines that a grid may have when it is one of several in a block: a title, and column labels.
const MAX_HEADINGS: usize = 2;

const FORMS_HELP: &str = "write each layout as a line of ship positions, such as `A1h5 C3v4 ...`, \
                          or draw it as a grid with `.` for water\n\
                          positions in numbers are not read, since a number may be a row or a column, from 0 or from 1";

/// The berths of every layout in `source`, one fleet after another.
pub(crate) fn read(source: &Arc<Source>, rules: &Rules, warnings: &mut Vec<String>) -> Result<Vec<Berth>> {
    // `#` starts a comment, unless the file makes sense only with it as a ship.
    match read_with(Hash::Comment, source, rules, warnings) {
        Err(_) if draws_water_as_spaces(&source.text, rules) => {
            let message = format!("{} draws water as spaces, which do not show where the board ends", source.name);
            Err(Error::input(message).help(FORMS_HELP))
        }
        Err(_) if draws_with_hashes(&source.text, rules) => read_with(Hash::Mark, source, rules, warnings),
        outcome => outcome,
    }
}

fn read_with(hash: Hash, source: &Arc<Source>, rules: &Rules, warnings: &mut Vec<String>) -> Result<Vec<Berth>> {
    let mut berths = Vec::new();

    // A blank line may separate a title from its layout, but a layout must then follow.
    let mut pending_title = None;
    let unfold = |block: Vec<_>| block.into_iter().flat_map(|line| unfolded(line, rules)).collect_vec();
    let mut blocks = grid::blocks(&source.text, hash).map(unfold).peekable();
    while let Some(block) = blocks.next() {
        if let Some(mut lines) = ship_list::lines(&block, rules) {
            // A blank line ends a list only once its fleet is complete.
            while !lines.len().is_multiple_of(rules.fleet().len())
                && let Some(more_lines) = blocks.peek().and_then(|block| ship_list::lines(block, rules))
            {
                lines.extend(more_lines);
                blocks.next();
            }
            berths.extend(ship_list::read(source, &lines, rules)?);
        } else if pending_title.is_none()
            && block.len() < rules.rows().into()
            && block.iter().all(|line| is_prose(line))
        {
            pending_title = Some(block[0]);
            continue;
        } else if let Some(lines) = berth_lines(&block) {
            for line in lines.iter().filter(|line| !is_empty_row(line)) {
                let layout = Layout::parse(line, rules).map_err(|error| error.at(&source.location_of(line)))?;
                berths.extend(layout.berths);
            }
        } else {
            for lines in split_grids(&block, rules) {
                berths.extend(drawing::read(source, lines, rules, warnings)?.berths);
            }
        }
        pending_title = None;
    }

    if let Some(line) = pending_title {
        return Err(Error::input("this is not a layout").at(&source.location_of(line)).help(FORMS_HELP));
    }
    if berths.is_empty() {
        return Err(Error::input(format!("{} holds no layout", source.name)).help(FORMS_HELP));
    }
    Ok(berths)
}

/// The rows of a `line` that is one word with a mark for every cell, and then an empty row. Any other line stays.
fn unfolded<'a>(line: &'a str, rules: &Rules) -> Vec<&'a str> {
    let (size, columns) = (rules.board.size(), usize::from(rules.columns()));
    let is_board = |word: &&str| word.is_ascii() && word.len() == size && size > columns && !is_berth(word);
    let Some(word) = words(line).exactly_one().ok().filter(is_board) else { return vec![line] };
    (0..=size).step_by(columns).map(|start| &word[start..size.min(start + columns)]).collect()
}

/// Whether lines as wide as the board hold enough `#` for half a fleet. Comments seldom do.
fn draws_with_hashes(text: &str, rules: &Rules) -> bool {
    // A row may have a label of up to two digits.
    let widths = usize::from(rules.columns())..=usize::from(rules.columns()) + 2;
    let width = |line: &str| words(line).flat_map(str::chars).filter(|mark| !"|'".contains(*mark)).count();

    let rows = grid::blocks(text, Hash::Mark).flatten().filter(|line| widths.contains(&width(line)));
    2 * rows.map(|row| row.matches('#').count()).sum::<usize>() >= rules.ship_cells()
}

/// Whether the file has a mark for each cell of the fleet and nothing else, in lines with spaces.
fn draws_water_as_spaces(text: &str, rules: &Rules) -> bool {
    let marks = text.chars().filter(|character| !character.is_whitespace()).count();
    marks == rules.ship_cells() && text.lines().any(|line| line.starts_with(' ') || line.contains("  "))
}

fn is_berth(word: &str) -> bool {
    word.parse::<Berth>().is_ok()
}

fn is_empty_row(line: &str) -> bool {
    words(line).next().is_none()
}

/// Whether the line has a word of three or more letters, and no berth. A word with `..` is a row of a grid.
fn is_prose(line: &str) -> bool {
    let letters = |word: &str| word.chars().filter(|character| character.is_alphabetic()).count();
    words(line).any(|word| letters(word) >= 3 && !word.contains("..")) && !words(line).any(is_berth)
}

/// The block without its title, or `None` if no line starts with a berth.
fn berth_lines<'a>(block: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let first = block.iter().position(|line| words(line).next().is_some_and(is_berth))?;
    let (above, lines) = block.split_at(first);

    // A line above that is not a title may be a mistyped layout, so it is kept for the parser to report.
    let is_title = above.iter().all(|line| is_prose(line) || is_empty_row(line));
    Some(if is_title { lines } else { block })
}

/// The grids in a block. A spreadsheet saves the blank line between two grids as a row of empty cells.
fn split_grids<'a>(block: &'a [&'a str], rules: &Rules) -> Vec<&'a [&'a str]> {
    let rows = usize::from(rules.rows());
    for height in rows..=rows + MAX_HEADINGS {
        let is_grid = |chunk: &[&str]| chunk.len() >= height && chunk[height..].iter().all(|line| is_empty_row(line));
        if block.len() > 2 * height && block.chunks(height + 1).all(is_grid) {
            return block.chunks(height + 1).map(|chunk| &chunk[..height]).collect();
        }
    }
    vec![block]
}
