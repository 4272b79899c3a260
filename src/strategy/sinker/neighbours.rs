//! `sink=neighbours`: fires at every side of every hit, starting with the latest hit.

use crate::game::{Bits, CellIndex, Geometry, Knowledge, Outcome, Rules, Shot, Wide};
use crate::random::Random;

/// The 24 orders of four sides. Each is the Fisher-Yates shuffle whose draws are the digits of its number.
const PERMUTATIONS: [[u8; 4]; 24] = {
    let mut permutations = [[0, 1, 2, 3]; 24];
    let mut number = 0;
    while number < 24 {
        permutations[number].swap(3, number % 4);
        permutations[number].swap(2, number / 4 % 3);
        permutations[number].swap(1, number / 12);
        number += 1;
    }
    permutations
};

/// The sides of one cell, in each of the [`PERMUTATIONS`].
type ShuffledSides = [[CellIndex; 4]; PERMUTATIONS.len()];

pub(in crate::strategy) struct Neighbours {
    /// Indexed by cell.
    shuffled_sides: Box<[ShuffledSides]>,
    /// The first `stack_len` cells are waiting to be fired at.
    stack: Box<[CellIndex]>,
    stack_len: usize,
}

impl Neighbours {
    pub fn new(rules: &Rules) -> Self {
        let geometry = Geometry::<Wide>::new(rules.board);
        let shuffle_sides = |cell| {
            let sides = geometry.neighbours(cell);
            PERMUTATIONS.map(|permutation| permutation.map(|position| sides[usize::from(position)]))
        };
        Self {
            shuffled_sides: geometry.all.iter().map(shuffle_sides).collect(),
            stack: vec![CellIndex::default(); 4 * rules.ship_cells() + 1].into(),
            stack_len: 0,
        }
    }

    #[inline(always)]
    pub fn begin(&mut self) {
        self.stack_len = 0;
    }

    #[inline(always)]
    pub fn aim<B: Bits>(&mut self, knowledge: &Knowledge<B>, free: B) -> Option<Shot<B>> {
        while self.stack_len > 0 {
            self.stack_len -= 1;
            let shot = knowledge.geometry.shot(self.stack[self.stack_len]);
            if free.intersects(shot.mask) {
                return Some(shot);
            }
        }
        None
    }

    #[inline(always)]
    pub fn observe<B: Bits>(&mut self, knowledge: &Knowledge<B>, shot: Shot<B>, outcome: Outcome, random: &mut Random) {
        if outcome == Outcome::Miss {
            return;
        }

        // To avoid a branch, every side is written, and only a free one is counted.
        let top = &mut self.stack[self.stack_len..][..4];
        let free = knowledge.free;
        let mut pushed = 0;
        for side in self.shuffled_sides[shot.cell.index()][random.below(PERMUTATIONS.len())] {
            top[pushed % 4] = side;
            pushed += usize::from(free.contains(side));
        }
        self.stack_len += pushed;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_permutations_are_all_different() {
        assert_eq!(BTreeSet::from(PERMUTATIONS).len(), 24);
    }
}
