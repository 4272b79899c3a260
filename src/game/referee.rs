//! The referee answers shots. It is the only part of a game that sees the layout.

use std::ops::Range;

use super::{
    Berth, Bits, Board, Cell, CellIndex, Geometry, HitReport, Layout, MAX_SHIPS, Orientation, Rules, Shot, ShotLog,
    SunkReport, TABLE_SIZE,
};

/// The result of a shot, as far as the rules reveal it. [`Game::fire`](crate::Game::fire) gives one.
///
/// ```
/// use seatrial::{Game, Outcome, Rules};
///
/// let rules: Rules = "board=3x1 fleet=1 sunk=length".parse()?;
/// let mut game = Game::new(&rules, &["B1h1".parse()?])?;
/// assert!(matches!(game.fire("B1".parse()?)?, Outcome::Sunk { length: Some(1), berth: None, .. }));
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// There is no ship on the cell.
    Miss,
    /// There is a ship on the cell. Under `sunk=none`, it may have sunk.
    #[non_exhaustive]
    Hit {
        /// The ship's number in the fleet, from 1, under `hits=named`.
        ship: Option<u8>,
    },
    /// The shot hit the last cell of a ship.
    #[non_exhaustive]
    Sunk {
        /// The ship's length, under `sunk=length` and `sunk=cells`.
        length: Option<u8>,
        /// The ship's position, under `sunk=cells`.
        berth: Option<Berth>,
        /// As for a hit.
        ship: Option<u8>,
    },
    /// The result is held back until the [volley](crate::Salvo) ends.
    Pending,
}

/// The cells under the ships. The field is private, so that an attack cannot read it.
pub(crate) struct ShipCells<B>(B);

impl<B: Bits> ShipCells<B> {
    /// Fires `shot` if it is a miss, and returns whether it was.
    #[inline(always)]
    pub fn fire_if_miss(&self, shot: Shot<B>, log: &mut ShotLog) -> bool {
        let is_miss = !self.0.intersects(shot.mask);
        if is_miss {
            log.push(shot.cell);
        }
        is_miss
    }
}

/// The entry of [`Referee::ship_at`] for a cell with no ship.
const WATER: u8 = u8::MAX;

/// One player's hidden layout, and the damage done to it.
#[derive(Debug, Clone)]
pub(crate) struct Referee {
    board: Board,
    sunk_report: SunkReport,
    hit_report: HitReport,
    ship_count: usize,
    ship_cell_count: usize,
    /// The number of the ship on each cell, or [`WATER`].
    ship_at: [u8; TABLE_SIZE],
    berths: [Berth; MAX_SHIPS],
    /// How many more hits sink each ship.
    hits_to_sink: [u8; MAX_SHIPS],
}

impl Referee {
    pub fn new(rules: &Rules) -> Self {
        Self {
            board: rules.board,
            sunk_report: rules.sunk,
            hit_report: rules.hits,
            ship_count: rules.fleet().len(),
            ship_cell_count: rules.ship_cells(),
            ship_at: [WATER; TABLE_SIZE],
            berths: [Berth::new(Cell::new(0, 0), Orientation::Horizontal, 1); MAX_SHIPS],
            hits_to_sink: [0; MAX_SHIPS],
        }
    }

    /// Starts a game against `layout`, which must be legal, and empties `log`.
    #[inline(always)]
    pub fn begin(&mut self, layout: &Layout, log: &mut ShotLog) {
        log.clear();

        // Filling a constant length compiles to a few vector stores.
        if self.board.size() <= 128 {
            self.ship_at[..128].fill(WATER);
        } else {
            self.ship_at.fill(WATER);
        }

        for (ship, &berth) in layout.berths.iter().enumerate() {
            self.berths[ship] = berth;
            self.hits_to_sink[ship] = berth.length();
            for cell in self.board.indices_of(berth) {
                self.ship_at[cell.index() % TABLE_SIZE] = ship as u8;
            }
        }
    }

