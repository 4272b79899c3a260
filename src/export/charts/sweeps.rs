//! Results against swept parameters: a line chart, and a heat map if there are two parameters or more.

use super::common::{Note, at_most, even_result, result_of, run_chart};
use super::swept_parameter::{Categories, SweptParameter};
use crate::experiment::{Design, Factor};
use crate::export::draw::{
    Body, Chart, ColourKey, ColourScale, Curve, CurvePanel, Curves, GridPanel, Grids, LegendEntry, Point, SERIES, Tile,
    TileShape, XScale,
};
use crate::export::numbers::{fixed, places};
use crate::results::labels::differences;
use crate::results::{Measure, RunAnalysis};

const MAX_LINE_PANELS: usize = 12;
const MAX_HEAT_MAP_PANELS: usize = 6;
/// There is no heat map of a parameter with more values than this.
const MAX_HEAT_MAP_VALUES: usize = 200;

/// Rows that are charted together.
pub(super) struct SweptRows<'a> {
    run: &'a RunAnalysis,
    /// The best first.
    rows: Vec<usize>,
    /// The number on the x axis.
    x: SweptParameter<'a>,
    /// Another parameter that all the rows have: the lines of the line chart, and the y axis of the heat map.
    second: Option<SweptParameter<'a>>,
}

/// The rows that have games, split by which of the swept parameters their player sets. Each list has the best first.
fn rows_by_swept_parameters(run: &RunAnalysis) -> Vec<Vec<usize>> {
    let design = run.design();
    let mut lists: Vec<Vec<usize>> = Vec::new();
    let mut factors_of_lists = Vec::new();
    for &row in &run.ranking {
        let factors = factors_set_in(design, row);
        match factors_of_lists.iter().position(|known| *known == factors) {
            Some(index) => lists[index].push(row),
            None => {
                lists.push(vec![row]);
                factors_of_lists.push(factors);
            }
        }
    }
    lists.sort_by_key(|rows| rows.iter().copied().min());
    lists
}

/// The swept parameters that the player of `row` sets.
fn factors_set_in(design: &Design, row: usize) -> Vec<&Factor> {
    let is_set = |factor| design.variant_of(row, factor).is_some_and(|variant| variant.set.contains_key(factor.key()));
    design.swept.iter().filter(|factor| !factor.belongs_to_opponent() && is_set(factor)).collect()
}

impl<'a> SweptRows<'a> {
    pub fn all(run: &'a RunAnalysis) -> impl Iterator<Item = Self> {
        rows_by_swept_parameters(run).into_iter().filter_map(|rows| Self::new(run, rows))
    }

    /// None unless a number varies within `rows`.
    fn new(run: &'a RunAnalysis, mut rows: Vec<usize>) -> Option<Self> {
        let x = SweptParameter::all(run.design(), &rows).into_iter().find(SweptParameter::is_numeric)?;
        rows.retain(|&row| x.values.contains(row));

        let second = SweptParameter::all(run.design(), &rows)
            .into_iter()
            .find(|other| other.factor != x.factor && rows.iter().all(|&row| other.values.contains(row)));
        Some(Self { run, rows, x, second })
    }

    /// Such as `ripple: mean shots by reach`. The strategy is named if all the rows have the same one.
    fn title(&self, parameters: &str) -> String {
        let measure = match self.run.measure() {
            Measure::Shots => "mean shots",
            Measure::WinRate => "win rate",
        };
        let strategy_of =
            |row: usize| self.run.design().variant_of(row, self.x.factor).map(|variant| &variant.strategy);
        match strategy_of(self.rows[0]) {
            Some(strategy) if self.rows.iter().all(|&row| strategy_of(row) == Some(strategy)) => {
                format!("{strategy}: {measure} by {parameters}")
            }
            _ => format!("{measure} by {parameters}"),
        }
    }

    /// The rows sorted into categories by `name`, the best category first.
    fn categories(&self, name: impl Fn(usize) -> String) -> Categories {
        Categories::new(self.rows.iter().map(|&row| (row, name(row))))
    }

    /// The rows sorted into categories by everything but `factors`, the best category first.
    fn categories_without(&self, factors: &[&Factor]) -> Categories {
        let names = differences(self.run.design(), &self.rows, factors);
        Categories::new(self.rows.iter().copied().zip(names))
    }

