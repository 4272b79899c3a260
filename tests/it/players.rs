//! A player's page, and `explain --player`.

use std::collections::BTreeSet;

use seatrial::{Options, Results, RowChoice};

use crate::support::{Sandbox, assert_contains, play, tournament};

/// A contest of the starter, and of copies of it that each have one fault.
fn contest() -> Sandbox {
    let (sandbox, starter) = (Sandbox::new(), Sandbox::starter("python"));
    let shooting = |line: &str| {
        starter.replace("        if not self.unshot:", &format!("        {line}\n        if not self.unshot:"))
    };
    let corner = "        return 'A1h5 A2h4 A3h3 A4h3 A5h2'\n        taken: list";
    sandbox.write("all/plain.py", &starter);
    sandbox.write("all/corner.py", starter.replace("        taken: list", corner));
    sandbox
        .write("all/quits.py", shooting("if len(self.unshot) == 99 and self.random.random() < 0.56: return 'resign'"));
    sandbox.write("all/sloppy.py", shooting("if self.random.random() < 0.05: return 'Z99'"));
    sandbox.run("match density --bots all --no-sandbox --seed 1 --retries 9 --matches 2 --games 25 --out r");
    sandbox
}

fn flaws(text: &str) -> &str {
    text.lines().find(|line| line.starts_with("The main flaw")).unwrap_or_default()
}

#[test]
fn each_entrant_is_told_its_own_fault_and_its_page_says_the_same() {
    let sandbox = contest();
    let explained = |name: &str| sandbox.run(&format!("explain r --player {name}")).stdout;
    let standings = sandbox.csv("r/standings.csv");
    let line_of = |name: &str| standings.iter().find(|line| line["player"].starts_with(name)).unwrap();

    let forfeits = format!("The main flaw of quits: it forfeits {} of 200 games", line_of("quits")["forfeits"]);
    assert_contains(&explained("quits"), &[&forfeits, "A game that it forfeited to", "the rival forfeited"]);
    assert_contains(
        flaws(&explained("corner")),
        &["uses the layout A1h5 A2h4 A3h3 A4h3 A5h2 in 100%", "places its ships badly"],
    );
    assert!(!flaws(&explained("corner")).split(". Next").next().unwrap().contains("shots a game that"));
    assert_contains(flaws(&explained("sloppy")), &[&format!("gives {} illegal answers", line_of("sloppy")["illegal"])]);

    let plain = explained("plain");
    assert!(flaws(&plain).starts_with("The main flaw of plain: it picks unlikely cells when sinking"), "{plain}");
    assert!(["forfeits", "layout", "places", "illegal"].iter().all(|word| !flaws(&plain).contains(word)), "{plain}");
    assert_contains(&plain, &[&format!("plain has rank {} of 5", line_of("plain")["rank"]), "ms a game"]);

    let page = sandbox.read("r/players/plain.html");
    let sentences: Vec<&str> = plain.lines().filter(|line| line.ends_with('.') && !line.starts_with(' ')).collect();
    assert!(sentences.len() > 8);
    assert_contains(&page, &sentences);
    assert_contains(
        &sandbox.read("r/index.html"),
        &["href=\"players/plain.html\"", "href=\"players/density%40uniform.html\""],
    );

    // One row is judged in the same way.
    assert_contains(&sandbox.run("explain r --players quits plain").stdout, &["): it forfeits"]);
}

#[test]
fn a_player_has_a_win_a_loss_its_own_maps_and_five_different_mistakes() {
    let sandbox = contest();
    let text = sandbox.run("explain r --player corner").stdout;
    let commands: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("seatrial ")).collect();
    let [win, loss] = [0, 1].map(|index| sandbox.run(commands[index]).stdout);
    assert!(win.contains("corner won with") && loss.contains("won with") && !loss.contains("corner won"));

    let hidden = text.split_once("with a ship on the cell").unwrap().1.lines().nth(2).unwrap();
    assert_eq!(hidden.split_whitespace().collect::<Vec<_>>().join(" "), "1 100 100 100 100 100 0 0 0 0 0");

    let mistake = |line: &str| {
        let (_, kind) = line.split_once(" was at ")?.1.split_once(", ")?;
        Some(kind.split(". ").next()?.replace(|c: char| !c.is_alphabetic(), ""))
    };
    assert_eq!(text.lines().filter_map(mistake).collect::<BTreeSet<_>>().len(), 5, "{text}");
    assert_eq!(commands[2..].iter().collect::<BTreeSet<_>>().len(), 5, "{text}");
}

