//! The hunt score of each cell: how much a shot there helps to find the remaining ships.
//!
//! A game lasts until its last ship is found, so the likeliest cell is not the best. The score starts
//! as the summed probability of the berths over the cell, and has four adjustments:
//!
//! - *priority*: the ships that will take longest to find count for more;
//! - *crowding*: a short berth among likely cells counts for less, as later shots will cross it anyway;
//! - *ambiguity*: a cell counts for less if a ship could lie either way, as a hit there costs more misses;
//! - *lattice*: a cell gains a bonus on the cheapest lattice for the shortest ship.
//!
//! Their strengths depend on *earliness*, which falls from 1 to 0 as the ships sink.

use super::best_cells::TIE_RATIO;
use super::lattice::Lattices;
use super::sums::{ByKind, CHUNK, TINY, maximum, sum_by_berth, sum_by_cell};
use super::{Tuning, ships_afloat};
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Orientation};
use crate::strategy::attack::padded_grid::{BerthPlane, PaddedGrid, combine, window, window_mut};

/// Earliness is 0 with one ship afloat, and 1 with at least this many more.
const EARLY_SHIPS: u8 = 4;

/// A ship's priority is multiplied by this while another of its length is afloat.
const SAME_LENGTH_PRIORITY: f32 = 1.33;

/// The share of `crowding` that applies at earliness 0.
const LATE_CROWDING: f32 = 0.13;
/// Ships of this length or more have no crowding discount.
const UNCROWDED_LENGTH: u8 = 5;
/// Cells on the chosen checkerboard add this much less to a berth's crowding.
const CHECKERBOARD_RELIEF: f32 = 0.75;

/// The ambiguity discount at earliness 0.
const BASE_AMBIGUITY: f32 = 0.12;
/// What earliness 1 adds to the ambiguity discount.
const EARLY_AMBIGUITY: f32 = 0.58;
/// What the ambiguity discount loses once the shortest ship afloat is longer than 2.
const LONG_SHIP_AMBIGUITY: f32 = 0.33;

/// The share of `lattice` that earliness 1 adds.
const EARLY_LATTICE: f32 = 0.6;
/// The share of `lattice` that applies to a last ship longer than 2.
const LAST_SHIP_LATTICE: f32 = 0.6;
/// While the shortest ship has length 2, each ship of the next length gives its own lattice this share of `lattice`.
const NEXT_LENGTH_LATTICE: f32 = 0.22;
/// Further ships of the next length add nothing to that share.
const MAX_NEXT_LENGTH_SHIPS: u8 = 4;

/// At 0, a cell's scouting value would be its relative score. At 1, it would be the square of that.
const SCOUTING_CURVATURE: f32 = 0.3;

pub(super) struct CellScorer<B> {
    tuning: Tuning,
    /// Each kind's length to the power of minus `short_bias`.
    length_priority: ByKind,
    lattices: Lattices<B>,
    /// A berth table of the weights after the crowding discount.
    discounted: Vec<f32>,
    /// A plane of the latest scores.
    scores: Vec<f32>,
    /// The highest of `scores`, or 0 if this game has none yet.
    best_score: f32,
}

impl<B: Bits> CellScorer<B> {
    pub fn new(grid: &PaddedGrid, geometry: &Geometry<B>, tuning: Tuning) -> Self {
        let mut length_priority = ByKind::default();
        for (priority, &length) in length_priority.iter_mut().zip(&grid.lengths) {
            *priority = libm::powf(length.into(), -tuning.short_bias);
        }
        Self {
            tuning,
            length_priority,
            lattices: Lattices::new(grid, geometry),
            discounted: grid.new_table(),
            scores: grid.new_plane(),
            best_score: 0.0,
        }
    }

    /// Starts a game.
    pub fn reset(&mut self) {
        self.best_score = 0.0;
    }

