//! The copies that a run keeps of its experiment file and of the grid and layout files that it read.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Folder, corrupted};
use crate::error::Result;
use crate::experiment::Design;

const EXPERIMENT_FILE_NAME: &str = "experiment.toml";
const MAX_NAME_LENGTH: usize = 60;

/// The contents of one grid or layout file.
pub(super) struct InputCopy {
    /// The path as the user wrote it.
    pub original_path: String,
    pub bytes: Vec<u8>,
}

/// Where a run's folder keeps the file at position `index` of [`Design::inputs`].
fn copy_path(index: usize, original_path: &str) -> PathBuf {
    let file_name = original_path.rsplit('/').next().unwrap_or_default();
    let safe_name: String = file_name
        .chars()
        .take(MAX_NAME_LENGTH)
        .map(|c| if c.is_ascii_alphanumeric() || ".-_".contains(c) { c } else { '_' })
        .collect();
    Path::new("inputs").join(format!("{}-{safe_name}", index + 1))
}

/// Stores the file at position `index` of [`Design::inputs`].
pub(crate) fn write_input_copy(folder: &Folder, index: usize, original_path: &str, bytes: &[u8]) -> Result<()> {
    folder.write(copy_path(index, original_path), bytes)
}

/// Reads the copy of each of [`Design::inputs`], in order, and checks it against its checksum.
pub(super) fn read_input_copies(folder: &Path, design: &Design) -> Result<Vec<InputCopy>> {
    let mut copies = Vec::new();
    for (index, (original_path, &checksum)) in design.inputs.iter().enumerate() {
        let path = folder.join(copy_path(index, original_path));
        let bytes = fs::read(&path).map_err(|cause| corrupted(&path, cause))?;
        if crc32fast::hash(&bytes) != checksum {
            return Err(corrupted(&path, "it is not the file that the run read"));
        }
        copies.push(InputCopy { original_path: original_path.clone(), bytes });
    }
    Ok(copies)
}

pub(crate) fn write_experiment_copy(folder: &Folder, bytes: &[u8]) -> Result<()> {
    folder.write(EXPERIMENT_FILE_NAME, bytes)
}

/// `None` if there is no copy, as for a run of `compare` or `match`.
pub(super) fn read_experiment_copy(folder: &Path) -> Option<Vec<u8>> {
    fs::read(folder.join(EXPERIMENT_FILE_NAME)).ok()
}
