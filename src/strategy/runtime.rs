//! The options that strategies are run with.

use std::sync::Arc;
use std::time::Duration;

use super::bot::LogFolder;
use crate::halt::Halt;
use crate::kernel::Backend;

/// How games are played on this machine. None of it changes the games of a strategy that answers in time.
#[derive(Debug, Clone)]
pub(crate) struct RuntimeOptions {
    pub backend: Backend,
    /// How long an outside bot may take over one answer.
    pub move_timeout: Duration,
    /// How long it may take over all its answers in one game. None if there is no limit.
    pub game_timeout: Option<Duration>,
    /// None unless the lines of outside bots are kept.
    pub bot_log: Option<Arc<LogFolder>>,
    pub halt: Halt,
}
