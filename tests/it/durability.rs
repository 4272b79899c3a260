//! Resuming, sharding and stored results, and the failures that must not lose data.

use std::process::Stdio;

use rustix::process::Signal;

use crate::runs::{MATCHES, SOLO};
use crate::support::{Estimate, Sandbox, assert_contains, number, project, stop, wait_until};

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
    // The bot's two checks leave four process ids, and its first turn follows that of the other row.
    wait_until(|| sandbox.path("pids").exists() && sandbox.read("pids").lines().count() > 4);
    let outcome = stop(child, Signal::INT);
    // A shell shows this as status 130, and stops its loop.
    assert_eq!(outcome.signal, Some(Signal::INT));

    assert_contains(&sandbox.run("report reports/x").stdout, &["PARTIAL"]);
    assert_contains(&sandbox.read("reports/x/index.html"), &["PARTIAL"]);
    let partial = sandbox.csv("reports/x/summary.csv");
    assert!(number(&partial[0], "games") >= 64.0);
    assert_eq!(partial[0]["partial"], "true");
    assert!(number(&partial[1], "games") < 150.0);
    assert_eq!(partial[1]["stopped"], "");

    // The last line of the message is the command that resumes the run.
    assert_eq!(sandbox.shell(outcome.stderr.lines().last().unwrap()).code, Some(0));
    sandbox.run("run x.toml --out whole");
    sandbox.assert_same_tables("whole", "reports/x");
}

#[test]
fn a_run_that_is_killed_at_any_stage_resumes() {
    let sandbox = Sandbox::with("x.toml", "games = 20000\nrecord = 3000\nattack = 'parity:salt=1/2'");
    sandbox.run("run x.toml --out whole");

    // Each file appears at a later stage of the run.
    let files = [".lock", "run.json", "records.bin", "checkpoint.bin", "summary.csv", "means.png"];
    for (stage, file) in files.iter().enumerate() {
        let folder = format!("r{stage}");
        let child = sandbox.command(&format!("run x.toml --out {folder}")).spawn().unwrap();
        wait_until(|| sandbox.path(&format!("{folder}/{file}")).exists());
        stop(child, Signal::KILL);

        sandbox.run(&format!("run x.toml --out {folder} --resume"));
        sandbox.assert_same_tables("whole", &folder);
        assert_eq!(sandbox.list("whole"), sandbox.list(&folder));
    }
}

#[test]
fn checkpoints_are_written_while_a_run_holds_its_folder() {
    let sandbox = Sandbox::with_rogue();
    let run = "compare b --bot 'b=./rogue slow' --games 1M --threads 1 --out r";
    let child = sandbox.command(run).spawn().unwrap();
    wait_until(|| sandbox.path("r/checkpoint.bin").exists());
    sandbox.fails(run, 1, &["another run is using r"]);
    assert_contains(&sandbox.run("report r").stderr, &["last checkpoint"]);
    stop(child, Signal::KILL);
    assert!(number(&sandbox.summary("report r")[0], "games") > 0.0);

    // SIGKILL gave the run no chance to stop the bot's child process.
    sandbox.shell("kill $(cat pids)");
}

#[test]
fn resuming_a_changed_experiment_names_the_change() {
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
    assert_contains(&sandbox.run("replay r --again").stdout, &["A5h2"]);
}

#[test]
fn runs_of_another_release_can_be_merged_and_resumed() {
    let sandbox = Sandbox::with("x.toml", "games = 40\nattack = 'parity'");
    sandbox.run("run x.toml --shard 1/2 --out old");
    sandbox.run("run x.toml --shard 2/2 --out new");
    sandbox.edit_manifest("old", |manifest| manifest["program_version"] = "0.0.1".into());

    sandbox.run("merge old new --out merged");
    assert_contains(&sandbox.read("merged/run.json"), &["0.0.1"]);
    assert_contains(&sandbox.run("run x.toml --out merged --resume --games 60").stderr, &["after 40 games"]);

    sandbox.run("run x.toml --out whole --games 60");
    sandbox.assert_same_tables("whole", "merged");
}

#[test]
fn a_non_breaking_space_in_the_title_does_not_stop_a_resume() {
    let sandbox = Sandbox::with("x.toml", "title = 'a b'\nattack = 'parity'");
    sandbox.run("run x.toml --out r --games 10");
    sandbox.write("x.toml", "title = 'a\u{a0}b'\nattack = 'parity'");

    assert_contains(&sandbox.run("run x.toml --out r --games 20 --resume").stderr, &["after 10 games"]);
    assert_eq!(sandbox.summary("report r")[0]["games"], "20");
}

