//! Which hits belong to the sunk ships, where the rules give only a flag or a length.
//!
//! Each sinking gets a berth through its cell that lay wholly on hits at the time, longest first,
//! such that no two overlap, the fleet has those ships, and a ship afloat can still explain every
//! other hit. Hits that all candidates share therefore always close, and so do all hits when their
//! number equals the sunk lengths. Only sunk ships are searched, never whole layouts.

use super::{Berth, Bits, CellIndex, Geometry, ShipCounts};

/// An announced sinking.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sinking<B> {
    pub cell: CellIndex,
    /// The ship's length, where the rules gave it away.
    pub length: Option<u8>,
    /// The ship lies within these cells.
    pub room: B,
    /// Where it lay, or is supposed to have lain.
    pub berth: Option<Berth>,
}

/// How many berths one search may try. Crowded boards fall back on a greedy choice.
const BUDGET: u32 = 400;

struct Search<'a, B> {
    geometry: &'a Geometry<B>,
    hits: B,
    unshot: B,
    budget: u32,
}

/// Gives the sinkings their berths, and returns the cells under those and the ships that remain.
pub(super) fn suppose<B: Bits>(
    geometry: &Geometry<B>,
    sinkings: &mut [Sinking<B>],
    fleet: ShipCounts,
    hits: B,
    unshot: B,
) -> (B, ShipCounts) {
    let mut search = Search { geometry, hits, unshot, budget: BUDGET };
    search.assign(sinkings, B::EMPTY, fleet).unwrap_or_else(|| {
        let (mut wrecks, mut afloat) = (B::EMPTY, fleet);
        for sinking in sinkings {
            sinking.berth = candidates(geometry, *sinking, wrecks, afloat).next();
            wrecks |= sinking.berth.map_or(B::single(sinking.cell), |berth| geometry.mask(berth));
            if let Some(length) = sinking.berth.map(Berth::length).or(sinking.length) {
                afloat.remove(length);
            }
        }
        (wrecks, afloat)
    })
}

fn candidates<B: Bits>(
    geometry: &Geometry<B>,
    sinking: Sinking<B>,
    taken: B,
    afloat: ShipCounts,
) -> impl Iterator<Item = Berth> {
    (1..=afloat.longest())
        .rev()
        .filter(move |&length| afloat.ships(length) > 0 && sinking.length.is_none_or(|told| told == length))
        .flat_map(move |length| geometry.berths_through(sinking.cell, sinking.room & !taken, length))
}

impl<B: Bits> Search<'_, B> {
    fn assign(&mut self, sinkings: &mut [Sinking<B>], wrecks: B, afloat: ShipCounts) -> Option<(B, ShipCounts)> {
        let Some((sinking, later)) = sinkings.split_first_mut() else {
            return self.explains_the_rest(wrecks, afloat).then_some((wrecks, afloat));
        };
        for berth in candidates(self.geometry, *sinking, wrecks, afloat) {
            self.budget = self.budget.checked_sub(1)?;
            sinking.berth = Some(berth);
            let mut rest = afloat;
            rest.remove(berth.length());
            if let Some(found) = self.assign(later, wrecks | self.geometry.mask(berth), rest) {
                return Some(found);
            }
        }
        None
    }

    fn explains_the_rest(&self, wrecks: B, afloat: ShipCounts) -> bool {
        let open = self.hits & !wrecks;
        open.iter().all(|hit| {
            let mut berths =
                afloat.lengths().flat_map(|length| self.geometry.berths_through(hit, open | self.unshot, length));
            berths.any(|berth| self.geometry.mask(berth).intersects(self.unshot))
        })
    }
}
