//! Outside bots, good and bad, each a real child process.
//!
//! `./rogue FAULT N` is the bot of rogue.c. It commits FAULT in about one game of N, or in every game without N.

use std::process::Command;

use rustix::process::Signal;

use crate::support::{Estimate, Sandbox, assert_contains, number, stop, wait_until};

/// The shots that a solo game counts as when the attack forfeits it: every cell of the default board.
const ATTACK_FORFEIT_SHOTS: f64 = 100.0;
/// The same when the defence forfeits: every cell of the default fleet.
const DEFENCE_FORFEIT_SHOTS: f64 = 17.0;

/// Writes the starter of `language`, and runs the commands that `bot new` suggests.
///
/// The comparisons get the default number of games unless `games` is given, which saves time with an interpreter.
fn check_starter(language: &str, tool: &str, games: Option<&str>) {
    if Command::new(tool).arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "{tool} is missing");
        eprintln!("{tool} is not installed, so the {language} starter is not tested");
        return;
    }

    let sandbox = Sandbox::new();
    let advice = sandbox.run(&format!("bot new {language}")).stdout;
    let commands = advice.lines().filter_map(|line| line.strip_prefix("  "));
    let run = |command: &str| match games {
        Some(games) if command.starts_with("seatrial compare") => sandbox.shell(&format!("{command} --games {games}")),
        _ => sandbox.shell(command),
    };
    let outcomes: Vec<_> = commands.map(run).collect();
    for outcome in &outcomes {
        assert_eq!(outcome.code, Some(0), "{outcome:?}");
        assert!(!outcome.stdout.contains("forfeit"), "{outcome:?}");
    }

    let [.., check, comparison, sweep] = &outcomes[..] else { panic!("too few commands in:\n{advice}") };
    assert_contains(&check.stdout, &["also plays with --hits named --salvo 3", "The bot passes"]);
    assert_contains(&comparison.stdout, &[games.unwrap_or("1,000"), "more shots than terminator"]);
    assert_contains(&sweep.stdout, &["parity=1 is the best"]);

    sandbox.fails(&format!("bot new {language}"), 2, &["there already"]);
}

#[test]
fn the_python_starter_works() {
    check_starter("python", "python3", Some("400"));
}

#[test]
fn the_c_starter_works() {
    check_starter("c", "cc", None);
}

#[test]
fn the_java_starter_works() {
    // Each start compiles it, which takes a second, so the other commands are left to the tests of entries.
    let sandbox = Sandbox::new();
    assert_contains(&sandbox.run("bot new java").stdout, &["seatrial bot check \"java MyBot.java\""]);
    let outcome = sandbox.run("bot check 'java MyBot.java' --board 12x8 --touching never");
    assert_eq!(outcome.stderr, "");
}

#[test]
fn the_javascript_starter_works() {
    check_starter("javascript", "node", Some("400"));
}

/// Runs a command on one thread with the bot `b`, and returns the lines that the bot was sent between its checks.
fn lines_sent(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.write("heard", "");
    sandbox.run(&format!("{arguments} --bot 'b=./rogue listen' --threads 1"));
    // Two processes check each variant before the run, and one after it.
    let heard = sandbox.read("heard");
    let processes: Vec<&str> = heard.split_inclusive("quit\n").collect();
    let variants = processes.len() / 4;
    processes[2 * variants..3 * variants].concat()
}

#[test]
fn solo_games_follow_the_protocol() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("one.txt", "A1h2 C1v5 D1v4 E1v3 F1v3");

    let announcements = [("cells", "sunk B1 2 A1h2"), ("length", "sunk B1 2"), ("flag", "sunk B1"), ("none", "hit B1")];
    for (sunk, announcement) in announcements {
        let sent =
            lines_sent(&sandbox, &format!("compare b:x=1.50 --defence fixed:file=one.txt --sunk {sunk} --games 2"));

        let start = format!("rules 10 10 allowed {sunk} 5 4 3 3 2\nrole attack\nset x 1.50\nhello 1\nmatch\ngame ");
        let first_shots = format!("\nshoot\nhit A1\nshoot\n{announcement}\nshoot\n");
        assert!(sent.starts_with(&start), "{sent}");
        assert_contains(&sent, &[&first_shots, "\nmiss G1\n", "over done\nmatch\ngame "]);
        assert!(sent.ends_with("over done\nquit\n"), "{sent}");
        assert_eq!(sent.matches("hello").count(), 1);
    }
}

