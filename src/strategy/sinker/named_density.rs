//! `sink=density` where hits are named: fires at the cell that is likeliest to hold a wounded ship, taking each alone.

use crate::game::{Bits, CellIndex, Knowledge, Rules};
use crate::kernel::best_of;

/// A volley takes the cells with more than this share of the best chance. If no ship is left to hunt, it takes them all.
const MIN_SHARE_IN_VOLLEY: f32 = 0.6;

pub(super) struct NamedDensity<B> {
    /// By cell, the chance before this volley.
    chances: Vec<f32>,
    worth_a_shot: B,
}

impl<B: Bits> NamedDensity<B> {
    pub fn new(rules: &Rules) -> Self {
        Self { chances: vec![0.0; rules.board.size()], worth_a_shot: B::EMPTY }
    }

    #[inline(always)]
    pub fn best_cells(&mut self, knowledge: &Knowledge<B>) -> B {
        if knowledge.pending().is_empty() {
            self.update(knowledge);
        }
        best_of(self.worth_a_shot & knowledge.free, |cell| self.chances[cell.index()])
    }

    #[inline(always)]
    fn update(&mut self, knowledge: &Knowledge<B>) {
        let geometry = &knowledge.geometry;
        let mut in_reach = B::EMPTY;
        self.chances.fill(0.0);
        for ship in knowledge.wounded_ships() {
            let region = ship.region(knowledge.free);
            let chance = 1.0 / geometry.count_berths(region, ship.length) as f32;
            for berth in geometry.berths_within(region, ship.length) {
                geometry.board.indices_of(berth).for_each(|cell| self.chances[cell.index()] += chance);
                in_reach |= geometry.mask(berth) & knowledge.free;
            }
        }

        self.worth_a_shot = in_reach;
        if knowledge.is_in_volley() && knowledge.wounded_ships().count() < knowledge.afloat.total() {
            let chance = |cell: CellIndex| self.chances[cell.index()];
            let least = MIN_SHARE_IN_VOLLEY * in_reach.iter().map(chance).fold(0.0, f32::max);
            self.worth_a_shot = B::of(in_reach.iter().filter(|&cell| chance(cell) > least));
        }
    }
}
