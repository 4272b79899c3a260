//! `run`, `compare`, `match`, `list` and `completions`, tested through the command line.

use serde_json::Value;

use crate::support::{Lines, Sandbox, assert_contains, column, number, parse_csv};

/// A solo experiment with 16 rows: two sets of rules, four attacks and two defences.
pub const SOLO: &str = "\
games = 3000
record = 50
[rules]
sunk = ['cells', 'flag']
[[attack]]
strategy = 'kobayashi'
primary_bias = { from = 0.8, to = 1.0, step = 0.1 }
[[attack]]
strategy = 'density'
[[defence]]
strategy = ['uniform', 'edges']";

/// A round robin of three players, two of which learn.
pub const MATCHES: &str = "\
matches = 9
games = 41
record = 100
players = ['kobayashi', 'terminator@search-heat', 'deathflame']";

#[test]
fn tables_do_not_depend_on_the_threads_or_the_backend() {
    for text in [SOLO, MATCHES] {
        let sandbox = Sandbox::with("x.toml", text);
        sandbox.run("run x.toml --threads 1 --out one");

        for (threads, backend) in [(2, "portable"), (3, "simd256"), (7, "wide")] {
            let mut command = sandbox.command(&format!("run x.toml --threads {threads} --out {backend}"));
            let output = command.env("SEATRIAL_PATH", backend).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            sandbox.assert_same_tables("one", backend);
        }

        sandbox.run("run x.toml --seed 2 --out other");
        assert_ne!(sandbox.read("one/summary.csv"), sandbox.read("other/summary.csv"));
    }
}

/// The test above would compare a backend with itself if the variable were ignored.
#[test]
fn an_unknown_backend_is_refused() {
    let outcome = Sandbox::new().shell("SEATRIAL_PATH=unknown seatrial compare random --games 1");

    assert_eq!(outcome.code, Some(2));
    assert_contains(&outcome.stderr, &["SEATRIAL_PATH", "portable", "wide"]);
}

#[test]
fn a_range_has_exact_values_and_its_labels_work_on_the_command_line() {
    let sandbox = Sandbox::with("x.toml", SOLO);
    let printed = sandbox.run("run x.toml --format csv").stdout;
    assert_eq!(printed, sandbox.read("reports/x/summary.csv"));

    // Each attack has two lines, one per defence. The fourth attack has no such parameter.
    let summary = sandbox.csv("reports/x/summary.csv");
    let biases: Vec<&str> = summary[..8].iter().step_by(2).map(|line| line["attack.primary_bias"].as_str()).collect();
    assert_eq!(biases, ["0.8", "0.9", "1.0", ""]);

    // A row gives the same result when it is played alone.
    let line = &summary[13];
    let alone = sandbox.summary(&format!(
        "compare {} --defence {} --sunk {} --games 3k",
        line["attack"], line["defence"], line["rules.sunk"]
    ));
    assert_eq!(line["attack"], "kobayashi:primary_bias=1");
    assert_eq!(alone[0]["mean"], line["mean"]);

    let json: Value = serde_json::from_str(&sandbox.run("report reports/x --format json").stdout).unwrap();
    assert_eq!(json[13]["mean"].as_f64(), Some(number(line, "mean")));
    assert_eq!(json[13]["row"].as_u64(), Some(14));
}

#[test]
fn json_has_every_cell_of_the_csv_even_for_one_row() {
    let sandbox = Sandbox::new();
    let command = "match terminator density --games 11 --matches 2";
    let json: Value = serde_json::from_str(&sandbox.run(&format!("{command} --format json")).stdout).unwrap();

    for (column, cell) in &sandbox.summary(command)[0] {
        assert_eq!(json[0][column].to_string().trim_matches('"'), cell);
    }
}

/// The sum over `lines` of the product of `columns`.
fn sum_of_products(lines: &Lines, columns: &[&str]) -> f64 {
    lines.iter().map(|line| columns.iter().map(|column| number(line, column)).product::<f64>()).sum()
}

