//! A verdict says nothing that is false, impossible, or at odds with the tables.

use std::collections::BTreeSet;

use proptest::prelude::{Strategy, prop_oneof, proptest};
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use seatrial::{Experiment, Results, Table};

use crate::support::{Sandbox, assert_contains, compare, estimates, play, text_column, tournament};

const BOARD_CELLS: f64 = 36.0;
const SHIP_CELLS: f64 = 5.0;

#[track_caller]
fn assert_lacks(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(!text.contains(phrase), "`{phrase}` in:\n{text}");
    }
}

#[test]
fn values_are_compared_only_where_all_else_is_alike() {
    let unlike = play(&compare(&["terminator:sink=neighbours/line", "parity:sink=line/density"]).games(5_000));
    assert_contains(&unlike.verdict(), &["terminator:sink=line is the best of 4"]);
    assert_lacks(&unlike.verdict(), &["is better than"]);

    let alike = play(&compare(&["terminator:sink=neighbours/line", "parity:sink=neighbours/line"]).games(5_000));
    assert_contains(&alike.verdict(), &["sink=line is better than neighbours in all 2 cases"]);
}

#[test]
fn a_reversal_is_named() {
    let verdict = play(&compare(&["kobayashi:pattern=26+24/30+20,primary_bias=0/0.5/1"]).games(100_000)).verdict();
    assert_contains(&verdict, &["26+24 is better than 30+20 in 2 of the 3", "30+20 is better with primary_bias=0.5"]);
    assert_eq!(verdict.matches("more shots than").count(), 1, "{verdict}");
}

#[test]
fn winning_every_game_counts_as_known() {
    let pair = play(&tournament(&["kobayashi", "random"]).matches(3));
    assert_contains(&pair.verdict(), &["kobayashi@heatmap beats random@uniform"]);

    let league = play(&tournament(&["kobayashi", "random", "parity"]).matches(3));
    assert_contains(&league.verdict(), &["kobayashi@heatmap wins the tournament"]);
    let win_rates = estimates(&league.table(Table::Summary).unwrap(), "win_rate", "");
    assert!(win_rates[0].value > win_rates[1].value && win_rates[0].low > win_rates[1].low, "{win_rates:?}");

    // With the random numbers that a run against `opponents` has, it loses not one game to `random`.
    let text = "matches = 3\nrecord = 0\nplayers = 'kobayashi'\nopponents = ['random', 'parity']";
    let sweep = play(&seatrial::Experiment::from_toml(text, &seatrial::Catalogue::default()).unwrap());
    let win_rates = estimates(&sweep.table(Table::Summary).unwrap(), "win_rate", "");
    assert!(win_rates[0].value == 1.0 && win_rates[0].low > win_rates[1].low, "{win_rates:?}");
}

#[test]
fn too_little_data_is_called_that() {
    for (experiment, phrase) in [
        (tournament(&["kobayashi", "random"]).matches(1), "1 match is too few for an interval"),
        (tournament(&["density@heatmap", "parity", "ripple"]).matches(1).games(7), "1 match is too few"),
        (tournament(&["kobayashi", "terminator"]).matches(2), "2 matches are too few to tell"),
        (compare(&["terminator", "density"]).games(2), "2 games are too few"),
        (compare(&["terminator:salt=1..50/1"]).games(3), "3 games are too few"),
    ] {
        let verdict = play(&experiment).verdict();
        assert_contains(&verdict, &[phrase]);
        assert_lacks(&verdict, &["told apart", "within", "Elo", "halve"]);
    }
}

#[test]
fn a_chart_speaks_of_bars_only_if_it_has_them() {
    let sandbox = Sandbox::new();
    sandbox.run("compare random parity --games 1 --out one");
    sandbox.run("compare random parity --games 9 --out nine");
    for chart in ["means.svg", "differences.svg", "cost.svg"] {
        assert_lacks(&sandbox.read(&format!("one/{chart}")), &["Bars are"]);
        assert_contains(&sandbox.read(&format!("nine/{chart}")), &["Bars are"]);
    }
}

#[test]
fn a_win_rate_from_solo_games_is_left_to_its_chart_which_says_what_it_assumes() {
    let results = play(&compare(&["terminator", "parity"]).games(500));
    assert_lacks(&results.verdict(), &["would win"]);
    let chart = results.charts().into_iter().find(|chart| chart.name() == "win_rates").unwrap();
    assert_contains(&chart.svg().unwrap(), &["neither learns"]);
}

