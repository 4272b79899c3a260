//! A game in progress, which can be stepped one shot at a time.

use super::{Berth, Cell, Layout, LoggedShot, Outcome, Referee, Rules, Salvo, ShotLog, View};
use crate::error::{Error, Result};

/// One hidden fleet, and the shots at it so far. A duel is two of these, with turns between them.
///
/// The rules of the game are these:
///
/// 1. Every ship of the fleet lies along a row or a column of the board. No two ships overlap, and
///    [`Rules::touching`] says how close they may be.
/// 2. A shot names a cell that has not been shot. It is a hit if a ship lies there, and otherwise a miss.
///    [`Rules::hits`] says whether the shooter is told which ship.
/// 3. A ship sinks when all its cells are hit. [`Rules::sunk`] says what the shooter is then told.
/// 4. The results of a [volley](crate::Salvo) are told in order, after its last shot.
/// 5. The game is over after the volley in which the last ship sinks.
///
/// ```
/// use seatrial::{Game, Outcome, Rules};
///
/// //   A B C
/// // 1 a a .
/// // 2 . . .
/// let rules: Rules = "board=3x2 fleet=2".parse()?;
/// let mut game = Game::new(&rules, &["A1h2".parse()?])?;
///
/// assert_eq!(game.fire("C1".parse()?)?, Outcome::Miss);
/// assert!(matches!(game.fire("A1".parse()?)?, Outcome::Hit { .. }));
/// assert!(game.fire("A1".parse()?).is_err());
///
/// while !game.is_over() {
///     let cell = game.view().beside_hits().next().unwrap();
///     game.fire(cell)?;
/// }
/// assert_eq!(game.view().shots().len(), 3);
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Game {
    referee: Referee,
    pub(crate) attempt: Attempt,
    view: View,
}

/// One side's shots, and the layout that they were fired at.
#[derive(Debug, Clone, Default)]
pub(crate) struct Attempt {
    /// Empty if the game was forfeited while ships were being placed.
    pub target: Layout,
    /// It is boxed, so that a finished attempt can be handed on without a copy.
    pub log: Box<ShotLog>,
}

impl Game {
    /// Starts a game against `layout`, whose ships may be in any order.
    ///
    /// # Errors
    /// If the layout is illegal; see [`Rules::check_layout`].
    pub fn new(rules: &Rules, layout: &[Berth]) -> Result<Self> {
        let mut game = Self::without_fleet(rules);
        game.restart(layout)?;
        Ok(game)
    }

    /// Starts a new game under the same rules. This is much faster than [`Self::new`].
    ///
    /// # Errors
    /// If the layout is illegal. The game then stays as it was.
    pub fn restart(&mut self, layout: &[Berth]) -> Result<()> {
        self.attempt.target = Layout::checked(layout.to_vec(), self.view.rules())?;
        self.begin();
        Ok(())
    }

    /// Fires at `cell`, and returns what the rules reveal of the result.
    ///
    /// That is [`Outcome::Pending`] for all shots of a volley but the last. [`Self::results`] then has them all.
    ///
    /// # Errors
    /// If the cell is off the board or already shot, or the game is over. The game then stays as it was.
    #[inline]
    pub fn fire(&mut self, cell: Cell) -> Result<Outcome> {
        if self.is_over() || !self.view.is_unshot(cell) {
            return Err(self.view.illegal_shot(cell));
        }
        if self.view.rules().has_salvo() {
            return Ok(self.fire_in_volley(cell));
        }
        let outcome = self.referee.fire(self.view.rules().board.index_of(cell), &mut self.attempt.log);
        self.view.record(cell, outcome);
        Ok(outcome)
    }

    fn fire_in_volley(&mut self, cell: Cell) -> Outcome {
        let (board, log) = (self.view.rules().board, &mut self.attempt.log);
        let shots_left = self.view.volley_left();
        if self.view.pending().is_empty() {
            log.begin_volley(shots_left);
        }
        let outcome = self.referee.fire(board.index_of(cell), log);
        self.view.choose(cell);
        if shots_left > 1 {
            return Outcome::Pending;
        }

        let volley = log.len() - self.view.pending().len()..log.len();
        for (index, outcome) in self.referee.outcomes(log, volley) {
            self.view.record(board.cell(index), outcome);
        }
        outcome
    }

    /// The results of the last volley that has ended, in order.
    pub fn results(&self) -> impl Iterator<Item = (Cell, Outcome)> {
        let (board, log) = (self.view.rules().board, &self.attempt.log);
        let last_told = (log.len() - self.view.pending().len()).checked_sub(1);
        let volley = last_told.map_or(0..0, |shot| log.volley_of(shot));
        self.referee.outcomes(log, volley).map(move |(index, outcome)| (board.cell(index), outcome))
    }

