//! Which charts a report has, and their content. [`super::draw`] lays them out.

mod board_maps;
mod by_shot;
mod common;
mod cost;
mod effects;
mod learning;
mod phases;
mod rankings;
mod row_curves;
mod searches;
mod sweep_axis;
mod sweeps;
mod swept_parameter;
mod win_rates;

use itertools::Itertools;
use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use sweeps::SweptRows;

use super::draw::{Chart, SERIES, Svg, Width};
use super::{Contest, GENERATIONS_FILE};
use crate::error::Result;
use crate::experiment::Variant;
use crate::halt::Halt;
use crate::results::{Analysis, FoundLayouts, RunAnalysis, SearchAnalysis, Table};
use crate::store::Folder;

/// Strategies with different swept parameters get separate charts, up to this many.
const MAX_SWEEPS: usize = 4;

/// Makes a chart of a run that has games, or returns None if the chart does not apply to it.
type MakeChart = fn(&RunAnalysis) -> Option<Chart>;

/// The charts that follow those of the sweeps, in the page's order, by file name and with the table of their figures.
const RUN_CHARTS: &[(&str, Section, Table, MakeChart)] = &[
    ("effects", Section::Results, Table::Effects, effects::effects),
    ("field", Section::Results, Table::Field, rankings::over_all_opponents),
    ("ratings", Section::Results, Table::Ratings, rankings::ratings),
    ("means", Section::Results, Table::Summary, rankings::means),
    ("differences", Section::Results, Table::Comparisons, rankings::differences),
    ("win_rates", Section::Results, Table::Summary, win_rates::win_rates),
    ("learning", Section::Results, Table::ByGame, learning::learning),
    ("cost", Section::Results, Table::Summary, cost::cost),
    ("phases", Section::Shots, Table::Phases, phases::phases),
    ("ships", Section::Shots, Table::Ships, phases::ships),
    ("hit_rate", Section::Shots, Table::ByShot, by_shot::hit_rate),
    ("distribution", Section::Shots, Table::Distribution, by_shot::distribution),
    ("finished", Section::Shots, Table::Distribution, by_shot::finished),
    ("fired_where", Section::Maps, Table::ByCell, board_maps::fired_where),
    ("fired_when", Section::Maps, Table::ByCell, board_maps::fired_when),
    ("hidden_where", Section::Maps, Table::ByCell, board_maps::hidden_where),
];

/// A part of the page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Results,
    Shots,
    Maps,
}

/// A chart that a report can have.
struct ChartFile {
    /// The file's name, without an extension.
    name: String,
    /// None if it does not apply to this report.
    chart: Option<Chart>,
    /// None if the page leaves it out.
    section: Option<Section>,
    /// The file that has its figures.
    data: &'static str,
}

/// A chart as the page shows it.
pub(super) struct Figure {
    /// The name of its files, without an extension.
    pub name: String,
    pub title: String,
    pub wide: Svg,
    pub narrow: Svg,
    /// The file that has its figures.
    pub data: &'static str,
    pub section: Section,
}

/// One chart, which is drawn when it is asked for.
pub struct Picture {
    pub(super) name: String,
    pub(super) chart: Chart,
}

impl Picture {
    /// The name of its files in a report, such as `sweep`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its heading.
    pub fn title(&self) -> &str {
        &self.chart.title
    }

    /// The text of its SVG file.
    ///
    /// # Errors
    /// Only if the drawing library fails.
    pub fn svg(&self) -> Result<String> {
        Ok(self.chart.to_svg(Width::Full)?.to_file())
    }

    /// The bytes of its PNG file.
    ///
    /// # Errors
    /// Only if the drawing library fails.
    pub fn png(&self) -> Result<Vec<u8>> {
        self.chart.to_svg(Width::Full)?.to_png()
    }
}

/// The charts that apply, in the page's order, and then those that it leaves out.
pub(crate) fn pictures(analysis: Analysis) -> Vec<Picture> {
    let files = files_of(analysis).into_iter().sorted_by_key(|file| file.section.is_none());
    files.filter_map(|file| Some(Picture { name: file.name, chart: file.chart? })).collect()
}

