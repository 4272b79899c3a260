//! Outside bots: programs of their own that speak the line protocol of `docs/bots.md`.

mod check;
mod conversation;
mod deadline;
mod denial;
mod entries;
mod entry;
mod entry_files;
mod files;
mod host;
mod idle;
mod lines;
mod link;
mod log_files;
mod options;
mod process;
mod process_log;
mod program;
mod protocol;
#[cfg_attr(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))), path = "no_sandbox.rs")]
mod sandbox;
mod session;
mod slot_limits;
mod start;
mod starter;
mod workspace;

pub(crate) use check::{Checker, Finding};
pub(crate) use entries::Entries;
pub(crate) use entry::{WHAT_IS_AN_ENTRY, entry_command, is_executable};
pub(crate) use files::{BotFiles, FileChecksums, checksums, read_files};
pub(crate) use idle::IdleProcesses;
pub(crate) use log_files::LogFolder;
pub(crate) use options::{BotOptions, Limits, SandboxLimits};
pub(crate) use program::{Program, check_retries};
pub use protocol::Roles;
pub(crate) use protocol::game_seed;
pub(crate) use session::Bot;
pub(crate) use slot_limits::SlotLimits;
pub(crate) use starter::Starter;
