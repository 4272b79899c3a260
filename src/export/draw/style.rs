//! The sizes, greys and plotters types that all parts of a chart share.

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, RGBColor, SVGBackend};

/// SVG units in one pixel. plotters rounds coordinates to whole units, and whole pixels would make curves jagged.
pub(super) const PX: i32 = 4;

/// A chart is laid out for one of two widths, with text of the same size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Width {
    Full,
    /// For a phone: one panel under the other, and more lines for each text.
    Narrow,
}

impl Width {
    pub(super) fn whole(self) -> i32 {
        if self == Self::Full { 1200 * PX } else { 400 * PX }
    }

    pub(super) fn margin(self) -> i32 {
        if self == Self::Full { 30 * PX } else { 10 * PX }
    }

    /// The room between the margins.
    pub(super) fn content(self) -> i32 {
        self.whole() - 2 * self.margin()
    }

    /// The lines for a text that may have `lines` at the full width.
    pub(super) fn lines(self, lines: usize) -> usize {
        if self == Self::Full { lines } else { 4 * lines }
    }
}

pub(super) const NEAR_BLACK: RGBColor = RGBColor(27, 31, 36);
pub(super) const GREY: RGBColor = RGBColor(87, 96, 106);
pub(super) const LIGHT_GREY: RGBColor = RGBColor(228, 231, 235);

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type DrawResult<T = ()> = std::result::Result<T, DrawingAreaErrorKind<std::io::Error>>;
