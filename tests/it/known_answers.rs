//! Figures from an independent model of the strategies, and exact ones. Tolerances are four standard errors.

use seatrial::{Experiment, Table};

use crate::support::{Figure, column, compare, figures_of, play, summarised, tournament};

fn ruled(experiment: Experiment, board: &str, fleet: &str) -> Experiment {
    experiment.rule("board", board).unwrap().rule("fleet", fleet).unwrap()
}

fn assert_share(seen: f64, truth: f64, games: f64) {
    assert!((seen - truth).abs() < 4.0 * (truth * (1.0 - truth) / games).sqrt(), "{seen} is not near {truth}");
}

#[test]
fn mean_shots() {
    let known = [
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
    for (mean, (_, theirs)) in
        summarised(&compare(&known.map(|pair| pair.0)).games(200_000), "mean").into_iter().zip(known)
    {
        mean.assert_near(theirs, 0.03);
    }
    summarised(&compare(&["random"]), "mean")[0].assert_near(17.0 * 101.0 / 18.0, 0.0);
}

#[test]
fn match_win_rates() {
    for (player, opponent, theirs, error) in [
        ("kobayashi@heatmap", "terminator@uniform", 0.483, 0.001),
        ("kobayashi@heatmap:decay=0.99", "terminator@uniform", 0.509, 0.001),
        ("kobayashi@heatmap", "terminator@search-heat", 0.323, 0.002),
        ("kobayashi@heatmap", "deathflame@uniform", 0.585, 0.002),
    ] {
        summarised(&tournament(&[player, opponent]).matches(200), "win_rate")[0].assert_near(theirs, error);
    }
}

#[test]
fn the_first_mover_wins_54_76_percent_between_random_players() {
    let results = play(&tournament(&["random", "random"]).matches(1).games(200_000));
    let wins = column(&results.table(Table::ByGame).unwrap(), "win_rate");
    let by_first_mover: f64 = wins.chunks(2).map(|pair| pair[0] + 1.0 - pair[1]).sum();
    assert_share(by_first_mover / 200_000.0, 0.5476, 200_000.0);
}

#[test]
fn a_player_wins_half_against_itself() {
    for player in ["terminator", "kobayashi@heatmap"] {
        summarised(&tournament(&[player, player]).games(500), "win_rate")[0].assert_near(0.5, 0.0);
    }
}

#[test]
fn played_matches_agree_with_the_win_rate_from_histograms() {
    let pair = ["terminator", "deathflame"];
    let solo = figures_of(&play(&compare(&pair)).table(Table::Comparisons).unwrap(), "win_rate", "win_")[0];
    summarised(&tournament(&pair), "win_rate")[0].assert_near(solo.value, solo.error());
}

fn occupancy(experiment: Experiment, defence: &str) -> Vec<f64> {
    column(&play(&experiment.defence(defence).unwrap().games(200_000)).table(Table::ByCell).unwrap(), "occupied_rate")
}

#[test]
fn uniform_layouts_are_uniform_and_sequential_ones_are_not() {
    let standard = occupancy(compare(&["terminator"]), "uniform");
    assert_share(standard[0], 1_203_741_932.0 / 15_046_987_768.0, 2e5);
    assert_share(standard[44], 3_214_027_020.0 / 15_046_987_768.0, 2e5);
    assert_share(occupancy(ruled(compare(&["random"]), "3x3", "3,2"), "uniform")[4], 5.0 / 9.0, 2e5);
    assert_share(occupancy(ruled(compare(&["random"]), "3x3", "3,2"), "sequential")[4], 13.0 / 21.0, 2e5);
}

#[test]
fn human_layouts_follow_the_table() {
    let seen = occupancy(compare(&["terminator"]), "human");
    for (cell, share) in [(0, 0.181), (20, 0.201), (24, 0.150), (99, 0.182)] {
        assert!((seen[cell] - share).abs() < 0.01, "{cell}: {}", seen[cell]);
    }
}

#[test]
fn no_attack_beats_the_best_possible_play() {
    let attacks =
        ["terminator", "density", "deathflame", "kobayashi", "bisector", "exact", "admiral", "admiral:effort=max"];
    for (board, fleet, sunk, best) in [
        ("3x3", "2", "cells", 54.0 / 12.0),
        ("4x4", "3", "cells", 90.0 / 16.0),
        ("4x4", "3,2", "none", 2468.0 / 264.0),
        ("4x4", "3,2", "flag", 2332.0 / 264.0),
        ("4x4", "3,2", "length", 2311.0 / 264.0),
        ("4x4", "3,2", "cells", 2309.0 / 264.0),
    ] {
        let means =
            summarised(&ruled(compare(&attacks), board, fleet).rule("sunk", sunk).unwrap().games(5_000), "mean");
        assert!(means.iter().all(|mean| mean.value > best - 4.0 * mean.error()), "{board} {fleet} {sunk}: {means:?}");
    }
}

#[test]
fn less_said_on_sinking_costs_density_little() {
    let means = summarised(&compare(&["density"]).rule("sunk", "cells/length/flag/none").unwrap(), "mean");
    assert!(means.is_sorted_by_key(|mean: &Figure| mean.value) && means[1].value - means[0].value < 0.4, "{means:?}");
}
