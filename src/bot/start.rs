//! Starting a bot's process, and greeting it.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::deadline::Deadline;
use super::process::Process;
use super::process_log::ProcessLog;
use super::protocol::{HELLO, MAX_QUOTED_ANSWER, Message, UNFINISHED_LINE, advice, parse_refusal, printable};
use super::{BotOptions, Program, Roles, host};
use crate::agent::{Fault, Forfeit, ForfeitReason, StartFailure};
use crate::error::{Error, Result};
use crate::halt::Halt;

/// A bot has this long to start, on top of twice the move timeout.
const STARTUP_ALLOWANCE: Duration = Duration::from_secs(5);
/// A start is tried this often, since the machine may be short of memory, or the last process may still hold a file.
pub(super) const MAX_ATTEMPTS: u32 = 5;
/// An attempt that times out is slow, so there are fewer of those.
const MAX_ATTEMPTS_WITH_TIMEOUT: u32 = 2;
/// The pause after an attempt is this, times the attempts so far.
const PAUSE: Duration = Duration::from_millis(50);

const CRASH_ADVICE: &str = "run the command by itself: it should wait for input, and not end";
const CHANGE_ADVICE: &str =
    "its games so far are those of the earlier file; they count if that is put back, and are otherwise played again";
const COMMAND_ADVICE: &str = "no shell is involved: name the program first, as in `python3 my_bot.py` or `./my_bot`";
pub(super) const INTERPRETER_ADVICE: &str =
    "the file is there, so its interpreter is missing: check its #! line, which must not have a Windows line ending";

/// Starts the processes of one bot.
pub(super) struct Launcher {
    pub program: Arc<Program>,
    pub roles: Roles,
    pub greeting: String,
    pub options: BotOptions,
    pub halt: Halt,
}

struct FailedStart {
    fault: Fault,
    /// How many attempts in all are worth making after such a failure.
    max_attempts: u32,
}

