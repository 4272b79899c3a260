//! What taking out the luck gains, in games and in time.

use serde_json::Value;

use crate::harness::{Bench, Measurement, medians, release};

const TEN_SHIPS: &str = "--fleet 4,3,3,2,2,2,1,1,1,1 --touching never";
const PYTHON_STARTER: &str = "starter --bot 'starter=python3 my_bot.py'";
/// One run's gain has a standard error of 9%, since its variance comes from 256 batches.
const SEEDS: u32 = 8;
/// The half-width of the 95% interval that the timed runs reach, in shots.
const PRECISION: f64 = 0.005;

pub fn gains_and_times(bench: &Bench) {
    gains(bench);
    for attack in ["terminator", "kobayashi", "density"] {
        time_to_precision(bench, attack);
    }
}

fn gains(bench: &Bench) {
    let print_gain = |row: &str, games: u64| {
        let runs = (1..=SEEDS).map(|seed| bench.seatrial(&format!("compare {row} --games {games} --seed {seed}")));
        let mean_gain = runs.map(|run| gain(&run)).sum::<f64>() / f64::from(SEEDS);
        println!("{row}: {games} games are as good as {mean_gain:.1} times as many");
    };

    for attack in ["admiral", "density", "terminator", "deathflame", "kobayashi", "hunt-target"] {
        print_gain(attack, 100_000);
    }
    for row in ["ripple", "bisector", "random", "density --sunk flag", "density --sunk none", "density --defence human"]
    {
        print_gain(row, 100_000);
    }
    print_gain(&format!("density {TEN_SHIPS}"), 100_000);

    write_python_starter(bench);
    for games in [1_000, 10_000] {
        print_gain(PYTHON_STARTER, games);
    }
}

fn write_python_starter(bench: &Bench) {
    bench.output("rm -f my_bot.py");
    bench.output("seatrial bot new python");
}

/// How far the mean of a few games lies from the truth.
pub fn from_few_games(bench: &Bench) {
    const TRIALS: u32 = 200;
    write_python_starter(bench);
    let summary = |arguments: &str| -> Value {
        serde_json::from_str(&bench.output(&format!("seatrial compare {arguments} --quiet --format json"))).unwrap()
    };
    let mean = |row: &Value, column: &str| row[column].as_f64().or(row["mean"].as_f64()).unwrap();

    for attack in ["deathflame", "admiral", "kobayashi", PYTHON_STARTER, "ripple"] {
        let truth = mean(&summary(&format!("{attack} --games 20k --seed 0"))[0], "adjusted_mean");
        let rows: Vec<Value> =
            (1..=TRIALS).map(|seed| summary(&format!("{attack} --games 50 --seed {seed}"))).collect();
        let [plain, adjusted] = ["mean", "adjusted_mean"].map(|column| {
            (rows.iter().map(|rows| (mean(&rows[0], column) - truth).powi(2)).sum::<f64>() / f64::from(TRIALS)).sqrt()
        });
        println!("{attack}: the mean of 50 games has a standard deviation of {adjusted:.2}, and {plain:.2} when plain");
    }
}

fn gain(run: &Measurement) -> f64 {
    run.number(0, "equivalent_games") / run.number(0, "games")
}

fn time_to_precision(bench: &Bench, attack: &str) {
    let command = |program: &str, flag: &str, columns: &str| {
        let command = format!("compare {attack} {flag}");
        format!("{command} --games {} --threads 1", games_for_precision(bench, program, &command, columns))
    };
    let adjusted = command("seatrial", "", "adjusted_");
    let plain = command("seatrial", "--no-adjust", "");
    let [seconds] = medians(|| [bench.seatrial(&adjusted).seconds]);
    let plain_seconds = bench.seatrial(&plain).seconds;
    println!("to ± {PRECISION}: {seconds:.2} s for `{adjusted}`, and {plain_seconds:.1} s for `{plain}`");

    if let Some(release) = release() {
        let earlier = command(&release, "", "adjusted_");
        let [ratio] = medians(|| [bench.seatrial(&adjusted).seconds / bench.run(&release, &earlier).seconds]);
        println!("  {ratio:.2} times as long as 0.2.0 for `{earlier}`");
    }
}

/// The games with which `command` reaches [`PRECISION`] on the average seed, in the columns that start with `prefix`.
fn games_for_precision(bench: &Bench, program: &str, command: &str, prefix: &str) -> u64 {
    const GAMES: f64 = 150_000.0;
    let squared_half_width = |seed| {
        let run = bench.run(program, &format!("{command} --games {GAMES} --seed {seed}"));
        ((run.number(0, &format!("{prefix}ci_high")) - run.number(0, &format!("{prefix}ci_low"))) / 2.0).powi(2)
    };
    let mean = (1..=SEEDS).map(squared_half_width).sum::<f64>() / f64::from(SEEDS);
    (GAMES * mean / PRECISION.powi(2)) as u64
}
