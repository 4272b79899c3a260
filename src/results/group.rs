//! Groups of rows that differ in one thing only, and so can be compared.

use std::collections::HashMap;

use crate::experiment::{Design, Lineup, Row};
use crate::stats::Alpha;

/// In a larger group each row is compared with the best, and not with every other.
const MAX_ROWS_FOR_ALL_PAIRS: usize = 20;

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

/// The parts of a row that are the same throughout its group. Those that vary are None.
#[derive(PartialEq, Eq, Hash)]
struct GroupKey {
    rules: Option<usize>,
    attack: Option<usize>,
    defence: Option<usize>,
    opponent: Option<Lineup>,
}

impl Varies {
    pub const ALL: [Self; 4] = [Self::Attack, Self::Player, Self::Defence, Self::Rules];

    pub fn name(self) -> &'static str {
        match self {
            Self::Attack => "attack",
            Self::Player => "player",
            Self::Defence => "defence",
            Self::Rules => "rules",
        }
    }

    fn key(self, row: Row) -> GroupKey {
        let whole = GroupKey {
            rules: Some(row.rules),
            attack: Some(row.player.attack),
            defence: Some(row.player.defence),
            opponent: row.opponent,
        };
        match self {
            Self::Attack => GroupKey { attack: None, ..whole },
            Self::Player => GroupKey { attack: None, defence: None, ..whole },
            Self::Defence => GroupKey { defence: None, ..whole },
            Self::Rules => GroupKey { rules: None, ..whole },
        }
    }
}

/// Two or more rows with games.
pub(crate) struct Group {
    pub varies: Varies,
    /// The best first.
    pub rows: Vec<usize>,
    /// The level for one pair. The best was picked from the data, so all pairs share alpha.
    pub alpha: Alpha,
}

/// Two rows that are compared.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub row: usize,
    pub other: usize,
}

impl Group {
    /// The groups among the rows of `ranking`, which has the best first. They come in the order of their first rows.
    pub(super) fn all(design: &Design, varies: Varies, ranking: &[usize], alpha: Alpha) -> Vec<Self> {
        let mut rows_by_key: HashMap<GroupKey, Vec<usize>> = HashMap::new();
        for &row in ranking {
            rows_by_key.entry(varies.key(design.rows[row])).or_default().push(row);
        }

        let mut groups = Vec::new();
        for rows in rows_by_key.into_values().filter(|rows| rows.len() > 1) {
            let pairs = rows.len() * (rows.len() - 1) / 2;
            groups.push(Self { varies, rows, alpha: alpha.shared_by(pairs) });
        }
        groups.sort_by_cached_key(|group| group.rows.iter().copied().min());
        groups
    }

    pub fn best(&self) -> usize {
        self.rows[0]
    }

    /// The pairs that comparisons.csv lists.
    pub(super) fn pairs(&self) -> Vec<Pair> {
        let mut rows = self.rows.clone();
        rows.sort_unstable();

        if rows.len() > MAX_ROWS_FOR_ALL_PAIRS {
            rows.retain(|&row| row != self.best());
            return rows.into_iter().map(|row| Pair { row, other: self.best() }).collect();
        }
        let mut pairs = Vec::new();
        for (index, &row) in rows.iter().enumerate() {
            pairs.extend(rows[index + 1..].iter().map(|&other| Pair { row, other }));
        }
        pairs
    }
}
