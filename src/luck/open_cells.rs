//! What the shots so far have done to the board. None of it depends on where a ship afloat lies, beyond its hits.

use super::lines::{Lines, MAX_LINES, Place, all_cells, keep_berths, offsets};
use crate::game::{Board, Cell, MAX_SIDE, Rules};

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
    per_cell: f32,
    pub lines: Lines,
    /// The lengths in the fleet above 1, each once.
    long_lengths: Vec<u8>,
    /// By length, the berths that lie on open cells. For 1, that is the open cells.
    berths: [u16; MAX_SIDE + 1],
    initial_berths: [u16; MAX_SIDE + 1],
    /// By line and offset, after a margin of [`COOLING_REACH`]: the cooling from the shots in that line.
    cooling: [[i8; MAX_SIDE + COOLING.len()]; MAX_LINES],
}

impl OpenCells {
    pub fn new(rules: &Rules) -> Self {
        let board = rules.board;
        let mut long_lengths: Vec<u8> = rules.fleet().iter().copied().filter(|&length| length > 1).collect();
        long_lengths.dedup();

        let mut initial_berths = [0; MAX_SIDE + 1];
        for &length in long_lengths.iter().chain(&[1]) {
            let mut berths = all_cells(board);
            keep_berths(&mut berths, length, board);
            initial_berths[usize::from(length)] = berths.iter().map(|word| word.count_ones() as u16).sum();
        }

        Self {
            board,
            per_cell: 1.0 / board.size() as f32,
            lines: all_cells(board),
            long_lengths,
            berths: initial_berths,
            initial_berths,
            cooling: [[0; _]; _],
        }
    }

    /// Starts a game. `all_cells` is the whole board.
    #[inline(always)]
    pub fn reset(&mut self, all_cells: &Lines, line_count: usize) {
        self.lines = *all_cells;
        self.berths = self.initial_berths;
        self.cooling[..line_count].fill([0; _]);
    }

    /// The berths of `length` on open cells, for each cell of the board. The length is 1, or one of the fleet's.
    #[inline(always)]
    pub fn room(&self, length: u8) -> f32 {
        f32::from(self.berths[usize::from(length)]) * self.per_cell
    }

    /// How far the misses outweigh the hits, near the cell at `places` in its row and its column.
    #[inline(always)]
    pub fn coldness(&self, places: [Place; 2]) -> f32 {
        let [in_row, in_column] = places;
        let cooling = |place: Place| self.cooling[place.line][place.offset as usize + COOLING_REACH];
        f32::from(cooling(in_row) + cooling(in_column)) * COLDNESS_SCALE
    }

    #[inline(always)]
    pub fn record_shot(&mut self, places: [Place; 2], is_hit: bool) {
        self.close(places);

        let sign = if is_hit { -1 } else { 1 };
        for Place { line, offset } in places {
            let cells = &mut self.cooling[line][offset as usize..][..COOLING.len()];
            for (cell, cooling) in cells.iter_mut().zip(COOLING) {
                *cell += sign * cooling;
            }
        }
    }

    /// Closes the cells of the `zone` of a ship that has sunk.
    #[inline(always)]
    pub fn close_zone(&mut self, zone: &Lines) {
        for row in 0..self.board.rows {
            for column in offsets(zone[usize::from(row)] & self.lines[usize::from(row)]) {
                self.close(Place::of_cell(Cell::new(column as u8, row), self.board));
            }
        }
    }

    #[inline(always)]
    fn close(&mut self, places: [Place; 2]) {
        for Place { line, offset } in places {
            // Each run counts the cell itself, so both are 0 if it is closed already.
            let word = self.lines[line];
            let run_after = (word >> offset).trailing_ones() as u8;
            let run_before = (word << (u32::BITS - 1 - offset)).leading_ones() as u8;
            for &length in &self.long_lengths {
                let through = (run_after.min(length) + run_before.min(length)).saturating_sub(length);
                self.berths[usize::from(length)] -= u16::from(through);
            }
        }

        let [in_row, in_column] = places;
        self.berths[1] -= ((self.lines[in_row.line] >> in_row.offset) & 1) as u16;
        self.lines[in_row.line] &= !(1 << in_row.offset);
        self.lines[in_column.line] &= !(1 << in_column.offset);
    }
}
