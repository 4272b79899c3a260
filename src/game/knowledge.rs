//! What an attacker knows: everything that the rules have revealed, and what follows from it.

use super::sunk_ships::{Guesser, Inference, Sinking};
use super::{
    Berth, Bits, CellIndex, Geometry, HitReport, MAX_SHIPS, NamedShip, Outcome, Rules, ShipCounts, Shot, SunkReport,
    Touching, set_bits,
};

/// What one player knows about the opponent's board. Attacks are given this, and never the layout.
#[derive(Debug, Clone)]
pub(crate) struct Knowledge<B> {
    pub geometry: Geometry<B>,
    pub touching: Touching,
    /// What a sinking reveals.
    pub sunk_report: SunkReport,
    /// The whole fleet, sunk or not.
    pub fleet: ShipCounts,
    /// Whether cells that the touching rule shows to be water are taken out of `free`.
    deduces_water: bool,
    is_guessing: bool,
    guesser: Guesser<B>,

    pub unshot: B,
    /// The unshot cells that are not known to be water.
    pub free: B,
    pub hits: B,
    /// The hits that are not attributed to a sunk ship.
    pub open_hits: B,
    /// The ships that are afloat, as far as the attacker can tell.
    pub afloat: ShipCounts,
    /// Changes whenever `afloat` may have changed, so that a cache can tell when it is stale. It is never 0.
    pub afloat_version: u64,
    /// The sinkings announced so far, in order.
    pub sinkings: Vec<Sinking<B>>,
    /// Each ship of the fleet, if hits are named. Otherwise it is empty.
    pub named_ships: Vec<NamedShip<B>>,
    /// The indices of those that are hit and afloat, with a bit for each.
    wounded: u32,
    before_volley: Option<BeforeVolley<B>>,
}

/// What was known at [`Knowledge::begin_volley`].
#[derive(Debug, Clone, Copy)]
struct BeforeVolley<B> {
    unshot: B,
    free: B,
}

impl<B: Bits> Knowledge<B> {
    /// The knowledge before the first shot. Without `deduces_water`, the touching rule marks no cell as water.
    pub fn new(rules: &Rules, deduces_water: bool) -> Self {
        let geometry = Geometry::<B>::new(rules.board);
        let fleet = ShipCounts::of(rules.fleet());
        let ships_may_touch = rules.touching == Touching::Allowed;
        let named_lengths = if rules.hits == HitReport::Named { rules.fleet() } else { &[] };
        Self {
            touching: rules.touching,
            sunk_report: rules.sunk,
            fleet,
            deduces_water: deduces_water && !ships_may_touch,
            is_guessing: rules.hides_sunk_ships(),
            guesser: Guesser::NEW,
            unshot: geometry.all,
            free: geometry.all,
            hits: B::EMPTY,
            open_hits: B::EMPTY,
            afloat: fleet,
            afloat_version: 1,
            sinkings: Vec::with_capacity(MAX_SHIPS),
            named_ships: named_lengths.iter().map(|&length| NamedShip::unhit(length)).collect(),
            wounded: 0,
            before_volley: None,
            geometry,
        }
    }

    /// Saves the time of guessing which ships have sunk. `open_hits` and `afloat` then ignore such sinkings.
    pub fn skip_guesses(&mut self) {
        self.is_guessing = false;
    }

    /// Starts a new game.
    #[inline(always)]
    pub fn reset(&mut self) {
        self.unshot = self.geometry.all;
        self.free = self.geometry.all;
        self.hits = B::EMPTY;
        self.open_hits = B::EMPTY;
        self.afloat = self.fleet;
        self.afloat_version += 1;
        self.sinkings.clear();
        self.wounded = 0;
        for ship in &mut self.named_ships {
            *ship = NamedShip::unhit(ship.length);
        }
    }

