//! The results of a run of solo games or of matches.

use std::collections::HashMap;
use std::time::Duration;

use polars::frame::DataFrame;

use super::labels::rule_set_names;
use super::row::{RowResult, RowStatus};
use super::{Group, Header, League, MatchFigures, Measure, SoloFigures, Varies, Warnings, tables};
use crate::error::Result;
use crate::experiment::Design;
use crate::schedule::{Decision, UntilSure};
use crate::simulate::{Batches, ShotTally, Tally};
use crate::stats::{self, Alpha, Difference, Estimate, Histogram, Samples, SoloGames, Unadjusted};
use crate::store::{Manifest, RunData};
use crate::words::{count_of, listed};

pub(crate) struct RunAnalysis {
    pub header: Header,
    pub(super) data: RunData,
    /// The level of one row's interval.
    pub alpha: Alpha,
    rows: Vec<RowResult>,
    pub kind: RunKind,
    /// For each set of rules, what tells it from the others. It is empty where there is only one.
    pub rule_names: Vec<String>,
    pub summary: DataFrame,
    /// The rows that have games, the best first.
    pub ranking: Vec<usize>,
    pub groups: Vec<Group>,
}

/// What only one kind of run has. `rows` has an entry for each row.
pub(crate) enum RunKind {
    Solo { rows: Vec<SoloFigures> },
    Match { rows: Vec<MatchFigures>, leagues: Vec<League> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    LowestFirst,
    HighestFirst,
}

impl RunKind {
    fn new(data: &RunData, alpha: Alpha) -> Self {
        let design = data.design();
        let rows = 0..design.rows.len();
        if design.is_match() {
            let rows = rows.map(|row| MatchFigures::new(data.tally(row))).collect();
            Self::Match { rows, leagues: League::all(data, alpha) }
        } else {
            Self::Solo { rows: rows.map(|row| SoloFigures::new(data.tally(row), design.rules_of(row))).collect() }
        }
    }
}

fn header(data: &RunData) -> Header {
    let mut fallbacks = Vec::new();
    for (row, state) in data.rows.iter().enumerate() {
        if state.tally.fallback_layouts > 0 {
            fallbacks.push(format!("{} in row {}", count_of(state.tally.fallback_layouts, "time"), row + 1));
        }
    }
    let mut warnings = Warnings { planning: data.manifest.warnings.clone(), play: Vec::new() };
    if !fallbacks.is_empty() {
        warnings.play.push(Warnings::about_fallback_layouts(&listed(fallbacks.into_iter())));
    }

    let design = data.design();
    Header { title: design.title.clone(), seed: design.seed, command: data.manifest.command.clone(), warnings }
}

impl RunAnalysis {
    pub fn new(data: RunData) -> Result<Self> {
        let design = data.design();
        let until_sure = UntilSure::of(design);
        let alpha = until_sure.as_ref().map_or(Alpha::DEFAULT, UntilSure::alpha);
        let tallies: Vec<&Tally> = data.rows.iter().map(|state| &state.tally).collect();
        let decision = until_sure.and_then(|schedule| schedule.decide(&tallies));

        let mut run = Self {
            header: header(&data),
            alpha,
            rows: (0..design.rows.len()).map(|row| RowResult::new(&data, row, decision, alpha)).collect(),
            kind: RunKind::new(&data, alpha),
            rule_names: rule_set_names(design),
            summary: DataFrame::empty(),
            ranking: Vec::new(),
            groups: Vec::new(),
            data,
        };

        // These are made from the fields above.
        run.summary = tables::summary(&run)?;
        run.ranking = run.sorted_rows(if run.more_is_better() { Order::HighestFirst } else { Order::LowestFirst });
        run.groups = run.find_groups();
        Ok(run)
    }

    /// The rows that have games, by their mean or win rate. Ties keep their order.
    fn sorted_rows(&self, order: Order) -> Vec<usize> {
        let sign = if order == Order::HighestFirst { -1.0 } else { 1.0 };
        let key = |row: usize| sign * self.estimate(row).value;

        let mut rows: Vec<usize> = self.played().collect();
        rows.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
        rows
    }

    fn find_groups(&self) -> Vec<Group> {
        let comparisons: &[(Varies, Order)] = match self.kind {
            RunKind::Solo { .. } => &[
                (Varies::Attack, Order::LowestFirst),
                (Varies::Defence, Order::HighestFirst),
                (Varies::Rules, Order::LowestFirst),
            ],
            RunKind::Match { .. } => &[(Varies::Player, Order::HighestFirst), (Varies::Rules, Order::HighestFirst)],
        };

        let mut groups = Vec::new();
        for &(varies, order) in comparisons {
            groups.extend(Group::all(self.design(), varies, &self.sorted_rows(order), self.alpha));
        }
        groups
    }

    pub fn manifest(&self) -> &Manifest {
        &self.data.manifest
    }

    pub fn design(&self) -> &Design {
        self.data.design()
    }

    pub fn tally(&self, row: usize) -> &Tally {
        self.data.tally(row)
    }

    /// The time that threads spent on the games of `row`.
    pub fn time(&self, row: usize) -> Duration {
        self.data.rows[row].time
    }

    /// The games of all rows together.
    pub fn games(&self) -> u64 {
        self.data.games()
    }

