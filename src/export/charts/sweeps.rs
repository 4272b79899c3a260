//! Results against swept parameters: lines for one, a heat map for two, small multiples for more.

use std::collections::{HashMap, HashSet};

use super::{ChartContext, MAX_SWEEPS, numbered, only_the_best, widest_interval};
use crate::experiment::Factor;
use crate::export::draw::{Body, Chart, Curve, Curves, Grid, Grids, Key, Palette, Panel, SERIES, Tile};
use crate::export::numbers::{fixed, places};
use crate::results::labels::differences;

const MAX_PANELS: usize = 12;
const MAX_HEAT_MAPS: usize = 6;
const MAX_TILES_A_SIDE: usize = 200;

/// The values that a swept parameter takes in some rows.
struct Axis<'a> {
    factor: &'a Factor,
    /// Numbers in order of size, and words as the experiment has them.
    values: Vec<String>,
    numbers: Option<Vec<f64>>,
    /// Each row's position among the values.
    positions: HashMap<usize, usize>,
}

/// The different `names` in the order that they come, and each one's position among those.
fn classes(names: Vec<String>) -> (Vec<String>, Vec<usize>) {
    let (mut distinct, mut known) = (Vec::new(), HashMap::new());
    let mut position = |name: String| {
        *known.entry(name).or_insert_with_key(|name| {
            distinct.push(name.clone());
            distinct.len() - 1
        })
    };
    let positions = names.into_iter().map(&mut position).collect();
    (distinct, positions)
}

impl Axis<'_> {
    fn key(&self) -> &str {
        self.factor.key()
    }

    /// Where each value goes along x, and labels for those places if they are not to scale.
    fn places(&self) -> (Vec<f64>, Vec<String>) {
        let is_crowded = |numbers: &&Vec<f64>| {
            numbers.len() <= 16
                && numbers.windows(2).any(|pair| pair[1] - pair[0] < 0.03 * (numbers[numbers.len() - 1] - numbers[0]))
        };
        match self.numbers.as_ref().filter(|numbers| !is_crowded(numbers)) {
            Some(numbers) => (numbers.clone(), Vec::new()),
            None => ((0..self.values.len()).map(|index| index as f64).collect(), self.values.clone()),
        }
    }
}

