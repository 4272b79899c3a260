//! One row of checkpoint.bin, in the postcard encoding. Fields are stored in order, without names.

use std::ops::Range;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::convert_all;
use crate::{experiment, simulate, store, strategy};

pub(in crate::store) fn encode_row(row: &store::RowState, scratch: &mut [u8]) -> postcard::Result<Vec<u8>> {
    let row = Row::from(row);

    // Encoding into a slice is faster than into a growing vector, and nearly every row fits.
    match postcard::to_slice(&row, scratch) {
        Ok(bytes) => Ok(bytes.to_vec()),
        Err(_) => postcard::to_stdvec(&row),
    }
}

pub(in crate::store) fn decode_row(bytes: &mut &[u8]) -> postcard::Result<store::RowState> {
    let (row, rest) = postcard::take_from_bytes::<Row>(bytes)?;
    *bytes = rest;
    Ok(row.into())
}

#[derive(Serialize, Deserialize)]
struct Row {
    tally: Tally,
    blocks: Vec<Block>,
    time: Duration,
}

#[derive(Serialize, Deserialize)]
struct Tally {
    done: Vec<Range<u64>>,
    game_lengths: Vec<u64>,
    batch_sums: Vec<u64>,
    batch_games: Vec<u64>,
    wins_by_game: Vec<u64>,
    squared_wins: u64,
    matches_won: u64,
    matches_lost: u64,
    sides: Vec<ShotTally>,
    extremes: Option<Extremes>,
    forfeits: Vec<ForfeitedGame>,
    fallback_layouts: u64,
}

#[derive(Serialize, Deserialize)]
struct ShotTally {
    by_shot: Vec<ShotCounts>,
    by_cell: Vec<CellCounts>,
}

#[derive(Serialize, Deserialize)]
struct ShotCounts {
    games: u64,
    hits: u64,
    hunting: u64,
    ships_sunk: u64,
}

#[derive(Serialize, Deserialize)]
struct CellCounts {
    shots: u64,
    shot_number_sum: u64,
    occupied: u64,
}

#[derive(Serialize, Deserialize)]
struct Extremes {
    best_merit: i32,
    best_game: u64,
    worst_merit: i32,
    worst_game: u64,
}

#[derive(Serialize, Deserialize)]
struct ForfeitedGame {
    number: u64,
    side: Side,
    reason: ForfeitReason,
    detail: String,
}

#[derive(Serialize, Deserialize)]
enum Side {
    Player,
    Opponent,
}

#[derive(Serialize, Deserialize)]
enum ForfeitReason {
    Crash,
    Timeout,
    Nonsense,
    IllegalShot,
    IllegalLayout,
}

#[derive(Serialize, Deserialize)]
struct Block {
    first: u64,
    games: u64,
    offset: u64,
    length: u64,
    checksum: u32,
}

impl From<&store::RowState> for Row {
    fn from(row: &store::RowState) -> Self {
        Self { tally: Tally::from(&row.tally), blocks: convert_all(&row.blocks), time: row.time }
    }
}

impl From<Row> for store::RowState {
    fn from(row: Row) -> Self {
        Self { tally: row.tally.into(), blocks: convert_all(row.blocks), time: row.time, subtotals: Vec::new() }
    }
}

impl From<&simulate::Tally> for Tally {
    fn from(tally: &simulate::Tally) -> Self {
        Self {
            done: tally.done.iter().collect(),
            game_lengths: tally.game_lengths.clone(),
            batch_sums: tally.batches.sums.clone(),
            batch_games: tally.batches.games.clone(),
            wins_by_game: tally.matches.wins_by_game.clone(),
            squared_wins: tally.matches.squared_wins,
            matches_won: tally.matches.won,
            matches_lost: tally.matches.lost,
            sides: convert_all(&tally.sides),
            extremes: tally.extremes.map(Extremes::from),
            forfeits: convert_all(&tally.forfeits),
            fallback_layouts: tally.fallback_layouts,
        }
    }
}

impl From<Tally> for simulate::Tally {
    fn from(tally: Tally) -> Self {
        Self {
            done: tally.done.into_iter().collect(),
            game_lengths: tally.game_lengths,
            batches: simulate::Batches { sums: tally.batch_sums, games: tally.batch_games },
            matches: simulate::MatchCounts {
                wins_by_game: tally.wins_by_game,
                squared_wins: tally.squared_wins,
                won: tally.matches_won,
                lost: tally.matches_lost,
                moving_first: None,
            },
            sides: convert_all(tally.sides),
            extremes: tally.extremes.map(simulate::Extremes::from),
            forfeits: convert_all(tally.forfeits),
            fallback_layouts: tally.fallback_layouts,
            phases: Vec::new(),
            adjusted: None,
        }
    }
}

