//! Playing a user's Python object.

use std::collections::HashSet;
use std::error::Error;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use seatrial::{Berth, Cell, EmbeddedBot, Halt, View};

use crate::arrays::ViewArrays;
use crate::cells::{self, WHAT_IS_A_CELL};
use crate::error::{describe, exception};
use crate::rules::{Rules, WHAT_IS_A_LAYOUT, read_layout};
use crate::view;

/// A `BatchAttack` is first tried on this many batches of this many new games.
const TRIAL_BATCHES: u32 = 6;
const TRIAL_GAMES: usize = 16;

/// What the Python bots of one job share.
#[derive(Default)]
pub struct Interpreter {
    pub halt: Halt,
    /// The first exception, which ends the job.
    failure: OnceLock<PyErr>,
    /// Python's number for the thread that is playing, or 0.
    pub playing_thread: AtomicU64,
    /// Threads would only fight over the interpreter's lock, and mix the games of a bot that has global state.
    turn: Mutex<()>,
}

impl Interpreter {
    /// Runs the user's code, unless the job is stopping. An exception stops it, and is kept with its traceback.
    pub fn call<T>(&self, code: impl FnOnce(Python) -> PyResult<T>) -> Result<T, Box<dyn Error>> {
        if self.halt.is_requested() {
            return Err("stopped".into());
        }
        Python::attach(code).map_err(|exception| {
            self.failure.get_or_init(|| exception);
            self.halt.request();
            "it raised an exception".into()
        })
    }

    pub fn raise_failure(&self, py: Python) -> PyResult<()> {
        self.failure.get().map_or(Ok(()), |failure| Err(failure.clone_ref(py)))
    }

    /// The user's own exception, if that is the cause of `error`.
    pub fn exception(&self, py: Python, error: seatrial::Error) -> PyErr {
        self.raise_failure(py).err().unwrap_or_else(|| exception(error))
    }
}

/// A `seatrial.Strategy` with every parameter fixed, under one set of rules.
struct Variant {
    name: String,
    /// The user's object. A `BatchAttack` shoots by itself, and any other strategy through copies.
    original: Py<PyAny>,
    /// The module with the few steps that are simpler in Python.
    playing: Py<PyModule>,
    rules: Py<Rules>,
    has_memory: bool,
    /// None unless it is a `BatchAttack`.
    max_games: Option<usize>,
}

impl Variant {
    fn new(original: Bound<PyAny>, rules: &seatrial::Rules) -> PyResult<Self> {
        let py = original.py();
        let playing = py.import("seatrial._playing")?;
        Ok(Self {
            name: original.get_type().name()?.to_string(),
            rules: Py::new(py, Rules(rules.clone()))?,
            has_memory: playing.call_method1("has_memory", (&original,))?.extract()?,
            max_games: playing.call_method1("max_games", (&original,))?.extract()?,
            original: original.unbind(),
            playing: playing.unbind(),
        })
    }

    fn wrong_answer(&self, method: &str, expected: &str, answer: &Bound<PyAny>) -> PyErr {
        PyTypeError::new_err(format!(
            "{}.{method} returned {}, but must return {expected}",
            self.name,
            describe(answer)
        ))
    }
}

/// One solo game or match. Its objects are made when they are first needed, which for a batch is never.
#[derive(Default)]
struct Slot {
    seed: u32,
    player: Option<Py<PyAny>>,
    random: Option<Py<PyAny>>,
}

impl Slot {
    /// The copy of the strategy that plays here, and the random numbers of its game.
    fn objects(&mut self, py: Python, variant: &Variant) -> PyResult<(&Py<PyAny>, &Py<PyAny>)> {
        let call = |name, arguments| variant.playing.call_method1(py, name, arguments);
        let player = match &mut self.player {
            Some(player) => player,
            none => none.insert(call(intern!(py, "fresh_copy"), (&variant.original, self.seed).into_pyobject(py)?)?),
        };
        let random = match &mut self.random {
            Some(random) => random,
            none => {
                let arguments = (&*player, &variant.rules, self.seed).into_pyobject(py)?;
                none.insert(call(intern!(py, "begin_game"), arguments)?)
            }
        };
        Ok((player, random))
    }
}

pub struct Bot {
    variant: Arc<Variant>,
    /// Whether it draws one number for a whole batch. Its games would not be independent, so each has its own batch.
    pub shares_draws: bool,
    interpreter: Arc<Interpreter>,
    slots: Vec<Slot>,
    /// The seed of the first game that has begun since the last batch. It then seeds the generator of the batches.
    new_seed: Option<u32>,
    generator: Option<Py<PyAny>>,
}

impl Clone for Bot {
    fn clone(&self) -> Self {
        Self { shares_draws: self.shares_draws, ..Self::of(Arc::clone(&self.variant), &self.interpreter) }
    }
}

