//! Text files, however an editor or a spreadsheet saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::error::{Error, Result};

pub(crate) const MEGABYTE: u64 = 1_000_000;

/// Reads a file of at most `limit` bytes. It stops there, since a device may never end.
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

/// Decodes UTF-8 or UTF-16 into text with plain line ends and spaces.
pub(crate) fn decode(bytes: &[u8], name: &str) -> Result<String> {
    let not_text = |line: usize| {
        Error::input(format!("{name} is not UTF-8 or UTF-16 text (see line {line})"))
            .help("save it as plain text or CSV, in UTF-8")
    };
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks::<2>();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| rest.is_empty()).ok_or_else(|| not_text(1))
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => str::from_utf8(bytes)
            .map_err(|fault| not_text(bytes[..fault.valid_up_to()].split(|&b| b == b'\n').count()))?
            .to_owned(),
    };
    if let Some(at) = text.find('\0') {
        return Err(not_text(text[..at].split('\n').count()));
    }
    let text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.replace(['\u{feff}', '\u{200b}'], "").replace(['\u{a0}', '\u{202f}'], " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_reads_the_same() {
        let saved = "\u{feff}title = \"é\"\r\nseed = 2\r\n";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes(), &little, &big, &little[2..], &big[2..]] {
            assert_eq!(decode(bytes, "x").unwrap(), "title = \"é\"\nseed = 2\n");
        }
    }

    #[test]
    fn another_encoding_is_refused_with_its_line() {
        assert!(decode(b"ab\ncaf\xe9", "x").unwrap_err().message().contains("line 2"));
    }
}
