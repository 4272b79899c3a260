//! Contests: a folder of bots, disqualification, fair seats and the standings.

use seatrial::{ErrorKind, Options, Table};

use crate::support::{Line, Lines, Sandbox, assert_contains, column, number, play, text_column, tournament};

/// Writes an entry that runs `command` in the test's folder. It reaches outside itself, so it needs `--no-sandbox`.
fn add_script(sandbox: &Sandbox, path: &str, command: &str) {
    sandbox.write_script(path, &format!("cd ..\nexec {command}"));
}

/// A sandbox with the rogue bot, and with the C starter as `./my_bot`.
fn with_starter() -> Sandbox {
    let sandbox = Sandbox::with_rogue();
    sandbox.run("bot new c");
    assert_eq!(sandbox.shell("cc -O1 -o my_bot my_bot.c").code, Some(0));
    sandbox
}

fn line_of<'a>(standings: &'a Lines, player: &str) -> &'a Line {
    standings.iter().find(|line| line["player"] == player).unwrap_or_else(|| panic!("no {player} in {standings:?}"))
}

/// The lines of a summary without their row numbers, and without the rows that are disqualified.
fn qualified_rows(mut summary: Lines) -> Lines {
    summary.retain(|line| line["stopped"] != "disqualified");
    for line in &mut summary {
        line.remove("row");
    }
    summary
}

#[test]
fn bad_bots_spoil_nothing() {
    let sandbox = with_starter();
    for folder in ["good", "all"] {
        add_script(&sandbox, &format!("{folder}/Ada Lovelace"), "./my_bot");
        add_script(&sandbox, &format!("{folder}/BOB.sh"), "./my_bot");
    }
    sandbox.write("all/syntax.py", "def (");
    sandbox.write("all/notes.txt", "not a bot");
    for fault in ["repeat", "touch", "hang", "flaky"] {
        add_script(&sandbox, &format!("all/{fault}"), &format!("./rogue {fault}"));
    }

    let command = "match parity --touching never --matches 2 --games 9 --move-timeout 0.5 --seed 1 --no-sandbox";
    let outcome = sandbox.try_run(&format!("{command} --bots all --threads 4 --out r"));
    assert_eq!(outcome.code, Some(1), "{outcome:?}");
    assert_contains(&outcome.stderr, &["7 programs in all", "no sandbox", "skipped in all: notes.txt", "SyntaxError"]);
    assert!(outcome.stdout.starts_with("rank  player") && !outcome.stdout.contains("@Ada"), "{}", outcome.stdout);
    assert_contains(&outcome.stdout, &["whoever has it wins", "hang is disqualified"]);
    assert_eq!(outcome.stdout.matches("flaky forfeited").count(), 1);
    assert_contains(&sandbox.read("r/index.html"), &["Standings", "Cross table", "syntax is disqualified"]);
    sandbox.assert_no_bot_is_running();

    let standings = sandbox.csv("r/standings.csv");
    for (player, reason) in
        [("syntax", "SyntaxError"), ("repeat", "repeated shot"), ("touch", "touch at"), ("hang", "last words")]
    {
        let line = line_of(&standings, player);
        assert_eq!([&line["status"], &line["rank"], &line["elo"]], ["disqualified", "", ""]);
        assert_contains(&line["reason"], &[reason]);
    }
    let flaky = line_of(&standings, "flaky");
    assert_eq!([&flaky["status"], &flaky["games"]], ["ranked", "54"]);
    assert_eq!(number(flaky, "forfeits"), sandbox.csv("r/forfeits.csv").len() as f64);
    assert!(number(flaky, "forfeits") > 0.0);
    assert_eq!(sandbox.csv("r/ratings.csv").len(), 4);

    let mut rows = qualified_rows(sandbox.csv("r/summary.csv"));
    rows.retain(|line| line["player"] != "flaky@flaky" && line["opponent"] != "flaky@flaky");
    assert_eq!(rows[0]["player"], "Ada Lovelace@Ada Lovelace");
    assert_eq!(rows, qualified_rows(sandbox.summary(&format!("{command} --bots good"))));

    // Each bot runs in its own folder, wherever the command is given.
    let replay = sandbox.shell("cd r && seatrial replay . --players 'ada lovelace' BOB --game 3 --again --no-sandbox");
    assert!(replay.stdout.contains("BOB fires at Ada Lovelace") && !replay.stdout.contains("may not be"), "{replay:?}");
}

