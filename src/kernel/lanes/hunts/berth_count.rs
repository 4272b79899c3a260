//! The hunt of `terminator` and `density`: the free cells that the most berths cover.
//!
//! The counts are *bit-sliced*: plane n holds bit n of the count of every cell. So one addition serves a whole row.

use fearless_simd::Simd;

use crate::kernel::lanes::MAX_SIDE;
use crate::kernel::lanes::boards::Boards;
use crate::kernel::lanes::knowledge::Knowledge;
use crate::kernel::lanes::numbers::{Lanes, Mask};

/// Two rows are counted together, which halves the cost of the loops.
type RowPair<S> = [Lanes<S>; 2];

/// One ship whose berths are counted.
struct CountedShip<S: Simd> {
    length: usize,
    /// It counts while more than `rank` ships of this kind are afloat.
    kind: usize,
    rank: i16,
    /// The left cells of its horizontal berths, by row.
    across: [Lanes<S>; MAX_SIDE],
    /// The bottom cells of its vertical berths, by row. The rows below the board stay empty.
    down: [Lanes<S>; 2 * MAX_SIDE],
}

pub(in crate::kernel::lanes) struct BerthCount<S: Simd> {
    /// Shortest first. Ships of length 1 add the same to every cell, so they are left out.
    ships: Vec<CountedShip<S>>,
    /// The lowest bit first.
    planes: Vec<Boards<S>>,
    /// Scratch space: the berths of one length, as in [`CountedShip`].
    across: Boards<S>,
    down: Boards<S>,
    /// Scratch space: the bits that have yet to be added to the next plane.
    carries: Vec<RowPair<S>>,
    best: Boards<S>,
}

/// Adds `a` and `b` to `sum` bit by bit, and returns the carry.
#[inline(always)]
fn full_add<S: Simd>(sum: &mut RowPair<S>, a: RowPair<S>, b: RowPair<S>) -> RowPair<S> {
    let mut carry = a;
    for row in 0..2 {
        (sum[row], carry[row]) = sum[row].full_add(a[row], b[row]);
    }
    carry
}

impl<S: Simd> BerthCount<S> {
    pub fn new(knowledge: &Knowledge<S>, max_ships_per_length: u8) -> Self {
        let zero = knowledge.shape.zero();
        let mut ships = Vec::new();
        for (index, kind) in knowledge.kinds.iter().enumerate().filter(|(_, kind)| kind.length > 1) {
            for rank in 0..kind.in_fleet.min(max_ships_per_length).into() {
                let length = kind.length.into();
                ships.push(CountedShip { length, kind: index, rank, across: [zero; _], down: [zero; _] });
            }
        }

        let cells: usize = ships.iter().map(|ship| ship.length).sum();
        let max_count = 2 * cells.max(1);
        let empty = Boards::empty(knowledge.shape.simd);
        Self {
            ships,
            planes: vec![empty.clone(); max_count.ilog2() as usize + 1],
            across: empty.clone(),
            down: empty.clone(),
            carries: vec![[zero; 2]; cells],
            best: empty,
        }
    }

    #[inline(always)]
    pub fn aim(&mut self, knowledge: &Knowledge<S>, hunting: Mask<S>, targets: &mut Boards<S>) {
        let shape = &knowledge.shape;
        self.find_berths(knowledge);
        for pair in 0..shape.rows().end.div_ceil(2) {
            self.count_rows(shape.zero(), 2 * pair);
        }

        // From the highest bit down, keep the cells that have it, if any do. One pass also tests the next bit.
        let mut higher = &knowledge.free;
        let mut kept_anyway = shape.zero();
        for row in shape.rows() {
            self.best[row] = hunting.to_ones();
        }
        for plane in self.planes.iter().rev() {
            let mut with_bit = shape.zero();
            for row in shape.rows() {
                let best = self.best[row] & (higher[row] | kept_anyway);
                with_bit |= best & plane[row];
                self.best[row] = best;
            }
            (higher, kept_anyway) = (plane, with_bit.is_zero().to_ones());
        }
        for row in shape.rows() {
            targets[row] |= self.best[row] & (higher[row] | kept_anyway);
        }
    }

    #[inline(always)]
    fn find_berths(&mut self, knowledge: &Knowledge<S>) {
        let shape = &knowledge.shape;
        for row in shape.rows() {
            let passable = knowledge.free[row] | knowledge.open_hits[row];
            self.across[row] = passable;
            self.down[row] = passable;
        }

        // Two berths that are one step apart make a berth that is one cell longer.
        let mut length = 1;
        for ship in &mut self.ships {
            while length < ship.length {
                let mut above = shape.zero();
                for row in shape.rows() {
                    let (across, down) = (self.across[row], self.down[row]);
                    self.across[row] = across & (across >> 1);
                    self.down[row] = down & above;
                    above = down;
                }
                length += 1;
            }

            let is_afloat = knowledge.kinds[ship.kind].afloat.exceeds(ship.rank);
            for row in shape.rows() {
                ship.across[row] = self.across[row] & is_afloat;
                ship.down[row] = self.down[row] & is_afloat;
            }
        }
    }

    /// Sets the planes of `row` and the next.
    #[inline(always)]
    fn count_rows(&mut self, zero: Lanes<S>, row: usize) {
        let mut sum = [zero; 2];
        let mut carries = self.carries.as_mut_slice();
        for ship in &self.ships {
            let (own_carries, later_carries) = carries.split_at_mut(ship.length);
            let mut across = [ship.across[row], ship.across[row + 1]];
            let mut down = ship.down[row];
            for (carry, &below) in own_carries.iter_mut().zip(&ship.down[row + 1..]) {
                *carry = full_add(&mut sum, across, [down, below]);
                across = [across[0] << 1, across[1] << 1];
                down = below;
            }
            carries = later_carries;
        }

        // Each plane has half as many bits to add as the one before.
        let mut count = self.carries.len();
        for plane in &mut self.planes {
            [plane[row], plane[row + 1]] = sum;
            let carries = &mut self.carries[..count];
            sum = if count % 2 == 1 { carries[count - 1] } else { [zero; 2] };
            count /= 2;
            for index in 0..count {
                carries[index] = full_add(&mut sum, carries[2 * index], carries[2 * index + 1]);
            }
        }
    }
}
