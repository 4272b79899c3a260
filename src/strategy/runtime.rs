//! The options that strategies are run with.

use std::time::Duration;

use crate::halt::Halt;
use crate::kernel::Backend;

/// How games are played on this machine. None of it changes the games of a strategy that answers in time.
#[derive(Debug, Clone)]
pub(crate) struct RuntimeOptions {
    pub backend: Backend,
    /// How long an outside bot may take over one answer.
    pub move_timeout: Duration,
    pub halt: Halt,
}
