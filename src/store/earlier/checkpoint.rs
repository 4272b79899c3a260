//! A row of checkpoint.bin in the postcard encoding, which stores fields in order and without names. So the order and
//! the types of the fields here must never change.

use std::ops::Range;
use std::time::Duration;

use serde::Deserialize;

use crate::agent::{Forfeit, ForfeitReason};
use crate::game::Side;
use crate::simulate::{
    AdjustedTally, Batches, CellCounts, Extreme, Extremes, ForfeitedGame, MatchCounts, PhaseCounts, PhaseTally, Ranges,
    ShipTimes, ShotCounts, ShotNumbers, ShotTally, Tally, Wins, take,
};
use crate::store::{Block, RowState, Waits};

/// Format 2 has no luck for the games before this one.
const FIRST_MEASURED_GAME: u64 = 256;

/// A row of format 1, with which one of format 2 starts.
#[derive(Deserialize)]
struct StoredRow {
    done: Vec<Range<u64>>,
    game_lengths: Vec<u64>,
    batches: (Vec<u64>, Vec<u64>),
    wins_by_game: Vec<u64>,
    squared_wins: u64,
    won: u64,
    lost: u64,
    sides: Vec<Shots>,
    /// The best game and the worst.
    extremes: Option<[(i32, u64); 2]>,
    /// Sides and reasons go by their places in their enums. Both formats store a resignation as nonsense here.
    forfeits: Vec<(u64, Side, ForfeitReason, String)>,
    fallback_layouts: u64,
    blocks: Vec<(u64, u64, u64, u64, u32)>,
    time: Duration,
}

/// What follows in format 2.
#[derive(Default, Deserialize)]
struct Added {
    adjusted: Option<Adjusted>,
    subtotals: Vec<Subtotal>,
    phases: Vec<Phases>,
    moving_first: Option<[u64; 2]>,
    /// The numbers of the forfeited games that were resigned, in order.
    resigned: Vec<u64>,
}

#[derive(Deserialize)]
struct Shots(Vec<[u64; 4]>, Vec<[u64; 3]>);

#[derive(Deserialize)]
struct Phases(Vec<[u64; 6]>, Vec<[u64; 5]>);

#[derive(Deserialize)]
struct Subtotal {
    units: u64,
    game_lengths: Vec<u64>,
    batches: (Vec<u64>, Vec<u64>),
    squared_wins: u64,
    adjusted: Option<Adjusted>,
}

#[derive(Deserialize)]
struct Adjusted {
    batches: (Vec<i64>, Vec<u64>),
    /// Their coefficients are for other features, so a resume fits new ones.
    _fits: Vec<(u64, Option<f32>, Vec<[f32; 4]>)>,
    may_blunder: bool,
}

/// Decodes the row at the start of `bytes`, which have format `version`, and advances `bytes` past it.
///
/// `has_bot` says which of its sides have an outside bot.
pub(in crate::store) fn decode_row(bytes: &mut &[u8], version: u32, has_bot: [bool; 2]) -> postcard::Result<RowState> {
    let row: StoredRow = take(bytes)?;
    let added: Added = if version == 1 { Added::default() } else { take(bytes)? };

    let mut may_blunder = has_bot;
    may_blunder[Side::Player as usize] |= added.adjusted.as_ref().is_some_and(|adjusted| adjusted.may_blunder);

    let forfeit = |(number, side, reason, detail): (_, _, _, String)| {
        let reason = if added.resigned.binary_search(&number).is_ok() { ForfeitReason::Resign } else { reason };
        ForfeitedGame { number, side, forfeit: Forfeit::new(reason, detail) }
    };
    let extreme = |(merit, number)| Extreme { merit, number };
    let done = Ranges::of(row.done);
    let tally = Tally {
        adjusted: added.adjusted.map(|stored| adjusted(stored, &done)),
        done,
        game_lengths: row.game_lengths,
        batches: batches(row.batches),
        matches: MatchCounts {
            wins_by_game: row.wins_by_game,
            squared_wins: row.squared_wins,
            won: row.won,
            lost: row.lost,
            moving_first: added.moving_first.map(|[games, wins]| Wins { games, wins }),
        },
        sides: convert(row.sides, shots),
        phases: convert(added.phases, phases),
        extremes: row.extremes.map(|[best, worst]| Extremes { best: extreme(best), worst: extreme(worst) }),
        forfeits: convert(row.forfeits, forfeit),
        fallback_layouts: row.fallback_layouts,
        illegal: None,
        may_blunder,
    };

    let block = |(first, games, offset, length, checksum)| Block { first, games, offset, length, checksum };
    Ok(RowState {
        tally,
        blocks: convert(row.blocks, block),
        time: row.time,
        waits: Waits::default(),
        subtotals: convert(added.subtotals, |stored| Tally { may_blunder, ..subtotal(stored) }),
    })
}

fn convert<T, U>(items: Vec<T>, convert_one: impl FnMut(T) -> U) -> Vec<U> {
    items.into_iter().map(convert_one).collect()
}

fn batches<T>((sums, games): (Vec<T>, Vec<u64>)) -> Batches<T> {
    Batches { sums, games }
}

fn shots(Shots(by_shot, by_cell): Shots) -> ShotTally {
    ShotTally {
        by_shot: convert(by_shot, |[games, hits, hunting, ships_sunk]| ShotCounts { games, hits, hunting, ships_sunk }),
        by_cell: convert(by_cell, |[shots, shot_number_sum, occupied]| CellCounts { shots, shot_number_sum, occupied }),
    }
}

fn phases(Phases(batches, ships): Phases) -> PhaseTally {
    let batch = |[games, hunt, last_hunt, sink, count, sum]: [u64; 6]| PhaseCounts {
        games,
        misses: [hunt, last_hunt, sink],
        first_hit: ShotNumbers { count, sum },
    };
    let ship = |[found, found_sum, sunk, sunk_sum, found_last]: [u64; 5]| ShipTimes {
        found: ShotNumbers { count: found, sum: found_sum },
        sunk: ShotNumbers { count: sunk, sum: sunk_sum },
        found_last,
    };
    PhaseTally { batches: convert(batches, batch), ships: convert(ships, ship) }
}

fn subtotal(stored: Subtotal) -> Tally {
    let done = Ranges::of(std::iter::once(0..stored.units));
    Tally {
        adjusted: stored.adjusted.map(|stored| adjusted(stored, &done)),
        done,
        game_lengths: stored.game_lengths,
        batches: batches(stored.batches),
        matches: MatchCounts { squared_wins: stored.squared_wins, ..MatchCounts::default() },
        ..Tally::default()
    }
}

fn adjusted(stored: Adjusted, done: &Ranges) -> AdjustedTally {
    let unmeasured = Ranges::of(done.iter().map(|games| games.start..games.end.min(FIRST_MEASURED_GAME)));
    AdjustedTally { batches: batches(stored.batches), fits: Vec::new(), unmeasured }
}
