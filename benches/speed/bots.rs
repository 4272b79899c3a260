//! The speed of outside bots: with slots against without them, and against a bare loop that exchanges the same lines.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use crate::harness::{Bench, medians, release};

const COMMAND: &str = "compare scanner --games 2000 --threads 1";

/// One command, as it is run with slots and without them.
struct Case {
    name: &'static str,
    /// `BOT` stands for one of the `bots`.
    arguments: &'static str,
    bots: [&'static str; 2],
    /// The flags that size it. The slower side has fewer games, which still take it several seconds.
    sizes: [&'static str; 2],
}

const SOLO: &str = "compare a --bot 'a=BOT'";
const CASES: [Case; 6] = [
    Case {
        name: "the scanner",
        arguments: SOLO,
        bots: ["./scanner 256", "./scanner"],
        sizes: ["--games 200k", "--games 10k"],
    },
    Case {
        name: "the C starter",
        arguments: SOLO,
        bots: ["./my_bot", "./old/my_bot"],
        sizes: ["--games 100k", "--games 10k"],
    },
    Case {
        name: "the Python starter",
        arguments: SOLO,
        bots: ["python3 my_bot.py", "python3 old/my_bot.py"],
        sizes: ["--games 20k", "--games 10k"],
    },
    Case {
        name: "a match of two C starters",
        arguments: "match a@a b@b --bot 'a=BOT' --bot 'b=BOT'",
        bots: ["./my_bot", "./old/my_bot"],
        sizes: ["--matches 100", "--matches 100"],
    },
    Case {
        name: "the scanner, with 20 ms for each round",
        arguments: SOLO,
        bots: ["./scanner 256 20000", "./scanner 0 20000"],
        sizes: ["--games 1000", "--games 20"],
    },
    Case {
        name: "the scanner without slots",
        arguments: SOLO,
        bots: ["./scanner", "./scanner"],
        sizes: ["--games 5k", "--games 5k"],
    },
];

fn build_scanner(bench: &Bench) {
    bench.write("scanner.c", include_str!("scanner.c"));
    bench.output("cc -O2 -o scanner scanner.c");
}

/// Writes the C and Python starters of `program` into `folder`, and builds the first.
fn write_starters(bench: &Bench, program: &str, folder: &str) {
    let lines =
        format!("rm -f my_bot*; '{program}' bot new c && '{program}' bot new python && cc -O2 -o my_bot my_bot.c");
    bench.output(&format!("sh -c \"mkdir -p {folder} && cd {folder} && {lines}\""));
}

pub fn with_slots(bench: &Bench) {
    build_scanner(bench);
    write_starters(bench, env!("CARGO_BIN_EXE_seatrial"), ".");
    let release = release();
    match &release {
        Some(release) => write_starters(bench, release, "old"),
        None => println!("set SEATRIAL_RELEASE to the absolute path of a build of 0.2.0, to compare with it"),
    }

    for Case { name, arguments, bots, sizes } in CASES {
        let speed = |program: &str, side: usize| {
            let run =
                bench.run(program, &format!("{} {} --threads 1", arguments.replace("BOT", bots[side]), sizes[side]));
            assert_eq!(run.number(0, "forfeits"), 0.0);
            run.games_per_second()
        };
        // The time of a trip through a pipe drifts, so each ratio is that of two runs in a row.
        let [new, old, ratio] = medians(|| {
            let (new, old) = (speed("seatrial", 0), release.as_ref().map_or(f64::NAN, |release| speed(release, 1)));
            [new, old, new / old]
        });
        match release {
            Some(_) => println!("{name}: {new:.0} games/s, and {old:.2} with 0.2.0: {ratio:.2} times as fast"),
            None => println!("{name}: {new:.0} games/s"),
        }
    }
}

/// Counts the processes that a small search starts, with a bot that is reusable and with one that is not.
pub fn starts_in_a_search(bench: &Bench) {
    let tune = |name: &str, program: &str, source: &str| {
        bench.write("counted.py", &format!("open('starts', 'a').write('.')\n{source}"));
        let [starts, seconds] = medians(|| {
            bench.write("starts", "");
            let seconds = bench.run(program, "tune tune.toml --budget 2500 --threads 2").seconds;
            [fs::read(bench.path("starts")).unwrap().len() as f64, seconds]
        });
        println!("{name}: {starts} starts in a search of 2,500 games, which took {seconds:.2} s");
    };
    let starter_of = |program: &str| {
        write_starters(bench, program, ".");
        fs::read_to_string(bench.path("my_bot.py")).unwrap()
    };
    let search = "bots.b = 'python3 counted.py'\n[[attack]]\nstrategy = 'b'\nparity = { from = 0.0, to = 1.0 }";
    bench.write("tune.toml", search);

    let starter = starter_of(env!("CARGO_BIN_EXE_seatrial"));
    tune("the Python starter", "seatrial", &starter);
    tune("the same, not reusable", "seatrial", &starter.replace(" reusable", ""));
    if let Some(release) = release() {
        tune("0.2.0 with its own starter", &release, &starter_of(&release));
    }
}

pub fn against_a_bare_loop(bench: &Bench) {
    build_scanner(bench);
    let requests = record_requests(bench);

    let [bare_speed, seatrial_speed] = medians(|| {
        let run = bench.seatrial(&format!("{COMMAND} --bot scanner=./scanner"));
        let shots = (run.number(0, "mean") * run.number(0, "games")).round();
        assert_eq!(shots as usize, requests.len());

        [bare_loop_speed(bench, &requests), shots / run.seconds]
    });

    let percentage = 100.0 * seatrial_speed / bare_speed;
    println!("a C bot without slots: {seatrial_speed:.0} shots/s, {percentage:.0}% of a bare loop's {bare_speed:.0}");
}

/// What `seatrial` sends to the bot after the handshake, cut into pieces that each end in `shoot`.
fn record_requests(bench: &Bench) -> Vec<String> {
    bench.seatrial(&format!("{COMMAND} --bot \"scanner=sh -c 'tee -a transcript | ./scanner'\""));
    let transcript = fs::read_to_string(bench.path("transcript")).unwrap();

    // The other processes played the bot's checks.
    let run = transcript.split("quit\n").max_by_key(|lines| lines.len()).unwrap();
    let games = &run[run.find("match").unwrap()..];
    games.split_inclusive("shoot\n").filter(|request| request.ends_with("shoot\n")).map(str::to_owned).collect()
}

/// Sends each request to the bot and blocks for its answer. Returns the answers per second.
fn bare_loop_speed(bench: &Bench, requests: &[String]) -> f64 {
    let started = Instant::now();
    let mut bot = bench.command("./scanner").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = bot.stdin.take().unwrap();
    let mut output = BufReader::new(bot.stdout.take().unwrap());

    let mut answer = String::new();
    for request in requests {
        input.write_all(request.as_bytes()).unwrap();
        answer.clear();
        output.read_line(&mut answer).unwrap();
        assert!(answer.len() > 2, "`{answer}` is not a cell");
    }

    drop(input);
    bot.wait().unwrap();
    requests.len() as f64 / started.elapsed().as_secs_f64()
}
