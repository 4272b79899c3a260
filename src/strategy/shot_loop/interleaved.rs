//! Playing solo games two at a time, with their shots alternating.
//!
//! Each shot of a game depends on the one before, so a single game leaves the processor waiting for
//! results. A second game gives it independent work for that time.

use super::single::ShotLoop;
use super::{ActiveGame, BuiltinAttack};
use crate::game::{Referee, ShipCells, Shot, ShotLog};
use crate::kernel::Engine;
use crate::strategy::hunt::Hunt;
use crate::strategy::sinker::Sinker;

/// Two instances of one attack. The games of a match use only the first.
pub(super) struct InterleavedPair<E: Engine, H, S> {
    pub first: ShotLoop<E, H, S>,
    pub second: ShotLoop<E, H, S>,
}

impl<E: Engine, H: Hunt<E>, S: Sinker<E>> InterleavedPair<E, H, S> {
    /// Alternates between the games until one ends, and then finishes the other alone.
    fn play_two(&mut self, mut first_game: ActiveGame, mut second_game: ActiveGame) {
        let Self { first, second } = self;
        let (first_aimed, second_aimed) = first.engine.enter(
            #[inline(always)]
            || {
                first.begin(&mut first_game.random);
                second.begin(&mut second_game.random);
                let first_ships = first_game.referee.ship_cells(&first.knowledge.geometry);
                let second_ships = second_game.referee.ship_cells(&first.knowledge.geometry);

                let mut first_aimed = None;
                let mut second_aimed = None;
                while first.step(&mut first_aimed, &first_ships, &mut first_game)
                    && second.step(&mut second_aimed, &second_ships, &mut second_game)
                {}
                (first_aimed, second_aimed)
            },
        );

        first.finish(first_aimed, first_game);
        second.finish(second_aimed, second_game);
    }
}

impl<E: Engine, H: Hunt<E>, S: Sinker<E>> ShotLoop<E, H, S> {
    /// Fires the `aimed` shot, if there is one, and aims the next. Returns whether the game goes on.
    ///
    /// The next shot is fired only in the next step, so that the other game runs while it is computed.
    #[inline(always)]
    fn step(&mut self, aimed: &mut Option<Shot<E::Bits>>, ships: &ShipCells<E::Bits>, game: &mut ActiveGame) -> bool {
        if let Some(shot) = aimed.take() {
            let fleet_is_sunk = self.fire(shot, ships, game);
            if fleet_is_sunk {
                return false;
            }
        }

        *aimed = self.aim(&mut game.random, |_| false);
        aimed.is_some()
    }

    /// Fires the `aimed` shot, if there is one, and plays the rest of the game.
    fn finish(&mut self, aimed: Option<Shot<E::Bits>>, mut game: ActiveGame) {
        if let Some(shot) = aimed {
            let outcome = game.referee.fire(shot.cell, game.log);
            self.engine.enter(
                #[inline(always)]
                || self.observe(shot, outcome, &mut game.random),
            );
        }

        if !game.referee.fleet_is_sunk(game.log) {
            self.play(game, usize::MAX);
        }
    }
}

impl<E: Engine, H: Hunt<E>, S: Sinker<E>> BuiltinAttack for InterleavedPair<E, H, S> {
    fn forget(&mut self) {
        self.first.forget();
        self.second.forget();
    }

    fn play(&mut self, game: ActiveGame, max_shots: usize) {
        self.first.play(game, max_shots);
    }

    fn play_batch(&mut self, games: &mut dyn Iterator<Item = ActiveGame<'_>>) {
        while let Some(game) = games.next() {
            self.forget();
            let Some(other_game) = games.next() else {
                return self.play(game, usize::MAX);
            };
            self.play_two(game, other_game);
        }
    }

    fn learn(&mut self, referee: &Referee, log: &ShotLog) {
        self.first.learn(referee, log);
    }
}
