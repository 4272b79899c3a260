//! The two sides of a game.

use crate::game::Mode;

/// In a solo game the attack is the player, and the defence is its opponent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Side {
    Player,
    Opponent,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Player, Self::Opponent];

    #[inline]
    pub fn other(self) -> Self {
        match self {
            Self::Player => Self::Opponent,
            Self::Opponent => Self::Player,
        }
    }

    /// The sides that fire shots.
    pub fn shooting_in(mode: Mode) -> &'static [Self] {
        match mode {
            Mode::Solo => &[Self::Player],
            Mode::Match => &Self::BOTH,
        }
    }

    /// Its name in tables and messages.
    pub fn name(self, mode: Mode) -> &'static str {
        match (mode, self) {
            (Mode::Solo, Self::Player) => "attack",
            (Mode::Solo, Self::Opponent) => "defence",
            (Mode::Match, Self::Player) => "player",
            (Mode::Match, Self::Opponent) => "opponent",
        }
    }
}
