//! The odds, the second row and the page of `replay`. .ci/pages.js drives the page in a browser.

use crate::support::{Sandbox, assert_contains};

#[test]
fn the_odds_of_a_first_shot_are_those_counted_by_hand() {
    let sandbox = Sandbox::new();
    sandbox.run("compare random:opening=A1 --board 3x3 --fleet 2 --games 1 --out r");

    // Of the 12 berths, 2 cover a corner and 4 the centre.
    let text = sandbox.run("replay r --odds").stdout;
    let first_shot = text.lines().find(|line| line.starts_with("   1  A1")).unwrap();
    assert!(first_shot.ends_with("16.7%  33.3%  B2"), "{text}");
    assert_contains(&text, &["The odds are exact"]);
}

#[test]
fn a_row_is_set_against_another_only_on_the_same_layout() {
    let sandbox = Sandbox::new();
    sandbox.run("compare parity density --defence uniform --defence edges --games 9 --out r");

    let both = sandbox.run("replay r --players parity edges --against 4 --game 7").stdout;
    for row in [2, 4] {
        let alone = sandbox.run(&format!("replay r --row {row} --game 7")).stdout;
        assert!(alone.lines().skip(1).all(|line| both.contains(line)), "{both}");
    }
    sandbox.fails("replay r --row 1 --against 2", 2, &["different layouts"]);
}

#[test]
fn a_page_replaces_only_a_page() {
    let sandbox = Sandbox::with("notes.txt", "mine");
    sandbox.run("compare parity --games 1 --out r");
    sandbox.fails("replay r --html notes.txt", 2, &["does not end in .html"]);
    assert_eq!(sandbox.read("notes.txt"), "mine");
    sandbox.fails("replay r --html nowhere/g.html", 1, &["nowhere/g.html"]);
}

/// The odds before each shot of the page with this `name`, in thousandths.
fn odds_on_page(sandbox: &Sandbox, name: &str) -> Vec<Vec<i32>> {
    let page = sandbox.read(name);
    let data = page.split_once("data-game=\"").unwrap().1.split_once('"').unwrap().0.replace("&#34;", "\"");
    let game: serde_json::Value = serde_json::from_str(&data).unwrap();

    let mut odds = vec![0; (game["columns"].as_u64().unwrap() * game["rows"].as_u64().unwrap()) as usize];
    let odds_before = |shot: &serde_json::Value| {
        let Some(changes) = shot["changes"].as_array() else { return Vec::new() };
        let mut cell = 0;
        for change in changes.chunks(2) {
            cell += change[0].as_u64().unwrap() as usize;
            odds[cell] += change[1].as_i64().unwrap() as i32;
        }
        odds.clone()
    };
    game["boards"][0]["shots"].as_array().unwrap().iter().map(odds_before).collect()
}

#[test]
fn a_reports_game_page_shows_no_odds_that_are_far_out() {
    for (rules, min_shown) in [("", 0.9), ("--board 7x7 --touching corners", 0.5)] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("compare random --games 100 --out r {rules}"));
        sandbox.run("replay r --game 1 --html exact.html");

        let [shown, exact] = ["r/game_1.html", "exact.html"].map(|name| odds_on_page(&sandbox, name));
        let cells_shown = shown.iter().flatten().count();
        assert!(cells_shown as f64 > min_shown * exact.iter().flatten().count() as f64 && !exact.is_empty());
        for (shown, exact) in shown.iter().zip(&exact) {
            assert!(shown.iter().zip(exact).all(|(shown, exact)| (shown - exact).abs() < 50), "{shown:?}\n{exact:?}");
        }
    }
}