impl From<&simulate::ShotTally> for ShotTally {
    fn from(tally: &simulate::ShotTally) -> Self {
        Self { by_shot: convert_all(&tally.by_shot), by_cell: convert_all(&tally.by_cell) }
    }
}

impl From<ShotTally> for simulate::ShotTally {
    fn from(tally: ShotTally) -> Self {
        Self { by_shot: convert_all(tally.by_shot), by_cell: convert_all(tally.by_cell) }
    }
}

impl From<&simulate::ShotCounts> for ShotCounts {
    fn from(counts: &simulate::ShotCounts) -> Self {
        Self { games: counts.games, hits: counts.hits, hunting: counts.hunting, ships_sunk: counts.ships_sunk }
    }
}

impl From<ShotCounts> for simulate::ShotCounts {
    fn from(counts: ShotCounts) -> Self {
        Self { games: counts.games, hits: counts.hits, hunting: counts.hunting, ships_sunk: counts.ships_sunk }
    }
}

impl From<&simulate::CellCounts> for CellCounts {
    fn from(counts: &simulate::CellCounts) -> Self {
        Self { shots: counts.shots, shot_number_sum: counts.shot_number_sum, occupied: counts.occupied }
    }
}

impl From<CellCounts> for simulate::CellCounts {
    fn from(counts: CellCounts) -> Self {
        Self { shots: counts.shots, shot_number_sum: counts.shot_number_sum, occupied: counts.occupied }
    }
}

impl From<simulate::Extremes> for Extremes {
    fn from(extremes: simulate::Extremes) -> Self {
        Self {
            best_merit: extremes.best.merit,
            best_game: extremes.best.number,
            worst_merit: extremes.worst.merit,
            worst_game: extremes.worst.number,
        }
    }
}

impl From<Extremes> for simulate::Extremes {
    fn from(extremes: Extremes) -> Self {
        Self {
            best: simulate::Extreme { merit: extremes.best_merit, number: extremes.best_game },
            worst: simulate::Extreme { merit: extremes.worst_merit, number: extremes.worst_game },
        }
    }
}

impl From<&simulate::ForfeitedGame> for ForfeitedGame {
    fn from(game: &simulate::ForfeitedGame) -> Self {
        Self {
            number: game.number,
            side: game.side.into(),
            reason: game.forfeit.reason.into(),
            detail: game.forfeit.detail.clone(),
        }
    }
}

impl From<ForfeitedGame> for simulate::ForfeitedGame {
    fn from(game: ForfeitedGame) -> Self {
        let forfeit = strategy::Forfeit { reason: game.reason.into(), detail: game.detail };
        Self { number: game.number, side: game.side.into(), forfeit }
    }
}

impl From<experiment::Side> for Side {
    fn from(side: experiment::Side) -> Self {
        match side {
            experiment::Side::Player => Self::Player,
            experiment::Side::Opponent => Self::Opponent,
        }
    }
}

impl From<Side> for experiment::Side {
    fn from(side: Side) -> Self {
        match side {
            Side::Player => Self::Player,
            Side::Opponent => Self::Opponent,
        }
    }
}

impl From<strategy::ForfeitReason> for ForfeitReason {
    fn from(reason: strategy::ForfeitReason) -> Self {
        match reason {
            strategy::ForfeitReason::Crash => Self::Crash,
            strategy::ForfeitReason::Timeout => Self::Timeout,
            // Release 0.1.0 took `resign` for nonsense.
            strategy::ForfeitReason::Nonsense | strategy::ForfeitReason::Resign => Self::Nonsense,
            strategy::ForfeitReason::IllegalShot => Self::IllegalShot,
            strategy::ForfeitReason::IllegalLayout => Self::IllegalLayout,
        }
    }
}

impl From<ForfeitReason> for strategy::ForfeitReason {
    fn from(reason: ForfeitReason) -> Self {
        match reason {
            ForfeitReason::Crash => Self::Crash,
            ForfeitReason::Timeout => Self::Timeout,
            ForfeitReason::Nonsense => Self::Nonsense,
            ForfeitReason::IllegalShot => Self::IllegalShot,
            ForfeitReason::IllegalLayout => Self::IllegalLayout,
        }
    }
}

impl From<&store::Block> for Block {
    fn from(block: &store::Block) -> Self {
        let store::Block { first, games, offset, length, checksum } = *block;
        Self { first, games, offset, length, checksum }
    }
}

impl From<Block> for store::Block {
    fn from(block: Block) -> Self {
        let Block { first, games, offset, length, checksum } = block;
        Self { first, games, offset, length, checksum }
    }
}
