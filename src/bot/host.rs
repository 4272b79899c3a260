//! Faults of the machine, which stop a run and count against no bot.

use std::fmt::Display;
use std::io;

use rustix::io::Errno;

use crate::agent::Fault;
use crate::error::Error;

/// Whether `cause` is a lack of open files, of memory or of processes.
pub(super) fn is_shortage(cause: &io::Error) -> bool {
    matches!(Errno::from_io_error(cause), Some(Errno::MFILE | Errno::NFILE | Errno::NOMEM | Errno::AGAIN))
}

/// The fault that stops a run because the machine lacks something.
pub(super) fn shortage(cause: impl Display) -> Fault {
    Error::failure(format!("this machine cannot keep the bots running: {cause}"))
        .help("no bot is blamed for that; give fewer --threads, free some memory, or raise the limits of `ulimit`")
        .into()
}

/// How many processes the system has killed for lack of memory. Only Linux tells.
pub(super) fn kills_for_memory() -> Option<u64> {
    let counters = std::fs::read_to_string("/proc/vmstat").ok()?;
    counters.lines().find_map(|line| line.strip_prefix("oom_kill "))?.parse().ok()
}

/// The memory that a process and its descendants take. Only Linux tells.
pub(super) fn resident_bytes(pid: u32) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let own =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")?.trim().parse::<u64>().ok())?;
    let children = std::fs::read_to_string(format!("/proc/{pid}/task/{pid}/children")).unwrap_or_default();
    Some(1024 * own + children.split_whitespace().filter_map(|child| resident_bytes(child.parse().ok()?)).sum::<u64>())
}
