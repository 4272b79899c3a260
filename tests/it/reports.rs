//! The page, the charts and `replay`.

use crate::runs::{MATCHES, SOLO};
use crate::support::{Sandbox, assert_says, number};

fn charts(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    sandbox.list(folder).iter().filter_map(|name| name.strip_suffix(".png")).map(str::to_owned).collect()
}

/// Whether nothing is drawn on the picture's rim, as it would be if something were cut off.
fn has_a_clear_rim(path: &std::path::Path) -> bool {
    let mut reader =
        png::Decoder::new(std::io::BufReader::new(std::fs::File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let line = reader.next_frame(&mut pixels).unwrap().line_size;
    let is_white = |pixels: &[u8]| pixels.iter().all(|&channel| channel == u8::MAX);
    !is_white(&pixels)
        && is_white(&pixels[..4 * line])
        && is_white(&pixels[pixels.len() - 4 * line..])
        && pixels.chunks(line).all(|row| is_white(&row[..12]) && is_white(&row[line - 12..]))
}

#[test]
fn charts_follow_the_shape_of_the_experiment_and_fit() {
    let sandbox = Sandbox::new();
    let long = "opening=A1 B2 C3 D4 E5 F6 G7 H8 I9 J10 A10 B9 C8 D7 E6 F5 G4 H3 I2 J1 A5 B5 C5 D5 G5 H5 I5 J5 A6 B6 C6 D6 G6 H6 I6 J6";
    let cases = [
        (
            "compare parity --games 1".to_owned(),
            "distribution finished fired_when fired_where hidden_where hit_rate means",
            "sweep",
        ),
        ("compare ripple:reach=1..8/1 --games 99".into(), "sweep differences win_rates", "heat_map"),
        ("compare ripple:reach=1..8/1,start=1..5/1 --games 9".into(), "sweep heat_map", "learning"),
        ("compare ripple:reach=1..20/1,start=1..10/1,hit_gain=1..10/1 --games 2".into(), "sweep heat_map", "ratings"),
        (
            format!("compare 'ripple:{long}' 'parity:{long}' --board 26x26 --defence edges --defence spread --games 3"),
            "win_rates",
            "sweep",
        ),
        ("match parity random ripple --games 1 --matches 1".into(), "ratings win_rates learning", "distribution"),
        ("match kobayashi@heatmap:decay=0/0.5/1 terminator --games 30 --matches 3".into(), "ratings sweep", "finished"),
    ];
    for (index, (command, wanted, unwanted)) in cases.iter().enumerate() {
        sandbox.run(&format!("{command} --out r{index}"));
        let drawn = charts(&sandbox, &format!("r{index}"));
        assert!(
            wanted.split(' ').all(|name| drawn.contains(&name.into())) && !drawn.contains(&(*unwanted).into()),
            "{command}: {drawn:?}"
        );
        drawn.iter().for_each(|name| {
            assert!(has_a_clear_rim(&sandbox.path(&format!("r{index}/{name}.png"))), "{command}: {name}")
        });
    }
}

#[test]
fn the_users_text_stays_text() {
    let sandbox = Sandbox::with_rogue();
    sandbox.write("x.toml", "title = '../<script>alert(1)</script>'\ngames = 3\n[bots]\nb = './rogue'\n[[attack]]\nstrategy = 'b'\nnote = ['=1+1', '<img src=x>']");
    sandbox.run("run x.toml --out r");
    let page = sandbox.read("r/index.html");
    assert!(!page.contains("<script>alert") && !page.contains("<img src=x") && !page.contains("http"));
    assert_says(&page, &["alert(1)", "class=\"verdict\"", "seatrial run x.toml</pre>", "5,4,3,3,2"]);
    assert_eq!(page.matches("data:image/png;base64,").count(), charts(&sandbox, "r").len());
    assert_eq!(sandbox.csv("r/summary.csv")[0]["attack.note"], "'=1+1");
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
fn a_game_is_the_same_recorded_or_played_again() {
    for (text, game, boards) in [(SOLO, "--game 49", 1), (MATCHES, "--match 2 --game 30", 2)] {
        let sandbox = Sandbox::with("x.toml", text);
        sandbox.write("y.toml", text.replace("record = ", "record = 0 #"));
        sandbox.run("run x.toml --out recorded");
        sandbox.run("run y.toml --out not");
        let shown = sandbox.run(&format!("replay recorded --row 2 {game} --png g.png")).out;
        assert_eq!(shown, sandbox.run(&format!("replay not --row 2 {game}")).out);
        assert!(shown.matches("fires at").count() == boards && has_a_clear_rim(&sandbox.path("g.png")));
        sandbox.fails("replay not --row 99", 2, &["no row 99"]);
        sandbox.fails("replay not --game 0", 2, &["no game 0"]);
    }
}

#[test]
fn best_and_worst_are_the_extremes_of_the_summary() {
    let sandbox = Sandbox::new();
    let line = &sandbox.summary("compare density --games 20k --out r")[0];
    for (flag, column) in [("--best", "min"), ("--worst", "max")] {
        assert_says(&sandbox.run(&format!("replay r {flag}")).out, &[&format!("with {} shots", number(line, column))]);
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
    assert_says(
        &sandbox.run(&format!("match {} --fleet 1 --matches 2 --games 50", players.join(" "))).out,
        &["Results go in a circle"],
    );
}
