//! Cutting a bot's output into lines. Blank lines and comments are left out.

use crate::agent::{Fault, ForfeitReason};

const MAX_LINE_BYTES: usize = 4096;
const COMMENT: u8 = b'#';
/// Some runtimes start their output with this.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Default)]
pub(super) struct Lines {
    bytes: Vec<u8>,
    /// Where the bytes start that have not been taken yet.
    start: usize,
    /// Whether those are the rest of a comment, or of a line that is too long.
    is_skipping: bool,
}

impl Lines {
    pub fn add(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.start));
        self.bytes.extend_from_slice(bytes);
    }

    /// Whether any of a line has come that has not been taken.
    pub fn has_text(&mut self) -> bool {
        self.length_of_next().is_some() || self.start < self.bytes.len()
    }

    /// Whether [`Self::take`] has something to return.
    pub fn has_line(&mut self) -> bool {
        self.length_of_next().is_some()
    }

    /// The next line without the spaces around it, if all of it has come.
    #[inline]
    pub fn take(&mut self) -> Option<Result<&str, Fault>> {
        let length = self.length_of_next()?;
        if length > MAX_LINE_BYTES {
            self.is_skipping = true;
            let detail = format!("a line of more than {MAX_LINE_BYTES} bytes");
            return Some(Err(Fault::forfeit(ForfeitReason::Nonsense, detail)));
        }

        let line = str::from_utf8(&self.bytes[self.start..][..length]);
        self.start += length + 1;
        Some(line.map(str::trim).map_err(|_| Fault::forfeit(ForfeitReason::Nonsense, "a line that is not UTF-8")))
    }

    /// Skips to the start of the next line. Returns its length once it has ended, or is known to be too long.
    #[inline]
    fn length_of_next(&mut self) -> Option<usize> {
        loop {
            let rest = &self.bytes[self.start..];
            let rest = rest.strip_prefix(BYTE_ORDER_MARK).unwrap_or(rest);
            let rest = if self.is_skipping { rest } else { rest.trim_ascii_start() };
            self.start = self.bytes.len() - rest.len();
            self.is_skipping |= rest.first() == Some(&COMMENT);

            let length = rest.iter().position(|&byte| byte == b'\n');
            if !self.is_skipping {
                return length.or((rest.len() > MAX_LINE_BYTES).then_some(rest.len()));
            }
            self.start += length.unwrap_or(rest.len());
            self.is_skipping = length.is_none();
            length?;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{prop_assert_eq, proptest};

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(100))]

        #[test]
        fn the_lines_do_not_depend_on_how_the_bytes_arrive(piece in 1..6000usize) {
            let long = "x".repeat(5000);
            let text = format!("\u{feff}# a\n\n ready \r\n#{long}\n  # b\n{long}\nB7\n#\nC");

            let mut lines = Lines::default();
            let mut taken = Vec::new();
            for bytes in text.as_bytes().chunks(piece) {
                lines.add(bytes);
                while let Some(line) = lines.take() {
                    taken.push(line.unwrap_or("refused").to_owned());
                }
            }
            prop_assert_eq!(taken, ["ready", "refused", "B7"]);
            assert!(lines.has_text() && !lines.has_line());
        }
    }
}
