//! A set of cells for each lane.

use std::ops::{Index, IndexMut, Range};

use fearless_simd::Simd;

use super::MAX_SIDE;
use super::numbers::{Lanes, Mask};
use crate::game::{Bits, Board, Wide};

/// The empty rows above and below a board, which spare the tests for its edge.
const MARGIN: usize = 2;

/// A set of cells for each lane, indexed by row. Bit n of a row is its cell in column n.
#[derive(Clone)]
pub(super) struct Boards<S: Simd>([Lanes<S>; MAX_SIDE + 2 * MARGIN]);

impl<S: Simd> Boards<S> {
    pub fn empty(simd: S) -> Self {
        Self([Lanes::zero(simd); _])
    }

    /// The row that is `steps` above `row`, for up to [`MARGIN`] steps.
    #[inline(always)]
    pub fn above(&self, row: usize, steps: usize) -> Lanes<S> {
        self.0[MARGIN + row - steps]
    }

    #[inline(always)]
    pub fn below(&self, row: usize, steps: usize) -> Lanes<S> {
        self.0[MARGIN + row + steps]
    }

    /// The cells of `row` that share a side with a cell of the set. They may lie beyond the last column.
    #[inline(always)]
    pub fn sides(&self, row: usize) -> Lanes<S> {
        self[row].beside() | self.above(row, 1) | self.below(row, 1)
    }
}

impl<S: Simd> Index<usize> for Boards<S> {
    type Output = Lanes<S>;

    #[inline(always)]
    fn index(&self, row: usize) -> &Lanes<S> {
        &self.0[MARGIN + row]
    }
}

impl<S: Simd> IndexMut<usize> for Boards<S> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut Lanes<S> {
        &mut self.0[MARGIN + row]
    }
}

/// One cell for each lane.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd> {
    pub row: Lanes<S>,
    pub column: Lanes<S>,
}

/// For each lane, the cells that are both in one of `rows` and in one of `columns`. Each has a bit for a line.
#[derive(Clone, Copy)]
pub(super) struct Rectangles<S: Simd> {
    pub rows: Lanes<S>,
    pub columns: Lanes<S>,
}

impl<S: Simd> Cells<S> {
    #[inline(always)]
    pub fn to_rectangles(self) -> Rectangles<S> {
        Rectangles { rows: self.row.to_bit(), columns: self.column.to_bit() }
    }
}

/// The size of the board, and the operations on [`Boards`] that depend on it.
pub(super) struct Shape<S: Simd> {
    pub simd: S,
    pub board: Board,
    /// n in every lane, by n. Loading a constant is cheaper than computing it.
    pub numbers: [Lanes<S>; MAX_SIDE],
    /// `1 << n` in every lane, by n.
    pub bits: [Lanes<S>; MAX_SIDE],
}

impl<S: Simd> Shape<S> {
    pub fn new(simd: S, board: Board) -> Self {
        Self {
            simd,
            board,
            numbers: std::array::from_fn(|n| Lanes::splat(simd, n as i16)),
            bits: std::array::from_fn(|n| Lanes::splat(simd, 1 << n)),
        }
    }

