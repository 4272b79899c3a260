//! A cell of a board, and how it is written.

use std::fmt;
use std::str::FromStr;

use super::MAX_SIDE;
use crate::error::{Error, Result};

/// One square of a board, written `A1` to `Z26`: the letter is the column, and `A1` is top left.
///
/// ```
/// let cell: seatrial::Cell = "C7".parse()?;
/// assert_eq!((cell.column(), cell.row()), (2, 6));
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    // The row comes first, so that cells sort in reading order.
    row: u8,
    column: u8,
}

impl Cell {
    /// The cell in `column` and `row`, both counted from 0. It need not be on any board.
    #[inline]
    pub const fn new(column: u8, row: u8) -> Self {
        Self { row, column }
    }

    /// The column, from 0 at the left.
    #[inline]
    pub const fn column(self) -> u8 {
        self.column
    }

    /// The row, from 0 at the top.
    #[inline]
    pub const fn row(self) -> u8 {
        self.row
    }

    /// The column's letter, or `?` beyond Z.
    pub(crate) fn column_letter(self) -> char {
        if usize::from(self.column) < MAX_SIDE { (b'A' + self.column).into() } else { '?' }
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        parse(typed.trim()).ok_or_else(|| {
            Error::input(format!("`{typed}` is not a cell"))
                .help("a cell is a column letter and a row number, such as B7")
        })
    }
}

fn parse(text: &str) -> Option<Cell> {
    let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let column = letter.to_ascii_uppercase() - b'A';

    // `u8::from_str` would accept a plus sign.
    let number = text[1..].trim_start();
    if number.starts_with('+') {
        return None;
    }
    let row = number.parse::<u8>().ok()?.checked_sub(1)?;
    Some(Cell::new(column, row))
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.column_letter(), u16::from(self.row) + 1)
    }
}
