//! Keeping [`Engine::Gaps`] up to date as cells are blocked.

use super::{Engine, Obstacle};
use crate::game::{Bits, CellIndex, Geometry, Orientation, Outcome};

pub(crate) struct GapTracker<E: Engine> {
    engine: E,
    gaps: E::Gaps,
    /// What is left once `pending` is blocked too.
    passable: E::Bits,
    /// It is blocked just before the gaps are read, so that they need not go through memory.
    pending: Obstacle,
}

impl<E: Engine> GapTracker<E> {
    pub fn new(engine: E, geometry: &Geometry<E::Bits>) -> Self {
        Self { engine, gaps: engine.gaps(geometry.board), passable: geometry.all, pending: Obstacle::default() }
    }

    /// Expects a miss or a sunk ship to be blocked next. That only saves [`Self::follow`] time.
    #[inline(always)]
    pub fn observe(&mut self, geometry: &Geometry<E::Bits>, spot: CellIndex, outcome: Outcome) {
        let (obstacle, cells) = match outcome {
            Outcome::Miss => (Obstacle::new(spot, 1, Orientation::Horizontal), geometry.shot(spot).mask),
            Outcome::Sunk { berth: Some(berth), .. } => (
                Obstacle::new(geometry.board.index_of(berth.start()), berth.length(), berth.orientation()),
                geometry.mask(berth),
            ),
            _ => return,
        };
        if self.pending.shape > 0 {
            self.engine.block(&mut self.gaps, self.pending);
        }
        (self.pending, self.passable) = (obstacle, self.passable & !cells);
    }

    /// The gaps where everything outside `passable` is blocked.
    #[inline(always)]
    pub fn follow(&mut self, geometry: &Geometry<E::Bits>, passable: E::Bits) -> &E::Gaps {
        if passable != self.passable {
            if !passable.is_subset_of(self.passable) {
                self.engine.unblock_all(&mut self.gaps);
                (self.passable, self.pending) = (geometry.all, Obstacle::default());
            }
            for start in (self.passable & !passable).iter() {
                self.engine.block(&mut self.gaps, Obstacle::new(start, 1, Orientation::Horizontal));
            }
            self.passable = passable;
        }
        self.engine.block(&mut self.gaps, std::mem::take(&mut self.pending));
        &self.gaps
    }
}
