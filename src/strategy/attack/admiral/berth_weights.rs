//! The unnormalised probability of each berth, for one ship taken alone.
//!
//! A berth starts with its prior weight, and drops to 0 once one of its cells is ruled out.
//! The table is updated incrementally, from the cells that changed since the last shot.

use super::sums::{ByKind, sum};
use crate::game::{Bits, Knowledge};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// Keeps a normaliser finite when a ship has no berth left.
const MIN_TOTAL_WEIGHT: f32 = 1e-6;

/// How an opponent is expected to place its ships.
#[derive(Clone)]
pub(super) struct Prior {
    /// A berth table.
    pub weights: Vec<f32>,
    /// A berth's weight is multiplied by this if it shares a side with another ship.
    pub contact_factor: f32,
    /// Whether every possible berth has weight 1 all game, so that a count can replace a sum of weights.
    pub is_uniform: bool,
}

impl Prior {
    pub fn uniform(grid: &PaddedGrid) -> Self {
        let mut weights = grid.new_table();
        for &length in &grid.lengths {
            for berth in grid.board.berths(length) {
                weights[grid.slot(berth)] = 1.0;
            }
        }
        Self { weights, contact_factor: 1.0, is_uniform: true }
    }
}

pub(super) struct BerthWeights<B> {
    /// A berth table: the prior, with 0 for each berth that is not wholly within `available`.
    pub weights: Vec<f32>,
    is_uniform: bool,
    available: B,
    /// The cells of the sunk ships for which [`Prior::contact_factor`] has been applied.
    sunk_cells: B,
}

impl<B: Bits> BerthWeights<B> {
    pub fn new(grid: &PaddedGrid) -> Self {
        Self { weights: grid.new_table(), is_uniform: true, available: B::EMPTY, sunk_cells: B::EMPTY }
    }

    /// Makes the next [`Self::update`] start from the prior.
    pub fn reset(&mut self) {
        self.available = B::EMPTY;
    }

    /// Brings the weights up to date, given that ships may lie only on the `available` cells.
    #[inline(always)]
    pub fn update(&mut self, grid: &PaddedGrid, prior: &Prior, knowledge: &Knowledge<B>, available: B) {
        // Cells come back in a new game, and when an assumption is withdrawn.
        if !available.is_subset_of(self.available) {
            self.weights.copy_from_slice(&prior.weights);
            self.is_uniform = prior.is_uniform;
            self.available = knowledge.geometry.all;
            self.sunk_cells = B::EMPTY;
        }

        let ruled_out = self.available & !available;
        for cell in ruled_out.iter() {
            for kind in grid.kinds() {
                for plane in grid.planes(kind) {
                    for slot in plane.slots_covering(grid.position(cell)) {
                        self.weights[slot] = 0.0;
                    }
                }
            }
        }
        self.available = available;

        if prior.contact_factor != 1.0 && self.sunk_cells != knowledge.sunk_cells() {
            self.apply_contact_factor(grid, knowledge, prior.contact_factor);
        }
    }

    /// Applies `factor` to the berths that touch a sunk ship now, and did not before.
    fn apply_contact_factor(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, factor: f32) {
        let geometry = &knowledge.geometry;
        let apart_before = self.available & !geometry.sides(self.sunk_cells);
        let apart_now = self.available & !geometry.sides(knowledge.sunk_cells());

        for plane in grid.all_planes() {
            let newly_touching =
                plane.starts_within(geometry, apart_before) & !plane.starts_within(geometry, apart_now);
            for start in newly_touching.iter() {
                self.weights[plane.base + grid.position(start)] *= factor;
            }
        }
        self.sunk_cells = knowledge.sunk_cells();
    }

    /// For each kind, the factor that turns a berth's weight into the probability of a ship there.
    /// It is 0 for a kind with no ship afloat.
    #[inline(always)]
    pub fn normalisers(&self, grid: &PaddedGrid, knowledge: &Knowledge<B>) -> ByKind {
        let mut normalisers = ByKind::default();
        for kind in grid.kinds() {
            let ships = knowledge.afloat.ships(grid.lengths[kind]);
            if ships > 0 {
                let mut total_weight = MIN_TOTAL_WEIGHT;
                for &plane in grid.planes(kind) {
                    total_weight += if self.is_uniform {
                        plane.starts_within(&knowledge.geometry, self.available).count() as f32
                    } else {
                        sum(&self.weights[grid.plane_slots(plane)])
                    };
                }
                normalisers[kind] = f32::from(ships) / total_weight;
            }
        }
        normalisers
    }
}
