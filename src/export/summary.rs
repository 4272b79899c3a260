//! The summary as people read it, in the terminal and on the page.

use super::TextTable;
use super::numbers::{fixed, places, plus_minus};
use super::standings::about_first_mover;
use super::text_table::{Length, TextTableBuilder};
use crate::game::Side;
use crate::results::{Analysis, Measure, RunAnalysis, SearchAnalysis, summary_lines};
use crate::schedule::StopReason;
use crate::stats::{Estimate, Histogram, Interval};
use crate::words::{roughly, with_commas};

const MAX_PLACES: usize = 4;

pub(crate) fn summary_table(analysis: Analysis, length: Length) -> TextTable {
    match analysis {
        Analysis::Run(run) => run_table(run, length),
        Analysis::Search(search) => search_table(search),
    }
}

fn run_table(run: &RunAnalysis, length: Length) -> TextTable {
    let all_rows = run.design().rows.len();
    let mut notes = Vec::new();
    let mut rows: Vec<usize> = (0..all_rows).collect();
    if length.of(all_rows) < all_rows {
        rows = run.best_rows(length.best);
        let best = run.about_best_rows(&rows);
        notes.push(format!("These are {best}. --format csv prints them all, and a report has them in summary.csv."));
    }

    let design = run.design();
    let mut table = TextTable::of(rows.iter().copied()).number("row", |&row| Some((row + 1).to_string()));
    for side in Side::BOTH {
        table = table.text(side.name(design.mode()), |&row| design.name(row, side));
    }
    if design.rules.len() > 1 {
        table = table.text("rules", |&row| run.rule_names[design.rows[row].rules].clone());
    }
    table = with_estimates(table, run, &rows);
    table = with_details(table, run);
    if design.stopping.is_sequential() || rows.iter().any(|&row| run.is_disqualified(row)) {
        table = table.text("stopped because", |&row| run.stops.reasons[row].map_or("", why_stopped).into());
    }
    if rows.iter().any(|&row| !run.tally(row).forfeits.is_empty()) {
        table = with_forfeits(table, run, &rows);
        notes.push("* includes forfeited games.".into());
    }
    let illegal = |&row: &usize| Some(run.illegal_answers(row)?.iter().sum::<u64>());
    if rows.iter().any(|row| illegal(row) > Some(0)) {
        table = table.number("illegal", |row| illegal(row).map(with_commas));
    }
    if design.is_match() {
        notes.push("Win rates are plain: luck is taken out of solo games only.".into());
    }
    if design.is_tournament && all_rows > 1 {
        notes
            .push("Each interval here holds by itself. Who beats whom goes by wider ones, which hold together.".into());
    }
    if all_rows == 1 {
        notes.extend(run.first_mover(&[0]).map(about_first_mover));
    }
    table.build().with_notes(&notes)
}

fn why_stopped(reason: StopReason) -> &'static str {
    match reason {
        StopReason::Size => "all games played",
        StopReason::Precise => "precise enough",
        StopReason::Behind => "known to be behind",
        StopReason::Decided => "race over",
        StopReason::Disqualified => "disqualified",
        StopReason::Suspect => "luck is suspect",
    }
}

/// A table whose lines are rows of the experiment.
type RowTable = TextTableBuilder<usize>;

/// The decimal places that suit the `estimate` of all of `rows`, so that the figures of a column line up.
fn common_places(run: &RunAnalysis, rows: &[usize], estimate: fn(&RunAnalysis, usize) -> Option<Estimate>) -> usize {
    let estimates = rows.iter().filter_map(|&row| estimate(run, row));
    estimates.map(|estimate| places(run.measure().shown(estimate))).max().unwrap_or(0).clamp(1, MAX_PLACES)
}

/// Adds the number of games, the plain and adjusted results, and the interval.
fn with_estimates(mut table: RowTable, run: &RunAnalysis, rows: &[usize]) -> RowTable {
    let measure = run.measure();
    let has_adjusted = rows.iter().any(|&row| run.is_adjusted(row));
    let places = common_places(run, rows, RunAnalysis::try_estimate);
    let plain_places = common_places(run, rows, RunAnalysis::plain_estimate);

    let figure = |number: f64, places: usize| fixed(number, places) + measure.suffix();
    let marked = |row: usize, estimate: Estimate, places: usize| {
        figure(measure.shown(estimate).value, places) + if run.tally(row).forfeits.is_empty() { "" } else { "*" }
    };
    let plain_heading = match measure {
        Measure::Shots if has_adjusted => "plain mean",
        Measure::Shots => "mean",
        Measure::WinRate => "win rate",
    };

    table = table.number("games", |&row| Some(with_commas(run.tally(row).games())));
    if has_adjusted {
        table = table.number("as good as", |&row| run.is_adjusted(row).then_some(roughly(run.equivalent_games(row)?)));
    }
    table = table.number(plain_heading, |&row| Some(marked(row, run.plain_estimate(row)?, plain_places)));
    if has_adjusted {
        table = table.number("adjusted", |&row| run.is_adjusted(row).then(|| marked(row, run.estimate(row), places)));
    }
    table.number("95% interval", |&row| {
        let Interval { low, high } = measure.shown(run.try_estimate(row)?).interval?;
        Some(format!("{} to {}", figure(low, places), figure(high, places)))
    })
}

/// Adds the matches that the player won, or how the lengths of solo games are spread.
fn with_details(table: RowTable, run: &RunAnalysis) -> RowTable {
    if run.design().is_match() {
        return table.number("matches won", |&row| {
            let tally = run.tally(row);
            Some(format!("{} of {}", with_commas(tally.matches.won), with_commas(tally.done.count())))
        });
    }
    let lengths = |row: usize| Histogram::new(&run.tally(row).game_lengths);
    table
        .number("sd", |&row| Some(fixed(lengths(row)?.standard_deviation()?, 2)))
        .number("p50", |&row| Some(lengths(row)?.percentile(50).to_string()))
        .number("p95", |&row| Some(lengths(row)?.percentile(95).to_string()))
}

fn with_forfeits(table: RowTable, run: &RunAnalysis, rows: &[usize]) -> RowTable {
    if run.design().is_match() {
        let by = |side: Side| move |&row: &usize| Some(with_commas(run.tally(row).forfeits_by(side).count()));
        return table.number("forfeits", by(Side::Player)).number("opponent's", by(Side::Opponent));
    }
    let places = common_places(run, rows, RunAnalysis::plain_estimate);
    table
        .number("forfeits", |&row| Some(with_commas(run.tally(row).forfeits.len())))
        .number("mean completed", |&row| Some(fixed(run.mean_completed(row)?, places)))
}

fn search_table(search: &SearchAnalysis) -> TextTable {
    let measure = search.measure;
    let heading = match measure {
        Measure::Shots => "mean shots",
        Measure::WinRate => "games won (%)",
    };

    let lines = summary_lines(&search.searches);
    let has_adjusted = lines.iter().any(|line| line.equivalent_games().is_some());
    let mut table = TextTable::of(lines)
        .text("", |line| line.kind.into())
        .text("label", |line| line.label.into())
        .number(heading, |line| Some(plus_minus(measure.shown(line.measurement?.mean.preferred()))))
        .number("gain", |line| Some(plus_minus(measure.shown(line.gain?.preferred()))));
    if has_adjusted {
        let adjusted = if search.unmeasured_luck().is_some() { "partly out" } else { "taken out" };
        table = table.text("luck", |line| if line.equivalent_games().is_some() { adjusted } else { "left in" }.into());
    }
    table.build()
}
