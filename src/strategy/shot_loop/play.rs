//! Playing a game: the sinker or the hunt aims, the referee answers, and both learn the outcome.

use super::hunt_options::{HuntOptions, Restriction};
use crate::agent::{Agent, DuelResult, ShotRequest};
use crate::game::{Bits, Game, Knowledge, Outcome, Referee, ShipCells, Shot, ShotLog};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::hunt::Hunt;
use crate::strategy::sinker::Sinker;

/// What the loop needs to fire in one game.
struct ActiveGame<'a> {
    referee: &'a mut Referee,
    log: &'a mut ShotLog,
    random: Random,
}

/// An attack with the state of one game.
pub(super) struct ShotLoop<E: Engine, H> {
    pub engine: E,
    pub knowledge: Knowledge<E::Bits>,
    pub hunt: H,
    pub hunt_options: HuntOptions,
    pub sinker: Sinker<E::Bits>,
    /// Scratch space: the shots of a volley.
    pub volley: Vec<Shot<E::Bits>>,
}

impl<E: Engine, H: Hunt<E>> ShotLoop<E, H> {
    /// Starts a game.
    #[inline(always)]
    pub(super) fn begin(&mut self, random: &mut Random) {
        self.knowledge.reset();
        self.hunt.begin(random);
        self.sinker.begin();
        self.hunt_options.begin();
    }

    /// The next shot: the sinker's if it has one, and otherwise the hunt's.
    ///
    /// `fire_if_miss` may fire a hunting shot that misses, and returns whether it did. The hunt then
    /// aims again at once, which keeps its state in registers through a series of misses.
    #[inline(always)]
    fn aim(&mut self, random: &mut Random, fire_if_miss: impl FnMut(Shot<E::Bits>) -> bool) -> Option<Shot<E::Bits>> {
        match self.sinker.plain.aim(self.engine, &self.knowledge, random) {
            // A miss can give the sinker a shot only by refuting a guess.
            None => self.aim_hunt(!self.knowledge.has_guess(), random, fire_if_miss),
            shot => shot,
        }
    }

    #[inline(always)]
    pub(super) fn aim_hunt(
        &mut self,
        keeps_hunting: bool,
        random: &mut Random,
        mut fire_if_miss: impl FnMut(Shot<E::Bits>) -> bool,
    ) -> Option<Shot<E::Bits>> {
        let mut candidates = self.knowledge.free;
        if self.hunt_options.any_set() {
            match self.hunt_options.restrict(&self.knowledge) {
                Restriction::Opening(cell) => return Some(self.knowledge.geometry.shot(cell)),
                Restriction::Candidates(cells) => candidates = cells,
            }
        }

        // With an option set, a miss could rule out other candidates.
        let continues_after_miss = !self.hunt_options.any_set() && keeps_hunting;
        let (mut best, mut count) = (E::Bits::EMPTY, 0);
        loop {
            if best.is_empty() {
                best = self.hunt.aim(self.engine, &self.knowledge, candidates, random);
                if best.is_empty() {
                    return self.engine.pick(candidates, random);
                }
                count = best.count();
            }
            let shot = self.engine.nth(best, random.below(count));
            if !(continues_after_miss && fire_if_miss(shot)) {
                return Some(shot);
            }

            // A count that does not wait for the cell lets the next draw start early.
            let others = best & !shot.mask;
            best = self.hunt.still_best(&self.knowledge, others, shot.cell);
            count = if best == others { count - 1 } else { best.count() };
            candidates &= !shot.mask;
            self.knowledge.record_miss(shot);
            self.hunt.observe(&self.knowledge, shot.cell, Outcome::Miss);
        }
    }

    /// Fires `shot`, and returns whether the fleet is now sunk.
    #[inline(always)]
    fn fire(&mut self, shot: Shot<E::Bits>, ships: &ShipCells<E::Bits>, game: &mut ActiveGame) -> bool {
        game.referee.fire_at(
            ships,
            shot,
            game.log,
            #[inline(always)]
            |outcome| self.observe(shot, outcome, &mut game.random),
        )
    }

    #[inline(always)]
    fn observe(&mut self, shot: Shot<E::Bits>, outcome: Outcome, random: &mut Random) {
        self.knowledge.record_shot(shot, outcome);
        self.hunt.observe(&self.knowledge, shot.cell, outcome);
        self.sinker.plain.observe(&self.knowledge, shot, outcome, random);
    }

    /// Brings the knowledge back to what the shots in `log` revealed, if the attack fired beyond them.
    #[inline(always)]
    fn rewind(&mut self, referee: &Referee, log: &ShotLog) {
        // An empty log may belong to a game that was forfeited before this attack began it.
        let shots_known = (self.knowledge.geometry.all & !self.knowledge.unshot).count();
        if log.len() > 0 && shots_known == log.len() {
            return;
        }

        self.knowledge.reset();
        for (cell, outcome) in referee.outcomes(log, 0..log.len()) {
            self.knowledge.record(cell, outcome);
        }
    }
}

/// One value serves every slot, since it fires a whole game at once. See [`PerSlot`](crate::strategy::per_slot::PerSlot)
/// for the exceptions.
impl<E: Engine, H: Hunt<E>> Agent for ShotLoop<E, H> {
    fn begin_match(&mut self, _: usize) {
        self.hunt.forget();
        self.sinker.forget();
    }

    fn fire_ahead(&mut self, _: usize, game: &mut Game, random: &Random, max_shots: usize) {
        if game.view().rules().has_salvo() || self.knowledge.has_names() {
            return self.fire_volleys(game, &mut random.clone(), max_shots);
        }
        let (referee, log) = game.referee_and_log();
        self.engine.enter(
            #[inline(always)]
            move || {
                // A local copy of the generator can stay in registers.
                let mut game = ActiveGame { referee, log, random: random.clone() };
                self.begin(&mut game.random);

                let ships = game.referee.ship_cells(&self.knowledge.geometry);
                while game.log.len() < max_shots {
                    let shot = self.aim(
                        &mut game.random,
                        #[inline(always)]
                        |shot| game.log.len() + 1 < max_shots && ships.fire_if_miss(shot, game.log),
                    );
                    let Some(shot) = shot else { break };
                    let fleet_is_sunk = self.fire(shot, &ships, &mut game);
                    if fleet_is_sunk {
                        break;
                    }
                }
            },
        );
    }

    fn shoot(&mut self, ShotRequest { slots, games, randoms, .. }: ShotRequest) {
        for &slot in slots {
            let max_shots = games[slot].attempt.log.len() + 1;
            self.fire_volleys(&mut games[slot], &mut randoms[slot], max_shots);
        }
    }

    fn end_duel(&mut self, _: usize, result: &DuelResult) {
        if !result.may_learn {
            return;
        }
        let log = &result.game.attempt.log;
        self.engine.enter(
            #[inline(always)]
            || {
                self.rewind(result.game.referee(), log);
                self.hunt.learn(&self.knowledge, log.shots());
                self.sinker.learn(&self.knowledge);
            },
        );
    }
}
