//! An outside bot against a bare loop that exchanges the same lines with it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use crate::measure::{Bench, medians};

const PLAY: &str = "compare scanner --games 2000 --threads 1";

/// Answers a second, for `messages` that each end in a question.
fn bare_loop(bench: &Bench, messages: &[&str]) -> f64 {
    let started = Instant::now();
    let mut child = bench.command(&bench.path("scanner").display().to_string()).stdin(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output, mut answer) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()), String::new());
    for message in messages {
        input.write_all(message.as_bytes()).unwrap();
        answer.clear();
        assert!(output.read_line(&mut answer).unwrap() > 2);
    }
    drop(input);
    child.wait().unwrap();
    messages.len() as f64 / started.elapsed().as_secs_f64()
}

pub fn pipes(bench: &Bench) {
    bench.write("scanner.c", include_str!("scanner.c"));
    bench.output("cc -O2 -o scanner scanner.c");
    bench.seatrial(&format!("{PLAY} --bot \"scanner=sh -c 'tee lines | ./scanner'\""));
    let lines = std::fs::read_to_string(bench.path("lines")).unwrap();
    let games = &lines[lines.find("match").unwrap()..lines.rfind("over").unwrap()];
    let messages: Vec<&str> = games.split_inclusive("shoot\n").filter(|message| message.ends_with("shoot\n")).collect();
    let [bare, ours] = medians(|| {
        let run = bench.seatrial(&format!("{PLAY} --bot scanner=./scanner"));
        assert_eq!((run.number(0, "mean") * run.number(0, "games")).round() as usize, messages.len());
        [bare_loop(bench, &messages), messages.len() as f64 / run.seconds]
    });
    println!("a C bot: {ours:.0} shots/s, {:.0}% of a bare loop's {bare:.0}", 100.0 * ours / bare);
}
