//! The contract that every strategy in the catalogue keeps under random rules, and how chunks end.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::*;
use crate::agent::{Forfeit, ForfeitReason};
use crate::error::{ErrorKind, Result};
use crate::experiment::PreparedRow;
use crate::game::{CellIndex, Game, Layout, Role, Rule, Rules, Side};
use crate::kernel::Backend;
use crate::random::Random;
use crate::strategy::RuntimeOptions;
use crate::testing::{all_layouts, amended, boxed_rules, random_layout, rules};
use crate::{Catalogue, Cell, Experiment};

/// Each of the four sizes of board gets every pair of a touching rule and a sunk rule.
const PLAIN_RULE_SETS: u64 = 4 * RULE_SETS_PER_SIZE;
/// The later ones are some of those again, with named hits or a salvo.
const RULE_SETS: u64 = PLAIN_RULE_SETS + 15;
const RULE_SETS_PER_SIZE: u64 = 12;

/// The rule set `number`. Its fleet leaves enough room for every defence.
fn random_rules(number: u64) -> Rules {
    let mut random = Random::new(number);
    if let Some(later) = number.checked_sub(PLAIN_RULE_SETS) {
        let plain = random_rules(later * 13 % PLAIN_RULE_SETS);
        let salvo = 1 + random.below(plain.board.size().min([4, 12, 1_000][later as usize / 5]));
        let words = ["hits=named".into(), format!("salvo={salvo}"), format!("hits=named salvo={salvo}")];
        return amended(&plain, &words[later as usize % 3]);
    }
    let max_side = [4, 8, 12, 26][(number / RULE_SETS_PER_SIZE) as usize];
    let columns = 1 + random.below(max_side);
    let rows = 1 + random.below(max_side);

    let mut fleet = Vec::new();
    let mut room = columns * rows / 2;
    while fleet.is_empty() || (fleet.len() < 8 && !random.chance(0.1)) {
        let length = 1 + random.below(columns.max(rows).min(7));
        let needed = 2 * length + 4;
        if needed > room && !fleet.is_empty() {
            break;
        }
        room = room.saturating_sub(needed);
        fleet.push(length.to_string());
    }

    let touching = ["allowed", "corners", "never"][number as usize % 3];
    let sunk = ["cells", "length", "flag", "none"][number as usize % 4];
    rules(&format!("{columns}x{rows}"), &fleet.join(","), touching, sunk)
}

/// The first row of `experiment` under `rules`, with every game recorded.
fn first_row(mut experiment: Experiment, rules: &Rules) -> Result<PreparedRow> {
    for rule in Rule::ALL {
        experiment = experiment.rule(rule.name(), &rules.value(rule))?;
    }
    Ok(experiment.record(u64::MAX).plan()?.rows.remove(0))
}

fn solo_row(attack: &str, defence: &str, rules: &Rules) -> Result<PreparedRow> {
    first_row(Experiment::compare(&[attack], &Catalogue::default())?.defence(defence)?, rules)
}

fn match_row(players: [&str; 2], games: u64, rules: &Rules) -> PreparedRow {
    first_row(Experiment::tournament(&players, &Catalogue::default()).unwrap().games(games), rules).unwrap()
}

fn simulator(row: &PreparedRow, backend: Backend) -> Simulator {
    let options = RuntimeOptions { backend, ..RuntimeOptions::default() };
    Simulator::new(row, &options, None)
}

fn play(row: &PreparedRow, units: Range<u64>) -> ChunkResult {
    simulator(row, Backend::Fastest).play(units, || false)
}

fn recorded_games(row: &PreparedRow, chunk: &ChunkResult) -> Vec<GameRecord> {
    let mut games = Vec::new();
    let sides = chunk.tally.sides.len();
    read_records(&chunk.records, chunk.recorded, sides, &row.rules, |_, game| games.push(game.clone())).unwrap();
    games
}

