//! The overhead of the bot protocol: `seatrial` against a bare loop that exchanges the same lines with a bot.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use crate::harness::{Bench, medians};

const COMMAND: &str = "compare scanner --games 2000 --threads 1";

pub fn against_a_bare_loop(bench: &Bench) {
    bench.write("scanner.c", include_str!("scanner.c"));
    bench.output("cc -O2 -o scanner scanner.c");
    let requests = record_requests(bench);

    let [bare_speed, seatrial_speed] = medians(|| {
        let run = bench.seatrial(&format!("{COMMAND} --bot scanner=./scanner"));
        let shots = (run.number(0, "mean") * run.number(0, "games")).round();
        assert_eq!(shots as usize, requests.len());

        [bare_loop_speed(bench, &requests), shots / run.seconds]
    });

    let percentage = 100.0 * seatrial_speed / bare_speed;
    println!("a C bot: {seatrial_speed:.0} shots/s, {percentage:.0}% of a bare loop's {bare_speed:.0}");
}

/// What `seatrial` sends to the bot after the handshake, cut into pieces that each end in `shoot`.
fn record_requests(bench: &Bench) -> Vec<String> {
    bench.seatrial(&format!("{COMMAND} --bot \"scanner=sh -c 'tee transcript | ./scanner'\""));
    let transcript = fs::read_to_string(bench.path("transcript")).unwrap();

    // The bot's second process has overwritten the lines of its check.
    let games = &transcript[transcript.find("match").unwrap()..];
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
