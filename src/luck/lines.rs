//! Sets of cells or berths as a word for each row and each column.
//!
//! A shot touches one row and one column, so it costs the same on any board. On a 3x3 board, the cells B1 and C1
//! are these words, with the lowest bit on the left:
//!
//! ```text
//!   A B C     rows        columns
//! 1 . x x     0: 0 1 1    3: 0 0 0
//! 2 . . .     1: 0 0 0    4: 1 0 0
//! 3 . . .     2: 0 0 0    5: 1 0 0
//! ```

use crate::game::{Berth, Board, Cell, MAX_SIDE, Touching, low_bits};

/// Room for the rows and then the columns of any board. An index modulo this power of two needs no bounds check.
pub(super) const MAX_LINES: usize = (2 * MAX_SIDE).next_power_of_two();
/// A power of two above the length of any line, with a cell to spare.
pub(super) const MAX_SPAN: usize = 32;

/// A set of cells, each both in its row's word and in its column's. Or a set of berths, each as its first cell in
/// the word of the line that it lies along.
pub(super) type Lines = [u32; MAX_LINES];

/// A bit of [`Lines`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Place {
    line: u8,
    offset: u8,
}

impl Place {
    /// The places of `cell` in its row and in its column.
    #[inline(always)]
    pub fn of_cell(cell: Cell, board: Board) -> [Self; 2] {
        [
            Self { line: cell.row(), offset: cell.column() },
            Self { line: board.rows + cell.column(), offset: cell.row() },
        ]
    }

    #[inline(always)]
    pub fn of_berth(berth: Berth, board: Board) -> Self {
        Self::of_cell(berth.start(), board)[berth.orientation() as usize]
    }

    #[inline(always)]
    pub fn line(self) -> usize {
        usize::from(self.line) % MAX_LINES
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        usize::from(self.offset) % MAX_SPAN
    }
}

#[inline(always)]
pub(super) fn line_count(board: Board) -> usize {
    usize::from(board.rows + board.columns)
}

pub(super) fn all_cells(board: Board) -> Lines {
    let mut lines = [0; MAX_LINES];
    let (rows, columns) = lines[..line_count(board)].split_at_mut(board.rows.into());
    rows.fill(low_bits(board.columns.into()));
    columns.fill(low_bits(board.rows.into()));
    lines
}

/// The cells under a berth, and those that a touching rule closes to other ships. It iterates over the lines that
/// have some, each with its word. A word may have a bit beyond its line's end.
///
/// The ship's bits are widened by one on each side, as `bits | bits << 1 | bits >> 1`, wherever the zone is wider:
///
/// ```text
///             allowed      corners      never
/// beside it   . . . . .    . x x x .    x x x x x
/// its line    . x x x .    x x x x x    x x x x x
/// beside it   . . . . .    . x x x .    x x x x x
/// ```
pub(super) struct ZoneLines {
    /// These have a bit for each line: those that are still to come, and those that the ship itself is in.
    lines: u64,
    ship_lines: u64,
    rows: usize,
    /// By whether a line is a column, and then by whether the ship itself is in it.
    words: [[u32; 2]; 2],
}

impl ZoneLines {
    #[inline(always)]
    pub fn new(berth: Berth, touching: Touching, board: Board) -> Self {
        let (rows, columns) = berth.rows_and_columns();
        let widen = |bits: u32| if touching == Touching::Allowed { bits } else { bits | bits << 1 | bits >> 1 };
        let as_lines = |rows: u32, columns: u32| {
            u64::from(rows & low_bits(board.rows.into()))
                | u64::from(columns & low_bits(board.columns.into())) << board.rows
        };
        let words = |bits: u32| [if touching == Touching::Never { widen(bits) } else { bits }, widen(bits)];
        Self {
            lines: as_lines(widen(rows), widen(columns)),
            ship_lines: as_lines(rows, columns),
            rows: board.rows.into(),
            words: [words(columns), words(rows)],
        }
    }
}

impl Iterator for ZoneLines {
    type Item = (usize, u32);

    #[inline(always)]
    fn next(&mut self) -> Option<(usize, u32)> {
        if self.lines == 0 {
            return None;
        }
        let line = self.lines.trailing_zeros() as usize;
        self.lines &= self.lines - 1;
        Some((line, self.words[usize::from(line >= self.rows)][(self.ship_lines >> line) as usize & 1]))
    }
}
