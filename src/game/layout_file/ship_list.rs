//! Layouts with a line for each ship, such as `Cruiser,A1,H,3` or `A1 C1`.

use std::sync::Arc;

use super::{is_berth, is_empty_row};
use crate::error::{Error, Result, Source};
use crate::game::layout::words;
use crate::game::{Berth, Cell, Layout, Orientation, Rules};
use crate::input::{normalise, without_trailing_zeros};

const HELP: &str = "write a ship as its top or left cell, its direction and its length, such as `A1 H 3`, \
                    or as its two ends, such as `A1 C1`";

/// What one line says of its ship. Other words, such as the ship's name, are ignored.
#[derive(Default)]
pub(super) struct ShipLine<'a> {
    line: &'a str,
    berths: Vec<Berth>,
    cells: Vec<Cell>,
    orientations: Vec<Orientation>,
    numbers: Vec<u8>,
}

/// The lines of `block` below any heading, if each of them is about one ship.
pub(super) fn lines<'a>(block: &[&'a str], rules: &Rules) -> Option<Vec<ShipLine<'a>>> {
    // This settles most blocks early: a line with several berths is a whole layout.
    if words(block.last()?).filter(|word| is_berth(word)).count() > 1 {
        return None;
    }
    let lines = block.iter().filter(|line| !is_empty_row(line)).map(|line| ShipLine::new(line));
    let lines: Vec<ShipLine> = lines.skip_while(ShipLine::is_heading).collect();

    // A line by itself may be a title, or a line of berths with a typo.
    let is_whole_ship = |line: &ShipLine| line.berths.is_empty() && line.berth().is_ok();
    let is_list = lines.len() >= rules.fleet().len().min(2) || lines.first().is_some_and(is_whole_ship);
    (is_list && lines.iter().all(ShipLine::is_about_one_ship)).then_some(lines)
}

/// The berths of the layouts in `lines`, one fleet after another.
pub(super) fn read(source: &Arc<Source>, lines: &[ShipLine], rules: &Rules) -> Result<Vec<Berth>> {
    let mut all_berths = Vec::new();
    for fleet in lines.chunks(rules.fleet().len()) {
        let berth = |ship: &ShipLine| ship.berth().map_err(|error| error.help(HELP).at(&source.location_of(ship.line)));
        let berths = fleet.iter().map(berth).collect::<Result<_>>()?;
        let layout = Layout::checked(berths, rules).map_err(|error| error.at(&source.location_of(fleet[0].line)))?;
        all_berths.extend(layout.berths);
    }
    Ok(all_berths)
}

impl<'a> ShipLine<'a> {
    fn new(line: &'a str) -> Self {
        let mut ship = Self { line, ..Self::default() };
        for word in words(line).flat_map(|word| word.split(['-', ':', '(', ')'])) {
            if let Ok(berth) = word.parse() {
                ship.berths.push(berth);
            } else if let Ok(cell) = word.parse() {
                ship.cells.push(cell);
            } else if let Ok(number) = without_trailing_zeros(word).parse() {
                ship.numbers.push(number);
            } else {
                ship.orientations.extend(orientation(word));
            }
        }
        ship
    }

    fn is_heading(&self) -> bool {
        self.berths.is_empty() && self.cells.is_empty()
    }

    fn is_about_one_ship(&self) -> bool {
        match self.berths[..] {
            [] => !self.cells.is_empty() && self.cells.len() + self.orientations.len() + self.numbers.len() > 1,
            [_] => self.cells.is_empty(),
            _ => false,
        }
    }

    fn berth(&self) -> Result<Berth> {
        let berth = match (&self.berths[..], &self.cells[..], &self.orientations[..], &self.numbers[..]) {
            (&[berth], ..) => berth,
            (_, &[start], &[orientation], &[length]) if length > 0 => Berth::new(start, orientation, length),
            (_, &[start], [], [1]) => Berth::new(start, Orientation::Horizontal, 1),
            (_, [_], [_], []) => return Err(Error::input("this ship has no length")),
            (_, [_], [], _) => return Err(Error::input("this ship has no direction")),
            (_, [_], ..) => return Err(Error::input("this ship needs one direction, and one length of 1 or more")),
            (_, cells, ..) => between(cells).ok_or_else(|| Error::input("these cells are not one straight ship"))?,
        };

        let has_other_length = !self.numbers.is_empty() && !self.numbers.contains(&berth.length());
        let has_other_direction =
            berth.length() > 1 && self.orientations.contains(&berth.orientation().perpendicular());
        if has_other_length || has_other_direction {
            return Err(Error::input(format!("the cells give {berth}, but the line has another length or direction")));
        }
        Ok(berth)
    }
}

fn orientation(word: &str) -> Option<Orientation> {
    match normalise(word).as_str() {
        "h" | "horizontal" | "across" | "right" => Some(Orientation::Horizontal),
        "v" | "vertical" | "down" => Some(Orientation::Vertical),
        _ => None,
    }
}

/// The berth whose two ends, or whose every cell, `cells` are.
fn between(cells: &[Cell]) -> Option<Berth> {
    let start = *cells.iter().min()?;
    let end = *cells.iter().max()?;
    let steps = end.column().abs_diff(start.column()).max(end.row().abs_diff(start.row()));
    let berth = Berth::new(start, Orientation::horizontal_if(start.row() == end.row()), steps.checked_add(1)?);

    let is_listed = berth.cells().all(|cell| cells.contains(&cell)) && cells.len() == usize::from(berth.length());
    (berth.end() == end && (cells.len() == 2 || is_listed)).then_some(berth)
}
