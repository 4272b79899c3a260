//! The versions of the simulation, and which rows each of them plays differently.

use crate::experiment::{Design, Variant};

/// The version of the last of [`CHANGES`].
pub(crate) const SIMULATION_VERSION: u32 = FIRST_VERSION + CHANGES.len() as u32;
const FIRST_VERSION: u32 = 1;

/// A change that gives some rows other games for the same seed.
struct Change {
    /// What plays differently, as the subject of a sentence.
    subject: &'static str,
    affects: fn(&Design, usize) -> bool,
}

/// Each takes the simulation to its next version.
const CHANGES: &[Change] =
    &[Change { subject: "an attack that must infer which ship sank", affects: infers_sunk_ships }];

fn infers_sunk_ships(design: &Design, row: usize) -> bool {
    let lineups = [design.rows[row].player].into_iter().chain(design.rows[row].opponent);
    let mut attacks = lineups.map(|lineup| &design.attacks[lineup.attack]);
    design.rules_of(row).hides_sunk_ships() && attacks.any(|attack| !attack.outside && !ignores_sinkings(attack))
}

/// Whether the attack fires the same shots whichever ships it takes to be sunk.
fn ignores_sinkings(attack: &Variant) -> bool {
    matches!(attack.strategy.as_str(), "random" | "hunt-target" | "parity" | "ripple" | "bisector")
        && matches!(attack.value("sink"), Some("none" | "neighbours"))
        && attack.value("expect_gaps") == Some("false")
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

    let change = changes.iter().find(|change| (0..design.rows.len()).any(|row| (change.affects)(design, row)))?;
    Some(format!("{clause}, and {} plays differently", change.subject))
}
