//! Experiments: reading them from a file or a command line, and expanding them into rows.
//!
//! An [`Experiment`] is what the user asked for, sweeps included. [`Experiment::plan`] expands it
//! into a [`Plan`], which has a [`Design`] (the rows as plain data) and the same rows ready to play.

mod bot_folder;
mod bot_warnings;
pub(crate) mod bundled;
mod competitor;
mod definition;
mod design;
mod expand;
mod factor;
mod file;
mod label;
mod matching;
#[cfg(test)]
mod no_effect_tests;
mod pairing;
mod plan;
mod reference;
mod rows;
mod rule_sweep;
mod seating;
mod size;
mod spec;
mod stopping;
mod sweep;
mod typography;
mod variant;
mod varies;

pub(crate) use competitor::{CheckRows, Competitor};
pub use definition::Experiment;
pub(crate) use definition::{BotFolder, Record};
pub(crate) use design::{Design, Lineup, Row, Seating};
pub(crate) use factor::Factor;
pub(crate) use plan::Plan;
pub(crate) use reference::reference_rows;
pub(crate) use rows::{PlayerVariants, PreparedPlayer, PreparedRow, RowBuilder};
pub(crate) use seating::Seats;
pub(crate) use size::{GamePosition, Size};
pub(crate) use spec::{PlayerSpec, Spec};
pub(crate) use stopping::Stopping;
pub(crate) use sweep::SearchRange;
pub(crate) use variant::{Variant, side_label};
pub(crate) use varies::{Varies, group_by};
