//! Groups of rows that differ in one thing only, and so can be compared.

use std::collections::HashMap;

use super::RunAnalysis;
use crate::experiment::{Varies, group_by};
use crate::stats::{Alpha, Samples};

/// In a larger group each row is compared with the best, and not with every other.
const MAX_ROWS_FOR_ALL_PAIRS: usize = 20;

/// Rows with games. Only a field may have fewer than two.
pub(crate) struct Group {
    pub varies: Varies,
    /// The best first.
    pub rows: Vec<usize>,
    /// The level for one pair. The best was picked from the data, so all pairs share alpha.
    pub alpha: Alpha,
    pub kind: GroupKind,
}

pub(crate) enum GroupKind {
    Rows,
    /// Its rows raced each other, and are compared on the games that both have played.
    Race,
    /// Each of its rows stands for a variant's average over all that it met.
    Field(HashMap<usize, Average>),
}

pub(crate) struct Average {
    pub rows: Vec<usize>,
    pub samples: Samples,
}

/// Two rows that are compared.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub row: usize,
    pub other: usize,
}

impl Group {
    /// The groups of each kind, in the order of their first rows.
    pub(super) fn all(run: &RunAnalysis) -> Vec<Self> {
        let design = run.design();
        let raced_by = design.raced_by();
        let mut groups = Vec::new();
        for &varies in Varies::all_in(design.mode()) {
            for mut rows in design.groups(varies) {
                let is_race = raced_by == Some(varies);
                rows.retain(|&row| run.try_estimate(row).is_some());
                run.sort_best_first(&mut rows, varies.sign(design.mode()));
                if is_race {
                    run.stops.sort_by_standing(&mut rows);
                }

                let kind = if is_race { GroupKind::Race } else { GroupKind::Rows };
                groups.push(Self { varies, alpha: run.alpha.shared_by_pairs(rows.len()), rows, kind });
            }
        }
        groups.retain(|group| group.rows.len() > 1);
        groups
    }

    /// For each set of rules, the attacks over all defences and the defences over all attacks, or the players over
    /// all opponents. A tournament has ratings instead.
    pub(super) fn fields(run: &RunAnalysis) -> Vec<Self> {
        let design = run.design();
        if design.is_tournament {
            return Vec::new();
        }

        let rule_sets = group_by(run.qualified(), |&row| design.rows[row].rules);
        let mut fields = Vec::new();
        for &varies in Varies::all_in(design.mode()).iter().filter(|&&varies| varies != Varies::Rules) {
            fields.extend(rule_sets.iter().filter_map(|rows| Self::field(run, varies, rows.clone())));
        }
        fields
    }

    /// None unless each variant in `rows` has games against two or more others.
    fn field(run: &RunAnalysis, varies: Varies, rows: Vec<usize>) -> Option<Self> {
        let design = run.design();
        let variant_of = |&row: &usize| {
            let player = design.rows[row].player;
            (
                Some(player.attack).filter(|_| varies != Varies::Defence),
                Some(player.defence).filter(|_| varies != Varies::Attack),
            )
        };

        let mut first_rows = Vec::new();
        let mut averages = HashMap::new();
        for rows in group_by(rows, variant_of) {
            if rows.len() < 2 {
                return None;
            }
            let samples: Vec<&Samples> = rows.iter().map(|&row| run.samples(row)).collect::<Option<_>>()?;
            first_rows.push(rows[0]);
            averages.insert(rows[0], Average { samples: Samples::average(&samples), rows });
        }

        let cost = |row: &usize| -varies.sign(design.mode()) * averages[row].samples.mean();
        first_rows.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let alpha = run.alpha.shared_by_pairs(first_rows.len());
        Some(Self { varies, rows: first_rows, alpha, kind: GroupKind::Field(averages) })
    }

    pub fn best(&self) -> usize {
        self.rows[0]
    }

    pub fn is_field(&self) -> bool {
        matches!(self.kind, GroupKind::Field(_))
    }

    /// What `row` stands for, if this is a field.
    pub fn average(&self, row: usize) -> Option<&Average> {
        match &self.kind {
            GroupKind::Field(averages) => averages.get(&row),
            GroupKind::Rows | GroupKind::Race => None,
        }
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
