//! The files in experiments/: `init` writes each one, and a small run agrees with the published results.

use std::fs;

use polars::prelude::DataFrame;
use seatrial::{Catalogue, Experiment, Table};

use crate::support::{
    Estimate, Lines, Sandbox, assert_contains, column, estimates, file_names, number, parse_csv, play, project,
    summary_estimates, text_column,
};

/// The experiments that have a test of their own below.
const TESTED_SEPARATELY: [&str; 7] =
    ["admiral", "admiral-defence", "admiral-tuning", "sparring", "template", "tournament", "tuning"];

fn experiment_names() -> Vec<String> {
    let files = file_names(&project("experiments"));
    let names: Vec<String> = files.iter().filter_map(|file| file.strip_suffix(".toml")).map(str::to_owned).collect();
    assert!(names.len() >= 20, "{names:?}");
    names
}

fn load(name: &str) -> Experiment {
    Experiment::from_file(project(&format!("experiments/{name}.toml")), &Catalogue::default()).unwrap().record(0)
}

/// The summary of the full-size run that docs/findings.md quotes.
pub fn published_summary(name: &str) -> Lines {
    parse_csv(&fs::read_to_string(project(&format!("reports/examples/{name}/summary.csv"))).unwrap())
}

fn assert_same_rows(name: &str, summary: &DataFrame, published: &Lines, label_columns: [&str; 2]) {
    for label_column in label_columns {
        let expected: Vec<&str> = published.iter().map(|line| line[label_column].as_str()).collect();
        assert_eq!(text_column(summary, label_column), expected, "{name}");
    }
}

/// Asserts that `experiment` has the `published` rows, and that each estimate is near the published one.
fn assert_agrees(name: &str, experiment: &Experiment, published: &Lines, label_columns: [&str; 2], measure: &str) {
    let summary = play(experiment).table(Table::Summary).unwrap();

    assert_same_rows(name, &summary, published, label_columns);
    for (actual, line) in estimates(&summary, measure, "").into_iter().zip(published) {
        let expected = Estimate::from_line(line, measure);
        assert!(
            actual.is_near(expected.value, expected.error()),
            "{name}, row {}: {actual:?} is not near {expected:?}",
            line["row"]
        );
    }
    assert!(column(&summary, "forfeits").iter().all(|&forfeits| forfeits == 0.0), "{name}");
}

#[test]
fn init_writes_every_experiment_with_the_files_it_needs() {
    for name in experiment_names() {
        let sandbox = Sandbox::new();
        let file = format!("{name}.toml");

        let advice = sandbox.run(&format!("init {file}")).stdout;
        assert_eq!(sandbox.read(&file), fs::read_to_string(project("experiments").join(&file)).unwrap());

        if name.ends_with("tuning") {
            assert_contains(&advice, &[&format!("seatrial tune {file}")]);
            continue;
        }
        assert_contains(&advice, &[&format!("seatrial run {file}")]);

        // The fewer the games, the less time the dry run spends on timing them.
        let dry_run = sandbox.run(&format!("run {file} --dry-run --games 1"));
        assert!(!dry_run.stderr.contains("warning"), "{file}: {}", dry_run.stderr);
        assert!(!sandbox.path("reports").exists());
    }
}

#[test]
fn init_overwrites_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("init");
    sandbox.fails("init", 2, &["experiment.toml is there already"]);

    // An unchanged layout file is no obstacle, but an edited one is.
    sandbox.run("init placement");
    fs::remove_file(sandbox.path("placement.toml")).unwrap();
    sandbox.run("init placement");

    fs::remove_file(sandbox.path("placement.toml")).unwrap();
    sandbox.write("layouts/habit.txt", "edited");
    sandbox.fails("init placement", 2, &["layouts/habit.txt is there already"]);
    assert_eq!(sandbox.read("layouts/habit.txt"), "edited");
    assert!(!sandbox.path("placement.toml").exists());
}

#[test]
fn small_runs_agree_with_the_published_results() {
    for name in experiment_names() {
        if TESTED_SEPARATELY.contains(&name.as_str()) {
            continue;
        }
        let published = published_summary(&name);

        if published[0].contains_key("win_rate") {
            // Learning depends on the length of a match, so only the number of matches is reduced.
            assert_agrees(&name, &load(&name).matches(5), &published, ["player", "opponent"], "win_rate");
        } else {
            // The strongest attacks are hundreds of times slower than the others.
            let games = match name.as_str() {
                "champions" => 400,
                "salvo" => 200,
                _ => 3_000,
            };
            assert_agrees(&name, &load(&name).games(games), &published, ["attack", "defence"], "mean");
        }
    }
}

