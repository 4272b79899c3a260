//! Dot plots of results, differences and ratings, from the best down.

use super::common::{BARS, MAX_CASES, Note, at_most, even_result, result_of, row_labels, run_chart};
use crate::experiment::Varies;
use crate::export::draw::{Body, Chart, Dot, DotGroup, Dots};
use crate::results::labels::{player_names, row_names};
use crate::results::{Group, Measure, RunAnalysis};
use crate::stats::Estimate;
use crate::words::capitalised;

const MAX_DOTS: usize = 40;

pub(super) fn means(run: &RunAnalysis) -> Option<Chart> {
    let rows = &run.best_rows(MAX_DOTS);
    let dots = |rows: &[usize], among: &[usize]| {
        let dot = |(&row, label): (&usize, String)| Dot {
            label: label + plain_mark(run, row),
            estimate: result_of(run, row),
        };
        rows.iter().zip(row_labels(run, rows, among)).map(dot).collect()
    };
    let cases = run.cases();
    let of_case = |case: &Vec<usize>| {
        let shown: Vec<usize> = case.iter().copied().filter(|row| rows.contains(row)).collect();
        DotGroup { heading: Some(run.case_name(case[0])), dots: dots(&shown, case) }
    };
    let groups = if rows.len() < run.ranking.len() && (2..=MAX_CASES).contains(&cases.len()) {
        cases.iter().map(of_case).collect()
    } else {
        vec![DotGroup { heading: None, dots: dots(rows, &run.ranking) }]
    };

    let (title, direction) = match run.measure() {
        Measure::WinRate => ("Win rates", "Higher is better for the player."),
        Measure::Shots if run.more_is_better() => ("How long each defence lasts", "Higher is better for a defence."),
        Measure::Shots => ("Mean shots to sink the fleet", "Lower is better for an attack."),
    };
    let mut note = Note::about_intervals(BARS);
    add_adjustment(&mut note, run, rows);
    note.add(direction);
    note.add_best_rows(run, rows);

    let plot = Dots { groups, axis_title: run.measure().axis_label().into(), reference: even_result(run) };
    Some(run_chart(run, title, note, Body::Dots(plot)))
}

/// Each row against the best of its group, for the groups of the first kind that the run has.
pub(super) fn differences(run: &RunAnalysis) -> Option<Chart> {
    if run.design().is_tournament {
        return None;
    }
    let varies = run.groups.first()?.varies;
    let groups: Vec<&Group> = run.groups.iter().filter(|group| group.varies == varies).collect();

    let shown_groups = at_most(MAX_CASES, &groups);
    let dots_per_group = MAX_DOTS / shown_groups.len();
    let dot_groups: Vec<DotGroup> = shown_groups.iter().map(|group| dot_group(run, group, dots_per_group)).collect();

    let mut note = Note::about_intervals(
        "Bars are 95% intervals, corrected for all pairs. A row whose bar crosses 0 may be as good as the leader.",
    );
    note.add(&format!(
        "Each row is compared, on the same games, with the leading row that differs only in its {}.",
        varies.name()
    ));
    let shown_rows: Vec<usize> =
        shown_groups.iter().flat_map(|group| at_most(dots_per_group, &group.rows)).copied().collect();
    add_adjustment(&mut note, run, &shown_rows);
    let all_rows = groups.iter().map(|group| group.rows.len()).sum();
    note.add_omission(shown_rows.len(), all_rows, "rows");

    let axis_title = format!("difference ({})", run.measure().difference_unit());
    let plot = Dots { groups: dot_groups, axis_title, reference: Some(0.0) };
    Some(run_chart(run, "Paired differences from the leader", note, Body::Dots(plot)))
}

fn dot_group(run: &RunAnalysis, group: &Group, max_dots: usize) -> DotGroup {
    let rows = at_most(max_dots, &group.rows);
    let mut dots = Vec::new();
    for (&row, mut label) in rows.iter().zip(row_labels(run, rows, &group.rows)) {
        let is_best = row == group.best();
        if is_best {
            label += if run.known_best(group).is_some() { " (best)" } else { " (leads)" };
        }
        label += plain_mark(run, row);
        let estimate = if is_best {
            Estimate::without_interval(0.0)
        } else {
            run.measure().shown(run.difference(group, row, group.best()).preferred().estimate)
        };
        dots.push(Dot { label, estimate });
    }
    DotGroup { heading: Some(capitalised(&run.context(group))), dots }
}

/// What follows the name of a plain `row`, in a run that has adjusted rows too.
fn plain_mark(run: &RunAnalysis, row: usize) -> &'static str {
    if !run.is_adjusted(row) && run.played().any(|other| run.is_adjusted(other)) { " (plain)" } else { "" }
}

fn add_adjustment(note: &mut Note, run: &RunAnalysis, rows: &[usize]) {
    if rows.iter().any(|&row| !plain_mark(run, row).is_empty()) {
        note.add("The luck is taken out of all rows but the plain ones.");
    } else {
        note.add_adjustment(run, rows);
    }
}

/// Each attack or player over all opponents, under the first set of rules.
pub(super) fn over_all_opponents(run: &RunAnalysis) -> Option<Chart> {
    let group =
        run.over_all_opponents.first().filter(|group| group.varies != Varies::Defence && group.rows.len() > 1)?;
    let rows = at_most(MAX_DOTS, &group.rows);
    let mut dots = Vec::new();
    for (&row, label) in rows.iter().zip(row_names(run.design(), &group.rows)) {
        dots.push(Dot { label, estimate: run.measure().shown(run.estimate_in(group, row)) });
    }

    let mut note = Note::about_intervals(BARS);
    note.add("Each figure is a mean in which every row counts alike. field.csv has the paired differences.");
    let averaged_rows = rows.iter().filter_map(|&row| group.average(row)).flat_map(|average| &average.rows);
    note.add_adjustment(run, &averaged_rows.copied().collect::<Vec<_>>());
    note.add_omission(rows.len(), group.rows.len(), &format!("{}s", group.varies.name()));

    let title = capitalised(&format!("{} {}", run.measure().name(), run.context(group)));
    let plot = Dots::ungrouped(dots, run.measure().axis_label(), even_result(run));
    Some(run_chart(run, &title, note, Body::Dots(plot)))
}

pub(super) fn ratings(run: &RunAnalysis) -> Option<Chart> {
    let league = run.leagues.first()?;
    let standings = at_most(MAX_DOTS, &league.standings);
    let players: Vec<_> = league.standings.iter().map(|standing| standing.player).collect();
    let mut dots = Vec::new();
    for (standing, label) in standings.iter().zip(player_names(run.design(), &players)) {
        let label = if standing.rating.is_rough { format!("{label} (rough)") } else { label };
        dots.push(Dot { label, estimate: standing.rating.elo });
    }

    let mut note = Note::about_intervals(BARS);
    note.add("These are Bradley-Terry ratings with a mean of 0. A lead of 100 points wins 64% of games.");
    match league.roughly_rated().len() {
        0 => {}
        count if count == league.standings.len() => note.add("The results are too one-sided to measure them."),
        _ => note.add("A rough rating rests on one-sided results, and is left out of the mean."),
    }
    if league.upset().is_some() {
        note.add("Some players beat higher-rated ones, so read the win rates too.");
    }
    note.add_omission(standings.len(), league.standings.len(), "players");

    let title = format!("Ratings, all against all{}", run.with_rules(league.rules));
    Some(run_chart(run, &title, note, Body::Dots(Dots::ungrouped(dots, "rating (Elo points)", Some(0.0)))))
}