    /// Fires at `cell`, which must be unshot, and records the true result in `log`.
    #[inline(always)]
    pub fn fire(&mut self, cell: CellIndex, log: &mut ShotLog) -> Outcome {
        log.push(cell);
        if self.ship_at[cell.index() % TABLE_SIZE] == WATER {
            return Outcome::Miss;
        }
        let has_sunk = self.count_hit(cell, log);
        self.announce(cell, has_sunk)
    }

    /// The cells under this game's ships, which [`Self::fire_at`] needs.
    #[inline(always)]
    pub fn ship_cells<B: Bits>(&self, geometry: &Geometry<B>) -> ShipCells<B> {
        let mut cells = B::EMPTY;
        for &berth in &self.berths[..self.ship_count] {
            cells |= geometry.mask(berth);
        }
        ShipCells(cells)
    }

    /// A faster [`Self::fire`], which returns whether the fleet is now sunk.
    ///
    /// The outcome goes to a callback, which is inlined into each branch. Returning it would make the caller branch on
    /// it a second time.
    #[inline(always)]
    pub fn fire_at<B: Bits>(
        &mut self,
        ship_cells: &ShipCells<B>,
        shot: Shot<B>,
        log: &mut ShotLog,
        mut on_outcome: impl FnMut(Outcome),
    ) -> bool {
        log.push(shot.cell);
        if !ship_cells.0.intersects(shot.mask) {
            on_outcome(Outcome::Miss);
            return false;
        }
        if !self.count_hit(shot.cell, log) {
            on_outcome(self.announce(shot.cell, false));
            return false;
        }
        on_outcome(self.announce(shot.cell, true));
        self.fleet_is_sunk(log)
    }

    /// The index of the ship that lies on `cell`.
    #[inline(always)]
    fn ship_on(&self, cell: CellIndex) -> usize {
        usize::from(self.ship_at[cell.index() % TABLE_SIZE]) % MAX_SHIPS
    }

    /// Records a hit, and returns whether the ship sank.
    #[inline(always)]
    fn count_hit(&mut self, cell: CellIndex, log: &mut ShotLog) -> bool {
        let ship = self.ship_on(cell);
        self.hits_to_sink[ship] -= 1;
        if self.hits_to_sink[ship] > 0 {
            log.mark_hit(ship as u8, 0);
            return false;
        }
        log.mark_hit(ship as u8, self.berths[ship].length());
        true
    }

    /// What the rules tell the attacker about a hit at `cell`.
    #[inline(always)]
    fn announce(&self, cell: CellIndex, has_sunk: bool) -> Outcome {
        let berth = self.berths[self.ship_on(cell)];
        let ship = (self.hit_report == HitReport::Named).then(|| self.ship_on(cell) as u8 + 1);
        match self.sunk_report {
            _ if !has_sunk => Outcome::Hit { ship },
            SunkReport::Cells => Outcome::Sunk { length: Some(berth.length()), berth: Some(berth), ship },
            SunkReport::Length => Outcome::Sunk { length: Some(berth.length()), berth: None, ship },
            SunkReport::Flag => Outcome::Sunk { length: None, berth: None, ship },
            SunkReport::None => Outcome::Hit { ship },
        }
    }

    pub fn ships_afloat(&self) -> usize {
        self.hits_to_sink[..self.ship_count].iter().filter(|&&hits| hits > 0).count()
    }

    #[inline(always)]
    pub fn fleet_is_sunk(&self, log: &ShotLog) -> bool {
        log.hit_count() == self.ship_cell_count
    }

    /// What the attacker is told about these `shots` of `log`, which must be this game's.
    #[inline]
    pub fn outcomes(&self, log: &ShotLog, shots: Range<usize>) -> impl Iterator<Item = (CellIndex, Outcome)> {
        shots.map(|shot| {
            let cell = log.shots()[shot];
            if self.ship_at[cell.index()] == WATER {
                return (cell, Outcome::Miss);
            }
            (cell, self.announce(cell, log.sunk_at(self.ship_on(cell)) == Some(shot as u16)))
        })
    }
}
