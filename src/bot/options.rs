//! The options that outside bots are run with.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{BotFiles, LogFolder};

#[derive(Debug, Clone, Default)]
pub(crate) struct BotOptions {
    pub limits: TimeLimits,
    /// Where the lines of the bots are logged, if they are.
    pub log: Option<Arc<LogFolder>>,
    /// The files that must not have changed when a new process of a bot starts.
    pub watched_files: Arc<BotFiles>,
}

/// How long an outside bot may take.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct TimeLimits {
    /// The limit for one answer.
    pub move_timeout: Duration,
    /// The limit for all its answers in one game, if there is one.
    pub game_timeout: Option<Duration>,
}

impl Default for TimeLimits {
    fn default() -> Self {
        Self { move_timeout: Duration::from_secs(5), game_timeout: None }
    }
}
