//! Going through a finished game shot by shot, to find each surprise and its features.

use super::features::{BLOCKS, Block, Classes, Features, Situation};
use super::lines::{Lines, Place, all_cells, exclusion_zone, keep_berths, line_count, offsets};
use super::open_cells::OpenCells;
use super::{Fit, Luck, Odds};
use crate::game::{Berth, Board, Cell, CellIndex, Rules, Touching};
use crate::kernel::Backend;

/// After this many shots without a hit, a wounded ship counts as half forgotten.
const STALE_SHOTS: f32 = 5.0;

/// Measures games of one set of rules, against one defence.
pub(crate) struct Meter {
    backend: Backend,
    board: Board,
    odds: Odds,
    all_cells: Lines,
    /// By cell.
    places: Vec<[Place; 2]>,
    open: OpenCells,
    /// In the order of the fleet.
    ships: Vec<Ship>,
    /// The indices of the ships that are afloat.
    afloat: Vec<usize>,
}

/// One shot's surprise for one ship.
pub(super) struct Surprise<'a> {
    pub value: f32,
    pub classes: &'a Classes,
    pub features: Features,
}

#[derive(Clone)]
struct Ship {
    length: u8,
    length_rank: usize,
    /// Where it lies. Features of its own surprises must not use these two.
    berth: Place,
    zone: Lines,

    /// The cells that the other ships leave to it.
    room: Lines,
    /// The berths that fit beside the other ships and agree with the shots so far, and their total weight.
    possible: Lines,
    total_weight: u64,
    hits: u8,
    /// The number of the shot that last hit it, and that shot's row and column. They hold all its possible berths.
    last_hit: usize,
    last_hit_lines: [usize; 2],
    classes: Classes,
    /// The length of the shortest other ship that is unfound, or 0.
    shortest_other: u8,
}

/// What a shot's features share for all ships.
struct Shot {
    number: usize,
    places: [Place; 2],
    /// The open cells among the nine around it, row by row.
    open_around: [u32; 3],
    /// The rows of those. One that is off the board stands as the shot's own, with no open cells.
    rows_around: [usize; 3],
    /// These are shares of the cells counted.
    open_beside_share: f32,
    open_around_share: f32,
    coldness: f32,
}

impl Meter {
    pub fn new(rules: &Rules, odds: Odds, backend: Backend) -> Self {
        let board = rules.board;
        let mut lengths = rules.fleet().to_vec();
        lengths.dedup();
        let ship = |&length: &u8| Ship {
            length,
            length_rank: lengths.iter().filter(|&&other| other < length).count(),
            berth: Place::default(),
            zone: [0; _],
            room: [0; _],
            possible: [0; _],
            total_weight: 0,
            hits: 0,
            last_hit: 0,
            last_hit_lines: [0; 2],
            classes: Classes::default(),
            shortest_other: 0,
        };

        Self {
            backend,
            board,
            odds,
            all_cells: all_cells(board),
            places: board.cells().map(|cell| Place::of_cell(cell, board)).collect(),
            open: OpenCells::new(rules),
            ships: rules.fleet().iter().map(ship).collect(),
            afloat: Vec::new(),
        }
    }

    /// The luck of `shots` at the ships in `berths`, which are in the order of the fleet. None if `fit` measures none.
    pub fn luck(&mut self, fit: &Fit, berths: &[Berth], shots: &[CellIndex]) -> Option<Luck> {
        let coefficients = fit.coefficients()?;
        Some(self.backend.accelerate(
            #[inline(always)]
            || self.weighted_sum(coefficients, berths, shots),
        ))
    }

    #[inline(always)]
    fn weighted_sum(&mut self, coefficients: &[Block; BLOCKS], berths: &[Berth], shots: &[CellIndex]) -> Luck {
        let mut sums = Block::default();
        self.for_each_surprise(
            berths,
            shots,
            #[inline(always)]
            |_, surprise| {
                let mut weight = Block::default();
                surprise.classes.for_each_block(&surprise.features, |block, features| {
                    for lane in 0..weight.len() {
                        weight[lane] += coefficients[block][lane] * features[lane];
                    }
                });
                for lane in 0..sums.len() {
                    sums[lane] += weight[lane] * surprise.value;
                }
            },
        );
        Luck::from_shots(sums.iter().sum())
    }