#[test]
fn other_revisions_and_format_versions_are_detected() {
    let sandbox = Sandbox::with("x.toml", "games = 10\nrecord = 5\nattack = 'parity'");
    sandbox.run("run x.toml --out r");

    sandbox.edit_manifest("r", |manifest| manifest["experiment"]["attacks"][0]["revision"] = 0.into());
    sandbox.run("report r");
    sandbox.run("replay r --game 5");
    sandbox.fails("replay r --game 6", 2, &["the revision of parity changed"]);

    sandbox.edit_manifest("r", |manifest| manifest["format_version"] = 99.into());
    sandbox.fails("report r", 2, &["format version 99", "upgrade"]);
}

#[test]
fn a_truncated_or_corrupted_file_is_named() {
    let sandbox = Sandbox::with("x.toml", MATCHES);
    sandbox.run("run x.toml --out r");
    for file in ["r/run.json", "r/checkpoint.bin", "r/records.bin"] {
        let whole = std::fs::read(sandbox.path(file)).unwrap();
        let middle = whole.len() / 2;

        // Changing a digit leaves run.json valid JSON, so only its checksum can show the change.
        let digit = (middle..).find(|&index| whole[index].is_ascii_digit()).unwrap();
        let mut flipped = whole.clone();
        flipped[digit] ^= 1;

        for damaged in [&whole[..middle], &[], &flipped] {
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
        for shard in 1..=11 {
            sandbox.run(&format!("run x.toml --shard {shard}/11"));
        }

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
    assert_eq!(sandbox.shell("cp -R b partial && rm partial/checkpoint.bin").code, Some(0));
    sandbox.edit_manifest("partial", |manifest| manifest["state"] = "unfinished".into());

    for (shards, problem) in [
        ("a", "shard 2/2 is missing"),
        ("a b b", "shard 2/2 is given twice"),
        ("a seeded", "seeded is from another experiment"),
        ("a third", "another split"),
        ("a partial", "in partial is unfinished"),
    ] {
        sandbox.fails(&format!("merge {shards} --out m"), 2, &[problem]);
        assert!(!sandbox.path("m").exists());
    }
    sandbox.fails("merge a b --out a", 2, &["holds a shard"]);
}

#[test]
fn earlier_runs_are_renamed() {
    let sandbox = Sandbox::with("x.toml", "attack = 'parity'");
    sandbox.run("run x.toml --games 1");
    assert_contains(&sandbox.run("run x.toml --games 2").stderr, &["to reports/x.1"]);
    assert_contains(&sandbox.run("run x.toml --games 3 --out reports/x/").stderr, &["to reports/x.2"]);

    for (folder, games) in [("x.1", "1"), ("x.2", "2"), ("x", "3")] {
        assert_eq!(sandbox.csv(&format!("reports/{folder}/summary.csv"))[0]["games"], games);
    }
}

#[test]
fn a_write_that_fails_leaves_earlier_results_whole() {
    let sandbox = Sandbox::with("x.toml", "games = 200\nrecord = 'all'\nattack = 'parity'");
    sandbox.fails("run x.toml --out x.toml/below", 1, &["cannot write in x.toml/below"]);
    sandbox.run("run x.toml --out r");

    // A limit on the size of files makes writes fail as a full disk does.
    let outcome = sandbox.shell("trap '' XFSZ; ulimit -f 100; seatrial run x.toml --out r --resume --games 9000");
    assert_eq!(outcome.code, Some(1));
    assert_contains(&outcome.stderr, &["cannot write r/records.bin"]);
    assert!(number(&sandbox.summary("report r")[0], "games") >= 200.0);

    sandbox.run("run x.toml --out r --resume --games 9000");
    sandbox.run("run x.toml --out whole --games 9000");
    sandbox.assert_same_tables("whole", "r");
}

#[test]
fn a_full_disk_during_a_resume_that_removes_rows_forgets_none() {
    let sandbox = Sandbox::with("x.toml", "games = 900\nattack = 'parity:salt=1/2'");
    sandbox.run("run x.toml --out r");
    sandbox.write("x.toml", "games = 900\nattack = 'parity:salt=1'");

    assert_eq!(sandbox.shell("trap '' XFSZ; ulimit -f 50; seatrial run x.toml --out r --resume").code, Some(1));
    assert_eq!(sandbox.list("."), ["r", "x.toml"]);
    assert_contains(&sandbox.run("run x.toml --out r --resume").stderr, &["every row is kept"]);
    assert_eq!(sandbox.summary("report r.1").len(), 2);
}

#[test]
fn merge_compares_each_shard_with_all_the_others() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("x.toml", "games = 6\nattack = 'b'\nbots.b = './rogue'");
    for (shard, limit) in [(1, 5), (2, 5), (3, 9)] {
        sandbox.run(&format!("run x.toml --shard {shard}/3 --out {shard} --move-timeout {limit}"));
    }
    // A shard of release 0.2.0 does not know its limits.
    sandbox.edit_manifest("1", |manifest| manifest["limits"] = serde_json::Value::Null);
    sandbox.fails("merge 1 2 3 --out m", 2, &["3 is from another experiment", "--move-timeout changed"]);
}

#[test]
fn a_closed_pipe_causes_no_panic() {
    let sandbox = Sandbox::new();
    let cases = [
        ("list all", 0),
        ("completions zsh", 0),
        ("compare parity:mix=1", 2),
        ("compare kobayashi:pattern=26+24,mix=1 --games 9", 0),
    ];
    for (arguments, code) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = sandbox
            .command(arguments)
            .stdout(Stdio::from(writer.try_clone().unwrap()))
            .stderr(Stdio::from(writer))
            .status()
            .unwrap();
        assert_eq!(status.code(), Some(code), "{arguments}");
    }
}