/// The tally of one side, counted shot by shot from the definitions.
fn recount(games: &[GameRecord], side: Side, rules: &Rules) -> ShotTally {
    let cells = rules.board.size();
    let mut tally =
        ShotTally { by_shot: vec![ShotCounts::default(); cells], by_cell: vec![CellCounts::default(); cells] };

    for attempt in games.iter().map(|game| game.attempt(side)) {
        let ships: Vec<Vec<CellIndex>> =
            attempt.target.berths.iter().map(|&berth| rules.board.indices_of(berth).collect()).collect();
        for cell in ships.iter().flatten() {
            tally.by_cell[cell.index()].occupied += 1;
        }

        let shots = attempt.log.shots();
        let hits = |ship: &[CellIndex], fired: usize| ship.iter().filter(|cell| shots[..fired].contains(cell)).count();
        for (shot, cell) in shots.iter().enumerate() {
            let before_volley = shot - shot % rules.first_volley();
            let is_hunting = ships.iter().all(|ship| [0, ship.len()].contains(&hits(ship, before_volley)));
            let ships_sunk = ships.iter().filter(|ship| hits(ship, shot + 1) == ship.len()).count();

            let counts = &mut tally.by_shot[shot];
            counts.games += 1;
            counts.hits += u64::from(ships.iter().any(|ship| ship.contains(cell)));
            counts.hunting += u64::from(is_hunting);
            counts.ships_sunk += ships_sunk as u64;

            let counts = &mut tally.by_cell[cell.index()];
            counts.shots += 1;
            counts.shot_number_sum += shot as u64 + 1;
        }
    }
    tally
}

/// Checks that the layouts are legal, no shot is repeated, the sides took turns, and only the winner finished.
fn check_game(game: &GameRecord, sides: &[Side], rules: &Rules, context: &str) {
    let winner = game.winner.unwrap_or(Side::Player);
    assert!(sides.contains(&winner), "{context}");

    for &side in sides {
        let attempt = game.attempt(side);
        let distinct_shots: HashSet<_> = attempt.log.shots().iter().collect();
        assert_eq!(attempt.log.hit_count() == rules.ship_cells(), side == winner, "{context}");
        // A ship's name is its place in the layout, which must be its place in the fleet.
        assert_eq!(
            Layout::checked(attempt.target.berths.clone(), rules).ok(),
            Some(attempt.target.clone()),
            "{context}"
        );
        assert_eq!(distinct_shots.len(), attempt.log.len(), "{context}");
        let (shots, volley) = (attempt.log.len(), rules.first_volley());
        assert!(shots.abs_diff(game.attempt(Side::Player).log.len()) <= volley, "{context}");
        assert!(shots.is_multiple_of(volley) || shots == rules.board.size(), "{context}");
    }
}

fn check_contract(row: &PreparedRow, strategy: &str) {
    let context = format!("{strategy} under {}", row.rules);
    let whole = play(row, 0..3);
    let games = recorded_games(row, &whole);
    assert!(whole.stop.is_none(), "{context}");
    assert_eq!(games.len() as u64, 3 * row.games_per_unit, "{context}");

    let sides = &Side::BOTH[..whole.tally.sides.len()];
    for game in &games {
        check_game(game, sides, &row.rules, &context);
    }
    for &side in sides {
        assert_eq!(whole.tally.sides[side as usize], recount(&games, side, &row.rules), "{context}");
    }

    // The same units give the same result when each is played alone, on any backend, and merged out of order.
    let mut merged = Tally::default();
    let mut records = Vec::new();
    for (unit, backend) in [(2, Backend::Fastest), (1, Backend::Portable), (0, Backend::Wide)] {
        let alone = simulator(row, backend).play(unit..unit + 1, || false);
        records.splice(..0, alone.records);
        merged.merge(alone.tally);
    }
    assert!(records == whole.records, "{context}");
    assert!(merged == whole.tally, "{context}");
}

#[test]
fn every_attack_keeps_the_contract() {
    (0..RULE_SETS).into_par_iter().for_each(|number| {
        let rules = random_rules(number);
        let sinker = ["none", "neighbours", "line", "queue", "density"][number as usize % 5];

        let mut attacks = vec![
            "deathflame:spacing=lattice,tighten=halve,distance=4 3".to_owned(),
            "kobayashi:learn_placement=0.5".to_owned(),
            "bisector:centres=always,jump_misses=false".to_owned(),
        ];
        for entry in Catalogue::default().entries(Role::Attack) {
            attacks.push(entry.name.clone());
            attacks.push(format!("{}:sink={sinker},expect_gaps=true,opening=A1", entry.name));
        }

        for attack in &attacks {
            match solo_row(attack, "uniform", &rules) {
                Ok(row) => {
                    check_contract(&row, attack);
                    check_contract(&match_row([attack, "parity"], 3, &rules), attack);
                }
                Err(error) => {
                    // Only `exact` may refuse rules, and not those of the smallest boards.
                    let may_refuse = attack.starts_with("exact") && number >= RULE_SETS_PER_SIZE;
                    assert!(may_refuse && error.kind() == ErrorKind::Input, "{attack}: {error}");
                }
            }
        }
    });
}

