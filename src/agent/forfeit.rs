//! How a Rust strategy or an outside bot can fail a game. Built-in strategies cannot.

use serde::{Deserialize, Serialize};

use crate::error::Error;

/// Formats 1 and 2 store a reason by its place here, so a new one goes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ForfeitReason {
    Crash,
    Timeout,
    /// An answer that cannot be parsed.
    Nonsense,
    IllegalShot,
    IllegalLayout,
    /// An outside bot gave up the game.
    Resign,
}

impl ForfeitReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Nonsense => "nonsense",
            Self::IllegalShot => "illegal-shot",
            Self::IllegalLayout => "illegal-layout",
            Self::Resign => "resign",
        }
    }

    /// Whether the strategy did something wrong. Only that ends its memory of a match, and counts towards a streak.
    pub fn is_failure(self) -> bool {
        self != Self::Resign
    }

    /// Whether a bot's process cannot go on after it, so that the games of its other slots are lost too.
    pub fn ends_all_slots(self) -> bool {
        matches!(self, Self::Crash | Self::Timeout | Self::Nonsense)
    }

    /// Whether it is an answer that was understood, but breaks the rules.
    pub fn is_illegal_move(self) -> bool {
        matches!(self, Self::IllegalShot | Self::IllegalLayout)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Forfeit {
    pub reason: ForfeitReason,
    /// One line that says what happened, and then any evidence.
    pub detail: String,
    /// What a bot's author can do about it. It is not stored, and may be empty.
    #[serde(skip)]
    pub advice: String,
}

impl Forfeit {
    pub fn new(reason: ForfeitReason, detail: impl Into<String>) -> Self {
        Self { reason, detail: detail.into(), advice: String::new() }
    }

    /// What happened, in one line.
    pub fn summary(&self) -> &str {
        self.detail.split_once('\n').map_or(&self.detail, |(summary, _)| summary)
    }

    /// The advice, and then the lines after the summary, such as a bot's last answers. It may be empty.
    pub fn evidence(&self) -> String {
        self.advice.lines().chain(self.detail.lines().skip(1)).collect::<Vec<_>>().join("\n")
    }
}

/// Why an outside bot did not get as far as `ready`.
#[derive(Debug)]
pub(crate) struct StartFailure {
    pub bot: String,
    /// A sentence without its subject, such as `cannot start: it ended`.
    pub reason: String,
    /// Advice, and the end of its standard error.
    pub evidence: String,
}

impl From<StartFailure> for Error {
    fn from(failure: StartFailure) -> Self {
        Self::failure(format!("the bot `{}` {}", failure.bot, failure.reason)).help(failure.evidence)
    }
}

/// Why a strategy gave no layout or no shot.
#[derive(Debug)]
pub(crate) enum Fault {
    /// The strategy loses this game.
    Forfeit(Forfeit),
    /// The bot cannot play at all.
    CannotStart(Box<StartFailure>),
    /// The run cannot go on.
    Fatal(Error),
}

impl Fault {
    pub fn forfeit(reason: ForfeitReason, detail: impl Into<String>) -> Self {
        Self::Forfeit(Forfeit::new(reason, detail))
    }

    /// The forfeit for a shot that a game refused with `error`.
    #[cold]
    pub fn illegal_shot(error: Error) -> Self {
        Self::forfeit(ForfeitReason::IllegalShot, error.message())
    }

    /// The forfeit for a layout that the rules refused with `error`.
    pub fn illegal_layout(error: Error) -> Self {
        Self::forfeit(ForfeitReason::IllegalLayout, error.message())
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}
