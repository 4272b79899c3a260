//! Choosing charts from the shape of an experiment, and filling them with its figures.

mod boards;
mod cost;
mod courses;
mod matrices;
mod rankings;
mod searches;
mod sweeps;

use super::draw::{Body, Chart};
use crate::error::shorten;
use crate::input::with_commas;
use crate::results::labels::row_names;
use crate::results::{Analysis, RunAnalysis};
use crate::stats::Estimate;

/// Strategies with different swept parameters get a chart each, up to this many.
const MAX_SWEEPS: usize = 4;

/// What every chart of one report draws on.
struct ChartContext<'a> {
    analysis: &'a RunAnalysis,
    /// The rows that have games, the best first.
    ranking: &'a [usize],
}

/// The charts of a report, the most telling first.
pub(super) fn choose(analysis: Analysis) -> Vec<Chart> {
    match analysis {
        Analysis::Run(run) => charts_of_run(run),
        Analysis::Search(search) => searches::choose(search),
    }
}

fn charts_of_run(analysis: &RunAnalysis) -> Vec<Chart> {
    let studio = ChartContext { analysis, ranking: &analysis.ranking };
    if studio.ranking.is_empty() {
        return Vec::new();
    }
    let standing = [studio.ratings(), Some(studio.means()), studio.differences(), studio.matrix(), studio.learning()];
    let details = [studio.distribution(), studio.finished(), Some(studio.hit_rate()), studio.cost()];
    studio.sweeps().into_iter().chain(standing.into_iter().chain(details).flatten()).chain(studio.boards()).collect()
}

/// Every name that a chart can have.
pub(super) fn file_names() -> impl Iterator<Item = String> {
    let single = "ratings means differences win_rates learning distribution finished hit_rate cost fired_where fired_when hidden_where";
    let numbered = (0..MAX_SWEEPS).flat_map(|index| ["sweep", "heat_map"].map(|name| numbered(name, index)));
    single.split(' ').map(str::to_owned).chain(numbered).map(|name| name + ".png")
}

fn numbered(name: &str, index: usize) -> String {
    if index == 0 { name.into() } else { format!("{name}_{}", index + 1) }
}

/// Says so where only the best `shown` of `all` are drawn.
fn only_the_best(shown: usize, all: usize, things: &str) -> String {
    if shown < all {
        format!(" Only the best {shown} of {} {things} are shown.", with_commas(all))
    } else {
        String::new()
    }
}

/// For charts that have no room for each interval.
fn widest_interval(estimates: impl Iterator<Item = Estimate>, unit: &str) -> String {
    match estimates.filter_map(Estimate::half_width).reduce(f64::max) {
        Some(half) => format!("No 95% interval is wider than ± {:.2} {unit}.", (half * 100.0).ceil() / 100.0),
        None => "There are too few games for intervals.".into(),
    }
}

impl ChartContext<'_> {
    fn chart(&self, name: &str, title: impl Into<String>, note: String, body: Body) -> Chart {
        let (design, partial) = (self.analysis.design(), if self.analysis.is_partial() { "PARTIAL: " } else { "" });
        let footer = format!("{}  ·  {}  ·  seed {}", shorten(&design.title, 70), self.analysis.size(), design.seed.0);
        Chart {
            file_name: format!("{name}.png"),
            title: partial.to_owned() + &title.into(),
            notes: vec![note],
            footer,
            body,
        }
    }

    fn is_match(&self) -> bool {
        self.analysis.design().is_match()
    }

    /// Wins are drawn in percent.
    fn scaled(&self, estimate: Estimate) -> Estimate {
        self.analysis.measure().shown(estimate)
    }

    fn figure(&self, row: usize) -> Estimate {
        self.scaled(self.analysis.estimate(row))
    }

    fn measure(&self) -> &'static str {
        self.analysis.measure().axis_label()
    }

    fn unit(&self) -> &'static str {
        self.analysis.measure().difference_unit()
    }

    /// A name for each of `rows`. One that may be cut short carries its number, and one with forfeits a mark.
    fn names(&self, rows: &[usize]) -> Vec<String> {
        let name = |(name, &row): (String, &usize)| {
            let number = if name.len() > 80 { format!("row {}: ", row + 1) } else { String::new() };
            number + &name + if self.analysis.tally(row).forfeits.is_empty() { "" } else { " (with forfeits)" }
        };
        row_names(self.analysis.design(), rows).into_iter().zip(rows).map(name).collect()
    }

    /// The best `most` rows, their names, and a remark if there are more.
    fn best(&self, most: usize) -> (&[usize], Vec<String>, String) {
        let rows = &self.ranking[..most.min(self.ranking.len())];
        (rows, self.names(rows), only_the_best(rows.len(), self.ranking.len(), "rows"))
    }
}
