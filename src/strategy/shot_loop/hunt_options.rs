//! The parameters `opening` and `expect_gaps`, which apply to any hunt.

use crate::error::{Error, Result};
use crate::game::{Bits, Board, Cell, CellIndex, Knowledge};
use crate::strategy::Settings;

/// The two parameters, and how they stand in the current game.
#[derive(Clone)]
pub(super) struct HuntOptions {
    /// The cells to fire at first, in order.
    opening: Vec<CellIndex>,
    /// Whether to assume that no ship touches the side of a sunk one.
    expect_gaps: bool,
    /// Whether either of the two is set. The shot loop asks before every hunting shot.
    any_set: bool,
    /// How many cells of the opening have been shot or skipped.
    opening_used: usize,
    /// Whether `expect_gaps` is set and still leaves room for the longest ship afloat.
    avoids_sunk_ships: bool,
}

/// What the options leave to the hunt for one shot.
pub(super) enum Restriction<B> {
    /// The next cell of the opening is fired without asking the hunt.
    Opening(CellIndex),
    /// The hunt chooses among these cells.
    Candidates(B),
}

impl HuntOptions {
    pub fn new(settings: &Settings, board: Board) -> Result<Self> {
        let opening = parse_opening(settings.word("opening"), board)?;
        let expect_gaps = settings.flag("expect_gaps");
        let any_set = expect_gaps || !opening.is_empty();
        Ok(Self { opening, expect_gaps, any_set, opening_used: 0, avoids_sunk_ships: expect_gaps })
    }

    #[inline(always)]
    pub fn any_set(&self) -> bool {
        self.any_set
    }

    /// Starts a game.
    #[inline(always)]
    pub fn begin(&mut self) {
        self.opening_used = 0;
        self.avoids_sunk_ships = self.expect_gaps;
    }

    // Most attacks set neither option, so this stays out of the shot loop.
    #[inline(never)]
    pub fn restrict<B: Bits>(&mut self, knowledge: &Knowledge<B>) -> Restriction<B> {
        let mut candidates = knowledge.free;
        if self.avoids_sunk_ships {
            let apart = (candidates | knowledge.pending()) & !knowledge.geometry.sides(knowledge.sunk_cells());
            let coverable = knowledge.geometry.coverable(apart | knowledge.open_hits, knowledge.afloat.longest());
            if coverable.intersects(apart) {
                candidates = apart & knowledge.free;
            } else {
                self.avoids_sunk_ships = false;
            }
        }

        while let Some(&cell) = self.opening.get(self.opening_used) {
            if candidates.contains(cell) {
                return Restriction::Opening(cell);
            }
            self.opening_used += 1;
        }
        Restriction::Candidates(candidates.or_else(knowledge.free))
    }
}

/// Parses cells with spaces between them, or `none`.
fn parse_opening(text: &str, board: Board) -> Result<Vec<CellIndex>> {
    let mut opening = Vec::new();
    for word in text.split(' ').filter(|&word| word != "none") {
        let cell: Cell = word.parse()?;
        if !board.contains(cell) {
            return Err(Error::input(format!("the opening's {cell} is off the {board} board")));
        }
        opening.push(board.index_of(cell));
    }
    Ok(opening)
}
