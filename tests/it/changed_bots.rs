//! A bot that changes, between two runs or during one, never has the games of two versions counted together.

use seatrial::{Catalogue, Event, Experiment, Options, Table};

use crate::support::{Sandbox, assert_contains, text_column};

/// The bot `b` is a script that reads a file which no command names. Its argument sets where `rogue` starts its scan.
fn with_settings(start: u32) -> Sandbox {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("bot.sh", "{ echo \"set start $(cat settings)\"; cat; } | ./rogue \"$@\"");
    sandbox.write("settings", start.to_string());
    sandbox.write("x.toml", "games = 200\nattack = ['b', 'parity']\nbots.b = 'sh bot.sh'");
    sandbox
}

#[test]
fn a_resume_plays_again_a_bot_whose_unnamed_file_has_changed() {
    for has_digests in [true, false] {
        let sandbox = with_settings(0);
        let resume = || {
            if !has_digests {
                // Release 0.2.0 stored none.
                sandbox.edit_manifest("r", |manifest| manifest["bot_digests"] = serde_json::json!({}));
            }
            sandbox.run("run x.toml --out r --resume").stderr
        };
        sandbox.run("run x.toml --out r");
        assert_contains(&resume(), &["resuming r after 400 games"]);

        sandbox.write("settings", "50");
        assert_contains(&resume(), &["no longer plays", "1 row kept, 1 to play"]);
        sandbox.run("run x.toml --out fresh");
        sandbox.assert_same_tables("fresh", "r");
    }
}

#[test]
fn shards_of_a_bot_whose_unnamed_file_has_changed_are_not_merged() {
    let sandbox = with_settings(0);
    sandbox.run("run x.toml --shard 1/2 --out first");
    sandbox.write("settings", "50");
    sandbox.run("run x.toml --shard 2/2 --out second");
    sandbox.fails("merge first second --out m", 2, &["the way that `b` plays changed"]);
}

#[test]
fn a_bot_that_ignores_its_seed_or_writes_a_log_keeps_its_games() {
    let sandbox = Sandbox::with_rogue();
    sandbox.run("compare b --games 20 --bot 'b=./rogue unseeded' --out r");
    let notes = sandbox.run("compare b --games 40 --bot 'b=./rogue unseeded' --out r --resume").stderr;
    assert_contains(&notes, &["resuming r after 20 games", "do not follow from their seeds"]);

    sandbox.write("heard", "");
    sandbox.run("compare b parity --games 300 --bot 'b=./rogue none 1 heard'");
}

/// Runs x.toml in `r`, and replaces `file` as soon as games are being played. Returns why each row stopped.
fn run_and_replace(sandbox: &Sandbox, file: &str, text: &'static str) -> Vec<String> {
    let path = sandbox.path(file);
    let options = Options::default().threads(1).out(sandbox.path("r")).resume().on_event(move |event| {
        if matches!(event, Event::Progress { played: 0, .. }) {
            std::fs::write(&path, text).unwrap();
        }
    });
    let experiment = Experiment::from_file(sandbox.path("x.toml"), &Catalogue::default()).unwrap();
    let results = seatrial::run(&experiment.keep_going(true), &options).unwrap();
    assert_contains(&results.verdict(), &["changed during the run"]);
    text_column(&results.table(Table::Summary).unwrap(), "stopped")
}

#[test]
fn a_bot_that_changes_during_a_run_is_disqualified_until_a_resume() {
    for (file, text) in [("bot.sh", "exec ./rogue sloppy"), ("settings", "50")] {
        let sandbox = with_settings(0);
        let original = sandbox.read(file);
        assert_eq!(run_and_replace(&sandbox, file, text), ["disqualified", "size"]);

        // Games of the other version must not come back with the original.
        sandbox.write(file, original);
        sandbox.run("run x.toml --out r --resume");
        sandbox.run("run x.toml --out fresh");
        sandbox.assert_same_tables("fresh", "r");
    }
}
