//! The game itself: boards, rules, layouts, the referee and what a shooter knows.

mod berth;
mod bits;
mod board;
mod cell;
mod geometry;
mod knowledge;
mod layout;
pub(crate) mod layout_file;
mod log;
pub(crate) mod packing;
mod referee;
mod rules;
mod wrecks;

pub use berth::{Berth, Orientation};
pub(crate) use bits::{Bits, Narrow, Shot, Wide};
pub(crate) use board::{Board, MOST_CELLS, MOST_SIDE, SLOTS, Spot};
pub use cell::Cell;
pub(crate) use geometry::{Direction, Geometry};
pub(crate) use knowledge::{Afloat, Knowledge};
pub(crate) use layout::Layout;
pub(crate) use log::Log;
pub(crate) use referee::{Outcome, Referee, Target};
pub use rules::Rules;
pub(crate) use rules::{MOST_SHIPS, RULE_KEYS, SunkReport, Touching};
