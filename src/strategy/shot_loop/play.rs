//! The shot loop that joins a hunt to a sinker.

use super::{BuiltinAttack, Turn};
use crate::game::{Bits, CellIndex, Knowledge, Outcome, Referee, ShipCells, Shot, ShotLog};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::hunt::Hunt;
use crate::strategy::sinker::Sinker;

/// The opening and the expectation of gaps, which any hunt may have.
pub(super) struct Habits {
    opening: Vec<CellIndex>,
    opened: usize,
    expects_gaps: bool,
    gaps_hold: bool,
    has_any: bool,
}

impl Habits {
    pub fn new(opening: &[CellIndex], expects_gaps: bool) -> Self {
        Self {
            opening: opening.into(),
            opened: 0,
            expects_gaps,
            gaps_hold: true,
            has_any: expects_gaps || !opening.is_empty(),
        }
    }

    /// The cells that the hunt may fire at, and the opening's next one if there is any.
    #[inline(never)]
    fn field<B: Bits>(&mut self, knowledge: &Knowledge<B>) -> (B, Option<CellIndex>) {
        let mut field = knowledge.free;
        if self.expects_gaps && self.gaps_hold {
            let apart = field & !knowledge.geometry.sides(knowledge.sunk_cells());
            self.gaps_hold =
                knowledge.geometry.coverable(apart | knowledge.open_hits, knowledge.afloat.longest()).intersects(apart);
            field = if self.gaps_hold { apart } else { field };
        }
        self.opened += self.opening[self.opened..].iter().take_while(|&&spot| !field.contains(spot)).count();
        (field, self.opening.get(self.opened).copied())
    }
}

/// An attack with the state of one game.
pub(super) struct ShotLoop<E: Engine, H, S> {
    pub engine: E,
    pub knowledge: Knowledge<E::Bits>,
    pub hunt: H,
    pub sinker: S,
    pub habits: Habits,
}

impl<E: Engine, H: Hunt<E>, S: Sinker<E>> ShotLoop<E, H, S> {
    /// The hunt's next shot. It goes on past the shots that `has_missed` fires, with the free cells in registers.
    #[inline(always)]
    fn hunt(
        &mut self,
        random: &mut Random,
        mut has_missed: impl FnMut(Shot<E::Bits>) -> bool,
    ) -> Option<Shot<E::Bits>> {
        let mut field = self.knowledge.free;
        if self.habits.has_any {
            let opening;
            (field, opening) = self.habits.field(&self.knowledge);
            if let Some(spot) = opening {
                return Some(self.knowledge.geometry.shot(spot));
            }
        }
        // Otherwise a miss could change the field in other ways, or give the sinker a shot.
        let may_go_on = !self.habits.has_any && self.knowledge.open_hits.is_empty();
        loop {
            let best = self.hunt.aim(self.engine, &self.knowledge, field, random);
            let shot = match self.engine.pick(best, random) {
                None => return self.engine.pick(field, random),
                Some(shot) if may_go_on && has_missed(shot) => shot,
                shot => return shot,
            };
            field &= !shot.mask;
            self.knowledge.record_miss(shot);
            self.hunt.observe(&self.knowledge, shot.cell, Outcome::Miss);
        }
    }

    #[inline(always)]
    fn begin(&mut self, random: &mut Random) {
        self.knowledge.reset();
        self.hunt.begin(random);
        self.sinker.begin();
        (self.habits.opened, self.habits.gaps_hold) = (0, true);
    }

    #[inline(always)]
    fn aim(&mut self, random: &mut Random, has_missed: impl FnMut(Shot<E::Bits>) -> bool) -> Option<Shot<E::Bits>> {
        match self.sinker.aim(self.engine, &self.knowledge, random) {
            None => self.hunt(random, has_missed),
            shot => shot,
        }
    }

    #[inline(always)]
    fn hear(&mut self, shot: Shot<E::Bits>, outcome: Outcome, random: &mut Random) {
        self.knowledge.record_shot(shot, outcome);
        self.hunt.observe(&self.knowledge, shot.cell, outcome);
        self.sinker.observe(&self.knowledge, shot, outcome, random);
    }

