//! The position of one ship, and how it is written.

use std::fmt;
use std::hint::select_unpredictable;
use std::str::FromStr;

use super::{Cell, low_bits};
use crate::error::{Error, Result};

/// Which way a ship lies.
///
/// ```
/// use seatrial::{Orientation, Rules};
///
/// let rules: Rules = "board=5x2 fleet=3".parse()?;
/// assert!(rules.berths(3).all(|berth| berth.orientation() == Orientation::Horizontal));
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Orientation {
    /// Along a row.
    Horizontal,
    /// Along a column.
    Vertical,
}

impl Orientation {
    pub(crate) const BOTH: [Self; 2] = [Self::Horizontal, Self::Vertical];

    /// The orientations that a ship of `length` can have. A ship of one cell has only one.
    #[inline]
    pub(crate) fn of_length(length: u8) -> &'static [Self] {
        if length == 1 { &[Self::Horizontal] } else { &Self::BOTH }
    }

    /// The other orientation.
    #[inline]
    pub(crate) fn perpendicular(self) -> Self {
        Self::horizontal_if(self == Self::Vertical)
    }

    #[inline]
    pub(crate) fn horizontal_if(horizontal: bool) -> Self {
        if horizontal { Self::Horizontal } else { Self::Vertical }
    }
}

/// The position of one ship. It is written as its top or left cell, `h` or `v`, and its length: `C3v4`.
///
/// ```
/// use seatrial::{Berth, Cell, Orientation};
///
/// let berth = Berth::new(Cell::new(2, 2), Orientation::Vertical, 3);
/// assert_eq!(berth, "C3v3".parse()?);
///
/// let cells: Vec<String> = berth.cells().map(|cell| cell.to_string()).collect();
/// assert_eq!(cells, ["C3", "C4", "C5"]);
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Berth {
    start: Cell,
    orientation: Orientation,
    length: u8,
}

impl Berth {
    /// The berth that runs right or down from `start`. A ship of length 1 is always horizontal.
    #[inline]
    pub const fn new(start: Cell, orientation: Orientation, length: u8) -> Self {
        let orientation = if length == 1 { Orientation::Horizontal } else { orientation };
        Self { start, orientation, length }
    }

    /// The top or left cell.
    #[inline]
    pub const fn start(self) -> Cell {
        self.start
    }

    /// Which way the ship lies.
    #[inline]
    pub const fn orientation(self) -> Orientation {
        self.orientation
    }

    /// The number of cells.
    #[inline]
    pub const fn length(self) -> u8 {
        self.length
    }

    /// The cells, from the top or left.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.length).map(move |steps| self.cell_at(steps))
    }

    /// The bottom or right cell.
    pub(crate) fn end(self) -> Cell {
        self.cell_at(self.length.saturating_sub(1))
    }

    /// The rows and the columns that it lies in, with a bit for each. It must be on a board.
    #[inline(always)]
    pub(crate) fn rows_and_columns(self) -> (u32, u32) {
        let along = low_bits(self.length.into());
        let (rows, columns) = select_unpredictable(self.orientation == Orientation::Horizontal, (1, along), (along, 1));
        (rows << self.start.row(), columns << self.start.column())
    }

    fn cell_at(self, steps: u8) -> Cell {
        let column = self.start.column();
        let row = self.start.row();
        match self.orientation {
            Orientation::Horizontal => Cell::new(column.saturating_add(steps), row),
            Orientation::Vertical => Cell::new(column, row.saturating_add(steps)),
        }
    }
}

impl FromStr for Berth {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        parse(typed.trim()).ok_or_else(|| {
            Error::input(format!("`{typed}` is not a berth"))
                .help("a berth is a ship's position: its top or left cell, h or v, and its length, such as C3v4")
        })
    }
}

fn parse(text: &str) -> Option<Berth> {
    // The search runs from the right, since H and V are also column letters.
    let (start, rest) = text.split_at(text.rfind(['h', 'H', 'v', 'V'])?);
    let orientation = Orientation::horizontal_if(rest.starts_with(['h', 'H']));
    let length = rest[1..].parse().ok().filter(|&length| length > 0)?;
    Some(Berth::new(start.parse().ok()?, orientation, length))
}

impl fmt::Display for Berth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.orientation {
            Orientation::Horizontal => 'h',
            Orientation::Vertical => 'v',
        };
        write!(f, "{}{letter}{}", self.start, self.length)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn cells_and_berths_read_back(column in 0u8..26, row in 0u8..26, is_horizontal: bool, length in 1u8..27) {
            let berth = Berth::new(Cell::new(column, row), Orientation::horizontal_if(is_horizontal), length);
            prop_assert_eq!(berth.start().to_string().parse::<Cell>().unwrap(), berth.start());
            prop_assert_eq!(berth.to_string().to_lowercase().parse::<Berth>().unwrap(), berth);
        }

        #[test]
        fn whatever_is_accepted_reads_back(text in "[hHvaZé+ ]?[0-9]{0,3}[hvé]?[0-9]{0,3}|\\PC{0,5}") {
            if let Ok(cell) = text.parse::<Cell>() {
                prop_assert_eq!(cell.to_string().parse::<Cell>().unwrap(), cell);
            }
            if let Ok(berth) = text.parse::<Berth>() {
                prop_assert_eq!(berth.to_string().parse::<Berth>().unwrap(), berth);
            }
        }
    }
}
