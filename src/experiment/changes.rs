//! Describing how two designs differ, to explain why a resume or a merge is refused.

use std::collections::BTreeSet;

use super::{Design, Record, Side, Variant};
use crate::input::without_trailing_zeros;

impl Design {
    /// The differences from `old`, as clauses for a message. The numbers of solo games or matches
    /// are not compared, and of the rows that differ only the first is named.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        let mut compare = |name: &str, describe: &dyn Fn(&Self) -> String| {
            let before = describe(old);
            let after = describe(self);
            if before != after {
                changes.push(format!("{name} changed from {before} to {after}"));
            }
        };

        compare("the kind of experiment", &describe_kind);
        compare("the seed", &|design| design.seed.0.to_string());
        compare("the title", &describe_title);
        compare("the games per match", &|design| design.size.games_per_unit().to_string());
        compare("`record`", &describe_record);
        compare("--until-sure", &describe_until_sure);
        compare("the bots", &|design| format!("{:?}", design.bots));
        compare("the number of rows", &|design| design.rows.len().to_string());

        let mut common_rows = 0..self.rows.len().min(old.rows.len());
        if let Some(row) = common_rows.find(|&row| !is_same_row(self, old, row)) {
            compare(&format!("row {}", row + 1), &|design| describe_row(design, row));
        }

        changes.extend(self.changed_defaults(old));
        for (path, checksum) in &self.inputs {
            if old.inputs.get(path).is_some_and(|old_checksum| old_checksum != checksum) {
                changes.push(format!("the file {path} changed"));
            }
        }

        // These can differ even when the rows are the same, and they decide what the report shows.
        if changes.is_empty() && (self.swept != old.swept || self.is_tournament != old.is_tournament) {
            changes.push("the sweeps or the pairing of the players changed".into());
        }
        changes
    }

    /// A clause for each default that differs from `old`. A parameter that only one of them has is no change.
    fn changed_defaults(&self, old: &Self) -> BTreeSet<String> {
        let attacks = self.attacks.iter().zip(&old.attacks);
        let variants = attacks.chain(self.defences.iter().zip(&old.defences));

        let mut changes = BTreeSet::new();
        for (variant, old_variant) in variants.filter(|(new, old)| new.strategy == old.strategy) {
            for (key, after) in &variant.defaults {
                if let Some(before) = old_variant.defaults.get(key).filter(|&before| before != after) {
                    let strategy = &variant.strategy;
                    changes.insert(format!("the default `{key}` of {strategy} changed from {before} to {after}"));
                }
            }
        }
        changes
    }
}

fn describe_kind(design: &Design) -> String {
    if design.is_match() { "matches".into() } else { "solo games".into() }
}

/// Kinds of white space are not told apart, because release 0.1.0 stored non-breaking spaces as plain ones.
fn describe_title(design: &Design) -> String {
    format!("{:?}", design.title.replace(char::is_whitespace, " "))
}

fn describe_record(design: &Design) -> String {
    match design.record {
        Record::First(games) => games.to_string(),
        Record::All => "all".into(),
    }
}

fn describe_until_sure(design: &Design) -> String {
    match design.until_sure {
        Some(margin) => format!("a margin of {margin} within {} games", design.size.games),
        None => "off".into(),
    }
}

/// Trailing zeros are ignored, because release 0.1.0 dropped them from the values of an outside bot.
fn is_same_row(new: &Design, old: &Design, row: usize) -> bool {
    fn settings(variant: &Variant) -> (&str, Vec<(&String, &str)>) {
        (&variant.strategy, variant.set.iter().map(|(key, value)| (key, without_trailing_zeros(value))).collect())
    }
    new.rules_of(row) == old.rules_of(row) && new.variants_in(row).map(settings).eq(old.variants_in(row).map(settings))
}

fn describe_row(design: &Design, row: usize) -> String {
    let player = design.label(row, Side::Player);
    let opponent = design.label(row, Side::Opponent);
    format!("`{player}` against `{opponent}` ({})", design.rules_of(row))
}
