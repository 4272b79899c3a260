//! Resuming, sharding and stored results, and the faults that must lose nothing.

use std::process::Stdio;

use rustix::process::Signal;

use crate::runs::{MATCHES, SOLO};
use crate::support::{Sandbox, assert_says, number, stop, wait_until};

#[test]
fn an_extended_run_equals_one_of_that_size() {
    for (text, smaller) in [(SOLO, "--games 30"), (MATCHES, "--matches 2")] {
        let sandbox = Sandbox::with("x.toml", text);
        sandbox.run("run x.toml --out whole");
        sandbox.run(&format!("run x.toml --out grown --resume {smaller}"));
        sandbox.run("run x.toml --out grown --resume");
        sandbox.assert_same_tables("whole", "grown");
        sandbox.fails(&format!("run x.toml --out grown --resume {smaller}"), 2, &["can only grow"]);
    }
}

#[test]
fn an_interrupted_run_is_partial_and_resumes() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("x.toml", "games = 150\nattack = ['terminator', 'b']\n[bots]\nb = './rogue slow'");
    let child = sandbox.command("run x.toml --threads 1").spawn().unwrap();
    wait_until(|| sandbox.path("pids").exists());
    let outcome = stop(child, Signal::INT);
    assert_eq!(outcome.code, Some(130));
    assert_says(&sandbox.run("report reports/x").out, &["PARTIAL"]);
    assert_says(&sandbox.read("reports/x/index.html"), &["PARTIAL"]);
    let partial = sandbox.csv("reports/x/summary.csv");
    assert!(partial[0]["games"] == "150" && number(&partial[1], "games") < 150.0 && partial[0]["partial"] == "true");
    assert_eq!(sandbox.shell(outcome.err.lines().last().unwrap()).code, Some(0));
    sandbox.run("run x.toml --out whole");
    sandbox.assert_same_tables("whole", "reports/x");
}

#[test]
fn a_run_that_is_killed_at_any_stage_resumes() {
    let sandbox = Sandbox::with("x.toml", "games = 20000\nrecord = 3000\nattack = 'parity:salt=1/2'");
    sandbox.run("run x.toml --out whole");
    for (stage, file) in
        [".lock", "run.json", "records.bin", "checkpoint.bin", "summary.csv", "means.png"].iter().enumerate()
    {
        let child = sandbox.command(&format!("run x.toml --out r{stage}")).spawn().unwrap();
        wait_until(|| sandbox.path(&format!("r{stage}/{file}")).exists());
        stop(child, Signal::KILL);
        sandbox.run(&format!("run x.toml --out r{stage} --resume"));
        sandbox.assert_same_tables("whole", &format!("r{stage}"));
        assert_eq!(sandbox.list("whole"), sandbox.list(&format!("r{stage}")));
    }
}

#[test]
fn checkpoints_are_written_while_a_run_holds_its_folder() {
    let sandbox = Sandbox::with_rogue();
    let run = "compare b --bot 'b=./rogue slow' --games 1M --threads 1 --out r";
    let child = sandbox.command(run).spawn().unwrap();
    wait_until(|| sandbox.path("r/checkpoint.bin").exists());
    sandbox.fails(run, 1, &["another run is using r"]);
    assert_says(&sandbox.run("report r").err, &["last checkpoint"]);
    stop(child, Signal::KILL);
    assert!(number(&sandbox.summary("report r")[0], "games") > 0.0);
    // Killed like that, the run could not end the bot's child.
    sandbox.shell("kill $(cat pids)");
}

