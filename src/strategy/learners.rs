//! A built-in attack that learns, in several matches at once.

use crate::agent::{Agent, DuelResult};
use crate::game::Game;
use crate::random::Random;

/// An attack of its own for each slot that has been used.
pub(super) struct Learners {
    make: Box<dyn Fn() -> Box<dyn Agent> + Send>,
    attacks: Vec<Box<dyn Agent>>,
}

impl Learners {
    pub fn new(make: impl Fn() -> Box<dyn Agent> + Send + 'static) -> Self {
        Self { make: Box::new(make), attacks: Vec::new() }
    }
}

impl Agent for Learners {
    fn begin_match(&mut self, slot: usize) {
        self.attacks.resize_with(self.attacks.len().max(slot + 1), &self.make);
        self.attacks[slot].begin_match(0);
    }

    fn fire_ahead(&mut self, slot: usize, game: &mut Game, random: &Random, max_shots: usize) {
        self.attacks[slot].fire_ahead(0, game, random, max_shots);
    }

    fn end_duel(&mut self, slot: usize, result: &DuelResult) {
        self.attacks[slot].end_duel(0, result);
    }
}
