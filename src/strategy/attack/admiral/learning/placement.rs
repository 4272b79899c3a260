//! A log-linear model of the berth that the opponent gives each ship.
//!
//! A berth's weight is the exponential of a weighted sum of its [`BerthFeatures`] and of its contact with other ships.
//! After each game, the coefficients take an online Newton step towards a higher likelihood of what the shots showed.
//!
//! The model is used only while it predicts better than uniform placement does. Bayes' rule keeps the probability of
//! that. After each game a little of it returns to the prior, so that a change in the opponent is noticed. This is the
//! fixed-share update of Herbster and Warmuth.

use std::ops::Range;

use nalgebra::{SMatrix, SVector};

use super::evidence::{self, ShipEvidence};
use super::features::{BerthFeatures, CELL_FEATURES, FEATURES, Occupancy};
use crate::game::{Bits, CellIndex, Knowledge};
use crate::strategy::attack::admiral::AdmiralConfig;
use crate::strategy::attack::admiral::berth_weights::Prior;
use crate::strategy::attack::admiral::room::Room;
use crate::strategy::attack::padded_grid::{PaddedGrid, combine};
use crate::strategy::attack::plane_sums::{ByKind, dot, maximum, sum, sum_by_berth, sum_by_cell};
use crate::strategy::exponential::exp_of_negative;

/// The coefficient for touching another ship comes after those of the features.
const CONTACT: usize = FEATURES;
/// The value of that feature for a berth that touches one. It is on the scale of the others.
const CONTACT_VALUE: f32 = 3.0;
const CONTACT_FACTORS: (f32, f32) = (0.005, 100.0);

/// The precision of the prior on each coefficient, whose mean is 0.
const RIDGE: f64 = 4.0;
/// A step is scaled by the gradients of the latest games. Their number grows by this much a game, up to a limit.
const WINDOW_GROWTH: f64 = 0.3;
const WINDOWS: (f64, f64) = (3.0, 200.0);

/// The share of every prediction that is uniform, so that no berth is ruled out.
const SMOOTHING: f32 = 0.03;

/// The prior probability that the model beats uniform placement, and the probability above which it is used.
const PRIOR_PROBABILITY: f64 = 0.3;
const MIN_PROBABILITY: f64 = 0.6;
/// The share of probability that returns to the prior after each game.
const FIXED_SHARE: f64 = 0.005;

type Coefficients = SVector<f64, { FEATURES + 1 }>;
type Information = SMatrix<f64, { FEATURES + 1 }, { FEATURES + 1 }>;

pub(super) struct PlacementModel {
    features: BerthFeatures,
    coefficients: Coefficients,
    /// A decayed sum of the outer products of the ships' gradients, which estimates the Fisher information.
    information: Information,
    /// The number of games that the sum is over.
    window: f64,
    /// The probability that the model beats uniform placement.
    probability: f64,
    prediction: Prior,
    /// Scratch space: for the ship that is being judged, a berth table and a plane.
    ship: ShipEvidence,
    table: Vec<f32>,
    plane: Vec<f32>,
}

/// How well the model predicted one ship.
struct ShipLikelihood {
    /// Its likelihood over that of uniform placement.
    likelihood_ratio: f64,
    /// The gradient of its log-likelihood.
    gradient: Coefficients,
}

impl PlacementModel {
    pub fn new(config: &AdmiralConfig) -> Self {
        Self {
            features: BerthFeatures::new(&config.grid),
            coefficients: Coefficients::zeros(),
            information: Information::zeros(),
            window: WINDOWS.0,
            probability: PRIOR_PROBABILITY,
            prediction: config.uniform_prior.clone(),
            ship: ShipEvidence::new(&config.grid),
            table: config.grid.new_table(),
            plane: config.grid.new_plane(),
        }
    }

    /// The prior for the next game, or `None` while the opponent seems to place its ships uniformly.
    #[inline(always)]
    pub fn prior(&self) -> Option<&Prior> {
        (self.probability > MIN_PROBABILITY).then_some(&self.prediction)
    }

    /// Takes in a game that has ended, with the `shots` that we fired in it.
    #[inline(always)]
    pub fn learn<B: Bits>(
        &mut self,
        config: &AdmiralConfig,
        knowledge: &Knowledge<B>,
        shots: &[CellIndex],
        room: Option<&Room<B>>,
    ) {
        let grid = &config.grid;
        self.window = (self.window + WINDOW_GROWTH).min(WINDOWS.1);
        self.information *= 1.0 - 1.0 / self.window;

        let mut occupancy = Occupancy { observed: grid.new_table(), excess: grid.new_table() };
        let mut gradient = self.coefficients * (-RIDGE / self.window);
        let mut likelihood_ratio = 1.0;
        for ship in evidence::ships(knowledge) {
            self.ship.gather(grid, knowledge, room, &ship);
            if let Some(judged) = self.judge_prediction(grid, &mut occupancy) {
                likelihood_ratio *= judged.likelihood_ratio;
                gradient += judged.gradient;
                // nalgebra's outer product is not inlined, and so would not get the vector instructions.
                let by_feature: [f64; FEATURES + 1] = judged.gradient.into();
                for (column, factor) in self.information.as_mut_slice().as_chunks_mut().0.iter_mut().zip(by_feature) {
                    combine(column, &by_feature, |sum, other| sum + factor * other);
                }
            }
        }

        let weight = self.probability * likelihood_ratio;
        let posterior = weight / (weight + 1.0 - self.probability);
        self.probability = posterior + FIXED_SHARE * (PRIOR_PROBABILITY - posterior);
        if let Some(cholesky) = (self.information + Information::identity() * RIDGE).cholesky() {
            self.coefficients += cholesky.solve(&gradient);
        }

        self.features.learn(grid, knowledge, shots, &occupancy);
        self.predict(grid, &config.uniform_prior.weights);
    }

