//! Chooses a shot from the chances of a [`FollowUp`] and the [`HuntScores`].
//!
//! While a ship that has been hit is likely to be hit again, the shot goes to one of the cells that it may cover. Those
//! with a high hunt score are preferred, even some way from the hit: the hunt would have fired there anyway, so a miss
//! costs little. Otherwise the shot goes to the cell with the highest hunt score.

use std::sync::Arc;

use super::berth_weights::BerthWeights;
use super::counting::Counting;
use super::follow_up::FollowUp;
use super::hunt_scores::{HuntScores, UnfoundShips};
use super::last_ship::LastShipPlan;
use super::{AdmiralConfig, Situation};
use crate::game::{Bits, Geometry, SunkReport, Touching};
use crate::kernel::Backend;
use crate::random::Random;
use crate::strategy::attack::plane_sums::{TINY, best_cells, maximum};

/// The hunt waits while some cell is at least this likely to hit a ship again.
const MIN_FOLLOW_UP_CHANCE: f32 = 0.15;

pub(super) struct Aim<B> {
    pub config: Arc<AdmiralConfig>,
    follow_up: FollowUp<B>,
    hunt: HuntScores<B>,
    /// The berths that cover no hit.
    unhit_berths: BerthWeights<B>,
    counting: Counting<B>,
    last_ship: LastShipPlan<B>,
    /// Scratch space: a plane of the scores of the follow-up shots.
    scores: Vec<f32>,
}

impl<B: Bits> Aim<B> {
    pub fn new(config: Arc<AdmiralConfig>, geometry: &Geometry<B>) -> Self {
        Self {
            follow_up: FollowUp::new(&config),
            hunt: HuntScores::new(&config.grid, geometry),
            unhit_berths: BerthWeights::new(&config),
            counting: Counting::new(&config),
            last_ship: LastShipPlan::NONE,
            scores: config.grid.new_plane(),
            config,
        }
    }

    /// Starts a game.
    pub fn reset(&mut self) {
        self.follow_up.reset();
        self.hunt.reset();
        self.counting.reset();
        self.unhit_berths.reset();
        self.last_ship = LastShipPlan::NONE;
    }

    #[inline(always)]
    pub fn best_cells(&mut self, backend: Backend, situation: Situation<B>, random: &mut Random) -> B {
        let config = &*self.config;
        let (grid, knowledge) = (&config.grid, situation.knowledge);

        let counted = self.counting.count(backend, config, situation);
        match counted {
            Some(unfound) => self.follow_up.set(config, situation, &self.counting.of_hit_ships, unfound),
            None => self.follow_up.estimate(config, situation),
        }
        let follows_up = self.follow_up.highest_chance >= MIN_FOLLOW_UP_CHANCE;

        if config.has_max_effort
            && !follows_up
            && let Some(cell) = self.last_ship.next_shot(backend, situation, random)
        {
            return B::single(cell);
        }

        // `fast` follows up with the hunt scores from before the hit.
        if config.has_max_effort || !follows_up {
            let (ships, candidates) = (&self.follow_up.unfound, situation.candidates);
            let (for_unhit, sharing_room) = match counted {
                Some(_) => (knowledge.apart_from_hits(candidates), ships.iter().sum()),
                None => (candidates, knowledge.afloat.total() as f32),
            };
            self.unhit_berths.update(config, Situation { candidates: for_unhit, ..situation }, for_unhit, sharing_room);
            let normalisers = self.unhit_berths.normalisers(grid, &knowledge.geometry, ships);
            let unfound = if counted.is_some() && !follows_up {
                // The hunt then also looks for the rest of any ship that may only seem to have sunk.
                let weights = self.counting.of_all_ships(config, &self.unhit_berths, &normalisers);
                UnfoundShips { ships, region: candidates | knowledge.hits, weights, normalisers: [1.0; _] }
            } else {
                UnfoundShips { ships, region: for_unhit, weights: &self.unhit_berths.weights, normalisers }
            };
            self.hunt.update(config, situation, unfound);
        }

        if follows_up {
            self.score_follow_ups(situation);
        }
        best_cells(&self.config.grid, if follows_up { &self.scores } else { &self.hunt.scores })
    }

    /// Sets `scores` for the cells that a ship that has been hit may cover.
    #[inline(always)]
    fn score_follow_ups(&mut self, situation: Situation<B>) {
        let config @ AdmiralConfig { grid, urgency, .. } = &*self.config;
        let FollowUp { urgent_chances, highest_chance, unfound, .. } = &self.follow_up;
        let knowledge = situation.knowledge;

        // If ships may not touch, the cells around this one will be known to be water anyway.
        // If sinkings are not announced, the ships that are left to hunt are not known.
        let mut scouting = 0.0;
        if knowledge.touching == Touching::Allowed && knowledge.sunk_report != SunkReport::None {
            let hunt_urgency: f32 = grid.kinds().map(|kind| unfound[kind] * urgency[kind]).sum();
            scouting = config.scouting * hunt_urgency * (1.0 - highest_chance).max(0.0);
        }

        let scale = 1.0 / maximum(&urgent_chances[grid.positions.clone()]).max(TINY);
        let positions = || grid.positions.clone();
        let parts = urgent_chances[positions()].iter().zip(&self.hunt.scores[positions()]);
        let detour = config.detour;
        for (score, (chance, hunt_score)) in self.scores[positions()].iter_mut().zip(parts) {
            let chance = chance * scale;
            *score = f32::from(chance > 0.0) * (chance + scouting * hunt_score * (chance + detour));
        }
    }
}
