//! Short names for rows, which say only what differs between them.

use std::collections::{BTreeSet, HashMap};

use crate::experiment::{Design, Factor, Lineup, Side, Variant};
use crate::game::{RULE_KEYS, Rules};
use crate::strategy::Role;

/// Names that tell `variants` apart without the parameters in `skipped`, or none if nothing else differs.
/// Unless `named`, a strategy that they all share is left out.
fn tell_apart(variants: &[&Variant], skipped: &[&str], named: bool) -> Option<Vec<String>> {
    let mut families: HashMap<&str, (&Variant, BTreeSet<&str>)> = HashMap::new();
    for variant in variants {
        let (first, differing) = families.entry(&variant.strategy).or_insert((variant, BTreeSet::new()));
        let keys = variant.set.keys().chain(first.set.keys()).map(String::as_str);
        differing.extend(keys.filter(|key| !skipped.contains(key) && variant.value(key) != first.value(key)));
    }
    if families.len() < 2 && families.values().all(|(_, differing)| differing.is_empty()) {
        return None;
    }
    let name = |variant: &&Variant| {
        let differing = &families[variant.strategy.as_str()].1;
        let is_shown = |key: &&String| {
            if differing.is_empty() { !skipped.contains(&key.as_str()) } else { differing.contains(key.as_str()) }
        };
        let settings: Vec<String> = variant.set.keys().filter(is_shown).map(|key| variant.setting(key)).collect();
        match settings[..] {
            [] => variant.strategy.clone(),
            _ if named || families.len() > 1 => format!("{}:{}", variant.strategy, settings.join(",")),
            _ => settings.join(", "),
        }
    };
    Some(variants.iter().map(name).collect())
}

pub(super) fn variant_names(variants: &[&Variant]) -> Vec<String> {
    tell_apart(variants, &[], false).unwrap_or_else(|| variants.iter().map(ToString::to_string).collect())
}

pub(super) fn player_names(design: &Design, players: &[Lineup]) -> Vec<String> {
    let variants = |role| players.iter().map(|&player| design.variant(player, role)).collect::<Vec<_>>();
    match [Role::Attack, Role::Defence].map(|role| tell_apart(&variants(role), &[], true)) {
        [Some(attacks), Some(defences)] => {
            attacks.iter().zip(defences).map(|(attack, defence)| format!("{attack}@{defence}")).collect()
        }
        [Some(_), None] => variant_names(&variants(Role::Attack)),
        [None, Some(_)] => variant_names(&variants(Role::Defence)),
        [None, None] => players.iter().map(|&player| design.player_label(player)).collect(),
    }
}

/// For each of `sets`, the rules in which they differ, other than those `skipped`.
fn rule_names(sets: &[&Rules], skipped: &[&str]) -> Vec<String> {
    let values: Vec<[String; 4]> = sets.iter().map(|rules| rules.values()).collect();
    let differs =
        |&rule: &usize| !skipped.contains(&RULE_KEYS[rule]) && values.iter().any(|own| own[rule] != values[0][rule]);
    let differing: Vec<usize> = (0..RULE_KEYS.len()).filter(differs).collect();
    values
        .iter()
        .map(|own| {
            differing.iter().map(|&rule| format!("{}={}", RULE_KEYS[rule], own[rule])).collect::<Vec<_>>().join(" ")
        })
        .collect()
}

/// A name for each set of rules of `design`. It is empty where there is only one.
pub(super) fn rule_set_names(design: &Design) -> Vec<String> {
    rule_names(&design.rules.iter().collect::<Vec<_>>(), &[])
}

/// What tells `rows` apart, other than the factors `skipped`. Where nothing does, the names are empty.
pub(super) fn differences(design: &Design, rows: &[usize], skipped: &[&Factor]) -> Vec<String> {
    let skipped_of = |side: Side, owner: &str| -> Vec<&str> {
        skipped
            .iter()
            .filter(|factor| match factor {
                Factor::Parameter { side: own, role, .. } => (*own, role.name()) == (side, owner),
                Factor::Rule(_) => owner == "rules",
            })
            .map(|factor| factor.key())
            .collect()
    };
    let slot = |(side, role): (Side, Role), named: bool| {
        let lineup =
            |&row: &usize| if side == Side::Player { Some(design.rows[row].player) } else { design.rows[row].opponent };
        let variants: Vec<&Variant> =
            rows.iter().filter_map(lineup).map(|lineup| design.variant(lineup, role)).collect();
        tell_apart(&variants, &skipped_of(side, role.name()), named)
    };
    let slots = Side::BOTH.map(|side| [(side, Role::Attack), (side, Role::Defence)]);
    let named = slots.as_flattened().iter().filter(|&&which| slot(which, false).is_some()).count() > 1;
    let [own, theirs] = slots.map(|side| side.map(|which| slot(which, named)));
    let rules = rule_names(
        &rows.iter().map(|&row| design.rules_of(row)).collect::<Vec<_>>(),
        &skipped_of(Side::Player, "rules"),
    );
    let name = |index: usize| {
        let joined = |side: &[Option<Vec<String>>; 2], joint| {
            side.iter().flatten().map(|names| names[index].as_str()).collect::<Vec<_>>().join(joint)
        };
        let (own, theirs) = (joined(&own, if design.is_match() { "@" } else { " vs " }), joined(&theirs, "@"));
        let sides = if theirs.is_empty() { own } else { format!("{own} vs {theirs}") };
        [sides.trim(), &rules[index]].iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(", ")
    };
    (0..rows.len()).map(name).collect()
}

/// Like [`differences`], but a row that stands alone gets its whole name.
pub(super) fn row_names(design: &Design, rows: &[usize]) -> Vec<String> {
    let or_whole =
        |(name, &row): (String, &usize)| if name.is_empty() { design.labels(row).join(" vs ") } else { name };
    differences(design, rows, &[]).into_iter().zip(rows).map(or_whole).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Catalogue, Experiment};

    fn names(experiment: &Experiment) -> Vec<String> {
        let design = experiment.plan().unwrap().design;
        row_names(&design, &(0..design.rows.len()).collect::<Vec<_>>())
    }

    #[test]
    fn names_say_only_what_differs() {
        let compare = |attacks: &[&str]| Experiment::compare(attacks, &Catalogue::default()).unwrap();
        assert_eq!(names(&compare(&["ripple:start=2,reach=1/2"])), ["reach=1", "reach=2"]);
        assert_eq!(names(&compare(&["ripple:reach=1", "bisector"])), ["ripple:reach=1", "bisector"]);
        assert_eq!(names(&compare(&["ripple"]).rule("sunk", "none/flag").unwrap()), ["sunk=none", "sunk=flag"]);
        assert_eq!(names(&compare(&["ripple"])), ["ripple vs uniform"]);
    }
}
