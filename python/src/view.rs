//! `View`: one game as its shooter sees it.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use seatrial::{CellState, HitReport};

use crate::arrays::board_shape;
use crate::cells;
use crate::error::exception;
use crate::rules::{Rules, layout_argument};

/// The opponent's board, as far as the rules have revealed it. It never changes.
///
/// To set up a position, give the cells that missed, the hits on ships afloat, and the berths of the sunk ships:
///
///     View(Rules(board="8x8"), misses=["A1", (2, 2)], hits=["E5"], sunk=["G1v2"])
///
/// Named hits and pending shots are added with `after`.
#[pyclass(frozen, module = "seatrial")]
pub struct View(pub seatrial::View);

#[pymethods]
impl View {
    #[new]
    #[pyo3(signature = (rules = None, *, misses = Vec::new(), hits = Vec::new(), sunk = None))]
    fn new(
        rules: Option<&Rules>,
        misses: Vec<Bound<PyAny>>,
        hits: Vec<Bound<PyAny>>,
        sunk: Option<&Bound<PyAny>>,
    ) -> PyResult<Self> {
        let rules = rules.map_or_else(seatrial::Rules::default, |rules| rules.0.clone());
        let mut results = Vec::new();
        let mut afloat = rules.fleet().to_vec();
        for berth in sunk.map_or(Ok(Vec::new()), layout_argument)? {
            // Of equal ships, the first are taken to have sunk.
            let index = afloat.iter().position(|&length| length == berth.length());
            if let Some(index) = index {
                afloat[index] = 0;
            }
            let name = index.filter(|_| rules.hits() == HitReport::Named).map(|index| format!(" ship {}", index + 1));
            let name = name.unwrap_or_default();
            results.extend(berth.cells().skip(1).map(|cell| format!("hit {cell}{name}")));
            results.push(format!("sunk {} {} {berth}{name}", berth.start(), berth.length()));
        }
        for (word, cells) in [("miss", misses), ("hit", hits)] {
            for cell in cells {
                results.push(format!("{word} {}", cells::argument(&cell, &rules)?));
            }
        }
        Self(seatrial::View::new(&rules)).after(results)
    }

    /// The view after more results, each as a bot is told it: "miss B7", "hit B7" or "sunk B7 3 B5v3".
    ///
    /// A named hit is "hit B7 ship 3". Under `salvo`, "pending B7" is a shot whose result is still to come.
    #[pyo3(signature = (*results))]
    fn after(&self, results: Vec<String>) -> PyResult<Self> {
        let mut view = self.0.clone();
        results.iter().try_for_each(|result| view.hear(result)).map_err(exception)?;
        Ok(Self(view))
    }

    /// The rules of this game.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(self.0.rules().clone())
    }

    /// The state of each cell, as int8 of shape (rows, columns).
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let array = PyArray2::zeros(py, board_shape(self.0.rules()), false);
        self.0.write_states(array.readwrite().as_slice_mut()?);
        Ok(array)
    }

    /// The number of the ship that was hit on each cell, or else 0, as int8 of shape (rows, columns).
    ///
    /// Ships count from 1 in the order of `rules.fleet`. It is all 0 unless hits are named.
    #[getter]
    fn ships<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let array = PyArray2::zeros(py, board_shape(self.0.rules()), false);
        self.0.write_ships(array.readwrite().as_slice_mut()?);
        Ok(array)
    }

    /// How many shots of this volley are still to be chosen, the next one included.
    #[getter]
    fn volley_left(&self) -> usize {
        self.0.volley_left()
    }

    /// The number of the ship that was hit at `cell`, as in `ships`. It is None unless there was a named hit.
    fn ship(&self, cell: &Bound<PyAny>) -> PyResult<Option<u8>> {
        Ok(match self.state(cell)? {
            Some(_) => self.0.ship(cells::argument(cell, self.0.rules())?),
            None => None,
        })
    }

    /// The shots that have been chosen in this volley, in order. Their results are not yet known.
    fn pending<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cells::list(py, self.0.pending().iter().copied())
    }

    /// UNKNOWN, WATER, MISS, HIT, SUNK or PENDING. It is None for a cell that is off the board.
    fn state(&self, cell: &Bound<PyAny>) -> PyResult<Option<i8>> {
        // A neighbour of a cell on the edge has a row or a column of -1.
        if !cell.is_instance_of::<PyString>() && cell.extract::<[i64; 2]>().is_ok_and(|pair| pair[0].min(pair[1]) < 0) {
            return Ok(None);
        }
        let state = self.0.state(cells::argument(cell, self.0.rules())?);
        Ok((state != CellState::OffBoard).then_some(state as i8))
    }

    /// The cells that have not been shot and may hold a ship, in reading order.
    fn unknown<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cells::list(py, self.0.unknown())
    }

    /// The unknown cells that share a side with a hit on a ship afloat, in reading order.
    fn beside_hits<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cells::list(py, self.0.beside_hits())
    }

    /// This game's shots so far, in order. The pending ones are among them.
    fn shots<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cells::list(py, self.0.shots().iter().copied())
    }

    /// The length of each ship that is not known or guessed to have sunk, shortest first.
    fn afloat(&self) -> Vec<usize> {
        self.0.afloat().map(usize::from).collect()
    }

    /// Each cell's chance of a hit, with shape (rows, columns), if all layouts that fit are equally likely.
    ///
    /// A cell that has been shot has 0. Where the layouts are too many to count these are estimates, and those that may
    /// be far out are NaN.
    fn odds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        let odds = py.detach(|| self.0.odds()).map_err(exception)?;
        PyArray1::from_vec(py, odds).reshape(board_shape(self.0.rules()))
    }

    fn __deepcopy__(this: Py<Self>, _memo: Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __repr__(&self) -> String {
        self.0.to_string()
    }
}
