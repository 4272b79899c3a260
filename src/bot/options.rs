//! The options that outside bots are run with.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{BotFiles, Entries, IdleProcesses, LogFolder, SlotLimits};
use crate::error::Error;

const DEFAULT_START_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default)]
pub(crate) struct BotOptions {
    pub limits: Limits,
    /// Where the lines of the bots are logged, if they are.
    pub log: Option<Arc<LogFolder>>,
    /// The files that must not have changed when a new process of a bot starts.
    pub watched_files: Arc<BotFiles>,
    /// No entry of a contest starts without this.
    pub entries: Option<Arc<Entries>>,
    pub slot_limits: Arc<SlotLimits>,
    /// Where processes wait for more games. Without this, each is ended when its worker moves on.
    pub idle: Option<Arc<IdleProcesses>>,
}

/// What an outside bot may take.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// The limit for one answer.
    pub move_timeout: Duration,
    /// The limit for all its answers in one game, if there is one.
    pub game_timeout: Option<Duration>,
    /// The limit until `ready`, if the user has set one.
    pub start_timeout: Option<Duration>,
    /// The limits for the entries of a contest. None if they run with no sandbox.
    pub sandbox: Option<SandboxLimits>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SandboxLimits {
    /// The bytes that one process may take.
    pub memory: u64,
}

impl Limits {
    /// A bot that may think for long may also take long to load.
    pub fn time_to_start(&self) -> Duration {
        let by_moves = self.move_timeout.saturating_mul(2).saturating_add(Duration::from_secs(5));
        self.start_timeout.unwrap_or(by_moves.max(DEFAULT_START_TIMEOUT))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            move_timeout: Duration::from_secs(5),
            game_timeout: None,
            start_timeout: None,
            sandbox: Some(SandboxLimits { memory: 2 << 30 }),
        }
    }
}

pub(super) fn no_sandbox_error(cause: impl Display) -> Error {
    Error::input(format!("the entries cannot have a sandbox here: {cause}")).help(
        "it needs Linux 5.13 or later, with Landlock, seccomp and ptrace\n\
         --no-sandbox runs them with your rights; do that in a container or a spare account, unless you trust them",
    )
}
