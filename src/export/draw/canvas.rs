//! Marks on a plotters bitmap, and that bitmap as a PNG.

use plotters::backend::{BitMapBackend, DrawingBackend};
use plotters::style::{Color, RGBColor};

use super::text::Style;
use crate::error::{Error, Result};

pub(super) type Point = (f64, f64);

#[derive(Debug, Clone, Copy)]
pub(super) struct Area {
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
}

pub(super) struct Canvas<'a> {
    backend: BitMapBackend<'a>,
    failure: Option<String>,
}

impl Area {
    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn centre(self) -> (i32, i32) {
        (self.left.midpoint(self.right), self.top.midpoint(self.bottom))
    }
}

impl Canvas<'_> {
    pub fn png(width: i32, height: i32, paint: impl FnOnce(&mut Canvas)) -> Result<Vec<u8>> {
        let failed = |cause: String| Error::failure(format!("cannot draw a chart: {cause}"));
        let (mut pixels, mut png) = (vec![u8::MAX; (3 * width * height) as usize], Vec::new());
        let mut canvas =
            Canvas { backend: BitMapBackend::with_buffer(&mut pixels, (width as u32, height as u32)), failure: None };
        paint(&mut canvas);
        canvas.failure.take().map_or(Ok(()), |cause| Err(failed(cause)))?;
        drop(canvas);
        let mut encoder = png::Encoder::new(&mut png, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .map_err(|cause| failed(cause.to_string()))?;
        Ok(png)
    }

    fn check(&mut self, outcome: Result<(), impl ToString>) {
        if let Err(cause) = outcome {
            self.failure = Some(cause.to_string());
        }
    }

    /// Writes a line whose middle is at the height of `at`. `anchor` is 0 for its left end there, and 1 for its right.
    pub fn text(&mut self, text: &str, style: Style, at: (i32, i32), anchor: f64) {
        let left = at.0 - if anchor > 0.0 { (anchor * f64::from(style.width(text))) as i32 } else { 0 };
        style.trace(text, |x, y, cover| self.blend((left + x, at.1 + style.size / 4 + y), style.colour, cover.into()));
    }

    fn blend(&mut self, at: (i32, i32), colour: RGBColor, cover: f64) {
        if cover > 0.0 {
            let outcome = self.backend.draw_pixel(at, colour.mix(cover.min(1.0)).to_backend_color());
            self.check(outcome);
        }
    }

    /// Writes several lines, centred on the height of `at`.
    pub fn lines(&mut self, lines: &[String], style: Style, at: (i32, i32), anchor: f64) {
        let first = at.1 - (lines.len() as i32 - 1) * style.size / 2;
        (0..).zip(lines).for_each(|(index, line)| self.text(line, style, (at.0, first + index * style.size), anchor));
    }

    /// Fills `area`, but for its right and bottom edges.
    pub fn fill(&mut self, area: Area, colour: RGBColor, opacity: f64) {
        if area.left < area.right && area.top < area.bottom {
            let outcome =
                self.backend.draw_rect((area.left, area.top), (area.right, area.bottom), &colour.mix(opacity), true);
            self.check(outcome);
        }
    }

    pub fn upright(&mut self, x: f64, area: Area, colour: RGBColor) {
        self.fill(Area { left: x as i32, right: x as i32 + 1, ..area }, colour, 1.0);
    }

    pub fn level(&mut self, y: f64, area: Area, colour: RGBColor) {
        self.fill(Area { top: y as i32, bottom: y as i32 + 1, ..area }, colour, 1.0);
    }

    /// A smooth line with round ends. Those of plotters are ragged once they are wider than a pixel.
    pub fn stroke(&mut self, from: Point, to: Point, width: f64, colour: RGBColor) {
        let (run, rise, reach) = (to.0 - from.0, to.1 - from.1, width / 2.0 + 0.5);
        let length_squared = (run * run + rise * rise).max(1e-9);
        let within = |a: f64, b: f64| (a.min(b) - reach).floor() as i32..=(a.max(b) + reach).ceil() as i32;
        for x in within(from.0, to.0) {
            let height = |x: f64| from.1 + rise * ((x - from.0) / run).clamp(0.0, 1.0);
            let heights = if run.abs() < 1.0 {
                within(from.1, to.1)
            } else {
                within(height(f64::from(x) - reach), height(f64::from(x) + reach))
            };
            for y in heights {
                let (across, down) = (f64::from(x) - from.0, f64::from(y) - from.1);
                let along = ((across * run + down * rise) / length_squared).clamp(0.0, 1.0);
                let cover = reach - ((across - along * run).powi(2) + (down - along * rise).powi(2)).sqrt();
                self.blend((x, y), colour, cover);
            }
        }
    }

    pub fn dot(&mut self, at: Point, colour: RGBColor) {
        self.stroke(at, at, 10.0, colour);
    }

    /// Shades the band between two uprights, each given as its x, top and bottom.
    pub fn band(&mut self, from: [f64; 3], to: [f64; 3], colour: RGBColor) {
        for x in from[0].round() as i32..to[0].round() as i32 {
            let along = ((f64::from(x) - from[0]) / (to[0] - from[0])).clamp(0.0, 1.0);
            let [top, bottom] = [1, 2].map(|edge| (from[edge] + along * (to[edge] - from[edge])).round() as i32);
            self.fill(Area { left: x, right: x + 1, top, bottom }, colour, 0.16);
        }
    }
}
