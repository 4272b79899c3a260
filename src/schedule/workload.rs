//! The rows that are being played, and all that is known of them so far.

use std::ops::{Deref, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use itertools::Itertools;

use super::queue::Backlog;
use super::{Round, Schedule, Workers};
use crate::agent::Forfeit;
use crate::error::{Error, Result};
use crate::experiment::{Design, PreparedRow};
use crate::game::Side;
use crate::simulate::{ChunkResult, ForfeitedGame, MAX_FORFEIT_STREAK, Stop};
use crate::store::{Disqualification, Disqualifications, Journal, RowState, Waits};
use crate::sync::lock;

#[derive(Default)]
pub(crate) struct RowProgress {
    pub state: RowState,
    /// The last game of the streak of forfeits that ended this row, if one did.
    pub streak: Option<ForfeitedGame>,
    /// Whether one of its sides is disqualified.
    pub is_disqualified: bool,
}

impl RowProgress {
    /// The parts of `units` that are still to be played. A row that has ended has none.
    pub fn missing(&self, units: Range<u64>) -> Vec<Range<u64>> {
        if self.streak.is_some() || self.is_disqualified { Vec::new() } else { self.state.tally.done.missing(units) }
    }
}

/// What happens when a side forfeits [`MAX_FORFEIT_STREAK`] consecutive games, or cannot start.
#[derive(Clone, Copy)]
pub(crate) enum OnFailure<'a> {
    /// All its rows in this design end, and the others go on.
    Disqualify(&'a Design),
    /// A streak ends that row alone, and a bot that cannot start ends all work.
    EndRow,
}

/// How far the work has got, in games.
#[derive(Clone, Copy)]
pub(crate) struct GameCounts {
    pub played: u64,
    /// The schedule's guess at the games in the end, if it makes one.
    pub expected: Option<u64>,
}

pub(crate) struct Workload<'a> {
    pub(super) rows: &'a [PreparedRow],
    progress: Vec<Mutex<RowProgress>>,
    /// Takes the games that are recorded shot by shot.
    pub(super) journal: &'a Journal,
    on_failure: OnFailure<'a>,
    disqualified: Mutex<Disqualifications>,
}

impl<'a> Workload<'a> {
    /// `states` has what each of `rows` has played before.
    pub fn new(
        rows: &'a [PreparedRow],
        states: Vec<RowState>,
        journal: &'a Journal,
        on_failure: OnFailure<'a>,
    ) -> Self {
        let progress =
            states.into_iter().map(|state| Mutex::new(RowProgress { state, ..RowProgress::default() })).collect();
        Self { rows, progress, journal, on_failure, disqualified: Mutex::default() }
    }

    /// Plays every round that `schedule` asks for.
    ///
    /// Meanwhile `heartbeat` is called on this thread, several times a second. An error from it ends the work.
    pub fn play(
        &self,
        schedule: &mut dyn Schedule,
        workers: &Workers,
        mut heartbeat: impl FnMut(GameCounts) -> Result<()>,
    ) -> Result<()> {
        while let Some(round) = self.next_round(schedule)? {
            self.prepare(&round);
            let expected = round.expected_units.map(|units| units.saturating_mul(self.rows[0].games_per_unit));
            workers.play(self, &round, &mut |played| heartbeat(GameCounts { played, expected }))?;
        }
        Ok(())
    }

    /// The competitors that have been disqualified so far.
    pub fn disqualified(&self) -> Disqualifications {
        lock(&self.disqualified).clone()
    }

    /// Keeps the subtotals that `round` asks for, and restarts the rows that it names.
    fn prepare(&self, round: &Round) {
        if round.keeps_subtotals {
            for (row, units) in round.units.iter().enumerate() {
                let mut progress = lock(&self.progress[row]);
                if !progress.is_disqualified && !progress.state.has_exactly(units.end) {
                    progress.state.keep_subtotal(&self.rows[row].rules);
                }
            }
        }
        for &row in &round.restarts {
            lock(&self.progress[row]).state.restart();
        }
    }

    fn next_round(&self, schedule: &mut dyn Schedule) -> Result<Option<Round>> {
        let guards: Vec<_> = self.progress.iter().map(lock).collect();
        let rows: Vec<&RowProgress> = guards.iter().map(Deref::deref).collect();
        schedule.next_round(&rows)
    }

    /// Each row's state. A row is locked only while it is looked at, so play goes on meanwhile.
    pub fn states(&self) -> impl Iterator<Item = impl Deref<Target = RowState>> {
        self.progress.iter().map(|progress| StateGuard(lock(progress)))
    }

