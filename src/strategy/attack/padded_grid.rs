//! Cells and berths laid out in flat arrays, so that a loop over a whole board can be vectorised.
//!
//! A *plane* holds one number for each cell, with an empty column after every row and an empty
//! margin at both ends. A step in any direction is then a fixed offset, with no test for the edge.
//! An index into a plane is a *position*. On a 3x2 board, a step down adds 4:
//!
//! ```text
//! margin  A1 B1 C1 .  A2 B2 C2 .  margin
//! ```
//!
//! A *berth table* holds one number for each berth. It has a plane for each length and orientation,
//! in which a berth stands at its first cell. An index into a berth table is a *slot*.

use std::ops::Range;

use crate::game::{Berth, Bits, Board, CellIndex, Geometry, Orientation, Rules};

/// Between its margins, a plane is a whole number of blocks of this size. One block holds a 10x10 board.
pub(super) const BLOCK: usize = 112;
/// Margins are a multiple of this size, so that sums can go through a table in whole vectors.
pub(super) const VECTOR_SIZE: usize = 16;

/// The part of a berth table that holds the berths of one length and orientation.
#[derive(Debug, Clone, Copy)]
pub(super) struct BerthPlane {
    pub length: u8,
    pub orientation: Orientation,
    /// The offset from one cell of a berth to the next.
    pub step: usize,
    /// A berth's slot is this plus the position of its first cell.
    pub base: usize,
}

impl BerthPlane {
    /// The slots of the berths that would cover `position`, whether or not they fit the board.
    /// The berth that starts at `position` comes first.
    #[inline(always)]
    pub fn slots_covering(self, position: usize) -> impl Iterator<Item = usize> {
        (0..usize::from(self.length)).map(move |steps| self.base + position - steps * self.step)
    }

    /// The first cells of the berths that lie wholly within `region`.
    #[inline(always)]
    pub fn starts_within<B: Bits>(self, geometry: &Geometry<B>, region: B) -> B {
        geometry.starts(region, self.orientation, self.length)
    }
}

/// The shape of the planes and berth tables for one board and fleet.
#[derive(Debug)]
pub(super) struct PaddedGrid {
    pub board: Board,
    /// The fleet's distinct lengths, shortest first. An index into them is a *kind* of ship.
    pub lengths: Vec<u8>,
    /// The offset from one row to the next.
    pub stride: usize,
    /// The part of a plane between its margins.
    pub positions: Range<usize>,
    planes_by_kind: Vec<Vec<BerthPlane>>,
    position_by_cell: Vec<usize>,
    /// From a position to the slots of all the berths that would cover it. They may wrap. They are in fours, filled up
    /// with repeats, since a loop that takes one at a time is much slower.
    offsets_covering: Vec<[usize; 4]>,
}

impl PaddedGrid {
    pub fn new(rules: &Rules) -> Self {
        let board = rules.board;
        let mut lengths: Vec<u8> = rules.fleet().iter().rev().copied().collect();
        lengths.dedup();

        // The margin is wider than the offset between any two berths that overlap or touch.
        let stride = usize::from(board.columns) + 1;
        let longest = usize::from(rules.fleet()[0].max(2));
        let margin = (longest * (stride + 1) + 1).next_multiple_of(VECTOR_SIZE);
        let interior = (usize::from(board.rows) * stride).next_multiple_of(BLOCK);
        let positions = margin..margin + interior;

        let mut planes_by_kind = Vec::new();
        for (kind, &length) in lengths.iter().enumerate() {
            let mut planes = Vec::new();
            for &orientation in Orientation::of_length(length) {
                if board.berths(length).any(|berth| berth.orientation() == orientation) {
                    let step = if orientation == Orientation::Horizontal { 1 } else { stride };
                    let base = (2 * kind + orientation as usize) * positions.end;
                    planes.push(BerthPlane { length, orientation, step, base });
                }
            }
            planes_by_kind.push(planes);
        }

        let position_by_cell =
            board.cells().map(|cell| margin + usize::from(cell.row()) * stride + usize::from(cell.column())).collect();
        let slots = planes_by_kind.iter().flatten().flat_map(|plane| plane.slots_covering(margin));
        let offsets: Vec<usize> = slots.map(|slot| slot.wrapping_sub(margin)).collect();
        let offsets_covering =
            offsets.chunks(4).map(|few| std::array::from_fn(|index| few[index % few.len()])).collect();
        Self { board, lengths, stride, positions, planes_by_kind, position_by_cell, offsets_covering }
    }

    /// The size of the empty margin at each end of a plane. In a berth table, neighbouring planes share one.
    pub fn margin(&self) -> usize {
        self.positions.start
    }

