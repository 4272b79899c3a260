//! `bot check`: taking a bot through the protocol step by step.

use std::sync::Arc;
use std::time::Instant;

use super::protocol::HELLO;
use super::{Bot, Ending, Program, Roles};
use crate::error::{Error, Result};
use crate::game::{CellIndex, Layout, Referee, Rules, ShotLog};
use crate::random::Random;
use crate::strategy::{Defender, Fault, Role, RuntimeOptions};

/// The games of each step.
const GAMES: u64 = 20;

/// What one step of the check found.
pub(crate) enum Finding {
    Passed(String),
    /// The bot can play all the same.
    Warning(String),
}

/// Checks `program` in each of `roles`, and then in a match. It stops at the first fault.
///
/// The bot shoots at layouts from `opponent`. `report` gets the finding of each step.
pub(crate) fn check(
    program: Program,
    roles: &[Role],
    rules: &Rules,
    opponent: &mut Defender,
    seed: u64,
    options: &RuntimeOptions,
    report: &mut dyn FnMut(Finding),
) -> Result<()> {
    let roles_in_match = match *roles {
        [role] => Roles::from(role),
        _ => Roles::Both,
    };
    let mut checker = Checker { program: Arc::new(program), roles: roles_in_match, rules, opponent, seed, options };

    for &role in roles {
        checker.check_role(role, report)?;
    }

    checker.check_match()?;
    report(Finding::Passed(format!("plays a match of {GAMES} games")));
    Ok(())
}

struct Checker<'a> {
    program: Arc<Program>,
    /// All the roles that are checked.
    roles: Roles,
    rules: &'a Rules,
    opponent: &'a mut Defender,
    seed: u64,
    options: &'a RuntimeOptions,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum GameKind {
    Solo,
    Duel,
}

/// What a bot answered in one game.
#[derive(PartialEq)]
struct Answers {
    layout: Option<Layout>,
    shots: Vec<CellIndex>,
}

impl Checker<'_> {
    fn new_bot(&self, roles: Roles) -> Bot {
        Bot::new(&self.program, self.rules, roles, self.options)
    }

    fn check_role(&mut self, role: Role, report: &mut dyn FnMut(Finding)) -> Result<()> {
        let passed = |step: &str| Finding::Passed(format!("{}: {step}", role.name()));
        let (step, verb) = match role {
            Role::Attack => ("shooting", "shoots"),
            Role::Defence => ("placing", "places"),
        };

        let mut bot = self.new_bot(role.into());
        bot.start()?;
        report(passed(&format!("starts, and answers `{HELLO}` with `ready`")));

        let started = Instant::now();
        let answers = self.play_solo_games(&mut bot, 0..GAMES).map_err(|fault| {
            let error = step_error(step, fault, &bot);
            if role == Role::Defence && self.roles == Roles::Both {
                error.more_help("a bot that only shoots is checked with --role attack")
            } else {
                error
            }
        })?;
        let milliseconds = started.elapsed().as_secs_f64() * 1000.0 / GAMES as f64;
        report(passed(&format!("{verb} legally in {GAMES} games, at {milliseconds:.2} ms a game")));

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
            .play_solo_games(&mut bot, (0..GAMES).rev())
            .map_err(|fault| step_error("playing again", fault, &bot))?;
        Ok(expected.iter().zip(reversed.iter().rev()).position(|(first, second)| first != second))
    }

    fn check_match(&mut self) -> Result<()> {
        let mut bot = self.new_bot(self.roles);
        bot.begin_match();
        for number in 0..GAMES {
            self.play_game(&mut bot, number, GameKind::Duel)
                .map_err(|fault| step_error("playing a match", fault, &bot))?;
            bot.end_game(if number % 2 == 0 { Ending::Won } else { Ending::Lost });
        }
        Ok(())
    }

    fn play_solo_games(&mut self, bot: &mut Bot, numbers: impl Iterator<Item = u64>) -> Result<Vec<Answers>, Fault> {
        let mut answers = Vec::new();
        for number in numbers {
            bot.begin_match();
            answers.push(self.play_game(bot, number, GameKind::Solo)?);
            bot.end_game(Ending::Solo);
        }
        Ok(answers)
    }

    /// Has the bot place its ships and sink a fleet, as far as its roles go.
    fn play_game(&mut self, bot: &mut Bot, number: u64, kind: GameKind) -> Result<Answers, Fault> {
        let mut random = Random::new(self.seed.wrapping_mul(GAMES).wrapping_add(number));
        bot.begin_game(&random);
        // The first draw was the bot's seed.
        random.word();

        let layout = if bot.roles().includes(Role::Defence) { Some(bot.place()?) } else { None };

        let mut log = ShotLog::default();
        if bot.roles().includes(Role::Attack) {
            let mut target = Layout::default();
            self.opponent.place(&mut random, &mut target)?;
            let mut referee = Referee::new(self.rules);
            referee.begin(&target, &mut log);

            while !referee.fleet_is_sunk(&log) {
                if kind == GameKind::Duel {
                    // The pretended opponent shoots the cells in reading order.
                    bot.observe_incoming(CellIndex::new(log.len()));
                }
                bot.fire(&mut referee, &mut log)?;
            }
        }
        Ok(Answers { layout, shots: log.shots().into() })
    }
}

/// The error for a `fault` of `bot` during `step`, with advice and evidence.
fn step_error(step: &str, fault: Fault, bot: &Bot) -> Error {
    match fault {
        Fault::Fatal(error) => error,
        Fault::Forfeit(forfeit) => {
            Error::failure(format!("{step} failed ({}): {}", forfeit.reason.name(), forfeit.summary()))
                .help(bot.advice(forfeit.reason))
                .more_help(forfeit.evidence())
        }
    }
}
