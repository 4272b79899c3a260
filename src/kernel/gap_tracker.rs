//! Keeping [`Engine::Gaps`] up to date as cells are blocked.

use super::{Engine, Obstacle};
use crate::game::{Bits, CellIndex, Geometry, Outcome};

/// Updates the gaps incrementally from one shot to the next.
pub(crate) struct GapTracker<E: Engine> {
    engine: E,
    gaps: E::Gaps,
    /// The cells that are not blocked in `gaps`.
    passable: E::Bits,
    /// The two fields above, as of [`Self::save`].
    saved: Option<Box<(E::Gaps, E::Bits)>>,
}

impl<E: Engine> GapTracker<E> {
    pub fn new(engine: E, geometry: &Geometry<E::Bits>) -> Self {
        Self { engine, gaps: engine.new_gaps(geometry.board), passable: geometry.all, saved: None }
    }

    /// Keeps the gaps that [`Self::update`] gives for `passable`.
    #[inline(always)]
    pub fn save(&mut self, geometry: &Geometry<E::Bits>, passable: E::Bits) {
        self.update(geometry, passable);
        let saved = self.saved.get_or_insert_with(|| Box::new((self.engine.new_gaps(geometry.board), geometry.all)));
        self.engine.copy_gaps(&self.gaps, &mut saved.0);
        saved.1 = self.passable;
    }

    /// Goes back to [`Self::save`], which is quicker than to have [`Self::update`] unblock cells.
    #[inline(always)]
    pub fn restore(&mut self) {
        if let Some(saved) = &self.saved {
            self.engine.copy_gaps(&saved.0, &mut self.gaps);
            self.passable = saved.1;
        }
    }

    /// The gaps of `cell`, by [`Direction`](crate::game::Direction).
    #[inline(always)]
    pub fn gaps_of(&self, cell: CellIndex) -> [u8; 4] {
        self.engine.gaps_of(&self.gaps, cell)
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
        self.engine.block(&mut self.gaps, obstacle);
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
            }
            for cell in (self.passable & !passable).iter() {
                self.engine.block(&mut self.gaps, Obstacle::cell(cell));
            }
            self.passable = passable;
        }
        &self.gaps
    }
}
