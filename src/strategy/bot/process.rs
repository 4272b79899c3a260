//! A child process that is spoken to in lines, with bounds on time and memory.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group};

use super::Program;
use crate::error::Error;
use crate::halt::Halt;
use crate::strategy::{Fault, ForfeitReason};

const LONGEST_LINE: usize = 4096;
const ERROR_TAIL: usize = 600;
/// How often a wait looks whether the run should stop, or the bot has gone.
const GLANCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };
/// A bot that answers within this time is waited for awake: falling asleep and waking would take longer.
const QUICK: Duration = Duration::from_micros(50);
const NO_TIME: Timespec = Timespec { tv_sec: 0, tv_nsec: 0 };
const TIME_TO_LEAVE: Duration = Duration::from_millis(400);

pub(super) struct Process {
    child: Child,
    input: Option<ChildStdin>,
    output: ChildStdout,
    errors: Option<ChildStderr>,
    received: Vec<u8>,
    error_tail: VecDeque<u8>,
    scratch: Box<[u8]>,
    is_quick: bool,
}

impl Process {
    pub fn start(program: &Program) -> io::Result<Self> {
        let name = Path::new(&program.command[0]);
        let folder = std::path::absolute(program.folder.join("."))?;
        let path = if program.command[0].contains('/') { folder.join(name) } else { name.into() };
        let mut command = Command::new(path);
        command.args(&program.command[1..]).current_dir(folder);
        // A group of its own lets its children be killed with it, and keeps Ctrl-C away from it.
        let mut child =
            command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (input, errors) = (child.stdin.take(), child.stderr.take());
        let output = child.stdout.take().ok_or(ErrorKind::BrokenPipe)?;
        let scratch = vec![0; 4 * LONGEST_LINE].into();
        let process = Self {
            child,
            input,
            output,
            errors,
            received: Vec::new(),
            error_tail: VecDeque::new(),
            scratch,
            is_quick: false,
        };
        process.input.iter().try_for_each(|input| rustix::io::ioctl_fionbio(input, true))?;
        process.errors.iter().try_for_each(|errors| rustix::io::ioctl_fionbio(errors, true))?;
        Ok(process)
    }

