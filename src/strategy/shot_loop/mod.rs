//! The shot loop, which joins a hunt and a sinker into a built-in attack.
//!
//! The loop is compiled for each engine, hunt and sinker, so no call inside a game is dynamic.

mod build;
mod hunt_options;
mod interleaved;
mod single;

pub(super) use build::factory;

use crate::game::{Referee, ShotLog};
use crate::random::Random;

/// What an attack needs to fire in one game.
pub(crate) struct ActiveGame<'a> {
    /// It already has the layout.
    pub referee: &'a mut Referee,
    pub log: &'a mut ShotLog,
    pub random: Random,
}

/// A built-in attack. It is called for whole games, never for single shots.
pub(crate) trait BuiltinAttack {
    /// Forgets every earlier game.
    fn forget(&mut self);

    /// Fires until the fleet is sunk or the log has `max_shots` shots.
    fn play(&mut self, game: ActiveGame, max_shots: usize);

    /// Plays every one of the solo `games` to its end, each as if it were the first.
    ///
    /// An attack may keep any number of them in flight. It should take a game only when it is ready to
    /// start it, since the caller pauses the work by ending the iterator early.
    fn play_batch(&mut self, games: &mut dyn Iterator<Item = ActiveGame<'_>>) {
        for game in games {
            self.forget();
            self.play(game, usize::MAX);
        }
    }

    /// Learns from the last game, of which only the shots in `log` counted.
    fn learn(&mut self, referee: &Referee, log: &ShotLog);
}