#[test]
fn every_defence_keeps_the_contract() {
    (0..RULE_SETS).into_par_iter().for_each(|number| {
        let rules = random_rules(number);

        // The defences that need a file find it under their own name.
        let folder = tempfile::tempdir().unwrap();
        let weights_of_row = |row: u8| vec![(2 + row % 2).to_string(); rules.columns().into()].join(" ") + "\n";
        let weights: String = (0..rules.rows()).map(weights_of_row).collect();
        std::fs::write(folder.path().join("weighted"), weights).unwrap();
        std::fs::write(folder.path().join("fixed"), random_layout(&rules, 1).to_string()).unwrap();

        for entry in Catalogue::default().entries(Role::Defence) {
            // Fitting weights is slow, so only some rule sets do it.
            let fits_weights = entry.name == "weighted" || entry.name == "human";
            if fits_weights && number % 7 != 0 {
                continue;
            }

            let file = folder.path().join(&entry.name);
            let defence =
                if file.exists() { format!("{}:file={}", entry.name, file.display()) } else { entry.name.clone() };
            if !entry.needs_match {
                check_contract(&solo_row("parity", &defence, &rules).unwrap(), &defence);
            }
            check_contract(&match_row([&format!("parity@{defence}"), "terminator"], 12, &rules), &defence);
        }
    });
}

/// An attack draws the same random numbers against each layout, so its volley must follow from what it has been told.
#[test]
fn no_attack_sees_a_result_before_its_volley_ends() {
    let catalogue = Catalogue::default();
    let attacks: Vec<&str> = catalogue.entries(Role::Attack).map(|entry| entry.name.as_str()).collect();
    let all_rules: Vec<Rules> = boxed_rules("4x3", "2,2").into_iter().filter(Rules::has_salvo).collect();
    (0..2 * all_rules.len()).into_par_iter().for_each(|index| {
        let (rules, attack) = (&all_rules[index / 2], attacks[index % attacks.len()]);
        let row = solo_row(attack, "uniform", rules).unwrap();
        let mut volleys_by_history = HashMap::new();
        for layout in all_layouts(rules) {
            let mut game = Game::new(rules, &layout.berths).unwrap();
            let (record, _) = simulator(&row.against_layouts(&[layout]), Backend::Fastest).replay(0).unwrap();
            let mut history = String::new();
            for volley in record.attempt(Side::Player).log.shots().chunks(3) {
                let earlier = volleys_by_history.entry(history.clone()).or_insert_with(|| volley.to_vec());
                assert_eq!(earlier, volley, "{attack} under {rules}, after {history}");
                volley.iter().for_each(|&cell| drop(game.fire(rules.board.cell(cell))));
                history += &format!("{:?}", Vec::from_iter(game.results()));
            }
        }
    });
}

#[test]
fn under_salvo_ships_a_volley_has_a_shot_for_each_ship_that_is_afloat_when_it_is_fired() {
    for (players, words) in [
        (["admiral", "kobayashi"], "salvo=ships"),
        (["density", "random"], "salvo=ships hits=named touching=never"),
        (["bisector", "deathflame"], "salvo=ships turns=again-on-hit board=6x6"),
    ] {
        let rules = amended(&Rules::default(), words);
        let row = match_row(players, 20, &rules);
        for (number, game) in (0..).zip(recorded_games(&row, &play(&row, 0..1))) {
            let order = TurnOrder::opening(row.first_seat, rules.turns).in_game(0, number);
            let (mut shooter, mut fired, mut afloat) = (order.first(), [0; 2], [5; 2]);
            while !afloat.contains(&0) {
                let (own, log) = (shooter as usize, &game.attempt(shooter).log);
                let volley = fired[own]..(fired[own] + afloat[own]).min(rules.board.size());
                assert_eq!(log.volley_of(volley.start), volley, "{words}");

                let shots: Vec<_> = log.entries().take(volley.end).skip(volley.start).collect();
                afloat[1 - own] -= shots.iter().filter(|shot| shot.sunk_length.is_some()).count();
                fired[own] = volley.end;
                if !(words.contains("again") && shots.iter().any(|shot| shot.hit)) {
                    shooter = shooter.other();
                }
            }
            assert_eq!(fired, Side::BOTH.map(|side| game.attempt(side).log.len()), "{words}");
            assert_eq!(afloat[game.winner.unwrap().other() as usize], 0, "{words}");
        }
    }
}

