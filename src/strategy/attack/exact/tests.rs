//! Checks the counts against brute force and against known totals.

use super::{CountTables, LayoutCounter};
use crate::game::{Bits, CellIndex, Knowledge, Layout, Narrow, Outcome, Referee, Rules, ShotLog};
use crate::input::Inputs;
use crate::kernel::{Backend, Engine, EngineTask};
use crate::random::Random;
use crate::strategy::Preparation;
use crate::testing::{all_layouts, random_layout, rules};

fn new_counter(rules: &Rules) -> LayoutCounter {
    LayoutCounter::new(CountTables::of(rules).unwrap())
}

/// Fires `shots` at `layout`, and returns the outcome of the last.
fn last_outcome(referee: &mut Referee, layout: &Layout, shots: &[CellIndex], log: &mut ShotLog) -> Outcome {
    let (&last, earlier) = shots.split_last().unwrap();
    referee.begin(layout, log);
    for &cell in earlier {
        referee.fire(cell, log);
    }
    referee.fire(last, log)
}

/// Plays games of random shots, and before each shot compares the counts with a list of the layouts that fit.
struct CompareCounts<'a> {
    rules: &'a Rules,
    layouts: &'a [Layout],
}

impl EngineTask for CompareCounts<'_> {
    type Output = ();

    fn with<E: Engine>(self, engine: E) {
        let Self { rules, layouts } = self;
        let mut counter = new_counter(rules);
        let mut referee = Referee::new(rules);
        let mut log = ShotLog::default();
        let mut random = Random::new(1);

        for seed in 0..4 {
            let true_layout = random_layout(rules, seed);
            let mut fitting: Vec<&Layout> = layouts.iter().collect();
            let mut knowledge = Knowledge::<E::Bits>::new(rules, true);
            let mut shots = Vec::new();

            while knowledge.hits.count() < rules.ship_cells() {
                let mut expected = vec![0; rules.board.size()];
                for cell in fitting.iter().flat_map(|layout| layout.cells()) {
                    expected[rules.board.index_of(cell).index()] += 1;
                }

                // The counter leaves out the sunk ships that it knows, and so the ways to swap them.
                let total = counter.count(E::BACKEND, &knowledge, knowledge.free);
                let swaps = fitting.len() as u64 / total;
                assert!((1..=6).contains(&swaps), "{rules}");
                assert_eq!(swaps * total, fitting.len() as u64, "{rules}");
                for cell in knowledge.unshot.iter() {
                    let counted = counter.layouts_covering(cell) * swaps;
                    assert_eq!(counted, expected[cell.index()], "{rules} after {shots:?}");
                }

                let cell = engine.pick(knowledge.free, &mut random).unwrap().cell;
                shots.push(cell);
                let outcome = last_outcome(&mut referee, &true_layout, &shots, &mut log);
                knowledge.record(cell, outcome);
                fitting.retain(|layout| last_outcome(&mut referee, layout, &shots, &mut log) == outcome);
            }
        }
    }
}

#[test]
fn counts_agree_with_brute_force() {
    let cases = [
        ("4x4", "3,2,2", "allowed"),
        ("4x3", "3,2,2,1,1", "allowed"),
        ("5x3", "4,3,2,1", "allowed"),
        ("3x4", "2,2,2", "allowed"),
        ("5x4", "3,2,2,1", "corners"),
        ("5x5", "4,3,2,1", "never"),
        ("1x9", "3,2,1", "corners"),
        ("20x6", "14,3", "never"),
        ("1x1", "1", "allowed"),
    ];
    let sunk_rules = [
        ("cells", Backend::Fastest),
        ("length", Backend::Portable),
        ("flag", Backend::Fastest),
        ("none", Backend::Wide),
    ];
    for (board, fleet, touching) in cases {
        let layouts = all_layouts(&rules(board, fleet, touching, "cells"));
        for (sunk, backend) in sunk_rules {
            let rules = rules(board, fleet, touching, sunk);
            backend.run(rules.board, CompareCounts { rules: &rules, layouts: &layouts });
        }
    }
}

/// The number of layouts before the first shot: in all, and with a ship on each cell.
fn opening_counts(board: &str, fleet: &str, touching: &str) -> (u64, Vec<u64>) {
    let rules = rules(board, fleet, touching, "cells");
    let knowledge = Knowledge::<Narrow>::new(&rules, true);
    let mut counter = new_counter(&rules);
    let total = counter.count(Backend::Portable, &knowledge, knowledge.free);
    let by_cell = knowledge.free.iter().map(|cell| counter.layouts_covering(cell)).collect();
    (total, by_cell)
}

#[test]
fn counts_are_the_known_ones() {
    // The factor 2 is there because the two ships of length 3 count as distinct.
    let (total, by_cell) = opening_counts("10x10", "5,4,3,3,2", "allowed");
    assert_eq!(total, 2 * 15_046_987_768);
    assert_eq!(by_cell[0], 2 * 1_203_741_932);
    assert_eq!(by_cell[44], 2 * 3_214_027_020);

    assert_eq!(opening_counts("10x10", "5,4,3,3,2", "corners").0, 2 * 2_898_771_376);
    assert_eq!(opening_counts("10x10", "5,4,3,3,2", "never").0, 2 * 1_925_751_392);
    assert_eq!(opening_counts("6x6", "5,4,3,3,2", "allowed").0, 2 * 3_343_568);
    assert_eq!(opening_counts("6x1", "3,2", "allowed").1, [4, 6, 5, 5, 6, 4]);
}

#[test]
fn only_rules_too_large_to_count_are_refused() {
    let entry = super::entry();
    let mut preparation = Preparation::new(Inputs::default());
    let mut accepts = |board, fleet, touching| {
        preparation.rules = rules(board, fleet, touching, "none");
        entry.prepare(&entry.settings(&Default::default()), &mut preparation).is_ok()
    };

    for touching in ["allowed", "corners", "never"] {
        assert!(accepts("10x10", "5,4,3,3,2", touching), "{touching}");
    }
    assert!(accepts("26x26", "26,25", "never"));
    assert!(accepts("26x26", "5,4,3", "allowed"));
    assert!(!accepts("10x10", "4,3,3,2,2,2,1,1,1,1", "never"));
    assert!(!accepts("26x26", "5,4,3,3,2", "allowed"));
}