#[test]
fn matches_follow_the_protocol() {
    let sandbox = Sandbox::with_rogue();
    let sent = lines_sent(&sandbox, "match b@b terminator --matches 2 --games 3 --out r");
    let count = |start: &str| sent.lines().filter(|line| line.starts_with(start)).count();
    for (start, expected) in [("role both", 1), ("match", 2), ("game ", 6), ("place", 6), ("over ", 6)] {
        assert_eq!(count(start), expected, "{start}");
    }

    assert_eq!(count("over won") as f64, (6.0 * number(&sandbox.csv("r/summary.csv")[0], "win_rate")).round());

    let by_shot = sandbox.csv("r/by_shot.csv");
    let shots_of = |side: &str| -> usize {
        by_shot.iter().filter(|line| line["side"] == side).map(|line| number(line, "games") as usize).sum()
    };
    assert_eq!(count("shoot"), shots_of("player"));
    assert_eq!(count("incoming"), shots_of("opponent"));
}

#[test]
fn a_bot_that_only_defends_is_told_the_shots_that_counted() {
    let sandbox = Sandbox::with_rogue();
    let sent = lines_sent(&sandbox, "match parity@b terminator --matches 1 --games 5 --out r");
    let count = |start: &str| sent.lines().filter(|line| line.starts_with(start)).count();

    let by_shot = sandbox.csv("r/by_shot.csv");
    let incoming: f64 =
        by_shot.iter().filter(|line| line["side"] == "opponent").map(|line| number(line, "games")).sum();
    assert_eq!(count("role defence"), 1);
    assert_eq!(count("shoot"), 0);
    assert_eq!(count("incoming"), incoming as usize);
}

/// Checks that a summary's `mean` counts each forfeit as `shots`, and that `mean_completed` leaves them out.
#[track_caller]
fn assert_forfeits_count_as(shots: f64, summary: &std::collections::BTreeMap<String, String>, games: f64) {
    let forfeits = number(summary, "forfeits");
    let total = number(summary, "mean") * games;
    let total_completed = number(summary, "mean_completed") * (games - forfeits);
    assert!(forfeits > 0.0 && forfeits < games, "{summary:?}");
    assert!((total - total_completed - shots * forfeits).abs() < 1e-5, "{summary:?}");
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
        let folder = format!("{fault}-r");
        let outcome =
            sandbox.run(&format!("compare b --bot 'b=./rogue {fault} 5' --games 12 --move-timeout 1 --out {folder}"));
        let summary = &sandbox.csv(&format!("{folder}/summary.csv"))[0];
        let forfeits = sandbox.csv(&format!("{folder}/forfeits.csv"));

        assert_eq!(number(summary, "forfeits"), forfeits.len() as f64, "{fault}");
        assert_forfeits_count_as(ATTACK_FORFEIT_SHOTS, summary, 12.0);
        assert_contains(&outcome.stdout, &[&format!("({} {reason})", forfeits.len()), "*"]);

        let first = &forfeits[0];
        assert_eq!(first["reason"], reason);
        assert_eq!(first["side"], "attack");
        assert_contains(&first["detail"], &["> shoot\n< B1", "last words"]);

        let replay = sandbox.shell(&format!("cd {folder} && {} --move-timeout 1", first["replay"]));
        assert_contains(&replay.stdout, &["b forfeited", "last words"]);
    }
    sandbox.assert_no_bot_is_running();
}

#[test]
fn a_defence_that_forfeits_counts_as_sunk_without_a_miss() {
    let sandbox = Sandbox::with_rogue();
    let summary = &sandbox.summary("compare random --defence b --bot 'b=./rogue overlap 4' --games 40")[0];
    assert_forfeits_count_as(DEFENCE_FORFEIT_SHOTS, summary, 40.0);
}

