//! The chances of hitting a ship that has been hit before.
//!
//! They come from a count of layouts, or else from an estimate that treats the ships as independent. That shares
//! each open hit among the berths through it. A berth counts for much more with each further hit that it covers, since
//! hits in a line are seldom separate ships. Where hits are named, each wounded ship is shared among its own berths.

use super::berth_weights::BerthWeights;
use super::{AdmiralConfig, Situation};
use crate::game::{Bits, Knowledge, MAX_SIDE, SunkReport};
use crate::strategy::attack::padded_grid::PaddedGrid;
use crate::strategy::attack::plane_sums::{ByKind, TINY, count_by_kind, maximum, sum_by_cell};

/// The odds that one more hit on a berth belongs to the same ship and not to another.
const SAME_SHIP_ODDS: f32 = 50.0;
/// The limit on those odds, which is also their value for the last ship.
const MAX_SAME_SHIP_ODDS: f32 = 1000.0;
/// Further hits add nothing, which keeps the powers of the odds finite.
const MAX_HITS: usize = 8;
/// The estimate is rough, so the hunt goes on looking for this share of a ship that seems to have been hit.
const DOUBT: f32 = 0.2;

/// A sum of the probabilities of berths: plain, and with each times the urgency of its ship.
#[derive(Clone, Copy, Default)]
struct Chance {
    plain: f32,
    urgent: f32,
}

impl Chance {
    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.plain += other.plain;
        self.urgent += other.urgent;
    }
}

/// For each direction along a line, the berths through one hit, by how many cells they extend from it.
type ByExtent = [[Chance; MAX_SIDE]; 2];

pub(super) struct FollowUp<B> {
    /// A plane of the probability that an unshot cell holds a ship that has been hit.
    chances: Vec<f32>,
    /// The same, with each ship weighted by its urgency.
    pub urgent_chances: Vec<f32>,
    /// The highest of `chances`. If it is 0, the planes may be out of date.
    pub highest_chance: f32,
    /// For each kind, the mean number of ships that have not been hit.
    pub unfound: ByKind,
    /// The berths that a ship afloat may lie on, whether or not it has been hit.
    berths: BerthWeights<B>,
    /// Scratch space: a plane with 1 on each open hit and 0 elsewhere.
    is_hit: Vec<u8>,
    /// Scratch space, for each orientation.
    by_extent: [ByExtent; 2],
}

impl<B: Bits> FollowUp<B> {
    pub fn new(config: &AdmiralConfig) -> Self {
        let grid = &config.grid;
        Self {
            chances: grid.new_plane(),
            urgent_chances: grid.new_plane(),
            highest_chance: 0.0,
            unfound: ByKind::default(),
            berths: BerthWeights::new(config),
            is_hit: grid.new_plane(),
            by_extent: Default::default(),
        }
    }

    /// Starts a game.
    pub fn reset(&mut self) {
        self.berths.reset();
    }

    pub fn chance_at(&self, position: usize) -> f32 {
        if self.highest_chance > 0.0 { self.chances[position] } else { 0.0 }
    }

    /// Takes the chances from a berth table of the probability of a ship that has been hit.
    #[inline(always)]
    pub fn set(&mut self, config: &AdmiralConfig, situation: Situation<B>, of_hit_ships: &[f32], unfound: ByKind) {
        let (grid, knowledge) = (&config.grid, situation.knowledge);
        self.unfound = unfound;
        sum_by_cell(grid, of_hit_ships, &[1.0; _], &mut self.chances);
        sum_by_cell(grid, of_hit_ships, &config.urgency, &mut self.urgent_chances);
        self.rule_out(grid, knowledge.hits);
    }

    /// Estimates the chances, with the ships treated as independent.
    #[inline(always)]
    pub fn estimate(&mut self, config: &AdmiralConfig, situation: Situation<B>) {
        let (grid, knowledge) = (&config.grid, situation.knowledge);
        count_by_kind(grid, &knowledge.afloat, &mut self.unfound);
        if knowledge.open_hits.is_empty() {
            self.highest_chance = 0.0;
            return;
        }

        let available = situation.candidates | knowledge.open_hits;
        self.berths.update(config, situation, available, knowledge.afloat.total() as f32);
        self.chances[grid.positions.clone()].fill(0.0);
        self.urgent_chances[grid.positions.clone()].fill(0.0);
        if knowledge.has_names() {
            self.share_wounded_ships(config, knowledge);
            return self.rule_out(grid, knowledge.open_hits);
        }

        let normalisers = self.berths.normalisers(grid, &knowledge.geometry, &self.unfound);
        let likelihoods = Likelihoods::new(situation);
        for hit in knowledge.open_hits.iter() {
            self.is_hit[grid.position(hit)] = 1;
        }
        let mut found = ByKind::default();
        for hit in knowledge.open_hits.iter() {
            self.share_hit(config, grid.position(hit), &normalisers, &likelihoods, &mut found);
        }
        for kind in grid.kinds() {
            self.unfound[kind] -= (1.0 - DOUBT) * found[kind].min(self.unfound[kind]);
        }
        self.rule_out(grid, knowledge.open_hits);
    }

