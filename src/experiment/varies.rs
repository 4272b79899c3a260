//! Which rows differ in one thing only, and so can be compared.

use std::hash::Hash;

use indexmap::IndexMap;

use super::{Design, Lineup, Row};
use crate::error::{Error, Result};
use crate::game::Mode;

/// The one thing in which the rows of a group differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Varies {
    /// The attack of a solo game.
    Attack,
    /// The player of a match.
    Player,
    /// The defence of a solo game.
    Defence,
    Rules,
}

impl Varies {
    /// What rows can be compared by, the most important first.
    pub fn all_in(mode: Mode) -> &'static [Self] {
        match mode {
            Mode::Solo => &[Self::Attack, Self::Defence, Self::Rules],
            Mode::Match => &[Self::Player, Self::Rules],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Player => "player",
            Self::Defence => "defence",
            Self::Rules => "rules",
        }
    }

    /// 1 if the best row has the highest mean or win rate, and -1 if it has the lowest.
    pub fn sign(self, mode: Mode) -> f64 {
        if mode == Mode::Match || self == Self::Defence { 1.0 } else { -1.0 }
    }

    /// What the rows of one group have in common: the parts of `row`, with 0 for the one that varies.
    fn key(self, row: Row) -> (usize, Lineup, Option<Lineup>) {
        let Row { mut rules, mut player, opponent, .. } = row;
        match self {
            Self::Attack => player.attack = 0,
            Self::Player => player = Lineup { attack: 0, defence: 0 },
            Self::Defence => player.defence = 0,
            Self::Rules => rules = 0,
        }
        (rules, player, opponent)
    }
}

impl Design {
    /// The sets of two or more rows that differ only in what `varies`.
    pub fn groups(&self, varies: Varies) -> Vec<Vec<usize>> {
        let mut groups = group_by(0..self.rows.len(), |&row| varies.key(self.rows[row]));
        groups.retain(|rows| rows.len() > 1);
        groups
    }

    /// What the rows of one race differ in: the first thing that they can be compared by.
    ///
    /// None if there is no race, and in a tournament, where each row is a race between its own two players.
    pub fn raced_by(&self) -> Option<Varies> {
        if !self.stopping.is_race() || self.is_tournament {
            return None;
        }
        Varies::all_in(self.mode()).iter().copied().find(|&varies| !self.groups(varies).is_empty())
    }

    pub(super) fn check_race(&self) -> Result<()> {
        let problem = match self.rows.len() {
            _ if !self.stopping.is_race() => return Ok(()),
            1 => "a race needs two rows or more, and this has only one",
            _ if self.is_tournament || self.raced_by().is_some() => return Ok(()),
            _ => "a race needs two players or more, and these rows differ only in their opponents",
        };
        Err(Error::input(problem).help("add something to compare, or stop by --precision instead"))
    }
}

/// `items` in lists of those that have the same `key`. The lists, and the items in each, keep their order.
pub(crate) fn group_by<T, K: Eq + Hash>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut lists: IndexMap<K, Vec<T>> = IndexMap::new();
    for item in items {
        lists.entry(key(&item)).or_default().push(item);
    }
    lists.into_values().collect()
}