    pub fn into_progress(self) -> Vec<RowProgress> {
        self.progress
            .into_iter()
            .map(|progress| progress.into_inner().unwrap_or_else(PoisonError::into_inner))
            .collect()
    }

    /// For each row, the parts of `round` that are still to be played.
    pub(super) fn backlogs(&self, round: &Round) -> Vec<Backlog> {
        let backlog = |(row, units): (usize, &Range<u64>)| {
            let progress = lock(&self.progress[row]);
            Backlog::new(&self.rows[row], progress.state.tally.done.count(), progress.missing(units.clone()))
        };
        round.units.iter().enumerate().map(backlog).collect()
    }

    /// Adds a `chunk` of games of `row`, which took `time` to play. Returns the rows that can take no more games.
    pub(super) fn add(&self, row: usize, mut chunk: ChunkResult, time: Duration) -> Result<Vec<usize>> {
        let first_game = chunk.played.start * self.rows[row].games_per_unit;
        let block = match chunk.recorded {
            0 => None,
            games => Some(self.journal.append(first_game, games, &chunk.records)?),
        };

        let mut progress = lock(&self.progress[row]);
        if progress.is_disqualified {
            return Ok(vec![row]);
        }
        // A streak can span the chunks of several workers, and then shows only here.
        let stop =
            chunk.stop.take().or_else(|| progress.state.tally.streak_with(&chunk.tally.forfeits).map(Stop::Streak));

        // A resumed run must meet the same streak again unless the bot is mended, so its end is not kept.
        let disqualifies = matches!((&stop, self.on_failure), (Some(Stop::Streak(_)), OnFailure::Disqualify(_)));
        if !disqualifies {
            if let Some(block) = block {
                progress.state.add_block(block);
            }
            progress.state.time += time.saturating_sub(chunk.time_on_luck);
            progress.state.waits.add(Waits { games: chunk.tally.games(), times: chunk.answer_times });
            progress.state.tally.merge(chunk.tally);
        }
        drop(progress);

        match stop {
            None => Ok(Vec::new()),
            Some(stop @ (Stop::Streak(ForfeitedGame { side, .. }) | Stop::CannotStart(side, _))) => {
                self.stop(row, side, stop)
            }
            Some(stop) => Err(stop.into()),
        }
    }

    /// Acts on a `stop` that this `side` of `row` has caused. Returns the rows that end.
    pub fn stop(&self, row: usize, side: Side, stop: Stop) -> Result<Vec<usize>> {
        let (design, reason, evidence) = match (self.on_failure, stop) {
            (OnFailure::Disqualify(design), Stop::Streak(ForfeitedGame { forfeit, .. })) => {
                let last = format!("the last ({}): {}", forfeit.reason.name(), forfeit.summary());
                (design, format!("forfeited {MAX_FORFEIT_STREAK} games in a row; {last}"), forfeit.evidence())
            }
            (OnFailure::Disqualify(design), Stop::CannotStart(_, failure)) => {
                (design, failure.reason, failure.evidence)
            }
            (OnFailure::EndRow, Stop::Streak(last_game)) => {
                lock(&self.progress[row]).streak.get_or_insert(last_game);
                return Ok(vec![row]);
            }
            (_, stop) => return Err(stop.into()),
        };

        Ok(self.disqualify(design, Disqualification { row, side, reason, evidence, has_mixed_games: false }))
    }

    /// Ends all the rows of a competitor of `design`, and returns them.
    pub fn disqualify(&self, design: &Design, entry: Disqualification) -> Vec<usize> {
        let mut disqualified = lock(&self.disqualified);
        disqualified.add(design, entry);
        let ended: Vec<usize> = disqualified.by_row(design).into_iter().positions(|has_ended| has_ended).collect();
        drop(disqualified);
        for &row in &ended {
            lock(&self.progress[row]).is_disqualified = true;
        }
        ended
    }
}

struct StateGuard<'a>(MutexGuard<'a, RowProgress>);

impl Deref for StateGuard<'_> {
    type Target = RowState;

    fn deref(&self) -> &RowState {
        &self.0.state
    }
}

/// The error for a streak of forfeits by the side with this `label`. `forfeit` is the last of them.
pub(crate) fn streak_error(label: &str, forfeit: &Forfeit) -> Error {
    Error::failure(format!("`{label}` forfeited {MAX_FORFEIT_STREAK} games in a row, so the search stops"))
        .help(format!("the last ({}): {}", forfeit.reason.name(), forfeit.detail))
        .more_help("`seatrial bot check COMMAND` tests an outside bot step by step")
}