    /// Calls `visit` with the index of the ship, for each surprise that is not certain to be 0.
    #[inline(always)]
    pub(super) fn for_each_surprise(
        &mut self,
        berths: &[Berth],
        shots: &[CellIndex],
        mut visit: impl FnMut(usize, Surprise),
    ) {
        self.begin(berths);
        for (number, cell) in shots.iter().enumerate() {
            let shot = self.shot(number, self.places[cell.index()]);
            let mut struck = None;

            for &index in &self.afloat {
                let ship = &mut self.ships[index];
                let through = ship.berths_through(shot.places);
                let weight_through = self.odds.weight_in_line(index, shot.places[0].line, through[0])
                    + self.odds.weight_in_line(index, shot.places[1].line, through[1]);
                let is_hit = ship.covers(shot.places);

                if weight_through > 0 && weight_through < ship.total_weight {
                    let chance = weight_through as i64 as f32 / ship.total_weight as i64 as f32;
                    let features = ship.features(&shot, chance, &self.open, self.board);
                    visit(index, Surprise { value: f32::from(is_hit) - chance, classes: &ship.classes, features });
                }

                if is_hit {
                    ship.record_hit(&shot, through, weight_through);
                    struck = Some(index);
                } else {
                    ship.record_miss(&shot, through, weight_through);
                }
            }

            self.open.record_shot(shot.places, struck.is_some());
            if let Some(index) = struck {
                self.after_hit(index);
            }
        }
    }

    #[inline(always)]
    fn begin(&mut self, berths: &[Berth]) {
        let lines = line_count(self.board);
        self.open.reset(&self.all_cells, lines);

        // A cell is closed to a ship if it is in two zones, or in one that is not the ship's own.
        let mut in_a_zone: Lines = [0; _];
        let mut in_two_zones: Lines = [0; _];
        for (ship, &berth) in self.ships.iter_mut().zip(berths) {
            ship.berth = Place::of_berth(berth, self.board);
            ship.zone = exclusion_zone(berth, self.odds.touching, self.board);
            for line in 0..lines {
                in_two_zones[line] |= in_a_zone[line] & ship.zone[line];
                in_a_zone[line] |= ship.zone[line];
            }
        }

        for (index, ship) in self.ships.iter_mut().enumerate() {
            for line in 0..lines {
                ship.room[line] = self.all_cells[line] & !in_two_zones[line] & (ship.zone[line] | !in_a_zone[line]);
            }
            ship.possible = ship.room;
            keep_berths(&mut ship.possible, ship.length, self.board);
            ship.total_weight = self.odds.total_weight(index, &ship.possible, lines);
            ship.hits = 0;
        }

        self.afloat.clear();
        self.afloat.extend(0..self.ships.len());
        self.update_classes();
    }

    #[inline(always)]
    fn shot(&self, number: usize, places: [Place; 2]) -> Shot {
        let [in_row, in_column] = places;
        let row = in_row.line;
        let rows_around = [row.saturating_sub(1), row, (row + 1).min(usize::from(self.board.rows) - 1)];
        let open_in = |row: usize| self.open.lines[row] & in_row.bits_around();
        let open_in_other = |other: usize| if other == row { 0 } else { open_in(other) };
        let open_around = [open_in_other(rows_around[0]), open_in(row), open_in_other(rows_around[2])];

        let open_in_column = self.open.lines[in_column.line] & in_column.bits_around();
        Shot {
            number,
            places,
            open_around,
            rows_around,
            open_beside_share: (open_around[1].count_ones() + open_in_column.count_ones()) as f32 / 6.0,
            open_around_share: share_of_nine(open_around),
            coldness: self.open.coldness(places),
        }
    }

    #[inline(always)]
    fn after_hit(&mut self, index: usize) {
        let ship = &self.ships[index];
        let has_sunk = ship.hits == ship.length;
        if has_sunk {
            self.afloat.retain(|&other| other != index);
            if self.odds.touching != Touching::Allowed {
                self.open.close_zone(&ship.zone);
            }
        }
        self.update_classes();
    }

    #[inline(always)]
    fn update_classes(&mut self) {
        // The fleet has its longest ship first, so the last unfound ships are the shortest.
        let mut unfound = 0;
        let mut shortest = [ShortestShips::default(); 2];
        for &index in &self.afloat {
            let Ship { length, length_rank, hits, .. } = self.ships[index];
            if hits == 0 {
                unfound += 1;
                if length != shortest[0].length {
                    shortest = [ShortestShips { length, length_rank, count: 0 }, shortest[0]];
                }
                shortest[0].count += 1;
            }
        }

        for &index in &self.afloat {
            let ship = &mut self.ships[index];
            let is_unfound = ship.hits == 0;
            let mut others = shortest[0];
            others.count -= usize::from(is_unfound && ship.length == others.length);
            if others.count == 0 {
                others = shortest[1];
            }

            let situation = Situation {
                length_rank: ship.length_rank,
                hits: ship.hits.into(),
                cells_left: (ship.length - ship.hits).into(),
                others_unfound: unfound - usize::from(is_unfound),
                others_wounded: self.afloat.len() - unfound - usize::from(!is_unfound),
                shortest_unfound: (others.count > 0).then_some((others.length_rank, others.count)),
            };
            ship.classes = situation.classes();
            ship.shortest_other = others.length;
        }
    }
}

