//! ripple: every shot sends a wave through a grid of weights.

use super::weights::{CREDIT, gain, hundredths};
use super::{Hunt, Recipe, gunner};
use crate::game::{Bits, Direction, Geometry, Knowledge, Outcome, Spot};
use crate::kernel::{Engine, WEIGHTLESS, padded_weights};
use crate::random::Random;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Entry, Parameter};

pub(super) fn entry() -> Entry {
    let parameters = vec![
        gain("start", 3.0).about("the first weight of the diagonals† that must find the longest ship").reconstructed(),
        Parameter::whole("reach", 5, 0..=25)
            .about("how far a shot is felt; i steps away, it counts reach + 1 - i times†"),
        gain("hit_gain", 1.0).about("what a hit adds").reconstructed(),
        gain("miss_loss", 1.0).about("what a miss takes away").reconstructed(),
    ];
    let about = "fires at the heaviest cell; hits and misses ripple along their row and column";
    super::entry("ripple", about, Defaults::sink("none"), parameters, |settings, preparation| {
        let recipe = Waves {
            start: hundredths(settings, "start"),
            longest: preparation.rules.fleet()[0],
            reach: settings.number("reach") as usize,
            changes: [-hundredths(settings, "miss_loss"), hundredths(settings, "hit_gain")],
        };
        gunner::maker(recipe, settings, preparation)
    })
    .credit(CREDIT)
    .home("spread")
}

struct Waves {
    start: i32,
    longest: u8,
    reach: usize,
    /// After a miss, and after a hit.
    changes: [i32; 2],
}

struct Ripple {
    first_weights: Vec<i32>,
    weights: Vec<i32>,
    changes: [i32; 2],
    /// For each spot, the cells that its wave reaches and how strongly, padded to one length.
    waves: Vec<Vec<(Spot, i32)>>,
}

impl Recipe for Waves {
    type Hunt<E: Engine> = Ripple;

    fn heeds_water(&self) -> bool {
        false
    }

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> Ripple {
        let wave = |centre: Spot| {
            let arm = |direction| {
                let next = move |&spot: &Spot| Some(geometry.neighbour(spot, direction)).filter(|&next| next != spot);
                std::iter::successors(next(&centre), next).zip((1..=self.reach as i32).rev())
            };
            Direction::ALL.into_iter().flat_map(arm).collect::<Vec<_>>()
        };
        let mut waves: Vec<_> = geometry.all.spots().map(wave).collect();
        let longest_wave = waves.iter().map(Vec::len).max().unwrap_or(0);
        for wave in &mut waves {
            // Different spots, so that adding the zeros is not one long chain.
            let padding = geometry.all.spots().take(longest_wave - wave.len());
            wave.extend(padding.map(|spot| (spot, 0)));
        }
        let on_diagonal = geometry.board.cells().map(|cell| cell.row() % self.longest == cell.column() % self.longest);
        let first_weights = padded_weights(on_diagonal.map(|is| if is { self.start } else { 0 }));
        Ripple { weights: first_weights.clone(), first_weights, changes: self.changes, waves }
    }
}

impl<E: Engine> Hunt<E> for Ripple {
    #[inline(always)]
    fn begin(&mut self, _: &mut Random) {
        self.weights.copy_from_slice(&self.first_weights);
    }

    #[inline(always)]
    fn aim(&mut self, engine: E, _: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        engine.heaviest(&self.weights, field)
    }

    #[inline(always)]
    fn observe(&mut self, _: &Knowledge<E::Bits>, spot: Spot, outcome: Outcome) {
        let (weights, change) = (self.weights.as_mut_slice(), self.changes[usize::from(outcome != Outcome::Miss)]);
        weights[spot.index()] = WEIGHTLESS;
        for &(reached, strength) in &self.waves[spot.index()] {
            weights[reached.index()] += strength * change;
        }
    }
}
