//! What is said of the time that the users' own strategies took.

use crate::experiment::group_by;
use crate::results::{RunAnalysis, Timing};
use crate::words::with_two_digits;

const MAX_LINES: usize = 4;

/// A sentence for each of the slowest strategies. They differ from run to run, so they are no part of the verdict.
pub(crate) fn about_timings(run: &RunAnalysis) -> Vec<String> {
    let name = |&(row, side): &_| run.design().name(row, side);
    let strategies = group_by(run.users_sides(), name);
    let mut timings: Vec<_> =
        strategies.iter().filter_map(|sides| Some((name(&sides[0]), run.timing(sides)?))).collect();
    timings.sort_by(|(_, a), (_, b)| b.ms_per_game.total_cmp(&a.ms_per_game));

    let mut sentences = Vec::new();
    for (name, timing) in timings.iter().take(MAX_LINES) {
        sentences.push(format!("time: {}", about_timing(name, timing)));
    }
    if timings.len() > MAX_LINES {
        sentences.push(format!("time: those are the slowest of {}; timings.csv has them all", timings.len()));
    }
    sentences
}

pub(super) fn about_timing(name: &str, timing: &Timing) -> String {
    let [game, slowest] = [timing.ms_per_game, timing.slowest_ms].map(with_two_digits);
    format!("{name} took {game} ms a game, and {slowest} ms for its slowest answer")
}
