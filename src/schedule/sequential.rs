//! The schedule that stops each row by its results: by a race, by a precision, or by a race and then a precision.
//!
//! Where a row stops follows from the rows' tallies at each interim analysis and from nothing else. So it is worked
//! out in the same way during play, after a resume, and for the report. No decision is stored, so a race can take in
//! new rows.

use itertools::Itertools;

use super::group_race::{Entrants, GroupRace};
use super::interims::Interims;
use super::race::Decision;
use super::{Round, RowProgress, Schedule};
use crate::error::Result;
use crate::experiment::{Design, group_by};
use crate::stats::{Alpha, EVEN_WIN_RATE, Estimate, Samples};
use crate::store::{Manifest, RowState};

/// Why a row has no more games.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StopReason {
    /// It has the most that the experiment allows.
    Size,
    Precise,
    Behind,
    /// Its race is over, and it is not known to be behind.
    Decided,
    /// One of its sides is disqualified.
    Disqualified,
    /// Its luck does not average out, so more games would settle nothing.
    Suspect,
}

impl StopReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Size => "size",
            Self::Precise => "precise",
            Self::Behind => "behind",
            Self::Decided => "decided",
            Self::Disqualified => "disqualified",
            Self::Suspect => "suspect",
        }
    }
}

/// How far one row is to be played, going by the games so far.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Target {
    /// The solo games or matches that it should have next.
    pub units: u64,
    /// A guess at how many it will have in the end.
    pub expected: u64,
    /// Why it stops there, or None if it may have to go further.
    pub stop: Option<StopReason>,
}

/// The state of the race within one group of rows, or among the players of one tournament.
#[derive(Debug, Clone)]
pub(crate) struct RaceResult {
    /// The row that leads. None in a tournament, where a player has many rows.
    pub leader: Option<usize>,
    /// None while the race goes on.
    pub decision: Option<Decision>,
}

pub(crate) struct Sequential<'a> {
    design: &'a Design,
    interims: Interims,
    /// For each row, why it is out of the schedule, if it is: it is disqualified or suspect.
    out: Vec<Option<StopReason>>,
    races: Vec<GroupRace>,
}

impl<'a> Sequential<'a> {
    /// The schedule of a run that has played `rows`. None if the run has a fixed size.
    pub fn of(manifest: &'a Manifest, rows: &[&RowState]) -> Option<Self> {
        let design = &manifest.experiment;
        if !design.stopping.is_sequential() {
            return None;
        }
        let mut schedule = Self { design, interims: Interims::of(design), out: Vec::new(), races: Vec::new() };
        schedule.leave_out(&manifest.disqualified_rows(), rows);
        Some(schedule)
    }

    /// Takes out the rows that are `disqualified` or suspect. If that is news, the races start again without them,
    /// since other rows may have been stopped for being behind one of them.
    fn leave_out(&mut self, disqualified: &[bool], rows: &[&RowState]) {
        let reason = |row: usize| match disqualified[row] {
            true => Some(StopReason::Disqualified),
            false => self.is_suspect(row, rows[row]).then_some(StopReason::Suspect),
        };
        let out: Vec<_> = (0..rows.len()).map(reason).collect();
        if out == self.out {
            return;
        }
        self.out = out;

        let Some(margin) = self.design.stopping.margin else { return };
        let start = |entrants: Entrants| {
            let first_interim = entrants.rows().map(|row| self.first_interim(rows[row])).fold(0, u64::max);
            GroupRace::new(entrants, self.interims.clone(), first_interim, self.scaled(margin))
        };
        self.races = Entrants::all(self.design, |row| self.out[row].is_none()).into_iter().map(start).collect();
    }

    /// A row is tested only at an interim analysis. It stops there, so a resume and the report find the same.
    fn is_suspect(&self, row: usize, state: &RowState) -> bool {
        let is_at_interim =
            self.interims.at_least(state.tally.done.count()).is_some_and(|units| state.has_exactly(units));
        let is_tested = is_at_interim && state.tally.adjusted.is_some();
        is_tested && Samples::of_row(&state.tally, self.design, row).is_some_and(|samples| samples.is_suspect())
    }

    /// The level of one row's interval. Stopping by its width alone does not bias it, but a race may.
    pub fn alpha(&self) -> Alpha {
        if self.design.stopping.is_race() { self.interims.shared_alpha() } else { Alpha::DEFAULT }
    }

    /// How each race stood at the last call to [`Self::targets`].
    pub fn races(&self) -> Vec<RaceResult> {
        self.races.iter().map(GroupRace::result).collect()
    }

    /// The target of each of `rows`.
    pub fn targets(&mut self, rows: &[&RowState]) -> Vec<Target> {
        let mut targets = self.race_targets(rows);
        if let Some(margin) = self.design.stopping.margin.filter(|_| self.design.is_tournament) {
            let qualified = (0..rows.len()).filter(|&row| self.out[row].is_none());
            for pairs in group_by(qualified, |&row| self.design.rows[row].rules) {
                for &row in pairs.iter().filter(|&&row| targets[row].stop.is_some()).collect_vec() {
                    targets[row] =
                        self.until_decided(row, rows[row], targets[row].units, self.scaled(margin), pairs.len());
                }
            }
        }
        if let Some(precision) = self.design.stopping.precision {
            for (row, target) in targets.iter_mut().enumerate() {
                if matches!(target.stop, Some(StopReason::Decided | StopReason::Size)) {
                    *target = self.until_precise(row, rows[row], target.units, self.scaled(precision));
                }
            }
        }
        targets
    }

