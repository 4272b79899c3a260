//! What the attack learns about an opponent over the games of a match, from its own shots alone.
//!
//! [`placement`] predicts berths from their [`features`], and gives the prior for the next game.
//! [`repeats`] recognises a whole layout that the opponent has used before.

mod evidence;
mod features;
mod placement;
mod repeats;

use placement::PlacementModel;
use repeats::RepeatDetector;

use super::AdmiralConfig;
use super::berth_weights::Prior;
use super::room::Room;
use crate::game::{Bits, CellIndex, Knowledge};
use crate::kernel::Backend;
use crate::strategy::attack::padded_grid::PaddedGrid;

pub(super) struct OpponentModel<B> {
    placement: PlacementModel,
    repeats: Option<RepeatDetector<B>>,
    room: Option<Room<B>>,
}

impl<B: Bits> OpponentModel<B> {
    pub fn new(config: &AdmiralConfig) -> Self {
        Self {
            placement: PlacementModel::new(config),
            repeats: RepeatDetector::new(&config.rules),
            room: Room::new(&config.grid, config.rules.touching),
        }
    }

    /// Takes in a game that has ended, and the `shots` that we fired in it.
    pub fn learn(&mut self, backend: Backend, config: &AdmiralConfig, knowledge: &Knowledge<B>, shots: &[CellIndex]) {
        backend.accelerate(
            #[inline(always)]
            || self.placement.learn(config, knowledge, shots, self.room.as_ref()),
        );
        if let Some(repeats) = &mut self.repeats {
            repeats.learn(knowledge);
        }
    }

    /// The prior for this game, or `None` while the opponent seems to place its ships uniformly.
    #[inline(always)]
    pub fn prior(&self) -> Option<&Prior> {
        self.placement.prior()
    }

    /// The cells to fire at, if this game is likely enough to repeat an earlier layout.
    #[inline(always)]
    pub fn cells_of_repeated_layout(&self, grid: &PaddedGrid, knowledge: &Knowledge<B>, candidates: B) -> Option<B> {
        self.repeats.as_ref()?.best_cells(grid, knowledge, candidates)
    }
}
