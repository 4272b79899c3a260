//! What a run's folder accepts, and what it must leave alone.

use std::fs;

use crate::support::{Sandbox, assert_contains};

const BOT_EXPERIMENT: &str = "games = 6\nattack = 'b'\nbots.b = 'sh bot.sh --log=log.txt'";

#[test]
fn an_edited_bot_is_not_blended_with_the_old_one() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("x.toml", BOT_EXPERIMENT);
    sandbox.write("bot.sh", "echo $$ >> log.txt; exec ./rogue");
    sandbox.run("run x.toml --shard 1/2 --out first");
    fs::remove_file(sandbox.path("log.txt")).unwrap();

    // The log is named by the command too, but the bot itself made it.
    for games in [2, 3, 4] {
        sandbox.run(&format!("run x.toml --out r --resume --games {games}"));
    }

    sandbox.write("bot.sh", "exec ./rogue sloppy");
    let change = "the file bot.sh of the bot `b` changed";
    assert_contains(&sandbox.run("replay r --again").stdout, &[change]);
    assert_contains(&sandbox.run("run x.toml --out r --resume").stderr, &["to r.1", change, "0 rows kept"]);
    assert_contains(&sandbox.run("run x.toml --out r --resume").stderr, &["after 6 games"]);
    sandbox.run("run x.toml --shard 2/2 --out second");
    sandbox.fails("merge first second --out m", 2, &[change]);
}

#[test]
fn a_bot_that_never_played_may_be_mended() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("x.toml", BOT_EXPERIMENT);
    sandbox.write("bot.sh", "exit 1");
    sandbox.fails("run x.toml --out r", 1, &["cannot start"]);

    sandbox.write("bot.sh", "exec ./rogue");
    assert_eq!(sandbox.summary("run x.toml --out r --resume")[0]["games"], "6");
}

#[test]
fn a_changed_default_stops_a_resume_but_a_new_parameter_does_not() {
    let sandbox = Sandbox::with("x.toml", "games = 10\nattack = 'ripple'");
    sandbox.run("run x.toml --out r");
    sandbox.edit_manifest("r", |manifest| {
        manifest["experiment"]["attacks"][0]["defaults"].as_object_mut().unwrap().shift_remove("reach").unwrap();
    });
    sandbox.run("run x.toml --out r --resume");

    sandbox.edit_manifest("r", |manifest| manifest["experiment"]["attacks"][0]["defaults"]["reach"] = "1".into());
    sandbox.fails("run x.toml --out r --resume", 2, &["the default `reach` of ripple changed from 1"]);
}

#[test]
fn games_of_release_0_1_are_played_again_only_if_their_play_is_the_same() {
    let sandbox = Sandbox::new();
    for (arguments, changed) in [
        ("density", None),
        ("density --sunk flag --touching never", None),
        ("random hunt-target --sunk flag", None),
        ("density --sunk flag", Some("density")),
        ("exact --board 6x6 --fleet 3,2 --sunk length/cells", Some("exact")),
        ("admiral", Some("admiral")),
        ("density --defence admiral", Some("admiral")),
        ("density --fleet 4,3,3,2,2,2,1,1,1,1 --touching never", Some("uniform")),
        ("density --fleet 4,3,3,2,2,2,1,1,1,1 --touching never --defence sequential", None),
    ] {
        check_playing_again(&sandbox, arguments, 1, 1, changed);
    }
}

#[test]
fn games_of_release_0_2_are_not_played_again_where_its_guesses_could_give_up() {
    let sandbox = Sandbox::new();
    for (arguments, changed) in [
        ("density --sunk flag", None),
        ("density:sink=none", None),
        ("density:sink=none --sunk flag", Some("density")),
        ("density --sunk length --fleet 4,3,3,2,2,2", Some("density")),
    ] {
        check_playing_again(&sandbox, arguments, 2, 4, changed);
    }
}

/// Passes a run off as one of an earlier `format` and `simulation` version. Playing its game again must then give the
/// same game, or be refused for the strategy that has `changed`.
fn check_playing_again(sandbox: &Sandbox, arguments: &str, format: u32, simulation: u32, changed: Option<&str>) {
    sandbox.run(&format!("compare {arguments} --out r --games 10"));
    sandbox.edit_manifest("r", |manifest| {
        manifest["format_version"] = format.into();
        manifest["simulation_version"] = simulation.into();
    });

    match changed {
        Some(name) => sandbox.fails("replay r --again", 2, &[&format!("the revision of {name} changed")]),
        None => assert_eq!(sandbox.run("replay r --again").stdout, sandbox.run("replay r").stdout),
    }
}