#[test]
fn the_tables_agree_with_each_other() {
    const GAMES: f64 = 2000.0;
    const SHIPS: f64 = 5.0;
    const SHIP_CELLS: f64 = 17.0;

    let sandbox = Sandbox::with("x.toml", "games = 2000\nrecord = 'all'\nattack = 'terminator'");
    sandbox.run("run x.toml --out r");
    let total_shots = (number(&sandbox.csv("r/summary.csv")[0], "mean") * GAMES).round();

    let distribution = sandbox.csv("r/distribution.csv");
    assert_eq!(sum_of_products(&distribution, &["shots", "games"]), total_shots);

    // Rates have eight decimal places, so counts that are derived from them are rounded.
    let by_shot = sandbox.csv("r/by_shot.csv");
    let hunting_shots = sum_of_products(&by_shot, &["games", "hunting_share"]).round();
    assert_eq!(sum_of_products(&by_shot, &["games"]), total_shots);
    assert_eq!(sum_of_products(&by_shot, &["games", "hit_rate"]).round(), SHIP_CELLS * GAMES);

    let by_cell = sandbox.csv("r/by_cell.csv");
    assert_eq!((sum_of_products(&by_cell, &["shot_rate"]) * GAMES).round(), total_shots);
    assert_eq!((sum_of_products(&by_cell, &["occupied_rate"]) * GAMES).round(), SHIP_CELLS * GAMES);

    let games = sandbox.parquet("r/games.parquet");
    assert_eq!(column(&games, "shots").iter().sum::<f64>(), total_shots);

    let shots = sandbox.parquet("r/shots.parquet");
    let sinking_shots = shots.height() - shots.column("sunk_length").unwrap().null_count();
    assert_eq!(shots.height() as f64, total_shots);
    assert_eq!(column(&shots, "hunting").iter().sum::<f64>(), hunting_shots);
    assert_eq!(sinking_shots as f64, SHIPS * GAMES);
}

#[test]
fn tables_have_the_documented_columns() {
    let sandbox = Sandbox::with("solo.toml", SOLO);
    sandbox.write("match.toml", MATCHES);
    sandbox.run("run solo.toml --games 10 --out s");
    sandbox.run("run match.toml --out m");

    let csv_headers = [
        (
            "s/summary.csv",
            "row,attack,defence,attack.primary_bias,rules.sunk,games,mean,sd,ci_low,ci_high,min,p50,p95,max,forfeits,\
             mean_completed,adjusted_mean,adjusted_ci_low,adjusted_ci_high,equivalent_games,stopped,illegal",
        ),
        (
            "s/comparisons.csv",
            "varies,group,row,other_row,a,b,difference,ci_low,ci_high,p_adjusted,win_rate,win_ci_low,win_ci_high,\
             adjusted_difference,adjusted_ci_low,adjusted_ci_high,adjusted_p",
        ),
        ("s/effects.csv", "strategy,term,share,spread,best"),
        ("m/field.csv", "label,win_rate,ci_low,ci_high,behind_best,behind_ci_low,behind_ci_high,row"),
        ("s/timings.csv", "row,side,label,ms_per_game,slowest_ms"),
        ("s/distribution.csv", "row,shots,games"),
        ("s/by_cell.csv", "row,cell,shot_rate,mean_shot_number,occupied_rate"),
        ("s/forfeits.csv", "row,match,game,side,reason,detail,replay"),
        (
            "m/summary.csv",
            "row,player,opponent,matches,games,win_rate,ci_low,ci_high,matches_won,matches_lost,forfeits,\
             opponent_forfeits,stopped,illegal,opponent_illegal",
        ),
        ("m/by_shot.csv", "row,side,shot,games,hit_rate,hunting_share,mean_sunk"),
        ("m/by_game.csv", "row,game,win_rate,ci_low,ci_high"),
        ("m/ships.csv", "row,side,length,found_at,sunk_at,found_last,found_rate,sunk_rate,recorded_only"),
        ("m/ratings.csv", "player,elo,ci_low,ci_high,row"),
    ];
    for (file, header) in csv_headers {
        assert_eq!(sandbox.read(file).lines().next(), Some(header), "{file}");
    }

    let parquet_headers = [
        ("m/shots.parquet", "row,match,game,side,shot,cell,result,hunting,sunk_length,ship,phase,volley"),
        ("m/games.parquet", "row,match,game,side,layout,shots,won,own_layout,forfeited,luck,moved_first"),
    ];
    for (file, header) in parquet_headers {
        let frame = sandbox.parquet(file);
        let names: Vec<&str> = frame.get_column_names().into_iter().map(|name| name.as_str()).collect();
        assert_eq!(names.join(","), header, "{file}");
    }

    // Three rows record 100 games each, and a game has a line for each side.
    assert_eq!(sandbox.parquet("m/games.parquet").height(), 3 * 100 * 2);
}

