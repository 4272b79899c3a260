//! The grid and layout files of a run. Each is read once, and kept so that the report's folder gets a copy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{decode, read_bytes};
use crate::error::{Result, Source};

/// A file's bytes, and the text that they decode to.
#[derive(Debug, Clone)]
pub(crate) struct InputFile {
    pub bytes: Arc<[u8]>,
    source: Arc<Source>,
}

/// A cache of files, keyed by the path that the user wrote.
#[derive(Debug, Default)]
pub(crate) struct Inputs {
    base: PathBuf,
    files: BTreeMap<String, InputFile>,
}

impl Inputs {
    /// An empty cache, whose relative paths start from `base`.
    pub fn new(base: &Path) -> Self {
        Self { base: base.into(), files: BTreeMap::new() }
    }

    pub fn from_files(files: BTreeMap<String, InputFile>) -> Self {
        Self { files, ..Self::default() }
    }

    /// Caches `bytes` as the contents of `path`, whatever is on the disk.
    pub fn supply(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        let name = self.base.join(path).display().to_string();
        let source = Source::new(&name, decode(&bytes, &name)?);
        self.files.insert(path.into(), InputFile { bytes: bytes.into(), source });
        Ok(())
    }

    /// The text of `path`. A file that is not cached yet may have at most `limit` bytes.
    pub fn read(&mut self, path: &str, limit: u64) -> Result<Arc<Source>> {
        if !self.files.contains_key(path) {
            let mut bytes = read_bytes(&self.base.join(path), limit);
            if !self.base.as_os_str().is_empty() {
                bytes = bytes.map_err(|error| error.help("paths in an experiment file start from that file's folder"));
            }
            self.supply(path, bytes?)?;
        }
        Ok(Arc::clone(&self.files[path].source))
    }

    pub fn into_files(self) -> BTreeMap<String, InputFile> {
        self.files
    }
}
