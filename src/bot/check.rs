//! `bot check`: taking a bot through the protocol step by step.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::protocol::{HELLO, Message};
use super::{Bot, BotOptions, Program, Roles};
use crate::agent::{Agent, Fault, ShotRequest, safe_slots};
use crate::error::{Error, Result};
use crate::game::{Berth, CellIndex, Game, HitReport, Layout, Mode, Outcome, Role, Rule, Rules, Salvo, Turns};
use crate::halt::Halt;
use crate::random::Random;
use crate::words::{count_of, with_commas};

/// The most games of a step. Their answers are kept in memory, to be compared with those of a second process.
const MAX_GAMES: u64 = 1_000_000;
/// About how long the games that are played at once may take.
const MILLISECONDS_IN_SLOTS: f64 = 2_000.0;
/// The size of the trial under rules that were not asked for.
const TRIAL_GAMES: u64 = 3;
const TRIAL_SALVO: usize = 3;

const SHARED_STATE_ADVICE: &str = "keep all that a game or a match changes in its own slot, the random generator too\n\
    a network may round differently in a larger batch: round its scores before you choose among them";
const UNCHECKED_SLOTS: &str = "its slots could share state unnoticed, so a run gives it only one\n\
    if it cannot be seeded, and you are sure that they share nothing, add `unchecked` to its `ready` line";

/// What one step of the check found.
pub(crate) enum Finding {
    Passed(String),
    /// Something that it cannot do, and was not asked to.
    Remark(String),
    /// Something is wrong, but the bot can still play.
    Warning(String),
}

pub(crate) struct Checker<'a> {
    pub program: Arc<Program>,
    /// The roles to check.
    pub roles: Roles,
    pub rules: Rules,
    /// The defence whose layouts the bot shoots at.
    pub opponent: Box<dyn Agent>,
    pub seed: u64,
    /// The games of each step.
    pub games: u64,
    pub options: &'a BotOptions,
    pub halt: &'a Halt,
}

