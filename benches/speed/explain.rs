//! The time that `explain` takes.

use crate::harness::{Bench, medians};

const ROWS: [&str; 5] = ["admiral", "random", "density --sunk none", "admiral --board 12x12", "random --board 26x26"];

pub fn seconds_for_recorded_games(bench: &Bench) {
    for row in ROWS {
        bench.seatrial(&format!("compare {row} --games 1000"));
        let [seconds] = medians(|| [bench.seconds_for("seatrial explain report --threads 2")]);
        println!("{row}: {seconds:.1} s");
    }
}
