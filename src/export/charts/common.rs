//! The wording, names and figures that several charts use.

use std::collections::{BTreeSet, HashMap};

use crate::error::shorten;
use crate::export::draw::{Body, Chart};
use crate::export::numbers::{places, rounded_up};
use crate::game::Side;
use crate::results::labels::{row_names, shared};
use crate::results::{Header, RunAnalysis};
use crate::stats::{Alpha, Estimate, wilson};
use crate::words::{listed, with_commas};

/// The win rate, in percent, of players who are equally strong.
pub(super) const EVEN_PERCENT: f64 = 50.0;

pub(super) const BARS: &str = "Bars are 95% intervals.";
pub(super) const BANDS: &str = "Bands are 95% intervals.";
pub(super) const ADJUSTED: &str = "The luck is taken out.";

/// The most opponents, defences or sets of rules that a chart has room for.
pub(super) const MAX_CASES: usize = 12;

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

    /// Says that the chart has only these [best rows](RunAnalysis::best_rows), if there are others.
    pub fn add_best_rows(&mut self, run: &RunAnalysis, rows: &[usize]) {
        if rows.len() < run.ranking.len() {
            self.add(&format!("These are {}.", run.about_best_rows(rows)));
        }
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
    let mut notes = vec![note.text(&body)];
    let shared = shared(run.design(), &run.ranking);
    if run.ranking.len() > 1 && !shared.is_empty() {
        let subject = if run.design().is_match() { "In all rows the player has" } else { "All rows have" };
        notes.push(format!("{subject} {}.", listed(shared)));
    }
    Chart { title, notes, footer: footer(&run.header, &run.size()), body }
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

/// A name for each of `rows` that tells it from all those `among` which it was chosen.
pub(super) fn row_labels(run: &RunAnalysis, rows: &[usize], among: &[usize]) -> Vec<String> {
    let names: HashMap<&usize, String> = among.iter().zip(row_names(run.design(), among)).collect();
    let label = |row: &usize| {
        let name = &names[row];
        let number = if name.len() > MAX_UNNUMBERED_NAME { format!("row {}: ", row + 1) } else { String::new() };
        format!("{number}{name}{}", forfeit_mark(run, &[*row]))
    };
    rows.iter().map(label).collect()
}

/// What follows the name of these `rows`.
pub(super) fn forfeit_mark(run: &RunAnalysis, rows: &[usize]) -> &'static str {
    if rows.iter().all(|&row| run.tally(row).forfeits.is_empty()) { "" } else { " (with forfeits)" }
}
