//! What a shooter knows: all that the rules have revealed, and what follows from it.

use super::wrecks::{self, Sinking};
use super::{Berth, Bits, CellIndex, Geometry, MAX_SHIPS, Outcome, Rules, Shot, SunkReport, Touching};

/// The lengths of the ships that are afloat, or taken to be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShipCounts {
    ships: [u8; 32],
    /// Bit n is set while a ship of length n is afloat.
    lengths: u32,
}

impl ShipCounts {
    pub fn of(fleet: &[u8]) -> Self {
        let mut afloat = Self::default();
        fleet.iter().for_each(|&length| afloat.add(length));
        afloat
    }

    pub fn add(&mut self, length: u8) {
        self.ships[usize::from(length) % 32] += 1;
        self.lengths |= 1 << length;
    }

    #[inline(always)]
    pub fn remove(&mut self, length: u8) {
        let ships = &mut self.ships[usize::from(length) % 32];
        *ships = ships.saturating_sub(1);
        self.lengths &= !(u32::from(*ships == 0) << length);
    }

    #[inline(always)]
    pub fn ships(&self, length: u8) -> u8 {
        self.ships[usize::from(length) % 32]
    }

    /// Each length once, shortest first.
    #[inline(always)]
    pub fn lengths(&self) -> impl Iterator<Item = u8> + use<> {
        u128::from(self.lengths).iter().map(|spot| spot.index() as u8)
    }

    #[inline(always)]
    pub fn shortest(&self) -> u8 {
        (self.lengths.trailing_zeros() as u8 % 32).max(1)
    }

    #[inline(always)]
    pub fn longest(&self) -> u8 {
        (self.lengths | 2).ilog2() as u8
    }
}

/// One side's picture of the other's board. Attacks are handed this, and never the layout.
#[derive(Debug, Clone)]
pub(crate) struct Knowledge<B> {
    pub geometry: Geometry<B>,
    pub touching: Touching,
    pub report: SunkReport,
    /// The whole fleet.
    pub fleet: ShipCounts,
    deduces_water: bool,
    supposes: bool,
    pub unshot: B,
    /// The unshot cells that are not known to be water.
    pub free: B,
    pub hits: B,
    /// The hits that are not put down to a sunk ship.
    pub open_hits: B,
    pub afloat: ShipCounts,
    /// Changes whenever `afloat` may have, so that tables built from it know when they are stale.
    pub revision: u64,
    /// The sinkings announced so far, in order.
    pub sinkings: Vec<Sinking<B>>,
}

impl<B: Bits> Knowledge<B> {
    /// Unless it `deduces_water`, the shooter learns nothing from the touching rule.
    pub fn new(rules: &Rules, deduces_water: bool) -> Self {
        let geometry = Geometry::<B>::new(rules.board);
        Self {
            touching: rules.touching,
            report: rules.sunk,
            fleet: ShipCounts::of(rules.fleet()),
            deduces_water: deduces_water && rules.touching != Touching::Allowed,
            supposes: matches!(rules.sunk, SunkReport::Flag | SunkReport::Length)
                && rules.touching == Touching::Allowed,
            unshot: geometry.all,
            free: geometry.all,
            hits: B::EMPTY,
            open_hits: B::EMPTY,
            afloat: ShipCounts::of(rules.fleet()),
            revision: 1,
            sinkings: Vec::with_capacity(MAX_SHIPS),
            geometry,
        }
    }

    #[inline(always)]
    pub fn reset(&mut self) {
        (self.unshot, self.free) = (self.geometry.all, self.geometry.all);
        (self.hits, self.open_hits) = (B::EMPTY, B::EMPTY);
        self.afloat = self.fleet;
        self.revision += 1;
        self.sinkings.clear();
    }

    /// The hits that are put down to sunk ships.
    #[inline(always)]
    pub fn sunk_cells(&self) -> B {
        self.hits & !self.open_hits
    }

