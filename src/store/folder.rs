//! A report's folder: claiming it without destroying anything, and writing files whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{checkpoint, manifest};
use crate::error::{Error, Result};

const LOCK: &str = ".lock";
const UNFINISHED: &str = ".writing-";

/// A folder that no other run can use while this value lives.
pub(crate) struct Folder {
    path: PathBuf,
    _lock: File,
}

#[derive(PartialEq, Eq)]
enum Contents {
    Nothing,
    Results,
}

/// What `path` holds. Anything but results of ours is refused.
fn inspect(path: &Path) -> Result<Contents> {
    let refuse =
        |why: String| Error::input(format!("{} {why}", path.display())).help("choose a new or empty folder with --out");
    let entries = match fs::read_dir(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Contents::Nothing),
        Err(_) if path.is_file() => return Err(refuse("is a file, not a folder".into())),
        entries => entries.map_err(|cause| Error::io("write in", path, cause))?,
    };
    let is_ours = |name: &str| {
        fs::read(path.join(name)).is_ok_and(|bytes| bytes.windows(8).take(40).any(|word| word == b"seatrial"))
    };
    if [manifest::FILE, checkpoint::FILE, Folder::SEARCH_FILE].into_iter().any(is_ours) {
        return Ok(Contents::Results);
    }
    let mut names = entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    match names.find(|name| name != LOCK && !name.starts_with(UNFINISHED)) {
        Some(name) => Err(refuse(format!("holds files that are not an earlier run, such as {name}"))),
        None => Ok(Contents::Nothing),
    }
}

impl Folder {
    /// The file that marks a folder as the result of `tune` or `exploit`.
    pub const SEARCH_FILE: &str = "search.json";

    /// Takes an existing folder as it is, unless another process has it.
    pub fn try_lock(path: &Path) -> Result<Option<Self>> {
        let cannot_write = |cause: io::Error| Error::io("write in", path, cause);
        let lock =
            File::options().write(true).create(true).truncate(false).open(path.join(LOCK)).map_err(cannot_write)?;
        // A file system without locks, as some clusters have, is no reason to refuse the run.
        let is_taken = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        // Another run may have moved the folder aside between the opening and the locking.
        let has_moved = fs::metadata(path.join(LOCK)).ok().map(|now| now.ino())
            != Some(lock.metadata().map_err(cannot_write)?.ino());
        if is_taken || has_moved {
            return Ok(None);
        }
        for entry in fs::read_dir(path).map_err(cannot_write)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                fs::remove_file(entry.path()).map_err(cannot_write)?;
            }
        }
        Ok(Some(Self { path: path.into(), _lock: lock }))
    }

    /// Takes the folder at `path`, making it if need be, and says whether it holds results.
    pub fn enter(path: &Path) -> Result<(Self, bool)> {
        inspect(path)?;
        fs::create_dir_all(path).map_err(|cause| Error::io("write in", path, cause))?;
        let folder = Self::try_lock(path)?.ok_or_else(|| {
            Error::failure(format!("another run is using {}", path.display()))
                .help("wait for it, or choose another folder with --out")
        })?;
        Ok((folder, inspect(path)? == Contents::Results))
    }

    /// Takes an empty folder at `path`. Earlier results move aside, and `tell` hears where to.
    pub fn fresh(path: &Path, tell: impl FnOnce(&str)) -> Result<Self> {
        let (folder, holds_results) = Self::enter(path)?;
        if !holds_results {
            return Ok(folder);
        }
        let real = path.canonicalize().map_err(|cause| Error::io("find", path, cause))?;
        if std::env::current_dir().is_ok_and(|here| here.starts_with(&real)) {
            return Err(Error::input(format!(
                "{} holds an earlier run, and cannot move aside while you are in it",
                path.display()
            ))
            .help("choose another folder with --out"));
        }
        let old = if path.components().as_path().is_symlink() || path.file_name().is_none() {
            real
        } else {
            path.components().collect()
        };
        let numbered = (1u32..).map(|number| old.with_added_extension(number.to_string()));
        let aside = numbered.into_iter().find(|aside| aside.symlink_metadata().is_err()).unwrap_or_default();
        fs::rename(&old, &aside)
            .and_then(|()| fs::create_dir_all(&old))
            .map_err(|cause| Error::io("move aside", path, cause))?;
        tell(&format!("moved the earlier run in {} to {}", path.display(), aside.display()));
        match Self::enter(path)? {
            (folder, false) => Ok(folder),
            (_, true) => Err(Error::failure(format!("another run is using {}", path.display()))),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a file that results depend on, and waits until it is on the disk.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        self.write_parts(name, &[bytes])
    }

    /// [`Self::write`] for bytes that are not in one piece.
    pub fn write_parts(&self, name: impl AsRef<Path>, parts: &[&[u8]]) -> Result<()> {
        let path = self.path.join(&name);
        let durably = |file: &mut BufWriter<File>| {
            parts.iter().try_for_each(|part| file.write_all(part))?;
            file.flush().and_then(|()| file.get_ref().sync_all())
        };
        self.write_with(name, |file| durably(file).map_err(|cause| Error::io("write", &path, cause)))
    }

    /// Writes a file that can be made again from the results.
    pub fn write_quickly(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.write_with(name, |file| {
            file.write_all(bytes).map_err(|cause| Error::io("write", &self.path.join(name), cause))
        })
    }

    /// Lets `fill` write a file, which takes its name only once it is whole.
    pub fn write_with(
        &self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        let failed = |cause: io::Error| Error::io("write", &path, cause);
        let unfinished = self.path.join(format!("{UNFINISHED}{}", path.file_name().unwrap_or_default().display()));
        let write = || {
            path.parent().iter().try_for_each(fs::create_dir_all).map_err(failed)?;
            let mut file = BufWriter::with_capacity(1 << 18, File::create(&unfinished).map_err(failed)?);
            fill(&mut file)?;
            file.flush().and_then(|()| fs::rename(&unfinished, &path)).map_err(failed)
        };
        // If even this fails, the next run in the folder clears it away.
        write().inspect_err(|_| drop(fs::remove_file(&unfinished)))
    }

    /// Removes a file of an earlier report that no longer applies.
    pub fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.path.join(name)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                Err(Error::io("remove", &self.path.join(name), cause))
            }
            _ => Ok(()),
        }
    }
}
