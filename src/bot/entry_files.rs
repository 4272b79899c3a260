//! The files of one entry: listing them, copying them, and their checksum.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Limits;
use super::entry::RUN_FILE;
use super::files::checksum;
use crate::words::in_bytes;

/// Tools write these by themselves, so they are no part of an entry.
const IGNORED: [&str; 4] = [".git", "__pycache__", ".DS_Store", "Thumbs.db"];

pub(super) struct EntryFiles {
    /// The folder that the paths of `parts` start from: the entry itself, or the one that it is in.
    base: PathBuf,
    /// In alphabetical order, so a folder comes before what it holds.
    parts: Vec<(PathBuf, Part)>,
}

enum Part {
    Folder,
    File,
    /// A link is never followed, since it may lead to a rival's file or to one of the organiser's.
    Link(PathBuf),
}

impl EntryFiles {
    /// The entry at `path` may itself be a link, which the organiser has put there. One that is larger than
    /// `limits` allow is an error, so it is never read.
    pub fn list(path: &Path, limits: Limits) -> io::Result<Self> {
        let is_folder = path.is_dir();
        let base = if is_folder { path } else { path.parent().unwrap_or(path) };
        let mut parts = Vec::new();
        let mut bytes = 0;

        let walk = WalkDir::new(path).min_depth(usize::from(is_folder)).sort_by_file_name().into_iter();
        for found in walk.filter_entry(|found| !IGNORED.iter().any(|&name| found.file_name() == name)) {
            let found = found?;
            let part = if found.file_type().is_dir() {
                Part::Folder
            } else if found.file_type().is_file() || !is_folder {
                bytes += fs::metadata(found.path())?.len();
                Part::File
            } else if found.file_type().is_symlink() {
                Part::Link(fs::read_link(found.path())?)
            } else {
                continue;
            };
            parts.push((found.path().strip_prefix(base).map_err(io::Error::other)?.into(), part));
        }

        if let Some(limits) = limits.sandbox.filter(|limits| bytes > limits.memory) {
            let message =
                format!("its files take {}, and --memory-limit is {}", in_bytes(bytes), in_bytes(limits.memory));
            return Err(io::Error::new(ErrorKind::FileTooLarge, message));
        }
        Ok(Self { base: base.into(), parts })
    }

    /// Copies them into the new folder `target`, and returns the copies.
    pub fn copy_to(self, target: &Path) -> io::Result<Self> {
        fs::create_dir(target)?;
        for (path, part) in &self.parts {
            let copy = target.join(path);
            match part {
                Part::Folder => fs::create_dir(copy)?,
                Part::Link(destination) => symlink(destination, copy)?,
                Part::File => {
                    fs::copy(self.base.join(path), &copy)?;
                    if path == RUN_FILE {
                        fs::set_permissions(copy, Permissions::from_mode(0o700))?;
                    }
                }
            }
        }
        Ok(Self { base: target.into(), ..self })
    }

    /// The CRC-32 of all their names and contents. A lone file's name does not count, so that its copies have the same.
    pub fn checksum(&self) -> io::Result<u32> {
        if let [(path, Part::File)] = &self.parts[..] {
            return checksum(&self.base.join(path));
        }

        let mut hasher = crc32fast::Hasher::new();
        for (path, part) in &self.parts {
            hasher.update(path.as_os_str().as_bytes());
            match part {
                Part::Folder => hasher.update(b"/"),
                Part::File => hasher.update(&checksum(&self.base.join(path))?.to_le_bytes()),
                Part::Link(destination) => hasher.update(destination.as_os_str().as_bytes()),
            }
        }
        Ok(hasher.finalize())
    }
}