#[test]
fn a_resume_plays_only_the_mended_bot_and_the_latecomer() {
    let sandbox = with_starter();
    add_script(&sandbox, "bots/a", "./rogue listen");
    add_script(&sandbox, "bots/c", "./my_bot");
    add_script(&sandbox, "bots/d", "./rogue repeat");
    sandbox.write("x.toml", "seed = 1\nmatches = 2\ngames = 3\nbots_from = 'bots'\nkeep_going = true");
    sandbox.run("run x.toml --out r --no-sandbox");

    add_script(&sandbox, "bots/b", "./my_bot");
    add_script(&sandbox, "bots/d", "./my_bot");
    sandbox.write("heard", "");
    assert_contains(&sandbox.run("run x.toml --out r --resume --no-sandbox").stderr, &["1 row kept, 5 to play"]);
    let checked_games = 2 * 4;
    assert_eq!(sandbox.read("heard").matches("\ngame ").count(), checked_games + 2 * 6);
    assert!(!sandbox.path("r.1").exists());

    sandbox.run("run x.toml --out fresh --no-sandbox");
    sandbox.assert_same_tables("fresh", "r");
}

/// The bot forfeits every game against this layout, but passes its check, whose layouts are random.
const FAILS_IN_PLAY: &str = "[[attack]]\nstrategy = ['parity', 'b', 'random']\n[[defence]]\nstrategy = 'fixed'\n\
                             file = 'one.txt'\n[bots]\nb = './rogue picky'";

#[test]
fn a_streak_during_play_leaves_the_same_tables_on_any_threads_and_after_a_resume() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("one.txt", "A1h2 C1v5 D1v4 E1v3 F1v3");
    sandbox.write("x.toml", FAILS_IN_PLAY);

    for flags in ["--threads 1 --out one", "--threads 3 --out many", "--threads 1 --out many --resume"] {
        sandbox.fails(&format!("run x.toml --games 14 {flags}"), 1, &["`b` forfeited 10 games in a row"]);
    }
    sandbox.assert_same_tables("one", "many");

    for shard in [1, 2] {
        sandbox.run(&format!("run x.toml --games 40 --keep-going --shard {shard}/2 --out s{shard}"));
    }
    let merged = sandbox.summary("merge s1 s2 --out merged");
    assert_eq!([&merged[0]["games"], &merged[1]["stopped"]], ["40", "disqualified"]);

    let raced = qualified_rows(sandbox.summary("run x.toml --race --games 9k --keep-going --out raced"));
    assert_eq!(
        raced,
        qualified_rows(sandbox.summary("compare parity random --defence fixed:file=one.txt --race --games 9k"))
    );
}

#[test]
fn only_the_variant_and_the_rules_that_fail_are_disqualified() {
    let sandbox = Sandbox::with_rogue();
    let outcome = sandbox.run("compare b --bot 'b=./rogue refuse' --board 10x10/12x10 --games 2 --keep-going --out r");
    assert_contains(&outcome.stdout, &["b is disqualified with board=12x10", "It refuses to play: too wide."]);
    let stopped: Vec<_> = sandbox.csv("r/summary.csv").iter().map(|line| line["stopped"].clone()).collect();
    assert_eq!(stopped, ["size", "disqualified"]);

    sandbox.fails("explain r --row 2", 2, &["one of its sides is disqualified"]);
    sandbox.fails("diff r r --fail-if-worse 100", 3, &["disqualified in the new run"]);
}

#[test]
fn a_failed_restart_is_tried_again() {
    // Two starts in three fail.
    let sandbox = Sandbox::with_rogue();
    let summary = sandbox.summary("compare random --defence b --bot 'b=./rogue fragile 2' --games 12 --threads 1");
    assert_eq!(summary[0]["games"], "12");
    assert!(number(&summary[0], "forfeits") > 0.0);
}

