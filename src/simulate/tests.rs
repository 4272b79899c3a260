//! The contract that every catalogued strategy keeps, under random rules.

use std::collections::HashSet;
use std::time::Duration;

use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::*;
use crate::error::ErrorKind;
use crate::game::{Layout, RULE_KEYS, Rules};
use crate::halt::Halt;
use crate::kernel::Backend;
use crate::random::Random;
use crate::strategy::Role;
use crate::testing::{random_layout, rules};
use crate::{Catalogue, Experiment};

const RULE_SETS: u64 = 48;

/// Rules with room to spare, so that every defence can place. Each pair of touching and sunk rule comes up.
fn random_rules(number: u64) -> Rules {
    let mut random = Random::fixed(number);
    let most_side = [4, 8, 12, 26][number as usize / 12 % 4];
    let (columns, rows) = (1 + random.below(most_side), 1 + random.below(most_side));
    let (mut fleet, mut room) = (Vec::new(), columns * rows / 2);
    while fleet.is_empty() || (fleet.len() < 8 && !random.chance(0.1)) {
        let length = 1 + random.below(columns.max(rows).min(7));
        match room.checked_sub(2 * length + 4) {
            None if !fleet.is_empty() => break,
            left => room = left.unwrap_or(0),
        }
        fleet.push(length.to_string());
    }
    let (touching, sunk) = (
        ["allowed", "corners", "never"][number as usize % 3],
        ["cells", "length", "flag", "none"][number as usize % 4],
    );
    rules(&format!("{columns}x{rows}"), &fleet.join(","), touching, sunk)
}

fn fixture(experiment: Result<Experiment>, rules: &Rules) -> Result<PreparedRow> {
    let ruled = RULE_KEYS
        .iter()
        .zip(rules.values())
        .try_fold(experiment?, |experiment, (key, value)| experiment.rule(key, &value));
    Ok(ruled?.record(u64::MAX).plan()?.rows.remove(0))
}

fn simulator(fixture: &PreparedRow, path: Backend) -> Simulator {
    Simulator::new(
        fixture,
        &RuntimeOptions { backend: path, move_timeout: Duration::from_secs(5), halt: Halt::default() },
        None,
    )
}

fn games(fixture: &PreparedRow, harvest: &ChunkResult) -> Vec<Game> {
    let mut games = Vec::new();
    read_games(&harvest.records, harvest.recorded, fixture.opponent().is_some(), &fixture.rules, |_, game| {
        games.push(game.clone())
    })
    .unwrap();
    games
}

/// The tally of one side, counted shot by shot.
fn recount(games: &[Game], side: usize, rules: &Rules) -> ShotTally {
    let mut tally = ShotTally {
        by_shot: vec![ShotCounts::default(); rules.board.size()],
        by_cell: vec![CellCounts::default(); rules.board.size()],
    };
    for attempt in games.iter().map(|game| &game.attempts[side]) {
        let ships: Vec<Vec<_>> =
            attempt.target.berths.iter().map(|&berth| rules.board.indices_of(berth).collect()).collect();
        ships.iter().flatten().for_each(|spot| tally.by_cell[spot.index()].occupied += 1);
        for (index, spot) in attempt.log.shots().iter().enumerate() {
            let hits = |ship: &Vec<_>, shots: usize| {
                ship.iter().filter(|cell| attempt.log.shots()[..shots].contains(cell)).count()
            };
            let is_hunting = ships.iter().all(|ship| [0, ship.len()].contains(&hits(ship, index)));
            let sunk = ships.iter().filter(|ship| hits(ship, index + 1) == ship.len()).count();
            let counts = &mut tally.by_shot[index];
            counts.games += 1;
            counts.hits += u64::from(ships.iter().flatten().any(|cell| cell == spot));
            counts.hunting += u64::from(is_hunting);
            counts.ships_sunk += sunk as u64;
            tally.by_cell[spot.index()].shots += 1;
            tally.by_cell[spot.index()].shot_number_sum += index as u64 + 1;
        }
    }
    tally
}

fn check_contract(fixture: &PreparedRow, what: &str) {
    let (rules, what) = (&fixture.rules, format!("{what} under {}", fixture.rules));
    let whole = simulator(fixture, Backend::Fastest).play(0..3, || false);
    let played = games(fixture, &whole);
    assert!(whole.stop.is_none() && played.len() as u64 == 3 * fixture.games_per_unit(), "{what}");
    for game in &played {
        let attempts = &game.attempts[..whole.tally.sides.len()];
        let finished: Vec<bool> =
            attempts.iter().map(|attempt| attempt.log.hit_count() == rules.ship_cells()).collect();
        assert_eq!(finished.iter().filter(|&&is| is).count(), 1, "{what}");
        assert!(finished[game.winner.map_or(0, |side| side as usize)], "{what}");
        for attempt in attempts {
            assert!(Layout::checked(attempt.target.berths.clone(), rules).is_ok(), "{what}");
            assert_eq!(attempt.log.shots().iter().collect::<HashSet<_>>().len(), attempt.log.len(), "{what}");
            assert!(attempt.log.len().abs_diff(attempts[0].log.len()) <= 1, "{what}");
        }
    }
    for (side, tally) in whole.tally.sides.iter().enumerate() {
        assert_eq!(*tally, recount(&played, side, rules), "{what}");
    }
    // Each unit alone, on another engine, and merged out of order.
    let (mut merged, mut records) = (Tally::default(), Vec::new());
    for (unit, path) in [(2, Backend::Fastest), (1, Backend::Portable), (0, Backend::Wide)] {
        let alone = simulator(fixture, path).play(unit..unit + 1, || false);
        records.splice(..0, alone.records);
        merged.merge(alone.tally);
    }
    assert!(records == whole.records && merged == whole.tally, "{what}");
}