    /// Scores the `available` cells. A berth's probability is its weight times its kind's normaliser.
    #[inline(always)]
    pub fn score_cells(
        &mut self,
        grid: &PaddedGrid,
        knowledge: &Knowledge<B>,
        available: B,
        weights: &[f32],
        normalisers: ByKind,
    ) {
        let mut factors = normalisers;
        for kind in grid.kinds() {
            if factors[kind] > 0.0 {
                factors[kind] *= self.priority(grid, knowledge, available, kind);
            }
        }

        let adjustments = Adjustments::new(knowledge, available, self.tuning, &self.lattices);
        let mut weights = weights;
        if adjustments.crowding > 0.0 {
            adjustments.discount_crowded_berths(grid, weights, &factors, &mut self.scores, &mut self.discounted);
            weights = &self.discounted;
        }

        for position in grid.positions.clone().step_by(CHUNK) {
            let mut scores = sum_by_cell(grid, weights, &factors, &[Orientation::Horizontal], position);
            let vertical = sum_by_cell(grid, weights, &factors, &[Orientation::Vertical], position);
            combine(&mut scores, &vertical, |horizontal, vertical| {
                let both = horizontal + vertical;
                both - adjustments.ambiguity * horizontal * vertical / (both + TINY)
            });

            if let Some(lattice) = adjustments.shortest_lattice {
                lattice.apply(&mut scores, position);
            }
            if let Some(lattice) = adjustments.next_lattice {
                lattice.apply(&mut scores, position);
            }
            *window_mut(&mut self.scores, position) = scores;
        }
        self.best_score = maximum(&self.scores[grid.positions.clone()]);
    }

    /// How much a ship of `kind` counts. The shorter it is and the more berths it has left, the longer
    /// it will take to find.
    #[inline(always)]
    fn priority(&self, grid: &PaddedGrid, knowledge: &Knowledge<B>, available: B, kind: usize) -> f32 {
        let mut berths = 0;
        for plane in grid.planes(kind) {
            berths += plane.starts_within(&knowledge.geometry, available).count();
        }

        let ships = knowledge.afloat.ships(grid.lengths[kind]);
        let same_length_factor = if ships > 1 { SAME_LENGTH_PRIORITY } else { 1.0 };
        berths as f32 * self.length_priority[kind] * same_length_factor
    }

    /// The `candidates` that have the highest of the latest scores.
    #[inline(always)]
    pub fn best_cells(&mut self, grid: &PaddedGrid, knowledge: &Knowledge<B>, candidates: B) -> B {
        // Berths may run through hits, which then have a score but cannot be fired at.
        if !knowledge.open_hits.is_empty() || knowledge.is_guessing() {
            for hit in knowledge.hits.iter() {
                self.scores[grid.position(hit)] = 0.0;
            }
            self.best_score = maximum(&self.scores[grid.positions.clone()]);
        }

        let threshold = self.best_score * TIE_RATIO;
        let mut best = B::EMPTY;
        for position in grid.positions.clone().step_by(CHUNK) {
            // Collecting the comparisons as bits first lets them be vectorised.
            let mut above_threshold = 0;
            for (offset, &score) in window::<_, CHUNK>(&self.scores, position).iter().enumerate() {
                above_threshold |= u64::from(score > threshold) << offset;
            }
            for offset in u128::from(above_threshold).iter() {
                best |= B::single(grid.cell_at(position + offset.index()));
            }
        }
        best & candidates
    }

    /// How much a shot at `cell`, beside a hit, also does for the hunt: from 0 to 1.
    #[inline(always)]
    pub fn scouting_value(&self, grid: &PaddedGrid, cell: CellIndex) -> f32 {
        if self.best_score == 0.0 {
            return 0.0;
        }
        let relative_score = self.scores[grid.position(cell)] / self.best_score;
        relative_score * (1.0 + SCOUTING_CURVATURE * (relative_score - 1.0))
    }
}

#[derive(Clone, Copy)]
struct LatticeBonus<'a> {
    /// A plane with 1 on the lattice and 0 elsewhere.
    indicator: &'a [f32],
    /// The share by which a score on the lattice grows.
    bonus: f32,
}

impl LatticeBonus<'_> {
    #[inline(always)]
    fn apply(self, scores: &mut [f32; CHUNK], position: usize) {
        combine(scores, window(self.indicator, position), |score, indicator| score * (1.0 + self.bonus * indicator));
    }
}

