//! The unnormalised probability of each berth, for one ship taken alone.
//!
//! A berth starts with its prior weight, and drops to 0 once one of its cells is ruled out.
//! The table is updated incrementally, from the cells that changed since the last shot.

use super::room::Room;
use super::{AdmiralConfig, Situation};
use crate::game::{Bits, Geometry, Knowledge};
use crate::strategy::attack::padded_grid::PaddedGrid;
use crate::strategy::attack::plane_sums::{ByKind, TINY, sum};

/// How an opponent is expected to place its ships.
#[derive(Clone)]
pub(super) struct Prior {
    /// A berth table.
    pub weights: Vec<f32>,
    /// A berth's weight is multiplied by this if it shares a side with another ship.
    pub contact_factor: f32,
}

impl Prior {
    pub fn uniform(grid: &PaddedGrid) -> Self {
        Self { weights: grid.table_of_ones(), contact_factor: 1.0 }
    }
}

pub(super) struct BerthWeights<B> {
    /// A berth table: the prior, with 0 for each berth that is not wholly within `available`.
    pub weights: Vec<f32>,
    room: Option<Room<B>>,
    /// Whether every possible berth has weight 1, so that a count can replace a sum of weights.
    is_uniform: bool,
    available: B,
    /// The cells of the sunk ships for which [`Prior::contact_factor`] has been applied.
    sunk_cells: B,
}

impl<B: Bits> BerthWeights<B> {
    pub fn new(config: &AdmiralConfig) -> Self {
        Self {
            weights: config.grid.new_table(),
            room: Room::new(&config.grid, config.rules.touching),
            is_uniform: true,
            available: B::EMPTY,
            sunk_cells: B::EMPTY,
        }
    }

    /// Makes the next [`Self::update`] start from the prior.
    pub fn reset(&mut self) {
        self.available = B::EMPTY;
    }

    /// Brings the weights up to date, given that this many `ships` may lie only on the `available` cells.
    #[inline(always)]
    pub fn update(&mut self, config: &AdmiralConfig, situation: Situation<B>, available: B, ships: f32) {
        let (grid, knowledge) = (&config.grid, situation.knowledge);
        let prior = situation.learned_prior.unwrap_or(&config.uniform_prior);

        // Cells come back in a new game, and when an assumption is withdrawn. The room changes with every shot.
        if !available.is_subset_of(self.available) || self.room.is_some() {
            self.weights.copy_from_slice(&prior.weights);
            self.is_uniform = situation.learned_prior.is_none() && self.room.is_none();
            self.available = knowledge.geometry.all;
            self.sunk_cells = B::EMPTY;
        }

        grid.rule_out(&mut self.weights, self.available & !available);
        self.available = available;

        if let Some(room) = &self.room {
            room.apply(&mut self.weights, grid.kinds(), situation.candidates, ships);
        } else if prior.contact_factor != 1.0 && self.sunk_cells != knowledge.sunk_cells() {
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

    /// For each kind, the factor that turns a berth's weight into the probability of one of its `ships` there.
    #[inline(always)]
    pub fn normalisers(&self, grid: &PaddedGrid, geometry: &Geometry<B>, ships: &ByKind) -> ByKind {
        let mut normalisers = ByKind::default();
        for kind in grid.kinds() {
            if ships[kind] > 0.0 {
                let total_weight = if self.is_uniform {
                    grid.count_within(geometry, kind, self.available) as f32
                } else {
                    sum(&self.weights[grid.kind_slots(kind)])
                };
                normalisers[kind] = if total_weight > TINY { ships[kind] / total_weight } else { 0.0 };
            }
        }
        normalisers
    }
}
