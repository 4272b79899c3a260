//! The two sides of a game.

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

    /// Its name in tables and messages.
    pub fn name(self, is_match: bool) -> &'static str {
        match self {
            Self::Player if is_match => "player",
            Self::Opponent if is_match => "opponent",
            Self::Player => "attack",
            Self::Opponent => "defence",
        }
    }
}
