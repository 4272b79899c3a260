//! The best cells of the positions that are slow to count, shared by all workers.
//!
//! Early positions come up again and again, and mirror images share one page. A page holds just
//! what counting would give, so the book changes no result.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use crate::game::{Bits, Board, Cell, CellIndex, ShipCounts, Wide};

/// About 40 MB.
const MAX_PAGES: usize = 100_000;

/// All that a count depends on, where no sunk ship's place is in doubt.
#[derive(PartialEq, Eq, Hash)]
struct Position {
    barred: Wide,
    open: Wide,
    afloat: ShipCounts,
}

pub(super) struct Book {
    /// Where each symmetry of the board takes each spot.
    images: Vec<Vec<CellIndex>>,
    pages: RwLock<HashMap<Position, Wide>>,
}

impl Book {
    pub fn new(board: Board) -> Self {
        Self { images: images(board), pages: RwLock::default() }
    }

    /// The best of the `field`'s cells, from the book or else from `count`.
    pub fn look_up<B: Bits>(&self, all: B, field: B, open: B, afloat: ShipCounts, count: &mut dyn FnMut() -> B) -> B {
        let turned = |set: B, image: &[CellIndex]| Wide::of(set.iter().map(|spot| image[spot.index()]));
        let views = self.images.iter().map(|image| (turned(all & !field, image), turned(open, image), image));
        let Some((barred, open, image)) = views.min_by_key(|view| (view.0, view.1)) else { return count() };
        let position = Position { barred, open, afloat };
        if let Some(best) = self.pages.read().unwrap_or_else(PoisonError::into_inner).get(&position) {
            return B::of(field.iter().filter(|spot| best.contains(image[spot.index()])));
        }
        let best = count();
        let mut pages = self.pages.write().unwrap_or_else(PoisonError::into_inner);
        if pages.len() < MAX_PAGES {
            pages.insert(position, turned(best, image));
        }
        best
    }
}

fn images(board: Board) -> Vec<Vec<CellIndex>> {
    let image = |symmetry: u8, cell: Cell| {
        let column = if symmetry & 1 == 0 { cell.column() } else { board.columns - 1 - cell.column() };
        let row = if symmetry & 2 == 0 { cell.row() } else { board.rows - 1 - cell.row() };
        board.index_of(if symmetry & 4 == 0 { Cell::new(column, row) } else { Cell::new(row, column) })
    };
    let symmetries = if board.columns == board.rows { 8 } else { 4 };
    (0..symmetries).map(|symmetry| board.cells().map(|cell| image(symmetry, cell)).collect()).collect()
}