    /// Returns whether the fleet is now sunk.
    #[inline(always)]
    fn fire(&mut self, shot: Shot<E::Bits>, target: &ShipCells<E::Bits>, turn: &mut Turn) -> bool {
        turn.referee.fire_at(
            target,
            shot,
            turn.log,
            #[inline(always)]
            |outcome| self.hear(shot, outcome, &mut turn.random),
        )
    }

    /// Fires the `aimed` shot, if there is one, and aims the next. Returns whether the game goes on.
    #[inline(always)]
    fn step(&mut self, aimed: &mut Option<Shot<E::Bits>>, target: &ShipCells<E::Bits>, turn: &mut Turn) -> bool {
        if let Some(shot) = aimed.take()
            && self.fire(shot, target, turn)
        {
            return false;
        }
        *aimed = self.aim(&mut turn.random, |_| false);
        aimed.is_some()
    }

    /// Plays the game in `turn` to its end, from its start if it has no shot yet.
    fn play_on(&mut self, turn: Turn, limit: usize) {
        self.engine.enter(
            #[inline(always)]
            move || {
                // A copy on this stack stays in registers.
                let mut turn = Turn { random: turn.random.clone(), ..turn };
                if turn.log.len() == 0 {
                    self.begin(&mut turn.random);
                }
                let target = turn.referee.target(&self.knowledge.geometry);
                while turn.log.len() < limit
                    && let Some(shot) = self.aim(
                        &mut turn.random,
                        #[inline(always)]
                        |shot| turn.log.len() + 1 < limit && target.fire_if_water(shot, turn.log),
                    )
                    && !self.fire(shot, &target, &mut turn)
                {}
            },
        );
    }
}

impl<E: Engine, H: Hunt<E>, S: Sinker<E>> BuiltinAttack for ShotLoop<E, H, S> {
    fn forget(&mut self) {
        self.hunt.forget();
        self.sinker.forget();
    }

    fn play(&mut self, turn: Turn, limit: usize) {
        self.play_on(turn, limit);
    }

    fn learn(&mut self, referee: &Referee, log: &ShotLog) {
        recall(&mut self.knowledge, referee, log);
        self.hunt.learn(&self.knowledge, log.shots());
        self.sinker.learn(&self.knowledge);
    }
}

/// Two crews, which play solo games in step: while one waits for its aim, the processor works on the other.
pub(super) struct InterleavedPair<C>(pub [C; 2]);

impl<E: Engine, H: Hunt<E>, S: Sinker<E>> BuiltinAttack for InterleavedPair<ShotLoop<E, H, S>> {
    fn forget(&mut self) {
        self.0.iter_mut().for_each(BuiltinAttack::forget);
    }

    fn play(&mut self, turn: Turn, limit: usize) {
        self.0[0].play(turn, limit);
    }

    fn learn(&mut self, referee: &Referee, log: &ShotLog) {
        self.0[0].learn(referee, log);
    }

    fn plays_pairs(&self) -> bool {
        true
    }

    fn play_pair(&mut self, mut turns: [Turn; 2]) {
        let ([one, other], [first, second]) = (&mut self.0, &mut turns);
        let aimed = one.engine.enter(
            #[inline(always)]
            || {
                one.begin(&mut first.random);
                other.begin(&mut second.random);
                let targets =
                    [first.referee.target(&one.knowledge.geometry), second.referee.target(&one.knowledge.geometry)];
                let mut aimed = [None, None];
                while one.step(&mut aimed[0], &targets[0], first) && other.step(&mut aimed[1], &targets[1], second) {}
                aimed
            },
        );
        for ((crew, mut turn), shot) in self.0.iter_mut().zip(turns).zip(aimed) {
            if let Some(shot) = shot {
                let outcome = turn.referee.fire(shot.cell, turn.log);
                crew.engine.enter(
                    #[inline(always)]
                    || crew.hear(shot, outcome, &mut turn.random),
                );
            }
            if !turn.referee.fleet_is_sunk(turn.log) {
                crew.play_on(turn, usize::MAX);
            }
        }
    }
}

/// Takes `knowledge` back to what the shots in `log` revealed.
fn recall<B: Bits>(knowledge: &mut Knowledge<B>, referee: &Referee, log: &ShotLog) {
    if log.len() == 0 || (knowledge.geometry.all & !knowledge.unshot).count() != log.len() {
        knowledge.reset();
        referee.outcomes(log).for_each(|(spot, outcome)| knowledge.record(spot, outcome));
    }
}
