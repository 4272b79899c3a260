//! Three kinds of chart, drawn by plotters as SVG and converted to PNG by resvg. This module knows nothing of
//! experiments.
//!
//! plotters does not wrap or shorten labels. So text is measured here, in the embedded font, before it is placed.

mod axis;
mod canvas;
mod colours;
mod curves;
mod dots;
mod grids;
mod legend;
mod style;
mod svg;
#[cfg(test)]
mod tests;
mod text;

use canvas::Canvas;
pub(crate) use colours::{ColourScale, SERIES};
pub(crate) use curves::{Curve, CurvePanel, CurvePoint, Curves, XScale};
pub(crate) use dots::{Dot, DotGroup, Dots};
pub(crate) use grids::{ColourKey, GridPanel, Grids, Tile, TileShape};
pub(crate) use legend::LegendEntry;
pub(crate) use style::Width;
use style::{DrawResult, PX};
pub(crate) use svg::Svg;
pub(crate) use text::FONT_FACES;
use text::Font;

use crate::error::Result;

const MAX_TITLE_LINES: usize = 2;
const MAX_NOTE_LINES: usize = 3;

pub(crate) struct Chart {
    pub title: String,
    /// Paragraphs under the title: what the marks mean, and what is left out.
    pub notes: Vec<String>,
    /// The last line: the experiment, its size and its seed.
    pub footer: String,
    pub body: Body,
}

pub(crate) enum Body {
    Dots(Dots),
    Curves(Curves),
    Grids(Grids),
}

impl Body {
    /// Whether any value is drawn with a bar or a band.
    pub fn has_intervals(&self) -> bool {
        match self {
            Self::Dots(dots) => dots.dots().any(|dot| dot.estimate.interval.is_some()),
            Self::Curves(curves) => curves.points().any(|point| point.y.interval.is_some()),
            Self::Grids(_) => false,
        }
    }
}

impl Chart {
    pub fn to_svg(&self, width: Width) -> Result<Svg> {
        Canvas::record(width, |canvas| self.draw(canvas))
    }

    fn draw(&self, canvas: &mut Canvas) -> DrawResult {
        canvas.skip(22 * PX);
        let title_font = if canvas.width == Width::Full { Font::TITLE } else { Font::NARROW_TITLE };
        canvas.paragraph(&self.title, title_font, MAX_TITLE_LINES)?;
        for note in &self.notes {
            canvas.paragraph(note, Font::NOTE, MAX_NOTE_LINES)?;
        }

        canvas.skip(20 * PX);
        match &self.body {
            Body::Dots(dots) => dots.draw(canvas)?,
            Body::Curves(curves) => curves.draw(canvas)?,
            Body::Grids(grids) => grids.draw(canvas)?,
        }

        canvas.skip(18 * PX);
        canvas.paragraph(&self.footer, Font::FOOTER, 1)?;
        canvas.skip(18 * PX);
        Ok(())
    }
}
