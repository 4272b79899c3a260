//! Playing under `salvo`, where a whole volley is aimed before the referee sees any of it.
//!
//! Games with named hits are played here too, in volleys of one shot, so that the default loop need not allow for them.

use super::play::ShotLoop;
use crate::game::{Bits, Game, Outcome, Shot};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::hunt::Hunt;

impl<E: Engine, H: Hunt<E>> ShotLoop<E, H> {
    /// Starts `game` or goes on with it, until the fleet is sunk or it has `max_shots` shots or more.
    #[inline(never)]
    pub(super) fn fire_volleys(&mut self, game: &mut Game, random: &mut Random, max_shots: usize) {
        let has_salvo = game.view().rules().has_salvo();
        let (volley_size, cells) = (game.volley_size(), self.knowledge.geometry.board.size());
        let (referee, log) = game.referee_and_log();
        self.engine.enter(
            #[inline(always)]
            move || {
                if log.len() == 0 {
                    self.begin(random);
                }
                let ships = referee.ship_cells(&self.knowledge.geometry);
                let mut volley = std::mem::take(&mut self.volley);
                while log.len() < max_shots && !referee.fleet_is_sunk(log) {
                    let shots = volley_size.min(cells - log.len());
                    if has_salvo {
                        log.begin_volley(shots);
                        self.knowledge.begin_volley();
                        self.hunt.begin_volley(&self.knowledge);
                    }
                    self.aim_volley(shots, &mut volley, random);
                    if has_salvo {
                        self.hunt.end_volley();
                        self.knowledge.end_volley();
                    }

                    for &shot in &volley {
                        referee.fire_at(
                            &ships,
                            shot,
                            log,
                            #[inline(always)]
                            |outcome| {
                                self.knowledge.record_shot(shot, outcome);
                                self.hunt.observe(&self.knowledge, shot.cell, outcome);
                                self.sinker.observe(&self.knowledge, shot, outcome, random);
                            },
                        );
                    }
                }
                self.volley = volley;
            },
        );
    }

    /// Fills `volley` with this many `shots`. Each but the last is then recorded as a miss.
    #[inline(always)]
    fn aim_volley(&mut self, shots: usize, volley: &mut Vec<Shot<E::Bits>>, random: &mut Random) {
        volley.clear();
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
    }
}
