//! One command's dealings with the terminal while it works: signals, the progress bar and notes.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::flag;

use super::arguments::{Format, Patience, Work};
use super::terminal;
use crate::error::{Error, Result};
use crate::export::{Analysis, Overview, Table, verdict};
use crate::halt::Halt;
use crate::run::{Event, Options};
use crate::store::RunData;

/// A table for the terminal shows the best of more rows than this.
const MAX_PRINTED_ROWS: usize = 100;

#[derive(Clone)]
pub(super) struct Session {
    halt: Halt,
    /// Until the first game there is nothing to save and no bot to stop, so a signal ends the process.
    is_idle: Arc<AtomicBool>,
    bar: ProgressBar,
    quiet: bool,
    threads: Option<usize>,
}

impl Session {
    pub fn new(work: &Work) -> Result<Self> {
        let (halt, is_idle) = (Halt::default(), Arc::new(AtomicBool::new(true)));
        // Under nohup there is no terminal, and a hang-up must stay ignored.
        let hang_up = std::io::stderr().is_terminal().then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
            flag::register_conditional_shutdown(signal, 130, Arc::clone(&is_idle))
                .and_then(|_| flag::register(signal, halt.flag()))
                .map_err(|cause| Error::failure(format!("cannot listen for Ctrl-C: {cause}")))?;
        }
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} games, {eta} left");
        let bar = if work.quiet { ProgressBar::hidden() } else { ProgressBar::no_length() };
        Ok(Self {
            halt,
            is_idle,
            bar: bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            quiet: work.quiet,
            threads: work.threads,
        })
    }

    /// From now on a signal asks the work to stop, and waits for it.
    pub fn get_busy(&self) {
        self.is_idle.store(false, Ordering::SeqCst);
    }

    pub fn has_begun(&self) -> bool {
        !self.is_idle.load(Ordering::SeqCst)
    }

    pub fn note(&self, note: &str) {
        if !self.quiet {
            terminal::remark(note);
        }
    }

    fn hear(&self, event: Event) {
        match event {
            Event::Warning(warning) => {
                self.clear();
                terminal::remark(&format!("warning: {warning}"));
            }
            Event::Note(note) => self.note(note),
            Event::Progress { played, total } => {
                let is_first = !self.has_begun();
                self.get_busy();
                self.bar.set_length(total);
                self.bar.set_position(played);
                if is_first {
                    // Games from before a resume say nothing of the speed.
                    self.bar.reset_eta();
                }
            }
            Event::Reporting => {
                self.bar.set_style(
                    ProgressStyle::with_template("writing the report")
                        .unwrap_or_else(|_| ProgressStyle::default_spinner()),
                );
                self.bar.force_draw();
            }
        }
    }

    pub fn clear(&self) {
        if self.has_begun() {
            self.bar.finish_and_clear();
        }
    }

    pub fn options(&self, patience: Option<&Patience>) -> Options {
        let listener = self.clone();
        let mut options = Options::default().halt(&self.halt).on_event(move |event| listener.hear(event));
        (options.threads, options.command) = (self.threads, Some(reproducing_command()));
        patience.iter().fold(options, |options, patience| options.move_timeout(patience.move_timeout))
    }

    pub fn print_results(&self, stored: &RunData, format: Format) -> Result<()> {
        let analysis = Analysis::new(stored);
        let most = if format == Format::Table { MAX_PRINTED_ROWS } else { usize::MAX };
        let aside = |sentence: &str| {
            if sentence.starts_with("PARTIAL") { terminal::remark(sentence) } else { self.note(sentence) }
        };
        terminal::summary(
            format,
            || Table::Summary.frame(&analysis),
            || Overview::new(&analysis, most),
            &verdict(&analysis),
            aside,
        )
    }
}

pub(super) fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./:=+@,".contains(c));
    if is_plain { word.into() } else { shlex::try_quote(word).map_or_else(|_| word.into(), Into::into) }
}

fn typed_words() -> impl Iterator<Item = String> {
    std::env::args_os().map(|word| word.to_string_lossy().into())
}

/// This command without the flags that only say where and how fast it works.
fn reproducing_command() -> String {
    let mut words = typed_words();
    let mut kept = vec![words.next().unwrap_or_default().rsplit('/').next().map(quoted).unwrap_or_default()];
    while let Some(word) = words.next() {
        match word.split('=').next() {
            Some("--out" | "--shard" | "--threads" | "--format") if !word.contains('=') => drop(words.next()),
            Some("--out" | "--shard" | "--threads" | "--format" | "--resume" | "--quiet" | "-q") => {}
            _ => kept.push(quoted(&word)),
        }
    }
    kept.join(" ")
}

pub(super) fn resuming_command() -> String {
    let mut words: Vec<String> = typed_words().filter(|word| word != "--resume").map(|word| quoted(&word)).collect();
    words.insert(words.iter().position(|word| word == "--").unwrap_or(words.len()), "--resume".into());
    words.join(" ")
}
