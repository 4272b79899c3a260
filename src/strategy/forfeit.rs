//! How a strategy that is not ours can fail a game.

use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::game::{Board, Cell, CellIndex};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ForfeitReason {
    Crash,
    Timeout,
    Nonsense,
    IllegalShot,
    IllegalLayout,
}

impl ForfeitReason {
    pub fn name(self) -> &'static str {
        ["crash", "timeout", "nonsense", "illegal-shot", "illegal-layout"][self as usize]
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Forfeit {
    pub reason: ForfeitReason,
    /// What happened in the first line, then any evidence.
    pub detail: String,
}

#[derive(Debug)]
pub(crate) enum Fault {
    /// This game is lost.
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

/// The spot of `cell`, if it is on the board and not among those already shot.
#[inline]
pub(super) fn legal_shot(board: Board, cell: Cell, is_shot: impl Fn(CellIndex) -> bool) -> Result<CellIndex, Fault> {
    if !board.contains(cell) {
        return Err(Fault::forfeit(ForfeitReason::IllegalShot, format!("{cell} is off the {board} board")));
    }
    if is_shot(board.index_of(cell)) {
        return Err(Fault::forfeit(ForfeitReason::IllegalShot, format!("repeated shot: {cell} was already shot")));
    }
    Ok(board.index_of(cell))
}
