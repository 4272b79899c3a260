//! The bot's end of the line protocol, for a Python object.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::Arc;

use pyo3::prelude::*;
use seatrial::{Catalogue, Cell, Dealer, EmbeddedBot, Experiment, Rules, Salvo, View};

use crate::bot::{Bot, Interpreter};
use crate::error::{InputError, exception};

/// The slots of a strategy that answers one game at a time. More would save nothing.
const SLOTS: usize = 256;

/// Holds the standard output as it was, so that the user's own prints can be sent elsewhere.
#[pyclass(frozen)]
pub struct Server(File);

#[pymethods]
impl Server {
    #[new]
    fn new() -> io::Result<Self> {
        Ok(Self(io::stdout().as_fd().try_clone_to_owned()?.into()))
    }

    /// Answers the standard input until `quit`.
    ///
    /// `build` takes the settings and the role, and returns the strategy, or a reason to refuse. With a `defence`, that
    /// built-in one places the ships.
    fn serve(&self, build: &Bound<PyAny>, defence: Option<&str>) -> PyResult<()> {
        let mut greeting = Greeting::default();
        let mut player: Option<Player> = None;
        let mut line = String::new();
        loop {
            line.clear();
            if io::stdin().read_line(&mut line)? == 0 {
                return Ok(());
            }
            let line = line.trim_end_matches(['\r', '\n']);
            let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
            match (first, first.parse(), &mut player) {
                (_, Ok(slot), Some(player)) => player.hear(build.py(), slot, rest)?,
                ("go", _, Some(player)) => (&self.0).write_all(player.answers(build.py())?.as_bytes())?,
                ("quit", ..) => return Ok(()),
                ("hello", ..) => {
                    let strategy = build.call1((&greeting.settings, &greeting.role))?;
                    let reply = match strategy.extract::<&str>() {
                        Ok(reason) => format!("refuse {reason}"),
                        Err(_) => player.insert(Player::new(strategy, &greeting, defence)?).ready(),
                    };
                    (&self.0).write_all(format!("{reply}\n").as_bytes())?;
                }
                _ => greeting.hear(first, rest),
            }
        }
    }
}

#[derive(Default)]
struct Greeting {
    /// As [`Rules`] parses them.
    rules: String,
    role: String,
    settings: HashMap<String, String>,
}

impl Greeting {
    fn hear(&mut self, first: &str, rest: &str) {
        match (first, &Vec::from_iter(rest.split(' '))[..]) {
            ("rules", [columns, rows, touching, sunk, fleet @ ..]) => {
                self.rules +=
                    &format!(" board={columns}x{rows} touching={touching} sunk={sunk} fleet={}", fleet.join(","));
            }
            ("turns" | "hits" | "salvo", _) => self.rules += &format!(" {first}={rest}"),
            ("role", _) => self.role = rest.into(),
            ("set", [key, value @ ..]) => drop(self.settings.insert((*key).into(), value.join(" "))),
            _ => {}
        }
    }
}

/// What one slot has been told of its game.
#[derive(Clone)]
struct Conversation {
    seed: u32,
    view: View,
    incoming: Vec<Cell>,
}

struct Player {
    bot: Bot,
    interpreter: Arc<Interpreter>,
    dealer: Option<Dealer>,
    shoots: bool,
    new_game: Conversation,
    slots: Vec<Conversation>,
    /// The slots that have been asked for a shot in this round.
    shooting: Vec<usize>,
    answers: String,
}

impl Player {
    fn new(strategy: Bound<PyAny>, greeting: &Greeting, defence: Option<&str>) -> PyResult<Self> {
        let rules: Rules = greeting.rules.parse().map_err(exception)?;
        let defence = defence.filter(|_| greeting.role != "attack");
        let (py, interpreter) = (strategy.py(), Arc::<Interpreter>::default());
        let bot = Bot::new(|py| Ok(strategy.unbind().into_bound(py)), &rules, &interpreter);
        interpreter.raise_failure(py)?;
        Ok(Self {
            bot: bot.expect("only an exception stops a served bot"),
            interpreter,
            dealer: defence.map(|defence| dealer(defence, &rules)).transpose().map_err(exception)?,
            shoots: greeting.role != "defence",
            new_game: Conversation { seed: 0, view: View::new(&rules), incoming: Vec::new() },
            slots: Vec::new(),
            shooting: Vec::new(),
            answers: String::new(),
        })
    }

    fn ready(&self) -> String {
        if self.bot.is_batch() {
            // A batch has no memory, but draws other random numbers than its games would alone.
            format!("ready slots {} reusable unchecked", self.bot.max_games())
        } else {
            format!("ready slots {SLOTS} reusable")
        }
    }

    fn hear(&mut self, py: Python, slot: usize, line: &str) -> PyResult<()> {
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, self.new_game.clone());
        }
        let Conversation { seed, view, incoming } = &mut self.slots[slot];
        match line.split_once(' ').unwrap_or((line, "")) {
            ("shoot", _) => self.shooting.push(slot),
            ("miss" | "hit" | "sunk" | "volley", _) => view.hear(line).map_err(exception)?,
            ("incoming", cell) => incoming.push(cell.parse().map_err(exception)?),
            ("match", _) => self.bot.begin_match(slot),
            ("game", seed) => {
                let seed = seed.parse().map_err(|_| InputError::new_err(format!("`{seed}` is not a seed")))?;
                self.slots[slot] = Conversation { seed, ..self.new_game.clone() };
                self.bot.begin_game(slot, seed);
            }
            ("place", _) => {
                let layout = match &mut self.dealer {
                    Some(dealer) => dealer.layout((*seed).into(), 0).map_err(exception)?.into(),
                    None => self.bot.place(slot).unwrap_or_default(),
                };
                let berths = Vec::from_iter(layout.iter().map(ToString::to_string));
                self.answers += &format!("{slot} {}\n", berths.join(" "));
            }
            ("over", result @ ("won" | "lost")) => {
                self.bot.game_over(slot, self.shoots.then_some(view), incoming, result == "won");
                if !self.bot.has_memory() {
                    self.bot.begin_match(slot);
                }
            }
            _ => {}
        }
        self.interpreter.raise_failure(py)
    }

    /// The answers of a round.
    fn answers(&mut self, py: Python) -> PyResult<String> {
        if !self.shooting.is_empty() {
            let views = Vec::from_iter(self.shooting.iter().map(|&slot| &self.slots[slot].view));
            let cells = self.bot.shoot(&self.shooting, &views).unwrap_or_default();
            self.interpreter.raise_failure(py)?;
            for (slot, cell) in self.shooting.drain(..).zip(cells) {
                self.answers += &format!("{slot} {cell}\n");
                let view = &mut self.slots[slot].view;
                // The referee deals with an illegal shot.
                if view.rules().salvo() != Salvo::Shots(1) && view.is_unshot(cell) {
                    view.add_pending(cell).map_err(exception)?;
                }
            }
        }
        Ok(std::mem::take(&mut self.answers))
    }
}

fn dealer(defence: &str, rules: &Rules) -> seatrial::Result<Dealer> {
    let experiment = Experiment::compare(&["random"], &Catalogue::default())?.defence(defence)?;
    // A dealer places as in solo games, which cannot have every salvo.
    let mut values = rules.values().filter(|(key, _)| *key != "salvo");
    Dealer::new(&values.try_fold(experiment, |experiment, (key, value)| experiment.rule(key, &value))?)
}
