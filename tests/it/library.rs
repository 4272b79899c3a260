//! Strategies written in Rust, through the public interface alone.

use std::sync::{Arc, Mutex};

use seatrial::{
    Attack, Berth, Catalogue, Cell, CellState, Defence, ErrorKind, Experiment, Options, Parameter, Random, Results,
    Rules, Table, View,
};

use crate::support::{Sandbox, column, compare, play};

#[derive(Clone)]
struct Anywhere;

impl Attack for Anywhere {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        view.random_unknown(random)
    }
}

/// Fires first at the cells that were hits in the last game.
#[derive(Clone)]
struct RepeatHits {
    last_hits: Vec<Cell>,
    declares_memory: bool,
}

impl Attack for RepeatHits {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        let target = self.last_hits.pop().or_else(|| view.beside_hits().next());
        target.unwrap_or_else(|| view.random_unknown(random))
    }

    fn game_over(&mut self, view: &View, _won: bool) {
        self.last_hits = view.shots().iter().copied().filter(|&cell| view.state(cell) != CellState::Miss).collect();
    }

    fn has_memory(&self) -> bool {
        self.declares_memory
    }
}

/// Takes the first berths that fit. With some chance, it ignores the other ships and overlaps them.
#[derive(Clone)]
struct FirstFit {
    overlap_chance: f64,
}

impl Defence for FirstFit {
    fn place(&mut self, rules: &Rules, random: &mut Random, layout: &mut Vec<Berth>) {
        let overlaps = random.chance(self.overlap_chance);
        for &length in rules.fleet() {
            let fits = |&berth: &Berth| overlaps || layout.iter().all(|&other| rules.allow_together(berth, other));
            layout.push(rules.berths(length).find(fits).unwrap());
        }
    }
}

/// Places legally only once, and claims to have no memory.
#[derive(Clone)]
struct SingleUse(FirstFit);

impl Defence for SingleUse {
    fn place(&mut self, rules: &Rules, random: &mut Random, layout: &mut Vec<Berth>) {
        self.0.place(rules, random, layout);
        self.0.overlap_chance = 1.0;
    }

    fn has_memory(&self) -> bool {
        false
    }
}

fn catalogue() -> Catalogue {
    let mut catalogue = Catalogue::default();
    catalogue.add_attack("anywhere", [], |_, _| Anywhere).unwrap();
    catalogue.add_defence("single-use", [], |_, _| SingleUse(FirstFit { overlap_chance: 0.0 })).unwrap();
    catalogue
        .add_attack("repeat-hits", [Parameter::flag("memory", true)], |settings, _| RepeatHits {
            last_hits: Vec::new(),
            declares_memory: settings.flag("memory"),
        })
        .unwrap();
    catalogue
        .add_defence("first-fit", [Parameter::number("care", 1.0, 0.0..=1.0)], |settings, _| FirstFit {
            overlap_chance: 1.0 - settings.number("care"),
        })
        .unwrap();
    catalogue
}

fn tournament(players: &[&str]) -> Experiment {
    Experiment::tournament(players, &catalogue()).unwrap()
}

#[test]
fn the_public_trait_plays_the_same_games_as_the_built_in_attack() {
    let by_cell = |experiment: Experiment| play(&experiment).table(Table::ByCell).unwrap();

    let solo = |attack| by_cell(Experiment::compare(&[attack], &catalogue()).unwrap().games(500));
    assert_eq!(solo("anywhere"), solo("random"));

    // A tournament's random numbers go by the labels, so here the attack takes the name of the built-in one.
    let mut renamed = Catalogue::default();
    renamed.add_attack("random", [], |_, _| Anywhere).unwrap();
    let players = ["random@heatmap", "bisector:line_gain=0,hit_gain=0@heatmap"];
    let in_matches = |catalogue| by_cell(Experiment::tournament(&players, catalogue).unwrap().matches(4).games(50));
    assert_eq!(in_matches(&renamed), in_matches(&Catalogue::default()));
}

fn win_rates_by_game(player: &str) -> Vec<f64> {
    let experiment = tournament(&[player, "terminator@first-fit"]).matches(100).games(8);
    column(&play(&experiment).table(Table::ByGame).unwrap(), "win_rate")
}

#[test]
fn memory_lasts_for_one_match() {
    let wins = win_rates_by_game("repeat-hits");
    assert!(wins[0] < 0.8 && wins[7] > 0.95, "{wins:?}");
}

#[test]
fn a_strategy_without_memory_starts_every_game_afresh() {
    let wins = win_rates_by_game("repeat-hits:memory=false");
    assert!(wins.iter().all(|&rate| rate < 0.8), "{wins:?}");

    let experiment = tournament(&["parity@single-use", "parity"]).matches(2).games(5);
    assert_eq!(play(&experiment).table(Table::Forfeits).unwrap().height(), 0);
}

#[test]
fn one_match_gives_an_interval_only_without_memory() {
    let has_interval = |player| {
        let summary = play(&tournament(&[player, "parity"]).matches(1).games(100)).table(Table::Summary).unwrap();
        summary.column("ci_low").unwrap().null_count() == 0
    };
    assert!(has_interval("repeat-hits:memory=false@single-use"));
    assert!(!has_interval("repeat-hits@single-use"));
    assert!(!has_interval("repeat-hits:memory=false@first-fit"));
    assert!(!has_interval("anywhere"));
}

