//! Short names for rows, which say only what differs between them.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use crate::experiment::{Design, Factor, Lineup, Variant};
use crate::game::{Role, Rule, Rules, Side};

/// Whether a short name starts with its strategy.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ShowStrategy {
    Always,
    /// The strategy is left out where all the variants are of the same one.
    IfNeeded,
}

/// For each strategy among `variants`, the parameters in which its variants differ.
fn differing_keys<'a>(variants: &[&'a Variant], skipped: &[&str]) -> HashMap<&'a str, BTreeSet<&'a str>> {
    let mut firsts: HashMap<&str, &Variant> = HashMap::new();
    let mut differing: HashMap<&str, BTreeSet<&str>> = HashMap::new();
    for &variant in variants {
        let first = *firsts.entry(&variant.strategy).or_insert(variant);
        let keys = differing.entry(&variant.strategy).or_default();
        for key in variant.set.keys().chain(first.set.keys()) {
            if !skipped.contains(&key.as_str()) && variant.value(key) != first.value(key) {
                keys.insert(key);
            }
        }
    }
    differing
}

/// Names that tell `variants` apart, without the parameters in `skipped`. None if nothing else differs.
fn short_names(variants: &[&Variant], skipped: &[&str], show_strategy: ShowStrategy) -> Option<Vec<String>> {
    let differing = differing_keys(variants, skipped);
    let has_several_strategies = differing.len() > 1;
    if !has_several_strategies && differing.values().all(BTreeSet::is_empty) {
        return None;
    }

    // Beside a variant that is named by its strategy alone, a bare setting would look like another strategy.
    let sets_nothing =
        |variant: &&Variant| differing[variant.strategy.as_str()].iter().all(|&key| !variant.set.contains_key(key));
    let shows_strategy =
        has_several_strategies || show_strategy == ShowStrategy::Always || variants.iter().any(sets_nothing);

    let name = |variant: &Variant| {
        // A strategy with only one variant shows all that the user set.
        let keys = &differing[variant.strategy.as_str()];
        let is_shown = |key: &str| {
            if keys.is_empty() { !skipped.contains(&key) } else { keys.contains(key) && !variant.is_switched_off(key) }
        };
        let settings: Vec<String> =
            variant.set.keys().filter(|key| is_shown(key)).map(|key| variant.setting(key)).collect();

        if settings.is_empty() {
            variant.strategy.clone()
        } else if shows_strategy {
            format!("{}:{}", variant.strategy, settings.join(","))
        } else {
            settings.join(", ")
        }
    };
    Some(variants.iter().map(|variant| name(variant)).collect())
}

pub(crate) fn variant_names(variants: &[&Variant]) -> Vec<String> {
    let whole_names = || variants.iter().map(ToString::to_string).collect();
    short_names(variants, &[], ShowStrategy::IfNeeded).unwrap_or_else(whole_names)
}

pub(crate) fn player_names(design: &Design, players: &[Lineup]) -> Vec<String> {
    let attacks: Vec<&Variant> = players.iter().map(|&player| design.variant(player, Role::Attack)).collect();
    let defences: Vec<&Variant> = players.iter().map(|&player| design.variant(player, Role::Defence)).collect();
    let attack_names = short_names(&attacks, &[], ShowStrategy::Always);
    let defence_names = short_names(&defences, &[], ShowStrategy::Always);

    match (attack_names, defence_names) {
        (Some(attack_names), Some(defence_names)) => {
            let halves = attack_names.into_iter().zip(defence_names);
            players
                .iter()
                .zip(halves)
                .map(|(&player, (attack, defence))| joined(design, player, attack, &defence))
                .collect()
        }
        (Some(_), None) => variant_names(&attacks),
        (None, Some(_)) => variant_names(&defences),
        (None, None) => players.iter().map(|&player| design.player_name(player)).collect(),
    }
}

/// `attack@defence`, from short names for the two strategies of `player`. A bot that has both roles is named once.
fn joined(design: &Design, player: Lineup, attack: String, defence: &str) -> String {
    if design.is_one_bot(player) { attack } else { format!("{attack}@{defence}") }
}

/// For each of `sets`, the rules in which they differ, other than those in `skipped`.
fn rule_names(sets: &[&Rules], skipped: &[&Factor]) -> Vec<String> {
    let differs = |rule: Rule| sets.iter().any(|rules| rules.value(rule) != sets[0].value(rule));
    let shown: Vec<Rule> =
        Rule::ALL.into_iter().filter(|&rule| !skipped.contains(&&Factor::Rule(rule)) && differs(rule)).collect();

    sets.iter().map(|rules| rules.describe(shown.iter().copied())).collect()
}

