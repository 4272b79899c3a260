//! The strength of `admiral`, and of its sparring partner `adaptive`.

use seatrial::{Experiment, Table};

use crate::support::{Estimate, Sandbox, compare, estimates, number, play, summary_estimates};

/// The mean shots of each row, with the luck taken out.
fn adjusted_means(experiment: &Experiment) -> Vec<Estimate> {
    let summary = play(experiment).table(Table::Summary).unwrap();
    estimates(&summary, "adjusted_mean", "adjusted_")
}

/// The win rate of each of `players` against each of `opponents`, in this many matches of 500 games.
fn win_rates(players: &[&str], opponents: &[&str], matches: u32) -> Vec<f64> {
    let text = format!("matches = {matches}\ngames = 500\nplayers = {players:?}\nopponents = {opponents:?}");
    Sandbox::with("x.toml", &text).summary("run x.toml").iter().map(|line| number(line, "win_rate")).collect()
}

#[test]
fn it_needs_the_published_shots() {
    adjusted_means(&compare(&["admiral"]).games(20_000))[0].assert_near(43.771, 0.002);
}

#[test]
fn it_beats_density_under_other_rules() {
    let cases: [(&[(&str, &str)], f64); 4] = [
        (&[("sunk", "flag")], 0.6),
        (&[("fleet", "4,3,3,2,2,2,1,1,1,1"), ("touching", "never")], 1.4),
        (&[("board", "8x8")], 0.3),
        (&[("board", "12x12")], 1.5),
    ];
    for (rules, min_lead) in cases {
        let mut experiment = compare(&["admiral", "density"]).games(3_000);
        for (key, value) in rules {
            experiment = experiment.rule(key, value).unwrap();
        }
        let means = adjusted_means(&experiment);
        assert!(means[1].value - means[0].value > min_lead, "{rules:?}: {means:?}");
    }
}

#[test]
fn its_defence_does_as_well_as_the_best_other_against_a_fixed_hunt() {
    // Each of these is weak in another way: in how it sinks, where it hunts, and how its hunt depends on the ships.
    for opponent in ["parity", "terminator", "deathflame"] {
        let players = ["admiral:learn=false@admiral", "admiral:learn=false@search-heat"];
        let rates = win_rates(&players, &[opponent], 4);
        assert!(rates[0] > rates[1] - 0.01, "{opponent}: {rates:?}");
    }
}

#[test]
fn each_of_its_sides_gains_on_an_opponent_that_learns() {
    let rates = win_rates(&["admiral", "admiral:learn=false", "admiral@uniform"], &["adaptive"], 3);
    let [whole, without_learning, without_defence] = rates[..] else { panic!("{rates:?}") };
    assert!(whole > 0.75 && whole > without_learning + 0.05 && whole > without_defence + 0.05, "{rates:?}");
}

#[test]
fn adaptive_is_density_until_it_has_learned() {
    let means = summary_estimates(&compare(&["adaptive", "density"]).games(500), "mean");
    assert_eq!(means[0].value, means[1].value);
}

#[test]
fn adaptive_learns_on_both_sides() {
    let attacks = ["density@uniform", "adaptive@uniform", "adaptive:by=berths@uniform"];
    let rates = win_rates(&attacks, &["density@edges"], 3);
    assert!(rates[1] > rates[0] + 0.05 && rates[2] > rates[0] + 0.05, "{rates:?}");

    let rates = win_rates(&["density@adaptive", "density@adaptive:count=all"], &["density"], 3);
    assert!(rates.iter().all(|&rate| rate > 0.6), "{rates:?}");
}
