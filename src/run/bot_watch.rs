//! Checking the bots before play, and noticing a bot that has changed.
//!
//! No list of a bot's files can be complete, so each competitor also plays a few fixed games, its *check*. Their digest
//! is stored, and they are played again at the end and on a resume.

use std::sync::Arc;
use std::time::Duration;

use super::{Event, Options};
use crate::bot::BotFiles;
use crate::error::Result;
use crate::experiment::{CheckRows, PreparedRow};
use crate::game::Side;
use crate::schedule::Workers;
use crate::simulate::{Digest, Simulator, Stop};
use crate::strategy::RuntimeOptions;

/// The check has this many games, or the fewest whole matches that hold them.
const CHECK_GAMES: u64 = 3;
/// A digest that is not the expected one is believed only if it comes this many more times.
const CONFIRMATIONS: usize = 6;
/// How often its slots are tried on later games, since it crashes in those before.
const MAX_LATER_CHECKS: usize = 5;
/// A bot that seeds itself from the clock repeats its games until the next second.
const CLOCK_TICK: Duration = Duration::from_millis(1_100);

const SHARED_STATE: &str = "it plays otherwise in several slots than in one, so its slots share some state";
const UNREPEATED: &str = "it does not repeat a game from its seed, so its slots could share state unnoticed";
const FAILED: &str = "it fails too often to show whether its slots share state";

/// What is said of a competitor that [`end`] knows to have changed.
pub(crate) const CHANGED: &str = "changed during the run: it no longer plays its first games as it did at the start";

/// What a check shows of a competitor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Habit {
    /// It plays the same games each time, and they have this digest.
    Repeats(u32),
    /// Its games do not follow from their seeds.
    Varies,
    /// It failed or timed out, or it repeats itself only at times.
    Unknown,
}

/// A competitor with a bot, as one `side` of a `row`.
pub(crate) struct Watched {
    pub row: usize,
    pub side: Side,
    pub habit: Habit,
    /// The digest that an earlier run stored for it.
    pub expected: Option<u32>,
    /// Why it cannot play at all, if it cannot.
    pub failure: Option<Stop>,
    check: PreparedRow,
}

/// Checks each of `competitors`, which are sides of `rows` with the digest that each is expected to have.
///
/// From then on `workers` start no process of a bot if its `files` have changed.
pub(crate) fn begin(
    mut files: BotFiles,
    rows: &[PreparedRow],
    competitors: impl IntoIterator<Item = (usize, Side, Option<u32>)>,
    workers: &mut Workers,
    options: &Options,
) -> Result<Vec<Watched>> {
    let competitors = Vec::from_iter(competitors);
    if files.is_empty() && competitors.is_empty() {
        return Ok(Vec::new());
    }
    let mut check_rows = CheckRows::new()?;
    let mut checks = Vec::new();
    for (row, side, expected) in competitors {
        checks.push((row, side, check_rows.for_side(&rows[row], side)?, expected));
    }

    options.emit(Event::Checking);
    let watch = |&(row, side, ref check, expected): &(usize, Side, PreparedRow, Option<u32>)| {
        let (habit, failure) = match habit(check, expected, &workers.runtime) {
            Ok(habit) => (habit, None),
            Err(Stop::Fatal(error)) => return Err(error),
            Err(stop) => (Habit::Unknown, Some(stop)),
        };
        Ok(Watched { row, side, habit, expected, failure, check: check.clone() })
    };
    let watched = workers.map(&checks, watch)?;

    // A file that a bot has written during its check, such as a log, is no part of it.
    for files in files.values_mut() {
        files.retain(|file| !file.is_touched());
    }
    workers.runtime.bots.watched_files = Arc::new(files);
    Ok(watched)
}

