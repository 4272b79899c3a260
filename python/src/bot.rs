//! Playing a user's Python object.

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
pub struct Variant {
    name: String,
    /// The user's object. A `BatchAttack` shoots by itself, and any other strategy through copies.
    original: Py<PyAny>,
    /// The module with the few steps that are simpler in Python.
    playing: Py<PyModule>,
    rules: Py<Rules>,
    pub has_memory: bool,
    /// None unless it is a `BatchAttack`.
    pub max_games: Option<usize>,
}

impl Variant {
    pub fn new(original: Bound<PyAny>, rules: &seatrial::Rules) -> PyResult<Self> {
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
            none => none.insert(call(intern!(py, "copy"), (&variant.original,).into_pyobject(py)?)?),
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
    pub variant: Arc<Variant>,
    interpreter: Arc<Interpreter>,
    slots: Vec<Slot>,
    /// The seed of the first game that has begun since the last batch. It then seeds the generator of the batches.
    new_seed: Option<u32>,
    generator: Option<Py<PyAny>>,
}

impl Clone for Bot {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.variant), &self.interpreter)
    }
}

impl Bot {
    pub fn new(variant: Arc<Variant>, interpreter: &Arc<Interpreter>) -> Self {
        Self { variant, interpreter: Arc::clone(interpreter), slots: Vec::new(), new_seed: None, generator: None }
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
        self.new_seed.get_or_insert(seed);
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
        if self.variant.max_games.is_some() {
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
        self.variant.max_games.unwrap_or(1)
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
