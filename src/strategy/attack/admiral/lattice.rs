//! Sets of diagonals that every berth of one length crosses exactly once.

use crate::game::{Bits, Cell, Geometry, MAX_SIDE};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// Longer ships have too many lattices to gain by keeping to one.
const LONGEST: usize = 4;

/// Whether `cell` is on a lattice of `length`. The first `length` of them rise, and as many fall.
pub(super) fn is_on_lattice(cell: Cell, length: u8, lattice: u8) -> bool {
    let across = if lattice < length { cell.column() } else { MAX_SIDE as u8 - cell.column() };
    (cell.row() + across) % length == lattice % length
}

/// By length, each lattice as a set and as a plane of 0 and 1.
pub(super) struct Lattices<B>([Vec<(B, Vec<f32>)>; LONGEST + 1]);

impl<B: Bits> Lattices<B> {
    pub fn new(frame: &PaddedGrid, geometry: &Geometry<B>) -> Self {
        let lattice = |length: u8, index: u8| {
            let (cells, mut plane) = (geometry.select(|cell| is_on_lattice(cell, length, index)), frame.plane());
            cells.iter().for_each(|spot| plane[frame.place(spot)] = 1.0);
            (cells, plane)
        };
        Self(std::array::from_fn(|length| {
            // The checkerboard's diagonals both rise and fall.
            let count = [0, 0, 2].get(length).copied().unwrap_or(2 * length as u8);
            (0..count).map(|index| lattice(length as u8, index)).collect()
        }))
    }

    /// The plane of the lattice that takes fewest shots to find a ship of `length` in `room`.
    #[inline(always)]
    pub fn cheapest(&self, geometry: &Geometry<B>, room: B, length: u8) -> Option<&[f32]> {
        let (lattices, reached) = (self.0.get(usize::from(length))?, geometry.coverable(room, length));
        let mut cheapest = (usize::MAX, 0);
        for (index, (cells, _)) in lattices.iter().enumerate() {
            cheapest = cheapest.min(((*cells & reached).count(), index));
        }
        Some(&lattices.get(cheapest.1)?.1)
    }
}