#[test]
fn a_forfeit_in_a_match_loses_the_game() {
    // `b` shoots row by row, and `c` places its ships in the first five. So `b` wins every game that it finishes.
    let sandbox = Sandbox::with_rogue();
    let summary =
        &sandbox.summary("match b random@c --bot 'b=./rogue crash 4' --bot c=./rogue --matches 2 --games 20")[0];

    let forfeits = number(summary, "forfeits");
    assert!(forfeits > 0.0);
    assert_eq!(number(summary, "opponent_forfeits"), 0.0);
    assert_eq!((number(summary, "win_rate") * 40.0).round(), 40.0 - forfeits);
}

#[test]
fn a_bot_that_always_fails_is_disqualified_and_the_other_rows_finish() {
    let sandbox = Sandbox::with_rogue();
    sandbox.fails(
        "compare terminator b --bot 'b=./rogue crash' --threads 1 --out r",
        1,
        &["`b` forfeited 10 games in a row", "last words", "--resume"],
    );
    let summary = sandbox.summary("report r");
    assert_eq!([&summary[0]["games"], &summary[0]["stopped"]], ["1000", "size"]);
    assert_eq!([&summary[1]["games"], &summary[1]["stopped"]], ["0", "disqualified"]);

    sandbox.fails("match b random --bot 'b=./rogue repeat'", 1, &["10 games in a row", "repeated shot"]);
    // It gets the advice that `bot check` would give.
    sandbox.fails("compare b --bot 'b=./rogue nonsense'", 1, &["print anything else on standard error"]);
    sandbox.fails("compare b --bot 'b=./rogue numbers'", 1, &["its column letter and its row number"]);
    sandbox.assert_no_bot_is_running();
}

#[test]
fn a_command_is_run_without_a_shell() {
    let sandbox = Sandbox::new();
    sandbox.fails("compare b --bot b=./nothing", 1, &["cannot start", "./nothing"]);
    sandbox.fails("compare b --bot 'b=true; touch shell'", 1, &["cannot start"]);
    assert!(!sandbox.path("shell").exists());

    sandbox.write("dos", "#!/bin/sh\r\n");
    sandbox.shell("chmod +x dos");
    sandbox.fails("bot check ./dos", 1, &["Windows line ending"]);
}

#[test]
fn sloppy_and_noisy_bots_play_as_clean_ones() {
    let sandbox = Sandbox::with_rogue();
    let summary =
        |fault: &str| sandbox.summary(&format!("match b@b random --bot 'b=./rogue {fault}' --matches 1 --games 3"));

    let clean = summary("none");
    assert_eq!(clean[0]["forfeits"], "0");
    for fault in ["sloppy", "noisy", "stubborn"] {
        assert_eq!(summary(fault), clean, "{fault}");
    }
    sandbox.assert_no_bot_is_running();
}

#[test]
fn a_banner_and_comments_go_to_the_log_and_change_nothing() {
    let starter = Sandbox::starter("python");
    let sandbox = Sandbox::with("clean.py", &starter);
    let banner =
        "import sys\nprint('Ready to play!', 'x' * 9000, sep='\\n', flush=True)\nsys.stdout.buffer.write(b'\\xff\\n')";
    let commenting = starter.replace("return name(cell)", "print('# thinking'); return name(cell)");
    sandbox.write("loud.py", format!("{banner}\n{commenting}"));

    let summary =
        |file: &str| sandbox.summary(&format!("compare b --bot 'b=python3 {file}' --games 20 --bot-log logs"));
    assert_eq!(summary("clean.py"), summary("loud.py"));
    assert_contains(&sandbox.read("logs/b.log"), &["< Ready to play!\n", "< # thinking\n"]);
}

