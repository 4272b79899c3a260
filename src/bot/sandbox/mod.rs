//! The sandbox that the entries of a contest run in. docs/contests.md says what it prevents.
//!
//! Landlock limits the files that a process can open, and a seccomp filter its system calls. Both bind a thread and all
//! its children, so an entry is started from a short-lived thread that has restricted itself. A tracer bounds its
//! processes, and a watchdog their memory. None of it needs root, a namespace or `unsafe`.

mod readable;
mod system_calls;
mod tracer;
mod watchdog;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::thread::JoinHandle;

use itertools::iproduct;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, Scope, path_beneath_rules,
};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, gettid, set_capabilities};
use tempfile::TempDir;

use self::readable::Readable;
use self::tracer::Tasks;
use super::options::no_sandbox_error;
use super::process::spawn_piped;
use super::workspace::Workspace;
use crate::error::{Error, Result};

/// Holds an entry back until it is traced, its limits are set, and the thread that started it has gone.
const GATE: &str = r#"read _ && exec "$@""#;
/// The rights of later versions are denied by the filter of system calls, so that older kernels are as safe.
const LANDLOCK_VERSION: ABI = ABI::V2;

#[derive(Debug)]
pub(super) struct Sandbox {
    readable: Readable,
    /// The bytes that one process may take.
    memory: u64,
    /// Whether Landlock can keep signals within the sandbox, as from Linux 6.12. If not, an entry can send none.
    scopes_signals: bool,
}

/// What one start of an entry has in the sandbox. Dropping it kills all its processes, and removes its scratch folder.
pub(super) struct Confinement {
    tasks: Arc<Tasks>,
    /// None once it has been joined.
    tracer: Option<JoinHandle<()>>,
    _scratch: TempDir,
}

impl Sandbox {
    /// It is an error if this machine cannot have one, or if an entry could read one of the `private` folders.
    pub fn new(memory: u64, workspace: &Workspace, private: &[PathBuf]) -> Result<Self> {
        let readable = Readable::find();
        if let Some((folder, open)) =
            iproduct!(private, &readable.paths).find(|(folder, open)| folder.starts_with(open))
        {
            let (folder, open) = (folder.display(), open.display());
            return Err(Error::input(format!("the sandbox cannot hide {folder}, since every entry can read {open}"))
                .help("keep the entries and the results outside the folders of the system and of its interpreters"));
        }

        let scopes_signals = Ruleset::default().set_compatibility(CompatLevel::HardRequirement).scope(Scope::Signal);
        let sandbox = Self { readable, memory, scopes_signals: scopes_signals.is_ok() };

        // A machine that lacks something is found out now, before any entry is blamed for it.
        std::fs::read_dir("/proc/self").map_err(|cause| no_sandbox_error(format!("cannot read /proc: {cause}")))?;
        let (_, trial) = sandbox.spawn(&["true".into()], workspace.path(), workspace).map_err(no_sandbox_error)?;
        match trial.tasks.status.wait() {
            status if status.success() => Ok(sandbox),
            status => Err(no_sandbox_error(format!("`true` ended with {status} in it"))),
        }
    }

