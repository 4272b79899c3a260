//! Three kinds of chart, which lay themselves out so that nothing overlaps. They know no experiments.

mod canvas;
mod colours;
mod curves;
mod dots;
mod grids;
mod scale;
mod text;

use canvas::{Area, Canvas};
pub(crate) use colours::{Palette, SERIES};
pub(crate) use curves::{Curve, Curves, Panel};
pub(crate) use dots::Dots;
pub(crate) use grids::{Grid, Grids, Key, Tile};
use text::Style;

use crate::error::Result;

const WIDTH: i32 = 1200;
const MARGIN: i32 = 30;
const INNER_WIDTH: i32 = WIDTH - 2 * MARGIN;

pub(crate) struct Chart {
    pub file_name: String,
    pub title: String,
    /// Under the title: what the marks mean, and what is left out.
    pub notes: Vec<String>,
    /// At the bottom: the experiment and its number of games.
    pub footer: String,
    pub body: Body,
}

pub(crate) enum Body {
    Dots(Dots),
    Curves(Curves),
    Grids(Grids),
}

/// A body that has worked out its layout.
trait Plot {
    fn height(&self) -> i32;
    fn draw(&self, canvas: &mut Canvas, area: Area);
}

impl Chart {
    pub fn png(&self) -> Result<Vec<u8>> {
        match &self.body {
            Body::Dots(dots) => self.frame(&dots.lay_out()),
            Body::Curves(curves) => self.frame(&curves.lay_out()),
            Body::Grids(grids) => self.frame(&grids.lay_out()),
        }
    }

    fn frame(&self, plot: &dyn Plot) -> Result<Vec<u8>> {
        let paragraph = |style: Style, text: &str, most| {
            style.wrap(text, INNER_WIDTH, most).into_iter().map(move |line| (style, line))
        };
        let notes = self.notes.iter().flat_map(|note| paragraph(Style::NOTE, note, 3));
        let head: Vec<(Style, String)> = paragraph(Style::TITLE, &self.title, 2).chain(notes).collect();
        let top = MARGIN + head.iter().map(|(style, _)| style.line_height()).sum::<i32>() + 12;
        let bottom = top + plot.height();
        Canvas::png(WIDTH, bottom + 56, |canvas| {
            let mut y = MARGIN - 8;
            for (style, line) in &head {
                canvas.text(line, *style, (MARGIN, y + style.line_height() / 2), 0.0);
                y += style.line_height();
            }
            plot.draw(canvas, Area { left: MARGIN, right: WIDTH - MARGIN, top, bottom });
            canvas.text(&Style::FOOTER.fit(&self.footer, INNER_WIDTH), Style::FOOTER, (MARGIN, bottom + 28), 0.0);
        })
    }
}
