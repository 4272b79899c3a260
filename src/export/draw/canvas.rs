//! A plotters drawing area that is filled from the top down, and is as tall as its content.

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, IntoDrawingArea, SVGBackend};
use plotters::style::text_anchor::HPos;

use super::svg::{Svg, drawing_failed};
use super::text::Font;
use super::{CONTENT_WIDTH, MARGIN, WIDTH};
use crate::error::Result;

/// plotters needs a height before anything is drawn. This one is more than any chart uses.
const MAX_HEIGHT: u32 = 1 << 24;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type DrawResult<T = ()> = std::result::Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub(super) struct Canvas<'a> {
    root: Area<'a>,
    used_height: i32,
}

impl<'a> Canvas<'a> {
    /// Calls `draw` with an empty canvas, and returns what it drew.
    pub fn record(draw: impl FnOnce(&mut Canvas) -> DrawResult) -> Result<Svg> {
        let mut document = String::new();
        let root = SVGBackend::with_string(&mut document, (WIDTH as u32, MAX_HEIGHT)).into_drawing_area();
        let mut canvas = Canvas { root, used_height: 0 };
        draw(&mut canvas).map_err(drawing_failed)?;
        canvas.root.present().map_err(drawing_failed)?;

        let height = canvas.used_height;
        drop(canvas);
        Svg::from_plotters(&document, height)
    }

    pub fn skip(&mut self, height: i32) {
        self.used_height += height;
    }

    /// Takes the next strip of the canvas, from margin to margin.
    pub fn strip(&mut self, height: i32) -> Area<'a> {
        let strip = self.root.clone().shrink((MARGIN, self.used_height), (CONTENT_WIDTH, height));
        self.skip(height);
        strip
    }

    /// Takes an area for each of `count` panels, in reading order.
    pub fn panels(&mut self, count: usize, per_row: usize, height: i32) -> Vec<Area<'a>> {
        let mut panels = Vec::new();
        while panels.len() < count {
            panels.extend(self.strip(height).split_evenly((1, per_row)));
        }
        panels.truncate(count);
        panels
    }

    /// Writes left-aligned text.
    pub fn paragraph(&mut self, text: &str, font: Font, max_lines: usize) -> DrawResult {
        let block = font.wrap(text, CONTENT_WIDTH, max_lines);
        let strip = self.strip(block.height());
        block.draw(&strip, (0, block.height() / 2), HPos::Left)
    }

    /// Writes the title of a horizontal axis, centred on `centre` as far as the margins allow.
    pub fn x_axis_title(&mut self, text: &str, centre: i32) -> DrawResult {
        let block = Font::LABEL.wrap(text, CONTENT_WIDTH, 1);
        let half_width = block.width() / 2;
        let centre = centre.min(CONTENT_WIDTH - half_width).max(half_width);
        let strip = self.strip(block.height());
        block.draw(&strip, (centre, block.height() / 2), HPos::Center)
    }
}
