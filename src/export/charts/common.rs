//! The wording, names and figures that several charts use.

use std::collections::BTreeSet;

use crate::error::shorten;
use crate::export::draw::{Body, Chart, Curve, CurvePanel, CurvePoint, Curves, LegendEntry, SERIES, XScale};
use crate::export::numbers::{places, rounded_up};
use crate::game::Side;
use crate::results::labels::row_names;
use crate::results::{Header, RunAnalysis};
use crate::stats::{Alpha, Estimate, wilson};
use crate::words::{listed, with_commas};

/// The win rate, in percent, of players who are equally strong.
pub(super) const EVEN_PERCENT: f64 = 50.0;

pub(super) const BARS: &str = "Bars are 95% intervals.";
pub(super) const BANDS: &str = "Bands are 95% intervals.";
pub(super) const ADJUSTED: &str = "The luck is taken out.";

/// A longer name may be shortened in a chart, so it starts with its row's number.
const MAX_UNNUMBERED_NAME: usize = 80;
const MAX_NAMED_PLAIN_ROWS: usize = 2;
const MAX_TITLE_IN_FOOTER: usize = 70;
const NO_INTERVALS: &str = "There is too little data for intervals.";

/// The paragraph under a chart's title.
pub(super) struct Note {
    /// The opening sentence, on what the bars or bands mean. It is replaced if the chart has none.
    about_intervals: Option<&'static str>,
    sentences: Vec<String>,
}

impl Note {
    pub fn new(sentence: impl Into<String>) -> Self {
        Self { about_intervals: None, sentences: vec![sentence.into()] }
    }

    pub fn about_intervals(sentence: &'static str) -> Self {
        Self { about_intervals: Some(sentence), sentences: Vec::new() }
    }

    /// The text for a chart with this `body`.
    pub fn text(mut self, body: &Body) -> String {
        if let Some(sentence) = self.about_intervals {
            self.sentences.insert(0, if body.has_intervals() { sentence } else { NO_INTERVALS }.into());
        }
        self.sentences.join(" ")
    }

    /// A note that bounds the intervals of `estimates`, for a chart that has no room to draw each.
    pub fn widest_interval(estimates: impl Iterator<Item = Estimate>, unit: &str) -> Self {
        let Some(half_width) = estimates.filter_map(Estimate::half_width).reduce(f64::max) else {
            return Self::new(NO_INTERVALS);
        };
        let limit = rounded_up(half_width, places(Estimate::around(0.0, half_width)).max(2));
        Self::new(format!("No 95% interval is wider than ± {limit} {unit}."))
    }

    pub fn add(&mut self, sentence: &str) {
        self.sentences.push(sentence.into());
    }

    /// Says which of `rows` have the luck taken out of their means, if any has.
    pub fn add_adjustment(&mut self, run: &RunAnalysis, rows: &[usize]) {
        let (adjusted, plain): (Vec<usize>, Vec<usize>) = rows.iter().partition(|&&row| run.is_adjusted(row));
        if adjusted.is_empty() {
            return;
        }
        if plain.is_empty() {
            return self.add(ADJUSTED);
        }

        // Naming defences is far shorter than naming rows, and is usually exact.
        let defences = |rows: &[usize]| -> BTreeSet<String> {
            rows.iter().map(|&row| run.design().label(row, Side::Opponent)).collect()
        };
        let exceptions = if defences(&plain).is_disjoint(&defences(&adjusted)) {
            format!("against {}", listed(defences(&plain)))
        } else if plain.len() > MAX_NAMED_PLAIN_ROWS {
            let share = format!("{} of the {} rows", with_commas(adjusted.len()), with_commas(rows.len()));
            return self.add(&format!("The luck is taken out of {share}."));
        } else {
            let names = rows.iter().zip(row_names(run.design(), rows));
            let plain_names = names.filter(|&(&row, _)| !run.is_adjusted(row)).map(|(_, name)| name);
            format!("for {}", listed(plain_names))
        };
        self.add(&format!("The luck is taken out, except {exceptions}."));
    }

    /// Says that some `things` are left out, if they are.
    pub fn add_omission(&mut self, shown: usize, all: usize, things: &str) {
        if shown < all {
            self.add(&format!("Only the best {shown} of {} {things} are shown.", with_commas(all)));
        }
    }
}

/// The first `count` of `items`, or all of them if there are fewer.
pub(super) fn at_most<T>(count: usize, items: &[T]) -> &[T] {
    &items[..count.min(items.len())]
}

/// `size` says how many games the chart rests on.
pub(super) fn footer(header: &Header, size: &str) -> String {
    let seed = header.public_seed().map_or(String::new(), |seed| format!(" · seed {}", seed.0));
    format!("{} · {size}{seed}", shorten(&header.title, MAX_TITLE_IN_FOOTER))
}

pub(super) fn run_chart(run: &RunAnalysis, title: &str, note: Note, body: Body) -> Chart {
    let title = if run.is_partial() { format!("PARTIAL: {title}") } else { title.into() };
    Chart { title, notes: vec![note.text(&body)], footer: footer(&run.header, &run.size()), body }
}

/// The mean shots of `row`, or its win rate in percent.
pub(super) fn result_of(run: &RunAnalysis, row: usize) -> Estimate {
    run.measure().shown(run.estimate(row))
}

/// The result that marks a tie, if there is one.
pub(super) fn even_result(run: &RunAnalysis) -> Option<f64> {
    run.design().is_match().then_some(EVEN_PERCENT)
}

/// The percentage of independent `trials` that were `successes`.
pub(super) fn percentage(successes: u64, trials: u64, alpha: Alpha) -> Estimate {
    wilson(successes as f64 / trials as f64, trials as f64, alpha).scaled(100.0)
}

/// A name for each of `rows` that tells it from the others.
pub(super) fn row_labels(run: &RunAnalysis, rows: &[usize]) -> Vec<String> {
    let mut labels = row_names(run.design(), rows);
    for (label, &row) in labels.iter_mut().zip(rows) {
        if label.len() > MAX_UNNUMBERED_NAME {
            *label = format!("row {}: {label}", row + 1);
        }
        if !run.tally(row).forfeits.is_empty() {
            label.push_str(" (with forfeits)");
        }
    }
    labels
}

/// A curve for each of the best rows, as many as there are colours, on a numeric x axis and with a line at y = 0.
/// If rows are left out, `note` is made to say so.
pub(super) fn row_curves(
    run: &RunAnalysis,
    note: &mut Note,
    x_title: &str,
    y_title: &str,
    points_of_row: impl Fn(usize) -> Vec<CurvePoint>,
) -> Curves {
    let rows = at_most(SERIES.len(), &run.ranking);
    note.add_omission(rows.len(), run.ranking.len(), "rows");

    let curve = |(&row, colour)| Curve { colour, points: points_of_row(row), marks: Vec::new() };
    Curves {
        panels: vec![CurvePanel { title: String::new(), curves: rows.iter().zip(SERIES).map(curve).collect() }],
        legend: row_labels(run, rows)
            .into_iter()
            .zip(SERIES)
            .map(|(name, colour)| LegendEntry { colour, name })
            .collect(),
        x_title: x_title.into(),
        y_title: y_title.into(),
        x_scale: XScale::Numeric,
        reference: Some(0.0),
    }
}