impl Launcher {
    /// A process that has answered `ready`, from one of at most `allowed_attempts`.
    pub fn start(&self, allowed_attempts: u32) -> Result<Process, Fault> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let log = self.options.log.as_ref().map(|folder| ProcessLog::new(folder, &self.program)).transpose()?;
            let attempt = self.attempt(log);
            // The files are looked at once the process has read them. A half-built program may be why it failed.
            self.check_files()?;
            match attempt {
                Ok(process) => return Ok(process),
                Err(failed) if attempts >= failed.max_attempts.min(allowed_attempts) => return Err(failed.fault),
                Err(_) => std::thread::sleep(PAUSE * attempts),
            }
            self.halt.check()?;
        }
    }

    /// A new build must not add its games to those of the old one.
    fn check_files(&self) -> Result<(), Fault> {
        for file in self.options.watched_files.get(&self.program.name).into_iter().flatten() {
            if file.has_changed().map_err(|cause| Error::io("read", file.name.as_ref(), cause))? {
                let reason = format!("changed during the run: the file {} is not as it was at the start", file.name);
                return Err(self.failed(reason, CHANGE_ADVICE.into(), 1).fault);
            }
        }
        Ok(())
    }

    fn attempt(&self, log: Option<ProcessLog>) -> Result<Process, FailedStart> {
        let entries = self.options.entries.as_deref();
        if let Some(obstacle) = entries.and_then(|entries| entries.obstacle(&self.program.name)) {
            return Err(self.failed(format!("cannot start: {obstacle}"), String::new(), 1));
        }
        let mut process = Process::start(&self.program, entries, log).map_err(|cause| self.cannot_run(&cause))?;

        let timeout = self.options.limits.move_timeout.saturating_mul(2).saturating_add(STARTUP_ALLOWANCE);
        match process.ask(&self.greeting, &mut Deadline::after(timeout), &self.halt) {
            Ok(answer) if answer.eq_ignore_ascii_case("ready") => Ok(process),
            Ok(answer) => Err(self.not_ready(&answer, &mut process)),
            Err(Fault::Forfeit(forfeit)) => Err(self.no_answer(&forfeit, &mut process)),
            Err(fault) => Err(FailedStart { fault, max_attempts: 1 }),
        }
    }

    fn cannot_run(&self, cause: &io::Error) -> FailedStart {
        if host::is_shortage(cause) {
            return FailedStart { fault: host::shortage(cause), max_attempts: MAX_ATTEMPTS };
        }
        let executable = &self.program.command[0];
        let is_there = executable.contains('/') && self.program.folder.join(executable).is_file();
        let (advice, max_attempts) = match cause.kind() {
            ErrorKind::NotFound if is_there => (INTERPRETER_ADVICE, 1),
            ErrorKind::NotFound | ErrorKind::PermissionDenied => (COMMAND_ADVICE, 1),
            _ => (COMMAND_ADVICE, MAX_ATTEMPTS),
        };
        self.failed(format!("cannot start: cannot run `{executable}`: {cause}"), advice.into(), max_attempts)
    }

    fn not_ready(&self, answer: &str, process: &mut Process) -> FailedStart {
        let (reason, advice) = match parse_refusal(answer) {
            Some(why) => {
                let reason = if why.is_empty() { "refuses to play".into() } else { format!("refuses to play: {why}") };
                (reason, "a bot may refuse rules, a role or parameters that it was not written for")
            }
            None => {
                let quoted = printable(answer, MAX_QUOTED_ANSWER);
                let reason = format!("cannot start: it answered `{HELLO}` with `{quoted}`, not `ready`");
                (reason, advice(ForfeitReason::Nonsense, None))
            }
        };
        let advice = [advice.to_owned()].into_iter().chain(self.advice_on_placing()).join("\n");
        self.failed(reason, self.evidence(&advice, process), 1)
    }

    fn no_answer(&self, forfeit: &Forfeit, process: &mut Process) -> FailedStart {
        let (cause, max_attempts) = match forfeit.reason {
            ForfeitReason::Timeout => (cause_of_silence(process), MAX_ATTEMPTS_WITH_TIMEOUT),
            _ => ("", MAX_ATTEMPTS),
        };
        let advice = if forfeit.reason == ForfeitReason::Crash { CRASH_ADVICE } else { advice(forfeit.reason, None) };
        let reason = format!("cannot start: {} after `{HELLO}`{cause}", forfeit.detail);
        self.failed(reason, self.evidence(advice, process), max_attempts)
    }

    /// What to do for a bot that was given both roles, if it only shoots.
    pub fn advice_on_placing(&self) -> Option<String> {
        let name = &self.program.name;
        (self.roles == Roles::Both).then(|| format!("a bot that cannot place its ships can play as `{name}@uniform`"))
    }

    fn evidence(&self, advice: &str, process: &mut Process) -> String {
        format!("{advice}\nthe command was `{}`{}", self.program.command_line(), self.last_words(process))
    }

    /// The end of the standard error of `process`, and then any denial by the sandbox that it shows, on new lines.
    pub fn last_words(&self, process: &mut Process) -> String {
        let section = process.stderr_section();
        match self.options.entries.as_ref().and_then(|entries| entries.advice(&self.program, &section)) {
            Some(advice) => format!("{section}\n{advice}"),
            None => section,
        }
    }

    fn failed(&self, reason: String, evidence: String, max_attempts: u32) -> FailedStart {
        let failure = StartFailure { bot: self.program.name.clone(), reason, evidence };
        FailedStart { fault: Fault::CannotStart(Box::new(failure)), max_attempts }
    }
}

/// Why a process did not answer the greeting, as the end of a message. It is empty if no cause shows.
fn cause_of_silence(process: &mut Process) -> &'static str {
    if process.has_unread_output() {
        return UNFINISHED_LINE;
    }

    // An answer that was never flushed arrives when the process exits.
    process.close_input(&format!("{}\n", Message::Quit));
    process.read_last_output();
    if process.has_unread_output() { ": its output was not flushed until it ended" } else { "" }
}
