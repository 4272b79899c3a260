//! What the verdict says of a run that stopped by its results: after how many games, and why.

use crate::results::RunAnalysis;
use crate::schedule::{Decision, StopReason};
use crate::words::{count_of, with_commas};

/// Says when and why the run stopped. None if it has a fixed size, or is unfinished.
pub(super) fn sentence(run: &RunAnalysis) -> Option<String> {
    let design = run.design();
    if !design.stopping.is_sequential() || run.is_partial() || run.games() == 0 {
        return None;
    }

    if run.stops.by_earlier_methods {
        let version = &run.manifest().program_version;
        let advice = "--resume takes it to where today's intervals would stop it";
        return Some(format!("Stopped after {}, by the intervals of seatrial {version}; {advice}.", games(run)));
    }

    let amount = |amount| run.measure().amount(amount);
    let mut reasons = Vec::new();
    if let Some(margin) = design.stopping.margin.map(amount) {
        reasons.extend(about_races(run, &margin));
        reasons.extend(about_pairs(run, &margin).filter(|_| design.is_tournament));
    }
    reasons
        .extend(design.stopping.precision.map(|precision| about_precision(run, &format!("± {}", amount(precision)))));
    if reasons.is_empty() {
        reasons.push("no two rows are left to race".into());
    }
    Some(format!("Stopped after {}: {}.", games(run), reasons.join("; ")))
}

fn games(run: &RunAnalysis) -> String {
    let units: Vec<u64> = run.qualified().map(|row| run.tally(row).done.count()).collect();
    if units.iter().any(|&own| own != units[0]) {
        return format!("{} ({} in all)", run.size(), with_commas(run.games()));
    }
    count_of(units[0], run.measure().sample_unit()) + if units.len() > 1 { " each" } else { "" }
}

fn limit(run: &RunAnalysis) -> &'static str {
    if run.design().is_match() { "the limit of --matches is reached" } else { "the limit of --games is reached" }
}

fn about_races(run: &RunAnalysis, margin: &str) -> Vec<String> {
    let races = &run.stops.races;
    let has_two = run.qualified().filter(|&row| !run.is_suspect(row)).count() == 2 * races.len();

    let mut reasons = Vec::new();
    for decision in [Decision::BestKnown, Decision::WithinMargin, Decision::OutOfGames] {
        let reason = match (decision, has_two) {
            (Decision::BestKnown, true) => "the better one is known".into(),
            (Decision::BestKnown, false) => "the best is known".into(),
            (Decision::WithinMargin, true) => format!("the two are known to be within the margin of {margin}"),
            (Decision::WithinMargin, false) => {
                format!("none is better than the leader by over the margin of {margin}")
            }
            (Decision::OutOfGames, _) => format!("{}, with the best not known to within {margin}", limit(run)),
        };
        match races.iter().filter(|race| race.decision == Some(decision)).count() {
            0 => {}
            _ if races.len() == 1 => reasons.push(reason),
            count if count == races.len() => reasons.push(format!("in each group {reason}")),
            count => reasons.push(format!("in {} of {} groups {reason}", with_commas(count), with_commas(races.len()))),
        }
    }
    reasons
}

/// Why the pairs of a tournament stopped. None if they went on to a precision, which hides how their race ended.
fn about_pairs(run: &RunAnalysis, margin: &str) -> Option<String> {
    let reason = match run.stops.rows_with(StopReason::Size).len() {
        0 => format!("each pair has a known winner, or is within {margin} of even"),
        open => format!("{}, with {} undecided", limit(run), count_of(open as u64, "pair")),
    };
    run.design().stopping.precision.is_none().then_some(reason)
}

fn about_precision(run: &RunAnalysis, precision: &str) -> String {
    let has_losers = !run.stops.rows_with(StopReason::Behind).is_empty();
    match run.stops.rows_with(StopReason::Size).len() {
        0 if run.stops.rows_with(StopReason::Precise).is_empty() => format!("no row is left to measure to {precision}"),
        0 if !run.stops.rows_with(StopReason::Suspect).is_empty() => {
            format!("each row that is still compared is known to {precision}")
        }
        0 if run.qualified().count() == 1 => format!("it is known to {precision}"),
        0 if has_losers => format!("each row that is not behind is known to {precision}"),
        0 => format!("each row is known to {precision}"),
        open => format!("{}, with {} not known to {precision}", limit(run), count_of(open as u64, "row")),
    }
}
