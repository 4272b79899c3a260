//! A transposition table of the best cells in states that are slow to count. All workers share it.
//!
//! Early states recur in many games. Each is stored in a canonical form, so that its rotations and
//! reflections share one entry. An entry is exactly what counting gives, so the cache changes no result.

use std::collections::HashMap;
use std::sync::{PoisonError, RwLock};

use crate::game::{Bits, Board, Cell, CellIndex, Knowledge, ShipCounts, Wide};

/// This many entries take about 40 MB.
const MAX_ENTRIES: usize = 100_000;

/// All that a count depends on, provided that every sunk ship's berth is known.
#[derive(PartialEq, Eq, Hash)]
struct CountedState {
    /// The cells that are not candidates.
    excluded: Wide,
    open_hits: Wide,
    afloat: ShipCounts,
    /// Where hits are named, the length and the hits of each wounded ship.
    wounded_ships: Vec<(u8, Wide)>,
}

/// The cells that hold a ship in the most layouts.
#[derive(Clone, Copy)]
pub(super) struct Likeliest<B> {
    pub cells: B,
    /// Whether that is over half of the layouts.
    pub is_likely: bool,
}

pub(super) struct BestCellCache {
    symmetries: Vec<Symmetry>,
    best_cells: RwLock<HashMap<CountedState, Likeliest<Wide>>>,
}

impl BestCellCache {
    pub fn new(board: Board) -> Self {
        Self { symmetries: Symmetry::all(board), best_cells: RwLock::default() }
    }

    /// The best of `candidates`, from the cache or else from `count`.
    pub fn get_or_insert_with<B: Bits>(
        &self,
        knowledge: &Knowledge<B>,
        candidates: B,
        count: &mut dyn FnMut() -> Likeliest<B>,
    ) -> Likeliest<B> {
        let (state, symmetry) = self.canonical_state(knowledge, candidates);
        if let Some(best) = self.best_cells.read().unwrap_or_else(PoisonError::into_inner).get(&state) {
            let cells = B::of(candidates.iter().filter(|&cell| best.cells.contains(symmetry.map_cell(cell))));
            return Likeliest { cells, is_likely: best.is_likely };
        }

        let best = count();
        let mut best_cells = self.best_cells.write().unwrap_or_else(PoisonError::into_inner);
        if best_cells.len() < MAX_ENTRIES {
            best_cells.insert(state, Likeliest { cells: symmetry.map_set(best.cells), is_likely: best.is_likely });
        }
        best
    }

    /// The least of the state's symmetric images, and the symmetry that gives it.
    fn canonical_state<B: Bits>(&self, knowledge: &Knowledge<B>, candidates: B) -> (CountedState, &Symmetry) {
        let excluded = knowledge.geometry.all & !candidates;
        let images = self.symmetries.iter().map(|symmetry| {
            let (excluded, open_hits) = (symmetry.map_set(excluded), symmetry.map_set(knowledge.open_hits));
            let wounded_ships =
                knowledge.wounded_ships().map(|ship| (ship.length, symmetry.map_set(ship.hits))).collect();
            (CountedState { excluded, open_hits, afloat: knowledge.afloat, wounded_ships }, symmetry)
        });
        images.min_by_key(|(state, _)| (state.excluded, state.open_hits)).expect("the identity is always a symmetry")
    }
}

/// A rotation or reflection of the board.
struct Symmetry {
    image_by_cell: Vec<CellIndex>,
}

impl Symmetry {
    /// The four symmetries of a rectangle, or the eight of a square.
    fn all(board: Board) -> Vec<Self> {
        let mirror_columns = |cell: Cell| Cell::new(board.columns - 1 - cell.column(), cell.row());
        let mirror_rows = |cell: Cell| Cell::new(cell.column(), board.rows - 1 - cell.row());
        let transpose = |cell: Cell| Cell::new(cell.row(), cell.column());
        let mut reflections: Vec<&dyn Fn(Cell) -> Cell> = vec![&mirror_columns, &mirror_rows];
        if board.columns == board.rows {
            reflections.push(&transpose);
        }

        // Starting from the identity, each reflection doubles the list.
        let mut images: Vec<Vec<Cell>> = vec![board.cells().collect()];
        for reflect in reflections {
            for image in images.clone() {
                images.push(image.into_iter().map(reflect).collect());
            }
        }

        let indices = |image: Vec<Cell>| image.into_iter().map(|cell| board.index_of(cell)).collect();
        images.into_iter().map(|image| Self { image_by_cell: indices(image) }).collect()
    }

    fn map_cell(&self, cell: CellIndex) -> CellIndex {
        self.image_by_cell[cell.index()]
    }

    fn map_set<B: Bits>(&self, cells: B) -> Wide {
        Wide::of(cells.iter().map(|cell| self.map_cell(cell)))
    }
}
