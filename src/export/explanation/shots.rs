//! What the judged shots of the recorded games add up to.

use super::flaws::place_of;
use super::{TextBlock, per_game};
use crate::export::TextTable;
use crate::export::numbers::chance;
use crate::game::{Phase, Rules, SunkReport, Touching};
use crate::results::{Judgement, RunAnalysis};
use crate::review::{Impossible, ShotTotals};
use crate::words::{count_of, with_commas};

pub(super) fn blocks(run: &RunAnalysis, judgement: &Judgement) -> Vec<TextBlock> {
    let totals = &judgement.shots;
    if totals.shots() == 0 {
        let advice = "No finished game is recorded here, so no shot can be judged; `record` sets how many are kept.";
        return vec![TextBlock::Paragraph(advice.into())];
    }

    let mut method = format!(
        "The {} of {} are judged by what it could know. {}",
        count_of(totals.shots(), "shot"),
        count_of(totals.games, "recorded game"),
        about_method(totals.by_accuracy)
    );
    if !judgement.faces_uniform {
        method += " The odds assume that all legal layouts are equally likely, but the other side may favour some.";
    }
    let rules = run.design().rules_of(judgement.shooters[0].row);
    vec![TextBlock::Paragraph(method), TextBlock::Table(habits(totals, rules)), TextBlock::Table(chances(totals))]
}

/// Which odds were used, from the number of shots of each [`Accuracy`](crate::strategy::Accuracy).
pub(in crate::export) fn about_method([exact, estimated, unknown]: [u64; 3]) -> String {
    let mut text = match (exact, estimated) {
        (0, 0) => {
            return "No odds are given: there are too many layouts to count, and an estimate could be far out.".into();
        }
        (_, 0) => "The odds are exact: they count whole layouts.".into(),
        (0, _) => "The odds count each ship alone, since there are too many layouts to count them whole.".into(),
        _ => format!(
            "The odds are exact for {} of the shots. For {}, with too many layouts to count in time, they count each \
             ship alone.",
            with_commas(exact),
            with_commas(estimated)
        ),
    };
    if unknown > 0 {
        let shots = count_of(unknown, "shot");
        text += &format!(" There are none for {shots}, where an estimate could be far out.");
    }
    text
}

fn habits(totals: &ShotTotals, rules: &Rules) -> TextTable {
    let mut lines = Vec::new();
    for kind in Impossible::ALL {
        if kind != Impossible::BesideWreck || rules.touching != Touching::Allowed {
            lines.push((format!("could not hit: {}", place_of(kind)), totals.impossible[kind as usize]));
        }
    }
    if rules.sunk != SunkReport::None {
        lines.push(("left a wounded ship".into(), totals.left_wounded_ship));
    }
    lines.push(("passed over a certain hit".into(), totals.passed_certain_hit));

    TextTable::of(lines)
        .text("shots that", |(habit, _)| habit.clone())
        .number("a game", |&(_, count)| Some(per_game(count, totals.games)))
        .number("in all", |&(_, count)| Some(with_commas(count)))
        .build()
}

fn chances(totals: &ShotTotals) -> TextTable {
    let lines = Phase::ALL.into_iter().zip(totals.phases).filter(|(_, sums)| sums.shots > 0);
    TextTable::of(lines)
        .text("phase", |(phase, _)| phase.activity().into())
        .number("shots a game", |(_, sums)| Some(per_game(sums.shots, totals.games)))
        .number("mean chance of a hit", |(_, sums)| Some(chance(sums.mean_chances()?[0])))
        .number("best available", |(_, sums)| Some(chance(sums.mean_chances()?[1])))
        .build()
}
