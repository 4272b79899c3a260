//! The hits that each ship has taken, and the coefficients that follow from those.
//!
//! The same few states of damage recur in every game, so the coefficients of each are summed once and cached.

use super::features::{Classes, FEATURES, FleetState, QUADS, Quad};
use super::ship_group::{ByShip, GROUP_SIZE};
use crate::game::{Rules, low_bits, set_bits};

/// The cache is direct-mapped. This holds every state of a fleet of about five ships.
const CACHE_SIZE: usize = 2_048;

/// The damage to the fleet, as the ships of one group see it.
pub(super) struct Damage {
    /// In the order of the fleet, which has its longest ship first.
    ships: Vec<Ship>,
    /// The index of the group's first ship.
    first: usize,
    /// The hits as one number in a mixed radix, with a digit for each ship.
    key: u128,
    coefficients: Option<Box<[Quad; QUADS]>>,
    cache: Box<[Option<Box<GroupState>>; CACHE_SIZE]>,
}

struct Ship {
    length: usize,
    length_rank: usize,
    /// The ships of its length, with a bit for each.
    same_length: u32,
    /// What a hit on it adds to the key.
    place_value: u128,
    hits: usize,
}

/// One state of damage, as each ship of a group sees it.
#[derive(Default)]
#[repr(C, align(32))]
pub(super) struct GroupState {
    /// For each feature, the sum of the coefficients of each ship's classes.
    pub coefficients: [ByShip<f32>; FEATURES],
    key: u128,
    pub classes: ByShip<Classes>,
}

impl Damage {
    pub fn new(rules: &Rules, first: usize) -> Self {
        let fleet = rules.fleet();
        let mut lengths = fleet.to_vec();
        lengths.dedup();

        let mut ships = Vec::new();
        let mut place_value = 1u128;
        for &length in fleet {
            let length_rank = lengths.iter().filter(|&&other| other < length).count();
            let same_length = fleet.iter().enumerate().map(|(index, &other)| u32::from(other == length) << index).sum();
            ships.push(Ship { length: length.into(), length_rank, same_length, place_value, hits: 0 });
            // Only a fleet that is far too crowded to sample could overflow this.
            place_value = place_value.wrapping_mul(u128::from(length) + 1);
        }
        Self { ships, first, key: 0, coefficients: None, cache: Box::new([const { None }; _]) }
    }

    pub fn has_coefficients(&self) -> bool {
        self.coefficients.is_some()
    }

    pub fn set_coefficients(&mut self, coefficients: Option<&[Quad; QUADS]>) {
        if self.coefficients.as_deref() != coefficients {
            self.coefficients = coefficients.copied().map(Box::new);
            self.cache.fill_with(|| None);
        }
    }

    /// Starts a game.
    #[inline(always)]
    pub fn reset(&mut self) {
        self.key = 0;
        for ship in &mut self.ships {
            ship.hits = 0;
        }
    }

    /// Returns whether the ship at `index` has sunk.
    #[inline(always)]
    pub fn record_hit(&mut self, index: usize) -> bool {
        let ship = &mut self.ships[index];
        ship.hits += 1;
        self.key = self.key.wrapping_add(ship.place_value);
        ship.hits == ship.length
    }

    #[inline(always)]
    pub fn state(&mut self) -> &GroupState {
        let index = self.key as usize % CACHE_SIZE;
        if !matches!(&self.cache[index], Some(state) if state.key == self.key) {
            self.work_out_state(index);
        }
        self.cache[index].as_ref().expect("the state has been worked out")
    }

    #[cold]
    fn work_out_state(&mut self, index: usize) {
        let (mut unfound, mut wounded) = (0u32, 0u32);
        for (index, ship) in self.ships.iter().enumerate() {
            unfound |= u32::from(ship.hits == 0) << index;
            wounded |= u32::from(ship.hits > 0 && ship.hits < ship.length) << index;
        }
        let state = self.cache[index].get_or_insert_default();
        **state = GroupState { key: self.key, ..GroupState::default() };

        for slot in set_bits((unfound | wounded) >> self.first & low_bits(GROUP_SIZE as u32)) {
            let index = self.first + slot;
            let ship = &self.ships[index];
            let others_unfound = unfound & !(1 << index);
            let other = others_unfound.checked_ilog2().map(|shortest| &self.ships[shortest as usize]);
            let fleet_state = FleetState {
                length_rank: ship.length_rank,
                hits: ship.hits,
                cells_left: ship.length - ship.hits,
                others_unfound: others_unfound.count_ones() as usize,
                others_wounded: (wounded & !(1 << index)).count_ones() as usize,
                shortest_unfound: other
                    .map(|other| (other.length_rank, (others_unfound & other.same_length).count_ones() as usize)),
            };
            let classes = fleet_state.classes();

            state.classes[slot] = classes;
            let sums = self.coefficients.as_ref().map(|coefficients| classes.sum(coefficients)).unwrap_or_default();
            for (by_ship, sum) in state.coefficients.iter_mut().zip(sums.as_flattened()) {
                by_ship[slot] = *sum;
            }
        }
    }
}
