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

    pub(crate) fn column_letter(self) -> char {
        if usize::from(self.column) < MAX_SIDE { (b'A' + self.column).into() } else { '?' }
    }
}

impl FromStr for Cell {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let read = || {
            let (letter, number) = typed.trim().split_at_checked(1)?;
            let letter = letter.as_bytes()[0].to_ascii_uppercase();
            let number = number.trim_start();
            let row = number.parse::<u8>().ok().filter(|_| !number.starts_with('+'))?.checked_sub(1)?;
            letter.is_ascii_uppercase().then(|| Self::new(letter - b'A', row))
        };
        read().ok_or_else(|| {
            Error::input(format!("`{typed}` is not a cell"))
                .help("a cell is a column letter and a row number, such as B7")
        })
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.column_letter(), u16::from(self.row) + 1)
    }
}
