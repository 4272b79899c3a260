//! The tables that break a row down: by game length, shot, cell, game number and forfeit.

use std::ops::Range;

use polars::frame::DataFrame;

use crate::error::Result;
use crate::experiment::Side;
use crate::export::Analysis;
use crate::export::lines::Lines;
use crate::game::CellIndex;
use crate::simulate::ShotTally;
use crate::stats::{Estimate, wilson};

pub(super) fn distribution(analysis: &Analysis, rows: Range<usize>) -> Result<DataFrame> {
    let lengths = rows.flat_map(|row| {
        (0u32..).zip(&analysis.stored.tally(row).game_lengths).map(move |(shots, &games)| (row, shots, games))
    });
    Lines::new(lengths.filter(|&(.., games)| games > 0))
        .position("row", |line| line.0)
        .column("shots", |line| line.1)
        .column("games", |line| line.2)
        .frame()
}

/// One side's counters for one shot number or one cell.
struct Line<T> {
    row: usize,
    side: Side,
    index: usize,
    counts: T,
}

fn by_side<T: Copy>(analysis: &Analysis, rows: Range<usize>, counters: fn(&ShotTally) -> &[T]) -> Lines<Line<T>> {
    let sides = rows.flat_map(|row| {
        Side::BOTH.into_iter().zip(&analysis.stored.tally(row).sides).map(move |(side, tally)| (row, side, tally))
    });
    let lines = sides.flat_map(|(row, side, tally)| {
        counters(tally).iter().enumerate().map(move |(index, &counts)| Line { row, side, index, counts })
    });
    Lines::new(lines)
        .position("row", |line| line.row)
        .only_if(analysis.design.is_match(), |lines| lines.text("side", |line| line.side.name(true)))
}

pub(super) fn by_shot(analysis: &Analysis, rows: Range<usize>) -> Result<DataFrame> {
    by_side(analysis, rows, |tally| &tally.by_shot[..tally.by_shot.partition_point(|counts| counts.games > 0)])
        .position("shot", |line| line.index)
        .column("games", |line| line.counts.games)
        .ratio("hit_rate", |line| (line.counts.hits, line.counts.games))
        .ratio("hunting_share", |line| (line.counts.hunting, line.counts.games))
        .ratio("mean_sunk", |line| (line.counts.ships_sunk, line.counts.games))
        .frame()
}

pub(super) fn by_cell(analysis: &Analysis, rows: Range<usize>) -> Result<DataFrame> {
    let totals = |row: usize| {
        let tally = analysis.stored.tally(row);
        (tally.games(), tally.sides.iter().map(|side| side.layouts(analysis.design.rules_of(row))).collect::<Vec<_>>())
    };
    let (first, totals): (usize, Vec<_>) = (rows.start, rows.clone().map(totals).collect());
    by_side(analysis, rows, |tally| &tally.by_cell)
        .text("cell", |line| analysis.design.rules_of(line.row).board.cell(CellIndex::new(line.index)).to_string())
        .ratio("shot_rate", |line| (line.counts.shots, totals[line.row - first].0))
        .ratio("mean_shot_number", |line| (line.counts.shot_number_sum, line.counts.shots))
        .ratio("occupied_rate", |line| (line.counts.occupied, totals[line.row - first].1[line.side as usize]))
        .frame()
}

pub(super) fn by_game(analysis: &Analysis, rows: Range<usize>) -> Result<DataFrame> {
    let games = rows.filter(|&row| analysis.estimates[row].is_some()).flat_map(|row| {
        let (tally, has_interval) = (analysis.stored.tally(row), analysis.estimate(row).interval.is_some());
        let matches = tally.done.count() as f64;
        tally.matches.wins_by_game.iter().enumerate().map(move |(game, &wins)| {
            let share = wilson(wins as f64 / matches, matches, analysis.risk);
            (row, game, Estimate { interval: share.interval.filter(|_| has_interval), ..share })
        })
    });
    Lines::new(games)
        .position("row", |line| line.0)
        .position("game", |line| line.1)
        .figure("win_rate", |line| Some(line.2.value))
        .interval("", |line| Some(line.2))
        .frame()
}

pub(super) fn forfeits(analysis: &Analysis, rows: Range<usize>) -> Result<DataFrame> {
    let size = analysis.design.size;
    // The folder is `.`, so that the command stays right when the folder is moved or merged.
    let command = |row: usize, (match_number, game): (Option<u64>, u64)| {
        let which = match_number.map_or(String::new(), |number| format!(" --match {number}"));
        format!("seatrial replay . --row {}{which} --game {game} --again", row + 1)
    };
    Lines::new(rows.flat_map(|row| analysis.stored.tally(row).forfeits.iter().map(move |game| (row, game))))
        .position("row", |(row, _)| *row)
        .column("match", |(_, game)| size.locate(game.number).0)
        .column("game", |(_, game)| size.locate(game.number).1)
        .text("side", |(_, game)| game.side.name(analysis.design.is_match()))
        .text("reason", |(_, game)| game.forfeit.reason.name())
        .text("detail", |&(_, game)| &game.forfeit.detail)
        .text("replay", |(row, game)| command(*row, size.locate(game.number)))
        .frame()
}
