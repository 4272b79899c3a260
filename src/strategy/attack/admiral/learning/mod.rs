//! What the attack learns about an opponent over the games of a match, from its own shots alone.
//!
//! [`mixture`] averages several models of where ships are placed, and gives the prior for the next game.
//! [`repeats`] recognises a whole layout that the opponent has used before.

mod avoidance;
mod frequency;
mod mixture;
mod posterior;
mod repeats;
mod uniform;

use mixture::ModelMixture;
use repeats::RepeatDetector;

use super::AdmiralConfig;
use super::berth_weights::Prior;
use crate::game::{Bits, CellIndex, Knowledge};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// Smaller sums count as zero, since arithmetic on subnormal numbers is very slow.
const NEGLIGIBLE: f32 = 1e-12;

pub(super) struct OpponentModel<B> {
    mixture: ModelMixture,
    repeats: Option<RepeatDetector<B>>,
}

impl<B: Bits> OpponentModel<B> {
    pub fn new(config: &AdmiralConfig) -> Self {
        Self {
            mixture: ModelMixture::new(&config.grid, &config.uniform_prior),
            repeats: RepeatDetector::new(&config.rules),
        }
    }

    /// Takes in a game that has ended, and the `shots` that we fired in it.
    pub fn learn(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, shots: &[CellIndex]) {
        self.mixture.learn(grid, knowledge, shots);
        if let Some(repeats) = &mut self.repeats {
            repeats.learn(knowledge);
        }
    }

    /// The prior for this game, or `None` while the opponent seems to place its ships uniformly.
    #[inline(always)]
    pub fn prior(&self) -> Option<&Prior> {
        self.mixture.prior()
    }

    /// The cells to fire at, if this game is likely enough to repeat an earlier layout.
    #[inline(always)]
    pub fn cells_of_repeated_layout(&self, knowledge: &Knowledge<B>, candidates: B) -> Option<B> {
        self.repeats.as_ref()?.best_cells(knowledge, candidates)
    }
}

/// Multiplies each of `sums` by `decay`.
fn apply_decay(sums: &mut [f32], decay: f32) {
    for sum in sums {
        *sum = if *sum < NEGLIGIBLE { 0.0 } else { *sum * decay };
    }
}

/// `base` to the power of `exponent`. Unlike `powi`, this rounds alike on every platform.
fn power(base: f32, exponent: usize) -> f32 {
    (0..exponent).fold(1.0, |product, _| product * base)
}
