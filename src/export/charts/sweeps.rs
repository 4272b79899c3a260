//! Results against swept parameters: a line chart, and a heat map if there are two parameters or more.

use std::collections::BTreeSet;

use super::common::{BANDS, MAX_CASES, Note, even_result, result_of, run_chart};
use super::sweep_axis::{AxisSpacing, SweepAxis};
use super::swept_parameter::{Categories, SweptParameter};
use crate::experiment::{Design, Factor, group_by};
use crate::export::draw::{
    Body, Chart, ColourKey, ColourScale, Curve, CurvePanel, CurvePoint, Curves, GridPanel, Grids, LegendEntry, SERIES,
    Tile, TileShape,
};
use crate::export::numbers::places;
use crate::results::labels::differences;
use crate::results::{RunAnalysis, interleaved};

const MAX_HEAT_MAP_PANELS: usize = 6;
/// There is no heat map of a parameter with more values than this.
const MAX_HEAT_MAP_VALUES: usize = 200;

/// Rows that are charted together.
pub(super) struct SweptRows<'a> {
    run: &'a RunAnalysis,
    /// The best first.
    rows: Vec<usize>,
    /// The parameter on the x axis, which has at least two numbers among its values.
    x: SweptParameter<'a>,
    /// Another parameter that all the rows have: the lines of the line chart, and the y axis of the heat map.
    second: Option<SweptParameter<'a>>,
}

/// The rows that have games, split by which of the swept parameters their player sets. Each list has the best first.
///
/// Lists that sweep the same number of the same strategy are joined, since they belong on one axis.
fn rows_by_swept_parameters(run: &RunAnalysis) -> Vec<Vec<Vec<usize>>> {
    let design = run.design();
    let mut lists = group_by(run.ranking.iter().copied(), |&row| factors_set_in(design, row));
    lists.sort_by_key(|rows| rows.iter().copied().min());

    let own_axis = |rows: &Vec<usize>| {
        let x = SweptParameter::all(run, rows).into_iter().find(SweptParameter::is_numeric)?;
        Some((x.factor, strategy_of(design, rows[0], x.factor)))
    };
    let axes: Vec<_> = lists.iter().map(own_axis).collect();

    // A list whose values are all words has no axis of its own, but may go beside another's numbers.
    let axis = |index: usize| {
        let row = lists[index][0];
        let fits = |&(factor, name): &(&Factor, _)| {
            factors_set_in(design, row).contains(&factor) && strategy_of(design, row, factor) == name
        };
        axes[index].or_else(|| axes.iter().flatten().copied().find(fits))
    };
    let joined = group_by((0..lists.len()).filter(|&index| axis(index).is_some()), |&index| axis(index));
    joined.iter().map(|indices| indices.iter().map(|&index| lists[index].clone()).collect()).collect()
}

/// The name of the strategy in `row` that `factor` is a parameter of.
fn strategy_of<'a>(design: &'a Design, row: usize, factor: &Factor) -> Option<&'a str> {
    Some(&design.variant_of(row, factor)?.strategy)
}

/// The swept parameters that the player of `row` sets.
fn factors_set_in(design: &Design, row: usize) -> Vec<&Factor> {
    let is_set = |factor| design.variant_of(row, factor).is_some_and(|variant| variant.set.contains_key(factor.key()));
    design.swept.iter().filter(|factor| !factor.belongs_to_opponent() && is_set(factor)).collect()
}

impl<'a> SweptRows<'a> {
    pub fn all(run: &'a RunAnalysis) -> impl Iterator<Item = Self> {
        rows_by_swept_parameters(run).into_iter().filter_map(|lists| Self::new(run, &lists))
    }

