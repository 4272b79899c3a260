//! What each exporter makes of a small solo run, tournament and search.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test --release --lib snapshot` rewrites the snapshots.

use super::{Contest, Length, Reader, TextStyle, Verdict, csv, json, summary_table};
use crate::results::{Analysis, Table};
use crate::{Catalogue, Experiment, Options};

/// The output of every exporter that writes text.
fn exported(analysis: Analysis) -> String {
    let as_text = |frame| String::from_utf8(csv(frame).unwrap()).unwrap();
    let table = summary_table(analysis, Length::WHOLE);
    let mut parts = vec![
        table.render(TextStyle::Plain),
        table.render(TextStyle::Markdown),
        Verdict::of(analysis, Reader::Organiser).text() + "\n",
        format!("{}\n", json(analysis.summary())[0]),
        as_text(analysis.summary()),
    ];

    for Contest { standings, cross_table, .. } in Contest::all(analysis, Length::WHOLE) {
        parts.push(standings.render(TextStyle::Plain));
        parts.extend(cross_table.map(|table| table.text_table().render(TextStyle::Plain)));
    }
    if let Analysis::Run(run) = analysis {
        for &table in Table::ALL.iter().filter(|&&table| table != Table::Summary && run.has_table(table)) {
            let first_lines = csv(&run.table(table).unwrap().head(Some(3))).unwrap();
            parts.push(format!("{}:\n{}", table.file_name(), String::from_utf8(first_lines).unwrap()));
        }
    }
    parts.join("\n")
}

#[test]
fn solo_run() {
    let attacks = ["kobayashi:pattern=26+24/30+20,primary_bias=0/0.5"];
    let experiment = Experiment::compare(&attacks, &Catalogue::default()).unwrap().games(2_000).record(1);
    let results = crate::run(&experiment, &Options::default()).unwrap();
    insta::assert_snapshot!(exported(results.analysis()));
}

#[test]
fn tournament() {
    let players = ["density", "terminator", "parity"];
    let experiment = Experiment::tournament(&players, &Catalogue::default()).unwrap().matches(10).games(21).record(1);
    let results = crate::run(&experiment, &Options::default()).unwrap();
    insta::assert_snapshot!(exported(results.analysis()));
}

#[test]
fn search() {
    let text = "[[attack]]\nstrategy = 'ripple'\nhit_gain = { from = 0, to = 10 }";
    let experiment = Experiment::from_toml(text, &Catalogue::default()).unwrap();
    let findings = crate::tune(&experiment, 20_000, &Options::default()).unwrap();
    insta::assert_snapshot!(exported(findings.analysis()));
}
