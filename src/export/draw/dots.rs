//! A dot plot: named estimates, one under the other, each with its interval.

use plotters::prelude::{Circle, Color, LineSeries, PathElement, Rectangle, WHITE};
use plotters::style::text_anchor::HPos;

use super::axis::{
    Axis, Margins, Plot, TickValues, X_LABELS_HEIGHT, draw_grid_and_x_axis, draw_reference_line, range_of,
};
use super::canvas::Canvas;
use super::colours::SERIES;
use super::style::{Area, DrawResult, LIGHT_GREY, PX, Width};
use super::text::{Font, WrappedText};
use crate::export::numbers::plus_minus;
use crate::stats::{Estimate, Interval};

const MAX_LABEL_WIDTH: i32 = 480 * PX;
const MAX_LABEL_LINES: usize = 3;
const MAX_FIGURE_WIDTH: i32 = 240 * PX;
/// The space on either side of the plot.
const GAP: i32 = 22 * PX;
const MIN_TICK_SPACING: i32 = 80 * PX;
const HEADING_PADDING: i32 = 8 * PX;
/// A chart with more dots than this sets them closer together.
const MAX_SPACIOUS_DOTS: usize = 16;
/// In a narrow chart, the room for a dot under its label, and that above the label.
const MARKER_HEIGHT: i32 = 22 * PX;
const LABEL_PADDING: i32 = 5 * PX;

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

impl Dot {
    /// The label that stands on the left, and the estimate in digits that stands on the right.
    fn texts(&self, width: Width) -> [WrappedText; 2] {
        let figure = Font::TICK.wrap(&plus_minus(self.estimate), MAX_FIGURE_WIDTH, 1);
        let label_width = MAX_LABEL_WIDTH.min(width.content() - figure.width() - GAP);
        [Font::LABEL.wrap(&self.label, label_width, MAX_LABEL_LINES), figure]
    }

    fn draw_marker(&self, plot: &mut Plot, y: f64) -> DrawResult {
        let colour = SERIES[0];
        if let Some(Interval { low, high }) = self.estimate.interval {
            plot.draw_series(LineSeries::new([(low, y), (high, y)], colour.stroke_width(3 * PX as u32)))?;
        }
        plot.draw_series([Circle::new((self.estimate.value, y), 5 * PX, colour.filled())])?;
        Ok(())
    }
}

impl Dots {
    /// A plot of one group with no heading.
    pub fn ungrouped(dots: Vec<Dot>, axis_title: &str, reference: Option<f64>) -> Self {
        Self { groups: vec![DotGroup { heading: None, dots }], axis_title: axis_title.into(), reference }
    }

    pub(super) fn dots(&self) -> impl Iterator<Item = &Dot> {
        self.groups.iter().flat_map(|group| &group.dots)
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) -> DrawResult {
        let width = canvas.width;
        let texts: Vec<[WrappedText; 2]> = self.dots().map(|dot| dot.texts(width)).collect();
        let (x_axis, margins) = self.x_axis(&texts, width);
        let line_gap = match width {
            Width::Narrow => MARKER_HEIGHT + LABEL_PADDING,
            Width::Full if texts.len() > MAX_SPACIOUS_DOTS => 6 * PX,
            Width::Full => 16 * PX,
        };
        let line_height = WrappedText::max_height(texts.iter().flatten()) + line_gap;

        let mut texts = texts.iter();
        for DotGroup { heading, dots } in &self.groups {
            if let Some(heading) = heading {
                canvas.skip(HEADING_PADDING);
                canvas.paragraph(heading, Font::HEADING, 1)?;
                canvas.skip(HEADING_PADDING);
            }

            // The groups share one x axis, under the last of them.
            let x_labels_height = if dots.len() == texts.len() { X_LABELS_HEIGHT } else { 0 };
            let strip = canvas.strip(line_height * dots.len() as i32 + x_labels_height);
            let mut plot = margins.plot(&strip, x_axis.clone(), Axis::lines(dots.len()), x_labels_height)?;
            draw_grid_and_x_axis(&mut plot)?;
            if let Some(x) = self.reference {
                let y = plot.y_range();
                draw_reference_line(&mut plot, [(x, y.start), (x, y.end)])?;
            }

            // A plotters tick label has one line, so the texts are drawn apart from the plot.
            for (line, (dot, texts)) in (0..).zip(dots.iter().zip(&mut texts)) {
                let area = strip.clone().shrink((0, line_height * line), (width.content(), line_height));
                let marker_y = draw_texts(&area, texts, margins, width)?;
                dot.draw_marker(&mut plot, f64::from(line) - 0.5 + f64::from(marker_y) / f64::from(line_height))?;
            }
        }
        canvas.x_axis_title(&self.axis_title, margins.left.midpoint(width.content() - margins.right))
    }

    /// The axis that all groups share, and margins that have room for those of `texts` that stand beside the plot.
    fn x_axis(&self, texts: &[[WrappedText; 2]], width: Width) -> (Axis, Margins) {
        let texts = if width == Width::Full { texts } else { &[] };
        let labels_width = WrappedText::max_width(texts.iter().map(|[label, _]| label)) + GAP;
        let figures_width = WrappedText::max_width(texts.iter().map(|[_, figure]| figure)) + GAP;
        let values = self.dots().flat_map(|dot| dot.estimate.ends()).chain(self.reference);
        let max_intervals = (width.content() - labels_width - figures_width) / MIN_TICK_SPACING;

        let axis = Axis::numeric(range_of(values, 0.05), max_intervals, TickValues::Any);
        let margins = axis.margins(labels_width, figures_width);
        (axis.thinned(margins.inner_width(width.content())), margins)
    }
}

/// Draws a dot's texts in the `area` of its line: beside the plot, or above the dot in a narrow chart. Returns how far
/// down the area the dot belongs.
fn draw_texts(area: &Area, [label, figure]: &[WrappedText; 2], margins: Margins, width: Width) -> DrawResult<i32> {
    let height = area.dim_in_pixel().1 as i32;
    if width == Width::Full {
        label.draw(area, (margins.left - GAP, height / 2), HPos::Right)?;
        figure.draw(area, (width.content(), height / 2), HPos::Right)?;
        return Ok(height / 2);
    }

    let text_height = height - MARKER_HEIGHT;
    area.draw(&Rectangle::new([(0, 0), (width.content(), text_height)], WHITE.filled()))?;
    area.draw(&PathElement::new([(0, 0), (width.content(), 0)], LIGHT_GREY.stroke_width(2 * PX as u32)))?;
    label.draw(area, (0, text_height - label.height() / 2), HPos::Left)?;
    figure.draw(area, (width.content(), text_height - figure.height() / 2), HPos::Right)?;
    Ok(text_height + MARKER_HEIGHT / 3)
}
