//! The verdict on rows that differ in one thing.

use super::{capitalised, listed, to_halve};
use crate::experiment::Factor;
use crate::export::Analysis;
use crate::export::analysis::{Group, Varies};
use crate::export::numbers::{fixed, percent, places, plus_minus};
use crate::input::with_commas;
use crate::stats::Estimate;

struct Judge<'a> {
    analysis: &'a Analysis<'a>,
    group: &'a Group,
}

/// With `in_depth`, it also compares the values of each swept word.
pub(super) fn sentences(analysis: &Analysis, group: &Group, in_depth: bool) -> Vec<String> {
    let judge = Judge { analysis, group };
    let by_word: Vec<String> =
        analysis.design.swept.iter().filter(|_| in_depth).filter_map(|factor| judge.by_word(factor)).collect();
    // A single swept word is what the experiment asks about, so it goes first.
    let position = usize::from(by_word.len() == 1);
    let mut sentences = by_word;
    sentences.insert(position, judge.overall());
    sentences
}

impl Judge<'_> {
    fn name(&self, row: usize) -> String {
        self.analysis.name(self.group.varies, row)
    }

    fn is_match(&self) -> bool {
        self.analysis.design.is_match()
    }

    /// How far `worse` is behind `better`, in the unit of [`Self::unit`].
    fn gap(&self, better: usize, worse: usize) -> Estimate {
        let difference = self.analysis.difference(better, worse, self.group.risk).estimate;
        difference.mapped(0.0, difference.value.signum() * if self.is_match() { 100.0 } else { 1.0 })
    }

    fn unit(&self) -> &'static str {
        if self.is_match() { "percentage points" } else { "shots" }
    }

    /// The row's own figure.
    fn score(&self, row: usize) -> String {
        let estimate = self.analysis.estimate(row);
        if self.is_match() {
            format!("{} of games won", percent(estimate))
        } else {
            format!("{} shots", plus_minus(estimate))
        }
    }

    /// `B needs 0.9 ± 0.1 more shots than A`.
    fn lag(&self, gap: Estimate, worse: &str, better: &str) -> String {
        match (self.is_match(), self.group.varies) {
            (true, _) => format!("{worse} wins {} percentage points less than {better}", plus_minus(gap)),
            (false, Varies::Defence) => format!("{worse} is sunk {} shots sooner than {better}", plus_minus(gap)),
            (false, _) => format!("{worse} needs {} more shots than {better}", plus_minus(gap)),
        }
    }

    /// How close the rivals of `best` are known to be, and what would narrow that.
    fn closeness(&self, best: usize, rivals: &[usize]) -> String {
        let gaps = rivals.iter().map(|&rival| self.gap(best, rival)).filter(|gap| gap.interval.is_some());
        let reach = |gap: &Estimate| gap.ends()[1].max(-gap.ends()[0]);
        match gaps.max_by(|a, b| reach(a).total_cmp(&reach(b))) {
            Some(gap) if reach(&gap) == 0.0 => "Every game took the same number of shots.".into(),
            Some(gap) => {
                let within = fixed(reach(&gap), places(gap));
                format!(
                    "They are known to be within {within} {} of each other. {}",
                    self.unit(),
                    to_halve(self.analysis, best)
                )
            }
            None => format!("One {} gives no interval; play more.", if self.is_match() { "match" } else { "game" }),
        }
    }

    fn overall(&self) -> String {
        let (context, rows) = (capitalised(&self.analysis.context(self.group)), &self.group.rows);
        let (best, second, name) = (rows[0], rows[1], self.name(rows[0]));
        let rivals: Vec<usize> = rows[1..].iter().copied().filter(|&row| !self.gap(best, row).excludes(0.0)).collect();
        let (lag, score) = (self.lag(self.gap(best, second), &self.name(second), &name), self.score(best));
        let count = with_commas(rows.len());
        match (rows.len(), rivals.len()) {
            (2, 0) => {
                let duel = self.analysis.win_rate(self.group.varies, best, second);
                let duel = duel.map_or(String::new(), |share| {
                    format!(" Head to head, the better wins {} of games.", percent(share))
                });
                let better = if self.group.varies == Varies::Rules { "easier" } else { "better" };
                format!("{context}, {name} is {better}, with {score}: {lag}.{duel}")
            }
            (_, 0) => {
                let best = if self.group.varies == Varies::Rules { "easiest" } else { "best" };
                format!(
                    "{context}, {name} is the {best} of {count}, with {score}. Next, {}.",
                    self.lag(self.gap(rows[0], second), &self.name(second), "that")
                )
            }
            (2, _) => {
                let gap = format!("{} {}", plus_minus(self.gap(best, second)), self.unit());
                format!(
                    "{context}, {name} and {} cannot be told apart: they differ by {gap}. {}",
                    self.name(second),
                    self.closeness(best, &rivals)
                )
            }
            _ => format!(
                "{context}, none of {count} is known to be the best. {name} leads, with {score}, but cannot be told apart from {}. {}",
                listed(rivals.iter().map(|&row| self.name(row))),
                self.closeness(best, &rivals)
            ),
        }
    }

    /// The two best values of a swept word, each with the other parameters at their best for it.
    fn by_word(&self, factor: &Factor) -> Option<String> {
        let (design, key) = (self.analysis.design, factor.key());
        let is_set = |&row: &usize| {
            !factor.is_opponents() && design.owner(row, factor).is_some_and(|variant| variant.set.contains_key(key))
        };
        let valued: Vec<(usize, String)> = self
            .group
            .rows
            .iter()
            .copied()
            .filter(is_set)
            .filter_map(|row| Some((row, design.value(row, factor)?)))
            .collect();
        let (best, winner) = valued.first()?;
        let (second, loser) = valued.iter().find(|(_, value)| value != winner)?;
        let repeats = valued.iter().filter(|(_, value)| value == winner).count() > 1;
        if !repeats || valued.iter().any(|(_, value)| value.parse::<f64>().is_ok()) {
            return None;
        }
        let (gap, terms) = (
            self.gap(*best, *second),
            format!("With the other parameters at their best for each (rows {} and {})", best + 1, second + 1),
        );
        Some(if gap.excludes(0.0) {
            format!(
                "{key}={winner} is better than {loser}. {terms}, {}.",
                self.lag(gap, &format!("{key}={loser}"), winner)
            )
        } else {
            format!(
                "{key}={winner} and {loser} cannot be told apart. {terms}, they differ by {} {}. {}",
                plus_minus(gap),
                self.unit(),
                self.closeness(*best, &[*second])
            )
        })
    }
}
