//! Rejection sampling of whole layouts.
//!
//! In one *try*, every ship draws a berth independently. If two ships clash, the whole try is thrown away, so the
//! order of the ships causes no bias. Under *tight* rules few tries are legal, so a [`TightSampler`] makes them.

use std::sync::Arc;

use super::candidates::{ShipCandidates, candidates_by_ship, try_once};
use super::tight_sampler::TightSampler;
use crate::agent::Placement;
use crate::error::{Error, Result};
use crate::game::{ByWidth, Layout, Narrow, Rules, Touching, Wide, packing};
use crate::random::Random;
use crate::strategy::Preparation;

/// The trial before a run must find `TRIAL_LAYOUTS` layouts within `TRIAL_TRIES` tries.
const TRIAL_LAYOUTS: u64 = 20;
pub(super) const TRIAL_TRIES: u64 = 20_000_000;
/// The limit for one layout. Under rules that pass the trial, no real run reaches it.
const MAX_TRIES: u64 = 200_000_000;

/// Rules are tight if a layout takes more plain tries than this.
const MAX_PLAIN_TRIES: u64 = 500;
/// The limits on the prefixes of a [`TightSampler`]. Listing them takes about a tenth of a second.
const MAX_NARROW_PREFIXES: u32 = 4_000_000;
const MAX_WIDE_PREFIXES: u32 = 500_000;

/// Whether a [`TightSampler`] draws the uniform layouts of `rules`.
pub(crate) fn is_tight(rules: &Rules) -> bool {
    packing::find_layout(rules).is_ok_and(|layout| Sampler::new(rules, layout).tight.is_some())
}

/// Draws layouts under rules that a trial has shown to leave enough room.
pub(super) struct Sampler {
    candidates: ByWidth<Vec<ShipCandidates<Narrow>>, Vec<ShipCandidates<Wide>>>,
    pub touching: Touching,
    /// It makes the tries for uniform layouts, if the rules are tight.
    tight: Option<ByWidth<TightSampler<Narrow>, TightSampler<Wide>>>,
    /// A legal layout, which is used if every try fails.
    fallback: Layout,
    /// The mean number of tries that a uniform layout took in the trial.
    pub tries_per_layout: u64,
}

impl Sampler {
    /// A sampler that is not yet known to find layouts often enough.
    fn new(rules: &Rules, fallback: Layout) -> Self {
        let candidates = if rules.board.is_narrow() {
            ByWidth::Narrow(candidates_by_ship(rules))
        } else {
            ByWidth::Wide(candidates_by_ship(rules))
        };
        let mut sampler = Self { candidates, touching: rules.touching, tight: None, fallback, tries_per_layout: 0 };
        if sampler.mean_tries(TRIAL_LAYOUTS * MAX_PLAIN_TRIES).is_none() {
            sampler.tight = match sampler.candidates {
                ByWidth::Narrow(_) => TightSampler::new(rules, MAX_NARROW_PREFIXES).map(ByWidth::Narrow),
                ByWidth::Wide(_) => TightSampler::new(rules, MAX_WIDE_PREFIXES).map(ByWidth::Wide),
            };
        }
        sampler
    }

    /// The sampler for the current rules. It fails if the board is too crowded.
    pub fn prepare(preparation: &mut Preparation) -> Result<Arc<Self>> {
        preparation.once_for_placing("", Self::run_trial)
    }

    /// The sampler of the layouts in which no two ships share a side.
    pub fn prepare_apart(preparation: &mut Preparation) -> Result<Arc<Self>> {
        let stricter_rules = preparation.rules.with_gaps();
        let original_rules = std::mem::replace(&mut preparation.rules, stricter_rules);
        let sampler = Self::prepare(preparation);
        preparation.rules = original_rules;
        sampler
    }

    /// Builds a sampler, and checks that it finds layouts often enough.
    fn run_trial(preparation: &mut Preparation) -> Result<Arc<Self>> {
        let fallback = preparation.some_layout()?;
        let rules = &preparation.rules;
        let sampler = Self::new(rules, fallback);

        let Some(tries_per_layout) = sampler.mean_tries(TRIAL_TRIES) else {
            let help = "the fleet fits, but fewer than one random try in a million is legal\n\
                        use the defence `sequential`, which places one ship at a time, or a larger board";
            return Err(Error::input(format!("the board is too crowded to sample uniformly: {rules}")).help(help));
        };
        Ok(Arc::new(Self { tries_per_layout, ..sampler }))
    }

    /// The mean tries for each of [`TRIAL_LAYOUTS`] uniform layouts. None if they need more than `max_tries` in all.
    fn mean_tries(&self, max_tries: u64) -> Option<u64> {
        let mut random = Random::new(0);
        let mut layout = Layout::default();
        let mut tries_left = max_tries;
        let finds_all = (0..TRIAL_LAYOUTS).all(|_| self.try_uniform(&mut layout, &mut tries_left, &mut random));
        finds_all.then(|| (max_tries - tries_left) / TRIAL_LAYOUTS)
    }

    /// [`Self::try_draw`] with every legal layout equally likely.
    #[inline(always)]
    fn try_uniform(&self, layout: &mut Layout, tries_left: &mut u64, random: &mut Random) -> bool {
        let Some(tight) = &self.tight else {
            return self.try_draw(layout, tries_left, |_, berth_count| random.below(berth_count));
        };

        layout.set(&self.fallback.berths);
        match tight {
            ByWidth::Narrow(sampler) => sampler.try_draw(&mut layout.berths, tries_left, random),
            ByWidth::Wide(sampler) => sampler.try_draw(&mut layout.berths, tries_left, random),
        }
    }

    /// Tries until `layout` is legal or `tries_left` runs out, and returns whether it is legal.
    ///
    /// `choose(ship, berth_count)` returns the index of the berth that the ship takes.
    #[inline(always)]
    pub fn try_draw(
        &self,
        layout: &mut Layout,
        tries_left: &mut u64,
        mut choose: impl FnMut(usize, usize) -> usize,
    ) -> bool {
        if layout.berths.len() != self.fallback.berths.len() {
            layout.set(&self.fallback.berths);
        }

        while *tries_left > 0 {
            *tries_left -= 1;
            let is_legal = match &self.candidates {
                ByWidth::Narrow(ships) => try_once(ships, self.touching, &mut layout.berths, &mut choose),
                ByWidth::Wide(ships) => try_once(ships, self.touching, &mut layout.berths, &mut choose),
            };
            if is_legal {
                return true;
            }
        }
        false
    }

    /// Draws a layout whose berths `choose` picks, as in [`Self::try_draw`].
    #[inline(always)]
    pub fn draw_with(&self, layout: &mut Layout, choose: impl FnMut(usize, usize) -> usize) -> Placement {
        let mut tries_left = MAX_TRIES;
        let is_legal = self.try_draw(layout, &mut tries_left, choose);
        self.fall_back_unless(is_legal, layout)
    }

    /// Draws a layout, with every legal one equally likely.
    pub fn draw(&self, random: &mut Random, layout: &mut Layout) -> Placement {
        let mut tries_left = MAX_TRIES;
        // A local copy of the generator can stay in registers.
        let mut own_random = random.clone();
        let is_legal = self.try_uniform(layout, &mut tries_left, &mut own_random);
        *random = own_random;
        self.fall_back_unless(is_legal, layout)
    }

    #[inline(always)]
    fn fall_back_unless(&self, is_legal: bool, layout: &mut Layout) -> Placement {
        if is_legal {
            return Placement::Preferred;
        }
        layout.set(&self.fallback.berths);
        Placement::Fallback
    }
}
