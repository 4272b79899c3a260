//! Intervals cover the truth, and verdicts between equals are rare, over many fixed seeds.

use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use seatrial::{Experiment, Options, Results, Table};

use crate::support::{assert_says, column, compare, figures_of, play, summarised, tournament};

const TRIALS: u64 = 400;

/// In how many of the trials, each with its own seed, `happens`.
fn count(experiment: &Experiment, trials: u64, happens: impl Fn(&Results) -> bool + Sync) -> f64 {
    let trial = |&seed: &u64| {
        happens(&seatrial::run(&experiment.clone().seed(1000 + seed), &Options::default().threads(1)).unwrap())
    };
    (0..trials).into_par_iter().filter(trial).count() as f64
}

/// Three standard deviations of the number of 5% events in so many trials.
fn slack(trials: u64) -> f64 {
    3.0 * (trials as f64 * 0.05 * 0.95).sqrt()
}

#[track_caller]
fn assert_calibrated(experiment: &Experiment, table: Table, [name, prefix]: [&str; 2], truth: f64) {
    let misses =
        count(experiment, TRIALS, |results| !figures_of(&results.table(table).unwrap(), name, prefix)[0].covers(truth));
    assert!(
        (misses - 0.05 * TRIALS as f64).abs() <= slack(TRIALS),
        "{name}: {misses} of {TRIALS} intervals miss {truth}"
    );
}

#[test]
fn solo_means() {
    assert_calibrated(&compare(&["random"]).games(500), Table::Summary, ["mean", ""], 17.0 * 101.0 / 18.0);
}

#[test]
fn paired_differences_between_equals() {
    for games in [40, 700] {
        assert_calibrated(&compare(&["terminator:salt=1/2"]).games(games), Table::Comparisons, ["difference", ""], 0.0);
    }
}

#[test]
fn differences_and_win_rates_of_correlated_rows() {
    for pair in ["kobayashi:pattern=26+24/30+20", "kobayashi:primary_bias=0.9/0.91"] {
        let truth = play(&compare(&[pair]).games(1_500_000)).table(Table::Comparisons).unwrap();
        for columns in [["difference", ""], ["win_rate", "win_"]] {
            assert_calibrated(
                &compare(&[pair]).games(1_000),
                Table::Comparisons,
                columns,
                column(&truth, columns[0])[0],
            );
        }
    }
}

#[test]
fn matches_between_learners() {
    // Each keeps one layout for a whole match, so its games hang together strongly.
    let equals = tournament(&[
        "kobayashi:learn_placement=0.5@switching",
        "kobayashi:learn_placement=0.5,salt=1@switching:salt=1",
    ]);
    assert_calibrated(&equals.matches(20).games(40), Table::Summary, ["win_rate", ""], 0.5);
}

#[test]
fn ratings_of_equals() {
    let equals = tournament(&["terminator:salt=1/2/3@switching"]).matches(30).games(20);
    let first_player = |results: &Results| {
        let table = results.table(Table::Ratings).unwrap();
        let players =
            table.column("player").unwrap().str().unwrap().iter().position(|player| player.unwrap().contains("salt=1"));
        figures_of(&table, "elo", "")[players.unwrap()]
    };
    let misses = count(&equals, TRIALS, |results| !first_player(results).covers(0.0));
    assert!(misses > 0.0 && misses <= 0.05 * TRIALS as f64 + slack(TRIALS), "{misses}");
}

#[test]
fn until_sure_seldom_names_a_winner_between_equals() {
    let experiment = compare(&["terminator:salt=1/2"]).until_sure(0.0).games(4_096);
    let false_verdicts = count(&experiment, TRIALS, |results| results.verdict().contains("the better one is known"));
    assert!(false_verdicts <= 0.05 * TRIALS as f64, "{false_verdicts}");
}

#[test]
fn until_sure_says_why_it_stopped_and_stops_alike_on_any_threads() {
    for (attacks, margin, why) in [
        ("kobayashi:pattern=26+24/30+20", 0.1, "is known"),
        ("terminator:salt=1/2", 1.0, "within the margin"),
        ("terminator:salt=1/2", 0.01, "limit of --games"),
    ] {
        let experiment = compare(&[attacks]).until_sure(margin).games(30_000);
        let [one, many] =
            [1, 5].map(|threads| seatrial::run(&experiment, &Options::default().threads(threads)).unwrap());
        assert_says(&one.verdict(), &["Stopped after", why]);
        assert!(one.verdict() == many.verdict() && !one.is_partial());
    }
}

#[test]
fn the_luckiest_of_200_equals_is_no_winner() {
    let undecided = count(&compare(&["terminator:salt=1..200/1"]).games(300), 10, |results| {
        results.verdict().contains("none of 200 is known to be the best")
    });
    assert_eq!(undecided, 10.0);
}

#[test]
fn a_clean_sweep_has_an_interval() {
    let independent = summarised(&tournament(&["density", "random"]).matches(1).games(6), "win_rate")[0];
    let by_match = summarised(&tournament(&["density@heatmap", "random"]).matches(6).games(11), "win_rate")[0];
    for sweep in [independent, by_match] {
        assert!(sweep.value == 1.0 && sweep.high == 1.0 && (sweep.low - 0.610).abs() < 0.001, "{sweep:?}");
    }
}
