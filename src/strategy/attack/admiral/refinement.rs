//! The slow methods that improve on the heuristic:
//!
//! - hunt scores that are worked out anew for each shot beside a hit;
//! - a planned order of shots for the last ship;
//! - probabilities from an exact count of layouts, under rules where the ships are far from independent.
//!
//! `effort=max` uses all three. If sinkings are not announced, both efforts use the count and nothing else.

use std::sync::Arc;

use super::berth_weights::BerthWeights;
use super::best_cells::BestCells;
use super::heuristic::Heuristic;
use super::last_ship::LastShipPlanner;
use super::sums::{ByKind, TINY};
use super::{Situation, ships_afloat};
use crate::game::{Bits, CellIndex, Rules, SunkReport, Touching};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::Preparation;
use crate::strategy::attack::exact::{CountTables, LayoutCounter};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// With exact probabilities, the hunt waits while a cell beside a hit is at least this likely to hit.
const MIN_FOLLOW_UP_PROBABILITY: f32 = 0.25;
/// The hunt cares this much less about a ship that is certainly the one being sunk.
const HIT_SHIP_DISCOUNT: f32 = 0.5;

/// The parameter `effort`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    Fast,
    Max,
}

impl Effort {
    /// The limit on the work of counting layouts for one shot.
    fn max_count_work(self) -> u64 {
        match self {
            Self::Fast => 20_000,
            Self::Max => 400_000,
        }
    }
}

pub(super) struct RefinementConfig {
    effort: Effort,
    /// `None` if counting would add little under these rules, or they are too large to count.
    count_tables: Option<Arc<CountTables>>,
}

impl RefinementConfig {
    /// Returns `None` if the heuristic plays alone.
    pub fn prepare(effort: Effort, preparation: &mut Preparation) -> Option<Self> {
        let Rules { sunk, touching, .. } = preparation.rules;

        // If sinkings are not announced, only a count shows which hits need no follow-up.
        if effort == Effort::Fast && sunk != SunkReport::None {
            return None;
        }

        let counting_helps = matches!(sunk, SunkReport::None | SunkReport::Flag) || touching != Touching::Allowed;
        let count_tables = if counting_helps { CountTables::prepare(preparation) } else { None };
        Some(Self { effort, count_tables })
    }
}

/// The planned shots for the last ship, which hold until one of them hits.
struct PlannedShots<B> {
    /// The hits at the time of planning.
    hits: B,
    /// The shots that remain, the next one last. There are none if no plan could be made.
    shots: Vec<CellIndex>,
}

pub(super) struct Refinement<B> {
    effort: Effort,
    /// The weights of the berths that cover no hit.
    unhit_berths: BerthWeights<B>,
    counter: Option<LayoutCounter>,
    /// A berth table of the latest count times the prior.
    counted_weights: Vec<f32>,
    plan: Option<PlannedShots<B>>,
}

impl<B: Bits> Refinement<B> {
    pub fn new(grid: &PaddedGrid, config: &RefinementConfig) -> Self {
        Self {
            effort: config.effort,
            unhit_berths: BerthWeights::new(grid),
            counter: config.count_tables.clone().map(LayoutCounter::new),
            counted_weights: grid.new_table(),
            plan: None,
        }
    }

    /// Starts a game.
    pub fn reset(&mut self) {
        self.unhit_berths.reset();
        self.plan = None;
    }

