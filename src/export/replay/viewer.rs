//! A game as a page that plays it step by step.

use askama::Template;
use itertools::Itertools;
use serde::Serialize;

use super::text::{faults, is_estimated, result};
use super::{Replay, RowGame};
use crate::error::{Error, Result};
use crate::export::board::TitledBoard;
use crate::export::numbers::chance;
use crate::export::page::render;
use crate::game::{Board, Side};
use crate::review::JudgedShot;

/// Where a game's page leads back to.
#[derive(Clone, Copy)]
pub(crate) struct BackLink<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

#[derive(Template)]
#[template(path = "viewer.html")]
struct ViewerTemplate<'a> {
    title: String,
    back: Option<BackLink<'a>>,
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
    shooter: &'a str,
    /// The cells of each ship.
    ships: Vec<Vec<usize>>,
    shots: Vec<ViewerShot>,
}

#[derive(Serialize)]
struct ViewerShot {
    /// The step of the page that shows it, from 1.
    step: usize,
    volley: u16,
    cell: usize,
    result: &'static str,
    caption: String,
    bad: bool,
    /// The [`changes`] that lead to the odds before its volley, from the last that were known. None if they are not known.
    changes: Option<Vec<i32>>,
}

impl Replay {
    /// A page that plays the game step by step.
    ///
    /// # Errors
    /// Unless the game [has its odds](Self::add_odds).
    pub fn html(&self) -> Result<String> {
        self.page(None)
    }

    pub(crate) fn page(&self, back: Option<BackLink>) -> Result<String> {
        if self.games[0].judged.is_empty() {
            return Err(Error::input("the page of a game needs its odds"));
        }
        let Board { columns, rows } = self.games[0].rules.board;
        let boards = self.games.iter().flat_map(viewer_boards).collect();
        let data = serde_json::to_string(&ViewerData { columns, rows, boards })
            .map_err(|cause| Error::failure(format!("cannot write the page of a game: {cause}")))?;
        render(&ViewerTemplate {
            title: self.heading(),
            back,
            settings: self.settings(),
            outcome: self.outcome(),
            about_odds: self.about_odds(),
            data,
        })
    }
}

fn viewer_boards(game: &RowGame) -> Vec<ViewerBoard<'_>> {
    let steps = game.order.map(|order| order.steps(Side::BOTH.map(|side| &game.boards[side as usize].log)));

    let board = game.rules.board;
    let mut boards = Vec::new();
    for ((side, TitledBoard { title, layout, log }), judged) in
        Side::BOTH.into_iter().zip(&game.boards).zip(&game.judged)
    {
        let mut shots = Vec::new();
        let mut odds = vec![0; board.size()];
        for (number, (logged, shot)) in (1..).zip(log.entries().zip(judged)) {
            let volley = if game.rules.has_salvo() { format!("volley {}, ", logged.volley + 1) } else { String::new() };
            shots.push(ViewerShot {
                step: steps.as_ref().map_or(number, |steps| steps[side as usize][number - 1]),
                volley: logged.volley,
                cell: shot.cell.index(),
                result: logged.result(),
                caption: format!(
                    "{volley}shot {number} at {}: {}. {}",
                    target(board, shot),
                    result(&game.rules, logged),
                    about_chance(board, shot)
                ),
                bad: shot.is_bad(),
                changes: shot.has_odds().then(|| changes(&mut odds, &shot.chances.by_cell)),
            });
        }

        let cells_of = |&berth| board.indices_of(berth).map(|cell| cell.index()).collect();
        boards.push(ViewerBoard {
            title,
            shooter: &game.names[side as usize],
            ships: layout.berths.iter().map(cells_of).collect(),
            shots,
        });
    }
    boards
}

/// The cell that was fired at, with what is wrong with it.
fn target(board: Board, shot: &JudgedShot) -> String {
    let cell = board.cell(shot.cell);
    match faults(shot).join("; ").as_str() {
        "" => cell.to_string(),
        faults => format!("{cell} ({faults})"),
    }
}

fn about_chance(board: Board, shot: &JudgedShot) -> String {
    if !shot.has_odds() {
        return "Its chance is not known: there are too many layouts to count.".into();
    }
    let best = match shot.likeliest_cell {
        cell if cell == shot.cell && shot.slack > 0.0 => "and no cell outside its volley had more".into(),
        cell if cell == shot.cell => "the best there was".into(),
        cell => format!("and {} had {}", board.cell(cell), chance(shot.best_chance)),
    };
    let kind = if is_estimated(shot) { "estimated chance" } else { "chance" };
    format!("Its {kind} was {}, {best}.", chance(shot.chance()))
}

/// Sets `odds` to `chances` in thousandths. Returns two numbers for each cell that changes: its distance from the last
/// such cell, and what it gains. On a large board most cells stay as they were, so this keeps the page small.
fn changes(odds: &mut [i32], chances: &[f64]) -> Vec<i32> {
    let mut changes = Vec::new();
    let mut last_cell = 0;
    for (cell, (old, &chance)) in (0..).zip(odds.iter_mut().zip(chances)) {
        let new = thousandths(chance);
        if new != *old {
            changes.extend([cell - last_cell, new - *old]);
            last_cell = cell;
            *old = new;
        }
    }
    changes
}

/// Only a certainty is 0 or 1,000.
fn thousandths(chance: f64) -> i32 {
    let rounded = (1_000.0 * chance).round() as i32;
    if chance == 0.0 || chance == 1.0 { rounded } else { rounded.clamp(1, 999) }
}
