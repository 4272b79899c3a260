//! The shot loop, which joins a hunt and a sinker into a built-in attack.
//!
//! The loop is compiled for each engine and hunt, so that all its calls are inlined.

mod build;
mod hunt_options;
mod single;

pub(super) use build::factory;

use crate::game::{Referee, ShotLog};
use crate::kernel::Backend;
use crate::kernel::lanes::LaneAttack;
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

/// A built-in attack with its settings. A worker builds only the form that it needs.
pub(crate) trait AttackBuilder: Send + Sync {
    fn single(&self, backend: Backend) -> Box<dyn SingleAttack>;

    /// None unless lanes cover the attack and the rules.
    fn in_lanes(&self, backend: Backend) -> Option<Box<dyn LaneAttack>>;
}