    /// Lets an attack record each shot that it chooses as a miss, until [`Self::end_volley`] takes those back.
    #[inline(always)]
    pub fn begin_volley(&mut self) {
        self.before_volley = Some(BeforeVolley { unshot: self.unshot, free: self.free });
    }

    #[inline(always)]
    pub fn end_volley(&mut self) {
        if let Some(before) = self.before_volley.take() {
            (self.unshot, self.free) = (before.unshot, before.free);
        }
    }

    /// The cells that are only supposed to be misses, since they were chosen in this volley.
    #[inline(always)]
    pub fn pending(&self) -> B {
        self.before_volley.as_ref().map_or(B::EMPTY, |before| before.free & !self.free)
    }

    #[inline(always)]
    pub fn is_in_volley(&self) -> bool {
        self.before_volley.is_some()
    }

    #[inline(always)]
    pub fn has_names(&self) -> bool {
        !self.named_ships.is_empty()
    }

    /// The ships that are known by name to be hit and afloat.
    #[inline(always)]
    pub fn wounded_ships(&self) -> impl Iterator<Item = &NamedShip<B>> {
        set_bits(self.wounded).map(|index| &self.named_ships[index])
    }

    /// The free cells that one of [`Self::wounded_ships`] may cover.
    #[inline(always)]
    pub fn reach_of_wounded_ships(&self) -> B {
        let reach_of = |ship: &NamedShip<B>| self.geometry.coverable(ship.region(self.free), ship.length);
        self.wounded_ships().fold(B::EMPTY, |reach, ship| reach | reach_of(ship)) & self.free
    }

    /// The hits that are attributed to sunk ships.
    #[inline(always)]
    pub fn sunk_cells(&self) -> B {
        self.hits & !self.open_hits
    }

    /// The free sides of the open hits.
    #[inline(always)]
    pub fn beside_open_hits(&self) -> B {
        self.geometry.sides(self.open_hits) & self.free
    }

    /// Those of `cells` that the touching rule leaves to a ship with no hit.
    #[inline(always)]
    pub fn apart_from_hits(&self, cells: B) -> B {
        cells & !self.geometry.exclusion_zone(self.hits, self.touching)
    }

    /// Whether the berths of sunk ships have to be guessed, so that `open_hits` and `afloat` may be wrong.
    #[inline(always)]
    pub fn is_guessing(&self) -> bool {
        self.is_guessing
    }

    /// Records the outcome of a shot at `cell`.
    #[inline(always)]
    pub fn record(&mut self, cell: CellIndex, outcome: Outcome) {
        self.record_shot(self.geometry.shot(cell), outcome);
    }

    /// Whether a sunk ship's berth is a guess, which a miss could refute.
    #[inline(always)]
    pub fn has_guess(&self) -> bool {
        self.is_guessing && !self.sinkings.is_empty()
    }

    /// A faster [`Self::record_shot`] for a miss, which revises no guess.
    #[inline(always)]
    pub fn record_miss(&mut self, shot: Shot<B>) {
        self.mark_shot(shot);
    }

    /// Records the outcome of `shot`.
    #[inline(always)]
    pub fn record_shot(&mut self, shot: Shot<B>, outcome: Outcome) {
        self.mark_shot(shot);
        if outcome != Outcome::Miss {
            self.hits |= shot.mask;
            self.open_hits |= shot.mask;
            if self.deduces_water && self.touching == Touching::Never {
                self.free &= !self.geometry.diagonals(shot.mask);
            }
        }

        match outcome {
            Outcome::Hit { ship: Some(ship) } | Outcome::Sunk { ship: Some(ship), .. } => {
                self.record_named_hit(shot.cell, ship);
            }
            Outcome::Sunk { berth: Some(berth), .. } => self.record_sunk_ship(shot.cell, berth),
            Outcome::Sunk { berth: None, length, .. } => self.locate_sunk_ship(shot.cell, length),
            _ if self.is_guessing => self.revise_wrong_guess(),
            _ => {}
        }
    }

