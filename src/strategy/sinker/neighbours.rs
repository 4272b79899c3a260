//! Fires at every side of every hit, the latest first.

use super::Sinker;
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Outcome, Rules, Shot, Wide};
use crate::kernel::Engine;
use crate::random::Random;

/// The 24 orders of four sides.
const ORDERS: [[u8; 4]; 24] = {
    let mut orders = [[0, 1, 2, 3]; 24];
    let mut number = 0;
    while number < 24 {
        orders[number].swap(3, number % 4);
        orders[number].swap(2, number / 4 % 3);
        orders[number].swap(1, number / 12);
        number += 1;
    }
    orders
};

pub(super) struct Neighbours {
    /// The sides of each spot, in each order.
    sides: Box<[[[CellIndex; 4]; ORDERS.len()]]>,
    stack: Box<[CellIndex]>,
    height: usize,
}

impl Neighbours {
    pub fn new(rules: &Rules) -> Self {
        let geometry = Geometry::<Wide>::new(rules.board);
        let ordered = |spot| ORDERS.map(|order| order.map(|which| geometry.neighbours(spot)[usize::from(which)]));
        Self {
            sides: geometry.all.iter().map(ordered).collect(),
            stack: vec![CellIndex::default(); 4 * rules.ship_cells() + 1].into(),
            height: 0,
        }
    }
}

impl<E: Engine> Sinker<E> for Neighbours {
    #[inline(always)]
    fn begin(&mut self) {
        self.height = 0;
    }

    #[inline(always)]
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, _: &mut Random) -> Option<Shot<E::Bits>> {
        while self.height > 0 {
            self.height -= 1;
            let shot = knowledge.geometry.shot(self.stack[self.height]);
            if knowledge.free.contains(shot.cell) {
                return Some(shot);
            }
        }
        None
    }

    #[inline(always)]
    fn observe(
        &mut self,
        knowledge: &Knowledge<E::Bits>,
        Shot { cell: spot, .. }: Shot<E::Bits>,
        outcome: Outcome,
        random: &mut Random,
    ) {
        if outcome != Outcome::Miss {
            let (top, free, mut pushed) = (&mut self.stack[self.height..][..4], knowledge.free, 0);
            for side in self.sides[spot.index()][random.below(ORDERS.len())] {
                top[pushed % 4] = side;
                pushed += usize::from(free.contains(side));
            }
            self.height += pushed;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_order_is_there_once() {
        assert_eq!(std::collections::BTreeSet::from(super::ORDERS).len(), 24);
    }
}
