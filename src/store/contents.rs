//! Telling a folder of seatrial's results from a user's own, which must never be moved or written in.

use std::fs::{self, File};
use std::io::{BufReader, ErrorKind, Read};
use std::path::Path;

use serde::Deserialize;

use super::folder::{LOCK_FILE, TEMPORARY_PREFIX};
use super::{Folder, checkpoint, manifest};
use crate::error::{Error, Result};

/// What a usable output folder holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Empty,
    /// An earlier run or search.
    Results,
}

/// The fields that run.json and search.json have in every format.
#[derive(Deserialize)]
struct Signature {
    program: String,
    #[serde(rename = "program_version")]
    _program_version: String,
    #[serde(rename = "format_version")]
    _format_version: u64,
}

impl Contents {
    /// What is at `path`. It is an error if that is neither nothing nor seatrial's own results.
    pub fn of(path: &Path) -> Result<Self> {
        let refuse = |reason: &str| {
            Error::input(format!("{} {reason}", path.display())).help("choose a new or empty folder with --out")
        };
        let entries = match fs::read_dir(path) {
            Ok(entries) => entries,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Self::Empty),
            Err(_) if path.is_file() => return Err(refuse("is a file, not a folder")),
            Err(cause) => return Err(Error::io("write in", path, cause)),
        };

        // Either file of a run is enough, so that a run with one damaged file is still recognised.
        if file_passes(&path.join(checkpoint::FILE_NAME), checkpoint::has_header)?
            || file_passes(&path.join(manifest::FILE_NAME), has_signature)?
            || file_passes(&path.join(Folder::SEARCH_FILE), has_signature)?
        {
            return Ok(Self::Results);
        }

        for entry in entries.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name != LOCK_FILE && !name.starts_with(TEMPORARY_PREFIX) {
                return Err(refuse(&format!("holds files that are not an earlier run, such as {name}")));
            }
        }
        Ok(Self::Empty)
    }
}

/// Whether there is a file at `path`, and it passes `test`.
fn file_passes(path: &Path, test: fn(&mut dyn Read) -> bool) -> Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let file = File::open(path).map_err(|cause| Error::io("read", path, cause))?;
    Ok(test(&mut BufReader::new(file)))
}

fn has_signature(json: &mut dyn Read) -> bool {
    serde_json::from_reader(json).is_ok_and(|signature: Signature| signature.program == env!("CARGO_PKG_NAME"))
}
