//! Over many fixed seeds, 95% intervals miss the truth 5% of the time, and equal strategies rarely get a winner.
//!
//! Strategies that differ only in `salt` are exactly equal, so their true difference is known to be 0.

use rayon::prelude::{IntoParallelIterator, ParallelIterator};
use seatrial::{Experiment, Options, Results, Table};

use crate::support::{
    Estimate, assert_contains, column, compare, estimates, play, summary_estimates, text_column, tournament,
};

const TRIALS: u64 = 400;
const FIRST_SEED: u64 = 1000;
const ALPHA: f64 = 0.05;
const EXPECTED_MISSES: f64 = ALPHA * TRIALS as f64;

/// The verdict of `--until-sure` when it finds a winner.
const WINNER_IS_KNOWN: &str = "the better one is known";

/// Three standard deviations of the number of misses.
fn miss_tolerance() -> f64 {
    3.0 * (TRIALS as f64 * ALPHA * (1.0 - ALPHA)).sqrt()
}

fn play_on_threads(experiment: &Experiment, threads: usize) -> Results {
    seatrial::run(experiment, &Options::default().threads(threads)).unwrap()
}

/// Runs `experiment` on `trials` different seeds, and counts the results that satisfy `predicate`.
pub fn count_trials(experiment: &Experiment, trials: u64, predicate: impl Fn(&Results) -> bool + Sync) -> usize {
    let seeds = (FIRST_SEED..FIRST_SEED + trials).into_par_iter();
    seeds.filter(|&seed| predicate(&play_on_threads(&experiment.clone().seed(seed), 1))).count()
}

/// Asserts that the interval of `estimate` misses `truth` neither too often nor too rarely.
#[track_caller]
fn assert_calibrated(experiment: &Experiment, estimate: fn(&Results) -> Estimate, truth: f64) {
    let misses = count_trials(experiment, TRIALS, |results| !estimate(results).covers(truth));
    assert!((misses as f64 - EXPECTED_MISSES).abs() <= miss_tolerance(), "{misses} of {TRIALS} intervals miss {truth}");
}

/// `experiment` with short games, for a test that is about the statistics alone.
pub fn on_small_board(experiment: Experiment) -> Experiment {
    experiment.rule("board", "6x6").unwrap().rule("fleet", "3,2").unwrap()
}

fn mean(results: &Results) -> Estimate {
    estimates(&results.table(Table::Summary).unwrap(), "mean", "")[0]
}

fn match_win_rate(results: &Results) -> Estimate {
    estimates(&results.table(Table::Summary).unwrap(), "win_rate", "")[0]
}

fn difference(results: &Results) -> Estimate {
    estimates(&results.table(Table::Comparisons).unwrap(), "difference", "")[0]
}

fn adjusted_mean(results: &Results) -> Estimate {
    estimates(&results.table(Table::Summary).unwrap(), "adjusted_mean", "adjusted_")[0]
}

fn adjusted_difference(results: &Results) -> Estimate {
    estimates(&results.table(Table::Comparisons).unwrap(), "adjusted_difference", "adjusted_")[0]
}

fn solo_win_rate(results: &Results) -> Estimate {
    estimates(&results.table(Table::Comparisons).unwrap(), "win_rate", "win_")[0]
}

/// The rating of the player whose label contains `name`.
fn rating(results: &Results, name: &str) -> Estimate {
    let ratings = results.table(Table::Ratings).unwrap();
    let line = text_column(&ratings, "player").iter().position(|player| player.contains(name)).unwrap();
    estimates(&ratings, "elo", "")[line]
}

#[test]
fn solo_means_are_calibrated() {
    let exact_mean = 17.0 * 101.0 / 18.0;
    assert_calibrated(&compare(&["random"]).games(500).adjust(false), mean, exact_mean);
}

#[test]
fn adjusted_means_and_differences_are_calibrated() {
    let equals = compare(&["terminator:salt=1/2"]).games(1_000);
    // Two million plain games are known to a tenth of the width of these intervals.
    let truth = mean(&play(&compare(&["terminator"]).games(2_000_000).adjust(false))).value;

    assert_calibrated(&equals, adjusted_difference, 0.0);
    assert_calibrated(&compare(&["terminator"]).games(1_000), adjusted_mean, truth);
}

#[test]
fn paired_differences_between_equals_are_calibrated() {
    // One size has fewer games than there are batches, and the other has more.
    for games in [40, 700] {
        assert_calibrated(&compare(&["terminator:salt=1/2"]).games(games).adjust(false), difference, 0.0);
    }
}

