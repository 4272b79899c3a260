//! Results against exact values, and against an independent model of the strategies.
//!
//! Unless a test says otherwise, the tolerance is four standard errors.

use seatrial::{Experiment, Table};

use crate::support::{column, compare, estimates, play, summary_estimates, tournament};

const GAMES: u64 = 200_000;

fn on_board(experiment: Experiment, board: &str, fleet: &str) -> Experiment {
    experiment.rule("board", board).unwrap().rule("fleet", fleet).unwrap()
}

/// Asserts that a proportion observed in [`GAMES`] games is near the true one.
#[track_caller]
fn assert_proportion(observed: f64, truth: f64) {
    let standard_error = (truth * (1.0 - truth) / GAMES as f64).sqrt();
    assert!((observed - truth).abs() < 4.0 * standard_error, "{observed} is not near {truth}");
}

/// For each cell in reading order, the proportion of games in which `defence` puts a ship on it.
fn occupancy(experiment: Experiment, defence: &str) -> Vec<f64> {
    let results = play(&experiment.defence(defence).unwrap().games(GAMES).adjust(false));
    column(&results.table(Table::ByCell).unwrap(), "occupied_rate")
}

#[test]
fn mean_shots_match_the_independent_model() {
    const MODEL_ERROR: f64 = 0.03;
    let model_means = [
        ("hunt-target", 66.14),
        ("parity", 61.22),
        ("parity:sink=line", 51.39),
        ("kobayashi", 50.27),
        ("kobayashi:pattern=26+24", 50.02),
        ("kobayashi:pattern=30+20", 50.92),
        ("terminator", 45.06),
        ("density", 44.76),
        ("deathflame", 45.94),
        ("deathflame:distance=2,spacing=lattice", 50.56),
        ("deathflame:distance=3,spacing=lattice", 49.04),
        ("ripple", 63.76),
        ("bisector", 68.53),
    ];

    let attacks = model_means.map(|(attack, _)| attack);
    let means = summary_estimates(&compare(&attacks).games(GAMES).adjust(false), "mean");

    assert_eq!(means.len(), model_means.len());
    for (mean, (attack, expected)) in means.into_iter().zip(model_means) {
        assert!(mean.is_near(expected, MODEL_ERROR), "{attack}: {mean:?} is not near {expected}");
    }
}

#[test]
fn the_mean_of_random_shots_matches_the_formula() {
    // The last of k marked cells among n is expected at position k (n + 1) / (k + 1).
    let mean = summary_estimates(&compare(&["random"]), "mean")[0];
    mean.assert_near(17.0 * 101.0 / 18.0, 0.0);
}

#[test]
fn win_rates_match_the_independent_model() {
    for (player, opponent, expected, model_error) in [
        ("kobayashi@heatmap", "terminator@uniform", 0.483, 0.001),
        ("kobayashi@heatmap:decay=0.99", "terminator@uniform", 0.509, 0.001),
        ("kobayashi@heatmap", "terminator@search-heat", 0.323, 0.002),
        ("kobayashi@heatmap", "deathflame@uniform", 0.585, 0.002),
    ] {
        let win_rate = summary_estimates(&tournament(&[player, opponent]).matches(200), "win_rate")[0];
        win_rate.assert_near(expected, model_error);
    }
}

#[test]
fn the_first_mover_wins_54_76_percent_between_random_players() {
    let results = play(&tournament(&["random", "random"]).matches(1).games(GAMES));
    let player_wins = column(&results.table(Table::ByGame).unwrap(), "win_rate");

    // The player moves first in the first game of each pair, and the opponent in the second.
    let first_mover_wins: f64 = player_wins.chunks(2).map(|pair| pair[0] + (1.0 - pair[1])).sum();
    assert_proportion(first_mover_wins / GAMES as f64, 0.5476);
}

#[test]
fn a_player_wins_half_its_games_against_itself() {
    for player in ["terminator", "kobayashi@heatmap"] {
        let win_rate = summary_estimates(&tournament(&[player, player]).games(500), "win_rate")[0];
        win_rate.assert_near(0.5, 0.0);
    }
}

#[test]
fn played_matches_agree_with_the_win_rate_from_solo_games() {
    let attacks = ["terminator", "deathflame"];
    let comparisons = play(&compare(&attacks)).table(Table::Comparisons).unwrap();
    let predicted = estimates(&comparisons, "win_rate", "win_")[0];

    let played = summary_estimates(&tournament(&attacks), "win_rate")[0];
    played.assert_near(predicted.value, predicted.error());
}