    /// A plane of zeros.
    pub fn new_plane<T: Copy + Default>(&self) -> Vec<T> {
        vec![T::default(); self.positions.end + self.margin()]
    }

    /// A berth table of zeros.
    pub fn new_table<T: Copy + Default>(&self) -> Vec<T> {
        vec![T::default(); 2 * self.lengths.len() * self.positions.end + self.margin()]
    }

    #[inline(always)]
    pub fn kinds(&self) -> Range<usize> {
        0..self.lengths.len()
    }

    pub fn kind_of(&self, length: u8) -> usize {
        self.lengths.partition_point(|&shorter| shorter < length)
    }

    /// The planes of one kind of ship: one for each orientation in which it fits the board.
    #[inline(always)]
    pub fn planes(&self, kind: usize) -> &[BerthPlane] {
        &self.planes_by_kind[kind]
    }

    /// The planes of every kind, shortest first.
    #[inline(always)]
    pub fn all_planes(&self) -> impl Iterator<Item = BerthPlane> {
        self.planes_by_kind.iter().flatten().copied()
    }

    #[inline(always)]
    pub fn position(&self, cell: CellIndex) -> usize {
        self.position_by_cell[cell.index()]
    }

    /// The cell at `position`, which must be on the board.
    #[inline(always)]
    pub fn cell_at(&self, position: usize) -> CellIndex {
        let offset = position - self.positions.start;
        // Each earlier row has one column of padding.
        let rows_above = offset / self.stride;
        CellIndex::new(offset - rows_above)
    }

    pub fn slot(&self, berth: Berth) -> usize {
        let plane = 2 * self.kind_of(berth.length()) + berth.orientation() as usize;
        plane * self.positions.end + self.position(self.board.index_of(berth.start()))
    }

    #[inline(always)]
    pub fn plane_slots(&self, plane: BerthPlane) -> Range<usize> {
        plane.base + self.positions.start..plane.base + self.positions.end
    }

    /// The slots of one kind in both orientations, with the margin between them.
    #[inline(always)]
    pub fn kind_slots(&self, kind: usize) -> Range<usize> {
        2 * kind * self.positions.end + self.positions.start..(2 * kind + 2) * self.positions.end
    }

    /// The number of berths of `kind` that lie wholly within `region`.
    #[inline(always)]
    pub fn count_within<B: Bits>(&self, geometry: &Geometry<B>, kind: usize, region: B) -> usize {
        let mut berths = 0;
        for plane in self.planes(kind) {
            berths += plane.starts_within(geometry, region).count();
        }
        berths
    }

    /// Sets to `value` the entry of each berth of `kind` that lies wholly within `region`.
    #[inline(always)]
    pub fn set_within<B: Bits, T: Copy>(
        &self,
        table: &mut [T],
        geometry: &Geometry<B>,
        kind: usize,
        region: B,
        value: T,
    ) {
        for plane in self.planes(kind) {
            let (table, positions) = (&mut table[plane.base..], self.position_by_cell.as_slice());
            plane.starts_within(geometry, region).for_each(|start| table[positions[start.index()]] = value);
        }
    }

    /// A berth table with 1 for each berth, and 0 in the padding.
    pub fn table_of_ones<T: Copy + Default + From<u8>>(&self) -> Vec<T> {
        let mut table = self.new_table();
        for berth in self.lengths.iter().flat_map(|&length| self.board.berths(length)) {
            table[self.slot(berth)] = T::from(1);
        }
        table
    }

    /// Sets to 0 the entry of each berth that covers one of `cells`.
    #[inline(always)]
    pub fn rule_out<B: Bits, T: Default>(&self, table: &mut [T], cells: B) {
        for cell in cells.iter() {
            let position = self.position(cell);
            for &offsets in &self.offsets_covering {
                for offset in offsets {
                    table[position.wrapping_add(offset)] = T::default();
                }
            }
        }
    }
}

/// The `N` numbers from `start` on.
#[inline(always)]
pub(super) fn window<T, const N: usize>(numbers: &[T], start: usize) -> &[T; N] {
    numbers[start..].first_chunk().expect("every window ends within the margin")
}

#[inline(always)]
pub(super) fn window_mut<T, const N: usize>(numbers: &mut [T], start: usize) -> &mut [T; N] {
    numbers[start..].first_chunk_mut().expect("every window ends within the margin")
}

/// Replaces each of `numbers` by `operation` of it and its counterpart in `others`.
#[inline(always)]
pub(super) fn combine<T: Copy, U: Copy, const N: usize>(
    numbers: &mut [T; N],
    others: &[U; N],
    operation: impl Fn(T, U) -> T,
) {
    for index in 0..N {
        numbers[index] = operation(numbers[index], others[index]);
    }
}
