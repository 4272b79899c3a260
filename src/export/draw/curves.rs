//! Lines with bands, in one panel or in small multiples that share their axes.

use super::canvas::{Area, Canvas};
use super::colours::{FAINT, GREY, SERIES};
use super::scale::Scale;
use super::{INNER_WIDTH, Plot, Style};
use crate::stats::Estimate;

/// A curve with more points than this is a line alone.
const MAX_DOTS: usize = 30;

#[derive(Default)]
pub(crate) struct Curves {
    pub panels: Vec<Panel>,
    /// The name of each colour. With none, there is no legend.
    pub legend: Vec<String>,
    pub x_axis: String,
    pub y_axis: String,
    /// Labels for x = 0, 1, 2 and so on, in place of a scale.
    pub steps: Vec<String>,
    /// A height to mark with a line.
    pub reference: Option<f64>,
}

#[derive(Default)]
pub(crate) struct Panel {
    pub title: String,
    pub curves: Vec<Curve>,
}

pub(crate) struct Curve {
    pub colour: usize,
    /// From left to right.
    pub points: Vec<(f64, Estimate)>,
}

pub(super) struct LaidOut<'a> {
    curves: &'a Curves,
    columns: i32,
    titles: Vec<Vec<String>>,
    title_height: i32,
    panel_height: i32,
    /// Each name's lines, and where it goes below the panels.
    legend: Vec<(Vec<String>, (i32, i32))>,
    legend_height: i32,
    scales: [Scale; 2],
}

impl Curves {
    fn points(&self) -> impl Iterator<Item = &(f64, Estimate)> {
        self.panels.iter().flat_map(|panel| &panel.curves).flat_map(|curve| &curve.points)
    }

    pub(super) fn lay_out(&self) -> LaidOut<'_> {
        let columns = match self.panels.len() {
            0 | 1 => 1,
            2 | 4 => 2,
            _ => 3,
        };
        let titles: Vec<_> =
            self.panels.iter().map(|panel| Style::HEADING.wrap(&panel.title, INNER_WIDTH / columns - 70, 3)).collect();
        let title_lines = titles.iter().filter(|lines| !lines[0].is_empty()).map(Vec::len).max().unwrap_or(0) as i32;
        let (mut legend, mut x, mut y, mut legend_height) = (Vec::new(), 0, 0, 0);
        for lines in self.legend.iter().map(|name| Style::LABEL.wrap(name, INNER_WIDTH - 40, 2)) {
            let width = Style::LABEL.widest(&lines) + 40;
            if x + width > INNER_WIDTH {
                (x, y) = (0, legend_height);
            }
            legend_height = y + lines.len() as i32 * Style::LABEL.size + 6;
            legend.push((lines, (x, y.midpoint(legend_height))));
            x += width + 30;
        }
        let heights = self.points().flat_map(|(_, estimate)| estimate.ends()).chain(self.reference);
        // With steps, the axis reaches the step on either side of every point.
        let across =
            self.points().flat_map(|&(x, _)| if self.steps.is_empty() { [x, x] } else { [x.floor(), x.ceil()] });
        let scales = [Scale::covering(across, 0.04), Scale::covering(heights, 0.04)];
        let (title_height, panel_height) =
            (title_lines * Style::HEADING.size + 8, [480, 340, 260][columns as usize - 1]);
        LaidOut { curves: self, columns, titles, title_height, panel_height, legend, legend_height, scales }
    }
}

