//! The lines of one process on their way to its bot's log. They are written a game at a time, so that the games of
//! several processes do not mix. With slots, they are written whenever the first slot starts a game.

use std::sync::{Arc, Mutex};

use super::Program;
use super::log_files::{LogFile, LogFolder};
use super::protocol::printable;
use crate::error::Result;
use crate::sync::lock;

/// A line that is longer than this is broken into several.
const MAX_LINE_BYTES: usize = 4096;
/// A game with more text than this is written in parts.
const MAX_UNWRITTEN_BYTES: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stream {
    Input,
    Output,
    Error,
}

/// What starts a line of each [`Stream`] in the log.
const PREFIXES: [char; 3] = ['>', '<', '!'];

/// The log of one process. Dropping it writes the lines that are left.
pub(super) struct ProcessLog {
    file: Arc<Mutex<LogFile>>,
    /// Says which process the lines are from.
    heading: String,
    unwritten: String,
    /// For each [`Stream`], the start of a line whose end has not come yet.
    unfinished: [Vec<u8>; 3],
}

impl ProcessLog {
    pub fn new(folder: &LogFolder, program: &Program) -> Result<Self> {
        let file = folder.file(&program.name)?;
        let mut heading = format!("process {}", lock(&file).count_process());
        for (key, value) in &program.settings {
            heading += &format!(", {key}={value}");
        }
        Ok(Self { file, heading, unwritten: String::new(), unfinished: Default::default() })
    }

    /// Adds `bytes` that have passed through `stream`.
    pub fn add(&mut self, stream: Stream, bytes: &[u8]) {
        for &byte in bytes {
            let line = &mut self.unfinished[stream as usize];
            if byte != b'\n' {
                line.push(byte);
            }
            if byte == b'\n' || line.len() == MAX_LINE_BYTES {
                self.end_line(stream);
            }
        }
    }

    /// Adds a line of seatrial's own.
    pub fn note(&mut self, note: &str) {
        self.unwritten += &format!("# {}\n", printable(note, usize::MAX));
    }

    fn end_line(&mut self, stream: Stream) {
        let line = std::mem::take(&mut self.unfinished[stream as usize]);
        let starts_game = stream == Stream::Input && (line.starts_with(b"game ") || line.starts_with(b"0 game "));
        if starts_game || self.unwritten.len() > MAX_UNWRITTEN_BYTES {
            self.write();
        }
        let text = printable(&String::from_utf8_lossy(&line), usize::MAX);
        self.unwritten += &format!("{} {}\n", PREFIXES[stream as usize], text.trim_end());
    }

    fn write(&mut self) {
        let text = format!("\n# {}\n{}", self.heading, std::mem::take(&mut self.unwritten));
        lock(&self.file).append(&text);
    }
}

impl Drop for ProcessLog {
    fn drop(&mut self) {
        for stream in [Stream::Input, Stream::Output, Stream::Error] {
            if !self.unfinished[stream as usize].is_empty() {
                self.end_line(stream);
            }
        }
        self.write();
    }
}
