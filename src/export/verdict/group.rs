//! The verdict on a group: rows that differ in one thing.

use itertools::Itertools;

use super::names::Names;
use super::phases::known_differences;
use super::sample_size::{SampleSize, to_halve};
use crate::experiment::Varies;
use crate::export::numbers::{percent, places, plus_minus, rounded_up};
use crate::results::{Group, GroupKind, Measure, RunAnalysis, Shooter, Winner};
use crate::stats::{Estimate, Interval};
use crate::words::{capitalised, with_commas};

/// Which row is the best and by how much, and sentences that say more about that.
struct Finding {
    main: String,
    details: Vec<String>,
}

pub(super) struct GroupVerdict<'a> {
    pub run: &'a RunAnalysis,
    pub group: &'a Group,
    names: Names<'a>,
}

impl<'a> GroupVerdict<'a> {
    pub fn new(run: &'a RunAnalysis, group: &'a Group) -> Self {
        Self { run, group, names: Names::new(run.design(), &group.rows) }
    }

    /// If just one swept parameter is not a number, which of its values is better.
    pub fn about_values(&self) -> Option<String> {
        let mut sentences = self.run.design().swept.iter().filter_map(|factor| self.about_parameter(factor));
        sentences.next().filter(|_| sentences.next().is_none())
    }

    /// Which row is the best, by how much, and what cannot be told from it.
    pub fn in_brief(&self) -> String {
        self.finding().main
    }

    /// [`Self::in_brief`], with the phases in which the leaders differ, and how close they are.
    pub fn in_full(&self) -> String {
        let Finding { main, details } = self.finding();
        [main].into_iter().chain(details).join(" ")
    }

    fn finding(&self) -> Finding {
        let sets = self.run.identical_sets(self.group);
        let Finding { main, details } = match &sets[..] {
            [all] => {
                let main = format!("{} Each has {}.", self.identical(all), self.figure(all[0]));
                Finding { main, details: Vec::new() }
            }
            _ => self.ranking(&sets),
        };
        Finding { main: format!("{}, {main}", capitalised(&self.run.context(self.group))), details }
    }

    /// The name of the row that leads.
    pub fn leader(&self) -> String {
        self.name(self.group.best())
    }

    /// Whether the best row is known to be better than `other`, on the games that both have played.
    fn best_beats(&self, other: usize) -> bool {
        self.run.winner(self.group, self.group.best(), other) == Winner::First
    }

    fn name(&self, row: usize) -> String {
        self.names.of(row)
    }

    /// The number of rows, such as `5` or `5 defences`. Defences are named, since for them more shots are better.
    fn count(&self) -> String {
        with_commas(self.group.rows.len()) + if self.group.varies == Varies::Defence { " defences" } else { "" }
    }

    /// The row's own figure, with its unit.
    fn figure(&self, row: usize) -> String {
        let estimate = self.run.estimate_in(self.group, row);
        match self.run.measure() {
            Measure::Shots => format!("{} shots", plus_minus(estimate)),
            Measure::WinRate => format!("{} of games won", percent(estimate)),
        }
    }

