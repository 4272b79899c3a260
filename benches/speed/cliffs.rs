//! Commands that could be far slower than their neighbours, each against a neighbour or against release 0.2.0.

use crate::harness::{Bench, medians, release};

const MANY_SHIPS: &str = "density --board 16x16 --defence sequential --games 10k \
    --fleet 5,5,5,5,4,4,4,4,4,4,3,3,3,3,3,3,3,3,3,3,2,2,2,2,2,2,2,2,2,2,2,2";

const BOXED_RULES: [&str; 3] = ["--hits named", "--salvo 5", "--hits named --salvo 5"];

pub fn against_neighbours(bench: &Bench) {
    let many_flagged_ships = format!("{MANY_SHIPS} --sunk flag");
    for (case, neighbour) in [
        ("adaptive --games 500k", "density --games 500k"),
        ("admiral --games 50k --sunk flag", "admiral --games 50k"),
        ("admiral --games 50k --sunk none", "admiral --games 50k"),
        (many_flagged_ships.as_str(), MANY_SHIPS),
        ("ripple:hit_gain=1.45,miss_loss=1.01 --games 500k", "ripple --games 500k"),
        ("bisector:hit_gain=5.37 --games 500k", "bisector --games 500k"),
    ] {
        let seconds = |row| bench.seatrial(&format!("compare {row} --threads 1 --no-adjust")).seconds;
        let [ratio] = medians(|| [seconds(case) / seconds(neighbour)]);
        println!("{case}: {ratio:.2} times as long as {neighbour}");
    }

    for attack in ["parity", "kobayashi", "terminator", "density", "admiral", "exact"] {
        let games = match attack {
            "exact" => "1k",
            "admiral" => "20k",
            _ => "500k",
        };
        let per_shot = |rules: &str| {
            let command = format!("compare {attack} --games {games} {rules} --threads 1 --no-adjust");
            let run = bench.seatrial(&command);
            run.games_per_second().recip() / run.number(0, "mean")
        };
        let ratios = medians(|| BOXED_RULES.map(|rules| per_shot(rules) / per_shot("")));
        println!("a shot of {attack} with {BOXED_RULES:?}: {ratios:.2?} times as long as under the default rules");
    }

    let boards = ["10x10", "12x12", "14x14", "16x16", "20x20", "26x26"];
    for board in boards {
        bench.output(&format!("seatrial compare density --board {board} --games 5 --quiet --out {board}"));
    }
    let five_games =
        |board| (1..=5).map(|game| bench.seconds_for(&format!("seatrial replay {board} --game {game} --odds"))).sum();
    let times = medians(|| boards.map(five_games));
    for (board, time) in boards.iter().zip(times) {
        println!("replay --odds on {board}: {:.3} s a game, {:.1} times 10x10", time / 5.0, time / times[0]);
    }
}

pub fn against_the_release(bench: &Bench) {
    let Some(release) = release() else { return println!("set SEATRIAL_RELEASE to a build of 0.2.0") };
    for players in [
        "kobayashi@heatmap adaptive --matches 100",
        "admiral admiral:salt=1 --matches 25",
        "kobayashi@heatmap terminator --matches 700",
    ] {
        let command = format!("match {players} --threads 1");
        let [ratio] = medians(|| [bench.run(&release, &command).seconds / bench.seatrial(&command).seconds]);
        println!("{players}: {ratio:.2} times as fast as 0.2.0");
    }

    for rules in ["", "--board 20x20", "--fleet 4,3,3,2,2,2,1,1,1,1 --touching never", "--sunk cells/length/flag/none"]
    {
        let start = |program: &str| {
            let command =
                |defence| format!("'{program}' compare density --defence {defence} {rules} --games 1 --no-adjust");
            bench.seconds_for(&command("human")) - bench.seconds_for(&command("uniform"))
        };
        let [before, now] = medians(|| [start(&release), start("seatrial")]);
        println!("starting human {rules}: {now:.3} s more than uniform, {:.2} times as fast as 0.2.0", before / now);
    }
}