    pub fn line_chart(&self) -> Chart {
        let lines = match &self.second {
            Some(SweptParameter { factor, values, .. }) => {
                self.categories(|row| format!("{}={}", factor.key(), values.names[values.index_of(row)]))
            }
            None => self.categories_without(&[self.x.factor]),
        };
        let panels = match &self.second {
            Some(second) => self.categories_without(&[self.x.factor, second.factor]),
            None => self.categories(|_| String::new()),
        };
        let shown_lines = lines.first_in_row_order(SERIES.len());
        let shown_panels = panels.first_in_row_order(MAX_LINE_PANELS);

        let mut curve_panels = Vec::new();
        for &panel in &shown_panels {
            let mut curves = Vec::new();
            for (&line, colour) in shown_lines.iter().zip(SERIES) {
                let points = self.points(|row| panels.index_of(row) == panel && lines.index_of(row) == line);
                curves.push(Curve { colour, points });
            }
            curve_panels.push(CurvePanel { title: panels.names[panel].clone(), curves });
        }

        let mut legend = Vec::new();
        for (&line, colour) in shown_lines.iter().zip(SERIES) {
            if !lines.names[line].is_empty() {
                legend.push(LegendEntry { colour, name: lines.names[line].clone() });
            }
        }

        let mut note = Note::about_intervals("Bands are 95% intervals.");
        note.add_adjustment(self.run, &self.rows);
        let x_scale = if self.x.linear_positions().is_some() {
            XScale::Numeric
        } else {
            note.add("The horizontal axis is not to scale.");
            XScale::Labelled(self.x.values.names.clone())
        };
        note.add_omission(shown_lines.len(), lines.names.len(), "lines");
        note.add_omission(shown_panels.len(), panels.names.len(), "panels");

        let curves = Curves {
            panels: curve_panels,
            legend,
            x_title: self.x.factor.to_string(),
            y_title: self.run.measure().axis_label().into(),
            x_scale,
            reference: even_result(self.run),
        };
        run_chart(self.run, &self.title(self.x.factor.key()), note, Body::Curves(curves))
    }

    /// A point for each row that `is_on_curve`, from left to right.
    fn points(&self, is_on_curve: impl Fn(usize) -> bool) -> Vec<Point> {
        let positions = self.x.linear_positions();
        let mut points = Vec::new();
        for &row in self.rows.iter().filter(|&&row| is_on_curve(row)) {
            let index = self.x.values.index_of(row);
            let x = positions.map_or(index as f64, |positions| positions[index]);
            points.push(Point { x, y: result_of(self.run, row) });
        }
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        points
    }

    pub fn heat_map(&self) -> Option<Chart> {
        let x = &self.x;
        let y = self.second.as_ref()?;
        let column_count = x.values.names.len();
        let row_count = y.values.names.len();
        if column_count.max(row_count) > MAX_HEAT_MAP_VALUES {
            return None;
        }

        let panels = self.categories_without(&[x.factor, y.factor]);
        let mut grid_panels = Vec::new();
        for title in at_most(MAX_HEAT_MAP_PANELS, &panels.names) {
            let tiles = vec![Tile::EMPTY; column_count * row_count];
            grid_panels.push(GridPanel { title: title.clone(), tiles, ships: Vec::new() });
        }

        let result = |row: usize| result_of(self.run, row);
        let shown_rows = || self.rows.iter().copied().filter(|&row| panels.index_of(row) < MAX_HEAT_MAP_PANELS);
        let values = shown_rows().map(|row| result(row).value);
        let scale = match even_result(self.run) {
            Some(centre) => ColourScale::diverging(centre, values),
            None => ColourScale::sequential(values),
        };

        let decimals = places(result(self.rows[0])).clamp(1, 2);
        for row in shown_rows() {
            let value = result(row).value;
            let tile = Tile { colour: scale.colour(value), text: fixed(value, decimals) };
            let index = y.values.index_of(row) * column_count + x.values.index_of(row);
            grid_panels[panels.index_of(row)].tiles[index] = tile;
        }

        let measure = self.run.measure();
        let mut note = Note::widest_interval(self.rows.iter().copied().map(result), measure.difference_unit());
        note.add_adjustment(self.run, &self.rows);
        note.add_omission(grid_panels.len(), panels.names.len(), "panels");

        let grids = Grids {
            panels: grid_panels,
            columns: x.values.names.clone(),
            rows: y.values.names.clone(),
            x_title: x.factor.to_string(),
            y_title: y.factor.to_string(),
            tile_shape: TileShape::Wide,
            key: ColourKey::ColourBar { title: measure.axis_label().into(), scale },
        };
        let title = self.title(&format!("{} and {}", x.factor.key(), y.factor.key()));
        Some(run_chart(self.run, &title, note, Body::Grids(grids)))
    }
}
