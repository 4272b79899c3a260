//! A cell's four *gaps* are its distances to the nearest blocked cell or edge in each direction.
//!
//! ```text
//! . . # . .
//! . . . . .
//! # . c . .     c has the gaps up 2, down 1, left 2 and right 3.
//! . . # . .     All the gaps of a blocked cell, #, are 0.
//! ```

use crate::game::{Board, Cell, CellIndex, Direction, Orientation};

/// The gap of `cell` in `direction` when no cell is blocked.
pub(super) fn gap_to_edge(board: Board, cell: Cell, direction: Direction) -> u8 {
    match direction {
        Direction::Up => cell.row() + 1,
        Direction::Down => board.rows - cell.row(),
        Direction::Left => cell.column() + 1,
        Direction::Right => board.columns - cell.column(),
    }
}

/// What one step in `direction` adds to a cell's index.
#[inline]
pub(super) fn index_step(board: Board, direction: Direction) -> isize {
    match direction {
        Direction::Up => -isize::from(board.columns),
        Direction::Down => isize::from(board.columns),
        Direction::Left => -1,
        Direction::Right => 1,
    }
}

/// A line of cells to block.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Obstacle {
    /// The index of its top or left cell.
    pub(super) start: usize,
    pub(super) shape: ObstacleShape,
}

/// A length and an orientation, packed into a number that can index a table.
#[derive(Debug, Clone, Copy)]
pub(super) struct ObstacleShape(pub usize);

impl ObstacleShape {
    /// Every shape that is no longer than a side of `board`, in order.
    pub fn all_on(board: Board) -> impl Iterator<Item = Self> {
        (0..2 * usize::from(board.columns.max(board.rows) + 1)).map(Self)
    }

    #[inline(always)]
    pub fn length(self) -> usize {
        self.0 / 2
    }

    #[inline(always)]
    pub fn orientation(self) -> Orientation {
        Orientation::BOTH[self.0 % 2]
    }
}

impl Obstacle {
    #[inline(always)]
    pub(super) fn line(start: CellIndex, length: u8, orientation: Orientation) -> Self {
        Self { start: start.index(), shape: ObstacleShape(2 * usize::from(length) + orientation as usize) }
    }

    #[inline(always)]
    pub(super) fn cell(cell: CellIndex) -> Self {
        Self::line(cell, 1, Orientation::Horizontal)
    }
}
