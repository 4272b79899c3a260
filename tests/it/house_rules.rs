//! The rules that contests differ in: turns, retries, the time for a game, and resigning.

use seatrial::Table;

use crate::support::{Sandbox, assert_contains, column, number, play, tournament};

#[test]
fn another_shot_after_a_hit_changes_no_winner_where_nobody_learns() {
    let games_under = |turns: &str| {
        let experiment = tournament(&["parity", "density", "random"]).matches(2).games(101).record(202);
        play(&experiment.rule("turns", turns).unwrap()).table(Table::Games).unwrap()
    };
    let [alternate, again] = ["alternate", "again-on-hit"].map(games_under);

    assert_eq!(alternate.column("won").unwrap(), again.column("won").unwrap());
    assert_ne!(column(&alternate, "shots"), column(&again, "shots"));
}

#[test]
fn a_bot_keeps_its_turn_after_a_hit_and_only_then() {
    let sandbox = Sandbox::with_rogue();
    sandbox.run(
        "match b@b parity --bot 'b=./rogue listen' --turns again-on-hit --matches 1 --games 4 --threads 1 --out r",
    );
    let heard = sandbox.read("heard");
    assert_contains(&heard, &["\nturns again-on-hit\nrole both\nhello 1\n"]);

    let words: Vec<&str> = heard.lines().filter_map(|line| line.split(' ').next()).collect();
    let words_after = |word: &'static str| words.windows(2).filter(move |pair| pair[0] == word).map(|pair| pair[1]);
    assert!(words_after("hit").count() > 0 && words_after("hit").all(|next| next == "shoot"));
    assert!(words_after("miss").all(|next| next == "incoming"));
    assert!(words_after("incoming").any(|next| next == "incoming"));

    assert_contains(&sandbox.run("replay r --again").stdout, &["turns=again-on-hit"]);
    assert_contains(&sandbox.run("compare random --turns again-on-hit --games 1").stderr, &["`turns` has no effect"]);
}

#[test]
fn an_illegal_shot_is_asked_for_again_a_limited_number_of_times() {
    // The bot repeats A1 in place of C1. So it goes round the board, and repeats A1 and B1 before it gets there.
    let sandbox = Sandbox::with_rogue();
    sandbox.write("one.txt", "A1h2 C1v5 D1v4 E1v3 F1v3");
    let command = "compare b --bot 'b=./rogue repeat 1 listen' --defence fixed:file=one.txt --games 3 --out r";

    let summary = sandbox.summary(&format!("{command} --retries 2"));
    assert_eq!([&summary[0]["forfeits"], &summary[0]["max"]], ["0", "100"]);
    assert_contains(
        &sandbox.read("heard"),
        &["\nshoot\nillegal repeated shot: A1 was shot 1", "is now shot 3\nshoot\n"],
    );
    assert!(!sandbox.run("replay r --again").stdout.contains("forfeited"));
    sandbox.fails(&format!("{command} --retries 3 --resume"), 2, &["`retries` changed from 2 to 3"]);

    let outcome = sandbox.try_run(&format!("{command} --retries 1"));
    assert_contains(&format!("{}{}", outcome.stderr, outcome.stdout), &["forfeited"]);
    sandbox.fails("compare random --retries 1M", 2, &["at most 10,000"]);
}

#[test]
fn an_illegal_layout_is_asked_for_again() {
    let sandbox = Sandbox::with_rogue();
    sandbox.fails("bot check './rogue overlap 1 listen' --role defence --retries 2", 1, &["overlap at C1"]);
    assert_eq!(sandbox.read("heard").matches("illegal A1h5 and C1v4 overlap at C1\nplace\n").count(), 2);
}

#[test]
fn the_time_for_a_game_is_the_sum_of_its_answers() {
    // Each answer takes at least 0.2 ms, and a game has at least 17.
    let sandbox = Sandbox::with_rogue();
    let command = "compare b --bot 'b=./rogue slow' --games 20";
    sandbox.fails(&format!("{command} --game-timeout 3ms"), 1, &["(timeout): it took more than 0.003 s over the game"]);
    assert_eq!(sandbox.summary(&format!("{command} --game-timeout 60"))[0]["forfeits"], "0");
}

#[test]
fn a_bot_that_resigns_loses_the_game_and_nothing_else() {
    let sandbox = Sandbox::with_rogue();
    let bot = "--bot 'b=./rogue resign 1 listen' --threads 1";
    let summary = sandbox.summary(&format!("match b@b random {bot} --matches 1 --games 30 --out r"));
    assert_eq!([number(&summary[0], "win_rate"), number(&summary[0], "forfeits")], [0.0, 30.0]);

    let heard = sandbox.read("heard");
    let after_checks = heard.split("quit\n").nth(2).unwrap();
    assert_eq!(["hello", "match", "over lost"].map(|line| after_checks.matches(line).count()), [1, 1, 30]);
    assert_contains(&sandbox.run("report r").stdout, &["(30 resign)"]);

    assert_eq!(number(&sandbox.summary(&format!("compare b {bot} --games 30"))[0], "mean"), 100.0);
    assert!(sandbox.read("heard").ends_with("shoot\nover done\nquit\n"));
    assert_contains(&sandbox.run("bot check './rogue resign'").stderr, &["it resigned 20 of 20 games"]);
}
