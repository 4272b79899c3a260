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
pub(crate) mod rules;
mod wrecks;

pub use berth::{Berth, Orientation};
pub(crate) use bits::{Bits, Narrow, Shot, Wide};
pub(crate) use board::{Board, CellIndex, MAX_CELLS, MAX_SIDE, SLOTS};
pub use cell::Cell;
pub(crate) use geometry::{Direction, Geometry};
pub(crate) use knowledge::{Knowledge, ShipCounts};
pub(crate) use layout::Layout;
pub(crate) use log::ShotLog;
pub(crate) use referee::{Outcome, Referee, ShipCells};
pub(crate) use rules::{MAX_SHIPS, RULE_KEYS, Rule};
pub use rules::{Rules, SunkReport, Touching};
