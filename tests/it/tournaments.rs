//! Ratings and standings: they hold however the pairs were stopped, and agree with the verdict.

use seatrial::{Experiment, Results, Table};

use crate::calibration::{count_trials, on_small_board};
use crate::support::{Estimate, Sandbox, column, estimates, play, text_column, tournament};

/// Players who follow no ratings: `density` beats the others by most, but `kobayashi` learns, and beats a fixed habit.
fn uneven_players() -> Experiment {
    let players = ["density@switching", "kobayashi:learn_placement=1", "terminator", "parity"];
    on_small_board(tournament(&players)).games(21)
}

/// Each player's rating and share of games won, in alphabetical order.
fn standings(results: &Results) -> Vec<(Estimate, f64)> {
    let table = results.table(Table::Standings).unwrap();
    let figures = estimates(&table, "elo", "").into_iter().zip(column(&table, "win_rate"));
    let mut lines: Vec<_> = text_column(&table, "player").into_iter().zip(figures).collect();
    lines.sort_by(|(a, _), (b, _)| a.cmp(b));
    lines.into_iter().map(|(_, figures)| figures).collect()
}

fn leader(results: &Results) -> String {
    text_column(&results.table(Table::Standings).unwrap(), "player").swap_remove(0)
}

#[test]
fn ratings_hold_after_stopping_early() {
    let large = play(&uneven_players().matches(10_000));
    let truth = standings(&large);

    let precise = play(&uneven_players().precision(1.0));
    let games = column(&precise.table(Table::Summary).unwrap(), "games");
    assert!(games.iter().any(|&own| own > 3.0 * games.iter().copied().fold(f64::MAX, f64::min)), "{games:?}");
    for ((_, share), (_, true_share)) in standings(&precise).into_iter().zip(&truth) {
        assert!((share - true_share).abs() < 0.01, "{share} is not {true_share}");
    }

    for experiment in [uneven_players().precision(5.0), uneven_players().until_sure(3.0)] {
        let misses: usize = (0..2)
            .map(|player| {
                count_trials(&experiment, 50, |results| !standings(results)[player].0.covers(truth[player].0.value))
            })
            .sum();
        // That is 5%, and three standard deviations.
        assert!(misses <= 11, "{misses} of 100 intervals miss");
    }
}

#[test]
fn a_player_that_is_just_over_the_margin_ahead_wins_its_tournament() {
    let large = play(&uneven_players().matches(10_000));
    let shares = column(&large.table(Table::Standings).unwrap(), "win_rate");
    let race = uneven_players().until_sure(95.0 * (shares[0] - shares[1]));

    let losses = count_trials(&race, 100, |results| leader(results) != leader(&large));
    assert!(losses <= 5, "the best player loses {losses} of 100 races");
}

#[test]
fn the_headline_the_standings_and_the_cross_table_agree() {
    let sandbox = Sandbox::new();
    let players = "density terminator deathflame kobayashi parity:sink=line parity hunt-target random";
    let verdict = sandbox.run(&format!("match {players} --matches 10 --games 21 --out r")).stdout;
    let standings = sandbox.csv("r/standings.csv");
    let page = sandbox.read("r/index.html");

    let mut undecided_pairs = 0;
    for (place, line) in standings.iter().enumerate() {
        let is_level = |other: usize| {
            line["level_with"].split_terminator(", ").any(|ranks| {
                let (first, last) = ranks.split_once('–').unwrap_or((ranks, ranks));
                (first.parse().unwrap()..=last.parse().unwrap()).contains(&(other + 1))
            })
        };
        for (other, opponent) in standings.iter().enumerate().filter(|&(other, _)| other != place) {
            let (before, after) =
                page.split_once(&format!("\" title=\"{} against {}: ", line["player"], opponent["player"])).unwrap();
            let ends: Vec<f64> = after
                .split(['(', ')'])
                .nth(1)
                .unwrap()
                .split(" to ")
                .map(|end| end.trim_end_matches('%').parse().unwrap())
                .collect();

            assert_eq!(before.ends_with("undecided"), is_level(other));
            assert_eq!(ends[0] <= 50.0 && 50.0 <= ends[1], is_level(other), "{ends:?}");
            undecided_pairs += usize::from(is_level(other));
            if place == 0 {
                let rivals = verdict.split_once("but is not known to beat ").unwrap().1.split_once('.').unwrap().0;
                assert_eq!(rivals.contains(&opponent["player"]), is_level(other), "{verdict}");
            }
        }
    }
    assert!((2..56).contains(&undecided_pairs));
}

#[test]
fn a_single_match_makes_nobody_level() {
    let sandbox = Sandbox::new();
    let printed = sandbox.run("match kobayashi parity random --matches 1 --games 50 --out r").stdout;
    assert!(printed.contains("undecided against") && !printed.contains("level with"), "{printed}");

    let level_with: Vec<String> =
        sandbox.csv("r/standings.csv").iter().map(|line| line["level_with"].clone()).collect();
    assert_eq!(level_with, ["", "", ""]);
}
