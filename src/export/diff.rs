//! The comparison of two runs as people read it: a table, and what it says.

use super::numbers::{fixed, places, plus_minus};
use super::{Reader, TextTable};
use crate::game::Side;
use crate::results::labels::row_names;
use crate::results::{Assessment, Diff, RowDiff};
use crate::stats::Estimate;
use crate::words::{count_of, listed, with_commas};

pub(crate) fn table(diff: &Diff) -> TextTable {
    let measure = diff.measure();
    let design = diff.new.design();
    let figure = |estimate: Option<Estimate>| {
        let shown = measure.shown(estimate?);
        Some(fixed(shown.value, places(shown).max(1)) + measure.suffix())
    };

    let mut table = TextTable::of(&diff.changes).number("row", |change| Some((change.new_row + 1).to_string()));
    for side in Side::BOTH {
        table = table.text(side.name(design.mode()), |change| {
            let before = diff.old_label(change.old_row, side);
            let after = design.label(change.new_row, side);
            if before == after { design.name(change.new_row, side) } else { format!("{before} → {after}") }
        });
    }
    if design.rules.len() > 1 {
        table = table.text("rules", |change| diff.new.rule_names[design.rows[change.new_row].rules].clone());
    }
    table
        .number("old", |change| figure(diff.old_estimate(change.old_row)))
        .number("new", |change| figure(diff.new.try_estimate(change.new_row)))
        .number("new − old", |change| Some(plus_minus(measure.shown(change.difference?))))
        .text("", |change| match (change.assessment, change.subject) {
            (Assessment::Better | Assessment::Worse, Side::Opponent) => {
                format!("{} for the {}", change.assessment.name(), change.subject.name(design.mode()))
            }
            _ => change.assessment.name().into(),
        })
        .build()
}

/// What changed and how that was measured, and then whether the new run is within the `allowed` loss.
pub(crate) fn sentences(diff: &Diff, allowed: Option<f64>, reader: Reader) -> Vec<String> {
    let finding = match &diff.changes[..] {
        [change] if diff.new.design().rows.len() == 1 => about_change(diff, change, reader),
        _ => about_assessments(diff),
    };
    [finding, about_method(diff)].into_iter().chain(allowed.map(|allowed| about_gate(diff, allowed, reader))).collect()
}

/// Why two rows cannot be compared. The reason may name a file, which only the organiser is told.
fn obstacle_for(reader: Reader, obstacle: &str) -> &str {
    if reader == Reader::Public && obstacle.contains('/') { "a file or a strategy changed" } else { obstacle }
}

fn about_change(diff: &Diff, change: &RowDiff, reader: Reader) -> String {
    let subject = format!("The new {}", change.subject.name(diff.new.design().mode()));
    let Some(loss) = change.loss else {
        return format!(
            "{subject} cannot be compared with the old: {}.",
            obstacle_for(reader, change.obstacle.as_deref().unwrap_or_default())
        );
    };
    let amount = format!("{} {}", plus_minus(loss.abs()), diff.measure().difference_unit());
    match change.assessment {
        Assessment::Better | Assessment::Worse => {
            format!("{subject} is {} than the old, by {amount}.", change.assessment.name())
        }
        Assessment::Identical => format!("{subject} is identical to the old: every game came out the same."),
        Assessment::Unclear | Assessment::Incomparable => {
            format!("{subject} cannot be told apart from the old: they differ by {amount}.")
        }
    }
}

fn about_assessments(diff: &Diff) -> String {
    let mut parts = Vec::new();
    use Assessment::*;
    for assessment in [Worse, Better, Identical, Unclear, Incomparable] {
        let count = diff.changes.iter().filter(|change| change.assessment == assessment).count();
        let state = if assessment == Unclear { "not known to differ" } else { assessment.name() };
        if count > 0 {
            parts.push(format!("{} {} {state}", with_commas(count), if count == 1 { "is" } else { "are" }));
        }
    }
    format!("Of {} that both runs have, {}.", count_of(diff.changes.len() as u64, "row"), listed(parts))
}

fn about_method(diff: &Diff) -> String {
    let pairing = match diff.changes.iter().filter(|change| change.is_paired).count() {
        0 => "The runs played different games, so the differences are not paired",
        paired if paired == diff.changes.len() => "The runs share their seed and rules, so the differences are paired",
        _ => "The differences are paired where the rules are the same",
    };
    let is_adjusted = |change: &RowDiff| diff.old.is_adjusted(change.old_row) || diff.new.is_adjusted(change.new_row);
    let luck = if diff.changes.iter().any(is_adjusted) { ", and the luck is taken out where it can be" } else { "" };
    let intervals = if diff.changes.len() > 1 { " The 95% intervals hold for all rows at once." } else { "" };
    format!("{pairing}{luck}.{intervals}")
}

fn about_gate(diff: &Diff, allowed: f64, reader: Reader) -> String {
    let limit = diff.measure().amount(allowed);
    if diff.passes(allowed) {
        return format!("PASSED: no row is worse by more than {limit}.");
    }
    let failures = diff.failures(allowed);
    if failures.is_empty() {
        return format!("FAILED: the new run lacks {} of the old.", count_of(diff.lost_rows().len() as u64, "row"));
    }

    let rows: Vec<usize> = diff.changes.iter().map(|change| change.new_row).collect();
    let names = row_names(diff.new.design(), &rows);
    let name = |change: &&RowDiff| names[rows.partition_point(|&row| row < change.new_row)].clone();
    let subject = |changes: &[&RowDiff]| {
        format!("{} {}", listed(changes.iter().map(name)), if changes.len() == 1 { "is" } else { "are" })
    };

    let (worse, unclear): (Vec<&RowDiff>, Vec<&RowDiff>) =
        failures.into_iter().partition(|change| change.loss.is_some_and(|loss| loss.is_above(allowed)));
    if !worse.is_empty() {
        return format!("FAILED: {} worse by more than {limit}.", subject(&worse));
    }
    if let Some(obstacle) = unclear.iter().find_map(|change| change.obstacle.as_ref()) {
        let alike: Vec<&RowDiff> =
            unclear.iter().copied().filter(|change| change.obstacle.as_ref() == Some(obstacle)).collect();
        let obstacle = obstacle_for(reader, obstacle);
        return format!("FAILED: {} not comparable with the old run: {obstacle}.", subject(&alike));
    }
    let why = if unclear.iter().all(|change| change.assessment == Assessment::Identical) {
        "the program has changed, and so few games may have missed a rare difference"
    } else {
        "more games may settle it"
    };
    format!("FAILED: {} not known to be within {limit} of the old run; {why}.", subject(&unclear))
}