    /// The best cells, or `None` to leave the choice to the heuristic.
    #[inline(never)]
    pub fn best_cells<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        heuristic: &mut Heuristic<B>,
        situation: Situation<B>,
        random: &mut Random,
    ) -> Option<B> {
        if situation.knowledge.sunk_report == SunkReport::None {
            return self.best_cells_by_count(engine, heuristic, situation);
        }

        let is_last_ship = ships_afloat(situation.knowledge) == 1;
        if !is_last_ship && situation.candidates_beside_hits().count() > 1 {
            engine.enter(
                #[inline(always)]
                || self.refresh_hunt_scores(heuristic, situation),
            );
        }

        // Plans and counts assume that all layouts are equally likely.
        if situation.learned_prior.is_some() {
            return None;
        }

        if is_last_ship
            && situation.knowledge.open_hits.is_empty()
            && let Some(cell) = self.next_planned_shot(engine, situation, random)
        {
            return Some(B::single(cell));
        }
        self.best_cells_by_count(engine, heuristic, situation)
    }

    /// Scores the cells for the hunt that will resume once the ship that was hit has sunk.
    #[inline(always)]
    fn refresh_hunt_scores(&mut self, heuristic: &mut Heuristic<B>, situation: Situation<B>) {
        let Heuristic { config, berths, scorer, hit_odds } = heuristic;
        let knowledge = situation.knowledge;
        let grid = &config.grid;
        let prior = situation.prior(config);

        // Estimate which kind of ship was hit.
        berths.update(grid, prior, knowledge, situation.available());
        hit_odds.update(grid, knowledge, prior.contact_factor);
        let normalisers = berths.normalisers(grid, knowledge);
        let mut odds_by_kind = ByKind::default();
        for cell in situation.candidates_beside_hits().iter() {
            hit_odds.for_each_term(grid, berths, &normalisers, cell, |kind, term| odds_by_kind[kind] += term);
        }
        let total_odds = odds_by_kind.iter().sum::<f32>().max(TINY);

        // The likelier a kind is to be that ship, the less the hunt looks for it elsewhere.
        self.unhit_berths.update(grid, prior, knowledge, situation.candidates);
        let mut normalisers = self.unhit_berths.normalisers(grid, knowledge);
        for (kind, &length) in grid.lengths.iter().enumerate() {
            let ships = f32::from(knowledge.afloat.ships(length).max(1));
            normalisers[kind] *= 1.0 - HIT_SHIP_DISCOUNT * odds_by_kind[kind] / total_odds / ships;
        }
        scorer.score_cells(grid, knowledge, situation.candidates, &self.unhit_berths.weights, normalisers);
    }

    /// The next shot of the plan for the last ship, which is made first if need be.
    fn next_planned_shot<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        situation: Situation<B>,
        random: &mut Random,
    ) -> Option<CellIndex> {
        let knowledge = situation.knowledge;
        self.plan.take_if(|plan| plan.hits != knowledge.hits);
        let plan = self.plan.get_or_insert_with(|| {
            let shots =
                match LastShipPlanner::new(&knowledge.geometry, situation.candidates, knowledge.afloat.shortest()) {
                    Some(planner) => engine.enter(
                        #[inline(always)]
                        || planner.plan(random),
                    ),
                    None => Vec::new(),
                };
            PlannedShots { hits: knowledge.hits, shots }
        });

        while let Some(cell) = plan.shots.pop() {
            if situation.candidates.contains(cell) {
                return Some(cell);
            }
        }
        None
    }

    /// The best cells by an exact count, or `None` if that is too much work or no layout fits.
    fn best_cells_by_count<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        heuristic: &mut Heuristic<B>,
        situation: Situation<B>,
    ) -> Option<B> {
        let Situation { knowledge, candidates, .. } = situation;
        let counter = self.counter.as_mut()?;
        if !counter.can_count_within(knowledge, candidates, self.effort.max_count_work()) {
            return None;
        }
        let layouts = counter.count(engine, knowledge, candidates);
        if layouts == 0 {
            return None;
        }
        let normaliser = 1.0 / layouts as f32;

        // Follow up the hits that may belong to a ship afloat, if a cell beside them is likely enough.
        let grid = &heuristic.config.grid;
        let scouting_bonus = heuristic.scouting_bonus(knowledge);
        let unresolved_hits = if knowledge.is_guessing() { knowledge.hits } else { knowledge.open_hits };
        let mut best = BestCells::EMPTY;
        let mut highest_probability = 0.0;
        for cell in (knowledge.geometry.sides(unresolved_hits) & candidates).iter() {
            let probability = counter.layouts_covering(cell) as f32 * normaliser;
            best.offer(cell, probability * (1.0 + scouting_bonus * heuristic.scorer.scouting_value(grid, cell)));
            highest_probability = probability.max(highest_probability);
        }
        if highest_probability >= MIN_FOLLOW_UP_PROBABILITY {
            return Some(best.cells);
        }

        // Otherwise hunt, with the counts as the berths' weights.
        let counts = counter.layouts_by_berth();
        let prior = &situation.prior(&heuristic.config).weights;
        for ((weight, &count), prior) in self.counted_weights.iter_mut().zip(counts).zip(prior) {
            *weight = count as f32 * prior;
        }
        let available = candidates | unresolved_hits;
        heuristic.scorer.score_cells(grid, knowledge, available, &self.counted_weights, [normaliser; _]);
        Some(heuristic.scorer.best_cells(grid, knowledge, candidates))
    }
}
