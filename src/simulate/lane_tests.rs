//! Holds the attacks in lanes to their first definitions, game by game, under random rules and parameters.

use std::time::Duration;

use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::tests::{match_row, recorded_games, simulator, solo_row};
use crate::experiment::{PreparedRow, Side};
use crate::game::{Rule, Rules};
use crate::kernel::Backend;
use crate::random::Random;
use crate::store::write_game;
use crate::testing::rules;

const RULE_SETS: u64 = 60;
/// Enough for every lane to play several.
const GAMES: u64 = 100;

fn one_of<'a>(words: &[&'a str], random: &mut Random) -> &'a str {
    words[random.below(words.len())]
}

/// Rules that lanes cover. The fleet may be crowded, so that ships often touch.
fn random_rules(random: &mut Random) -> Rules {
    let mut side = || [16, 1 + random.below(16), 4 + random.below(8)][random.below(3)];
    let (columns, rows) = (side(), side());
    let touching = one_of(&["allowed", "allowed", "corners", "never"], random);
    let sunk = match touching {
        "allowed" => one_of(&["cells", "cells", "none"], random),
        _ => one_of(&["cells", "length", "flag", "none"], random),
    };

    let max_length = columns.max(rows).min([2, 5, 16][random.below(3)]);
    let mut fleet = Vec::new();
    let mut room = columns * rows * 2 / 3;
    while fleet.is_empty() || (fleet.len() < 32 && !random.chance(0.05)) {
        let length = 1 + random.below(max_length);
        let needed = if touching == "allowed" { length + 1 } else { 2 * length + 4 };
        if needed > room && !fleet.is_empty() {
            break;
        }
        room = room.saturating_sub(needed);
        fleet.push(length.to_string());
    }
    rules(&format!("{columns}x{rows}"), &fleet.join(","), touching, sunk)
}

/// Every hunt that lanes cover, each with random parameters and a random sinker.
fn random_attacks(random: &mut Random) -> Vec<String> {
    let mut choose = |words: &[&'static str]| one_of(words, random);
    let weights = ["0", "1", "2", "5", "9"];
    let hunts = [
        "random:".to_owned(),
        "parity:".to_owned(),
        "terminator:".to_owned(),
        "density:".to_owned(),
        format!(
            "kobayashi:{},primary_bias={},",
            choose(&["pattern=26+24", "pattern=30+20", "mix=0.3"]),
            choose(&["0", "0.5", "0.9", "1"])
        ),
        format!("deathflame:distance={},", choose(&["shortest", "longest", "1", "3", "26", "5 4 2"])),
        format!(
            "ripple:start={},reach={},hit_gain={},miss_loss={},",
            choose(&weights),
            choose(&["0", "1", "5", "17"]),
            choose(&weights),
            choose(&weights)
        ),
        format!(
            "bisector:hit_gain={},miss_loss={},line_gain={},centre_gain={},patience={},jump_misses={},centres={},",
            choose(&weights),
            choose(&weights),
            choose(&weights),
            choose(&weights),
            choose(&["0", "1", "2", "7"]),
            choose(&["true", "false"]),
            choose(&["once", "always"])
        ),
    ];
    let sinkers = [
        "none",
        "line,probe=random",
        "line,probe=horizontal",
        "line,probe=vertical",
        "queue",
        "queue",
        "density",
        "density,hit_weight=1.5",
    ];
    hunts.map(|hunt| format!("{hunt}sink={}", choose(&sinkers))).into()
}

fn plays_in_lanes(row: &PreparedRow, backend: Backend) -> bool {
    row.player.attack.factory.in_lanes(backend).is_some()
}

#[test]
fn lanes_play_the_same_games_as_the_first_definitions() {
    let processor_has_lanes =
        plays_in_lanes(&solo_row("random", "uniform", &Rules::default()).unwrap(), Backend::Fastest);
    assert!(processor_has_lanes || cfg!(not(target_arch = "aarch64")));

    (0..RULE_SETS).into_par_iter().for_each(|seed| {
        let random = &mut Random::new(seed);
        let rules = random_rules(random);
        for attack in random_attacks(random) {
            let row = solo_row(&attack, "sequential", &rules).unwrap();
            let play = |backend| simulator(&row, backend).play(0..GAMES, write_game, || false);
            let expected = play(Backend::Portable);
            assert!(!plays_in_lanes(&row, Backend::Portable));

            for backend in [Backend::Fastest, Backend::Simd256] {
                let context = format!("{attack} under {rules} on {backend:?}");
                assert_eq!(plays_in_lanes(&row, backend), processor_has_lanes, "{context}");

                let actual = play(backend);
                for (game, expected) in recorded_games(&row, &actual).iter().zip(recorded_games(&row, &expected)) {
                    let [shots, expected] = [game, &expected].map(|game| game.attempt(Side::Player).log.shots());
                    assert_eq!(shots, expected, "{context}");
                }
                assert!(actual.tally == expected.tally, "{context}");
            }
        }
    });
}

#[test]
fn matches_side_by_side_give_the_tally_of_one_at_a_time() {
    const MATCHES: u64 = 40;
    const GAMES_PER_MATCH: u64 = 6;

    (0..RULE_SETS / 3).into_par_iter().for_each(|seed| {
        let random = &mut Random::new(seed);
        let mut rules = random_rules(random);
        rules.set(Rule::Turns, ["alternate", "again-on-hit"][seed as usize % 2]).unwrap();
        let attacks = random_attacks(random);
        let opponent = format!("{}@sequential", attacks[seed as usize % attacks.len()]);
        let mut row = match_row(["kobayashi@search-heat:warmup=0", &opponent], GAMES_PER_MATCH, &rules);
        // The first two matches are recorded, at least in part, and so are played alone.
        row.recorded_games = GAMES_PER_MATCH + 1;

        let expected = simulator(&row, Backend::Portable).play(0..MATCHES, write_game, || false);
        for backend in [Backend::Fastest, Backend::Simd256] {
            let mut simulator = simulator(&row, backend);
            simulator.limit_groups_to(Duration::MAX);

            // The second round shows that a group forgets its earlier matches.
            for _ in 0..2 {
                let actual = simulator.play(0..MATCHES, write_game, || false);
                assert!(actual.tally == expected.tally, "{opponent} under {rules} on {backend:?}");
                assert!(actual.records == expected.records, "{opponent} under {rules} on {backend:?}");
            }

            assert_eq!(simulator.group_size(1), 1);
            let lanes = row.opponent().unwrap().attack.factory.in_lanes(backend);
            assert_eq!(simulator.group_size(2) > 1, lanes.is_some_and(|attack| attack.suits_small_batches()));
            simulator.limit_groups_to(Duration::ZERO);
            assert_eq!(simulator.group_size(2), 1);
        }
    });
}
