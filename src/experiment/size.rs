//! How many games a row has: the defaults and the limits.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Experiment;
use crate::error::{Error, Result};
use crate::game::Mode;
use crate::words::with_commas;

const MAX_GAMES_PER_ROW: u64 = 1_000_000_000_000;
const MAX_GAMES_PER_MATCH: u64 = 1_000_000;
/// The default limit of a race is this many times the default size.
const RACE_FACTOR: u64 = 100;
/// The default limit of a row that has a precision to reach.
const GAMES_FOR_PRECISION: u64 = 10_000_000;

struct DefaultSize {
    solo_games: u64,
    matches: u64,
    games_per_match: u64,
}

const DEFAULTS: DefaultSize = DefaultSize { solo_games: 100_000, matches: 100, games_per_match: 1_001 };
/// Bots are much slower than built-in strategies.
const BOT_DEFAULTS: DefaultSize = DefaultSize { solo_games: 1_000, matches: 10, games_per_match: 101 };

/// The size of each row of an experiment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Size {
    /// The solo games of a row, or the games of one match.
    pub games: u64,
    /// `None` in a solo experiment.
    pub matches: Option<u64>,
}

/// Which game of a row it is, as users count: from 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct GamePosition {
    /// `None` for a solo game.
    pub match_number: Option<u64>,
    /// Within its match, if it has one.
    pub game_number: u64,
}

impl GamePosition {
    /// The flags with which `replay` shows this game.
    pub fn flags(self) -> String {
        let match_flag = self.match_number.map_or(String::new(), |number| format!("--match {number} "));
        format!("{match_flag}--game {}", self.game_number)
    }
}

/// Such as `match 2, game 7`.
impl fmt::Display for GamePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(number) = self.match_number {
            write!(f, "match {number}, ")?;
        }
        write!(f, "game {}", self.game_number)
    }
}

impl Size {
    /// The units of work in a row. A unit is a solo game or a whole match.
    pub fn units(self) -> u64 {
        self.matches.unwrap_or(self.games)
    }

    pub fn games_per_unit(self) -> u64 {
        if self.matches.is_some() { self.games } else { 1 }
    }

    pub fn games_per_row(self) -> u64 {
        self.units() * self.games_per_unit()
    }

    /// The position of the game that has this `number` in its row, counted from 0.
    pub fn locate(self, number: u64) -> GamePosition {
        match self.matches {
            Some(_) => {
                GamePosition { match_number: Some(number / self.games + 1), game_number: number % self.games + 1 }
            }
            None => GamePosition { match_number: None, game_number: number + 1 },
        }
    }

    fn check(self) -> Result<()> {
        at_least_one("games", self.games)?;
        at_least_one("matches", self.units())?;

        if self.matches.is_some() && self.games > MAX_GAMES_PER_MATCH {
            let message = format!("a match may have at most {} games", with_commas(MAX_GAMES_PER_MATCH));
            return Err(Error::input(message).help("`games` counts the games of one match; play more matches"));
        }
        if self.units().saturating_mul(self.games_per_unit()) > MAX_GAMES_PER_ROW {
            return Err(Error::input(format!("a row may have at most {} games", with_commas(MAX_GAMES_PER_ROW))));
        }
        Ok(())
    }
}

impl Experiment {
    /// The size that the user asked for, with defaults for the rest.
    pub(crate) fn size(&self) -> Result<Size> {
        if self.matches.is_some() && self.mode == Mode::Solo {
            return Err(Error::input("a number of matches was given, but this is a solo experiment")
                .help("use --games, or put `matches` in the file to make it a match experiment"));
        }

        let has_bot = self.specs().any(|spec| spec.entry.is_bot || spec.entry.is_embedded);
        let defaults = if has_bot { BOT_DEFAULTS } else { DEFAULTS };
        let games_per_match = self.games.unwrap_or(defaults.games_per_match);
        let (usual_units, games_per_unit) = match self.mode {
            Mode::Solo => (defaults.solo_games, 1),
            Mode::Match => (defaults.matches, games_per_match.max(1)),
        };
        let default_units = match self.precision {
            Some(_) => (GAMES_FOR_PRECISION / games_per_unit).max(1),
            None if self.race => RACE_FACTOR * usual_units,
            None => usual_units,
        };

        let size = match self.mode {
            Mode::Solo => Size { games: self.games.unwrap_or(default_units), matches: None },
            Mode::Match => Size { games: games_per_match, matches: Some(self.matches.unwrap_or(default_units)) },
        };
        size.check()?;
        Ok(size)
    }
}

/// Returns `count` unless it is 0. `key` is "games" or "matches".
pub(super) fn at_least_one(key: &str, count: u64) -> Result<u64> {
    if count == 0 {
        return Err(Error::input(format!("there are no {key} to play")).help(format!("`{key}` must be 1 or more")));
    }
    Ok(count)
}
