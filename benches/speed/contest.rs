//! What the sandbox costs, and what the processes and the report cost in a contest of 25 Python bots.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::{Bench, medians};

const BOTS: usize = 25;
const THREADS: usize = 2;
/// The shell that removes the copies of the entries at the end.
const CLEANERS: usize = 1;
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// It goes in front of the starter, and leaves a byte for each start.
const COUNT_START: &str = "with open('../starts', 'a') as starts: starts.write('.')\n";

pub fn starts_and_sandbox(_: &Bench) {
    // Another section may have written the starters into the shared folder.
    let bench = &Bench::new();
    bench.output("seatrial bot new python");
    sandbox_against_none(bench);
    starts_and_processes(bench);
}

/// The C starter answers at once, so it shows the cost of each system call most clearly.
fn sandbox_against_none(bench: &Bench) {
    bench.output("seatrial bot new c");
    bench.output("cc -O2 -o my_bot my_bot.c");
    // The sandbox bypasses a version manager's slow script for Python, so the other side must too.
    let python = bench.output("python3 -c \"import sys; print(sys.prefix, end='/bin')\"");
    let search_path = format!("{python}:{}", std::env::var("PATH").unwrap());

    for (language, file, bots) in [("Python", "my_bot.py", 6), ("C", "my_bot", 8)] {
        fs::create_dir(bench.path(language)).unwrap();
        for number in 1..=bots {
            fs::copy(bench.path(file), bench.path(&format!("{language}/{number}_{file}"))).unwrap();
        }
        let time = |flag: &str| {
            let mut command =
                bench.command(&format!("seatrial match --bots {language} --seed 1 --threads {THREADS} {flag}"));
            let started = Instant::now();
            let output = command.env("PATH", &search_path).output().unwrap();
            assert!(output.status.success());
            (started.elapsed().as_secs_f64(), output.stdout)
        };
        let [ratio, seconds] = medians(|| {
            // The cost is no larger than the machine's drift, which this order cancels.
            let runs = ["", "--no-sandbox", "--no-sandbox", ""].map(time);
            assert!(runs.iter().all(|(_, results)| *results == runs[0].1), "the sandbox changed the results");
            let (inside, outside) = (runs[0].0 + runs[3].0, runs[1].0 + runs[2].0);
            [inside / outside, outside / 2.0]
        });
        println!(
            "{bots} {language} starters: {ratio:.3} times as long in the sandbox as the {seconds:.1} s without it"
        );
    }
}

/// The bots count their starts in a file, so they have no sandbox.
fn starts_and_processes(bench: &Bench) {
    let bot = COUNT_START.to_owned() + &fs::read_to_string(bench.path("my_bot.py")).unwrap();
    fs::create_dir(bench.path("entries")).unwrap();
    for number in 1..=BOTS {
        bench.write(&format!("entries/bot{number}.py"), &bot);
    }

    let started = Instant::now();
    let command = format!(
        "seatrial match --bots entries --matches 10 --games 101 --threads {THREADS} --no-sandbox --out contest -q"
    );
    let mut run = bench.command(&command).stdout(Stdio::null()).spawn().unwrap();
    let mut most_alive = 0;
    while run.try_wait().unwrap().is_none() {
        most_alive = most_alive.max(children_of(run.id()).saturating_sub(CLEANERS));
        std::thread::sleep(POLL_INTERVAL);
    }
    assert!(run.wait().unwrap().success());
    assert!(most_alive > 0, "this section needs /proc/PID/task/TID/children");
    let seconds = started.elapsed().as_secs_f64();

    let starts = fs::read(bench.path("starts")).unwrap().len();
    let mut bot = bot_command(bench);
    let [seconds_per_start] = medians(|| [seconds_to_start_and_quit(&mut bot)]);
    let percentage = 100.0 * starts as f64 * seconds_per_start / (seconds * THREADS as f64);
    println!(
        "{BOTS} bots on {THREADS} threads: {seconds:.0} s, {starts} starts of {:.0} ms, {percentage:.1}% of the run; \
         at most {most_alive} processes at once",
        1000.0 * seconds_per_start
    );

    let [seconds] = medians(|| [bench.seconds_for(&format!("seatrial report contest --threads {THREADS}"))]);
    let pages = walkdir::WalkDir::new(bench.path("contest/players")).into_iter().flatten();
    let bytes: u64 = pages.map(|entry| entry.metadata().unwrap().len()).sum();
    println!("its whole report: {seconds:.1} s, with {:.1} MB of players' pages", bytes as f64 / 1e6);
}

fn children_of(pid: u32) -> usize {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let lists = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.map(|list| list.split_whitespace().count()).sum()
}

/// The command with which the contest started its first bot.
fn bot_command(bench: &Bench) -> Command {
    let manifest = bench.manifest("contest");
    let words: Vec<String> = serde_json::from_value(manifest["experiment"]["bots"]["bot1"].clone()).unwrap();

    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).current_dir(bench.path("entries"));
    command
}

fn seconds_to_start_and_quit(command: &mut Command) -> f64 {
    let started = Instant::now();
    let mut bot = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    bot.stdin.take().unwrap().write_all(b"rules 10 10 allowed cells 5 4 3 3 2\nhello 1\nquit\n").unwrap();

    let answer = BufReader::new(bot.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(answer.starts_with("ready"), "{answer}");
    bot.wait().unwrap();
    started.elapsed().as_secs_f64()
}
