//! Where ships may not touch, a berth is likelier the less room it takes from the other ships.
//!
//! So ships lie along the edges, and beside known water, far more often than they would alone. Each free cell that a
//! berth closes to the others multiplies its weight by the chance that none of them needs that cell.

use std::ops::Range;

use crate::game::{BerthTable, Bits, Touching};
use crate::strategy::attack::padded_grid::PaddedGrid;

/// How many free cells a ship needs for itself, in effect. It is fitted, and below a ship's length because a berth that
/// is in the way at one cell is usually in the way at the next too.
const CELLS_PER_SHIP: f32 = 1.8;
/// No berth is ruled out, however crowded the board.
const MIN_FACTOR: f32 = 1e-4;

pub(super) struct Room<B> {
    /// By kind: each berth's slot, and the cells on and around it that no other ship may cover.
    zones: Vec<Vec<(usize, B)>>,
    largest_zone: usize,
}

impl<B: Bits> Room<B> {
    /// None if ships may touch, since every berth of one length then takes the same room.
    pub fn new(grid: &PaddedGrid, touching: Touching) -> Option<Self> {
        if touching == Touching::Allowed {
            return None;
        }
        let mut zones: Vec<Vec<(usize, B)>> = Vec::new();
        for &length in &grid.lengths {
            let table = BerthTable::<B>::of(grid.board, length);
            let slots = table.berths.iter().map(|&berth| grid.slot(berth));
            zones.push(slots.zip(table.zones(touching).iter().copied()).collect());
        }
        let largest_zone = zones.iter().flatten().map(|(_, zone)| zone.count()).max().unwrap_or(0);
        Some(Self { zones, largest_zone })
    }

    /// Applies the factors to some `kinds` in a berth table of `weights`, given that this many `ships` in all share the `free` cells.
    #[inline(always)]
    pub fn apply(&self, weights: &mut [f32], kinds: Range<usize>, free: B, ships: f32) {
        let other_ships = (ships - 1.0).max(0.0);
        let per_cell = libm::expf(-CELLS_PER_SHIP * other_ships / free.count().max(1) as f32);
        let powers = std::iter::successors(Some(1.0), |power: &f32| Some((power * per_cell).max(MIN_FACTOR)));
        let factors: Vec<f32> = powers.take(self.largest_zone + 1).collect();

        for zones in &self.zones[kinds] {
            for &(slot, zone) in zones {
                weights[slot] *= factors[(zone & free).count()];
            }
        }
    }
}