#[test]
fn a_bot_that_cannot_restart_leaves_its_opponent_in_no_game() {
    // `b` starts for its two checks, and never again. So `a` is told of a game that has no end.
    let sandbox = Sandbox::with_rogue();
    sandbox.write("once.sh", "{ mkdir first || mkdir second; } && exec ./rogue");
    let bots = "--bot 'a=./rogue listen' --bot 'b=sh once.sh'";
    let summary =
        sandbox.summary(&format!("match a@a b@b random {bots} --matches 1 --games 2 --threads 1 --keep-going"));
    assert_eq!([&summary[0]["stopped"], &summary[1]["games"]], ["disqualified", "2"]);

    let heard = sandbox.read("heard");
    let before_last_check = heard.rsplit("hello 1").nth(1).unwrap();
    assert_eq!(["\nmatch", "\ngame ", "\nover "].map(|line| before_last_check.matches(line).count()), [1, 2, 2]);
}

#[test]
fn files_get_names_of_their_own() {
    let sandbox = Sandbox::new();
    for file in ["Ann.py", "ann.js", "density.py", "a@b, c.PY", "-x.py", ".hidden.py", "lib/helper.py", "readme"] {
        sandbox.write(&format!("bots/{file}"), "text");
    }
    sandbox.shell("chmod +x bots/readme");
    sandbox.write("x.toml", "bots_from = 'bots'\nattack = 'density'");

    let outcome = sandbox.run("run x.toml --dry-run --format csv");
    let attacks: Vec<_> =
        crate::support::parse_csv(&outcome.stdout).iter().map(|line| line["attack"].clone()).collect();
    assert_eq!(attacks, ["'-x", "a_b_ c", "ann.js", "Ann.py", "density.py", "density"]);
    assert_contains(&outcome.stderr, &["skipped in bots: .hidden.py, lib, readme"]);

    sandbox.fails("match --bots bots/none", 2, &["cannot read the folder bots/none"]);
    sandbox.fails("compare --bots .", 2, &["there is no bot in .", "it has bots, x.toml"]);
}

#[test]
fn a_python_entry_hides_no_standard_module_from_the_others() {
    let sandbox = Sandbox::new();
    let starter = Sandbox::starter("python");
    sandbox.write("bots/statistics.py", &starter);
    sandbox.write("bots/parts/helper.py", "");
    sandbox.write("bots/ada.py", format!("from statistics import mean\nfrom parts import helper\n{starter}"));

    let summary = sandbox.summary("compare --bots bots --games 1 --no-sandbox");
    assert_eq!([&summary[0]["games"], &summary[1]["games"]], ["1", "1"]);
}

#[test]
fn the_library_fails_on_a_disqualification_unless_it_keeps_going() {
    let sandbox = Sandbox::with_rogue();
    add_script(&sandbox, "bots/bad", "./rogue repeat");
    let experiment = tournament(&["parity"]).bots_from(sandbox.path("bots")).unwrap();

    let options = Options::default().no_sandbox();
    let error = seatrial::run(&experiment, &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Failure);
    assert_contains(&error.to_string(), &["`bad` forfeited 10 games in a row", "last words"]);

    let results = seatrial::run(&experiment.keep_going(true), &options).unwrap();
    assert!(!results.is_partial());
    assert_eq!(text_column(&results.table(Table::Standings).unwrap(), "status"), ["ranked", "disqualified"]);
}

#[test]
fn the_order_of_listing_changes_no_figure() {
    let mut players = ["parity", "parity:salt=1", "kobayashi", "density@heatmap", "ripple"];
    let standings = |players: &[&str]| play(&tournament(players).matches(3).games(21)).table(Table::Standings).unwrap();
    let first = standings(&players);
    players.reverse();
    players.swap(1, 3);
    assert!(first.equals_missing(&standings(&players)));
}

#[test]
fn copies_of_one_bot_do_not_share_their_luck() {
    let sandbox = with_starter();
    for name in ["a", "b", "c", "d", "e"] {
        add_script(&sandbox, &format!("bots/{name}"), "./my_bot");
    }
    sandbox.run("match --bots bots --matches 1 --games 2 --seed 1 --no-sandbox --out r");

    let mut layouts = text_column(&sandbox.parquet("r/games.parquet"), "layout");
    layouts.sort();
    layouts.dedup();
    assert_eq!(layouts.len(), 10 * 2 * 2);
}

#[test]
fn the_first_seat_favours_no_name() {
    let is_first = |seed: &u64| {
        let results = play(&tournament(&["density", "parity"]).matches(1).games(1).record(1).seed(*seed));
        results.table(Table::Games).unwrap().column("moved_first").unwrap().bool().unwrap().get(0).unwrap()
    };
    // 50 are expected, with a standard deviation of 5.
    assert!((30..=70).contains(&(0..100).filter(is_first).count()));
}

