//! What `explain` finds out about one side of a row: where it loses shots to another, and how it chooses them.

use std::cmp::Ordering;

use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::{RunAnalysis, Shooter};
use crate::error::{Error, Result};
use crate::experiment::Varies;
use crate::game::Attempt;
use crate::halt::Halt;
use crate::review::{Judge, JudgedShot, ShotTotals};
use crate::stats::Estimate;
use crate::strategy::Effort;

const MAX_JUDGED_GAMES: u64 = 1_000;
/// This limit bounds the time on large boards. Any 1,000 games on 100 cells are within it.
const MAX_JUDGED_SHOTS: usize = 100_000;
const WORST_DECISIONS: usize = 5;

pub(crate) struct Explanation<'a> {
    pub run: &'a RunAnalysis,
    pub shooter: Shooter,
    /// None if there is nobody to compare with, or if either row is suspect.
    pub comparison: Option<Comparison>,
    /// The sums over the recorded games that were judged.
    pub totals: ShotTotals,
    /// The worst shots, each from another game. The one that is furthest from the best chance comes first.
    pub worst_decisions: Vec<PoorShot>,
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

/// One shot of a recorded game.
pub(crate) struct PoorShot {
    /// The game's number in its row, from 0.
    pub game: u64,
    /// The game as it stood just before this shot.
    pub before: Attempt,
    pub shot: JudgedShot,
}

/// What is kept of a game once it is judged.
struct JudgedGame<'a> {
    number: u64,
    attempt: &'a Attempt,
    totals: ShotTotals,
    /// The index of its worst shot, and how bad that is.
    worst: Option<(usize, Badness)>,
}

/// The share of the best chance that a shot gave up, and then, to break ties, that best chance.
type Badness = (f64, f64);

fn badness(shot: &JudgedShot) -> Badness {
    (shot.shortfall(), shot.best_chance)
}

fn worse_first(a: Badness, b: Badness) -> Ordering {
    b.0.total_cmp(&a.0).then(b.1.total_cmp(&a.1))
}

impl<'a> Explanation<'a> {
    /// Judges games on the threads of the current pool. Without an `other` row, [`natural_other`] chooses one.
    pub fn new(run: &'a RunAnalysis, shooter: Shooter, other: Option<usize>, halt: &Halt) -> Result<Self> {
        for row in [shooter.row].into_iter().chain(other) {
            if run.is_disqualified(row) {
                return Err(Error::input(format!(
                    "row {} has no games, since one of its sides is disqualified",
                    row + 1
                )));
            }
            if run.try_estimate(row).is_none() {
                let error = Error::input(format!("row {} has no games in this folder", row + 1));
                return Err(error.help("the run is unfinished, or is only one shard; finish it with --resume"));
            }
        }

        let mut attempts = Vec::new();
        let mut shots = 0;
        let numbers = 0..run.design().record.games().min(MAX_JUDGED_GAMES);
        run.data.visit_recorded(shooter.row, numbers, |number, game| {
            let attempt = game.attempt(shooter.side);
            if game.forfeited.is_none() && shots < MAX_JUDGED_SHOTS {
                shots += attempt.log.len();
                attempts.push((number, attempt.clone()));
            }
        })?;

        let mut judge = Judge::new(run.design().rules_of(shooter.row));
        let games = attempts.par_iter().map_with(judge.clone(), |judge, (number, attempt)| {
            halt.check()?;
            Ok(JudgedGame::new(judge, *number, attempt))
        });
        let games: Vec<JudgedGame> = games.collect::<Result<_>>()?;

        // Adding in the order of the games makes the sums the same on any threads.
        let mut totals = ShotTotals::default();
        for game in &games {
            totals.add(&game.totals);
        }
        let other = other.map(Shooter::player).or_else(|| natural_other(run, shooter));
        let other = other.filter(|other| !run.is_suspect(shooter.row) && !run.is_suspect(other.row));
        let comparison = other.map(|other| compare(run, shooter, other));
        Ok(Self { run, shooter, comparison, totals, worst_decisions: worst_decisions(&mut judge, &games) })
    }
}

impl<'a> JudgedGame<'a> {
    fn new(judge: &mut Judge, number: u64, attempt: &'a Attempt) -> Self {
        let shots = judge.game(&attempt.target, &attempt.log, Effort::Quick);
        let worst = shots.iter().map(badness).enumerate().min_by(|a, b| worse_first(a.1, b.1));
        Self { number, attempt, totals: ShotTotals::of_game(&shots), worst }
    }
}

/// The worst shots of `games`. Each is judged again, thoroughly, and left out if it was the likeliest cell after all.
fn worst_decisions(judge: &mut Judge, games: &[JudgedGame]) -> Vec<PoorShot> {
    let mut candidates: Vec<_> = games.iter().filter_map(|game| Some((game, game.worst?))).collect();
    candidates.sort_by(|(_, a), (_, b)| worse_first(a.1, b.1));

    let mut decisions = Vec::new();
    for (game, (index, _)) in candidates.into_iter().take(WORST_DECISIONS) {
        let mut before = game.attempt.clone();
        let shots = judge.shots(&before.target, &before.log, index..index + 1, Effort::Thorough);
        before.log.truncate(index);
        let shot = shots.into_iter().find(|shot| shot.has_odds() && shot.shortfall() > 0.0);
        decisions.extend(shot.map(|shot| PoorShot { game: game.number, before, shot }));
    }
    decisions.sort_by(|a, b| worse_first(badness(&a.shot), badness(&b.shot)));
    decisions
}

/// The opponent in a match. For a solo row, the best other attack against the same defence, or else the best other row.
fn natural_other(run: &RunAnalysis, shooter: Shooter) -> Option<Shooter> {
    if run.design().is_match() {
        return Some(Shooter { side: shooter.side.other(), ..shooter });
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
