//! Taking a bot through the protocol step by step.

use std::sync::Arc;
use std::time::Instant;

use super::protocol::cure;
use super::{Bot, Program};
use crate::error::{Error, Result};
use crate::game::{CellIndex, Layout, Referee, Rules, ShotLog};
use crate::random::Random;
use crate::strategy::{Ending, Fault, Participant, Role, RuntimeOptions};

const GAMES: u64 = 20;

/// What a bot did in one game.
#[derive(Debug, Default, PartialEq)]
struct Conduct {
    layout: Layout,
    shots: Vec<CellIndex>,
}

struct Examiner<'a> {
    rules: &'a Rules,
    /// Places the ships that the bot shoots at.
    opponent: &'a mut Participant,
    seed: u64,
}

impl Examiner<'_> {
    fn game(&mut self, bot: &mut Bot, number: u64, in_match: bool) -> Result<Conduct, Fault> {
        let mut random = Random::fixed(self.seed.wrapping_mul(GAMES).wrapping_add(number));
        let (mut conduct, mut target) = (Conduct::default(), Layout::default());
        if !in_match || number == 0 {
            bot.begin_match();
        }
        bot.begin_game(random.word() as u32);
        if bot.defends {
            conduct.layout = bot.place()?;
        }
        self.opponent.place(&mut random, &mut target)?;
        let (mut referee, mut log) = (Referee::new(self.rules), ShotLog::default());
        referee.begin(&target, &mut log);
        while bot.attacks && !referee.fleet_is_sunk(&log) {
            if in_match {
                bot.tell_incoming(CellIndex::new(log.len()));
            }
            let spot = bot.shoot(log.shots())?;
            bot.tell_outcome(spot, referee.fire(spot, &mut log));
        }
        bot.end_game(if in_match { [Ending::Won, Ending::Lost][number as usize % 2] } else { Ending::Done });
        Ok(Conduct { shots: log.shots().into(), ..conduct })
    }

    fn games(
        &mut self,
        bot: &mut Bot,
        numbers: impl Iterator<Item = u64>,
        in_match: bool,
        step: &str,
    ) -> Result<Vec<Conduct>> {
        let explain = |fault| match fault {
            Fault::Fatal(error) => error,
            Fault::Forfeit(forfeit) => {
                let (what, evidence) = forfeit.detail.split_once('\n').unwrap_or((&forfeit.detail, ""));
                Error::failure(format!("{step} failed ({}): {what}", forfeit.reason.name()))
                    .help(cure(&forfeit))
                    .more_help(evidence)
            }
        };
        numbers.map(|number| self.game(bot, number, in_match).map_err(explain)).collect()
    }
}

/// Checks `program` in the given `roles`, telling `passed` of each step, up to the first fault.
pub(crate) fn check(
    program: Program,
    roles: &[Role],
    rules: &Rules,
    opponent: &mut Participant,
    seed: u64,
    conditions: &RuntimeOptions,
    passed: &mut dyn FnMut(String),
) -> Result<()> {
    let (program, mut examiner) = (Arc::new(program), Examiner { rules, opponent, seed });
    for &role in roles {
        let (name, attacks) = (role.name(), role == Role::Attack);
        let new_bot = || Bot::new(&program, rules, attacks, conditions);
        let mut bot = new_bot();
        bot.start()?;
        passed(format!("{name}: starts, and answers `hello 1` with `ready`"));
        let started = Instant::now();
        let hint = |error: Error| {
            if attacks || roles.len() == 1 {
                error
            } else {
                error.more_help("a bot that only shoots is checked with --role attack")
            }
        };
        let first =
            examiner.games(&mut bot, 0..GAMES, false, if attacks { "shooting" } else { "placing" }).map_err(hint)?;
        let pace = started.elapsed().as_secs_f64() * 1000.0 / GAMES as f64;
        passed(format!(
            "{name}: {} legally in {GAMES} games, at {pace:.2} ms a game",
            if attacks { "shoots" } else { "places" }
        ));
        let leaves = bot.dismiss();
        let mut again = examiner.games(&mut new_bot(), (0..GAMES).rev(), false, "playing again")?;
        again.reverse();
        if let Some(game) = first.iter().zip(&again).position(|(first, again)| first != again) {
            let message = format!(
                "the {name} is not reproducible from its seed: game {} went differently in a second process",
                game + 1
            );
            return Err(Error::failure(message)
                .help("seed your generator with SEED at every `game SEED`, and forget earlier games at `match`"));
        }
        passed(format!("{name}: plays the same games again from the same seeds, in another order"));
        passed(format!(
            "{name}: {}",
            if leaves { "ends at `quit`" } else { "is slow to end at `quit`, so it will be killed" }
        ));
    }
    let mut bot = Bot::new(&program, rules, roles.contains(&Role::Attack), conditions);
    bot.defends = roles.contains(&Role::Defence);
    examiner.games(&mut bot, 0..GAMES, true, "playing a match")?;
    passed(format!("plays a match of {GAMES} games"));
    Ok(())
}
