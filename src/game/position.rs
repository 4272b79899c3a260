//! Setting up a position from what a shooter was told, with no layout.

use super::{Berth, Cell, CellState, Outcome, SunkReport, View};
use crate::error::{Error, Result};

const NOTATION: &str = "write `miss B7`, `hit B7`, or `sunk B7 3 B5v3` with as much of the ship as the rules reveal";

impl View {
    /// Adds the result of a shot, written as a bot is told it. Whatever the rules do not reveal is left out.
    ///
    /// ```
    /// let mut view = seatrial::View::new(&"board=4x4 fleet=3,2".parse()?);
    /// for result in ["miss C1", "hit A1", "sunk B1 2 A1h2"] {
    ///     view.hear(result)?;
    /// }
    /// assert_eq!(view.afloat().collect::<Vec<_>>(), [3]);
    /// # Ok::<(), seatrial::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the cell is off the board or already shot, or no such ship can have sunk. The view then stays as it was.
    pub fn hear(&mut self, result: &str) -> Result<()> {
        let is_no_result = || Error::input(format!("`{result}` is not the result of a shot")).help(NOTATION);
        let mut words = result.split_whitespace();
        let (word, cell) = words.next().zip(words.next()).ok_or_else(is_no_result)?;
        let cell: Cell = cell.parse()?;
        let length = words.next().map(|length| length.parse::<u8>().map_err(|_| is_no_result())).transpose()?;
        let berth = words.next().map(str::parse::<Berth>).transpose()?;

        let outcome = match (word, self.rules().sunk, length, berth) {
            ("miss", _, None, _) => Outcome::Miss,
            ("hit", _, None, _) | ("sunk", SunkReport::None, ..) => Outcome::Hit,
            ("sunk", SunkReport::Flag, ..) => Outcome::Sunk { length: None, berth: None },
            ("sunk", SunkReport::Length, Some(_), _) => Outcome::Sunk { length, berth: None },
            ("sunk", SunkReport::Cells, _, Some(ship)) if length == Some(ship.length()) => {
                Outcome::Sunk { length, berth }
            }
            _ => return Err(is_no_result()),
        };
        if !self.is_unshot(cell) {
            return Err(self.illegal_shot(cell));
        }
        if word == "sunk" && !self.can_sink(cell, length, berth) {
            return Err(Error::input(format!("`{result}` does not fit the fleet and the hits so far")));
        }
        self.record(cell, outcome);
        Ok(())
    }

    fn can_sink(&self, cell: Cell, length: Option<u8>, berth: Option<Berth>) -> bool {
        let is_guessing = self.rules().hides_sunk_ships();
        let is_hit = |own| self.state(own) == CellState::Hit || (is_guessing && self.state(own) == CellState::Sunk);
        let ends_here =
            |ship: Berth| ship.cells().any(|own| own == cell) && ship.cells().all(|own| own == cell || is_hit(own));

        let lengths: Vec<u8> = if is_guessing { self.rules().fleet().into() } else { self.afloat().collect() };
        let mut ships = lengths.into_iter().filter(|&own| length.is_none_or(|length| length == own));
        self.afloat().next().is_some()
            && ships.any(|own| berth.map_or_else(|| self.rules().berths(own).any(ends_here), ends_here))
    }
}
