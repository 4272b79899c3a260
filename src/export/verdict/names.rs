//! Naming the rows of a group in few words: by what differs between them, and by nothing else.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use crate::experiment::Design;
use crate::input::as_number;
use crate::results::labels::row_names;
use crate::words::{count_of, listed, with_commas};

/// Names that take more characters than this are replaced by a description.
const MAX_LIST_LENGTH: usize = 70;

pub(super) struct Names<'a> {
    design: &'a Design,
    by_row: HashMap<usize, String>,
}

impl<'a> Names<'a> {
    pub fn new(design: &'a Design, rows: &[usize]) -> Self {
        // Without the spaces a name is one word, in a sentence that has commas of its own.
        let names = row_names(design, rows).into_iter().map(|name| name.replace(", ", ","));
        Self { design, by_row: rows.iter().copied().zip(names).collect() }
    }

    pub fn of(&self, row: usize) -> String {
        self.by_row[&row].clone()
    }

    /// Names `rows` in a sentence that has named the `leader`.
    pub fn beside(&self, leader: usize, rows: &[usize]) -> String {
        let changes: Option<Vec<Vec<ChangedSetting>>> = rows.iter().map(|&row| self.changes(leader, row)).collect();
        let settings_of_leader = self.of(leader).matches('=').count();

        if let Some(changes) = changes.filter(|changes| changes.iter().all(|own| own.len() < settings_of_leader)) {
            let settings = |own: &Vec<ChangedSetting>| own.iter().map(|change| change.setting.as_str()).join(",");
            let list = changes.iter().map(settings).join(" or ");
            if rows.len() == 1 || list.len() <= MAX_LIST_LENGTH {
                return format!("the same with {list}");
            }
        }

        let list = self.list(rows);
        if rows.len() == 1 || list.len() <= MAX_LIST_LENGTH {
            return list;
        }
        let others = count_of(rows.len() as u64, "other");
        match self.values_in(leader, rows) {
            Some(values) => format!("{others} ({values})"),
            None => format!("{others}, of which {} is the closest", self.of(rows[0])),
        }
    }

    /// The values that `rows` have where they differ from `base`, such as `reach 1 and 2; start 5`.
    fn values_in(&self, base: usize, rows: &[usize]) -> Option<String> {
        let changes: Vec<Vec<ChangedSetting>> =
            rows.iter().map(|&row| self.changes(base, row)).collect::<Option<_>>()?;
        let values_of = |(place, key): (usize, &str)| {
            let values = rows.iter().filter_map(|&row| self.design.variants_in(row).nth(place)?.effective_value(key));
            let position = |value: &str| as_number(value).unwrap_or(f64::INFINITY);
            let values = values.unique().sorted_by(|a, b| position(a).total_cmp(&position(b)));
            format!("{key} {}", listed(values.map(String::from)))
        };
        let keys: BTreeSet<_> = changes.iter().flatten().map(|change| (change.place, change.key.as_str())).collect();
        Some(keys.into_iter().map(values_of).join("; "))
    }

    /// Names two or more `rows` as the subject of a sentence.
    pub fn of_set(&self, rows: &[usize]) -> String {
        let list = self.list(rows);
        let changes: Option<Vec<Vec<ChangedSetting>>> = rows.iter().map(|&row| self.changes(rows[0], row)).collect();
        match changes.as_deref().map(keys_of) {
            _ if list.len() <= MAX_LIST_LENGTH => list,
            Some(keys) => format!("{} rows that differ only in {}", with_commas(rows.len()), listed(keys)),
            None => format!("rows {}", listed(rows.iter().map(|row| (row + 1).to_string()))),
        }
    }

    fn list(&self, rows: &[usize]) -> String {
        listed(rows.iter().map(|&row| self.of(row)))
    }

    /// The parameters in which `row` differs from `base`. None if they differ in more, or if a value is not known.
    fn changes(&self, base: usize, row: usize) -> Option<Vec<ChangedSetting>> {
        let design = self.design;
        let mut changes = Vec::new();
        for (place, (variant, base_variant)) in design.variants_in(row).zip(design.variants_in(base)).enumerate() {
            if variant.strategy != base_variant.strategy || design.rows[row].rules != design.rows[base].rules {
                return None;
            }
            let keys: BTreeSet<&String> = variant.set.keys().chain(base_variant.set.keys()).collect();
            for key in keys {
                let value = variant.value(key)?;
                if !variant.is_switched_off(key) && Some(value) != base_variant.effective_value(key) {
                    changes.push(ChangedSetting { place, key: key.clone(), setting: variant.setting(key) });
                }
            }
        }
        // A bot that has both roles is in the row twice.
        Some(changes.into_iter().unique_by(|change| change.setting.clone()).collect())
    }
}

struct ChangedSetting {
    /// The place of its strategy among [`Design::variants_in`].
    place: usize,
    key: String,
    /// `key=value`.
    setting: String,
}

fn keys_of(changes: &[Vec<ChangedSetting>]) -> BTreeSet<String> {
    changes.iter().flatten().map(|change| change.key.clone()).collect()
}
