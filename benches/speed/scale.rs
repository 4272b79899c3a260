//! Time and memory as runs grow. Each is run once, on all cores.

use crate::measure::Bench;

fn checkpoint_share(bench: &Bench, seconds: f64) -> f64 {
    100.0 * bench.timing("checkpoints") / seconds
}

pub fn all(bench: &Bench) {
    let [small, large] = ["10M", "100M"]
        .map(|games| bench.seatrial(&format!("compare terminator --games {games}")).checked("mean", 45.06, 0.03));
    println!(
        "100M games against 10M: {:.2} times the memory ({:.0} MB), {:.2} times the time; checkpoints take {:.2}% of it",
        large.megabytes / small.megabytes,
        large.megabytes,
        large.seconds / small.seconds,
        checkpoint_share(bench, large.seconds)
    );
    bench.write("all.toml", "games = 2e6\nrecord = 'all'\nattack = 'terminator'");
    let all = bench.seatrial("run all.toml").checked("mean", 45.06, 0.03);
    println!(
        "2M games, all recorded: {:.0} MB, {:.1} s; checkpoints take {:.2}% of it",
        all.megabytes,
        all.seconds,
        checkpoint_share(bench, all.seconds)
    );
    let wide = bench.seatrial("compare kobayashi:salt=1..100/1,mix=0.01..1/0.01 --games 1000");
    assert_eq!(wide.summary.len(), 10_000);
    println!(
        "10,000 rows of 1,000 games: {:.0} MB, a report in {:.1} s; checkpoints take {:.2}% of the run",
        wide.megabytes,
        bench.timing("report"),
        checkpoint_share(bench, wide.seconds)
    );
}
