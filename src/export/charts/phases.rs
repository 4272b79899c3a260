//! Where the shots go: the misses in each phase, and when each ship is found.

use itertools::Itertools;

use super::common::{BARS, MAX_CASES, Note, row_labels, run_chart};
use super::row_curves::RowCurves;
use crate::export::draw::{Body, Chart, CurvePoint, Curves, Dot, DotGroup, Dots, XScale};
use crate::game::{Phase, Side};
use crate::results::{RunAnalysis, Shooter};
use crate::stats::Estimate;
use crate::words::capitalised;

const MAX_ROWS: usize = 8;

pub(super) fn phases(run: &RunAnalysis) -> Option<Chart> {
    let rows = &run.best_rows(run.cases().len().clamp(MAX_ROWS, MAX_CASES));
    let shooters = named_shooters(run, rows);

    let mut groups = Vec::new();
    for phase in Phase::ALL {
        let dot = |(shooter, name): &(Shooter, String)| {
            Some(Dot { label: name.clone(), estimate: run.misses(*shooter, phase)? })
        };
        let dots: Vec<Dot> = shooters.iter().filter_map(dot).collect();
        if dots.is_empty() {
            return None;
        }
        groups.push(DotGroup { heading: Some(capitalised(phase.activity())), dots });
    }

    let mut note = Note::about_intervals(BARS);
    note.add("A ship is wounded from its first hit until it sinks.");
    if rows.iter().any(|&row| run.is_adjusted(row)) {
        note.add("The luck is left in.");
    }
    add_limits(&mut note, run, rows);
    note.add_best_rows(run, rows);

    let plot = Dots { groups, axis_title: "misses in a game".into(), reference: Some(0.0) };
    Some(run_chart(run, "Misses in each phase of a game", note, Body::Dots(plot)))
}

/// The player of each of `rows`, or both sides of a lone match row.
fn named_shooters(run: &RunAnalysis, rows: &[usize]) -> Vec<(Shooter, String)> {
    match *rows {
        [row] if run.design().is_match() => {
            Side::BOTH.map(|side| (Shooter { row, side }, run.design().name(row, side))).into()
        }
        _ => rows.iter().copied().map(Shooter::player).zip(row_labels(run, rows, &run.ranking)).collect(),
    }
}

pub(super) fn ships(run: &RunAnalysis) -> Option<Chart> {
    let mut note = Note::new("Each point is the mean number of the shot that first hits a ship of this length.");
    note.add("ships.csv also says when it sinks, and how often it is found last.");
    let chosen = RowCurves::new(run, &mut note);
    let rows = &chosen.rows();
    rows.iter().find_map(|&row| run.phases(Shooter::player(row)))?;
    add_limits(&mut note, run, rows);

    let fleets = rows.iter().flat_map(|&row| run.design().rules_of(row).fleet());
    let lengths: Vec<u8> = fleets.copied().sorted().dedup().collect();
    let curves = chosen.plot("length of the ship", "shot that finds it", |row| {
        let point = |(position, &length): (usize, &u8)| {
            let found_at = run.phases(Shooter::player(row))?.ships.get(usize::from(length))?.found.mean()?;
            Some(CurvePoint { x: position as f64, y: Estimate::without_interval(found_at) })
        };
        lengths.iter().enumerate().filter_map(point).collect()
    });
    let curves = Curves { x_scale: XScale::Labelled(lengths.iter().map(u8::to_string).collect()), ..curves };
    Some(run_chart(run, "When each ship is found", note, Body::Curves(curves)))
}

/// Says which shots of `rows` are counted, unless it is all of them.
fn add_limits(note: &mut Note, run: &RunAnalysis, rows: &[usize]) {
    if run.design().is_match() {
        note.add("Shots count until either side has won.");
    }
    if rows.iter().any(|&row| !run.tally(row).forfeits.is_empty()) {
        note.add("Forfeited games are left out.");
    }
    if rows.iter().any(|&row| run.has_recounted_phases(row)) {
        note.add("Only recorded games are counted, since format 1 stores no phases.");
    }
}
