//! Bounding the memory and the scratch files of an entry's processes together.
//!
//! The kernel's own limit is for one process, and leaves out pages that were made read-only.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io, thread};

use itertools::Itertools;
use walkdir::WalkDir;

use super::tracer::Tasks;
use crate::words::{in_bytes, with_commas};

const INTERVAL: Duration = Duration::from_millis(50);
const MAX_SCRATCH_FILES: usize = 1_000;
/// All its processes and its scratch files may take this many times the memory of one process. A new process counts
/// the memory of its parent again, so once would not do.
const MEMORY_FACTOR: u64 = 2;
/// The lines of a task's status that give, in KiB, memory which the kernel cannot simply drop.
const MEMORY_FIELDS: [&str; 4] = ["RssAnon:", "RssShmem:", "VmSwap:", "VmPTE:"];

/// Starts a thread that watches `tasks` until they have ended. `memory` is the limit for one process.
pub(super) fn watch(tasks: Arc<Tasks>, scratch: PathBuf, memory: u64) -> io::Result<()> {
    let max_bytes = memory.saturating_mul(MEMORY_FACTOR);
    thread::Builder::new().spawn(move || {
        while tasks.status.get().is_none() {
            match scratch_bytes(&scratch) {
                Ok(bytes) if bytes + memory_of(&tasks) <= max_bytes => {}
                Ok(_) => {
                    tasks.kill_for(format!("its processes and files took more than {} in all", in_bytes(max_bytes)))
                }
                Err(limit) => tasks.kill_for(limit),
            }
            thread::sleep(INTERVAL);
        }
    })?;
    Ok(())
}

/// The error is a limit that the folder exceeds.
fn scratch_bytes(scratch: &Path) -> Result<u64, String> {
    let mut bytes = 0;
    for (count, file) in WalkDir::new(scratch).into_iter().enumerate() {
        if count > MAX_SCRATCH_FILES {
            return Err(format!("it had more than {} scratch files", with_commas(MAX_SCRATCH_FILES)));
        }
        match file.and_then(|file| file.metadata()).map_err(|cause| io::Error::from(cause).kind()) {
            Ok(metadata) => bytes += metadata.len(),
            Err(io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename) => {
                return Err("it made a scratch folder that cannot be read".into());
            }
            // The file has just been removed or replaced.
            Err(_) => {}
        }
    }
    Ok(bytes)
}

fn memory_of(tasks: &Tasks) -> u64 {
    let mut by_process = HashMap::new();
    for folder in tasks.folders() {
        // A task chooses its own name, which need not be UTF-8.
        let status = fs::read(folder.join("status")).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let fields: HashMap<&str, &str> =
            status.lines().filter_map(|line| line.split_whitespace().next_tuple()).collect();
        let number = |name: &&str| fields.get(name)?.parse::<u64>().ok();

        // Each thread shows the memory of its whole process, unless it has ended.
        let bytes = MEMORY_FIELDS.iter().filter_map(number).sum::<u64>() << 10;
        let most = by_process.entry(number(&"Tgid:")).or_insert(0);
        *most = bytes.max(*most);
    }
    by_process.values().sum()
}
