//! Bayesian model averaging over the ways in which an opponent might place its ships.
//!
//! One posterior is over the models that predict berths. Another is over how much the opponent likes
//! ships to touch. Each ship of a finished game updates both, by the likelihood of what the shots showed
//! of it, given the other sunk ships. The next game's prior is the posterior mean.

use std::ops::Range;

use super::avoidance::{AvoidanceModels, HEAT_RULES};
use super::frequency::{FrequencyModels, MEMORIES};
use super::posterior::Posterior;
use super::power;
use super::uniform::UniformModel;
use crate::game::{Berth, Bits, CellIndex, Knowledge, Touching};
use crate::strategy::attack::admiral::berth_weights::Prior;
use crate::strategy::attack::admiral::sums::dot;
use crate::strategy::attack::padded_grid::PaddedGrid;

/// The number of models that predict berths, the uniform one included.
const BERTH_MODELS: usize = 1 + MEMORIES.len() * FrequencyModels::COUNT + HEAT_RULES.len() * AvoidanceModels::COUNT;
/// The rival values of [`Prior::contact_factor`]. The first is the null model.
const CONTACT_FACTORS: [f32; 4] = [1.0, 0.02, 0.4, 2.5];
/// For a ship that did not sink, each open hit on a berth multiplies that berth's likelihood by this.
const OPEN_HIT_LIKELIHOOD_RATIO: f32 = 8.0;

pub(super) struct ModelMixture {
    models: BerthModels,
    berth_posterior: Posterior<BERTH_MODELS>,
    contact_posterior: Posterior<{ CONTACT_FACTORS.len() }>,
    prior: Prior,
}

impl ModelMixture {
    pub fn new(grid: &PaddedGrid, uniform_prior: &Prior) -> Self {
        Self {
            models: BerthModels::new(grid, uniform_prior),
            berth_posterior: Posterior::new(),
            contact_posterior: Posterior::new(),
            prior: Prior { is_uniform: false, ..uniform_prior.clone() },
        }
    }

    /// The prior for the next game, or `None` while both null models hold.
    #[inline(always)]
    pub fn prior(&self) -> Option<&Prior> {
        let has_preference = self.berth_posterior.rejects_null() || self.contact_posterior.rejects_null();
        has_preference.then_some(&self.prior)
    }

    pub fn learn<B: Bits>(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, shots: &[CellIndex]) {
        let mut evidence = ShipEvidence::new(grid);
        let mut occupancy = grid.new_table();
        for ship in ships_at_end(knowledge) {
            let kind = grid.kind_of(ship.length());
            evidence.describe(grid, knowledge, kind, ship);
            self.update_posteriors(grid.kind_slots(kind), &evidence, &mut occupancy);
        }
        self.berth_posterior.mix_with_prior();
        self.contact_posterior.mix_with_prior();

        self.models.learn(grid, knowledge, shots, &occupancy);
        self.update_prior(knowledge.touching);
    }

    /// Updates both posteriors by one ship, whose berths are `slots`. Adds to `occupancy` the
    /// probability that the ship lay on each.
    fn update_posteriors(&mut self, slots: Range<usize>, evidence: &ShipEvidence, occupancy: &mut [f32]) {
        let possible = &evidence.possible[slots.clone()];
        let apart = &evidence.apart[slots.clone()];
        let likelihood = &evidence.likelihood[slots.clone()];
        let prior = &self.prior.weights[slots.clone()];

        // A wrong guess at the berths of the sunk ships can leave this one none.
        let fitting_weight = dot(prior, likelihood);
        let possible_weight = dot(prior, possible);
        if fitting_weight <= 0.0 || possible_weight <= 0.0 {
            return;
        }

        let mut model_likelihoods = [0.0; BERTH_MODELS];
        for (model_likelihood, prediction) in model_likelihoods.iter_mut().zip(self.models.predictions()) {
            let prediction = &prediction[slots.clone()];
            *model_likelihood = dot(prediction, likelihood) / dot(prediction, possible);
        }
        self.berth_posterior.update(model_likelihoods);

        let probabilities: Vec<f32> =
            prior.iter().zip(likelihood).map(|(weight, likelihood)| weight * likelihood / fitting_weight).collect();
        let observed_apart = dot(&probabilities, apart).min(1.0);
        let expected_apart = dot(prior, apart) / possible_weight;
        let contact_likelihoods =
            CONTACT_FACTORS.map(|factor| contact_likelihood(factor, observed_apart, expected_apart));
        self.contact_posterior.update(contact_likelihoods);

        for (sum, probability) in occupancy[slots].iter_mut().zip(probabilities) {
            *sum += probability;
        }
    }

    /// Sets each part of the prior to its posterior mean, or to the null model while that holds.
    fn update_prior(&mut self, touching: Touching) {
        if self.berth_posterior.rejects_null() {
            self.prior.weights.fill(0.0);
            for (prediction, probability) in self.models.predictions().zip(self.berth_posterior.probabilities) {
                for (mean, weight) in self.prior.weights.iter_mut().zip(prediction) {
                    *mean += probability as f32 * weight;
                }
            }
        } else {
            self.prior.weights.copy_from_slice(&self.models.uniform.weights);
        }

        self.prior.contact_factor = if self.contact_posterior.rejects_null() && touching == Touching::Allowed {
            let models = CONTACT_FACTORS.iter().zip(self.contact_posterior.probabilities);
            models.map(|(factor, probability)| probability as f32 * factor).sum()
        } else {
            1.0
        };
    }
}

