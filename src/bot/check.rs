//! `bot check`: taking a bot through the protocol step by step.

use std::sync::Arc;
use std::time::Instant;

use super::protocol::{HELLO, Message};
use super::{Bot, BotOptions, Program, Roles};
use crate::agent::{Agent, Fault};
use crate::error::{Error, Result};
use crate::game::{CellIndex, Game, Layout, Mode, Role, Rules, Turns};
use crate::halt::Halt;
use crate::random::Random;
use crate::words::{count_of, with_commas};

/// The most games of a step. Their answers are kept in memory, to be compared with those of a second process.
const MAX_GAMES: u64 = 1_000_000;

/// What one step of the check found.
pub(crate) enum Finding {
    Passed(String),
    /// Something is wrong, but the bot can still play.
    Warning(String),
}

pub(crate) struct Checker<'a> {
    pub program: Arc<Program>,
    /// The roles to check.
    pub roles: Roles,
    pub rules: &'a Rules,
    /// The defence whose layouts the bot shoots at.
    pub opponent: Box<dyn Agent>,
    pub seed: u64,
    /// The games of each step.
    pub games: u64,
    pub options: &'a BotOptions,
    pub halt: &'a Halt,
}

/// What a bot answered in one game.
#[derive(PartialEq)]
struct Answers {
    /// Where it placed its ships. This is empty unless it defends.
    layout: Layout,
    shots: Vec<CellIndex>,
    has_resigned: bool,
}

