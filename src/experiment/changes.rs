//! Describing how two designs differ, to explain why a resume or a merge is refused.

use std::collections::{BTreeSet, HashMap};

use super::{Design, Record, Side};

impl Design {
    /// The differences from `old`, as clauses for a message. The numbers of solo games or matches
    /// are not compared, and of the rows that differ only the first is named.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let mut changes = self.changes_to_play(old);
        let mut compare =
            |name: &str, describe: &dyn Fn(&Self) -> String| changes.extend(self.change(old, name, describe));

        compare("the title", &describe_title);
        compare("`record`", &describe_record);
        compare("the bots", &|design| format!("{:?}", design.bots));
        compare("the number of rows", &|design| design.rows.len().to_string());

        let mut common_rows = 0..self.rows.len().min(old.rows.len());
        if let Some(row) = common_rows.find(|&row| !self.has_same_row(old, row)) {
            compare(&format!("row {}", row + 1), &|design| describe_row(design, row));
        }

        // These can differ even when the rows are the same, and they decide what the report shows.
        if changes.is_empty() && (self.swept != old.swept || self.is_tournament != old.is_tournament) {
            changes.push("the sweeps or the pairing of the players changed".into());
        }
        changes
    }

    /// Those of [`Self::changes_from`] that give a row with the same labels other games.
    pub fn changes_to_play(&self, old: &Self) -> Vec<String> {
        let mut changes = Vec::new();
        changes.extend(self.change(old, "the kind of experiment", &describe_kind));
        changes.extend(self.change(old, "the seed", &|design| design.seed.0.to_string()));
        changes.extend(self.change(old, "the games per match", &|design| design.size.games_per_unit().to_string()));
        if !self.bots.is_empty() && !old.bots.is_empty() {
            changes.extend(self.change(old, "`retries`", &|design| design.retries.to_string()));
        }
        changes.extend(self.changed_defaults(old));

        for (path, checksum) in &self.inputs {
            if old.inputs.get(path).is_some_and(|old_checksum| old_checksum != checksum) {
                changes.push(format!("the file {path} changed"));
            }
        }
        changes
    }

    /// A clause if more games are to be recorded than `old` has recorded.
    pub fn growth_of_record(&self, old: &Self) -> Option<String> {
        self.change(old, "`record`", &describe_record).filter(|_| self.record.games() > old.record.games())
    }

    fn change(&self, old: &Self, name: &str, describe: &dyn Fn(&Self) -> String) -> Option<String> {
        let before = describe(old);
        let after = describe(self);
        (before != after).then(|| format!("{name} changed from {before} to {after}"))
    }

    /// A clause for each default that differs from `old`. A parameter that only one of them has is no change.
    fn changed_defaults(&self, old: &Self) -> BTreeSet<String> {
        let mut changes = BTreeSet::new();
        for (variants, old_variants) in [(&self.attacks, &old.attacks), (&self.defences, &old.defences)] {
            let mut old_defaults = HashMap::new();
            for variant in old_variants {
                old_defaults.extend(variant.defaults.iter().map(|(key, value)| ((&variant.strategy, key), value)));
            }

            for variant in variants {
                let strategy = &variant.strategy;
                for (key, after) in &variant.defaults {
                    if let Some(before) = old_defaults.get(&(strategy, key)).filter(|&&before| before != after) {
                        changes.insert(format!("the default `{key}` of {strategy} changed from {before} to {after}"));
                    }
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

fn describe_row(design: &Design, row: usize) -> String {
    let player = design.label(row, Side::Player);
    let opponent = design.label(row, Side::Opponent);
    format!("`{player}` against `{opponent}` ({})", design.rules_of(row))
}