    /// How far `worse` is behind `better`, in shots or percentage points.
    pub fn gap(&self, better: usize, worse: usize) -> Estimate {
        self.run.measure().shown(self.run.gap(self.group, worse, better))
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
    fn closeness(&self, rivals: &[usize]) -> Vec<String> {
        let best = self.group.best();
        let bound = |gap: &Estimate| gap.interval.map_or(0.0, Interval::magnitude);
        let gaps = rivals.iter().map(|&rival| self.gap(best, rival));
        let widest = gaps.max_by(|a, b| bound(a).total_cmp(&bound(b))).unwrap_or(Estimate::without_interval(0.0));
        if bound(&widest) == 0.0 {
            return vec!["Every game must take the same number of shots.".into()];
        }

        let limit = rounded_up(bound(&widest), places(widest));
        let unit = self.run.measure().difference_unit();
        let claim = match rivals {
            [_] => format!("They are known to be within {limit} {unit} of each other."),
            _ => format!("Each is known to be within {limit} {unit} of the leader."),
        };
        let growths = rivals.iter().filter_map(|&rival| self.run.growth_to_halve_gap(self.group, best, rival));
        [claim].into_iter().chain(to_halve(self.run, best, growths.reduce(f64::max))).collect()
    }

    /// Compares the best of the `sets` of identical rows with the others, of which there is at least one.
    fn ranking(&self, sets: &[Vec<usize>]) -> Finding {
        let best = self.group.best();
        let second = sets[1][0];
        let rivals: Vec<usize> =
            sets[1..].iter().flatten().copied().filter(|&row| !self.run.is_beaten(self.group, row)).collect();

        let mut sizes = rivals.iter().map(|&rival| SampleSize::of_comparison(self.run, best, rival));
        let (main, mut details) = match sizes.find(|size| size.is_too_small()) {
            Some(size) => (self.too_few(size), Vec::new()),
            None if rivals.is_empty() => (self.win(&sets[0], second), Vec::new()),
            // The reason why a race stopped says how close its rows are.
            None if matches!(self.group.kind, GroupKind::Race) => (self.tie(&rivals), Vec::new()),
            None => (self.tie(&rivals), self.closeness(&rivals)),
        };
        let names_second = rivals == [second] || (rivals.is_empty() && self.best_beats(second));
        details.extend(self.about_phases(second).filter(|_| names_second));
        details.extend(self.about_identical(sets));
        Finding { main, details }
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

    /// Says that the `winners`, which are identical, are known to be ahead of all other rows.
    fn win(&self, winners: &[usize], second: usize) -> String {
        let best = self.group.best();
        let [name, figure] = [self.name(best), self.figure(best)];
        let [better, superlative] =
            if self.group.varies == Varies::Rules { ["easier", "easiest"] } else { ["better", "best"] };
        let gap = self.gap(best, second);
        if self.group.rows.len() == 2 {
            return format!("{name} is {better}, with {figure}: {}.", self.is_behind(gap, &self.name(second), &name));
        }

        let company = if winners.len() == 1 { "" } else { ", along with the rows identical to it" };
        let mut sentences = format!("{name} is the {superlative} of {}{company}, with {figure}.", self.count());
        // In a race the second may have stopped behind an earlier leader, with too few games to place it.
        if self.best_beats(second) {
            sentences += &format!(" Next, {}.", self.is_behind(gap, &self.names.beside(best, &[second]), "that"));
        }
        sentences
    }

    /// Says that the leader is not known to be ahead of its `rivals`.
    fn tie(&self, rivals: &[usize]) -> String {
        let best = self.group.best();
        let others = self.names.beside(best, rivals);
        let mut sentence =
            format!("{} leads, with {}, but cannot be told apart from {others}", self.name(best), self.figure(best));
        if let [rival] = *rivals {
            sentence += &format!(": they differ by {}", self.with_unit(self.gap(best, rival).abs()));
        }
        sentence + "."
    }

    /// In which phases the attack of `other` is known to differ from the best one.
    fn about_phases(&self, other: usize) -> Option<String> {
        // In a sweep of several parameters, their effects say more.
        if self.group.varies != Varies::Attack || !self.run.sweeps_to_explain().is_empty() {
            return None;
        }
        let best = self.group.best();
        let shooters = |row| self.group.represented_rows(row).into_iter().map(Shooter::player).collect::<Vec<_>>();
        let [own, leader] = [other, best].map(shooters);
        let differences = known_differences(self.run.extra_misses(&own, &leader, self.group.alpha)?)?;

        let mut caveats = Vec::new();
        if self.run.is_adjusted(best) || self.run.is_adjusted(other) {
            caveats.push("luck left in");
        }
        if self.run.has_recounted_phases(best) || self.run.has_recounted_phases(other) {
            caveats.push("recorded games only");
        }
        let caveats = if caveats.is_empty() { String::new() } else { format!(" ({})", caveats.join(", ")) };
        Some(format!("In misses, the runner-up has {differences}{caveats}."))
    }

    /// Names the best of the `sets` that has several rows, and counts the others.
    fn about_identical(&self, sets: &[Vec<usize>]) -> Option<String> {
        let sets: Vec<&Vec<usize>> = sets.iter().filter(|set| set.len() > 1).collect();
        match sets[..] {
            [] => None,
            [set] => Some(self.identical(set)),
            [first, ..] => Some(format!(
                "{} sets of rows are identical, such as {}{}.",
                with_commas(sets.len()),
                self.names.of_set(first),
                self.advice_on_identical(first)
            )),
        }
    }

    fn identical(&self, rows: &[usize]) -> String {
        let advice = self.advice_on_identical(rows);
        format!("{} are identical: every game came out the same{advice}.", self.names.of_set(rows))
    }

    /// Advice to check the bot, if the identical `rows` differ in a parameter of a bot. Otherwise it is empty.
    fn advice_on_identical(&self, rows: &[usize]) -> String {
        let design = self.run.design();
        let variants = design.variants_in(rows[0]).zip(design.variants_in(rows[1]));
        let mut bots = variants.filter(|(a, b)| a.is_bot() && a.strategy == b.strategy);
        let unheeded_key =
            bots.find_map(|(a, b)| a.set.keys().chain(b.set.keys()).find(|key| a.value(key) != b.value(key)));

        unheeded_key.map_or(String::new(), |key| format!(", so check that the bot reads `{key}`"))
    }
}
