//! What the verdict says of forfeits, copies and disqualifications.

use super::Reader;
use super::paragraph::{MAX_LINES, Paragraph, first_few};
use crate::experiment::group_by;
use crate::export::standings::forfeits_by_reason;
use crate::game::Side;
use crate::results::{Measure, RunAnalysis, Table, Totals};
use crate::words::{capitalised, count_of, listed, with_commas};

/// A paragraph for each side of a row that has forfeits. In a tournament there is one for each player.
pub(super) fn about_forfeits(run: &RunAnalysis) -> Vec<Paragraph> {
    let design = run.design();
    let sides = run.played().flat_map(|row| Side::BOTH.map(|side| (row, side)));
    let (mut subjects, noun) = if design.is_tournament {
        (group_by(sides, |&(row, side)| design.competitor(row, side)), "player")
    } else {
        (sides.map(|side| vec![side]).collect(), "row")
    };
    subjects.retain(|sides| sides.iter().any(|&(row, side)| run.tally(row).forfeits_by(side).next().is_some()));

    let paragraphs = subjects.iter().map(|sides| Paragraph::new(about_forfeits_of(run, sides)));
    first_few(paragraphs, MAX_LINES, noun, Table::Forfeits)
}

/// `sides` has each row of one competitor, with its side in that row.
fn about_forfeits_of(run: &RunAnalysis, sides: &[(usize, Side)]) -> String {
    let mut totals = Totals::default();
    for &(row, side) in sides {
        totals.add(run.tally(row), side);
    }

    let (row, side) = sides[0];
    let name = |side| run.design().name(row, side);
    let forfeited = format!(
        "{} forfeited {} of {} ({})",
        name(side),
        with_commas(totals.forfeit_count()),
        count_of(totals.games, "game"),
        forfeits_by_reason(&totals)
    );
    if sides.len() > 1 {
        return format!("{forfeited}{}, which flatters its opponents.", run.with_rules(run.design().rows[row].rules));
    }

    let effect = match (run.measure(), side) {
        (Measure::WinRate, _) => &format!("which flatters {}", name(side.other())),
        (Measure::Shots, Side::Player) => "each charged every cell of the board; `mean_completed` leaves them out",
        (Measure::Shots, Side::Opponent) => "each counted as sunk without a miss; `mean_completed` leaves them out",
    };
    format!("Row {}: {forfeited}, {effect}.", row + 1)
}

/// A sentence for each set of entries that have the same files.
pub(super) fn about_copies(run: &RunAnalysis) -> Vec<String> {
    let sentence = |names: Vec<&str>| format!("{} have the same files.", listed(names.into_iter().map(String::from)));
    run.manifest().copies().into_iter().map(sentence).collect()
}

pub(super) fn about_disqualified(run: &RunAnalysis, reader: Reader) -> Vec<String> {
    let design = run.design();
    let mut sentences = Vec::new();
    for entry in run.manifest().disqualified.as_slice() {
        let name = design.name(entry.row, entry.side);
        let subject = if design.is_match() {
            name
        } else {
            capitalised(&format!("the {} {name}", entry.side.name(design.mode())))
        };
        let rules = run.with_rules(design.rows[entry.row].rules);
        let reason = match reader {
            Reader::Organiser => entry.reason.trim_end_matches('.').into(),
            Reader::Public => entry.public_reason(),
        };
        sentences.push(format!("{subject} is disqualified{rules}, and its games are left out. It {reason}."));
    }
    sentences
}
