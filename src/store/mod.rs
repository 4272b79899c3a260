//! The files of a run: writing them safely, reading them back and merging shards.
//!
//! Each version of the stored format has its own module, with its own types, and [`StoredFormat`] chooses
//! between them. `docs/formats.md` describes the files.

mod checkpoint;
mod folder;
mod format;
mod format1;
mod input_copies;
mod journal;
mod manifest;
mod merge;
mod run_data;
mod shard;

use std::fmt::Display;
use std::path::Path;

pub(crate) use checkpoint::Checkpointer;
pub(crate) use folder::{Contents, Folder};
pub(crate) use format::StoredFormat;
#[cfg(test)]
pub(crate) use format1::{read_games, write_game};
pub(crate) use input_copies::{write_experiment_copy, write_input_copy};
pub(crate) use journal::{Block, Journal};
pub(crate) use manifest::{Manifest, State};
pub(crate) use merge::merge;
pub(crate) use run_data::{RowState, RunData};
pub(crate) use shard::Shard;

use crate::error::Error;

/// The error for a stored file whose contents cannot be trusted.
fn corrupted(path: &Path, reason: impl Display) -> Error {
    Error::input(format!("{} is truncated or corrupted: {reason}", path.display()))
        .help("restore it from a copy, or run the experiment again without --resume")
}
