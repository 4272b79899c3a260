//! Going through a finished game shot by shot, to find each surprise and its features.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, dispatch, f32x8, u32x8};

use super::features::{Classes, FEATURES, Situation};
use super::lines::{Lines, MAX_LINES, Zone, all_cells, line_count};
use super::observers::{EachSurprise, LuckSum, Observer, ShipCoefficients, Surprise, Surprises};
use super::open_cells::{CellInfo, OpenCells};
use super::ship_group::{GROUP_SIZE, ShipGroup, to_float};
use super::{Fit, Luck, Odds};
use crate::game::{Berth, Board, Cell, CellIndex, Rules, Touching, set_bits};
use crate::kernel::Backend;

/// After this many shots without a hit, a wounded ship counts as half forgotten.
const STALE_SHOTS: f32 = 5.0;

/// Measures games of one set of rules, against one defence.
pub(crate) struct Meter {
    pub(super) backend: Backend,
    replay: Replay,
    coefficients: Box<ShipCoefficients>,
}

/// The state of the game that is being measured.
struct Replay {
    board: Board,
    odds: Odds,
    all_cells: Lines,
    cells: Vec<CellInfo>,
    open: OpenCells,
    /// In the order of the fleet.
    ships: Vec<Ship>,
    groups: Vec<ShipGroup>,
    /// These have a bit for each ship.
    unfound: u32,
    wounded: u32,
}

#[derive(Clone)]
struct Ship {
    length: u8,
    length_rank: usize,
    /// The ships of its length, with a bit for each.
    same_length: u32,
    hits: u8,
}

impl Meter {
    pub fn new(rules: &Rules, odds: Odds, backend: Backend) -> Self {
        Self { backend, replay: Replay::new(rules, odds), coefficients: Box::default() }
    }

    /// The luck of `shots` at the ships in `berths`, which are in the order of the fleet. None if `fit` measures none.
    pub fn luck(&mut self, fit: &Fit, berths: &[Berth], shots: &[CellIndex]) -> Option<Luck> {
        let mut sum = LuckSum { coefficients: fit.coefficients()?, by_ship: &mut self.coefficients, sums: [0.0; _] };
        dispatch!(self.backend.level(), simd => self.replay.run(simd, berths, shots, &mut sum));
        Some(sum.luck())
    }

    /// Calls `visit` with the index of the ship, for each surprise that is not 0.
    pub(super) fn for_each_surprise(
        &mut self,
        berths: &[Berth],
        shots: &[CellIndex],
        visit: impl FnMut(usize, Surprise),
    ) {
        let mut each = EachSurprise { visit, classes: [Classes::default(); _] };
        dispatch!(self.backend.level(), simd => self.replay.run(simd, berths, shots, &mut each));
    }
}

