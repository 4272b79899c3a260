//! `--bot-log`.

use crate::support::{Sandbox, assert_contains};

#[test]
fn the_log_has_every_line_in_both_directions() {
    let sandbox = Sandbox::with_rogue();
    sandbox.run("compare b --bot 'b=./rogue listen' --games 3 --threads 1 --bot-log logs --out r");

    let log = sandbox.read("logs/b.log");
    let lines = |prefix| log.lines().filter_map(|line| line.strip_prefix(prefix)).collect::<Vec<_>>();
    assert_eq!(lines("> "), sandbox.read("heard").lines().collect::<Vec<_>>());

    // The other processes play the bot's checks.
    let run = &log[log.find("# process 3").unwrap()..log.find("# process 4").unwrap()];
    assert_eq!(run.matches("\n< ").count(), 1 + sandbox.parquet("r/shots.parquet").height());
}

#[test]
fn a_game_that_is_played_again_is_logged_with_its_standard_error() {
    let sandbox = Sandbox::with_rogue();
    sandbox.run("compare b --bot 'b=./rogue crash 2' --games 9 --out r");
    let game = &sandbox.csv("r/forfeits.csv")[0]["game"];

    assert_contains(&sandbox.run("replay r --bot-log logs").stderr, &["no outside bot was started", "--again"]);
    sandbox.run(&format!("replay r --game {game} --again --bot-log logs"));
    assert_contains(&sandbox.read("logs/b.log"), &["< B1\n", "! last words\n", "# forfeit (crash)"]);
}

#[test]
fn a_long_log_keeps_its_end() {
    let sandbox = Sandbox::with_rogue();
    let outcome = sandbox.run("compare b --bot 'b=./rogue noisy' --games 1 --bot-log logs");

    assert_contains(&outcome.stderr, &["the log grew too long"]);
    assert_eq!(sandbox.list("logs"), ["b.log", "b.log.old"]);
    assert!(sandbox.read("logs/b.log").len() + sandbox.read("logs/b.log.old").len() <= 10_000_000);
    assert_contains(&sandbox.read("logs/b.log"), &["> quit"]);
}

#[test]
fn only_an_earlier_log_is_replaced() {
    let sandbox = Sandbox::with_rogue();
    let command = "compare b --bot b=./rogue --games 1 --bot-log .";
    sandbox.run(command);
    sandbox.run(command);
    // Nine games are the bot's three checks.
    assert_eq!(sandbox.read("b.log").matches("> game ").count(), 10);

    sandbox.write("b.log", "my notes");
    sandbox.fails(command, 2, &["b.log is there already"]);
    assert_eq!(sandbox.read("b.log"), "my notes");
}