#[test]
fn the_standings_add_up_the_rows_and_tell_only_unequal_players_apart() {
    let players = ["parity", "density", "density:salt=1", "density:salt=2"];
    let results = play(&tournament(&players).matches(6).games(101));
    let summary = results.table(Table::Summary).unwrap();
    let standings = results.table(Table::Standings).unwrap();

    assert_eq!(text_column(&standings, "player")[3], "parity@uniform");
    assert_eq!(column(&standings, "rank"), [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(column(&standings, "games"), [3.0 * 606.0; 4]);
    let wins_of_parity = column(&summary, "win_rate")[..3].iter().sum::<f64>() * 606.0;
    assert_eq!(column(&standings, "games_won")[3], wins_of_parity.round());
    assert_eq!(column(&standings, "matches_won").iter().sum::<f64>(), 6.0 * 6.0);

    let level_with = standings.column("level_with").unwrap().str().unwrap();
    assert_eq!(level_with.iter().collect::<Vec<_>>(), [Some("2–3"), Some("1, 3"), Some("1–2"), None]);
}

#[test]
fn a_bot_that_is_named_alone_places_its_own_ships() {
    let sandbox = Sandbox::with_rogue();
    let summary =
        |players: &str| sandbox.summary(&format!("match {players} random --bot b=./rogue --matches 2 --games 3"));
    assert_eq!(summary("b"), summary("b@b"));

    let players: Vec<String> =
        summary("b:start=1/2").into_iter().map(|mut line| line.remove("player").unwrap()).collect();
    assert_eq!(players, ["b:start=1@b:start=1", "b:start=1@b:start=1", "b:start=2@b:start=2"]);
    sandbox.fails("match b random --bot 'b=./rogue overlap'", 1, &["can play as `b@uniform`"]);
}

#[test]
fn shards_leave_it_to_merge_to_fail_for_a_disqualified_bot() {
    let sandbox = Sandbox::with("x.toml", "games = 10\nattack = ['b', 'parity']\nbots.b = './nothing'");
    for (flag, status) in [("", 1), ("--keep-going", 0)] {
        sandbox.run(&format!("run x.toml --shard 1/2 --out a {flag}"));
        sandbox.run(&format!("run x.toml --shard 2/2 --out b {flag}"));
        assert_eq!(sandbox.try_run("merge a b --out m").code, Some(status));
        assert_eq!(sandbox.csv("m/summary.csv")[0]["stopped"], "disqualified");
    }
}

#[test]
fn a_name_holds_no_hidden_character() {
    let sandbox = Sandbox::with_rogue();
    add_script(&sandbox, "all/a\u{202e}b", "./rogue");
    assert_eq!(sandbox.summary("compare --bots all --games 1 --no-sandbox")[0]["attack"], "a_b");
    sandbox.fails("compare b:x=a\u{202e}b --bot b=./rogue", 2, &["invisible character"]);
}

#[test]
fn games_that_were_seated_otherwise_are_not_mixed_in() {
    let sandbox = Sandbox::with("x.toml", "matches = 4\ngames = 11\nplayers = ['parity', 'ripple']");
    sandbox.write("opponents.toml", "matches = 4\ngames = 11\nplayers = 'parity'\nopponents = 'ripple'");
    sandbox.run("run opponents.toml --out listed");
    let outcome = sandbox.run("run x.toml --out listed --resume");
    assert_contains(&outcome.stderr, &["a pair's random numbers", "0 rows kept"]);

    // Release 0.1.0 seated a tournament as listed.
    sandbox.run("run x.toml --shard 1/2 --out s1");
    sandbox.run("run x.toml --shard 2/2 --out s2");
    sandbox.edit_manifest("s1", |manifest| manifest["experiment"]["seating"] = "as-listed".into());
    sandbox.fails("merge s1 s2 --out merged", 2, &["a pair's random numbers"]);

    // Release 0.2.0 merged such shards.
    sandbox.edit_manifest("listed", |manifest| manifest["experiment"]["seating"] = "mixed".into());
    sandbox.run("replay listed");
    sandbox.fails("replay listed --again", 2, &["seated in two ways"]);
}
