//! Where the shots of a row go, beside those of another.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{TextBlock, name};
use crate::export::TextTable;
use crate::export::numbers::{chance, fixed, percent, plus_minus};
use crate::export::verdict::luck::about_suspects;
use crate::export::verdict::phases::known_differences;
use crate::game::Phase;
use crate::results::{Comparison, Explanation, RunAnalysis, Shooter};
use crate::simulate::PhaseTally;
use crate::words::{count_of, listed};

const MAX_HEADING: usize = 30;

pub(super) fn blocks(explanation: &Explanation) -> Vec<TextBlock> {
    let Explanation { run, shooter, comparison, .. } = explanation;
    let mut shooters = vec![*shooter];
    shooters.extend(comparison.as_ref().map(|comparison| comparison.other));

    let mut sentences = Vec::from_iter(comparison.as_ref().map(|comparison| compare(run, *shooter, comparison)));
    sentences.extend(about_suspects(run).filter(|_| comparison.is_none()));
    sentences.push(about_games(run, &shooters));
    let mut blocks = vec![TextBlock::Paragraph(sentences.join(" "))];
    if run.phases(*shooter).is_some() {
        blocks.push(TextBlock::Table(phase_table(explanation)));
        blocks.push(TextBlock::Table(ship_table(run, &shooters)));
    }
    blocks
}

fn compare(run: &RunAnalysis, shooter: Shooter, comparison: &Comparison) -> String {
    let other = name(run, comparison.other);
    if comparison.is_identical {
        return format!("It is identical to {other}: every game came out the same.");
    }
    let overall = match comparison.extra_shots {
        None => {
            let win_rate = run.win_rate_of(shooter).map(percent).unwrap_or_default();
            format!("It wins {win_rate} of its games, and is compared here with {other}.")
        }
        Some(extra) if extra.excludes(0.0) => {
            let direction = if extra.value > 0.0 { "more" } else { "fewer" };
            format!("It needs {} {direction} shots than {other}.", plus_minus(extra.abs()))
        }
        Some(extra) => format!("It cannot be told apart from {other}: the difference is {} shots.", plus_minus(extra)),
    };
    match comparison.extra_misses.map(known_differences) {
        Some(Some(differences)) => format!("{overall} In misses, it has {differences}."),
        Some(None) => format!("{overall} No phase is known to differ."),
        None => overall,
    }
}

/// Which games and shots the phases of `shooters` count.
fn about_games(run: &RunAnalysis, shooters: &[Shooter]) -> String {
    let is_recounted = shooters.iter().any(|shooter| run.has_recounted_phases(shooter.row));
    let counts = shooters.iter().map(|&shooter| run.phases(shooter).map_or(0, PhaseTally::games)).dedup();
    let games = listed(counts.map(|count| count_of(count, if is_recounted { "recorded game" } else { "game" })));

    let mut text = format!("The phases cover {games}");
    if is_recounted {
        text += ", since a run stored in format 1 has no tally of them";
    }
    if shooters.iter().any(|shooter| !run.tally(shooter.row).forfeits.is_empty()) {
        text += ", without the forfeited ones";
    }
    if shooters.iter().any(|shooter| run.is_adjusted(shooter.row)) {
        text += ", with the luck left in";
    }
    if run.design().is_match() {
        text += ". A duel ends when either side has won, so the loser reaches the later phases less often, and a ship \
            counts only in the games in which it was found, or sunk";
    }
    text + "."
}

fn phase_table(explanation: &Explanation) -> TextTable {
    let Explanation { run, shooter, comparison, .. } = explanation;
    // The table has a line for each phase, and then one for the first hit, which `None` stands for.
    let figure = |shooter, line: Option<Phase>| match line {
        Some(phase) => run.misses(shooter, phase),
        None => run.first_hit(shooter),
    };

    let lines = Phase::ALL.map(Some).into_iter().chain([None]);
    let mut table = TextTable::of(lines)
        .text("in a game", |line| {
            line.map_or("shot of the first hit".into(), |phase| format!("misses {}", phase.activity()))
        })
        .number(&short_name(run, *shooter), |&line| figure(*shooter, line).map(plus_minus));
    if let Some(Comparison { other, extra_misses, is_identical: false, .. }) = comparison {
        table = table
            .number(&short_name(run, *other), |&line| figure(*other, line).map(plus_minus))
            .number("difference", |&line| Some(plus_minus((*extra_misses)?[line? as usize])));
    }
    table.build()
}

fn ship_table(run: &RunAnalysis, shooters: &[Shooter]) -> TextTable {
    let mut lines = Vec::new();
    for &shooter in shooters {
        let Some(phases) = run.phases(shooter) else { continue };
        for equal_ships in run.design().rules_of(shooter.row).fleet().chunk_by(u8::eq) {
            lines.push((equal_ships[0], shooter, phases));
        }
    }
    lines.sort_by_key(|&(length, ..)| Reverse(length));

    let times = |&(length, _, phases): &(u8, Shooter, &PhaseTally)| phases.ships[usize::from(length)];
    TextTable::of(lines)
        .number("ship", |(length, ..)| Some(length.to_string()))
        .text("shooter", |&(_, shooter, _)| short_name(run, shooter))
        .number("found at shot", |line| Some(fixed(times(line).found.mean()?, 1)))
        .number("sunk at shot", |line| Some(fixed(times(line).sunk.mean()?, 1)))
        .number("found last", |line| {
            let games = Some(line.2.games_with_all_found()).filter(|&games| games > 0)?;
            Some(chance(times(line).found_last as f64 / games as f64))
        })
        .build()
}

/// [`name`], or the row alone where that would make a wide column.
fn short_name(run: &RunAnalysis, shooter: Shooter) -> String {
    let name = name(run, shooter);
    if name.chars().count() <= MAX_HEADING {
        return name;
    }
    format!("{} of row {}", shooter.side.name(run.design().mode()), shooter.row + 1)
}