#[test]
fn resuming_another_experiment_is_refused_by_name() {
    let text = "games = 10\nattack = 'parity'\ndefence = 'fixed:file=l.txt'";
    let sandbox = Sandbox::with("x.toml", text);
    sandbox.write("l.txt", "A1h5 A2h4 A3h3 A4h3 A5h2");
    sandbox.run("run x.toml --out r");
    let before = sandbox.read("r/run.json");
    sandbox.fails("run x.toml --out r --resume --seed 2", 2, &["the seed changed from 1 to 2"]);
    sandbox.write("x.toml", text.replace("parity", "ripple"));
    sandbox.fails("run x.toml --out r --resume", 2, &["row 1 changed from `parity`", "`ripple`"]);
    sandbox.write("x.toml", text);
    sandbox.write("l.txt", "A1h5 A2h4 A3h3 A4h3 A6h2");
    sandbox.fails("run x.toml --out r --resume", 2, &["the file l.txt changed"]);
    assert_eq!(before, sandbox.read("r/run.json"));
    assert_says(&sandbox.run("replay r --again").out, &["A5h2"]);
}

/// Edits run.json as another release would have written it.
fn restamp(sandbox: &Sandbox, file: &str, key: &str, version: u32) {
    let mut manifest: serde_json::Value = serde_json::from_str(&sandbox.read(file)).unwrap();
    manifest[key] = version.into();
    manifest.as_object_mut().unwrap().shift_remove("checksum");
    manifest["checksum"] = crc32fast::hash(manifest.to_string().as_bytes()).into();
    sandbox.write(file, manifest.to_string());
}

#[test]
fn other_versions_are_told_apart() {
    let sandbox = Sandbox::with("x.toml", "games = 10\nrecord = 5\nattack = 'parity'");
    sandbox.run("run x.toml --out r");
    restamp(&sandbox, "r/run.json", "simulation_version", 0);
    sandbox.run("report r");
    sandbox.run("replay r --game 5");
    sandbox.fails("replay r --game 6", 2, &["simulation version changed"]);
    sandbox.fails("run x.toml --out r --resume", 2, &["simulation version changed"]);
    restamp(&sandbox, "r/run.json", "format_version", 99);
    sandbox.fails("report r", 2, &["format version 99", "upgrade"]);
}

#[test]
fn a_cut_or_corrupted_file_is_named() {
    let sandbox = Sandbox::with("x.toml", MATCHES);
    sandbox.run("run x.toml --out r");
    for file in ["r/run.json", "r/checkpoint.bin", "r/records.bin"] {
        let whole = std::fs::read(sandbox.path(file)).unwrap();
        let mut flipped = whole.clone();
        flipped[(whole.len() / 2..).find(|&at| whole[at].is_ascii_digit()).unwrap()] ^= 1;
        for damaged in [&whole[..whole.len() / 2], &[], &flipped] {
            sandbox.write(file, damaged);
            sandbox.fails("report r", 2, &[file, "truncated or corrupted"]);
            sandbox.fails("run x.toml --out r --resume", 2, &[file, "truncated or corrupted"]);
        }
        sandbox.write(file, whole);
    }
}

#[test]
fn merged_shards_equal_one_run() {
    for text in [SOLO, MATCHES] {
        let sandbox = Sandbox::with("x.toml", text);
        sandbox.run("run x.toml --out whole");
        (1..=11).for_each(|shard| drop(sandbox.run(&format!("run x.toml --shard {shard}/11"))));
        assert_eq!(sandbox.shell("seatrial merge reports/x.shard-*-of-11 --out merged").code, Some(0));
        sandbox.assert_same_tables("whole", "merged");
    }
}

#[test]
fn merge_names_a_wrong_shard_and_writes_nothing() {
    let sandbox = Sandbox::with("x.toml", "games = 10\nattack = 'parity'");
    for arguments in ["1/2 --out a", "2/2 --out b", "2/2 --out seeded --seed 2", "2/3 --out third"] {
        sandbox.run(&format!("run x.toml --shard {arguments}"));
    }
    sandbox.shell("cp -R b cut && rm cut/checkpoint.bin");
    let mut manifest: serde_json::Value = serde_json::from_str(&sandbox.read("cut/run.json")).unwrap();
    manifest["state"] = "unfinished".into();
    sandbox.write("cut/run.json", manifest.to_string());
    restamp(&sandbox, "cut/run.json", "format_version", 1);
    for (shards, fault) in [
        ("a", "shard 2/2 is missing"),
        ("a b b", "shard 2/2 is given twice"),
        ("a seeded", "seeded is from another experiment"),
        ("a third", "another split"),
        ("a cut", "in cut is unfinished"),
    ] {
        sandbox.fails(&format!("merge {shards} --out m"), 2, &[fault]);
        assert!(!sandbox.path("m").exists());
    }
    sandbox.fails("merge a b --out a", 2, &["holds a shard"]);
}

