//! `tune` and `exploit`.

use seatrial::{Attack, Catalogue, Cell, Event, Experiment, Halt, Options, Parameter, Random, View};

use crate::support::{Sandbox, assert_says, column, compare, figures_of, number};

/// Leaves a hit alone the more often, the further its parameters are from 0.3 and 40.
#[derive(Clone)]
struct Distracted(f64);

impl Attack for Distracted {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        view.beside_hits().next().filter(|_| !random.chance(self.0)).unwrap_or_else(|| view.random_unknown(random))
    }
}

fn tuned(text: &str, budget: u64, options: &Options) -> seatrial::Findings {
    let mut catalogue = Catalogue::default();
    let parameters = [Parameter::number("x", 1.0, 0.0..=1.0), Parameter::whole("n", 1, 1..=1000)];
    let lapses = |x: f64, n: f64| 0.3 + (x - 0.3).abs() + (n / 40.0).ln().abs() / 6.0;
    catalogue
        .add_attack("distracted", parameters, move |settings, _| {
            Distracted(lapses(settings.number("x"), settings.number("n")))
        })
        .unwrap();
    seatrial::tune(&Experiment::from_toml(text, &catalogue).unwrap(), budget, options).unwrap()
}

const KNOWN: &str =
    "[[attack]]\nstrategy = 'distracted'\nx = { from = 0, to = 1 }\nn = { from = 1, to = 1000, log = true }";

#[test]
fn tune_finds_a_known_optimum_on_any_threads() {
    let [one, many] = [1, 5].map(|threads| tuned(KNOWN, 150_000, &Options::default().threads(threads)));
    assert_eq!(one.summary().unwrap(), many.summary().unwrap());
    let label = &one.best()[0];
    let (n, x) = label.strip_prefix("distracted:n=").unwrap().split_once(",x=").unwrap();
    assert!(
        (30..=53).contains(&n.parse::<u32>().unwrap()) && (x.parse::<f64>().unwrap() - 0.3).abs() < 0.05,
        "{label}"
    );
    assert_says(&one.verdict(), &["fewer shots than distracted"]);
}

#[test]
fn tune_claims_no_gain_from_other_random_numbers() {
    let text = |seed| format!("seed = {seed}\n[[attack]]\nstrategy = 'terminator'\nsalt = {{ from = 1, to = 1000 }}");
    let claims = (1..=40)
        .filter(|&seed| !tuned(&text(seed), 5_000, &Options::default()).verdict().starts_with("No gain"))
        .count();
    // One in 40 is due to chance, and 5 or more would be that in 3 of 1,000 such tests.
    assert!(claims < 5, "{claims}");
}

#[test]
fn the_aim_follows_from_where_the_ranges_are() {
    let sandbox = Sandbox::with(
        "defence.toml",
        "attack = 'terminator'\n[[defence]]\nstrategy = 'edges'\ntries = { from = 1, to = 30, start = 1 }",
    );
    assert_says(&sandbox.run("tune defence.toml --budget 20k").out, &["shots longer than edges:tries=1"]);
    sandbox.write("match.toml", "matches = 1\ngames = 51\nopponents = 'terminator'\nattack = 'terminator'\n[[defence]]\nstrategy = 'heatmap'\nchoices = { from = 1, to = 200, start = 200 }");
    assert_says(&sandbox.run("tune match.toml --budget 100k").out, &["percentage points more"]);
    assert!(sandbox.path("reports/match/search.png").exists());
    let range = |role: &str, name: &str| format!("[[{role}]]\nstrategy = '{name}'\nsalt = {{ from = 0, to = 9 }}\n");
    sandbox.write("both.toml", &(range("attack", "parity") + &range("defence", "uniform")));
    sandbox.fails("tune both.toml", 2, &["both sides"]);
    sandbox.write("empty.toml", range("attack", "parity").replace('9', "0"));
    sandbox.fails("tune empty.toml", 2, &["empty"]);
    sandbox.fails("tune defence.toml --budget 100", 2, &["too small", "--budget"]);
}

#[test]
fn an_outside_bot_is_tuned_and_the_other_sides_forfeits_are_no_gain() {
    let sandbox = Sandbox::with_rogue();
    // The defence's ships lie in the first five rows, and it forfeits one game in 30.
    sandbox.write("x.toml", "defence = 'd'\n[bots]\nb = './rogue'\nd = './rogue overlap 30'\n[[attack]]\nstrategy = 'b'\nstart = { from = 0, to = 60, start = 50 }");
    let summary = sandbox.summary("tune x.toml --budget 1400");
    assert_eq!(
        (&*summary[1]["label"], number(&summary[1], "mean"), number(&summary[0], "mean")),
        ("b:start=0", 42.0, 92.0)
    );
    assert!(number(&summary[1], "opponent_forfeits") > 0.0);
}

#[test]
fn exploit_finds_layouts_that_fixed_reads() {
    let sandbox = Sandbox::new();
    let found = &sandbox.summary("exploit terminator --out r")[1];
    assert!(number(found, "gain_ci_low") >= 15.0, "{found:?}");
    let again = &sandbox.summary(&format!("compare terminator --defence {}", found["label"]))[0];
    assert!(
        (number(again, "mean") - number(found, "mean")).abs()
            < 2.0 * (number(again, "ci_high") - number(again, "ci_low"))
    );
    assert_eq!(
        sandbox.summary("exploit parity --budget 9k --threads 1"),
        sandbox.summary("exploit parity --budget 9k --threads 3")
    );
}

#[test]
fn exploit_finds_no_gain_against_random() {
    let summary = seatrial::exploit(&compare(&["random"]), 200_000, &Options::default()).unwrap().summary().unwrap();
    figures_of(&summary.tail(Some(1)), "gain", "gain_")[0].assert_near(0.0, 0.0);
    assert!(column(&summary, "games").iter().all(|&games| games >= 15_000.0));
}

#[test]
fn a_layout_that_crashes_a_bot_is_reported_and_not_saved() {
    let sandbox = Sandbox::with_rogue();
    assert_says(
        &sandbox.run("exploit b --bot 'b=./rogue picky' --board 10x10 --fleet 9,9 --budget 2000 --out r").out,
        &["The attack forfeits against", "crash"],
    );
    assert!(sandbox.read("r/forfeits.txt").contains("A1h9") && !sandbox.read("r/layouts.txt").contains("A1h9"));
}

#[test]
fn a_halt_keeps_the_best_so_far() {
    let (sandbox, halt) = (Sandbox::new(), Halt::default());
    let switch = halt.clone();
    let options = Options::default().out(sandbox.path("r")).halt(&halt).on_event(move |event| {
        if matches!(event, Event::Progress { played, total, .. } if played > total / 4) {
            switch.request();
        }
    });
    let findings = tuned(KNOWN, 50_000, &options);
    assert!(findings.is_interrupted());
    assert_says(&sandbox.read("r/search.json"), &["interrupted", &findings.best()[0]]);
}
