//! The files of a run: writing them safely, reading them back and merging shards.
//!
//! Each version of the stored format has its own module, with its own types, and [`StoredFormat`] chooses
//! between them. `docs/formats.md` describes the files.

mod checkpoint;
mod contents;
mod disqualification;
mod folder;
mod format;
mod format1;
mod format2;
mod input_copies;
mod journal;
mod manifest;
mod merge;
mod run_data;
mod shard;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::io;
use std::path::Path;

pub(crate) use checkpoint::Checkpointer;
pub(crate) use contents::Contents;
pub(crate) use disqualification::{Disqualification, Disqualifications};
pub(crate) use folder::Folder;
pub(crate) use format::StoredFormat;
#[cfg(test)]
pub(crate) use format2::{read_games, write_game};
pub(crate) use input_copies::{write_experiment_copy, write_input_copy};
pub(crate) use journal::{Block, Journal};
pub(crate) use manifest::{Manifest, State};
pub(crate) use merge::merge;
pub(crate) use run_data::{RowState, RunData};
pub(crate) use shard::Shard;

use crate::error::{Error, Result};

/// The error for a stored file whose contents cannot be trusted.
fn corrupted(path: &Path, reason: impl Display) -> Error {
    Error::input(format!("{} is truncated or corrupted: {reason}", path.display()))
        .help("restore it from a copy, or run the experiment again without --resume")
}

/// The error for a stored file that a run needs. One that is there, but cannot be read, may well be whole.
fn unreadable(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => corrupted(path, "it is missing"),
        io::ErrorKind::UnexpectedEof => corrupted(path, "it is too short"),
        _ => Error::io("read", path, cause),
    }
}

/// The contents of the file at `path`, or `None` if there is no such file.
fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("read", path, cause)),
    }
}