#[test]
fn rows_with_the_same_games_are_called_identical() {
    let verdict = play(&compare(&["bisector:patience=1/2,centre_gain=0"]).games(300)).verdict();
    assert_contains(&verdict, &["are identical"]);
    assert_lacks(&verdict, &["told apart", "halve"]);

    let with_typo = Sandbox::with_rogue().run("compare b:strat=0/50 --bot b=./rogue --games 20").stdout;
    assert_contains(&with_typo, &["are identical", "check that the bot reads `strat`"]);
}

fn on_a_small_board(experiment: Experiment, seed: u64) -> Experiment {
    experiment.rule("board", "6x6").unwrap().rule("fleet", "3,2").unwrap().seed(seed)
}

fn small_experiment() -> impl Strategy<Value = Experiment> {
    let attacks = vec![
        "random",
        "density",
        "terminator:salt=1/2",
        "parity:sink=line/none,salt=0/1",
        "ripple:sink=line/neighbours,reach=1/2",
        "bisector:patience=1/2,centre_gain=0",
    ];
    let games = select(vec![1, 2, 3, 4, 6, 10, 40, 300, 3_000]);
    let solo = (subsequence(attacks, 1..4), games, select(vec!["uniform", "uniform:salt=0/1", "apart"]), 0..1000u64)
        .prop_map(|(attacks, games, defence, seed)| {
            on_a_small_board(compare(&attacks).defence(defence).unwrap().games(games), seed)
        });

    let players = vec!["random", "admiral", "density@switching", "kobayashi", "parity:salt=0/1"];
    let matches = (subsequence(players, 2..5), select(vec![1, 2, 3, 5, 12]), select(vec![1, 2, 7, 101]), 0..1000u64)
        .prop_map(|(players, matches, games, seed)| {
            on_a_small_board(tournament(&players).matches(matches).games(games), seed)
        });
    prop_oneof![solo, matches]
}

/// A figure in a verdict, with the words around it.
#[derive(Debug)]
struct Figure<'a> {
    word_before: &'a str,
    low: f64,
    high: f64,
    /// The next word, or `%`.
    unit: &'a str,
}

/// Every `3`, `3 ± 1`, `3 (2 to 5)` and `3% (2% to 5%)` in `verdict`.
fn figures(verdict: &str) -> Vec<Figure<'_>> {
    let words: Vec<&str> = verdict.split_whitespace().map(|word| word.trim_end_matches([',', '.', ':', ';'])).collect();
    let number = |word: &str| word.trim_matches(['(', ')', '%']).parse::<f64>().ok();

    let mut figures = Vec::new();
    let mut rest = &words[..];
    while let [word_before, word, after @ ..] = rest {
        rest = &rest[1..];
        let Some(value) = number(word) else { continue };
        assert!(value.is_finite(), "{verdict}");

        let (low, high, length) = match *after {
            ["±", half_width, ..] => (value - number(half_width).unwrap(), value + number(half_width).unwrap(), 2),
            [low, "to", high, ..] if low.starts_with('(') => (number(low).unwrap(), number(high).unwrap(), 3),
            _ => (value, value, 0),
        };
        assert!(length == 0 || (low <= value && value <= high && low < high), "{word} in:\n{verdict}");

        let unit = if word.ends_with('%') { "%" } else { after.get(length).copied().unwrap_or_default() };
        figures.push(Figure { word_before, low, high, unit });
        rest = &rest[length..];
    }
    figures
}

fn assert_figures_are_possible(verdict: &str) {
    let largest_gap = BOARD_CELLS - SHIP_CELLS;
    for figure in figures(verdict) {
        let (least, most) = match (figure.word_before, figure.unit) {
            (_, "%") => (0.0, 100.0),
            // A gap that is called known must be seen to be above 0.
            (_, "more") | ("sunk", "shots") => (f64::MIN_POSITIVE, largest_gap),
            ("within", "shots") => (f64::MIN_POSITIVE, largest_gap),
            ("by" | "to", "shots") => (-largest_gap, largest_gap),
            (_, "shots") => (SHIP_CELLS, BOARD_CELLS),
            (_, "percentage") => (-100.0, 100.0),
            (_, "Elo") => (-2_000.0, 2_000.0),
            _ => continue,
        };
        assert!(least <= figure.low && figure.high <= most, "{figure:?} in:\n{verdict}");
    }
}

