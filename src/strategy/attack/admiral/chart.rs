//! The weight of every live berth, kept up as a game goes on.

use super::planes::{Scales, total};
use crate::game::{Bits, Knowledge};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// How an opponent is expected to place its ships.
#[derive(Clone)]
pub(super) struct Prior {
    /// A table of berths.
    pub weights: Vec<f32>,
    /// What sharing a side with another ship multiplies a berth's weight by.
    pub contact: f32,
    /// Whether every berth weighs 1 all game, so that counting berths sums them.
    pub is_even: bool,
}

impl Prior {
    pub fn even(frame: &PaddedGrid) -> Self {
        let mut weights = frame.table();
        let berths = frame.lengths.iter().flat_map(|&length| frame.board.berths(length));
        berths.for_each(|berth| weights[frame.slot(berth)] = 1.0);
        Self { weights, contact: 1.0, is_even: true }
    }
}

pub(super) struct Chart<B> {
    /// The prior, with 0 for each berth that leaves `passable`.
    pub weights: Vec<f32>,
    is_even: bool,
    passable: B,
    /// The wrecks whose neighbours have been weighed by [`Prior::contact`].
    wrecks: B,
}

impl<B: Bits> Chart<B> {
    pub fn new(frame: &PaddedGrid) -> Self {
        Self { weights: frame.table(), is_even: true, passable: B::EMPTY, wrecks: B::EMPTY }
    }

    /// Makes the next [`Self::follow`] start from the prior.
    pub fn reset(&mut self) {
        self.passable = B::EMPTY;
    }

    #[inline(always)]
    pub fn follow(&mut self, frame: &PaddedGrid, prior: &Prior, knowledge: &Knowledge<B>, passable: B) {
        if !passable.is_subset_of(self.passable) {
            self.weights.copy_from_slice(&prior.weights);
            (self.is_even, self.passable, self.wrecks) = (prior.is_even, knowledge.geometry.all, B::EMPTY);
        }
        for spot in (self.passable & !passable).iter() {
            for kind in frame.kinds() {
                for &sheet in frame.sheets(kind) {
                    PaddedGrid::slots_over(sheet, frame.place(spot)).for_each(|slot| self.weights[slot] = 0.0);
                }
            }
        }
        self.passable = passable;
        if prior.contact != 1.0 && self.wrecks != knowledge.sunk_cells() {
            self.weigh_contact(frame, knowledge, prior.contact);
        }
    }

    /// Weighs the berths that touch a wreck for the first time.
    fn weigh_contact(&mut self, frame: &PaddedGrid, knowledge: &Knowledge<B>, contact: f32) {
        let geometry = &knowledge.geometry;
        let [before, now] = [self.wrecks, knowledge.sunk_cells()].map(|wrecks| self.passable & !geometry.sides(wrecks));
        for sheet in frame.kinds().flat_map(|kind| frame.sheets(kind)) {
            let starts = |room| geometry.starts(room, sheet.way, sheet.length);
            for start in (starts(before) & !starts(now)).iter() {
                self.weights[sheet.base + frame.place(start)] *= contact;
            }
        }
        self.wrecks = knowledge.sunk_cells();
    }

    /// What turns each kind's weights into the chance of a ship there.
    #[inline(always)]
    pub fn chances(&self, frame: &PaddedGrid, knowledge: &Knowledge<B>) -> Scales {
        let mut scales = Scales::default();
        for kind in frame.kinds() {
            let ships = knowledge.afloat.ships(frame.lengths[kind]);
            if ships > 0 {
                let mut sum = 1e-6;
                for &sheet in frame.sheets(kind) {
                    sum += if self.is_even {
                        knowledge.geometry.starts(self.passable, sheet.way, sheet.length).count() as f32
                    } else {
                        total(&self.weights[frame.slots(sheet)])
                    };
                }
                scales[kind] = f32::from(ships) / sum;
            }
        }
        scales
    }
}
