//! Measuring the luck of a solo game, so that it can be taken out of the mean. `docs/statistics.md` has the method.
//!
//! For each shot and each ship afloat, the *chance* is that of a hit on this ship, given where the other ships lie.
//! The *surprise* is 1 for a hit or 0 for none, less that chance, and has a mean of exactly 0. A game's *luck* is the
//! sum of its surprises, each times a *weight*. The weights are fitted to the row's earlier games, the *pilot*, and at
//! first to games of built-in attacks.
//! The luck is thus a control variate, as in AIVAT for poker (Burch and others, AAAI 2018).
//!
//! Two things must hold, or the mean of the luck is not 0:
//!
//! - A weight never depends on where its own ship lies. Nor may it use another ship's possible berths, since those
//!   were worked out from this ship's place.
//! - The weights are fixed before the game that they measure.

mod cholesky;
mod damage;
mod features;
mod fit;
mod lines;
mod meter;
mod odds;
mod open_cells;
mod pilot;
mod regression;
mod ship_group;
#[cfg(test)]
mod tests;

pub(crate) use fit::Fit;
pub(crate) use meter::Meter;
pub(crate) use odds::Odds;
pub(crate) use pilot::{Pilot, Stage, pilot_sizes};
pub(crate) use regression::{PilotGame, Regression};

/// By how many shots chance made a game longer. It is a fixed-point number, so that sums are exact in any order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Luck(pub i32);

impl Luck {
    /// The units in one shot.
    pub const SCALE: i64 = 1 << 16;

    fn from_shots(shots: f32) -> Self {
        Self((shots * Self::SCALE as f32).round() as i32)
    }

    /// The adjusted length of a game of this many `shots`, in the units of luck.
    pub fn taken_from(self, shots: usize) -> i64 {
        shots as i64 * Self::SCALE - i64::from(self.0)
    }

    pub fn shots(self) -> f64 {
        f64::from(self.0) / Self::SCALE as f64
    }
}
