//! Every command, flag, alias and accepted value of release 0.1.0 still exists.
//!
//! Never edit this file to make it pass. If it fails, the change has broken users' scripts.
//! It shares no code with the other tests, so that nothing else can change what it checks.

use std::path::Path;
use std::process::{Command, Output};

const QUIET_AND_THREADS: &str = "--threads 1 --quiet | -q";
const FORMATS: &str = "--format table | --format csv | --format json | --format markdown | --format CSV";
const TIMEOUTS: &str = "--move-timeout 5 | --move-timeout 0.2 | --move-timeout 2s | --move-timeout 200ms";
const SEEDS: &str = "--seed 0 | --seed 18446744073709551615";
const RULES: &str = "--board 8x8 --fleet 3,2 --touching never --sunk flag";
const GAMES: &str = "--games 1_000 | --games 1e6 | --games 2.5k | --games 1M | --games 1G | --games 1b";

/// Each command with its arguments, and its flags. `|` separates flags that are tried one after the other.
const COMMANDS: &[(&str, &[&str])] = &[
    (
        "run x.toml",
        &["--out d --matches 1k --dry-run --resume --shard 2/8", GAMES, FORMATS, SEEDS, TIMEOUTS, QUIET_AND_THREADS],
    ),
    (
        "compare a b",
        &[
            "--defence c --defence d | --defense c | --until-sure --margin 0.5 | --out d --resume",
            "--bot a=x --bot b=y",
            GAMES,
            FORMATS,
            SEEDS,
            TIMEOUTS,
            QUIET_AND_THREADS,
            RULES,
        ],
    ),
    (
        "match a b c",
        &[
            "--matches 1k --out d --resume --bot a=x --bot b=y",
            GAMES,
            FORMATS,
            SEEDS,
            TIMEOUTS,
            QUIET_AND_THREADS,
            RULES,
        ],
    ),
    ("list", &[FORMATS]),
    ("list a", &[FORMATS]),
    ("init", &[]),
    ("init a", &[]),
    (
        "replay d",
        &["--row 1k --match 1k --game 1k | --best | --worst | --again --png x.png", TIMEOUTS, QUIET_AND_THREADS],
    ),
    ("report d", &[FORMATS, QUIET_AND_THREADS]),
    ("merge a b --out d", &[FORMATS, QUIET_AND_THREADS]),
    ("tune x.toml", &["--budget 1M --out d", FORMATS, SEEDS, TIMEOUTS, QUIET_AND_THREADS]),
    (
        "exploit a",
        &[
            "--defence c | --defense c | --budget 1M --out d --bot a=x --bot b=y",
            FORMATS,
            SEEDS,
            TIMEOUTS,
            QUIET_AND_THREADS,
            RULES,
        ],
    ),
    ("bot new c", &[]),
    ("bot check python3 x.py", &["--role both", SEEDS, TIMEOUTS, QUIET_AND_THREADS, RULES]),
    ("completions bash", &[]),
];

fn seatrial(folder: &Path, arguments: &str) -> Output {
    let program = env!("CARGO_BIN_EXE_seatrial");
    Command::new(program).args(arguments.split_whitespace()).current_dir(folder).output().unwrap()
}

#[track_caller]
fn assert_succeeds(folder: &Path, arguments: &str) {
    let output = seatrial(folder, arguments);
    assert!(output.status.success(), "seatrial {arguments}\n{}", String::from_utf8_lossy(&output.stderr));
}

/// The parser checks every flag and value that comes before `--help`, and then nothing is played.
#[test]
fn commands_and_flags() {
    let folder = tempfile::tempdir().unwrap();
    for (command, flags) in COMMANDS {
        assert_succeeds(folder.path(), &format!("{command} -h"));
        for flags in flags.iter().flat_map(|flags| flags.split('|')) {
            assert_succeeds(folder.path(), &format!("{command} {flags} --help"));
        }
    }
    for arguments in ["--help", "-h", "--version", "-V", "help", "help run", "bot help", "bot help check"] {
        assert_succeeds(folder.path(), arguments);
    }
}

/// Without this, `commands_and_flags` would pass whatever was removed.
#[test]
fn help_does_not_hide_a_wrong_argument() {
    let folder = tempfile::tempdir().unwrap();
    for arguments in ["nonesuch", "run x --nonesuch", "run x --games nonesuch", "list --format nonesuch", "list a b"] {
        assert_eq!(seatrial(folder.path(), &format!("{arguments} --help")).status.code(), Some(2), "{arguments}");
    }
}

#[test]
fn rule_values() {
    let folder = tempfile::tempdir().unwrap();
    for flags in [
        "--board 12x8/8X9/26×26",
        "--fleet 3,2/4;1",
        "--touching allowed/corners/never",
        "--sunk none/flag/length/cells",
        "--touching Never --sunk CELLS",
    ] {
        assert_succeeds(folder.path(), &format!("compare random --games 2 {flags}"));
    }
}

#[test]
fn strategy_names() {
    let folder = tempfile::tempdir().unwrap();
    let attacks = "random hunt-target parity kobayashi terminator density deathflame ripple bisector exact admiral";
    let defences = "uniform sequential apart spread clustered aligned edges fixed weighted human heatmap search-heat switching admiral";
    for name in attacks.split(' ').chain(defences.split(' ')).chain(["all"]) {
        assert_succeeds(folder.path(), &format!("list {name}"));
    }
}

#[test]
fn bundled_experiments() {
    let names = "checkerboard distance weights decay tournament mixing placement orientation random-placing \
        searching-shots gaps clusters centres corners sunk-reports admiral champions exploits tuning";
    for name in names.split(' ') {
        let folder = tempfile::tempdir().unwrap();
        assert_succeeds(folder.path(), &format!("init {name}"));
        assert_succeeds(folder.path(), "init mine");

        // An unknown name would give the template, as `mine` does.
        let read = |name: &str| std::fs::read(folder.path().join(format!("{name}.toml"))).unwrap();
        assert!(read(name) != read("mine"), "{name}");
    }
}

#[test]
fn shells() {
    let folder = tempfile::tempdir().unwrap();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert_succeeds(folder.path(), &format!("completions {shell}"));
    }
}

#[test]
fn bot_languages() {
    for (file, languages) in
        [("my_bot.py", "python py python3"), ("my_bot.js", "javascript js node"), ("my_bot.c", "c")]
    {
        for language in languages.split(' ') {
            let folder = tempfile::tempdir().unwrap();
            assert_succeeds(folder.path(), &format!("bot new {language}"));
            assert!(folder.path().join(file).exists(), "{language}");
        }
    }
}

#[test]
fn bot_roles() {
    let folder = tempfile::tempdir().unwrap();
    assert_succeeds(folder.path(), "bot new c");
    let compiled = Command::new("cc").args(["-o", "my_bot", "my_bot.c"]).current_dir(folder.path()).status();
    assert!(compiled.unwrap().success());

    for role in ["attack", "defence", "defense", "both"] {
        assert_succeeds(folder.path(), &format!("bot check ./my_bot --role {role} --move-timeout 60"));
    }
}
