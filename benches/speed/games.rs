//! Games a second: against the yardstick, on other boards, in matches and on two threads.

use crate::measure::{Bench, medians};

/// Each attack's known mean, and the yardstick's attack that it is held against.
const ATTACKS: [(&str, f64, usize); 8] = [
    ("terminator", 45.06, 0),
    ("parity:sink=line", 51.39, 1),
    ("kobayashi", 50.27, 1),
    ("deathflame", 45.94, 0),
    ("ripple", 63.76, 0),
    ("bisector", 68.53, 0),
    ("density", 44.76, 0),
    ("hunt-target", 66.14, 1),
];
const YARDSTICKS: [(&str, f64); 2] = [("terminator", 45.06), ("parity-line", 51.39)];
const LEARNERS: &str = "match kobayashi@heatmap terminator@search-heat";

pub fn against_the_yardstick(bench: &Bench) {
    bench.write("yardstick.rs", include_str!("yardstick.rs"));
    bench.output("rustc -O --edition 2021 -C target-cpu=native yardstick.rs");
    let yardstick = |(name, known): (&str, f64)| {
        let printed = bench.output(&format!("{} {name} 1000000", bench.path("yardstick").display()));
        let numbers: Vec<f64> = printed.split(' ').filter_map(|word| word.parse().ok()).collect();
        assert!((numbers[0] - known).abs() < 0.13, "{printed}");
        numbers[1]
    };
    let ours = |(attack, known, _)| {
        bench
            .seatrial(&format!("compare {attack} --games 5M --threads 1"))
            .checked("mean", known, 0.03)
            .games_per_second()
    };
    let rates: [f64; 10] = medians(|| {
        std::array::from_fn(|index| if index < 2 { yardstick(YARDSTICKS[index]) } else { ours(ATTACKS[index - 2]) })
    });
    for ((attack, _, against), rate) in ATTACKS.iter().zip(&rates[2..]) {
        println!(
            "{attack}: {rate:.0} games/s, {:.2} times the yardstick's {} ({:.0})",
            rate / rates[*against],
            YARDSTICKS[*against].0,
            rates[*against]
        );
    }
}

pub fn boards(bench: &Bench) {
    let boards = [("10x10", "2M"), ("12x10", "2M"), ("8x8", "2M"), ("26x26", "10k")];
    for attack in ["terminator", "density", "parity:sink=line"] {
        let nanoseconds = medians(|| {
            boards.map(|(board, games)| {
                let run = bench.seatrial(&format!("compare {attack} --board {board} --games {games} --threads 1"));
                1e9 * bench.timing("playing") / run.number(0, "games") / run.number(0, "mean")
            })
        });
        for ((board, _), cost) in boards.iter().zip(nanoseconds) {
            println!("{attack} on {board}: {cost:.1} ns a shot, {:.2} times 10x10", cost / nanoseconds[0]);
        }
    }
}

pub fn matches(bench: &Bench) {
    let [duel, solo] = medians(|| {
        let duel = bench.seatrial(&format!("{LEARNERS} --matches 2000 --threads 1")).checked("win_rate", 0.323, 0.002);
        [
            duel.seconds,
            bench
                .seatrial("compare kobayashi terminator --games 2002000 --threads 1")
                .checked("mean", 50.27, 0.03)
                .seconds,
        ]
    });
    println!("a game between learners costs {:.2} times the two solo games", duel / solo);
}

pub fn threads(bench: &Bench) {
    let (large, small, matches) = (
        "compare terminator --games 10M",
        "compare terminator:salt=1..1000/1 --games 10k",
        format!("{LEARNERS} --matches 2500"),
    );
    for (what, work) in [("one large row", large), ("1,000 small rows", small), ("matches", &matches)] {
        let [one, two] = medians(|| {
            let [one, two] = [1, 2].map(|threads| bench.seatrial(&format!("{work} --threads {threads}")));
            assert_eq!(one.summary, two.summary);
            [one.seconds, two.seconds]
        });
        println!("{what}: two threads are {:.2} times as fast as one", one / two);
    }
}
