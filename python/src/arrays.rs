//! Many views as numpy arrays.

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use seatrial::{HitReport, Rules, View};

/// The arrays of `seatrial.Views`, in the order of its fields.
pub type Arrays<'py> = (Boards<'py>, Bound<'py, PyArray2<i8>>, Boards<'py>, Bound<'py, PyArray1<i16>>);
type Boards<'py> = Bound<'py, PyArray3<i8>>;

pub fn board_shape(rules: &Rules) -> [usize; 2] {
    [rules.rows().into(), rules.columns().into()]
}

/// Gathers views under one set of rules.
#[derive(Default)]
pub struct ViewArrays {
    games: usize,
    cells: Vec<i8>,
    /// For each game, how many ships are afloat of each length from 0.
    afloat: Vec<i8>,
    /// Empty unless hits are named.
    ships: Vec<i8>,
    volley_left: Vec<i16>,
}

impl ViewArrays {
    pub fn of<'a>(views: impl ExactSizeIterator<Item = &'a View>, rules: &Rules) -> Self {
        let mut arrays = Self::default();
        arrays.resize(views.len(), rules);
        for (game, view) in views.enumerate() {
            arrays.write(game, view);
        }
        arrays
    }

    pub fn push(&mut self, view: &View) {
        self.resize(self.games + 1, view.rules());
        self.write(self.games - 1, view);
    }

    fn resize(&mut self, games: usize, rules: &Rules) {
        let (cells, lengths) = sizes(rules);
        self.games = games;
        self.cells.resize(games * cells, 0);
        self.afloat.resize(games * lengths, 0);
        self.volley_left.resize(games, 0);
        if rules.hits() == HitReport::Named {
            self.ships.resize(games * cells, 0);
        }
    }

    #[inline]
    fn write(&mut self, game: usize, view: &View) {
        let (cells, lengths) = sizes(view.rules());
        view.write_states(&mut self.cells[game * cells..][..cells]);
        view.afloat().for_each(|length| self.afloat[game * lengths + usize::from(length)] += 1);
        self.volley_left[game] = view.volley_left() as i16;
        if !self.ships.is_empty() {
            view.write_ships(&mut self.ships[game * cells..][..cells]);
        }
    }

    pub fn into_numpy<'py>(self, py: Python<'py>, rules: &Rules) -> PyResult<Arrays<'py>> {
        let [rows, columns] = board_shape(rules);
        let shape = [self.games, rows, columns];
        let cells = PyArray1::from_vec(py, self.cells).reshape(shape)?;
        let afloat = PyArray1::from_vec(py, self.afloat).reshape([self.games, sizes(rules).1])?;
        let ships = if self.ships.is_empty() {
            PyArray3::zeros(py, shape, false)
        } else {
            PyArray1::from_vec(py, self.ships).reshape(shape)?
        };
        Ok((cells, afloat, ships, PyArray1::from_vec(py, self.volley_left)))
    }
}

/// How many numbers one game has in `cells` and in `afloat`.
fn sizes(rules: &Rules) -> (usize, usize) {
    (board_shape(rules).iter().product(), usize::from(rules.fleet()[0]) + 1)
}
