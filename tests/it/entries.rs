//! What an entry of a contest can be, which files are its own, and its copies.

use crate::support::{AS_POSSIBLE, Sandbox, assert_contains, wait_until};

#[test]
fn the_four_starters_play_as_files_and_as_folders() {
    let sandbox = Sandbox::new();
    let [python, javascript] = ["python", "javascript"].map(Sandbox::starter);
    sandbox.write("my_bot.c", Sandbox::starter("c"));
    sandbox.write("all/a.py", &python);
    sandbox.write("all/b.js", &javascript);
    sandbox.write("all/c.mjs", &javascript);
    sandbox.write("all/d.java", Sandbox::starter("java"));
    sandbox.write("all/g v1.0/main.py", "import statistics\nstatistics.main()");
    sandbox.write("all/g v1.0/statistics.py", &python);
    sandbox.write("all/h/main.js", "require('./lib/bot.js');");
    sandbox.write("all/h/lib/bot.js", &javascript);
    // An archive has lost this script's permissions.
    sandbox.write("all/i/run", "#!/bin/sh\ncd \"$(dirname \"$0\")\"\nexec python3 bot.py\n");
    sandbox.write("all/i/bot.py", &python);
    let build = "cc -O1 -o all/f my_bot.c && cp all/d.java MyBot.java && javac -d classes MyBot.java && \
                 jar cfe all/e.jar MyBot -C classes .";
    assert_eq!(sandbox.shell(build).stderr, "");

    let summary = sandbox.summary(&format!("compare --bots all --games 20 --seed 1 {AS_POSSIBLE}"));
    assert_eq!(
        summary.iter().map(|row| &row["attack"]).collect::<Vec<_>>(),
        ["a", "b", "c", "d", "e", "f", "g v1.0", "h", "i"]
    );
    assert!(summary.iter().all(|row| row["games"] == "20" && row["forfeits"] == "0"), "{summary:?}");
    for (one, same) in [(0, 6), (0, 8), (1, 2), (1, 7), (3, 4)] {
        assert_eq!(summary[one]["mean"], summary[same]["mean"]);
    }
}

#[test]
fn every_file_of_an_entry_counts_in_its_identity() {
    let sandbox = Sandbox::with("all/a/main.py", &Sandbox::starter("python"));
    sandbox.write("all/a/data/weights", "1");
    let command = format!("compare parity --bots all --games 2 --out r --resume {AS_POSSIBLE}");
    sandbox.run(&command);

    sandbox.write("all/a/__pycache__/main.pyc", "");
    assert_contains(&sandbox.run(&command).stderr, &["resuming r after 4 games"]);
    for change in ["echo 2 >all/a/data/weights", "touch all/a/.new", "mv all/a/.new all/a/.other", "rm all/a/.other"] {
        sandbox.shell(change);
        assert_contains(
            &sandbox.run(&command).stderr,
            &["the file ./a of the bot `a` changed", "1 row kept, 1 to play"],
        );
    }
}

#[test]
fn an_entry_plays_from_the_copy_that_was_taken_at_the_start() {
    for flag in [AS_POSSIBLE, "--no-sandbox"] {
        let sandbox = Sandbox::new();
        let slow = format!("import time\ntime.sleep(0.1)\n{}", Sandbox::starter("python"));
        sandbox.write("all/a.py", &slow);
        sandbox.write("all/b/main.py", &slow);
        let command = format!("match --bots all --matches 2 --games 3 --seed 1 {flag}");
        sandbox.run(&format!("{command} --out whole"));

        let run = sandbox.command(&format!("{command} --out r")).spawn().unwrap();
        wait_until(|| sandbox.path("r/run.json").exists());
        sandbox.shell("echo 'def (' >all/a.py; rm -r all/b");
        assert!(run.wait_with_output().unwrap().status.success());
        sandbox.assert_same_tables("whole", "r");
    }
}

#[test]
fn with_no_sandbox_a_script_still_finds_what_lies_beside_it() {
    let sandbox = Sandbox::with("all/parts/bot.py", &Sandbox::starter("python"));
    sandbox.write_script("all/a", "echo started >>log; exec python3 parts/bot.py");
    sandbox.write_script("all/b", "exec python3 \"$(dirname \"$0\")/parts/bot.py\"");
    sandbox.run("match --bots all --matches 1 --games 1 --no-sandbox");
    assert_contains(&sandbox.read("all/log"), &["started"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_entry_that_is_too_large_stops_no_other() {
    let sandbox = Sandbox::with("all/a/main.py", &Sandbox::starter("python"));
    sandbox.shell("truncate -s 1T all/a/weights");
    let outcome = sandbox.run("compare parity --bots all --games 2 --keep-going");
    assert_contains(&outcome.stdout, &["a is disqualified", "its files take 1024.001G, and --memory-limit is 2G"]);

    // Reading the entry would take many minutes.
    sandbox.write("x.toml", "bots_from = 'all'\ngames = 2");
    assert_eq!(sandbox.shell("timeout 60 seatrial run x.toml --dry-run").code, Some(0));
}

#[test]
fn copies_are_named() {
    let sandbox = Sandbox::new();
    let starter = Sandbox::starter("python");
    for file in ["a.py", "b.py", "c/main.py", "d/main.py", "e/main.py", "f/main.py"] {
        sandbox.write(&format!("all/{file}"), &starter);
    }
    for (folder, notes) in [("d", "ours"), ("e", "ours"), ("f", "mine")] {
        sandbox.write(&format!("all/{folder}/notes"), notes);
    }

    let outcome = sandbox.run(&format!("match --bots all --matches 1 --games 1 --out r {AS_POSSIBLE}"));
    for text in [outcome.stdout, sandbox.read("r/index.html")] {
        assert_contains(&text, &["same files as", "a, b and c have the same files.", "d and e have the same files."]);
    }
    let mut pairs: Vec<String> =
        sandbox.csv("r/standings.csv").iter().map(|line| format!("{}={}", line["player"], line["same_as"])).collect();
    pairs.sort();
    assert_eq!(pairs, ["a=b", "b=a", "c=a", "d=e", "e=d", "f="]);
}

#[test]
fn the_next_command_of_a_check_keeps_its_conditions_and_works() {
    let sandbox = Sandbox::with("my bot.py", &Sandbox::starter("python"));
    let flags = "--board 8x8 --fleet 4,3 --touching never --sunk flag --retries 7 --move-timeout 2.5";
    let own = "\"python3 'my bot.py'\"";
    for bot in [own, &format!("{own} --turns again-on-hit"), &format!("'my bot.py' {AS_POSSIBLE}")] {
        let advice = sandbox.run(&format!("bot check {bot} --games 1 {flags}")).stdout;
        let next = advice.split_once("Next:").unwrap().1.trim();
        let outcome = sandbox.shell(&format!("{next} --games 1 --out r"));
        assert!(outcome.code == Some(0) && !outcome.stderr.contains("warning"), "{outcome:?}");

        assert_contains(&next.replace(" --turns again-on-hit", ""), &[flags]);
        assert_eq!(sandbox.read("r/run.json").contains("again-on-hit"), bot.contains("--turns"));
    }
}
