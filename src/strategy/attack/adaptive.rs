//! `adaptive`: counts live berths as `density` does, and weighs each by where the opponent's ships lay before.
//!
//! With the defence of the same name, it is the plain form of a player that learns on both sides.

use std::sync::Arc;

use super::{Hunt, HuntConfig};
use crate::game::{BerthTable, Bits, CellIndex, Geometry, Knowledge, ShipCounts};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::decay::decayed;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Parameter, StrategyEntry, shot_loop};

/// Scores within this ratio count as equal. Those of symmetric cells differ only by rounding.
const TIE_RATIO: f64 = 1.0 - 1e-9;

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        Parameter::choice("by", "cells", &["cells", "berths"])
            .about("what it counts: the hits on each cell, or the ships sunk on each berth")
            .only_in_matches(),
        Parameter::probability("decay", 0.99).about("the share of those counts kept after each game").only_in_matches(),
        Parameter::number("prior", 10.0, 0.01..=1e6)
            .about("the counts start as if from this many games of evenly spread ships")
            .only_in_matches(),
    ];
    let about = "hunts at the cell that the most live berths cover, weighing each by where the opponent's ships lay";
    super::entry("adaptive", about, Defaults::sink("density"), parameters, |settings, preparation| {
        let config = AdaptiveConfig {
            counts_cells: settings.is("by", "cells"),
            decay: settings.number("decay"),
            prior_games: settings.number("prior"),
            fleet: ShipCounts::of(preparation.rules.fleet()),
            ship_cells: preparation.rules.ship_cells() as f64,
        };
        shot_loop::factory(config, settings, preparation)
    })
    .home_defence("adaptive")
    .remembers(|_| true)
}

#[derive(Clone, Copy)]
struct AdaptiveConfig {
    /// Whether it counts the hits on each cell, rather than the ships sunk on each berth.
    counts_cells: bool,
    decay: f64,
    prior_games: f64,
    fleet: ShipCounts,
    ship_cells: f64,
}

impl HuntConfig for AdaptiveConfig {
    type Hunt<E: Engine> = AdaptiveHunt<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> AdaptiveHunt<E::Bits> {
        let berths_of = |length| {
            let table = BerthTable::of(geometry.board, length);
            let count = table.berths.len();
            LearnedBerths { table, sunk: vec![0.0; count], weights: vec![1.0; count], scores: vec![0.0; count] }
        };
        let lengths = self.fleet.lengths_longest_first().map(berths_of).collect();
        let hits = vec![0.0; geometry.board.size()];
        AdaptiveHunt { config: *self, lengths, cell_scores: hits.clone(), hits }
    }
}

/// What is known of the berths of one length, by their numbers.
struct LearnedBerths<B> {
    table: Arc<BerthTable<B>>,
    /// How often a ship sank there, after decay.
    sunk: Vec<f64>,
    /// The berth's count, plus the prior's, over the prior's. It is 1 before any game.
    weights: Vec<f64>,
    /// For the current shot, the weight times the ships afloat, or 0 if the berth is not live.
    scores: Vec<f64>,
}

struct AdaptiveHunt<B> {
    config: AdaptiveConfig,
    lengths: Vec<LearnedBerths<B>>,
    /// How often each cell was hit, after decay.
    hits: Vec<f64>,
    /// Scratch space: the score of each cell for the current shot.
    cell_scores: Vec<f64>,
}

impl<E: Engine> Hunt<E> for AdaptiveHunt<E::Bits> {
    #[inline(always)]
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        let available = candidates | knowledge.open_hits;
        let cell_scores = self.cell_scores.as_mut_slice();
        cell_scores.fill(0.0);
        for LearnedBerths { table, weights, scores, .. } in &mut self.lengths {
            let ships = f64::from(knowledge.afloat.ships(table.length));
            if ships == 0.0 {
                continue;
            }
            for ((score, weight), cells) in scores.iter_mut().zip(&*weights).zip(table.cells()) {
                *score = ships * weight * f64::from(cells.is_subset_of(available));
            }
            candidates.for_each(|cell| {
                let total = &mut cell_scores[cell.index()];
                *total = table.covering(cell).fold(*total, |sum, number| sum + scores[number]);
            });
        }

        let best_score = cell_scores.iter().copied().fold(0.0, f64::max);
        E::Bits::of(candidates.iter().filter(|cell| cell_scores[cell.index()] >= TIE_RATIO * best_score))
    }

    fn forget(&mut self) {
        self.hits.fill(0.0);
        for berths in &mut self.lengths {
            berths.sunk.fill(0.0);
            berths.weights.fill(1.0);
        }
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>, _: &[CellIndex]) {
        let AdaptiveConfig { counts_cells, decay, prior_games, fleet, ship_cells } = self.config;
        for (cell, hits) in self.hits.iter_mut().enumerate() {
            *hits = decayed(*hits, decay) + f64::from(knowledge.hits.contains(CellIndex::new(cell)));
        }

        for LearnedBerths { table, sunk, weights, .. } in &mut self.lengths {
            let even_count_per_game = if counts_cells {
                f64::from(table.length) * ship_cells / self.hits.len() as f64
            } else {
                f64::from(fleet.ships(table.length)) / table.berths.len() as f64
            };
            for (sunk, weight, &berth, cells) in itertools::izip!(sunk, weights, &table.berths, table.cells()) {
                let sank_here = knowledge.sinkings.iter().any(|sinking| sinking.berth == Some(berth));
                *sunk = decayed(*sunk, decay) + f64::from(sank_here);
                let hits = cells.iter().map(|cell| self.hits[cell.index()]);
                let count = if counts_cells { hits.sum() } else { *sunk };
                *weight = 1.0 + count / (prior_games * even_count_per_game);
            }
        }
    }
}
