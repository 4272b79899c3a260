//! Processes that wait for more games, since a search comes back to its candidates round after round.

use std::fmt;
use std::sync::Mutex;

use super::link::Link;
use super::protocol::Greeting;
use crate::sync::lock;

/// Before another process starts, the oldest are ended until the rest keep to these limits.
const MAX_PROCESSES: usize = 32;
const MAX_BYTES: u64 = 1 << 30;

/// Dropping this ends them.
#[derive(Default)]
pub(crate) struct IdleProcesses(Mutex<Vec<Idle>>);

struct Idle {
    /// The greeting that it had last.
    greeting: Greeting,
    link: Link,
    /// The memory that it takes, if the system tells.
    bytes: Option<u64>,
}

impl IdleProcesses {
    pub(super) fn keep(&self, greeting: Greeting, link: Link) {
        let bytes = link.process.resident_bytes();
        lock(&self.0).push(Idle { greeting, link, bytes });
    }

    /// A process that has had this `greeting`, or else one that can be given its values. Also returns whether it must be.
    ///
    /// If there is none, this makes room for a new one.
    pub(super) fn take(&self, greeting: &Greeting) -> Option<(Link, bool)> {
        let mut idle = lock(&self.0);
        idle.retain_mut(|idle| idle.link.process.is_running());
        let is_reusable = |idle: &Idle| idle.link.ready.is_reusable && idle.greeting.differs_only_in_values(greeting);
        let same = idle.iter().position(|idle| idle.greeting == *greeting);
        if let Some(index) = same.or_else(|| idle.iter().position(is_reusable)) {
            return Some((idle.remove(index).link, same.is_none()));
        }

        let mut total = 0;
        let newest = idle.iter().rev().take(MAX_PROCESSES).take_while(|idle| {
            total += idle.bytes.unwrap_or(MAX_BYTES);
            total < MAX_BYTES
        });
        let surplus = idle.len() - newest.count();
        let ended: Vec<Idle> = idle.drain(..surplus).collect();
        drop(idle);
        quit(ended);
        None
    }
}

fn quit(processes: Vec<Idle>) {
    for idle in processes {
        idle.link.quit();
    }
}

impl Drop for IdleProcesses {
    fn drop(&mut self) {
        quit(std::mem::take(&mut lock(&self.0)));
    }
}

impl fmt::Debug for IdleProcesses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IdleProcesses").finish_non_exhaustive()
    }
}
