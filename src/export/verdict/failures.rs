//! What the verdict says of forfeits, illegal answers, copies and disqualifications.

use super::Reader;
use super::paragraph::first_few;
use crate::experiment::group_by;
use crate::export::standings::forfeits_by_reason;
use crate::game::Side;
use crate::results::{Measure, RunAnalysis, Table, Totals};
use crate::store::Disqualification;
use crate::words::{capitalised, count_of, listed, with_commas};

/// One side of a row, or in a tournament one player in all its rows.
struct Subject {
    /// Each row, with its side in that row.
    sides: Vec<(usize, Side)>,
    totals: Totals,
}

/// A paragraph for each subject that has forfeits, and then for each that gave illegal answers.
pub(super) fn about_faults(run: &RunAnalysis) -> Vec<String> {
    let design = run.design();
    let sides = run.played().flat_map(|row| Side::BOTH.map(|side| (row, side)));
    let (sides, noun) = if design.is_tournament {
        (group_by(sides, |&(row, side)| design.competitor(row, side)), "player")
    } else {
        (sides.map(|side| vec![side]).collect(), "row")
    };
    let subject = |sides: Vec<(usize, Side)>| Subject { totals: Totals::of(run, sides.iter().copied()), sides };
    let subjects: Vec<Subject> = sides.into_iter().map(subject).collect();

    let with_forfeits: Vec<&Subject> = subjects.iter().filter(|subject| subject.totals.forfeit_count() > 0).collect();
    let forfeits = with_forfeits.iter().map(|subject| about_forfeits(run, subject));
    let illegal: Vec<String> = subjects.iter().filter_map(|subject| about_illegal_answers(run, subject)).collect();

    let mut paragraphs = first_few(forfeits, noun, Table::Forfeits);
    paragraphs.extend(first_few(illegal.into_iter(), noun, Table::Summary));
    paragraphs
}

fn about_illegal_answers(run: &RunAnalysis, Subject { sides, totals }: &Subject) -> Option<String> {
    let answers = count_of(totals.illegal_answers().filter(|&answers| answers > 0)?, "illegal answer");
    let (row, side) = sides[0];
    let (prefix, rules) = match sides.len() {
        1 => (format!("Row {}: ", row + 1), String::new()),
        _ => (String::new(), run.with_rules(run.design().rows[row].rules)),
    };
    let (name, games) = (run.design().name(row, side), count_of(totals.games, "game"));
    Some(format!("{prefix}{name} was asked again after {answers} in {games}{rules}."))
}

fn about_forfeits(run: &RunAnalysis, Subject { sides, totals }: &Subject) -> String {
    let (row, side) = sides[0];
    let name = |side| run.design().name(row, side);
    let forfeited = format!(
        "{} forfeited {} of {} ({})",
        name(side),
        with_commas(totals.forfeit_count()),
        count_of(totals.games, "game"),
        forfeits_by_reason(totals)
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

pub(in crate::export) fn about_disqualification(run: &RunAnalysis, entry: &Disqualification, reader: Reader) -> String {
    let design = run.design();
    let name = design.name(entry.row, entry.side);
    let subject =
        if design.is_match() { name } else { capitalised(&format!("the {} {name}", entry.side.name(design.mode()))) };
    let rules = run.with_rules(design.rows[entry.row].rules);
    let reason = match reader {
        Reader::Organiser => entry.reason.trim_end_matches('.').into(),
        Reader::Public => entry.public_reason(),
    };
    format!("{subject} is disqualified{rules}, and its games are left out. It {reason}.")
}
