//! One piece of work: its strategies, its options, and what it has to say while it goes on.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use pyo3::prelude::*;
use seatrial::{Catalogue, Event, Experiment, GameChoice, Options, Parameter, ReplayRequest, Roles};

use crate::bot::{Bot, Interpreter};
use crate::error::exception;
use crate::frame::Frame;
use crate::results::{Findings, Replay, Results, Row};

/// The events that Python has yet to show. A worker never waits for the interpreter to report one.
#[derive(Default, IntoPyObject)]
struct News {
    /// The games that are played, and those that are expected.
    progress: Option<(u64, u64)>,
    warnings: Vec<String>,
    notes: Vec<String>,
}

fn lock(news: &Mutex<News>) -> MutexGuard<'_, News> {
    news.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An experiment: its file if it has one, the keys that amend it, and whether it is of matches if no file says.
#[derive(FromPyObject)]
pub struct Source(Option<PathBuf>, String, bool);

/// A Python class, as `seatrial._roster.Family` describes it.
#[derive(FromPyObject)]
struct Family {
    name: String,
    attacks: bool,
    defends: bool,
    revision: u32,
    /// Each parameter, with its default if it has one.
    parameters: Vec<(String, Option<String>)>,
    /// Takes a dictionary of settings, and returns the strategy.
    build: Py<PyAny>,
}

/// A game's number and that of its match, or whether it is the best rather than the worst.
#[derive(FromPyObject)]
enum Game {
    Numbered(u64, Option<u64>),
    IsBest(bool),
}

#[pyclass(frozen)]
pub struct Job {
    catalogue: Catalogue,
    options: Options,
    pub interpreter: Arc<Interpreter>,
    news: Arc<Mutex<News>>,
}

#[pymethods]
impl Job {
    #[new]
    #[pyo3(signature = (families, settings, *, out = None, bot_log = None, resume = false, no_sandbox = false))]
    fn new(
        families: Vec<Family>,
        settings: HashMap<String, String>,
        out: Option<PathBuf>,
        bot_log: Option<PathBuf>,
        resume: bool,
        no_sandbox: bool,
    ) -> PyResult<Self> {
        let (interpreter, news) = (Arc::<Interpreter>::default(), Arc::<Mutex<News>>::default());
        let mut catalogue = Catalogue::default();
        for family in families {
            add(&mut catalogue, family, Arc::clone(&interpreter), Arc::clone(&news)).map_err(exception)?;
        }

        let inbox = Arc::clone(&news);
        let mut options =
            Options::default().halt(&interpreter.halt).keep_partial().on_event(move |event| match event {
                Event::Progress { played, expected, .. } => lock(&inbox).progress = Some((played, expected)),
                Event::Warning(warning) => lock(&inbox).warnings.push(warning.into()),
                Event::Note(note) => lock(&inbox).notes.push(note.into()),
                _ => {}
            });
        for (key, value) in settings {
            options = options.set(&key, &value).map_err(exception)?;
        }
        if let Some(folder) = out {
            options = options.out(folder);
        }
        if let Some(folder) = bot_log {
            options = options.bot_log(folder);
        }
        if resume {
            options = options.resume();
        }
        if no_sandbox {
            options = options.no_sandbox();
        }
        Ok(Self { catalogue, options, interpreter, news })
    }

    #[staticmethod]
    fn is_built_in(name: &str) -> bool {
        Catalogue::default().names().any(|own| own == name)
    }

