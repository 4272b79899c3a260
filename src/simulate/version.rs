//! The versions of the simulation, and which rows each of them plays differently.

use std::collections::HashSet;

use crate::experiment::{Design, Lineup, Variant};
use crate::game::Rules;
use crate::strategy::is_tight;

/// The version of the last of [`CHANGES`].
pub(crate) const SIMULATION_VERSION: u32 = FIRST_VERSION + CHANGES.len() as u32;
const FIRST_VERSION: u32 = 1;

/// A change that gives some rows other games for the same seed.
struct Change {
    /// What plays differently, as the subject of a sentence.
    subject: &'static str,
    affects: fn(&Design) -> bool,
}

/// Each takes the simulation to its next version.
const CHANGES: &[Change] = &[
    Change { subject: "an attack that must infer which ship sank", affects: infers_sunk_ships },
    Change { subject: "a defence that samples a tight fleet", affects: samples_tight_fleet },
    Change { subject: "`admiral`", affects: uses_admiral },
];

/// Each side of each row, with the rules that it plays under.
fn lineups(design: &Design) -> impl Iterator<Item = (Lineup, &Rules)> {
    design
        .rows
        .iter()
        .flat_map(|row| [row.player].into_iter().chain(row.opponent).map(|lineup| (lineup, &design.rules[row.rules])))
}

fn infers_sunk_ships(design: &Design) -> bool {
    lineups(design).any(|(lineup, rules)| {
        let attack = &design.attacks[lineup.attack];
        rules.hides_sunk_ships() && !attack.outside && !ignores_sinkings(attack)
    })
}

/// Whether the attack fires the same shots whichever ships it takes to be sunk.
fn ignores_sinkings(attack: &Variant) -> bool {
    matches!(attack.strategy.as_str(), "random" | "hunt-target" | "parity" | "ripple" | "bisector")
        && matches!(attack.value("sink"), Some("none" | "neighbours"))
        && attack.value("expect_gaps") == Some("false")
}

fn samples_tight_fleet(design: &Design) -> bool {
    let sampled = lineups(design).filter_map(|(lineup, rules)| sampled_rules(&design.defences[lineup.defence], rules));
    sampled.collect::<HashSet<Rules>>().iter().any(is_tight)
}

/// The rules under which `defence` draws uniform layouts, if it ever does.
fn sampled_rules(defence: &Variant, rules: &Rules) -> Option<Rules> {
    match defence.strategy.as_str() {
        _ if defence.outside => None,
        "uniform" | "spread" | "clustered" | "aligned" | "edges" | "switching" => Some(rules.clone()),
        "apart" => Some(rules.with_gaps()),
        "heatmap" | "search-heat" => {
            (defence.value("gap") == Some("true") && defence.value("warmup") != Some("0")).then(|| rules.with_gaps())
        }
        _ => None,
    }
}

fn uses_admiral(design: &Design) -> bool {
    let mut variants =
        lineups(design).flat_map(|(lineup, _)| [&design.attacks[lineup.attack], &design.defences[lineup.defence]]);
    variants.any(|variant| variant.strategy == "admiral" && !variant.outside)
}

/// Why `design` gives other games in simulation version `new` than in `old`, as a clause. None if it gives the same.
pub(crate) fn change_of_play(design: &Design, old: u32, new: u32) -> Option<String> {
    if old == new {
        return None;
    }
    let clause = format!("the simulation version changed from {old} to {new}");

    let index_of = |version: u32| Some(version.checked_sub(FIRST_VERSION)? as usize);
    let between = index_of(old.min(new)).zip(index_of(old.max(new))).and_then(|(start, end)| CHANGES.get(start..end));
    let Some(changes) = between else {
        // Nothing is known of one of the versions.
        return Some(clause);
    };

    let change = changes.iter().find(|change| (change.affects)(design))?;
    Some(format!("{clause}, and {} plays differently", change.subject))
}
