//! How a run goes about its work. None of it changes the results.

use std::fmt;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::bot::{BotOptions, Entries, Limits, LogFolder, Program, SandboxLimits, SlotLimits, WHAT_IS_AN_ENTRY};
use crate::error::{Error, Result};
use crate::experiment::{BotFolder, Experiment};
use crate::halt::Halt;
use crate::kernel::Backend;
use crate::random::Seed;
use crate::schedule::Workers;
use crate::store::Shard;
use crate::strategy::RuntimeOptions;
use crate::words::count_of;

const MAX_THREADS: usize = 1024;
/// A bot can try all seeds up to this one in a few minutes, and compare them with the seeds of its games.
const MAX_GUESSABLE_SEED: u64 = 1 << 36;

/// Where and how [`run`](crate::run()), [`tune`](crate::tune) and [`exploit`](crate::exploit) work.
///
/// By default they use every core, and write and print nothing.
///
/// ```
/// use seatrial::{Catalogue, Experiment, Options};
///
/// let folder = tempfile::tempdir()?;
/// let options = Options::default().threads(2).out(folder.path());
/// let experiment = Experiment::compare(&["parity"], &Catalogue::default())?;
///
/// seatrial::run(&experiment.clone().games(100), &options)?;
/// assert!(folder.path().join("index.html").exists());
///
/// // Only the second hundred games are played now.
/// seatrial::run(&experiment.games(200), &options.resume())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Options {
    pub(crate) threads: Option<usize>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) resume: bool,
    pub(crate) shard: Option<Shard>,
    /// The command that reproduces the run.
    pub(crate) command: Option<String>,
    pub(crate) halt: Halt,
    pub(crate) keeps_partial: bool,
    pub(crate) limits: Limits,
    pub(crate) bot_log: Option<PathBuf>,
    pub(crate) listener: Arc<dyn Fn(Event) + Send + Sync>,
}

/// Something that a user would want to hear of while work goes on.
///
/// ```
/// use seatrial::{Catalogue, Event, Experiment, Options};
///
/// let options = Options::default().on_event(|event| match event {
///     Event::Warning(warning) => eprintln!("warning: {warning}"),
///     Event::Progress { played, total, .. } => assert!(played <= total),
///     _ => {}
/// });
/// seatrial::run(&Experiment::compare(&["parity"], &Catalogue::default())?.games(100), &options)?;
/// # Ok::<(), seatrial::Error>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something is probably not as the user meant it.
    Warning(&'a str),
    /// Something was done, such as moving an earlier run aside.
    Note(&'a str),
    /// The bots are being started and checked, before the first game.
    Checking,
    /// Sent several times a second.
    #[non_exhaustive]
    Progress {
        /// The games that are finished, with those of a run that was resumed.
        played: u64,
        /// The most games that there will be.
        total: u64,
        /// A guess at the games that there will be. It is `total` unless the rows race or have a precision.
        expected: u64,
    },
    /// The games are over, and the report is being written.
    Reporting,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: None,
            out: None,
            resume: false,
            shard: None,
            command: None,
            halt: Halt::default(),
            keeps_partial: false,
            limits: Limits::default(),
            bot_log: None,
            listener: Arc::new(|_| {}),
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options").field("threads", &self.threads).field("out", &self.out).finish_non_exhaustive()
    }
}

impl Options {
    /// Works on this many threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Writes the report into `folder`. An earlier run there moves aside.
    #[must_use]
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    /// Continues or extends the run in the folder of [`Self::out`].
    #[must_use]
    pub fn resume(self) -> Self {
        Self { resume: true, ..self }
    }

    /// Gives an outside bot this long for each answer, instead of 5 seconds.
    #[must_use]
    pub fn move_timeout(self, move_timeout: Duration) -> Self {
        Self { limits: Limits { move_timeout, ..self.limits }, ..self }
    }

    /// Gives an outside bot this long for all its answers in one game. By default there is no such limit.
    #[must_use]
    pub fn game_timeout(self, game_timeout: Duration) -> Self {
        Self { limits: Limits { game_timeout: Some(game_timeout), ..self.limits }, ..self }
    }

    /// Gives an outside bot this long to answer `ready`, instead of 30 seconds.
    #[must_use]
    pub fn start_timeout(self, start_timeout: Duration) -> Self {
        Self { limits: Limits { start_timeout: Some(start_timeout), ..self.limits }, ..self }
    }

    /// Runs the entries of [`Experiment::bots_from`] with your own rights. Without this, a run with such entries is
    /// refused where they cannot have a sandbox, as on macOS.
    #[must_use]
    pub fn no_sandbox(self) -> Self {
        Self { limits: Limits { sandbox: None, ..self.limits }, ..self }
    }

