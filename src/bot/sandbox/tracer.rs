//! Following all the processes of an entry as a debugger does, to bound their number and to end them.
//!
//! The kernel's own limit on processes is shared by all of a user's and ignored for root, and a fork bomb outruns any
//! thread that only looks now and then. A traced process waits after each fork, and dies with its tracer.

use std::collections::BTreeSet;
use std::io;
use std::num::NonZero;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, mpsc};
use std::thread::{self, JoinHandle};

use nix::sys::ptrace::{self, Options};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rustix::io::retry_on_intr;
use rustix::process::{WaitOptions, setpriority_process, wait};

use crate::sync::lock;

/// The most processes and threads of one entry. Some runtimes start a thread for each core.
static MAX_TASKS: LazyLock<usize> = LazyLock::new(|| 128 + thread::available_parallelism().map_or(0, NonZero::get));
/// Each further task lowers the priority of all by a step. Otherwise they could keep a rival from answering in time.
const MAX_TASKS_AT_FULL_PRIORITY: usize = 16;

/// The processes and threads of one start of an entry.
pub(super) struct Tasks {
    first: Pid,
    /// Some may have gone since.
    ids: Mutex<BTreeSet<Pid>>,
    /// How the first process ended. The others end with it.
    pub status: OnceLock<ExitStatus>,
    /// Why they were killed, as a clause.
    pub exceeded_limit: OnceLock<String>,
}

impl Tasks {
    /// Starts the thread that traces the process `first`, which must not have forked yet. Only that thread may wait
    /// for the process.
    pub fn trace(first: u32) -> io::Result<(Arc<Self>, JoinHandle<()>)> {
        let first = Pid::from_raw(first as i32);
        let ids = Mutex::new([first].into());
        let tasks = Arc::new(Self { first, ids, status: OnceLock::new(), exceeded_limit: OnceLock::new() });

        let (sender, receiver) = mpsc::channel();
        let traced = Arc::clone(&tasks);
        let tracer = thread::Builder::new().spawn(move || {
            let forks = Options::PTRACE_O_TRACEFORK | Options::PTRACE_O_TRACEVFORK | Options::PTRACE_O_TRACECLONE;
            let seized = ptrace::seize(first, forks | Options::PTRACE_O_EXITKILL);
            if sender.send(seized).is_ok() && seized.is_ok() {
                traced.status.get_or_init(|| traced.follow());
            }
        })?;
        let seized = receiver.recv().map_err(io::Error::other)?;
        seized.map_err(|cause| io::Error::other(format!("ptrace is not allowed ({cause})")))?;
        Ok((tasks, tracer))
    }

    /// Lets each task go on whenever it stops, until the first process has ended.
    fn follow(&self) -> ExitStatus {
        let own_tasks = WaitOptions::from_bits_retain((libc::__WALL | libc::__WNOTHREAD) as u32);
        while let Ok(Some((task, status))) = retry_on_intr(|| wait(own_tasks)) {
            let task = Pid::from_raw(task.as_raw_pid());
            let Some(signal) = status.stopping_signal() else {
                if task == self.first {
                    return ExitStatus::from_raw(status.as_raw());
                }
                continue;
            };

            let event = status.as_raw() >> 16;
            self.admit(task);
            if matches!(event, libc::PTRACE_EVENT_FORK | libc::PTRACE_EVENT_VFORK | libc::PTRACE_EVENT_CLONE)
                && let Ok(child) = ptrace::getevent(task)
            {
                self.admit(Pid::from_raw(child as i32));
            }
            if self.exceeded_limit.get().is_none() {
                // With no event it has stopped for a signal, which is passed on. nix cannot name a real-time one.
                // This fails only if the task has been killed meanwhile.
                let _ = ptrace::cont(task, Signal::try_from(signal).ok().filter(|_| event == 0));
            }
        }
        // Another part of this program has waited for the process.
        ExitStatus::from_raw(libc::SIGKILL)
    }

    fn admit(&self, task: Pid) {
        let mut ids = self.ids();
        if !ids.insert(task) || ids.len() <= MAX_TASKS_AT_FULL_PRIORITY {
            return;
        }

        ids.retain(|&id| folder_of(id).exists());
        if ids.len() > *MAX_TASKS {
            return self.kill_for(format!("it had more than {} processes and threads", *MAX_TASKS));
        }
        let niceness = ids.len().saturating_sub(MAX_TASKS_AT_FULL_PRIORITY) as i32;
        for id in ids.iter().filter_map(|id| rustix::process::Pid::from_raw(id.as_raw())) {
            // This fails if the task has gone, or has a lower priority already.
            let _ = setpriority_process(Some(id), niceness);
        }
    }

    /// The folder in /proc of each task that has not gone.
    pub fn folders(&self) -> Vec<PathBuf> {
        let mut ids = self.ids();
        ids.retain(|&id| folder_of(id).exists());
        ids.iter().copied().map(folder_of).collect()
    }

    fn ids(&self) -> MutexGuard<'_, BTreeSet<Pid>> {
        lock(&self.ids)
    }

    pub fn kill_for(&self, limit: String) {
        self.exceeded_limit.get_or_init(|| limit);
        self.kill();
    }

    pub fn kill(&self) {
        // Once the process has ended, its number may be another's.
        if self.status.get().is_none() {
            let _ = kill(self.first, Signal::SIGKILL);
        }
    }
}

fn folder_of(task: Pid) -> PathBuf {
    Path::new("/proc").join(task.to_string())
}
