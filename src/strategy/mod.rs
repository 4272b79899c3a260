//! Attacks and defences, their parameters, and the catalogue that names them.

mod attack;
mod catalogue;
mod custom;
mod defence;
mod forfeit;
pub(crate) mod outside;
mod parameter;
mod preparation;
mod seat;
mod sinker;
mod view;

pub(crate) use attack::Turn;
pub use catalogue::Catalogue;
pub(crate) use catalogue::{Entry, Role};
pub use custom::{Attack, Defence};
pub(crate) use defence::{Placer, Placing};
pub(crate) use forfeit::{Fault, Forfeit, Reason};
pub(crate) use parameter::Kind;
pub use parameter::{Parameter, Settings};
pub(crate) use preparation::{Maker, Preparation, Prepared};
pub(crate) use seat::{Conditions, Ending, Seat};
pub use view::{CellState, View};
