//! Outside bots: programs of their own that speak the line protocol of `docs/bots.md`.

mod check;
mod deadline;
mod files;
mod host;
mod log_files;
mod options;
mod process;
mod process_log;
mod program;
mod protocol;
mod session;
mod start;
mod starter;
mod transcript;

pub(crate) use check::{Checker, Finding};
pub(crate) use files::{BotFiles, FileChecksums, checksums, read_files};
pub(crate) use log_files::LogFolder;
pub(crate) use options::{BotOptions, TimeLimits};
pub(crate) use program::{Program, check_retries};
pub(crate) use protocol::Roles;
pub(crate) use session::Bot;
pub(crate) use starter::Starter;
