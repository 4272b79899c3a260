//! Playing strength against cost: `tune` against a grid search, and the strongest attacks.

use crate::harness::{Bench, Measurement};

const BISECTOR_PARAMETERS: [&str; 4] = ["hit_gain", "miss_loss", "line_gain", "centre_gain"];

pub fn tune_against_a_grid(bench: &Bench) {
    // Five values for each of four parameters make 625 rows.
    for (from, to, step) in [(0, 20, 5), (2, 10, 2)] {
        bench.write("grid.toml", &bisector_experiment(&format!("{{ from = {from}, to = {to}, step = {step} }}")));
        bench.write("search.toml", &bisector_experiment(&format!("{{ from = {from}, to = {to} }}")));

        // Each winner is measured again on a seed that did not choose it.
        let print_winner = |method: &str, label: &str| {
            let run = bench.seatrial(&format!("compare {label} --games 1M --seed 99"));
            println!("gains from {from} to {to}, {method}: {} shots with {label}", mean_with_margin(&run));
        };

        let grid = bench.seatrial("run grid.toml --games 10k");
        let rows = 0..grid.summary.len();
        let best_row =
            rows.min_by(|&a, &b| grid.number(a, "adjusted_mean").total_cmp(&grid.number(b, "adjusted_mean"))).unwrap();
        print_winner("grid", grid.summary[best_row]["attack"].as_str().unwrap());

        for seed in 1..=5 {
            // The budget is a tenth of the grid's games.
            let search = bench.seatrial(&format!("tune search.toml --budget 625k --seed {seed}"));
            let winner = search.summary.last().unwrap();
            print_winner("tune", winner["label"].as_str().unwrap());
        }
    }
}

/// An experiment file that gives each of bisector's four weights the same `range`.
fn bisector_experiment(range: &str) -> String {
    let mut text = "[[attack]]\nstrategy = 'bisector'\n".to_owned();
    for parameter in BISECTOR_PARAMETERS {
        text += &format!("{parameter} = {range}\n");
    }
    text
}

pub fn strongest_attacks(bench: &Bench) {
    let attacks_and_games = [
        ("density", "3M"),
        ("terminator", "3M"),
        ("deathflame", "3M"),
        ("kobayashi", "3M"),
        ("admiral", "1M"),
        ("exact", "40k"),
        ("admiral:effort=max", "40k"),
    ];

    // No parameter was tuned on this seed.
    let commands = attacks_and_games.map(|(attack, games)| format!("compare {attack} --games {games} --seed 2026"));
    let speeds = commands
        .each_ref()
        .map(|command| bench.seatrial(&format!("{command} --threads 1 --no-adjust")).games_per_second());
    let density_speed = speeds[0];

    for (((attack, _), command), speed) in attacks_and_games.iter().zip(&commands).zip(speeds) {
        println!(
            "{attack}: {} shots, {speed:.0} games/s, {:.4} times density's speed",
            mean_with_margin(&bench.seatrial(command)),
            speed / density_speed
        );
    }
}

/// The first row's adjusted mean, with the half-width of its 95% interval.
fn mean_with_margin(run: &Measurement) -> String {
    let mean = run.number(0, "adjusted_mean");
    let margin = run.number(0, "adjusted_ci_high") - mean;
    format!("{mean:.3} ± {margin:.3}")
}
