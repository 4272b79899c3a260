//! One game, solo or duel, as it was played.

use serde::{Deserialize, Serialize};

use crate::agent::Forfeit;
use crate::game::{Attempt, Rules, Side};
use crate::luck::{Luck, PilotGame};

#[derive(Debug, Clone, Default)]
pub(crate) struct GameRecord {
    /// Indexed by [`Side`]. A solo game uses only the player's.
    pub attempts: [Attempt; 2],
    /// None in a solo game.
    pub winner: Option<Side>,
    /// Who forfeited. In a solo game the attack is the player, and the defence the opponent.
    pub forfeited: Option<Side>,
    /// None if it was not measured.
    pub luck: Option<Luck>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ForfeitedGame {
    /// The game's number in its row, from 0. The numbers run on from one match to the next.
    pub number: u64,
    pub side: Side,
    pub forfeit: Forfeit,
}

impl ForfeitedGame {
    /// Says that this failure came with this many `slots`, and not with one.
    pub fn only_in_group(&self, slots: usize) -> String {
        let (reason, summary) = (self.forfeit.reason.name(), self.forfeit.summary());
        format!("it failed with {slots} games in flight, but not with one at a time ({reason}: {summary})")
    }
}

/// A game that has just been played, with the details that its record does not keep.
#[derive(Default)]
pub(super) struct PlayedGame {
    /// Its number in its row, from 0.
    pub number: u64,
    pub record: GameRecord,
    /// None in a solo game.
    pub first_mover: Option<Side>,
    pub forfeit: Option<ForfeitedGame>,
    /// How many of its layouts were a [fallback](crate::agent::Placement::Fallback).
    pub fallback_layouts: u64,
}

impl GameRecord {
    #[inline(always)]
    pub fn attempt(&self, side: Side) -> &Attempt {
        &self.attempts[side as usize]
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

    /// What a fit of the luck needs of this solo game.
    pub(super) fn for_pilot(&self) -> PilotGame {
        let attempt = self.attempt(Side::Player);
        PilotGame {
            berths: attempt.target.berths.as_slice().into(),
            shots: attempt.log.shots().into(),
            is_forfeited: self.forfeited.is_some(),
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
        Side::Opponent => rules.fewest_shots(),
    }
}
