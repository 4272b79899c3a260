//! A running defence of any kind.

use super::DuelOutcome;
use crate::game::{Cell, CellIndex, Layout, Rules};
use crate::random::Random;
use crate::strategy::bot::{Bot, Ending, Roles};
use crate::strategy::custom::ResettableDefence;
use crate::strategy::{
    BuiltinDefence, Fault, ForfeitReason, Placement, PreparedStrategy, RuntimeOptions, StrategyFactory,
};

pub(crate) enum Defender {
    Builtin(Box<dyn BuiltinDefence>),
    Custom(Box<CustomDefender>),
    Bot(Box<Bot>),
}

/// A library user's defence, whose layouts have to be checked.
pub(crate) struct CustomDefender {
    defence: Box<dyn ResettableDefence>,
    rules: Rules,
    /// A buffer for the opponent's shots, reused from game to game.
    incoming: Vec<Cell>,
}

impl CustomDefender {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Result<(), Fault> {
        let mut berths = std::mem::take(&mut layout.berths);
        berths.clear();
        self.defence.place(&self.rules, random, &mut berths);

        *layout = Layout::checked(berths, &self.rules)
            .map_err(|error| Fault::forfeit(ForfeitReason::IllegalLayout, error.message()))?;
        Ok(())
    }

    fn end_duel(&mut self, outcome: &DuelOutcome) {
        self.incoming.clear();
        self.incoming.extend(outcome.incoming_shots.shots().iter().map(|&index| self.rules.board.cell(index)));
        self.defence.game_over(&self.incoming, outcome.won);
    }
}

impl Defender {
    pub fn new(rules: &Rules, defence: &PreparedStrategy, options: &RuntimeOptions) -> Self {
        match &defence.factory {
            StrategyFactory::BuiltinDefence(make) => Self::Builtin(make(options.backend)),
            StrategyFactory::CustomDefence(make) => {
                Self::Custom(Box::new(CustomDefender { defence: make(), rules: rules.clone(), incoming: Vec::new() }))
            }
            StrategyFactory::Outside(program) => Self::Bot(Box::new(Bot::new(program, rules, Roles::Defence, options))),
            StrategyFactory::BuiltinAttack(_) | StrategyFactory::CustomAttack(_) => {
                unreachable!("the catalogue looks strategies up by role")
            }
        }
    }

    /// Forgets every earlier game. A solo game counts as a match of its own.
    #[inline]
    pub fn begin_match(&mut self) {
        match self {
            Self::Builtin(defence) => defence.forget(),
            Self::Custom(custom) => custom.defence.reset(),
            Self::Bot(bot) => bot.begin_match(),
        }
    }

    /// Starts a game in which it will draw from `random`.
    #[inline]
    pub fn begin_game(&mut self, random: &Random) {
        if let Self::Bot(bot) = self {
            bot.begin_game(random);
        }
    }

    /// Overwrites `layout` with a legal one. After a fault, `layout` may hold anything.
    #[inline]
    pub fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Result<Placement, Fault> {
        match self {
            Self::Builtin(defence) => return Ok(defence.place(random, layout)),
            Self::Custom(custom) => custom.place(random, layout)?,
            Self::Bot(bot) => *layout = bot.place()?,
        }
        Ok(Placement::Preferred)
    }

    pub(super) fn observe_incoming(&mut self, cell: CellIndex) {
        if let Self::Bot(bot) = self {
            bot.observe_incoming(cell);
        }
    }

    #[inline]
    pub fn end_solo_game(&mut self) {
        if let Self::Bot(bot) = self {
            bot.end_game(Ending::Solo);
        }
    }

    pub(super) fn end_duel(&mut self, outcome: &DuelOutcome) {
        match self {
            Self::Builtin(defence) => defence.learn(outcome.incoming_shots),
            Self::Custom(custom) => custom.end_duel(outcome),
            Self::Bot(bot) => bot.end_game(outcome.ending()),
        }
    }
}
