//! Infers which hits belong to the sunk ships, where ships may touch and a sinking reveals only a flag or a length.
//!
//! Each sinking is assigned a berth through its cell that lay wholly on hits at the time, longest first. No two such
//! berths may overlap, the fleet must have those ships, and the ships afloat must be able to cover every other hit and
//! still have room.
//!
//! A hit that all assignments share is therefore always closed, and so are all hits once their number equals the sum
//! of the sunk lengths. The search covers only the sunk ships, never whole layouts.

use super::{Berth, Bits, CellIndex, Geometry, ShipCounts};

/// How many berths one search may try. After that, the berths are assigned greedily.
const MAX_SEARCH_STEPS: u32 = 2_000;

/// A sinking that the referee announced.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sinking<B> {
    /// The cell of the shot that sank the ship.
    pub cell: CellIndex,
    /// The ship's length, if it is known.
    pub length: Option<u8>,
    /// The ship lies within these cells.
    pub possible_cells: B,
    /// The ship's berth, as revealed or inferred.
    pub berth: Option<Berth>,
}

impl<B> Sinking<B> {
    /// Whether the ship may have had this length.
    pub(super) fn allows_length(&self, length: u8) -> bool {
        self.length.is_none_or(|known| known == length)
    }
}

/// What follows from assigning berths to some of the sinkings.
#[derive(Clone, Copy)]
pub(super) struct Inference<B> {
    /// The cells under those berths.
    pub sunk_cells: B,
    /// The rest of the fleet.
    pub afloat: ShipCounts,
}

/// Sets the berth of each of `sinkings`.
pub(super) fn infer<B: Bits>(
    geometry: &Geometry<B>,
    sinkings: &mut [Sinking<B>],
    fleet: ShipCounts,
    hits: B,
    unshot: B,
) -> Inference<B> {
    let nothing_sunk = Inference { sunk_cells: B::EMPTY, afloat: fleet };
    let mut search = BerthSearch { geometry, hits, unshot, steps_left: MAX_SEARCH_STEPS };
    search.assign(sinkings, nothing_sunk).unwrap_or_else(|| assign_greedily(geometry, sinkings, nothing_sunk))
}

/// Whether `inference` may still be right. It is taken to be if the search runs out of steps.
pub(super) fn is_possible<B: Bits>(geometry: &Geometry<B>, inference: Inference<B>, hits: B, unshot: B) -> bool {
    let mut search = BerthSearch { geometry, hits, unshot, steps_left: MAX_SEARCH_STEPS };
    search.leaves_room(inference) || search.steps_left == 0
}

/// The berths that `sinking` may have, given the earlier assignments, longest first.
fn candidates<B: Bits>(
    geometry: &Geometry<B>,
    sinking: Sinking<B>,
    so_far: Inference<B>,
) -> impl Iterator<Item = Berth> {
    let available = sinking.possible_cells & !so_far.sunk_cells;
    let lengths = so_far.afloat.lengths_longest_first().filter(move |&length| sinking.allows_length(length));
    lengths.flat_map(move |length| geometry.berths_through(sinking.cell, available, length))
}

/// Gives each sinking its first candidate. A sinking that has none closes only its own cell.
fn assign_greedily<B: Bits>(
    geometry: &Geometry<B>,
    sinkings: &mut [Sinking<B>],
    mut so_far: Inference<B>,
) -> Inference<B> {
    for sinking in sinkings {
        sinking.berth = candidates(geometry, *sinking, so_far).next();
        so_far.sunk_cells |= match sinking.berth {
            Some(berth) => geometry.mask(berth),
            None => B::single(sinking.cell),
        };
        if let Some(length) = sinking.berth.map(Berth::length).or(sinking.length) {
            so_far.afloat.remove(length);
        }
    }
    so_far
}

/// A backtracking search for berths that are consistent with all hits.
struct BerthSearch<'a, B> {
    geometry: &'a Geometry<B>,
    hits: B,
    unshot: B,
    steps_left: u32,
}

impl<B: Bits> BerthSearch<'_, B> {
    /// The first consistent assignment, unless there is none or the steps run out.
    fn assign(&mut self, sinkings: &mut [Sinking<B>], so_far: Inference<B>) -> Option<Inference<B>> {
        let Some((sinking, later_sinkings)) = sinkings.split_first_mut() else {
            return self.leaves_room(so_far).then_some(so_far);
        };

        for berth in candidates(self.geometry, *sinking, so_far) {
            self.steps_left = self.steps_left.checked_sub(1)?;
            sinking.berth = Some(berth);
            let extended = Inference {
                sunk_cells: so_far.sunk_cells | self.geometry.mask(berth),
                afloat: so_far.afloat.without(berth.length()),
            };
            if let Some(complete) = self.assign(later_sinkings, extended) {
                return Some(complete);
            }
        }
        None
    }

    /// Whether the ships that stay afloat can lie on the board, with every hit that stays open under one of them.
    fn leaves_room(&mut self, inference: Inference<B>) -> bool {
        self.can_cover(self.hits & !inference.sunk_cells, self.unshot, inference.afloat)
    }

    /// Whether some of `ships` can cover `open_hits`, and the longest of the others then fits in `unshot`.
    fn can_cover(&mut self, open_hits: B, unshot: B, ships: ShipCounts) -> bool {
        let geometry = self.geometry;
        let Some(hit) = open_hits.iter().next() else {
            return ships.lengths().next().is_none() || !geometry.coverable(unshot, ships.longest()).is_empty();
        };

        for length in ships.lengths_longest_first() {
            for berth in geometry.berths_through(hit, open_hits | unshot, length) {
                if self.steps_left == 0 {
                    return false;
                }
                self.steps_left -= 1;

                // A ship with no unshot cell would have sunk.
                let ship = geometry.mask(berth);
                if ship.intersects(unshot) && self.can_cover(open_hits & !ship, unshot & !ship, ships.without(length)) {
                    return true;
                }
            }
        }
        false
    }
}
