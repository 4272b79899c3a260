//! A child process that exchanges lines over pipes, with bounds on time and memory.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use super::deadline::Deadline;
use super::lines::Lines;
use super::process_log::{ProcessLog, Stream};
use super::protocol::printable;
use super::sandbox::Confinement;
use super::{Entries, Program, host};
use crate::agent::{Fault, ForfeitReason};
use crate::halt::Halt;

const READ_BUFFER_BYTES: usize = 1 << 14;
/// How much of the end of standard error is kept.
const STDERR_TAIL_BYTES: usize = 600;
/// How often standard error is read in a row. A process may never stop writing to it.
const MAX_STDERR_READS: usize = 8;

/// How long a process that should be exiting is waited for.
const EXIT_GRACE_PERIOD: Duration = Duration::from_millis(400);

/// The signals with which a scheduler or a shutdown ends all processes of a job, one after another.
const STOP_SIGNALS: [Signal; 3] = [Signal::TERM, Signal::INT, Signal::HUP];
/// A shell, or a runtime that catches a signal, exits with the signal's number plus this.
const SIGNAL_STATUS_BASE: i32 = 128;
/// How long seatrial waits for its own signal, after one of [`STOP_SIGNALS`] has ended a bot.
const HALT_WAIT_AFTER_SIGNAL: Duration = Duration::from_secs(2);
/// How long it waits after any other exit, since a bot may catch the signal and exit as it likes.
const HALT_WAIT_AFTER_EXIT: Duration = Duration::from_millis(100);

/// A running bot. Dropping it kills the process and its children.
pub(super) struct Process {
    child: Child,
    /// None unless it is in the sandbox.
    confinement: Option<Confinement>,
    /// None once we have closed it.
    stdin: Option<ChildStdin>,
    stdout: ChildStdout,
    /// None once the process has closed it.
    stderr: Option<ChildStderr>,
    /// What has been read from standard output, and not been taken yet.
    pub output: Lines,
    stderr_tail: VecDeque<u8>,
    read_buffer: Box<[u8]>,
    /// How long a wait spins before it blocks.
    pub spin_time: Duration,
    /// Whether the last wait ended within that time. Only then is spinning worth trying.
    was_fast: bool,
    log: Option<ProcessLog>,
    /// How it crashed, or else how the bot's previous process did.
    pub last_crash: Option<ExitStatus>,
    /// [`host::kills_for_memory`] when it started.
    earlier_kills: Option<u64>,
}

/// Starts `words` with the user's own rights. A bare name is looked up in PATH, and a path is relative to `folder`.
pub(super) fn spawn(words: &[String], folder: &Path) -> io::Result<Child> {
    let folder = std::path::absolute(folder.join("."))?;
    let name = &words[0];
    let executable = if name.contains('/') { folder.join(name) } else { name.into() };
    spawn_piped(Command::new(executable).args(&words[1..]).current_dir(folder))
}

pub(super) fn spawn_piped(command: &mut Command) -> io::Result<Child> {
    // In a group of its own, it can be killed with its children, and does not get the terminal's Ctrl-C.
    command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()
}

impl Process {
    pub fn start(program: &Program, entries: Option<&Entries>, log: Option<ProcessLog>) -> io::Result<Self> {
        let earlier_kills = host::kills_for_memory();
        let (mut child, confinement) = match program.entry {
            Some(_) => entries.expect("entries are copied before they play").spawn(program)?,
            None => (spawn(&program.command, &program.folder)?, None),
        };
        let process = Self {
            stdin: child.stdin.take(),
            stdout: child.stdout.take().ok_or(ErrorKind::BrokenPipe)?,
            stderr: child.stderr.take(),
            child,
            confinement,
            output: Lines::default(),
            stderr_tail: VecDeque::new(),
            read_buffer: vec![0; READ_BUFFER_BYTES].into(),
            spin_time: Duration::ZERO,
            was_fast: false,
            log,
            last_crash: None,
            earlier_kills,
        };

        // These two are used without a `poll` first, so they must not block.
        if let Some(stdin) = &process.stdin {
            rustix::io::ioctl_fionbio(stdin, true)?;
        }
        if let Some(stderr) = &process.stderr {
            rustix::io::ioctl_fionbio(stderr, true)?;
        }
        Ok(process)
    }