#[test]
fn rows_of_another_revision_or_time_limit_are_played_again() {
    let sandbox = Sandbox::with_rogue();
    let resume = "compare parity ripple b --bot b=./rogue --games 10 --out r --resume";
    sandbox.run(resume);

    sandbox.edit_manifest("r", |manifest| manifest["experiment"]["attacks"][1]["revision"] = 0.into());
    let changed = "the revision of ripple changed from 0 to 1";
    assert_contains(&sandbox.run(resume).stderr, &["to r.1", changed, "2 rows kept, 1 to play"]);

    let notes = sandbox.run(&format!("{resume} --move-timeout 9")).stderr;
    assert_contains(&notes, &["to r.2", "--move-timeout changed from 5s to 9s", "2 rows kept, 1 to play"]);
    sandbox.assert_same_tables("r", "r.1");
}

/// Release 0.1.0 wrote this run, from a file with a non-breaking space in its name, and could not read it again.
#[test]
fn non_breaking_spaces_in_a_stored_run_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/format-1/non-breaking-spaces", "old");
    assert_eq!(sandbox.summary("report old")[0]["games"], "20");
    assert_contains(&sandbox.read("old/index.html"), &["my\u{a0}run"]);
}

#[test]
fn a_folder_that_only_mentions_seatrial_is_not_moved() {
    for (name, text) in [
        ("run.json", r#"{"program": "seatrial", "arguments": []}"#),
        ("search.json", "seatrial"),
        ("checkpoint.bin", "seatrial was run on Monday, with these settings"),
    ] {
        let sandbox = Sandbox::with(&format!("mine/{name}"), text);
        sandbox.fails("compare random --games 1 --out mine", 2, &["not an earlier run"]);
        assert_eq!(sandbox.list("."), ["mine"]);
        assert_eq!(sandbox.list("mine"), [name]);
    }
}

#[test]
fn report_removes_only_the_charts_that_it_drew() {
    let sandbox = Sandbox::new();
    sandbox.run("compare random --games 1 --out r");
    let own_files = ["r/sweep.png", "r/heat_map.svg", "r/ratings.csv"];
    for file in own_files {
        sandbox.write(file, "mine");
    }
    assert_eq!(sandbox.shell("cp r/means.svg r/ratings.svg && cp r/means.png r/ratings.png").code, Some(0));

    sandbox.run("report r");
    assert_eq!(own_files.map(|file| sandbox.read(file)), ["mine"; 3]);
    assert!(!sandbox.path("r/ratings.svg").exists() && !sandbox.path("r/ratings.png").exists());
}

#[test]
fn extending_a_run_keeps_the_copies_that_were_edited() {
    let experiment = |games: u32| format!("games = {games}\nattack = 'parity'\ndefence = 'fixed:file=l.txt'");
    let sandbox = Sandbox::with("l.txt", "A1h5 A2h4 A3h3 A4h3 A5h2");
    let extend = |games: u32| {
        sandbox.write("x.toml", experiment(games));
        sandbox.run("run x.toml --out r --resume").stderr
    };

    extend(1);
    extend(2);
    assert_eq!(sandbox.read("r/experiment.toml"), experiment(2));

    sandbox.write("r/experiment.toml", "my notes");
    sandbox.write("r/inputs/1-l.txt", "my layout");
    assert_contains(&extend(3), &["r/experiment.toml.2", "r/inputs/1-l.txt.2"]);
    assert_eq!(sandbox.read("r/experiment.toml"), "my notes");
    assert_eq!(sandbox.read("r/experiment.toml.2"), experiment(3));
    assert_eq!(sandbox.read("r/inputs/1-l.txt.2"), "my layout");
}

#[test]
fn a_file_that_cannot_be_opened_is_not_called_corrupted() {
    let sandbox = Sandbox::new();
    sandbox.run("compare random --games 5 --out r");
    // Even root cannot open a link to itself.
    assert_eq!(sandbox.shell("rm r/records.bin && ln -s records.bin r/records.bin").code, Some(0));
    sandbox.fails("report r", 1, &["cannot read r/records.bin"]);
}

#[test]
fn merge_opens_one_shard_at_a_time() {
    let sandbox = Sandbox::with("x.toml", "games = 80\nattack = 'parity'");
    for shard in 1..=40 {
        sandbox.run(&format!("run x.toml --shard {shard}/40"));
    }
    let outcome = sandbox.shell("ulimit -n 32; seatrial merge reports/x.shard-* --out r --threads 2");
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
}

#[test]
fn a_dry_run_counts_the_games_that_are_played_already() {
    let sandbox = Sandbox::with("x.toml", "games = 100\nattack = 'parity:salt=1/2'");
    sandbox.run("run x.toml --games 30");
    assert_contains(&sandbox.run("run x.toml --dry-run --resume").stdout, &["140 games to play, after the 60"]);
    assert_contains(&sandbox.run("run x.toml --dry-run").stdout, &["200 games to play."]);
    sandbox.fails("run x.toml --dry-run --resume --seed 2", 2, &["the seed changed"]);
}
