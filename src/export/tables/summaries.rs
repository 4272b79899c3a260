//! The tables of estimates.

use polars::frame::DataFrame;

use crate::error::Result;
use crate::experiment::{Design, Factor, Side};
use crate::export::Analysis;
use crate::export::lines::Lines;
use crate::stats::Histogram;

/// A column of numbers where every value is one and prints back the same, and else of text.
fn swept(lines: Lines<usize>, design: &Design, factor: &Factor) -> Lines<usize> {
    let values: Vec<Option<String>> = (0..design.rows.len()).map(|row| design.value(row, factor)).collect();
    let number =
        |value: &String| value.parse::<f64>().ok().filter(|number| number.is_finite() && number.to_string() == *value);
    if values.iter().flatten().all(|value| number(value).is_some()) {
        lines.column(&factor.to_string(), |&row| values[row].as_ref().and_then(number))
    } else {
        lines.column(&factor.to_string(), |&row| values[row].clone())
    }
}

pub(super) fn summary(analysis: &Analysis) -> Result<DataFrame> {
    let (design, is_match) = (analysis.design, analysis.design.is_match());
    let (tally, estimate) = (|row: usize| analysis.stored.tally(row), |&row: &usize| analysis.estimates[row]);
    let forfeits = |row: usize, side| tally(row).forfeits_by(side).count() as u64;
    let mut lines = Lines::new(0..design.rows.len()).position("row", |&row| row);
    for side in Side::BOTH {
        lines = lines.text(side.name(is_match), |&row| design.labels(row)[side as usize].clone());
    }
    lines = design.swept.iter().fold(lines, |lines, factor| swept(lines, design, factor));
    lines = lines
        .only_if(is_match, |lines| lines.column("matches", |&row| tally(row).done.count()))
        .column("games", |&row| tally(row).games());
    lines = lines.figure(if is_match { "win_rate" } else { "mean" }, |row| Some(estimate(row)?.value));
    if is_match {
        lines = lines
            .interval("", estimate)
            .column("matches_won", |&row| tally(row).matches.won)
            .column("matches_lost", |&row| tally(row).matches.lost)
            .column("forfeits", |&row| forfeits(row, Side::Player))
            .column("opponent_forfeits", |&row| forfeits(row, Side::Opponent));
    } else {
        let games = |row: usize| Histogram::new(&tally(row).game_lengths);
        lines = lines.figure("sd", |&row| games(row)?.deviation()).interval("", estimate);
        for (name, percent) in [("min", 0), ("p50", 50), ("p95", 95), ("max", 100)] {
            lines = lines.column(name, |&row| games(row).map(|games| games.percentile(percent) as u32));
        }
        lines = lines
            .column("forfeits", |&row| tally(row).forfeits.len() as u64)
            .figure("mean_completed", |&row| tally(row).batches_without(&Side::BOTH, design.rules_of(row), 1).mean());
    }
    lines.only_if(analysis.is_partial, |lines| lines.column("partial", |_| true)).frame()
}

pub(super) fn comparisons(analysis: &Analysis) -> Result<DataFrame> {
    let pairs =
        analysis.groups.iter().flat_map(|group| group.pairs().into_iter().map(move |(row, other)| (group, row, other)));
    let judged = pairs.map(|(group, row, other)| {
        (group, [row, other], analysis.difference(row, other, group.risk), analysis.win_rate(group.varies, row, other))
    });
    let four_digits = |p: f64| format!("{:.3e}", if p < 1e-300 { 0.0 } else { p }).parse::<f64>().ok();
    Lines::new(judged)
        .text("varies", |(group, ..)| group.varies.name())
        .text("group", |(group, ..)| analysis.context(group))
        .position("row", |(_, rows, ..)| rows[0])
        .position("other_row", |(_, rows, ..)| rows[1])
        .text("a", |(group, rows, ..)| analysis.name(group.varies, rows[0]))
        .text("b", |(group, rows, ..)| analysis.name(group.varies, rows[1]))
        .figure("difference", |(.., difference, _)| Some(difference.estimate.value))
        .interval("", |(.., difference, _)| Some(difference.estimate))
        .column("p_adjusted", |(.., difference, _)| difference.p.and_then(four_digits))
        .only_if(!analysis.design.is_match(), |lines| {
            lines.figure("win_rate", |&(.., share)| Some(share?.value)).interval("win_", |&(.., share)| share)
        })
        .frame()
}

pub(super) fn ratings(analysis: &Analysis) -> Result<DataFrame> {
    Lines::new(
        analysis.leagues.iter().flat_map(|league| league.standings.iter().map(|standing| (league.rules, standing))),
    )
    .text("player", |(_, standing)| analysis.design.player_label(standing.player))
    .figure("elo", |(_, standing)| Some(standing.rating.value))
    .interval("", |(_, standing)| Some(standing.rating))
    .position("row", |(_, standing)| standing.row)
    .only_if(analysis.design.rules.len() > 1, |lines| lines.text("rules", |&(rules, _)| &analysis.rule_names[rules]))
    .frame()
}