    /// Sends `lines`, and passes each line of output to `take`, until that returns true.
    ///
    /// It reads while it writes, so neither pipe can fill up and stall the other.
    pub fn exchange(
        &mut self,
        lines: &[u8],
        deadline: &mut Deadline,
        halt: &Halt,
        mut take: impl FnMut(Result<&str, Fault>) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        let mut unsent = lines;
        let mut has_all = false;
        loop {
            halt.check()?;
            unsent = self.write(unsent);

            let is_done = has_all && unsent.is_empty();
            if !is_done && !self.output.has_line() {
                let has_ended = if self.wait(unsent, deadline.step) {
                    !self.read_stdout()
                } else {
                    // A child of the process can hold the pipe open after the process itself has exited.
                    !self.is_running() && !self.wait(&[], Duration::ZERO)
                };
                if has_ended {
                    return Err(self.crash(halt));
                }
            }

            let is_late = deadline.has_passed();
            while !has_all && let Some(line) = self.output.take() {
                has_all = take(line)?;
            }
            if is_late {
                let what = if unsent.is_empty() { "no answer" } else { "it did not read its input" };
                let detail = format!("{what} within {} s", deadline.limit.as_secs_f64());
                return Err(Fault::forfeit(ForfeitReason::Timeout, detail));
            }
            if has_all && unsent.is_empty() {
                return Ok(());
            }
            if has_all && self.output.has_line() {
                // The process answers without reading its input. Sleep, or this loop would spin until the timeout.
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }

    /// Sends `last_lines`, closes standard input, and waits briefly. Returns whether the process exited.
    pub fn close_input(&mut self, last_lines: &[u8]) -> bool {
        let started = Instant::now();
        let mut unsent = self.write(last_lines);
        while !unsent.is_empty() && started.elapsed() < EXIT_GRACE_PERIOD {
            if self.wait(unsent, EXIT_GRACE_PERIOD) && !self.read_stdout() {
                break;
            }
            // Nobody waits for these lines, so they must not pile up.
            self.output = Lines::default();
            unsent = self.write(unsent);
        }
        self.stdin = None;
        self.wait_for_exit().is_some()
    }

    pub fn is_running(&mut self) -> bool {
        self.exit_status().is_none()
    }

    /// See [`host::resident_bytes`].
    pub fn resident_bytes(&self) -> Option<u64> {
        host::resident_bytes(self.child.id())
    }

    /// Reads what the process wrote on standard output as it exited.
    pub fn read_last_output(&mut self) {
        if self.wait(&[], Duration::ZERO) {
            self.read_stdout();
        }
    }

    /// The end of its standard error, on new lines under a heading. It is empty if it wrote none.
    pub fn stderr_section(&mut self) -> String {
        self.read_waiting_stderr();
        let tail = printable(String::from_utf8_lossy(self.stderr_tail.make_contiguous()).trim(), usize::MAX);
        if tail.is_empty() { tail } else { format!("\nend of its standard error:\n{tail}") }
    }

    /// Adds a line to its log, if it has one.
    pub fn note(&mut self, note: &str) {
        self.read_waiting_stderr();
        if let Some(log) = &mut self.log {
            log.note(note);
        }
    }

    fn read_waiting_stderr(&mut self) {
        for _ in 0..MAX_STDERR_READS {
            if !self.read_stderr() {
                break;
            }
        }
    }

    /// Writes as much of `bytes` as the pipe takes, and returns the rest.
    pub fn write<'a>(&mut self, bytes: &'a [u8]) -> &'a [u8] {
        let Some(stdin) = &mut self.stdin else { return &[] };
        if bytes.is_empty() {
            return bytes;
        }

        match stdin.write(bytes) {
            Ok(written) => {
                if let Some(log) = &mut self.log {
                    log.add(Stream::Input, &bytes[..written]);
                }
                &bytes[written..]
            }
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => bytes,
            // A closed pipe is reported later, as a crash or a timeout.
            Err(_) => &[],
        }
    }

    /// Reads standard output once, which blocks unless [`Self::wait`] found it ready. Returns whether it is still open.
    fn read_stdout(&mut self) -> bool {
        match self.stdout.read(&mut self.read_buffer) {
            Ok(0) => return false,
            Ok(count) => {
                if let Some(log) = &mut self.log {
                    log.add(Stream::Output, &self.read_buffer[..count]);
                }
                self.output.add(&self.read_buffer[..count]);
            }
            // The caller tries again until its timeout.
            Err(_) => {}
        }
        true
    }