#[test]
fn every_attack_keeps_the_contract() {
    let catalogue = Catalogue::default();
    let extras = [
        "deathflame:spacing=lattice,tighten=halve,distance=4 3",
        "kobayashi:learn_placement=0.5",
        "bisector:centres=always,jump_misses=false",
    ];
    (0..RULE_SETS).into_par_iter().for_each(|number| {
        let rules = random_rules(number);
        let sink = ["none", "neighbours", "line", "queue", "density"][number as usize % 5];
        let names = catalogue
            .entries(Role::Attack)
            .flat_map(|entry| [entry.name.clone(), format!("{}:sink={sink},expect_gaps=true,opening=A1", entry.name)]);
        for attack in names.chain(extras.map(String::from)) {
            match fixture(Experiment::compare(&[&attack], &catalogue), &rules) {
                Err(error) => assert!(
                    attack.starts_with("exact") && error.kind() == ErrorKind::Input && number >= 12,
                    "{attack}: {error}"
                ),
                Ok(solo) => {
                    check_contract(&solo, &attack);
                    let players =
                        Experiment::tournament(&[&attack, "parity"], &catalogue).map(|experiment| experiment.games(3));
                    check_contract(&fixture(players, &rules).unwrap(), &attack);
                }
            }
        }
    });
}

#[test]
fn every_defence_keeps_the_contract() {
    let catalogue = Catalogue::default();
    (0..RULE_SETS).into_par_iter().for_each(|number| {
        let (rules, folder) = (random_rules(number), tempfile::tempdir().unwrap());
        let weights = (0..rules.rows())
            .map(|row| vec![(2 + row % 2).to_string(); rules.columns().into()].join(" ") + "\n")
            .collect();
        for (name, text) in [("fixed", random_layout(&rules, 1).to_string()), ("weighted", weights)] {
            std::fs::write(folder.path().join(name), text).unwrap();
        }
        // Fitting weights takes a moment, so only some rule sets do.
        for entry in catalogue
            .entries(Role::Defence)
            .filter(|entry| number % 7 == 0 || !["weighted", "human"].contains(&&*entry.name))
        {
            let file = folder.path().join(&entry.name);
            let defence =
                if file.exists() { format!("{}:file={}", entry.name, file.display()) } else { entry.name.clone() };
            let solo = Experiment::compare(&["parity"], &catalogue).and_then(|experiment| experiment.defence(&defence));
            check_contract(&fixture(solo, &rules).unwrap(), &defence);
            let players = Experiment::tournament(&[&format!("parity@{defence}"), "terminator"], &catalogue);
            check_contract(&fixture(players.map(|experiment| experiment.games(12)), &rules).unwrap(), &defence);
        }
    });
}

#[test]
fn a_ship_that_touches_a_sunk_ship_is_still_finished() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("block.txt");
    std::fs::write(&path, "C3h5 C4h4 C5h3 F5h3 C6h2").unwrap();
    for sink in ["neighbours", "line", "queue", "density"] {
        let experiment = Experiment::compare(&[format!("parity:sink={sink}")], &Catalogue::default());
        let fixture = fixture(
            experiment.and_then(|experiment| experiment.defence(&format!("fixed:file={}", path.display()))),
            &Rules::default(),
        )
        .unwrap();
        for game in games(&fixture, &simulator(&fixture, Backend::Fastest).play(0..200, || false)) {
            let (board, entries) = (fixture.rules.board, game.attempts[0].log.entries().collect::<Vec<_>>());
            for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| !entry.hunting) {
                let cell = board.cell(entry.cell);
                let distance =
                    |hit: crate::Cell| (hit.row().abs_diff(cell.row()), hit.column().abs_diff(cell.column()));
                let mut hits = entries[..index]
                    .iter()
                    .filter(|earlier| earlier.hit)
                    .map(|earlier| distance(board.cell(earlier.cell)));
                assert!(
                    hits.any(|(down, across)| down + across == 1 || (sink == "density" && down.min(across) == 0)),
                    "{sink} left a hit open"
                );
            }
        }
    }
}
