//! Colours that colour-blind readers can tell apart.

use plotters::style::RGBColor;

pub(super) const INK: RGBColor = RGBColor(27, 31, 36);
pub(super) const GREY: RGBColor = RGBColor(87, 96, 106);
pub(super) const FAINT: RGBColor = RGBColor(228, 231, 235);
pub(super) const PAPER: RGBColor = RGBColor(255, 255, 255);

/// Okabe and Ito's palette, with grey for its yellow, which is too pale for a line.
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

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Palette {
    /// Viridis, from dark to light.
    Rising,
    /// From orange through white at this value to blue.
    Around(f64),
}

impl Palette {
    /// The colour at `position`, from 0 to 1.
    pub(super) fn at(self, position: f64) -> RGBColor {
        let stops: &[[u8; 3]] = match self {
            Self::Rising => &[[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]],
            Self::Around(_) => &[[196, 82, 0], [240, 178, 122], [247, 247, 247], [133, 189, 224], [0, 100, 165]],
        };
        let along = position.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
        let first = (along as usize).min(stops.len() - 2);
        let [red, green, blue] = std::array::from_fn(|channel| {
            let (from, to) = (f64::from(stops[first][channel]), f64::from(stops[first + 1][channel]));
            (from + (to - from) * (along - first as f64)).round() as u8
        });
        RGBColor(red, green, blue)
    }
}

pub(super) fn readable_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    if 299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) > 128_000 { INK } else { PAPER }
}
