//! Chooses a shot from the chances of a [`FollowUp`] and the [`HuntScores`].
//!
//! While a ship that has been hit is likely to be hit again, the shot goes to one of the cells that it may cover. Those
//! with a high hunt score are preferred, even some way from the hit: the hunt would have fired there anyway, so a miss
//! costs little. Otherwise the shot goes to the cell with the highest hunt score.
//!
//! In a volley the chances stay as they were at its start, and the hunt goes on as if the pending shots had missed.

use std::sync::Arc;

use super::berth_weights::BerthWeights;
use super::counting::Counting;
use super::follow_up::FollowUp;
use super::hunt_scores::{HuntScores, UnfoundShips};
use super::last_ship::LastShipPlan;
use super::{AdmiralConfig, Situation};
use crate::game::{Bits, Geometry, HitReport, Rules, Salvo, SunkReport, Touching};
use crate::kernel::{Backend, best_of};
use crate::random::Random;
use crate::strategy::attack::plane_sums::{ByKind, TINY, best_cells, maximum};

/// The hunt waits while some cell is at least this likely to hit a ship again.
const MIN_FOLLOW_UP_CHANCE: f32 = 0.15;
/// The same for a very large volley, with plain hits and with named ones. A name says which ships the hunt may ignore.
const MIN_CHANCE_IN_LARGE_VOLLEY: [f32; 2] = [0.36, 0.65];
/// The same for any volley where ships may not touch. A miss beside a ship is then wasted, since its sinking would show that.
const MIN_CHANCE_WITH_GAPS: [f32; 2] = [0.43, 0.55];
/// An estimate leaves up to this much of a ship unfound when all have been hit.
const NO_SHIP_UNFOUND: f32 = 0.3;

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
    /// The unshot and the pending cells when the chances were worked out, and whether they came from a count.
    chances_for: B,
    is_counted: bool,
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
            chances_for: B::EMPTY,
            is_counted: false,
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
        self.chances_for = B::EMPTY;
    }

    #[inline(always)]
    pub fn best_cells(&mut self, backend: Backend, situation: Situation<B>, random: &mut Random) -> B {
        let config = &*self.config;
        let (grid, knowledge) = (&config.grid, situation.knowledge);

        let pending = knowledge.pending();
        if self.chances_for != knowledge.unshot | pending {
            self.chances_for = knowledge.unshot | pending;
            let situation = Situation { candidates: situation.candidates | pending, ..situation };
            let counted = self.counting.count(backend, config, situation);
            self.is_counted = counted.is_some();
            match counted {
                Some(unfound) => self.follow_up.set(config, situation, &self.counting.of_hit_ships, unfound),
                None => self.follow_up.estimate(config, situation),
            }
        }
        let mut min_chance = MIN_FOLLOW_UP_CHANCE;
        if config.rules.has_salvo() && self.follow_up.highest_chance > 0.0 {
            self.follow_up.rule_out(grid, pending);
            min_chance = min_chance_in_volley(&config.rules, &self.follow_up.unfound);
        }
        let follows_up = self.follow_up.highest_chance >= min_chance;

        if config.has_max_effort
            && !follows_up
            && let Some(cell) = self.last_ship.next_shot(backend, situation, random)
        {
            return B::single(cell);
        }

        // `fast` follows up with the hunt scores from before the hit.
        if config.has_max_effort || !follows_up {
            let (ships, candidates) = (&self.follow_up.unfound, situation.candidates);
            let keeps_apart = self.is_counted || knowledge.is_in_volley();
            let for_unhit = if keeps_apart { knowledge.apart_from_hits(candidates) } else { candidates };
            let sharing_room = if self.is_counted { ships.iter().sum() } else { knowledge.afloat.total() as f32 };
            self.unhit_berths.update(config, Situation { candidates: for_unhit, ..situation }, for_unhit, sharing_room);
            let normalisers = self.unhit_berths.normalisers(grid, &knowledge.geometry, ships);
            let unfound = if self.is_counted && !follows_up {
                // The hunt then also looks for the rest of any ship that may only seem to have sunk.
                let weights = self.counting.of_all_ships(config, &self.unhit_berths, &normalisers, pending);
                UnfoundShips { ships, region: candidates | knowledge.hits, weights, normalisers: [1.0; _] }
            } else {
                UnfoundShips { ships, region: for_unhit, weights: &self.unhit_berths.weights, normalisers }
            };
            self.hunt.update(config, situation, unfound);
        }

        if follows_up {
            self.score_follow_ups(situation);
        }
        let best: B = best_cells(&self.config.grid, if follows_up { &self.scores } else { &self.hunt.scores });
        if best.is_empty() && !pending.is_empty() { self.likeliest_before_volley(situation) } else { best }
    }

    /// The best cells once the pending shots cannot all miss. They go by the chances as they were before the volley.
    #[cold]
    #[inline(never)]
    fn likeliest_before_volley(&mut self, Situation { knowledge, candidates, .. }: Situation<B>) -> B {
        let (grid, geometry) = (&self.config.grid, &knowledge.geometry);
        let region = candidates | knowledge.pending();
        self.scores.fill(0.0);
        for (&length, ships) in grid.lengths.iter().zip(self.follow_up.unfound) {
            let chance = ships / geometry.count_berths(region, length) as f32;
            for cell in geometry.berths_within(region, length).flat_map(|berth| geometry.board.indices_of(berth)) {
                self.scores[grid.position(cell)] += chance;
            }
        }
        best_of(candidates, |cell| self.scores[grid.position(cell)] + self.follow_up.chance_at(grid.position(cell)))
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

/// The larger a volley, the more of its follow-ups are guesses that the next one could spare. But with no ship
/// left to find, any guess is better than a hunting shot.
#[cold]
#[inline(never)]
fn min_chance_in_volley(rules: &Rules, unfound: &ByKind) -> f32 {
    let by_names = usize::from(rules.hits == HitReport::Named);
    let chance = match rules.salvo {
        // Each sinking slows the opponent, so none should wait.
        Salvo::Ships => MIN_FOLLOW_UP_CHANCE,
        Salvo::Shots(_) if rules.touching != Touching::Allowed => MIN_CHANCE_WITH_GAPS[by_names],
        Salvo::Shots(shots) => {
            let blind_share = 1.0 - 1.0 / f32::from(shots);
            let rise = MIN_CHANCE_IN_LARGE_VOLLEY[by_names] - MIN_FOLLOW_UP_CHANCE;
            MIN_FOLLOW_UP_CHANCE + rise * blind_share * blind_share
        }
    };
    let need_to_hunt = (unfound.iter().sum::<f32>() - NO_SHIP_UNFOUND) / (1.0 - NO_SHIP_UNFOUND);
    (chance * need_to_hunt.min(1.0)).max(TINY)
}