    /// Under `salvo=ships`, tells it of the `incoming` game, which is fired at the shooter's own fleet. Call this before
    /// each volley, which then has a shot for each of those ships that is afloat.
    pub fn count_own_ships(&mut self, incoming: &Self) {
        if self.view.rules().salvo == Salvo::Ships && self.view.pending().is_empty() {
            self.set_volley(incoming.referee.ships_afloat().max(1));
        }
    }

    /// Gives the next volleys this many `shots`.
    pub(crate) fn set_volley(&mut self, shots: usize) {
        self.view.volley = shots;
    }

    /// The shots of the next volley, for a built-in attack.
    #[inline(always)]
    pub(crate) fn volley_size(&self) -> usize {
        self.view.volley.min(self.view.rules().board.size() - self.attempt.log.len())
    }

    /// What the shooter knows.
    #[inline]
    pub fn view(&self) -> &View {
        &self.view
    }

    /// Whether every ship has sunk, and the shooter has been told.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.referee.fleet_is_sunk(&self.attempt.log) && self.view.pending().is_empty()
    }

    /// A game whose layout is yet to be written into its attempt.
    pub(crate) fn without_fleet(rules: &Rules) -> Self {
        Self { referee: Referee::new(rules), attempt: Attempt::default(), view: View::new(rules) }
    }

    /// Starts a game against the layout in its attempt, which must be legal or empty.
    #[inline(always)]
    pub(crate) fn begin(&mut self) {
        self.referee.begin(&self.attempt.target, &mut self.attempt.log);
        self.view.reset();
    }

    /// Fires the first `shots` of `log` at `target` again. `visit` gets each with its index, and the view before it.
    pub(crate) fn replay(
        &mut self,
        target: &Layout,
        log: &ShotLog,
        shots: usize,
        mut visit: impl FnMut(usize, LoggedShot, &View),
    ) {
        self.attempt.target.set(&target.berths);
        self.begin();
        for (index, shot) in log.entries().take(shots).enumerate() {
            self.set_volley(log.volley_of(index).len());
            visit(index, shot, &self.view);
            self.fire(self.view.rules().board.cell(shot.cell)).expect("a log holds only legal shots");
        }
    }

    /// For a built-in attack. It keeps a knowledge of its own, so its shots leave the view as it is.
    #[inline(always)]
    pub(crate) fn referee_and_log(&mut self) -> (&mut Referee, &mut ShotLog) {
        (&mut self.referee, &mut self.attempt.log)
    }

    pub(crate) fn referee(&self) -> &Referee {
        &self.referee
    }
}

impl View {
    #[cold]
    pub(super) fn illegal_shot(&self, cell: Cell) -> Error {
        let (board, shots) = (self.rules().board, self.shots());
        Error::input(match shots.iter().position(|&shot| shot == cell) {
            Some(earlier) => format!(
                "repeated shot: {cell} was shot {} of this game, and is now shot {}",
                earlier + 1,
                shots.len() + 1
            ),
            None if !board.contains(cell) => format!("{cell} is off the {board} board"),
            None => format!("{cell} is shot after the fleet has sunk"),
        })
    }

    /// The view that an attack has after it fires `shots` at `layout`. This is how a unit test sets up a position.
    ///
    /// # Errors
    /// If the layout is illegal, or a shot is off the board, is repeated, or comes after the fleet has sunk.
    pub fn after(rules: &Rules, layout: &[Berth], shots: &[Cell]) -> Result<Self> {
        let mut game = Game::new(rules, layout)?;
        for &cell in shots {
            game.fire(cell)?;
        }
        Ok(game.view().clone())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

    use super::*;
    use crate::testing::{random_layout, rules, seeded};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_game_follows_its_rules_and_an_illegal_shot_changes_nothing(seed: u64, shots in vec((0..5u8, 0..5u8), 150)) {
            let rules = rules("4x4", "3,2,1", "allowed", "cells");
            let layout = random_layout(&rules, seed);
            let mut game = Game::new(&rules, &random_layout(&rules, !seed).berths).unwrap();
            game.fire(Cell::new(0, 0)).unwrap();
            game.restart(&layout.berths).unwrap();

            let mut fired = Vec::new();
            for cell in shots.into_iter().map(|(column, row)| Cell::new(column, row)) {
                let is_over = layout.cells().all(|cell| fired.contains(&cell));
                prop_assert_eq!(game.is_over(), is_over);

                if is_over || fired.contains(&cell) || !rules.board.contains(cell) {
                    prop_assert!(game.fire(cell).is_err());
                } else {
                    fired.push(cell);
                    let expected = match layout.berths.iter().find(|ship| ship.cells().any(|own| own == cell)) {
                        None => Outcome::Miss,
                        Some(ship) if ship.cells().any(|own| !fired.contains(&own)) => Outcome::Hit { ship: None },
                        Some(&ship) => Outcome::Sunk { length: Some(ship.length()), berth: Some(ship), ship: None },
                    };
                    prop_assert_eq!(game.fire(cell).unwrap(), expected);
                }
                prop_assert_eq!(game.view().shots(), &fired);
            }
        }
    }
}
