//! Groups of rows that differ in one thing only, and so can be compared.

use std::collections::HashMap;

use itertools::Itertools;

use super::row::{RowResult, best_first};
use super::stopping::Stops;
use crate::experiment::{Design, Varies, group_by};
use crate::stats::{Alpha, Samples};

/// In a larger group each row is compared with the best, and not with every other.
const MAX_ROWS_FOR_ALL_PAIRS: usize = 20;

/// Rows that have games, and are not suspect. There are at least two, except in a group over all opponents.
pub(crate) struct Group {
    pub varies: Varies,
    /// The best first.
    pub rows: Vec<usize>,
    /// The significance level for one pair. The best row was picked from the data, so all pairs share the run's level.
    pub alpha: Alpha,
    pub kind: GroupKind,
}

pub(crate) enum GroupKind {
    Rows,
    /// Its rows raced each other, and are compared on the games that both have played.
    Race,
    /// Each of its rows is the first of one variant, and stands for that variant's average over all opponents.
    AllOpponents(HashMap<usize, Average>),
}

pub(crate) struct Average {
    pub rows: Vec<usize>,
    pub samples: Samples,
}

impl Group {
    /// The groups of each kind, in the order of their first rows.
    pub(super) fn all(design: &Design, results: &[RowResult], stops: &Stops) -> Vec<Self> {
        let raced_by = design.raced_by();
        let mut groups = Vec::new();
        for &varies in Varies::all_in(design.mode()) {
            for rows in design.groups(varies) {
                let is_race = raced_by == Some(varies);
                let mut rows = best_first(results, rows, varies.sign(design.mode()));
                rows.retain(|&row| !results[row].is_suspect());
                if is_race {
                    stops.sort_by_standing(&mut rows);
                }

                let kind = if is_race { GroupKind::Race } else { GroupKind::Rows };
                groups.push(Self { varies, alpha: stops.alpha.shared_by_pairs(rows.len()), rows, kind });
            }
        }
        groups.retain(|group| group.rows.len() > 1);
        groups
    }

    /// For each set of rules, the attacks over all defences and the defences over all attacks, or the players over
    /// all opponents. A tournament has ratings instead.
    pub(super) fn over_all_opponents(design: &Design, results: &[RowResult], stops: &Stops) -> Vec<Self> {
        if design.is_tournament {
            return Vec::new();
        }

        let qualified = (0..results.len()).filter(|&row| !stops.is_disqualified(row));
        let rule_sets = group_by(qualified, |&row| design.rows[row].rules);
        let mut groups = Vec::new();
        for &varies in Varies::all_in(design.mode()).iter().filter(|&&varies| varies != Varies::Rules) {
            groups
                .extend(rule_sets.iter().filter_map(|rows| Self::averaged(design, results, varies, rows, stops.alpha)));
        }
        groups
    }

    /// None unless each variant in `rows` has games against two or more others.
    fn averaged(design: &Design, results: &[RowResult], varies: Varies, rows: &[usize], alpha: Alpha) -> Option<Self> {
        let variant_of = |&row: &usize| {
            let player = design.rows[row].player;
            (
                Some(player.attack).filter(|_| varies != Varies::Defence),
                Some(player.defence).filter(|_| varies != Varies::Attack),
            )
        };

        let mut variants = group_by(rows.iter().copied(), variant_of);
        if varies == Varies::Attack {
            variants.retain(|rows| rows.iter().all(|&row| !results[row].is_suspect()));
        }

        let mut first_rows = Vec::new();
        let mut averages = HashMap::new();
        for rows in variants {
            if rows.len() < 2 {
                return None;
            }
            let samples: Vec<&Samples> =
                rows.iter().map(|&row| results[row].samples.as_ref()).collect::<Option<_>>()?;
            first_rows.push(rows[0]);
            averages.insert(rows[0], Average { samples: Samples::average(&samples), rows });
        }

        let cost = |row: &usize| -varies.sign(design.mode()) * averages[row].samples.mean();
        first_rows.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let alpha = alpha.shared_by_pairs(first_rows.len());
        (!first_rows.is_empty()).then_some(Self {
            varies,
            rows: first_rows,
            alpha,
            kind: GroupKind::AllOpponents(averages),
        })
    }

    pub fn best(&self) -> usize {
        self.rows[0]
    }

    pub fn is_over_all_opponents(&self) -> bool {
        matches!(self.kind, GroupKind::AllOpponents(_))
    }

    /// The average that `row` stands for. None unless this group is over all opponents.
    pub fn average(&self, row: usize) -> Option<&Average> {
        match &self.kind {
            GroupKind::AllOpponents(averages) => averages.get(&row),
            GroupKind::Rows | GroupKind::Race => None,
        }
    }

    /// The rows that `row` stands for: those of its average, or else itself.
    pub fn represented_rows(&self, row: usize) -> Vec<usize> {
        self.average(row).map_or(vec![row], |average| average.rows.clone())
    }

    /// The pairs of rows that comparisons.csv lists.
    pub(super) fn pairs(&self) -> Vec<(usize, usize)> {
        let mut rows = self.rows.clone();
        rows.sort_unstable();

        if rows.len() > MAX_ROWS_FOR_ALL_PAIRS {
            rows.retain(|&row| row != self.best());
            return rows.into_iter().map(|row| (row, self.best())).collect();
        }
        rows.into_iter().tuple_combinations().collect()
    }
}
