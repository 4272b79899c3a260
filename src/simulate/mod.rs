//! Plays a range of one row's games, and returns their tally and records. It knows no threads and no files.
//!
//! A row is either solo games, in which an attack sinks one fleet, or matches, which are series of duels between two
//! players. A *unit* is one solo game or one whole match. Every unit has random streams of its own, so units can be
//! played in any order, side by side, and on any thread.

mod adjusted_tally;
mod adjuster;
mod batches;
mod check;
mod chunk;
mod columns;
mod counter;
mod driver;
mod groups;
mod phases;
mod ranges;
mod record;
mod record_bytes;
mod reference_fit;
mod seat;
mod simulator;
mod stop;
mod tally;
#[cfg(test)]
mod tests;
mod turn_order;

pub(crate) use adjusted_tally::AdjustedTally;
pub(crate) use batches::{BATCHES, BatchValue, Batches};
pub(crate) use check::Digest;
pub(crate) use chunk::ChunkResult;
pub(crate) use phases::{PhaseCounts, PhaseTally, ShipTimes, ShotNumbers};
pub(crate) use ranges::Ranges;
pub(crate) use record::{ForfeitedGame, GameRecord};
pub(crate) use record_bytes::{read_records, take};
pub(crate) use reference_fit::reference_fit;
pub(crate) use simulator::Simulator;
pub(crate) use stop::{MAX_FORFEIT_STREAK, Stop};
pub(crate) use tally::{CellCounts, Extreme, Extremes, MatchCounts, ShotCounts, ShotTally, Tally, Wins};
pub(crate) use turn_order::TurnOrder;
