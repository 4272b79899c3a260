//! The competitors that a run has disqualified.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::experiment::Design;
use crate::game::Side;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Disqualification {
    /// A row that the competitor plays in, on this `side`.
    pub row: usize,
    pub side: Side,
    /// A sentence without its subject, such as `cannot start: it ended`. Only what follows its first colon may
    /// have a path or a bot's own words.
    pub reason: String,
    /// Several lines, which end with the end of its standard error. It may be empty.
    pub evidence: String,
    /// Whether it changed at an unknown time, so that a resume cannot keep its games.
    #[serde(default)]
    pub has_mixed_games: bool,
}

/// Each competitor is here once, in the order of the experiment.
///
/// Its games stay in the store, since the machine may have been at fault, but they count in no result.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Disqualifications(Vec<Disqualification>);

impl Disqualifications {
    /// A competitor that is disqualified already keeps its first reason.
    pub fn add(&mut self, design: &Design, new: Disqualification) {
        match self.position(design, new.row, new.side) {
            Ok(position) => self.0[position].has_mixed_games |= new.has_mixed_games,
            Err(position) => self.0.insert(position, new),
        }
    }

    pub fn as_slice(&self) -> &[Disqualification] {
        &self.0
    }

    /// Whether the competitor on this `side` of `row` is here.
    pub fn contains(&self, design: &Design, row: usize, side: Side) -> bool {
        self.position(design, row, side).is_ok()
    }

    /// The entry of the competitor on this `side` of `row`, if it is here.
    pub fn find(&self, design: &Design, row: usize, side: Side) -> Option<&Disqualification> {
        Some(&self.0[self.position(design, row, side).ok()?])
    }

    /// Where that competitor is, or else where it belongs.
    fn position(&self, design: &Design, row: usize, side: Side) -> Result<usize, usize> {
        self.0.binary_search_by_key(&design.competitor(row, side), |entry| design.competitor(entry.row, entry.side))
    }

    /// Those whose games are of two versions.
    pub fn with_mixed_games(&self) -> Self {
        Self(self.0.iter().filter(|entry| entry.has_mixed_games).cloned().collect())
    }

    /// For each row of `design`, whether one of its sides is disqualified.
    pub fn by_row(&self, design: &Design) -> Vec<bool> {
        let competitors: HashSet<_> = self.0.iter().map(|entry| design.competitor(entry.row, entry.side)).collect();
        let has_one = |row| Side::BOTH.into_iter().any(|side| competitors.contains(&design.competitor(row, side)));
        (0..design.rows.len()).map(has_one).collect()
    }
}

impl Disqualification {
    /// The reason without its details, such as `forfeited 10 games in a row (the last: timeout)`.
    pub fn public_reason(&self) -> String {
        let reason = self.reason.split(':').next().unwrap_or_default();
        reason.replace("; the last (", " (the last: ")
    }

    /// Such as "`ada` refuses to play". The rules are named only if `design` has several sets.
    pub fn sentence(&self, design: &Design) -> String {
        let name = design.name(self.row, self.side);
        let role = if !design.is_match() && self.side == Side::Opponent { "the defence " } else { "" };
        let rules = if design.rules.len() > 1 { format!(" ({})", design.rules_of(self.row)) } else { String::new() };
        format!("{role}`{name}`{rules} {}", self.reason)
    }
}
