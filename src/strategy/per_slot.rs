//! A built-in attack in several matches at once, where it learns or must wait for its turns.

use crate::agent::{Agent, DuelResult, ShotRequest};
use crate::game::Game;
use crate::random::Random;

/// An attack of its own for each slot that has been used.
pub(super) struct PerSlot {
    make: Box<dyn Fn() -> Box<dyn Agent> + Send>,
    attacks: Vec<Box<dyn Agent>>,
}

impl PerSlot {
    pub fn new(make: impl Fn() -> Box<dyn Agent> + Send + 'static) -> Self {
        Self { make: Box::new(make), attacks: Vec::new() }
    }
}

impl Agent for PerSlot {
    fn begin_match(&mut self, slot: usize) {
        self.attacks.resize_with(self.attacks.len().max(slot + 1), &self.make);
        self.attacks[slot].begin_match(0);
    }

    fn fire_ahead(&mut self, slot: usize, game: &mut Game, random: &Random, max_shots: usize) {
        self.attacks[slot].fire_ahead(0, game, random, max_shots);
    }

    fn shoot(&mut self, ShotRequest { slots, games, randoms, faults }: ShotRequest) {
        for &slot in slots {
            let (games, randoms) = (&mut games[slot..=slot], &mut randoms[slot..=slot]);
            self.attacks[slot].shoot(ShotRequest { slots: &[0], games, randoms, faults });
        }
    }

    fn end_duel(&mut self, slot: usize, result: &DuelResult) {
        self.attacks[slot].end_duel(0, result);
    }
}
