//! The verdict on rows that have no others to be compared with.

use super::paragraph::first_few;
use super::sample_size::{SampleSize, to_halve};
use crate::export::numbers::{percent, plus_minus};
use crate::game::Side;
use crate::results::{Group, Measure, RunAnalysis, Table, Winner};
use crate::words::capitalised;

/// A paragraph for each row. A lone player with several opponents gets its average, and then its worst rows.
pub(super) fn paragraphs(run: &RunAnalysis) -> Vec<String> {
    let mut paragraphs = Vec::new();
    let mut rows: Vec<usize> = run.played().collect();
    if let ([group], Measure::WinRate) = (&run.over_all_opponents[..], run.measure()) {
        paragraphs.push(about_lone_player(run, group));
        rows = run.ranking.iter().rev().copied().collect();
    }
    paragraphs.extend(first_few(rows.into_iter().map(|row| about_row(run, row)), "row", Table::Summary));
    paragraphs
}

fn about_lone_player(run: &RunAnalysis, group: &Group) -> String {
    let context = capitalised(&run.context(group));
    let win_rate = percent(run.estimate_in(group, group.best()));
    let name = run.design().name(group.best(), Side::Player);
    format!("{context}, {name} wins {win_rate} of the games. The hardest come first:")
}

fn about_row(run: &RunAnalysis, row: usize) -> String {
    let [own, other] = run.design().names(row);
    let rules = run.with_rules(run.design().rows[row].rules);
    let estimate = run.estimate(row);
    let size = SampleSize::of_row(run, row);

    match (run.measure(), run.winner_of_matches(row)) {
        (Measure::Shots, _) => {
            let caveat = if estimate.interval.is_none() { "; one game gives no interval" } else { "" };
            format!("{own} needs {} shots against {other}{rules}{caveat}.", plus_minus(estimate))
        }
        (_, Winner::First) => {
            format!("{own} beats {other}{rules}: it wins {} of the games.", percent(estimate))
        }
        (_, Winner::Second) => {
            format!("{other} beats {own}{rules}: it wins {} of the games.", percent(estimate.complement()))
        }
        (_, Winner::NotKnown) if size.is_too_small() => format!(
            "{own} won {} of the games against {other}{rules}, but {} {}; play more.",
            percent(estimate),
            size.too_few(),
            if estimate.interval.is_some() { "to tell who is better" } else { "for an interval when a side learns" }
        ),
        (_, Winner::NotKnown) => format!(
            "{own} and {other} cannot be told apart{rules}: the first wins {} of the games.{}",
            percent(estimate),
            to_halve(run, row, None).map_or(String::new(), |advice| format!(" {advice}"))
        ),
    }
}
