//! The grid and layout files of a run, each read once and kept for the report's folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{decode, read_bytes};
use crate::error::{Error, Result, Source};

#[derive(Debug, Clone)]
pub(crate) struct InputFile {
    pub bytes: Arc<[u8]>,
    source: Arc<Source>,
}

/// Files by the path that the user wrote.
#[derive(Debug, Default)]
pub(crate) struct Inputs {
    base: PathBuf,
    files: BTreeMap<String, InputFile>,
}

impl Inputs {
    /// Relative paths start from `base`.
    pub fn new(base: &Path) -> Self {
        Self { base: base.into(), files: BTreeMap::new() }
    }

    /// Answers for `path` with `bytes` from now on, whatever is on the disk.
    pub fn supply(&mut self, path: &str, bytes: Vec<u8>) -> Result<()> {
        let name = self.base.join(path).display().to_string();
        let source = Source::new(&name, decode(&bytes, &name)?);
        self.files.insert(path.into(), InputFile { bytes: bytes.into(), source });
        Ok(())
    }

    pub fn read(&mut self, path: &str, limit: u64) -> Result<Arc<Source>> {
        if !self.files.contains_key(path) {
            let explain = |error: Error| {
                if self.base.as_os_str().is_empty() {
                    error
                } else {
                    error.help("paths in an experiment file start from that file's folder")
                }
            };
            self.supply(path, read_bytes(&self.base.join(path), limit).map_err(explain)?)?;
        }
        Ok(Arc::clone(&self.files[path].source))
    }

    pub fn into_files(self) -> BTreeMap<String, InputFile> {
        self.files
    }
}
