//! `adaptive`: counts live berths as `density` does, and weighs each by where the opponent's ships lay before.
//!
//! With the defence of the same name, it is the plain form of a player that learns on both sides.

use std::sync::Arc;

use super::berth_count::{BerthCountConfig, BerthCountHunt};
use super::padded_grid::PaddedGrid;
use super::plane_sums::{ByKind, best_cells, count_by_kind, sum_by_berth, sum_by_cell};
use super::{Hunt, HuntConfig};
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Outcome, ShipCounts};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::decay::decayed;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Parameter, StrategyEntry, shot_loop};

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
        let (rules, counts_cells) = (&preparation.rules, settings.is("by", "cells"));
        let grid = PaddedGrid::new(rules);
        let mut weight_per_count = grid.table_of_ones();
        for (kind, &length) in grid.lengths.iter().enumerate() {
            let even_count_per_game = if counts_cells {
                f64::from(length) * rules.ship_cells() as f64 / rules.board.size() as f64
            } else {
                f64::from(ShipCounts::of(rules.fleet()).ships(length)) / rules.berths(length).count() as f64
            };
            for weight in &mut weight_per_count[grid.kind_slots(kind)] {
                *weight /= settings.number("prior") * even_count_per_game;
            }
        }
        let config = AdaptiveConfig { grid, counts_cells, decay: settings.number("decay"), weight_per_count };
        shot_loop::factory(Arc::new(config), settings, preparation)
    })
    .home_defence("adaptive")
    .remembers(|_| true)
}

struct AdaptiveConfig {
    grid: PaddedGrid,
    /// Whether it counts the hits on each cell, rather than the ships sunk on each berth.
    counts_cells: bool,
    decay: f64,
    /// A berth table of 1 over the prior's count. It has 0 in the padding.
    weight_per_count: Vec<f64>,
}

impl HuntConfig for Arc<AdaptiveConfig> {
    type Hunt<E: Engine> = AdaptiveHunt<E>;

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> AdaptiveHunt<E> {
        AdaptiveHunt {
            config: self.clone(),
            density: BerthCountConfig::EVERY_SHIP.build(engine, geometry),
            has_learned: false,
            hits: self.grid.new_plane(),
            counts: self.grid.new_table(),
            weights: self.grid.new_table(),
            available: E::Bits::EMPTY,
            scores: self.grid.new_plane(),
            ships: ByKind::default(),
            afloat_version: 0,
        }
    }
}

struct AdaptiveHunt<E: Engine> {
    config: Arc<AdaptiveConfig>,
    /// Until it has learned from a game, all berths weigh the same, and this hunt finds the same cells faster.
    density: BerthCountHunt<E>,
    has_learned: bool,
    /// A plane of how often each cell was hit, and a berth table of each berth's count. Both are after decay.
    hits: Vec<f64>,
    counts: Vec<f64>,
    /// A berth table of each count, plus the prior's, over the prior's. It has 0 for a berth outside `available`.
    weights: Vec<f64>,
    available: E::Bits,
    /// A plane of the sums of those weights for the ships afloat, those ships, and their [`Knowledge::afloat_version`].
    scores: Vec<f64>,
    ships: ByKind<f64>,
    afloat_version: u64,
}

/// Takes the `weights` of the berths through `position` from the `scores` of their other cells.
#[inline(always)]
fn subtract_berths_through(
    grid: &PaddedGrid,
    position: usize,
    ships: &ByKind<f64>,
    weights: &[f64],
    scores: &mut [f64],
) {
    for kind in grid.kinds() {
        for plane in grid.planes(kind) {
            // A cell loses the berths that reach at least as far as it, back or forward.
            let (last, slot) = (usize::from(plane.length) - 1, plane.base + position);
            let (mut back, mut forward) = (0.0, 0.0);
            for steps in (1..=last).rev() {
                back += weights[slot - steps * plane.step];
                forward += weights[slot - (last - steps) * plane.step];
                scores[position - steps * plane.step] -= back * ships[kind];
                scores[position + steps * plane.step] -= forward * ships[kind];
            }
        }
    }
}

impl<E: Engine> Hunt<E> for AdaptiveHunt<E> {
    #[inline(always)]
    fn begin(&mut self, _: &mut Random) {
        self.available = E::Bits::EMPTY;
    }

    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, random: &mut Random) -> E::Bits {
        if !self.has_learned {
            return self.density.aim(engine, knowledge, candidates, random);
        }

        let AdaptiveConfig { grid, weight_per_count, .. } = &*self.config;

        // Cells come back in a new game, and when an assumption is withdrawn.
        let available = candidates | knowledge.open_hits;
        let has_regained_cells = !available.is_subset_of(self.available);
        if has_regained_cells {
            for ((weight, count), &per_count) in self.weights.iter_mut().zip(&self.counts).zip(weight_per_count) {
                *weight = if per_count > 0.0 { 1.0 + count * per_count } else { 0.0 };
            }
            self.available = knowledge.geometry.all;
        }

        // Between sinkings, it is quicker to subtract the berths that are lost than to add up the others.
        let ruled_out = self.available & !available;
        if has_regained_cells || self.afloat_version != knowledge.afloat_version {
            grid.rule_out(&mut self.weights, ruled_out);
            count_by_kind(grid, &knowledge.afloat, &mut self.ships);
            sum_by_cell(grid, &self.weights, &self.ships, &mut self.scores);
        } else {
            for cell in ruled_out.iter() {
                subtract_berths_through(grid, grid.position(cell), &self.ships, &self.weights, &mut self.scores);
                grid.rule_out(&mut self.weights, E::Bits::single(cell));
            }
        }
        (self.available, self.afloat_version) = (available, knowledge.afloat_version);

        for cell in (ruled_out | knowledge.open_hits).iter() {
            self.scores[grid.position(cell)] = 0.0;
        }
        best_cells::<E::Bits, _>(grid, &self.scores) & candidates
    }

    #[inline(always)]
    fn still_best(&self, knowledge: &Knowledge<E::Bits>, others: E::Bits, miss: CellIndex) -> E::Bits {
        if self.has_learned { E::Bits::EMPTY } else { self.density.still_best(knowledge, others, miss) }
    }

    #[inline(always)]
    fn begin_volley(&mut self, knowledge: &Knowledge<E::Bits>) {
        if !self.has_learned {
            self.density.begin_volley(knowledge);
        }
    }

    #[inline(always)]
    fn end_volley(&mut self) {
        if !self.has_learned {
            self.density.end_volley();
        }
    }

    #[inline(always)]
    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, cell: CellIndex, outcome: Outcome) {
        if !self.has_learned {
            self.density.observe(knowledge, cell, outcome);
        }
    }

    fn forget(&mut self) {
        if std::mem::take(&mut self.has_learned) {
            self.hits.fill(0.0);
            self.counts.fill(0.0);
        }
    }

    #[inline(always)]
    fn learn(&mut self, knowledge: &Knowledge<E::Bits>, _: &[CellIndex]) {
        let AdaptiveConfig { ref grid, counts_cells, decay, .. } = *self.config;
        self.has_learned = true;
        for count in if counts_cells { &mut self.hits } else { &mut self.counts } {
            *count = decayed(*count, decay);
        }

        if counts_cells {
            for hit in knowledge.hits.iter() {
                self.hits[grid.position(hit)] += 1.0;
            }
            sum_by_berth(grid, &self.hits, &mut self.counts);
        } else {
            for berth in knowledge.sinkings.iter().filter_map(|sinking| sinking.berth) {
                self.counts[grid.slot(berth)] += 1.0;
            }
        }
    }
}
