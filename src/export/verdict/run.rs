//! The verdict on a run: which rows, groups and leagues get a sentence, and the caveats.

use std::collections::BTreeMap;

use super::group::GroupVerdict;
use super::sample_size::{SampleSize, to_halve};
use super::{league, luck};
use crate::experiment::Side;
use crate::export::numbers::{percent, plus_minus};
use crate::results::{Group, League, Measure, RunAnalysis, Table, Varies};
use crate::schedule::Decision;
use crate::words::{count_of, with_commas};

/// The most rows, groups or leagues of one kind that are spoken of.
const MAX_SUBJECTS: usize = 6;

pub(super) fn partial(run: &RunAnalysis) -> Option<String> {
    if !run.is_partial() {
        return None;
    }
    let design = run.design();
    let total = design.size.games_per_row().saturating_mul(design.rows.len() as u64);
    let why = match run.manifest().shard {
        Some(shard) => format!("this is only shard {shard}"),
        None => "the run is unfinished".into(),
    };
    Some(format!("PARTIAL RESULTS: {why}, with {} of {}.", with_commas(run.games()), count_of(total, "game")))
}

pub(super) fn sentences(run: &RunAnalysis) -> Vec<String> {
    // Two players make one row, which says more than their ratings do.
    let leagues: Vec<&League> = run.leagues().iter().filter(|league| league.standings.len() > 2).collect();
    let mut sentences = if leagues.is_empty() {
        about_rows_and_groups(run)
    } else {
        first_few(&leagues, "set", Table::Ratings, |league| league::sentences(run, league))
    };

    sentences.extend(about_stopping(run));
    sentences.extend(luck::sentences(run));
    sentences.extend(about_forfeits(run));
    sentences
}

/// What `describe` says of the first few `subjects`, and where to find the others.
fn first_few<T>(subjects: &[T], noun: &str, table: Table, describe: impl Fn(&T) -> Vec<String>) -> Vec<String> {
    let mut sentences: Vec<String> = subjects.iter().take(MAX_SUBJECTS).flat_map(describe).collect();
    if subjects.len() > MAX_SUBJECTS {
        let others = count_of((subjects.len() - MAX_SUBJECTS) as u64, &format!("more {noun}"));
        sentences.push(format!("For {others} of this kind, see {}.", table.file_name()));
    }
    sentences
}

fn about_rows_and_groups(run: &RunAnalysis) -> Vec<String> {
    let mut sentences = Vec::new();

    // Comparing the rules of one pairing does not say who wins it.
    let leaves_rows_unjudged = |group: &Group| group.varies == Varies::Rules && run.measure() == Measure::WinRate;
    if run.groups.iter().all(leaves_rows_unjudged) {
        let rows: Vec<usize> = run.played().collect();
        sentences = first_few(&rows, "row", Table::Summary, |&row| vec![about_row(run, row)]);
    }

    for varies in Varies::ALL {
        let groups: Vec<&Group> = run.groups.iter().filter(|group| group.varies == varies).collect();
        sentences.extend(match groups[..] {
            [group] => GroupVerdict { run, group }.in_depth(),
            _ => first_few(&groups, "group", Table::Comparisons, |group| vec![GroupVerdict { run, group }.overall()]),
        });
    }
    sentences
}

fn about_row(run: &RunAnalysis, row: usize) -> String {
    let [own, other] = run.design().labels(row);
    let rules = run.with_rules(run.design().rows[row].rules);
    let estimate = run.estimate(row);
    let size = SampleSize::of_row(run, row);

    match run.measure() {
        Measure::Shots => {
            let caveat = if estimate.interval.is_none() { "; one game gives no interval" } else { "" };
            format!("{own} needs {} shots against {other}{rules}{caveat}.", plus_minus(estimate))
        }
        Measure::WinRate if estimate.is_above(0.5) => {
            format!("{own} beats {other}{rules}: it wins {} of the games.", percent(estimate))
        }
        Measure::WinRate if estimate.is_below(0.5) => {
            format!("{other} beats {own}{rules}: it wins {} of the games.", percent(estimate.complement()))
        }
        Measure::WinRate if size.is_too_small() => format!(
            "{own} won {} of the games against {other}{rules}, but {} {}; play more.",
            percent(estimate),
            size.too_few(),
            if estimate.interval.is_some() { "to tell who is better" } else { "for an interval when a side learns" }
        ),
        Measure::WinRate => format!(
            "{own} and {other} cannot be told apart{rules}: the first wins {} of the games. {}",
            percent(estimate),
            to_halve(run, row)
        ),
    }
}

fn about_stopping(run: &RunAnalysis) -> Option<String> {
    let why = match run.decision()? {
        Decision::BetterKnown => "the better one is known".into(),
        Decision::WithinMargin { margin } => format!("the two are known to be within the margin of {margin} shots"),
        Decision::OutOfGames { margin } => format!(
            "the limit of --games is reached, with no winner known and the two not known to be within {margin} shots"
        ),
    };
    Some(format!("Stopped after {} each: {why}.", count_of(run.tally(0).games(), "game")))
}

fn about_forfeits(run: &RunAnalysis) -> Vec<String> {
    let mut subjects = Vec::new();
    for row in run.played() {
        for side in Side::BOTH {
            if run.tally(row).forfeits_by(side).next().is_some() {
                subjects.push((row, side));
            }
        }
    }
    first_few(&subjects, "row", Table::Forfeits, |&(row, side)| vec![about_forfeits_of(run, row, side)])
}

fn about_forfeits_of(run: &RunAnalysis, row: usize, side: Side) -> String {
    let tally = run.tally(row);
    let mut counts = BTreeMap::new();
    for game in tally.forfeits_by(side) {
        *counts.entry(game.forfeit.reason).or_insert(0) += 1;
    }
    let total: u64 = counts.values().sum();
    let reasons: Vec<String> =
        counts.iter().map(|(reason, &count)| format!("{} {}", with_commas(count), reason.name())).collect();

    let label = |side| run.design().label(row, side);
    let effect = match (run.measure(), side) {
        (Measure::WinRate, _) => &format!("which flatters {}", label(side.other())),
        (Measure::Shots, Side::Player) => "each charged every cell of the board; `mean_completed` leaves them out",
        (Measure::Shots, Side::Opponent) => "each counted as sunk without a miss; `mean_completed` leaves them out",
    };
    format!(
        "Row {}: {} forfeited {} of {} ({}), {effect}.",
        row + 1,
        label(side),
        with_commas(total),
        count_of(tally.games(), "game"),
        reasons.join(", ")
    )
}