#[test]
fn differences_and_win_rates_of_correlated_rows_are_calibrated() {
    for pair in ["kobayashi:pattern=26+24/30+20", "kobayashi:primary_bias=0.9/0.91"] {
        // A much larger run stands in for the truth.
        let large = play(&compare(&[pair]).games(1_500_000).adjust(false));
        let small = compare(&[pair]).games(1_000).adjust(false);

        assert_calibrated(&small, difference, difference(&large).value);
        assert_calibrated(&small, solo_win_rate, solo_win_rate(&large).value);
    }
}

#[test]
fn win_rates_between_learners_are_calibrated() {
    // Each player keeps one layout for a whole match, so the games of a match are strongly correlated.
    let equals = tournament(&[
        "kobayashi:learn_placement=0.5@switching",
        "kobayashi:learn_placement=0.5,salt=1@switching:salt=1",
    ]);
    assert_calibrated(&equals.matches(20).games(40), match_win_rate, 0.5);
}

#[test]
fn ratings_of_equals_cover_zero() {
    let equals = on_small_board(tournament(&["terminator:salt=1/2/3@switching"]).matches(30).games(20));
    let misses = count_trials(&equals, TRIALS, |results| !rating(results, "salt=1").covers(0.0));

    // These intervals are conservative, so they may miss less often than 5%.
    assert!(misses > 0, "the intervals are too wide ever to miss");
    assert!(misses as f64 <= EXPECTED_MISSES + miss_tolerance(), "{misses} of {TRIALS} intervals miss 0");
}

#[test]
fn until_sure_rarely_names_a_winner_between_equals() {
    let experiment = on_small_board(compare(&["terminator:salt=1/2"]).until_sure(0.0).games(4_096));

    let false_verdicts = count_trials(&experiment, TRIALS, |results| {
        // The table decides, so that a reworded verdict cannot hide a false one.
        let is_adjusted = results.table(Table::Comparisons).unwrap()["adjusted_p"].null_count() == 0;
        let is_significant = !if is_adjusted { adjusted_difference(results) } else { difference(results) }.covers(0.0);
        assert_eq!(results.verdict().contains(WINNER_IS_KNOWN), is_significant, "{}", results.verdict());
        is_significant
    });
    assert!(false_verdicts as f64 <= EXPECTED_MISSES, "{false_verdicts} false verdicts in {TRIALS} trials");
}

#[test]
fn until_sure_says_why_it_stopped_and_does_not_depend_on_the_threads() {
    for (attacks, margin, reason) in [
        ("kobayashi:pattern=26+24/30+20", 0.1, WINNER_IS_KNOWN),
        ("terminator:salt=1/2", 1.0, "within the margin"),
        ("terminator:salt=1/2", 0.01, "limit of --games"),
    ] {
        let experiment = compare(&[attacks]).until_sure(margin).games(30_000);
        let one_thread = play_on_threads(&experiment, 1);
        let five_threads = play_on_threads(&experiment, 5);

        assert_contains(&one_thread.verdict(), &["Stopped after", reason]);
        assert_eq!(one_thread.verdict(), five_threads.verdict());
        assert!(!one_thread.is_partial());
    }
}

fn names_no_winner(results: &Results) -> bool {
    results.verdict().contains("but cannot be told apart from") && !results.verdict().contains("is the best")
}

#[test]
fn the_luckiest_of_200_equals_is_not_called_the_best() {
    let equals = compare(&["terminator:salt=1..200/1"]).games(300).adjust(false);
    let undecided = count_trials(&equals, 10, names_no_winner);
    assert_eq!(undecided, 10);
}

#[test]
fn intervals_cover_after_stopping_by_their_width() {
    let exact_mean = 5.0 * 37.0 / 6.0;
    assert_calibrated(&on_small_board(compare(&["random"]).adjust(false).precision(0.3)), mean, exact_mean);

    let parity = on_small_board(compare(&["parity"]));
    let truth = mean(&play(&parity.clone().games(2_000_000).adjust(false))).value;
    assert_calibrated(&parity.precision(0.2), adjusted_mean, truth);

    let equals = tournament(&["terminator@switching", "terminator:salt=1@switching:salt=1"]);
    assert_calibrated(&on_small_board(equals.games(10).precision(10.0)), match_win_rate, 0.5);
}