/// Writes each chart that applies as an SVG and a PNG file, and removes earlier drawings of the others.
pub(super) fn write(analysis: Analysis, folder: &Folder, halt: &Halt) -> Result<Vec<Figure>> {
    files_of(analysis).into_par_iter().filter_map(|file| file.write(folder, halt).transpose()).collect()
}

fn files_of(analysis: Analysis) -> Vec<ChartFile> {
    match analysis {
        Analysis::Run(run) => files_of_run(run),
        Analysis::Search(search) => files_of_search(search),
    }
}

fn files_of_run(run: &RunAnalysis) -> Vec<ChartFile> {
    let mut files = Vec::new();
    let summary = Table::Summary.file_name();
    let mut sweeps = SweptRows::all(run);
    for number in 1..=MAX_SWEEPS {
        let sweep = sweeps.next();
        let suffix = if number == 1 { String::new() } else { format!("_{number}") };
        files.push(ChartFile::of_results(
            &format!("sweep{suffix}"),
            summary,
            sweep.as_ref().map(SweptRows::line_chart),
        ));
        files.push(ChartFile::of_results(
            &format!("heat_map{suffix}"),
            summary,
            sweep.as_ref().and_then(SweptRows::heat_map),
        ));
    }

    let is_contest = Contest::is_shown(&run.standings(), run);
    for &(name, section, table, make_chart) in RUN_CHARTS {
        let chart = if run.ranking.is_empty() { None } else { make_chart(run) };
        let is_left_out = says_nothing(name, run) || (is_contest && is_left_to_the_standings(name, run));
        // Solo games give the win rates of pairs of rows.
        let table = if name == "win_rates" && !run.design().is_match() { Table::Comparisons } else { table };
        let section = (!is_left_out).then_some(section);
        files.push(ChartFile { name: name.into(), chart, section, data: table.file_name() });
    }
    files
}

/// Whether the chart of this `name` shows only what the reader knows already.
fn says_nothing(name: &str, run: &RunAnalysis) -> bool {
    let design = run.design();
    match name {
        "means" => run.ranking.len() == 1,
        "learning" => design.rows.iter().all(|row| !row.remembers),
        "hidden_where" => design.defences.iter().all(Variant::is_uniform),
        _ => false,
    }
}

/// Whether a page with standings and a cross table is better without the chart of this `name`.
fn is_left_to_the_standings(name: &str, run: &RunAnalysis) -> bool {
    match name {
        "ratings" | "effects" => false,
        "win_rates" => true,
        // The other charts have room only for the few most one-sided pairs, which say little of a large tournament.
        _ => run.ranking.len() > SERIES.len(),
    }
}

fn files_of_search(search: &SearchAnalysis) -> Vec<ChartFile> {
    vec![
        ChartFile::of_results("layouts", FoundLayouts::FILE, searches::layouts(search)),
        ChartFile::of_results("means", Table::Summary.file_name(), searches::before_and_after(search)),
        ChartFile::of_results("search", GENERATIONS_FILE, Some(searches::progress(search))),
    ]
}

impl ChartFile {
    fn of_results(name: &str, data: &'static str, chart: Option<Chart>) -> Self {
        Self { name: name.into(), chart, section: Some(Section::Results), data }
    }

    fn write(self, folder: &Folder, halt: &Halt) -> Result<Option<Figure>> {
        let svg_name = format!("{}.svg", self.name);
        let png_name = format!("{}.png", self.name);
        let Some(chart) = self.chart else {
            // A file of this name may be the user's. Only an SVG file shows who drew it, and the PNG beside it.
            if folder.read(&svg_name)?.is_some_and(|bytes| Svg::is_chart_file(&bytes)) {
                folder.remove(&png_name)?;
                folder.remove(&svg_name)?;
            }
            return Ok(None);
        };

        halt.check()?;
        let svg = chart.to_svg(Width::Full)?;
        folder.write_report_file(&svg_name, svg.to_file().as_bytes())?;
        folder.write_report_file(&png_name, &svg.to_png()?)?;
        let Some(section) = self.section else { return Ok(None) };
        let narrow = chart.to_svg(Width::Narrow)?;
        Ok(Some(Figure { name: self.name, title: chart.title, wide: svg, narrow, data: self.data, section }))
    }
}
