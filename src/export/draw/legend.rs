//! What the colours mean. Legends go under the panels: plotters' own would cover data, and cannot wrap a long name.

use plotters::prelude::{Color, PathElement, RGBColor, Rectangle};
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Margins, TickValues, X_LABELS_HEIGHT, draw_x_labels};
use super::canvas::Canvas;
use super::colours::ColourScale;
use super::style::{DrawResult, PX};
use super::text::{Font, WrappedText};

const SPACE_ABOVE: i32 = 14 * PX;
const SYMBOL_WIDTH: i32 = 40 * PX;
const ENTRY_GAP: i32 = 30 * PX;
const MAX_NAME_LINES: usize = 2;

const MAX_BAR_WIDTH: i32 = 500 * PX;
const BAR_HEIGHT: i32 = 18 * PX;
const BAR_STEPS: i32 = 125;

pub(crate) struct LegendEntry {
    pub colour: RGBColor,
    pub name: String,
}

#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Line,
    Square,
}

struct PlacedEntry {
    colour: RGBColor,
    name: WrappedText,
    left: i32,
}

/// Draws a symbol and a name for each colour, as many to a row as fit.
pub(super) fn draw_legend(canvas: &mut Canvas, symbol: Symbol, entries: &[LegendEntry]) -> DrawResult {
    if entries.is_empty() {
        return Ok(());
    }

    canvas.skip(SPACE_ABOVE);
    let mut row = Vec::new();
    let mut left = 0;
    for entry in entries {
        let name =
            Font::LABEL.wrap(&entry.name, canvas.width.content() - SYMBOL_WIDTH, canvas.width.lines(MAX_NAME_LINES));
        let width = SYMBOL_WIDTH + name.width();
        if left + width > canvas.width.content() {
            draw_row(canvas, symbol, &row)?;
            row.clear();
            left = 0;
        }
        row.push(PlacedEntry { colour: entry.colour, name, left });
        left += width + ENTRY_GAP;
    }
    draw_row(canvas, symbol, &row)
}

fn draw_row(canvas: &mut Canvas, symbol: Symbol, entries: &[PlacedEntry]) -> DrawResult {
    let height = WrappedText::max_height(entries.iter().map(|entry| &entry.name)) + 6 * PX;
    let strip = canvas.strip(height);
    let y = height / 2;
    for PlacedEntry { colour, name, left } in entries {
        match symbol {
            Symbol::Line => {
                let ends = [(left + 3 * PX, y), (left + 28 * PX, y)];
                strip.draw(&PathElement::new(ends, colour.stroke_width(6 * PX as u32)))?;
            }
            Symbol::Square => {
                let corners = [(left + 6 * PX, y - 12 * PX), (left + 30 * PX, y + 12 * PX)];
                strip.draw(&Rectangle::new(corners, colour.filled()))?;
            }
        }
        name.draw(&strip, (left + SYMBOL_WIDTH, y), HPos::Left)?;
    }
    Ok(())
}

/// Draws the colours of `scale` over an axis of the values that they stand for.
pub(super) fn draw_colour_bar(canvas: &mut Canvas, title: &str, scale: &ColourScale) -> DrawResult {
    canvas.skip(SPACE_ABOVE);
    canvas.paragraph(title, Font::LABEL, 1)?;
    canvas.skip(6 * PX);

    let values = &scale.range;
    let axis = Axis::numeric(values.clone(), 7, TickValues::Any);
    // The first and the last label may be centred on the bar's ends, and may use half of the page's margin.
    let indent = (axis.max_label_width() / 2 - canvas.width.margin() / 2).max(0);
    let bar_width = MAX_BAR_WIDTH.min(canvas.width.content() - 2 * indent);
    let axis = axis.thinned(bar_width);
    let strip = canvas.strip(BAR_HEIGHT + X_LABELS_HEIGHT);
    let margins = Margins { left: indent, right: canvas.width.content() - bar_width - indent };
    let mut plot = margins.plot(&strip, axis, Axis::without_ticks(0.0..1.0), X_LABELS_HEIGHT)?;
    draw_x_labels(&mut plot)?;

    // Each step reaches under the next one, so that no seams show.
    let value = |step: i32| values.start + (values.end - values.start) * f64::from(step) / f64::from(BAR_STEPS);
    let band = |step| Rectangle::new([(value(step), 0.0), (value(step + 2), 1.0)], scale.colour(value(step)).filled());
    plot.draw_series((0..BAR_STEPS).map(band))?;
    Ok(())
}
