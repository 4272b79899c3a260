//! Going through a finished game shot by shot, to find each surprise and its features.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, dispatch, f32x8, u32x8};

use super::features::{Classes, FEATURES, Situation};
use super::lines::{Lines, Place, all_cells, exclusion_zone, line_count, offsets};
use super::observers::{EachSurprise, LuckSum, Observer, ShipCoefficients, Surprise, Surprises};
use super::open_cells::OpenCells;
use super::ship_group::{GROUP_SIZE, ShipGroup, to_float};
use super::{Fit, Luck, Odds};
use crate::game::{Berth, Board, Cell, CellIndex, Rules, Touching};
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
    /// By cell.
    places: Vec<[Place; 2]>,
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
    /// The berths of its length on the empty board.
    berth_count: u32,
    /// The ships of its length, with a bit for each.
    same_length: u32,
    /// Features of its own surprises must not use this.
    zone: Lines,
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
            berth_count: rules.berths(length).count() as u32,
            same_length: fleet.iter().enumerate().map(|(index, &other)| u32::from(other == length) << index).sum(),
            zone: [0; _],
            hits: 0,
        };
        let group = |(index, lengths)| ShipGroup::new(index * GROUP_SIZE, lengths);

        Self {
            board,
            odds,
            all_cells: all_cells(board),
            places: board.cells().map(|cell| Place::of_cell(cell, board)).collect(),
            open: OpenCells::new(board),
            ships: fleet.iter().map(ship).collect(),
            groups: fleet.chunks(GROUP_SIZE).enumerate().map(group).collect(),
            unfound: 0,
            wounded: 0,
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S, berths: &[Berth], shots: &[CellIndex], observer: &mut impl Observer) {
        self.begin(simd, berths);
        self.update_classes(simd, self.unfound, observer);

        for (number, cell) in shots.iter().enumerate() {
            let places = self.places[cell.index()];
            let mut struck = 0;
            for index in 0..self.groups.len() {
                let outcomes = self.groups[index].fire(simd, &self.odds, places);
                let group = &self.groups[index];
                let hits = outcomes.is_hit.select(f32x8::splat(simd, 1.0), f32x8::splat(simd, 0.0));
                let features = self.features(simd, group, number, places, outcomes.chances);
                observer.observe(simd, group.first, &Surprises { values: hits - outcomes.chances, features });

                struck |= (outcomes.is_hit.to_bitmask() as u32) << group.first;
                self.groups[index].record(simd, number, places, &outcomes, line_count(self.board));
            }

            self.open.change_coldness(places, struck != 0);
            self.close(simd, places);
            if struck != 0 {
                self.record_hit(simd, struck.trailing_zeros() as usize, observer);
            }
        }
    }

    #[inline(always)]
    fn begin<S: Simd>(&mut self, simd: S, berths: &[Berth]) {
        let lines = line_count(self.board);
        self.open.reset(&self.all_cells);
        self.unfound = u32::MAX >> (u32::BITS as usize - self.ships.len());
        self.wounded = 0;

        // A cell is closed to a ship if it is in two zones, or in one that is not the ship's own.
        let mut in_a_zone: Lines = [0; _];
        let mut in_two_zones: Lines = [0; _];
        for (ship, &berth) in self.ships.iter_mut().zip(berths) {
            ship.zone = exclusion_zone(berth, self.odds.touching, self.board);
            ship.hits = 0;
            for line in 0..lines {
                in_two_zones[line] |= in_a_zone[line] & ship.zone[line];
                in_a_zone[line] |= ship.zone[line];
            }
        }

        let mut room: Lines = [0; _];
        for (index, (ship, &berth)) in self.ships.iter().zip(berths).enumerate() {
            for line in 0..lines {
                room[line] = self.all_cells[line] & !in_two_zones[line] & (ship.zone[line] | !in_a_zone[line]);
            }
            let group = &mut self.groups[index / GROUP_SIZE];
            group.place(index, &exclusion_zone(berth, Touching::Allowed, self.board), &room, self.board);
            group.own_berths.counts[index % GROUP_SIZE] = ship.berth_count;
        }
        for group in &mut self.groups {
            group.begin(simd, &self.odds, self.board);
        }
    }

    #[inline(always)]
    fn close<S: Simd>(&mut self, simd: S, places: [Place; 2]) {
        let runs = self.open.close(places);
        for group in &mut self.groups {
            group.own_berths.close(simd, runs);
            group.other_berths.close(simd, runs);
        }
    }

    #[inline(always)]
    fn record_hit<S: Simd>(&mut self, simd: S, index: usize, observer: &mut impl Observer) {
        let ship = &mut self.ships[index];
        ship.hits += 1;
        let (is_found, has_sunk) = (ship.hits == 1, ship.hits == ship.length);

        let bit = 1 << index;
        self.unfound &= !bit;
        self.wounded = if has_sunk { self.wounded & !bit } else { self.wounded | bit };
        if has_sunk && self.odds.touching != Touching::Allowed {
            for row in 0..self.board.rows {
                let line = usize::from(row);
                for column in offsets(self.ships[index].zone[line] & self.open.lines[line]) {
                    self.close(simd, Place::of_cell(Cell::new(column as u8, row), self.board));
                }
            }
        }

        // The other ships' classes change only when a ship is found or sunk.
        self.update_classes(simd, if is_found || has_sunk { self.unfound | self.wounded } else { bit }, observer);
    }

    /// `ships` has a bit for each ship to update.
    #[inline(always)]
    fn update_classes<S: Simd>(&mut self, simd: S, ships: u32, observer: &mut impl Observer) {
        for index in offsets(ships) {
            let others_unfound = self.unfound & !(1 << index);
            let others_wounded = self.wounded & !(1 << index);
            let index = index as usize;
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
            self.groups[index / GROUP_SIZE].other_berths.set(simd, index, other_length, other_berths);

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
        places: [Place; 2],
        chances: f32x8<S>,
    ) -> [f32x8<S>; FEATURES] {
        let around = self.open.around(places);
        let open_share = f32x8::splat(simd, self.open.share());
        let open_beside = f32x8::splat(simd, around.open_beside as f32 * (1.0 / 6.0));
        let open_around = f32x8::splat(simd, around.open_count() as f32 * (1.0 / 9.0));
        let coldness = f32x8::splat(simd, self.open.coldness(places));
        let own_room = to_float(u32x8::load_array(simd, group.own_berths.counts)) * self.open.per_cell;

        // Where ships may not touch, a hit rules out the cells around it, unless another ship has done so.
        let mut left_to_it = u32x8::splat(simd, 0);
        for (row, open) in around.rows.into_iter().zip(around.open) {
            // Each row's three bits are shifted clear of the earlier rows'.
            left_to_it = left_to_it << 3 | (u32x8::load_array(simd, group.room[row]) & open);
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

        #[rustfmt::skip]
        let features = [
            f32x8::splat(simd, 1.0), own_room, other_room, open_share,
            chances, open_beside, open_around, coldness,
            room_around, room_around * open_share, own_room * own_room, by_state,
        ];
        features
    }
}