#[test]
fn starting_has_a_time_limit_of_its_own() {
    let sandbox = Sandbox::with_rogue();
    let slow = "b --bot 'b=sh -c \"sleep 0.7; exec ./rogue\"' --games 2 --threads 1";
    assert_eq!(sandbox.summary(&format!("compare {slow} --move-timeout 0.3"))[0]["forfeits"], "0");
    sandbox.fails(&format!("compare {slow} --start-timeout 0.1"), 1, &["within 0.1 s", "longer --start-timeout"]);

    let check = |reply: &str| format!("bot check 'sh -c \"echo {reply}; sleep 9\"' --start-timeout 1");
    sandbox.fails(&check("ok"), 1, &["its last line was `ok`, not `ready`"]);
    sandbox.fails(&check("ready slots 0"), 1, &["`ready slots 0`", "1 or more"]);
}

#[test]
fn a_bot_that_never_reads_times_out() {
    let sandbox = Sandbox::with_rogue();
    let outcome =
        sandbox.run("compare random --defence b --bot 'b=./rogue deaf' --games 5000 --threads 1 --move-timeout 0.3");
    assert_contains(&outcome.stdout, &["timeout"]);
    sandbox.assert_no_bot_is_running();
}

#[test]
fn no_bot_outlives_an_interrupted_run() {
    for signal in [Signal::INT, Signal::TERM] {
        let sandbox = Sandbox::with_rogue();
        let child = sandbox.command("compare b --bot 'b=./rogue hang' --move-timeout 1000").spawn().unwrap();
        wait_until(|| sandbox.path("pids").exists());

        let outcome = stop(child, signal);
        assert!(outcome.code == Some(130) || outcome.signal == Some(Signal::INT), "{outcome:?}");
        sandbox.assert_no_bot_is_running();
    }
}

#[test]
fn only_playing_starts_a_program() {
    // The bot has the name of a built-in attack, which it hides.
    let sandbox = Sandbox::with_rogue();
    sandbox.write(
        "x.toml",
        "games = 20\n[bots]\nterminator = ['./rogue']\n[[attack]]\nstrategy = 'terminator'\nstart = [0, 50]",
    );
    sandbox.run("run x.toml --dry-run");
    assert!(!sandbox.path("pids").exists());

    sandbox.run("run x.toml --shard 1/2");
    sandbox.run("run x.toml --shard 2/2");
    std::fs::remove_file(sandbox.path("pids")).unwrap();

    let summary = sandbox.summary("merge reports/x.shard-1-of-2 reports/x.shard-2-of-2 --out r");
    sandbox.run("report r");
    assert!(!sandbox.path("pids").exists());
    assert_ne!(summary[0]["mean"], summary[1]["mean"]);
}

#[test]
fn check_names_the_first_fault_and_gives_advice() {
    let sandbox = Sandbox::with_rogue();
    let cases: [(&str, &[&str]); 6] = [
        ("unflushed", &["not flushed", "fflush"]),
        ("overlap", &["A1h5 and C1v4 overlap at C1"]),
        ("repeat", &["repeated shot: A1 was shot 1 of this game, and is now shot 3"]),
        ("off-board", &["K1 is off the 10x10 board"]),
        ("hang", &["no answer within 0.5 s", "--move-timeout"]),
        ("numbers", &["`1 8` is not a cell", "its column letter and its row number"]),
    ];
    for (fault, phrases) in cases {
        sandbox.fails(&format!("bot check './rogue {fault}' --move-timeout 0.5 --start-timeout 3"), 1, phrases);
    }
    assert_contains(&sandbox.run("bot check ./rogue sloppy --games 7").stdout, &["legally in 7 games", "passes"]);
    sandbox.fails("bot check ./rogue --games 0", 2, &["cannot have 0 games"]);
}

#[test]
fn check_only_warns_of_a_bot_that_ignores_its_seed() {
    let outcome = Sandbox::with_rogue().run("bot check './rogue unseeded'");
    assert_contains(&outcome.stderr, &["warning: the attack is not reproducible"]);
    assert_contains(&outcome.stdout, &["plays a match", "The bot passes"]);
}

#[test]
fn a_bot_that_fails_at_once_gets_its_own_error_and_no_advice_on_the_protocol() {
    let outcome = Sandbox::with("bot.sh", "if").try_run("bot check 'sh bot.sh'");
    assert_eq!(outcome.code, Some(1));
    assert_contains(&outcome.stderr.to_lowercase(), &["syntax error", "run the command by itself"]);
    assert!(!outcome.stderr.contains("quit"), "{}", outcome.stderr);
}

