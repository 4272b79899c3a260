//! What a finished game showed of each of the opponent's ships.

use std::ops::Range;

use super::power;
use crate::game::{Bits, Knowledge, Touching};
use crate::strategy::attack::admiral::room::Room;
use crate::strategy::attack::padded_grid::PaddedGrid;

/// For a ship that did not sink, each open hit on a berth multiplies that berth's likelihood by this.
const OPEN_HIT_LIKELIHOOD_RATIO: f32 = 8.0;
/// Further hits add nothing, which keeps the powers of the ratio finite.
const MAX_OPEN_HITS: usize = 8;

/// One ship, given those that sank before it. Every vector is a berth table, of which only `slots` count.
pub(super) struct ShipEvidence {
    pub slots: Range<usize>,
    /// The weight of each berth under uniform placement. It is 0 where an earlier ship is in the way.
    pub uniform: Vec<f32>,
    /// 1 for each berth that shares a side with an earlier ship, and 0 for the others.
    pub in_contact: Vec<f32>,
    /// The likelihood of the shots' outcomes if the ship lay on each berth, up to a common factor.
    pub likelihood: Vec<f32>,
}

/// The sunk ships that have a known or guessed berth, and then the ships afloat.
pub(super) fn ships<B: Bits>(grid: &PaddedGrid, knowledge: &Knowledge<B>, room: Option<&Room<B>>) -> Vec<ShipEvidence> {
    let geometry = &knowledge.geometry;
    let before_any_shot = |length: u8, earlier_cells: B, ships_left: usize| {
        let kind = grid.kind_of(length);
        let free_under = |touching| geometry.all & !geometry.exclusion_zone(earlier_cells, touching);
        let free = free_under(knowledge.touching);

        let mut uniform = grid.new_table();
        grid.set_within(&mut uniform, geometry, kind, free, 1.0);
        let mut in_contact = uniform.clone();
        grid.set_within(&mut in_contact, geometry, kind, free_under(Touching::Corners), 0.0);
        if let Some(room) = room {
            room.apply(&mut uniform, free, ships_left);
        }
        ShipEvidence { slots: grid.kind_slots(kind), uniform, in_contact, likelihood: grid.new_table() }
    };

    let mut ships = Vec::new();
    let mut sunk_cells = B::EMPTY;
    for berth in knowledge.sinkings.iter().filter_map(|sinking| sinking.berth) {
        let mut ship = before_any_shot(berth.length(), sunk_cells, knowledge.fleet.total() - ships.len());
        ship.likelihood[grid.slot(berth)] = 1.0;
        ships.push(ship);
        sunk_cells |= geometry.mask(berth);
    }

    for length in knowledge.afloat.lengths() {
        for _ in 0..knowledge.afloat.ships(length) {
            let mut ship = before_any_shot(length, sunk_cells, knowledge.afloat.total());
            for berth in geometry.berths_within(knowledge.free | knowledge.open_hits, length) {
                let hits = (geometry.mask(berth) & knowledge.open_hits).count();
                ship.likelihood[grid.slot(berth)] = power(OPEN_HIT_LIKELIHOOD_RATIO, hits.min(MAX_OPEN_HITS));
            }
            ships.push(ship);
        }
    }
    ships
}
