//! The tables of the games that are kept shot by shot.

use polars::frame::DataFrame;

use super::Table;
use crate::error::Result;
use crate::experiment::Side;
use crate::export::lines::Lines;
use crate::game::{Cell, MAX_SIDE};
use crate::simulate::Game;
use crate::store::{Block, RunData};

/// One side of one game, and what a table says of it.
struct Line<T> {
    row: u32,
    match_number: Option<u64>,
    game: u64,
    side: Side,
    rest: T,
}

fn lines<T>(
    stored: &RunData,
    blocks: &[(usize, Block)],
    rest: impl Fn(usize, &Game, Side, &mut dyn FnMut(T)),
) -> Result<Lines<Line<T>>> {
    let design = stored.design();
    let mut lines = Vec::new();
    for &(row, block) in blocks {
        stored.visit(row, &block, |number, played| {
            let (match_number, game) = design.size.locate(number);
            for &side in &Side::BOTH[..=usize::from(design.is_match())] {
                rest(row, played, side, &mut |rest| {
                    lines.push(Line { row: row as u32 + 1, match_number, game, side, rest })
                });
            }
        })?;
    }
    Ok(Lines::new(lines)
        .column("row", |line| line.row)
        .column("match", |line| line.match_number)
        .column("game", |line| line.game)
        .text("side", |line| line.side.name(design.is_match())))
}

/// [`Table::Shots`] or [`Table::Games`] for these blocks, each with its row.
pub(in crate::export) fn recorded(table: Table, stored: &RunData, blocks: &[(usize, Block)]) -> Result<DataFrame> {
    if table == Table::Shots { shots(stored, blocks) } else { games(stored, blocks) }
}

fn shots(stored: &RunData, blocks: &[(usize, Block)]) -> Result<DataFrame> {
    let side = 0..MAX_SIDE as u8;
    let names: Vec<Vec<String>> =
        side.clone().map(|row| side.clone().map(|column| Cell::new(column, row).to_string()).collect()).collect();
    lines(stored, blocks, |row, game, side, add| {
        let board = stored.design().rules_of(row).board;
        (1u16..)
            .zip(game.attempts[side as usize].log.entries())
            .for_each(|(shot, entry)| add((shot, board.cell(entry.cell), entry)));
    })?
    .column("shot", |line| line.rest.0)
    .text("cell", |line| &names[usize::from(line.rest.1.row())][usize::from(line.rest.1.column())])
    .text("result", |line| line.rest.2.result())
    .column("hunting", |line| line.rest.2.hunting)
    .column("sunk_length", |line| line.rest.2.sunk_length)
    .frame()
}

fn games(stored: &RunData, blocks: &[(usize, Block)]) -> Result<DataFrame> {
    struct Facts {
        /// The layout that the side shot at, and its own.
        layouts: [Option<String>; 2],
        shots: u16,
        won: Option<bool>,
        forfeited: bool,
    }
    lines(stored, blocks, |row, game, side, add| {
        let layout =
            |side: Side| Some(game.attempts[side as usize].target.to_string()).filter(|layout| !layout.is_empty());
        let shots = if game.winner.is_some() {
            game.attempts[side as usize].log.len()
        } else {
            game.score(stored.design().rules_of(row))
        };
        let (won, forfeited) = (game.winner.map(|winner| winner == side), game.forfeited.is_some());
        add(Facts { layouts: [side, side.other()].map(layout), shots: shots as u16, won, forfeited });
    })?
    .column("layout", |line| line.rest.layouts[0].clone())
    .column("shots", |line| line.rest.shots)
    .column("won", |line| line.rest.won)
    .column("own_layout", |line| line.rest.layouts[1].clone())
    .column("forfeited", |line| line.rest.forfeited)
    .frame()
}
