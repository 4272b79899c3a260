//! What is known of one row of a run, without comparing it with any other.

use crate::error::Result;
use crate::game::Side;
use crate::simulate::PhaseTally;
use crate::stats::{Adjustable, Alpha, Estimate, Samples, Unadjusted};
use crate::store::RunData;

pub(super) struct RowResult {
    /// The mean shots or the win rate. None if the row has no games.
    pub estimate: Option<Adjustable<Estimate>>,
    /// What it is compared with other rows by. None if it has no games, or is suspect.
    pub samples: Option<Samples>,
    /// Why it keeps its plain figures. None if the luck is taken out of them.
    pub unadjusted: Option<Unadjusted>,
    /// How many plain games would give as narrow an interval. None unless the luck was measured in enough games.
    pub equivalent_games: Option<u64>,
    /// The phases of the recorded games, for each side. None if the row's tally has those of all its games.
    pub recounted_phases: Option<Vec<PhaseTally>>,
}

impl RowResult {
    pub fn new(data: &RunData, row: usize, alpha: Alpha) -> Result<Self> {
        let tally = data.tally(row);
        let samples = Samples::of_row(tally, data.design(), row);
        let unadjusted = samples.as_ref().map_or(Some(Unadjusted::TooFewGames), Samples::why_unadjusted);
        let equivalent_games = samples.as_ref().and_then(|samples| match unadjusted {
            Some(Unadjusted::NoGain) => Some(tally.games()),
            _ => samples.equivalent_games(),
        });
        let estimate = samples.as_ref().and_then(|samples| samples.row_estimate(tally, data.design(), row, alpha));
        let recounted_phases = if tally.phases.is_empty() { Some(recount_phases(data, row)?) } else { None };
        let samples = samples.filter(|samples| !samples.is_suspect());
        Ok(Self { estimate, samples, unadjusted, equivalent_games, recounted_phases })
    }

    /// See [`Unadjusted::Suspect`].
    pub fn is_suspect(&self) -> bool {
        self.unadjusted == Some(Unadjusted::Suspect)
    }

    /// The estimate, with the luck taken out where that helps.
    pub fn preferred(&self) -> Option<Estimate> {
        Some(self.estimate?.preferred())
    }
}

/// Those of `rows` that have games, the best first. `sign` is 1 if a higher result is better, and else -1.
/// Ties keep their order.
pub(super) fn best_first(results: &[RowResult], rows: impl IntoIterator<Item = usize>, sign: f64) -> Vec<usize> {
    let with_cost = |row: usize| Some((row, -sign * results[row].preferred()?.value));
    let mut costs: Vec<(usize, f64)> = rows.into_iter().filter_map(with_cost).collect();
    costs.sort_by(|(_, a), (_, b)| a.total_cmp(b));
    costs.into_iter().map(|(row, _)| row).collect()
}

fn recount_phases(data: &RunData, row: usize) -> Result<Vec<PhaseTally>> {
    let design = data.design();
    let games_per_batch_unit = if design.batches_by_match() { design.size.games_per_unit() } else { 1 };
    let mut sides = Vec::new();
    data.visit_recorded(row, 0..design.record.games(), |number, game| {
        if game.forfeited.is_none() {
            sides.resize_with(Side::shooting_in(design.mode()).len(), || PhaseTally::new(design.rules_of(row)));
            for (phases, attempt) in sides.iter_mut().zip(&game.attempts) {
                let sink_misses = attempt.log.entries().filter(|shot| !shot.hit && !shot.is_hunting());
                phases.add(number / games_per_batch_unit, attempt, sink_misses.count() as u64);
            }
        }
    })?;
    Ok(sides)
}