    /// The free sides of the open hits.
    #[inline(always)]
    pub fn beside_open_hits(&self) -> B {
        self.geometry.sides(self.open_hits) & self.free
    }

    /// Whether `open` and `afloat` may rest on a supposition.
    #[inline(always)]
    pub fn is_guessing(&self) -> bool {
        self.supposes
    }

    #[inline(always)]
    pub fn record(&mut self, spot: CellIndex, outcome: Outcome) {
        self.record_shot(self.geometry.shot(spot), outcome);
    }

    /// All that a miss changes while no hit is open.
    #[inline(always)]
    pub fn record_miss(&mut self, shot: Shot<B>) {
        self.unshot &= !shot.mask;
        self.free &= !shot.mask;
    }

    #[inline(always)]
    pub fn record_shot(&mut self, fired: Shot<B>, outcome: Outcome) {
        let Shot { cell: spot, mask: shot } = fired;
        self.record_miss(fired);
        if outcome != Outcome::Miss {
            self.hits |= shot;
            self.open_hits |= shot;
            if self.deduces_water && self.touching == Touching::Never {
                self.free &= !self.geometry.diagonals(shot);
            }
        }
        match outcome {
            Outcome::Sunk { berth: Some(berth), .. } => self.close(spot, berth),
            Outcome::Sunk { length, .. } => self.explain(spot, length),
            _ if self.is_guessing() => self.check_supposition(),
            _ => {}
        }
    }

    #[inline(always)]
    fn close(&mut self, spot: CellIndex, berth: Berth) {
        let ship = self.geometry.mask(berth);
        self.open_hits &= !ship;
        self.afloat.remove(berth.length());
        self.revision += 1;
        self.sinkings.push(Sinking { cell: spot, length: Some(berth.length()), room: ship, berth: Some(berth) });
        if self.deduces_water {
            self.free &= !self.geometry.sides(ship);
        }
    }

    /// Works out which ship sank at `spot` where the rules do not say.
    #[inline(never)]
    fn explain(&mut self, spot: CellIndex, length: Option<u8>) {
        if self.touching == Touching::Allowed {
            self.sinkings.push(Sinking { cell: spot, length, room: self.hits, berth: None });
            return self.suppose();
        }
        // Ships share no side, so the ship is the whole line of hits.
        let longest_first = (1..=self.afloat.longest()).rev();
        let ship = longest_first.flat_map(|length| self.geometry.berths_through(spot, self.open_hits, length)).next();
        if let Some(berth) = ship {
            self.close(spot, berth);
        }
    }

    /// An open hit that is walled in belongs to a sunk ship, so the supposition was wrong.
    #[inline(never)]
    fn check_supposition(&mut self) {
        if !self.open_hits.is_empty() && !self.sinkings.is_empty() && self.beside_open_hits().is_empty() {
            self.suppose();
        }
    }

    fn suppose(&mut self) {
        let (wrecks, afloat) = wrecks::suppose(&self.geometry, &mut self.sinkings, self.fleet, self.hits, self.unshot);
        self.open_hits = self.hits & !wrecks;
        self.afloat = afloat;
        self.revision += 1;
    }

    /// The sunk ships whose orientation is certain, in the order that they sank.
    pub fn oriented_sunk_ships(&self) -> impl Iterator<Item = Berth> {
        self.sinkings.iter().filter_map(|sinking| {
            let berth = sinking.berth?;
            let lies_one_way = || {
                let lengths = self.fleet.lengths().filter(|&length| sinking.length.is_none_or(|told| told == length));
                let mut candidates =
                    lengths.flat_map(|length| self.geometry.berths_through(sinking.cell, sinking.room, length));
                candidates.all(|other| other.length() > 1 && other.orientation() == berth.orientation())
            };
            (berth.length() > 1 && (!self.is_guessing() || lies_one_way())).then_some(berth)
        })
    }
}
