//! Measures the figures of docs/performance.md. `cargo bench` runs every section, and
//! `cargo bench -- solo threads` runs the named ones.
//!
//! The benchmarks time whole commands, reports included. Most figures are ratios within one run, which
//! depend less on the machine than times do. The results of the games are checked as well.

mod bots;
mod cliffs;
mod contest;
mod explain;
mod games;
mod harness;
mod luck;
mod race;
mod scale;
mod strength;

use harness::Bench;

struct Section {
    name: &'static str,
    run: fn(&Bench),
}

const SECTIONS: [Section; 20] = [
    Section { name: "luck", run: luck::gains_and_times },
    Section { name: "few", run: luck::from_few_games },
    Section { name: "race", run: race::against_measuring_every_row },
    Section { name: "explain", run: explain::seconds_for_recorded_games },
    Section { name: "solo", run: games::against_the_yardstick },
    Section { name: "admiral", run: games::admiral_against_the_yardstick },
    Section { name: "vectors", run: games::against_portable_code },
    Section { name: "boards", run: games::board_sizes },
    Section { name: "fleets", run: games::tight_fleets },
    Section { name: "matches", run: games::matches_against_solo_games },
    Section { name: "cliffs", run: cliffs::against_neighbours },
    Section { name: "release", run: cliffs::against_the_release },
    Section { name: "threads", run: games::two_threads_against_one },
    Section { name: "bots", run: bots::against_a_bare_loop },
    Section { name: "slots", run: bots::with_slots },
    Section { name: "starts", run: bots::starts_in_a_search },
    Section { name: "contest", run: contest::starts_and_sandbox },
    Section { name: "scale", run: scale::large_runs },
    Section { name: "tune", run: strength::tune_against_a_grid },
    Section { name: "champions", run: strength::strongest_attacks },
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` also starts benchmarks, but without this flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }

    let wanted: Vec<&str> = arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    let names = SECTIONS.map(|section| section.name);
    for name in &wanted {
        assert!(names.contains(name), "there is no section `{name}`; the sections are {names:?}");
    }

    let bench = Bench::new();
    for section in SECTIONS {
        if wanted.is_empty() || wanted.contains(&section.name) {
            println!("\n## {}", section.name);
            (section.run)(&bench);
        }
    }
}
