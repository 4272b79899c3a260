//! What format 2 adds to a row of checkpoint.bin.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::luck;
use crate::simulate::{self, Batches, MatchCounts, PhaseCounts, ShipTimes, ShotNumbers, Tally, Wins};
use crate::store::{RowState, format1};
use crate::strategy::ForfeitReason;

/// What follows a row of format 1 in checkpoint.bin.
#[derive(Serialize, Deserialize)]
struct AddedToRow {
    /// None unless the row's luck is measured.
    adjusted: Option<AdjustedTally>,
    subtotals: Vec<Subtotal>,
    /// One for each side that shoots, or none if the row has games from a run of format 1.
    phases: Vec<PhaseTally>,
    /// The games in which the player moved first, and its wins in them. None where `phases` has none, or in solo games.
    moving_first: Option<[u64; 2]>,
    /// The numbers of the forfeited games that were resigned, in order. Format 1 has no such reason.
    resigned: Vec<u64>,
}

#[derive(Serialize, Deserialize)]
struct PhaseTally {
    /// The games, the misses of the three phases, and the count and the sum of the first hits.
    batches: Vec<[u64; 6]>,
    /// By length: the count and the sum of the findings, the same of the sinkings, and how often it was found last.
    ships: Vec<[u64; 5]>,
}

#[derive(Serialize, Deserialize)]
struct Subtotal {
    units: u64,
    game_lengths: Vec<u64>,
    batch_sums: Vec<u64>,
    batch_games: Vec<u64>,
    squared_wins: u64,
    adjusted: Option<AdjustedTally>,
}

#[derive(Serialize, Deserialize)]
struct AdjustedTally {
    batch_sums: Vec<i64>,
    batch_games: Vec<u64>,
    fits: Vec<Fit>,
    may_blunder: bool,
}

#[derive(Serialize, Deserialize)]
struct Fit {
    first_game: u64,
    gain: Option<f32>,
    coefficients: Vec<[f32; 4]>,
}

pub(in crate::store) fn encode_row(row: &RowState, scratch: &mut [u8]) -> postcard::Result<Vec<u8>> {
    let resigned = row.tally.forfeits.iter().filter(|game| game.forfeit.reason == ForfeitReason::Resign);
    let added = AddedToRow {
        adjusted: row.tally.adjusted.as_ref().map(AdjustedTally::from),
        subtotals: row.subtotals.iter().map(Subtotal::from).collect(),
        phases: row.tally.phases.iter().map(PhaseTally::from).collect(),
        moving_first: row.tally.matches.moving_first.map(|Wins { games, wins }| [games, wins]),
        resigned: resigned.map(|game| game.number).collect(),
    };
    postcard::to_extend(&added, format1::encode_row(row, scratch)?)
}

pub(in crate::store) fn decode_row(bytes: &mut &[u8]) -> postcard::Result<RowState> {
    let mut row = format1::decode_row(bytes)?;
    let (added, rest) = postcard::take_from_bytes::<AddedToRow>(bytes)?;
    *bytes = rest;
    row.tally.adjusted = added.adjusted.map(simulate::AdjustedTally::from);
    row.subtotals = added.subtotals.into_iter().map(Tally::from).collect();
    row.tally.phases = added.phases.into_iter().map(simulate::PhaseTally::from).collect();
    row.tally.matches.moving_first = added.moving_first.map(|[games, wins]| Wins { games, wins });
    for game in &mut row.tally.forfeits {
        if added.resigned.binary_search(&game.number).is_ok() {
            game.forfeit.reason = ForfeitReason::Resign;
        }
    }
    Ok(row)
}

impl From<&simulate::PhaseTally> for PhaseTally {
    fn from(tally: &simulate::PhaseTally) -> Self {
        let batch = |&PhaseCounts { games, misses: [hunt, last_hunt, sink], first_hit }| {
            [games, hunt, last_hunt, sink, first_hit.count, first_hit.sum]
        };
        let ship = |&ShipTimes { found, sunk, found_last }| [found.count, found.sum, sunk.count, sunk.sum, found_last];
        Self { batches: tally.batches.iter().map(batch).collect(), ships: tally.ships.iter().map(ship).collect() }
    }
}

impl From<PhaseTally> for simulate::PhaseTally {
    fn from(tally: PhaseTally) -> Self {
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
        Self {
            batches: tally.batches.into_iter().map(batch).collect(),
            ships: tally.ships.into_iter().map(ship).collect(),
        }
    }
}

impl From<&Tally> for Subtotal {
    fn from(tally: &Tally) -> Self {
        Self {
            units: tally.done.count(),
            game_lengths: tally.game_lengths.clone(),
            batch_sums: tally.batches.sums.clone(),
            batch_games: tally.batches.games.clone(),
            squared_wins: tally.matches.squared_wins,
            adjusted: tally.adjusted.as_ref().map(AdjustedTally::from),
        }
    }
}

impl From<Subtotal> for Tally {
    fn from(subtotal: Subtotal) -> Self {
        Self {
            done: std::iter::once(0..subtotal.units).collect(),
            game_lengths: subtotal.game_lengths,
            batches: Batches { sums: subtotal.batch_sums, games: subtotal.batch_games },
            matches: MatchCounts { squared_wins: subtotal.squared_wins, ..MatchCounts::default() },
            adjusted: subtotal.adjusted.map(simulate::AdjustedTally::from),
            ..Self::default()
        }
    }
}

impl From<&simulate::AdjustedTally> for AdjustedTally {
    fn from(tally: &simulate::AdjustedTally) -> Self {
        let stored = |fit: &Arc<luck::Fit>| Fit {
            first_game: fit.first_game,
            gain: fit.gain,
            coefficients: fit.coefficients.clone(),
        };
        Self {
            batch_sums: tally.batches.sums.clone(),
            batch_games: tally.batches.games.clone(),
            fits: tally.fits.iter().map(stored).collect(),
            may_blunder: tally.may_blunder,
        }
    }
}

impl From<AdjustedTally> for simulate::AdjustedTally {
    fn from(tally: AdjustedTally) -> Self {
        let restored = |Fit { first_game, gain, coefficients }| Arc::new(luck::Fit { first_game, gain, coefficients });
        Self {
            batches: Batches { sums: tally.batch_sums, games: tally.batch_games },
            fits: tally.fits.into_iter().map(restored).collect(),
            may_blunder: tally.may_blunder,
        }
    }
}