impl Bot {
    /// The bot that `build` returns.
    pub fn new(
        build: impl for<'py> FnOnce(Python<'py>) -> PyResult<Bound<'py, PyAny>>,
        rules: &seatrial::Rules,
        interpreter: &Arc<Interpreter>,
    ) -> Result<Self, Box<dyn Error>> {
        let variant = interpreter.call(|py| Variant::new(build(py)?, rules))?;
        let bot = Self::of(Arc::new(variant), interpreter);
        Ok(Self { shares_draws: bot.clone().opens_all_games_alike()?, ..bot })
    }

    fn of(variant: Arc<Variant>, interpreter: &Arc<Interpreter>) -> Self {
        let interpreter = Arc::clone(interpreter);
        Self { variant, shares_draws: false, interpreter, slots: Vec::new(), new_seed: None, generator: None }
    }

    pub fn is_batch(&self) -> bool {
        self.variant.max_games.is_some()
    }

    /// Whether the first shots of a batch are all the same, and yet depend on its seed.
    fn opens_all_games_alike(&mut self) -> Result<bool, Box<dyn Error>> {
        let Some(games @ 2..) = self.variant.max_games else { return Ok(false) };
        let view = View::new(&self.variant.rules.get().0);
        let mut openings = HashSet::new();
        for seed in 0..TRIAL_BATCHES {
            self.new_seed = Some(seed);
            let cells = self.shoot_in_batch(&vec![&view; games.min(TRIAL_GAMES)])?;
            if cells.iter().any(|&cell| cell != cells[0]) {
                return Ok(false);
            }
            openings.insert(cells[0]);
        }
        Ok(openings.len() > 1)
    }

    fn slot(&mut self, slot: usize) -> &mut Slot {
        if self.slots.len() <= slot {
            self.slots.resize_with(slot + 1, Slot::default);
        }
        &mut self.slots[slot]
    }

    fn shoot_in_batch(&mut self, views: &[&View]) -> Result<Vec<Cell>, Box<dyn Error>> {
        let Self { variant, interpreter, new_seed, generator, .. } = self;
        let rules = &variant.rules.get().0;
        let arrays = ViewArrays::of(views.iter().copied(), rules);
        interpreter.call(|py| {
            let playing = variant.playing.bind(py);
            if let Some(seed) = new_seed.take() {
                *generator = Some(playing.call_method1("batch_generator", (seed,))?.unbind());
            }
            let arguments = (&variant.original, arrays.into_numpy(py, rules)?, &variant.rules, generator.as_ref());
            let answer = playing.call_method1(intern!(py, "shoot_in_batch"), arguments)?;

            let games = views.len();
            cells::read_many(&answer, rules).filter(|cells| cells.len() == games).ok_or_else(|| {
                let expected = format!(
                    "a cell for each game in the batch: whole numbers from 0, with shape ({games},) for indices in \
                     reading order, or ({games}, 2) for rows and columns"
                );
                variant.wrong_answer("shoot", &expected, &answer)
            })
        })
    }
}

impl EmbeddedBot for Bot {
    fn begin_match(&mut self, slot: usize) {
        self.slot(slot).player = None;
    }

    fn begin_game(&mut self, slot: usize, seed: u32) {
        // A group may have ended before its first shot, and left its seed.
        if slot == 0 || self.new_seed.is_none() {
            self.new_seed = Some(seed);
        }
        let slot = self.slot(slot);
        (slot.seed, slot.random) = (seed, None);
    }

    fn place(&mut self, slot: usize) -> Result<Vec<Berth>, Box<dyn Error>> {
        let Self { variant, interpreter, slots, .. } = self;
        interpreter.call(|py| {
            let (player, random) = slots[slot].objects(py, variant)?;
            let answer = player.bind(py).call_method1(intern!(py, "place"), (&variant.rules, random))?;
            read_layout(&answer).ok_or_else(|| variant.wrong_answer("place", WHAT_IS_A_LAYOUT, &answer))
        })
    }

    fn shoot(&mut self, slots: &[usize], views: &[&View]) -> Result<Vec<Cell>, Box<dyn Error>> {
        if self.is_batch() {
            return self.shoot_in_batch(views);
        }
        self.interpreter.call(|py| {
            let shoot = |(&slot, &view): (&usize, &&View)| {
                let (player, random) = self.slots[slot].objects(py, &self.variant)?;
                let answer = player.bind(py).call_method1(intern!(py, "shoot"), (view::View(view.clone()), random))?;
                cells::read(&answer, view.rules())
                    .ok_or_else(|| self.variant.wrong_answer("shoot", WHAT_IS_A_CELL, &answer))
            };
            slots.iter().zip(views).map(shoot).collect()
        })
    }

    fn game_over(&mut self, slot: usize, view: Option<&View>, incoming: &[Cell], won: bool) {
        if !self.variant.has_memory {
            return;
        }
        // An exception has halted the job, and is raised when that ends.
        let _ = self.interpreter.call(|py| {
            let (player, _) = self.slots[slot].objects(py, &self.variant)?;
            let arguments = (view.cloned().map(view::View), cells::list(py, incoming.iter().copied())?, won);
            player.call_method1(py, intern!(py, "game_over"), arguments)
        });
    }

    fn has_memory(&self) -> bool {
        self.variant.has_memory
    }

    fn max_games(&self) -> usize {
        self.variant.max_games.filter(|_| !self.shares_draws).unwrap_or(1)
    }

    fn enter(&self, play: &mut dyn FnMut()) {
        let Interpreter { turn, playing_thread, .. } = &*self.interpreter;
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        Python::attach(|py| {
            let thread = py.import("threading").and_then(|threading| threading.call_method0("get_ident")?.extract());
            playing_thread.store(thread.unwrap_or(0), Ordering::Relaxed);
            play();
            playing_thread.store(0, Ordering::Relaxed);
        });
    }
}