#[test]
fn uniform_layouts_are_uniform_and_sequential_ones_are_not() {
    // Exact counts under the default rules: all layouts, and those that cover A1 and E5.
    let layouts = 15_046_987_768.0;
    let standard = occupancy(compare(&["terminator"]), "uniform");
    assert_proportion(standard[0], 1_203_741_932.0 / layouts);
    assert_proportion(standard[44], 3_214_027_020.0 / layouts);

    // The two defences differ clearly at the centre of a small board.
    let centre = 4;
    let small = on_board(compare(&["random"]), "3x3", "3,2");
    assert_proportion(occupancy(small.clone(), "uniform")[centre], 5.0 / 9.0);
    assert_proportion(occupancy(small, "sequential")[centre], 13.0 / 21.0);
}

#[test]
fn human_layouts_follow_the_recorded_frequencies() {
    // The defence is fitted to within 0.01 of each frequency.
    let observed = occupancy(compare(&["terminator"]), "human");
    for (cell, expected) in [(0, 0.181), (20, 0.201), (24, 0.150), (99, 0.182)] {
        assert!((observed[cell] - expected).abs() < 0.01, "cell {cell}: {}", observed[cell]);
    }
}

/// An attack that did would be seeing the hidden ships.
#[test]
fn no_attack_beats_optimal_play() {
    let attacks =
        ["terminator", "density", "deathflame", "kobayashi", "bisector", "exact", "admiral", "admiral:effort=max"];

    // Each optimum is the total of shots over all layouts, divided by the number of layouts.
    for (board, fleet, sunk, optimum) in [
        ("3x3", "2", "cells", 54.0 / 12.0),
        ("4x4", "3", "cells", 90.0 / 16.0),
        ("4x4", "3,2", "none", 2468.0 / 264.0),
        ("4x4", "3,2", "flag", 2332.0 / 264.0),
        ("4x4", "3,2", "length", 2311.0 / 264.0),
        ("4x4", "3,2", "cells", 2309.0 / 264.0),
    ] {
        let experiment = on_board(compare(&attacks), board, fleet).rule("sunk", sunk).unwrap().games(5_000);
        let means = summary_estimates(&experiment, "mean");

        assert_eq!(means.len(), attacks.len());
        for (attack, mean) in attacks.iter().zip(means) {
            assert!(mean.value > optimum - 4.0 * mean.error(), "{attack} on {board} {fleet} {sunk}: {mean:?}");
        }
    }
}

#[test]
fn density_needs_more_shots_the_less_a_sinking_reveals() {
    let experiment = compare(&["density"]).rule("sunk", "cells/length/flag/none").unwrap();
    let means: Vec<f64> = summary_estimates(&experiment, "mean").iter().map(|mean| mean.value).collect();
    let [cells, length, flag, none] = means[..] else { panic!("expected four rows: {means:?}") };

    assert!(cells <= length && length < flag && flag < none, "{means:?}");
    assert!(length - cells < 0.4, "{means:?}");
}

#[test]
fn the_guesses_keep_up_with_a_large_fleet() {
    let fleet = "4,4,4,4,3,3,3,3,3,3,3,3,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2,2";
    let experiment = on_board(compare(&["density"]), "16x16", fleet).defence("sequential").unwrap();
    let means = summary_estimates(&experiment.rule("sunk", "cells/flag").unwrap().games(500), "mean");
    assert!(means[1].value - means[0].value < 7.0, "{means:?}");
}

#[test]
fn a_wrong_guess_at_which_ship_sank_is_corrected() {
    const MAX_LONG_GAMES_SHARE: f64 = 0.0002;

    for (attack, sunk, games) in [
        ("density", "flag", 50_000),
        ("density", "length", 50_000),
        ("admiral", "flag", 15_000),
        ("admiral", "length", 50_000),
    ] {
        let experiment = compare(&[attack]).rule("sunk", sunk).unwrap().games(games);
        let distribution = play(&experiment).table(Table::Distribution).unwrap();
        let [shots, counts] = ["shots", "games"].map(|name| column(&distribution, name));

        let long_games: f64 =
            shots.iter().zip(counts).filter(|&(&shots, _)| shots > 80.0).map(|(_, count)| count).sum();
        assert!(
            long_games / (games as f64) < MAX_LONG_GAMES_SHARE,
            "{attack}, {sunk}: {long_games} games over 80 shots"
        );
    }
}