    /// `number` counts the ships from 1.
    #[cold]
    #[inline(never)]
    fn record_named_hit(&mut self, cell: CellIndex, number: u8) {
        let index = usize::from(number) - 1;
        let ship = &mut self.named_ships[index];
        self.wounded |= 1 << index;
        ship.record_hit(&self.geometry, self.geometry.shot(cell));
        if let Some(berth) = ship.wreck(&self.geometry) {
            self.wounded &= !(1 << index);
            self.record_sunk_ship(cell, berth);
        }
    }

    #[inline(always)]
    fn mark_shot(&mut self, shot: Shot<B>) {
        self.unshot &= !shot.mask;
        self.free &= !shot.mask;
    }

    /// Records that the shot at `cell` sank the ship in `berth`.
    #[inline(always)]
    fn record_sunk_ship(&mut self, cell: CellIndex, berth: Berth) {
        let ship = self.geometry.mask(berth);
        self.open_hits &= !ship;
        self.afloat.remove(berth.length());
        self.afloat_version += 1;
        self.sinkings.push(Sinking { cell, length: Some(berth.length()), possible_cells: ship, berth: Some(berth) });
        if self.deduces_water {
            self.free &= !self.geometry.sides(ship);
        }
    }

    /// Works out which ship the shot at `cell` sank, where the rules do not reveal its berth.
    #[inline(never)]
    fn locate_sunk_ship(&mut self, cell: CellIndex, length: Option<u8>) {
        if self.is_guessing {
            self.sinkings.push(Sinking { cell, length, possible_cells: self.hits, berth: None });
            self.guesser.add(&self.geometry, &self.sinkings, &self.fleet);
            self.guess_sunk_ships();
        }
        if self.touching == Touching::Allowed {
            return;
        }

        // Ships share no side, so the ship is the whole line of hits.
        let longest_first = (1..=self.afloat.longest()).rev();
        let ship = longest_first.flat_map(|length| self.geometry.berths_through(cell, self.open_hits, length)).next();
        if let Some(berth) = ship {
            self.record_sunk_ship(cell, berth);
        }
    }

    /// Guesses again if the shots so far leave no room for the ships that the last guess left afloat.
    #[inline(never)]
    fn revise_wrong_guess(&mut self) {
        let guess = Inference { sunk_cells: self.sunk_cells(), afloat: self.afloat };
        if !self.sinkings.is_empty() && self.guesser.should_revise(&self.geometry, guess, self.hits, self.unshot) {
            self.guess_sunk_ships();
        }
    }

    fn guess_sunk_ships(&mut self) {
        let inference = self.guesser.infer(&self.geometry, &mut self.sinkings, self.fleet, self.hits, self.unshot);
        self.open_hits = self.hits & !inference.sunk_cells;
        self.afloat = inference.afloat;
        self.afloat_version += 1;
    }

    /// The sunk ships whose orientation is certain, in the order that they sank. A one-cell ship has no orientation.
    pub fn oriented_sunk_ships(&self) -> impl Iterator<Item = Berth> {
        self.sinkings.iter().filter_map(|sinking| {
            let berth = sinking.berth.filter(|berth| berth.length() > 1)?;
            let is_certain = !self.is_guessing || self.all_candidates_lie_like(sinking, berth);
            is_certain.then_some(berth)
        })
    }

    /// Whether every berth that could explain `sinking` has the orientation of `guess`.
    fn all_candidates_lie_like(&self, sinking: &Sinking<B>, guess: Berth) -> bool {
        let lengths = self.fleet.lengths().filter(|&length| sinking.allows_length(length));
        let mut candidates =
            lengths.flat_map(|length| self.geometry.berths_through(sinking.cell, sinking.possible_cells, length));
        candidates.all(|candidate| candidate.length() > 1 && candidate.orientation() == guess.orientation())
    }
}
