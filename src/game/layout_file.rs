//! Files of layouts: a line of berths each, or drawn as grids.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Berth, Cell, Layout, Orientation, Rules};
use crate::error::{Error, Result, Source};
use crate::input::grid;

/// The berths of every layout in `source`, one fleet after another.
pub(crate) fn read(source: &Arc<Source>, rules: &Rules) -> Result<Vec<Berth>> {
    let mut berths = Vec::new();
    let mut title: Option<&str> = None;
    for block in grid::blocks(&source.text) {
        let Some(first) = block.iter().position(|line| starts_with_berth(line)) else {
            // A title may stand apart from its layout, but then a layout has to follow.
            if title.is_none() && block.len() < rules.rows().into() && block.iter().all(|line| is_prose(line)) {
                title = Some(block[0]);
                continue;
            }
            for lines in grids(&block, rules) {
                berths.extend(drawn(source, lines, rules)?.berths);
            }
            title = None;
            continue;
        };
        let titles = if block[..first].iter().all(|line| is_prose(line) || is_empty_row(line)) { first } else { 0 };
        for line in block[titles..].iter().filter(|line| !is_empty_row(line)) {
            berths.extend(Layout::parse(line, rules).map_err(|error| error.at(&source.location_of(line)))?.berths);
        }
        title = None;
    }
    let help = "write one line of berths for each layout, such as `A1h5 C3v4 ...`, or draw it as a grid";
    match title {
        Some(line) => Err(Error::input("this is not a layout").at(&source.location_of(line)).help(help)),
        None if berths.is_empty() => Err(Error::input(format!("{} holds no layout", source.name)).help(help)),
        None => Ok(berths),
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty())
}

fn starts_with_berth(line: &str) -> bool {
    words(line).next().is_some_and(|word| word.parse::<Berth>().is_ok())
}

fn is_empty_row(line: &str) -> bool {
    words(line).next().is_none()
}

fn is_prose(line: &str) -> bool {
    let is_word = |word: &str| word.chars().filter(|c| c.is_alphabetic()).count() > 2 && !word.contains("..");
    words(line).any(is_word) && !words(line).any(|word| word.parse::<Berth>().is_ok())
}

/// A spreadsheet saves the empty line between two grids as a row of separators.
fn grids<'a, 'b>(block: &'a [&'b str], rules: &Rules) -> Vec<&'a [&'b str]> {
    let rows = usize::from(rules.rows());
    let evenly = |height: &usize| {
        block.len() > 2 * height
            && block
                .chunks(height + 1)
                .all(|grid| grid.len() >= *height && grid[*height..].iter().all(|line| is_empty_row(line)))
    };
    match (rows..=rows + 2).find(evenly) {
        Some(height) => block.chunks(height + 1).map(|grid| &grid[..height]).collect(),
        None => vec![block],
    }
}

fn drawn(source: &Arc<Source>, lines: &[&str], rules: &Rules) -> Result<Layout> {
    let is_mark = |mark: &str| mark.chars().count() == 1 && mark.chars().all(|c| c == '.' || c.is_alphanumeric());
    let marks = grid::cells(source, lines, rules.board.shape(), is_mark)?;
    // Spreadsheets fill water with 0; a ship drawn in 0s is never that large.
    let zeros_are_water = marks.iter().filter(|&&mark| mark == "0").count() + rules.ship_cells() == marks.len();
    let mut ships: BTreeMap<&str, Vec<Cell>> = BTreeMap::new();
    for (cell, mark) in rules.board.cells().zip(marks) {
        if matches!(mark, "" | ".") || (mark == "0" && zeros_are_water) {
            continue;
        }
        if !is_mark(mark) {
            let error = Error::input(format!("`{mark}` is neither water nor a ship")).at(&source.location_of(mark));
            return Err(error.help("draw water as `.`, and each ship with its own letter or digit"));
        }
        ships.entry(mark).or_default().push(cell);
    }
    let berth = |(mark, cells): (&str, Vec<Cell>)| {
        let berths = Orientation::BOTH.map(|way| Berth::new(cells[0], way, cells.len().min(255) as u8));
        berths.into_iter().find(|berth| berth.cells().eq(cells.iter().copied())).ok_or_else(|| {
            Error::input(format!("the cells marked `{mark}` are not one straight, unbroken ship"))
                .at(&source.location_of(mark))
                .help("give each ship its own letter or digit")
        })
    };
    let berths = ships.into_iter().map(berth).collect::<Result<_>>()?;
    Layout::checked(berths, rules).map_err(|error| error.at(&source.location_of(lines[0])))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;
    use crate::testing::{random_layout, rules};

    fn layouts(text: &str) -> Result<String> {
        read(&Source::new("layouts", text), &rules("4x3", "3,2", "allowed", "cells"))
            .map(|berths| Layout { berths }.to_string())
    }

    #[test]
    fn lines_and_drawings_read_the_same() {
        for text in [
            "A1h3 D2v2\nd1v3, a3h2\n",
            "My layouts\n\nA1h3;D2v2\n;\nD1v3;A3h2 # second\n",
            "aaa.\n...b\n...b\n\n...1\n...1\n22.1\n",
            "First try\n A B C D\n1 a a a .\n2 . . . b\n3 . . . b\n\nD1v3 A3h2",
            "a,a,a,\n,,,b\n,,,b\n,,,\n,,,x\n,,,x\ny,y,,x\n",
            "1 1 1 0\n0 0 0 2\n0 0 0 2\n\n0 0 0 1\n0 0 0 1\n2 2 0 1\n",
        ] {
            assert_eq!(layouts(text).unwrap(), "A1h3 D2v2 D1v3 A3h2", "{text}");
        }
    }

    #[test]
    fn faults_are_named() {
        for (text, cause) in [
            ("A1h3 B1v2", "A1h3 and B1v2 overlap at B1"),
            ("C1h3 A2h2", "C1h3 leaves the 4x3 board at E1"),
            ("A1h3", "ships of 3, but the fleet is 3,2"),
            ("A1x3 D2v2\nA1h3 D2v2", "`A1x3` is not a berth"),
            ("aa.a\n...b\n...b", "not one straight"),
            ("# nothing", "holds no layout"),
            ("A1h3 D2v2\n\nand more", "not a layout"),
        ] {
            let error = layouts(text).unwrap_err();
            assert!(error.message().contains(cause), "{text}: {error}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn layouts_read_back(seed: u64, noise in "([A-D][0-4][hv][0-4][ \n]|[ab0é.]{1,4}[,\n])*") {
            let layout = random_layout(&rules("4x3", "3,2", "allowed", "cells"), seed).to_string();
            prop_assert_eq!(layouts(&layout).unwrap(), layout);
            if let Ok(read) = layouts(&noise) {
                prop_assert_eq!(read.split(' ').count() % 2, 0);
            }
        }
    }
}