    /// The minimum changes nothing, and saves the bounds checks.
    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        0..usize::from(self.board.rows).min(MAX_SIDE)
    }

    #[inline(always)]
    pub fn columns(&self) -> Range<usize> {
        0..usize::from(self.board.columns).min(MAX_SIDE)
    }

    #[inline(always)]
    pub fn zero(&self) -> Lanes<S> {
        Lanes::zero(self.simd)
    }

    #[inline(always)]
    pub fn splat(&self, value: i16) -> Lanes<S> {
        Lanes::splat(self.simd, value)
    }

    /// A row with all its cells.
    #[inline(always)]
    pub fn full_row(&self) -> Lanes<S> {
        self.splat(((1 << self.board.columns) - 1) as i16)
    }

    /// `cells` in every lane.
    pub fn boards_of(&self, cells: Wide) -> Boards<S> {
        let mut boards = Boards::empty(self.simd);
        for cell in cells.iter().map(|index| self.board.cell(index)) {
            boards[cell.row().into()] |= self.bits[usize::from(cell.column())];
        }
        boards
    }

    /// The part of `rectangles` that lies in `row`.
    #[inline(always)]
    pub fn row_of(&self, rectangles: Rectangles<S>, row: usize) -> Lanes<S> {
        rectangles.columns & rectangles.rows.has(self.bits[row])
    }

    #[inline(always)]
    pub fn clear(&self, boards: &mut Boards<S>) {
        for row in self.rows() {
            boards[row] = self.zero();
        }
    }

    #[inline(always)]
    pub fn remove(&self, boards: &mut Boards<S>, rectangles: Rectangles<S>) {
        for row in self.rows() {
            boards[row] &= !self.row_of(rectangles, row);
        }
    }

    /// For each lane, its row with this `number`. It is empty if there is no such row.
    #[inline(always)]
    pub fn gather_row(&self, boards: &Boards<S>, number: Lanes<S>) -> Lanes<S> {
        let mut cells = self.zero();
        for row in self.rows() {
            cells = cells.add_where(number.equals(self.numbers[row]), boards[row]);
        }
        cells
    }

    /// For each lane, its column that has this `bit`. Bit n of the result is the cell in row n.
    #[inline(always)]
    pub fn gather_column(&self, boards: &Boards<S>, bit: Lanes<S>) -> Lanes<S> {
        let mut cells = self.zero();
        for row in self.rows() {
            cells = cells.add_where(boards[row].has(bit), self.bits[row]);
        }
        cells
    }

    /// Whether each lane's set has its cell. The cell may be off the board.
    #[inline(always)]
    pub fn contains(&self, boards: &Boards<S>, cells: Cells<S>) -> Mask<S> {
        let has_a_bit = (cells.column >> MAX_SIDE.ilog2()).is_zero();
        self.gather_row(boards, cells.row).has(cells.column.to_bit()) & has_a_bit
    }

    #[inline(always)]
    pub fn is_empty(&self, boards: &Boards<S>) -> Mask<S> {
        let mut columns = self.zero();
        for row in self.rows() {
            columns |= boards[row];
        }
        columns.is_zero()
    }
}

/// Finds a cell of each lane's set by its rank, as [`Engine::nth`](crate::kernel::Engine::nth) does.
pub(super) struct Picker<S: Simd> {
    /// By row, the cells in the rows above it.
    cells_above: [Lanes<S>; MAX_SIDE],
}

impl<S: Simd> Picker<S> {
    pub fn new(simd: S) -> Self {
        Self { cells_above: [Lanes::zero(simd); _] }
    }

    /// Counts the cells of `set`, as [`Self::nth`] needs.
    #[inline(always)]
    pub fn count(&mut self, shape: &Shape<S>, set: &Boards<S>) -> Lanes<S> {
        let mut count = shape.zero();
        for row in shape.rows() {
            self.cells_above[row] = count;
            count += set[row].count_ones();
        }
        count
    }

    /// The cell of `set` that has `rank` others before it in reading order. Without one, it is any cell of the board.
    #[inline(always)]
    pub fn nth(&self, shape: &Shape<S>, set: &Boards<S>, rank: Lanes<S>) -> Cells<S> {
        // The cell is in the last row that has no more than `rank` cells above it.
        let beyond_rank = rank + 1;
        let mut number = shape.zero();
        let mut cells = set[0];
        let mut skipped = shape.zero();
        for row in 1..shape.rows().end {
            let is_reached = beyond_rank.exceeds(self.cells_above[row]);
            number += is_reached;
            cells = is_reached.select(set[row], cells);
            skipped = skipped.max(self.cells_above[row] & is_reached);
        }

        // Subtracting 1 and masking clears the lowest bit.
        let rank_in_row = rank - skipped;
        for cleared in 0..shape.columns().end.saturating_sub(1) {
            cells &= cells - rank_in_row.exceeds(shape.numbers[cleared]);
        }
        let column = (!cells & (cells - 1)).count_ones() & (MAX_SIDE as i16 - 1);
        Cells { row: number, column }
    }
}
