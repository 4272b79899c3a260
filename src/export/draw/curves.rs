//! A line chart with interval bands, in one panel or in several that share their axes.

use plotters::prelude::{ChartBuilder, Circle, Color, LineSeries, Polygon, RGBColor};
use plotters::style::text_anchor::HPos;

use super::axis::{
    Axis, LABEL_DISTANCE, Plot, TickValues, X_LABELS_HEIGHT, draw_grid_and_x_axis, draw_reference_line, draw_y_labels,
    range_of,
};
use super::canvas::{Canvas, PanelLayout};
use super::legend::{LegendEntry, Symbol, draw_legend};
use super::style::{DrawResult, PX, Width};
use super::text::Font;
use crate::stats::{Estimate, Interval};

/// A curve with more points than this has no markers.
const MAX_MARKERS: usize = 30;
const MIN_RIGHT_MARGIN: i32 = 20 * PX;
const MIN_X_TICK_SPACING: i32 = 75 * PX;
const MIN_Y_TICK_SPACING: i32 = 45 * PX;
/// The share of an axis's range that is added at each end.
const AXIS_PADDING: f64 = 0.04;
const BAND_OPACITY: f64 = 0.16;

pub(crate) struct Curves {
    pub panels: Vec<CurvePanel>,
    pub legend: Vec<LegendEntry>,
    pub x_title: String,
    pub y_title: String,
    pub x_scale: XScale,
    /// A y value to mark with a line.
    pub reference: Option<f64>,
}

pub(crate) enum XScale {
    Numeric,
    /// The labels of x = 0, 1, 2 and so on.
    Labelled(Vec<String>),
    /// Each tick's position and label, from left to right.
    Ticks(Vec<(f64, String)>),
}

pub(crate) struct CurvePanel {
    /// The panel's title, which may be empty.
    pub title: String,
    /// Earlier curves are drawn on top of later ones.
    pub curves: Vec<Curve>,
}

pub(crate) struct Curve {
    pub colour: RGBColor,
    /// The points that the line joins, from left to right.
    pub points: Vec<CurvePoint>,
    /// Points that the line does not join.
    pub marks: Vec<CurvePoint>,
}

#[derive(Clone, Copy)]
pub(crate) struct CurvePoint {
    pub x: f64,
    pub y: Estimate,
}

impl Curves {
    pub(super) fn draw(&self, canvas: &mut Canvas) -> DrawResult {
        let (per_row, plot_height) = self.panels_per_row_and_plot_height(canvas.width);
        let panel_width = canvas.width.content() / per_row as i32;

        let y_values = self.points().flat_map(|point| point.y.ends()).chain(self.reference);
        let y_axis = Axis::numeric(range_of(y_values, AXIS_PADDING), plot_height / MIN_Y_TICK_SPACING, TickValues::Any);
        let y_labels_width = y_axis.max_label_width() + LABEL_DISTANCE;

        let x_axis = self.x_axis(panel_width - y_labels_width - MIN_RIGHT_MARGIN);
        let margins = x_axis.margins(y_labels_width, MIN_RIGHT_MARGIN);
        let plot_width = margins.inner_width(panel_width);
        let x_axis = match self.x_scale {
            XScale::Numeric | XScale::Labelled(_) => x_axis.thinned(plot_width),
            XScale::Ticks(_) => x_axis.thinned_from_the_end(plot_width),
        };

        canvas.paragraph(&self.y_title, Font::LABEL, 1)?;
        let title_x = margins.left + plot_width / 2;
        let layout = PanelLayout { per_row, plot_height, title_width: plot_width, title_x, title_anchor: HPos::Center };
        canvas.panels(self.panels.iter().map(|panel| &panel.title), layout, |index, area| {
            let mut plot = ChartBuilder::on(area)
                .margin_right(margins.right)
                .y_label_area_size(margins.left)
                .x_label_area_size(X_LABELS_HEIGHT)
                .build_cartesian_2d(x_axis.clone(), y_axis.clone())?;
            self.draw_panel(&mut plot, &self.panels[index])
        })?;
        canvas.x_axis_title(&self.x_title, margins.left.midpoint(canvas.width.content() - margins.right))?;
        draw_legend(canvas, Symbol::Line, &self.legend)
    }

