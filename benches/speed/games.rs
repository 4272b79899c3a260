//! The speed of play: against the yardstick, without vectors, under other rules, in matches and on two threads.
//!
//! Only the test of threads takes the luck out, since its fits make workers wait for each other.

use crate::harness::{AVX2, Bench, medians};

pub const TERMINATOR_MEAN: f64 = 45.06;
const PARITY_LINE_MEAN: f64 = 51.39;
const KOBAYASHI_MEAN: f64 = 50.27;
const ADMIRAL_MEAN: f64 = 43.77;
/// The standard error of the known means.
pub const KNOWN_MEAN_ERROR: f64 = 0.03;

const MATCH_OF_LEARNERS: &str = "match kobayashi@heatmap terminator@search-heat";

/// The attacks that yardstick.rs implements.
#[derive(Clone, Copy)]
enum Yardstick {
    Terminator,
    ParityLine,
}

impl Yardstick {
    fn compile(bench: &Bench) {
        bench.write("yardstick.rs", include_str!("yardstick.rs"));
        bench.output("rustc -O --edition 2021 -C target-cpu=native yardstick.rs");
    }

    fn name(self) -> &'static str {
        match self {
            Self::Terminator => "terminator",
            Self::ParityLine => "parity-line",
        }
    }

    fn known_mean(self) -> f64 {
        match self {
            Self::Terminator => TERMINATOR_MEAN,
            Self::ParityLine => PARITY_LINE_MEAN,
        }
    }

    fn games_per_second(self, bench: &Bench) -> f64 {
        let printed = bench.output(&format!("./yardstick {} 1000000", self.name()));
        let numbers: Vec<f64> = printed.split(' ').filter_map(|word| word.parse().ok()).collect();
        let [mean, games_per_second] = numbers[..] else { panic!("unexpected output: {printed}") };

        assert!((mean - self.known_mean()).abs() < 0.13, "{printed}");
        games_per_second
    }
}

struct Attack {
    label: &'static str,
    known_mean: f64,
    /// The yardstick attack that does the most similar work.
    yardstick: Yardstick,
}

impl Attack {
    fn games_per_second(&self, bench: &Bench) -> f64 {
        let run = bench.seatrial(&format!("compare {} --games 3M --threads 1 --no-adjust", self.label));
        run.assert_near("mean", self.known_mean, KNOWN_MEAN_ERROR);
        run.games_per_second()
    }
}

const ATTACKS: [Attack; 9] = [
    Attack { label: "terminator", known_mean: TERMINATOR_MEAN, yardstick: Yardstick::Terminator },
    Attack { label: "parity:sink=line", known_mean: PARITY_LINE_MEAN, yardstick: Yardstick::ParityLine },
    Attack { label: "kobayashi", known_mean: KOBAYASHI_MEAN, yardstick: Yardstick::ParityLine },
    Attack { label: "deathflame", known_mean: 45.94, yardstick: Yardstick::Terminator },
    Attack { label: "ripple", known_mean: 63.76, yardstick: Yardstick::Terminator },
    Attack { label: "bisector", known_mean: 68.53, yardstick: Yardstick::Terminator },
    Attack { label: "density", known_mean: 44.76, yardstick: Yardstick::Terminator },
    Attack { label: "hunt-target:sink=line", known_mean: 59.74, yardstick: Yardstick::ParityLine },
    Attack { label: "hunt-target", known_mean: 66.14, yardstick: Yardstick::ParityLine },
];

pub fn against_the_yardstick(bench: &Bench) {
    Yardstick::compile(bench);
    let [terminator_speed, parity_line_speed, speeds @ ..] = medians::<{ 2 + ATTACKS.len() }>(|| {
        let mut speeds =
            vec![Yardstick::Terminator.games_per_second(bench), Yardstick::ParityLine.games_per_second(bench)];
        for attack in &ATTACKS {
            speeds.push(attack.games_per_second(bench));
        }
        speeds.try_into().unwrap()
    });

    for (attack, speed) in ATTACKS.iter().zip(speeds) {
        let yardstick_speed = match attack.yardstick {
            Yardstick::Terminator => terminator_speed,
            Yardstick::ParityLine => parity_line_speed,
        };
        println!(
            "{}: {speed:.0} games/s, {:.2} times the yardstick's {} ({yardstick_speed:.0})",
            attack.label,
            speed / yardstick_speed,
            attack.yardstick.name(),
        );
    }
}

pub fn admiral_against_the_yardstick(bench: &Bench) {
    Yardstick::compile(bench);
    let [yardstick_speed, speed] = medians(|| {
        let run = bench.seatrial("compare admiral --games 300k --threads 1 --no-adjust");
        run.assert_near("mean", ADMIRAL_MEAN, KNOWN_MEAN_ERROR);
        [Yardstick::Terminator.games_per_second(bench), run.games_per_second()]
    });
    println!(
        "admiral: {speed:.0} games/s, {:.3} times the yardstick's terminator ({yardstick_speed:.0})",
        speed / yardstick_speed
    );
}