/// Checks again those of `watched` that repeat their games, and returns each that no longer plays as it did, with its
/// new habit. It is known to have changed only if that is [`Habit::Repeats`].
pub(crate) fn end<'a>(watched: &[&'a Watched], workers: &Workers) -> Result<Vec<(&'a Watched, Habit)>> {
    let habits = workers.map(watched, |watched| {
        let Habit::Repeats(digest) = watched.habit else { return Ok(watched.habit) };
        // All its slots at once take a slow bot the time of one game.
        let slots = watched.check.pace.safe_slots();
        let mut simulator = Simulator::new(&watched.check, &workers.runtime, None);
        if slots > 1 && simulator.digest(&units(&watched.check), slots).is_ok_and(|again| again.hash == Some(digest)) {
            return Ok(watched.habit);
        }
        drop(simulator);
        match habit(&watched.check, Some(digest), &workers.runtime) {
            Ok(habit) => Ok(habit),
            Err(Stop::Fatal(error)) => Err(error),
            // It cannot start if a file has changed since its last process started. That has changed no game.
            Err(_) => Ok(watched.habit),
        }
    })?;
    Ok(watched.iter().copied().zip(habits).filter(|(watched, habit)| watched.habit != *habit).collect())
}

fn units(check: &PreparedRow) -> Vec<u64> {
    (0..CHECK_GAMES.div_ceil(check.games_per_unit)).collect()
}

/// Holds a bot to one slot, unless a new process plays the same games in slots as the `first` simulator does alone. Slots
/// that share state would give wrong results with no sign of it.
///
/// Returns whether that has repeated the games of `check`, which came to `alone`.
fn repeats_in_slots(
    check: &PreparedRow,
    mut first: Simulator,
    mut alone: Digest,
    runtime: &RuntimeOptions,
) -> Result<bool, Stop> {
    if first.max_slots()? == 1 {
        return Ok(false);
    }
    let mut units = units(check);
    for _ in 0..MAX_LATER_CHECKS {
        if alone.has_crash {
            units = units.iter().map(|unit| unit + units.len() as u64).collect();
            alone = first.digest(&units, 1)?;
        }
    }
    if alone.has_crash {
        first.doubt_slots(FAILED);
        return Ok(false);
    }
    drop(first);

    let slots = check.pace.safe_slots().max(2);
    let mut simulator = Simulator::new(check, runtime, None);
    let reason = match simulator.digest(&units, slots) {
        Ok(together) if together == alone => return Ok(units[0] == 0),
        Ok(together) if together.has_forfeit && !alone.has_forfeit => SHARED_STATE.into(),
        Ok(_) if Simulator::new(check, runtime, None).digest(&units, 1)? == alone => SHARED_STATE.into(),
        Ok(_) => UNREPEATED.into(),
        Err(Stop::InGroup(failure)) => failure.only_in_group(slots.min(units.len())),
        Err(stop) => return Err(stop),
    };
    simulator.doubt_slots(&reason);
    Ok(false)
}

fn habit(check: &PreparedRow, expected: Option<u32>, runtime: &RuntimeOptions) -> Result<Habit, Stop> {
    let forwards = units(check);
    // The other order shows up a bot that seeds itself only once. So do slots.
    let backwards: Vec<u64> = forwards.iter().rev().copied().collect();
    let play = |units: &[u64]| Ok::<_, Stop>(Simulator::new(check, runtime, None).digest(units, 1)?.hash);

    let mut simulator = Simulator::new(check, runtime, None);
    let alone = simulator.digest(&forwards, 1)?;
    let mut repeats = repeats_in_slots(check, simulator, alone, runtime)?;
    let Some(digest) = alone.hash else { return Ok(Habit::Unknown) };
    if Some(digest) == expected {
        return Ok(Habit::Repeats(digest));
    }
    if !repeats {
        let Some(second_digest) = play(&backwards)? else { return Ok(Habit::Unknown) };
        repeats = second_digest == digest;
    }

    if expected.is_some() {
        std::thread::sleep(CLOCK_TICK);
        for _ in 0..CONFIRMATIONS {
            let again = play(&forwards)?;
            if again == expected || (repeats && again != Some(digest)) {
                return Ok(Habit::Unknown);
            }
        }
    }
    Ok(if repeats { Habit::Repeats(digest) } else { Habit::Varies })
}
