//! Measuring text in the embedded font, and making it fit.

use std::sync::Once;

use plotters::style::{FontDesc, FontFamily, FontStyle, RGBColor, register_font};

use super::colours::{GREY, INK};
use crate::error::shorten;

const FAMILY: &str = "seatrial";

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

    pub fn font(self) -> FontDesc<'static> {
        static REGISTERED: Once = Once::new();
        REGISTERED.call_once(|| {
            // Should a font be refused, drawing fails and says so.
            let _ = register_font(FAMILY, FontStyle::Normal, ttf_noto_sans::REGULAR);
            let _ = register_font(FAMILY, FontStyle::Bold, ttf_noto_sans::BOLD);
        });
        FontDesc::new(
            FontFamily::Name(FAMILY),
            self.size.into(),
            if self.bold { FontStyle::Bold } else { FontStyle::Normal },
        )
    }

    pub fn line_height(self) -> i32 {
        self.size + 2
    }

    pub fn width(self, text: &str) -> i32 {
        self.font().box_size(text).map_or(0, |(width, _)| width as i32)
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
