//! Where the shots of each row go, and in which phase two attacks differ.

use super::RunAnalysis;
use crate::game::{Phase, Side};
use crate::simulate::{Batches, PhaseTally};
use crate::stats::{Alpha, Estimate, Interval, Sample};

/// Misses are too skewed for an interval from fewer games than this.
const MIN_GAMES_FOR_INTERVAL: u64 = 30;

/// One side of one row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shooter {
    pub row: usize,
    pub side: Side,
}

impl Shooter {
    /// The attack of a solo row, or the player of a match row.
    pub fn player(row: usize) -> Self {
        Self { row, side: Side::Player }
    }

    /// The other side of its row.
    pub fn rival(self) -> Self {
        Self { side: self.side.other(), ..self }
    }
}

impl RunAnalysis {
    /// None if `shooter` has no game that was played to its end.
    pub fn phases(&self, shooter: Shooter) -> Option<&PhaseTally> {
        let sides = self.rows[shooter.row].recounted_phases.as_ref().unwrap_or(&self.tally(shooter.row).phases);
        sides.get(shooter.side as usize).filter(|phases| phases.games() > 0)
    }

    /// Whether the phases of `row` are those of its recorded games alone.
    pub fn has_recounted_phases(&self, row: usize) -> bool {
        self.rows[row].recounted_phases.is_some()
    }

    /// The mean number of the first shot that hits.
    pub fn first_hit(&self, shooter: Shooter) -> Option<Estimate> {
        let sample = self.sample_of(shooter, PhaseTally::first_hits)?;
        Some(self.if_enough_games(&[shooter], sample.estimate(self.alpha)))
    }

    /// The mean misses of a game in `phase`.
    pub fn misses(&self, shooter: Shooter, phase: Phase) -> Option<Estimate> {
        let sample = self.sample_of(shooter, |phases| phases.misses(phase))?;
        Some(self.if_enough_games(&[shooter], sample.estimate(self.alpha)))
    }

    /// By [`Phase`], the mean misses of `own` minus those of `other`. The three intervals hold together at `alpha`.
    ///
    /// A forfeited game is not counted, and may have been a long one, so the intervals allow it any number of misses.
    pub fn extra_misses(&self, own: &[Shooter], other: &[Shooter], alpha: Alpha) -> Option<[Estimate; 3]> {
        let average = |shooters: &[Shooter], phase| {
            let samples = shooters.iter().map(|&shooter| self.sample_of(shooter, |phases| phases.misses(phase)));
            let samples: Vec<Sample> = samples.collect::<Option<_>>()?;
            Some(Sample::average(&samples.iter().collect::<Vec<_>>()))
        };
        let doubt = self.uncounted_misses(own) + self.uncounted_misses(other);
        let [hunt, last_hunt, sink] = Phase::ALL.map(|phase| {
            let difference = average(own, phase)?.minus(&average(other, phase)?, alpha.shared_by(Phase::ALL.len()));
            Some(self.if_enough_games(&[own, other].concat(), difference.estimate.widened(doubt)))
        });
        Some([hunt?, last_hunt?, sink?])
    }

    /// The most that the forfeited games could move the mean misses of `shooters`.
    fn uncounted_misses(&self, shooters: &[Shooter]) -> f64 {
        let in_row = |&Shooter { row, .. }: &Shooter| {
            let share = self.tally(row).forfeits.len() as f64 / self.tally(row).games().max(1) as f64;
            share * self.design().rules_of(row).board.size() as f64
        };
        shooters.iter().map(in_row).sum::<f64>() / shooters.len() as f64
    }

    fn sample_of(&self, shooter: Shooter, batches: impl Fn(&PhaseTally) -> Batches) -> Option<Sample> {
        let cells = self.design().rules_of(shooter.row).board.size();
        Sample::new(&batches(self.phases(shooter)?), Interval { low: 0.0, high: cells as f64 })
    }

    /// `estimate`, without its interval if one of `shooters` has too few games for one.
    fn if_enough_games(&self, shooters: &[Shooter], estimate: Estimate) -> Estimate {
        let has_enough = |&shooter| self.phases(shooter).is_some_and(|phases| phases.games() >= MIN_GAMES_FOR_INTERVAL);
        if shooters.iter().all(has_enough) { estimate } else { Estimate::without_interval(estimate.value) }
    }
}
