//! The page, the charts and `replay`.

mod text_layout;

use std::path::Path;

use resvg::tiny_skia::Pixmap;

use crate::runs::{MATCHES, SOLO};
use crate::support::{Sandbox, assert_contains, number};

/// An opening that makes a label several lines long.
const LONG_OPENING: &str = "A1 B2 C3 D4 E5 F6 G7 H8 I9 J10 A10 B9 C8 D7 E6 F5 G4 H3 I2 J1 \
    A5 B5 C5 D5 G5 H5 I5 J5 A6 B6 C6 D6 G6 H6 I6 J6";

/// The names of the charts in a folder, each of which must be there in both formats.
#[track_caller]
fn charts(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let names = |ending: &str| -> Vec<String> {
        sandbox.list(folder).iter().filter_map(|name| name.strip_suffix(ending)).map(str::to_owned).collect()
    };
    assert_eq!(names(".png"), names(".svg"));
    names(".png")
}

/// Whether a PNG shows something, but nothing at its edges, as it would if something were cut off.
fn has_a_clear_border(path: &Path) -> bool {
    const BORDER: u32 = 4;
    let picture = Pixmap::load_png(path).unwrap();
    let mut is_blank = true;
    for (index, pixel) in (0..).zip(picture.data().chunks(4)) {
        if pixel == [u8::MAX; 4] {
            continue;
        }
        is_blank = false;
        let x = index % picture.width();
        let y = index / picture.width();
        if x < BORDER || y < BORDER || x >= picture.width() - BORDER || y >= picture.height() - BORDER {
            return false;
        }
    }
    !is_blank
}

/// Checks both files of the chart at `path`, which has no extension.
#[track_caller]
fn assert_chart_fits(sandbox: &Sandbox, path: &str) {
    assert_eq!(text_layout::faults(&sandbox.read(&format!("{path}.svg"))), [], "{path}");
    assert!(has_a_clear_border(&sandbox.path(&format!("{path}.png"))), "{path}");
}

/// Runs `command` into the folder `r`, and checks which charts it draws, and that they all fit.
#[track_caller]
fn assert_draws(command: &str, wanted: &[&str], unwanted: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{command} --out r"));

    let drawn = charts(&sandbox, "r");
    let is_drawn = |name: &str| drawn.iter().any(|chart| chart == name);
    assert!(wanted.iter().all(|name| is_drawn(name)), "{command}: {drawn:?}");
    assert!(!is_drawn(unwanted), "{command}: {drawn:?}");
    for name in &drawn {
        assert_chart_fits(&sandbox, &format!("r/{name}"));
    }
    sandbox
}

#[test]
fn charts_follow_the_shape_of_a_solo_experiment_and_fit() {
    assert_draws(
        "compare parity --games 1",
        &["distribution", "finished", "fired_when", "fired_where", "hidden_where", "hit_rate", "means"],
        "sweep",
    );
    assert_draws("compare ripple:reach=1..8/1 --games 99", &["sweep", "differences", "win_rates"], "heat_map");
    assert_draws("compare ripple:reach=1..8/1,start=1..5/1 --games 9", &["sweep", "heat_map"], "learning");
    assert_draws(
        "compare ripple:reach=1..20/1,start=1..10/1,hit_gain=1..10/1 --games 2",
        &["sweep", "heat_map"],
        "ratings",
    );
}

#[test]
fn charts_follow_the_shape_of_a_match_and_fit() {
    assert_draws(
        "match parity random ripple --games 1 --matches 1",
        &["ratings", "win_rates", "learning"],
        "distribution",
    );
    assert_draws(
        "match kobayashi@heatmap:decay=0/0.5/1 terminator --games 30 --matches 3",
        &["ratings", "sweep"],
        "finished",
    );
}

#[test]
fn long_labels_fit_with_any_number_of_rows() {
    let ripple = |sweep: &str| format!("'ripple:{sweep}opening={LONG_OPENING}'");
    let parity = format!("'parity:opening={LONG_OPENING}'");
    // A label leaves out what all rows share, so each sweep meets a second strategy or opening.
    let cases = [
        (1, ripple("")),
        (4, format!("{} {parity} --board 26x26 --defence edges --defence spread", ripple(""))),
        (8, format!("{} {parity}", ripple("reach=1..7/1,"))),
        (40, format!("{}'/{LONG_OPENING} E1'", ripple("reach=1..4/1,start=1..5/1,"))),
        (2000, format!("{}'/{LONG_OPENING} E1'", ripple("reach=1..10/1,start=1..10/1,hit_gain=1..10/1,"))),
    ];
    for (rows, attacks) in cases {
        let wanted = if rows > 1 { "win_rates" } else { "means" };
        let unwanted = if rows > 4 { "ratings" } else { "sweep" };
        let sandbox = assert_draws(&format!("compare {attacks} --games 3"), &[wanted], unwanted);
        assert_eq!(sandbox.csv("r/summary.csv").len(), rows);

        let lines = text_layout::lines(&sandbox.read("r/means.svg"));
        assert!(rows == 1 || lines.iter().any(|line| line.contains("B2 C3")), "{lines:?}");
    }
}