    #[staticmethod]
    fn rule_names() -> Vec<&'static str> {
        seatrial::Rules::default().values().map(|(name, _)| name).collect()
    }

    fn take_news(&self) -> News {
        std::mem::take(&mut lock(&self.news))
    }

    /// Asks the work to stop. Returns the number of the thread that is in a bot's code, or 0.
    fn halt(&self) -> u64 {
        self.interpreter.halt.request();
        self.interpreter.playing_thread.load(Ordering::Relaxed)
    }

    /// The exception that a bot raised, if any did.
    fn failure(&self, py: Python) -> Option<PyErr> {
        self.interpreter.raise_failure(py).err()
    }

    fn strategies(&self) -> PyResult<Frame> {
        self.catalogue.table().map(Frame).map_err(exception)
    }

    fn run(&self, py: Python, source: Source) -> PyResult<Results> {
        work(py, || seatrial::run(&self.experiment(&source)?, &self.options)).map(Results)
    }

    fn tune(&self, py: Python, source: Source, budget: Option<&str>) -> PyResult<Findings> {
        let budget = budget.map(seatrial::parse_count).transpose().map_err(exception)?;
        work(py, || seatrial::tune(&self.experiment(&source)?, budget, &self.options)).map(Findings)
    }

    fn exploit(&self, py: Python, source: Source, budget: Option<&str>) -> PyResult<Findings> {
        let budget = budget.map(seatrial::parse_count).transpose().map_err(exception)?;
        work(py, || seatrial::exploit(&self.experiment(&source)?, budget, &self.options)).map(Findings)
    }

    fn open(&self, py: Python, folder: PathBuf) -> PyResult<Results> {
        work(py, || seatrial::Results::open(folder)).map(Results)
    }

    fn report(&self, py: Python, folder: PathBuf) -> PyResult<Results> {
        work(py, || seatrial::report(&folder, &self.options)).map(Results)
    }

    fn merge(&self, py: Python, shards: Vec<PathBuf>, out: PathBuf) -> PyResult<Results> {
        work(py, || seatrial::merge(&shards, &out, &self.options)).map(Results)
    }

    /// The table, the overview, the verdict, and whether it passes.
    fn diff(
        &self,
        py: Python,
        old: &Results,
        new: &Results,
        fail_if_worse: Option<f64>,
    ) -> PyResult<(Frame, String, String, bool)> {
        let diff = work(py, || seatrial::diff(&old.0, &new.0, fail_if_worse, &self.options))?;
        Ok((Frame(diff.table), diff.overview, diff.verdict, diff.passes))
    }

    fn explain(&self, py: Python, results: &Results, row: Row, against: Option<u64>) -> PyResult<String> {
        work(py, || results.0.explain(row.choice(), against, &self.options))
    }

    fn explain_player(&self, py: Python, results: &Results, name: &str) -> PyResult<String> {
        work(py, || results.0.explain_player(name, &self.options))
    }

    fn replay(
        &self,
        results: &Bound<Results>,
        row: Row,
        game: Game,
        against: Option<u64>,
        again: bool,
        odds: bool,
    ) -> PyResult<Replay> {
        let game = match game {
            Game::Numbered(game, match_number) => GameChoice::Numbered { match_number, game },
            Game::IsBest(true) => GameChoice::Best,
            Game::IsBest(false) => GameChoice::Worst,
        };
        let request = ReplayRequest { row: row.choice(), against, game, again };
        let (py, results) = (results.py(), &results.get().0);
        work(py, || {
            let mut replay = results.replay(&request, &self.catalogue, &self.options)?;
            if odds {
                replay.add_odds();
            }
            Ok(Replay(replay))
        })
    }
}

impl Job {
    pub fn experiment(&self, Source(file, keys, is_match): &Source) -> seatrial::Result<Experiment> {
        let no_strategies: &[&str] = &[];
        let experiment = match file {
            Some(file) => Experiment::from_file(file, &self.catalogue),
            None if *is_match => Experiment::tournament(no_strategies, &self.catalogue),
            None => Experiment::compare(no_strategies, &self.catalogue),
        };
        experiment?.amend(keys)
    }
}

/// Does `work` with the interpreter's lock released.
fn work<T: Send>(py: Python, work: impl FnOnce() -> seatrial::Result<T> + Send) -> PyResult<T> {
    py.detach(work).map_err(exception)
}

fn add(
    catalogue: &mut Catalogue,
    family: Family,
    interpreter: Arc<Interpreter>,
    news: Arc<Mutex<News>>,
) -> seatrial::Result<()> {
    let Family { name, attacks, defends, revision, parameters, build } = family;
    let roles = match (attacks, defends) {
        (true, true) => Roles::Both,
        (true, false) => Roles::Attack,
        (false, _) => Roles::Defence,
    };
    let declared = Vec::from_iter(parameters.iter().map(|(key, default)| Parameter::text(key, default.as_deref())));
    let warned = Once::new();
    let warning = format!(
        "`{name}` uses the same random numbers for all the games of a batch, so it gets one game at a time, which is \
         slower; draw an array with a row for each game"
    );
    catalogue.try_add_embedded(&name, roles, revision, &declared, move |settings, rules| {
        let values = parameters.iter().filter_map(|(key, _)| Some((key, settings.get(key)?)));
        let values: HashMap<_, _> = values.collect();
        let bot = Bot::new(|py| build.bind(py).call1((values,)), rules, &interpreter)?;
        if bot.shares_draws {
            warned.call_once(|| lock(&news).warnings.push(warning.clone()));
        }
        Ok(bot)
    })
}