impl Replay {
    fn new(rules: &Rules, odds: Odds) -> Self {
        let (board, fleet) = (rules.board, rules.fleet());
        let mut lengths = fleet.to_vec();
        lengths.dedup();
        let ship = |&length: &u8| Ship {
            length,
            length_rank: lengths.iter().filter(|&&other| other < length).count(),
            same_length: fleet.iter().enumerate().map(|(index, &other)| u32::from(other == length) << index).sum(),
            hits: 0,
        };

        Self {
            board,
            odds,
            all_cells: all_cells(board),
            cells: board.cells().map(|cell| CellInfo::new(cell, board)).collect(),
            open: OpenCells::new(board),
            ships: fleet.iter().map(ship).collect(),
            groups: (0..fleet.len()).step_by(GROUP_SIZE).map(|first| ShipGroup::new(rules, first)).collect(),
            unfound: 0,
            wounded: 0,
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, berths: &[Berth], shots: &[CellIndex], observer: &mut impl Observer) {
        self.begin(simd, berths);
        self.update_classes(simd, self.unfound, observer);

        for (number, cell) in shots.iter().enumerate() {
            let cell = self.cells[cell.index()];
            let mut struck = 0;
            for index in 0..self.groups.len() {
                let outcomes = self.groups[index].fire(simd, &self.odds, cell.places);
                let group = &self.groups[index];
                let hits = outcomes.is_hit.select(f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
                let features = self.features(simd, group, number, &cell, outcomes.chances);
                observer.observe(simd, group.first, &Surprises { values: hits - outcomes.chances, features });

                struck |= (outcomes.is_hit.to_bitmask() as u32) << group.first;
                self.groups[index].record(simd, number, cell.places, &outcomes, line_count(self.board));
            }

            self.close(simd, &cell);
            if struck != 0 {
                let index = struck.trailing_zeros() as usize;
                self.record_hit(simd, index, berths[index], observer);
            }
        }
    }

    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, berths: &[Berth]) {
        self.open.reset(&self.all_cells);
        self.unfound = u32::MAX >> (u32::BITS as usize - self.ships.len());
        self.wounded = 0;
        for ship in &mut self.ships {
            ship.hits = 0;
        }
        for group in &mut self.groups {
            group.begin(simd, berths, &self.odds, &self.all_cells, self.board);
        }
    }

    #[inline(always)]
    fn close<S: Simd>(&mut self, simd: S, cell: &CellInfo) {
        let runs = self.open.close(cell);
        for group in &mut self.groups {
            group.own_berths.close(simd, runs);
            group.other_berths.close(simd, runs);
        }
    }

    #[inline(always)]
    fn record_hit<S: Simd>(&mut self, simd: S, index: usize, berth: Berth, observer: &mut impl Observer) {
        let ship = &mut self.ships[index];
        ship.hits += 1;
        let (is_found, has_sunk) = (ship.hits == 1, ship.hits == ship.length);

        let bit = 1 << index;
        self.unfound &= !bit;
        self.wounded = if has_sunk { self.wounded & !bit } else { self.wounded | bit };
        if has_sunk && self.odds.touching != Touching::Allowed {
            let (board, rows) = (self.board, usize::from(self.board.rows));
            for (row, word) in Zone::new(berth, self.odds.touching, board).take_while(|&(line, _)| line < rows) {
                for column in set_bits(word & self.open.lines[row]) {
                    let cell = self.cells[board.index_of(Cell::new(column as u8, row as u8)).index()];
                    self.close(simd, &cell);
                }
            }
        }

        // The other ships' classes change only when a ship is found or sunk.
        self.update_classes(simd, if is_found || has_sunk { self.unfound | self.wounded } else { bit }, observer);
    }

    /// `ships` has a bit for each ship to update.
    #[inline(always)]
    fn update_classes<S: Simd>(&mut self, simd: S, ships: u32, observer: &mut impl Observer) {
        for index in set_bits(ships) {
            let others_unfound = self.unfound & !(1 << index);
            let others_wounded = self.wounded & !(1 << index);
            let ship = &self.ships[index];

            // The fleet has its longest ship first, so the last unfound ship is the shortest.
            let mut shortest_unfound = None;
            let (mut other_length, mut other_berths) = (0, 0);
            if let Some(shortest) = others_unfound.checked_ilog2().map(|bit| bit as usize) {
                let Ship { length, length_rank, same_length, .. } = self.ships[shortest];
                shortest_unfound = Some((length_rank, (others_unfound & same_length).count_ones() as usize));
                other_length = length.into();
                other_berths = self.groups[shortest / GROUP_SIZE].own_berths.counts[shortest % GROUP_SIZE];
            }
            let group = &mut self.groups[index / GROUP_SIZE];
            group.other_berths.lengths[index % GROUP_SIZE] = other_length;
            group.other_berths.counts[index % GROUP_SIZE] = other_berths;

            let situation = Situation {
                length_rank: ship.length_rank,
                hits: ship.hits.into(),
                cells_left: (ship.length - ship.hits).into(),
                others_unfound: others_unfound.count_ones() as usize,
                others_wounded: others_wounded.count_ones() as usize,
                shortest_unfound,
            };
            observer.set_classes(simd, index, situation.classes());
        }
    }

    /// The features of shot `number`, before it is recorded. Counts are shares of the board or of the cells counted.
    #[inline(always)]
    fn features<S: Simd>(
        &self,
        simd: S,
        group: &ShipGroup,
        number: usize,
        cell: &CellInfo,
        chances: f32x8<S>,
    ) -> [f32x8<S>; FEATURES] {
        let around = self.open.around(cell);
        let open_share = f32x8::splat(simd, self.open.share());
        let open_beside = f32x8::splat(simd, around.count_beside as f32 * (1.0 / 6.0));
        let open_around = f32x8::splat(simd, around.count as f32 * (1.0 / 9.0));
        let own_room = to_float(u32x8::load_array(simd, group.own_berths.counts)) * self.open.per_cell;

        // Where ships may not touch, a hit rules out the cells around it, unless another ship has done so.
        let mut left_to_it = u32x8::splat(simd, 0);
        for ((row, _), open) in cell.rows_around.into_iter().zip(around.by_row) {
            // Each row's three bits are shifted clear of the earlier rows'.
            left_to_it = left_to_it << 3 | (u32x8::load_array(simd, group.room[usize::from(row) % MAX_LINES]) & open);
        }
        let room_around = to_float(left_to_it.count_ones()) * (1.0 / 9.0);

        // Where the room of the shortest other ship would say nothing new, another feature takes its place.
        let other_lengths = u32x8::load_array(simd, group.other_berths.lengths);
        let other_room = to_float(u32x8::load_array(simd, group.other_berths.counts)) * self.open.per_cell;
        let other_room = other_lengths.simd_eq(1).select(room_around, other_room);
        let other_room = other_lengths.simd_eq(0).select(own_room.sqrt(), other_room);

        // An attack that does not follow up its hits may take long to come back to a wounded ship.
        let last_hits = u32x8::load_array(simd, group.shots_at_last_hit);
        let shots_since_hit = to_float(u32x8::splat(simd, number as u32) - last_hits) + 1.0;
        let staleness = shots_since_hit / (shots_since_hit + STALE_SHOTS);
        let by_state = last_hits.simd_eq(0).select(open_beside * open_share, staleness);

        let hunted_share = f32x8::splat(simd, self.open.share_of_hunted_colour());
        #[rustfmt::skip]
        let features = [
            f32x8::splat(simd, 1.0), own_room, other_room, open_share,
            chances, open_beside, open_around, hunted_share,
            room_around, room_around * open_share, own_room * own_room, by_state,
        ];
        features
    }
}
