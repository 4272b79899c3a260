//! A dot plot: named estimates, one under the other, each with its interval.

use plotters::prelude::{ChartBuilder, Circle, Color, LineSeries};
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, TickValues, X_LABELS_HEIGHT, draw_grid_and_x_axis, draw_reference_line, range_of};
use super::canvas::{Canvas, DrawResult};
use super::colours::SERIES;
use super::text::{Font, TextBlock};
use super::{CONTENT_WIDTH, PX};
use crate::export::numbers::plus_minus;
use crate::stats::{Estimate, Interval};

const MAX_LABEL_WIDTH: i32 = 480 * PX;
const MAX_LABEL_LINES: usize = 3;
const MAX_FIGURE_WIDTH: i32 = 240 * PX;
/// The space on either side of the plot.
const GAP: i32 = 22 * PX;
const MIN_TICK_SPACING: i32 = 80 * PX;
const HEADING_PADDING: i32 = 8 * PX;
/// A chart with more rows than this sets them closer together.
const MAX_SPACIOUS_ROWS: usize = 16;

pub(crate) struct Dots {
    pub groups: Vec<DotGroup>,
    pub axis_title: String,
    /// A value to mark with a line.
    pub reference: Option<f64>,
}

pub(crate) struct DotGroup {
    pub heading: Option<String>,
    pub dots: Vec<Dot>,
}

pub(crate) struct Dot {
    pub label: String,
    pub estimate: Estimate,
}

/// A dot with its text fitted.
struct FittedDot {
    label: TextBlock,
    estimate: Estimate,
    /// The estimate in digits, on the right.
    figure: TextBlock,
}

/// What the groups of one chart share.
struct Dimensions {
    x_axis: Axis,
    left_margin: i32,
    right_margin: i32,
    row_height: i32,
}

impl FittedDot {
    fn new(dot: &Dot) -> Self {
        Self {
            label: Font::LABEL.wrap(&dot.label, MAX_LABEL_WIDTH, MAX_LABEL_LINES),
            estimate: dot.estimate,
            figure: Font::TICK.wrap(&plus_minus(dot.estimate), MAX_FIGURE_WIDTH, 1),
        }
    }
}

impl Dots {
    /// A plot of one group with no heading.
    pub fn ungrouped(dots: Vec<Dot>, axis_title: &str, reference: Option<f64>) -> Self {
        Self { groups: vec![DotGroup { heading: None, dots }], axis_title: axis_title.into(), reference }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) -> DrawResult {
        let rows: Vec<FittedDot> = self.groups.iter().flat_map(|group| &group.dots).map(FittedDot::new).collect();
        let dimensions = self.dimensions(&rows);

        let mut remaining = &rows[..];
        for group in &self.groups {
            if let Some(heading) = &group.heading {
                canvas.skip(HEADING_PADDING);
                canvas.paragraph(heading, Font::HEADING, 1)?;
                canvas.skip(HEADING_PADDING);
            }

            // The groups share one x axis, under the last of them.
            let (group_rows, rest) = remaining.split_at(group.dots.len());
            let x_labels_height = if rest.is_empty() { X_LABELS_HEIGHT } else { 0 };
            self.draw_group(canvas, &dimensions, group_rows, x_labels_height)?;
            remaining = rest;
        }

        canvas.x_axis_title(&self.axis_title, dimensions.left_margin.midpoint(CONTENT_WIDTH - dimensions.right_margin))
    }

    fn dimensions(&self, rows: &[FittedDot]) -> Dimensions {
        let labels_width = TextBlock::max_width(rows.iter().map(|row| &row.label)) + GAP;
        let figures_width = TextBlock::max_width(rows.iter().map(|row| &row.figure)) + GAP;
        let values = rows.iter().flat_map(|row| row.estimate.ends()).chain(self.reference);
        let max_intervals = (CONTENT_WIDTH - labels_width - figures_width) / MIN_TICK_SPACING;
        let x_axis = Axis::numeric(range_of(values, 0.05), max_intervals, TickValues::Any);

        // The first and last x labels can stick out of the plot by half their width.
        let overhang = x_axis.max_label_width() / 2;
        let left_margin = labels_width.max(overhang);
        let right_margin = figures_width.max(overhang);
        let plot_width = CONTENT_WIDTH - left_margin - right_margin;

        let text_height = TextBlock::max_height(rows.iter().flat_map(|row| [&row.label, &row.figure]));
        let row_gap = if rows.len() > MAX_SPACIOUS_ROWS { 6 * PX } else { 16 * PX };
        Dimensions { x_axis: x_axis.thinned(plot_width), left_margin, right_margin, row_height: text_height + row_gap }
    }

    fn draw_group(
        &self,
        canvas: &mut Canvas,
        dimensions: &Dimensions,
        rows: &[FittedDot],
        x_labels_height: i32,
    ) -> DrawResult {
        let strip = canvas.strip(dimensions.row_height * rows.len() as i32 + x_labels_height);
        let mut plot = ChartBuilder::on(&strip)
            .margin_left(dimensions.left_margin)
            .margin_right(dimensions.right_margin)
            .x_label_area_size(x_labels_height)
            .build_cartesian_2d(dimensions.x_axis.clone(), Axis::rows(rows.len()))?;
        draw_grid_and_x_axis(&mut plot)?;
        if let Some(x) = self.reference {
            let y = plot.y_range();
            draw_reference_line(&mut plot, [(x, y.start), (x, y.end)])?;
        }

        let colour = SERIES[0];
        for (index, row) in rows.iter().enumerate() {
            let y = index as f64;
            if let Some(Interval { low, high }) = row.estimate.interval {
                plot.draw_series(LineSeries::new([(low, y), (high, y)], colour.stroke_width(3 * PX as u32)))?;
            }
            plot.draw_series([Circle::new((row.estimate.value, y), 5 * PX, colour.filled())])?;

            // A plotters tick label has one line, so these are drawn beside the plot.
            let middle = dimensions.row_height * index as i32 + dimensions.row_height / 2;
            row.label.draw(&strip, (dimensions.left_margin - GAP, middle), HPos::Right)?;
            row.figure.draw(&strip, (CONTENT_WIDTH, middle), HPos::Right)?;
        }
        Ok(())
    }
}
