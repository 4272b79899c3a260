//! The shot loop, which joins a hunt and a sinker into a built-in attack.
//!
//! The loop is compiled for each engine, hunt and sinker, so no call inside a game is dynamic.

mod build;
mod hunt_options;
mod single;

pub(super) use build::factory;

use crate::game::{Layout, Referee, ShotLog};
use crate::kernel::OrientationMemory;
use crate::kernel::lanes::{Batch, BatchGame, LaneAttack};
use crate::random::Random;

/// What an attack needs to fire in one game.
pub(crate) struct ActiveGame<'a> {
    /// It already has the layout.
    pub referee: &'a mut Referee,
    pub log: &'a mut ShotLog,
    pub random: Random,
}

/// An attack that plays one game at a time.
pub(crate) trait SingleAttack {
    /// Forgets every earlier game.
    fn forget(&mut self);

    /// Fires until the fleet is sunk or the log has `max_shots` shots.
    fn play(&mut self, game: ActiveGame, max_shots: usize);

    /// Learns from the last game, of which only the shots in `log` counted.
    fn learn(&mut self, referee: &Referee, log: &ShotLog);
}

/// A built-in attack. It is called for whole games, never for single shots.
pub(crate) struct BuiltinAttack {
    pub single: Box<dyn SingleAttack>,
    /// None unless lanes cover the attack and the rules.
    lanes: Option<Box<dyn LaneAttack>>,
    /// Whether its sinker learns how the opponent's ships lie, and is told of the ships that it sinks.
    learns_orientation: bool,
    /// For the batches that `single` plays.
    referee: Referee,
}

impl BuiltinAttack {
    /// None if it plays one game at a time.
    pub fn lanes(&self) -> Option<usize> {
        self.lanes.as_ref().map(|lanes| lanes.lanes())
    }

    /// Plays every game of `batch` to its end. Only an attack in lanes heeds a game's memory.
    pub fn play_batch(&mut self, batch: &mut dyn Batch) {
        if let Some(lanes) = &mut self.lanes {
            return lanes.play_batch(batch);
        }

        while let Some(BatchGame { slot, layout, random, .. }) = batch.start() {
            let random = random.clone();
            self.referee.set_layout(layout);
            let log = batch.log(slot);
            log.clear();

            self.single.forget();
            self.single.play(ActiveGame { referee: &mut self.referee, log, random }, usize::MAX);
            batch.finish(slot);
        }
    }

    /// Adds to `memory` what an attack in lanes learns from firing the shots of `log` at `layout`.
    pub fn remember(&self, layout: &Layout, log: &ShotLog, memory: &mut OrientationMemory) {
        if self.learns_orientation {
            // A ship of one cell has no orientation.
            let sinkings = log.hits().iter().filter(|hit| hit.sunk_length > 1);
            memory.learn(sinkings.map(|hit| layout.berths[usize::from(hit.ship)]));
        }
    }
}
