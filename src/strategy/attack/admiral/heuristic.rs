//! Chooses a shot quickly, by treating the ships as independent of each other.
//!
//! Beside an open hit, it takes the cell that is likeliest to hit again, with a bonus for a cell that
//! the hunt would want anyway. Otherwise it takes the cell with the highest hunt score.

use std::sync::Arc;

use super::berth_weights::BerthWeights;
use super::best_cells::BestCells;
use super::cell_scorer::CellScorer;
use super::hit_odds::HitOdds;
use super::{AdmiralConfig, Situation, ships_afloat};
use crate::game::{Bits, Geometry, Knowledge, SunkReport, Touching};

/// The share of the scouting bonus that applies when the hunt scores are stale.
const STALE_SCOUTING_SHARE: f32 = 0.2;
/// The scouting bonus grows with the number of other ships afloat, up to this many.
const MAX_SCOUTED_SHIPS: u8 = 4;

/// How recent the hunt scores are while a ship is being sunk.
#[derive(Clone, Copy)]
pub(super) enum HuntScores {
    /// They were worked out for this shot.
    Fresh,
    /// They date from before the ship was hit.
    Stale,
}

pub(super) struct Heuristic<B> {
    pub config: Arc<AdmiralConfig>,
    pub berths: BerthWeights<B>,
    pub scorer: CellScorer<B>,
    pub hit_odds: HitOdds<B>,
}

impl<B: Bits> Heuristic<B> {
    pub fn new(config: Arc<AdmiralConfig>, geometry: &Geometry<B>) -> Self {
        Self {
            berths: BerthWeights::new(&config.grid),
            scorer: CellScorer::new(&config.grid, geometry, config.tuning),
            hit_odds: HitOdds::new(&config.grid),
            config,
        }
    }

    /// Starts a game.
    pub fn reset(&mut self) {
        self.berths.reset();
        self.scorer.reset();
    }

    #[inline(always)]
    pub fn best_cells(&mut self, situation: Situation<B>, hunt_scores: HuntScores) -> B {
        let knowledge = situation.knowledge;
        let grid = &self.config.grid;
        let prior = situation.prior(&self.config);
        let available = situation.available();
        self.berths.update(grid, prior, knowledge, available);
        let normalisers = self.berths.normalisers(grid, knowledge);

        let beside_hits = situation.candidates_beside_hits();
        if !beside_hits.is_empty() {
            self.hit_odds.update(grid, knowledge, prior.contact_factor);
            let scouting_bonus = match hunt_scores {
                HuntScores::Fresh => self.scouting_bonus(knowledge),
                HuntScores::Stale => STALE_SCOUTING_SHARE * self.scouting_bonus(knowledge),
            };

            let mut best = BestCells::EMPTY;
            for cell in beside_hits.iter() {
                let mut odds = 0.0;
                self.hit_odds.for_each_term(grid, &self.berths, &normalisers, cell, |_, term| odds += term);
                best.offer(cell, odds * (1.0 + scouting_bonus * self.scorer.scouting_value(grid, cell)));
            }
            if best.score > 0.0 {
                return best.cells;
            }
        }

        self.scorer.score_cells(grid, knowledge, available, &self.berths.weights, normalisers);
        self.scorer.best_cells(grid, knowledge, situation.candidates)
    }

    /// The share by which a cell beside a hit gains if it is also the hunt's best cell.
    #[inline(always)]
    pub fn scouting_bonus(&self, knowledge: &Knowledge<B>) -> f32 {
        // If sinkings are not announced, the number of ships left to hunt is unknown.
        // If ships may not touch, the cells beside this one will be known to be water anyway.
        let is_useful = knowledge.sunk_report != SunkReport::None && knowledge.touching == Touching::Allowed;
        let other_ships = if is_useful { ships_afloat(knowledge).saturating_sub(1) } else { 0 };
        self.config.tuning.scouting * f32::from(other_ships.min(MAX_SCOUTED_SHIPS))
    }
}
