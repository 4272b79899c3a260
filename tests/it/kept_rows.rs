//! Resuming an experiment that has changed: the rows that still hold are kept, and the tables are a fresh run's.

use std::fs;

use crate::support::{Sandbox, assert_contains};

/// Runs `before` in `r`, resumes it as `after`, and checks it against a fresh run. Returns the notes of the resume.
fn resume_as(sandbox: &Sandbox, before: &str, after: &str) -> String {
    sandbox.run(&format!("{before} --out r"));
    let notes = sandbox.run(&format!("{after} --out r --resume")).stderr;
    sandbox.run(&format!("{after} --out fresh"));
    sandbox.assert_same_tables("fresh", "r");
    notes
}

#[test]
fn added_values_and_players_leave_the_other_rows_alone() {
    for (before, after, note) in [
        ("compare ripple:reach=1/3 --games 500", "compare ripple:reach=1/2/3 --games 600", "2 rows kept, 1 to play"),
        (
            "compare kobayashi --precision 0.5",
            "compare kobayashi:primary_bias=0/0.9 --precision 0.3",
            "1 row kept, 1 to",
        ),
        ("compare parity ripple --race", "compare parity ripple --race --precision 0.5", "resuming r after"),
        ("match kobayashi parity --games 9", "match kobayashi ripple parity --games 9", "1 row kept, 2 to play"),
    ] {
        let sandbox = Sandbox::new();
        assert_contains(&resume_as(&sandbox, before, after), &[note]);
        assert_eq!(sandbox.list("."), ["fresh", "r"]);
    }
}

#[test]
fn a_better_newcomer_ends_a_race_where_a_fresh_one_would() {
    let sandbox = Sandbox::new();
    let before = "compare parity:salt=1/2 --race --margin 0.5 --no-adjust";
    resume_as(&sandbox, before, "compare parity:salt=1/2 terminator --race --margin 0.5 --no-adjust");

    assert_eq!(sandbox.csv("r/summary.csv")[0]["games"], "256");
}

#[test]
fn a_run_that_loses_rows_is_kept_aside() {
    let sandbox = Sandbox::new();
    let notes = resume_as(&sandbox, "compare ripple:reach=1/2 --games 50", "compare ripple:reach=2/3 --games 50");

    assert_contains(&notes, &["to r.1: the experiment no longer has 1 of its rows", "1 row kept, 1 to play"]);
    assert_eq!(sandbox.csv("r.1/summary.csv")[0]["attack"], "ripple:reach=1");
}

#[test]
fn only_the_rows_of_a_changed_bot_are_played_again() {
    let sandbox = Sandbox::with_rogue();
    let with_bot = |command: &str| format!("compare b parity --games 20 --bot 'b={command}'");
    let notes = resume_as(&sandbox, &with_bot("./rogue sloppy"), &with_bot("./rogue"));

    assert_contains(&notes, &["to r.1: the command of the bot `b` changed", "1 row kept, 1 to play"]);
}

#[test]
fn a_value_or_a_time_limit_that_differs_is_not_resumed() {
    let sandbox = Sandbox::with_rogue();
    let run = |bot: &str| format!("compare {bot} parity --games 5 --bot b=./rogue --out r --resume");
    sandbox.run(&run("b:version=1.1"));
    assert_contains(&sandbox.run(&run("b:version=1.10")).stderr, &["1 row kept, 1 to play"]);
    let notes = sandbox.run(&run("b:version=1.10 --move-timeout 9")).stderr;
    assert_contains(&notes, &["--move-timeout changed from 5s to 9s", "1 row kept, 1 to play"]);
}

#[test]
fn rows_are_played_again_when_a_learner_changes_how_they_are_paired() {
    let sandbox = Sandbox::new();
    let notes = resume_as(&sandbox, "match parity random --games 5", "match parity random kobayashi --games 5");
    assert_contains(
        &notes,
        &["to r.1: the pairing of all rows changed from by game to by match", "0 rows kept, 3 to play"],
    );
}

#[test]
fn a_kill_between_the_two_files_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("compare parity --games 50 --out r");
    let old_checkpoint = fs::read(sandbox.path("r/checkpoint.bin")).unwrap();
    sandbox.run("compare parity random --games 50 --out r --resume");

    // This is the folder just after run.json has been replaced.
    fs::rename(sandbox.path("r/checkpoint.bin"), sandbox.path("r/checkpoint.next")).unwrap();
    sandbox.write("r/checkpoint.bin", old_checkpoint);

    assert_contains(&sandbox.run("compare parity random --games 50 --out r --resume").stderr, &["after 100 games"]);
    assert!(!sandbox.path("r/checkpoint.next").exists());
}

#[test]
fn a_resume_that_would_stop_rows_sooner_or_change_a_shard_is_refused() {
    let sandbox = Sandbox::with("x.toml", "attack = 'parity:salt=1/2'\ngames = 300");
    sandbox.run("run x.toml --out r --precision 1");
    sandbox.fails("run x.toml --out r --resume --precision 2", 2, &["it had a precision of 1 and now has"]);
    sandbox.fails("run x.toml --out r --resume --race", 2, &["a race with a margin of 0.1"]);

    sandbox.run("run x.toml --out s --shard 1/2");
    sandbox.write("x.toml", "attack = 'parity:salt=1/2/3'\ngames = 300");
    sandbox.fails("run x.toml --out s --shard 1/2 --resume", 2, &["the number of rows changed from 2 to 3"]);
}
