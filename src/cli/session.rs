//! One command's use of the terminal: the progress bar, notes and results.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

use super::arguments::{BotRuntimeFlags, ExecutionFlags};
use super::signals;
use super::terminal::{self, Format};
use super::typed_command::{quoted, reproducing_command};
use crate::bot::{Limits, SandboxLimits};
use crate::error::{Error, Result};
use crate::export::{Verdict, overview};
use crate::halt::Halt;
use crate::results::Analysis;
use crate::run::{Event, Options};

#[derive(Clone)]
pub(super) struct Session {
    halt: Halt,
    /// Until the first game there is nothing to save and no bot to stop, so a signal ends the process.
    is_idle: Arc<AtomicBool>,
    bar: ProgressBar,
    quiet: bool,
    threads: Option<usize>,
}

fn bar_style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

impl Session {
    pub fn new(execution: &ExecutionFlags) -> Result<Self> {
        let bar = if execution.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        let session = Self {
            halt: Halt::default(),
            is_idle: Arc::new(AtomicBool::new(true)),
            bar: bar.with_style(bar_style("{wide_bar} {human_pos} of {msg}{human_len} games, {eta} left")),
            quiet: execution.quiet,
            threads: execution.threads,
        };
        signals::catch(&session.halt, &session.is_idle)
            .map_err(|cause| Error::failure(format!("cannot listen for Ctrl-C: {cause}")))?;
        Ok(session)
    }

    /// From now on a signal asks the work to stop, and waits for it.
    pub fn begin_play(&self) {
        self.is_idle.store(false, Ordering::SeqCst);
    }

    /// From now on a signal ends the process again.
    pub fn end_play(&self) {
        self.is_idle.store(true, Ordering::SeqCst);
    }

    pub fn has_begun_play(&self) -> bool {
        !self.is_idle.load(Ordering::SeqCst)
    }

    /// The options that connect the library to this session.
    pub fn options(&self) -> Options {
        let session = self.clone();
        let mut options = Options::default().halt(&self.halt).on_event(move |event| session.show(event));
        options.threads = self.threads;
        options.command = Some(reproducing_command());
        options
    }

    /// [`Self::options`] for a command that may start outside bots.
    pub fn options_with(&self, bots: &BotRuntimeFlags) -> Options {
        let mut options = self.options();
        let sandbox = (!bots.no_sandbox).then_some(SandboxLimits { memory: bots.memory_limit });
        let BotRuntimeFlags { move_timeout, game_timeout, start_timeout, .. } = *bots;
        options.limits = Limits { move_timeout, game_timeout, start_timeout, sandbox };
        options.bot_log.clone_from(&bots.bot_log);
        options
    }

    fn show(&self, event: Event) {
        match event {
            Event::Warning(warning) => {
                let print = || terminal::eprint(&format!("warning: {warning}"));
                // A bar without a length has not been drawn, and must not be now.
                if self.bar.length().is_some() { self.bar.suspend(print) } else { print() }
            }
            Event::Note(note) => self.note(note),
            Event::Checking => self.begin_play(),
            Event::Progress { played, total, expected } => {
                let is_first = self.bar.length().is_none();
                self.bar.set_length(expected);
                self.bar.set_position(played);
                self.bar.set_message(if expected < total { "about " } else { "" });
                if is_first {
                    self.begin_play();
                    // Games from before a resume say nothing of the speed.
                    self.bar.reset_eta();
                }
            }
            Event::Reporting if self.has_begun_play() => {
                self.bar.set_style(bar_style("writing the report"));
                self.bar.force_draw();
            }
            Event::Reporting => {}
        }
    }

    pub fn clear_progress(&self) {
        if self.bar.length().is_some() {
            self.bar.finish_and_clear();
        }
    }

    /// Prints a line on standard error, unless the user asked for quiet.
    pub fn note(&self, note: &str) {
        if !self.quiet {
            terminal::eprint(note);
        }
    }

    /// Says where the page of the report in `folder` is, and then `addition`.
    pub fn note_report(&self, folder: &Path, addition: &str) {
        let page = folder.join("index.html");
        self.note(&format!("\nreport: {}{addition}", quoted(&page.to_string_lossy())));
    }

    /// Prints the summary or the standings, and the verdict. With CSV and JSON, the verdict goes to standard error.
    pub fn print_results(&self, analysis: Analysis, format: Format) -> Result<()> {
        let verdict = Verdict::of(analysis, format.reader());
        let Some(style) = format.text_style() else {
            terminal::print_frame(analysis.summary(), format)?;
            if let Some(partial) = &verdict.partial {
                terminal::eprint(partial);
            }
            for sentence in verdict.sentences.iter().chain(&verdict.disqualified) {
                self.note(sentence);
            }
            return Ok(());
        };

        terminal::print_tables(&overview(analysis, style), verdict.lines(), style)
    }
}
