//! Drawing whole layouts without bias: every ship takes a berth of its own, and any clash starts
//! all of them again.

use std::sync::Arc;

use super::Placement;
use crate::error::{Error, Result};
use crate::game::{Berth, Bits, Geometry, Layout, Narrow, Rules, Wide};
use crate::random::Random;
use crate::strategy::Preparation;

/// The trial before a run must find this many layouts in this many tries.
const TRIAL_LAYOUTS: u64 = 20;
pub(super) const TRIAL_TRIES: u64 = 20_000_000;
/// With the odds that pass the trial, this many tries in a row do not fail in any real run.
const MAX_TRIES: u64 = 200_000_000;

struct Candidate<B> {
    ship: B,
    claim: B,
    berth: Berth,
}

/// For each ship, its berths in the order of [`Rules::berths`].
enum Candidates {
    Narrow(Vec<Arc<[Candidate<Narrow>]>>),
    Wide(Vec<Arc<[Candidate<Wide>]>>),
}

fn candidates<B: Bits>(rules: &Rules) -> Vec<Arc<[Candidate<B>]>> {
    let geometry = Geometry::<B>::new(rules.board);
    let candidate = |berth| Candidate {
        ship: geometry.mask(berth),
        claim: geometry.exclusion_zone(geometry.mask(berth), rules.touching),
        berth,
    };
    let equal_ships = rules.fleet().chunk_by(u8::eq);
    equal_ships
        .flat_map(|ships| std::iter::repeat_n(rules.berths(ships[0]).map(candidate).collect(), ships.len()))
        .collect()
}

#[inline(always)]
fn attempt<B: Bits>(
    ships: &[Arc<[Candidate<B>]>],
    berths: &mut [Berth],
    choose: &mut impl FnMut(usize, usize) -> usize,
) -> bool {
    let mut claimed = B::EMPTY;
    for (ship, (candidates, berth)) in ships.iter().zip(berths).enumerate() {
        let candidate = &candidates[choose(ship, candidates.len())];
        if candidate.ship.intersects(claimed) {
            return false;
        }
        claimed |= candidate.claim;
        *berth = candidate.berth;
    }
    true
}

/// Draws layouts under rules that are known to leave enough room.
pub(super) struct Sampler {
    candidates: Candidates,
    some_layout: Layout,
    /// About how many tries a uniform layout takes.
    pub tries_per_layout: u64,
}

impl Sampler {
    /// The sampler for the rules at hand, or for them with ships that share no side.
    pub fn prepare(preparation: &mut Preparation, gaps: bool) -> Result<Arc<Self>> {
        let rules = if gaps { preparation.rules.with_gaps() } else { preparation.rules.clone() };
        let given = std::mem::replace(&mut preparation.rules, rules);
        let sampler = preparation.once("", Self::try_out);
        preparation.rules = given;
        sampler
    }

    fn try_out(preparation: &mut Preparation) -> Result<Arc<Self>> {
        let (some_layout, rules) = (preparation.some_layout()?, &preparation.rules);
        let candidates = if rules.board.is_narrow() {
            Candidates::Narrow(candidates(rules))
        } else {
            Candidates::Wide(candidates(rules))
        };
        let sampler = Self { candidates, some_layout, tries_per_layout: 0 };
        let (mut random, mut layout, mut tries) = (Random::fixed(0), Layout::default(), TRIAL_TRIES);
        if (0..TRIAL_LAYOUTS).all(|_| sampler.search(&mut layout, &mut tries, |_, berths| random.below(berths))) {
            return Ok(Arc::new(Self { tries_per_layout: (TRIAL_TRIES - tries) / TRIAL_LAYOUTS, ..sampler }));
        }
        Err(Error::input(format!("the board is too crowded to sample uniformly: {rules}"))
            .help("the fleet fits, but fewer than one random try in a million is legal\nuse the defence `sequential`, which places ship by ship, or a roomier board"))
    }

    /// Looks for a layout while `tries` last. `choose` picks a berth, given the ship and how many it has.
    #[inline(always)]
    pub fn search(&self, layout: &mut Layout, tries: &mut u64, mut choose: impl FnMut(usize, usize) -> usize) -> bool {
        if layout.berths.len() != self.some_layout.berths.len() {
            layout.set(&self.some_layout.berths);
        }
        while *tries > 0 {
            *tries -= 1;
            let is_legal = match &self.candidates {
                Candidates::Narrow(ships) => attempt(ships, &mut layout.berths, &mut choose),
                Candidates::Wide(ships) => attempt(ships, &mut layout.berths, &mut choose),
            };
            if is_legal {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    pub fn draw_by(&self, layout: &mut Layout, choose: impl FnMut(usize, usize) -> usize) -> Placement {
        if self.search(layout, &mut { MAX_TRIES }, choose) {
            return Placement::Preferred;
        }
        layout.set(&self.some_layout.berths);
        Placement::Fallback
    }

    /// Draws a uniform layout.
    pub fn draw(&self, random: &mut Random, layout: &mut Layout) -> Placement {
        self.draw_by(layout, |_, berths| random.below(berths))
    }
}