/// The unfound ships of one length.
#[derive(Clone, Copy, Default)]
struct ShortestShips {
    length: u8,
    length_rank: usize,
    count: usize,
}

/// The share of a square of nine cells that its three `rows` hold.
#[inline(always)]
fn share_of_nine(rows: [u32; 3]) -> f32 {
    (rows[0].count_ones() + rows[1].count_ones() + rows[2].count_ones()) as f32 * (1.0 / 9.0)
}

impl Ship {
    /// Its possible berths that cover the cell at `places`, along the row and along the column.
    #[inline(always)]
    fn berths_through(&self, places: [Place; 2]) -> [u32; 2] {
        let through = |place: Place| self.possible[place.line] & place.bits_up_to(self.length);
        [through(places[0]), through(places[1])]
    }

    #[inline(always)]
    fn covers(&self, places: [Place; 2]) -> bool {
        let covers = |place: Place| {
            (place.line == self.berth.line) & (place.offset.wrapping_sub(self.berth.offset) < self.length.into())
        };
        covers(places[0]) | covers(places[1])
    }

    #[inline(always)]
    fn record_hit(&mut self, shot: &Shot, through: [u32; 2], weight_through: u64) {
        self.possible.fill(0);
        self.possible[shot.places[0].line] = through[0];
        self.possible[shot.places[1].line] = through[1];
        self.total_weight = weight_through;
        self.hits += 1;
        self.last_hit = shot.number;
        self.last_hit_lines = [shot.places[0].line, shot.places[1].line];
    }

    #[inline(always)]
    fn record_miss(&mut self, shot: &Shot, through: [u32; 2], weight_through: u64) {
        self.possible[shot.places[0].line] &= !through[0];
        self.possible[shot.places[1].line] &= !through[1];
        self.total_weight -= weight_through;
    }

    #[inline(always)]
    fn features(&self, shot: &Shot, chance: f32, open: &OpenCells, board: Board) -> Features {
        let own_room = open.room(self.length);
        let open_share = open.room(1);

        // Where ships may not touch, a hit rules out the cells around it, unless another ship has done so.
        let left_to_it = |row: usize| shot.open_around[row] & self.room[shot.rows_around[row]];
        let room_around = share_of_nine([left_to_it(0), left_to_it(1), left_to_it(2)]);

        // Where the room of the shortest other ship would say nothing new, another feature takes its place.
        let room_of_shortest = match self.shortest_other {
            0 => own_room.sqrt(),
            1 => room_around,
            length => open.room(length),
        };

        let last_block = if self.hits == 0 {
            [room_around, room_around * open_share, own_room * own_room, shot.open_beside_share * open_share]
        } else {
            let shots_since_hit = (shot.number - self.last_hit) as f32;
            let [if_hit, if_missed] = self.coldness_of_ends(shot, open, board);
            [room_around, if_hit, if_missed, shots_since_hit / (shots_since_hit + STALE_SHOTS)]
        };
        [
            [1.0, own_room, room_of_shortest, open_share],
            [chance, shot.open_beside_share, shot.open_around_share, shot.coldness],
            last_block,
        ]
    }

    /// The mean coldness of the colder open end of its possible berths: of those through the shot, and of the others.
    /// An attack that does not follow up its hits comes to cold cells last.
    #[inline(always)]
    fn coldness_of_ends(&self, shot: &Shot, open: &OpenCells, board: Board) -> [f32; 2] {
        let mut sums = [0.0; 2];
        let mut counts = [0.0; 2];
        for (axis, line) in self.last_hit_lines.into_iter().enumerate() {
            let place = shot.places[axis];
            let (through, shot_bit) =
                if place.line == line { (place.bits_up_to(self.length), 1 << place.offset) } else { (0, 0) };
            let open_cells = open.lines[line] & !shot_bit;

            let coldness = |offset: u32| {
                let cell = match axis {
                    0 => Cell::new(offset as u8, line as u8),
                    _ => Cell::new(line as u8 - board.rows, offset as u8),
                };
                let is_open = (open_cells >> offset) & 1 == 1;
                if is_open { open.coldness(Place::of_cell(cell, board)) } else { -1.0 }
            };
            for start in offsets(self.possible[line]) {
                let outcome = usize::from((through >> start) & 1 == 0);
                sums[outcome] += coldness(start).max(coldness(start + u32::from(self.length) - 1));
                counts[outcome] += 1.0;
            }
        }
        [sums[0] / counts[0], sums[1] / counts[1]]
    }
}
