//! Colours that colour-blind readers can tell apart.

use plotters::style::colors::colormaps::{ColorMap, DerivedColorMap, ViridisRGB};
use plotters::style::{RGBColor, WHITE};

pub(super) const NEAR_BLACK: RGBColor = RGBColor(27, 31, 36);
pub(super) const GREY: RGBColor = RGBColor(87, 96, 106);
pub(super) const LIGHT_GREY: RGBColor = RGBColor(228, 231, 235);

/// Okabe and Ito's palette, with grey in place of its yellow, which is too pale for a line.
pub(crate) const SERIES: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(153, 153, 153),
];

const ORANGE_TO_BLUE: [RGBColor; 5] = [
    RGBColor(196, 82, 0),
    RGBColor(240, 178, 122),
    RGBColor(247, 247, 247),
    RGBColor(133, 189, 224),
    RGBColor(0, 100, 165),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Palette {
    /// Viridis, from dark to light.
    Rising,
    /// From orange through white at this value to blue.
    Around(f64),
}

impl Palette {
    /// The colour at `position`, from 0 to 1.
    pub(super) fn colour(self, position: f64) -> RGBColor {
        let position = if position.is_nan() { 0.0 } else { position.clamp(0.0, 1.0) };
        match self {
            Self::Rising => ViridisRGB::get_color(position),
            Self::Around(_) => DerivedColorMap::new(&ORANGE_TO_BLUE).get_color(position),
        }
    }
}

/// Dark text for a light background, and white text for a dark one.
pub(super) fn text_colour_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let luma = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if luma > 128.0 { NEAR_BLACK } else { WHITE }
}
