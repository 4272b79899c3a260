//! The only part of a game that sees the layout.

use super::{
    Berth, Bits, Board, Cell, CellIndex, Geometry, Layout, MAX_SHIPS, Orientation, Rules, SLOTS, Shot, ShotLog,
    SunkReport,
};

/// The result of a shot, as far as the rules reveal it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Miss,
    Hit,
    Sunk { length: Option<u8>, berth: Option<Berth> },
}

/// The cells under the ships. Only the referee can look inside.
pub(crate) struct ShipCells<B>(B);

impl<B: Bits> ShipCells<B> {
    /// Fires `shot` if it is a miss, and returns whether it was.
    #[inline(always)]
    pub fn fire_if_water(&self, shot: Shot<B>, log: &mut ShotLog) -> bool {
        let is_water = !self.0.intersects(shot.mask);
        if is_water {
            log.push(shot.cell);
        }
        is_water
    }
}

const WATER: u8 = u8::MAX;

#[derive(Debug, Clone)]
pub(crate) struct Referee {
    board: Board,
    report: SunkReport,
    ships: usize,
    ship_cells: usize,
    /// The ship on each spot, or [`WATER`].
    ship_at: [u8; SLOTS],
    berths: [Berth; MAX_SHIPS],
    unhit: [u8; MAX_SHIPS],
}

impl Referee {
    pub fn new(rules: &Rules) -> Self {
        Self {
            board: rules.board,
            report: rules.sunk,
            ships: rules.fleet().len(),
            ship_cells: rules.ship_cells(),
            ship_at: [WATER; SLOTS],
            berths: [Berth::new(Cell::new(0, 0), Orientation::Horizontal, 1); MAX_SHIPS],
            unhit: [0; MAX_SHIPS],
        }
    }

    /// Starts a game against `layout`, which must be legal, and empties `log`.
    #[inline(always)]
    pub fn begin(&mut self, layout: &Layout, log: &mut ShotLog) {
        // A fixed length compiles to a few vector stores.
        if self.board.size() <= 128 {
            self.ship_at[..128].fill(WATER)
        } else {
            self.ship_at.fill(WATER)
        }
        for (ship, &berth) in layout.berths.iter().enumerate() {
            self.berths[ship] = berth;
            self.unhit[ship] = berth.length();
            for spot in self.board.indices_of(berth) {
                self.ship_at[spot.index() % SLOTS] = ship as u8;
            }
        }
        log.clear();
    }

    /// Fires at `spot`, which must be unshot, and writes the truth in `log`.
    #[inline(always)]
    pub fn fire(&mut self, spot: CellIndex, log: &mut ShotLog) -> Outcome {
        log.push(spot);
        if self.ship_at[spot.index() % SLOTS] == WATER {
            return Outcome::Miss;
        }
        self.strike(spot, log).map_or(Outcome::Hit, |berth| self.announce(berth))
    }

    /// What [`Self::fire_at`] needs for this game.
    #[inline(always)]
    pub fn target<B: Bits>(&self, geometry: &Geometry<B>) -> ShipCells<B> {
        ShipCells(self.berths[..self.ships].iter().fold(B::EMPTY, |ships, &berth| ships | geometry.mask(berth)))
    }

    /// A quicker [`Self::fire`], which returns whether the fleet is now sunk. Each kind of outcome
    /// gets its own copy of `hear`, so that none is packed up only to be told apart again.
    #[inline(always)]
    pub fn fire_at<B: Bits>(
        &mut self,
        target: &ShipCells<B>,
        shot: Shot<B>,
        log: &mut ShotLog,
        mut hear: impl FnMut(Outcome),
    ) -> bool {
        log.push(shot.cell);
        if !target.0.intersects(shot.mask) {
            hear(Outcome::Miss);
            return false;
        }
        let Some(berth) = self.strike(shot.cell, log) else {
            hear(Outcome::Hit);
            return false;
        };
        hear(self.announce(berth));
        self.fleet_is_sunk(log)
    }

    /// Counts a hit, and returns the ship if it sank.
    #[inline(always)]
    fn strike(&mut self, spot: CellIndex, log: &mut ShotLog) -> Option<Berth> {
        let ship = usize::from(self.ship_at[spot.index() % SLOTS]) % MAX_SHIPS;
        self.unhit[ship] -= 1;
        if self.unhit[ship] > 0 {
            log.mark_hit(0);
            return None;
        }
        log.mark_hit(self.berths[ship].length());
        Some(self.berths[ship])
    }

    #[inline(always)]
    fn announce(&self, berth: Berth) -> Outcome {
        match self.report {
            SunkReport::Cells => Outcome::Sunk { length: Some(berth.length()), berth: Some(berth) },
            SunkReport::Length => Outcome::Sunk { length: Some(berth.length()), berth: None },
            SunkReport::Flag => Outcome::Sunk { length: None, berth: None },
            SunkReport::None => Outcome::Hit,
        }
    }

    #[inline(always)]
    pub fn fleet_is_sunk(&self, log: &ShotLog) -> bool {
        log.hit_count() == self.ship_cells
    }

    /// What the shooter was told about each shot in `log`, which must be this game's.
    pub fn outcomes(&self, log: &ShotLog) -> impl Iterator<Item = (CellIndex, Outcome)> {
        log.entries().map(|entry| {
            let outcome = match (entry.hit, entry.sunk_length) {
                (false, _) => Outcome::Miss,
                (true, None) => Outcome::Hit,
                (true, Some(_)) => self.announce(self.berths[usize::from(self.ship_at[entry.cell.index()])]),
            };
            (entry.cell, outcome)
        })
    }
}
