//! The top-level keys of an experiment file, and help for a key in the wrong table.

use crate::error::Error;
use crate::game::Rule;
use crate::input::normalise;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Key {
    Bots,
    BotsFrom,
    Title,
    Games,
    Matches,
    Seed,
    Record,
    Adjust,
    Precision,
    Race,
    Margin,
    Retries,
    KeepGoing,
    Rules,
    Attack,
    Defence,
    Players,
    Opponents,
}

impl Key {
    pub const ALL: [Self; 18] = [
        Self::Bots,
        Self::BotsFrom,
        Self::Title,
        Self::Games,
        Self::Matches,
        Self::Seed,
        Self::Record,
        Self::Adjust,
        Self::Precision,
        Self::Race,
        Self::Margin,
        Self::Retries,
        Self::KeepGoing,
        Self::Rules,
        Self::Attack,
        Self::Defence,
        Self::Players,
        Self::Opponents,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Bots => "bots",
            Self::BotsFrom => "bots_from",
            Self::Title => "title",
            Self::Games => "games",
            Self::Matches => "matches",
            Self::Seed => "seed",
            Self::Record => "record",
            Self::Adjust => "adjust",
            Self::Precision => "precision",
            Self::Race => "race",
            Self::Margin => "margin",
            Self::Retries => "retries",
            Self::KeepGoing => "keep_going",
            Self::Rules => "rules",
            Self::Attack => "attack",
            Self::Defence => "defence",
            Self::Players => "players",
            Self::Opponents => "opponents",
        }
    }
}

pub(in crate::experiment) fn is_top_level_key(name: &str) -> bool {
    Key::ALL.iter().any(|key| key.name() == name)
}

/// If the unknown `key` is valid elsewhere in the file, replaces the help of `error` with where that is.
pub(super) fn explain_misplaced(error: Error, key: &str) -> Error {
    let name = normalise(key);
    if is_top_level_key(&name) {
        error.help("it belongs at the top of the file, above the first [table]")
    } else if Rule::ALL.iter().any(|rule| rule.name() == name) {
        error.help("it is a rule: put it under [rules]")
    } else {
        error
    }
}