#[test]
fn settings_without_effect_cause_warnings_and_identical_rows_are_played_once() {
    let outcome =
        Sandbox::new().run("compare kobayashi:pattern=26+24,mix=0.1/0.2 ripple:start=1/1.0 --games 9 --format csv");

    assert_contains(&outcome.stderr, &["`mix` has no effect", "2 of the 4 rows would play identically"]);
    assert_eq!(outcome.stdout.lines().count(), 3, "a header and two rows");
}

#[test]
fn a_single_match_between_learners_has_no_interval() {
    let outcome = Sandbox::new().run("match kobayashi terminator --matches 1 --games 9 --format csv");
    assert_contains(&outcome.stderr, &["a single match gets no interval", "--matches"]);

    let line = &parse_csv(&outcome.stdout)[0];
    assert_eq!(line["ci_low"], "");
    assert_eq!(line["ci_high"], "");
}

#[test]
fn crowded_tiny_and_huge_boards_can_be_played() {
    // A game takes at least one shot per ship cell, and at most one per board cell.
    let cases = [
        ("--fleet 4,3,3,2,2,2,1,1,1,1 --touching never", 20.0..=100.0),
        ("--board 26x26 --fleet 26,25,3,1", 55.0..=676.0),
        ("--board 1x1 --fleet 1", 1.0..=1.0),
        ("--board 3x3 --fleet 3,3,3", 9.0..=9.0),
    ];
    let sandbox = Sandbox::new();

    for (rules, possible_shots) in cases {
        let summary = sandbox.summary(&format!("compare density kobayashi {rules} --games 200 --out r"));
        assert_eq!(summary.len(), 2, "{rules}");

        for line in &summary {
            assert_eq!(line["games"], "200", "{rules}");
            assert_eq!(line["forfeits"], "0", "{rules}");
            assert!(possible_shots.contains(&number(line, "min")), "{rules}: {line:?}");
            assert!(possible_shots.contains(&number(line, "max")), "{rules}: {line:?}");
        }
    }
}

#[test]
fn a_defence_that_cannot_follow_its_preferences_says_so() {
    let outcome = Sandbox::new().run("match random@heatmap parity --board 3x3 --fleet 3,3,3 --games 9");
    assert_contains(&outcome.stderr, &["gave up its preferences"]);
}

/// A 10x10 grid with Windows line endings: 1 in the top five rows, and `half` below.
fn weight_grid(separator: &str, half: &str) -> String {
    let top_row = ["1"; 10].join(separator) + "\r\n";
    let bottom_row = [half; 10].join(separator) + "\r\n";
    top_row.repeat(5) + &bottom_row.repeat(5)
}

