//! Playing one round on all threads.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::thread::ScopedJoinHandle;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use rayon::prelude::{IntoParallelRefIterator, ParallelIterator};

use super::queue::{Job, Queue};
use super::{Round, Workload};
use crate::error::{Error, Result};
use crate::halt::Halt;
use crate::simulate::Simulator;
use crate::strategy::RuntimeOptions;
use crate::sync::lock;

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(50);

/// The threads that play games, and the options that they play under.
pub(crate) struct Workers {
    pub pool: ThreadPool,
    pub runtime: RuntimeOptions,
}

impl Workers {
    /// Does `work` on each of `items`, on all threads. Another thread waits for them, as in [`Self::play`].
    pub fn map<T: Sync, U: Send>(&self, items: &[T], work: impl Fn(&T) -> Result<U> + Sync) -> Result<Vec<U>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        std::thread::scope(|scope| {
            let on_pool = || self.pool.install(|| items.par_iter().map(&work).collect());
            let waiter = std::thread::Builder::new().spawn_scoped(scope, on_pool).map_err(cannot_start_thread)?;
            waiter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Plays what `workload` lacks of `round`. This thread waits, and calls `heartbeat`. The first error stops all.
    pub(super) fn play(
        &self,
        workload: &Workload,
        round: &Round,
        heartbeat: &mut dyn FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let queue = Mutex::new(Queue::new(workload.backlogs(round), self.pool.current_num_threads()));
        let state = RoundState {
            workload,
            runtime: RuntimeOptions { halt: self.runtime.halt.inner(), ..self.runtime.clone() },
            heartbeats: AtomicU64::new(0),
            games: AtomicU64::new(workload.states().map(|state| state.tally.games()).sum()),
            first_error: OnceLock::new(),
        };
        let mut beat = || {
            state.heartbeats.fetch_add(1, Ordering::Relaxed);
            let outcome = self.runtime.halt.check().and_then(|()| heartbeat(state.games.load(Ordering::Relaxed)));
            if let Err(error) = outcome {
                state.fail(error);
            }
        };

        beat();
        std::thread::scope(|scope| {
            let _guard = HaltOnPanic(&state.runtime.halt);

            // Another thread waits for the pool. If this one were a worker of the caller's own pool, it would
            // meanwhile take on the caller's other jobs, and a run inside a run inside a run overflows the stack.
            let (sender, receiver) = mpsc::channel::<()>();
            let waiter = std::thread::Builder::new().spawn_scoped(scope, || {
                // Nothing is ever sent: the channel closes when the work is done.
                let _sender = sender;
                self.pool.broadcast(|_| {
                    let _guard = HaltOnPanic(&state.runtime.halt);
                    if let Err(error) = state.play_chunks(&queue) {
                        state.fail(error);
                    }
                });
            });
            while receiver.recv_timeout(HEARTBEAT_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                beat();
            }

            match waiter.map(ScopedJoinHandle::join) {
                Ok(Ok(())) => {}
                Ok(Err(panic)) => std::panic::resume_unwind(panic),
                Err(cause) => state.fail(cannot_start_thread(cause)),
            }
        });

        match state.first_error.into_inner() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }
}

fn cannot_start_thread(cause: std::io::Error) -> Error {
    Error::failure(format!("cannot start a thread: {cause}"))
}

/// Stops the workers if the thread that holds it panics.
struct HaltOnPanic<'a>(&'a Halt);

impl Drop for HaltOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.request();
        }
    }
}

/// What the workers of one round share.
struct RoundState<'a> {
    workload: &'a Workload<'a>,
    /// It has a halt of its own, so that an error stops these workers without touching the user's halt.
    runtime: RuntimeOptions,
    /// A worker ends its chunk when this changes, so that slow games still show progress and get saved.
    heartbeats: AtomicU64,
    /// The games that the rows hold.
    games: AtomicU64,
    first_error: OnceLock<Error>,
}

impl RoundState<'_> {
    fn fail(&self, error: Error) {
        self.first_error.get_or_init(|| error);
        self.runtime.halt.request();
    }

    /// One worker's loop: it plays chunk after chunk until none is left.
    fn play_chunks(&self, queue: &Mutex<Queue>) -> Result<()> {
        let mut last_row = None;
        let mut last_simulator = None;
        while !self.runtime.halt.is_requested() {
            let Some(job) = lock(queue).take(last_row) else { break };
            let mut simulator = match last_simulator {
                Some(simulator) if last_row == Some(job.row) => simulator,
                other => Simulator::new(&self.workload.rows[job.row], &self.runtime, other),
            };

            // The halt comes before the simulator is dropped, so that its bots are killed at once.
            let ended = self.play_job(&mut simulator, &job, queue).inspect_err(|error| self.fail(error.clone()))?;
            for &row in &ended {
                lock(queue).abandon(row);
            }

            last_row = Some(job.row);
            // The other side of a row that has ended may be in the middle of a game.
            last_simulator = ended.is_empty().then_some(simulator);
        }
        Ok(())
    }

    /// Returns the rows that can take no more games.
    fn play_job(&self, simulator: &mut Simulator, job: &Job, queue: &Mutex<Queue>) -> Result<Vec<usize>> {
        let job_started = Instant::now();
        let mut units = job.units.clone();
        loop {
            let started = Instant::now();
            let heartbeats = self.heartbeats.load(Ordering::Relaxed);
            let should_pause = || self.heartbeats.load(Ordering::Relaxed) != heartbeats;
            let result = simulator.play(units.clone(), should_pause);
            let time = started.elapsed();
            units.start = result.played.end;

            // The games of a retrial are counted and saved as they end, but stay with this worker.
            let goes_on = simulator.is_in_retrial() && result.stop.is_none();
            if !goes_on {
                lock(queue).finish(job, units.start - job.units.start, job_started.elapsed());
            }
            self.games.fetch_add(result.tally.games(), Ordering::Relaxed);
            let ended = self.workload.add(job.row, result, time)?;
            if !goes_on || !ended.is_empty() {
                return Ok(ended);
            }
        }
    }
}
