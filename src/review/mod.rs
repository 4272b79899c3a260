//! Judges the shots of a finished game by what the shooter could know, and never by the layout.

mod judge;
mod odds;
mod surplus;
#[cfg(test)]
mod tests;
mod totals;

pub(crate) use judge::{Impossible, Judge, JudgedShot, Mistake};
pub(crate) use totals::{ShotFlaw, ShotTotals};
