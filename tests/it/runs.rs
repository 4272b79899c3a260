//! `run`, `compare`, `match` and their helpers, as a user meets them.

use crate::support::{Sandbox, assert_says, column, number, project};

pub const SOLO: &str = "games = 3000\nrecord = 50\n[rules]\nsunk = ['cells', 'flag']\n[[attack]]\nstrategy = 'kobayashi'\n\
    primary_bias = { from = 0.8, to = 1.0, step = 0.1 }\n[[attack]]\nstrategy = 'density'\n[[defence]]\nstrategy = ['uniform', 'edges']";
pub const MATCHES: &str =
    "matches = 9\ngames = 41\nrecord = 100\nplayers = ['kobayashi', 'terminator@search-heat', 'deathflame']";

#[test]
fn tables_do_not_depend_on_threads_or_on_the_vector_unit() {
    for text in [SOLO, MATCHES] {
        let sandbox = Sandbox::with("x.toml", text);
        sandbox.run("run x.toml --threads 1 --out one");
        for (threads, path) in [(2, "portable"), (7, "wide")] {
            let status = sandbox
                .command(&format!("run x.toml --threads {threads} --out {path}"))
                .env("SEATRIAL_PATH", path)
                .output()
                .unwrap()
                .status;
            assert!(status.success());
            sandbox.assert_same_tables("one", path);
        }
        sandbox.run("run x.toml --seed 2 --out other");
        assert_ne!(sandbox.read("one/summary.csv"), sandbox.read("other/summary.csv"));
    }
}

#[test]
fn a_range_is_exact_and_its_labels_can_be_pasted() {
    let sandbox = Sandbox::with("x.toml", SOLO);
    let printed = sandbox.run("run x.toml --format csv").out;
    assert_eq!(printed, sandbox.read("reports/x/summary.csv"));
    let summary = sandbox.csv("reports/x/summary.csv");
    let biases: Vec<&str> =
        summary.iter().take(8).step_by(2).map(|line| line["attack.primary_bias"].as_str()).collect();
    assert_eq!(biases, ["0.8", "0.9", "1", ""]);
    // Alone, and so with no other row beside it.
    let line = &summary[13];
    let alone = sandbox.summary(&format!(
        "compare {} --defence {} --sunk {} --games 3k",
        line["attack"], line["defence"], line["rules.sunk"]
    ));
    assert_eq!((&line["attack"][..], &alone[0]["mean"]), ("kobayashi:primary_bias=1", &line["mean"]));
    let json: serde_json::Value = serde_json::from_str(&sandbox.run("report reports/x --format json").out).unwrap();
    assert_eq!((json[13]["mean"].as_f64(), json[13]["row"].as_u64()), (Some(number(line, "mean")), Some(14)));
}

#[test]
fn json_has_every_cell_of_the_csv_even_for_one_row() {
    let (sandbox, command) = (Sandbox::new(), "match terminator density --games 11 --matches 2");
    let json: serde_json::Value = serde_json::from_str(&sandbox.run(&format!("{command} --format json")).out).unwrap();
    for (column, cell) in &sandbox.summary(command)[0] {
        assert_eq!(json[0][column].to_string().trim_matches('"'), cell);
    }
}

#[test]
fn the_tables_agree_with_each_other() {
    let sandbox = Sandbox::with("x.toml", "games = 2000\nrecord = 'all'\nattack = 'terminator'");
    sandbox.run("run x.toml --out r");
    let shots = number(&sandbox.csv("r/summary.csv")[0], "mean") * 2000.0;
    let total = |table: &str, factors: &[&str]| {
        sandbox
            .csv(&format!("r/{table}.csv"))
            .iter()
            .map(|line| factors.iter().map(|name| number(line, name)).product::<f64>())
            .sum::<f64>()
            .round()
    };
    assert_eq!(total("distribution", &["shots", "games"]), shots.round());
    assert_eq!(total("by_shot", &["games"]), shots.round());
    assert_eq!(total("by_shot", &["games", "hit_rate"]), 17.0 * 2000.0);
    assert_eq!(total("by_cell", &["shot_rate"]), (shots / 2000.0).round());
    assert_eq!(total("by_cell", &["occupied_rate"]), 17.0);
    let recorded = sandbox.parquet("r/shots.parquet");
    assert_eq!(
        (recorded.height() as f64, column(&sandbox.parquet("r/games.parquet"), "shots").iter().sum()),
        (shots.round(), shots.round())
    );
    assert_eq!(column(&recorded, "hunting").iter().sum::<f64>(), total("by_shot", &["games", "hunting_share"]));
    assert_eq!(recorded.height() - recorded.column("sunk_length").unwrap().null_count(), 5 * 2000);
}

