//! phases.csv and ships.csv, against a plain recount of shots.parquet.

use std::collections::BTreeMap;

use crate::support::{Line, Sandbox, assert_contains, column, number, text_column};

/// The length of each ship of a layout, under the default rules.
const FLEET: [usize; 5] = [5, 4, 3, 3, 2];
const MISSES: [&str; 3] = ["hunt_misses", "last_hunt_misses", "sink_misses"];

struct Shot {
    /// From 0. None for a miss.
    ship: Option<usize>,
    phase: String,
    volley: f64,
}

/// The recorded games of the row and side of `line`.
fn games_of(sandbox: &Sandbox, line: &Line) -> Vec<Vec<Shot>> {
    let frame = sandbox.parquet("r/shots.parquet");
    let [rows, matches, games, volleys] = ["row", "match", "game", "volley"].map(|name| column(&frame, name));
    let [sides, phases] = ["side", "phase"].map(|name| text_column(&frame, name));
    let ships = frame.column("ship").unwrap();

    let mut by_game: BTreeMap<_, Vec<Shot>> = BTreeMap::new();
    for index in 0..frame.height() {
        if rows[index] == number(line, "row") && line.get("side").is_none_or(|side| *side == sides[index]) {
            let ship = ships.get(index).unwrap().extract::<usize>().map(|number| number - 1);
            let shot = Shot { ship, phase: phases[index].clone(), volley: volleys[index] };
            by_game.entry((matches[index] as u64, games[index] as u64)).or_default().push(shot);
        }
    }
    by_game.into_values().collect()
}

/// What one game adds to the tables.
#[derive(Default)]
struct Recount {
    /// In the order of [`MISSES`].
    misses: [f64; 3],
    found_at: [Option<usize>; 5],
    sunk_at: [Option<usize>; 5],
}

fn recount(shots: &[Shot]) -> Recount {
    let mut game = Recount::default();
    let mut hits = [0; 5];
    let (mut volley, mut phase) = (0.0, 0);
    for (number, shot) in (1..).zip(shots) {
        let found = game.found_at.iter().flatten().count();
        let sunk = game.sunk_at.iter().flatten().count();
        if shot.volley != volley {
            volley = shot.volley;
            phase = if found > sunk { 2 } else { usize::from(sunk == FLEET.len() - 1) };
        }
        assert_eq!(format!("{}_misses", shot.phase), MISSES[phase]);

        let Some(ship) = shot.ship else {
            game.misses[phase] += 1.0;
            continue;
        };
        hits[ship] += 1;
        game.found_at[ship].get_or_insert(number);
        game.sunk_at[ship] = (hits[ship] == FLEET[ship]).then_some(number);
    }
    game
}

#[track_caller]
fn assert_is_mean(line: &Line, name: &str, values: impl Iterator<Item = f64>) {
    let values: Vec<f64> = values.collect();
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    assert!((number(line, name) - mean).abs() < 1e-6, "{name} is not {mean} in {line:?}");
}

fn assert_agrees_with_recount(command: &str, lines: usize) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{command} --out r"));
    let recounts = |line: &Line| games_of(&sandbox, line).iter().map(|shots| recount(shots)).collect::<Vec<_>>();

    assert_eq!(sandbox.csv("r/phases.csv").len(), lines);
    for line in sandbox.csv("r/phases.csv") {
        let games = recounts(&line);
        for (phase, name) in MISSES.iter().enumerate() {
            assert_is_mean(&line, name, games.iter().map(|game| game.misses[phase]));
        }
        let first_hits = games.iter().filter_map(|game| game.found_at.into_iter().flatten().min());
        assert_is_mean(&line, "first_hit", first_hits.map(|shot| shot as f64));
    }

    assert_eq!(sandbox.csv("r/ships.csv").len(), 4 * lines);
    for line in sandbox.csv("r/ships.csv") {
        let games = recounts(&line);
        let has_length = |ship: &usize| FLEET[*ship] as f64 == number(&line, "length");
        let of_length = |shots: [Option<usize>; 5]| (0..5).filter(has_length).filter_map(move |ship| shots[ship]);
        assert_is_mean(&line, "found_at", games.iter().flat_map(|game| of_length(game.found_at)).map(|at| at as f64));
        assert_is_mean(&line, "sunk_at", games.iter().flat_map(|game| of_length(game.sunk_at)).map(|at| at as f64));

        let all_found = games.iter().filter(|game| game.found_at.iter().all(Option::is_some));
        let last_ships = all_found.map(|game| (0..5).max_by_key(|&ship| game.found_at[ship]).unwrap());
        assert_is_mean(&line, "found_last", last_ships.map(|ship| f64::from(has_length(&ship))));
    }
}

#[test]
fn under_salvo_a_whole_volley_is_in_the_phase_that_it_began_in() {
    assert_agrees_with_recount("compare density ripple --salvo 3/7 --games 100", 4);
    assert_agrees_with_recount("match admiral parity --salvo ships/4 --matches 1 --games 100", 4);
}

#[test]
fn solo_phases_agree_with_a_recount() {
    assert_agrees_with_recount("compare density ripple --games 200", 2);
}

#[test]
fn the_phases_of_both_sides_of_a_match_agree_with_a_recount() {
    assert_agrees_with_recount("match kobayashi terminator --games 101 --matches 2", 2);
}

#[test]
fn phases_add_up_to_the_mean_of_all_games() {
    let sandbox = Sandbox::new();
    let summary = sandbox.summary("compare parity bisector --games 5000 --sunk flag --no-adjust --out r");
    for (row, phases) in summary.iter().zip(sandbox.csv("r/phases.csv")) {
        let misses: f64 = MISSES.iter().map(|name| number(&phases, name)).sum();
        assert!((misses + 17.0 - number(row, "mean")).abs() < 1e-6, "{phases:?}");
    }
}

#[test]
fn the_verdict_names_the_phase_that_differs() {
    let verdict = Sandbox::new().run("compare parity:sink=line/neighbours --games 2000").stdout;
    assert_contains(&verdict, &["more sinking wounded ships", "more hunting the earlier ships"]);

    let verdict = Sandbox::new().run("compare parity:salt=1/2 --games 2000").stdout;
    assert!(!verdict.contains("hunting") && !verdict.contains("sinking"), "{verdict}");
}