#[test]
fn encoding_spelling_and_locale_do_not_change_an_experiment() {
    let sandbox = Sandbox::new();

    let clean = "games = 500\n[[attack]]\nstrategy = 'ripple'\nreach = 2\n\
        [[defence]]\nstrategy = 'weighted'\nfile = 'a.csv'";
    sandbox.write("clean.toml", clean);
    sandbox.write("a.csv", weight_grid(",", "0.5"));

    // The same experiment in UTF-16, and the same grid as a European spreadsheet saves it.
    let messy = "\u{feff}Games = 5e2 \r\n[[Attack]]\r\n Strategy = ' Ripple '\r\nREACH = 2.0\r\n\
        [[defense]]\r\nstrategy = 'weighted'\r\nfile = 'a.csv'";
    let utf16: Vec<u8> = messy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.write("saved/messy.toml", utf16);
    sandbox.write("saved/a.csv", format!("\u{feff}My weights\r\n{}", weight_grid(";", "0,5")));

    assert_eq!(sandbox.summary("run saved/messy.toml"), sandbox.summary("run clean.toml"));
}

#[test]
fn list_shows_strategies_and_parameters() {
    let sandbox = Sandbox::new();
    assert_contains(&sandbox.run("list").stdout, &["kobayashi", "search-heat", "start=3†", "our reconstruction"]);
    assert_contains(&sandbox.run("list Kobayashi").stdout, &["primary_bias", "0.9", "0 to 1", "Fabio Rocca"]);
    assert_contains(&sandbox.run("list admiral").stdout, &["admiral (attack)", "admiral (defence)"]);

    let parameters = sandbox.summary("list ripple");
    let start = parameters.iter().find(|line| line["parameter"] == "start").unwrap();
    assert_eq!(start["default"], "3");
    assert_eq!(start["reconstructed"], "true");
}

#[test]
fn list_defines_its_terms() {
    let sandbox = Sandbox::new();
    for command in ["list", "list all", "list terminator", "list --help"] {
        assert_contains(
            &sandbox.run(command).stdout,
            &["A berth is", "sinker finishes a ship after a hit;", "home defence is the one"],
        );
    }
}

#[test]
fn completions_include_the_flags() {
    assert_contains(&Sandbox::new().run("completions bash").stdout, &["--until-sure"]);
}

#[test]
fn blocks_of_rules_are_not_crossed() {
    let blocks = "[[rules]]\nboard = '6x6'\nfleet = [3, 2]\n[[rules]]\nsunk = ['none', 'cells']";
    let sandbox = Sandbox::with("x.toml", &format!("games = 20\nattack = 'density'\n{blocks}"));

    let summary = sandbox.summary("run x.toml");
    let rules: Vec<_> =
        summary.iter().map(|row| ["rules.board", "rules.fleet", "rules.sunk"].map(|key| &row[key])).collect();
    assert_eq!(rules, [["6x6", "3,2", "cells"], ["10x10", "5,4,3,3,2", "none"], ["10x10", "5,4,3,3,2", "cells"]]);
}

#[test]
fn a_defence_that_needs_earlier_games_is_refused_in_solo_games() {
    let text = "defence = 'switching'\n[[attack]]\nstrategy = 'ripple'\nreach = { from = 1, to = 9 }";
    let sandbox = Sandbox::with("x.toml", text);
    for defence in ["heatmap", "heatmap:warmup=0", "search-heat", "switching", "adaptive"] {
        let command = format!("seatrial match terminator@{} ", defence.split(':').next().unwrap());
        sandbox.fails(&format!("compare terminator --defence {defence}"), 2, &["a solo game has none", &command]);
    }
    sandbox.fails("tune x.toml", 2, &["switching depends on earlier games"]);
    sandbox.fails("exploit terminator --defence heatmap", 2, &["heatmap depends on earlier games"]);
}

#[cfg(target_os = "linux")]
#[test]
fn polars_starts_no_threads_of_its_own() {
    use std::io::Read;

    // The summary is more than a pipe holds, so the program waits there, with its report written.
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("compare random:salt=1..2000/1 --games 1 --threads 1 --format csv --out r");
    let mut child = command.env("POLARS_MAX_THREADS", "8").spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();

    let threads = std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    assert!(child.wait_with_output().unwrap().status.success());
    // The main thread, one worker, and the one that times a second Ctrl-C.
    assert!(threads <= 3, "{threads} threads");
}
