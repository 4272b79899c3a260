//! Every estimate of a report, worked out once.

use std::collections::HashMap;

use super::labels::rule_set_names;
use super::league::League;
use super::numbers::count_of;
use crate::experiment::{Design, Lineup, Row};
use crate::input::with_commas;
use crate::stats::{self, Alpha, Decision, Difference, Estimate, Histogram, Sample, Schedule};
use crate::store::RunData;

/// A group with more rows than this compares each with the best, and not all pairs.
const MAX_FOR_ALL_PAIRS: usize = 20;

pub(crate) struct Analysis<'a> {
    pub stored: &'a RunData,
    pub design: &'a Design,
    pub is_partial: bool,
    /// Why a comparison that ran until it was sure has stopped.
    pub(super) decision: Option<Decision>,
    pub(super) risk: Alpha,
    /// Each row's mean shots or win rate, if it has games.
    pub(super) estimates: Vec<Option<Estimate>>,
    samples: Vec<Option<Sample>>,
    pub(super) groups: Vec<Group>,
    pub(super) leagues: Vec<League>,
    /// What sets each set of rules apart.
    pub(super) rule_names: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Varies {
    Attack,
    Player,
    Defence,
    Rules,
}

/// Two or more rows with games, which differ in one thing only.
pub(super) struct Group {
    pub varies: Varies,
    /// The best first.
    pub rows: Vec<usize>,
    /// That of one pair. The best was picked from the data, so all pairs share the risk.
    pub risk: Alpha,
}

pub(crate) fn schedule(design: &Design) -> Option<Schedule> {
    design.until_sure.map(|margin| Schedule { most_games: design.size.games, margin })
}

impl Varies {
    pub fn name(self) -> &'static str {
        ["attack", "player", "defence", "rules"][self as usize]
    }

    /// What `row` has in common with the others of its group.
    fn key(self, row: Row) -> (usize, Lineup, Option<Lineup>) {
        let Row { rules, player, opponent, .. } = row;
        match self {
            Self::Attack => (rules, Lineup { attack: 0, ..player }, opponent),
            Self::Defence => (rules, Lineup { defence: 0, ..player }, opponent),
            Self::Player => (rules, Lineup { attack: 0, defence: 0 }, opponent),
            Self::Rules => (0, player, opponent),
        }
    }
}

impl Group {
    /// The pairs that comparisons.csv lists.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let mut rows = self.rows.clone();
        rows.sort_unstable();
        if rows.len() > MAX_FOR_ALL_PAIRS {
            return rows.into_iter().filter(|&row| row != self.rows[0]).map(|row| (row, self.rows[0])).collect();
        }
        rows.iter()
            .enumerate()
            .flat_map(|(index, &row)| rows[index + 1..].iter().map(move |&other| (row, other)))
            .collect()
    }
}

impl<'a> Analysis<'a> {
    pub fn new(stored: &'a RunData) -> Self {
        let (design, schedule) = (stored.design(), schedule(stored.design()));
        let risk = schedule.map_or(Alpha::DEFAULT, Schedule::risk);
        let decision = schedule.and_then(|schedule| schedule.decide(stored.tally(0), stored.tally(1)));
        let estimate = |row: usize| match design.is_match() {
            true => stats::match_win_rate(stored.tally(row), design.rows[row].remembers, risk),
            false => Histogram::new(&stored.tally(row).game_lengths).map(|games| games.mean(risk)),
        };
        let rows = 0..design.rows.len();
        let mut analysis = Self {
            stored,
            design,
            is_partial: decision.is_none()
                && rows.clone().any(|row| stored.tally(row).done.count() < design.size.units()),
            decision,
            risk,
            estimates: rows.clone().map(estimate).collect(),
            samples: rows.map(|row| Sample::of(stored.tally(row))).collect(),
            groups: Vec::new(),
            leagues: League::all(stored, risk),
            rule_names: rule_set_names(design),
        };
        let kinds: &[Varies] = if design.is_match() {
            &[Varies::Player, Varies::Rules]
        } else {
            &[Varies::Attack, Varies::Defence, Varies::Rules]
        };
        analysis.groups = kinds.iter().flat_map(|&varies| analysis.groups_by(varies)).collect();
        analysis
    }

