//! Playing rows on all threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::ThreadPool;

use super::queue::Queue;
use crate::error::{Error, Result};
use crate::experiment::PreparedRow;
use crate::halt::Halt;
use crate::simulate::{ChunkResult, ForfeitedGame, Simulator, Stop};
use crate::store::{Journal, RowState};
use crate::strategy::RuntimeOptions;

const HEARTBEAT: Duration = Duration::from_millis(50);

/// A panic in one worker is passed on when all have ended, so the others need not mind it.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Rows, and all that is known of them so far.
pub(crate) struct Workload<'a> {
    pub rows: &'a [PreparedRow],
    pub states: &'a [Mutex<RowState>],
    pub journal: &'a Journal,
    /// Hears of a streak of forfeits in a row. An error ends the work; otherwise only that row ends.
    pub on_streak: &'a (dyn Fn(usize, &ForfeitedGame) -> Result<()> + Sync),
}

struct Shift<'a> {
    campaign: &'a Workload<'a>,
    queue: Mutex<Queue>,
    /// Its halt stops these workers only.
    conditions: RuntimeOptions,
    /// Workers hand in what they have when this changes, so that slow games are not held back.
    beat: AtomicU64,
    games: AtomicU64,
    failure: OnceLock<Error>,
}

/// Stops the other workers if this one panics.
struct Alarm<'a>(&'a Halt);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.request();
        }
    }
}

impl Workload<'_> {
    /// Plays what is missing of the `wanted` units of each row. Meanwhile `heartbeat` is called on
    /// this thread with the games that the rows hold.
    pub fn play(
        &self,
        pool: &ThreadPool,
        conditions: &RuntimeOptions,
        wanted: impl Fn(usize) -> Range<u64>,
        mut heartbeat: impl FnMut(u64) -> Result<()>,
    ) -> Result<()> {
        let missing =
            self.states.iter().enumerate().map(|(row, ledger)| locked(ledger).tally.done.missing(wanted(row)));
        let shift = Shift {
            campaign: self,
            queue: Mutex::new(Queue::new(missing)),
            conditions: RuntimeOptions { halt: Halt::default(), ..conditions.clone() },
            beat: AtomicU64::new(0),
            games: AtomicU64::new(self.states.iter().map(|ledger| locked(ledger).tally.games()).sum()),
            failure: OnceLock::new(),
        };
        let mut beat = || {
            shift.beat.fetch_add(1, Ordering::Relaxed);
            let outcome = if conditions.halt.is_requested() {
                Err(Error::interrupted())
            } else {
                heartbeat(shift.games.load(Ordering::Relaxed))
            };
            outcome.unwrap_or_else(|error| shift.fail(error));
        };
        beat();
        pool.in_place_scope(|scope| {
            let _alarm = Alarm(&shift.conditions.halt);
            let (working, all_done) = mpsc::channel::<()>();
            for working in std::iter::repeat_n(working, pool.current_num_threads()) {
                let shift = &shift;
                scope.spawn(move |_| {
                    let _while_working = (working, Alarm(&shift.conditions.halt));
                    shift.work();
                });
            }
            while all_done.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                beat();
            }
        });
        shift.failure.into_inner().map_or(Ok(()), Err)
    }
}

impl Shift<'_> {
    fn fail(&self, error: Error) {
        self.failure.get_or_init(|| error);
        self.conditions.halt.request();
    }

    fn work(&self) {
        let mut current: Option<(usize, Simulator)> = None;
        while !self.conditions.halt.is_requested() {
            let Some((row, units)) = locked(&self.queue).take(current.as_ref().map(|current| current.0)) else { break };
            let mut simulator = match current {
                Some((same, simulator)) if same == row => simulator,
                earlier => Simulator::new(&self.campaign.rows[row], &self.conditions, earlier.map(|earlier| earlier.1)),
            };
            let (started, beat) = (Instant::now(), self.beat.load(Ordering::Relaxed));
            let harvest = simulator.play(units.clone(), || self.beat.load(Ordering::Relaxed) != beat);
            let (played, time) = (harvest.played.clone(), started.elapsed());
            locked(&self.queue).report(row, played.end - played.start, time, played.end..units.end);
            current = Some((row, simulator));
            self.hand_in(row, harvest, time).unwrap_or_else(|error| self.fail(error));
        }
    }

    fn hand_in(&self, row: usize, harvest: ChunkResult, time: Duration) -> Result<()> {
        let Workload { rows, states, journal, on_streak } = self.campaign;
        let first = harvest.played.start * rows[row].games_per_unit();
        let block =
            (harvest.recorded > 0).then(|| journal.append(first, harvest.recorded, &harvest.records)).transpose()?;
        self.games.fetch_add(harvest.tally.games(), Ordering::Relaxed);
        let mut ledger = locked(&states[row]);
        block.into_iter().for_each(|block| ledger.add_block(block));
        ledger.time += time;
        let streak = ledger.tally.merge(harvest.tally);
        drop(ledger);
        match harvest.stop.or(streak.map(Stop::Streak)) {
            Some(Stop::Fatal(error)) => Err(error),
            Some(Stop::Streak(last)) => on_streak(row, &last).map(|()| locked(&self.queue).abandon(row)),
            None => Ok(()),
        }
    }
}
