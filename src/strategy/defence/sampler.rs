//! Rejection sampling of whole layouts.
//!
//! In one *try*, every ship draws a berth independently. If two ships clash, the whole try is thrown away, so the
//! order of the ships causes no bias.

use std::sync::Arc;

use super::Placement;
use crate::error::{Error, Result};
use crate::game::{Berth, Bits, Geometry, Layout, Narrow, Rules, Wide};
use crate::random::Random;
use crate::strategy::Preparation;

/// The trial before a run must find `TRIAL_LAYOUTS` layouts within `TRIAL_TRIES` tries.
const TRIAL_LAYOUTS: u64 = 20;
pub(super) const TRIAL_TRIES: u64 = 20_000_000;
/// The limit for one layout. Under rules that pass the trial, no real run reaches it.
const MAX_TRIES: u64 = 200_000_000;

/// A berth that a ship may draw, with its masks.
struct MaskedBerth<B> {
    cells: B,
    /// The ship's cells, and those that the touching rule then closes to other ships.
    exclusion_zone: B,
    berth: Berth,
}

/// One ship's candidates, in the order of [`Rules::berths`]. Ships of equal length share them.
type ShipCandidates<B> = Arc<[MaskedBerth<B>]>;

/// The candidates of every ship, as bitboards of the width that the board needs.
enum FleetCandidates {
    Narrow(Vec<ShipCandidates<Narrow>>),
    Wide(Vec<ShipCandidates<Wide>>),
}

impl FleetCandidates {
    fn new(rules: &Rules) -> Self {
        if rules.board.is_narrow() {
            Self::Narrow(candidates_by_ship(rules))
        } else {
            Self::Wide(candidates_by_ship(rules))
        }
    }
}

fn candidates_by_ship<B: Bits>(rules: &Rules) -> Vec<ShipCandidates<B>> {
    let geometry = Geometry::<B>::new(rules.board);
    let candidate = |berth| {
        let cells = geometry.mask(berth);
        MaskedBerth { cells, exclusion_zone: geometry.exclusion_zone(cells, rules.touching), berth }
    };

    let mut by_ship = Vec::new();
    for equal_ships in rules.fleet().chunk_by(u8::eq) {
        let candidates: ShipCandidates<B> = rules.berths(equal_ships[0]).map(candidate).collect();
        by_ship.extend(std::iter::repeat_n(candidates, equal_ships.len()));
    }
    by_ship
}

/// Makes one try, and returns whether `berths` is now a legal layout.
#[inline(always)]
fn try_once<B: Bits>(
    ships: &[ShipCandidates<B>],
    berths: &mut [Berth],
    choose: &mut impl FnMut(usize, usize) -> usize,
) -> bool {
    let mut excluded = B::EMPTY;
    for (ship, (candidates, berth)) in ships.iter().zip(berths).enumerate() {
        let candidate = &candidates[choose(ship, candidates.len())];
        if candidate.cells.intersects(excluded) {
            return false;
        }
        excluded |= candidate.exclusion_zone;
        *berth = candidate.berth;
    }
    true
}

/// Draws layouts under rules that a trial has shown to leave enough room.
pub(super) struct Sampler {
    candidates: FleetCandidates,
    /// A legal layout, which is used if every try fails.
    fallback: Layout,
    /// The mean number of tries that a uniform layout took in the trial.
    pub tries_per_layout: u64,
}

impl Sampler {
    /// The sampler for the current rules. It fails if the board is too crowded.
    pub fn prepare(preparation: &mut Preparation) -> Result<Arc<Self>> {
        preparation.once("", Self::run_trial)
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
        let mut sampler = Self { candidates: FleetCandidates::new(rules), fallback, tries_per_layout: 0 };

        let mut random = Random::new(0);
        let mut layout = Layout::default();
        let mut tries_left = TRIAL_TRIES;
        for _ in 0..TRIAL_LAYOUTS {
            if !sampler.try_draw(&mut layout, &mut tries_left, |_, berth_count| random.below(berth_count)) {
                let help = "the fleet fits, but fewer than one random try in a million is legal\n\
                            use the defence `sequential`, which places one ship at a time, or a larger board";
                return Err(Error::input(format!("the board is too crowded to sample uniformly: {rules}")).help(help));
            }
        }

        sampler.tries_per_layout = (TRIAL_TRIES - tries_left) / TRIAL_LAYOUTS;
        Ok(Arc::new(sampler))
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
                FleetCandidates::Narrow(ships) => try_once(ships, &mut layout.berths, &mut choose),
                FleetCandidates::Wide(ships) => try_once(ships, &mut layout.berths, &mut choose),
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
        if self.try_draw(layout, &mut tries_left, choose) {
            return Placement::Preferred;
        }
        layout.set(&self.fallback.berths);
        Placement::Fallback
    }

    /// Draws a layout, with every legal one equally likely.
    pub fn draw(&self, random: &mut Random, layout: &mut Layout) -> Placement {
        self.draw_with(layout, |_, berth_count| random.below(berth_count))
    }
}
