//! The verdict on a group: rows that differ in one thing.

use super::to_halve;
use crate::experiment::Factor;
use crate::export::numbers::{fixed, percent, places, plus_minus};
use crate::results::{Group, Measure, RunAnalysis, Varies};
use crate::stats::{Estimate, Interval};
use crate::words::{capitalised, listed, with_commas};

/// Which row of `group` is the best, and how sure that is.
pub(super) fn overall(run: &RunAnalysis, group: &Group) -> String {
    GroupVerdict { run, group }.overall()
}

/// [`overall`], and for each swept parameter that is not a number, which of its values is better.
pub(super) fn in_depth(run: &RunAnalysis, group: &Group) -> Vec<String> {
    let verdict = GroupVerdict { run, group };
    let mut sentences: Vec<String> = run.design().swept.iter().filter_map(|factor| verdict.by_value(factor)).collect();

    // A single such parameter is what the experiment asks about, so it goes first.
    let position = if sentences.len() == 1 { 1 } else { 0 };
    sentences.insert(position, verdict.overall());
    sentences
}

struct GroupVerdict<'a> {
    run: &'a RunAnalysis,
    group: &'a Group,
}

/// A row, and the value that it gives a parameter.
struct Setting {
    row: usize,
    value: String,
}

impl GroupVerdict<'_> {
    fn name(&self, row: usize) -> String {
        self.run.name(self.group, row)
    }

    /// The row's own figure, with its unit.
    fn figure(&self, row: usize) -> String {
        let estimate = self.run.estimate(row);
        match self.run.measure() {
            Measure::Shots => format!("{} shots", plus_minus(estimate)),
            Measure::WinRate => format!("{} of games won", percent(estimate)),
        }
    }

    /// How far `worse` is behind `better`, as a positive number of shots or percentage points.
    fn gap(&self, better: usize, worse: usize) -> Estimate {
        let difference = self.run.difference(self.group, better, worse).estimate;
        self.run.measure().shown(difference.scaled(difference.value.signum()))
    }

    /// Such as `0.9 ± 0.1 shots`.
    fn with_unit(&self, gap: Estimate) -> String {
        format!("{} {}", plus_minus(gap), self.run.measure().difference_unit())
    }

    /// Such as `B needs 0.9 ± 0.1 more shots than A`.
    fn is_behind(&self, gap: Estimate, worse: &str, better: &str) -> String {
        let gap = plus_minus(gap);
        match (self.run.measure(), self.group.varies) {
            (Measure::WinRate, _) => format!("{worse} wins {gap} percentage points less than {better}"),
            (Measure::Shots, Varies::Defence) => format!("{worse} is sunk {gap} shots sooner than {better}"),
            (Measure::Shots, _) => format!("{worse} needs {gap} more shots than {better}"),
        }
    }

    /// How close the `rivals` of `best` are known to be, and what would narrow that.
    fn closeness(&self, best: usize, rivals: &[usize]) -> String {
        let measure = self.run.measure();
        let bound = |gap: &Estimate| gap.interval.map_or(0.0, Interval::magnitude);
        let gaps = rivals.iter().map(|&rival| self.gap(best, rival)).filter(|gap| gap.interval.is_some());
        let Some(widest) = gaps.max_by(|a, b| bound(a).total_cmp(&bound(b))) else {
            return format!("One {} gives no interval; play more.", measure.sample_unit());
        };
        if bound(&widest) == 0.0 {
            return "Every game took the same number of shots.".into();
        }

        format!(
            "They are known to be within {} {} of each other. {}",
            fixed(bound(&widest), places(widest)),
            measure.difference_unit(),
            to_halve(self.run, best)
        )
    }

    fn overall(&self) -> String {
        let best = self.group.best();
        let others = &self.group.rows[1..];
        let rivals: Vec<usize> = others.iter().copied().filter(|&row| !self.gap(best, row).excludes(0.0)).collect();

        let finding = match (others, rivals.is_empty()) {
            (&[other], true) => self.better_of_two(other),
            (&[other], false) => self.tie_of_two(other),
            (_, true) => self.best_of_many(),
            (_, false) => self.tie_of_many(&rivals),
        };
        format!("{}, {finding}", capitalised(&self.run.context(self.group)))
    }

    fn better_of_two(&self, other: usize) -> String {
        let best = self.group.best();
        let name = self.name(best);
        let better = if self.group.varies == Varies::Rules { "easier" } else { "better" };
        let behind = self.is_behind(self.gap(best, other), &self.name(other), &name);

        let mut finding = format!("{name} is {better}, with {}: {behind}.", self.figure(best));
        if let Some(win_rate) = self.run.head_to_head(self.group, best, other) {
            finding += &format!(" Head to head, the better wins {} of games.", percent(win_rate));
        }
        finding
    }

    fn tie_of_two(&self, other: usize) -> String {
        let best = self.group.best();
        format!(
            "{} and {} cannot be told apart: they differ by {}. {}",
            self.name(best),
            self.name(other),
            self.with_unit(self.gap(best, other)),
            self.closeness(best, &[other])
        )
    }

    fn best_of_many(&self) -> String {
        let best = self.group.best();
        let second = self.group.rows[1];
        format!(
            "{} is the {} of {}, with {}. Next, {}.",
            self.name(best),
            if self.group.varies == Varies::Rules { "easiest" } else { "best" },
            with_commas(self.group.rows.len()),
            self.figure(best),
            self.is_behind(self.gap(best, second), &self.name(second), "that")
        )
    }

    fn tie_of_many(&self, rivals: &[usize]) -> String {
        let best = self.group.best();
        format!(
            "none of {} is known to be the best. {} leads, with {}, but cannot be told apart from {}. {}",
            with_commas(self.group.rows.len()),
            self.name(best),
            self.figure(best),
            listed(rivals.iter().map(|&row| self.name(row))),
            self.closeness(best, rivals)
        )
    }

    /// The rows in which the player sets `factor`, the best first.
    fn settings(&self, factor: &Factor) -> Vec<Setting> {
        if factor.belongs_to_opponent() {
            return Vec::new();
        }
        let setting = |&row: &usize| {
            let value = self.run.design().variant_of(row, factor)?.set.get(factor.key())?;
            Some(Setting { row, value: value.clone() })
        };
        self.group.rows.iter().filter_map(setting).collect()
    }

    /// Compares the two best values of `factor`, each in its best row. None if the values are
    /// numbers, or if the best value has only one row, so that the overall verdict says it all.
    fn by_value(&self, factor: &Factor) -> Option<String> {
        let settings = self.settings(factor);
        let best = settings.first()?;
        let second = settings.iter().find(|setting| setting.value != best.value)?;
        let rows_with_best = settings.iter().filter(|setting| setting.value == best.value).count();
        let has_number = settings.iter().any(|setting| setting.value.parse::<f64>().is_ok());
        if rows_with_best < 2 || has_number {
            return None;
        }

        let key = factor.key();
        let winner = &best.value;
        let loser = &second.value;
        let gap = self.gap(best.row, second.row);
        let terms =
            format!("With the other parameters at their best for each (rows {} and {})", best.row + 1, second.row + 1);
        if gap.excludes(0.0) {
            let behind = self.is_behind(gap, &format!("{key}={loser}"), winner);
            return Some(format!("{key}={winner} is better than {loser}. {terms}, {behind}."));
        }
        Some(format!(
            "{key}={winner} and {loser} cannot be told apart. {terms}, they differ by {}. {}",
            self.with_unit(gap),
            self.closeness(best.row, &[second.row])
        ))
    }
}
