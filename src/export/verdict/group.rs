//! The verdict on a group: rows that differ in one thing.

use super::sample_size::{SampleSize, to_halve};
use crate::export::numbers::{fixed, percent, places, plus_minus};
use crate::results::{Group, Measure, RunAnalysis, Varies};
use crate::stats::{Estimate, Interval};
use crate::words::{capitalised, count_of, listed, with_commas};

pub(super) struct GroupVerdict<'a> {
    pub run: &'a RunAnalysis,
    pub group: &'a Group,
}

impl GroupVerdict<'_> {
    /// [`Self::overall`], and for each swept parameter that is not a number, which of its values is better.
    pub fn in_depth(&self) -> Vec<String> {
        let mut sentences: Vec<String> =
            self.run.design().swept.iter().filter_map(|factor| self.about_parameter(factor)).collect();

        // A single such parameter is what the experiment asks about, so it goes first.
        let position = if sentences.len() == 1 { 1 } else { 0 };
        sentences.insert(position, self.overall());
        sentences
    }

    /// Which row is the best, and how sure that is.
    pub fn overall(&self) -> String {
        let sets = self.run.identical_sets(self.group);
        let finding = match &sets[..] {
            [all] => format!("{} Each has {}.", self.identical(all), self.figure(all[0])),
            _ => [self.ranking(&sets)].into_iter().chain(self.about_identical(&sets)).collect::<Vec<_>>().join(" "),
        };
        format!("{}, {finding}", capitalised(&self.run.context(self.group)))
    }

    fn name(&self, row: usize) -> String {
        self.run.name(self.group, row)
    }

    fn names(&self, rows: &[usize]) -> String {
        listed(rows.iter().map(|&row| self.name(row)))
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
    pub fn gap(&self, better: usize, worse: usize) -> Estimate {
        let difference = self.run.difference(self.group, better, worse).estimate;
        self.run.measure().shown(difference.scaled(difference.value.signum()))
    }

    /// Such as `0.9 ± 0.1 shots`.
    pub fn with_unit(&self, gap: Estimate) -> String {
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

    /// How close the `rivals` of the best row are known to be, and what would narrow that.
    fn closeness(&self, rivals: &[usize]) -> String {
        let best = self.group.best();
        let bound = |gap: &Estimate| gap.interval.map_or(0.0, Interval::magnitude);
        let gaps = rivals.iter().map(|&rival| self.gap(best, rival));
        let widest = gaps.max_by(|a, b| bound(a).total_cmp(&bound(b))).unwrap_or(Estimate::without_interval(0.0));
        if bound(&widest) == 0.0 {
            return "Every game must take the same number of shots.".into();
        }

        // A bound is rounded up, so that it still holds.
        let scale = 10f64.powi(places(widest) as i32);
        let limit = fixed((bound(&widest) * scale).ceil() / scale, places(widest));
        let unit = self.run.measure().difference_unit();
        let claim = match rivals {
            [_] => format!("They are known to be within {limit} {unit} of each other."),
            _ => format!("Each is known to be within {limit} {unit} of the leader."),
        };
        format!("{claim} {}", to_halve(self.run, best))
    }

    /// Compares the first rows of the `sets` of identical ones, of which there are two or more.
    fn ranking(&self, sets: &[Vec<usize>]) -> String {
        let best = self.group.best();
        let others: Vec<usize> = sets[1..].iter().map(|set| set[0]).collect();
        let rivals: Vec<usize> = others.iter().copied().filter(|&row| !self.gap(best, row).excludes(0.0)).collect();

        let mut sizes = rivals.iter().map(|&rival| SampleSize::of_comparison(self.run, best, rival));
        if let Some(size) = sizes.find(|size| size.is_too_small()) {
            return self.too_few(size);
        }
        match (self.group.rows.len(), rivals.is_empty()) {
            (2, true) => self.better_of_two(others[0]),
            (2, false) => self.tie_of_two(others[0]),
            (_, true) => self.best_of_many(&sets[0], others[0]),
            (_, false) => self.tie_of_many(&rivals),
        }
    }

    fn too_few(&self, size: SampleSize) -> String {
        let best = self.group.best();
        let question = match self.group.rows[..] {
            [_, other] => format!("to compare {} with {}", self.name(best), self.name(other)),
            _ => format!("to tell which of {} is the best", with_commas(self.group.rows.len())),
        };
        format!(
            "{} {question}; play more. So far {} leads, with {}.",
            size.too_few(),
            self.name(best),
            self.figure(best)
        )
    }

    fn better_of_two(&self, other: usize) -> String {
        let best = self.group.best();
        let name = self.name(best);
        let better = if self.group.varies == Varies::Rules { "easier" } else { "better" };
        let behind = self.is_behind(self.gap(best, other), &self.name(other), &name);

        let mut finding = format!("{name} is {better}, with {}: {behind}.", self.figure(best));
        if let Some(win_rate) = self.run.head_to_head(self.group, best, other) {
            let terms = match self.group.varies {
                Varies::Defence => "both sides used that attack",
                _ => "both sides placed their ships that way",
            };
            let has_adjusted = self.run.is_adjusted(best) || self.run.is_adjusted(other);
            let basis = if has_adjusted { ", with the luck left in" } else { "" };
            finding += &format!(" If {terms} and neither learned, it would win {} of duels{basis}.", percent(win_rate));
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
            self.closeness(&[other])
        )
    }

    /// `winners` are identical, and known to be ahead of all other rows.
    fn best_of_many(&self, winners: &[usize], second: usize) -> String {
        let best = self.group.best();
        format!(
            "{} is the {} of {}{}, with {}. Next, {}.",
            self.name(best),
            if self.group.varies == Varies::Rules { "easiest" } else { "best" },
            with_commas(self.group.rows.len()),
            if winners.len() == 1 { "" } else { ", along with the rows identical to it" },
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
            self.names(rivals),
            self.closeness(rivals)
        )
    }

    /// Names the best of the `sets` that has several rows, and counts the others.
    fn about_identical(&self, sets: &[Vec<usize>]) -> Option<String> {
        let mut sets = sets.iter().filter(|set| set.len() > 1);
        let first = self.identical(sets.next()?);
        Some(match sets.count() {
            0 => first,
            others => format!("{first} The same goes for {} of rows.", count_of(others as u64, "more set")),
        })
    }

    fn identical(&self, rows: &[usize]) -> String {
        let design = self.run.design();
        let variants = design.variants_in(rows[0]).zip(design.variants_in(rows[1]));
        let mut bots = variants.filter(|(a, b)| a.outside && a.strategy == b.strategy);
        let unheeded_key =
            bots.find_map(|(a, b)| a.set.keys().chain(b.set.keys()).find(|key| a.value(key) != b.value(key)));

        let advice = unheeded_key.map_or(String::new(), |key| format!(", so check that the bot reads `{key}`"));
        format!("{} are identical: every game came out the same{advice}.", self.names(rows))
    }
}
