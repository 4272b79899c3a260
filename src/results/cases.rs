//! Choosing a few of a run's rows, so that every opponent and every set of rules has its share.
//!
//! A *case* is one opponent or defence under one set of rules. The rows of the easiest case would fill a ranking.

use itertools::Itertools;

use super::{Group, RunAnalysis};
use crate::experiment::{Lineup, group_by};
use crate::game::{Mode, Side};
use crate::words::{count_of, with_commas};

/// The first item of each of `lists`, then the second of each, and so on.
pub(crate) fn interleaved<T>(lists: Vec<Vec<T>>) -> impl Iterator<Item = T> {
    let items = lists.into_iter().flat_map(|list| list.into_iter().enumerate());
    items.sorted_by_key(|&(place, _)| place).map(|(_, item)| item)
}

impl RunAnalysis {
    /// What tells the case of `row` from the others: its rules, and its opponent or its defence.
    pub fn case_of(&self, row: usize) -> (usize, Option<Lineup>, Option<usize>) {
        let design = self.design();
        let row = design.rows[row];
        let defence = (!design.is_match() && design.attacks.len() > 1).then_some(row.player.defence);
        (row.rules, row.opponent.filter(|_| !design.is_tournament), defence)
    }

    /// Such as `Against uniform with sunk=flag`.
    pub fn case_name(&self, row: usize) -> String {
        let (rules, opponent, defence) = self.case_of(row);
        if opponent.is_none() && defence.is_none() {
            return self.rule_names[rules].clone();
        }
        format!("Against {}{}", self.design().name(row, Side::Opponent), self.with_rules(rules))
    }

    /// The rows of each case, the best first. The cases are in the order of their best rows.
    pub fn cases(&self) -> Vec<Vec<usize>> {
        group_by(self.ranking.iter().copied(), |&row| self.case_of(row))
    }

    /// The ranking for a chart that follows a few strategies through all cases: first the row of the strategy that is
    /// best over all opponents, then the best of each case, and so on.
    pub fn leaders_first(&self) -> Vec<usize> {
        let overall = self.over_all_opponents.first().map(Group::best);
        overall.into_iter().chain(interleaved(self.cases())).unique().collect()
    }

    /// The whole ranking if it has at most `count` rows. Otherwise that many: the best of each case, case by case.
    pub fn best_rows(&self, count: usize) -> Vec<usize> {
        if self.ranking.len() <= count {
            return self.ranking.clone();
        }
        group_by(interleaved(self.cases()).take(count), |&row| self.case_of(row)).concat()
    }

    /// Such as `the best 10 of 100 rows, opponent by opponent`, for these [`Self::best_rows`].
    pub fn about_best_rows(&self, rows: &[usize]) -> String {
        let best = format!("the best {} of {} rows", with_commas(rows.len()), with_commas(self.ranking.len()));
        let [shown, all] = [rows, &self.ranking].map(|rows| rows.iter().unique_by(|&&row| self.case_of(row)).count());
        let case = match (self.design().rules.len(), self.design().mode()) {
            (1, Mode::Match) => "opponent",
            (1, Mode::Solo) => "defence",
            _ => "case",
        };
        if all == 1 || all == self.ranking.len() {
            best
        } else if shown == all {
            format!("{best}, {case} by {case}")
        } else {
            format!("{best}, one for each of {} of the {}", with_commas(shown), count_of(all as u64, case))
        }
    }
}
