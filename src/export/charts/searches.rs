//! The charts of a search.

use plotters::style::RGBColor;

use super::common::{ADJUSTED, BARS, Note, footer};
use crate::export::board::{TitledBoard, picture_boards};
use crate::export::draw::{Body, Chart, Curve, CurvePanel, CurvePoint, Curves, Dot, Dots, LegendEntry, SERIES, XScale};
use crate::export::{Reader, Verdict};
use crate::game::ShotLog;
use crate::results::{Analysis, SearchAnalysis, SearchHistory, summary_lines};
use crate::stats::{Estimate, Interval};
use crate::words::count_of;

/// The most searches that one chart shows.
const MAX_SEARCHES: usize = 12;

const BEST_COLOUR: RGBColor = SERIES[0];
const MEDIAN_COLOUR: RGBColor = SERIES[1];

fn search_chart(analysis: &SearchAnalysis, title: &str, note: Note, body: Body) -> Chart {
    let budget = format!("a budget of {}", count_of(analysis.budget, "game"));
    Chart { title: title.into(), notes: vec![note.text(&body)], footer: footer(&analysis.header, &budget), body }
}

pub(super) fn layouts(analysis: &SearchAnalysis) -> Option<Chart> {
    let found = analysis.layouts.as_ref()?;
    let mut boards = Vec::new();
    for layout in &found.best {
        boards.push(TitledBoard { title: layout.to_string(), layout: layout.clone(), log: ShotLog::default() });
    }

    let title = format!("Layouts that last long against {}", found.attack);
    let headline = &Verdict::of(Analysis::Search(analysis), Reader::Public).sentences[0];
    Some(search_chart(analysis, &title, Note::new(headline), picture_boards(found.rules.board, &boards)))
}

pub(super) fn before_and_after(analysis: &SearchAnalysis) -> Option<Chart> {
    let measure = analysis.measure;
    let mut dots = Vec::new();
    let mut is_adjusted = Vec::new();
    for line in summary_lines(&analysis.searches).iter().take(2 * MAX_SEARCHES) {
        if let Some(measurement) = line.measurement {
            dots.push(Dot { label: line.label.into(), estimate: measure.shown(measurement.mean.preferred()) });
            is_adjusted.push(line.equivalent_games().is_some());
        }
    }
    if dots.is_empty() {
        return None;
    }

    let mut note = Note::about_intervals(BARS);
    note.add("Each starting point is above its winner. Both are measured on fresh games.");
    add_adjustment(&mut note, analysis, &is_adjusted);
    let plot = Dots::ungrouped(dots, measure.axis_label(), None);
    Some(search_chart(analysis, "Before and after the search", note, Body::Dots(plot)))
}

pub(super) fn progress(analysis: &SearchAnalysis) -> Chart {
    let curves = Curves {
        panels: analysis.searches.iter().take(MAX_SEARCHES).map(|search| progress_panel(analysis, search)).collect(),
        legend: vec![
            LegendEntry { colour: BEST_COLOUR, name: "best of the generation".into() },
            LegendEntry { colour: MEDIAN_COLOUR, name: "median, with the interquartile range".into() },
        ],
        x_title: "games played".into(),
        y_title: analysis.measure.axis_label().into(),
        x_scale: XScale::Numeric,
        reference: None,
    };
    let mut note =
        Note::new("The best of a generation is partly there by chance, so these figures overstate the result.");
    let generations = analysis.searches.iter().take(MAX_SEARCHES).flat_map(|search| &search.generations);
    add_adjustment(&mut note, analysis, &generations.map(|generation| generation.is_adjusted()).collect::<Vec<_>>());
    search_chart(analysis, "Progress of the search", note, Body::Curves(curves))
}

/// `is_adjusted` says for each figure in a chart whether it has the luck taken out.
fn add_adjustment(note: &mut Note, analysis: &SearchAnalysis, is_adjusted: &[bool]) {
    let has_plain = is_adjusted.contains(&false) || analysis.unmeasured_luck().is_some();
    if is_adjusted.contains(&true) {
        note.add(if has_plain { "The luck is taken out only in part; the report says where." } else { ADJUSTED });
    }
}

fn progress_panel(analysis: &SearchAnalysis, search: &SearchHistory) -> CurvePanel {
    let mut best = Curve { colour: BEST_COLOUR, points: Vec::new(), marks: Vec::new() };
    let mut median = Curve { colour: MEDIAN_COLOUR, points: Vec::new(), marks: Vec::new() };
    for generation in &search.generations {
        let point = |y| CurvePoint { x: generation.games as f64, y: analysis.measure.shown(y) };
        let quartiles = Interval::between(generation.quartile(1).preferred(), generation.quartile(3).preferred());
        best.points.push(point(Estimate::without_interval(generation.best().preferred())));
        median.points.push(point(Estimate { value: generation.median().preferred(), interval: Some(quartiles) }));
    }

    let title = match &analysis.layouts {
        Some(found) => found.attack.clone(),
        None => search.start.clone(),
    };
    CurvePanel { title, curves: vec![best, median] }
}
