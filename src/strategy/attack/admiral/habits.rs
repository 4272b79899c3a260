//! Trusts each guess about an opponent as far as it has predicted the ships that were found.
//!
//! Trust is a Bayesian posterior. A little of it returns to every guess after each game, so that
//! a change of habit is noticed (the fixed share of Herbster and Warmuth).

use super::chart::Prior;
use super::forecasts::{Forecasts, GUESSES};
use super::planes::dot;
use crate::game::{Berth, Bits, CellIndex, Knowledge, Touching};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// The guesses at [`Prior::contact`]. The first is that of no habit.
const CONTACTS: [f32; 4] = [1.0, 0.02, 0.4, 2.5];
/// The trust in "no habit" at the start, and the least with which all other guesses are ignored.
const FIRST_DOUBT: f64 = 0.9;
const CLEAR_DOUBT: f64 = 0.8;
/// The share of trust that goes back to the start after each game.
const SHARE: f64 = 0.005;
/// What each open hit multiplies the odds of a berth by, for a ship that did not sink.
const HIT_ODDS: f32 = 8.0;

/// The posterior over `N` guesses, of which the first is that there is no habit.
struct Trust<const N: usize>([f64; N]);

impl<const N: usize> Trust<N> {
    fn new() -> Self {
        Self(std::array::from_fn(|guess| if guess == 0 { FIRST_DOUBT } else { (1.0 - FIRST_DOUBT) / (N - 1) as f64 }))
    }

    fn weigh(&mut self, likelihoods: [f32; N]) {
        let posterior: [f64; N] = std::array::from_fn(|guess| self.0[guess] * f64::from(likelihoods[guess]));
        let sum: f64 = posterior.iter().sum();
        if sum.is_normal() {
            self.0 = posterior.map(|trust| trust / sum);
        }
    }

    fn relax(&mut self) {
        self.0.iter_mut().zip(Self::new().0).for_each(|(trust, first)| *trust += SHARE * (first - *trust));
    }

    fn sees_a_habit(&self) -> bool {
        self.0[0] < CLEAR_DOUBT
    }
}

pub(super) struct Habits {
    forecasts: Forecasts,
    in_berths: Trust<GUESSES>,
    in_contact: Trust<{ CONTACTS.len() }>,
    prior: Prior,
}

/// What a game showed of one ship, as tables of berths.
struct Evidence {
    /// 1 where the other sunk ships left it room, and where it would also touch none of them.
    possible: Vec<f32>,
    apart: Vec<f32>,
    /// How well each berth fits the shots.
    fit: Vec<f32>,
}

impl Evidence {
    /// Fills in the slots of `kind`, for a ship that sank in `berth` or else is afloat.
    fn gather<B: Bits>(&mut self, frame: &PaddedGrid, knowledge: &Knowledge<B>, kind: usize, berth: Option<Berth>) {
        let geometry = &knowledge.geometry;
        let others = knowledge.sunk_cells() & !berth.map_or(B::EMPTY, |berth| geometry.mask(berth));
        for (table, touching) in [(&mut self.possible, knowledge.touching), (&mut self.apart, Touching::Corners)] {
            table[frame.slots_of(kind)].fill(0.0);
            let room = geometry.all & !geometry.exclusion_zone(others, touching.max(knowledge.touching));
            frame.slots_within(geometry, room, kind).for_each(|slot| table[slot] = 1.0);
        }
        self.fit[frame.slots_of(kind)].fill(0.0);
        match berth {
            Some(berth) => self.fit[frame.slot(berth)] = 1.0,
            None => {
                for berth in geometry.berths_within(knowledge.free | knowledge.open_hits, frame.lengths[kind]) {
                    let hits = (geometry.mask(berth) & knowledge.open_hits).count();
                    self.fit[frame.slot(berth)] = (0..hits).fold(1.0, |odds, _| odds * HIT_ODDS);
                }
            }
        }
    }
}

impl Habits {
    pub fn new(frame: &PaddedGrid, even: &Prior) -> Self {
        let forecasts = Forecasts::new(frame, &even.weights);
        Self { forecasts, in_berths: Trust::new(), in_contact: Trust::new(), prior: even.clone() }
    }

    /// What to expect of the next game, if that is anything but even odds.
    #[inline(always)]
    pub fn prior(&self) -> Option<&Prior> {
        (self.in_berths.sees_a_habit() || self.in_contact.sees_a_habit()).then_some(&self.prior)
    }

    pub fn learn<B: Bits>(&mut self, frame: &PaddedGrid, even: &Prior, knowledge: &Knowledge<B>, shots: &[CellIndex]) {
        let mut evidence = Evidence { possible: frame.table(), apart: frame.table(), fit: frame.table() };
        let mut found = frame.table();
        let sunk =
            knowledge.sinkings.iter().filter_map(|sinking| sinking.berth).map(|berth| (berth.length(), Some(berth)));
        let afloat = |length| std::iter::repeat_n((length, None), knowledge.afloat.ships(length).into());
        for (length, berth) in sunk.chain(knowledge.afloat.lengths().flat_map(afloat)) {
            evidence.gather(frame, knowledge, frame.kind(length), berth);
            self.judge(frame.slots_of(frame.kind(length)), &evidence, &mut found);
        }
        self.in_berths.relax();
        self.in_contact.relax();
        self.forecasts.record(frame, knowledge, shots, &found);
        self.forecasts.renew(frame);
        self.prior.weights.copy_from_slice(&even.weights);
        (self.prior.contact, self.prior.is_even) = (1.0, false);
        if self.in_berths.sees_a_habit() {
            self.prior.weights.fill(0.0);
            for (guess, trust) in self.forecasts.guesses.iter().zip(self.in_berths.0) {
                self.prior.weights.iter_mut().zip(guess).for_each(|(sum, weight)| *sum += trust as f32 * weight);
            }
        }
        if self.in_contact.sees_a_habit() && knowledge.touching == Touching::Allowed {
            self.prior.contact =
                CONTACTS.iter().zip(self.in_contact.0).map(|(contact, trust)| trust as f32 * contact).sum();
        }
    }

    /// Weighs the guesses by one ship, given the others, and adds where it lay to `found`.
    fn judge(&mut self, slots: std::ops::Range<usize>, evidence: &Evidence, found: &mut [f32]) {
        let [possible, apart, fit, prior] = [&evidence.possible, &evidence.apart, &evidence.fit, &self.prior.weights]
            .map(|table| &table[slots.clone()]);
        let (fitting, room) = (dot(prior, fit), dot(prior, possible));
        // A wrong supposition about the wrecks can leave a ship no berth.
        if fitting <= 0.0 || room <= 0.0 {
            return;
        }
        self.in_berths.weigh(std::array::from_fn(|guess| {
            let guess = &self.forecasts.guesses[guess][slots.clone()];
            dot(guess, fit) / dot(guess, possible)
        }));
        let chances: Vec<f32> = prior.iter().zip(fit).map(|(weight, fit)| weight * fit / fitting).collect();
        let (seen_apart, due_apart) = (dot(&chances, apart).min(1.0), dot(prior, apart) / room);
        let mean = |apart: f32, contact: f32| apart + (1.0 - apart) * contact;
        // Each contact is seen from both its ships, hence the root.
        self.in_contact.weigh(CONTACTS.map(|contact| (mean(seen_apart, contact) / mean(due_apart, contact)).sqrt()));
        found[slots].iter_mut().zip(chances).for_each(|(sum, chance)| *sum += chance);
    }
}