/// What a bot answered in one game.
#[derive(Default, PartialEq)]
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
        self.check_match(report)?;
        self.try_boxed_rules(report)
    }

    /// Tries a few games with named hits and salvo, unless the check was under either. A bot that fails only here passes.
    fn try_boxed_rules(&mut self, report: &mut dyn FnMut(Finding)) -> Result<()> {
        if !self.roles.includes(Role::Attack) || self.rules.has_salvo() || self.rules.hits == HitReport::Named {
            return Ok(());
        }
        let salvo = self.rules.board.size().min(TRIAL_SALVO).to_string();
        let flags = format!("--hits named --salvo {salvo}");
        let mut rules = self.rules.clone();
        rules.set(Rule::Hits, "named")?;
        rules.set(Rule::Salvo, &salvo)?;

        let usual_rules = std::mem::replace(&mut self.rules, rules);
        let mut bot = self.new_bot(Roles::Attack);
        let played = bot.start(1).and_then(|_| self.play_alone(&mut bot, 0..self.games.min(TRIAL_GAMES)));
        self.rules = usual_rules;
        report(match played {
            Err(Fault::Fatal(error)) => return Err(error),
            Ok(games) if !games.iter().all(|game| game.has_resigned) => {
                Finding::Passed(format!("also plays with {flags}"))
            }
            _ => Finding::Remark(format!("does not play with {flags}; if you need those rules, check it with them")),
        });
        Ok(())
    }

    fn new_bot(&self, roles: Roles) -> Bot {
        Bot::new(&self.program, &self.rules, roles, self.options, self.halt)
    }

    fn check_role(&mut self, role: Role, report: &mut dyn FnMut(Finding)) -> Result<()> {
        let passed = |step: &str| Finding::Passed(format!("{}: {step}", role.name()));
        let (step, verb) = match role {
            Role::Attack => ("shooting", "shoots"),
            Role::Defence => ("placing", "places"),
        };

        let mut bot = self.new_bot(role.into());
        let offered = bot.start(1).map_err(|fault| step_error("starting", fault))?;
        report(passed(&format!("starts, and answers `{HELLO}` with `ready`")));

        let started = Instant::now();
        let answers = self.play_alone(&mut bot, 0..self.games).map_err(|fault| {
            let error = step_error(step, fault);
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

        let costs = bot.take_costs();
        if costs.illegal > 0 {
            report(Finding::Warning(format!(
                "{} had to be asked for again",
                count_of(costs.illegal, "illegal answer")
            )));
        }

        let exited = bot.quit();
        let unrepeated = self.first_unrepeated_game(role, &answers)?;
        report(match unrepeated {
            None => passed("plays the same games again from the same seeds, in another order"),
            Some(game) => Finding::Warning(format!(
                "the {} is not reproducible from its seed: game {} went differently in a second process\n\
                 its results still hold, but differ from run to run, and `replay` can show only recorded games\n\
                 seed your generator with SEED at every `game SEED`, and forget earlier games at `match`",
                role.name(),
                game + 1
            )),
        });
        if let Some(slots) = usable_slots(offered, costs.share_of_limit, report) {
            // The same games fill as many slots as there is time for, in case the bot has fewer than it says.
            let slots = slots.min(self.games.max(2).max((MILLISECONDS_IN_SLOTS / milliseconds) as u64) as usize);
            let numbers: Vec<u64> = (0..self.games).cycle().take(slots).collect();
            let mut bot = self.new_bot(role.into());
            let step = format!("{step} in {slots} slots");
            let together = self.play_solo_games(&mut bot, &numbers).map_err(|fault| slots_error(&step, fault))?;
            report(match (bot.ready.is_unchecked, unrepeated) {
                (true, _) => passed(&format!("answers in {slots} slots at once, which it says share nothing")),
                (false, Some(_)) => Finding::Warning(UNCHECKED_SLOTS.into()),
                (false, None) => {
                    compare_with_alone(&step, &together, &answers)?;
                    passed(&format!("plays {slots} games at once in its slots"))
                }
            });
        }
        report(passed(if exited { "ends at `quit`" } else { "is slow to end at `quit`, so it will be killed" }));
        Ok(())
    }

    /// Plays the solo games again in a new process, and returns the index of the first that goes differently.
    /// The order is reversed, to expose state that outlasts a game.
    fn first_unrepeated_game(&mut self, role: Role, expected: &[Answers]) -> Result<Option<usize>> {
        let mut bot = self.new_bot(role.into());
        let reversed =
            self.play_alone(&mut bot, (0..self.games).rev()).map_err(|fault| step_error("playing again", fault))?;
        Ok(expected.iter().zip(reversed.iter().rev()).position(|(first, second)| first != second))
    }

    fn check_match(&mut self, report: &mut dyn FnMut(Finding)) -> Result<()> {
        let step = "playing a match";
        let mut bot = self.new_bot(self.roles);
        let offered = bot.start(1).map_err(|fault| step_error("starting", fault))?;
        let alone = self.play_matches(&mut bot, 1).map_err(|fault| step_error(step, fault))?;
        report(Finding::Passed(format!("plays a match of {}", count_of(self.games, "game"))));

        if usable_slots(offered, bot.take_costs().share_of_limit, &mut |_| {}).is_some() {
            let again = self.play_matches(&mut bot, 1).map_err(|fault| step_error(step, fault))?;
            let step = "playing matches in 2 slots";
            let together = self.play_matches(&mut bot, 2).map_err(|fault| slots_error(step, fault))?;
            if again == alone && !bot.ready.is_unchecked {
                compare_with_alone(step, &together, &alone)?;
                report(Finding::Passed("plays 2 matches at once in its slots".into()));
            }
        }
        Ok(())
    }

    /// Plays this many `matches` at once, and returns the games of the first.
    fn play_matches(&mut self, bot: &mut Bot, matches: u64) -> Result<Vec<Answers>, Fault> {
        (0..matches as usize).for_each(|slot| bot.begin_match(slot));
        let mut first_match = Vec::new();
        for number in 0..self.games {
            let mut answers = self.play_games(bot, &Vec::from_iter(number..number + matches), Mode::Match)?;
            for (slot, answers) in answers.iter().enumerate() {
                bot.tell(
                    slot,
                    Message::Over { won: (number + slot as u64).is_multiple_of(2) && !answers.has_resigned },
                );
            }
            first_match.push(answers.swap_remove(0));
        }
        Ok(first_match)
    }

    fn play_alone(&mut self, bot: &mut Bot, numbers: impl Iterator<Item = u64>) -> Result<Vec<Answers>, Fault> {
        let mut answers = Vec::new();
        for number in numbers {
            answers.extend(self.play_solo_games(bot, &[number])?);
        }
        Ok(answers)
    }

    /// Plays the solo games with these `numbers` at once.
    fn play_solo_games(&mut self, bot: &mut Bot, numbers: &[u64]) -> Result<Vec<Answers>, Fault> {
        let slots = 0..numbers.len();
        slots.clone().for_each(|slot| bot.begin_match(slot));
        let answers = self.play_games(bot, numbers, Mode::Solo)?;
        slots.for_each(|slot| bot.end_solo_game(slot));
        Ok(answers)
    }

    /// Has the bot place its ships and sink a fleet, as far as its roles go, in a slot for each of `numbers`.
    fn play_games(&mut self, bot: &mut Bot, numbers: &[u64], mode: Mode) -> Result<Vec<Answers>, Fault> {
        let defends = bot.roles().includes(Role::Defence);
        let mut randoms = Vec::new();
        for (slot, &number) in numbers.iter().enumerate() {
            let mut random = Random::new(self.seed.wrapping_mul(self.games).wrapping_add(number));
            bot.begin_game(slot, number, &random);
            // The first draw was the bot's seed.
            random.word();
            randoms.push(random);
        }

        // All games begin before any is placed, as in a match.
        (0..randoms.len()).filter(|_| defends).for_each(|slot| bot.expect_to_place(slot));

        let (mut answers, mut games) = (Vec::new(), Vec::new());
        for (slot, random) in randoms.iter_mut().enumerate() {
            let mut layout = Layout::default();
            if defends {
                bot.place(slot, random, &mut layout)?;
            }
            answers.push(Answers { layout, ..Answers::default() });

            let mut game = Game::without_fleet(&self.rules);
            self.opponent.place(0, random, &mut game.attempt.target)?;
            game.begin();
            games.push(game);
        }

        let mut slots: Vec<usize> = (0..games.len()).filter(|_| bot.roles().includes(Role::Attack)).collect();
        let mut incoming = vec![0; games.len()];
        while !slots.is_empty() {
            for &slot in slots.iter().filter(|_| mode == Mode::Match) {
                let cells = self.pretend_opposing_turn(&mut games[slot], &answers[slot].layout, incoming[slot]);
                incoming[slot] = cells.end;
                cells.for_each(|cell| bot.observe_incoming(slot, CellIndex::new(cell)));
            }
            let mut faults = Vec::new();
            bot.shoot(ShotRequest { slots: &slots, games: &mut games, randoms: &mut randoms, faults: &mut faults });
            for (slot, fault) in faults {
                match fault {
                    Fault::Forfeit(forfeit) if !forfeit.reason.is_failure() => answers[slot].has_resigned = true,
                    fault => return Err(fault),
                }
            }
            slots.retain(|&slot| !games[slot].is_over() && !answers[slot].has_resigned);
        }

        for (answers, game) in answers.iter_mut().zip(games) {
            answers.shots = game.attempt.log.shots().into();
        }
        Ok(answers)
    }

    /// The cells that an opponent fires at before the next shot of `game`. It has `fired` at the earlier ones in reading
    /// order. The bot's `own` layout is empty unless it defends.
    fn pretend_opposing_turn(&self, game: &mut Game, own: &Layout, fired: usize) -> Range<usize> {
        let keeps_turn =
            self.rules.turns == Turns::AgainOnHit && game.results().any(|(_, result)| result != Outcome::Miss);
        if keeps_turn || !game.view().pending().is_empty() {
            return fired..fired;
        }
        if self.rules.salvo != Salvo::Ships {
            return fired..fired + game.view().volley_left();
        }

        // The opponent stops short of the last sinking, so that the bot can finish its game.
        let own = if own.berths.is_empty() { &game.attempt.target } else { own };
        let sinks_at = |berth: &Berth| self.rules.board.index_of(berth.end()).index();
        let end = own.berths.iter().map(sinks_at).max().unwrap_or(0).min(fired + game.referee().ships_afloat());
        let afloat = own.berths.iter().filter(|berth| sinks_at(berth) >= end).count();
        game.set_volley(afloat);
        fired..end
    }
}

/// How many of the `offered` slots a run could use, going by the share of a time limit that one took. None unless
/// that is two or more.
fn usable_slots(offered: Option<usize>, share_of_limit: f64, report: &mut dyn FnMut(Finding)) -> Option<usize> {
    let offered = offered.filter(|&slots| slots > 1)?;
    let slots = safe_slots(1, share_of_limit).min(offered);
    if slots == 1 {
        report(Finding::Warning("it comes so near its time limit that its slots are not used, and not checked".into()));
    }
    (slots > 1).then_some(slots)
}

/// Fails if a bot played otherwise `together` than `alone`, whose games may have come round again.
fn compare_with_alone(step: &str, together: &[Answers], alone: &[Answers]) -> Result<()> {
    if together.iter().zip(alone.iter().cycle()).any(|(together, alone)| together != alone) {
        let message = format!("{step} failed: its slots share state, since a game went otherwise than it does alone");
        return Err(Error::failure(message).help(SHARED_STATE_ADVICE));
    }
    Ok(())
}

/// [`step_error`] for a fault that the bot did not have in one slot.
fn slots_error(step: &str, fault: Fault) -> Error {
    let advice = "it had no such fault in one slot, so its slots may share state, or be fewer than it says";
    let is_forfeit = matches!(fault, Fault::Forfeit(_));
    let error = step_error(step, fault);
    if is_forfeit { error.more_help(advice) } else { error }
}

/// The error for a `fault` during `step`, with advice and evidence.
fn step_error(step: &str, fault: Fault) -> Error {
    match fault {
        Fault::Fatal(error) => error,
        Fault::CannotStart(failure) => Error::from(*failure),
        Fault::Forfeit(forfeit) => {
            let message = format!("{step} failed ({}): {}", forfeit.reason.name(), forfeit.summary());
            Error::failure(message).help(forfeit.evidence())
        }
    }
}
