//! What a search finds for its games, and what the strongest attacks cost.

use crate::measure::{Bench, Measured};

const GAINS: [&str; 4] = ["hit_gain", "miss_loss", "line_gain", "centre_gain"];

fn shown(run: &Measured, row: usize) -> String {
    format!("{:.3} ± {:.3}", run.number(row, "mean"), run.number(row, "ci_high") - run.number(row, "mean"))
}

pub fn tune_against_a_grid(bench: &Bench) {
    for (top, step) in [(20, 5), (10, 2)] {
        let from = top - 4 * step;
        let file = |range: &str| {
            "[[attack]]\nstrategy = 'bisector'\n".to_owned()
                + &GAINS.map(|gain| format!("{gain} = {{ from = {from}, to = {top}{range} }}\n")).concat()
        };
        bench.write("grid.toml", &file(&format!(", step = {step}")));
        bench.write("search.toml", &file(""));
        let grid = bench.seatrial("run grid.toml --games 10k");
        let best = (0..625).min_by(|&a, &b| grid.number(a, "mean").total_cmp(&grid.number(b, "mean"))).unwrap();
        let tuned = (1..=5).map(|seed| {
            bench.seatrial(&format!("tune search.toml --budget 625k --seed {seed}")).summary[1]["label"].clone()
        });
        for (index, label) in [grid.summary[best]["attack"].clone()].into_iter().chain(tuned).enumerate() {
            let fresh = bench.seatrial(&format!("compare {label} --games 1M --seed 99"));
            println!(
                "gains from {from} to {top}, {}: {} shots with {label}",
                if index == 0 { "grid" } else { "tune" },
                shown(&fresh, 0)
            );
        }
    }
}

pub fn champions(bench: &Bench) {
    let attacks = [
        ("density", "3M"),
        ("terminator", "3M"),
        ("deathflame", "3M"),
        ("kobayashi", "3M"),
        ("admiral", "1M"),
        ("exact", "40k"),
        ("admiral:effort=max", "40k"),
    ];
    let runs = attacks
        .map(|(attack, games)| bench.seatrial(&format!("compare {attack} --games {games} --threads 1 --seed 2026")));
    for ((attack, _), run) in attacks.iter().zip(&runs) {
        let rate = run.games_per_second();
        println!(
            "{attack}: {} shots, {rate:.0} games/s, {:.4} times density's speed",
            shown(run, 0),
            rate / runs[0].games_per_second()
        );
    }
}