    /// Waits up to `max_time`, which is under a second, for output or for room to write any `unsent` bytes.
    ///
    /// It reads whatever came on standard error, and returns whether standard output can be read without blocking.
    fn wait(&mut self, unsent: &[u8], max_time: Duration) -> bool {
        let mut pipes = vec![PollFd::new(&self.stdout, PollFlags::IN)];
        if let Some(stderr) = &self.stderr {
            pipes.push(PollFd::new(stderr, PollFlags::IN));
        }
        if let Some(stdin) = &self.stdin
            && !unsent.is_empty()
        {
            pipes.push(PollFd::new(stdin, PollFlags::OUT));
        }

        let started = Instant::now();
        loop {
            let spins = self.was_fast && started.elapsed() < self.spin_time;
            let timeout = Timespec { tv_sec: 0, tv_nsec: if spins { 0 } else { max_time.subsec_nanos().into() } };
            // An error means that a signal ended the wait early.
            let is_ready = poll(&mut pipes, Some(&timeout)).is_ok_and(|ready| ready > 0);
            if is_ready || !spins {
                break;
            }
            std::thread::yield_now();
        }
        self.was_fast = started.elapsed() < self.spin_time;

        let has_output = !pipes[0].revents().is_empty();
        if self.stderr.is_some() && !pipes[1].revents().is_empty() {
            self.read_waiting_stderr();
        }
        has_output
    }

    /// Reads standard error once without blocking, and keeps its end. Returns whether there was anything.
    fn read_stderr(&mut self) -> bool {
        let Some(stderr) = &mut self.stderr else { return false };
        match stderr.read(&mut self.read_buffer) {
            Ok(0) => {
                self.stderr = None;
                false
            }
            Ok(count) => {
                if let Some(log) = &mut self.log {
                    log.add(Stream::Error, &self.read_buffer[..count]);
                }
                self.stderr_tail.extend(&self.read_buffer[count.saturating_sub(STDERR_TAIL_BYTES)..count]);
                self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(STDERR_TAIL_BYTES));
                true
            }
            Err(_) => false,
        }
    }

    /// The forfeit of a process whose output has ended. If the whole job is being stopped, that is no fault of the
    /// bot, so this first waits a moment for `halt`.
    fn crash(&mut self, halt: &Halt) -> Fault {
        if let Some(limit) = self.confinement.as_ref().and_then(Confinement::exceeded_limit) {
            return Fault::forfeit(ForfeitReason::Crash, format!("the sandbox ended it because {limit}"));
        }

        let status = self.wait_for_exit();
        let is_killed = status.is_some_and(|status| is_from_signal(status, &[Signal::KILL]));
        if is_killed && self.earlier_kills.is_some_and(|earlier| host::kills_for_memory() > Some(earlier)) {
            return host::shortage("it ran out of memory, and killed one of them");
        }

        let wait = match status {
            Some(status) if is_from_signal(status, &STOP_SIGNALS) => HALT_WAIT_AFTER_SIGNAL,
            // A bot that dies in many of its games would otherwise hold up the whole run.
            Some(_) if status == self.last_crash => Duration::ZERO,
            _ => HALT_WAIT_AFTER_EXIT,
        };
        self.last_crash = status;

        let mut deadline = Deadline::after(wait);
        while !halt.is_requested() && !deadline.has_passed() {
            std::thread::sleep(deadline.step);
        }
        if let Err(interrupted) = halt.check() {
            return interrupted.into();
        }

        let detail = match status {
            Some(status) => format!("it ended ({status})"),
            None => "it closed its standard output".into(),
        };
        Fault::forfeit(ForfeitReason::Crash, detail)
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        match &self.confinement {
            Some(confinement) => confinement.exit_status(),
            None => self.child.try_wait().ok()?,
        }
    }

    /// Waits up to [`EXIT_GRACE_PERIOD`] for the exit status.
    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        let started = Instant::now();
        loop {
            let status = self.exit_status();
            if status.is_some() || started.elapsed() >= EXIT_GRACE_PERIOD {
                return status;
            }

            // A full pipe of standard error would keep the process from exiting.
            if !self.read_stderr() {
                std::thread::sleep(Duration::from_micros(200).max(started.elapsed() / 8));
            }
        }
    }
}

fn is_from_signal(status: ExitStatus, signals: &[Signal]) -> bool {
    let number = status.signal().or(status.code().map(|code| code - SIGNAL_STATUS_BASE));
    signals.iter().any(|signal| Some(signal.as_raw()) == number)
}

impl Drop for Process {
    fn drop(&mut self) {
        // A confinement ends its processes by itself.
        if self.confinement.take().is_none() {
            // Each of these fails only if the process has already gone.
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
        // Its last words belong in its log.
        self.read_waiting_stderr();
    }
}
