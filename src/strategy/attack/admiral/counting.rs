//! The probability of each berth, under rules where ships are far from independent.
//!
//! It comes from the likely [`Explanations`] of the hits, or with `effort=max` from an exact count of layouts.

use super::berth_weights::BerthWeights;
use super::explanations::Explanations;
use super::{AdmiralConfig, Situation};
use crate::game::{Bits, Rules, SunkReport, Touching};
use crate::kernel::Backend;
use crate::strategy::attack::exact::{CountTables, LayoutCounter};
use crate::strategy::attack::plane_sums::{ByKind, sum};

/// The limit on the work of one exact count.
const MAX_WORK: u64 = 400_000;

pub(super) struct Counting<B> {
    /// Each is None where it would add little, or the rules are too large for it.
    counter: Option<LayoutCounter>,
    explanations: Option<Explanations<B>>,
    /// A berth table of the probability of a ship that has been hit.
    pub of_hit_ships: Vec<f32>,
    /// A berth table of the probability of any ship, and whether the last count was exact and has filled it.
    of_all_ships: Vec<f32>,
    is_exact: bool,
}

impl<B: Bits> Counting<B> {
    pub fn new(config: &AdmiralConfig) -> Self {
        let AdmiralConfig { rules: rules @ Rules { sunk, touching, .. }, grid, .. } = config;
        let may_touch = *touching == Touching::Allowed;
        let has_unknown_ships = *sunk == SunkReport::None || (*sunk == SunkReport::Flag && may_touch);
        let counts_exactly = config.has_max_effort && (has_unknown_ships || !may_touch);
        Self {
            counter: counts_exactly.then(|| CountTables::of(rules).map(LayoutCounter::new)).flatten(),
            explanations: has_unknown_ships.then(|| Explanations::new(rules, grid)).flatten(),
            of_hit_ships: grid.new_table(),
            of_all_ships: grid.new_table(),
            is_exact: false,
        }
    }

    /// Starts a game.
    pub fn reset(&mut self) {
        if let Some(explanations) = &mut self.explanations {
            explanations.reset();
        }
    }

    /// Sets `of_hit_ships`, and returns the mean number of ships that have no hit.
    ///
    /// None if a count is not wanted for this shot, or is too much work, or if no layout fits.
    #[inline(always)]
    pub fn count(&mut self, backend: Backend, config: &AdmiralConfig, situation: Situation<B>) -> Option<ByKind> {
        let Situation { knowledge, candidates, learned_prior } = situation;

        // A count takes all layouts to be equally likely. But where no sinking is announced, only a count shows which
        // hits need no follow-up.
        if learned_prior.is_some() && knowledge.sunk_report != SunkReport::None {
            return None;
        }

        self.is_exact =
            self.counter.as_ref().is_some_and(|counter| counter.can_count_within(knowledge, candidates, MAX_WORK));
        if self.is_exact {
            return self.count_exactly(backend, config, situation);
        }
        self.explanations.as_mut()?.chances(&config.grid, knowledge, candidates, &mut self.of_hit_ships)
    }

    #[inline(never)]
    fn count_exactly(&mut self, backend: Backend, config: &AdmiralConfig, situation: Situation<B>) -> Option<ByKind> {
        let (grid, counter) = (&config.grid, self.counter.as_mut()?);
        let layouts = counter.count(backend, situation.knowledge, situation.candidates);
        if layouts == 0 {
            return None;
        }

        let scale = 1.0 / layouts as f32;
        for (probability, &count) in self.of_all_ships.iter_mut().zip(counter.layouts_by_berth()) {
            *probability = count as f32 * scale;
        }
        self.of_hit_ships.copy_from_slice(&self.of_all_ships);
        let mut unfound = ByKind::default();
        for kind in grid.kinds() {
            grid.set_within(&mut self.of_hit_ships, &situation.knowledge.geometry, kind, situation.candidates, 0.0);
            let slots = || grid.kind_slots(kind);
            unfound[kind] = (sum(&self.of_all_ships[slots()]) - sum(&self.of_hit_ships[slots()])).max(0.0);
        }
        Some(unfound)
    }

    /// A berth table of the probability of any ship, by the last count. Unless that was exact, the ships with no hit have
    /// the `unhit` weights times their `normalisers`. The berths over `misses` that the count did not know of have 0.
    #[inline(always)]
    pub fn of_all_ships(
        &mut self,
        config: &AdmiralConfig,
        unhit: &BerthWeights<B>,
        normalisers: &ByKind,
        misses: B,
    ) -> &[f32] {
        if !self.is_exact {
            for kind in config.grid.kinds() {
                let slots = || config.grid.kind_slots(kind);
                let parts = self.of_hit_ships[slots()].iter().zip(&unhit.weights[slots()]);
                for (probability, (hit, weight)) in self.of_all_ships[slots()].iter_mut().zip(parts) {
                    *probability = hit + weight * normalisers[kind];
                }
            }
        }
        config.grid.rule_out(&mut self.of_all_ships, misses);
        &self.of_all_ships
    }
}
