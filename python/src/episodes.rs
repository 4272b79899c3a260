//! The games of a Gymnasium environment.

use std::sync::{Arc, Mutex, PoisonError};

use numpy::ndarray::{ArrayView, IntoDimension};
use numpy::{PyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1, ToPyArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use seatrial::{Berth, Cell, Dealer, Game};

use crate::arrays::{Arrays, ViewArrays, board_shape};
use crate::bot::Interpreter;
use crate::error::{Error, exception};
use crate::job::{Job, Source};
use crate::rules::Rules;
use crate::view::View;

/// An episode is truncated after this many steps for each cell of the board.
const STEPS_PER_CELL: usize = 10;
const REWARD: f64 = -1.0;

type Flags<'py> = Bound<'py, PyArray1<bool>>;
/// The observations, the rewards, and which episodes are terminated and which truncated.
type Steps<'py> = (Bound<'py, PyArray3<i8>>, Bound<'py, PyArray1<f64>>, Flags<'py>, Flags<'py>);

struct Episode {
    game: Game,
    steps_left: usize,
}

impl Episode {
    /// Keeps its `observation` up to date, and returns whether it is terminated and whether it is truncated.
    #[inline]
    fn step(&mut self, cell: Cell, observation: &mut [i8]) -> (bool, bool) {
        self.steps_left -= 1;
        if self.game.view().is_unshot(cell) {
            let outcome = self.game.fire(cell).expect("an episode that is over takes no step");
            self.game.view().update_states(observation, cell, outcome);
        }
        let is_over = self.game.is_over();
        (is_over, self.steps_left == 0 && !is_over)
    }

    fn has_ended(&self) -> bool {
        self.steps_left == 0 || self.game.is_over()
    }
}

/// Gives each new episode the next layout of a seed.
struct Layouts {
    /// It is never locked, but a Python object must be `Sync`.
    dealer: Mutex<Dealer>,
    interpreter: Arc<Interpreter>,
    seed: u64,
    dealt: u64,
}

impl Layouts {
    fn next(&mut self, py: Python) -> PyResult<&[Berth]> {
        let dealer = self.dealer.get_mut().unwrap_or_else(PoisonError::into_inner);
        self.dealt += 1;
        dealer.layout(self.seed, self.dealt - 1).map_err(|error| self.interpreter.exception(py, error))
    }
}

#[pyclass]
pub struct Episodes {
    rules: seatrial::Rules,
    /// The cell of each action.
    cells: Vec<Cell>,
    layouts: Layouts,
    /// Empty until the first reset.
    episodes: Vec<Episode>,
    /// Those of all episodes, one after the other.
    observations: Vec<i8>,
    /// Each step starts with the games that the last one ended with, since those are still in the cache.
    goes_backwards: bool,
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(py: Python, job: &Job, source: Source) -> PyResult<Self> {
        let dealer = job.experiment(&source).and_then(|experiment| Dealer::new(&experiment));
        let dealer = dealer.map_err(|error| job.interpreter.exception(py, error))?;
        let rules = dealer.rules().clone();
        let layouts =
            Layouts { dealer: Mutex::new(dealer), interpreter: Arc::clone(&job.interpreter), seed: 0, dealt: 0 };
        let cells = (0..rules.rows()).flat_map(|row| (0..rules.columns()).map(move |column| Cell::new(column, row)));
        Ok(Self {
            cells: cells.collect(),
            rules,
            layouts,
            episodes: Vec::new(),
            observations: Vec::new(),
            goes_backwards: false,
        })
    }

    fn rules(&self) -> Rules {
        Rules(self.rules.clone())
    }

    /// Starts `count` episodes. A `seed` goes back to its first layout.
    fn reset(&mut self, py: Python, count: usize, seed: Option<u64>) -> PyResult<()> {
        if let Some(seed) = seed {
            (self.layouts.seed, self.layouts.dealt, self.goes_backwards) = (seed, 0, false);
        }
        self.observations.resize(count * self.cells.len(), 0);
        for index in 0..count {
            self.restart(py, index)?;
        }
        Ok(())
    }

    /// Steps the only episode. Returns the observation, the reward, and whether it is terminated or truncated.
    fn step_one<'py>(&mut self, py: Python<'py>, action: i64) -> PyResult<(Bound<'py, PyArray2<i8>>, f64, bool, bool)> {
        let cell = self.cell(action)?;
        let episode = self.episodes.first_mut().filter(|episode| !episode.has_ended()).ok_or_else(needs_reset)?;
        let (terminated, truncated) = episode.step(cell, &mut self.observations);
        Ok((copy(py, board_shape(&self.rules), &self.observations), REWARD, terminated, truncated))
    }

    /// Steps every episode. One that has ended starts again instead, with no reward.
    fn step<'py>(&mut self, py: Python<'py>, actions: PyReadonlyArray1<i64>) -> PyResult<Steps<'py>> {
        let (count, size) = (self.started()?.len(), self.cells.len());
        let actions = actions.as_slice()?;
        // A bad action must leave every game as it was.
        actions.iter().try_for_each(|&action| self.cell(action).map(drop))?;

        let (mut rewards, mut terminated, mut truncated) =
            (vec![REWARD; count], vec![false; count], vec![false; count]);
        self.goes_backwards = !self.goes_backwards;
        for turn in 0..count {
            let index = if self.goes_backwards { count - 1 - turn } else { turn };
            if self.episodes[index].has_ended() {
                self.restart(py, index)?;
                rewards[index] = 0.0;
            } else {
                let observation = &mut self.observations[index * size..][..size];
                (terminated[index], truncated[index]) =
                    self.episodes[index].step(self.cells[actions[index] as usize], observation);
            }
        }
        Ok((self.observations(py)?, rewards.to_pyarray(py), terminated.to_pyarray(py), truncated.to_pyarray(py)))
    }

    fn observations<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<i8>>> {
        let [rows, columns] = board_shape(&self.rules);
        Ok(copy(py, [self.started()?.len(), rows, columns], &self.observations))
    }

    fn ships<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<i8>>> {
        let [rows, columns] = board_shape(&self.rules);
        let ships = PyArray3::zeros(py, [self.started()?.len(), rows, columns], false);
        for (episode, board) in self.episodes.iter().zip(ships.readwrite().as_slice_mut()?.chunks_mut(rows * columns)) {
            episode.game.view().write_ships(board);
        }
        Ok(ships)
    }

    fn arrays<'py>(&self, py: Python<'py>) -> PyResult<Arrays<'py>> {
        let views = self.started()?.iter().map(|episode| episode.game.view());
        ViewArrays::of(views, &self.rules).into_numpy(py, &self.rules)
    }

    fn views(&self) -> PyResult<Vec<View>> {
        Ok(self.started()?.iter().map(|episode| View(episode.game.view().clone())).collect())
    }
}

