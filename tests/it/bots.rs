//! Outside bots, sound and unsound, each a real child process.

use std::process::Command;

use rustix::process::Signal;

use crate::support::{Sandbox, assert_says, number, stop, wait_until};

fn check_starter(language: &str, interpreter: &str) {
    if Command::new(interpreter).arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "{interpreter} is missing");
        return eprintln!("{interpreter} is not installed, so the {language} starter is not tested");
    }
    let sandbox = Sandbox::new();
    let advice = sandbox.run(&format!("bot new {language}")).out;
    let outcomes: Vec<_> =
        advice.lines().filter_map(|line| line.strip_prefix("  ")).map(|line| sandbox.shell(line)).collect();
    assert!(outcomes.iter().all(|outcome| outcome.code == Some(0) && !outcome.out.contains("forfeit")), "{outcomes:?}");
    let [.., check, against, sweep] = &outcomes[..] else { panic!("{advice}") };
    assert_says(&check.out, &["The bot passes"]);
    assert_says(&against.out, &["1,000", "more shots than terminator"]);
    assert_says(&sweep.out, &["mine:parity=1 is the best"]);
    sandbox.fails(&format!("bot new {language}"), 2, &["there already"]);
}

#[test]
fn the_python_starter_works() {
    check_starter("python", "python3");
}

#[test]
fn the_c_starter_works() {
    check_starter("c", "cc");
}

#[test]
fn the_javascript_starter_works() {
    check_starter("javascript", "node");
}

fn assert_no_survivors(sandbox: &Sandbox) {
    let is_running = |pid: &str| {
        let state = sandbox.shell(&format!("ps -o stat= -p {pid}"));
        assert_eq!(state.err, "");
        !state.out.is_empty() && !state.out.contains('Z')
    };
    assert!(is_running(&std::process::id().to_string()));
    sandbox.read("pids").lines().for_each(|pid| wait_until(|| !is_running(pid)));
}

#[test]
fn the_lines_are_those_of_the_protocol() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("one.txt", "A1h2 C1v5 D1v4 E1v3 F1v3");
    for (sunk, announced) in
        [("cells", "sunk B1 2 A1h2"), ("length", "sunk B1 2"), ("flag", "sunk B1"), ("none", "hit B1")]
    {
        sandbox.write("heard", "");
        sandbox.run(&format!(
            "compare b:x=1.50 --bot 'b=./rogue listen' --defence fixed:file=one.txt --sunk {sunk} --games 2 --threads 1"
        ));
        let heard = sandbox.read("heard");
        assert!(
            heard.starts_with(&format!(
                "rules 10 10 allowed {sunk} 5 4 3 3 2\nrole attack\nset x 1.5\nhello 1\nmatch\ngame "
            )),
            "{heard}"
        );
        assert_says(
            &heard,
            &[&format!("\nshoot\nhit A1\nshoot\n{announced}\nshoot\n"), "\nmiss G1\n", "over done\nmatch\ngame "],
        );
        assert!(heard.ends_with("over done\nquit\n") && heard.matches("hello").count() == 1);
    }
    sandbox.write("heard", "");
    sandbox.run("match b@b terminator --bot 'b=./rogue listen' --matches 2 --games 3 --threads 1 --out r");
    let heard = sandbox.read("heard");
    let count = |line: &str| heard.lines().filter(|heard| heard.starts_with(line)).count();
    assert_eq!(["role both", "match", "game ", "place", "over lost"].map(count), [1, 2, 6, 6, 6]);
    let fired = |side: &str| {
        sandbox
            .csv("r/by_shot.csv")
            .iter()
            .filter(|line| line["side"] == side)
            .map(|line| number(line, "games") as usize)
            .sum::<usize>()
    };
    assert_eq!([count("shoot"), count("incoming")], [fired("player"), fired("opponent")]);
}

#[test]
fn each_fault_forfeits_its_game_and_the_bot_is_restarted() {
    let sandbox = Sandbox::with_rogue();
    let faults = [
        ("crash", "crash"),
        ("hang", "timeout"),
        ("nonsense", "nonsense"),
        ("binary", "nonsense"),
        ("endless", "nonsense"),
        ("flood", "illegal-shot"),
        ("repeat", "illegal-shot"),
        ("off-board", "illegal-shot"),
    ];
    for (fault, reason) in faults {
        let outcome =
            sandbox.run(&format!("compare b --bot 'b=./rogue {fault} 5' --games 12 --move-timeout 1 --out {fault}-r"));
        let (summary, forfeits) =
            (&sandbox.csv(&format!("{fault}-r/summary.csv"))[0], sandbox.csv(&format!("{fault}-r/forfeits.csv")));
        let lost = forfeits.len() as f64;
        assert!(lost > 0.0 && lost < 12.0 && number(summary, "forfeits") == lost, "{fault}");
        assert!(
            (number(summary, "mean") * 12.0 - number(summary, "mean_completed") * (12.0 - lost) - 100.0 * lost).abs()
                < 1e-5
        );
        assert_says(&outcome.out, &[&format!("({lost} {reason})"), "*"]);
        assert_eq!((&*forfeits[0]["reason"], &*forfeits[0]["side"]), (reason, "attack"));
        assert_says(&forfeits[0]["detail"], &["> shoot\n< B1", "last words"]);
        assert_says(
            &sandbox.shell(&format!("cd {fault}-r && {} --move-timeout 1", forfeits[0]["replay"])).out,
            &["b forfeited", "last words"],
        );
    }
    assert_no_survivors(&sandbox);
}

