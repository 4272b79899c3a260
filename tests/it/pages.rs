//! A report's page covers every opponent, and leads to its data.

use std::collections::BTreeSet;

use crate::support::{Sandbox, assert_contains};

/// More rows than a chart has room for, of which those against `random` would fill any ranking.
const SWEEP: &str = "matches = 10\ngames = 41\nopponents = ['random', 'ripple@edges', 'terminator']
    players = ['kobayashi@heatmap:decay=0/0.25/0.5/0.9/1,earliness=0/1/2']";

fn report() -> Sandbox {
    let sandbox = Sandbox::with("x.toml", SWEEP);
    sandbox.run("run x.toml --out r");
    sandbox
}

#[test]
fn a_chart_of_the_best_rows_has_every_opponent_and_names_what_they_share() {
    let sandbox = report();
    for chart in ["sweep", "heat_map", "means", "differences", "win_rates", "learning", "phases", "ships", "hit_rate"] {
        let shown = ["random@", "ripple@", "terminator@", "the attack kobayashi and the defence heatmap"];
        assert_contains(&sandbox.read(&format!("r/{chart}.svg")), &shown);
    }

    // The player that the verdict names is among the few that have a curve.
    let page = sandbox.read("r/index.html");
    let leader = page.split_once("Over all 3 opponents, ").unwrap().1.split_once(' ').unwrap().0.replace(',', ", ");
    assert_eq!(sandbox.read("r/learning.svg").lines().find(|line| line.starts_with("decay=")), Some(&*leader));

    let differences = sandbox.read("r/differences.svg");
    assert!(differences.matches("(leads)").count() == 3 && !differences.contains("(best)"));
    // It is the defence of one opponent, and comes after the 15 of the players.
    assert!(sandbox.read("r/hidden_where.svg").lines().any(|line| line == "edges"));
}

#[test]
fn the_games_to_watch_differ_and_have_a_history() {
    let sandbox = report();
    let titles = [1, 2, 3].map(|game| {
        let page = sandbox.read(&format!("r/game_{game}.html"));
        let title = page.split_once("<h1>").unwrap().1.split_once("</h1>").unwrap().0;
        title.split_once(" against ").unwrap().1.to_owned()
    });
    let expected =
        ["random@uniform: match 1, game 41", "ripple@edges: match 1, game 40", "terminator@uniform: match 1, game 39"];
    assert_eq!(titles, expected);
}

#[test]
fn a_page_links_to_every_table_and_picture_and_to_nothing_that_is_missing() {
    let sandbox = report();
    sandbox.run("exploit parity --budget 9k --out search");
    for folder in ["r", "search"] {
        let page = sandbox.read(&format!("{folder}/index.html"));
        let links = page.split("<a href=\"").skip(1).filter_map(|rest| rest.split('"').next());
        let links: BTreeSet<String> = links.filter(|link| !link.starts_with('#')).map(String::from).collect();

        let mut files: BTreeSet<String> = sandbox.list(folder).into_iter().collect();
        let is_shown =
            |file: &String| [".csv", ".parquet", ".png", ".svg", ".txt", ".html"].iter().any(|end| file.ends_with(end));
        files.retain(|file| is_shown(file) && file != "index.html");
        assert_eq!(links, files);
    }
}

#[test]
fn people_are_told_in_words_why_a_row_stopped() {
    let sandbox = Sandbox::new();
    let output = sandbox.run("compare parity --games 300 --precision 0.001 --out r").stdout;
    assert_eq!(sandbox.csv("r/summary.csv")[0]["stopped"], "size");
    for text in [output, sandbox.read("r/index.html")] {
        assert_contains(&text, &["stopped because", "all games played"]);
    }
}