impl ChartContext<'_> {
    /// `factor` among those of `rows` that set it, if it takes several values there.
    fn axis<'a>(&self, factor: &'a Factor, rows: &[usize]) -> Option<Axis<'a>> {
        let design = self.analysis.design();
        let sets_it =
            |&row: &usize| design.owner(row, factor).is_none_or(|variant| variant.set.contains_key(factor.key()));
        let mut valued: Vec<(usize, String)> =
            rows.iter().copied().filter(sets_it).filter_map(|row| Some((row, design.value(row, factor)?))).collect();
        let number = |value: &String| value.parse::<f64>().ok().filter(|number| number.is_finite());
        let is_numeric = valued.iter().all(|(_, value)| number(value).is_some());
        let size = |value: &String| number(value).filter(|_| is_numeric).unwrap_or(0.0);
        valued.sort_by(|a, b| size(&a.1).total_cmp(&size(&b.1)).then(a.0.cmp(&b.0)));
        let (rows, values): (Vec<usize>, Vec<String>) = valued.into_iter().unzip();
        let (values, positions) = classes(values);
        let numbers = is_numeric.then(|| values.iter().map(size).collect());
        (values.len() > 1).then(|| Axis {
            factor,
            values,
            numbers,
            positions: rows.into_iter().zip(positions).collect(),
        })
    }

    /// The swept parameters that vary within `rows`: numbers first, and those with more values first.
    fn axes(&self, rows: &[usize]) -> Vec<Axis<'_>> {
        let mut axes: Vec<Axis> =
            self.analysis.design().swept.iter().filter_map(|factor| self.axis(factor, rows)).collect();
        axes.sort_by_key(|axis| (axis.numbers.is_none(), std::cmp::Reverse(axis.values.len())));
        axes
    }

    /// Rows whose strategies have the same swept parameters are charted together.
    fn families(&self) -> Vec<Vec<usize>> {
        let design = self.analysis.design();
        let has = |row: usize, factor: &Factor| {
            design.owner(row, factor).is_some_and(|variant| variant.set.contains_key(factor.key()))
        };
        let own = || design.swept.iter().filter(|factor| !factor.is_opponents());
        let signature = |&row: &usize| own().map(|factor| if has(row, factor) { '1' } else { '0' }).collect();
        let (signatures, positions) = classes(self.ranking.iter().map(signature).collect());
        let mut families = vec![Vec::new(); signatures.len()];
        self.ranking.iter().zip(positions).for_each(|(&row, family)| families[family].push(row));
        families.sort_by_key(|rows| rows.iter().copied().min());
        families
    }

    pub(super) fn sweeps(&self) -> Vec<Chart> {
        let mut charts = Vec::new();
        let has_number = |rows: &Vec<usize>| self.axes(rows).first().is_some_and(|axis| axis.numbers.is_some());
        for (index, mut rows) in self.families().into_iter().filter(has_number).take(MAX_SWEEPS).enumerate() {
            let x = self.axes(&rows).swap_remove(0);
            rows.retain(|row| x.positions.contains_key(row));
            let second =
                self.axes(&rows).into_iter().find(|axis| axis.factor != x.factor && axis.positions.len() == rows.len());
            charts.push(self.lines(&numbered("sweep", index), &rows, &x, second.as_ref()));
            charts.extend(second.and_then(|y| self.heat_map(&numbered("heat_map", index), &rows, &x, &y)));
        }
        charts
    }

    /// `Mean shots of ripple by reach`.
    fn sweep_title(&self, rows: &[usize], x: &Axis, by: &str) -> String {
        let owners: HashSet<_> = rows
            .iter()
            .map(|&row| self.analysis.design().owner(row, x.factor).map(|variant| &variant.strategy))
            .collect();
        let owner = owners
            .iter()
            .flatten()
            .next()
            .filter(|_| owners.len() == 1)
            .map_or(String::new(), |name| format!("{name}: "));
        format!("{owner}{} by {by}", if self.is_match() { "win rate" } else { "mean shots" })
    }

    fn lines(&self, name: &str, rows: &[usize], x: &Axis, second: Option<&Axis>) -> Chart {
        let design = self.analysis.design();
        let (series, titles) = match second {
            Some(second) => {
                let series = rows
                    .iter()
                    .map(|row| format!("{}={}", second.key(), second.values[second.positions[row]]))
                    .collect();
                (series, differences(design, rows, &[x.factor, second.factor]))
            }
            None => (differences(design, rows, &[x.factor]), vec![String::new(); rows.len()]),
        };
        let ((legend, colours), (titles, panel_of), (places, steps)) = (classes(series), classes(titles), x.places());
        // The best are kept, and then shown in the experiment's order.
        let in_order = |class_of: &[usize], most: usize| {
            let mut kept: Vec<usize> = (0..most.min(class_of.iter().max().map_or(0, |last| last + 1))).collect();
            kept.sort_by_cached_key(|class| {
                rows.iter().zip(class_of).filter(|(_, own)| *own == class).map(|(row, _)| *row).min()
            });
            kept
        };
        let (kept_series, kept_panels) = (in_order(&colours, SERIES.len()), in_order(&panel_of, MAX_PANELS));
        let curve = |panel: usize, (colour, &series): (usize, &usize)| {
            let members = (0..rows.len()).filter(|&index| (panel_of[index], colours[index]) == (panel, series));
            let mut points: Vec<_> =
                members.map(|index| (places[x.positions[&rows[index]]], self.figure(rows[index]))).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Curve { colour, points }
        };
        let panel = |&panel: &usize| Panel {
            title: titles[panel].clone(),
            curves: kept_series.iter().enumerate().map(|series| curve(panel, series)).collect(),
        };
        let note = format!(
            "Bands are 95% intervals.{}{}{}",
            if steps.is_empty() { "" } else { " The values along the bottom are not to scale." },
            only_the_best(kept_series.len(), legend.len(), "lines"),
            only_the_best(kept_panels.len(), titles.len(), "panels")
        );
        let curves = Curves {
            panels: kept_panels.iter().map(panel).collect(),
            legend: kept_series.iter().map(|&series| legend[series].clone()).filter(|name| !name.is_empty()).collect(),
            x_axis: x.factor.to_string(),
            y_axis: self.measure().into(),
            steps,
            reference: self.is_match().then_some(50.0),
        };
        self.chart(name, self.sweep_title(rows, x, x.key()), note, Body::Curves(curves))
    }

    fn heat_map(&self, name: &str, rows: &[usize], x: &Axis, y: &Axis) -> Option<Chart> {
        if x.values.len().max(y.values.len()) > MAX_TILES_A_SIDE {
            return None;
        }
        let (titles, panel_of) = classes(differences(self.analysis.design(), rows, &[x.factor, y.factor]));
        let empty = |title: &String| Grid {
            title: title.clone(),
            tiles: (0..x.values.len() * y.values.len()).map(|_| None).collect(),
            ships: Vec::new(),
        };
        let mut panels: Vec<Grid> = titles.iter().take(MAX_HEAT_MAPS).map(empty).collect();
        let digits = places(self.figure(rows[0])).clamp(1, 2);
        for (row, panel) in rows.iter().zip(panel_of).filter(|(_, panel)| *panel < MAX_HEAT_MAPS) {
            let value = self.figure(*row).value;
            panels[panel].tiles[y.positions[row] * x.values.len() + x.positions[row]] =
                Some(Tile { value, text: fixed(value, digits) });
        }
        let note = widest_interval(rows.iter().map(|&row| self.figure(row)), self.unit())
            + &only_the_best(panels.len(), titles.len(), "panels");
        let grids = Grids {
            panels,
            columns: x.values.clone(),
            rows: y.values.clone(),
            x_axis: x.factor.to_string(),
            y_axis: y.factor.to_string(),
            is_square: false,
            key: Key::Bar(if self.is_match() { Palette::Around(50.0) } else { Palette::Rising }, self.measure().into()),
        };
        Some(self.chart(
            name,
            self.sweep_title(rows, x, &format!("{} and {}", x.key(), y.key())),
            note,
            Body::Grids(grids),
        ))
    }
}
