//! The shots that were furthest from the best chance, each with its board.

use super::TextBlock;
use super::flaws::place_of;
use crate::export::board::position_board;
use crate::export::numbers::chance;
use crate::results::{Explanation, PoorShot};
use crate::strategy::Accuracy;
use crate::words::count_of;

pub(super) fn blocks(explanation: &Explanation, folder: Option<&str>) -> Vec<TextBlock> {
    let decisions = &explanation.worst_decisions;
    if decisions.is_empty() {
        let sentence = (explanation.totals.shots() > 0).then(|| "No shot is known to be below the best chance.".into());
        return sentence.into_iter().map(TextBlock::Paragraph).collect();
    }

    let mut introduction = format!(
        "Here it fell furthest below the best chance, in {}. On the boards, o is a miss, X a hit, S a hit that sank a \
         ship, ! its shot and * the likeliest cell.",
        count_of(decisions.len() as u64, "game")
    );
    if decisions.iter().any(|decision| decision.shot.impossible.is_none()) {
        introduction += " The likeliest cell is not always the best shot, since another may reveal more.";
    }

    let mut blocks = vec![TextBlock::Paragraph(introduction)];
    for decision in decisions {
        blocks.extend(describe(explanation, decision, folder));
    }
    blocks
}

fn describe(explanation: &Explanation, decision: &PoorShot, folder: Option<&str>) -> [TextBlock; 2] {
    let PoorShot { game, before, shot } = decision;
    let design = explanation.run.design();
    let row = explanation.shooter.row;
    let rules = design.rules_of(row);
    let likeliest = shot.likeliest_cell();

    let position = design.size.locate(*game);
    let judgement = match shot.impossible {
        _ if shot.leaves_wounded_ship => {
            format!("away from a wounded ship, with a chance of {}", chance(shot.chance()))
        }
        Some(kind) => place_of(kind).into(),
        None => format!("with a chance of {}", chance(shot.chance())),
    };
    let sentence = format!(
        "In {position}, shot {} was at {}, {judgement}. {} had {}{}.",
        before.log.len() + 1,
        rules.board.cell(shot.cell),
        rules.board.cell(likeliest),
        chance(shot.best_chance),
        if shot.chances.accuracy == Accuracy::Exact { "" } else { ", counting each ship alone" }
    );

    let board = position_board(rules, &before.log, &[(shot.cell, '!'), (likeliest, '*')]);
    let command =
        folder.map(|folder| format!("seatrial replay {folder} --row {} {} --odds\n", row + 1, position.flags()));
    [TextBlock::Paragraph(sentence), TextBlock::Verbatim(board + &command.unwrap_or_default())]
}