/// For each line of comparisons.csv whose interval excludes 0: its group, and the better and the worse name.
fn known_differences(results: &Results) -> Vec<[String; 3]> {
    let table = results.table(Table::Comparisons).unwrap();
    let [varies, group, a, b] = ["varies", "group", "a", "b"].map(|name| text_column(&table, name));
    let figure = |name: &str, line: usize| table.column(name).unwrap().f64().unwrap().get(line);
    let bound = |name: &str, line: usize| figure(&format!("adjusted_{name}"), line).or(figure(name, line));

    let mut known = Vec::new();
    for line in 0..table.height() {
        let a_is_higher = bound("ci_low", line).is_some_and(|low| low > 0.0);
        if a_is_higher || bound("ci_high", line).is_some_and(|high| high < 0.0) {
            let a_is_better = a_is_higher == (varies[line] != "attack");
            let (better, worse) = if a_is_better { (&a[line], &b[line]) } else { (&b[line], &a[line]) };
            known.push([group[line].clone(), better.clone(), worse.clone()]);
        }
    }
    known
}

/// Checks each claim that one solo row, or one value of `sink`, is better than another.
fn assert_claims_agree_with_comparisons(results: &Results) {
    let known = known_differences(results);
    let table = results.table(Table::Comparisons).unwrap();
    let [groups, a, b] = ["group", "a", "b"].map(|name| text_column(&table, name));

    for sentence in results.verdict().lines() {
        if let Some((leading, rest)) =
            sentence.strip_prefix("sink=").and_then(|rest| rest.split_once(" is better than "))
        {
            let second = rest.split(' ').next().unwrap();
            let count = |better: &str, worse: &str| {
                let swap = |name: &str| name.replace(&format!("sink={better}"), &format!("sink={worse}"));
                known.iter().filter(|[_, winner, loser]| swap(winner) == *loser).count()
            };
            let wins = count(leading, second);
            assert!(rest.contains(&format!("in all {wins} ")) || rest.contains(&format!("in {wins} of")), "{sentence}");
            assert_eq!(rest.contains(", but"), count(second, leading) > 0, "{sentence}");
        } else if let Some((context, finding)) = sentence.split_once(", ") {
            let group = context.to_lowercase();
            let Some((winner, _)) = finding.split_once(" is better").or(finding.split_once(" is the best of")) else {
                continue;
            };
            // The verdict leaves out of a name what all the rows share.
            let is_winner = |label: &str| words(winner).is_subset(&words(label));
            if group.starts_with("over ") {
                assert_field_has_winner(results, &group, is_winner);
                continue;
            }
            let has_winner = |&line: &usize| groups[line] == group && (is_winner(&a[line]) || is_winner(&b[line]));
            let rivals = (0..table.height()).filter(has_winner).count();
            let beaten =
                known.iter().filter(|[known_group, better, _]| *known_group == group && is_winner(better)).count();
            assert!(beaten > 0 && (beaten == rivals || finding.contains("rows identical to it")), "{sentence}");
        }
    }
}

/// Checks the claim that one attack is the best over all defences. The field of the defences has no table.
fn assert_field_has_winner(results: &Results, context: &str, is_winner: impl Fn(&str) -> bool) {
    if context.ends_with("defences") {
        let field = results.table(Table::Field).unwrap();
        let last_low = |name: &str| field[name].f64().unwrap().last();
        let low = last_low("adjusted_behind_ci_low").or(last_low("behind_ci_low"));

        assert!(is_winner(&text_column(&field, "label")[0]), "{field}");
        assert!(low.is_some_and(|low| low > 0.0), "{}", results.verdict());
    }
}

/// The strategy and the settings in a label.
fn words(label: &str) -> BTreeSet<&str> {
    label.split([':', ',']).collect()
}

/// Checks each claim that a player beats another against the win rate of their row.
fn assert_wins_agree_with_summary(results: &Results) {
    let summary = results.table(Table::Summary).unwrap();
    let [players, opponents] = ["player", "opponent"].map(|name| text_column(&summary, name));
    let [low, high] = ["ci_low", "ci_high"].map(|name| summary.column(name).unwrap().f64().unwrap().clone());
    let verdict = results.verdict();

    for row in 0..summary.height() {
        let claims = |winner: &str, loser: &str| {
            verdict.starts_with(&format!("{winner} wins the tournament"))
                || verdict.starts_with(&format!("{winner} beats {loser}"))
        };
        assert!(!claims(&players[row], &opponents[row]) || low.get(row).is_some_and(|low| low > 0.5), "{verdict}");
        assert!(!claims(&opponents[row], &players[row]) || high.get(row).is_some_and(|high| high < 0.5), "{verdict}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_figure_is_possible_and_every_claim_agrees_with_the_tables(experiment in small_experiment()) {
        let results = play(&experiment);
        assert_figures_are_possible(&results.verdict());
        if results.table(Table::Ratings).is_ok() {
            assert_wins_agree_with_summary(&results);
        } else {
            assert_claims_agree_with_comparisons(&results);
        }
    }
}