impl Checker<'_> {
    /// Checks the bot in each role, and then in a match. It stops at the first fault.
    ///
    /// `report` gets the finding of each step.
    pub fn check(&mut self, report: &mut dyn FnMut(Finding)) -> Result<()> {
        if !(1..=MAX_GAMES).contains(&self.games) {
            return Err(Error::input(format!("a check cannot have {}", count_of(self.games, "game")))
                .help(format!("give --games from 1 to {}", with_commas(MAX_GAMES))));
        }

        for role in Role::BOTH {
            if self.roles.includes(role) {
                self.check_role(role, report)?;
            }
        }
        self.check_match()?;
        report(Finding::Passed(format!("plays a match of {}", count_of(self.games, "game"))));
        Ok(())
    }

    fn new_bot(&self, roles: Roles) -> Bot {
        Bot::new(&self.program, self.rules, roles, self.options, self.halt)
    }

    fn check_role(&mut self, role: Role, report: &mut dyn FnMut(Finding)) -> Result<()> {
        let passed = |step: &str| Finding::Passed(format!("{}: {step}", role.name()));
        let (step, verb) = match role {
            Role::Attack => ("shooting", "shoots"),
            Role::Defence => ("placing", "places"),
        };

        let mut bot = self.new_bot(role.into());
        bot.start().map_err(|fault| step_error("starting", fault, &bot))?;
        report(passed(&format!("starts, and answers `{HELLO}` with `ready`")));

        let started = Instant::now();
        let answers = self.play_solo_games(&mut bot, 0..self.games).map_err(|fault| {
            let error = step_error(step, fault, &bot);
            if role == Role::Defence && self.roles == Roles::Both {
                error.more_help("a bot that only shoots is checked with --role attack")
            } else {
                error
            }
        })?;
        let milliseconds = started.elapsed().as_secs_f64() * 1000.0 / self.games as f64;
        let games = count_of(self.games, "game");
        report(passed(&format!("{verb} legally in {games}, at {milliseconds:.2} ms a game")));
        let resigned = answers.iter().filter(|game| game.has_resigned).count();
        if resigned > 0 {
            report(Finding::Warning(format!(
                "it resigned {} of {games}, and each counts as a forfeit",
                with_commas(resigned)
            )));
        }

        let exited = bot.quit();
        report(match self.first_unrepeated_game(role, &answers)? {
            None => passed("plays the same games again from the same seeds, in another order"),
            Some(game) => Finding::Warning(format!(
                "the {} is not reproducible from its seed: game {} went differently in a second process\n\
                 its results still hold, but differ from run to run, and `replay` can show only recorded games\n\
                 seed your generator with SEED at every `game SEED`, and forget earlier games at `match`",
                role.name(),
                game + 1
            )),
        });
        report(passed(if exited { "ends at `quit`" } else { "is slow to end at `quit`, so it will be killed" }));
        Ok(())
    }

    /// Plays the solo games again in a new process, and returns the index of the first that goes differently.
    /// The order is reversed, to expose state that outlasts a game.
    fn first_unrepeated_game(&mut self, role: Role, expected: &[Answers]) -> Result<Option<usize>> {
        let mut bot = self.new_bot(role.into());
        let reversed = self
            .play_solo_games(&mut bot, (0..self.games).rev())
            .map_err(|fault| step_error("playing again", fault, &bot))?;
        Ok(expected.iter().zip(reversed.iter().rev()).position(|(first, second)| first != second))
    }

    fn check_match(&mut self) -> Result<()> {
        let mut bot = self.new_bot(self.roles);
        bot.begin_match(0);
        for number in 0..self.games {
            let answers = self
                .play_game(&mut bot, number, Mode::Match)
                .map_err(|fault| step_error("playing a match", fault, &bot))?;
            bot.tell(Message::Over { won: number % 2 == 0 && !answers.has_resigned });
        }
        Ok(())
    }

    fn play_solo_games(&mut self, bot: &mut Bot, numbers: impl Iterator<Item = u64>) -> Result<Vec<Answers>, Fault> {
        let mut answers = Vec::new();
        for number in numbers {
            bot.begin_match(0);
            answers.push(self.play_game(bot, number, Mode::Solo)?);
            bot.end_solo_game(0);
        }
        Ok(answers)
    }

    /// Has the bot place its ships and sink a fleet, as far as its roles go.
    fn play_game(&mut self, bot: &mut Bot, number: u64, mode: Mode) -> Result<Answers, Fault> {
        let mut random = Random::new(self.seed.wrapping_mul(self.games).wrapping_add(number));
        bot.begin_game(0, &random);
        // The first draw was the bot's seed.
        random.word();

        let mut layout = Layout::default();
        if bot.roles().includes(Role::Defence) {
            bot.place(0, &mut random, &mut layout)?;
        }

        let mut game = Game::without_fleet(self.rules);
        let mut has_resigned = false;
        if bot.roles().includes(Role::Attack) {
            self.opponent.place(0, &mut random, &mut game.attempt.target)?;
            game.begin();

            while !game.is_over() && !has_resigned {
                let log = &game.attempt.log;
                let has_hit = log.hits().last().is_some_and(|hit| usize::from(hit.shot) + 1 == log.len());
                let keeps_turn = has_hit && self.rules.turns == Turns::AgainOnHit;
                if mode == Mode::Match && !keeps_turn {
                    // The pretended opponent shoots the cells in reading order.
                    bot.observe_incoming(0, CellIndex::new(log.len()));
                }
                match bot.fire(&mut game) {
                    Err(Fault::Forfeit(forfeit)) if !forfeit.reason.is_failure() => has_resigned = true,
                    outcome => outcome?,
                }
            }
        }
        Ok(Answers { layout, shots: game.attempt.log.shots().into(), has_resigned })
    }
}

/// The error for a `fault` of `bot` during `step`, with advice and evidence.
fn step_error(step: &str, fault: Fault, bot: &Bot) -> Error {
    match fault {
        Fault::Fatal(error) => error,
        Fault::CannotStart(failure) => Error::from(*failure),
        Fault::Forfeit(forfeit) => {
            Error::failure(format!("{step} failed ({}): {}", forfeit.reason.name(), forfeit.summary()))
                .help(bot.advice(forfeit.reason))
                .more_help(forfeit.evidence())
        }
    }
}
