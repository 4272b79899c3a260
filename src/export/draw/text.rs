//! Text in the embedded font: its shape, its width, and making it fit.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont};
use plotters::style::RGBColor;

use super::colours::{GREY, INK};
use crate::error::shorten;

static FONTS: LazyLock<[FontRef; 2]> = LazyLock::new(|| {
    [ttf_noto_sans::REGULAR, ttf_noto_sans::BOLD]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the embedded fonts are valid"))
});

#[derive(Debug, Clone, Copy)]
pub(super) struct Style {
    pub size: i32,
    pub bold: bool,
    pub colour: RGBColor,
}

impl Style {
    pub const TITLE: Self = Self { size: 36, bold: true, colour: INK };
    pub const NOTE: Self = Self { size: 23, bold: false, colour: GREY };
    pub const FOOTER: Self = Self { size: 20, bold: false, colour: GREY };
    pub const LABEL: Self = Self { size: 23, bold: false, colour: INK };
    pub const HEADING: Self = Self { size: 22, bold: true, colour: INK };
    pub const TICK: Self = Self { size: 21, bold: false, colour: GREY };

    fn font(self) -> PxScaleFont<&'static FontRef<'static>> {
        FONTS[usize::from(self.bold)].as_scaled(self.size as f32)
    }

    /// Calls `ink` with the position and the cover of each pixel of `text`, from the left end of its baseline.
    /// plotters would do this too, but it drops each glyph's side bearing, which spaces letters unevenly.
    pub fn trace(self, text: &str, mut ink: impl FnMut(i32, i32, f32)) {
        let (font, mut pen) = (self.font(), 0.0);
        for id in text.chars().map(|character| font.glyph_id(character)) {
            if let Some(outline) = font.outline_glyph(id.with_scale_and_position(font.scale(), (pen, 0.0))) {
                let corner = outline.px_bounds().min;
                outline.draw(|x, y, cover| ink(corner.x as i32 + x as i32, corner.y as i32 + y as i32, cover));
            }
            pen += font.h_advance(id);
        }
    }

    pub fn line_height(self) -> i32 {
        self.size + 2
    }

    pub fn width(self, text: &str) -> i32 {
        let font = self.font();
        text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum::<f32>().ceil() as i32
    }

    pub fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> i32 {
        texts.into_iter().map(|text| self.width(text)).max().unwrap_or(0)
    }

    /// `text` on one line of `width`, with its middle left out if need be.
    pub fn fit(self, text: &str, width: i32) -> String {
        let text = shorten(text, 400).replace(char::is_control, " ");
        let lengths: Vec<usize> = (1..=text.chars().count()).collect();
        if self.width(&text) <= width {
            text
        } else {
            shorten(&text, lengths.partition_point(|&length| self.width(&shorten(&text, length)) <= width))
        }
    }

    /// `text` on at most `most` lines of `width`, broken after a space or a label's punctuation where there is any.
    pub fn wrap(self, text: &str, width: i32, most: usize) -> Vec<String> {
        let text = shorten(text, 800).replace(char::is_control, " ");
        let (mut lines, mut rest) = (Vec::new(), text.trim());
        while lines.len() + 1 < most && self.width(rest) > width {
            let ends: Vec<usize> = rest.char_indices().skip(1).map(|(at, _)| at).collect();
            let Some(&longest) = ends[..ends.partition_point(|&end| self.width(&rest[..end]) <= width)].last() else {
                break;
            };
            let end =
                rest[..longest].rfind([' ', ',', ':', '@']).filter(|&at| at > longest / 2).map_or(longest, |at| at + 1);
            lines.push(rest[..end].trim_end().to_owned());
            rest = rest[end..].trim_start();
        }
        lines.push(self.fit(rest, width));
        lines
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert, proptest};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn wrapped_text_fits(text in "[a-zW海,=: \n]{0,300}", width in 40i32..600, most in 1usize..4) {
            let lines = Style::LABEL.wrap(&text, width, most);
            prop_assert!(lines.len() <= most && Style::LABEL.widest(&lines) <= width);
        }
    }
}
