//! A game as a page that plays it step by step.

use askama::Template;
use serde::Serialize;

use super::text::remarks;
use super::{Replay, RowGame};
use crate::error::{Error, Result};
use crate::export::board::TitledBoard;
use crate::export::numbers::chance;
use crate::game::{Board, Side};
use crate::review::JudgedShot;

#[derive(Template)]
#[template(path = "viewer.html")]
struct ViewerTemplate {
    heading: String,
    settings: String,
    outcome: String,
    about_odds: String,
    /// A [`ViewerData`] as JSON.
    data: String,
}

/// What viewer.js reads. Cells are given by their index in reading order.
#[derive(Serialize)]
struct ViewerData<'a> {
    columns: u8,
    rows: u8,
    boards: Vec<ViewerBoard<'a>>,
}

#[derive(Serialize)]
struct ViewerBoard<'a> {
    title: &'a str,
    /// The cells of each ship.
    ships: Vec<Vec<usize>>,
    shots: Vec<ViewerShot>,
}

#[derive(Serialize)]
struct ViewerShot {
    /// The step of the page that shows it, from 1.
    step: usize,
    cell: usize,
    result: &'static str,
    caption: String,
    /// The chance of each cell before it, in thousandths. Only a certainty is 0 or 1,000. It is empty if they are
    /// not known.
    odds: Vec<u16>,
}

impl Replay {
    /// A page that plays the game step by step.
    ///
    /// # Errors
    /// Unless the game [has its odds](Self::add_odds).
    pub fn html(&self) -> Result<String> {
        if self.games[0].judged.is_empty() {
            return Err(Error::input("the page of a game needs its odds"));
        }
        let Board { columns, rows } = self.games[0].rules.board;
        let boards = self.games.iter().flat_map(viewer_boards).collect();
        let failed = |cause: String| Error::failure(format!("cannot write the page of a game: {cause}"));

        let template = ViewerTemplate {
            heading: self.heading(),
            settings: self.settings(),
            outcome: self.outcome(),
            about_odds: self.about_odds(),
            data: serde_json::to_string(&ViewerData { columns, rows, boards })
                .map_err(|cause| failed(cause.to_string()))?,
        };
        template.render().map_err(|cause| failed(cause.to_string()))
    }
}

fn viewer_boards(game: &RowGame) -> Vec<ViewerBoard<'_>> {
    let opposing_shots = |side, shot| {
        let log_of = |side: Side| &game.boards[side as usize].log;
        game.order.map_or(0, |order| order.opposing_shots(side, shot, Side::BOTH.map(log_of)))
    };

    let board = game.rules.board;
    let mut boards = Vec::new();
    for ((side, TitledBoard { title, layout, log }), judged) in
        Side::BOTH.into_iter().zip(&game.boards).zip(&game.judged)
    {
        let mut shots = Vec::new();
        for (number, (logged, shot)) in (1..).zip(log.entries().zip(judged)) {
            shots.push(ViewerShot {
                step: number + opposing_shots(side, number),
                cell: shot.cell.index(),
                result: logged.result(),
                caption: format!(
                    "Shot {number}: {}, {}. {}",
                    board.cell(shot.cell),
                    logged.result(),
                    about_chance(board, shot)
                ),
                odds: shot.chances.by_cell.iter().copied().filter(|_| shot.has_odds()).map(thousandths).collect(),
            });
        }

        let cells_of = |&berth| board.indices_of(berth).map(|cell| cell.index()).collect();
        boards.push(ViewerBoard { title, ships: layout.berths.iter().map(cells_of).collect(), shots });
    }
    boards
}

fn about_chance(board: Board, shot: &JudgedShot) -> String {
    let best = match shot.likeliest_cell() {
        cell if cell == shot.cell => "the best there was".into(),
        cell => format!("and {} had {}", board.cell(cell), chance(shot.best_chance)),
    };
    let odds = if shot.has_odds() {
        format!("Its chance was {}, {best}", chance(shot.chance()))
    } else {
        "Its chance is not known: there are too many layouts to count, and an estimate could be far out".into()
    };
    match remarks(shot).as_str() {
        "" => format!("{odds}."),
        remarks => format!("{odds} ({remarks})."),
    }
}

fn thousandths(chance: f64) -> u16 {
    let rounded = (1_000.0 * chance).round() as u16;
    if chance == 0.0 || chance == 1.0 { rounded } else { rounded.clamp(1, 999) }
}