    /// Starts `words` in the folder of an entry's `files`.
    pub fn spawn(&self, words: &[String], files: &Path, workspace: &Workspace) -> io::Result<(Child, Confinement)> {
        // A file that seatrial was itself handed open must not be handed on.
        close_fds::set_fds_cloexec_threadsafe(3, &[]);

        let scratch = tempfile::Builder::new().prefix("scratch-").tempdir_in(workspace.path())?;
        let scratch_path = scratch.path().to_owned();
        let mut command = Command::new("/bin/sh");
        command.args(["-c", GATE, "sh"]).args(words).current_dir(files);
        command.env_clear().envs(self.environment(&scratch_path));
        let mut child = on_own_thread(|| {
            if self.restrict_files(files, &scratch_path).map_err(io::Error::other)? == RulesetStatus::NotEnforced {
                return Err(io::Error::other("Landlock is missing or switched off"));
            }
            // Root's privileges would let an entry raise its limits.
            let none = CapabilitySet::empty();
            set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
            system_calls::restrict(self.scopes_signals).map_err(io::Error::other)?;
            spawn_piped(&mut command)
        })?;

        let (tasks, tracer) = Tasks::trace(child.id())?;
        watchdog::watch(Arc::clone(&tasks), scratch_path, self.memory)?;
        let confinement = Confinement { tasks, tracer: Some(tracer), _scratch: scratch };
        for (resource, bytes) in [(Resource::Data, self.memory), (Resource::Fsize, self.memory), (Resource::Core, 0)] {
            let limit = Some(bytes.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
            prlimit(Some(Pid::from_child(&child)), resource, Rlimit { current: limit, maximum: limit })?;
        }
        child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(b"\n")?;
        Ok((child, confinement))
    }

    fn environment(&self, scratch: &Path) -> [(&str, OsString); 6] {
        // Java sizes its heap by the machine's memory, and ignores TMPDIR.
        let java = format!("-Xms8m -Xmx{}m -XX:+UseSerialGC -XX:-UsePerfData", (self.memory >> 20) * 3 / 4);
        [
            ("PATH", self.readable.search_path.clone()),
            ("HOME", scratch.into()),
            ("TMPDIR", scratch.into()),
            ("LANG", "C.UTF-8".into()),
            // numpy would start a thread for each core, with a large buffer for each.
            ("OMP_NUM_THREADS", "1".into()),
            ("JAVA_TOOL_OPTIONS", format!("{java} '-Djava.io.tmpdir={}'", scratch.display()).into()),
        ]
    }

    /// Restricts the calling thread.
    fn restrict_files(&self, files: &Path, scratch: &Path) -> Result<RulesetStatus, RulesetError> {
        let (read, all) = (AccessFs::from_read(LANDLOCK_VERSION), AccessFs::from_all(LANDLOCK_VERSION));
        let mut ruleset = Ruleset::default().handle_access(all)?;
        if self.scopes_signals {
            ruleset = ruleset.scope(Scope::Signal)?;
        }
        let status = ruleset
            .create()?
            .add_rules(path_beneath_rules(self.readable.paths.iter().map(PathBuf::as_path).chain([files]), read))?
            .add_rules(path_beneath_rules([scratch, Path::new("/dev/null")], all))?
            .restrict_self()?;
        Ok(status.ruleset)
    }
}

/// Does `work` on a new thread, and returns once the kernel has forgotten that thread. Until then it counts as a part
/// of the sandbox, and a signal to it would reach all of seatrial.
fn on_own_thread<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    let (id, outcome) = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, || (gettid(), work()))?;
        thread.join().map_err(|_| io::Error::other("a thread panicked"))
    })?;
    while Path::new(&format!("/proc/self/task/{}", id.as_raw_pid())).exists() {
        std::thread::yield_now();
    }
    outcome
}

impl Confinement {
    /// How its first process ended, if it has. Nothing else may wait for that process.
    pub fn exit_status(&self) -> Option<ExitStatus> {
        self.tasks.status.get().copied()
    }

    /// The limit for which it was killed, if it was.
    pub fn exceeded_limit(&self) -> Option<&String> {
        self.tasks.exceeded_limit.get()
    }
}

impl Drop for Confinement {
    fn drop(&mut self) {
        self.tasks.kill();
        if let Some(tracer) = self.tracer.take() {
            // Its processes are killed even if it has panicked.
            let _ = tracer.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_an_older_kernel_an_entry_runs_and_can_send_no_signal() {
        let workspace = Workspace::new().unwrap();
        let sandbox = Sandbox { scopes_signals: false, ..Sandbox::new(1 << 30, &workspace, &[]).unwrap() };
        let succeeds = |script: &str| {
            let words = ["sh", "-c", script].map(String::from);
            let (_child, confinement) = sandbox.spawn(&words, workspace.path(), &workspace).unwrap();
            confinement.tasks.status.wait().success()
        };

        assert!(succeeds("python3 -c pass && node -e 0"));
        assert!(!succeeds("kill -0 $PPID"));
    }
}
