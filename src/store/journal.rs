//! records.bin: the games that are kept shot by shot.
//!
//! It only grows, and only the blocks that the checkpoint names count. So a cut at any moment
//! loses nothing, which Parquet cannot offer; the Parquet files are made from it.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::{Folder, damaged};
use crate::error::{Error, Result};

const FILE: &str = "records.bin";

pub(crate) struct Journal {
    path: PathBuf,
    /// None where no game is recorded.
    file: Option<File>,
    end: AtomicU64,
}

/// Consecutive games of one row.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Block {
    pub first: u64,
    pub games: u64,
    offset: u64,
    pub length: u64,
    checksum: u32,
}

impl Block {
    pub(super) fn end(&self) -> u64 {
        self.offset + self.length
    }
}

impl Journal {
    /// A journal that goes away with the process.
    pub fn temporary(is_needed: bool) -> Result<Self> {
        let path = std::env::temp_dir();
        let file =
            is_needed.then(tempfile::tempfile).transpose().map_err(|cause| Error::io("write in", &path, cause))?;
        Ok(Self { path, file, end: AtomicU64::new(0) })
    }

    /// Opens it to add to, and drops whatever lies beyond `end`.
    pub fn continue_at(folder: &Folder, end: u64) -> Result<Self> {
        let path = folder.path().join(FILE);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file =
            file.and_then(|file| file.set_len(end).map(|()| file)).map_err(|cause| Error::io("write", &path, cause))?;
        Ok(Self { path, file: Some(file), end: AtomicU64::new(end) })
    }

    pub(super) fn open(folder: &Path, end: u64) -> Result<Self> {
        let path = folder.join(FILE);
        let file = (end > 0).then(|| File::open(&path)).transpose().map_err(|cause| damaged(&path, cause))?;
        if file.as_ref().and_then(|file| file.metadata().ok()).is_some_and(|about| about.len() < end) {
            return Err(damaged(&path, "it is too short"));
        }
        Ok(Self { path, file, end: AtomicU64::new(end) })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    fn file(&self) -> std::io::Result<&File> {
        self.file.as_ref().ok_or(std::io::ErrorKind::NotFound.into())
    }

    pub fn append(&self, first: u64, games: u64, bytes: &[u8]) -> Result<Block> {
        let length = bytes.len() as u64;
        let offset = self.end.fetch_add(length, Ordering::Relaxed);
        self.file()
            .and_then(|file| file.write_all_at(bytes, offset))
            .map_err(|cause| Error::io("write", &self.path, cause))?;
        Ok(Block { first, games, offset, length, checksum: crc32fast::hash(bytes) })
    }

    pub fn read(&self, block: &Block) -> Result<Vec<u8>> {
        let mut bytes = vec![0; block.length as usize];
        self.file()
            .and_then(|file| file.read_exact_at(&mut bytes, block.offset))
            .map_err(|cause| damaged(&self.path, cause))?;
        if crc32fast::hash(&bytes) == block.checksum {
            Ok(bytes)
        } else {
            Err(damaged(&self.path, "a checksum does not match"))
        }
    }

    pub(super) fn sync(&self) -> Result<()> {
        self.file.iter().try_for_each(File::sync_data).map_err(|cause| Error::io("write", &self.path, cause))
    }
}
