//! Axes for plotters: a range that is finite and not empty whatever the data, and ticks whose labels have room.

use std::ops::Range;

use itertools::Itertools;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::{RangedCoordf64, RangedCoordi64};
use plotters::prelude::{Cartesian2d, ChartBuilder, ChartContext, Color, LineSeries, Ranged, SVGBackend, TRANSPARENT};

use super::style::{Area, DrawResult, GREY, LIGHT_GREY, PX};
use super::text::Font;
use crate::export::numbers::fixed;
use crate::words::with_commas;

/// The height of the tick marks and labels under a plot.
pub(super) const X_LABELS_HEIGHT: i32 = 36 * PX;
/// plotters puts a label two tick lengths from the plot. That keeps x labels below the lowest y label.
const X_TICK_LENGTH: i32 = 6 * PX;
/// The distance between a plot and its y labels.
pub(super) const LABEL_DISTANCE: i32 = 8 * PX;

const MIN_LABEL_GAP: i32 = 5 * PX;
const MAX_LABEL_WIDTH: i32 = 130 * PX;

/// Larger values are treated as infinite, so that a range's length cannot overflow.
const MAX_MAGNITUDE: f64 = 1e100;

pub(super) type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;

#[derive(Clone)]
pub(super) struct Axis {
    range: Range<f64>,
    /// The ticks, in ascending order.
    ticks: Vec<Tick>,
}

#[derive(Clone)]
struct Tick {
    value: f64,
    label: String,
}

/// The room on either side of a plot.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub left: i32,
    pub right: i32,
}

/// Where a numeric axis may have ticks.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TickValues {
    Any,
    Integers,
}

/// The range of the finite `values`, extended at each end by `padding` times its length.
pub(super) fn range_of(values: impl IntoIterator<Item = f64>, padding: f64) -> Range<f64> {
    let finite = values.into_iter().filter(|value| value.abs() < MAX_MAGNITUDE);
    let Some((low, high)) = finite.minmax().into_option() else { return 0.0..1.0 };

    let is_one_value = high - low <= 1e-9 * high.abs().max(1e-3);
    let extension = if is_one_value { (high.abs() * 0.05).max(1.0) } else { (high - low) * padding };
    low - extension..high + extension
}

impl Axis {
    pub fn without_ticks(range: Range<f64>) -> Self {
        Self { range, ticks: Vec::new() }
    }

    /// An axis with ticks at round numbers, which divide it into at most `max_intervals`.
    pub fn numeric(range: Range<f64>, max_intervals: i32, values: TickValues) -> Self {
        // plotters chooses among multiples of a small power of ten. Given floats, it can lose the last tick to rounding.
        let mut exponent = (range.end - range.start).log10().floor() as i32 - 2;
        if values == TickValues::Integers {
            exponent = exponent.max(0);
        }
        let unit = 10f64.powi(exponent);
        let units = (range.start / unit - 1e-6).ceil() as i64..(range.end / unit + 1e-6).floor() as i64;
        let mut multiples = RangedCoordi64::from(units.clone()).key_points(max_intervals.max(3) as usize + 1);
        multiples.retain(|multiple| (units.start..=units.end).contains(multiple));

        // Zeros that every label would end in are left out.
        let mut decimals = (-exponent).max(0) as usize;
        let mut divisor = 10;
        while decimals > 0 && multiples.iter().all(|multiple| multiple % divisor == 0) {
            decimals -= 1;
            divisor = divisor.saturating_mul(10);
        }

        // One long number gives every label commas, so that 9,000 matches 10,000.
        let has_commas = decimals == 0 && range.end >= 1e4;
        let tick = |multiple: i64| {
            let value = multiple as f64 * unit;
            let digits = fixed(value, decimals);
            let label = if has_commas && value > 0.0 { with_commas(digits) } else { digits };
            Tick::new(value, &label)
        };
        Self { ticks: multiples.into_iter().map(tick).collect(), range }
    }

    /// An axis with `labels` at 0, 1, 2 and so on, as far as those are in `range`.
    pub fn labelled(range: Range<f64>, labels: &[String]) -> Self {
        Self::with_ticks(range, labels.iter().enumerate().map(|(index, label)| (index as f64, label)))
    }

    /// An axis with these values and labels, as far as they are in `range`.
    pub fn with_ticks<'a>(range: Range<f64>, ticks: impl Iterator<Item = (f64, &'a String)>) -> Self {
        let ticks = ticks.filter(|(value, _)| range.contains(value)).map(|(value, label)| Tick::new(value, label));
        Self { ticks: ticks.collect(), range }
    }

    /// A vertical axis with a tick in the middle of each of `count` lines. Line 0 is at the top.
    pub fn lines(count: usize) -> Self {
        let ticks = (0..count).map(|line| Tick::new(line as f64, "")).collect();
        Self { range: count as f64 - 0.5..-0.5, ticks }
    }

    pub fn max_label_width(&self) -> i32 {
        Font::TICK.max_width(self.ticks.iter().map(|tick| &tick.label))
    }

    /// The `left` and `right` margins of a plot with this x axis, widened to hold its first and last labels. Those can
    /// stick out of the plot by half their width.
    pub fn margins(&self, left: i32, right: i32) -> Margins {
        let overhang = self.max_label_width() / 2;
        Margins { left: left.max(overhang), right: right.max(overhang) }
    }

    /// [`Self::thinned`] for ticks that are unevenly spaced. Of two that would touch, the later one stays.
    pub fn thinned_from_the_end(mut self, width: i32) -> Self {
        let scale = f64::from(width) / (self.range.end - self.range.start);
        let mut free_up_to = f64::INFINITY;
        self.ticks.reverse();
        self.ticks.retain(|tick| {
            let half_width = f64::from(Font::TICK.max_width([&tick.label]) + MIN_LABEL_GAP) / 2.0;
            let has_room = tick.value * scale + half_width <= free_up_to;
            if has_room {
                free_up_to = tick.value * scale - half_width;
            }
            has_room
        });
        self.ticks.reverse();
        self
    }

    /// Keeps every nth of evenly spaced ticks, so that the labels do not touch on a horizontal axis of `width`.
    pub fn thinned(mut self, width: i32) -> Self {
        if let [first, second, ..] = &self.ticks[..] {
            let spacing = f64::from(width) * (second.value - first.value) / (self.range.end - self.range.start);
            let label_width = self.max_label_width();
            let gap = MIN_LABEL_GAP.max(label_width / 5);
            let step = (f64::from(label_width + gap) / spacing).ceil() as usize;
            self.ticks = self.ticks.into_iter().step_by(step.max(1)).collect();
        }
        self
    }
}

