//! An output folder: locking it without destroying anything in it, and writing its files atomically.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind::{InvalidInput, NotFound, PermissionDenied, Unsupported};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use walkdir::{DirEntry, WalkDir};

use super::{Contents, checkpoint, input_copies, journal, manifest};
use crate::error::{Error, Result};

pub(super) const LOCK_FILE: &str = ".lock";
/// Starts the name of a file until it is completely written.
pub(super) const TEMPORARY_PREFIX: &str = ".writing-";
/// What a run stores. Everything else in its folder is made from these.
const STORED_NAMES: [&str; 6] = [
    journal::FILE_NAME,
    checkpoint::FILE_NAME,
    checkpoint::NEXT_FILE_NAME,
    input_copies::FOLDER_NAME,
    input_copies::EXPERIMENT_FILE_NAME,
    manifest::FILE_NAME,
];
const WRITE_BUFFER_BYTES: usize = 1 << 18;

/// A folder that no other run can use until this value is dropped.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

impl Folder {
    /// The file that marks a folder as the result of `tune` or `exploit`.
    pub const SEARCH_FILE: &str = "search.json";
    /// The folder of a report that has the players' pages.
    pub const PLAYERS: &str = "players";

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
        Contents::of(path)?;
        create_folder(path).map_err(|cause| Error::io("write in", path, cause))?;
        Self::try_lock(path)?.ok_or_else(|| in_use(path))
    }

    /// Opens an empty folder at `path`. If earlier results are there, their folder is renamed first,
    /// and `notify` receives a message that gives its new name.
    pub fn open_empty(path: &Path, notify: impl FnOnce(&str)) -> Result<Self> {
        let existing = Self::open(path)?;
        if existing.contents()? == Contents::Empty {
            return Ok(existing);
        }
        existing.move_aside(notify)
    }

    /// Renames this folder, and opens an empty one in its place. `notify` receives a message that gives the new name.
    fn move_aside(self, notify: impl FnOnce(&str)) -> Result<Self> {
        let Self { path, _lock: lock } = self;
        let (original, backup) = names_for_backup(&path)?;
        if std::env::current_dir()
            .is_ok_and(|current| original.canonicalize().is_ok_and(|real| current.starts_with(real)))
        {
            let message = format!("{} holds an earlier run, and cannot be moved while you are in it", path.display());
            return Err(Error::input(message).help("choose another folder with --out"));
        }

        // A Windows drive does not rename a folder that has an open file. Another run may take the lock meanwhile.
        drop(lock);
        let cannot_move = |cause| Error::io("move", &path, cause);
        fs::rename(&original, &backup).map_err(cannot_move)?;
        if Self::try_lock(&backup)?.is_none() {
            fs::rename(&backup, &original).map_err(cannot_move)?;
            return Err(in_use(&path));
        }
        create_folder(&original).map_err(cannot_move)?;
        notify(&format!("moved the earlier run in {} to {}", path.display(), backup.display()));

        let folder = Self::open(&path)?;
        match folder.contents()? {
            Contents::Empty => Ok(folder),
            Contents::Results => Err(in_use(&path)),
        }
    }

    /// Copies the stored run into a new folder beside this one, and moves its report there. Returns that folder.
    pub fn copy_aside(&self) -> Result<PathBuf> {
        let (_, backup) = names_for_backup(&self.path)?;
        let cannot_write = |cause| Error::io("write in", &backup, cause);
        create_folder(&backup).map_err(cannot_write)?;
        if let Err(cause) = STORED_NAMES.iter().try_for_each(|name| copy(&self.path.join(name), &backup.join(name))) {
            // Half a copy is of no use, and may have filled the disk.
            let _ = fs::remove_dir_all(&backup);
            return Err(cannot_write(cause));
        }

        for entry in fs::read_dir(&self.path).map_err(cannot_write)?.flatten() {
            let name = entry.file_name();
            let is_report = entry.path().is_file() || name == Self::PLAYERS;
            if is_report && name != LOCK_FILE && !STORED_NAMES.iter().any(|&stored| name == stored) {
                fs::rename(entry.path(), backup.join(name)).map_err(cannot_write)?;
            }
        }
        Ok(backup)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn contents(&self) -> Result<Contents> {
        Contents::of(&self.path)
    }

    /// Replaces the file `name` in one step, and waits until that is on the disk.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        self.write_parts(name, &[bytes])
    }

    /// [`Self::write`] for the concatenation of `parts`.
    pub(super) fn write_parts(&self, name: impl AsRef<Path>, parts: &[&[u8]]) -> Result<()> {
        let path = self.path.join(&name);
        let cannot_write = |cause| Error::io("write", &path, cause);
        self.write_with(name, |file| parts.iter().try_for_each(|part| file.write_all(part)).map_err(cannot_write))?;
        sync_name(&path).map_err(cannot_write)
    }

    /// [`Self::write_with`] for contents that are in memory.
    pub fn write_report_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.write_with(name, |file| {
            file.write_all(bytes).map_err(|cause| Error::io("write", &self.path.join(name), cause))
        })
    }

    /// Waits until the names of the folder's files are on the disk.
    pub fn sync_names(&self) -> Result<()> {
        let inner = WalkDir::new(self.path.join(Self::PLAYERS)).into_iter().flatten().map(DirEntry::into_path);
        let mut folders = inner.filter(|path| path.is_dir()).chain([self.path.clone()]);
        folders.try_for_each(|path| sync_folder(&path).map_err(|cause| Error::io("write", &path, cause)))
    }

    /// Lets `fill` write a temporary file, and renames that to `name` once it is on the disk. The new name is only safe
    /// after [`Self::sync_names`], which a report calls once for all its files.
    pub fn write_with(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        let path = self.path.join(&name);
        let file_name = name.as_ref().to_string_lossy().replace('/', "-");
        let temporary = self.path.join(format!("{TEMPORARY_PREFIX}{file_name}"));

        let result = write_and_rename(&temporary, &path, fill);
        if result.is_err() {
            // If this fails too, the next run that locks the folder removes the file.
            let _ = fs::remove_file(&temporary);
        }
        result
    }

    /// The contents of a file, or `None` if there is no such file.
    pub fn read(&self, name: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
        super::read_if_present(&self.path.join(name))
    }

    /// Removes a file, if it exists.
    pub fn remove(&self, name: impl AsRef<Path>) -> Result<()> {
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(cause) if cause.kind() != NotFound => Err(Error::io("remove", &path, cause)),
            _ => Ok(()),
        }
    }
}