/// A name for each set of rules of `design`. It is empty where there is only one.
pub(super) fn rule_set_names(design: &Design) -> Vec<String> {
    let sets: Vec<&Rules> = design.rules.iter().collect();
    rule_names(&sets, &[])
}

/// What tells `rows` apart, other than the factors in `skipped`. Where nothing does, the names are empty.
pub(crate) fn differences(design: &Design, rows: &[usize], skipped: &[&Factor]) -> Vec<String> {
    // The short names of the variants that `rows` have on one side, in one role. None if those do not differ.
    let names_of = |side: Side, role: Role, show: ShowStrategy| {
        let lineups = rows.iter().filter_map(|&row| design.rows[row].lineup(side));
        let variants: Vec<&Variant> = lineups.map(|lineup| design.variant(lineup, role)).collect();
        // A bot that has both roles has its attack's parameters in both.
        let has_one_bot =
            rows.iter().filter_map(|&row| design.rows[row].lineup(side)).any(|lineup| design.is_one_bot(lineup));
        let is_own = |factor: &&&Factor| factor.is_of(side, role) || (has_one_bot && factor.is_of(side, Role::Attack));
        let own_factors = skipped.iter().filter(is_own);
        let skipped_keys: Vec<&str> = own_factors.map(|factor| factor.key()).collect();
        short_names(&variants, &skipped_keys, show)
    };
    let by_role = |side: Side, show: ShowStrategy| -> Vec<Vec<String>> {
        Role::BOTH.into_iter().filter_map(|role| names_of(side, role, show)).collect()
    };

    // Where several of a row's strategies differ, a parameter alone would not say whose it is.
    let differing: usize = Side::BOTH.into_iter().map(|side| by_role(side, ShowStrategy::IfNeeded).len()).sum();
    let show = if differing > 1 { ShowStrategy::Always } else { ShowStrategy::IfNeeded };

    let side_names = |side: Side| -> Vec<String> {
        let roles = by_role(side, show);
        let name = |index: usize| match (&roles[..], design.rows[rows[index]].lineup(side)) {
            ([attacks, defences], Some(player)) if design.is_match() => {
                joined(design, player, attacks[index].clone(), &defences[index])
            }
            _ => roles.iter().map(|names| names[index].as_str()).join(" vs "),
        };
        (0..rows.len()).map(name).collect()
    };
    let players = side_names(Side::Player);
    let opponents = side_names(Side::Opponent);
    let sets: Vec<&Rules> = rows.iter().map(|&row| design.rules_of(row)).collect();
    let rules = rule_names(&sets, skipped);

    let name = |index: usize| {
        let sides = match opponents[index].as_str() {
            "" => players[index].clone(),
            opponent => format!("{} vs {opponent}", players[index]),
        };
        [sides.trim(), &rules[index]].into_iter().filter(|part| !part.is_empty()).join(", ")
    };
    (0..rows.len()).map(name).collect()
}

/// Like [`differences`], but a row that would have an empty name gets its whole one.
pub(crate) fn row_names(design: &Design, rows: &[usize]) -> Vec<String> {
    let mut names = differences(design, rows, &[]);
    for (name, &row) in names.iter_mut().zip(rows) {
        if name.is_empty() {
            *name = design.names(row).join(" vs ");
        }
    }
    names
}

/// What [`differences`] leaves out of the names of `rows`, such as `the attack ripple:start=2` and `the defence uniform`.
pub(crate) fn shared(design: &Design, rows: &[usize]) -> Vec<String> {
    let lineups = |side| rows.iter().filter_map(move |&row| design.rows[row].lineup(side));
    let opponent = lineups(Side::Opponent).all_equal_value().ok();
    let mut players = lineups(Side::Player).collect_vec();
    if design.is_tournament && opponent.is_none() {
        players.extend(lineups(Side::Opponent));
    }

    let mut parts = Vec::new();
    for role in Role::BOTH {
        let variants = players.iter().map(|&player| design.variant(player, role)).collect_vec();
        let Ok(strategy) = variants.iter().map(|variant| &variant.strategy).all_equal_value() else { continue };
        let is_shared = |key: &&String| variants.iter().map(|variant| variant.value(key)).all_equal();
        let settings = variants[0].set.keys().filter(is_shared).map(|key| variants[0].setting(key)).join(",");
        parts.push(format!("the {} {strategy}{}{settings}", role.name(), if settings.is_empty() { "" } else { ":" }));
    }
    parts.extend(opponent.map(|opponent| format!("the opponent {}", design.player_name(opponent))));
    parts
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

        let switched = names(&compare(&["parity:sink=line/density,hit_weight=2/4"]));
        assert_eq!(switched, ["sink=line", "hit_weight=2, sink=density", "hit_weight=4, sink=density"]);
    }
}
