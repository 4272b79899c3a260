//! The files that a bot's command names, which show whether the bot has been edited.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::entry_files::EntryFiles;
use super::{BotOptions, Program};

/// The CRC-32 of each file, by its path as the command has it. An entry of a contest has one for all its files.
pub(crate) type FileChecksums = BTreeMap<String, u32>;

/// The files of each bot, by its name.
pub(crate) type BotFiles = BTreeMap<String, Vec<BotFile>>;

/// A file that a bot's command names, as it was when it was read.
#[derive(Debug, Clone)]
pub(crate) struct BotFile {
    /// Its path as the command has it.
    pub name: String,
    path: PathBuf,
    stamp: Stamp,
    checksum: u32,
}

/// A file's length and the time of its last change.
type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = fs::metadata(path)?;
    Ok((metadata.len(), metadata.modified()?))
}

impl BotFile {
    /// Whether it has been written or removed since, even if it holds the same again.
    pub fn is_touched(&self) -> bool {
        !stamp(&self.path).is_ok_and(|stamp| stamp == self.stamp)
    }

    pub(super) fn has_changed(&self) -> io::Result<bool> {
        Ok(self.is_touched() && (!self.path.exists() || checksum(&self.path)? != self.checksum))
    }
}

/// The files of each of `bots`. An entry of a contest has none that could change, since it plays from a copy.
pub(crate) fn read_files(bots: &[Program]) -> BotFiles {
    bots.iter().map(|bot| (bot.name.clone(), if bot.entry.is_some() { Vec::new() } else { bot.files() })).collect()
}

/// The checksums of each of `bots`: of its `files`, or of the whole entry. That is read unless `options` have its copy.
pub(crate) fn checksums(bots: &[Program], files: &BotFiles, options: &BotOptions) -> BTreeMap<String, FileChecksums> {
    let of_entry = |bot: &Program| {
        let checksum = match &options.entries {
            Some(copies) => copies.checksum(&bot.name)?,
            None => EntryFiles::list(&bot.entry_path()?, options.limits).ok()?.checksum().ok()?,
        };
        Some((format!("./{}", bot.entry.as_ref()?), checksum))
    };
    let of_bot = |bot: &Program| {
        files[&bot.name].iter().map(|file| (file.name.clone(), file.checksum)).chain(of_entry(bot)).collect()
    };
    bots.iter().map(|bot| (bot.name.clone(), of_bot(bot))).collect()
}

impl Program {
    /// The files that the command names.
    ///
    /// A word of the command counts if it, or its part after `=`, is the path of a file that can be read.
    fn files(&self) -> Vec<BotFile> {
        let mut files = Vec::new();
        for word in &self.command {
            let after_equals = word.split_once('=').map(|(_, value)| value);
            for path in [word.as_str()].into_iter().chain(after_equals) {
                files.push((path, self.folder.join(path)));
            }
        }

        // A name on the PATH that has arguments is taken for an interpreter, which may differ between machines.
        if let [name] = &self.command[..]
            && !name.contains('/')
        {
            files = Vec::from_iter(find_on_path(name).map(|file| (name.as_str(), file)));
        }

        files.retain(|(_, file)| file.is_file());
        let read = |(name, path): (&str, PathBuf)| {
            Some(BotFile { name: name.into(), stamp: stamp(&path).ok()?, checksum: checksum(&path).ok()?, path })
        };
        files.into_iter().filter_map(read).collect()
    }
}

fn find_on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|file| file.is_file())
}

/// The file is read in pieces, since it may be a large model.
pub(super) fn checksum(path: &Path) -> io::Result<u32> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    loop {
        let piece = reader.fill_buf()?;
        let length = piece.len();
        if length == 0 {
            return Ok(hasher.finalize());
        }
        hasher.update(piece);
        reader.consume(length);
    }
}