    /// Adds the chances of the ships that are known by name, and takes those from `unfound`.
    #[cold]
    #[inline(never)]
    fn share_wounded_ships(&mut self, config: &AdmiralConfig, knowledge: &Knowledge<B>) {
        let (grid, geometry) = (&config.grid, &knowledge.geometry);
        for ship in knowledge.wounded_ships() {
            let kind = grid.kind_of(ship.length);
            let others = geometry.exclusion_zone(knowledge.open_hits & !ship.hits, knowledge.touching);
            let berths = || geometry.berths_within(ship.region(knowledge.unshot & !others), ship.length);
            let weight = |berth| self.berths.weights[grid.slot(berth)];
            let total = berths().map(weight).sum::<f32>().max(TINY);
            for berth in berths() {
                let chance = weight(berth) / total;
                for position in geometry.board.indices_of(berth).map(|cell| grid.position(cell)) {
                    self.chances[position] += chance;
                    self.urgent_chances[position] += chance * config.urgency[kind];
                }
            }
            self.unfound[kind] -= 1.0;
        }
    }

    /// Clears the `cells`, which cannot be fired at, and finds the highest chance.
    #[inline(always)]
    pub fn rule_out(&mut self, grid: &PaddedGrid, cells: B) {
        for cell in cells.iter() {
            let position = grid.position(cell);
            self.is_hit[position] = 0;
            self.chances[position] = 0.0;
            self.urgent_chances[position] = 0.0;
        }
        self.highest_chance = maximum(&self.chances[grid.positions.clone()]);
    }

    /// Adds the berths through the hit at `position` to the chances and to `found`. One that covers several hits adds
    /// an equal part of its probability for each.
    #[inline(always)]
    fn share_hit(
        &mut self,
        config: &AdmiralConfig,
        position: usize,
        normalisers: &ByKind,
        likelihoods: &Likelihoods,
        found: &mut ByKind,
    ) {
        let grid = &config.grid;
        let radius = grid.lengths.last().map_or(0, |&longest| usize::from(longest) - 1);
        let steps = [1, grid.stride];
        let lines = [self.hits_in_line(position, steps[0], radius), self.hits_in_line(position, steps[1], radius)];

        let mut total = TINY;
        let mut by_kind = ByKind::<f32>::default();
        for kind in grid.kinds().filter(|&kind| normalisers[kind] > 0.0) {
            let (normaliser, urgency, mut of_kind) = (normalisers[kind], config.urgency[kind], 0.0);
            for plane in grid.planes(kind) {
                let length = usize::from(plane.length);
                let [back, forward] = &mut self.by_extent[plane.orientation as usize];
                for (steps_back, slot) in plane.slots_covering(position).enumerate() {
                    // With a radius of 4, a berth of 3 cells that starts 1 step back has the bits . . . x x x . . .
                    let hits = lines[plane.orientation as usize] >> (radius - steps_back) & ((1 << length) - 1);
                    let (whole, part) = likelihoods.of(hits.count_ones() as usize, length);
                    let weight = self.berths.weights[slot] * normaliser;
                    let chance = Chance { plain: weight * part, urgent: weight * part * urgency };

                    total += weight * whole;
                    of_kind += chance.plain;
                    back[steps_back].add(chance);
                    forward[length - 1 - steps_back].add(chance);
                }
            }
            by_kind[kind] = of_kind;
        }

        let scale = 1.0 / total;
        for kind in grid.kinds() {
            found[kind] += by_kind[kind] * scale;
        }
        for (by_extent, step) in self.by_extent.iter_mut().zip(steps) {
            for (by_extent, step) in by_extent.iter_mut().zip([-step.cast_signed(), step.cast_signed()]) {
                // A cell is covered by the berths that extend at least as far.
                let mut covering = Chance::default();
                for extent in (0..=radius).rev() {
                    covering.add(std::mem::take(&mut by_extent[extent]));
                    let cell = position.wrapping_add_signed(step * extent.cast_signed());
                    self.chances[cell] += covering.plain * scale;
                    self.urgent_chances[cell] += covering.urgent * scale;
                }
            }
        }
    }

    /// The open hits within `radius` steps of `position`, one bit for each cell. Bit `radius` is `position` itself.
    #[inline(always)]
    fn hits_in_line(&self, position: usize, step: usize, radius: usize) -> u64 {
        let first = position - radius * step;
        let mut line = 0;
        for bit in 0..2 * radius + 1 {
            line |= u64::from(self.is_hit[first + bit * step]) << bit;
        }
        line
    }
}

/// How well a berth explains the open hits.
struct Likelihoods {
    /// By the number of hits that it covers: the likelihood, and that over the number.
    by_hits: [(f32, f32); MAX_HITS + 1],
    announces_sinkings: bool,
}

impl Likelihoods {
    #[inline(always)]
    fn new<B: Bits>(situation: Situation<B>) -> Self {
        let knowledge = situation.knowledge;
        let mut same_ship_odds = MAX_SAME_SHIP_ODDS;
        if knowledge.afloat.total() > 1 {
            let contact_factor = situation.learned_prior.map_or(1.0, |prior| prior.contact_factor);
            same_ship_odds = same_ship_odds.min(SAME_SHIP_ODDS / contact_factor);
        }

        let mut by_hits = [(0.0, 0.0); MAX_HITS + 1];
        let mut likelihood = 1.0;
        for (hits, entry) in by_hits.iter_mut().enumerate().skip(1) {
            *entry = (likelihood, likelihood / hits as f32);
            likelihood *= same_ship_odds;
        }
        Self { by_hits, announces_sinkings: knowledge.sunk_report != SunkReport::None }
    }

    #[inline(always)]
    fn of(&self, hits: usize, length: usize) -> (f32, f32) {
        let would_have_sunk = self.announces_sinkings && hits == length;
        self.by_hits[if would_have_sunk { 0 } else { hits.min(MAX_HITS) }]
    }
}
