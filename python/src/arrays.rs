//! Many views as numpy arrays.

use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use seatrial::{Rules, View};

/// The cells and the ships afloat of some games, as `seatrial.Views` takes them.
pub type Arrays<'py> = (Bound<'py, PyArray3<i8>>, Bound<'py, PyArray2<i8>>);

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
}

impl ViewArrays {
    pub fn of<'a>(views: impl ExactSizeIterator<Item = &'a View>, rules: &Rules) -> Self {
        let (cells, lengths) = sizes(rules);
        let mut arrays =
            Self { games: views.len(), cells: vec![0; views.len() * cells], afloat: vec![0; views.len() * lengths] };
        for (game, view) in views.enumerate() {
            arrays.write(game, view);
        }
        arrays
    }

    pub fn push(&mut self, view: &View) {
        let (cells, lengths) = sizes(view.rules());
        self.games += 1;
        self.cells.resize(self.games * cells, 0);
        self.afloat.resize(self.games * lengths, 0);
        self.write(self.games - 1, view);
    }

    #[inline]
    fn write(&mut self, game: usize, view: &View) {
        let (cells, lengths) = sizes(view.rules());
        view.write_states(&mut self.cells[game * cells..][..cells]);
        view.afloat().for_each(|length| self.afloat[game * lengths + usize::from(length)] += 1);
    }

    pub fn into_numpy<'py>(self, py: Python<'py>, rules: &Rules) -> PyResult<Arrays<'py>> {
        let [rows, columns] = board_shape(rules);
        let cells = PyArray1::from_vec(py, self.cells).reshape([self.games, rows, columns])?;
        Ok((cells, PyArray1::from_vec(py, self.afloat).reshape([self.games, sizes(rules).1])?))
    }
}

/// How many numbers one game has in each of the two arrays.
fn sizes(rules: &Rules) -> (usize, usize) {
    (board_shape(rules).iter().product(), usize::from(rules.fleet()[0]) + 1)
}