#[test]
fn columns_are_as_promised() {
    let sandbox = Sandbox::with("solo.toml", SOLO);
    sandbox.write("match.toml", MATCHES);
    sandbox.run("run solo.toml --games 10 --out s");
    sandbox.run("run match.toml --out m");
    for (file, header) in [
        (
            "s/summary",
            "row,attack,defence,attack.primary_bias,rules.sunk,games,mean,sd,ci_low,ci_high,min,p50,p95,max,forfeits,mean_completed",
        ),
        (
            "s/comparisons",
            "varies,group,row,other_row,a,b,difference,ci_low,ci_high,p_adjusted,win_rate,win_ci_low,win_ci_high",
        ),
        ("s/distribution", "row,shots,games"),
        ("s/by_cell", "row,cell,shot_rate,mean_shot_number,occupied_rate"),
        ("s/forfeits", "row,match,game,side,reason,detail,replay"),
        (
            "m/summary",
            "row,player,opponent,matches,games,win_rate,ci_low,ci_high,matches_won,matches_lost,forfeits,opponent_forfeits",
        ),
        ("m/by_shot", "row,side,shot,games,hit_rate,hunting_share,mean_sunk"),
        ("m/by_game", "row,game,win_rate,ci_low,ci_high"),
        ("m/ratings", "player,elo,ci_low,ci_high,row"),
    ] {
        assert_eq!(sandbox.read(&format!("{file}.csv")).lines().next(), Some(header));
    }
    let names =
        |file| sandbox.parquet(file).get_column_names().iter().map(|name| name.as_str()).collect::<Vec<_>>().join(",");
    assert_eq!(names("m/shots.parquet"), "row,match,game,side,shot,cell,result,hunting,sunk_length");
    assert_eq!(names("m/games.parquet"), "row,match,game,side,layout,shots,won,own_layout,forfeited");
    assert_eq!(sandbox.parquet("m/games.parquet").height(), 3 * 100 * 2);
}

#[test]
fn what_has_no_effect_is_warned_of_and_played_once() {
    let sandbox = Sandbox::new();
    let outcome = sandbox
        .run("compare kobayashi:pattern=26+24,mix=0.1/0.2 ripple:start=1/1.0 --defence heatmap --games 9 --format csv");
    assert_says(
        &outcome.err,
        &["`mix` has no effect", "2 of the 4 rows would play identically", "heatmap depends on earlier games"],
    );
    assert_eq!(outcome.out.lines().count(), 3);
    let single = sandbox.run("match kobayashi terminator --matches 1 --games 9 --format csv");
    assert_says(&single.err, &["one match gets no interval", "--matches"]);
    assert_says(&single.out, &[",,,"]);
}

#[test]
fn tight_and_huge_boards_work() {
    let sandbox = Sandbox::new();
    for rules in [
        "--fleet 4,3,3,2,2,2,1,1,1,1 --touching never",
        "--board 26x26 --fleet 26,25,3,1",
        "--board 1x1 --fleet 1",
        "--board 3x3 --fleet 3,3,3",
    ] {
        assert_eq!(
            sandbox.summary(&format!("compare density kobayashi {rules} --games 200 --out r"))[1]["games"],
            "200"
        );
    }
    assert_says(
        &sandbox.run("match random@heatmap parity --board 3x3 --fleet 3,3,3 --games 9").err,
        &["gave up its preferences"],
    );
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let grid = |separator: &str, half: &str| {
        (0..10).map(|row| [if row < 5 { "1" } else { half }; 10].join(separator) + "\r\n").collect::<String>()
    };
    let sandbox = Sandbox::with(
        "clean.toml",
        "games = 500\n[[attack]]\nstrategy = 'ripple'\nreach = 2\n[[defence]]\nstrategy = 'weighted'\nfile = 'a.csv'",
    );
    sandbox.write("a.csv", grid(",", "0.5"));
    let messy = "\u{feff}Games = 5e2 \r\n[[Attack]]\r\n Strategy = ' Ripple '\r\nREACH = 2.0\r\n[[defense]]\r\nstrategy = 'weighted'\r\nfile = 'a.csv'";
    sandbox.write("saved/messy.toml", messy.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    sandbox.write("saved/a.csv", format!("\u{feff}My weights\r\n{}", grid(";", "0,5")));
    assert_eq!(sandbox.summary("run saved/messy.toml"), sandbox.summary("run clean.toml"));
}

#[test]
fn every_bundled_experiment_can_be_written_and_run() {
    let sandbox = Sandbox::new();
    let files =
        project("experiments").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    for file in files.filter(|file| file.ends_with(".toml")) {
        let advice = sandbox.run(&format!("init {file}")).out;
        assert_eq!(sandbox.read(&file), std::fs::read_to_string(project("experiments").join(&file)).unwrap());
        let outcome = sandbox.run(&if advice.contains("seatrial tune") {
            format!("tune {file} --budget 20k --out t")
        } else {
            format!("run {file} --dry-run")
        });
        assert!(!outcome.err.contains("warning"), "{file}: {}", outcome.err);
    }
    assert!(!sandbox.path("reports").exists());
    sandbox.run("init");
    sandbox.fails("init", 2, &["experiment.toml is there already"]);
    assert_says(
        &sandbox.run("run experiment.toml --dry-run").out,
        &["7 rows of 100,000 games each; 700,000 games", "on disk"],
    );
    assert_says(&sandbox.run("run checkerboard.toml --games 50k").out, &["pattern=26+24 is better than 30+20"]);
}

#[test]
fn list_and_completions() {
    let sandbox = Sandbox::new();
    assert_says(&sandbox.run("list").out, &["kobayashi", "search-heat", "start=3†", "our reconstruction"]);
    assert_says(&sandbox.run("list Kobayashi").out, &["primary_bias", "0.9", "0 to 1", "Fabio Rocca"]);
    assert_says(&sandbox.run("completions bash").out, &["--until-sure"]);
}
