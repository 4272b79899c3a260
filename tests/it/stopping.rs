//! Runs that stop by their results, with a precision or a race. Their error rates are in `calibration`.

use std::sync::{Arc, Mutex};

use seatrial::{Catalogue, Event, Experiment, Halt, Options, Results, Table};

use crate::support::{
    Sandbox, assert_contains, column, compare, estimates, number, play, project, summary_estimates, text_column,
    tournament,
};

fn stopped(results: &Results) -> Vec<String> {
    text_column(&results.table(Table::Summary).unwrap(), "stopped")
}

fn games(results: &Results) -> Vec<f64> {
    column(&results.table(Table::Summary).unwrap(), "games")
}

#[test]
fn each_row_stops_soon_after_it_is_precise() {
    let solo = summary_estimates(&compare(&["random", "parity"]).adjust(false).precision(0.2), "mean");
    let matches =
        summary_estimates(&tournament(&["kobayashi", "terminator", "parity"]).games(21).precision(2.0), "win_rate");

    for (estimates, precision) in [(solo, 0.2), (matches, 0.02)] {
        for estimate in estimates {
            let reach = (estimate.value - estimate.low).max(estimate.high - estimate.value);
            assert!((0.75 * precision..=precision).contains(&reach), "{estimate:?}");
        }
    }
}

#[test]
fn a_precision_that_is_out_of_reach_is_warned_of() {
    let outcome = Sandbox::new().run("compare random parity --no-adjust --precision 0.35 --games 2000 --format csv");

    assert_contains(&outcome.stderr, &["warning: row 2 did not reach the precision of 0.35 shots", "reached ± 0.38"]);
    assert_contains(&outcome.stdout, &[",precise,", ",size,"]);
}

#[test]
fn a_race_of_the_weights_takes_under_a_tenth_of_the_games_of_measuring_them() {
    let weights = Experiment::from_file(project("experiments/weights.toml"), &Catalogue::default()).unwrap();
    let results = play(&weights.record(0).race(true));
    let summary = results.table(Table::Summary).unwrap();

    // The published run shows how many games each row takes to be known to the margin.
    let published = crate::bundled::published_summary("weights");
    let to_margin = |line| {
        let half_width = (number(line, "adjusted_ci_high") - number(line, "adjusted_ci_low")) / 2.0;
        number(line, "games") * (half_width / 0.1).powi(2)
    };
    assert!(10.0 * games(&results).iter().sum::<f64>() < published.iter().map(to_margin).sum());

    let labels = text_column(&summary, "attack");
    let survivors: Vec<&String> =
        labels.iter().zip(stopped(&results)).filter(|(_, why)| why != "behind").map(|(label, _)| label).collect();
    assert_eq!(survivors, ["ripple:hit_gain=2,reach=2"]);
    assert!(!results.is_partial());
}

#[test]
fn raced_rows_are_compared_on_the_games_that_both_played() {
    let attacks = compare(&["terminator:salt=1/2", "random"]).adjust(false);
    let raced = play(&attacks.clone().until_sure(0.5));
    assert!(games(&raced)[0] > 256.0 && games(&raced)[2] == 256.0);

    // The second line compares the first row with the third.
    let difference = |results: &Results| column(&results.table(Table::Comparisons).unwrap(), "difference")[1];
    assert_eq!(difference(&raced), difference(&play(&attacks.games(256))));
}

#[test]
fn each_group_has_its_own_race_and_a_precision_follows_it() {
    let attacks =
        compare(&["parity", "terminator"]).adjust(false).defence("uniform").unwrap().defence("spread").unwrap();
    assert_eq!(stopped(&play(&attacks.clone().race(true))), ["behind", "behind", "decided", "decided"]);

    let measured = play(&attacks.race(true).precision(0.5));
    assert_eq!(stopped(&measured), ["behind", "behind", "precise", "precise"]);
    assert!(estimates(&measured.table(Table::Summary).unwrap(), "mean", "")[2].high < 46.0);

    // With one attack the defences race, and the one that lasts longer wins.
    let defences = compare(&["terminator"]).defence("uniform").unwrap().defence("spread").unwrap();
    assert_eq!(stopped(&play(&defences.race(true))), ["behind", "decided"]);
}

#[test]
fn a_pair_of_a_tournament_plays_until_it_is_decided() {
    let results = play(&tournament(&["terminator:salt=1/2", "random"]).games(64).until_sure(5.0));

    assert_eq!(stopped(&results), ["decided"; 3]);
    assert!(games(&results)[0] > games(&results)[1]);
}

