//! A layout that is drawn as a grid, with any marks for water and for ships.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::FORMS_HELP;
use crate::error::{Error, Result, Source};
use crate::game::layout::wrong_fleet;
use crate::game::{Berth, Cell, Layout, Orientation, Rules, ShipCounts};
use crate::input::grid;
use crate::words::count_of;

/// How many berths may be tried in splitting a drawing into ships.
const MAX_SPLIT_STEPS: u32 = 100_000;
const OWN_MARKS_HELP: &str = "give each ship its own letter or digit";

/// The mark on each cell that holds a ship.
type MarkedCells<'a> = BTreeMap<Cell, &'a str>;

pub(super) fn read(source: &Arc<Source>, lines: &[&str], rules: &Rules, warnings: &mut Vec<String>) -> Result<Layout> {
    let marks = grid::cells(source, lines, rules.board.shape(), is_plain_mark, warnings)
        .map_err(|error| error.more_help(FORMS_HELP))?;
    let water = water_mark(&marks, rules);
    let is_ship = |mark: &str| !is_blank(mark) && Some(mark) != water;
    let cells: MarkedCells = rules.board.cells().zip(marks).filter(|&(_, mark)| is_ship(mark)).collect();

    let layout = split_into_fleet(&cells, rules).and_then(|berths| match berths {
        Some(berths) => Layout::checked(berths, rules),
        None => Err(why_no_fleet(source, cells, rules)),
    });
    layout.map_err(|error| error.at(&source.location_of(lines[0])))
}

/// Whether a cell is one letter, one digit or `.`.
fn is_plain_mark(cell: &str) -> bool {
    cell.parse::<char>().is_ok_and(|mark| mark == '.' || mark.is_alphanumeric())
}

fn is_blank(mark: &str) -> bool {
    matches!(mark, "" | ".")
}

/// The mark that stands for water, besides the blank ones: the one that leaves as many cells as the fleet has, or
/// else the commonest.
fn water_mark<'a>(marks: &[&'a str], rules: &Rules) -> Option<&'a str> {
    let counts = marks.iter().copied().filter(|mark| !is_blank(mark)).counts();
    let marked: usize = counts.values().sum();
    if marked == rules.ship_cells() {
        return None;
    }

    // On a crowded board a ship may have as many cells as the water. Water is then 0, or no letter or digit.
    let rank = |(&mark, &count): (&&'a str, &usize)| {
        (marked - count == rules.ship_cells(), count, mark == "0" || !is_plain_mark(mark), mark)
    };
    let (leaves_fleet, count, _, mark) = counts.iter().map(rank).max()?;
    let blanks = marks.len() - marked;
    (count > blanks || (leaves_fleet && blanks == 0)).then_some(mark)
}

/// The berths of the fleet that cover exactly `cells`, if there are any. It is an error if there are two ways.
fn split_into_fleet(cells: &MarkedCells, rules: &Rules) -> Result<Option<Vec<Berth>>> {
    if cells.len() != rules.ship_cells() {
        return Ok(None);
    }
    let mut splits = Splitter::splits(cells.clone(), rules);

    // Symbols may draw the parts of one ship, as in `<==>`, where letters and digits tell ships apart.
    if splits.as_ref().is_some_and(Vec::is_empty) && !cells.values().all(|mark| is_plain_mark(mark)) {
        splits = Splitter::splits(cells.keys().map(|&cell| (cell, "")).collect(), rules);
    }

    // The marks decide the order of ships of one length, which the tables show.
    let order = |berth: &Berth| (cells[&berth.start()], berth.start().row(), berth.start().column());
    match splits.as_deref() {
        Some([]) => Ok(None),
        Some([berths]) => Ok(Some(berths.iter().copied().sorted_by_key(order).collect())),
        Some([first, second, ..]) => {
            let [first, second] = [first, second].map(|berths| Layout { berths: berths.clone() });
            let message = format!("ships that touch can be told apart in more than one way: {first}, or {second}");
            Err(Error::input(message).help(OWN_MARKS_HELP))
        }
        None => Err(Error::input("too many ships touch to tell them apart").help(OWN_MARKS_HELP)),
    }
}

/// A backtracking search for the ways to cover some cells with a fleet. The cells of one ship have one mark.
struct Splitter<'a> {
    uncovered: MarkedCells<'a>,
    placed: Vec<Berth>,
    splits: Vec<Vec<Berth>>,
    steps_left: u32,
}

impl<'a> Splitter<'a> {
    /// Up to two splits. None if the search takes too long.
    fn splits(cells: MarkedCells<'a>, rules: &Rules) -> Option<Vec<Vec<Berth>>> {
        let mut splitter =
            Self { uncovered: cells, placed: Vec::new(), splits: Vec::new(), steps_left: MAX_SPLIT_STEPS };
        splitter.cover(ShipCounts::of(rules.fleet()))?;
        Some(splitter.splits)
    }

    fn cover(&mut self, ships: ShipCounts) -> Option<()> {
        // The first uncovered cell has none above it or to its left, so a ship starts there.
        let Some((&start, &mark)) = self.uncovered.first_key_value() else {
            self.splits.push(self.placed.clone());
            return Some(());
        };

        for length in ships.lengths_longest_first() {
            for &orientation in Orientation::of_length(length) {
                let berth = Berth::new(start, orientation, length);
                if self.splits.len() > 1 || berth.cells().any(|cell| self.uncovered.get(&cell) != Some(&mark)) {
                    continue;
                }
                self.steps_left = self.steps_left.checked_sub(1)?;

                for cell in berth.cells() {
                    self.uncovered.remove(&cell);
                }
                self.placed.push(berth);
                self.cover(ships.without(length))?;
                self.placed.pop();
                self.uncovered.extend(berth.cells().map(|cell| (cell, mark)));
            }
        }
        Some(())
    }
}

/// The error for `cells` that are not the fleet. It names the ships that they draw, if each is a straight line.
fn why_no_fleet(source: &Arc<Source>, mut cells: MarkedCells, rules: &Rules) -> Error {
    let cell_count = count_of(cells.len() as u64, "cell");
    let mut ships: Vec<(Berth, &str)> = Vec::new();
    while let Some((&start, &mark)) = cells.first_key_value() {
        let run = |orientation| {
            let line = Berth::new(start, orientation, u8::MAX).cells();
            Berth::new(start, orientation, line.take_while(|cell| cells.get(cell) == Some(&mark)).count() as u8)
        };
        let [across, down] = Orientation::BOTH.map(run);
        let berth = if across.length() >= down.length() { across } else { down };
        for cell in berth.cells() {
            cells.remove(&cell);
        }
        ships.push((berth, mark));
    }

    // Where each ship has a mark of its own, the one that is not a line is the mistake.
    let pieces_by_mark = ships.iter().map(|&(_, mark)| mark).counts();
    if pieces_by_mark.len() == rules.fleet().len()
        && let Some((_, mark)) = ships.iter().find(|(_, mark)| pieces_by_mark[mark] > 1)
    {
        return Error::input(format!("the cells marked `{mark}` are not one straight, unbroken ship"))
            .at(&source.location_of(mark))
            .help(OWN_MARKS_HELP);
    }

    let berths: Vec<Berth> = ships.into_iter().map(|(berth, _)| berth).collect();
    wrong_fleet(&berths, rules)
        .help(format!("the commonest mark is taken for water, which leaves {cell_count} for the ships"))
}
