//! What the shots so far have done to the board. None of it depends on where a ship afloat lies, beyond its hits.

use super::lines::{MAX_SPAN, ZoneLines};
use crate::game::{Berth, Board, Cell, Touching, low_bits, set_bits};

/// A cell is *open* until it is shot, or lies in the exclusion zone of a sunk ship.
#[derive(Clone)]
pub(super) struct OpenCells {
    /// A word for each row, with an empty one before the first and after the last.
    rows: [u32; MAX_SPAN + 2],
    pub count: u32,
    /// How many of them are black on a checkerboard.
    black: u32,
}

/// The open cells among the nine around a shot.
pub(super) struct OpenAround {
    /// Their bits in the row above, its own row and the row below.
    pub by_row: [u32; 3],
    pub count: u32,
    /// Those among the three in its row, plus those among the three in its column.
    pub count_beside: u32,
}

impl OpenCells {
    pub fn all_of(board: Board) -> Self {
        let mut rows = [0; _];
        rows[1..=board.rows.into()].fill(low_bits(board.columns.into()));
        Self { rows, count: board.size() as u32, black: board.size() as u32 / 2 }
    }

    /// Twice the open cells of the colour that has fewer. Many attacks hunt on one colour.
    #[inline(always)]
    pub fn of_hunted_colour(&self) -> u32 {
        2 * self.black.min(self.count - self.black)
    }

    #[inline(always)]
    pub fn around(&self, cell: Cell) -> OpenAround {
        let (row, column) = (usize::from(cell.row()) % MAX_SPAN, cell.column());
        let three_bits = (0b111 << column) >> 1;
        let by_row = [self.rows[row] & three_bits, self.rows[row + 1] & three_bits, self.rows[row + 2] & three_bits];

        // The rows' three bits are shifted clear of each other, so that one count serves all three.
        let nine_bits = by_row[0] << 6 | by_row[1] << 3 | by_row[2];
        let in_column = nine_bits & (0b001_001_001 << column);
        OpenAround {
            by_row,
            count: nine_bits.count_ones(),
            count_beside: by_row[1].count_ones() + in_column.count_ones(),
        }
    }

    #[inline(always)]
    pub fn close(&mut self, cell: Cell) {
        let word = &mut self.rows[usize::from(cell.row()) % MAX_SPAN + 1];
        let was_open = *word >> cell.column() & 1;
        *word &= !(1 << cell.column());
        self.count -= was_open;
        self.black -= was_open & u32::from(cell.row() ^ cell.column());
    }

    /// Closes the exclusion zone of a ship that has sunk in `berth`.
    #[inline(always)]
    pub fn close_zone(&mut self, berth: Berth, touching: Touching, board: Board) {
        for (line, word) in ZoneLines::new(berth, touching, board) {
            for column in set_bits(if line < board.rows.into() { word } else { 0 }) {
                self.close(Cell::new(column as u8, line as u8));
            }
        }
    }
}
