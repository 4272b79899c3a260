//! Why each row of a run stopped, and how its races ended.

use std::collections::HashSet;

use super::Measure;
use super::row::RowResult;
use crate::experiment::Design;
use crate::schedule::{RaceResult, Sequential, StopReason};
use crate::stats::{Alpha, Reach};
use crate::store::{RowState, RunData, State};
use crate::words::{count_of, listed, roughly, with_two_digits};

/// No row may have more games or matches than this, so the warning does not suggest it.
const MAX_ADVISED_UNITS: f64 = 1e12;

pub(crate) struct Stops {
    /// Why each row stopped. None if the row lacks games that its schedule asks for.
    pub reasons: Vec<Option<StopReason>>,
    /// One for each group that races, in the order of their first rows.
    pub races: Vec<RaceResult>,
    /// The rows that lead the races that are over.
    leaders: HashSet<usize>,
    /// The significance level of one row's interval, which allows for the way that it stopped.
    pub(super) alpha: Alpha,
    /// Whether the run is finished, but its release had other intervals, which stopped some rows elsewhere.
    pub by_earlier_methods: bool,
}

/// Why a row of a finished run must have stopped, if its interim analyses do not say.
fn reason_by_settings(design: &Design, state: &RowState) -> StopReason {
    match design.stopping.precision {
        _ if state.has_exactly(design.size.units()) => StopReason::Size,
        Some(_) => StopReason::Precise,
        None => StopReason::Decided,
    }
}

impl Stops {
    pub(super) fn of(data: &RunData) -> Self {
        let states: Vec<&RowState> = data.rows.iter().collect();
        let Some(mut schedule) = Sequential::of(&data.manifest, &states) else {
            let size = data.design().size.units();
            let reasons = states.iter().zip(data.manifest.disqualified_rows()).map(|(state, is_disqualified)| {
                if is_disqualified {
                    Some(StopReason::Disqualified)
                } else {
                    state.has_exactly(size).then_some(StopReason::Size)
                }
            });
            return Self {
                reasons: reasons.collect(),
                races: Vec::new(),
                leaders: HashSet::new(),
                alpha: Alpha::DEFAULT,
                by_earlier_methods: false,
            };
        };

        let targets = schedule.targets(&states);
        let mut reasons: Vec<Option<StopReason>> = states
            .iter()
            .zip(targets)
            .map(|(state, target)| target.stop.filter(|_| state.has_exactly(target.units)))
            .collect();
        let by_earlier_methods = data.manifest.state == State::Finished && reasons.contains(&None);
        if by_earlier_methods {
            for (reason, state) in reasons.iter_mut().zip(&states) {
                reason.get_or_insert(reason_by_settings(data.design(), state));
            }
        }

        let races = schedule.races();
        let leaders = races.iter().filter(|race| race.decision.is_some()).filter_map(|race| race.leader).collect();
        Self { reasons, races, leaders, alpha: schedule.alpha(), by_earlier_methods }
    }

    /// The rows that stopped for this `reason`.
    pub fn rows_with(&self, reason: StopReason) -> Vec<usize> {
        (0..self.reasons.len()).filter(|&row| self.reasons[row] == Some(reason)).collect()
    }

    /// Moves the leaders of finished races to the front of `rows`, and the rows that are behind to the back.
    ///
    /// A row that stopped early has other games than the leader, so its own mean may flatter it.
    pub(super) fn sort_by_standing(&self, rows: &mut [usize]) {
        rows.sort_by_key(|row| (self.is_behind(*row), !self.leaders.contains(row)));
    }

    pub(super) fn is_partial(&self) -> bool {
        self.reasons.contains(&None)
    }

    pub(super) fn is_disqualified(&self, row: usize) -> bool {
        self.reasons[row] == Some(StopReason::Disqualified)
    }

    pub fn is_behind(&self, row: usize) -> bool {
        self.reasons[row] == Some(StopReason::Behind)
    }
}

/// The warning that some rows ran out of games before they had the precision that was asked for.
pub(super) fn missed_precision(design: &Design, results: &[RowResult], stops: &Stops) -> Option<String> {
    let precision = design.stopping.precision?;
    let rows = stops.rows_with(StopReason::Size);
    let measure = Measure::of(design);
    let reach = |&row: &usize| {
        let samples = results[row].samples.as_ref().filter(|_| !design.is_match());
        let noise = samples.map(|samples| samples.without_unseen().estimate(stops.alpha).preferred());
        Reach::of(measure.shown(results[row].preferred()?), noise)
    };
    let widest = rows.iter().map(|row| reach(row).map_or(f64::INFINITY, |reach| reach.whole)).reduce(f64::max)?;

    let units = design.size.units();
    let missed = format!(
        "{} {} did not reach the precision of {} in {}",
        if rows.len() == 1 { "row" } else { "rows" },
        listed(rows.iter().map(|row| (row + 1).to_string())),
        measure.amount(precision),
        count_of(units, measure.sample_unit())
    );
    if widest.is_infinite() {
        return Some(format!("{missed}, too few for an interval"));
    }

    let which = if rows.len() == 1 { "it" } else { "the widest" };
    let growth = rows.iter().filter_map(reach).map(|reach| reach.growth_to(precision)).fold(1.0, f64::max);
    let needed = (units as f64 * growth).ceil();
    let advice = if needed < MAX_ADVISED_UNITS {
        format!(", and may need about {}", roughly(needed as u64))
    } else {
        String::new()
    };
    Some(format!("{missed}: {which} reached ± {}{advice}", with_two_digits(widest)))
}
