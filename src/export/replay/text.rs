//! A game as text.

use itertools::Itertools;

use super::Replay;
use crate::export::board::{TitledBoard, text_board};
use crate::export::explanation::flaws::place_of;
use crate::export::numbers::chance;
use crate::export::{TextStyle, TextTable};
use crate::game::{HitReport, LoggedShot, Rules, ShotLog};
use crate::review::JudgedShot;
use crate::strategy::Accuracy;

const SHOTS_PER_LINE: usize = 6;
const NAMED_SHOTS_PER_LINE: usize = 3;

impl Replay {
    /// The game as `replay` prints it. After [`Self::add_odds`], each shot has a line of its own.
    pub fn text(&self) -> String {
        let mut text = format!("{}  ·  {}\n", self.heading(), self.settings());
        for game in &self.games {
            let board = game.rules.board;
            if let Some(order) = game.order.filter(|_| game.rules.has_salvo()) {
                text += &format!("\n{} fires the first volley.\n", game.names[order.first() as usize]);
            }
            for (index, TitledBoard { title, layout, log }) in game.boards.iter().enumerate() {
                text += &format!("\n{title}: {layout}\n\n{}", text_board(board, layout, log));
                text += &match game.judged.get(index) {
                    Some(shots) => format!("\n{}", odds_table(&game.rules, log, shots).render(TextStyle::Plain)),
                    None => shot_list(&game.rules, log),
                };
            }
        }

        text += "\nNumbers are shots, [ ] is a hit, and # a ship's cell that was not hit.\n";
        if !self.games[0].judged.is_empty() {
            text += &format!("{}\n", self.about_odds());
        }
        for line in self.games.iter().flat_map(|game| [Some(&game.outcome), game.evidence.as_ref()]).flatten() {
            text += &format!("{line}\n");
        }
        text.lines().map(|line| line.trim_end().to_owned() + "\n").collect()
    }
}

/// Under `salvo`, each volley starts a line with its number.
fn shot_list(rules: &Rules, log: &ShotLog) -> String {
    let per_line = if rules.hits == HitReport::Named { NAMED_SHOTS_PER_LINE } else { SHOTS_PER_LINE };
    let result_width = if rules.hits == HitReport::Named { "sunk ship 32".len() } else { "sunk".len() };
    let mut list = String::new();
    for (index, shot) in log.entries().enumerate() {
        let first = if rules.has_salvo() { log.volley_of(index).start } else { 0 };
        if (index - first) % per_line == 0 {
            list += "\n";
            if rules.has_salvo() {
                list += &format!(
                    "{:<10}",
                    if index == first { format!("volley {}", shot.volley + 1) } else { String::new() }
                );
            }
        }
        let cell = rules.board.cell(shot.cell).to_string();
        list += &format!("{:>4} {cell:<3} {:<result_width$}", index + 1, result(rules, shot));
    }
    list + "\n"
}

/// The result of `shot`, with its ship where hits are named.
pub(super) fn result(rules: &Rules, shot: LoggedShot) -> String {
    match shot.ship.filter(|_| rules.hits == HitReport::Named) {
        Some(index) => format!("{} ship {}", shot.result(), index + 1),
        None => shot.result().into(),
    }
}

fn odds_table(rules: &Rules, log: &ShotLog, shots: &[JudgedShot]) -> TextTable {
    let board = rules.board;
    let mut table = TextTable::of((1u32..).zip(log.entries().zip(shots)));
    if rules.has_salvo() {
        table = table.number("volley", |(_, (logged, _))| Some((logged.volley + 1).to_string()));
    }
    table
        .number("shot", |(number, _)| Some(number.to_string()))
        .text("cell", |(_, (_, shot))| board.cell(shot.cell).to_string())
        .text("result", |(_, (logged, _))| result(rules, *logged))
        .number("chance", |(_, (_, shot))| shot.has_odds().then(|| chance(shot.chance())))
        .number("best", |(_, (_, shot))| shot.has_odds().then(|| chance(shot.best_chance)))
        .text(
            "at",
            |(_, (_, shot))| {
                if shot.has_odds() { board.cell(shot.likeliest_cell).to_string() } else { String::new() }
            },
        )
        .text("remarks", |(_, (_, shot))| faults(shot).chain(is_estimated(shot).then_some("estimated")).join("; "))
        .build()
}

/// What is wrong with the cell that was fired at.
pub(super) fn faults(shot: &JudgedShot) -> impl Iterator<Item = &'static str> {
    let faults = [
        shot.impossible.map(place_of),
        shot.leaves_wounded_ship.then_some("leaves a wounded ship"),
        shot.passes_certain_hit().then_some("passes over a certain hit"),
    ];
    faults.into_iter().flatten()
}

pub(super) fn is_estimated(shot: &JudgedShot) -> bool {
    shot.chances.accuracy == Accuracy::Estimated
}
