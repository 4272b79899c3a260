//! The results of a run of solo games or of matches.

use std::collections::HashMap;
use std::time::Duration;

use polars::frame::DataFrame;
use polars::prelude::Column;

use super::frame::table_error;
use super::labels::rule_set_names;
use super::{Group, Header, League, MatchFigures, Measure, SoloFigures, Varies, Warnings, tables};
use crate::error::Result;
use crate::experiment::Design;
use crate::schedule::{Decision, UntilSure};
use crate::simulate::{Batches, ShotTally, Tally};
use crate::stats::{self, Alpha, Difference, Estimate, Histogram, Sample, SoloGames};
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

struct RowResult {
    status: RowStatus,
    /// The mean shots or the win rate. None with no games.
    estimate: Option<Estimate>,
    sample: Option<Sample>,
}

#[derive(Clone, Copy, PartialEq)]
enum RowStatus {
    /// It lacks games that its schedule asks for.
    Unfinished,
    /// It has all the games of the experiment.
    FullSize,
    /// Its schedule has stopped it.
    Stopped(Decision),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    LowestFirst,
    HighestFirst,
}

impl RowResult {
    fn new(data: &RunData, row: usize, decision: Option<Decision>, alpha: Alpha) -> Self {
        let design = data.design();
        let tally = data.tally(row);
        let status = match decision {
            Some(decision) => RowStatus::Stopped(decision),
            None if tally.done.count() < design.size.units() => RowStatus::Unfinished,
            None => RowStatus::FullSize,
        };
        let estimate = if design.is_match() {
            stats::match_win_rate(tally, design.rows[row].remembers, alpha)
        } else {
            Histogram::new(&tally.game_lengths)
                .map(|lengths| lengths.mean(stats::possible_shots(design.rules_of(row)), alpha))
        };
        Self { status, estimate, sample: Sample::of(tally, design, row) }
    }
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

        // The summary is made from the fields above, and the ranking and the groups from the summary.
        run.summary = tables::summary(&run)?;
        run.ranking = run.sorted_rows(if run.more_is_better() { Order::HighestFirst } else { Order::LowestFirst })?;
        run.groups = run.find_groups()?;
        Ok(run)
    }

    /// The rows that have games, by their mean or win rate. Ties keep their order.
    fn sorted_rows(&self, order: Order) -> Result<Vec<usize>> {
        let values = self.summary.column(self.measure().column()).and_then(Column::f64).map_err(table_error)?;
        let sign = if order == Order::HighestFirst { -1.0 } else { 1.0 };
        let mut keys: Vec<(usize, f64)> =
            values.iter().enumerate().filter_map(|(row, value)| Some((row, sign * value?))).collect();

        // polars' own sort would start its thread pool, even when told to use one thread.
        keys.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        Ok(keys.into_iter().map(|(row, _)| row).collect())
    }

    fn find_groups(&self) -> Result<Vec<Group>> {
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
            groups.extend(Group::all(self.design(), varies, &self.sorted_rows(order)?, self.alpha));
        }
        Ok(groups)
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

    /// The mean shots or the win rate of `row`, if it has games.
    pub fn try_estimate(&self, row: usize) -> Option<Estimate> {
        self.rows[row].estimate
    }

    /// [`Self::try_estimate`] for a row of the ranking or of a group, which always has games.
    pub fn estimate(&self, row: usize) -> Estimate {
        self.try_estimate(row).unwrap_or(Estimate::without_interval(0.0))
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

    /// The mean or win rate of `row` minus that of `other`, both of `group`.
    pub fn difference(&self, group: &Group, row: usize, other: usize) -> Difference {
        match (&self.rows[row].sample, &self.rows[other].sample) {
            (Some(own), Some(other)) => own.minus(other, group.alpha),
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
        Some(SoloGames { lengths, sample: self.rows[row].sample.as_ref()? })
    }
}
