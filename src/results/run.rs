//! The results of a run of solo games or of matches.

use std::time::Duration;

use polars::frame::DataFrame;

use super::labels::rule_set_names;
use super::row::{RowResult, best_first};
use super::stopping::{Stops, missed_precision};
use super::summary::{mean_completed, summary};
use super::{Group, Header, League, Measure, SweptStrategy, Warnings};
use crate::error::Result;
use crate::experiment::{Design, Factor};
use crate::simulate::Tally;
use crate::stats::{Alpha, Estimate, Samples, Unadjusted};
use crate::store::{Manifest, RunData};
use crate::words::{count_of, listed};

pub(crate) struct RunAnalysis {
    pub header: Header,
    pub data: RunData,
    /// The significance level of one row's interval.
    pub alpha: Alpha,
    pub(super) rows: Vec<RowResult>,
    pub stops: Stops,
    /// For each set of rules, what tells it from the others. It is empty where there is only one.
    pub rule_names: Vec<String>,
    pub summary: DataFrame,
    /// The rows that have games, the best first and the suspect ones last.
    pub ranking: Vec<usize>,
    pub groups: Vec<Group>,
    /// The groups that compare strategies by their averages over all opponents.
    pub over_all_opponents: Vec<Group>,
    pub sweeps: Vec<SweptStrategy>,
    /// In a tournament, one for each set of rules under which all have played all.
    pub leagues: Vec<League>,
}

fn header(data: &RunData, rows: &[RowResult], stops: &Stops) -> Header {
    let mut fallbacks = Vec::new();
    for (row, state) in data.rows.iter().enumerate() {
        if state.tally.fallback_layouts > 0 {
            fallbacks.push(format!("{} in row {}", count_of(state.tally.fallback_layouts, "time"), row + 1));
        }
    }
    let mut warnings = Warnings { planning: data.manifest.warnings.clone(), play: Vec::new() };
    if !fallbacks.is_empty() {
        warnings.play.push(Warnings::about_fallback_layouts(&listed(fallbacks)));
    }

    let design = data.design();
    warnings.play.extend(missed_precision(design, rows, stops));
    Header {
        title: design.title.clone(),
        seed: design.seed,
        is_contest: design.is_contest(),
        has_bots: !design.bots.is_empty(),
        command: data.manifest.command.clone(),
        warnings,
    }
}

/// Whether the ranking has the highest result first, as it does for win rates and for a comparison of defences.
fn more_is_better(design: &Design) -> bool {
    design.is_match() || (design.attacks.len() == 1 && design.defences.len() > 1)
}

impl RunAnalysis {
    pub fn new(mut data: RunData) -> Result<Self> {
        data.drop_disqualified_games();
        let design = data.design();
        let stops = Stops::of(&data);
        let alpha = stops.alpha;
        let rows = (0..design.rows.len()).map(|row| RowResult::new(&data, row, alpha)).collect::<Result<Vec<_>>>()?;

        let mut ranking = best_first(&rows, 0..rows.len(), if more_is_better(design) { 1.0 } else { -1.0 });
        if stops.races.len() == 1 {
            stops.sort_by_standing(&mut ranking);
        }
        ranking.sort_by_key(|&row| rows[row].is_suspect());

        Ok(Self {
            header: header(&data, &rows, &stops),
            rule_names: rule_set_names(design),
            summary: summary(&data, &rows, &stops)?,
            groups: Group::all(design, &rows, &stops),
            over_all_opponents: Group::over_all_opponents(design, &rows, &stops),
            sweeps: SweptStrategy::all(design, &rows, &stops),
            leagues: League::all(&data, alpha),
            data,
            alpha,
            rows,
            stops,
            ranking,
        })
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

    /// See [`RunData::illegal_answers`].
    pub fn illegal_answers(&self, row: usize) -> Option<[u64; 2]> {
        self.data.illegal_answers(row)
    }

    pub fn has_forfeits(&self) -> bool {
        self.data.rows.iter().any(|state| !state.tally.forfeits.is_empty())
    }

    pub fn measure(&self) -> Measure {
        Measure::of(self.design())
    }

    pub fn more_is_better(&self) -> bool {
        more_is_better(self.design())
    }

    /// The sweeps, those with several parameters first. Empty unless two or more parameters are swept in all, since
    /// only then is there a question which of them matter.
    pub fn sweeps_to_explain(&self) -> Vec<&SweptStrategy> {
        let has_effect = |factor: &&Factor| self.sweeps.iter().any(|sweep| sweep.main_effect(factor).is_some());
        if self.design().swept.iter().filter(has_effect).count() < 2 {
            return Vec::new();
        }
        let mut sweeps: Vec<&SweptStrategy> = self.sweeps.iter().collect();
        sweeps.sort_by_key(|sweep| sweep.effects.len() == 1);
        sweeps
    }

    /// Whether games are missing, because the run is unfinished or is one shard.
    pub fn is_partial(&self) -> bool {
        self.stops.is_partial()
    }

    /// Whether one of the sides of `row` is disqualified. It then has no games.
    pub fn is_disqualified(&self, row: usize) -> bool {
        self.stops.is_disqualified(row)
    }

    /// The rows that are not disqualified, in the experiment's order.
    pub fn qualified(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| !self.is_disqualified(row))
    }

    /// The rows that have games, in the experiment's order.
    pub fn played(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| self.rows[row].estimate.is_some())
    }

    /// The mean shots or the win rate of `row`, if it has games. The luck is taken out where that helps.
    pub fn try_estimate(&self, row: usize) -> Option<Estimate> {
        self.rows[row].preferred()
    }

    /// [`Self::try_estimate`] for a row that is known to have games, such as one of the ranking or of a group.
    pub fn estimate(&self, row: usize) -> Estimate {
        self.try_estimate(row).expect("the row has games")
    }

    /// [`Self::try_estimate`] with the luck left in.
    pub fn plain_estimate(&self, row: usize) -> Option<Estimate> {
        Some(self.rows[row].estimate?.plain)
    }

    /// The mean shots of the solo games of `row` that nobody forfeited.
    pub fn mean_completed(&self, row: usize) -> Option<f64> {
        mean_completed(&self.data, row)
    }

    /// None if `row` has no games, or is suspect.
    pub(super) fn samples(&self, row: usize) -> Option<&Samples> {
        self.rows[row].samples.as_ref()
    }

    /// Why `row` keeps its plain figures. None if the luck is taken out of them.
    pub fn unadjusted(&self, row: usize) -> Option<Unadjusted> {
        self.rows[row].unadjusted
    }

    /// Whether the luck of `row` does not average out. It is then compared with no other row.
    pub fn is_suspect(&self, row: usize) -> bool {
        self.rows[row].is_suspect()
    }

    pub fn is_adjusted(&self, row: usize) -> bool {
        self.unadjusted(row).is_none()
    }

    /// See [`RowResult::equivalent_games`].
    pub fn equivalent_games(&self, row: usize) -> Option<u64> {
        self.rows[row].equivalent_games
    }
}
