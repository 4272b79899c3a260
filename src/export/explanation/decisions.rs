//! The worst shot of each kind, each with its board.

use super::TextBlock;
use super::flaws::place_of;
use crate::export::board::position_board;
use crate::export::numbers::chance;
use crate::game::HitReport;
use crate::results::{Judgement, PoorShot, RunAnalysis};
use crate::review::Mistake;
use crate::strategy::Accuracy;

pub(super) fn blocks(run: &RunAnalysis, judgement: &Judgement) -> Vec<TextBlock> {
    let decisions = &judgement.worst_decisions;
    if decisions.is_empty() {
        let sentence = (judgement.shots.shots() > 0).then(|| "No shot is known to be below the best chance.".into());
        return sentence.into_iter().map(TextBlock::Paragraph).collect();
    }

    let mut introduction = "These are its worst decisions, each of another kind. On the boards, o is a miss, X a hit, \
        S a cell that was reported sunk, ! its shot and * the likeliest cell."
        .to_owned();
    let rules = run.design().rules_of(judgement.shooters[0].row);
    if rules.hits == HitReport::Named {
        introduction += " A hit on a ship afloat has that ship's number in place of X.";
    }
    if rules.has_salvo() {
        introduction += " ? is another shot of the same volley, whose result it could not know.";
    }
    if decisions.iter().any(|decision| decision.shot.impossible.is_none()) {
        introduction += " The likeliest cell is not always the best shot, since another may reveal more.";
    }

    let mut blocks = vec![TextBlock::Paragraph(introduction)];
    for decision in decisions {
        blocks.extend(describe(run, decision));
    }
    blocks
}

fn describe(run: &RunAnalysis, PoorShot { game, index, before, volley, shot, mistake }: &PoorShot) -> [TextBlock; 2] {
    let design = run.design();
    let rules = design.rules_of(game.shooter.row);
    let likeliest = shot.likeliest_cell;
    let position = design.size.locate(game.number);
    let rival = if design.is_match() {
        format!(" against {}", design.name(game.shooter.row, game.shooter.side.other()))
    } else {
        String::new()
    };

    let own_chance = chance(shot.chance());
    let judgement = match *mistake {
        Mistake::LeavesWoundedShip => format!("away from a wounded ship, with a chance of {own_chance}"),
        Mistake::Impossible(kind) => place_of(kind).into(),
        Mistake::PassesCertainHit => format!("with a chance of {own_chance}, and passed over a certain hit"),
        Mistake::UnlikelyCell(phase) => format!("with a chance of {own_chance} when {}", phase.activity()),
    };
    let sentence = format!(
        "In {position}{rival}, shot {} was at {}, {judgement}. {} had {}{}.",
        index + 1,
        rules.board.cell(shot.cell),
        rules.board.cell(likeliest),
        chance(shot.best_chance),
        if shot.chances.accuracy == Accuracy::Exact { "" } else { ", counting each ship alone" }
    );

    let symbols = volley.iter().map(|&cell| (cell, '?')).chain([(shot.cell, '!'), (likeliest, '*')]);
    let board = position_board(rules, before, &Vec::from_iter(symbols));
    [TextBlock::Paragraph(sentence), TextBlock::Position { board, game: *game, position }]
}
