//! The entries of a contest while it runs: the copies that they play from, and how their processes start.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::os::unix::fs::symlink;
use std::path::{self, Path, PathBuf};
use std::process::Child;

use itertools::Itertools;

use super::entry_files::EntryFiles;
use super::process::spawn;
use super::sandbox::{Confinement, Sandbox};
use super::workspace::Workspace;
use super::{Limits, Program, denial};
use crate::error::{Error, Result};

#[derive(Debug)]
pub(crate) struct Entries {
    /// By the name of each entry, its copy, or why it cannot have one.
    copies: BTreeMap<String, Result<EntryCopy, String>>,
    sandbox: Option<Sandbox>,
    workspace: Workspace,
}

#[derive(Debug)]
struct EntryCopy {
    /// It holds the entry's files, and in the sandbox nothing else.
    folder: PathBuf,
    is_lone_file: bool,
    checksum: u32,
}

impl Entries {
    /// Copies those of `bots` that are entries. It is an error if `limits` ask for a sandbox that cannot be had, or
    /// that cannot hide the entries and the `private` folders. None if there are no entries.
    pub fn prepare(bots: &[Program], limits: Limits, private: &[&Path]) -> Result<Option<Self>> {
        let entries: Vec<(&Program, PathBuf)> = bots.iter().filter_map(|bot| Some((bot, bot.entry_path()?))).collect();
        if entries.is_empty() {
            return Ok(None);
        }

        let workspace = Workspace::new()?;
        let folders = entries.iter().map(|(bot, _)| bot.folder.as_path()).chain(private.iter().copied());
        let private: Vec<PathBuf> = folders.chain([workspace.path()]).unique().filter_map(resolved).collect();
        let sandbox = limits.sandbox.map(|limits| Sandbox::new(limits.memory, &workspace, &private)).transpose()?;

        let mut copies = BTreeMap::new();
        for (number, (bot, path)) in entries.iter().enumerate() {
            let folder = workspace.path().join(format!("entry-{number}"));
            let copy = match EntryCopy::new(path, folder, limits, &private) {
                Ok(copy) => Ok(copy),
                // No entrant may stop the contest by what they hand in.
                Err(cause) if is_fault_of_entry(&cause) => Err(format!("cannot copy {}: {cause}", path.display())),
                Err(cause) => return Err(Error::io("copy", path, cause).help(Workspace::ADVICE)),
            };
            copies.insert(bot.name.clone(), copy);
        }
        Ok(Some(Self { copies, sandbox, workspace }))
    }

    /// The checksum of the files that the entry `name` plays from.
    pub(super) fn checksum(&self, name: &str) -> Option<u32> {
        Some(self.copies.get(name)?.as_ref().ok()?.checksum)
    }

    /// Why the entry `name` cannot play, if it has no copy.
    pub(super) fn obstacle(&self, name: &str) -> Option<&String> {
        self.copies.get(name)?.as_ref().err()
    }

    /// What the sandbox has denied `entry`, if the end of its `stderr` shows that.
    pub(super) fn advice(&self, entry: &Program, stderr: &str) -> Option<String> {
        let copy = self.sandbox.as_ref().and(self.copies.get(&entry.name))?.as_ref().ok()?;
        denial::advice(&entry.entry_path()?, &stderr.replace(&format!("{}/", copy.folder.display()), ""))
    }

    pub(super) fn spawn(&self, entry: &Program) -> io::Result<(Child, Option<Confinement>)> {
        let Some(Ok(copy)) = self.copies.get(&entry.name) else { return Err(ErrorKind::NotFound.into()) };
        if let Some(sandbox) = &self.sandbox {
            let (child, confinement) = sandbox.spawn(&entry.command, &copy.folder, &self.workspace)?;
            return Ok((child, Some(confinement)));
        }
        if !copy.is_lone_file {
            return Ok((spawn(&entry.command, &copy.folder)?, None));
        }

        // With no sandbox a lone file works in the folder of entries, so that what it writes there is kept.
        let mut command = entry.command.clone();
        if let Some(file) = command.last_mut() {
            *file = copy.folder.join(&file).to_string_lossy().into();
        }
        Ok((spawn(&command, &entry.folder)?, None))
    }
}

impl EntryCopy {
    fn new(path: &Path, folder: PathBuf, limits: Limits, private: &[PathBuf]) -> io::Result<Self> {
        let target = path.canonicalize()?;
        if path.is_symlink() && private.iter().any(|folder| folder.starts_with(&target)) {
            let message = "it is a link to a folder that holds the other entries or the results";
            return Err(io::Error::new(ErrorKind::PermissionDenied, message));
        }

        let checksum = EntryFiles::list(path, limits)?.copy_to(&folder)?.checksum()?;
        let is_lone_file = !path.is_dir();
        if is_lone_file && limits.sandbox.is_none() {
            link_neighbours(&path::absolute(path)?, &folder)?;
        }
        Ok(Self { folder, is_lone_file, checksum })
    }
}

/// Lets the copy of `file` in `folder` find what lies beside the original.
fn link_neighbours(file: &Path, folder: &Path) -> io::Result<()> {
    for neighbour in file.parent().unwrap_or(file).read_dir()? {
        let neighbour = neighbour?;
        if neighbour.path() != file {
            symlink(neighbour.path(), folder.join(neighbour.file_name()))?;
        }
    }
    Ok(())
}

/// The real path of `folder`, or of the one that it will be made in.
fn resolved(folder: &Path) -> Option<PathBuf> {
    Path::new(".").join(folder).ancestors().find_map(|folder| folder.canonicalize().ok())
}

fn is_fault_of_entry(cause: &io::Error) -> bool {
    use ErrorKind::*;
    matches!(cause.kind(), PermissionDenied | NotFound | FileTooLarge | InvalidFilename)
}
