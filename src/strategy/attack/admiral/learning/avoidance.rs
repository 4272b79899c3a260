//! Models of an opponent that places its ships where we seldom fire.
//!
//! They rebuild the heat map that such an opponent might keep of our shots. A berth's weight then falls
//! with the fourth power of how much hotter it is than the coolest berth.

use super::apply_decay;
use super::uniform::UniformModel;
use crate::game::{Bits, CellIndex, Knowledge};
use crate::strategy::attack::admiral::sums::dot;
use crate::strategy::attack::padded_grid::PaddedGrid;

/// The heat maps that the opponent might keep.
pub(super) const HEAT_RULES: [HeatRule; 4] = [
    HeatRule { decay: 0.5, shots: CountedShots::AllByEarliness },
    HeatRule { decay: 0.9, shots: CountedShots::AllByEarliness },
    HeatRule { decay: 0.995, shots: CountedShots::AllByEarliness },
    HeatRule { decay: 0.999, shots: CountedShots::HuntOnly },
];
/// How much hotter than the coolest berth the opponent will go, as a share of the way to the mean.
const TOLERANCES: [f32; 3] = [0.05, 0.3, 1.5];
/// Keeps the weights finite when all berths are equally hot.
const MIN_TOLERATED_HEAT: f32 = 1e-3;

#[derive(Clone, Copy)]
pub(super) struct HeatRule {
    /// The heat is multiplied by this after each game.
    decay: f32,
    shots: CountedShots,
}

#[derive(Clone, Copy)]
enum CountedShots {
    /// Every shot adds heat, and an early one adds more.
    AllByEarliness,
    /// Each shot adds 1, except those that follow a hit before the next sinking.
    HuntOnly,
}

/// The models that share one heat map: one for each tolerance.
pub(super) struct AvoidanceModels {
    rule: HeatRule,
    /// A plane.
    cell_heat: Vec<f32>,
    /// A berth table of the mean heat of each berth's cells.
    berth_heat: Vec<f32>,
    by_tolerance: [Vec<f32>; TOLERANCES.len()],
}

impl AvoidanceModels {
    pub const COUNT: usize = TOLERANCES.len();

    pub fn new(grid: &PaddedGrid, uniform: &UniformModel, rule: HeatRule) -> Self {
        Self {
            rule,
            cell_heat: grid.new_plane(),
            berth_heat: grid.new_table(),
            by_tolerance: TOLERANCES.map(|_| uniform.weights.clone()),
        }
    }

    /// Each model's berth weights for the next game.
    pub fn predictions(&self) -> [&[f32]; Self::COUNT] {
        self.by_tolerance.each_ref().map(Vec::as_slice)
    }

    /// Takes in the `shots` that we fired in a game.
    pub fn learn<B: Bits>(
        &mut self,
        grid: &PaddedGrid,
        uniform: &UniformModel,
        knowledge: &Knowledge<B>,
        shots: &[CellIndex],
    ) {
        apply_decay(&mut self.cell_heat, self.rule.decay);
        self.add_heat(grid, knowledge, shots);
        self.predict(grid, uniform);
    }

    fn add_heat<B: Bits>(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, shots: &[CellIndex]) {
        match self.rule.shots {
            CountedShots::AllByEarliness => {
                for (number, &cell) in shots.iter().enumerate() {
                    self.cell_heat[grid.position(cell)] += 1.0 - number as f32 / grid.board.size() as f32;
                }
            }
            CountedShots::HuntOnly => {
                let sinking_shots = B::of(knowledge.sinkings.iter().map(|sinking| sinking.cell));
                let mut is_hunting = true;
                for &cell in shots {
                    self.cell_heat[grid.position(cell)] += f32::from(is_hunting);
                    if knowledge.hits.contains(cell) {
                        is_hunting = sinking_shots.contains(cell);
                    }
                }
            }
        }
    }

    fn predict(&mut self, grid: &PaddedGrid, uniform: &UniformModel) {
        uniform.mean_by_berth(grid, &self.cell_heat, &mut self.berth_heat);

        for kind in grid.kinds() {
            let slots = grid.kind_slots(kind);
            let heats = &self.berth_heat[slots.clone()];
            let masks = &uniform.weights[slots.clone()];
            let mean = dot(heats, masks) / uniform.berth_counts[kind];
            let coolest = masked_minimum(heats, masks, mean);

            for (prediction, tolerance) in self.by_tolerance.iter_mut().zip(TOLERANCES) {
                let steepness = 1.0 / (tolerance * (mean - coolest)).max(MIN_TOLERATED_HEAT);
                for ((weight, heat), mask) in prediction[slots.clone()].iter_mut().zip(heats).zip(masks) {
                    let penalty = 1.0 + (heat - coolest).abs() * steepness;
                    let squared = penalty * penalty;
                    *weight = mask / (squared * squared);
                }
            }
        }

        for prediction in &mut self.by_tolerance {
            uniform.normalise(grid, prediction);
        }
    }
}

/// The least of `heats`, with `filler` in place of each one whose mask is 0.
fn masked_minimum(heats: &[f32], masks: &[f32], filler: f32) -> f32 {
    let masked = heats.iter().zip(masks).map(|(&heat, &mask)| if mask > 0.0 { heat } else { filler });

    // Floats that are not negative have the same order as their bits, and a minimum of integers vectorises.
    let least_bits = masked.map(|heat| heat.to_bits().cast_signed()).min().unwrap_or(0);
    f32::from_bits(least_bits.cast_unsigned())
}