    fn curves(&self) -> impl Iterator<Item = &Curve> {
        self.panels.iter().flat_map(|panel| &panel.curves)
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &CurvePoint> {
        self.curves().flat_map(|curve| curve.points.iter().chain(&curve.marks))
    }

    fn panels_per_row_and_plot_height(&self, width: Width) -> (usize, i32) {
        // A mark is told from the others only by its label, so no label may be left out for lack of room.
        let most_marks = self.curves().map(|curve| curve.marks.len()).max().unwrap_or(0);
        match (self.panels.len(), most_marks) {
            _ if width == Width::Narrow => (1, 240 * PX),
            (0 | 1, _) => (1, 480 * PX),
            (_, 3..) => (1, 260 * PX),
            (2 | 4, _) | (_, 2) => (2, 340 * PX),
            _ => (3, 260 * PX),
        }
    }

    fn x_axis(&self, width: i32) -> Axis {
        let values = || self.points().map(|point| point.x);
        match &self.x_scale {
            XScale::Numeric => {
                let tick_values =
                    if values().all(|x| x.fract() == 0.0) { TickValues::Integers } else { TickValues::Any };
                Axis::numeric(range_of(values(), AXIS_PADDING), width / MIN_X_TICK_SPACING, tick_values)
            }
            XScale::Labelled(labels) => {
                // The axis reaches the label on either side of every point.
                let labelled_values = values().flat_map(|x| [x.floor(), x.ceil()]);
                Axis::labelled(range_of(labelled_values, AXIS_PADDING), labels)
            }
            XScale::Ticks(ticks) => {
                Axis::with_ticks(range_of(values(), AXIS_PADDING), ticks.iter().map(|(x, label)| (*x, label)))
            }
        }
    }

    fn draw_panel(&self, plot: &mut Plot, panel: &CurvePanel) -> DrawResult {
        draw_grid_and_x_axis(plot)?;
        draw_y_labels(plot)?;
        if let Some(y) = self.reference {
            let x = plot.x_range();
            draw_reference_line(plot, [(x.start, y), (x.end, y)])?;
        }

        for curve in &panel.curves {
            curve.draw_band(plot)?;
        }
        for curve in panel.curves.iter().rev() {
            curve.draw_line(plot)?;
            if curve.points.len() <= MAX_MARKERS {
                curve.draw_markers(plot, &curve.points)?;
            }
            curve.draw_markers(plot, &curve.marks)?;
        }
        Ok(())
    }
}

impl Curve {
    fn draw_band(&self, plot: &mut Plot) -> DrawResult {
        let lower_edge = self.points.iter().map(|point| (point.x, point.y.ends()[0]));
        let upper_edge = self.points.iter().map(|point| (point.x, point.y.ends()[1]));
        let outline: Vec<_> = lower_edge.chain(upper_edge.rev()).collect();
        plot.draw_series([Polygon::new(outline, self.colour.mix(BAND_OPACITY))])?;
        Ok(())
    }

    fn draw_line(&self, plot: &mut Plot) -> DrawResult {
        let points = self.points.iter().map(|point| (point.x, point.y.value));
        plot.draw_series(LineSeries::new(points, self.colour.stroke_width(5 * PX as u32 / 2)))?;
        Ok(())
    }

    /// Draws a dot and an error bar at each of `points`.
    fn draw_markers(&self, plot: &mut Plot, points: &[CurvePoint]) -> DrawResult {
        let bar_style = self.colour.stroke_width(3 * PX as u32 / 2);
        for &CurvePoint { x, y } in points {
            if let Some(Interval { low, high }) = y.interval {
                plot.draw_series(LineSeries::new([(x, low), (x, high)], bar_style))?;
            }
            plot.draw_series([Circle::new((x, y.value), 5 * PX, self.colour.filled())])?;
        }
        Ok(())
    }
}
