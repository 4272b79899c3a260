//! The charts of a search.

use crate::error::shorten;
use crate::export::Verdict;
use crate::export::draw::{Body, Chart, Curve, Curves, Dots, Panel};
use crate::export::replay::picture_boards;
use crate::game::ShotLog;
use crate::results::{Analysis, FoundLayouts, Generation, SearchAnalysis, SearchHistory};
use crate::stats::{Estimate, Interval};
use crate::words::count_of;

/// The most searches that one chart shows.
const MAX_SEARCHES: usize = 12;

pub(super) fn choose(analysis: &SearchAnalysis) -> Vec<Chart> {
    let mut charts = Vec::new();
    if let Some(found) = &analysis.layouts {
        charts.push(layouts(analysis, found));
    }
    charts.extend(before_and_after(analysis));
    charts.push(course(analysis));
    charts
}

fn chart(analysis: &SearchAnalysis, name: &str, title: &str, note: &str, body: Body) -> Chart {
    let header = &analysis.header;
    let budget = count_of(analysis.budget, "game");
    let footer = format!("{}  ·  a budget of {budget}  ·  seed {}", shorten(&header.title, 70), header.seed.0);
    Chart { file_name: format!("{name}.png"), title: title.into(), notes: vec![note.into()], footer, body }
}

fn layouts(analysis: &SearchAnalysis, found: &FoundLayouts) -> Chart {
    let boards: Vec<_> =
        found.best.iter().map(|layout| (layout.to_string(), layout.clone(), ShotLog::default())).collect();
    let title = format!("Layouts that last long against {}", found.attack);
    let headline = &Verdict::of(Analysis::Search(analysis)).sentences[0];
    chart(analysis, "layouts", &title, headline, picture_boards(found.rules.board, &boards))
}

fn before_and_after(analysis: &SearchAnalysis) -> Option<Chart> {
    let measure = analysis.measure();
    let mut items = Vec::new();
    for line in analysis.summary_lines().iter().take(2 * MAX_SEARCHES) {
        if let Some(measurement) = line.measurement {
            items.push((line.label.to_owned(), measure.shown(measurement.mean)));
        }
    }
    if items.is_empty() {
        return None;
    }

    let dots = Dots { items, headings: Vec::new(), axis: measure.axis_label().into(), reference: None };
    let note = "Each start above its winner, measured on games that the search never saw. Bars are 95% intervals.";
    Some(chart(analysis, "means", "Before and after the search", note, Body::Dots(dots)))
}

fn course(analysis: &SearchAnalysis) -> Chart {
    let curves = Curves {
        panels: analysis.searches.iter().take(MAX_SEARCHES).map(|search| course_panel(analysis, search)).collect(),
        legend: vec!["best of the generation".into(), "median, and the middle half".into()],
        x_axis: "games played".into(),
        y_axis: analysis.measure().axis_label().into(),
        ..Curves::default()
    };
    let note = "The best of a generation is partly lucky, so these figures are not the result.";
    chart(analysis, "search", "The course of the search", note, Body::Curves(curves))
}

fn course_panel(analysis: &SearchAnalysis, search: &SearchHistory) -> Panel {
    let curve = |colour: usize, figure: fn(&Generation) -> Estimate| {
        let point = |generation: &Generation| (generation.games as f64, analysis.measure().shown(figure(generation)));
        Curve { colour, points: search.generations.iter().map(point).collect() }
    };
    let best = curve(0, |generation| Estimate::without_interval(generation.best()));
    let middle_half = curve(1, |generation| Estimate {
        value: generation.median(),
        interval: Some(Interval::between(generation.quartile(1), generation.quartile(3))),
    });

    let title = match &analysis.layouts {
        Some(found) => found.attack.clone(),
        None => search.start.clone(),
    };
    Panel { title, curves: vec![best, middle_half] }
}
