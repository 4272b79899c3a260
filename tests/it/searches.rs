//! `tune` and `exploit`, tested through the library and the command line.

use seatrial::{Attack, Catalogue, Cell, Event, Experiment, Findings, Halt, Options, Parameter, Random, View};
use serde_json::Value;

use crate::support::{Sandbox, assert_contains, column, compare, estimates, number};

/// An attack with a known optimum. It sometimes ignores a hit, and does so least at `x = 0.3` and `n = 40`.
#[derive(Clone)]
struct Distracted {
    ignore_chance: f64,
}

impl Distracted {
    fn new(x: f64, n: f64) -> Self {
        Self { ignore_chance: 0.3 + (x - 0.3).abs() + (n / 40.0).ln().abs() / 6.0 }
    }
}

impl Attack for Distracted {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        match view.beside_hits().next() {
            Some(cell) if !random.chance(self.ignore_chance) => cell,
            _ => view.random_unknown(random),
        }
    }
}

const TUNE_DISTRACTED: &str = "\
[[attack]]
strategy = 'distracted'
x = { from = 0, to = 1 }
n = { from = 1, to = 1000, log = true }";

/// Tunes the experiment in `text`, which may use the attack `distracted`.
fn tune(text: &str, budget: u64, options: &Options) -> Findings {
    let mut catalogue = Catalogue::default();
    let parameters = [Parameter::number("x", 1.0, 0.0..=1.0), Parameter::whole("n", 1, 1..=1000)];
    catalogue
        .add_attack("distracted", parameters, |settings, _| Distracted::new(settings.number("x"), settings.number("n")))
        .unwrap();

    let experiment = Experiment::from_toml(text, &catalogue).unwrap();
    seatrial::tune(&experiment, budget, options).unwrap()
}

#[test]
fn tune_finds_a_known_optimum_on_any_number_of_threads() {
    let one_thread = tune(TUNE_DISTRACTED, 150_000, &Options::default().threads(1));
    let five_threads = tune(TUNE_DISTRACTED, 150_000, &Options::default().threads(5));
    assert_eq!(one_thread.summary().unwrap(), five_threads.summary().unwrap());

    let winner = &one_thread.best()[0];
    let (n, x) = winner.strip_prefix("distracted:n=").unwrap().split_once(",x=").unwrap();
    assert!((30..=53).contains(&n.parse::<u32>().unwrap()), "{winner}");
    assert!((x.parse::<f64>().unwrap() - 0.3).abs() < 0.05, "{winner}");
    assert_contains(&one_thread.verdict(), &["fewer shots than distracted"]);
}

#[test]
fn tune_claims_no_gain_from_luck() {
    // `salt` changes only the random numbers, so no value of it is better than another.
    let mut claims = 0;
    for seed in 1..=40 {
        let text = format!("seed = {seed}\n[[attack]]\nstrategy = 'terminator'\nsalt = {{ from = 1, to = 1000 }}");
        if !tune(&text, 5_000, &Options::default()).verdict().starts_with("No gain") {
            claims += 1;
        }
    }

    // One false claim in 40 is expected. Five or more have a probability of 0.003.
    assert!(claims < 5, "{claims} of 40 searches claim a gain");
}

#[test]
fn tune_makes_a_defence_survive_longer() {
    let text = "attack = 'terminator'\n[[defence]]\nstrategy = 'edges'\ntries = { from = 1, to = 30, start = 1 }";
    let sandbox = Sandbox::with("x.toml", text);

    assert_contains(&sandbox.run("tune x.toml --budget 20k").stdout, &["shots longer than edges:tries=1"]);
    sandbox.fails("tune x.toml --budget 100", 2, &["too small", "--budget"]);
}

#[test]
fn tune_makes_a_player_win_more() {
    let text = "matches = 1\ngames = 51\nopponents = 'terminator'\nattack = 'terminator'\n\
        [[defence]]\nstrategy = 'heatmap'\nchoices = { from = 1, to = 200, start = 200 }";
    let sandbox = Sandbox::with("x.toml", text);

    assert_contains(&sandbox.run("tune x.toml --budget 100k").stdout, &["percentage points more"]);
    assert!(sandbox.path("reports/x/search.png").exists());
}

#[test]
fn tune_refuses_ranges_on_both_sides_and_an_empty_range() {
    let sandbox = Sandbox::new();

    let both = "[[attack]]\nstrategy = 'parity'\nsalt = { from = 0, to = 9 }\n\
        [[defence]]\nstrategy = 'uniform'\nsalt = { from = 0, to = 9 }";
    sandbox.write("x.toml", both);
    sandbox.fails("tune x.toml", 2, &["both sides"]);

    sandbox.write("x.toml", "[[attack]]\nstrategy = 'parity'\nsalt = { from = 0, to = 0 }");
    sandbox.fails("tune x.toml", 2, &["empty"]);
}

