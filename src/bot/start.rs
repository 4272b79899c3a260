//! Starting a bot's process, and greeting it.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use super::deadline::Deadline;
use super::link::Link;
use super::process::Process;
use super::process_log::ProcessLog;
use super::protocol::{
    Greeting, HELLO, MAX_QUOTED_ANSWER, QUIT, Ready, Reply, UNFINISHED_LINE, parse_reply, printable,
};
use super::{BotOptions, IdleProcesses, Program, Roles, host};
use crate::agent::{Fault, Forfeit, ForfeitReason, StartFailure};
use crate::error::{Error, Result};
use crate::halt::Halt;

/// A start is tried this often, since the machine may be short of memory, or the last process may still hold a file.
pub(super) const MAX_ATTEMPTS: u32 = 5;
/// An attempt that times out is slow, so there are fewer of those.
const MAX_ATTEMPTS_WITH_TIMEOUT: u32 = 2;
/// The pause after an attempt is this, times the attempts so far.
const PAUSE: Duration = Duration::from_millis(50);

const CRASH_ADVICE: &str = "run the command by itself: it should wait for input, and not end";
const SILENCE_ADVICE: &str = "answer `hello` with `ready` and a line break, and flush the output: \
    print(..., flush=True) in Python, fflush(stdout) in C\n\
    a bot that is just slow to load needs a longer --start-timeout";
const CHANGE_ADVICE: &str =
    "its games so far are those of the earlier file; they count if that is put back, and are otherwise played again";
const COMMAND_ADVICE: &str = "no shell is involved: name the program first, as in `python3 my_bot.py` or `./my_bot`";
pub(super) const INTERPRETER_ADVICE: &str =
    "the file is there, so its interpreter is missing: check its #! line, which must not have a Windows line ending";

/// Starts the processes of one bot.
pub(super) struct Launcher {
    pub program: Arc<Program>,
    pub roles: Roles,
    pub greeting: Greeting,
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
    pub fn start(&self, allowed_attempts: u32) -> Result<Link, Fault> {
        if let Some(link) = self.reuse() {
            return Ok(link);
        }
        let mut attempts = 0;
        loop {
            attempts += 1;
            let log = self.options.log.as_ref().map(|folder| ProcessLog::new(folder, &self.program)).transpose()?;
            let attempt = self.attempt(log);
            // The files are looked at once the process has read them. A half-built program may be why it failed.
            self.check_files()?;
            match attempt {
                Ok(link) => return Ok(link),
                Err(failed) if attempts >= failed.max_attempts.min(allowed_attempts) => return Err(failed.fault),
                Err(_) => std::thread::sleep(PAUSE * attempts),
            }
            self.halt.check()?;
        }
    }

    /// An entry of a contest gets a new process for each row, since it could remember a layout.
    fn idle_processes(&self) -> Option<&IdleProcesses> {
        self.options.idle.as_deref().filter(|_| self.program.entry.is_none())
    }

    /// An idle process that is ready for this variant. If it fails to take new values, a new process will show why.
    fn reuse(&self) -> Option<Link> {
        let (mut link, has_other_values) = self.idle_processes()?.take(&self.greeting)?;
        if has_other_values {
            link.queue(&self.greeting.ending());
            link.ready = self.greet(&mut link.process, &std::mem::take(&mut link.unsent)).ok()?;
        }
        Some(link)
    }

    /// Ends a process whose games are over, or lets it wait for more.
    pub fn release(&self, link: Link) {
        match self.idle_processes() {
            Some(idle) => idle.keep(self.greeting.clone(), link),
            None => _ = link.quit(),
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

    fn attempt(&self, log: Option<ProcessLog>) -> Result<Link, FailedStart> {
        let entries = self.options.entries.as_deref();
        if let Some(obstacle) = entries.and_then(|entries| entries.obstacle(&self.program.name)) {
            return Err(self.failed(format!("cannot start: {obstacle}"), String::new(), 1));
        }
        let mut process = Process::start(&self.program, entries, log).map_err(|cause| self.cannot_run(&cause))?;
        let lines = self.greeting.conditions.clone() + &self.greeting.ending();
        let ready = self.greet(&mut process, lines.as_bytes())?;
        Ok(Link { process, ready, unsent: Vec::new() })
    }

    /// Sends `lines`, which end in [`HELLO`]. Whatever comes before the reply goes only to the log.
    fn greet(&self, process: &mut Process, lines: &[u8]) -> Result<Ready, FailedStart> {
        let mut reply = None;
        let mut last_line = String::new();
        let mut deadline = Deadline::after(self.options.limits.time_to_start());
        let outcome = process.exchange(lines, &mut deadline, &self.halt, |line| {
            if let Ok(line) = line {
                last_line = printable(line, MAX_QUOTED_ANSWER);
                reply = parse_reply(line);
            }
            Ok(reply.is_some())
        });

        match (outcome, reply) {
            (Err(Fault::Forfeit(forfeit)), _) => Err(self.no_reply(&forfeit, &last_line, process)),
            (Err(fault), _) => Err(FailedStart { fault, max_attempts: 1 }),
            (_, Some(Reply::Ready(ready))) => Ok(ready),
            (_, Some(Reply::Refusal(why))) => {
                let reason = if why.is_empty() { "refuses to play".into() } else { format!("refuses to play: {why}") };
                let advice = "a bot may refuse rules, a role or parameters that it was not written for".to_owned();
                let advice = [advice].into_iter().chain(self.advice_on_placing()).join("\n");
                Err(self.failed(reason, self.evidence(&advice, process), 1))
            }
            _ => {
                let reason = format!("cannot start: it answered `{HELLO}` with `{last_line}`");
                let advice = "give the number of slots, which is 1 or more, as in `ready slots 256`";
                Err(self.failed(reason, self.evidence(advice, process), 1))
            }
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

    fn no_reply(&self, forfeit: &Forfeit, last_line: &str, process: &mut Process) -> FailedStart {
        let (cause, advice, max_attempts) = match forfeit.reason {
            ForfeitReason::Timeout => (cause_of_silence(process), SILENCE_ADVICE, MAX_ATTEMPTS_WITH_TIMEOUT),
            _ => ("", CRASH_ADVICE, MAX_ATTEMPTS),
        };
        let mut reason = format!("cannot start: {} after `{HELLO}`{cause}", forfeit.detail);
        if !last_line.is_empty() {
            reason += &format!("; its last line was `{last_line}`, not `ready`");
        }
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
    if process.output.has_text() {
        return UNFINISHED_LINE;
    }

    // An answer that was never flushed arrives when the process exits.
    process.close_input(QUIT.as_bytes());
    process.read_last_output();
    if process.output.has_text() { ": its output was not flushed until it ended" } else { "" }
}
