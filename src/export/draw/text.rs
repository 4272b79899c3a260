//! The embedded font, and wrapping and shortening text to a width.

use std::sync::Once;

use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, TextStyle, register_font};

use super::style::{Area, DrawResult, GREY, NEAR_BLACK, PX};
use crate::error::shorten;

/// The fallbacks are for SVG files opened where Noto Sans is missing. They are narrower, so their text fits too.
const FAMILY: &str = "Noto Sans, Arial, Helvetica, sans-serif";

/// plotters divides a font's size by this when it writes SVG.
const SVG_SIZE_PER_EM: f64 = 1.24;
/// plotters measures text as if a font's size were its line height, which in Noto Sans is this many ems.
const LINE_HEIGHT_PER_EM: f64 = 1.362;

/// East Asian scripts and emoji start here. Noto Sans lacks them, and measures each as a narrow box.
const FIRST_WIDE_CHARACTER: char = '\u{2E80}';

/// Longer text is shortened before it is measured. No chart has room for this much.
const MAX_CHARACTERS: usize = 800;

/// The weight of each face, as CSS names it, and its TrueType file.
pub(crate) const FONT_FACES: [(&str, &[u8]); 2] = [("normal", ttf_noto_sans::REGULAR), ("bold", ttf_noto_sans::BOLD)];

#[derive(Clone, Copy)]
pub(super) struct Font {
    /// The size of an em.
    pub size: i32,
    pub style: FontStyle,
    pub colour: RGBColor,
}

/// Lines of text in one font.
pub(super) struct WrappedText {
    font: Font,
    lines: Vec<String>,
}

impl Font {
    pub const TITLE: Self = Self { size: 27 * PX, style: FontStyle::Bold, colour: NEAR_BLACK };
    pub const NARROW_TITLE: Self = Self { size: 21 * PX, ..Self::TITLE };
    pub const HEADING: Self = Self { size: 16 * PX, style: FontStyle::Bold, colour: NEAR_BLACK };
    pub const LABEL: Self = Self { size: 17 * PX, style: FontStyle::Normal, colour: NEAR_BLACK };
    pub const NOTE: Self = Self { colour: GREY, ..Self::LABEL };
    pub const TICK: Self = Self { size: 31 * PX / 2, ..Self::NOTE };
    pub const FOOTER: Self = Self { size: 15 * PX, ..Self::NOTE };

    fn description(self, size_per_em: f64) -> FontDesc<'static> {
        static REGISTER: Once = Once::new();
        REGISTER.call_once(|| {
            for (weight, bytes) in FONT_FACES {
                let outcome = register_font(FAMILY, weight.into(), bytes);
                assert!(outcome.is_ok(), "the embedded fonts are valid");
            }
        });
        FontDesc::new(FontFamily::Name(FAMILY), f64::from(self.size) * size_per_em, self.style)
    }

    pub fn text_style(self) -> TextStyle<'static> {
        self.description(SVG_SIZE_PER_EM).color(&self.colour)
    }

    pub fn line_height(self) -> i32 {
        (f64::from(self.size) * LINE_HEIGHT_PER_EM) as i32
    }

    /// plotters centres text on its lower-case letters. Moving it down by this much centres digits and capitals.
    pub fn centring_offset(self) -> i32 {
        self.size / 12
    }

    pub fn width(self, text: &str) -> i32 {
        let (width, _) = self.description(LINE_HEIGHT_PER_EM).box_size(text).expect("the font is registered");
        // A browser draws wide characters in another font, so they need more room than their boxes.
        let wide_characters = text.chars().filter(|&character| character >= FIRST_WIDE_CHARACTER).count();
        width as i32 + wide_characters as i32 * self.size * 2 / 3
    }

    pub fn max_width<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> i32 {
        texts.into_iter().map(|text| self.width(text)).max().unwrap_or(0)
    }

    /// `text` on one line of at most `width`, with an ellipsis for its middle if it is too long.
    pub fn fit(self, text: &str, width: i32) -> String {
        let text = printable(text);
        if self.width(&text) <= width {
            return text;
        }

        let lengths: Vec<usize> = (1..text.chars().count()).collect();
        let longest = lengths.partition_point(|&length| self.width(&shorten(&text, length)) <= width);
        shorten(&text, longest)
    }

    /// `text` on at most `max_lines` lines of at most `width`. Empty text has no lines.
    pub fn wrap(self, text: &str, width: i32, max_lines: usize) -> WrappedText {
        let text = printable(text);
        let mut rest = text.trim();
        let mut lines = Vec::new();
        while lines.len() + 1 < max_lines && self.width(rest) > width {
            let Some(end) = self.line_break(rest, width) else { break };
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        if !rest.is_empty() {
            lines.push(self.fit(rest, width));
        }
        WrappedText { font: self, lines }
    }

    /// Where the first line of `text` ends: after a space or a label's punctuation, unless that wastes half the line.
    fn line_break(self, text: &str, width: i32) -> Option<usize> {
        let ends: Vec<usize> = text.char_indices().skip(1).map(|(index, _)| index).collect();
        let fitting = ends.partition_point(|&end| self.width(&text[..end]) <= width);
        let longest = *ends[..fitting].last()?;
        match text[..longest].rfind([' ', ',', ':', '@']) {
            Some(separator) if separator > longest / 2 => Some(separator + 1),
            _ => Some(longest),
        }
    }
}

/// `text` with a space for each control character, and for the two others that XML forbids.
fn printable(text: &str) -> String {
    let is_forbidden = |character: char| character.is_control() || matches!(character, '\u{FFFE}' | '\u{FFFF}');
    shorten(text, MAX_CHARACTERS).replace(is_forbidden, " ")
}

impl WrappedText {
    pub fn width(&self) -> i32 {
        self.font.max_width(&self.lines)
    }

    pub fn height(&self) -> i32 {
        self.font.line_height() * self.lines.len() as i32
    }

    pub fn max_width<'a>(blocks: impl IntoIterator<Item = &'a Self>) -> i32 {
        blocks.into_iter().map(Self::width).max().unwrap_or(0)
    }

    pub fn max_height<'a>(blocks: impl IntoIterator<Item = &'a Self>) -> i32 {
        blocks.into_iter().map(Self::height).max().unwrap_or(0)
    }

    /// Draws the lines aligned to `x`, and centred on `y`.
    pub fn draw(&self, area: &Area, (x, y): (i32, i32), alignment: HPos) -> DrawResult {
        let style = self.font.text_style().pos(Pos::new(alignment, VPos::Center));
        let line_height = self.font.line_height();
        let mut y = y - (self.height() - line_height) / 2 + self.font.centring_offset();
        for line in &self.lines {
            area.draw_text(line, &style, (x, y))?;
            y += line_height;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert, proptest};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn wrapped_text_fits(text in "[a-zW海,=: \n]{0,300}", width in 40 * PX..600 * PX, max_lines in 1usize..4) {
            let block = Font::LABEL.wrap(&text, width, max_lines);
            prop_assert!(block.lines.len() <= max_lines);
            prop_assert!(block.width() <= width);
        }
    }
}