    pub fn has_forfeits(&self) -> bool {
        self.data.rows.iter().any(|state| !state.tally.forfeits.is_empty())
    }

    pub fn measure(&self) -> Measure {
        match self.kind {
            RunKind::Solo { .. } => Measure::Shots,
            RunKind::Match { .. } => Measure::WinRate,
        }
    }

    /// Whether the ranking has the highest first: it is about wins, or about defences.
    pub fn more_is_better(&self) -> bool {
        match self.kind {
            RunKind::Solo { .. } => self.design().attacks.len() == 1 && self.design().defences.len() > 1,
            RunKind::Match { .. } => true,
        }
    }

    /// A league for each set of rules under which all have played all.
    pub fn leagues(&self) -> &[League] {
        match &self.kind {
            RunKind::Solo { .. } => &[],
            RunKind::Match { leagues, .. } => leagues,
        }
    }

    /// Whether games are missing, because the run is unfinished or is one shard.
    pub fn is_partial(&self) -> bool {
        self.rows.iter().any(|row| row.status == RowStatus::Unfinished)
    }

    /// Why the schedule stopped the run, if it decided that as it went.
    pub fn decision(&self) -> Option<Decision> {
        self.rows.iter().find_map(|row| match row.status {
            RowStatus::Stopped(decision) => Some(decision),
            RowStatus::Unfinished | RowStatus::FullSize => None,
        })
    }

    /// The rows that have games, in the experiment's order.
    pub fn played(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| self.rows[row].estimate.is_some())
    }

    /// The mean shots or the win rate of `row`, if it has games. The luck is taken out where that helps.
    pub fn try_estimate(&self, row: usize) -> Option<Estimate> {
        self.rows[row].estimate
    }

    /// [`Self::try_estimate`] for a row of the ranking or of a group, which always has games.
    pub fn estimate(&self, row: usize) -> Estimate {
        self.try_estimate(row).unwrap_or(Estimate::without_interval(0.0))
    }

    /// [`Self::try_estimate`] with the luck left in.
    pub fn plain_estimate(&self, row: usize) -> Option<Estimate> {
        self.rows[row].plain_estimate
    }

    /// Why `row` keeps its plain figures. None if the luck is taken out of them.
    pub fn unadjusted(&self, row: usize) -> Option<Unadjusted> {
        self.rows[row].samples.as_ref().map_or(Some(Unadjusted::TooFewGames), Samples::why_unadjusted)
    }

    pub fn is_adjusted(&self, row: usize) -> bool {
        self.unadjusted(row).is_none()
    }

    /// The plain games that give as narrow an interval as `row` has. None unless its luck was measured in enough games.
    pub fn equivalent_games(&self, row: usize) -> Option<u64> {
        match self.unadjusted(row) {
            Some(Unadjusted::NoGain) => Some(self.tally(row).games()),
            _ => self.rows[row].samples.as_ref()?.equivalent_games(),
        }
    }

    /// The counters of `row` that are equal for two rows only if all their games came out the same.
    pub fn counters(&self, row: usize) -> (&Batches, &[ShotTally]) {
        (&self.tally(row).batches, &self.tally(row).sides)
    }

    /// The rows of `group`, in sets whose games all came out the same. The best set is first.
    pub fn identical_sets(&self, group: &Group) -> Vec<Vec<usize>> {
        let mut sets: Vec<Vec<usize>> = Vec::new();
        let mut set_by_counters = HashMap::new();
        for &row in &group.rows {
            let set = *set_by_counters.entry(self.counters(row)).or_insert(sets.len());
            if set == sets.len() {
                sets.push(Vec::new());
            }
            sets[set].push(row);
        }
        sets
    }

    /// The [`Self::estimate`] of `row` minus that of `other`, both of `group`.
    pub fn difference(&self, group: &Group, row: usize, other: usize) -> Difference {
        self.compare(row, other, |own, other| own.minus(other, group.alpha))
    }

    /// [`Self::difference`] with the luck left in.
    pub(super) fn plain_difference(&self, group: &Group, row: usize, other: usize) -> Difference {
        self.compare(row, other, |own, other| own.plain.minus(&other.plain, group.alpha))
    }

    fn compare(&self, row: usize, other: usize, minus: impl Fn(&Samples, &Samples) -> Difference) -> Difference {
        match (&self.rows[row].samples, &self.rows[other].samples) {
            (Some(own), Some(other)) => minus(own, other),
            _ => Difference { estimate: Estimate::without_interval(0.0), p: None },
        }
    }

    /// How often a player with the attack or defence of `row` would beat one with that of `other`,
    /// both of `group`. None unless they are solo rows under the same rules.
    pub fn head_to_head(&self, group: &Group, row: usize, other: usize) -> Option<Estimate> {
        let own = self.solo_games(row)?;
        let other = self.solo_games(other)?;
        match group.varies {
            Varies::Attack => Some(stats::solo_win_rate(own, other, self.alpha)),
            // A defence wins when the game against the other defence is the shorter one.
            Varies::Defence => Some(stats::solo_win_rate(other, own, self.alpha)),
            Varies::Player | Varies::Rules => None,
        }
    }

    fn solo_games(&self, row: usize) -> Option<SoloGames<'_>> {
        let lengths = Histogram::new(&self.tally(row).game_lengths)?;
        Some(SoloGames { lengths, sample: &self.rows[row].samples.as_ref()?.plain })
    }
}