/// The likelihood of a contact `factor`, from the probability that one ship touched no other: as
/// observed, and as expected without a factor.
fn contact_likelihood(factor: f32, observed_apart: f32, expected_apart: f32) -> f32 {
    let mean_weight = |apart: f32| apart + (1.0 - apart) * factor;
    // Both ships of a contact report it, so each gives the square root of its likelihood.
    (mean_weight(observed_apart) / mean_weight(expected_apart)).sqrt()
}

/// All the models that predict berths.
struct BerthModels {
    uniform: UniformModel,
    frequency: [FrequencyModels; MEMORIES.len()],
    avoidance: [AvoidanceModels; HEAT_RULES.len()],
}

impl BerthModels {
    fn new(grid: &PaddedGrid, uniform_prior: &Prior) -> Self {
        let uniform = UniformModel::new(grid, uniform_prior.weights.clone());
        Self {
            frequency: MEMORIES.map(|memory| FrequencyModels::new(grid, &uniform, memory)),
            avoidance: HEAT_RULES.map(|rule| AvoidanceModels::new(grid, &uniform, rule)),
            uniform,
        }
    }

    /// Each model's berth table for the next game, the uniform one first. The mean weight in each is 1.
    fn predictions(&self) -> impl Iterator<Item = &[f32]> {
        let frequency = self.frequency.iter().flat_map(FrequencyModels::predictions);
        let avoidance = self.avoidance.iter().flat_map(AvoidanceModels::predictions);
        std::iter::once(self.uniform.weights.as_slice()).chain(frequency).chain(avoidance)
    }

    fn learn<B: Bits>(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, shots: &[CellIndex], occupancy: &[f32]) {
        for models in &mut self.frequency {
            models.learn(grid, &self.uniform, occupancy);
        }
        for models in &mut self.avoidance {
            models.learn(grid, &self.uniform, knowledge, shots);
        }
    }
}

/// One of the opponent's ships at the end of a game.
#[derive(Clone, Copy)]
enum Ship {
    Sunk(Berth),
    Afloat { length: u8 },
}

impl Ship {
    fn length(self) -> u8 {
        match self {
            Self::Sunk(berth) => berth.length(),
            Self::Afloat { length } => length,
        }
    }
}

/// The sunk ships that have a known or guessed berth, and then the ships afloat.
fn ships_at_end<B: Bits>(knowledge: &Knowledge<B>) -> Vec<Ship> {
    let mut ships: Vec<Ship> = knowledge.sinkings.iter().filter_map(|sinking| sinking.berth).map(Ship::Sunk).collect();
    for length in knowledge.afloat.lengths() {
        ships.extend(std::iter::repeat_n(Ship::Afloat { length }, knowledge.afloat.ships(length).into()));
    }
    ships
}

/// What a game showed of one ship. Every vector is a berth table.
struct ShipEvidence {
    /// 1 for each berth that the other sunk ships left free.
    possible: Vec<f32>,
    /// 1 for each possible berth that also shares no side with them.
    apart: Vec<f32>,
    /// The likelihood of the shots' outcomes if the ship lay on each berth, up to a common factor.
    likelihood: Vec<f32>,
}

impl ShipEvidence {
    fn new(grid: &PaddedGrid) -> Self {
        Self { possible: grid.new_table(), apart: grid.new_table(), likelihood: grid.new_table() }
    }

    /// Fills in the slots of `kind` for `ship`, which is of that kind.
    fn describe<B: Bits>(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, kind: usize, ship: Ship) {
        let geometry = &knowledge.geometry;
        for table in [&mut self.possible, &mut self.apart, &mut self.likelihood] {
            table[grid.kind_slots(kind)].fill(0.0);
        }

        let mut other_sunk_cells = knowledge.sunk_cells();
        match ship {
            Ship::Sunk(berth) => {
                other_sunk_cells &= !geometry.mask(berth);
                self.likelihood[grid.slot(berth)] = 1.0;
            }
            Ship::Afloat { length } => {
                for berth in geometry.berths_within(knowledge.free | knowledge.open_hits, length) {
                    let hits = (geometry.mask(berth) & knowledge.open_hits).count();
                    self.likelihood[grid.slot(berth)] = power(OPEN_HIT_LIKELIHOOD_RATIO, hits);
                }
            }
        }

        let free_under = |touching| geometry.all & !geometry.exclusion_zone(other_sunk_cells, touching);
        let no_shared_side = knowledge.touching.max(Touching::Corners);
        grid.set_within(&mut self.possible, geometry, kind, free_under(knowledge.touching), 1.0);
        grid.set_within(&mut self.apart, geometry, kind, free_under(no_shared_side), 1.0);
    }
}
