//! What the answers of a user's strategy cost, and how many were illegal.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// Reading the clock would slow a strategy whose answers take less than this, so only some of them are timed.
const QUICK_ANSWER: Duration = Duration::from_micros(2);
/// It then times one answer in this many. A prime keeps in step with no pattern of a game.
const SAMPLING_STEP: u32 = 61;
/// How many answers are timed before that is decided.
const MIN_TIMED_ANSWERS: u64 = 10_000;

/// How long a strategy was waited for.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct AnswerTimes {
    pub total: Duration,
    /// The longest wait for one answer, or for one round of them.
    pub slowest: Duration,
}

impl AnswerTimes {
    pub fn of_one(wait: Duration) -> Self {
        Self { total: wait, slowest: wait }
    }

    pub fn add(&mut self, other: Self) {
        self.total += other.total;
        self.slowest = self.slowest.max(other.slowest);
    }
}

/// What an agent's answers have cost since it was last asked.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Costs {
    pub times: AnswerTimes,
    /// The answers that were asked for again.
    pub illegal: u64,
    /// The largest share of a time limit that it has used.
    pub share_of_limit: f64,
}

impl Costs {
    pub fn add(&mut self, other: Self) {
        self.times.add(other.times);
        self.illegal += other.illegal;
        self.share_of_limit = self.share_of_limit.max(other.share_of_limit);
    }
}

/// Times the answers of a strategy that runs in this process.
#[derive(Default)]
pub(crate) struct Stopwatch {
    times: AnswerTimes,
    /// The number and the time of all the answers that it has timed.
    timed: u64,
    time_of_timed: Duration,
    /// How many answers go untimed before the next that is timed, and how many of those are left.
    skipped: u32,
    left_to_skip: u32,
}

impl Stopwatch {
    #[inline(always)]
    pub fn time<T>(&mut self, answer: impl FnOnce() -> T) -> T {
        let started = (self.left_to_skip == 0).then(Instant::now);
        let result = answer();
        match started {
            Some(started) => self.add(started.elapsed()),
            None => self.left_to_skip -= 1,
        }
        result
    }

    fn add(&mut self, wait: Duration) {
        self.times.add(AnswerTimes { total: wait * (self.skipped + 1), slowest: wait });
        self.timed += 1;
        self.time_of_timed += wait;

        let is_quick = self.time_of_timed.as_nanos() < QUICK_ANSWER.as_nanos() * u128::from(self.timed);
        self.skipped = if is_quick && self.timed >= MIN_TIMED_ANSWERS { SAMPLING_STEP - 1 } else { 0 };
        self.left_to_skip = self.skipped;
    }

    pub fn take_costs(&mut self) -> Costs {
        Costs { times: std::mem::take(&mut self.times), ..Costs::default() }
    }
}
