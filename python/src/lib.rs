//! The compiled part of the Python package. It converts values, and leaves every rule and check to the library.

#![forbid(unsafe_code)]

mod arrays;
mod bot;
mod cells;
mod episodes;
mod error;
mod frame;
mod job;
mod results;
mod rules;
mod serve;
mod view;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command line on `words`, and returns its exit status.
#[pyfunction]
fn command_line(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| seatrial::command_line_from(words, &seatrial::Catalogue::default()))
}

#[pymodule]
mod native {
    #[pymodule_export]
    use super::{
        command_line,
        episodes::Episodes,
        frame::Frame,
        job::Job,
        results::{Chart, Findings, Replay, Results},
        rules::{Berth, Rules},
        serve::Server,
        view::View,
    };

    #[pymodule_export]
    const MAX_ROWS: u128 = seatrial::Experiment::MAX_ROWS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