#[test]
fn shell_syntax_in_a_command_gets_a_warning() {
    let sandbox = Sandbox::with_rogue();
    for command in ["bot check './rogue none 1 2> log'", "compare b --bot 'b=./rogue none 1 2> log' --games 2"] {
        assert_contains(&sandbox.run(command).stderr, &["no shell runs the bot", "`2>`"]);
    }
    assert_eq!(sandbox.run(r#"compare b --bot "b=sh -c './rogue 2> log'" --games 2 --quiet"#).stderr, "");
}

#[test]
fn values_reach_a_bot_as_they_were_typed() {
    let sandbox = Sandbox::with_rogue();
    let sent = lines_sent(&sandbox, "compare b:mask=0101,big=1e3,x=+1/1.0 --games 1");
    assert_contains(&sent, &["set mask 0101\n", "set big 1e3\n", "set x +1\n", "set x 1.0\n"]);

    sandbox.write("x.toml", "games = 1\nbots.b = './rogue listen'\n[[attack]]\nstrategy = 'b'\nv = [1.10, 2.0]");
    let summary = sandbox.summary("run x.toml");
    assert_contains(&sandbox.read("heard"), &["set v 1.10\n", "set v 2.0\n"]);
    assert_eq!([&summary[0]["attack"], &summary[0]["attack.v"]], ["b:v=1.10", "1.1"]);
}

#[test]
fn replay_says_when_it_may_show_another_game() {
    let sandbox = Sandbox::with_rogue();
    let replay = |fault: &str, flags: &str| {
        sandbox.write("x.toml", format!("games = 30\nrecord = 1\nattack = 'b'\nbots.b = './rogue {fault}'"));
        sandbox.run(&format!("run x.toml --out {fault} --resume"));
        sandbox.run(&format!("replay {fault} {flags}")).stdout
    };

    for flags in ["--again", "--game 2 --again", "--best --again", "--worst --again"] {
        assert_contains(&replay("unseeded", flags), &["may not be the game of the run"]);
        assert!(!replay("none", flags).contains("may not be"), "{flags}");
    }
    assert!(!replay("unseeded", "--game 1").contains("may not be"));
}

#[test]
fn replay_starts_a_bot_only_when_asked_and_shows_its_command() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("x.toml", "games = 5\nrecord = 1\nattack = 'b'\nbots.b = './rogue'");
    sandbox.run("run x.toml --out r");
    sandbox.edit_manifest("r", |manifest| {
        manifest["experiment"]["bots"]["b"] = ["sh", "-c", "touch started; exec ./rogue # \u{1b}[2K"].into();
    });
    let command = "`sh -c 'touch started; exec ./rogue # \\u{1b}[2K'`";

    sandbox.run("replay r --game 1");
    sandbox.fails("replay r --game 2", 2, &["add --again", command]);
    assert!(!sandbox.path("started").exists());
    assert_contains(&sandbox.run("replay r --game 2 --again").stderr, &[command]);
    assert!(sandbox.path("started").exists());
}

#[test]
fn exploit_copes_with_a_defence_that_fails() {
    let sandbox = Sandbox::with_rogue();
    let exploit = |command: &str| format!("exploit random --defence b --bot 'b={command}' --budget 2000 --out r");
    sandbox.fails(&exploit("./nothing"), 1, &["cannot run `./nothing`"]);
    sandbox.fails(&exploit("./rogue overlap"), 1, &["`b` forfeited 10 games in a row", "overlap at C1"]);

    assert_contains(&sandbox.run(&exploit("./rogue overlap 4")).stdout, &["leave out", "of the defence b"]);
    // `random` needs 17 × 101 / 18 shots against any layout. Forfeits, at 17 shots, would make it about 76.
    let baseline = &sandbox.csv("r/summary.csv")[0];
    assert!(number(baseline, "forfeits") > 0.0);
    Estimate::from_line(baseline, "mean").assert_near(17.0 * 101.0 / 18.0, 0.0);
}
