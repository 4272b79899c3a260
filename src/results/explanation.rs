//! What `explain` finds out about one side of a row: where it loses shots to another, and how it chooses them.

use super::judgement::Depth;
use super::{JudgedGames, Judgement, RunAnalysis, Shooter};
use crate::error::{Error, Result};
use crate::experiment::Varies;
use crate::game::Phase;
use crate::halt::Halt;
use crate::stats::Estimate;
use crate::strategy::Effort;

const DEPTH: Depth = Depth { games: 1_000, effort: Effort::Thorough };

pub(crate) struct Explanation<'a> {
    pub run: &'a RunAnalysis,
    pub shooter: Shooter,
    /// None if there is nobody to compare with, or if either row is suspect.
    pub comparison: Option<Comparison>,
    pub judgement: Judgement,
}

pub(crate) struct Comparison {
    pub other: Shooter,
    /// See [`RunAnalysis::extra_misses`].
    pub extra_misses: Option<[Estimate; 3]>,
    /// The difference in mean shots, with the luck taken out where it can be. None for matches.
    pub extra_shots: Option<Estimate>,
    /// Whether every game of the two came out the same.
    pub is_identical: bool,
}

impl<'a> Explanation<'a> {
    /// Judges games on the threads of the current pool. Without an `other` row, [`natural_other`] chooses one.
    pub fn new(run: &'a RunAnalysis, shooter: Shooter, other: Option<usize>, halt: &Halt) -> Result<Self> {
        for row in [shooter.row].into_iter().chain(other) {
            if run.is_disqualified(row) {
                let message = format!("row {} has no games, since one of its sides is disqualified", row + 1);
                return Err(Error::input(message).help("choose another row with --row, or in matches a --player"));
            }
            if run.try_estimate(row).is_none() {
                let error = Error::input(format!("row {} has no games in this folder", row + 1));
                return Err(error.help("the run is unfinished, or is only one shard; finish it with --resume"));
            }
        }

        let (judgement, _) = Judgement::new(run, vec![shooter], DEPTH, &JudgedGames::default(), halt)?;
        let other = other.map(Shooter::player).or_else(|| natural_other(run, shooter));
        let other = other.filter(|other| !run.is_suspect(shooter.row) && !run.is_suspect(other.row));
        let comparison = other.map(|other| compare(run, shooter, other));
        Ok(Self { run, shooter, comparison, judgement })
    }

    /// The phase in which a solo row that is known to be behind is known to lose the most.
    pub fn costliest_phase(&self) -> Option<Phase> {
        let comparison = self.comparison.as_ref()?;
        comparison.extra_shots.filter(|extra| extra.is_above(0.0))?;
        let losses = Phase::ALL.into_iter().zip(comparison.extra_misses?).filter(|(_, extra)| extra.is_above(0.0));
        losses.max_by(|(_, a), (_, b)| a.value.total_cmp(&b.value)).map(|(phase, _)| phase)
    }
}

/// The opponent in a match. For a solo row, the best other attack against the same defence, or else the best other row.
fn natural_other(run: &RunAnalysis, shooter: Shooter) -> Option<Shooter> {
    if run.design().is_match() {
        return Some(shooter.rival());
    }
    let group = run.groups.iter().find(|group| group.varies == Varies::Attack && group.rows.contains(&shooter.row));
    let rows = group.map_or(&run.ranking, |group| &group.rows);
    rows.iter().copied().find(|&row| row != shooter.row).map(Shooter::player)
}

fn compare(run: &RunAnalysis, shooter: Shooter, other: Shooter) -> Comparison {
    let group = run.groups.iter().find(|group| group.rows.contains(&shooter.row) && group.rows.contains(&other.row));
    let group = group.filter(|_| !run.design().is_match());
    let alpha = group.map_or(run.alpha, |group| group.alpha);

    let extra_shots = match group {
        Some(group) => Some(run.difference(group, shooter.row, other.row).preferred().estimate),
        None if run.design().is_match() => None,
        None => run
            .samples(shooter.row)
            .zip(run.samples(other.row))
            .map(|(own, other)| own.minus(other, alpha).preferred().estimate),
    };
    let is_identical = shooter.side == other.side && run.counters(shooter.row) == run.counters(other.row);
    Comparison { other, extra_misses: run.extra_misses(&[shooter], &[other], alpha), extra_shots, is_identical }
}
