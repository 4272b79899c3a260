//! The berths that each ship may draw, and one try at a layout from them. Both samplers are built on this.

use std::sync::Arc;

use crate::game::{Berth, BerthTable, Bits, Rules, Touching};

/// The berths that one ship may draw.
pub(super) type ShipCandidates<B> = Arc<BerthTable<B>>;

pub(super) fn candidates_by_ship<B: Bits>(rules: &Rules) -> Vec<ShipCandidates<B>> {
    rules.fleet().iter().map(|&length| BerthTable::of(rules.board, length)).collect()
}

/// Gives each ship the berth whose index `choose(ship, berth_count)` returns. Returns false as soon as two clash.
#[inline(always)]
pub(super) fn try_once<B: Bits>(
    ships: &[ShipCandidates<B>],
    touching: Touching,
    berths: &mut [Berth],
    choose: &mut impl FnMut(usize, usize) -> usize,
) -> bool {
    let mut excluded = B::EMPTY;
    for (ship, (candidates, berth)) in ships.iter().zip(berths).enumerate() {
        let number = choose(ship, candidates.cells().len());
        if candidates.cells()[number].intersects(excluded) {
            return false;
        }
        excluded |= candidates.zones(touching)[number];
        *berth = candidates.berths[number];
    }
    true
}