fn in_use(path: &Path) -> Error {
    Error::failure(format!("another run is using {}", path.display()))
        .help("wait for it, or choose another folder with --out")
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

/// The name under which the folder at `path` can be renamed, and the first unused one of `path.1`, `path.2` and so on.
fn names_for_backup(path: &Path) -> Result<(PathBuf, PathBuf)> {
    let real_path = path.canonicalize().map_err(|cause| Error::io("find", path, cause))?;

    // Collecting the components drops a trailing slash, which would hide a symbolic link.
    let plain_path: PathBuf = path.components().collect();
    let original = if plain_path.is_symlink() || plain_path.file_name().is_none() { real_path } else { plain_path };

    let mut candidates = (1u32..).map(|number| original.with_added_extension(number.to_string()));
    let backup = candidates.find(|candidate| candidate.symlink_metadata().is_err()).unwrap_or_default();
    Ok((original, backup))
}

/// Copies the file or the folder at `from`, if there is one, and waits until the copy is on the disk.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        create_folder(to)?;
        return fs::read_dir(from)?.flatten().try_for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    }
    if from.exists() {
        let mut file = File::create(to)?;
        io::copy(&mut File::open(from)?, &mut file)?;
        sync(&file)?;
        sync_name(to)?;
    }
    Ok(())
}

/// Waits until the contents of `file` are on the disk.
pub(super) fn sync(file: &File) -> io::Result<()> {
    // On macOS `sync_all` also asks the drive to empty its cache, which a network share cannot do. No other error is
    // tried again, since a second try may report success for data that was lost.
    let cannot = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY];
    match file.sync_all() {
        Err(cause) if Errno::from_io_error(&cause).is_some_and(|errno| cannot.contains(&errno)) => {
            Ok(rustix::fs::fsync(file)?)
        }
        outcome => outcome,
    }
}

/// Creates a folder and any missing parents, and waits until their names are on the disk.
fn create_folder(path: &Path) -> io::Result<()> {
    let missing: Vec<&Path> = path.ancestors().take_while(|folder| !folder.join(".").exists()).collect();
    fs::create_dir_all(path)?;
    missing.into_iter().try_for_each(sync_name)
}

/// Waits until the name of the file or folder at `path` is on the disk. Syncing a file covers only its contents.
pub(super) fn sync_name(path: &Path) -> io::Result<()> {
    // The parent of a bare name is an empty path, which cannot be opened without the dot.
    sync_folder(&path.parent().unwrap_or(path).join("."))
}

fn sync_folder(path: &Path) -> io::Result<()> {
    match File::open(path).and_then(|folder| sync(&folder)) {
        // Some network file systems cannot sync a folder, and a folder may be writable but not readable.
        Err(cause) if matches!(cause.kind(), InvalidInput | Unsupported | PermissionDenied) => Ok(()),
        outcome => outcome,
    }
}

fn write_and_rename(
    temporary: &Path,
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
) -> Result<()> {
    let cannot_write = |cause| Error::io("write", path, cause);
    if let Some(parent) = path.parent() {
        create_folder(parent).map_err(cannot_write)?;
    }

    let file = File::create(temporary).map_err(cannot_write)?;
    let mut writer = BufWriter::with_capacity(WRITE_BUFFER_BYTES, file);
    fill(&mut writer)?;
    writer.flush().map_err(cannot_write)?;
    sync(writer.get_ref()).map_err(cannot_write)?;

    fs::rename(temporary, path).map_err(cannot_write)
}
