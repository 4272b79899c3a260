//! How a running strategy is asked for layouts and shots, whether it is built in, a Rust type or a bot.

mod costs;
mod forfeit;
mod pace;

pub(crate) use costs::{AnswerTimes, Costs, Stopwatch};
pub(crate) use forfeit::{Fault, Forfeit, ForfeitReason, StartFailure};
pub(crate) use pace::{Pace, PlayedGroup, fixed_group, safe_slots};

use crate::error::Error;
use crate::game::{Cell, CellIndex, Game, Layout, ShotLog, View};
use crate::luck::Odds;
use crate::random::Random;
use crate::words::count_of;

/// A running attack, a running defence, or an outside bot that is both.
///
/// It may take part in several solo games or matches at once. Each has a *slot*, numbered from 0, and nothing that
/// happens in one slot may affect another.
pub(crate) trait Agent: Send {
    /// The most slots that it can fill, for which a bot is started. None if it can fill any number, and gains nothing by
    /// having more than one.
    fn max_slots(&mut self) -> Result<Option<usize>, Fault> {
        Ok(None)
    }

    /// Has a bot fill no more than this many `slots` in any row. The user is told the `reason`.
    fn limit_slots(&mut self, _slots: usize, _reason: &str) {}

    /// Holds a bot to one slot, since its check has not shown that they share nothing, unless its author vouches for that.
    fn doubt_slots(&mut self, _reason: &str) {}

    /// Drops the games in all slots, which will be played again. It may be to blame for that.
    fn abandon_games(&mut self, _is_to_blame: bool) {}

    fn take_costs(&mut self) -> Costs {
        Costs::default()
    }

    /// Whether a duel must reach it shot by shot, in turn order. Otherwise the two sides may fire one after the other.
    fn takes_turns(&self) -> bool {
        false
    }

    /// Forgets every earlier game of `slot`. A solo game counts as a match of its own.
    fn begin_match(&mut self, slot: usize);

    /// Starts the game with this `number` in its row, in which it will draw from `random`.
    fn begin_game(&mut self, _slot: usize, _number: u64, _random: &Random) {}

    /// Says that [`Self::place`] will be called for `slot`, so that a bot can be asked for many layouts in one round.
    fn expect_to_place(&mut self, _slot: usize) {}

    /// Overwrites `layout` with a legal one. After a fault, `layout` may hold anything.
    fn place(&mut self, _slot: usize, _random: &mut Random, _layout: &mut Layout) -> Result<Placement, Fault> {
        unreachable!("only a defence is asked for a layout")
    }

    /// Lets a built-in attack fire until the fleet is sunk or the game has `max_shots` shots. Other agents do nothing.
    fn fire_ahead(&mut self, _slot: usize, _game: &mut Game, _random: &Random, _max_shots: usize) {}

    /// Fires one shot in each game of `request`. A built-in attack fires a whole volley.
    fn shoot(&mut self, _request: ShotRequest) {
        unreachable!("only an attack that has not fired ahead is asked for a shot")
    }

    /// Hears of the opponent's shot at `cell`, if the duel is played in turns.
    fn observe_incoming(&mut self, _slot: usize, _cell: CellIndex) {}

    fn end_solo_game(&mut self, _slot: usize) {}

    fn end_duel(&mut self, slot: usize, result: &DuelResult);

    /// The odds of a defence that knows them exactly.
    fn odds(&self) -> Option<Odds> {
        None
    }
}

/// The games that are waiting for a shot from one agent.
pub(crate) struct ShotRequest<'a> {
    pub slots: &'a [usize],
    /// This and `randoms` are indexed by slot.
    pub games: &'a mut [Game],
    pub randoms: &'a mut [Random],
    /// Takes the slots in which no legal shot was fired.
    pub faults: &'a mut Vec<(usize, Fault)>,
}

impl ShotRequest<'_> {
    pub fn views(&self) -> Vec<&View> {
        self.slots.iter().map(|&slot| self.games[slot].view()).collect()
    }

    /// Fires the `cells` that the strategy called `name` gave for [`Self::views`].
    pub fn fire(self, name: &str, cells: Vec<Cell>) {
        if cells.len() != self.slots.len() {
            let (cells, games) = (count_of(cells.len() as u64, "cell"), count_of(self.slots.len() as u64, "game"));
            let error = Error::failure(format!("`shoot` returned {cells} for {games}")).about(name);
            return self.faults.push((self.slots[0], error.into()));
        }
        for (&slot, cell) in self.slots.iter().zip(cells) {
            if let Err(error) = self.games[slot].fire(cell) {
                self.faults.push((slot, Fault::illegal_shot(error)));
            }
        }
    }
}

/// How a game of a match ended, as one side saw it.
pub(crate) struct DuelResult<'a> {
    pub won: bool,
    /// Whether the agent's strategy says that it has a memory. If not, its next game must not depend on this one.
    pub may_learn: bool,
    /// This side's shots at the opponent's fleet.
    pub game: &'a Game,
    pub incoming: &'a ShotLog,
}

impl DuelResult<'_> {
    pub fn incoming_cells(&self) -> Vec<Cell> {
        self.incoming.shots().iter().map(|&index| self.game.view().rules().board.cell(index)).collect()
    }
}

/// Whether a defence got the kind of layout that it wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    Preferred,
    /// The board was too crowded for the defence's preferences.
    Fallback,
}