impl Margins {
    /// The width that these leave for a plot in an area of `width`.
    pub fn inner_width(self, width: i32) -> i32 {
        width - self.left - self.right
    }

    /// A plot that fills `area` between these margins, above x labels of this height. It has no y labels.
    pub fn plot<'a, 'b>(self, area: &'a Area<'b>, x: Axis, y: Axis, labels_height: i32) -> DrawResult<Plot<'a, 'b>> {
        ChartBuilder::on(area)
            .margin_left(self.left)
            .margin_right(self.right)
            .x_label_area_size(labels_height)
            .build_cartesian_2d(x, y)
    }
}

impl Tick {
    fn new(value: f64, label: &str) -> Self {
        Self { value, label: Font::TICK.fit(label, MAX_LABEL_WIDTH) }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limits: (i32, i32)) -> i32 {
        // A value outside the range goes at the nearer end.
        let Range { start, end } = self.range;
        RangedCoordf64::from(start..end).map(&value.clamp(start.min(end), start.max(end)), limits)
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            return Vec::new();
        }
        self.ticks.iter().map(|tick| tick.value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.value == *value);
        tick.map_or_else(String::new, |tick| tick.label.clone())
    }
}

/// Draws the grid lines, and the line, ticks and labels of the x axis if the plot has an area for them.
pub(super) fn draw_grid_and_x_axis(plot: &mut Plot) -> DrawResult {
    plot.configure_mesh()
        .disable_y_axis()
        .bold_line_style(LIGHT_GREY.stroke_width(PX as u32))
        .axis_style(GREY.stroke_width(PX as u32))
        .set_all_tick_mark_size(X_TICK_LENGTH)
        .label_style(Font::TICK.text_style())
        .draw()
}

/// Draws the tick labels of the x axis, without a line.
pub(super) fn draw_x_labels(plot: &mut Plot) -> DrawResult {
    plot.configure_mesh()
        .disable_mesh()
        .disable_y_axis()
        .axis_style(TRANSPARENT)
        .set_all_tick_mark_size(X_TICK_LENGTH)
        .label_style(Font::TICK.text_style())
        .draw()
}

/// Draws the tick labels of the y axis, without a line.
pub(super) fn draw_y_labels(plot: &mut Plot) -> DrawResult {
    plot.configure_mesh()
        .disable_mesh()
        .disable_x_axis()
        .axis_style(TRANSPARENT)
        .set_all_tick_mark_size(LABEL_DISTANCE / 2)
        .label_style(Font::TICK.text_style())
        .y_label_offset(Font::TICK.centring_offset())
        .draw()
}

/// Draws a line that marks a value such as 0 or 50%.
pub(super) fn draw_reference_line(plot: &mut Plot, ends: [(f64, f64); 2]) -> DrawResult {
    plot.draw_series(LineSeries::new(ends, GREY.stroke_width(PX as u32)))?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: [f64; 2], max_intervals: i32, tick_values: TickValues) -> Vec<String> {
        let axis = Axis::numeric(range_of(values, 0.0), max_intervals, tick_values);
        axis.ticks.into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn any_values_give_an_axis() {
        let cases = [&[][..], &[f64::NAN, f64::INFINITY], &[0.0], &[45.0, 45.0], &[1e19, 1e19 + 1.0], &[-1e-12, 1e-12]];
        for values in cases {
            let axis = Axis::numeric(range_of(values.iter().copied(), 0.05), 6, TickValues::Any);
            assert!(axis.range.start < axis.range.end, "{values:?}");
            assert!((0..=100).contains(&axis.map(&1.0, (0, 100))), "{values:?}");
            assert!((1..=7).contains(&axis.ticks.len()), "{values:?}");
        }
    }

    #[test]
    fn ticks_are_round_numbers_with_the_digits_that_they_need() {
        assert_eq!(labels([0.8, 1.0], 3, TickValues::Any), ["0.8", "0.9", "1.0"]);
        assert_eq!(labels([-7.5, -1.0], 4, TickValues::Any), ["-6", "-4", "-2"]);
        assert_eq!(labels([0.9, 3.1], 10, TickValues::Integers), ["1", "2", "3"]);
        assert_eq!(labels([0.0, 40_000.0], 4, TickValues::Any), ["0", "10,000", "20,000", "30,000", "40,000"]);
        assert_eq!(labels([0.0, 10_000.0], 3, TickValues::Any), ["0", "5,000", "10,000"]);
    }
}