#[test]
fn an_outside_bot_is_tuned_and_gains_nothing_from_its_opponents_forfeits() {
    // The attack scans the board from cell `start`. The defence puts its ships in the first five rows,
    // and forfeits one game in 30.
    let text = "defence = 'd'\n[bots]\nb = './rogue'\nd = './rogue overlap 30'\n\
        [[attack]]\nstrategy = 'b'\nstart = { from = 0, to = 60, start = 50 }";
    let sandbox = Sandbox::with_rogue();
    sandbox.write("x.toml", text);

    let summary = sandbox.summary("tune x.toml --budget 1400");
    let [start, winner] = &summary[..] else { panic!("expected two lines: {summary:?}") };

    assert_eq!(number(start, "mean"), 92.0);
    assert_eq!(winner["label"], "b:start=0");
    assert_eq!(number(winner, "mean"), 42.0);
    assert!(number(winner, "opponent_forfeits") > 0.0);
}

#[test]
fn exploit_saves_layouts_that_the_fixed_defence_can_play() {
    let sandbox = Sandbox::new();
    let winner = &sandbox.summary("exploit terminator --out r")[1];
    assert!(number(winner, "gain_ci_low") >= 15.0, "{winner:?}");

    let replayed = &sandbox.summary(&format!("compare terminator --defence {}", winner["label"]))[0];
    let interval_width = number(replayed, "ci_high") - number(replayed, "ci_low");
    assert!((number(replayed, "mean") - number(winner, "mean")).abs() < 2.0 * interval_width, "{replayed:?}");
}

#[test]
fn exploit_does_not_depend_on_the_threads() {
    let one_thread = Sandbox::new();
    let three_threads = Sandbox::new();

    assert_eq!(
        one_thread.summary("exploit parity --budget 9k --threads 1 --out r"),
        three_threads.summary("exploit parity --budget 9k --threads 3 --out r")
    );
    assert_eq!(one_thread.read("r/layouts.txt"), three_threads.read("r/layouts.txt"));
}

#[test]
fn exploit_finds_no_gain_against_random_shots() {
    let findings = seatrial::exploit(&compare(&["random"]), 200_000, &Options::default()).unwrap();
    let summary = findings.summary().unwrap();

    let winner = summary.tail(Some(1));
    estimates(&winner, "gain", "gain_")[0].assert_near(0.0, 0.0);
    // The two lines share the last 15% of the budget.
    assert!(column(&summary, "games").iter().all(|&games| games >= 15_000.0));
}

#[test]
fn a_layout_that_crashes_a_bot_is_reported_and_not_saved() {
    // This bot exits when it sinks a horizontal ship that starts at A1.
    let sandbox = Sandbox::with_rogue();
    let outcome = sandbox.run("exploit b --bot 'b=./rogue picky' --board 10x10 --fleet 9,9 --budget 2000 --out r");
    assert_contains(&outcome.stdout, &["The attack forfeits against", "crash"]);
    assert_contains(&sandbox.read("r/forfeits.txt"), &["A1h9"]);

    let saved = sandbox.read("r/layouts.txt");
    assert!(saved.contains("h9") || saved.contains("v9"), "no layout was saved:\n{saved}");
    assert!(!saved.contains("A1h9"), "{saved}");
}

#[test]
fn a_halted_search_keeps_its_best_candidate_so_far() {
    let sandbox = Sandbox::new();
    let halt = Halt::default();
    let options = Options::default().out(sandbox.path("r")).halt(&halt).on_event(move |event| {
        if matches!(event, Event::Progress { played, total, .. } if played > total / 4) {
            halt.request();
        }
    });

    let findings = tune(TUNE_DISTRACTED, 50_000, &options);
    assert!(findings.is_interrupted());

    // The start's label has no parameters, so this one comes from the search.
    let best = &findings.best()[0];
    assert!(best.starts_with("distracted:"), "{best}");

    let stored: Value = serde_json::from_str(&sandbox.read("r/search.json")).unwrap();
    assert_eq!(stored["state"], "interrupted");
    assert_eq!(stored["best"][0], **best);
}

/// Runs a search, and asserts that it gives each warning once on standard error and once on its page.
#[track_caller]
fn assert_warns(sandbox: &Sandbox, command: &str, warnings: &[&str]) {
    let outcome = sandbox.run(&format!("{command} --out r --quiet"));
    let printed: Vec<&str> = outcome.stderr.lines().filter(|line| line.starts_with("warning: ")).collect();
    assert_eq!(printed.len(), warnings.len(), "{command}:\n{}", outcome.stderr);
    assert_contains(&printed.join("\n"), warnings);

    let page = sandbox.read("r/index.html");
    for warning in warnings {
        assert_eq!(page.matches(warning).count(), 1, "{command}: `{warning}` in index.html");
    }
}

#[test]
fn the_warnings_of_tune_reach_standard_error_and_the_page() {
    // One warning is about a strategy, and the other about the search itself.
    let text = "record = 10\n[[attack]]\nstrategy = 'kobayashi'\npattern = '26+24'\nmix = { from = 0, to = 1 }";
    let sandbox = Sandbox::with("x.toml", text);

    assert_warns(&sandbox, "tune x.toml --budget 5k", &["`mix` has no effect", "`record`"]);
}

#[test]
fn the_warnings_of_exploit_reach_standard_error_and_the_page() {
    assert_warns(&Sandbox::new(), "exploit kobayashi:pattern=26+24,mix=0.1 --budget 5k", &["`mix` has no effect"]);
}
