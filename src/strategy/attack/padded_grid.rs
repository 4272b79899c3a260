//! Cells and berths laid out in flat arrays, so that one loop treats a whole board in vectors.
//!
//! A *plane* has a number for each cell, with an empty column after every row and an empty margin
//! at both ends. A step in any direction is then a fixed offset, which needs no test for the edge.
//! A table of berths is one plane for each length and orientation, indexed by first cell.

use std::ops::Range;

use crate::game::{Berth, Bits, Board, Cell, CellIndex, Geometry, Orientation, Rules};

/// Planes are whole blocks of this many numbers. One holds the default board.
pub(super) const BLOCK: usize = 112;

/// The berths of one length and orientation.
#[derive(Debug, Clone, Copy)]
pub(super) struct BerthPlane {
    pub length: u8,
    pub way: Orientation,
    /// The offset from one cell of a berth to the next.
    pub step: usize,
    /// Added to the place of a berth's first cell, this gives its slot in a table.
    pub base: usize,
}

#[derive(Debug)]
pub(super) struct PaddedGrid {
    pub board: Board,
    /// The fleet's lengths, each once, shortest first. An index into them is a *kind* of ship.
    pub lengths: Vec<u8>,
    /// The offset from one row to the next.
    pub stride: usize,
    /// The part of a plane between its margins.
    pub places: Range<usize>,
    sheets: Vec<Vec<BerthPlane>>,
    place_of: Vec<usize>,
}

impl PaddedGrid {
    pub fn new(rules: &Rules) -> Self {
        let (board, longest) = (rules.board, rules.fleet()[0]);
        let mut lengths: Vec<u8> = rules.fleet().iter().rev().copied().collect();
        lengths.dedup();
        let stride = usize::from(board.columns) + 1;
        let margin = (usize::from(longest.max(2)) * (stride + 1) + 1).next_multiple_of(16);
        let places = margin..margin + (usize::from(board.rows) * stride).next_multiple_of(BLOCK);
        let sheets_of = |(kind, &length): (usize, &u8)| {
            let fits = |way: &&Orientation| board.berths(length).any(|berth| berth.orientation() == **way);
            let sheet = |&way: &Orientation| {
                let step = if way == Orientation::Horizontal { 1 } else { stride };
                BerthPlane { length, way, step, base: (2 * kind + way as usize) * places.end }
            };
            Orientation::of_length(length).iter().filter(fits).map(sheet).collect()
        };
        let place = |cell: Cell| margin + usize::from(cell.row()) * stride + usize::from(cell.column());
        let sheets = lengths.iter().enumerate().map(sheets_of).collect();
        Self { board, lengths, stride, places, sheets, place_of: board.cells().map(place).collect() }
    }

    /// A number for each cell.
    pub fn plane<T: Copy + Default>(&self) -> Vec<T> {
        vec![T::default(); self.places.end + self.places.start]
    }

    /// A number for each berth.
    pub fn table<T: Copy + Default>(&self) -> Vec<T> {
        vec![T::default(); 2 * self.lengths.len() * self.places.end + self.places.start]
    }

    #[inline(always)]
    pub fn kinds(&self) -> Range<usize> {
        0..self.lengths.len()
    }

    pub fn kind(&self, length: u8) -> usize {
        self.lengths.partition_point(|&shorter| shorter < length)
    }

    /// The orientations in which a kind of ship fits the board.
    #[inline(always)]
    pub fn sheets(&self, kind: usize) -> &[BerthPlane] {
        &self.sheets[kind]
    }

    #[inline(always)]
    pub fn slots(&self, sheet: BerthPlane) -> Range<usize> {
        sheet.base + self.places.start..sheet.base + self.places.end
    }

    /// The slots of one kind in both orientations, with the empty ones between.
    #[inline(always)]
    pub fn slots_of(&self, kind: usize) -> Range<usize> {
        2 * kind * self.places.end + self.places.start..(2 * kind + 2) * self.places.end
    }

    /// Each berth of one kind that lies wholly within `room`, as its slot.
    pub fn slots_within<B: Bits>(&self, geometry: &Geometry<B>, room: B, kind: usize) -> impl Iterator<Item = usize> {
        self.sheets(kind).iter().flat_map(move |sheet| {
            geometry.starts(room, sheet.way, sheet.length).iter().map(|start| sheet.base + self.place(start))
        })
    }

    #[inline(always)]
    pub fn place(&self, spot: CellIndex) -> usize {
        self.place_of[spot.index()]
    }

    /// The spot at `place`, which must be on the board.
    #[inline(always)]
    pub fn index_of(&self, place: usize) -> CellIndex {
        let index = place - self.places.start;
        CellIndex::new(index - index / self.stride)
    }

    pub fn slot(&self, berth: Berth) -> usize {
        let sheet = 2 * self.kind(berth.length()) + berth.orientation() as usize;
        sheet * self.places.end + self.place(self.board.index_of(berth.start()))
    }

    /// The slots of the berths of `sheet` that would cover `place`, whether or not they fit.
    #[inline(always)]
    pub fn slots_over(sheet: BerthPlane, place: usize) -> impl Iterator<Item = usize> {
        (0..usize::from(sheet.length)).map(move |steps| sheet.base + place - steps * sheet.step)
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

/// Applies `change` to each of `numbers` and its counterpart in `others`.
#[inline(always)]
pub(super) fn combine<T: Copy, U: Copy, const N: usize>(
    numbers: &mut [T; N],
    others: &[U; N],
    change: impl Fn(T, U) -> T,
) {
    for index in 0..N {
        numbers[index] = change(numbers[index], others[index]);
    }
}
