//! Cells as Python writes them.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyList, PyString, PyTuple};
use seatrial::{Cell, Rules};

use crate::error::describe;

pub const WHAT_IS_A_CELL: &str = "a cell: (row, column) from 0, its index in reading order, or a name such as \"B7\"";
/// No board has more rows or columns.
const MAX_SIDE: u8 = 26;

/// `cells` as `(row, column)`. Those on a board are made once, since a bot may ask for a hundred before each shot.
pub fn list(py: Python<'_>, cells: impl IntoIterator<Item = Cell>) -> PyResult<Bound<'_, PyList>> {
    static TUPLES: PyOnceLock<Vec<Vec<Py<PyTuple>>>> = PyOnceLock::new();
    let tuple = |row: u8, column: u8| (row, column).into_pyobject(py).map(Bound::unbind);
    let tuples = TUPLES.get_or_try_init(py, || {
        (0..MAX_SIDE).map(|row| (0..MAX_SIDE).map(|column| tuple(row, column)).collect()).collect()
    })?;

    let mut items = Vec::with_capacity(128);
    for cell in cells {
        items.push(match tuples.get(usize::from(cell.row())).and_then(|row| row.get(usize::from(cell.column()))) {
            Some(known) => known.clone_ref(py),
            None => tuple(cell.row(), cell.column())?,
        });
    }
    PyList::new(py, items)
}

pub fn index(cell: Cell, rules: &Rules) -> usize {
    usize::from(cell.row()) * usize::from(rules.columns()) + usize::from(cell.column())
}

/// The cell may be off the board, which is for the referee to judge.
#[inline]
pub fn at_index(index: i64, rules: &Rules) -> Option<Cell> {
    let (index, columns) = (u16::try_from(index).ok()?, u16::from(rules.columns()));
    Some(Cell::new((index % columns) as u8, u8::try_from(index / columns).ok()?))
}

/// None unless `value` is [a cell](WHAT_IS_A_CELL).
pub fn read(value: &Bound<PyAny>, rules: &Rules) -> Option<Cell> {
    let from_pair = |(row, column)| Cell::new(column, row);
    if let Ok(tuple) = value.cast::<PyTuple>() {
        return tuple.extract().ok().map(from_pair);
    }
    if let Ok(name) = value.cast::<PyString>() {
        return name.to_str().ok()?.parse().ok();
    }
    if value.is_instance_of::<PyBool>() {
        return None;
    }
    match value.extract() {
        Ok(index) => at_index(index, rules),
        Err(_) => value.extract::<[u8; 2]>().ok().map(|pair| from_pair(pair.into())),
    }
}

/// [`read`] for an argument.
pub fn argument(value: &Bound<PyAny>, rules: &Rules) -> PyResult<Cell> {
    read(value, rules).ok_or_else(|| PyTypeError::new_err(format!("{} is not {WHAT_IS_A_CELL}", describe(value))))
}

/// None unless `value` is an array or a list of cells.
pub fn read_many(value: &Bound<PyAny>, rules: &Rules) -> Option<Vec<Cell>> {
    if let Ok(indices) = value.cast::<PyArray1<i64>>() {
        return indices.try_readonly().ok()?.as_array().iter().map(|&index| at_index(index, rules)).collect();
    }
    let items = value.call_method0("tolist").unwrap_or_else(|_| value.clone());
    items.extract::<Vec<Bound<PyAny>>>().ok()?.iter().map(|item| read(item, rules)).collect()
}
