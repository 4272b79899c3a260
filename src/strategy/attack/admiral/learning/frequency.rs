//! Models of an opponent that favours certain orientations, cells or berths.
//!
//! All three rest on decayed counts of where its ships lay. Each is shrunk towards the coarser one
//! before it: berths towards cells, cells towards orientations, and orientations towards uniform.

use super::apply_decay;
use super::uniform::UniformModel;
use crate::game::Orientation;
use crate::strategy::attack::admiral::sums::{ByKind, CHUNK, sum, sum_by_cell};
use crate::strategy::attack::padded_grid::{PaddedGrid, combine, window_mut};

/// A long memory and a short one.
pub(super) const MEMORIES: [Memory; 2] = [
    Memory { decay: 0.998, cell_pseudocount: 25.0, berth_pseudocount: 60.0 },
    Memory { decay: 0.8, cell_pseudocount: 3.0, berth_pseudocount: 2.0 },
];

#[derive(Clone, Copy)]
pub(super) struct Memory {
    /// The counts are multiplied by this after each game.
    decay: f32,
    /// How strongly orientations and cells are shrunk, as a number of games.
    cell_pseudocount: f32,
    /// How strongly berths are shrunk, as a number of games.
    berth_pseudocount: f32,
}

/// The three models that share one memory. Every vector is a berth table.
pub(super) struct FrequencyModels {
    memory: Memory,
    /// How often a ship lay on each berth.
    counts: Vec<f32>,
    by_orientation: Vec<f32>,
    by_cell: Vec<f32>,
    by_berth: Vec<f32>,
}

impl FrequencyModels {
    pub const COUNT: usize = 3;

    pub fn new(grid: &PaddedGrid, uniform: &UniformModel, memory: Memory) -> Self {
        Self {
            memory,
            counts: grid.new_table(),
            by_orientation: uniform.weights.clone(),
            by_cell: uniform.weights.clone(),
            by_berth: uniform.weights.clone(),
        }
    }

    /// Each model's berth weights for the next game.
    pub fn predictions(&self) -> [&[f32]; Self::COUNT] {
        [&self.by_orientation, &self.by_cell, &self.by_berth]
    }

    /// Takes in a game, in which `occupancy` is the probability that a ship lay on each berth.
    pub fn learn(&mut self, grid: &PaddedGrid, uniform: &UniformModel, occupancy: &[f32]) {
        apply_decay(&mut self.counts, self.memory.decay);
        for (count, probability) in self.counts.iter_mut().zip(occupancy) {
            *count += probability;
        }

        self.predict_by_orientation(grid, uniform);
        self.predict_by_cell(grid, uniform);
        self.predict_by_berth(grid, uniform);
    }

    /// Weights each orientation by the ratio of its observed ships to those expected of uniform placement.
    fn predict_by_orientation(&mut self, grid: &PaddedGrid, uniform: &UniformModel) {
        let mut observed = [self.memory.cell_pseudocount; Orientation::BOTH.len()];
        let mut expected = observed;
        for kind in grid.kinds() {
            let ships = sum(&self.counts[grid.kind_slots(kind)]);
            for &plane in grid.planes(kind) {
                let berths = sum(&uniform.weights[grid.plane_slots(plane)]);
                observed[plane.orientation as usize] += sum(&self.counts[grid.plane_slots(plane)]);
                expected[plane.orientation as usize] += ships * berths / uniform.berth_counts[kind];
            }
        }

        for plane in grid.all_planes() {
            let ratio = observed[plane.orientation as usize] / expected[plane.orientation as usize];
            let slots = grid.plane_slots(plane);
            for (weight, mask) in self.by_orientation[slots.clone()].iter_mut().zip(&uniform.weights[slots]) {
                *weight = ratio * mask;
            }
        }
        uniform.normalise(grid, &mut self.by_orientation);
    }

    /// Refines `by_orientation` by each cell's ratio of observed ships to those that it expects.
    fn predict_by_cell(&mut self, grid: &PaddedGrid, uniform: &UniformModel) {
        let mut ships_per_berth = ByKind::default();
        for kind in grid.kinds() {
            ships_per_berth[kind] = sum(&self.counts[grid.kind_slots(kind)]) / uniform.berth_counts[kind];
        }
        let summed_lengths: f32 = grid.lengths.iter().map(|&length| f32::from(length)).sum();
        let pseudocount = self.memory.cell_pseudocount * summed_lengths / grid.board.size() as f32;

        let mut ratios = grid.new_plane();
        for position in grid.positions.clone().step_by(CHUNK) {
            let mut chunk = sum_by_cell(grid, &self.counts, &[1.0; _], &Orientation::BOTH, position);
            let expected = sum_by_cell(grid, &self.by_orientation, &ships_per_berth, &Orientation::BOTH, position);
            combine(&mut chunk, &expected, |observed, expected| (observed + pseudocount) / (expected + pseudocount));
            *window_mut(&mut ratios, position) = chunk;
        }

        // A cell's ratio is already a mean over berths, so a berth's mean of those is too flat unless squared.
        uniform.mean_by_berth(grid, &ratios, &mut self.by_cell);
        for (weight, coarser) in self.by_cell.iter_mut().zip(&self.by_orientation) {
            let mean_ratio = *weight;
            *weight = mean_ratio * mean_ratio * coarser;
        }
        uniform.normalise(grid, &mut self.by_cell);
    }

    /// Weights each berth by its count, plus pseudocounts that are spread as in `by_cell`.
    fn predict_by_berth(&mut self, grid: &PaddedGrid, uniform: &UniformModel) {
        for kind in grid.kinds() {
            let slots = grid.kind_slots(kind);
            let pseudocount = self.memory.berth_pseudocount / uniform.berth_counts[kind];
            let counts = &self.counts[slots.clone()];
            let coarser = &self.by_cell[slots.clone()];
            for ((weight, count), coarser) in self.by_berth[slots].iter_mut().zip(counts).zip(coarser) {
                *weight = count + pseudocount * coarser;
            }
        }
        uniform.normalise(grid, &mut self.by_berth);
    }
}
