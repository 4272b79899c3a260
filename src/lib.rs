//! A statistical workbench for Battleship strategies.
//!
//! The library runs the same experiments as the `seatrial` program, and lets you add strategies
//! written in Rust. Implement [`Attack`], [`BatchAttack`] or [`Defence`], add it to a [`Catalogue`], and
//! [`run()`] an [`Experiment`]. The [`Results`] give a verdict, and every table as a [`polars`] frame.
//!
//! ```
#![doc = include_str!("../examples/own_attack.rs")]
//! ```
//!
//! **Build with `--release`.** Games are many times slower in a debug build.
//!
//! To test a strategy without a run, parse some [`Rules`], and give it a [`View::after`] chosen shots and a
//! [`Random::new`]. [`Attack`] and [`Defence`] each show such a test. A [`Game`] can be stepped one shot at a
//! time, by a loop of your own.
//!
//! [`tune`] searches for the best parameters, and [`exploit`] for the layouts that last longest.
//! [`command_line`] gives your own program all of `seatrial`'s commands, with your strategies in them.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(not(unix))]
compile_error!("seatrial needs Linux, macOS or another Unix; on Windows, use WSL");

mod agent;
mod bot;
mod cli;
mod error;
mod experiment;
mod export;
mod game;
mod halt;
mod input;
mod kernel;
mod luck;
mod random;
mod results;
mod review;
mod run;
mod schedule;
mod search;
mod simulate;
mod stats;
mod store;
mod strategy;
mod sync;
#[cfg(test)]
mod testing;
mod words;

/// Makes doctests of the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

pub use bot::Roles;
pub use cli::{command_line, command_line_from};
pub use error::{Error, ErrorKind, Result};
pub use experiment::Experiment;
pub use export::{Picture, Replay};
pub use game::{
    Berth, Cell, CellState, Game, HitReport, Orientation, Outcome, Rules, Salvo, SunkReport, Touching, Turns, View,
};
pub use halt::Halt;
pub use input::parse_count;
/// The version of polars that the frames are from.
pub use polars;
/// The version of rand whose traits [`Random`] implements.
pub use rand;
pub use random::Random;
pub use results::Table;
pub use run::{
    Dealer, Difference, Event, GameChoice, Options, ReplayRequest, Results, RowChoice, diff, merge, report, run,
};
pub use search::{Findings, exploit, tune};
pub use strategy::{Attack, BatchAttack, Catalogue, Defence, EmbeddedBot, Parameter, Settings};
