//! Reading text files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

pub(crate) const MEGABYTE: u64 = 1_000_000;

/// Reads a file of at most `limit` bytes. Reading stops at the limit, since a device or a pipe may never end.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::input(format!("cannot read {}: {cause}", path.display())))?;

    if bytes.len() as u64 > limit {
        let message = format!("{} is larger than {} MB", path.display(), limit / MEGABYTE);
        return Err(Error::input(message).help("check that this is the file you meant"));
    }
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 that starts with a byte-order mark. `name` is the file's name, for the error.
pub(crate) fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);

    // NUL is valid UTF-8, but no text file contains it.
    let is_invalid = |character| character == '\0' || (is_malformed && character == char::REPLACEMENT_CHARACTER);
    if let Some(offset) = text.find(is_invalid) {
        let line = text[..offset].split('\n').count();
        let message = format!("{name} is not UTF-8 text, or UTF-16 with a byte-order mark (see line {line})");
        return Err(Error::input(message).help("save it as plain text or CSV, in UTF-8"));
    }
    Ok(text.into_owned())
}

/// Whether `character` is not seen itself, and can hide, move or reorder the text around it.
pub(crate) fn is_hidden(character: char) -> bool {
    let is_direction_mark =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_break_or_gap = matches!(character, '\u{2028}' | '\u{2029}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
    character.is_control() || is_direction_mark || is_break_or_gap
}

/// `text` with an escape, such as `\u{202e}`, for each [hidden](is_hidden) character.
pub(crate) fn visible(text: &str) -> String {
    text.chars().map(|c| if is_hidden(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn a_byte_order_mark_selects_the_encoding() {
        let text = "title = \"é\"\r\nseed = 2\r\n";
        let marked = format!("\u{feff}{text}");
        let little_endian = utf16(&marked, u16::to_le_bytes);
        let big_endian = utf16(&marked, u16::to_be_bytes);

        for bytes in [text.as_bytes(), marked.as_bytes(), &little_endian, &big_endian] {
            assert_eq!(decode(bytes, "x").unwrap(), text);
        }
    }

    #[test]
    fn no_character_is_rewritten() {
        let text = "a\u{a0}b\u{200b}c\u{feff}d\u{fffd}\re\r\n\u{1a}";
        assert_eq!(decode(text.as_bytes(), "x").unwrap(), text);
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        let error = decode(b"ab\ncaf\xe9", "x").unwrap_err();
        assert!(error.message().contains("line 2"));
        assert!(error.to_string().contains("save it as plain text or CSV, in UTF-8"));
    }

    #[test]
    fn utf16_without_a_byte_order_mark_is_refused() {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let error = decode(&utf16("seed = 2", to_bytes), "x").unwrap_err();
            assert!(error.message().contains("byte-order mark"));
        }
    }
}
