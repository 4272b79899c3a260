//! The two ways in which games are played, the two sides of a game, and the two roles in it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// An attack sinks one fleet, and nothing is remembered from one game to the next.
    Solo,
    /// Two players fire at each other's fleets, in a series of games from which they may learn.
    Match,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solo => "solo games",
            Self::Match => "matches",
        }
    }
}

/// The part of a game that a strategy plays: shooting, or placing ships.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role {
    Attack,
    Defence,
}

impl Role {
    pub const BOTH: [Self; 2] = [Self::Attack, Self::Defence];

    pub fn name(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Defence => "defence",
        }
    }
}

/// In a solo game the attack is the player, and the defence is its opponent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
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

    /// The roles that it plays.
    pub fn roles(self, mode: Mode) -> &'static [Role] {
        match (mode, self) {
            (Mode::Solo, Self::Player) => &[Role::Attack],
            (Mode::Solo, Self::Opponent) => &[Role::Defence],
            (Mode::Match, _) => &Role::BOTH,
        }
    }

    /// Its name in tables and messages.
    pub fn name(self, mode: Mode) -> &'static str {
        match (self.roles(mode), self) {
            ([role], _) => role.name(),
            (_, Self::Player) => "player",
            (_, Self::Opponent) => "opponent",
        }
    }
}
