//! An experiment with its sweeps expanded and its defaults filled in.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Factor, PlayerVariants, Record, Size, Stopping, Variant, side_label};
use crate::game::{Mode, Role, Rule, Rules, Side};
use crate::random::Seed;

/// Everything that determines the results of a run, as plain data.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    pub title: String,
    pub seed: Seed,
    pub size: Size,
    pub record: Record,
    /// When a row may stop early. If it may, `size` is the most that a row can have.
    #[serde(flatten)]
    pub stopping: Stopping,
    /// Whether the luck is taken out of the rows that allow it. It never is in matches.
    pub adjust: bool,
    /// How often in a row an outside bot is asked again after an illegal move.
    pub retries: u64,
    /// Whether it is a tournament, in which every player meets every other.
    #[serde(rename = "all_against_all")]
    pub is_tournament: bool,
    pub seating: Seating,
    /// The command of each outside bot, by its name.
    pub bots: BTreeMap<String, Vec<String>>,
    /// For those of `bots` that are entries of a contest, the name of the file or folder.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub entries: BTreeMap<String, String>,
    /// How often a row's random numbers have been replaced because an entry had seen them; see [`Self::redraw`].
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub redraws: BTreeMap<String, u64>,
    /// The CRC-32 of each grid or layout file, by the path that the user wrote.
    pub inputs: BTreeMap<String, u32>,
    /// The parameters and rules that the user swept.
    pub swept: Vec<Factor>,
    pub rules: Vec<Rules>,
    pub attacks: Vec<Variant>,
    pub defences: Vec<Variant>,
    pub rows: Vec<Row>,
}

/// How the rows of a design get their [`Seats`](super::Seats).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Seating {
    /// All rows have the same random numbers, so that players are compared on the same games against each opponent.
    AsListed,
    /// Each pair has random numbers of its own, which follow from its two labels in either order.
    /// Tournaments are seated this way.
    ByLabel,
    /// Only in format 2: a tournament that was merged from shards of both kinds.
    Mixed,
}

/// One line of results: who plays, and under which rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Row {
    /// An index into [`Design::rules`].
    pub rules: usize,
    /// In a solo row, the attack and the defence that it shoots at.
    pub player: Lineup,
    /// `None` in a solo row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponent: Option<Lineup>,
    /// Whether a game may depend on the earlier games of its match.
    pub remembers: bool,
}

/// An attack and a defence, as indices into [`Design::attacks`] and [`Design::defences`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Lineup {
    pub attack: usize,
    pub defence: usize,
}

impl Lineup {
    pub fn index(self, role: Role) -> usize {
        match role {
            Role::Attack => self.attack,
            Role::Defence => self.defence,
        }
    }
}

impl Row {
    /// `None` for the opponent's side of a solo row.
    pub fn lineup(self, side: Side) -> Option<Lineup> {
        match side {
            Side::Player => Some(self.player),
            Side::Opponent => self.opponent,
        }
    }

    /// The lineup that has the strategies of `side`. In a solo row, both sides are in one.
    pub fn lineup_with(self, side: Side) -> Lineup {
        self.lineup(side).unwrap_or(self.player)
    }
}

impl Design {
    pub fn is_match(&self) -> bool {
        self.size.matches.is_some()
    }

    pub fn is_contest(&self) -> bool {
        !self.entries.is_empty()
    }

    pub fn mode(&self) -> Mode {
        if self.is_match() { Mode::Match } else { Mode::Solo }
    }

    /// Both sides of every row.
    pub fn sides(&self) -> impl Iterator<Item = (usize, Side)> {
        (0..self.rows.len()).cartesian_product(Side::BOTH)
    }

    pub fn rules_of(&self, row: usize) -> &Rules {
        &self.rules[self.rows[row].rules]
    }

    pub fn variant(&self, lineup: Lineup, role: Role) -> &Variant {
        match role {
            Role::Attack => &self.attacks[lineup.attack],
            Role::Defence => &self.defences[lineup.defence],
        }
    }

