//! Grid and layout files in the forms that other programs write.

use crate::support::{Sandbox, assert_contains, text_column};

fn with_files() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/files", "f");
    sandbox
}

#[test]
fn a_layout_reads_the_same_however_a_program_printed_it() {
    let sandbox = with_files();
    let rows = sandbox.read("f/layout-py-assign.txt").replace("sea = ", "");
    sandbox.write("f/c.txt", format!("int sea[10][10] = {};", rows.replace('[', "{").replace(']', "}")));
    sandbox.write("f/numpy.txt", format!("array({},\n      dtype=int8)", rows.replace("-1,0,0", "-1,\n0,0")));
    sandbox.write("f/twice.json", format!("{{\"layouts\": [{rows}, {rows}]}}"));
    sandbox.write("f/tuples.txt", rows.replace('[', "(").replace(']', ")"));

    let mean = |file| {
        sandbox.summary(&format!("compare terminator --games 99 --defence fixed:file=f/{file}"))[0]["mean"].clone()
    };
    for file in ["layout-one-line.txt", "layout-py-assign.txt", "c.txt", "numpy.txt", "twice.json", "tuples.txt"] {
        assert_eq!(mean(file), mean("layout-clean.txt"), "{file}");
    }
}

#[test]
fn positions_in_numbers_are_refused() {
    for file in ["layout-tuples.txt", "layout-rc.csv"] {
        let command = format!("compare terminator --defence fixed:file=f/{file}");
        with_files().fails(&command, 2, &["a row or a column, from 0 or from 1", "A1h5"]);
    }
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    let sandbox = with_files();
    let remarks = sandbox.read("f/remarks-column.csv");
    sandbox.write("f/no-remarks.csv", remarks.replace(",checked", "").replace(",Remarks", ""));

    let row = |file| {
        let command = format!("compare parity --games 200 --defence weighted:file=f/{file}");
        sandbox.summary(&command)[0]["mean"].clone()
    };
    assert_eq!(row("json-indent.txt"), row("clean.txt"));
    assert_eq!(row("remarks-column.csv"), row("no-remarks.csv"));
}

#[test]
fn a_grid_that_could_be_misread_is_refused() {
    let sandbox = with_files();
    sandbox.write("f/peak.txt", sandbox.read("f/clean.txt").replacen("10", "900", 1));
    for (file, cause) in [
        ("dot-thousands.csv", "decimals or thousands"),
        ("labelled-9x9.csv", "9 labelled columns"),
        ("empty-column.csv", "column J has no values"),
        ("peak.txt", "asks A1 to hold a ship in 4"),
    ] {
        let outcome = sandbox.try_run(&format!("compare parity --defence weighted:file=f/{file}"));
        assert_eq!(outcome.code, Some(2), "{file}");
        assert_contains(&outcome.stderr, &[cause]);
    }
}

#[test]
fn listed_layouts_are_played_in_turn() {
    let layouts = ["A1h2", "B2v2", "C3h2"];
    let sandbox = Sandbox::with("set.txt", &layouts.join("\n"));
    let command = "compare parity --defence fixed:file=set.txt,order=listed --board 4x4 --fleet 2";

    assert!(!sandbox.run(&format!("{command} --games 300 --threads 3 --out r")).stderr.contains("warning"));
    assert_eq!(text_column(&sandbox.parquet("r/games.parquet"), "layout"), layouts.repeat(100));
    assert_contains(&sandbox.run("replay r --game 5 --again").stdout, &["listed: B2v2"]);
    assert_contains(&sandbox.run(&format!("{command} --games 4")).stderr, &["a multiple of 3"]);
}
