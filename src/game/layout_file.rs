//! Layout files. Each layout is a line of berths, or is drawn as a grid.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::layout::words;
use super::{Berth, Cell, Layout, Orientation, Rules};
use crate::error::{Error, Result, Source};
use crate::input::grid;

/// The most heading lines that a grid may have when it is one of several in a block: a title, and column labels.
const MAX_HEADINGS: usize = 2;

/// The berths of every layout in `source`, one fleet after another.
pub(crate) fn read(source: &Arc<Source>, rules: &Rules) -> Result<Vec<Berth>> {
    let mut berths = Vec::new();

    // A blank line may separate a title from its layout, but a layout must then follow.
    let mut pending_title = None;
    for block in grid::blocks(&source.text) {
        if pending_title.is_none() && is_title(&block, rules) {
            pending_title = Some(block[0]);
            continue;
        }
        pending_title = None;

        if let Some(lines) = berth_lines(&block) {
            for line in lines.iter().filter(|line| !is_empty_row(line)) {
                let layout = Layout::parse(line, rules).map_err(|error| error.at(&source.location_of(line)))?;
                berths.extend(layout.berths);
            }
        } else {
            for lines in split_grids(&block, rules) {
                berths.extend(read_grid(source, lines, rules)?.berths);
            }
        }
    }

    let help = "write each layout as a line of ship positions, such as `A1h5 C3v4 ...`, or draw it as a grid";
    if let Some(line) = pending_title {
        return Err(Error::input("this is not a layout").at(&source.location_of(line)).help(help));
    }
    if berths.is_empty() {
        return Err(Error::input(format!("{} holds no layout", source.name)).help(help));
    }
    Ok(berths)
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

fn is_title(block: &[&str], rules: &Rules) -> bool {
    block.len() < rules.rows().into() && block.iter().all(|line| is_prose(line))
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

/// Whether a cell is one letter, one digit or `.`.
fn is_mark(cell: &str) -> bool {
    cell.parse::<char>().is_ok_and(|mark| mark == '.' || mark.is_alphanumeric())
}

fn read_grid(source: &Arc<Source>, lines: &[&str], rules: &Rules) -> Result<Layout> {
    let marks = grid::cells(source, lines, rules.board.shape(), is_mark)?;

    // A 0 is water if the zeros are exactly as many as the water cells. Otherwise it marks a ship.
    let zeros = marks.iter().filter(|&&mark| mark == "0").count();
    let zero_is_water = zeros + rules.ship_cells() == marks.len();

    let mut ships: BTreeMap<&str, Vec<Cell>> = BTreeMap::new();
    for (cell, mark) in rules.board.cells().zip(marks) {
        if matches!(mark, "" | ".") || (mark == "0" && zero_is_water) {
            continue;
        }
        if !is_mark(mark) {
            return Err(Error::input(format!("`{mark}` is neither water nor a ship"))
                .at(&source.location_of(mark))
                .help("draw water as `.`, and each ship with its own letter or digit"));
        }
        ships.entry(mark).or_default().push(cell);
    }

    let mut berths = Vec::new();
    for (mark, cells) in ships {
        let Some(berth) = berth_covering(&cells) else {
            return Err(Error::input(format!("the cells marked `{mark}` are not one straight, unbroken ship"))
                .at(&source.location_of(mark))
                .help("give each ship its own letter or digit"));
        };
        berths.push(berth);
    }
    Layout::checked(berths, rules).map_err(|error| error.at(&source.location_of(lines[0])))
}

/// The berth that consists of exactly `cells`, which are in reading order.
fn berth_covering(cells: &[Cell]) -> Option<Berth> {
    let start = *cells.first()?;
    let length = u8::try_from(cells.len()).ok()?;
    let candidates = Orientation::BOTH.map(|orientation| Berth::new(start, orientation, length));
    candidates.into_iter().find(|berth| berth.cells().eq(cells.iter().copied()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

    use super::*;
    use crate::testing::{random_layout, rules};

    fn small_rules() -> Rules {
        rules("4x3", "3,2", "allowed", "cells")
    }

    fn read_text(text: &str) -> Result<Vec<Berth>> {
        read(&Source::new("layouts", text), &small_rules())
    }

    /// The layout as a grid, with `separator` between its cells.
    fn draw(layout: &Layout, separator: &str) -> String {
        let mut marks = [["."; 4]; 3];
        for (berth, mark) in layout.berths.iter().zip(["x", "y"]) {
            for cell in berth.cells() {
                marks[usize::from(cell.row())][usize::from(cell.column())] = mark;
            }
        }
        marks.map(|row| row.join(separator)).join("\n")
    }

    #[test]
    fn lines_and_drawings_read_the_same() {
        for text in [
            "A1h3 D2v2\nd1v3, a3h2\n",
            "A1h3\u{a0}D2v2\rD1v3 A3h2\r",
            "My layouts\n\nA1h3;D2v2\n;\nD1v3;A3h2 # second\n",
            "aaa.\n...b\n...b\n\n...1\n...1\n22.1\n",
            "aaa.\r\n...b\r\n...b\r\n\r\n...1\r\n...1\r\n22.1\r\n",
            "First try\n A B C D\n1 a a a .\n2 . . . b\n3 . . . b\n\nD1v3 A3h2",
            "a,a,a,\n,,,b\n,,,b\n,,,\n,,,x\n,,,x\ny,y,,x\n",
            "1 1 1 0\n0 0 0 2\n0 0 0 2\n\n0 0 0 1\n0 0 0 1\n2 2 0 1\n",
        ] {
            let berths = read_text(text).unwrap();
            assert_eq!(Layout { berths }.to_string(), "A1h3 D2v2 D1v3 A3h2", "{text}");
        }
    }

    #[test]
    fn errors_name_the_cause() {
        for (text, cause) in [
            ("A1h3 B1v2", "A1h3 and B1v2 overlap at B1"),
            ("C1h3 A2h2", "C1h3 leaves the 4x3 board at E1"),
            ("A1h3", "ships of 3, but the fleet is 3,2"),
            ("A1x3 D2v2\nA1h3 D2v2", "`A1x3` is not a berth"),
            ("aa.a\n...b\n...b", "not one straight"),
            ("# nothing", "holds no layout"),
            ("A1h3 D2v2\n\nand more", "not a layout"),
        ] {
            let error = read_text(text).unwrap_err();
            assert!(error.message().contains(cause), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn layouts_read_back(seed: u64, separator in "[ ,;\t]?") {
            let layout = random_layout(&small_rules(), seed);
            prop_assert_eq!(&read_text(&layout.to_string()).unwrap(), &layout.berths);
            prop_assert_eq!(&read_text(&draw(&layout, &separator)).unwrap(), &layout.berths);
        }

        /// About a quarter of these lines are legal layouts. The others overlap or leave the board.
        #[test]
        fn a_file_is_accepted_only_if_every_line_is_legal(text in "([A-C][12][hv]3 [A-D][1-3][hv]2\n){1,3}") {
            let berths: Vec<Berth> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
            let is_legal = |fleet: &[Berth]| {
                let mut cells: Vec<Cell> = fleet.iter().flat_map(|berth| berth.cells()).collect();
                cells.sort();
                cells.dedup();
                cells.len() == 5 && cells.iter().all(|cell| cell.column() < 4 && cell.row() < 3)
            };

            let expected = berths.chunks(2).all(is_legal).then_some(&berths);
            let read = read_text(&text).ok();
            prop_assert_eq!(read.as_ref(), expected);
        }

        #[test]
        fn noise_never_hides_the_next_layout(seed: u64, noise in "([A-D][0-4][hv][0-4][ \n]|[ab0é.]{1,4}[,\n])*") {
            let layout = random_layout(&small_rules(), seed);
            match read_text(&format!("{noise}\n\n{layout}")) {
                Ok(berths) => prop_assert!(berths.ends_with(&layout.berths)),
                Err(error) => prop_assert!(error.to_string().contains("layouts:"), "{error}"),
            }
        }
    }
}