    pub fn variants(&self, lineup: Lineup) -> PlayerVariants<'_> {
        PlayerVariants { attack: &self.attacks[lineup.attack], defence: &self.defences[lineup.defence] }
    }

    /// The attack and the defence of each side of `row`.
    pub fn variants_in(&self, row: usize) -> impl Iterator<Item = &Variant> {
        Side::BOTH.into_iter().flat_map(move |side| self.variants_on(row, side))
    }

    /// The names of the outside bots in `row`, once for each role that they play.
    pub fn bots_in(&self, row: usize) -> impl Iterator<Item = &str> {
        self.variants_in(row).filter(|variant| variant.outside).map(|variant| variant.strategy.as_str())
    }

    /// What plays on one `side` of `row`: an attack and a defence in a match, and only one of them in a solo row.
    pub fn variants_on(&self, row: usize, side: Side) -> impl Iterator<Item = &Variant> {
        side.roles(self.mode()).iter().map(move |&role| self.variant(self.rows[row].lineup_with(side), role))
    }

    /// Whether a bot plays on this `side` of `row`.
    pub fn side_has_bot(&self, row: usize, side: Side) -> bool {
        self.variants_on(row, side).any(Variant::is_bot)
    }

    /// The label `attack@defence`.
    pub fn player_label(&self, lineup: Lineup) -> String {
        side_label(Role::BOTH.map(|role| self.variant(lineup, role)))
    }

    /// The label of one side of `row`: a player in a match, and an attack or a defence in a solo row.
    pub fn label(&self, row: usize, side: Side) -> String {
        side_label(self.variants_on(row, side))
    }

    /// [`Self::player_label`] for people to read: a bot that places its own ships is named once.
    pub fn player_name(&self, lineup: Lineup) -> String {
        if self.is_one_bot(lineup) { self.attacks[lineup.attack].to_string() } else { self.player_label(lineup) }
    }

    /// Whether the same bot, with the same parameters, has both roles.
    pub fn is_one_bot(&self, lineup: Lineup) -> bool {
        let attack = &self.attacks[lineup.attack];
        attack.is_bot() && *attack == self.defences[lineup.defence]
    }

    /// [`Self::label`] for people to read; see [`Self::player_name`].
    pub fn name(&self, row: usize, side: Side) -> String {
        if self.is_match() { self.player_name(self.rows[row].lineup_with(side)) } else { self.label(row, side) }
    }

    /// [`Self::name`] for each of [`Side::BOTH`].
    pub fn names(&self, row: usize) -> [String; 2] {
        Side::BOTH.map(|side| self.name(row, side))
    }

    /// [`Self::label`] for each of [`Side::BOTH`].
    pub fn labels(&self, row: usize) -> [String; 2] {
        Side::BOTH.map(|side| self.label(row, side))
    }

    /// The variant in `row` that has the side and the role of `factor`. `None` if `factor` is a rule.
    pub fn variant_of(&self, row: usize, factor: &Factor) -> Option<&Variant> {
        let Factor::Parameter { side, role, .. } = *factor else {
            return None;
        };
        let lineup = self.rows[row].lineup(side)?;
        Some(self.variant(lineup, role))
    }

    /// The value of `factor` in `row`. `None` if the row's strategy has no such parameter.
    pub fn value(&self, row: usize, factor: &Factor) -> Option<String> {
        match factor {
            Factor::Rule(rule) => Some(self.rules_of(row).value(*rule)),
            Factor::Parameter { key, .. } => self.variant_of(row, factor)?.value(key).map(str::to_owned),
        }
    }

    /// What decides how `row` plays, apart from `factor`: its rules, and its strategies with their values.
    pub fn settings_without(&self, row: usize, factor: &Factor) -> Vec<String> {
        let rules = Rule::ALL.into_iter().filter(|&rule| *factor != Factor::Rule(rule));
        let mut settings: Vec<String> = rules.map(|rule| self.rules_of(row).value(rule)).collect();

        let skipped = self.variant_of(row, factor);
        for variant in self.variants_in(row) {
            let is_skipped = |key: &str| {
                key == factor.key()
                    && skipped
                        .is_some_and(|other| std::ptr::eq(variant, other) || (variant.is_bot() && variant == other))
            };
            let keys: BTreeSet<&String> = variant.set.keys().chain(variant.defaults.keys()).collect();
            settings.push(variant.strategy.clone());
            settings.extend(keys.into_iter().filter(|key| !is_skipped(key)).map(|key| variant.setting(key)));
        }
        settings
    }

    /// Whether batches hold whole matches, as they must when the games of a match are not independent.
    pub fn batches_by_match(&self) -> bool {
        self.rows.iter().any(|row| row.remembers)
    }
}