#[test]
fn an_illegal_layout_forfeits() {
    let against =
        |defence| Experiment::compare(&["parity"], &catalogue()).unwrap().defence(defence).unwrap().games(100);
    assert!(play(&against("first-fit:care=0.9")).table(Table::Forfeits).unwrap().height() > 0);

    let error = seatrial::run(&against("first-fit:care=0"), &Options::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failure);
}

#[test]
fn a_constructor_that_fails_stops_the_run_before_it_writes() {
    let mut catalogue = catalogue();
    let size = Parameter::whole("size", 1, 0..=1000);
    catalogue
        .try_add_attack("small", [size], |settings, _| {
            settings.parse::<u8>("size")?;
            Ok(Anywhere)
        })
        .unwrap();
    catalogue
        .try_add_defence("misspelt", [], |settings, _| Ok(FirstFit { overlap_chance: settings.parse("slat")? }))
        .unwrap();
    catalogue.try_add_defence::<FirstFit>("refusing", [], |_, _| Err("not today".into())).unwrap();

    for (attack, defence, words) in [
        ("small:size=255/256", "uniform", "small: `size` = `256` is not a valid u8"),
        ("small", "misspelt", "did you mean `salt`?"),
        ("small", "refusing", "refusing: not today"),
    ] {
        let sandbox = Sandbox::new();
        let experiment = Experiment::compare(&[attack], &catalogue).unwrap().defence(defence).unwrap();
        let error = seatrial::run(&experiment, &Options::default().out(sandbox.path("r"))).unwrap_err();

        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(error.to_string().contains(words), "{error}");
        assert!(!sandbox.path("r").exists());
    }
}

/// Fires at random, and keeps every view that it is given.
#[derive(Clone, Default)]
struct ViewRecorder(Arc<Mutex<Vec<View>>>);

impl Attack for ViewRecorder {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        self.0.lock().unwrap().push(view.clone());
        view.random_unknown(random)
    }
}

#[test]
fn a_view_made_in_a_test_equals_the_view_in_a_game() {
    let recorder = ViewRecorder::default();
    let views = Arc::clone(&recorder.0);
    let mut catalogue = catalogue();
    catalogue.add_attack("recorder", [], move |_, _| recorder.clone()).unwrap();

    let mut experiment = Experiment::compare(&["recorder"], &catalogue).unwrap().defence("first-fit").unwrap();
    for (key, values) in [("board", "8x7/14x5"), ("touching", "allowed/never"), ("sunk", "none/flag/length/cells")] {
        experiment = experiment.rule(key, values).unwrap();
    }
    play(&experiment.games(2));

    let views = views.lock().unwrap();
    assert!(views.len() >= 16 * 2 * 17);
    for seen in views.iter() {
        let rules = seen.rules();
        let mut layout = Vec::new();
        FirstFit { overlap_chance: 0.0 }.place(rules, &mut Random::new(0), &mut layout);
        let made = View::after(rules, &layout, seen.shots()).unwrap();

        assert!(made.afloat().eq(seen.afloat()), "{rules}");
        for cell in rules.berths(1).map(Berth::start) {
            assert_eq!(made.state(cell), seen.state(cell), "{rules} {cell}");
        }
    }
}

#[test]
fn a_view_of_an_impossible_game_is_refused() {
    let rules: Rules = "board=3x3 fleet=2".parse().unwrap();
    for (berth, shots, cause) in [
        ("A1h3", "A1", "the fleet is 2"),
        ("C1h2", "A1", "leaves the 3x3 board"),
        ("A1h2", "D1", "off the 3x3 board"),
        ("A1h2", "A1 C3 A1", "repeated shot: A1"),
        ("A1h2", "A1 B1 C1", "after the fleet has sunk"),
    ] {
        let shots: Vec<Cell> = shots.split(' ').map(|word| word.parse().unwrap()).collect();
        let error = View::after(&rules, &[berth.parse().unwrap()], &shots).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn an_invisible_character_in_a_layout_file_is_named() {
    let sandbox = Sandbox::with("layouts.txt", "A1h5 A2h4\u{200b} A3h3 A4h3 A5h2");
    let defence = format!("fixed:file={}", sandbox.path("layouts.txt").display());
    let error = seatrial::run(&compare(&["parity"]).defence(&defence).unwrap(), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("U+200B"), "{error}");
}

#[test]
fn a_large_table_of_shots_has_each_game_once_and_in_order() {
    let experiment = compare(&["parity"]).games(6_000).record(6_000);
    let results = seatrial::run(&experiment, &Options::default()).unwrap();
    let shots = results.table(Table::Shots).unwrap();
    assert!(shots.first_col_n_chunks() > 1);

    let games = results.table(Table::Games).unwrap();
    let lengths = games["shots"].u16().unwrap().into_no_null_iter();
    let expected = (1..).zip(lengths).flat_map(|(game, length)| std::iter::repeat_n(game, length.into()));
    assert_eq!(games.height(), 6_000);
    assert!(shots["game"].u64().unwrap().into_no_null_iter().eq(expected));
}

#[test]
fn results_open_again_from_their_folder() {
    let sandbox = Sandbox::new();
    let experiment = compare(&["parity", "ripple"]).games(99).record(9);
    let results = seatrial::run(&experiment, &Options::default().out(sandbox.path("r"))).unwrap();

    let opened = Results::open(sandbox.path("r")).unwrap();
    assert_eq!(opened.verdict(), results.verdict());
    assert_eq!(opened.table(Table::Games).unwrap().height(), 18);
    assert!(opened.table(Table::Shots).unwrap().equals_missing(&sandbox.parquet("r/shots.parquet")));
    assert_eq!(opened.table(Table::Ratings).unwrap_err().kind(), ErrorKind::Input);
}
