//! Playing under `salvo`: a whole volley is aimed before the referee sees any of it.

use super::play::{ActiveGame, ShotLoop};
use crate::game::{Bits, Game, Outcome};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::hunt::Hunt;

impl<E: Engine, H: Hunt<E>> ShotLoop<E, H> {
    /// Starts `game` or goes on with it, until the fleet is sunk or it has `max_shots` shots or more.
    #[inline(never)]
    pub(super) fn fire_volleys(&mut self, game: &mut Game, random: &mut Random, max_shots: usize) {
        let (volley_size, cells) = (game.volley_size(), self.knowledge.geometry.board.size());
        let (referee, log) = game.referee_and_log();
        self.engine.enter(
            #[inline(always)]
            move || {
                let mut game = ActiveGame { referee, log, random: random.clone() };
                if game.log.len() == 0 {
                    self.begin(&mut game.random);
                }

                let ships = game.referee.ship_cells(&self.knowledge.geometry);
                while game.log.len() < max_shots && !game.referee.fleet_is_sunk(game.log) {
                    let shots = volley_size.min(cells - game.log.len());
                    self.aim_volley(shots, &mut game.random);
                    game.log.begin_volley(shots);
                    for index in 0..shots {
                        self.fire(self.volley[index], &ships, &mut game);
                    }
                }
                *random = game.random;
            },
        );
    }

    /// Fills `volley` with this many `shots`. Each is chosen as if the earlier ones had missed.
    #[inline(always)]
    fn aim_volley(&mut self, shots: usize, random: &mut Random) {
        let mut volley = std::mem::take(&mut self.volley);
        volley.clear();
        self.knowledge.begin_volley();
        self.hunt.begin_volley(&self.knowledge);

        let aimed = shots.min(self.knowledge.free.count());
        // The sinker learns nothing within a volley, so once it has no shot the rest are the hunt's.
        let mut is_sinking = true;
        while volley.len() < aimed {
            let mut shot = if is_sinking { self.sinker.aim(self.engine, &self.knowledge, random) } else { None };
            is_sinking = shot.is_some();
            if !is_sinking {
                shot = self.aim_hunt(
                    true,
                    random,
                    #[inline(always)]
                    |shot| {
                        let aims_again = volley.len() + 1 < aimed;
                        if aims_again {
                            volley.push(shot);
                        }
                        aims_again
                    },
                );
            }
            let shot = shot.expect("a cell is free");
            volley.push(shot);
            if volley.len() < aimed {
                self.knowledge.record_miss(shot);
                self.hunt.observe(&self.knowledge, shot.cell, Outcome::Miss);
            }
        }

        // A volley is fired in full, even if only known water is left for it.
        if aimed < shots {
            let water = self.knowledge.unshot & !self.knowledge.free;
            volley.extend(water.iter().take(shots - aimed).map(|cell| self.knowledge.geometry.shot(cell)));
        }
        self.hunt.end_volley();
        self.knowledge.end_volley();
        self.volley = volley;
    }
}
