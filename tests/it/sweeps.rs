//! What is said of a sweep as a whole: the effects of its parameters, and the best over a field.

use seatrial::{Catalogue, Experiment, Results, Table};

use crate::support::{Sandbox, assert_contains, column, compare, estimates, number, play, text_column, tournament};

fn share_of(results: &Results, term: &str) -> f64 {
    let effects = results.table(Table::Effects).unwrap();
    column(&effects, "share")[text_column(&effects, "term").iter().position(|name| name == term).unwrap()]
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn shares_agree_with_a_textbook_analysis_of_the_summary() {
    let results = play(&compare(&["ripple:hit_gain=1/2/8,reach=1/2/5"]).games(4_000).adjust(false));
    let means = column(&results.table(Table::Summary).unwrap(), "mean");

    let grand_mean = mean(means.iter().copied());
    let variance = mean(means.iter().map(|value| (value - grand_mean).powi(2)));
    let share = |level_of: fn(usize) -> usize| {
        let level_mean = |level| mean((0..9).filter(|&row| level_of(row) == level).map(|row| means[row]));
        mean((0..3).map(|level| (level_mean(level) - grand_mean).powi(2))) / variance
    };
    let hit_gain = share(|row| row / 3);
    let reach = share(|row| row % 3);

    for (term, expected) in [
        ("attack.hit_gain", hit_gain),
        ("attack.reach", reach),
        ("attack.hit_gain x attack.reach", 1.0 - hit_gain - reach),
    ] {
        assert!((share_of(&results, term) - expected).abs() < 0.005, "{term} should have {expected}");
    }
    assert!(results.verdict().contains(&format!("\nreach explains {:.0}% of the differences", 100.0 * reach)));
}

#[test]
fn salt_explains_nothing_even_in_a_race() {
    let sweep = compare(&["kobayashi:primary_bias=0/0.5/1,salt=1..5/1"]).adjust(false);
    for experiment in [sweep.clone().games(2_000), sweep.until_sure(1.0)] {
        let results = play(&experiment);
        assert!(share_of(&results, "attack.primary_bias") > 0.8);
        assert_eq!(share_of(&results, "attack.salt"), 0.0);
        assert_eq!(share_of(&results, "attack.primary_bias x attack.salt"), 0.0);
    }

    let noise = compare(&["parity:salt=1..5/1"]).defence("uniform:salt=1/2").unwrap().games(300);
    assert_contains(&play(&noise).verdict(), &["No parameter is known to matter."]);
}

#[test]
fn a_parameter_is_judged_only_where_it_is_switched_on() {
    // `hit_weight` needs sink=density, and these two values play almost alike.
    let results = play(&compare(&["parity:sink=neighbours/density,hit_weight=16/32"]).games(4_000).adjust(false));

    assert!(share_of(&results, "attack.sink") > 0.99);
    assert_contains(&results.verdict(), &["(best on average at density); hit_weight hardly matters."]);
}

#[test]
fn the_verdict_on_a_large_sweep_is_short_and_names_only_what_differs() {
    let sweep = "bisector:jump_misses=true,centre_gain=0/2/4/8,hit_gain=1/2/5/10,line_gain=2/5/10/20,patience=1/2/3/4";
    let verdict = play(&compare(&[sweep]).games(100)).verdict();

    let [answer, edges, effects, luck] = verdict.lines().collect::<Vec<_>>()[..] else { panic!("{verdict}") };
    assert!(
        answer.starts_with("Against uniform, centre_gain=0,") && effects.starts_with("centre_gain explains"),
        "{verdict}"
    );
    assert!(edges.contains("at the edge") && answer.len() + effects.len() + luck.len() < 700, "{verdict}");
    assert!(!verdict.contains("jump_misses"), "{verdict}");
}

#[test]
fn every_kind_of_sweep_has_its_answer_first_and_a_few_paragraphs_beside_those_of_its_cases() {
    let rules = "[rules]\ntouching = ['allowed', 'never']\nsunk = ['length', 'flag']";
    let attacks = "attack = ['ripple:reach=1/2/3,hit_gain=1/2', 'bisector:hit_gain=2/10,miss_loss=1/5']";
    let players = "players = ['ripple:reach=1/2,hit_gain=1/4']";
    for text in [
        format!("games = 100\n{attacks}"),
        format!("games = 100\n{attacks}\ndefence = ['uniform', 'edges']\n{rules}"),
        format!("games = 300\nrace = true\nprecision = 2\n{attacks}\ndefence = ['uniform', 'edges']"),
        format!("games = 11\nmatches = 12\n{players}\n{rules}"),
        format!("games = 11\nmatches = 12\n{players}\nopponents = ['parity', 'random']\n{rules}"),
    ] {
        let verdict = play(&Experiment::from_toml(&text, &Catalogue::default()).unwrap()).verdict();
        let is_case = |line: &&str| line.starts_with("Against ") || line.starts_with("Over ") || line.contains(" Elo");
        let others: Vec<&str> = verdict.lines().skip(1).filter(|line| !is_case(line)).collect();
        let is_about_effects = |line: &str| line.contains("explains") || line.contains("known to matter");

        assert!(others.len() <= 6, "{text}\n{verdict}");
        assert!(others.into_iter().any(is_about_effects), "{text}\n{verdict}");
        assert!(!is_about_effects(verdict.lines().next().unwrap()), "{text}\n{verdict}");
    }
}

#[test]
fn strategies_with_one_parameter_each_get_its_span() {
    let results = play(&compare(&["kobayashi:primary_bias=0/0.5", "parity:salt=1/2"]).games(3_000).adjust(false));
    let means = column(&results.table(Table::Summary).unwrap(), "mean");

    let span =
        format!("In kobayashi, primary_bias spans about {:.1} shots (best on average at 0).", means[1] - means[0]);
    assert_contains(&results.verdict(), &[&span, "In parity, salt is not known to matter."]);
}

#[test]
fn a_lone_player_gets_its_average_and_then_its_hardest_opponent() {
    let text = "matches = 2\ngames = 500\nattack = 'parity'\nopponents = ['random', 'terminator']";
    let verdict = play(&Experiment::from_toml(text, &Catalogue::default()).unwrap()).verdict();
    let lines: Vec<&str> = verdict.lines().collect();

    assert!(lines[0].starts_with("Over both opponents, parity@uniform wins 5"), "{verdict}");
    assert!(lines[1].starts_with("terminator@uniform beats parity@uniform"), "{verdict}");
}

#[test]
fn the_field_is_each_variants_mean_over_all_that_it_met() {
    let text = "matches = 20\ngames = 51\nplayers = ['parity', 'terminator']\nopponents = ['ripple', 'kobayashi']";
    let matches = Experiment::from_toml(text, &Catalogue::default()).unwrap();
    let solo = compare(&["parity", "terminator"]).defence("uniform").unwrap().defence("spread").unwrap().games(500);

    for (experiment, measure, opening) in
        [(matches, "win_rate", "Over both opponents"), (solo, "mean", "Over both defences")]
    {
        let results = play(&experiment);
        let rows = column(&results.table(Table::Summary).unwrap(), measure);
        let field = results.table(Table::Field).unwrap();
        let [best, other] = [(rows[2] + rows[3]) / 2.0, (rows[0] + rows[1]) / 2.0];

        assert!(text_column(&field, "label")[0].starts_with("terminator"));
        assert!((column(&field, measure)[0] - best).abs() < 1e-7);
        let behind = estimates(&field, "behind_best", "behind_");
        assert_eq!(behind[0].value, 0.0);
        assert!((behind[1].value - (best - other).abs()).abs() < 1e-7 && behind[1].low > 0.0);
        assert!(results.verdict().starts_with(&format!("{opening}, terminator is better")), "{}", results.verdict());
    }
}

#[test]
fn each_opponent_has_a_line_with_its_leader_and_the_rows_that_match_it() {
    let text =
        "matches = 20\ngames = 101\nplayers = ['parity', 'terminator:salt=1/2']\nopponents = ['ripple', 'random']";
    let verdict = play(&Experiment::from_toml(text, &Catalogue::default()).unwrap()).verdict();
    let lines: Vec<&str> = verdict.lines().collect();

    for (line, start) in lines.iter().zip(["Over both opponents", "Against ripple@spread", "Against random@uniform"]) {
        assert!(line.starts_with(&format!("{start}, terminator:salt=")), "{verdict}");
        assert!(line.contains("cannot be told apart from terminator:salt="), "{verdict}");
    }
    // Any of them wins nearly every game against `random`.
    assert_eq!(lines.iter().map(|line| line.contains("parity")).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(lines.len(), 3, "{verdict}");
}

#[test]
fn a_best_value_at_the_edge_of_its_sweep_is_pointed_out() {
    let verdict = |attack| play(&compare(&[attack]).games(3_000)).verdict();
    assert_contains(&verdict("ripple:hit_gain=2,reach=1/2"), &["reach=2 is at the edge of the sweep: a higher value"]);
    assert_contains(&verdict("ripple:hit_gain=2,reach=2/3/4"), &["reach=2 is at the edge of the sweep: a lower value"]);
    assert_contains(
        &verdict("kobayashi:primary_bias=0/0.5"),
        &["primary_bias=0 is at the edge of the sweep, but can go no lower"],
    );
    for inside in ["ripple:hit_gain=2,reach=1/2/3", "parity:salt=1/2", "parity:sink=none/line"] {
        assert!(!verdict(inside).contains("edge"), "{inside}");
    }

    let league = play(&tournament(&["ripple:hit_gain=2,reach=2/4/6"]).matches(20).games(101)).verdict();
    assert!(league.starts_with("ripple:hit_gain=2,reach=2@spread wins"), "{league}");
    assert_contains(&league, &["reach=2 is at the edge"]);
}

#[test]
fn the_terminal_has_the_ten_best_rows_of_a_long_table() {
    let sandbox = Sandbox::new();
    let output = sandbox.run("compare ripple:reach=1..5/1,hit_gain=1..5/1 --games 200 --no-adjust --out r").stdout;
    let mut summary = sandbox.csv("r/summary.csv");
    summary.sort_by(|a, b| number(a, "mean").total_cmp(&number(b, "mean")));

    let lines = output.lines().skip(1).take_while(|line| !line.is_empty());
    let printed: Vec<&str> = lines.filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(printed, summary[..10].iter().map(|line| line["row"].as_str()).collect::<Vec<_>>());
    assert_contains(&output, &["the best 10 of 25 rows", "--format csv", "summary.csv"]);
}

#[test]
fn a_sweep_of_rules_opens_with_the_leader_even_if_its_lead_is_not_clear() {
    let opening = |attacks| {
        let output = Sandbox::new().run(&format!("compare {attacks} --board 8x8/10x10 --games 300")).stdout;
        output.lines().find_map(|line| line.strip_prefix("Taking the 2 sets of rules one by one, ")).unwrap().to_owned()
    };
    assert_eq!(opening("random density"), "the best attack is density in each.");
    let tie = opening("density:salt=1/2");
    assert!(tie.starts_with("the best attack seems to be") && tie.ends_with("the lead is clear in none."), "{tie}");
}