    /// A guess at each row's units in the end. None until every row has had its first interim analysis.
    pub fn expected_units(&mut self, rows: &[&RowState]) -> Option<Vec<u64>> {
        let has_begun = rows.iter().all(|row| row.tally.done.count() >= self.interims.first());
        has_begun.then(|| self.targets(rows).iter().map(|target| target.expected).collect())
    }

    /// The targets until the races are over.
    fn race_targets(&mut self, rows: &[&RowState]) -> Vec<Target> {
        let unraced = |(state, out): (&&RowState, &Option<StopReason>)| match *out {
            Some(StopReason::Disqualified) => Target::stopped(0, StopReason::Disqualified),
            Some(reason) => Target::stopped(state.tally.done.count(), reason),
            None => Target::stopped(self.first_interim(state), StopReason::Decided),
        };
        let mut targets: Vec<Target> = rows.iter().zip(&self.out).map(unraced).collect();

        for race in &mut self.races {
            race.advance(|row, size| Samples::of_row(rows[row].tally_at(size)?, self.design, row));
            for (row, target) in race.targets() {
                targets[row] = target;
            }
        }
        targets
    }

    fn until_precise(&self, row: usize, state: &RowState, first_interim: u64, precision: f64) -> Target {
        self.until(row, state, first_interim, self.alpha(), |estimate| {
            let reach = estimate.reach().unwrap_or(f64::INFINITY);
            if reach <= precision {
                Progress::Stop(StopReason::Precise)
            } else {
                Progress::Narrow { from: reach, to: precision }
            }
        })
    }

    /// After the race of a tournament, a row goes on until its winner is known, or its two players are within the
    /// margin of even. The error rate is shared among this many `pairs`.
    fn until_decided(&self, row: usize, state: &RowState, first_interim: u64, margin: f64, pairs: usize) -> Target {
        let alpha = self.alpha().shared_by(pairs);
        self.until(row, state, first_interim, alpha, |win_rate| {
            let lead = (win_rate.value - EVEN_WIN_RATE).abs();
            let reach = win_rate.reach().unwrap_or(f64::INFINITY);
            if win_rate.excludes(EVEN_WIN_RATE) || lead + reach <= margin {
                Progress::Stop(StopReason::Decided)
            } else {
                Progress::Narrow { from: reach, to: lead.max(margin) }
            }
        })
    }

    /// The target of a row that goes on from the size `interim` until `judge` stops it.
    fn until(
        &self,
        row: usize,
        state: &RowState,
        mut interim: u64,
        alpha: Alpha,
        judge: impl Fn(Estimate) -> Progress,
    ) -> Target {
        let estimate_of = |tally| {
            let samples = Samples::of_row(tally, self.design, row)?;
            Some(samples.row_estimate(tally, self.design, row, alpha)?.preferred())
        };
        let expected_after = |interim, estimate| match judge(estimate) {
            Progress::Narrow { from, to } => self.interims.to_narrow(interim, from, to),
            Progress::Stop(_) => interim,
        };

        while let Some(estimate) = state.tally_at(interim).and_then(estimate_of) {
            match (judge(estimate), self.interims.after(interim)) {
                (Progress::Stop(reason), _) => return Target::stopped(interim, reason),
                (Progress::Narrow { .. }, None) => return Target::stopped(interim, StopReason::Size),
                (Progress::Narrow { .. }, Some(next_interim)) => interim = next_interim,
            }
        }

        let so_far = estimate_of(&state.tally).map_or(0, |estimate| expected_after(state.tally.done.count(), estimate));
        Target { units: interim, expected: so_far.max(interim), stop: None }
    }

    /// The first interim analysis at which a row in this `state` is judged.
    fn first_interim(&self, state: &RowState) -> u64 {
        // Without subtotals, a row can be judged only as it is now.
        let has_subtotals = self.design.stopping.is_race() && !state.tally.lacks_counters();
        let passed = if has_subtotals { 0 } else { state.tally.done.end() };
        self.interims.at_least(passed).unwrap_or(passed)
    }

    /// A figure that the user gave, in the units of an estimate: shots, or a share of 1.
    fn scaled(&self, figure: f64) -> f64 {
        if self.design.is_match() { figure / 100.0 } else { figure }
    }
}

/// What an interim analysis of one row finds.
enum Progress {
    Stop(StopReason),
    /// Its interval must shrink from one half-width to another.
    Narrow {
        from: f64,
        to: f64,
    },
}

impl Target {
    fn stopped(units: u64, reason: StopReason) -> Self {
        Self { units, expected: units, stop: Some(reason) }
    }
}

impl Schedule for Sequential<'_> {
    fn next_round(&mut self, rows: &[&RowProgress]) -> Result<Option<Round>> {
        let states: Vec<&RowState> = rows.iter().map(|row| &row.state).collect();
        let disqualified: Vec<bool> = rows.iter().map(|row| row.is_disqualified).collect();
        self.leave_out(&disqualified, &states);
        let targets = self.targets(&states);

        // A row that was kept from another race may have gone past the place where this one needs it.
        let mut restarts = Vec::new();
        for (row, (state, target)) in states.iter().zip(&targets).enumerate() {
            let is_past = state.tally.done.end() > target.units && !disqualified[row];
            if is_past && (target.stop.is_some() || state.tally_at(target.units).is_none()) {
                restarts.push(row);
            }
        }

        let round = Round {
            units: targets.iter().map(|target| 0..target.units).collect(),
            restarts,
            keeps_subtotals: self.design.stopping.is_race(),
            expected_units: Some(targets.iter().map(|target| target.expected).sum()),
        };
        Ok(round.has_work(rows).then_some(round))
    }
}
