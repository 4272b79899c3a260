//! The schedule that stops each row by its results: by a race, by a precision, or by a race and then a precision.
//!
//! Where a row stops follows from the rows' tallies at each interim analysis and from nothing else. So it is worked
//! out in the same way during play, after a resume, and for the report. No decision is stored, so a race can take in
//! new rows.

use super::interims::Interims;
use super::race::{Decision, Prospect, Race};
use super::{Round, RowProgress, Schedule};
use crate::error::Result;
use crate::experiment::Design;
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
}

impl StopReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Size => "size",
            Self::Precise => "precise",
            Self::Behind => "behind",
            Self::Decided => "decided",
            Self::Disqualified => "disqualified",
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

/// The state of the race within one group of rows.
#[derive(Debug, Clone)]
pub(crate) struct RaceResult {
    pub leader: usize,
    /// None while the race goes on.
    pub decision: Option<Decision>,
}

pub(crate) struct Sequential<'a> {
    design: &'a Design,
    interims: Interims,
    /// For each row, whether one of its sides is disqualified.
    disqualified: Vec<bool>,
    races: Vec<GroupRace>,
}

struct GroupRace {
    /// The row of each entrant.
    rows: Vec<usize>,
    race: Race,
}

impl<'a> Sequential<'a> {
    /// The schedule of a run that has played `rows`. None if the run has a fixed size.
    pub fn of(manifest: &'a Manifest, rows: &[&RowState]) -> Option<Self> {
        let design = &manifest.experiment;
        if !design.stopping.is_sequential() {
            return None;
        }
        let disqualified = manifest.disqualified_rows();
        let mut schedule = Self { design, interims: Interims::of(design), disqualified, races: Vec::new() };
        schedule.begin_races(rows);
        Some(schedule)
    }

    /// Starts the races of the rows that are not disqualified from their first interim analysis.
    fn begin_races(&mut self, rows: &[&RowState]) {
        let Some((varies, margin)) = self.design.raced_by().zip(self.design.stopping.margin) else { return };
        self.races.clear();
        for mut group in self.design.groups(varies) {
            group.retain(|&row| !self.disqualified[row]);
            if group.len() > 1 {
                let first_interim = group.iter().map(|&row| self.first_interim(rows[row])).fold(0, u64::max);
                let sign = varies.sign(self.design.mode());
                let race = Race::new(group.len(), self.interims.clone(), first_interim, sign, self.scaled(margin));
                self.races.push(GroupRace { rows: group, race });
            }
        }
    }

    /// The level of one row's interval. Stopping by its width alone does not bias it, but a race may.
    pub fn alpha(&self) -> Alpha {
        if self.design.stopping.is_race() { self.interims.shared_alpha() } else { Alpha::DEFAULT }
    }

    /// How each race stood at the last call to [`Self::targets`].
    pub fn races(&self) -> Vec<RaceResult> {
        let result =
            |GroupRace { rows, race }: &GroupRace| RaceResult { leader: rows[race.leader], decision: race.decision };
        self.races.iter().map(result).collect()
    }

    /// The target of each of `rows`.
    pub fn targets(&mut self, rows: &[&RowState]) -> Vec<Target> {
        let mut targets = self.race_targets(rows);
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

    /// The targets before the precision is considered.
    fn race_targets(&mut self, rows: &[&RowState]) -> Vec<Target> {
        let mut pairs_by_rules = vec![0; self.design.rules.len()];
        for (row, &is_disqualified) in self.design.rows.iter().zip(&self.disqualified) {
            pairs_by_rules[row.rules] += usize::from(!is_disqualified);
        }

        let unraced = |(row, state): (usize, &&RowState)| match self.design.stopping.margin {
            _ if self.disqualified[row] => Target::stopped(0, StopReason::Disqualified),
            Some(margin) if self.design.is_tournament => {
                self.until_decided(row, state, self.scaled(margin), pairs_by_rules[self.design.rows[row].rules])
            }
            _ => Target::stopped(self.first_interim(state), StopReason::Decided),
        };
        let mut targets: Vec<Target> = rows.iter().enumerate().map(unraced).collect();

        for GroupRace { rows: group, race } in &mut self.races {
            race.advance(|entrant, size| {
                Samples::of_row(rows[group[entrant]].tally_at(size)?, self.design, group[entrant])
            });

            for (&row, entrant) in group.iter().zip(&race.entrants) {
                let is_undecided = entrant.prospect == Prospect::Open || row == group[race.leader];
                let stop = match race.decision {
                    _ if entrant.prospect == Prospect::Behind => Some(StopReason::Behind),
                    Some(Decision::OutOfGames) if is_undecided => Some(StopReason::Size),
                    Some(_) => Some(StopReason::Decided),
                    None => None,
                };
                targets[row] = Target { units: entrant.interim, expected: entrant.expected, stop };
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

    /// A row of a tournament stops once its winner is known, or its two players are within the margin of even.
    /// The error rate is shared among this many `pairs`.
    fn until_decided(&self, row: usize, state: &RowState, margin: f64, pairs: usize) -> Target {
        let alpha = self.alpha().shared_by(pairs);
        self.until(row, state, self.first_interim(state), alpha, |win_rate| {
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
        if disqualified != self.disqualified {
            // Rows may have been stopped for being behind one that is now out.
            self.disqualified = disqualified;
            self.begin_races(&states);
        }
        let targets = self.targets(&states);

        // A row that was kept from another race may have gone past the place where this one needs it.
        let mut restarts = Vec::new();
        for (row, (state, target)) in states.iter().zip(&targets).enumerate() {
            let is_past = state.tally.done.end() > target.units && !self.disqualified[row];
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
