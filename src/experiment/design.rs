//! An experiment as resolved: everything that decides its results, in the form that is stored.

use std::collections::BTreeMap;

use super::{Factor, PlayerVariants, Variant};
use crate::game::Rules;
use crate::random::Seed;
use crate::strategy::Role;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Design {
    pub title: String,
    pub seed: Seed,
    pub size: Size,
    pub record: Record,
    /// The margin, in shots, of a comparison that stops once it is sure.
    pub until_sure: Option<f64>,
    pub all_against_all: bool,
    pub bots: BTreeMap<String, Vec<String>>,
    /// The CRC-32 of each grid or layout file, by the path that the user wrote.
    pub inputs: BTreeMap<String, u32>,
    pub swept: Vec<Factor>,
    pub rules: Vec<Rules>,
    pub attacks: Vec<Variant>,
    pub defences: Vec<Variant>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Size {
    /// Of each row, or of each match.
    pub games: u64,
    pub matches: Option<u64>,
}

/// The games of each row that are kept shot by shot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Record {
    First(u64),
    All,
}

/// Positions in the lists of a [`Design`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Row {
    pub rules: usize,
    /// In a solo game, the attack and the defence that it shoots at.
    pub player: Lineup,
    pub opponent: Option<Lineup>,
    /// Whether one game may depend on the earlier ones of its match.
    pub remembers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lineup {
    pub attack: usize,
    pub defence: usize,
}

/// In a solo game the attack is the player, and the defence its opponent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub(crate) enum Side {
    Player,
    Opponent,
}

impl Size {
    pub const LONGEST_MATCH: u64 = 1_000_000;

    /// A unit of work is a solo game or a whole match.
    pub fn units(self) -> u64 {
        self.matches.unwrap_or(self.games)
    }

    pub fn games_per_unit(self) -> u64 {
        if self.matches.is_some() { self.games } else { 1 }
    }

    pub fn games_per_row(self) -> u64 {
        self.units() * self.games_per_unit()
    }

    /// The match, where there is one, and the game that a row's game `number` is, counted from 1.
    pub fn locate(self, number: u64) -> (Option<u64>, u64) {
        (self.matches.map(|_| number / self.games + 1), self.matches.map_or(number, |_| number % self.games) + 1)
    }
}

impl Record {
    pub fn games(self) -> u64 {
        match self {
            Self::First(games) => games,
            Self::All => u64::MAX,
        }
    }
}

impl Row {
    /// A solo row has no lineup on the opponent's side.
    pub fn lineup(self, side: Side) -> Option<Lineup> {
        match side {
            Side::Player => Some(self.player),
            Side::Opponent => self.opponent,
        }
    }
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Player, Self::Opponent];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }

    pub fn name(self, is_match: bool) -> &'static str {
        (if is_match { ["player", "opponent"] } else { ["attack", "defence"] })[self as usize]
    }
}

impl Design {
    pub fn is_match(&self) -> bool {
        self.size.matches.is_some()
    }

    pub fn rules_of(&self, row: usize) -> &Rules {
        &self.rules[self.rows[row].rules]
    }

    pub fn variant(&self, lineup: Lineup, role: Role) -> &Variant {
        if role == Role::Attack { &self.attacks[lineup.attack] } else { &self.defences[lineup.defence] }
    }

    pub fn variants(&self, lineup: Lineup) -> PlayerVariants<'_> {
        PlayerVariants { attack: &self.attacks[lineup.attack], defence: &self.defences[lineup.defence] }
    }

    pub fn player_label(&self, lineup: Lineup) -> String {
        format!("{}@{}", self.attacks[lineup.attack], self.defences[lineup.defence])
    }

    /// The attack and the defence, or the player and the opponent.
    pub fn labels(&self, row: usize) -> [String; 2] {
        let Row { player, opponent, .. } = self.rows[row];
        match opponent {
            Some(opponent) => [player, opponent].map(|lineup| self.player_label(lineup)),
            None => [Role::Attack, Role::Defence].map(|role| self.variant(player, role).to_string()),
        }
    }

    /// The variant in `row` that `factor` is a parameter of.
    pub fn owner(&self, row: usize, factor: &Factor) -> Option<&Variant> {
        let Factor::Parameter { side, role, .. } = *factor else { return None };
        Some(self.variant(self.rows[row].lineup(side)?, role))
    }

    /// The value of `factor` in `row`, unless its strategy has no such parameter.
    pub fn value(&self, row: usize, factor: &Factor) -> Option<String> {
        match factor {
            Factor::Rule(rule) => Some(self.rules_of(row).value(*rule)),
            Factor::Parameter { key, .. } => self.owner(row, factor)?.value(key).map(str::to_owned),
        }
    }

    /// Whether the batches that pair the rows are made of whole matches rather than of games.
    pub fn batches_by_match(&self) -> bool {
        self.rows.iter().any(|row| row.remembers)
    }

    /// What differs from `stored`, other than the number of solo games or of matches.
    pub fn changes_from(&self, stored: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        let mut note = |what: &str, was: String, is: String| {
            if was != is {
                changes.push(format!("{what} changed from {was} to {is}"));
            }
        };
        let kind = |design: &Self| if design.is_match() { "matches" } else { "solo games" }.to_owned();
        note("the kind of experiment", kind(stored), kind(self));
        note("the seed", stored.seed.0.to_string(), self.seed.0.to_string());
        note("the title", format!("{:?}", stored.title), format!("{:?}", self.title));
        note("the games per match", stored.size.games_per_unit().to_string(), self.size.games_per_unit().to_string());
        let record =
            |design: &Self| if design.record == Record::All { "all".into() } else { design.record.games().to_string() };
        note("`record`", record(stored), record(self));
        let stopping = |design: &Self| {
            design
                .until_sure
                .map_or("off".into(), |margin| format!("a margin of {margin} within {} games", design.size.games))
        };
        note("--until-sure", stopping(stored), stopping(self));
        note("the bots", format!("{:?}", stored.bots), format!("{:?}", self.bots));
        note("the number of rows", stored.rows.len().to_string(), self.rows.len().to_string());
        let spelled =
            |design: &Self, row| format!("`{}` ({})", design.labels(row).join("` against `"), design.rules_of(row));
        if let Some(row) =
            (0..self.rows.len().min(stored.rows.len())).find(|&row| spelled(self, row) != spelled(stored, row))
        {
            note(&format!("row {}", row + 1), spelled(stored, row), spelled(self, row));
        }
        let is_edited = |path: &&String| stored.inputs.get(*path).is_some_and(|sum| *sum != self.inputs[*path]);
        changes.extend(self.inputs.keys().filter(is_edited).map(|path| format!("the file {path} changed")));
        if changes.is_empty() && (self.swept != stored.swept || self.all_against_all != stored.all_against_all) {
            changes.push("what is swept, or who meets whom, changed".into());
        }
        changes
    }
}