#[test]
fn a_ship_that_touches_a_sunk_ship_is_still_finished() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("block.txt");
    std::fs::write(&path, "C3h5 C4h4 C5h3 F5h3 C6h2").unwrap();
    let defence = format!("fixed:file={}", path.display());

    for sinker in ["neighbours", "line", "queue", "density"] {
        let row = solo_row(&format!("parity:sink={sinker}"), &defence, &Rules::default()).unwrap();
        // A sinker fires beside a hit. `density` may fire anywhere in line with one.
        let follows_up = |shot: Cell, hit: Cell| {
            let down = hit.row().abs_diff(shot.row());
            let across = hit.column().abs_diff(shot.column());
            down + across == 1 || (sinker == "density" && down.min(across) == 0)
        };

        for game in recorded_games(&row, &play(&row, 0..200)) {
            let mut hits = Vec::new();
            for entry in game.attempt(Side::Player).log.entries() {
                let shot = row.rules.board.cell(entry.cell);
                assert!(
                    entry.is_hunting() || hits.iter().any(|&hit| follows_up(shot, hit)),
                    "{sinker} left a hit open"
                );
                if entry.hit {
                    hits.push(shot);
                }
            }
        }
    }
}

#[test]
fn a_pause_anywhere_in_a_batch_changes_no_game() {
    for attack in ["terminator", "parity"] {
        let row = solo_row(attack, "uniform", &Rules::default()).unwrap();
        let whole = play(&row, 0..40);

        for checks_before_pause in 0..20 {
            let checks = std::cell::Cell::new(0);
            let should_pause = || checks.replace(checks.get() + 1) >= checks_before_pause;
            let mut simulator = simulator(&row, Backend::Fastest);
            let mut start = simulator.play(0..40, should_pause);
            assert!((1..=checks_before_pause + 1).contains(&start.played.end), "{attack}: {:?}", start.played);

            let rest = simulator.play(start.played.end..40, || false);
            start.records.extend(rest.records);
            start.tally.merge(rest.tally);
            assert!(start.records == whole.records, "{attack}");
            assert!(start.tally == whole.tally, "{attack}");
        }
    }
}

#[test]
fn records_that_are_cut_short_or_too_long_are_refused() {
    // On this board, some numbers take two bytes.
    let row = match_row(["parity", "random"], 1, &rules("12x12", "3,2", "allowed", "cells"));
    let mut records = play(&row, 0..1).records;
    let is_read = |bytes: &[u8]| read_records(bytes, 1, 2, &row.rules, |_, _| {}).is_some();

    assert!(is_read(&records));
    for length in 0..records.len() {
        assert!(!is_read(&records[..length]), "{length} bytes");
    }
    records.push(0);
    assert!(!is_read(&records));
}

#[test]
fn a_streak_is_consecutive_failures_by_one_side_in_any_order() {
    let game = |number, side, reason| ForfeitedGame { number, side, forfeit: Forfeit::new(reason, "") };
    let crash = |number| game(number, Side::Player, ForfeitReason::Crash);
    let last = MAX_FORFEIT_STREAK as u64 - 1;

    let mut tally = Tally::default();
    for number in (0..=last).filter(|&number| number != 4) {
        assert_eq!(tally.add_forfeit(crash(number)), None);
    }
    let streak_with = |game| tally.streak_with(&[game]);
    assert_eq!(streak_with(game(4, Side::Opponent, ForfeitReason::Crash)), None);
    assert_eq!(streak_with(game(4, Side::Player, ForfeitReason::Resign)), None);
    assert_eq!(streak_with(crash(4)), Some(crash(last)));
}
