//! A plotters drawing area that is filled from the top down, and is as tall as its content.

use plotters::prelude::{IntoDrawingArea, SVGBackend};
use plotters::style::text_anchor::HPos;

use super::axis::X_LABELS_HEIGHT;
use super::style::{Area, DrawResult, PX, Width};
use super::svg::{Svg, drawing_failed};
use super::text::{Font, WrappedText};
use crate::error::Result;

/// plotters needs a height before anything is drawn. This one is more than any chart uses.
const MAX_HEIGHT: u32 = 1 << 24;
const MAX_PANEL_TITLE_LINES: usize = 3;
const PANEL_TITLE_PADDING: i32 = 12 * PX;

/// How the panels of one chart are arranged.
pub(super) struct PanelLayout {
    pub per_row: usize,
    /// The height of a plot, without the labels of its x axis.
    pub plot_height: i32,
    pub title_width: i32,
    /// Where a title is aligned, from the left of its panel.
    pub title_x: i32,
    pub title_anchor: HPos,
}

pub(super) struct Canvas<'a> {
    root: Area<'a>,
    pub width: Width,
    used_height: i32,
}

impl<'a> Canvas<'a> {
    /// Calls `draw` with an empty canvas, and returns what it drew.
    pub fn record(width: Width, draw: impl FnOnce(&mut Canvas) -> DrawResult) -> Result<Svg> {
        let mut document = String::new();
        let root = SVGBackend::with_string(&mut document, (width.whole() as u32, MAX_HEIGHT)).into_drawing_area();
        let mut canvas = Canvas { root, width, used_height: 0 };
        draw(&mut canvas).map_err(drawing_failed)?;
        canvas.root.present().map_err(drawing_failed)?;

        let height = canvas.used_height;
        drop(canvas);
        Svg::from_plotters(&document, width, height)
    }

    pub fn skip(&mut self, height: i32) {
        self.used_height += height;
    }

    /// Takes the next strip of the canvas, from margin to margin.
    pub fn strip(&mut self, height: i32) -> Area<'a> {
        let strip = self.root.clone().shrink((self.width.margin(), self.used_height), (self.width.content(), height));
        self.skip(height);
        strip
    }

    /// Draws a panel for each of `titles`, in reading order. `draw_plot` gets its index, and the area under its title.
    pub fn panels<'t>(
        &mut self,
        titles: impl Iterator<Item = &'t String>,
        layout: PanelLayout,
        draw_plot: impl Fn(usize, &Area) -> DrawResult,
    ) -> DrawResult {
        let wrap = |title: &String| Font::HEADING.wrap(title, layout.title_width, MAX_PANEL_TITLE_LINES);
        let titles: Vec<WrappedText> = titles.map(wrap).collect();
        let title_height = WrappedText::max_height(&titles) + PANEL_TITLE_PADDING;
        let panel_height = title_height + layout.plot_height + X_LABELS_HEIGHT;

        let mut areas = Vec::new();
        while areas.len() < titles.len() {
            areas.extend(self.strip(panel_height).split_evenly((1, layout.per_row)));
        }
        for (index, (title, area)) in titles.iter().zip(areas).enumerate() {
            let (title_area, plot_area) = area.split_vertically(title_height);
            title.draw(&title_area, (layout.title_x, title_height / 2), layout.title_anchor)?;
            draw_plot(index, &plot_area)?;
        }
        Ok(())
    }

    /// Writes left-aligned text.
    pub fn paragraph(&mut self, text: &str, font: Font, max_lines: usize) -> DrawResult {
        let block = font.wrap(text, self.width.content(), self.width.lines(max_lines));
        let strip = self.strip(block.height());
        block.draw(&strip, (0, block.height() / 2), HPos::Left)
    }

    /// Writes the title of a horizontal axis, centred on `centre` as far as the margins allow.
    pub fn x_axis_title(&mut self, text: &str, centre: i32) -> DrawResult {
        let block = Font::LABEL.wrap(text, self.width.content(), self.width.lines(1));
        let half_width = block.width() / 2;
        let centre = centre.min(self.width.content() - half_width).max(half_width);
        let strip = self.strip(block.height());
        block.draw(&strip, (centre, block.height() / 2), HPos::Center)
    }
}
