//! The board's size, and the numbering of its cells.

use std::fmt;
use std::str::FromStr;

use super::{Berth, Cell, Orientation};
use crate::error::{Error, Result};
use crate::input::grid::Shape;

pub(crate) const MAX_SIDE: usize = 26;
pub(crate) const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// A power of two above every cell index and shot number. An array of this length, indexed modulo its length, needs
/// no bounds check.
pub(crate) const TABLE_SIZE: usize = 1024;

/// A cell's number in reading order on one board, which is also its bit in a bitboard.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub(crate) struct CellIndex(u16);

impl CellIndex {
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The size of a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    pub columns: u8,
    pub rows: u8,
}

impl Board {
    /// The number of cells.
    #[inline(always)]
    pub fn size(self) -> usize {
        usize::from(self.columns) * usize::from(self.rows)
    }

    pub fn shape(self) -> Shape {
        Shape { columns: self.columns.into(), rows: self.rows.into() }
    }

    /// Whether the board is small enough for a 128-bit bitboard, and for the kernels that score cells in bytes.
    pub fn is_narrow(self) -> bool {
        self.size() <= 128 && self.columns.max(self.rows) <= 12
    }

    pub fn contains(self, cell: Cell) -> bool {
        cell.column() < self.columns && cell.row() < self.rows
    }

    #[inline(always)]
    pub fn index_of(self, cell: Cell) -> CellIndex {
        CellIndex::new(usize::from(cell.row()) * usize::from(self.columns) + usize::from(cell.column()))
    }

    pub fn cell(self, index: CellIndex) -> Cell {
        let columns = usize::from(self.columns);
        Cell::new((index.index() % columns) as u8, (index.index() / columns) as u8)
    }

    /// The difference between the indices of two cells that are adjacent along `orientation`.
    #[inline(always)]
    pub fn stride(self, orientation: Orientation) -> usize {
        if orientation == Orientation::Horizontal { 1 } else { self.columns.into() }
    }

    /// The indices of the cells under `berth`.
    #[inline(always)]
    pub fn indices_of(self, berth: Berth) -> impl Iterator<Item = CellIndex> {
        let stride = self.stride(berth.orientation());
        let mut next = self.index_of(berth.start()).index();
        let end = next + usize::from(berth.length()) * stride;
        // The compiler would unroll a counted loop, which costs more than it saves on so few cells.
        std::iter::from_fn(move || {
            let cell = next;
            next += stride;
            (cell < end).then(|| CellIndex::new(cell))
        })
    }

    pub(crate) fn column_letters(self) -> impl Iterator<Item = char> {
        (0..self.columns).map(|column| Cell::new(column, 0).column_letter())
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| Cell::new(column, row)))
    }

    /// Every berth of a ship of `length`: the horizontal ones in reading order, and then the vertical ones.
    pub fn berths(self, length: u8) -> impl Iterator<Item = Berth> {
        Orientation::of_length(length)
            .iter()
            .flat_map(move |&orientation| self.cells().map(move |start| Berth::new(start, orientation, length)))
            .filter(move |berth| self.contains(berth.end()))
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self> {
        let parse_side =
            |text: &str| text.trim().parse().ok().filter(|&side: &u8| (1..=MAX_SIDE).contains(&side.into()));
        let parse = || {
            let (columns, rows) = typed.split_once(['x', 'X', '×'])?;
            Some(Self { columns: parse_side(columns)?, rows: parse_side(rows)? })
        };
        parse().ok_or_else(|| {
            Error::input(format!("`{typed}` is not a board"))
                .help("write columns x rows, each from 1 to 26, such as 10x10")
        })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.columns, self.rows)
    }
}
