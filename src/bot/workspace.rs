//! A private temporary folder that is removed even if seatrial is killed.

use std::fs::Permissions;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::error::{Error, Result};

/// Waits for the end of its input. An entry may have left folders that their owner cannot read.
const CLEAN_UP: &str = r#"read _; rm -rf "$0" || { chmod -R u+rwx "$0"; rm -rf "$0"; }"#;

#[derive(Debug)]
pub(super) struct Workspace {
    path: PathBuf,
    cleaner: Child,
}

impl Workspace {
    pub const ADVICE: &str = "entries play from copies in the temporary folder; set TMPDIR to choose another";

    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        Self::create(&parent).map_err(|cause| Error::io("use", &parent, cause).help(Self::ADVICE))
    }

    fn create(parent: &Path) -> io::Result<Self> {
        let parent = &parent.canonicalize()?;
        #[cfg(target_os = "linux")]
        if rustix::fs::statvfs(parent)?.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC) {
            return Err(io::Error::other("no program may be run from it"));
        }

        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("seatrial-").permissions(private).tempdir_in(parent)?;
        // In a process group of its own, it does not get the terminal's Ctrl-C.
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", CLEAN_UP]).arg(folder.path()).process_group(0);
        let cleaner = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        Ok(Self { path: folder.keep(), cleaner })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        // This closes the cleaner's input first. It fails only if the cleaner has already been waited for.
        let _ = self.cleaner.wait();
    }
}
