//! One side of a game, whatever kind of strategies it is made of.

use std::time::Duration;

use super::bot::Bot;
use super::custom::Renewable;
use super::forfeit::legal_shot;
use super::shot_loop::{BuiltinAttack, Turn};
use super::{
    Attack, BuiltinDefence, CellState, Defence, Fault, ForfeitReason, Placement, PreparedStrategy, StrategyFactory,
    View,
};
use crate::game::{Cell, CellIndex, Layout, Referee, Rules, ShotLog};
use crate::halt::Halt;
use crate::kernel::Backend;
use crate::random::Random;

/// How games are played on this machine. None of it changes the results of a sound strategy.
#[derive(Debug, Clone)]
pub(crate) struct RuntimeOptions {
    pub backend: Backend,
    pub move_timeout: Duration,
    pub halt: Halt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Won,
    Lost,
    /// A solo game.
    Done,
}

/// The strategies of one side. An outside bot that has both roles is here once.
pub(crate) struct Participant {
    rules: Rules,
    gunner: Option<Box<dyn BuiltinAttack>>,
    placer: Option<Box<dyn BuiltinDefence>>,
    attack: Option<(Box<dyn Renewable<dyn Attack>>, View)>,
    defence: Option<Box<dyn Renewable<dyn Defence>>>,
    bots: Vec<Bot>,
    gunner_remembers: bool,
    incoming: Vec<Cell>,
}

impl Participant {
    pub fn new(
        rules: &Rules,
        attack: Option<&PreparedStrategy>,
        defence: Option<&PreparedStrategy>,
        conditions: &RuntimeOptions,
    ) -> Self {
        let mut seat = Self {
            rules: rules.clone(),
            gunner: None,
            placer: None,
            attack: None,
            defence: None,
            bots: Vec::new(),
            gunner_remembers: attack.is_some_and(|attack| attack.remembers),
            incoming: Vec::new(),
        };
        for (prepared, attacks) in [(attack, true), (defence, false)] {
            match prepared.map(|prepared| &prepared.maker) {
                Some(StrategyFactory::BuiltinAttack(make)) => seat.gunner = Some(make(conditions.backend)),
                Some(StrategyFactory::BuiltinDefence(make)) => seat.placer = Some(make()),
                Some(StrategyFactory::CustomAttack(make)) => seat.attack = Some((make(), View::new(rules))),
                Some(StrategyFactory::CustomDefence(make)) => seat.defence = Some(make()),
                Some(StrategyFactory::Outside(program)) => {
                    match seat.bots.first_mut().filter(|bot| bot.runs(program)) {
                        Some(bot) => bot.defends = true,
                        None => seat.bots.push(Bot::new(program, rules, attacks, conditions)),
                    }
                }
                None => {}
            }
        }
        seat
    }

    /// Forgets every earlier game.
    #[inline]
    pub fn begin_match(&mut self) {
        self.gunner.iter_mut().for_each(|gunner| gunner.forget());
        self.placer.iter_mut().for_each(|placer| placer.forget());
        self.attack.iter_mut().for_each(|(attack, _)| attack.renew());
        self.defence.iter_mut().for_each(|defence| defence.renew());
        self.bots.iter_mut().for_each(Bot::begin_match);
    }

    #[inline]
    pub fn begin_game(&mut self, placing: &Random, shooting: &Random) {
        self.attack.iter_mut().for_each(|(_, view)| view.reset());
        for bot in &mut self.bots {
            bot.begin_game(if bot.attacks { shooting } else { placing }.clone().word() as u32);
        }
    }

    #[inline]
    pub fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Result<Placement, Fault> {
        if let Some(placer) = &mut self.placer {
            return Ok(placer.place(random, layout));
        }
        if let Some(defence) = &mut self.defence {
            let mut berths = std::mem::take(&mut layout.berths);
            berths.clear();
            defence.get().place(&self.rules, random, &mut berths);
            *layout = Layout::checked(berths, &self.rules)
                .map_err(|error| Fault::forfeit(ForfeitReason::IllegalLayout, error.message()))?;
        }
        if let Some(bot) = self.bots.iter_mut().find(|bot| bot.defends) {
            *layout = bot.place()?;
        }
        Ok(Placement::Preferred)
    }

    /// Whether it has to take turns shot by shot. A built-in attack learns nothing while it plays,
    /// so it may fire all its shots at once and be told afterwards how many of them counted.
    #[inline]
    pub fn takes_turns(&self) -> bool {
        self.gunner.is_none() || !self.bots.is_empty()
    }

    /// Lets a built-in attack fire until the fleet is sunk or `limit` shots are fired.
    #[inline]
    pub fn fire_ahead(&mut self, referee: &mut Referee, log: &mut ShotLog, random: &Random, limit: usize) {
        if let Some(gunner) = &mut self.gunner {
            gunner.play(Turn { referee, log, random: random.clone() }, limit);
        }
    }

    /// Whether it is best given solo games two at a time, with layouts from `defender`.
    pub fn plays_pairs(&self, defender: &Self) -> bool {
        defender.placer.is_some() && self.gunner.as_ref().is_some_and(|gunner| gunner.plays_pairs())
    }

    #[inline]
    pub fn play_pair(&mut self, turns: [Turn; 2]) {
        if let Some(gunner) = &mut self.gunner {
            gunner.play_pair(turns);
        }
    }

    /// Fires one shot of an attack that is not built in.
    #[inline]
    pub fn fire(&mut self, referee: &mut Referee, log: &mut ShotLog, random: &mut Random) -> Result<(), Fault> {
        if let Some((attack, view)) = &mut self.attack {
            let cell = attack.get().shoot(view, random);
            let spot = legal_shot(self.rules.board, cell, |_| {
                !matches!(view.state(cell), CellState::Unknown | CellState::Water)
            })?;
            view.record(cell, referee.fire(spot, log));
        } else if let Some(bot) = self.bots.first_mut() {
            let spot = bot.shoot(log.shots())?;
            bot.tell_outcome(spot, referee.fire(spot, log));
        }
        Ok(())
    }

    pub fn tell_incoming(&mut self, spot: CellIndex) {
        self.bots.iter_mut().for_each(|bot| bot.tell_incoming(spot));
    }

    #[inline]
    pub fn end_solo_game(&mut self) {
        self.bots.iter_mut().for_each(|bot| bot.end_game(Ending::Done));
    }

    /// Lets the side learn from a game of a match. `referee` judged its `own` shots.
    pub fn end_game(&mut self, won: bool, referee: &Referee, own: &ShotLog, incoming: &ShotLog) {
        if let Some(gunner) = self.gunner.as_mut().filter(|_| self.gunner_remembers) {
            gunner.learn(referee, own);
        }
        self.placer.iter_mut().for_each(|placer| placer.learn(incoming));
        self.attack.iter_mut().for_each(|(attack, view)| attack.get().game_over(view, won));
        if let Some(defence) = &mut self.defence {
            self.incoming.clear();
            self.incoming.extend(incoming.shots().iter().map(|&spot| self.rules.board.cell(spot)));
            defence.get().game_over(&self.incoming, won);
        }
        self.bots.iter_mut().for_each(|bot| bot.end_game(if won { Ending::Won } else { Ending::Lost }));
    }
}
