//! What `sink=queue` learns in a match. It is all that an attack in lanes can remember.

use crate::game::{Berth, Orientation};

/// How the opponent's recent ships lay.
#[derive(Debug, Clone, Copy)]
pub(crate) struct OrientationMemory {
    horizontal_chance: f64,
}

impl Default for OrientationMemory {
    fn default() -> Self {
        Self { horizontal_chance: 0.5 }
    }
}

impl OrientationMemory {
    /// The chance that the horizontal sides of a first hit are queued before the vertical ones.
    #[inline(always)]
    pub fn horizontal_chance(self) -> f64 {
        self.horizontal_chance
    }

    /// Learns from the ships that sank in one game, in the order that they did.
    pub fn learn(&mut self, ships: impl Iterator<Item = Berth>) {
        for ship in ships {
            let is_horizontal = ship.orientation() == Orientation::Horizontal;
            self.horizontal_chance = self.horizontal_chance.midpoint(f64::from(is_horizontal));
        }
    }
}
