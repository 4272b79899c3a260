//! What a finished game showed of each of the opponent's ships.

use crate::game::{Berth, Bits, Knowledge, Touching};
use crate::strategy::attack::admiral::room::Room;
use crate::strategy::attack::padded_grid::PaddedGrid;

/// For a ship that did not sink, each open hit on a berth multiplies that berth's likelihood by this.
const OPEN_HIT_LIKELIHOOD_RATIO: f32 = 8.0;
/// This keeps the powers of the ratio finite.
const MAX_LIKELIHOOD: f32 = 1e7;

/// One ship, given those that sank before it. Every vector is a berth table, of which only its kind's slots count.
pub(super) struct ShipEvidence {
    pub kind: usize,
    /// The weight of each berth under uniform placement. It is 0 where an earlier ship is in the way.
    pub uniform: Vec<f32>,
    /// 1 for each berth that shares a side with an earlier ship, and 0 for the others.
    pub in_contact: Vec<f32>,
    /// The likelihood of the shots' outcomes if the ship lay on each berth, up to a common factor.
    pub likelihood: Vec<f32>,
}

/// A ship of a game that has ended.
pub(super) struct Ship<B> {
    length: u8,
    /// None if it is afloat.
    berth: Option<Berth>,
    /// The cells of the ships that sank before it, and the number of the others with itself.
    earlier_cells: B,
    ships_left: usize,
}

/// The sunk ships that have a known or guessed berth, and then the ships afloat.
pub(super) fn ships<B: Bits>(knowledge: &Knowledge<B>) -> Vec<Ship<B>> {
    let Knowledge { geometry, fleet, afloat, .. } = knowledge;
    let mut ships = Vec::with_capacity(fleet.total());
    let mut earlier_cells = B::EMPTY;
    for berth in knowledge.sinkings.iter().filter_map(|sinking| sinking.berth) {
        let ships_left = fleet.total() - ships.len();
        ships.push(Ship { length: berth.length(), berth: Some(berth), earlier_cells, ships_left });
        earlier_cells |= geometry.mask(berth);
    }
    for length in afloat.lengths() {
        for _ in 0..afloat.ships(length) {
            ships.push(Ship { length, berth: None, earlier_cells, ships_left: afloat.total() });
        }
    }
    ships
}

impl ShipEvidence {
    pub fn new(grid: &PaddedGrid) -> Self {
        Self { kind: 0, uniform: grid.new_table(), in_contact: grid.new_table(), likelihood: grid.new_table() }
    }

    /// Overwrites this with the evidence on `ship`.
    #[inline(always)]
    pub fn gather<B: Bits>(
        &mut self,
        grid: &PaddedGrid,
        knowledge: &Knowledge<B>,
        room: Option<&Room<B>>,
        ship: &Ship<B>,
    ) {
        let geometry = &knowledge.geometry;
        let kind = grid.kind_of(ship.length);
        let free = geometry.all & !geometry.exclusion_zone(ship.earlier_cells, knowledge.touching);
        let apart = geometry.all & !geometry.exclusion_zone(ship.earlier_cells, Touching::Corners);

        self.kind = kind;
        self.uniform[grid.kind_slots(kind)].fill(0.0);
        grid.set_within(&mut self.uniform, geometry, kind, free, 1.0);
        self.in_contact[grid.kind_slots(kind)].copy_from_slice(&self.uniform[grid.kind_slots(kind)]);
        grid.set_within(&mut self.in_contact, geometry, kind, apart, 0.0);
        if let Some(room) = room {
            room.apply(&mut self.uniform, kind..kind + 1, free, ship.ships_left as f32);
        }

        self.likelihood[grid.kind_slots(kind)].fill(0.0);
        if let Some(berth) = ship.berth {
            self.likelihood[grid.slot(berth)] = 1.0;
            return;
        }
        let available = knowledge.free | knowledge.open_hits;
        grid.set_within(&mut self.likelihood, geometry, kind, available, 1.0);
        for hit in knowledge.open_hits.iter() {
            for plane in grid.planes(kind) {
                for slot in plane.slots_covering(grid.position(hit)) {
                    self.likelihood[slot] = MAX_LIKELIHOOD.min(self.likelihood[slot] * OPEN_HIT_LIKELIHOOD_RATIO);
                }
            }
        }
    }
}