    /// Lets each process in the sandbox take this many `bytes`, instead of 2 GiB.
    #[must_use]
    pub fn memory_limit(self, bytes: u64) -> Self {
        let sandbox = self.limits.sandbox.and(Some(SandboxLimits { memory: bytes }));
        Self { limits: Limits { sandbox, ..self.limits }, ..self }
    }

    /// Writes the lines that each outside bot is sent and answers, and its standard error, into `folder`.
    #[must_use]
    pub fn bot_log(self, folder: impl Into<PathBuf>) -> Self {
        Self { bot_log: Some(folder.into()), ..self }
    }

    /// Stops the work when `halt` is requested.
    #[must_use]
    pub fn halt(self, halt: &Halt) -> Self {
        Self { halt: halt.clone(), ..self }
    }

    /// Has a run that is halted during its games return the [partial](crate::Results::is_partial) results, and no error.
    #[must_use]
    pub fn keep_partial(self) -> Self {
        Self { keeps_partial: true, ..self }
    }

    /// Tells `listener` of progress and warnings.
    #[must_use]
    pub fn on_event(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    pub(crate) fn emit(&self, event: Event) {
        (self.listener)(event);
    }

    pub(crate) fn warn<'a>(&self, warnings: impl IntoIterator<Item = &'a String>) {
        for warning in warnings {
            self.emit(Event::Warning(warning));
        }
    }

    /// Says which programs were found in the folders of `experiment`, and what was left out.
    pub(crate) fn announce_bot_folders(&self, experiment: &Experiment) {
        for BotFolder { path, names, skipped } in &experiment.bot_folders {
            let folder = path.display();
            let programs = count_of(names.len() as u64, "program");
            let names = names.join(", ");
            self.emit(Event::Note(&format!("{programs} in {folder} will run {}: {names}", self.rights_of_entries())));
            if !skipped.is_empty() {
                let skipped = skipped.join(", ");
                self.emit(Event::Warning(&format!("skipped in {folder}: {skipped} ({WHAT_IS_AN_ENTRY})")));
            }
        }
    }

    pub(crate) fn rights_of_entries(&self) -> &'static str {
        if self.limits.sandbox.is_some() { "in a sandbox" } else { "with your rights and no sandbox" }
    }

    /// Tells the organiser the `seed` that a contest is played with.
    pub(crate) fn announce_seed(&self, experiment: &Experiment, seed: Seed) {
        if !experiment.is_contest() {
            return;
        }
        self.emit(Event::Note(&match seed.0 {
            seed @ ..=MAX_GUESSABLE_SEED => {
                format!(
                    "the seed {seed} can be guessed, so an entrant could rehearse these games; a new run with no seed draws a secret one"
                )
            }
            seed => format!("the secret seed is {seed}; no page or chart shows it"),
        }));
    }

    pub(crate) fn workers(&self, bots: &[Program]) -> Result<Workers> {
        Ok(Workers { pool: self.pool()?, runtime: self.runtime(bots)? })
    }

    /// What it takes to play with these outside `bots`. The entries among them are copied now.
    pub(crate) fn runtime(&self, bots: &[Program]) -> Result<RuntimeOptions> {
        let private: Vec<&Path> = self.out.iter().chain(&self.bot_log).map(PathBuf::as_path).collect();
        let entries = Entries::prepare(bots, self.limits, &private)?.map(Arc::new);
        let listener = Arc::clone(&self.listener);
        let warn = move |warning: &str| listener(Event::Warning(warning));
        let slot_limits = Arc::new(SlotLimits::new(warn.clone()));
        let log = self.bot_log.as_ref().map(|folder| Arc::new(LogFolder::new(folder, warn)));
        let bots = BotOptions { limits: self.limits, log, entries, slot_limits, ..BotOptions::default() };
        Ok(RuntimeOptions { backend: Backend::from_environment()?, bots, halt: self.halt.clone() })
    }

    pub(super) fn thread_count(&self) -> Result<usize> {
        match self.threads {
            Some(threads @ 1..=MAX_THREADS) => Ok(threads),
            Some(threads) => {
                Err(Error::input(format!("cannot work on {threads} threads")).help(format!("give 1 to {MAX_THREADS}")))
            }
            None => Ok(std::thread::available_parallelism().map_or(1, NonZero::get)),
        }
    }

    pub(crate) fn pool(&self) -> Result<ThreadPool> {
        let builder = ThreadPoolBuilder::new().num_threads(self.thread_count()?);
        builder.build().map_err(|cause| {
            Error::failure(format!("cannot start threads: {cause}")).help("ask for fewer with --threads")
        })
    }
}