/// The strength of each adjustment at the present stage of the game.
struct Adjustments<'a> {
    crowding: f32,
    ambiguity: f32,
    shortest_lattice: Option<LatticeBonus<'a>>,
    next_lattice: Option<LatticeBonus<'a>>,
    /// The indicator of `shortest_lattice`, if the shortest ship has length 2.
    checkerboard: Option<&'a [f32]>,
}

impl<'a> Adjustments<'a> {
    #[inline(always)]
    fn new<B: Bits>(knowledge: &Knowledge<B>, available: B, tuning: Tuning, lattices: &'a Lattices<B>) -> Self {
        let Knowledge { geometry, afloat, .. } = knowledge;
        let shortest = afloat.shortest();
        let other_ships = ships_afloat(knowledge).saturating_sub(1);
        let earliness = f32::from(other_ships.min(EARLY_SHIPS)) / f32::from(EARLY_SHIPS);

        let share = if other_ships == 0 && shortest > 2 { LAST_SHIP_LATTICE } else { 1.0 + EARLY_LATTICE * earliness };
        let indicator = lattices.cheapest(geometry, available, shortest);
        let shortest_lattice = indicator.map(|indicator| LatticeBonus { indicator, bonus: tuning.lattice * share });
        let checkerboard = if shortest == 2 { indicator } else { None };

        let mut next_lattice = None;
        if shortest == 2
            && let Some(next_length) = afloat.lengths().nth(1)
            && let Some(indicator) = lattices.cheapest(geometry, available, next_length)
        {
            let share = NEXT_LENGTH_LATTICE * f32::from(afloat.ships(next_length).min(MAX_NEXT_LENGTH_SHIPS));
            next_lattice = Some(LatticeBonus { indicator, bonus: tuning.lattice * share });
        }

        let mut ambiguity = BASE_AMBIGUITY + EARLY_AMBIGUITY * earliness;
        if shortest > 2 {
            ambiguity -= LONG_SHIP_AMBIGUITY;
        }

        let crowding = tuning.crowding * (LATE_CROWDING + earliness);
        Self { crowding, ambiguity, shortest_lattice, next_lattice, checkerboard }
    }

    /// Fills `discounted` with `weights`, lowered for the short berths that lie among likely cells.
    /// `density` is a scratch plane.
    #[inline(always)]
    fn discount_crowded_berths(
        &self,
        grid: &PaddedGrid,
        weights: &[f32],
        factors: &ByKind,
        density: &mut [f32],
        discounted: &mut [f32],
    ) {
        for position in grid.positions.clone().step_by(CHUNK) {
            *window_mut(density, position) = sum_by_cell(grid, weights, factors, &Orientation::BOTH, position);
        }
        let crowding = self.crowding / maximum(&density[grid.positions.clone()]).max(TINY);

        if let Some(checkerboard) = self.checkerboard {
            let indicators = &checkerboard[grid.positions.clone()];
            for (density, indicator) in density[grid.positions.clone()].iter_mut().zip(indicators) {
                *density *= 1.0 - CHECKERBOARD_RELIEF * indicator;
            }
        }

        for kind in grid.kinds() {
            if factors[kind] > 0.0 {
                for &plane in grid.planes(kind) {
                    discount_plane(grid, plane, crowding, density, weights, discounted);
                }
            }
        }
    }
}

/// The crowding discount for the berths of one plane.
#[inline(always)]
fn discount_plane(
    grid: &PaddedGrid,
    plane: BerthPlane,
    crowding: f32,
    density: &[f32],
    weights: &[f32],
    discounted: &mut [f32],
) {
    // This turns a berth's summed density into its mean, in full at length 2 and less for longer ships.
    let share = f32::from(UNCROWDED_LENGTH.saturating_sub(plane.length)) / f32::from(3 * plane.length);

    for position in grid.positions.clone().step_by(CHUNK) {
        let mut chunk = *window(weights, plane.base + position);
        if share > 0.0 {
            let berth_density = sum_by_berth(density, plane, position);
            combine(&mut chunk, &berth_density, |weight, density| weight / (1.0 + crowding * share * density));
        }
        *window_mut(discounted, plane.base + position) = chunk;
    }
}
