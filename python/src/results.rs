//! What jobs return. `seatrial._results` gives these their friendlier faces.

use numpy::PyArray1;
use pyo3::prelude::*;
use seatrial::{RowChoice, Table};

use crate::arrays::{Arrays, ViewArrays};
use crate::cells;
use crate::error::exception;
use crate::frame::Frame;
use crate::rules::Rules;

/// A row's number, or the names of its two sides.
#[derive(FromPyObject)]
pub enum Row {
    Number(i64),
    Players([String; 2]),
}

impl Row {
    pub fn choice(&self) -> RowChoice<'_> {
        match self {
            Self::Number(number) => RowChoice::Number(u64::try_from(*number).unwrap_or(0)),
            Self::Players([first, second]) => RowChoice::Players(first, second),
        }
    }
}

type Numbers<'py> = Bound<'py, PyArray1<i64>>;

#[pyclass(frozen)]
pub struct Results(pub seatrial::Results);

#[pymethods]
impl Results {
    fn verdict(&self) -> String {
        self.0.verdict()
    }

    fn overview(&self) -> String {
        self.0.overview()
    }

    fn charts(&self) -> Vec<Chart> {
        self.0.charts().into_iter().map(Chart).collect()
    }

    fn is_partial(&self) -> bool {
        self.0.is_partial()
    }

    fn table(&self, py: Python, name: &str) -> PyResult<Frame> {
        py.detach(|| self.0.table(name.parse::<Table>()?)).map(Frame).map_err(exception)
    }

    /// The views, the rules, the index of each cell that was chosen, and the number of each game.
    fn positions<'py>(&self, py: Python<'py>, row: Row) -> PyResult<(Arrays<'py>, Rules, Numbers<'py>, Numbers<'py>)> {
        let (mut views, mut chosen, mut games) = (ViewArrays::default(), Vec::new(), Vec::new());
        let gather = || {
            self.0.positions(row.choice(), |game, view, cell| {
                views.push(view);
                chosen.push(cells::index(cell, view.rules()) as i64);
                games.push(game.cast_signed());
            })
        };
        let rules = py.detach(gather).map_err(exception)?;
        let [chosen, games] = [chosen, games].map(|numbers| PyArray1::from_vec(py, numbers));
        Ok((views.into_numpy(py, rules)?, Rules(rules.clone()), chosen, games))
    }
}

#[pyclass(frozen)]
pub struct Findings(pub seatrial::Findings);

#[pymethods]
impl Findings {
    fn verdict(&self) -> String {
        self.0.verdict()
    }

    fn overview(&self) -> String {
        self.0.overview()
    }

    fn charts(&self) -> Vec<Chart> {
        self.0.charts().into_iter().map(Chart).collect()
    }

    fn is_partial(&self) -> bool {
        self.0.is_interrupted()
    }

    fn best(&self) -> Vec<String> {
        self.0.best()
    }

    fn summary(&self) -> PyResult<Frame> {
        self.0.summary().map(Frame).map_err(exception)
    }

    fn generations(&self) -> PyResult<Frame> {
        self.0.generations().map(Frame).map_err(exception)
    }
}

/// One chart. It shows itself in a notebook.
#[pyclass(frozen, module = "seatrial")]
pub struct Chart(seatrial::Picture);

#[pymethods]
impl Chart {
    /// The name of its files in a report.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// Its heading.
    #[getter]
    fn title(&self) -> &str {
        self.0.title()
    }

    /// The text of an SVG file.
    fn svg(&self) -> PyResult<String> {
        self.0.svg().map_err(exception)
    }

    /// The bytes of a PNG file.
    fn png(&self) -> PyResult<Vec<u8>> {
        self.0.png().map_err(exception)
    }

    // A notebook may lack the font that an SVG was laid out in.
    fn _repr_png_(&self) -> PyResult<Vec<u8>> {
        self.png()
    }

    fn __repr__(&self) -> String {
        format!("<Chart {}: {}>", self.name(), self.title())
    }
}

/// One game. It prints as text, and shows as a picture in a notebook.
#[pyclass(frozen, module = "seatrial")]
pub struct Replay(pub seatrial::Replay);

#[pymethods]
impl Replay {
    /// The boards, with the number of each shot.
    fn chart(&self) -> Chart {
        Chart(self.0.picture())
    }

    /// A page that plays the game step by step. It needs `odds=True`.
    fn html(&self) -> PyResult<String> {
        self.0.html().map_err(exception)
    }

    fn _repr_png_(&self) -> PyResult<Vec<u8>> {
        self.chart().png()
    }

    fn __repr__(&self) -> String {
        self.0.text()
    }
}
