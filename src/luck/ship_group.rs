//! The possible berths of up to eight ships, with a vector element for each, so that one pass serves them all.

use fearless_simd::{Simd, SimdBase, SimdInt, SimdMask, f32x8, mask32x8, u32x8};

use super::lines::{Lines, MAX_LINES, MAX_SPAN, Place, ZoneLines, all_cells, line_count};
use super::odds::{Covering, HitChances};
use crate::game::{Berth, Board, Cell, Rules, Touching};

pub(super) const GROUP_SIZE: usize = 8;

/// A number for each ship of a group. It is 0 for the places that the fleet leaves empty.
pub(super) type ByShip<T = u32> = [T; GROUP_SIZE];

#[inline(always)]
fn load<S: Simd>(simd: S, numbers: &ByShip) -> u32x8<S> {
    u32x8::load_array_ref(simd, numbers)
}

/// `numbers` must be below 2^31. Converting signed numbers is one instruction.
#[inline(always)]
pub(super) fn to_float<S: Simd>(numbers: u32x8<S>) -> f32x8<S> {
    numbers.cast_signed().to_float()
}

#[repr(C, align(32))]
pub(super) struct ShipGroup {
    /// The berths that fit beside the other ships and agree with the shots so far, by line.
    possible: [ByShip; MAX_LINES],
    /// The cells that the other ships leave to each ship. It is by row, with an empty one before and after.
    room: [ByShip; MAX_SPAN + 2],
    /// By a cell's offset, the starts of the berths that would cover it. For a length of 3:
    ///
    /// ```text
    /// cell     . . . . X . .
    /// starts   . . x x x . .
    /// ```
    starts_covering: [ByShip; MAX_SPAN],
    lengths: ByShip,
    all_cells: Lines,
    /// The index in the fleet of the group's first ship, and the number of its ships.
    pub first: usize,
    pub len: usize,
    board: Board,
}

impl ShipGroup {
    /// The ships of the fleet from index `first` on, as many as it holds.
    pub fn new(rules: &Rules, first: usize) -> Self {
        let lengths: ByShip =
            std::array::from_fn(|slot| rules.fleet().get(first + slot).map_or(0, |&length| length.into()));
        Self {
            possible: [[0; _]; _],
            room: [[0; _]; _],
            starts_covering: std::array::from_fn(|offset| lengths.map(|length| !(u32::MAX >> length) >> (31 - offset))),
            lengths,
            all_cells: all_cells(rules.board),
            first,
            len: lengths.iter().filter(|&&length| length > 0).count(),
            board: rules.board,
        }
    }

    /// Which ship of the group has this index in the fleet, if any has.
    #[inline(always)]
    pub fn is_ship<S: Simd>(&self, simd: S, ship: usize) -> mask32x8<S> {
        load(simd, &[0, 1, 2, 3, 4, 5, 6, 7]).simd_eq(ship.wrapping_sub(self.first) as u32)
    }

    /// Starts a game, and returns the number of possible berths. `fleet` has the berths of all its ships.
    #[inline(always)]
    pub fn begin<S: Simd>(
        &mut self,
        simd: S,
        fleet: &[Berth],
        touching: Touching,
        chances: &mut impl HitChances<S>,
    ) -> u32x8<S> {
        let (board, rows) = (self.board, usize::from(self.board.rows));
        for (room, &word) in self.possible[..line_count(board)].iter_mut().zip(&self.all_cells) {
            *room = [word; _];
        }
        for (ship, &berth) in fleet.iter().enumerate() {
            let is_this_ship = self.is_ship(simd, ship).to_vector().cast_unsigned();
            for (line, word) in ZoneLines::new(berth, touching, board) {
                (load(simd, &self.possible[line]) & (is_this_ship | !word)).store_array(&mut self.possible[line]);
            }
        }
        let lines = &mut self.possible[..line_count(board)];
        self.room[1..=rows].copy_from_slice(&lines[..rows]);

        // Two berths that are one step apart make a berth that is one cell longer. The first ship is the longest.
        //
        //     room                 x x x x . x x .
        //     starts of length 2   x x x . . x . .
        //     starts of length 3   x x . . . . . .
        let lengths = load(simd, &self.lengths);
        for steps in 1..self.lengths[0] {
            let is_done = lengths.simd_le(steps).to_vector().cast_unsigned();
            for line in lines.iter_mut() {
                let starts = load(simd, line);
                (starts & (starts >> 1 | is_done)).store_array(line);
            }
        }

        // A ship of one cell is always horizontal.
        let mut count = u32x8::splat(simd, 0);
        let can_be_vertical = lengths.simd_gt(1).to_vector().cast_unsigned();
        for (index, line) in lines.iter_mut().enumerate() {
            let starts = if index < rows { load(simd, line) } else { load(simd, line) & can_be_vertical };
            starts.store_array(line);
            count += starts.count_ones();
            chances.add(index, starts);
        }
        count
    }

    /// How many of the open cells around `cell` the other ships leave to each ship. They are given by row.
    #[inline(always)]
    pub fn room_around<S: Simd>(&self, simd: S, cell: Cell, open_by_row: [u32; 3]) -> u32x8<S> {
        let mut nine_bits = u32x8::splat(simd, 0);
        for (room, open) in self.room[usize::from(cell.row()) % MAX_SPAN..].iter().zip(open_by_row) {
            nine_bits = nine_bits << 3 | (load(simd, room) & open);
        }
        nine_bits.count_ones()
    }

    /// Takes out the possible berths that cover `cell`, and returns them.
    #[inline(always)]
    pub fn take_covering<S: Simd>(&mut self, simd: S, cell: Cell) -> Covering<S> {
        let mut covering = [(0, u32x8::splat(simd, 0)); 2];
        for (covering, place) in covering.iter_mut().zip(Place::of_cell(cell, self.board)) {
            let possible = load(simd, &self.possible[place.line()]);
            let starts = possible & load(simd, &self.starts_covering[place.offset()]);
            (possible ^ starts).store_array(&mut self.possible[place.line()]);
            *covering = (place.line(), starts);
        }
        covering
    }

    /// Leaves the ship that `is_hit` with only its berths among `covering`.
    #[inline(always)]
    pub fn keep_only<S: Simd>(&mut self, simd: S, covering: Covering<S>, is_hit: mask32x8<S>) {
        let is_hit = is_hit.to_vector().cast_unsigned();
        for line in &mut self.possible[..line_count(self.board)] {
            (load(simd, line) & !is_hit).store_array(line);
        }
        for (line, starts) in covering {
            (load(simd, &self.possible[line]) | (starts & is_hit)).store_array(&mut self.possible[line]);
        }
    }
}