#[test]
fn earlier_runs_move_aside() {
    let sandbox = Sandbox::with("x.toml", "attack = 'parity'");
    sandbox.run("run x.toml --games 1");
    assert_says(&sandbox.run("run x.toml --games 2").err, &["to reports/x.1"]);
    assert_says(&sandbox.run("run x.toml --games 3 --out reports/x/").err, &["to reports/x.2"]);
    assert_eq!(
        ["x.1", "x.2", "x"].map(|folder| sandbox.csv(&format!("reports/{folder}/summary.csv"))[0]["games"].clone()),
        ["1", "2", "3"]
    );
}

#[test]
fn a_write_that_fails_leaves_earlier_results_whole() {
    let sandbox = Sandbox::with("x.toml", "games = 200\nrecord = 'all'\nattack = 'parity'");
    sandbox.fails("run x.toml --out x.toml/below", 1, &["cannot write in x.toml/below"]);
    sandbox.run("run x.toml --out r");
    // A limit on the size of files makes writes fail as a full disk does.
    let outcome = sandbox.shell("trap '' XFSZ; ulimit -f 100; seatrial run x.toml --out r --resume --games 9000");
    assert_eq!(outcome.code, Some(1));
    assert_says(&outcome.err, &["cannot write r/records.bin"]);
    assert!(number(&sandbox.summary("report r")[0], "games") >= 200.0);
    sandbox.run("run x.toml --out r --resume --games 9000");
    sandbox.run("run x.toml --out whole --games 9000");
    sandbox.assert_same_tables("whole", "r");
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let sandbox = Sandbox::new();
    for arguments in
        ["list all", "completions zsh", "compare parity:mix=1", "compare kobayashi:pattern=26+24,mix=1 --games 9"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox
            .command(arguments)
            .stdout(Stdio::from(writer.try_clone().unwrap()))
            .stderr(Stdio::from(writer))
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(if arguments.contains("parity") { 2 } else { 0 }), "{arguments}");
    }
}

/// The fixtures were written by release 0.1.0. They are never written again.
#[test]
fn stored_runs_of_format_1_open() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/format-1", "old");
    for run in ["finished", "unfinished"] {
        let report = sandbox.run(&format!("report old/{run}")).out;
        assert_eq!(report.contains("PARTIAL"), run == "unfinished");
        for table in sandbox.list(&format!("old/{run}-tables")) {
            let (stored, drawn) =
                (sandbox.csv(&format!("old/{run}-tables/{table}")), sandbox.csv(&format!("old/{run}/{table}")));
            assert_eq!(stored.len(), drawn.len());
            // Later releases may add columns.
            assert!(
                stored
                    .iter()
                    .zip(drawn)
                    .all(|(stored, drawn)| stored.iter().all(|(column, cell)| drawn[column] == *cell)),
                "{run}/{table}"
            );
        }
        assert_says(
            &sandbox.run(&format!("replay old/{run} --game 2")).out,
            &[sandbox.read(&format!("old/{run}-layout.txt")).trim()],
        );
    }
}

/// Unlike the test above, this one ends with simulation version 1: it pins the games themselves.
#[test]
fn a_stored_unfinished_run_resumes() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/format-1/unfinished", "old");
    assert_says(&sandbox.run("run old/experiment.toml --out old --resume").err, &["resuming"]);
    sandbox.run("run old/experiment.toml --out whole");
    sandbox.assert_same_tables("whole", "old");
}
