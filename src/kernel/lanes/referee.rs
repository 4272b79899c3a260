//! The hidden layout of each lane, as [`game::Referee`](crate::game::Referee) keeps it for one game.

use fearless_simd::Simd;

use super::boards::Rectangles;
use super::numbers::{Lanes, Mask};
use crate::game::{Layout, Rules, ShotLog};

/// The ships that the shots of one step hit.
#[derive(Clone, Copy)]
pub(super) struct Hits<S: Simd> {
    pub is_hit: Mask<S>,
    pub sinks: Mask<S>,
    /// The ship's index in the layout, and its length and cells. All are 0 for a miss.
    pub ship: Lanes<S>,
    pub length: Lanes<S>,
    pub berth: Rectangles<S>,
}

/// A ship's status has three fields of this many bits. From the lowest: its unhit cells, its length and its index.
const FIELD_BITS: u32 = 5;
const FIELD: i16 = (1 << FIELD_BITS) - 1;

struct Ship<S: Simd> {
    berth: Rectangles<S>,
    /// The fields share a number, so that one instruction selects them all.
    status: Lanes<S>,
    initial_status: i16,
    /// The numbers of the shots that hit it first and last.
    first_hit: Lanes<S>,
    last_hit: Lanes<S>,
}

pub(super) struct Referee<S: Simd> {
    simd: S,
    ships: Vec<Ship<S>>,
    fleet_cells: i16,
    hits_to_win: Lanes<S>,
}

impl<S: Simd> Referee<S> {
    pub fn new(simd: S, rules: &Rules) -> Self {
        let zero = Lanes::zero(simd);
        let ship = |(index, &length): (usize, &u8)| Ship {
            berth: Rectangles { rows: zero, columns: zero },
            status: zero,
            initial_status: ((index as i16) << FIELD_BITS | i16::from(length)) << FIELD_BITS | i16::from(length),
            first_hit: zero,
            last_hit: zero,
        };
        let ships = rules.fleet().iter().enumerate().map(ship).collect();
        Self { simd, ships, fleet_cells: rules.ship_cells() as i16, hits_to_win: zero }
    }

    #[inline(always)]
    pub fn set_layout(&mut self, lane: usize, layout: &Layout) {
        for (ship, berth) in self.ships.iter_mut().zip(&layout.berths) {
            let (rows, columns) = berth.rows_and_columns();
            ship.berth.rows[lane] = rows as i16;
            ship.berth.columns[lane] = columns as i16;
        }
    }

    /// Starts a game in the lanes that have a new layout.
    #[inline(always)]
    pub fn begin(&mut self, starting: Mask<S>) {
        for ship in &mut self.ships {
            ship.status = starting.select(ship.initial_status, ship.status);
            ship.first_hit = starting.select(i16::MAX, ship.first_hit);
        }
        self.hits_to_win = starting.select(self.fleet_cells, self.hits_to_win);
    }

    /// The lanes that have a ship afloat.
    #[inline(always)]
    pub fn playing(&self) -> Mask<S> {
        self.hits_to_win.exceeds(0)
    }

    /// Tells `log` when each ship of the finished game in `lane` was found and sunk.
    #[inline(always)]
    pub fn write_ship_times(&self, lane: usize, log: &mut ShotLog) {
        for (index, ship) in self.ships.iter().enumerate() {
            log.set_ship_times(index, ship.first_hit[lane] as u16, ship.last_hit[lane] as u16);
        }
    }

    /// Fires at one cell in each lane that is playing. `numbers` are those of the shots, from 0.
    #[inline(always)]
    pub fn fire(&mut self, shots: Rectangles<S>, numbers: Lanes<S>) -> Hits<S> {
        let playing = self.playing();
        let zero = Lanes::zero(self.simd);
        let mut status = zero;
        let mut berth = Rectangles { rows: zero, columns: zero };
        for ship in &mut self.ships {
            let is_hit = ship.berth.rows.has(shots.rows) & ship.berth.columns.has(shots.columns) & playing;
            ship.status -= is_hit;
            ship.first_hit = is_hit.select(ship.first_hit.min(numbers), ship.first_hit);
            ship.last_hit = is_hit.select(numbers, ship.last_hit);

            status = status.add_where(is_hit, ship.status);
            berth.rows = berth.rows.add_where(is_hit, ship.berth.rows);
            berth.columns = berth.columns.add_where(is_hit, ship.berth.columns);
        }

        let is_hit = status.exceeds(0);
        self.hits_to_win -= is_hit;
        Hits {
            is_hit,
            sinks: is_hit & (status & FIELD).is_zero(),
            ship: status >> (2 * FIELD_BITS),
            length: (status >> FIELD_BITS) & FIELD,
            berth,
        }
    }
}