    fn groups_by(&self, varies: Varies) -> Vec<Group> {
        let (mut groups, mut positions) = (Vec::<Vec<usize>>::new(), HashMap::new());
        for row in self.played() {
            let position = *positions.entry(varies.key(self.design.rows[row])).or_insert(groups.len());
            groups.resize(groups.len().max(position + 1), Vec::new());
            groups[position].push(row);
        }
        let group = |mut rows: Vec<usize>| {
            self.rank(&mut rows, self.design.is_match() || varies == Varies::Defence);
            Group { varies, risk: self.risk.shared_by(rows.len() * (rows.len() - 1) / 2), rows }
        };
        groups.into_iter().filter(|rows| rows.len() > 1).map(group).collect()
    }

    /// The rows that have games.
    pub(super) fn played(&self) -> impl Iterator<Item = usize> {
        (0..self.estimates.len()).filter(|&row| self.estimates[row].is_some())
    }

    pub(super) fn estimate(&self, row: usize) -> Estimate {
        self.estimates[row].unwrap_or(Estimate { value: 0.0, interval: None })
    }

    fn rank(&self, rows: &mut [usize], highest_first: bool) {
        let badness = |row: usize| self.estimate(row).value * if highest_first { -1.0 } else { 1.0 };
        rows.sort_by(|&a, &b| badness(a).total_cmp(&badness(b)));
    }

    /// Whether the report is about wins or about defences, for which more is better.
    pub(super) fn more_is_better(&self) -> bool {
        self.design.is_match() || (self.design.attacks.len() == 1 && self.design.defences.len() > 1)
    }

    /// The rows that have games, the best first.
    pub(super) fn ranking(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = self.played().collect();
        self.rank(&mut rows, self.more_is_better());
        rows
    }

    /// The mean or win rate of `row` less that of `other`.
    pub(super) fn difference(&self, row: usize, other: usize, risk: Alpha) -> Difference {
        match (&self.samples[row], &self.samples[other]) {
            (Some(own), Some(other)) => own.minus(other, risk),
            _ => Difference { estimate: Estimate { value: 0.0, interval: None }, p: None },
        }
    }

    /// How often the player with the attack or defence of `row` beats the one with that of `other`.
    pub(super) fn win_rate(&self, varies: Varies, row: usize, other: usize) -> Option<Estimate> {
        let side =
            |row: usize| Some((Histogram::new(&self.stored.tally(row).game_lengths)?, self.samples[row].as_ref()?));
        match varies {
            Varies::Attack => Some(stats::solo_win_rate(side(row)?, side(other)?, self.risk)),
            Varies::Defence => Some(stats::solo_win_rate(side(other)?, side(row)?, self.risk)),
            Varies::Player | Varies::Rules => None,
        }
    }

    /// The name of the thing that varies, as `row` has it.
    pub(super) fn name(&self, varies: Varies, row: usize) -> String {
        let [own, other] = self.design.labels(row);
        match varies {
            Varies::Attack | Varies::Player => own,
            Varies::Defence => other,
            Varies::Rules => self.rule_names[self.design.rows[row].rules].clone(),
        }
    }

    /// ` with sunk=flag`, where the rules vary.
    pub(super) fn with_rules(&self, rules: usize) -> String {
        if self.rule_names[rules].is_empty() { String::new() } else { format!(" with {}", self.rule_names[rules]) }
    }

    /// What the rows of `group` have in common.
    pub(super) fn context(&self, group: &Group) -> String {
        let ([own, other], rules) =
            (self.design.labels(group.rows[0]), self.with_rules(self.design.rows[group.rows[0]].rules));
        match group.varies {
            Varies::Attack | Varies::Player => format!("against {other}{rules}"),
            Varies::Defence => format!("against the attack {own}{rules}"),
            Varies::Rules => format!("for {own} against {other}"),
        }
    }

    /// How many games stand behind each row, in words.
    pub(crate) fn size(&self) -> String {
        let units = || (0..self.design.rows.len()).map(|row| self.stored.tally(row).done.count());
        let (least, most) = (units().min().unwrap_or(0), units().max().unwrap_or(0));
        let from = if least < most { format!("{} to ", with_commas(least)) } else { String::new() };
        match self.design.size.matches {
            Some(_) => {
                format!("{from}{} of {} a row", count_of(most, "match"), count_of(self.design.size.games, "game"))
            }
            None => format!("{from}{} a row", count_of(most, "game")),
        }
    }
}
