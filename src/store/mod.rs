//! The files of a run: writing them safely, reading them back and merging shards. `docs/formats.md` describes them.

mod checkpoint;
mod contents;
mod disqualification;
mod earlier;
mod folder;
mod identity;
mod input_copies;
mod journal;
mod manifest;
mod merge;
mod reading;
mod run_data;
mod shard;
#[cfg(test)]
mod tests;

pub(crate) use checkpoint::Checkpointer;
pub(crate) use contents::Contents;
pub(crate) use disqualification::{Disqualification, Disqualifications};
pub(crate) use folder::Folder;
pub(crate) use identity::{Change, Condition};
pub(crate) use input_copies::{write_experiment_copy, write_input_copy};
pub(crate) use journal::{Block, Journal};
pub(crate) use manifest::{Manifest, State};
pub(crate) use merge::merge;
pub(crate) use reading::FORMAT_VERSION;
use reading::{check_format, corrupted, read_if_present, unreadable};
pub(crate) use run_data::{RowState, RunData, Waits};
pub(crate) use shard::Shard;
