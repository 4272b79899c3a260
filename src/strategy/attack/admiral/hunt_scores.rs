//! The hunt score of each cell: how much a shot there helps to find the ships that have not been hit.
//!
//! A game lasts until its last ship is found, so the likeliest cell is not the best. What counts is to cross the berths
//! that later shots would miss. So a cell's score is a sum over the berths through it, each discounted for its other
//! cells that the hunt is *expected* to fire at.
//!
//! Those expectations follow the scores, and the scores the expectations. From shot to shot they settle on a pattern
//! that covers the berths with little overlap. A bonus on the cheapest lattice keeps the parts of the board in step.

use super::lattice::Lattices;
use super::{AdmiralConfig, Situation};
use crate::game::{Bits, Geometry};
use crate::strategy::attack::padded_grid::{PaddedGrid, combine, window, window_mut};
use crate::strategy::attack::plane_sums::{ByKind, CHUNK, TINY, maximum, sum_by_cell};

/// Every expectation stays above this, since arithmetic on subnormal numbers is very slow.
const MIN_EXPECTATION: f32 = 1e-9;

/// The crowding grows with the number of ships to find, up to this many.
const MAX_CROWDING_SHIPS: f32 = 5.0;
/// How often `effort=max` works out the scores and the expectations from each other, for each shot.
const ROUNDS_WITH_MAX_EFFORT: usize = 4;

/// The ships that the hunt looks for.
pub(super) struct UnfoundShips<'a, B> {
    /// For each kind, the mean number of such ships.
    pub ships: &'a ByKind,
    /// The cells that their berths lie within.
    pub region: B,
    /// A berth table. The probability of a ship on a berth is its weight times its kind's normaliser.
    pub weights: &'a [f32],
    pub normalisers: ByKind,
}

pub(super) struct HuntScores<B> {
    /// A plane of the latest scores, from 0 to 1.
    pub scores: Vec<f32>,
    /// A plane of how strongly the hunt is expected to fire at each cell, from 0 to 1.
    expectations: Vec<f32>,
    lattices: Lattices<B>,
    /// Scratch space: a plane of the factor that each cell gives the berths over it.
    discounts: Vec<f32>,
    /// Scratch space: a berth table of the weights times those factors.
    discounted: Vec<f32>,
}

impl<B: Bits> HuntScores<B> {
    pub fn new(grid: &PaddedGrid, geometry: &Geometry<B>) -> Self {
        Self {
            scores: grid.new_plane(),
            expectations: grid.new_plane(),
            lattices: Lattices::new(grid, geometry),
            discounts: grid.new_plane(),
            discounted: grid.new_table(),
        }
    }

    /// Starts a game.
    pub fn reset(&mut self) {
        self.scores.fill(0.0);
        self.expectations.fill(0.0);
    }

    #[inline(always)]
    pub fn update(&mut self, config: &AdmiralConfig, situation: Situation<B>, unfound: UnfoundShips<B>) {
        let (grid, knowledge) = (&config.grid, situation.knowledge);

        // A ship takes longer to find the more berths it has left, which makes up for each being less likely.
        let mut factors = unfound.normalisers;
        for kind in grid.kinds() {
            if factors[kind] > 0.0 {
                factors[kind] *= grid.count_within(&knowledge.geometry, kind, unfound.region) as f32;
            }
        }

        // The more ships are left, the more of the expected shots will be fired.
        let ships: f32 = unfound.ships[grid.kinds()].iter().sum();
        let crowding = config.crowding * ships.min(MAX_CROWDING_SHIPS);

        let rounds = if config.has_max_effort { ROUNDS_WITH_MAX_EFFORT } else { 1 };
        for _ in 0..rounds {
            self.score_cells(grid, unfound.weights, &factors, crowding);
            // Berths from a count may run through hits, which cannot be fired at.
            for hit in knowledge.hits.iter() {
                self.scores[grid.position(hit)] = 0.0;
            }
            self.normalise(grid);

            for position in grid.positions.clone().step_by(CHUNK) {
                let expectations = window_mut::<_, CHUNK>(&mut self.expectations, position);
                combine(expectations, window(&self.scores, position), |expectation, score: f32| {
                    config.inertia * expectation + (1.0 - config.inertia) * score * score + MIN_EXPECTATION
                });
            }
        }

        // No lattice finds a ship of one cell.
        if knowledge.afloat.shortest() > 1 {
            self.add_lattice_bonuses(config, situation, unfound.ships);
            self.normalise(grid);
        }
    }

    #[inline(always)]
    fn add_lattice_bonuses(&mut self, config: &AdmiralConfig, situation: Situation<B>, ships: &ByKind) {
        let AdmiralConfig { grid, urgency, .. } = config;
        let geometry = &situation.knowledge.geometry;
        for kind in grid.kinds() {
            if ships[kind] > 0.0
                && let Some(lattice) = self.lattices.cheapest(geometry, situation.candidates, grid.lengths[kind])
            {
                let bonus = config.lattice * ships[kind] * urgency[kind] * urgency[kind];
                for position in grid.positions.clone().step_by(CHUNK) {
                    let scores = window_mut::<_, CHUNK>(&mut self.scores, position);
                    combine(scores, window(lattice, position), |score, is_on: f32| score * (1.0 + bonus * is_on));
                }
            }
        }
    }

    #[inline(always)]
    fn score_cells(&mut self, grid: &PaddedGrid, weights: &[f32], factors: &ByKind, crowding: f32) {
        for position in grid.positions.clone().step_by(CHUNK) {
            let discounts = window_mut::<_, CHUNK>(&mut self.discounts, position);
            combine(discounts, window(&self.expectations, position), |_, expected: f32| {
                1.0 / (1.0 + crowding * expected)
            });
        }

        for kind in grid.kinds().filter(|&kind| factors[kind] > 0.0) {
            for plane in grid.planes(kind) {
                for position in grid.positions.clone().step_by(CHUNK) {
                    let mut chunk: [f32; CHUNK] = *window(weights, plane.base + position);
                    for steps in 0..usize::from(plane.length) {
                        let discounts = window(&self.discounts, position + steps * plane.step);
                        combine(&mut chunk, discounts, |weight, discount: f32| weight * discount);
                    }
                    *window_mut(&mut self.discounted, plane.base + position) = chunk;
                }
            }
        }

        // A cell does not compete with itself, so its own discount is taken out again.
        sum_by_cell(grid, &self.discounted, factors, &mut self.scores);
        for position in grid.positions.clone().step_by(CHUNK) {
            let scores = window_mut::<_, CHUNK>(&mut self.scores, position);
            combine(scores, window(&self.expectations, position), |sum, expected: f32| {
                sum * (1.0 + crowding * expected)
            });
        }
    }

    /// Scales the scores so that the highest is 1.
    #[inline(always)]
    fn normalise(&mut self, grid: &PaddedGrid) {
        let scores = &mut self.scores[grid.positions.clone()];
        let scale = 1.0 / maximum(scores).max(TINY);
        for score in scores {
            *score *= scale;
        }
    }
}