    /// Sends `message`, and puts the next line that is not blank in `answer`.
    pub fn ask(
        &mut self,
        mut message: &[u8],
        answer: &mut String,
        patience: Duration,
        halt: &Halt,
    ) -> Result<(), Fault> {
        let asked = Instant::now();
        loop {
            if halt.is_requested() {
                return Err(Error::interrupted().into());
            }
            message = self.send(message);
            let is_quiet = self.received.len() <= LONGEST_LINE
                && !self.received.contains(&b'\n')
                && !self.wait(!message.is_empty())?;
            if message.is_empty() && self.take_line(answer)? && asked.elapsed() <= patience {
                return Ok(());
            }
            if is_quiet && self.child.try_wait().is_ok_and(|status| status.is_some()) {
                return Err(self.crash());
            }
            if asked.elapsed() > patience {
                let what = if message.is_empty() { "no answer" } else { "it did not read its input" };
                return Err(Fault::forfeit(
                    ForfeitReason::Timeout,
                    format!("{what} within {} s", patience.as_secs_f64()),
                ));
            }
            if !message.is_empty() && !self.received.is_empty() {
                // It answers without reading, so there is nothing to wait on but time.
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }

    /// Writes what the pipe takes, and returns the rest. A closed pipe shows up as a crash or a timeout.
    fn send<'a>(&mut self, message: &'a [u8]) -> &'a [u8] {
        match self.input.as_mut().filter(|_| !message.is_empty()).map(|input| input.write(message)) {
            Some(Ok(written)) => &message[written..],
            Some(Err(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => message,
            _ => &[],
        }
    }

    /// Waits a moment for the bot, and returns whether anything came on its standard output.
    fn wait(&mut self, to_write: bool) -> Result<bool, Fault> {
        let output = || PollFd::new(&self.output, PollFlags::IN);
        let errors = self.errors.as_ref().map_or_else(output, |errors| PollFd::new(errors, PollFlags::IN));
        let input = self.input.as_ref().map_or_else(output, |input| PollFd::new(input, PollFlags::OUT));
        let mut watched = [output(), errors, input];
        let (since, polled) = (Instant::now(), &mut watched[..2 + usize::from(to_write)]);
        // A signal only ends the wait early.
        let mut is_ready = |time: &Timespec| poll(polled, Some(time)).is_ok_and(|ready| ready > 0);
        while !is_ready(if self.is_quick && since.elapsed() < QUICK { &NO_TIME } else { &GLANCE })
            && since.elapsed() < 2 * QUICK
        {
            std::thread::yield_now();
        }
        self.is_quick = since.elapsed() < QUICK;
        let [has_output, has_errors, _] = watched.map(|watched| !watched.revents().is_empty());
        if has_errors {
            self.read_errors();
        }
        if has_output {
            match self.output.read(&mut self.scratch) {
                Ok(0) => return Err(self.crash()),
                Ok(count) => self.received.extend_from_slice(&self.scratch[..count]),
                Err(_) => {}
            }
        }
        Ok(has_output)
    }

    /// Keeps the end of what waits on standard error, and returns whether there was any.
    fn read_errors(&mut self) -> bool {
        match self.errors.as_mut().map(|errors| errors.read(&mut self.scratch)) {
            Some(Ok(0)) => self.errors = None,
            Some(Ok(count)) => {
                self.error_tail.extend(&self.scratch[count.saturating_sub(ERROR_TAIL)..count]);
                self.error_tail.drain(..self.error_tail.len().saturating_sub(ERROR_TAIL));
                return true;
            }
            _ => {}
        }
        false
    }

    fn take_line(&mut self, line: &mut String) -> Result<bool, Fault> {
        let blank = self.received.len() - self.received.trim_ascii_start().len();
        self.received.drain(..blank);
        let end = self.received.iter().position(|&byte| byte == b'\n');
        if end.unwrap_or(self.received.len()) > LONGEST_LINE {
            return Err(Fault::forfeit(ForfeitReason::Nonsense, format!("a line of more than {LONGEST_LINE} bytes")));
        }
        let Some(end) = end else { return Ok(false) };
        let text = str::from_utf8(&self.received[..end])
            .map_err(|_| Fault::forfeit(ForfeitReason::Nonsense, "a line that is not UTF-8"))?;
        line.clear();
        line.push_str(text.trim_start_matches('\u{feff}').trim());
        self.received.drain(..=end);
        Ok(true)
    }

    fn crash(&mut self) -> Fault {
        let detail = match self.wait_for_exit() {
            Some(status) => format!("it ended ({status})"),
            None => "it closed its standard output".into(),
        };
        Fault::forfeit(ForfeitReason::Crash, detail)
    }

    fn wait_for_exit(&mut self) -> Option<std::process::ExitStatus> {
        let since = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if since.elapsed() < TIME_TO_LEAVE => {
                    if !self.read_errors() {
                        std::thread::sleep(Duration::from_micros(200).max(since.elapsed() / 8));
                    }
                }
                status => return status.ok().flatten(),
            }
        }
    }

    /// What it has written that is not yet a whole line.
    pub fn unfinished_line(&self) -> String {
        String::from_utf8_lossy(&self.received).into()
    }

    /// The end of its standard error.
    pub fn last_errors(&mut self) -> String {
        (0..8).take_while(|_| self.read_errors()).for_each(drop);
        String::from_utf8_lossy(self.error_tail.make_contiguous()).trim().into()
    }

    /// Sends the last words, and gives it a moment to leave by itself. Returns whether it did.
    pub fn dismiss(&mut self, message: &[u8]) -> bool {
        self.send(message);
        self.input = None;
        self.wait_for_exit().is_some()
    }

    /// What it writes once its input is closed, which shows an answer that was never flushed.
    pub fn parting_words(&mut self) -> String {
        self.dismiss(b"quit\n");
        let _ = self.wait(false);
        self.unfinished_line()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Each of these fails only where the process has already gone.
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
