//! The time and memory of large runs. Each is run once, on all cores.

use crate::games::{KNOWN_MEAN_ERROR, TERMINATOR_MEAN};
use crate::harness::{Bench, Measurement};

pub fn large_runs(bench: &Bench) {
    many_games(bench);
    many_recorded_games(bench);
    many_rows(bench);
}

/// The share of its time that `run`, which must be the latest, spent on checkpoints.
fn checkpoint_percentage(bench: &Bench, run: &Measurement) -> f64 {
    100.0 * bench.seconds_in("checkpoints") / run.seconds
}

fn many_games(bench: &Bench) {
    let small = bench.seatrial("compare terminator --games 10M --no-adjust");
    small.assert_near("mean", TERMINATOR_MEAN, KNOWN_MEAN_ERROR);

    let large = bench.seatrial("compare terminator --games 100M --no-adjust");
    large.assert_near("mean", TERMINATOR_MEAN, KNOWN_MEAN_ERROR);

    println!(
        "100M games against 10M: {:.2} times the memory ({:.0} MB), {:.2} times the time; \
         checkpoints take {:.2}% of it",
        large.peak_megabytes / small.peak_megabytes,
        large.peak_megabytes,
        large.seconds / small.seconds,
        checkpoint_percentage(bench, &large)
    );
}

fn many_recorded_games(bench: &Bench) {
    bench.write("recorded.toml", "games = 2e6\nrecord = 'all'\nattack = 'terminator'");
    let run = bench.seatrial("run recorded.toml");
    run.assert_near("mean", TERMINATOR_MEAN, KNOWN_MEAN_ERROR);

    println!(
        "2M games, all recorded: {:.0} MB, {:.1} s; checkpoints take {:.2}% of it",
        run.peak_megabytes,
        run.seconds,
        checkpoint_percentage(bench, &run)
    );
}

fn many_rows(bench: &Bench) {
    let run = bench.seatrial("compare kobayashi:salt=1..100/1,mix=0.01..1/0.01 --games 1000");
    assert_eq!(run.summary.len(), 10_000);

    println!(
        "10,000 rows of 1,000 games: {:.0} MB, a report in {:.1} s; checkpoints take {:.2}% of the run",
        run.peak_megabytes,
        bench.seconds_in("report"),
        checkpoint_percentage(bench, &run)
    );
}
