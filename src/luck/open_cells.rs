//! What the shots so far have done to the board. None of it depends on where a ship afloat lies, beyond its hits.

use super::lines::{Lines, MAX_LINES, Place, all_cells, line_count};
use crate::game::{Board, MAX_SIDE};

/// How much a miss cools the cells in its row and its column, from four steps before it to four after. A hit warms
/// them as much. The rest of the array pads it to one vector.
const COOLING: [i8; 16] = [1, 2, 3, 4, 0, 4, 3, 2, 1, 0, 0, 0, 0, 0, 0, 0];
const COOLING_REACH: usize = 4;
/// Brings a cell's coldness to between about −1 and 1.
const COLDNESS_SCALE: f32 = 1.0 / 20.0;

/// A cell is *open* until it is shot, or lies in the exclusion zone of a sunk ship.
#[derive(Clone)]
pub(super) struct OpenCells {
    board: Board,
    /// 1 / the board's cells, since features are shares of the board.
    pub per_cell: f32,
    pub lines: Lines,
    count: u32,
    /// By line and offset, after a margin of [`COOLING_REACH`]: the cooling from the shots in that line.
    cooling: [[i8; MAX_SIDE + COOLING.len()]; MAX_LINES],
}

/// The open cells among the nine around a shot.
pub(super) struct Surroundings {
    /// Its row and the two beside it. One that is off the board stands as the shot's own, with no open cells.
    pub rows: [usize; 3],
    pub open: [u32; 3],
    /// Those among the three in its row, plus those among the three in its column.
    pub open_beside: u32,
}

impl Surroundings {
    #[inline(always)]
    pub fn open_count(&self) -> u32 {
        self.open[0].count_ones() + self.open[1].count_ones() + self.open[2].count_ones()
    }
}

impl OpenCells {
    pub fn new(board: Board) -> Self {
        Self { board, per_cell: 1.0 / board.size() as f32, lines: all_cells(board), count: 0, cooling: [[0; _]; _] }
    }

    /// Starts a game. `all_cells` is the whole board.
    #[inline(always)]
    pub fn reset(&mut self, all_cells: &Lines) {
        self.lines = *all_cells;
        self.count = self.board.size() as u32;
        self.cooling[..line_count(self.board)].fill([0; _]);
    }

    /// The share of the board that is open.
    #[inline(always)]
    pub fn share(&self) -> f32 {
        self.count as f32 * self.per_cell
    }

    #[inline(always)]
    pub fn around(&self, places: [Place; 2]) -> Surroundings {
        let [in_row, in_column] = places;
        let row = in_row.line;
        let rows = [row.saturating_sub(1), row, (row + 1).min(usize::from(self.board.rows) - 1)];
        let open_in = |row: usize| self.lines[row] & in_row.bits_around();
        let open_in_other = |other: usize| if other == row { 0 } else { open_in(other) };
        let open = [open_in_other(rows[0]), open_in(row), open_in_other(rows[2])];

        let open_in_column = self.lines[in_column.line] & in_column.bits_around();
        Surroundings { rows, open, open_beside: open[1].count_ones() + open_in_column.count_ones() }
    }

    /// How far the misses outweigh the hits, near the cell at `places` in its row and its column.
    #[inline(always)]
    pub fn coldness(&self, places: [Place; 2]) -> f32 {
        let [in_row, in_column] = places;
        let cooling = |place: Place| self.cooling[place.line][place.offset as usize + COOLING_REACH];
        f32::from(cooling(in_row) + cooling(in_column)) * COLDNESS_SCALE
    }

    #[inline(always)]
    pub fn change_coldness(&mut self, places: [Place; 2], is_hit: bool) {
        let sign = if is_hit { -1 } else { 1 };
        for Place { line, offset } in places {
            let cells = &mut self.cooling[line][offset as usize..][..COOLING.len()];
            for (cell, cooling) in cells.iter_mut().zip(COOLING) {
                *cell += sign * cooling;
            }
        }
    }

    /// Closes the cell at `places`. For its row and its column, returns the runs of open cells that began and ended
    /// with it. All are 0 if it was closed already.
    #[inline(always)]
    pub fn close(&mut self, places: [Place; 2]) -> [[u32; 2]; 2] {
        let mut runs = [[0; 2]; 2];
        for (runs, Place { line, offset }) in runs.iter_mut().zip(places) {
            let word = self.lines[line];
            *runs = [(word >> offset).trailing_ones(), (word << (u32::BITS - 1 - offset)).leading_ones()];
            self.lines[line] &= !(1 << offset);
        }
        self.count -= u32::from(runs[0][0] > 0);
        runs
    }
}
