//! The hunt of `terminator` and `density`: the free cells that the most berths cover.
//!
//! The counts are *bit-sliced*: plane n holds bit n of the count of every cell. So one addition serves a whole row.

use fearless_simd::Simd;

use crate::kernel::lanes::MAX_SIDE;
use crate::kernel::lanes::boards::{Boards, Shape};
use crate::kernel::lanes::knowledge::Knowledge;
use crate::kernel::lanes::numbers::{Lanes, Mask};

/// Rows are counted in *bands* of one of these sizes, whichever covers the board with fewer. A band spreads the cost of
/// the loops, and a larger one would not fit AVX2's registers.
const SMALL_BAND: usize = 4;
const LARGE_BAND: usize = 5;

/// A vector for each row. The rows below the board stay empty, and a band or a berth may reach into them.
type Rows<S> = [Lanes<S>; 2 * MAX_SIDE + LARGE_BAND];

/// The berths of one length.
#[derive(Clone)]
struct Berths<S: Simd> {
    /// The left cells of the horizontal ones.
    across: Rows<S>,
    /// The bottom cells of the vertical ones.
    down: Rows<S>,
}

/// One ship whose berths are counted.
struct CountedShip<S: Simd> {
    length: usize,
    /// It counts while more than `rank` ships of this kind are afloat.
    kind: usize,
    rank: i16,
    is_afloat: Mask<S>,
    /// [`Berths::down`], in the lanes where it is afloat.
    down: Rows<S>,
}

pub(in crate::kernel::lanes) struct BerthCount<S: Simd> {
    /// Shortest first. Ships of length 1 add the same to every cell, so they are left out.
    ships: Vec<CountedShip<S>>,
    /// For each length, from 1.
    berths: Vec<Berths<S>>,
    /// The lowest bit first.
    planes: Vec<Rows<S>>,
    /// Scratch space: the bits of a band that have yet to be added to the next plane.
    carries: Vec<[Lanes<S>; LARGE_BAND]>,
    best: Boards<S>,
}

#[inline(always)]
fn band_of<S: Simd, const BAND: usize>(rows: &[Lanes<S>]) -> [Lanes<S>; BAND] {
    *rows.first_chunk().expect("there are empty rows below the board")
}

impl<S: Simd> BerthCount<S> {
    pub fn new(knowledge: &Knowledge<S>, max_ships_per_length: u8) -> Self {
        let zero = knowledge.shape.zero();
        let mut ships = Vec::new();
        for (index, kind) in knowledge.kinds.iter().enumerate().filter(|(_, kind)| kind.length > 1) {
            for rank in 0..kind.in_fleet.min(max_ships_per_length).into() {
                let is_afloat = Mask::none(knowledge.shape.simd);
                ships.push(CountedShip { length: kind.length.into(), kind: index, rank, is_afloat, down: [zero; _] });
            }
        }

        let cells: usize = ships.iter().map(|ship| ship.length).sum();
        let max_count = 2 * cells.max(1);
        let longest = ships.last().map_or(1, |ship| ship.length);
        Self {
            ships,
            berths: vec![Berths { across: [zero; _], down: [zero; _] }; longest],
            planes: vec![[zero; _]; max_count.ilog2() as usize + 1],
            carries: vec![[zero; _]; cells],
            best: Boards::empty(knowledge.shape.simd),
        }
    }

    #[inline(always)]
    pub fn aim(&mut self, knowledge: &Knowledge<S>, hunting: Mask<S>, targets: &mut Boards<S>) {
        let shape = &knowledge.shape;
        self.find_berths(knowledge);

        let rows = shape.rows().end;
        if rows.next_multiple_of(SMALL_BAND) < rows.next_multiple_of(LARGE_BAND) {
            self.count::<SMALL_BAND>(shape);
        } else {
            self.count::<LARGE_BAND>(shape);
        }

        // From the highest bit down, keep the cells that have it, if any do. One pass also tests the next bit.
        let [lower_planes @ .., highest_plane] = self.planes.as_slice() else { return };
        let mut with_bit = shape.zero();
        for row in shape.rows() {
            self.best[row] = knowledge.free[row] & hunting;
            with_bit |= self.best[row] & highest_plane[row];
        }
        let (mut higher, mut kept_anyway) = (highest_plane, with_bit.is_zero().to_ones());
        for plane in lower_planes.iter().rev() {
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
        let [cells, longer @ ..] = self.berths.as_mut_slice() else { return };
        for row in shape.rows() {
            let passable = knowledge.free[row] | knowledge.open_hits[row];
            cells.across[row] = passable;
            cells.down[row] = passable;
        }

        // Two berths that are one step apart make a berth that is one cell longer.
        let mut shorter = cells;
        for berths in longer {
            let mut above = shape.zero();
            for row in shape.rows() {
                let (across, down) = (shorter.across[row], shorter.down[row]);
                berths.across[row] = across & (across >> 1);
                berths.down[row] = down & above;
                above = down;
            }
            shorter = berths;
        }

        for ship in &mut self.ships {
            let is_afloat = knowledge.kinds[ship.kind].afloat.exceeds(ship.rank);
            let berths = &self.berths[ship.length - 1];
            for row in ship.length - 1..shape.rows().end {
                ship.down[row] = berths.down[row] & is_afloat;
            }
            ship.is_afloat = is_afloat;
        }
    }

    /// Sets the planes.
    #[inline(always)]
    fn count<const BAND: usize>(&mut self, shape: &Shape<S>) {
        for band in 0..shape.rows().end.div_ceil(BAND) {
            let first_row = band * BAND;
            let mut sums = [shape.zero(); BAND];
            let mut carries = self.carries.iter_mut();
            for ship in &self.ships {
                let mut across: [_; BAND] = band_of(&self.berths[ship.length - 1].across[first_row..]);
                for cells in &mut across {
                    *cells &= ship.is_afloat;
                }
                let down = ship.down[first_row..].array_windows::<BAND>().take(ship.length);
                for (down, carries) in down.zip(&mut carries) {
                    for row in 0..BAND {
                        (sums[row], carries[row]) = sums[row].full_add(across[row], down[row]);
                        across[row] = across[row] << 1;
                    }
                }
            }

            // Each plane has half as many bits to add as the one before.
            let mut count = self.carries.len();
            for plane in &mut self.planes {
                plane[first_row..][..BAND].copy_from_slice(&sums);
                let carries = &mut self.carries[..count];
                sums = if count % 2 == 1 { band_of(&carries[count - 1]) } else { [shape.zero(); BAND] };
                count /= 2;
                for index in 0..count {
                    for row in 0..BAND {
                        let (one, other) = (carries[2 * index][row], carries[2 * index + 1][row]);
                        (sums[row], carries[index][row]) = sums[row].full_add(one, other);
                    }
                }
            }
        }
    }
}
