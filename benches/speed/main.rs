//! The figures of docs/performance.md: `cargo bench`, or `cargo bench -- solo threads` for some.
//!
//! Each is a ratio within one run, of whole commands with their reports, and each checks its answer.

mod bots;
mod games;
mod measure;
mod scale;
mod strength;

use measure::Bench;

type Section = (&'static str, fn(&Bench));

const SECTIONS: [Section; 8] = [
    ("solo", games::against_the_yardstick),
    ("boards", games::boards),
    ("matches", games::matches),
    ("threads", games::threads),
    ("bots", bots::pipes),
    ("scale", scale::all),
    ("tune", strength::tune_against_a_grid),
    ("champions", strength::champions),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` starts benchmarks too, but without this flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let wanted: Vec<&String> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let names = SECTIONS.map(|section| section.0);
    assert!(wanted.iter().all(|name| names.contains(&name.as_str())), "the sections are {names:?}");
    let bench = Bench::new();
    for (name, section) in
        SECTIONS.iter().filter(|section| wanted.is_empty() || wanted.iter().any(|name| *name == section.0))
    {
        println!("\n## {name}");
        section(&bench);
    }
}
