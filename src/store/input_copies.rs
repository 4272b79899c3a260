//! The copies that a run keeps of its experiment file and of the grid and layout files that it read.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Folder, corrupted, read_if_present, unreadable};
use crate::error::Result;
use crate::experiment::Design;

pub(super) const FOLDER_NAME: &str = "inputs";
pub(super) const EXPERIMENT_FILE_NAME: &str = "experiment.toml";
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
    Path::new(FOLDER_NAME).join(format!("{}-{safe_name}", index + 1))
}

/// Stores the file at position `index` of [`Design::inputs`].
///
/// Replays read the copy, so an edited one is replaced. It is kept under another name, and `notify` is told.
pub(crate) fn write_input_copy(
    folder: &Folder,
    index: usize,
    original_path: &str,
    bytes: &[u8],
    notify: impl FnOnce(&str),
) -> Result<()> {
    let name = copy_path(index, original_path);
    if let Some(edited) = folder.read(&name)?.filter(|stored| stored != bytes) {
        let kept = write_beside(folder, &name, &edited)?;
        notify(&format!("{} was edited, and is now {}", folder.path().join(&name).display(), kept.display()));
    }
    folder.write(name, bytes)
}

/// Reads the copy of each of [`Design::inputs`], in order, and checks it against its checksum.
pub(super) fn read_input_copies(folder: &Path, design: &Design) -> Result<Vec<InputCopy>> {
    let mut copies = Vec::new();
    for (index, (original_path, &checksum)) in design.inputs.iter().enumerate() {
        let path = folder.join(copy_path(index, original_path));
        let bytes = fs::read(&path).map_err(|cause| unreadable(&path, cause))?;
        if crc32fast::hash(&bytes) != checksum {
            return Err(corrupted(&path, "it is not the file that the run read"));
        }
        copies.push(InputCopy { original_path: original_path.clone(), bytes });
    }
    Ok(copies)
}

/// Stores the experiment file. `last_checksum` is that of the copy that was last stored, if it is known.
///
/// A copy that may have been edited since is left alone. The new one then gets another name, and `notify` is told.
pub(crate) fn write_experiment_copy(
    folder: &Folder,
    bytes: &[u8],
    last_checksum: Option<u32>,
    notify: impl FnOnce(&str),
) -> Result<()> {
    let can_replace = |stored: Vec<u8>| stored == bytes || Some(crc32fast::hash(&stored)) == last_checksum;
    if folder.read(EXPERIMENT_FILE_NAME)?.is_none_or(can_replace) {
        return folder.write(EXPERIMENT_FILE_NAME, bytes);
    }

    let written = write_beside(folder, Path::new(EXPERIMENT_FILE_NAME), bytes)?;
    notify(&format!("{EXPERIMENT_FILE_NAME} in the folder is left as it is; this run's file is {}", written.display()));
    Ok(())
}

/// `None` if there is no copy, as for a run of `compare` or `match`.
pub(super) fn read_experiment_copy(folder: &Path) -> Result<Option<Vec<u8>>> {
    read_if_present(&folder.join(EXPERIMENT_FILE_NAME))
}

/// Writes `bytes` to the first of `name.2`, `name.3` and so on that holds nothing else, and returns its path.
fn write_beside(folder: &Folder, name: &Path, bytes: &[u8]) -> Result<PathBuf> {
    let mut number = 2u64;
    loop {
        let numbered = name.with_added_extension(number.to_string());
        if folder.read(&numbered)?.is_none_or(|stored| stored == bytes) {
            folder.write(&numbered, bytes)?;
            return Ok(folder.path().join(numbered));
        }
        number += 1;
    }
}