#[test]
fn the_checkerboard_experiment_names_the_better_pattern() {
    let sandbox = Sandbox::new();
    sandbox.run("init checkerboard");

    let outcome = sandbox.run("run checkerboard.toml --games 5k");
    assert_contains(&outcome.stdout, &["pattern=26+24 is better than 30+20"]);
}

#[test]
fn the_template_shows_that_terminator_beats_kobayashi() {
    let sandbox = Sandbox::new();
    sandbox.run("init");

    let dry_run = sandbox.run("run experiment.toml --dry-run");
    assert_contains(&dry_run.stdout, &["7 rows of 100,000 games each; 700,000 games", "on disk"]);

    let summary = sandbox.summary("run experiment.toml --games 1000");
    let (terminator, kobayashis) = summary.split_last().unwrap();
    assert_eq!(terminator["attack"], "terminator");
    assert_eq!(kobayashis.len(), 6);
    for kobayashi in kobayashis {
        assert!(number(terminator, "ci_high") < number(kobayashi, "ci_low"), "{kobayashi:?}");
    }
}

#[test]
fn admiral_beats_every_opponent() {
    let win_rates = summary_estimates(&load("admiral").matches(2).games(200), "win_rate");

    assert_eq!(win_rates.len(), 20);
    assert!(win_rates.iter().all(|win_rate| win_rate.value > 0.5), "{win_rates:?}");
}

#[test]
fn admiral_beats_every_sparring_partner() {
    let win_rates = summary_estimates(&load("sparring").matches(2).games(300), "win_rate");

    assert_eq!(win_rates.len(), 7);
    assert!(win_rates.iter().all(|win_rate| win_rate.value > 0.65), "{win_rates:?}");
}

#[test]
fn the_defences_of_admiral_have_the_published_rows() {
    let summary = play(&load("admiral-defence").matches(1).games(3)).table(Table::Summary).unwrap();
    let published = published_summary("admiral-defence");

    assert_same_rows("admiral-defence", &summary, &published, ["player", "opponent"]);
}

#[test]
fn tuning_admiral_searches_its_six_numbers() {
    let sandbox = Sandbox::new();
    sandbox.run("init admiral-tuning");

    let outcome = sandbox.run("tune admiral-tuning.toml --budget 50k");
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let start = &sandbox.csv("reports/admiral-tuning/summary.csv")[0];
    assert_contains(&start["label"], &["crowding=", "detour=", "inertia=", "lattice=", "scouting=", "short_bias="]);
}

#[test]
fn the_tournament_ranks_the_players_in_the_published_tiers() {
    // Players within a tier are too close for a small run to order.
    let tiers: [&[&str]; 4] = [
        &["admiral"],
        &["adaptive", "deathflame", "density", "exact", "kobayashi", "terminator"],
        &["bisector", "hunt-target", "parity", "ripple"],
        &["random"],
    ];

    let ratings = play(&load("tournament").matches(2).games(60)).table(Table::Ratings).unwrap();
    assert!(column(&ratings, "elo").is_sorted_by(|a, b| a >= b));

    let players = text_column(&ratings, "player");
    let mut attacks = players.iter().map(|player| player.split_once('@').unwrap().0);
    for tier in tiers {
        let mut actual: Vec<&str> = attacks.by_ref().take(tier.len()).collect();
        actual.sort();
        assert_eq!(actual, tier, "{players:?}");
    }
    assert_eq!(attacks.next(), None);
}

#[test]
fn tuning_starts_from_the_published_means_and_improves_ripple_and_bisector() {
    let sandbox = Sandbox::new();
    sandbox.run("init tuning");

    let outcome = sandbox.run("tune tuning.toml --budget 100k");
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);

    // Each search has two lines: its start and its winner.
    let summary = sandbox.csv("reports/tuning/summary.csv");
    let published = published_summary("tuning");
    assert_eq!(summary.len(), published.len());

    for (start, published_start) in summary.iter().zip(&published).step_by(2) {
        assert_eq!(start["label"], published_start["label"]);
        let expected = Estimate::from_line(published_start, "mean");
        Estimate::from_line(start, "mean").assert_near(expected.value, expected.error());
    }

    // The full budget gains 7.7 shots for ripple and 11.4 for bisector.
    for attack in ["ripple", "bisector"] {
        let start = summary.iter().position(|line| line["label"] == attack).unwrap();
        let winner = &summary[start + 1];
        assert!(number(winner, "gain_ci_low") > 4.0, "{winner:?}");
    }
}
