//! `Rules` and `Berth`.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple, PyType};
use seatrial::{Orientation, Salvo};

use crate::cells;
use crate::error::{describe, exception};

/// The board, the fleet and the other rules, with the names and values of their flags.
///
///     Rules(board="8x8", fleet=[4, 3, 2], touching="never")
#[pyclass(frozen, eq, hash, module = "seatrial")]
#[derive(PartialEq, Hash)]
pub struct Rules(pub seatrial::Rules);

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (text = "", /, **rules))]
    fn new(text: &str, rules: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let mut words = text.to_owned();
        for (key, value) in rules.into_iter().flatten() {
            let value = match value.extract::<Vec<Bound<PyAny>>>() {
                Ok(items) => Vec::from_iter(items.iter().map(ToString::to_string)).join(","),
                Err(_) => value.to_string().replace(' ', ""),
            };
            words += &format!(" {key}={value}");
        }
        words.parse().map(Self).map_err(exception)
    }

    /// The board's height.
    #[getter]
    fn rows(&self) -> u8 {
        self.0.rows()
    }

    /// The board's width.
    #[getter]
    fn columns(&self) -> u8 {
        self.0.columns()
    }

    /// The ships' lengths, longest first.
    #[getter]
    fn fleet<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.fleet())
    }

    /// "allowed", "corners" or "never".
    #[getter]
    fn touching(&self) -> String {
        self.value("touching")
    }

    /// What a sinking reveals: "none", "flag", "length" or "cells".
    #[getter]
    fn sunk(&self) -> String {
        self.value("sunk")
    }

    /// "alternate" or "again-on-hit".
    #[getter]
    fn turns(&self) -> String {
        self.value("turns")
    }

    /// "plain", or "named" if a hit says which ship it struck.
    #[getter]
    fn hits(&self) -> String {
        self.value("hits")
    }

    /// The shots of a volley: a number, or "ships" for one for each of the shooter's own ships afloat.
    #[getter]
    fn salvo<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.0.salvo() {
            Salvo::Shots(shots) => shots.into_bound_py_any(py),
            salvo => salvo.to_string().into_bound_py_any(py),
        }
    }

    /// Every position that a ship of `length` may take, given the ships in `layout`.
    #[pyo3(signature = (length, layout = None))]
    fn berths(&self, length: u8, layout: Option<&Bound<PyAny>>) -> PyResult<Vec<Berth>> {
        let layout = layout.map_or(Ok(Vec::new()), layout_argument)?;
        let fits = |&berth: &seatrial::Berth| layout.iter().all(|&other| self.0.allow_together(berth, other));
        Ok(self.0.berths(length).filter(fits).map(Berth).collect())
    }

    /// Raises an `InputError` that says why, unless `layout` is legal.
    fn check_layout(&self, layout: &Bound<PyAny>) -> PyResult<()> {
        self.0.check_layout(&layout_argument(layout)?).map_err(exception)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Rules('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_string(),))
    }
}

impl Rules {
    fn value(&self, key: &str) -> String {
        self.0.values().find(|(own, _)| *own == key).map(|(_, value)| value).unwrap_or_default()
    }
}

/// The position of one ship: its top or left cell, h or v, and its length, as in `Berth("C3v4")`.
#[pyclass(frozen, eq, hash, module = "seatrial")]
#[derive(PartialEq, Hash)]
pub struct Berth(seatrial::Berth);

#[pymethods]
impl Berth {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(exception)
    }

    /// The berth that runs right or down from `(row, column)`.
    #[staticmethod]
    #[pyo3(signature = (row, column, length, *, horizontal))]
    fn at(row: u8, column: u8, length: u8, horizontal: bool) -> Self {
        let orientation = if horizontal { Orientation::Horizontal } else { Orientation::Vertical };
        Self(seatrial::Berth::new(seatrial::Cell::new(column, row), orientation, length))
    }

    /// Each cell as `(row, column)`, from the top or left.
    #[getter]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        cells::list(py, self.0.cells())
    }

    /// The number of cells.
    #[getter]
    fn length(&self) -> u8 {
        self.0.length()
    }

    /// Whether it lies along a row.
    #[getter]
    fn horizontal(&self) -> bool {
        self.0.orientation() == Orientation::Horizontal
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Berth('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Self>(), (self.0.to_string(),))
    }
}

pub const WHAT_IS_A_LAYOUT: &str = "a layout: a list with a Berth, or a name such as \"C3v4\", for each ship";

/// None unless `value` is [a list of berths](WHAT_IS_A_LAYOUT), or a line of their names.
pub fn read_layout(value: &Bound<PyAny>) -> Option<Vec<seatrial::Berth>> {
    if let Ok(line) = value.cast::<PyString>() {
        return line.to_str().ok()?.split_whitespace().map(|word| word.parse().ok()).collect();
    }
    let read_berth = |item: &Bound<PyAny>| match item.cast::<Berth>() {
        Ok(berth) => Some(berth.get().0),
        Err(_) => item.extract::<&str>().ok()?.parse().ok(),
    };
    value.extract::<Vec<Bound<PyAny>>>().ok()?.iter().map(read_berth).collect()
}

pub fn layout_argument(value: &Bound<PyAny>) -> PyResult<Vec<seatrial::Berth>> {
    read_layout(value).ok_or_else(|| PyTypeError::new_err(format!("{} is not {WHAT_IS_A_LAYOUT}", describe(value))))
}