#[test]
fn the_users_text_stays_text() {
    let sandbox = Sandbox::with_rogue();
    let experiment = r#"
        title = '../<script>alert(1)</script>'
        games = 3
        [bots]
        b = './rogue'
        [[attack]]
        strategy = 'b'
        note = ['=1+1', '<img src=x>']"#;
    sandbox.write("x.toml", experiment);
    sandbox.run("run x.toml --out r");

    let page = sandbox.read("r/index.html");
    assert!(!page.contains("<script>alert") && !page.contains("<img src=x") && !page.contains("http"));
    assert_contains(&page, &["alert(1)", "class=\"verdict\"", "5,4,3,3,2"]);
    assert!(!page.contains("seatrial run") && sandbox.read("r/run.json").contains("seatrial run x.toml"));
    // The map of `uniform` is left out, and the others have two widths.
    assert_eq!(page.matches("<svg ").count(), 2 * (charts(&sandbox, "r").len() - 1));
    assert_eq!(page.matches("data:font/ttf;base64,").count(), 2);

    let game = sandbox.read("r/game_1.html");
    assert!(page.contains("href=\"game_1.html\"") && game.contains("=1+1") && !game.contains("http"));
    assert!(!sandbox.read("r/game_2.html").contains("<img src=x"));

    let chart_text = text_layout::lines(&sandbox.read("r/means.svg")).join("\n");
    assert_contains(&chart_text, &["<script>alert(1)</script>", "<img src=x>"]);
    assert_eq!(sandbox.csv("r/summary.csv")[0]["attack.note"], "'=1+1");
}

#[test]
fn charts_are_the_same_on_any_threads() {
    let sandbox = Sandbox::new();
    for threads in [1, 5] {
        sandbox.run(&format!("compare ripple:reach=1/2,start=1/2 --games 500 --threads {threads} --out r{threads}"));
    }

    let bytes = |path: String| std::fs::read(sandbox.path(&path)).unwrap();
    assert_eq!(charts(&sandbox, "r1"), charts(&sandbox, "r5"));
    for name in charts(&sandbox, "r1") {
        for file in [format!("{name}.svg"), format!("{name}.png")] {
            assert!(bytes(format!("r1/{file}")) == bytes(format!("r5/{file}")), "{file}");
        }
    }
}

#[test]
fn report_draws_everything_again_from_the_stored_results() {
    let sandbox = Sandbox::with("x.toml", SOLO);
    sandbox.run("run x.toml --out r");
    assert_eq!(sandbox.shell("mkdir again && cp r/run.json r/*.bin again && seatrial report again").code, Some(0));
    sandbox.assert_same_tables("r", "again");
    assert_eq!(sandbox.read("r/index.html"), sandbox.read("again/index.html"));
}

#[test]
fn the_charts_of_a_search_fit() {
    assert_draws("exploit parity --budget 9k", &["layouts", "means", "search"], "sweep");
}

#[test]
fn replay_replaces_only_its_own_svg() {
    let sandbox = Sandbox::new();
    sandbox.run("compare parity --games 9 --out r");
    for game in [1, 2] {
        sandbox.run(&format!("replay r --game {game} --png g.png"));
        assert_eq!(text_layout::lines(&sandbox.read("g.svg"))[0], format!("parity against uniform: game {game}"));
    }

    sandbox.write("logo.svg", "<svg/>");
    assert_contains(&sandbox.run("replay r --png logo.png").stderr, &["no SVG was written", "logo.svg"]);
    assert_eq!(sandbox.read("logo.svg"), "<svg/>");
    assert!(has_a_clear_border(&sandbox.path("logo.png")));
}

#[test]
fn a_game_is_the_same_recorded_or_played_again() {
    for (text, game, boards) in [(SOLO, "--game 49", 1), (MATCHES, "--match 2 --game 30", 2)] {
        let sandbox = Sandbox::with("x.toml", text);
        sandbox.write("y.toml", text.replace("record = ", "record = 0 #"));
        sandbox.run("run x.toml --out recorded");
        sandbox.run("run y.toml --out not");

        let shown = sandbox.run(&format!("replay recorded --row 2 {game} --png g.png")).stdout;
        assert_eq!(shown, sandbox.run(&format!("replay not --row 2 {game}")).stdout);
        assert_eq!(shown.matches("fires at").count(), boards);
        assert_chart_fits(&sandbox, "g");

        sandbox.fails("replay not --row 99", 2, &["no row 99"]);
        sandbox.fails("replay not --game 0", 2, &["no game 0"]);
    }
}

#[test]
fn best_and_worst_are_the_extremes_of_the_summary() {
    let sandbox = Sandbox::new();
    let line = &sandbox.summary("compare density --games 20k --out r")[0];
    for (flag, column) in [("--best", "min"), ("--worst", "max")] {
        assert_contains(
            &sandbox.run(&format!("replay r {flag}")).stdout,
            &[&format!("with {} shots", number(line, column))],
        );
    }
}

#[test]
fn results_that_go_in_a_circle_are_pointed_out() {
    let sandbox = Sandbox::new();
    // Each player opens on the next one's ship.
    let players = [("A1", "B1"), ("B1", "C1"), ("C1", "A1")].map(|(own, next)| {
        sandbox.write(own, format!("{own}h1"));
        format!("random:opening={next}@fixed:file={own}")
    });
    let outcome = sandbox.run(&format!("match {} --fleet 1 --matches 2 --games 50", players.join(" ")));
    assert_contains(&outcome.stdout, &["Results go in a circle"]);
}

#[test]
fn parquet_files_have_signed_integers_and_whole_keys() {
    let sandbox = Sandbox::new();
    sandbox.run("compare parity --games 3 --out r");
    for file in ["r/shots.parquet", "r/games.parquet"] {
        let frame = sandbox.parquet(file);
        assert!(frame.columns().iter().all(|column| !column.dtype().is_unsigned_integer()), "{file}");
        for key in ["row", "match", "game", "side"] {
            assert_eq!(frame.column(key).unwrap().null_count(), 0, "{key} in {file}");
        }
    }
}
