//! One game, solo or duel, as it was played.

use super::stop::Stop;
use crate::experiment::Side;
use crate::game::{Layout, Rules, ShotLog};
use crate::luck::Luck;
use crate::strategy::{Fault, Forfeit, Placement};

#[derive(Debug, Clone, Default)]
pub(crate) struct Game {
    /// Indexed by [`Side`]. A solo game uses only the player's.
    pub attempts: [Attempt; 2],
    /// None in a solo game.
    pub winner: Option<Side>,
    /// Who forfeited. In a solo game the attack is the player, and the defence the opponent.
    pub forfeited: Option<Side>,
    /// How many of its layouts were a [`Placement::Fallback`]. This is tallied, but not recorded.
    pub fallback_layouts: u64,
    /// None if it was not measured.
    pub luck: Option<Luck>,
}

/// One side's shots, and the layout that they were fired at.
#[derive(Debug, Clone, Default)]
pub(crate) struct Attempt {
    /// Empty if the game was forfeited while ships were being placed.
    pub target: Layout,
    pub log: ShotLog,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ForfeitedGame {
    /// The game's number in its row, from 0. The numbers run on from one match to the next.
    pub number: u64,
    pub side: Side,
    pub forfeit: Forfeit,
}

/// A game that has just been played, with the details of its forfeit, which are not recorded in it.
pub(super) struct PlayedGame<'a> {
    pub number: u64,
    pub game: &'a Game,
    pub forfeit: Option<ForfeitedGame>,
}

/// A fault, with the side that made it.
pub(super) struct SideFault {
    pub side: Side,
    pub fault: Fault,
}

impl SideFault {
    /// The forfeit of game `number`, unless the fault stops the row.
    #[cold]
    pub fn into_forfeit(self, number: u64) -> Result<ForfeitedGame, Stop> {
        match self.fault {
            Fault::Forfeit(forfeit) => Ok(ForfeitedGame { number, side: self.side, forfeit }),
            Fault::CannotStart(failure) => Err(Stop::CannotStart(self.side, failure)),
            Fault::Fatal(error) => Err(Stop::Fatal(error)),
        }
    }
}

impl Attempt {
    pub fn clear(&mut self) {
        self.target.berths.clear();
        self.log.clear();
    }
}

impl Game {
    #[inline(always)]
    pub fn attempt(&self, side: Side) -> &Attempt {
        &self.attempts[side as usize]
    }

    #[inline(always)]
    pub(super) fn attempt_mut(&mut self, side: Side) -> &mut Attempt {
        &mut self.attempts[side as usize]
    }

    /// Prepares for the next game. The attempts are overwritten when ships are placed.
    #[inline(always)]
    pub(super) fn begin(&mut self) {
        self.winner = None;
        self.forfeited = None;
        self.fallback_layouts = 0;
        self.luck = None;
    }

    #[inline(always)]
    pub(super) fn count_placement(&mut self, placement: Placement) {
        self.fallback_layouts += u64::from(placement == Placement::Fallback);
    }

    /// Sets the winner, and drops the shots that came after the end. `shots_counted` is indexed by [`Side`].
    #[inline(always)]
    pub(super) fn end_duel(&mut self, winner: Side, shots_counted: [usize; 2]) {
        self.winner = Some(winner);
        for (attempt, shots) in self.attempts.iter_mut().zip(shots_counted) {
            attempt.log.truncate(shots);
        }
    }

    /// Removes all layouts and shots.
    pub(super) fn clear_attempts(&mut self) {
        for attempt in &mut self.attempts {
            attempt.clear();
        }
    }

    /// Whether both have the same layouts, the same shots and the same forfeit.
    pub fn has_same_moves(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Attempt, &Attempt)| a.target == b.target && a.log.shots() == b.log.shots();
        self.forfeited == other.forfeited && self.attempts.iter().zip(&other.attempts).all(is_same)
    }

    /// The shots that a solo game counts as.
    #[inline(always)]
    pub fn score(&self, rules: &Rules) -> usize {
        match self.forfeited {
            None => self.attempt(Side::Player).log.len(),
            Some(side) => forfeit_score(side, rules),
        }
    }

    /// By how many hits the player was ahead at the end of a duel. A forfeit loses by the whole fleet.
    pub fn lead(&self, rules: &Rules) -> i32 {
        let hits = |side| self.attempt(side).log.hit_count() as i32;
        match self.forfeited {
            None => hits(Side::Player) - hits(Side::Opponent),
            Some(Side::Player) => -(rules.ship_cells() as i32),
            Some(Side::Opponent) => rules.ship_cells() as i32,
        }
    }
}

/// The shots that a solo game counts as when `side` forfeits it: the worst result that this side can have.
pub(super) fn forfeit_score(side: Side, rules: &Rules) -> usize {
    match side {
        Side::Player => rules.board.size(),
        Side::Opponent => rules.ship_cells(),
    }
}
