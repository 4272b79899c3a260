//! The model that every berth is equally likely. The other models use it as their mask and their scale.

use super::NEGLIGIBLE;
use crate::strategy::attack::admiral::sums::{CHUNK, sum, sum_by_berth};
use crate::strategy::attack::padded_grid::{PaddedGrid, combine, window, window_mut};

/// The share of every prediction that is uniform, so that no model rules out a berth.
const SMOOTHING: f32 = 0.05;

pub(super) struct UniformModel {
    /// A berth table with 1 for each berth that fits the board, and 0 for the padding.
    pub weights: Vec<f32>,
    /// The number of berths of each kind.
    pub berth_counts: Vec<f32>,
}

impl UniformModel {
    pub fn new(grid: &PaddedGrid, weights: Vec<f32>) -> Self {
        let berth_counts = grid.kinds().map(|kind| sum(&weights[grid.kind_slots(kind)]).max(1.0)).collect();
        Self { weights, berth_counts }
    }

    /// Scales `prediction` so that each kind's berths have a mean weight of 1, and smooths it.
    pub fn normalise(&self, grid: &PaddedGrid, prediction: &mut [f32]) {
        for kind in grid.kinds() {
            let slots = grid.kind_slots(kind);
            let total_weight = sum(&prediction[slots.clone()]).max(NEGLIGIBLE);
            let scale = (1.0 - SMOOTHING) * self.berth_counts[kind] / total_weight;
            for (weight, uniform) in prediction[slots.clone()].iter_mut().zip(&self.weights[slots]) {
                *weight = *weight * scale + SMOOTHING * uniform;
            }
        }
    }

    /// Fills `table` with the mean of `cell_values` over the cells of each berth.
    pub fn mean_by_berth(&self, grid: &PaddedGrid, cell_values: &[f32], table: &mut [f32]) {
        for plane in grid.all_planes() {
            let per_cell = 1.0 / f32::from(plane.length);
            for position in grid.positions.clone().step_by(CHUNK) {
                let slot = plane.base + position;
                let mut means = sum_by_berth(cell_values, plane, position);
                combine(&mut means, window(&self.weights, slot), |sum, mask| sum * per_cell * mask);
                *window_mut(table, slot) = means;
            }
        }
    }
}
