//! records.bin: the games that are recorded shot by shot.
//!
//! The file is append-only, and only the blocks that the checkpoint lists are valid. A crash at any
//! moment therefore leaves it readable, which is not true of Parquet. The Parquet files are made from it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

use super::folder::{sync, sync_name};
use super::{Folder, RowState, corrupted, unreadable};
use crate::error::{Error, Result};

pub(super) const FILE_NAME: &str = "records.bin";

/// The file of recorded games. Several threads may append to it at once.
pub(crate) struct Journal {
    path: PathBuf,
    /// `None` if no game is recorded.
    file: Option<File>,
    /// The offset of the next block.
    end: AtomicU64,
}

/// Where some consecutive games of one row are in the journal.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Block {
    /// The number of its first game in the row, from 0.
    pub first: u64,
    pub games: u64,
    pub(super) offset: u64,
    /// Its length in bytes.
    pub length: u64,
    pub(super) checksum: u32,
}

/// The offset just after the last block that `rows` list.
fn end_of_blocks(rows: &[RowState]) -> u64 {
    let blocks = rows.iter().flat_map(|row| &row.blocks);
    blocks.map(|block| block.offset + block.length).max().unwrap_or(0)
}

impl Journal {
    /// A journal with no file, for work that records no games.
    pub fn disabled() -> Self {
        Self { path: PathBuf::new(), file: None, end: AtomicU64::new(0) }
    }

    /// A journal whose file is deleted when it is dropped.
    pub fn temporary() -> Result<Self> {
        let path = std::env::temp_dir();
        let file = tempfile::tempfile().map_err(|cause| Error::io("write in", &path, cause))?;
        Ok(Self { path, file: Some(file), ..Self::disabled() })
    }

    /// Opens or creates the journal of `folder`, and discards whatever follows the blocks of `rows`.
    pub fn open_for_appending(folder: &Folder, rows: &[RowState]) -> Result<Self> {
        let path = folder.path().join(FILE_NAME);
        let end = end_of_blocks(rows);
        let cannot_write = |cause| Error::io("write", &path, cause);

        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(&path).map_err(cannot_write)?;
        file.set_len(end).map_err(cannot_write)?;
        sync_name(&path).map_err(cannot_write)?;
        Ok(Self { path, file: Some(file), end: AtomicU64::new(end) })
    }

    /// Opens the journal of `folder`, which must be long enough to hold the blocks of `rows`.
    pub(super) fn open_for_reading(folder: &Path, rows: &[RowState]) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        let end = end_of_blocks(rows);
        if end == 0 {
            return Ok(Self { path, file: None, end: AtomicU64::new(0) });
        }

        let file = File::open(&path).map_err(|cause| unreadable(&path, cause))?;
        if file.metadata().is_ok_and(|metadata| metadata.len() < end) {
            return Err(corrupted(&path, "it is too short"));
        }
        Ok(Self { path, file: Some(file), end: AtomicU64::new(end) })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Adds `bytes`, which encode `games` games of one row, starting with game number `first`.
    pub fn append(&self, first: u64, games: u64, bytes: &[u8]) -> Result<Block> {
        let length = bytes.len() as u64;
        let offset = self.end.fetch_add(length, Ordering::Relaxed);
        self.file()
            .and_then(|file| file.write_all_at(bytes, offset))
            .map_err(|cause| Error::io("write", &self.path, cause))?;
        Ok(Block { first, games, offset, length, checksum: crc32fast::hash(bytes) })
    }

    /// Adds the games that are in `block` of the `other` journal.
    pub fn copy_from(&self, other: &Self, block: &Block) -> Result<Block> {
        self.append(block.first, block.games, &other.read(block)?)
    }

    /// The bytes of `block`, checked against its checksum.
    pub(super) fn read(&self, block: &Block) -> Result<Vec<u8>> {
        let mut bytes = vec![0; block.length as usize];
        self.file()
            .and_then(|file| file.read_exact_at(&mut bytes, block.offset))
            .map_err(|cause| unreadable(&self.path, cause))?;

        if crc32fast::hash(&bytes) != block.checksum {
            return Err(corrupted(&self.path, "a checksum does not match"));
        }
        Ok(bytes)
    }

    /// Waits until every appended block is on the disk.
    pub(super) fn sync(&self) -> Result<()> {
        match &self.file {
            Some(file) => sync(file).map_err(|cause| Error::io("write", &self.path, cause)),
            None => Ok(()),
        }
    }

    fn file(&self) -> io::Result<&File> {
        self.file.as_ref().ok_or(io::ErrorKind::NotFound.into())
    }
}
