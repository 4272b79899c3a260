//! Keeping [`Engine::Gaps`] up to date as cells are blocked.

use super::Engine;
use crate::game::{Bits, Board, Cell, CellIndex, Direction, Geometry, Orientation, Outcome};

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

/// A line of cells to block. The default has no cells.
///
/// Its fields are whole words, since bytes that are stored separately and loaded together stall the processor.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Obstacle {
    /// The index of its top or left cell.
    pub(super) start: usize,
    pub(super) shape: ObstacleShape,
}

/// A length and an orientation, packed into a number that can index a table.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ObstacleShape(pub usize);

impl ObstacleShape {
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
    fn line(start: CellIndex, length: u8, orientation: Orientation) -> Self {
        Self { start: start.index(), shape: ObstacleShape(2 * usize::from(length) + orientation as usize) }
    }

    #[inline(always)]
    fn cell(cell: CellIndex) -> Self {
        Self::line(cell, 1, Orientation::Horizontal)
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.shape.0 == 0
    }
}

/// Updates the gaps incrementally from one shot to the next.
pub(crate) struct GapTracker<E: Engine> {
    engine: E,
    gaps: E::Gaps,
    /// The cells that are neither blocked in `gaps` nor part of `pending`.
    passable: E::Bits,
    /// The latest obstacle. It is blocked just before the gaps are read, so that they can stay in registers.
    pending: Obstacle,
}

impl<E: Engine> GapTracker<E> {
    pub fn new(engine: E, geometry: &Geometry<E::Bits>) -> Self {
        Self { engine, gaps: engine.new_gaps(geometry.board), passable: geometry.all, pending: Obstacle::default() }
    }

    /// Blocks a miss or a sunk ship. This is only a shortcut: [`Self::update`] is right without it, but slower.
    #[inline(always)]
    pub fn observe(&mut self, geometry: &Geometry<E::Bits>, cell: CellIndex, outcome: Outcome) {
        let (obstacle, cells) = match outcome {
            Outcome::Miss => (Obstacle::cell(cell), geometry.shot(cell).mask),
            Outcome::Sunk { berth: Some(berth), .. } => {
                let start = geometry.board.index_of(berth.start());
                (Obstacle::line(start, berth.length(), berth.orientation()), geometry.mask(berth))
            }
            _ => return,
        };

        if !self.pending.is_empty() {
            self.engine.block(&mut self.gaps, self.pending);
        }
        self.pending = obstacle;
        self.passable &= !cells;
    }

    /// The gaps when every cell outside `passable` is blocked.
    #[inline(always)]
    pub fn update(&mut self, geometry: &Geometry<E::Bits>, passable: E::Bits) -> &E::Gaps {
        if passable != self.passable {
            // A single cell cannot be unblocked, so start again from the empty board.
            if !passable.is_subset_of(self.passable) {
                self.engine.unblock_all(&mut self.gaps);
                self.passable = geometry.all;
                self.pending = Obstacle::default();
            }
            for cell in (self.passable & !passable).iter() {
                self.engine.block(&mut self.gaps, Obstacle::cell(cell));
            }
            self.passable = passable;
        }

        self.engine.block(&mut self.gaps, std::mem::take(&mut self.pending));
        &self.gaps
    }
}