impl LaidOut<'_> {
    fn pitch(&self) -> i32 {
        self.title_height + self.panel_height + 40
    }

    fn panels_height(&self) -> i32 {
        30 + self.pitch() * (self.titles.len() as u32).div_ceil(self.columns as u32) as i32
    }

    fn x_ticks(&self, width: i32) -> Vec<(f64, String)> {
        let steps = &self.curves.steps;
        let all = if steps.is_empty() {
            self.scales[0].ticks(width / 75, self.curves.points().all(|point| point.0.fract() == 0.0))
        } else {
            let ticks = steps.iter().enumerate().map(|(index, step)| (index as f64, Style::TICK.fit(step, 110)));
            ticks.filter(|tick| self.scales[0].contains(tick.0)).collect()
        };
        let room = (Style::TICK.widest(all.iter().map(|tick| &tick.1)) + 14) as usize;
        let every = (all.len() * room).div_ceil(width as usize).max(1);
        all.into_iter().step_by(every).collect()
    }

    fn draw_panel(&self, canvas: &mut Canvas, panel: &Panel, plot: Area, y_ticks: &[(f64, String)]) {
        let x = |value| self.scales[0].pixel(value, plot.left, plot.right);
        let y = |value| self.scales[1].pixel(value, plot.bottom, plot.top);
        for (value, label) in y_ticks {
            canvas.level(y(*value), plot, FAINT);
            canvas.text(label, Style::TICK, (plot.left - 8, y(*value) as i32), 1.0);
        }
        for (value, label) in self.x_ticks(plot.width()) {
            canvas.upright(x(value), plot, FAINT);
            canvas.text(&label, Style::TICK, (x(value) as i32, plot.bottom + 16), 0.5);
        }
        canvas.level(plot.bottom.into(), plot, GREY);
        self.curves.reference.iter().for_each(|&value| canvas.level(y(value), plot, GREY));
        let upright = |&(at, estimate): &(f64, Estimate)| [x(at), y(estimate.ends()[1]), y(estimate.ends()[0])];
        for Curve { colour, points } in &panel.curves {
            points.windows(2).for_each(|pair| canvas.band(upright(&pair[0]), upright(&pair[1]), SERIES[*colour]));
        }
        // The first curve is the best, so it goes on top.
        for Curve { colour, points } in panel.curves.iter().rev() {
            let point = |(at, estimate): &(f64, Estimate)| (x(*at), y(estimate.value));
            points.windows(2).for_each(|pair| canvas.stroke(point(&pair[0]), point(&pair[1]), 2.5, SERIES[*colour]));
            for marked in points.iter().filter(|_| points.len() <= MAX_DOTS) {
                let [at, top, bottom] = upright(marked);
                canvas.stroke((at, top), (at, bottom), 1.5, SERIES[*colour]);
                canvas.dot(point(marked), SERIES[*colour]);
            }
        }
    }
}

impl Plot for LaidOut<'_> {
    fn height(&self) -> i32 {
        self.panels_height() + 34 + self.legend_height
    }

    fn draw(&self, canvas: &mut Canvas, area: Area) {
        let y_ticks = self.scales[1].ticks(self.panel_height / 45, false);
        let (indent, width) =
            (Style::TICK.widest(y_ticks.iter().map(|tick| &tick.1)) + 10, area.width() / self.columns);
        canvas.text(
            &Style::LABEL.fit(&self.curves.y_axis, area.width()),
            Style::LABEL,
            (area.left, area.top + 12),
            0.0,
        );
        for (index, (panel, title)) in (0..).zip(self.curves.panels.iter().zip(&self.titles)) {
            let (left, top) = (
                area.left + index % self.columns * width,
                area.top + 30 + index / self.columns * self.pitch() + self.title_height,
            );
            let plot = Area { left: left + indent, right: left + width - 20, top, bottom: top + self.panel_height };
            canvas.lines(title, Style::HEADING, (plot.centre().0, top - self.title_height / 2 - 2), 0.5);
            self.draw_panel(canvas, panel, plot, &y_ticks);
        }
        let below = area.top + self.panels_height();
        canvas.text(
            &Style::LABEL.fit(&self.curves.x_axis, area.width()),
            Style::LABEL,
            (area.centre().0, below + 6),
            0.5,
        );
        for ((lines, (x, y)), colour) in self.legend.iter().zip(SERIES) {
            let (left, middle) = (area.left + x, below + 34 + y);
            canvas.stroke(((left + 3).into(), middle.into()), ((left + 28).into(), middle.into()), 6.0, colour);
            canvas.lines(lines, Style::LABEL, (left + 40, middle), 0.0);
        }
    }
}
