//! Running strategies, with one interface for built-in ones, custom Rust ones and outside bots.
//!
//! A solo game needs an [`Attacker`] and a [`Defender`]. Each side of a duel is a [`Participant`], which is both.

mod attacker;
mod defender;

pub(crate) use attacker::Attacker;
pub(crate) use defender::Defender;

use super::bot::{Bot, Ending, Roles};
use super::{Fault, Placement, PreparedStrategy, RuntimeOptions, StrategyFactory};
use crate::game::{CellIndex, Layout, Referee, Rules, ShotLog};
use crate::random::Random;

/// One side of a match.
pub(crate) enum Participant {
    Separate {
        attacker: Attacker,
        defender: Defender,
    },
    /// An outside bot that has both roles runs as one process.
    OneBot(Box<Bot>),
}

/// How a game of a match ended, as one side saw it.
pub(crate) struct DuelOutcome<'a> {
    pub won: bool,
    /// The referee of this side's shots.
    pub referee: &'a Referee,
    pub own_shots: &'a ShotLog,
    pub incoming_shots: &'a ShotLog,
}

impl DuelOutcome<'_> {
    fn ending(&self) -> Ending {
        if self.won { Ending::Won } else { Ending::Lost }
    }
}

impl Participant {
    pub fn new(rules: &Rules, attack: &PreparedStrategy, defence: &PreparedStrategy, options: &RuntimeOptions) -> Self {
        match (&attack.factory, &defence.factory) {
            (StrategyFactory::Outside(program), StrategyFactory::Outside(other)) if program == other => {
                Self::OneBot(Box::new(Bot::new(program, rules, Roles::Both, options)))
            }
            _ => Self::Separate {
                attacker: Attacker::new(rules, attack, options),
                defender: Defender::new(rules, defence, options),
            },
        }
    }

    /// Whether it must be given the game shot by shot, in turn order.
    ///
    /// A built-in attack does not react to the opponent during a game, so it can fire all its shots
    /// at once. An outside bot is told of each incoming shot, even if it only defends.
    #[inline]
    pub fn needs_turns(&self) -> bool {
        !matches!(
            self,
            Self::Separate { attacker: Attacker::Builtin { .. }, defender: Defender::Builtin(_) | Defender::Custom(_) }
        )
    }

    /// Forgets every earlier game.
    #[inline]
    pub fn begin_match(&mut self) {
        match self {
            Self::Separate { attacker, defender } => {
                attacker.begin_match();
                defender.begin_match();
            }
            Self::OneBot(bot) => bot.begin_match(),
        }
    }

    /// Starts a game in which it will draw from these two streams.
    #[inline]
    pub fn begin_game(&mut self, placing: &Random, shooting: &Random) {
        match self {
            Self::Separate { attacker, defender } => {
                attacker.begin_game(shooting);
                defender.begin_game(placing);
            }
            Self::OneBot(bot) => bot.begin_game(shooting),
        }
    }

    /// See [`Defender::place`].
    #[inline]
    pub fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Result<Placement, Fault> {
        match self {
            Self::Separate { defender, .. } => defender.place(random, layout),
            Self::OneBot(bot) => {
                *layout = bot.place()?;
                Ok(Placement::Preferred)
            }
        }
    }

    /// See [`Attacker::fire_ahead`].
    #[inline]
    pub fn fire_ahead(&mut self, referee: &mut Referee, log: &mut ShotLog, random: &Random, max_shots: usize) {
        if let Self::Separate { attacker, .. } = self {
            attacker.fire_ahead(referee, log, random, max_shots);
        }
    }

    /// See [`Attacker::fire`].
    #[inline]
    pub fn fire(&mut self, referee: &mut Referee, log: &mut ShotLog, random: &mut Random) -> Result<(), Fault> {
        match self {
            Self::Separate { attacker, .. } => attacker.fire(referee, log, random),
            Self::OneBot(bot) => bot.fire(referee, log),
        }
    }

    /// Tells any outside bot of the opponent's shot at `cell`.
    pub fn observe_incoming(&mut self, cell: CellIndex) {
        match self {
            Self::Separate { attacker, defender } => {
                attacker.observe_incoming(cell);
                defender.observe_incoming(cell);
            }
            Self::OneBot(bot) => bot.observe_incoming(cell),
        }
    }

    /// Lets its strategies learn from the game.
    pub fn end_duel(&mut self, outcome: &DuelOutcome) {
        match self {
            Self::Separate { attacker, defender } => {
                attacker.end_duel(outcome);
                defender.end_duel(outcome);
            }
            Self::OneBot(bot) => bot.end_game(outcome.ending()),
        }
    }
}