    /// Judges the prediction for the current ship, and adds it to `occupancy`.
    ///
    /// None if a wrong guess at the berths of the sunk ships has left it no berth.
    #[inline(always)]
    fn judge_prediction(&mut self, grid: &PaddedGrid, occupancy: &mut Occupancy) -> Option<ShipLikelihood> {
        let ship = &self.ship;
        let slots = || grid.kind_slots(ship.kind);
        let (uniform, in_contact) = (&ship.uniform[slots()], &ship.in_contact[slots()]);
        let likelihood = &ship.likelihood[slots()];

        let contact_bonus = self.prediction.contact_factor - 1.0;
        let weights = &mut self.table[slots()];
        let predicted = &self.prediction.weights[slots()];
        for index in 0..weights.len() {
            weights[index] = predicted[index] * uniform[index] * (1.0 + contact_bonus * in_contact[index]);
        }
        let (total, uniform_total) = (sum(weights), sum(uniform));
        let fitting = dot(weights, likelihood);
        if fitting <= 0.0 {
            return None;
        }

        // A feature's gradient is its mean given the shots, less its mean before them.
        let surprises = weights;
        let (all_observed, excess) = (&mut occupancy.observed[slots()], &mut occupancy.excess[slots()]);
        for index in 0..surprises.len() {
            let observed = surprises[index] * likelihood[index] / fitting;
            surprises[index] = observed - surprises[index] * (1.0 / total);
            all_observed[index] += observed;
            excess[index] += observed - uniform[index] * (1.0 / uniform_total);
        }

        let mut only_this_kind = ByKind::default();
        only_this_kind[ship.kind] = 1.0;
        sum_by_cell(grid, &self.table, &only_this_kind, &mut self.plane);
        let mut gradient = Coefficients::zeros();
        for (feature, plane) in self.features.of_cells.iter().enumerate() {
            gradient[feature] = dot(&plane[grid.positions.clone()], &self.plane[grid.positions.clone()]).into();
        }
        for (feature, table) in (CELL_FEATURES..).zip(&self.features.of_berths) {
            gradient[feature] = dot(&table[slots()], &self.table[slots()]).into();
        }
        gradient[CONTACT] = (CONTACT_VALUE * dot(in_contact, &self.table[slots()])).into();

        let likelihood_ratio = f64::from(fitting / total) / f64::from(dot(uniform, likelihood) / uniform_total);
        Some(ShipLikelihood { likelihood_ratio, gradient })
    }

    /// Sets the prediction for the next game. `is_berth` is a berth table with 0 in the padding and 1 elsewhere.
    #[inline(always)]
    fn predict(&mut self, grid: &PaddedGrid, is_berth: &[f32]) {
        let (of_cells, of_berths) = self.coefficients.as_slice().split_at(CELL_FEATURES);
        self.plane.fill(0.0);
        add_weighted(&mut self.plane, &self.features.of_cells, of_cells, grid.positions.clone());
        let weights = &mut self.prediction.weights;
        sum_by_berth(grid, &self.plane, weights);

        for kind in grid.kinds() {
            // This completes the logarithms of the weights.
            add_weighted(weights, &self.features.of_berths, of_berths, grid.kind_slots(kind));
            let (weights, is_berth) = (&mut weights[grid.kind_slots(kind)], &is_berth[grid.kind_slots(kind)]);
            for (weight, is_berth) in weights.iter_mut().zip(is_berth) {
                *weight = if *is_berth > 0.0 { *weight } else { f32::MIN };
            }
            let highest = maximum(weights);
            for (weight, is_berth) in weights.iter_mut().zip(is_berth) {
                *weight = is_berth * exp_of_negative(*weight - highest);
            }

            let scale = (1.0 - SMOOTHING) * sum(is_berth) / sum(weights);
            for (weight, is_berth) in weights.iter_mut().zip(is_berth) {
                *weight = *weight * scale + is_berth * SMOOTHING;
            }
        }

        let contact_factor = libm::expf(CONTACT_VALUE * self.coefficients[CONTACT] as f32);
        self.prediction.contact_factor = contact_factor.clamp(CONTACT_FACTORS.0, CONTACT_FACTORS.1);
    }
}

/// Adds each of `features` times its coefficient to `sums`, within `range`.
#[inline(always)]
fn add_weighted(sums: &mut [f32], features: &[Vec<f32>], coefficients: &[f64], range: Range<usize>) {
    for (feature, &coefficient) in features.iter().zip(coefficients) {
        for (sum, value) in sums[range.clone()].iter_mut().zip(&feature[range.clone()]) {
            *sum += coefficient as f32 * value;
        }
    }
}