/// Runs `experiment` in `folder` until it has played `games` games in all. Returns whether it got to its end.
fn play_until(experiment: &Experiment, folder: &std::path::Path, games: u64) -> bool {
    let halt = Halt::default();
    let stopper = halt.clone();
    let options = Options::default().out(folder).resume().threads(3).halt(&halt).on_event(move |event| match event {
        Event::Progress { played, .. } if played >= games => stopper.request(),
        _ => {}
    });
    seatrial::run(experiment, &options).is_ok()
}

#[test]
fn rows_stop_at_the_same_games_on_any_threads_and_across_resumes() {
    let solo = compare(&["kobayashi:primary_bias=0/0.1/0.3/1"]).record(300);
    let text = "matches = 500\ngames = 21\nopponents = 'parity'\nplayers = ['kobayashi', 'terminator:salt=1/2']";
    let matches = Experiment::from_toml(text, &Catalogue::default()).unwrap();

    for experiment in [solo.clone().until_sure(0.2), solo.precision(0.1), matches.until_sure(4.0).precision(2.0)] {
        let sandbox = Sandbox::new();
        let whole = seatrial::run(&experiment, &Options::default().threads(1).out(sandbox.path("whole"))).unwrap();
        let all_games = games(&whole).iter().sum::<f64>() as u64;

        for quarters in 1..=2 {
            assert!(!play_until(&experiment, &sandbox.path("resumed"), all_games * quarters / 4));
            assert!(Results::open(sandbox.path("resumed")).unwrap().is_partial());
        }
        assert!(play_until(&experiment, &sandbox.path("resumed"), u64::MAX));
        sandbox.assert_same_tables("whole", "resumed");
    }
}

#[test]
fn a_finished_run_that_other_intervals_stopped_is_not_partial() {
    let sandbox = Sandbox::new();
    sandbox.run("compare parity --no-adjust --precision 1 --out r");
    // The run now lacks games, as it does if a later release has wider intervals.
    sandbox.edit_manifest("r", |manifest| manifest["experiment"]["precision"] = 0.5.into());

    let results = Results::open(sandbox.path("r")).unwrap();
    assert!(!results.is_partial());
    assert_contains(&results.verdict(), &["by the intervals of seatrial", "--resume"]);
}

#[test]
fn a_stopped_run_has_games_in_every_row() {
    let sandbox = Sandbox::new();
    let experiment = compare(&["parity:salt=1..6/1"]).adjust(false).games(1_000_000_000);
    assert!(!play_until(&experiment, &sandbox.path("r"), 200_000));

    assert!(games(&Results::open(sandbox.path("r")).unwrap()).iter().all(|&games| games >= 1_000.0));
}

#[test]
fn progress_and_the_dry_run_estimate_the_games() {
    let estimates = Arc::new(Mutex::new(Vec::new()));
    let collected = Arc::clone(&estimates);
    let options = Options::default().on_event(move |event| match event {
        Event::Progress { played, expected, .. } if played >= 2_048 => collected.lock().unwrap().push(expected as f64),
        _ => {}
    });
    let results = seatrial::run(&compare(&["parity"]).adjust(false).precision(0.1), &options).unwrap();
    let actual = games(&results)[0];
    assert!(estimates.lock().unwrap().iter().all(|expected| (0.7..1.4).contains(&(expected / actual))));

    let sandbox = Sandbox::with("x.toml", "attack = 'parity'\nadjust = false\nprecision = 0.1");
    let thousands = format!("about {},000 games to play", (actual / 1e3).round());
    assert_contains(&sandbox.run("run x.toml --dry-run").stdout, &["at most 10,000,000 games each", &thousands]);
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let sandbox = Sandbox::with("zero.toml", "attack = 'parity'\nprecision = 0");
    sandbox.write("race.toml", "attack = 'parity:salt=1/2'\nrace = true");
    sandbox.write("opponents.toml", "matches = 9\nattack = 'parity'\nopponents = ['random', 'ripple']");

    for (arguments, phrase) in [
        ("run zero.toml", "zero.toml:2:13"),
        ("compare parity --precision 0", "a precision of 0 cannot be reached"),
        ("match parity random --precision -1", "percentage points above 0"),
        ("compare parity --race", "a race needs two rows or more"),
        ("run opponents.toml --race", "differ only in their opponents"),
        ("run race.toml --shard 1/2", "cannot be split into shards"),
    ] {
        sandbox.fails(arguments, 2, &[phrase]);
    }
    assert!(!sandbox.path("reports").exists());
}