#[test]
fn a_row_that_is_just_over_the_margin_ahead_wins_its_race() {
    let best = "density";
    let attacks = on_small_board(compare(&["terminator:salt=1..4/1", best])).adjust(false);
    let means = summary_estimates(&on_small_board(compare(&["terminator", best])).games(100_000), "adjusted_mean");
    let lead = means[0].value - means[1].value;
    assert!(lead > 0.1, "{means:?}");

    let losses = count_trials(&attacks.until_sure(0.95 * lead), 100, |results| {
        let stopped = text_column(&results.table(Table::Summary).unwrap(), "stopped");
        let verdict = results.verdict();
        stopped[4] == "behind" || !(verdict.contains("density is the best") || verdict.contains("density leads"))
    });
    assert!(losses <= 5, "the best row loses {losses} of 100 races");
}

#[test]
fn a_race_of_200_equals_names_no_winner() {
    let equals = on_small_board(compare(&["terminator:salt=1..200/1"]).adjust(false).until_sure(1.0));
    let undecided = count_trials(&equals, 10, |results| {
        let stopped = text_column(&results.table(Table::Summary).unwrap(), "stopped");
        stopped == ["decided"; 200] && names_no_winner(results)
    });
    assert_eq!(undecided, 10);
}

#[test]
fn stopping_in_a_race_does_not_turn_noise_into_an_effect() {
    let sweep = on_small_board(compare(&["parity:sink=none/line,salt=1..4/1"]).adjust(false).until_sure(0.5));
    let false_effects = count_trials(&sweep, TRIALS, |results| {
        let effects = results.table(Table::Effects).unwrap();
        let mut terms = text_column(&effects, "term").into_iter().zip(column(&effects, "share"));
        terms.any(|(term, share)| term.contains("salt") && share > 0.0)
    });
    assert!(false_effects as u64 * 100 <= TRIALS, "salt explains something in {false_effects} of {TRIALS} races");
}

#[test]
fn differences_over_a_field_are_calibrated() {
    let equals = compare(&["terminator:salt=1/2"]).defence("uniform").unwrap().defence("apart").unwrap();
    let behind_best = |results: &Results| estimates(&results.table(Table::Field).unwrap(), "behind_best", "behind_")[1];
    assert_calibrated(&on_small_board(equals.games(300).adjust(false)), behind_best, 0.0);
}

#[test]
fn a_win_rate_of_100_percent_has_an_interval() {
    // Wilson's lower bound for 6 wins in 6 trials is 61.0%. So of matches, up to 39.0% may be unlike the six that
    // were seen, and lose 30% of their games.
    let by_game = tournament(&["density", "random"]).matches(1).games(6);
    let by_match = tournament(&["density@heatmap", "random"]).matches(6).games(11);

    for (experiment, low) in [(by_game, 0.610), (by_match, 1.0 - 0.390 * 0.3)] {
        let win_rate = summary_estimates(&experiment, "win_rate")[0];
        assert_eq!(win_rate.value, 1.0);
        assert_eq!(win_rate.high, 1.0);
        assert!((win_rate.low - low).abs() < 0.001, "{win_rate:?}");
    }
}

#[test]
fn lopsided_win_rates_of_few_matches_are_covered() {
    // Each layout is kept for 50 games, so a few matches hold most of the upsets.
    let pair = tournament(&["density@switching", "ripple@switching"]).games(50);
    let truth = match_win_rate(&play(&pair.clone().matches(20_000))).value;

    for matches in [5, 10, 20] {
        let misses =
            count_trials(&pair.clone().matches(matches), 1_000, |results| !match_win_rate(results).covers(truth));
        assert!((1..=50).contains(&misses), "{misses} of 1,000 intervals miss at {matches} matches");
    }
}

#[test]
fn a_hopeless_player_leaves_the_other_ratings_calibrated() {
    let rating_of_density = |results: &Results| {
        let ratings = results.table(Table::Ratings).unwrap();
        // `random` comes last, and has no interval.
        let rated = ratings.head(Some(3));
        let line = text_column(&rated, "player").iter().position(|player| player.contains("density")).unwrap();
        estimates(&rated, "elo", "")[line]
    };
    let truth = rating(&play(&tournament(&["density", "terminator", "deathflame"]).matches(300)), "density").value;

    let with_random = tournament(&["density", "terminator", "deathflame", "random"]).matches(1).games(401);
    assert_calibrated(&with_random, rating_of_density, truth);
}

#[test]
fn the_most_skewed_phase_is_covered() {
    fn last_hunt(results: &Results) -> Estimate {
        estimates(&results.table(Table::Phases).unwrap(), "last_hunt_misses", "last_hunt_misses_")[0]
    }

    let experiment = on_small_board(compare(&["parity"])).adjust(false);
    let truth = last_hunt(&play(&experiment.clone().games(1_000_000))).value;
    assert_calibrated(&experiment.games(100), last_hunt, truth);
}
