//! What the verdict says of taking out the luck: what that gained, and why some rows keep their plain figures.

use std::collections::BTreeSet;

use crate::experiment::group_by;
use crate::game::Side;
use crate::results::RunAnalysis;
use crate::stats::{MIN_ADJUSTED_GAMES, Unadjusted};
use crate::words::{listed, roughly, with_commas};

const MAX_NUMBERED_ROWS: usize = 4;
/// What it means that games are [suspect](Unadjusted::Suspect).
pub(in crate::export) const SUSPICION: &str = "the luck does not average out, as it must in fair games. The attack \
    may know something of the layouts";

pub(super) fn sentences(run: &RunAnalysis) -> Vec<String> {
    if run.design().is_match() {
        return Vec::new();
    }
    let adjusted: Vec<usize> = run.played().filter(|&row| run.is_adjusted(row)).collect();
    let mut sentences = Vec::from_iter(about_gain(run, &adjusted));

    let plain = run.played().filter(|&row| !run.is_adjusted(row) && !run.is_suspect(row));
    for rows in group_by(plain, |&row| run.unadjusted(row) == Some(Unadjusted::NotMeasured)) {
        sentences.push(format!("{}: {}.", subject(run, &rows), explain(run, &rows)));
    }
    sentences
}

/// Says which rows are suspect, and what follows from that. None if no row is.
pub(in crate::export) fn about_suspects(run: &RunAnalysis) -> Option<String> {
    let rows: Vec<usize> = run.played().filter(|&row| run.is_suspect(row)).collect();
    let names = rows.iter().map(|&row| format!("{} (row {})", run.design().name(row, Side::Player), row + 1));
    let (subject, verb) = if rows.len() == 1 { ("That row", "is") } else { ("Those rows", "are") };
    (!rows.is_empty()).then(|| {
        format!("For {}, {SUSPICION}. {subject} {verb} plain, and {verb} compared with no other.", listed(names))
    })
}

/// How many plain games the adjusted `rows` are as good as. None if there are no such rows.
fn about_gain(run: &RunAnalysis, rows: &[usize]) -> Option<String> {
    let games = span(rows.iter().map(|&row| run.tally(row).games()), with_commas)?;
    let equivalent = span(rows.iter().filter_map(|&row| run.equivalent_games(row)), roughly)?;
    let each = if rows.len() > 1 { " a row" } else { "" };
    Some(format!("With the luck taken out: {games} games{each}, as good as {equivalent}."))
}

/// Such as `140 to 690`, or one number if the least and the most are `shown` alike.
fn span(counts: impl Iterator<Item = u64> + Clone, shown: fn(u64) -> String) -> Option<String> {
    let least = shown(counts.clone().min()?);
    let most = shown(counts.max()?);
    Some(if least == most { most } else { format!("{least} to {most}") })
}

fn subject(run: &RunAnalysis, rows: &[usize]) -> String {
    match rows {
        _ if rows.len() == run.played().count() => "The figures are plain".into(),
        [row] => format!("Row {} is plain", row + 1),
        _ if rows.len() > MAX_NUMBERED_ROWS => format!("{} rows are plain", with_commas(rows.len())),
        _ => format!("Rows {} are plain", listed(rows.iter().map(|row| (row + 1).to_string()))),
    }
}

/// Why `rows` are plain. The luck was measured in all of them, or in none.
fn explain(run: &RunAnalysis, rows: &[usize]) -> String {
    let design = run.design();
    let is_shared = |&reason: &Unadjusted| rows.iter().all(|&row| run.unadjusted(row) == Some(reason));
    let Some(reason) = run.unadjusted(rows[0]).filter(is_shared) else {
        return "they have too few games, or gain nothing".into();
    };
    match reason {
        Unadjusted::NotMeasured if run.tally(rows[0]).lacks_counters() => {
            "the run began in a release that did not measure luck".into()
        }
        Unadjusted::NotMeasured if !design.adjust => "the luck is left in, as `adjust` is off".into(),
        Unadjusted::NotMeasured => {
            let defences: BTreeSet<&str> =
                rows.iter().map(|&row| design.defences[design.rows[row].player.defence].strategy.as_str()).collect();
            let defences = listed(defences.into_iter().map(String::from));
            format!("luck cannot be measured against {defences}, whose exact odds are not known")
        }
        Unadjusted::TooFewGames => format!("the luck was measured in fewer than {MIN_ADJUSTED_GAMES} games"),
        Unadjusted::Suspect => SUSPICION.into(),
        Unadjusted::NoGain => "taking out the luck gains next to nothing there".into(),
    }
}
