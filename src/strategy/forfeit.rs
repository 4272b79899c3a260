//! How a custom strategy or an outside bot can fail a game. Built-in strategies cannot.

use crate::error::Error;
use crate::game::{Board, Cell, CellIndex};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ForfeitReason {
    Crash,
    Timeout,
    /// An answer that cannot be parsed.
    Nonsense,
    IllegalShot,
    IllegalLayout,
}

impl ForfeitReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::Nonsense => "nonsense",
            Self::IllegalShot => "illegal-shot",
            Self::IllegalLayout => "illegal-layout",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Forfeit {
    pub reason: ForfeitReason,
    /// One line that says what happened, and then any evidence.
    pub detail: String,
}

impl Forfeit {
    /// What happened, in one line.
    pub fn summary(&self) -> &str {
        self.detail.split_once('\n').map_or(&self.detail, |(summary, _)| summary)
    }

    /// The lines after the summary, such as a bot's last answers. It may be empty.
    pub fn evidence(&self) -> &str {
        self.detail.split_once('\n').map_or("", |(_, evidence)| evidence)
    }
}

/// Why a strategy gave no layout or no shot.
#[derive(Debug)]
pub(crate) enum Fault {
    /// The strategy loses this game.
    Forfeit(Forfeit),
    /// The run cannot go on.
    Fatal(Error),
}

impl Fault {
    pub fn forfeit(reason: ForfeitReason, detail: impl Into<String>) -> Self {
        Self::Forfeit(Forfeit { reason, detail: detail.into() })
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

/// The index of `cell`, or a forfeit if it is off the board or already shot.
#[inline]
pub(super) fn legal_shot(board: Board, cell: Cell, is_shot: impl Fn(CellIndex) -> bool) -> Result<CellIndex, Fault> {
    if !board.contains(cell) {
        return Err(Fault::forfeit(ForfeitReason::IllegalShot, format!("{cell} is off the {board} board")));
    }

    let index = board.index_of(cell);
    if is_shot(index) {
        return Err(Fault::forfeit(ForfeitReason::IllegalShot, format!("repeated shot: {cell} was already shot")));
    }
    Ok(index)
}
