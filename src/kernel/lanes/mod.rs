//! Playing many games at once, one in each 16-bit *lane* of a vector.
//!
//! One game alone waits on its own last shot, and on branches that cannot be predicted. Here a board is a vector for
//! each row, and every *step* fires one shot in all lanes without branching on any of them. A lane that has finished
//! takes the next game of the batch.
//!
//! The hunts and sinkers here are second definitions of those in [`strategy`](crate::strategy). They draw the same
//! random numbers and fire the same shots, and a test holds them to that.
//!
//! As in the other kernels, whatever a step calls must be `#[inline(always)]`, or it loses the vector instructions.

mod attack;
mod boards;
mod history;
mod hunts;
mod knowledge;
mod numbers;
mod plan;
mod random;
mod referee;
mod sinkers;

use fearless_simd::Simd;
pub(crate) use plan::{BisectorPlan, DistanceRule, HuntPlan, KobayashiPlan, Plan, SinkerPlan, WeightsPlan};

use super::OrientationMemory;
use crate::game::{Layout, Rules, ShotLog};
use crate::random::Random;

/// A row or a column must fit a lane.
const MAX_SIDE: usize = 16;

/// One game of a [`Batch`].
pub(crate) struct BatchGame<'a> {
    /// Where the batch keeps it.
    pub slot: usize,
    pub layout: &'a Layout,
    pub random: &'a Random,
    /// What the attack has learned from the earlier games of this game's match.
    pub memory: OrientationMemory,
}

/// Games for an attack to play. It may have any number of them in flight, and finish them in any order.
pub(crate) trait Batch {
    /// None if there is no more, or no more until an earlier game has finished.
    fn start(&mut self) -> Option<BatchGame<'_>>;

    /// The attack overwrites it with the whole game.
    fn log(&mut self, slot: usize) -> &mut ShotLog;

    fn finish(&mut self, slot: usize);
}

/// An attack that plays in lanes.
pub(crate) trait LaneAttack {
    fn lanes(&self) -> usize;

    /// Whether it beats one game at a time even in a small batch, at whose end many lanes are idle.
    fn suits_small_batches(&self) -> bool;

    /// Plays every game of `batch` to its end.
    fn play_batch(&mut self, batch: &mut dyn Batch);

    /// Adds to `memory` what it learns from a game of a match, in which it fired the shots of `log` at `layout`.
    fn learn(&self, layout: &Layout, log: &ShotLog, memory: &mut OrientationMemory);
}

/// Whether lanes can play under `rules`.
pub(crate) fn cover(rules: &Rules) -> bool {
    usize::from(rules.columns().max(rules.rows())) <= MAX_SIDE && !rules.hides_sunk_ships()
}

/// The attack that `plan` describes, for rules that lanes [`cover`].
pub(super) fn build<S: Simd>(simd: S, rules: &Rules, plan: &Plan) -> Box<dyn LaneAttack> {
    Box::new(attack::Attack::new(simd, rules, plan))
}