#[test]
fn stored_runs_of_format_1_open() {
    assert_fixtures_open("tests/fixtures/format-1");
}

#[test]
fn stored_runs_of_format_2_open() {
    assert_fixtures_open("tests/fixtures/format-2");
}

/// The fixtures were written by the release that introduced their format. They must never be regenerated.
fn assert_fixtures_open(folder: &str) {
    let sandbox = Sandbox::new();
    sandbox.copy(folder, "old");
    for run in ["finished", "unfinished"] {
        let report = sandbox.run(&format!("report old/{run}")).stdout;
        assert_eq!(report.contains("PARTIAL"), run == "unfinished");

        for table in sandbox.list(&format!("old/{run}-tables")) {
            let expected = sandbox.csv(&format!("old/{run}-tables/{table}"));
            let actual = sandbox.csv(&format!("old/{run}/{table}"));
            assert_eq!(expected.len(), actual.len());

            // Later releases may add columns, so only the old ones are compared.
            for (expected_line, actual_line) in expected.iter().zip(&actual) {
                for (column, cell) in expected_line {
                    let actual = &actual_line[column];
                    let holds = actual == cell || is_more_cautious(column, actual, cell);
                    assert!(holds, "{column} in {run}/{table} is {actual}, and was {cell}");
                }
            }
        }

        let layout = sandbox.read(&format!("old/{run}-layout.txt"));
        assert_contains(&sandbox.run(&format!("replay old/{run} --game 2")).stdout, &[layout.trim()]);
    }
}

/// Whether `new` is what wider intervals make of the `old` cell in this `column`. No other figure may change.
fn is_more_cautious(column: &str, new: &str, old: &str) -> bool {
    let growth = || new.parse::<f64>().unwrap() - old.parse::<f64>().unwrap();
    match column {
        "level_with" => new.contains(old),
        "p_adjusted" | "adjusted_p" => growth() > 0.0,
        _ => (column.ends_with("ci_low") && growth() < 0.0) || (column.ends_with("ci_high") && growth() > 0.0),
    }
}

/// Resumes a copy of the `fixture`, checks what was set aside, and returns its notes.
fn resume_fixture(sandbox: &Sandbox, fixture: &str) -> String {
    let fixture = format!("tests/fixtures/{fixture}");
    sandbox.copy(&fixture, "old");
    let notes = sandbox.run("run old/experiment.toml --out old --resume").stderr;
    assert_contains(&sandbox.read("old/run.json"), &["\"format_version\": 3"]);

    for file in ["run.json", "checkpoint.bin", "records.bin"] {
        let kept = std::fs::read(sandbox.path(&format!("old.1/{file}"))).unwrap();
        assert!(kept == std::fs::read(project(&fixture).join(file)).unwrap(), "{file}");
    }
    notes
}

#[test]
fn a_stored_run_of_format_1_is_played_again() {
    for fixture in ["format-1/resumable", "format-1/unfinished"] {
        let sandbox = Sandbox::new();
        assert_contains(&resume_fixture(&sandbox, fixture), &["it has format 1", "lack figures", "0 rows kept"]);
        sandbox.run("run old/experiment.toml --out whole");
        sandbox.assert_same_tables("whole", "old");
    }
}

/// Its stored games keep the luck that they were given, so its race may stop elsewhere than a new one would.
#[test]
fn a_stored_run_of_format_2_keeps_its_games() {
    let sandbox = Sandbox::new();
    assert_contains(&resume_fixture(&sandbox, "format-2/unfinished"), &["it has format 2", "every row is kept"]);

    for resumed in sandbox.csv("old/summary.csv") {
        let (attack, games) = (&resumed["attack"], &resumed["games"]);
        let fresh = sandbox.summary(&format!("compare {attack} --board 6x6 --fleet 3,2 --games {games}")).remove(0);
        for column in ["mean", "sd", "min", "p50", "p95", "max"] {
            assert_eq!(resumed[column], fresh[column], "{column} of {attack}");
        }
        if !resumed["adjusted_mean"].is_empty() && !fresh["adjusted_mean"].is_empty() {
            let [resumed, fresh] = [&resumed, &fresh].map(Estimate::adjusted_from_line);
            resumed.assert_near(fresh.value, fresh.error());
        }
    }
}
