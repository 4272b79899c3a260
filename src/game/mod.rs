//! The game itself: boards, rules, layouts, the referee and what an attacker knows. [`Game`] states the rules.
//!
//! These terms are used throughout the crate:
//!
//! - A *berth* is one position of one ship: its first cell, its orientation and its length.
//! - A *layout* gives a berth to every ship of the fleet.
//! - The *sides* of a cell are the up to four cells that share an edge with it.
//! - A hit is *open* until it is attributed to a sunk ship.
//! - A *volley* is the shots that are chosen before any of their results is told. Without `salvo` it is one shot.
//! - A shot is *pending* from when it is chosen until its volley ends.
//! - *Reading order* goes along each row from the left, and through the rows from the top.
//!
//! Only the [`Referee`] sees the layout. An attack sees its [`Knowledge`], which is built from outcomes alone.

mod berth;
mod berth_table;
mod bits;
mod board;
mod cell;
mod cross;
mod geometry;
mod knowledge;
mod layout;
pub(crate) mod layout_file;
mod log;
mod named_ship;
pub(crate) mod packing;
mod phase;
mod position;
mod referee;
mod reports;
pub(crate) mod rules;
mod shared;
mod ship_counts;
mod side;
mod state;
mod sunk_ships;
mod turns;
mod view;
mod word;

pub use berth::{Berth, Orientation};
pub(crate) use berth_table::BerthTable;
pub(crate) use bits::{Bits, Medium, Narrow, Shot, WORDS, Wide};
pub(crate) use board::{Board, CellIndex, MAX_CELLS, MAX_SIDE, TABLE_SIZE};
pub use cell::Cell;
pub(crate) use cross::Cross;
pub(crate) use geometry::{Direction, Geometry};
pub(crate) use knowledge::Knowledge;
pub(crate) use layout::Layout;
pub(crate) use log::{LoggedShot, ShotLog};
pub(crate) use named_ship::NamedShip;
pub(crate) use phase::Phase;
pub use referee::Outcome;
pub(crate) use referee::{Referee, ShipCells};
pub use reports::{HitReport, SunkReport};
pub(crate) use rules::{MAX_SHIPS, Rule};
pub use rules::{Rules, Touching};
pub(crate) use shared::{shared, try_shared};
pub(crate) use ship_counts::ShipCounts;
pub(crate) use side::{Mode, Role, Side};
pub(crate) use state::Attempt;
pub use state::Game;
pub use turns::{Salvo, Turns};
pub(crate) use view::ByWidth;
pub use view::{CellState, View};
pub(crate) use word::{low_bits, set_bits};