pub fn against_portable_code(bench: &Bench) {
    for attack in &ATTACKS {
        let command = format!("compare {} --games 300k --threads 1 --no-adjust", attack.label);
        let [fastest, portable] = medians(|| {
            let runs = [AVX2, "portable"].map(|path| (bench.seatrial_on(path, &command), bench.seconds_in("playing")));
            assert_eq!(runs[0].0.summary, runs[1].0.summary);
            runs.map(|(_, seconds)| seconds)
        });
        println!("{}: play takes {:.1} times as long without the vector kernels", attack.label, portable / fastest);
    }
}

pub fn board_sizes(bench: &Bench) {
    let boards_and_games =
        [("10x10", "500k"), ("8x8", "500k"), ("12x12", "200k"), ("16x16", "100k"), ("17x17", "30k"), ("26x26", "15k")];

    for attack in ["terminator", "density", "parity:sink=line"] {
        let nanoseconds_per_shot = |(board, games)| {
            let run =
                bench.seatrial(&format!("compare {attack} --board {board} --games {games} --threads 1 --no-adjust"));
            let shots = run.number(0, "games") * run.number(0, "mean");
            1e9 * bench.seconds_in("playing") / shots
        };
        let costs = medians(|| boards_and_games.map(nanoseconds_per_shot));

        for ((board, _), cost) in boards_and_games.iter().zip(costs) {
            println!("{attack} on {board}: {cost:.1} ns a shot, {:.2} times 10x10", cost / costs[0]);
        }
    }
}

pub fn tight_fleets(bench: &Bench) {
    for (fleet, games) in [("4,3,3,2,2,2,1,1,1,1", "500k"), ("5,4,4,3,3,3,2,2,2,2", "20k")] {
        let command =
            format!("compare density --fleet {fleet} --touching never --games {games} --threads 1 --no-adjust");
        let [uniform, sequential] = medians(|| {
            ["uniform", "sequential"]
                .map(|defence| bench.seatrial(&format!("{command} --defence {defence}")).games_per_second())
        });
        println!(
            "{fleet}: {uniform:.0} games/s, which take {:.1} times as long as with `sequential`",
            sequential / uniform
        );
    }
}

pub fn matches_against_solo_games(bench: &Bench) {
    bench.write("decay.toml", include_str!("../../experiments/decay.toml"));
    let [match_seconds, solo_seconds] = medians(|| {
        let matches = bench.seatrial(&format!("{MATCH_OF_LEARNERS} --matches 2000 --threads 1"));
        matches.assert_near("win_rate", 0.323, 0.002);

        // Each attack plays as many games as in 2,000 matches of 1,001.
        let solo = bench.seatrial("compare kobayashi terminator --games 2002000 --threads 1 --no-adjust");
        solo.assert_near("mean", KOBAYASHI_MEAN, KNOWN_MEAN_ERROR);

        [matches.seconds, solo.seconds]
    });

    println!("a game between learners costs {:.2} times the two solo games", match_seconds / solo_seconds);

    let [decay_speed] = medians(|| [bench.seatrial("run decay.toml --threads 1").games_per_second()]);
    println!("decay.toml: {decay_speed:.0} games/s");
}

pub fn two_threads_against_one(bench: &Bench) {
    let workloads = [
        ("one large row", "compare terminator --games 3M"),
        ("1,000 small rows", "compare terminator:salt=1..1000/1 --games 1k"),
        ("matches", &format!("{MATCH_OF_LEARNERS} --matches 2500")),
    ];

    for (name, command) in workloads {
        let one_thread_command = format!("{command} --threads 1");
        let [one_thread_seconds, two_threads_seconds, two_processes_seconds] = medians(|| {
            let one_thread = bench.seatrial(&one_thread_command);
            let two_threads = bench.seatrial(&format!("{command} --threads 2"));
            assert_eq!(one_thread.summary, two_threads.summary);
            [one_thread.seconds, two_threads.seconds, seconds_for_two_at_once(&one_thread_command)]
        });
        println!(
            "{name}: two threads are {:.2} times as fast as one, and two processes {:.2} times",
            one_thread_seconds / two_threads_seconds,
            2.0 * one_thread_seconds / two_processes_seconds
        );
    }
}

/// The mean time of two copies of a command that run at once. They share nothing, so they show the hardware's limit.
fn seconds_for_two_at_once(command: &str) -> f64 {
    let seconds = || Bench::new().seatrial(command).seconds;
    std::thread::scope(|scope| {
        let other = scope.spawn(seconds);
        (seconds() + other.join().unwrap()) / 2.0
    })
}
