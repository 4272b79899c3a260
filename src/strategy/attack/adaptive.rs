//! `adaptive`: counts live berths as `density` does, and weighs each by where the opponent's ships lay before.
//!
//! With the defence of the same name, it is the plain form of a player that learns on both sides.

use super::{Hunt, HuntConfig};
use crate::game::{Berth, Bits, Board, CellIndex, Geometry, Knowledge, ShipCounts};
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
            counted: if settings.is("by", "cells") { Counted::Cells } else { Counted::Berths },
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

/// The parameter `by`.
#[derive(Clone, Copy)]
enum Counted {
    Cells,
    Berths,
}

#[derive(Clone)]
struct AdaptiveConfig {
    counted: Counted,
    decay: f64,
    prior_games: f64,
    fleet: ShipCounts,
    ship_cells: f64,
}

impl HuntConfig for AdaptiveConfig {
    type Hunt<E: Engine> = Adaptive<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> Adaptive<E::Bits> {
        let board = geometry.board;
        let berths = self.fleet.lengths_longest_first().flat_map(|length| board.berths(length));
        let berths = berths.map(|berth| CountedBerth { berth, cells: geometry.mask(berth), sunk: 0.0, weight: 1.0 });
        Adaptive { config: self.clone(), berths: berths.collect(), hits: vec![0.0; board.size()] }
    }
}

struct CountedBerth<B> {
    berth: Berth,
    cells: B,
    /// How often a ship sank here, after decay.
    sunk: f64,
    /// The berth's count, plus the prior's, over the prior's. It is 1 before any game.
    weight: f64,
}

struct Adaptive<B> {
    config: AdaptiveConfig,
    /// Every berth of every length of the fleet.
    berths: Vec<CountedBerth<B>>,
    /// How often each cell was hit, after decay.
    hits: Vec<f64>,
}

impl<B: Bits> Adaptive<B> {
    fn update_weights(&mut self, board: Board) {
        let AdaptiveConfig { counted, prior_games, fleet, ship_cells, .. } = &self.config;
        for berths in self.berths.chunk_by_mut(|one, other| one.berth.length() == other.berth.length()) {
            let length = berths[0].berth.length();
            let even_count_per_game = match counted {
                Counted::Cells => f64::from(length) * ship_cells / board.size() as f64,
                Counted::Berths => f64::from(fleet.ships(length)) / berths.len() as f64,
            };

            for berth in berths {
                let count = match counted {
                    Counted::Cells => berth.cells.iter().map(|cell| self.hits[cell.index()]).sum(),
                    Counted::Berths => berth.sunk,
                };
                berth.weight = 1.0 + count / (prior_games * even_count_per_game);
            }
        }
    }
}

impl<E: Engine> Hunt<E> for Adaptive<E::Bits> {
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        let board = knowledge.geometry.board;
        let available = candidates | knowledge.open_hits;

        let mut scores = vec![0.0; board.size()];
        for CountedBerth { berth, cells, weight, .. } in &self.berths {
            let ships = knowledge.afloat.ships(berth.length());
            if ships > 0 && cells.is_subset_of(available) {
                for cell in board.indices_of(*berth) {
                    scores[cell.index()] += f64::from(ships) * weight;
                }
            }
        }

        let best_score = candidates.iter().map(|cell| scores[cell.index()]).fold(0.0, f64::max);
        E::Bits::of(candidates.iter().filter(|cell| scores[cell.index()] >= TIE_RATIO * best_score))
    }

    fn forget(&mut self) {
        self.hits.fill(0.0);
        for berth in &mut self.berths {
            berth.sunk = 0.0;
            berth.weight = 1.0;
        }
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>, _: &[CellIndex]) {
        let decay = self.config.decay;
        for (cell, hits) in self.hits.iter_mut().enumerate() {
            *hits = decayed(*hits, decay) + f64::from(knowledge.hits.contains(CellIndex::new(cell)));
        }
        for counted in &mut self.berths {
            let sank_here = knowledge.sinkings.iter().any(|sinking| sinking.berth == Some(counted.berth));
            counted.sunk = decayed(counted.sunk, decay) + f64::from(sank_here);
        }
        self.update_weights(knowledge.geometry.board);
    }
}