    /// None unless a number varies within the rows of `lists`.
    fn new(run: &'a RunAnalysis, lists: &[Vec<usize>]) -> Option<Self> {
        let members: BTreeSet<usize> = lists.iter().flatten().copied().collect();
        let mut rows: Vec<usize> = run.ranking.iter().copied().filter(|row| members.contains(row)).collect();
        let x = SweptParameter::all(run, &rows).into_iter().find(SweptParameter::is_numeric)?;
        rows.retain(|&row| x.values.contains(row));

        // Several lists do not cross their parameters, so they get one panel with a line for each combination.
        let second = SweptParameter::all(run, &rows).into_iter().find(|other| {
            lists.len() == 1 && other.factor != x.factor && rows.iter().all(|&row| other.values.contains(row))
        });
        Some(Self { run, rows, x, second })
    }

    /// Such as `ripple: mean shots by reach`. The strategy is named if all the rows have the same one.
    fn title(&self, parameters: &str) -> String {
        let measure = self.run.measure().name();
        let strategy_in = |row: usize| strategy_of(self.run.design(), row, self.x.factor);
        match strategy_in(self.rows[0]) {
            Some(strategy) if self.rows.iter().all(|&row| strategy_in(row) == Some(strategy)) => {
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

    /// A line for all rows that play alike but for x. A row that leaves a default unsaid takes the fuller name.
    fn lines_by_everything_else(&self) -> Categories {
        let design = self.run.design();
        let named_rows = self.rows.iter().copied().zip(differences(design, &self.rows, &[self.x.factor]));
        let lines = group_by(named_rows, |&(row, _)| design.settings_without(row, self.x.factor));

        let mut named_rows = Vec::new();
        for line in &lines {
            let name = line.iter().map(|(_, name)| name).max_by_key(|name| name.len());
            named_rows.extend(line.iter().map(|&(row, _)| (row, name.cloned().unwrap_or_default())));
        }
        Categories::new(named_rows)
    }

    /// About `count` of `panels`: for each case the one with its best row, and those in which the result varies most.
    fn choose_panels(&self, panels: &Categories, count: usize, note: &mut Note) -> Vec<usize> {
        let all = panels.names.len();
        let mut ranges = vec![(f64::INFINITY, f64::NEG_INFINITY); all];
        let mut rows = vec![0; all];
        for &row in &self.rows {
            rows[panels.index_of(row)] = row;
            let value = self.run.estimate(row).value;
            let (low, high) = &mut ranges[panels.index_of(row)];
            *low = low.min(value);
            *high = high.max(value);
        }

        let spread = |panel: usize| ranges[panel].1 - ranges[panel].0;
        let mut cases = group_by(0..all, |&panel| self.run.case_of(rows[panel]));
        for own_panels in &mut cases {
            own_panels[1..].sort_by(|&a, &b| spread(b).total_cmp(&spread(a)));
        }
        let count = cases.len().clamp(count, MAX_CASES);
        let chosen: Vec<usize> = interleaved(cases).take(count).collect();
        if all > count {
            note.add(&format!("Of {all} panels, only {count} are shown: the best, and those that vary most."));
        }
        panels.in_row_order(chosen)
    }

    pub fn line_chart(&self) -> Chart {
        let (lines, panels) = match &self.second {
            Some(SweptParameter { factor, values, .. }) => {
                let lines = self.categories(|row| format!("{}={}", factor.key(), values.names[values.index_of(row)]));
                (lines, self.categories_without(&[self.x.factor, factor]))
            }
            None => (self.lines_by_everything_else(), self.categories(|_| String::new())),
        };
        let axis = SweepAxis::new(&self.x.numbers, &self.x.values.names);

        let mut note = Note::about_intervals(BANDS);
        note.add_adjustment(self.run, &self.rows);
        match axis.spacing {
            AxisSpacing::Linear => {}
            AxisSpacing::Logarithmic => note.add("The horizontal axis is logarithmic."),
            AxisSpacing::Even => note.add("The horizontal axis is not to scale."),
        }
        let shown_lines = lines.in_row_order((0..lines.names.len().min(SERIES.len())).collect());
        note.add_omission(shown_lines.len(), lines.names.len(), "lines");

        let mut curve_panels = Vec::new();
        for panel in self.choose_panels(&panels, MAX_CASES, &mut note) {
            let mut curves = Vec::new();
            for (place, (&line, colour)) in shown_lines.iter().zip(SERIES).enumerate() {
                let is_on_curve = |row| panels.index_of(row) == panel && lines.index_of(row) == line;
                let (points, marks) = self.points(&axis, axis.nudge(place, shown_lines.len()), is_on_curve);
                curves.push(Curve { colour, points, marks });
            }
            curve_panels.push(CurvePanel { title: panels.names[panel].clone(), curves });
        }

        let mut legend = Vec::new();
        for (&line, colour) in shown_lines.iter().zip(SERIES) {
            if !lines.names[line].is_empty() {
                legend.push(LegendEntry { colour, name: lines.names[line].clone() });
            }
        }

        let curves = Curves {
            panels: curve_panels,
            legend,
            x_title: self.x.factor.to_string(),
            y_title: self.run.measure().axis_label().into(),
            x_scale: axis.scale,
            reference: even_result(self.run),
        };
        run_chart(self.run, &self.title(self.x.factor.key()), note, Body::Curves(curves))
    }

    /// A point for each row that `is_on_curve`, from left to right: those at numbers, and those at words.
    ///
    /// The latter are moved sideways by `nudge`, so that those of different curves do not hide each other.
    fn points(
        &self,
        axis: &SweepAxis,
        nudge: f64,
        is_on_curve: impl Fn(usize) -> bool,
    ) -> (Vec<CurvePoint>, Vec<CurvePoint>) {
        let mut points = Vec::new();
        let mut marks = Vec::new();
        for &row in self.rows.iter().filter(|&&row| is_on_curve(row)) {
            let index = self.x.values.index_of(row);
            let x = axis.positions[index];
            let y = result_of(self.run, row);
            if index < self.x.numbers.len() {
                points.push(CurvePoint { x, y });
            } else {
                marks.push(CurvePoint { x: x + nudge, y });
            }
        }
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        (points, marks)
    }

    pub fn heat_map(&self) -> Option<Chart> {
        let x = &self.x;
        let y = self.second.as_ref()?;
        let x_count = x.values.names.len();
        let y_count = y.values.names.len();
        if x_count.max(y_count) > MAX_HEAT_MAP_VALUES {
            return None;
        }

        let measure = self.run.measure();
        let result = |row: usize| result_of(self.run, row);
        let mut note = Note::widest_interval(self.rows.iter().copied().map(result), measure.difference_unit());
        note.add_adjustment(self.run, &self.rows);

        let panels = self.categories_without(&[x.factor, y.factor]);
        let shown_panels = self.choose_panels(&panels, MAX_HEAT_MAP_PANELS, &mut note);
        let mut grid_panels = Vec::new();
        for &panel in &shown_panels {
            let tiles = vec![Tile::EMPTY; x_count * y_count];
            grid_panels.push(GridPanel { title: panels.names[panel].clone(), tiles, ships: Vec::new() });
        }

        let place_of = |row: usize| shown_panels.iter().position(|&panel| panel == panels.index_of(row));
        let shown_rows = || self.rows.iter().filter_map(|&row| Some((row, place_of(row)?)));
        let values = shown_rows().map(|(row, _)| result(row).value);
        let scale = match even_result(self.run) {
            Some(centre) => ColourScale::diverging(centre, values),
            None => ColourScale::sequential(values),
        };

        let decimals = places(result(self.rows[0])).clamp(1, 2);
        for (row, place) in shown_rows() {
            let index = y.values.index_of(row) * x_count + x.values.index_of(row);
            grid_panels[place].tiles[index] = Tile::of(Some(result(row)), &scale, decimals);
        }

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