#[test]
fn failing_never_helps() {
    let sandbox = Sandbox::with_rogue();
    let line = &sandbox.summary("compare random --defence b --bot 'b=./rogue overlap 4' --games 40")[0];
    let lost = number(line, "forfeits");
    assert!(
        lost > 0.0
            && (number(line, "mean") * 40.0 - number(line, "mean_completed") * (40.0 - lost) - 17.0 * lost).abs()
                < 1e-5
    );
    // Against ships in the first five rows, scanning wins every game that it does not forfeit.
    let line = &sandbox.summary("match b random@c --bot 'b=./rogue crash 4' --bot c=./rogue --matches 2 --games 20")[0];
    assert!(number(line, "forfeits") > 0.0 && number(line, "opponent_forfeits") == 0.0);
    assert_eq!((number(line, "win_rate") * 40.0).round(), 40.0 - number(line, "forfeits"));
}

#[test]
fn a_hopeless_bot_ends_the_run_and_finished_work_is_kept() {
    let sandbox = Sandbox::with_rogue();
    sandbox.fails(
        "compare terminator b --bot 'b=./rogue crash' --threads 1 --out r",
        1,
        &["`b` forfeited 10 games in a row", "last words", "--resume"],
    );
    assert_eq!(sandbox.summary("report r")[0]["games"], "1000");
    sandbox.fails("match b random --bot 'b=./rogue repeat'", 1, &["10 games in a row", "repeated shot"]);
    sandbox.fails("compare b --bot b=./nothing", 1, &["cannot start", "./nothing"]);
    sandbox.fails("compare b --bot 'b=true; touch shell'", 1, &["cannot start"]);
    assert!(!sandbox.path("shell").exists());
    assert_no_survivors(&sandbox);
}

#[test]
fn sloppy_and_noisy_bots_play_as_clean_ones() {
    let sandbox = Sandbox::with_rogue();
    let summary =
        |fault: &str| sandbox.summary(&format!("match b@b random --bot 'b=./rogue {fault}' --matches 1 --games 3"));
    assert_eq!(summary("none")[0]["forfeits"], "0");
    for fault in ["sloppy", "noisy", "stubborn"] {
        assert_eq!(summary(fault), summary("none"), "{fault}");
    }
    assert_no_survivors(&sandbox);
}

#[test]
fn a_bot_that_never_reads_times_out() {
    let sandbox = Sandbox::with_rogue();
    assert_says(
        &sandbox
            .run("compare random --defence b --bot 'b=./rogue deaf' --games 5000 --threads 1 --move-timeout 0.3")
            .out,
        &["timeout"],
    );
    assert_no_survivors(&sandbox);
}

#[test]
fn no_bot_outlives_an_interrupted_run() {
    for signal in [Signal::INT, Signal::TERM] {
        let sandbox = Sandbox::with_rogue();
        let child = sandbox.command("compare b --bot 'b=./rogue hang' --move-timeout 1000").spawn().unwrap();
        wait_until(|| sandbox.path("pids").exists());
        assert_eq!(stop(child, signal).code, Some(130));
        assert_no_survivors(&sandbox);
    }
}

#[test]
fn only_playing_starts_a_program() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write(
        "x.toml",
        "games = 20\n[bots]\nterminator = ['./rogue']\n[[attack]]\nstrategy = 'terminator'\nstart = [0, 50]",
    );
    sandbox.run("run x.toml --dry-run");
    assert!(!sandbox.path("pids").exists());
    ["1/2", "2/2"].iter().for_each(|shard| drop(sandbox.run(&format!("run x.toml --shard {shard}"))));
    std::fs::remove_file(sandbox.path("pids")).unwrap();
    let summary = sandbox.summary("merge reports/x.shard-1-of-2 reports/x.shard-2-of-2 --out r");
    sandbox.run("report r");
    assert!(!sandbox.path("pids").exists() && summary[0]["mean"] != summary[1]["mean"]);
}

#[test]
fn check_names_the_first_fault_and_its_cure() {
    let sandbox = Sandbox::with_rogue();
    let cases: [(&str, &[&str]); 6] = [
        ("unflushed", &["not flushed", "fflush"]),
        ("overlap", &["A1h5 and C1v4 overlap at C1"]),
        ("repeat", &["repeated shot: A1"]),
        ("off-board", &["K1 is off the 10x10 board"]),
        ("hang", &["no answer within 0.5 s", "--move-timeout"]),
        ("unseeded", &["not reproducible"]),
    ];
    for (fault, words) in cases {
        sandbox.fails(&format!("bot check './rogue {fault}' --move-timeout 0.5"), 1, words);
    }
    assert_says(&sandbox.run("bot check ./rogue sloppy").out, &["passes"]);
}
