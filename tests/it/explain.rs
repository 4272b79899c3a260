//! `explain` names the flaws that a bot has, and no others.

use std::collections::BTreeMap;

use seatrial::{Attack, Catalogue, Cell, CellState, Experiment, Options, Parameter, Random, View};

use crate::support::{Sandbox, assert_contains};

/// A bot that counts berths, with one planted flaw.
#[derive(Clone)]
struct Flawed(String);

/// For each cell that is not yet shot, the berths that cover it. One through a hit counts `hit_weight` times.
fn berth_counts(view: &View, hit_weight: u64) -> BTreeMap<Cell, u64> {
    let mut counts: BTreeMap<Cell, u64> = view.unknown().map(|cell| (cell, 0)).collect();
    for berth in view.afloat().flat_map(|length| view.rules().berths(length)) {
        let weight_of = |cell| match view.state(cell) {
            CellState::Unknown => 1,
            CellState::Hit => hit_weight,
            _ => 0,
        };
        let weight: u64 = berth.cells().map(weight_of).product();
        for cell in berth.cells() {
            counts.entry(cell).and_modify(|count| *count += weight);
        }
    }
    counts
}

impl Attack for Flawed {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        let is_hunting = view.shots().iter().all(|&cell| view.state(cell) != CellState::Hit);
        let abandons = self.0 == "abandons" && view.afloat().count() > 1 && random.chance(0.3);
        let counts = berth_counts(view, if abandons { 0 } else { 50 });

        let dead_pocket = counts.iter().find(|&(_, &count)| count == 0);
        match (self.0.as_str(), dead_pocket) {
            ("pockets", Some((&cell, _))) if is_hunting && random.chance(0.3) => cell,
            ("no-parity", _) if is_hunting && view.afloat().count() == 1 => {
                std::iter::repeat_with(|| view.random_unknown(random)).find(|cell| counts[cell] > 0).unwrap()
            }
            _ => *counts.iter().max_by_key(|&(_, count)| count).unwrap().0,
        }
    }
}

fn first_line(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.run(arguments).stdout.lines().next().unwrap().to_owned()
}

#[test]
fn a_planted_flaw_is_named_first() {
    let mut catalogue = Catalogue::default();
    let flaw = Parameter::choice("flaw", "none", &["none", "pockets", "abandons", "no-parity"]);
    catalogue.add_attack("flawed", [flaw], |settings, _| Flawed(settings.word("flaw").into())).unwrap();
    let experiment = Experiment::compare(&["flawed:flaw=none/pockets/abandons/no-parity"], &catalogue).unwrap();
    let sandbox = Sandbox::new();
    seatrial::run(&experiment.games(200), &Options::default().out(sandbox.path("r"))).unwrap();

    let headline = |row: u32| first_line(&sandbox, &format!("explain r --row {row}"));
    let main_flaw = |row| headline(row).split(". Next").next().unwrap().to_owned();
    assert_contains(&headline(1), &["no clear flaw"]);
    assert_contains(&main_flaw(2), &["cannot hit, most often where no ship afloat fits"]);
    assert_contains(&main_flaw(3), &["it leaves wounded ships"]);
    assert_contains(&main_flaw(4), &["it picks unlikely cells when hunting the last ship"]);
}

#[test]
fn the_strongest_attacks_have_no_flaw_and_no_impossible_shot() {
    for rules in ["", "--sunk flag --touching never"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("compare exact admiral --games 100 {rules} --out r"));
        assert_contains(&first_line(&sandbox, "explain r --row 2"), &["no clear flaw"]);

        let text = sandbox.run("explain r --row 1").stdout;
        assert_contains(&text, &["no clear flaw", "could not hit"]);
        assert!(
            text.lines().filter(|line| line.starts_with("could not hit")).all(|line| line.ends_with(" 0")),
            "{text}"
        );
    }
}

#[test]
fn each_worst_decision_has_a_command_that_shows_it_and_no_bot_starts() {
    let sandbox = Sandbox::with_rogue();
    sandbox.run("match b random --bot b=./rogue --games 11 --matches 2 --out 'my run'");
    let processes = sandbox.read("pids");

    let text = sandbox.run("explain 'my run' --players b random").stdout;
    assert_eq!(text, sandbox.run("explain 'my run' --threads 1").stdout);
    let commands: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("seatrial ")).collect();
    assert_eq!(commands.len(), 5);
    assert_contains(&sandbox.run(commands[0]).stdout, &["passes over a certain hit"]);
    assert_eq!(sandbox.read("pids"), processes);

    assert_contains(&first_line(&sandbox, "explain 'my run' --players random b"), &["flaw of random@uniform"]);
}

#[test]
fn a_run_of_format_1_is_explained_from_its_recorded_games() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/format-1/finished", "r");
    assert_contains(&sandbox.run("explain r").stdout, &["recorded games, since a run stored in format 1"]);

    sandbox.run("report r");
    assert_eq!(sandbox.csv("r/phases.csv")[0]["recorded_only"], "true");
}

#[test]
fn a_run_without_records_or_without_the_row_is_told_so() {
    let sandbox = Sandbox::with("x.toml", "games = 50\nrecord = 0\n[[attack]]\nstrategy = ['parity', 'random']");
    sandbox.run("run x.toml --out r");
    assert_contains(&sandbox.run("explain r").stdout, &["The phases cover 50 games", "no shot can be judged"]);

    sandbox.fails("explain r --row 3", 2, &["no row 3"]);
    sandbox.fails("explain r --against 1", 2, &["cannot be compared with itself"]);
    sandbox.fails("explain r --players parity random", 2, &["no row has", "`parity uniform`"]);
}

#[test]
fn identical_rows_are_called_that() {
    let sandbox = Sandbox::new();
    sandbox.run("compare density adaptive --board 6x6 --fleet 3,2 --games 30 --out r");
    let text = sandbox.run("explain r").stdout;
    assert_contains(&text, &["It is identical to adaptive (row 2)"]);
    assert!(!text.contains("difference"), "{text}");
}
