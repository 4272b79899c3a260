//! The files of `--bot-log`: one for each bot, which all its processes share.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::{Error, Result};
use crate::sync::lock;

/// The start of every file. Only a file that has it is ever replaced.
const HEADER: &str = "# seatrial bot log: > is sent to the bot, < is its output, ! is its standard error\n";
/// A file of this size is renamed to NAME.log.old and a new one is started, so that the latest lines are kept.
const MAX_FILE_BYTES: usize = 5_000_000;
const OLD_EXTENSION: &str = "old";

/// The folder of the logs. Dropping it tells the user of anything that is missing from them.
pub(crate) struct LogFolder {
    path: PathBuf,
    /// The log of each bot, by its name.
    files: Mutex<BTreeMap<String, Arc<Mutex<LogFile>>>>,
    warn: Box<dyn Fn(&str) + Send + Sync>,
}

pub(super) struct LogFile {
    path: PathBuf,
    /// After an error nothing more is written.
    file: io::Result<File>,
    bytes: usize,
    /// How often the file has been full, so that a new one was started.
    rotations: u64,
    processes: u64,
}

impl LogFolder {
    /// Nothing is created until a bot starts, since the folder may lie within that of a new run.
    pub fn new(path: &Path, warn: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { path: path.into(), files: Mutex::default(), warn: Box::new(warn) }
    }

    /// The log of the bot with this `name`.
    pub(super) fn file(&self, name: &str) -> Result<Arc<Mutex<LogFile>>> {
        let mut files = lock(&self.files);
        if !files.contains_key(name) {
            fs::create_dir_all(&self.path).map_err(|cause| Error::io("create", &self.path, cause))?;
            // `bot check` names a bot by its command.
            let stem = name.replace(|c: char| !c.is_alphanumeric() && !"-_.+".contains(c), "_");
            let mut path = self.path.join(format!("{}.log", stem.trim_start_matches(['.', '_'])));
            // Two names may differ only in the characters that were replaced.
            while files.values().any(|file| lock(file).path == path) {
                path.set_extension("2.log");
            }
            files.insert(name.into(), Arc::new(Mutex::new(LogFile::create(path)?)));
        }
        Ok(Arc::clone(&files[name]))
    }
}

impl fmt::Debug for LogFolder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LogFolder").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Drop for LogFolder {
    fn drop(&mut self) {
        let files = self.files.get_mut().unwrap_or_else(PoisonError::into_inner);
        if files.is_empty() {
            (self.warn)("no outside bot was started, so --bot-log wrote nothing; `replay` starts one with --again");
        }
        for file in files.values() {
            let LogFile { path, file, rotations, .. } = &*lock(file);
            let name = path.display();
            match file {
                Err(cause) => (self.warn)(&format!("{name} is incomplete: {cause}")),
                Ok(_) if *rotations > 1 => {
                    (self.warn)(&format!(
                        "the log grew too long, so {name}.{OLD_EXTENSION} and {name} have only its end"
                    ));
                }
                Ok(_) => {}
            }
        }
    }
}

impl LogFile {
    fn create(path: PathBuf) -> Result<Self> {
        remove_earlier_log(&path)?;
        remove_earlier_log(&path.with_added_extension(OLD_EXTENSION))?;
        let file = start_file(&path).map_err(|cause| Error::io("write", &path, cause))?;
        Ok(Self { path, file: Ok(file), bytes: HEADER.len(), rotations: 0, processes: 0 })
    }

    /// The number of a process that has just started, from 1.
    pub fn count_process(&mut self) -> u64 {
        self.processes += 1;
        self.processes
    }

    pub fn append(&mut self, text: &str) {
        if self.file.is_ok() && self.bytes + text.len() > MAX_FILE_BYTES {
            let old_path = self.path.with_added_extension(OLD_EXTENSION);
            self.file = fs::rename(&self.path, old_path).and_then(|()| start_file(&self.path));
            self.bytes = HEADER.len();
            self.rotations += 1;
        }

        self.bytes += text.len();
        if let Ok(file) = &mut self.file
            && let Err(cause) = file.write_all(text.as_bytes())
        {
            self.file = Err(cause);
        }
    }
}

fn start_file(path: &Path) -> io::Result<File> {
    let mut file = File::create_new(path)?;
    file.write_all(HEADER.as_bytes())?;
    Ok(file)
}

/// It is an error if there is a file at `path` that is not a log.
fn remove_earlier_log(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    match File::open(path).and_then(|file| file.take(HEADER.len() as u64).read_to_end(&mut start)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        Err(cause) => Err(Error::io("read", path, cause)),
        Ok(_) if start == HEADER.as_bytes() => fs::remove_file(path).map_err(|cause| Error::io("replace", path, cause)),
        Ok(_) => Err(Error::input(format!("{} is there already, and is not a log of seatrial's", path.display()))
            .help("give --bot-log another folder")),
    }
}