impl Episodes {
    fn started(&self) -> PyResult<&[Episode]> {
        if self.episodes.is_empty() { Err(needs_reset()) } else { Ok(&self.episodes) }
    }

    fn restart(&mut self, py: Python, index: usize) -> PyResult<()> {
        let (layout, size) = (self.layouts.next(py)?, self.cells.len());
        if index == self.episodes.len() {
            // Clones share their tables.
            let game =
                self.episodes.first().map_or_else(|| Game::new(&self.rules, layout), |first| Ok(first.game.clone()));
            self.episodes.push(Episode { game: game.map_err(exception)?, steps_left: 0 });
        }
        let episode = &mut self.episodes[index];
        episode.game.restart(layout).map_err(exception)?;
        episode.steps_left = STEPS_PER_CELL * size;
        episode.game.view().write_states(&mut self.observations[index * size..][..size]);
        Ok(())
    }

    #[inline]
    fn cell(&self, action: i64) -> PyResult<Cell> {
        self.cells.get(action as usize).copied().ok_or_else(|| {
            let last = self.cells.len() - 1;
            PyValueError::new_err(format!("an action is a cell's index, from 0 to {last}, and not {action}"))
        })
    }
}

fn copy<'py, S: IntoDimension>(py: Python<'py>, shape: S, states: &[i8]) -> Bound<'py, PyArray<i8, S::Dim>> {
    ArrayView::from_shape(shape.into_dimension(), states).expect("there is a state for each cell").to_pyarray(py)
}

fn needs_reset() -> PyErr {
    Error::new_err("no episode is under way; call reset()")
}
