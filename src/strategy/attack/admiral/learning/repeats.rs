//! Recognises a layout that the opponent has used before.
//!
//! The prior that a game repeats a stored layout comes from how often games have done so. Each shot that
//! agrees with the layout raises its odds, and one that disagrees rules it out. Once the stored layouts
//! make some cell likely enough to hit, that cell is the shot.

use crate::game::{Bits, Knowledge, Rules};
use crate::strategy::attack::padded_grid::PaddedGrid;
use crate::strategy::attack::plane_sums::{best_cells, maximum};

const MAX_STORED_LAYOUTS: usize = 256;
/// If the ships' numbers of berths multiply to less than this, layouts recur by chance.
const MIN_POSSIBLE_LAYOUTS: f64 = 1e6;

/// The rates of repeats are moving averages over about this many games.
const RATE_WINDOW: f32 = 40.0;
/// A lower rate counts as zero, which spares the search of the stored layouts.
const MIN_RATE: f32 = 1e-3;
/// A new layout keeps at least this prior probability.
const MIN_NEW_LAYOUT_PRIOR: f32 = 0.01;

/// How much likelier a predicted hit is in a repeat than by chance.
const HIT_LIKELIHOOD_RATIO: f32 = 2.5;
/// How much likelier a predicted miss is in a repeat than by chance.
const MISS_LIKELIHOOD_RATIO: f32 = 1.2;
/// Further predicted hits, or misses, add nothing. That keeps the powers of the ratios finite.
const MAX_PREDICTED_CELLS: usize = 40;

/// The probability of a hit that the stored layouts must give a cell while no hit is being followed up.
const MIN_PROBABILITY_HUNTING: f32 = 0.25;
/// The same while a hit is being followed up, when the usual shot is better.
const MIN_PROBABILITY_SINKING: f32 = 0.5;

/// As much of a layout as the shots have shown.
#[derive(Clone, Copy)]
struct PartialLayout<B> {
    ships: B,
    water: B,
    /// The number of games in which it was seen.
    games: f32,
}

impl<B: Bits> PartialLayout<B> {
    fn of(knowledge: &Knowledge<B>) -> Self {
        let water = knowledge.geometry.all & !(knowledge.free | knowledge.pending() | knowledge.hits);
        Self { ships: knowledge.hits, water, games: 1.0 }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        !self.ships.intersects(other.water) && !self.water.intersects(other.ships)
    }
}

pub(super) struct RepeatDetector<B> {
    /// The most recently seen comes last.
    layouts: Vec<PartialLayout<B>>,
    /// The number of cells that the fleet covers.
    ship_cells: usize,
    /// The number of games that the rates are over.
    games: f32,
    /// How often a game had the layout of the game before.
    previous_rate: f32,
    /// How often a game had an older layout.
    older_rate: f32,
}

impl<B: Bits> RepeatDetector<B> {
    /// Returns `None` if the rules allow so few layouts that a repeat means nothing.
    pub fn new(rules: &Rules) -> Option<Self> {
        let possible_layouts: f64 = rules.fleet().iter().map(|&length| rules.berths(length).count() as f64).product();
        if possible_layouts < MIN_POSSIBLE_LAYOUTS {
            return None;
        }
        Some(Self {
            layouts: Vec::new(),
            ship_cells: rules.ship_cells(),
            games: 0.0,
            previous_rate: 0.0,
            older_rate: 0.0,
        })
    }

    /// Stores the layout of a game that has ended, and updates the rates.
    pub fn learn(&mut self, knowledge: &Knowledge<B>) {
        let mut layout = PartialLayout::of(knowledge);
        let repeated = self.layouts.iter().rposition(|stored| self.are_the_same(stored, &layout));

        let repeats_previous = repeated.is_some_and(|index| index + 1 == self.layouts.len());
        let repeats_older = repeated.is_some() && !repeats_previous;
        self.games = (self.games + 1.0).min(RATE_WINDOW);
        self.previous_rate = updated_rate(self.previous_rate, f32::from(repeats_previous), self.games);
        self.older_rate = updated_rate(self.older_rate, f32::from(repeats_older), self.games);

        if let Some(index) = repeated {
            let stored = self.layouts.remove(index);
            layout.ships |= stored.ships;
            layout.water |= stored.water;
            layout.games += stored.games;
        } else if self.layouts.len() == MAX_STORED_LAYOUTS {
            self.layouts.remove(0);
        }

        if layout.ships.count() == self.ship_cells {
            layout.water = knowledge.geometry.all & !layout.ships;
        }
        self.layouts.push(layout);
    }

    /// Two layouts count as one if they agree, and share at least two thirds of the fleet's cells.
    fn are_the_same(&self, one: &PartialLayout<B>, other: &PartialLayout<B>) -> bool {
        one.agrees_with(other) && 3 * (one.ships & other.ships).count() >= 2 * self.ship_cells
    }

    /// The cells to fire at, if this game is likely enough to be a repeat.
    pub fn best_cells(&self, grid: &PaddedGrid, knowledge: &Knowledge<B>, candidates: B) -> Option<B> {
        if self.previous_rate + self.older_rate == 0.0 {
            return None;
        }

        // A weight is an unnormalised posterior. The total starts with that of a new layout.
        let current = PartialLayout::of(knowledge);
        let stored_games: f32 = self.layouts.iter().map(|stored| stored.games).sum();
        let mut total_weight = (1.0 - self.previous_rate - self.older_rate).max(MIN_NEW_LAYOUT_PRIOR);
        let mut weight_by_cell = grid.new_plane::<f32>();
        for (age, stored) in self.layouts.iter().rev().enumerate() {
            if !stored.agrees_with(&current) {
                continue;
            }

            let mut prior = self.older_rate * stored.games / stored_games;
            if age == 0 {
                prior += self.previous_rate;
            }
            let hits = (stored.ships & current.ships).count().min(MAX_PREDICTED_CELLS);
            let misses = (stored.water & current.water).count().min(MAX_PREDICTED_CELLS);
            let weight = prior * power(HIT_LIKELIHOOD_RATIO, hits) * power(MISS_LIKELIHOOD_RATIO, misses);

            total_weight += weight;
            for cell in (stored.ships & candidates).iter() {
                weight_by_cell[grid.position(cell)] += weight;
            }
        }

        let is_hunting = knowledge.beside_open_hits().is_empty();
        let min_probability = if is_hunting { MIN_PROBABILITY_HUNTING } else { MIN_PROBABILITY_SINKING };
        (maximum(&weight_by_cell) > total_weight * min_probability).then(|| best_cells(grid, &weight_by_cell))
    }
}

/// A moving average over `games`, after one more `observation`.
fn updated_rate(rate: f32, observation: f32, games: f32) -> f32 {
    let rate = rate + (observation - rate) / games;
    if rate < MIN_RATE { 0.0 } else { rate }
}

/// `base` to the power of `exponent`. Unlike `powi`, this rounds alike on every platform.
fn power(base: f32, exponent: usize) -> f32 {
    (0..exponent).fold(1.0, |product, _| product * base)
}