#[test]
fn a_fair_placement_is_not_called_bad_and_a_learner_is_not_blamed_for_what_it_knows() {
    let explained = |results: &Results, name| results.explain_player(name, &Options::default()).unwrap();
    // While it warms up, this defence is uniform without being known as that.
    for (rule, value) in [("sunk", "cells"), ("sunk", "flag"), ("sunk", "none"), ("touching", "never")] {
        let players = ["parity@heatmap:warmup=1000", "terminator", "density"];
        let results = play(&tournament(&players).rule(rule, value).unwrap().matches(2).games(60).record(120));
        assert!(!explained(&results, "parity").contains("places its ships"), "{rule}={value}");
    }

    // On a crowded board the odds are rough estimates.
    let crowded = tournament(&["parity@heatmap:warmup=1000", "random:salt=1"]).rule("touching", "never").unwrap();
    let crowded = crowded.rule("fleet", "4,3,3,2,2,2,1,1,1,1").unwrap().matches(1).games(200);
    let text = play(&crowded).explain(RowChoice::Number(1), None, &Options::default()).unwrap();
    assert!(!text.contains("places its ships"), "{text}");

    let sandbox = Sandbox::with("two.txt", "A1h5 A3h4 A5h3 A7h3 A9h2\nF2h5 G4h4 H6h3 H8h3 I10h2");
    sandbox.run("match admiral density@fixed:file=two.txt --matches 2 --games 200 --out r");
    let results = Results::open(sandbox.path("r")).unwrap();
    assert_contains(&explained(&results, "admiral"), &["no clear flaw"]);
    assert_contains(&explained(&results, "density"), &["it places its ships badly"]);
}

#[test]
fn a_name_that_fits_no_player_or_several_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("match parity:salt=1/2 random --matches 1 --games 3 --out r");
    sandbox.fails("explain r --player nobody", 2, &["unknown player `nobody`", "random@uniform"]);
    sandbox.fails("explain r --player parity", 2, &["could be `parity:salt=1@uniform` and"]);
    sandbox.fails("explain r --player random --row 2", 2, &["cannot be used with"]);
    sandbox.run("compare parity --games 3 --out solo");
    sandbox.fails("explain solo --player parity", 2, &["solo games have no players", "--row"]);
}

#[test]
fn a_player_has_one_page_for_all_rules_and_needs_no_recorded_game() {
    let text = "matches = 1\ngames = 3\nrecord = 0\nplayers = ['parity', 'random', 'ripple']\n[rules]\nsunk = ['flag', 'none']";
    let sandbox = Sandbox::with("x.toml", text);
    sandbox.run("run x.toml --out r");
    assert_eq!(sandbox.list("r/players"), ["parity@uniform.html", "random@uniform.html", "ripple@spread.html"]);
    let page = sandbox.read("r/players/random@uniform.html");
    assert_contains(
        &page,
        &["of 3 with sunk=flag", "of 3 with sunk=none", "No win was recorded", "No loss was recorded"],
    );
}

#[test]
fn the_page_of_a_player_that_has_left_is_removed_but_a_users_file_is_not() {
    let sandbox = Sandbox::new();
    sandbox.run("match parity random ripple --matches 1 --games 9 --out r");
    sandbox.write("r/players/gone.html", sandbox.read("r/players/parity@uniform.html"));
    sandbox.write("r/players/notes.html", "<!DOCTYPE html>");
    let games = sandbox.list("r/players/games");

    sandbox.run("report r");
    assert!(!sandbox.path("r/players/gone.html").exists() && sandbox.path("r/players/notes.html").exists());
    assert_eq!(sandbox.list("r/players/games"), games);
}

#[test]
fn games_that_are_left_out_for_a_forfeit_do_not_make_a_phase_look_better() {
    let starter = Sandbox::starter("python");
    let quitter = starter.replace(
        "        if not self.unshot:",
        "        if len(self.unshot) < 45: return 'resign'\n        if not self.unshot:",
    );
    let sandbox = Sandbox::with("quits.py", &quitter);
    let verdict = sandbox.run("compare quits parity --bot 'quits=python3 quits.py' --games 200 --out r").stdout;
    for text in [verdict, sandbox.run("explain r").stdout] {
        assert!(text.contains("more shots than parity") && !text.contains("fewer hunting"), "{text}");
    }
}
