//! An output folder: locking it without destroying anything in it, and writing its files atomically.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{checkpoint, manifest};
use crate::error::{Error, Result};

const LOCK_FILE: &str = ".lock";
/// Starts the name of a file until it is completely written.
const TEMPORARY_PREFIX: &str = ".writing-";
const WRITE_BUFFER_BYTES: usize = 1 << 18;
/// Every file that marks a folder as ours has this word within its first [`SIGNATURE_RANGE`] bytes.
const SIGNATURE: &[u8] = b"seatrial";
const SIGNATURE_RANGE: usize = 47;

/// A folder that no other run can use until this value is dropped.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

/// What a usable output folder holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Empty,
    /// An earlier run or search.
    Results,
}

impl Folder {
    /// The file that marks a folder as the result of `tune` or `exploit`.
    pub const SEARCH_FILE: &str = "search.json";

    /// Locks an existing folder, whatever it holds. Returns `None` if another process is using it.
    pub fn try_lock(path: &Path) -> Result<Option<Self>> {
        let cannot_write = |cause| Error::io("write in", path, cause);
        let lock_path = path.join(LOCK_FILE);
        let lock = File::options().write(true).create(true).truncate(false).open(&lock_path).map_err(cannot_write)?;

        // Other errors are ignored, because some clusters have file systems without locks.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Ok(None);
        }

        // Another run may have renamed the folder after the lock file was opened.
        let locked_inode = lock.metadata().map_err(cannot_write)?.ino();
        if !fs::metadata(&lock_path).is_ok_and(|current| current.ino() == locked_inode) {
            return Ok(None);
        }

        remove_temporary_files(path).map_err(cannot_write)?;
        Ok(Some(Self { path: path.into(), _lock: lock }))
    }

    /// Creates the folder if necessary, and locks it. A folder with someone else's files is refused.
    pub fn open(path: &Path) -> Result<Self> {
        inspect(path)?;
        fs::create_dir_all(path).map_err(|cause| Error::io("write in", path, cause))?;
        Self::try_lock(path)?.ok_or_else(|| in_use(path))
    }

    /// Opens an empty folder at `path`. If earlier results are there, their folder is renamed first,
    /// and `notify` receives a message that gives its new name.
    pub fn open_empty(path: &Path, notify: impl FnOnce(&str)) -> Result<Self> {
        let existing = Self::open(path)?;
        if existing.contents()? == Contents::Empty {
            return Ok(existing);
        }

        let backup = move_to_backup(path)?;
        notify(&format!("moved the earlier run in {} to {}", path.display(), backup.display()));

        let folder = Self::open(path)?;
        match folder.contents()? {
            Contents::Empty => Ok(folder),
            Contents::Results => Err(in_use(path)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn contents(&self) -> Result<Contents> {
        inspect(&self.path)
    }

    /// Writes a file atomically, and waits until it is on the disk. Use it for what cannot be made again.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        self.write_parts(name, &[bytes])
    }

    /// [`Self::write`] for the concatenation of `parts`.
    pub(super) fn write_parts(&self, name: impl AsRef<Path>, parts: &[&[u8]]) -> Result<()> {
        let path = self.path.join(&name);
        let cannot_write = |cause| Error::io("write", &path, cause);
        self.write_with(name, |file| {
            for part in parts {
                file.write_all(part).map_err(cannot_write)?;
            }
            file.flush().map_err(cannot_write)?;
            file.get_ref().sync_all().map_err(cannot_write)
        })
    }

    /// Writes a file atomically, without waiting for the disk. Use it for what can be made again.
    pub fn write_unsynced(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        self.write_with(name, |file| file.write_all(bytes).map_err(|cause| Error::io("write", &path, cause)))
    }

    /// Lets `fill` write a temporary file, and then renames that to `name`.
    pub fn write_with(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        let file_name = path.file_name().unwrap_or_default().display();
        let temporary = self.path.join(format!("{TEMPORARY_PREFIX}{file_name}"));

        let result = write_and_rename(&temporary, &path, fill);
        if result.is_err() {
            // If this fails too, the next run that locks the folder removes the file.
            let _ = fs::remove_file(&temporary);
        }
        result
    }

    /// Removes a file, if it exists.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::io("remove", &path, cause)),
            _ => Ok(()),
        }
    }
}

fn in_use(path: &Path) -> Error {
    Error::failure(format!("another run is using {}", path.display()))
        .help("wait for it, or choose another folder with --out")
}

/// What is at `path`. It is an error if that is neither nothing nor seatrial's own results.
fn inspect(path: &Path) -> Result<Contents> {
    let refuse = |reason: &str| {
        Error::input(format!("{} {reason}", path.display())).help("choose a new or empty folder with --out")
    };
    let entries = match fs::read_dir(path) {
        Ok(entries) => entries,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Contents::Empty),
        Err(_) if path.is_file() => return Err(refuse("is a file, not a folder")),
        Err(cause) => return Err(Error::io("write in", path, cause)),
    };

    let markers = [manifest::FILE_NAME, checkpoint::FILE_NAME, Folder::SEARCH_FILE];
    if markers.iter().any(|name| has_signature(&path.join(name))) {
        return Ok(Contents::Results);
    }

    for entry in entries.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name != LOCK_FILE && !name.starts_with(TEMPORARY_PREFIX) {
            return Err(refuse(&format!("holds files that are not an earlier run, such as {name}")));
        }
    }
    Ok(Contents::Empty)
}

fn has_signature(path: &Path) -> bool {
    let Ok(bytes) = fs::read(path) else {
        return false;
    };
    let start = &bytes[..bytes.len().min(SIGNATURE_RANGE)];
    start.windows(SIGNATURE.len()).any(|window| window == SIGNATURE)
}

/// Removes the half-written files that a killed run left behind.
fn remove_temporary_files(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

/// Renames the folder at `path` to the first unused name of `path.1`, `path.2` and so on, and leaves
/// an empty folder in its place. Returns the new name.
fn move_to_backup(path: &Path) -> Result<PathBuf> {
    let real_path = path.canonicalize().map_err(|cause| Error::io("find", path, cause))?;
    if std::env::current_dir().is_ok_and(|current| current.starts_with(&real_path)) {
        let message = format!("{} holds an earlier run, and cannot be moved while you are in it", path.display());
        return Err(Error::input(message).help("choose another folder with --out"));
    }

    // Collecting the components drops a trailing slash, which would hide a symbolic link.
    let plain_path: PathBuf = path.components().collect();
    let original = if plain_path.is_symlink() || plain_path.file_name().is_none() { real_path } else { plain_path };

    let mut candidates = (1u32..).map(|number| original.with_added_extension(number.to_string()));
    let backup = candidates.find(|candidate| candidate.symlink_metadata().is_err()).unwrap_or_default();

    let cannot_move = |cause| Error::io("move", path, cause);
    fs::rename(&original, &backup).map_err(cannot_move)?;
    fs::create_dir_all(&original).map_err(cannot_move)?;
    Ok(backup)
}

fn write_and_rename(
    temporary: &Path,
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<()> {
    let cannot_write = |cause| Error::io("write", path, cause);
    if let Some(parent) = path.parent() {
        fs::create_dir_all(parent).map_err(cannot_write)?;
    }

    let file = File::create(temporary).map_err(cannot_write)?;
    let mut writer = BufWriter::with_capacity(WRITE_BUFFER_BYTES, file);
    fill(&mut writer)?;
    writer.flush().map_err(cannot_write)?;

    fs::rename(temporary, path).map_err(cannot_write)
}
