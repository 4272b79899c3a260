use std::sync::Arc;

use super::{Census, Survey};
use crate::game::{Berth, Bits, CellIndex, Knowledge, Layout, Narrow, Outcome, Referee, Rules, ShotLog};
use crate::input::Inputs;
use crate::kernel::{Backend, Engine, EngineTask, Plain};
use crate::random::Random;
use crate::strategy::Preparation;
use crate::testing::{random_layout, rules};

/// Every layout, with equal ships told apart.
fn all_layouts(rules: &Rules) -> Vec<Layout> {
    let mut layouts = vec![Vec::new()];
    for &length in rules.fleet() {
        let extended = |berths: &Vec<Berth>| {
            let fits = |berth: &Berth| berths.iter().all(|&other| rules.allow_together(*berth, other));
            rules.berths(length).filter(fits).map(|berth| [berths, &[berth][..]].concat()).collect::<Vec<_>>()
        };
        layouts = layouts.iter().flat_map(extended).collect();
    }
    layouts.into_iter().map(|berths| Layout { berths }).collect()
}

fn last_outcome(referee: &mut Referee, layout: &Layout, shots: &[CellIndex], log: &mut ShotLog) -> Option<Outcome> {
    referee.begin(layout, log);
    shots.iter().map(|&spot| referee.fire(spot, log)).fold(None, |_, outcome| Some(outcome))
}

struct BruteForce<'a>(&'a Rules, &'a [Layout]);

impl EngineTask for BruteForce<'_> {
    type Output = ();

    fn with<E: Engine>(self, engine: E) {
        let Self(rules, layouts) = self;
        let mut census = Census::new(Arc::new(Survey::new(rules).unwrap()));
        let (mut referee, mut log, mut random) = (Referee::new(rules), ShotLog::default(), Random::fixed(1));
        for seed in 0..4 {
            let (truth, mut fitting) = (random_layout(rules, seed), layouts.iter().collect::<Vec<_>>());
            let (mut knowledge, mut shots) = (Knowledge::<E::Bits>::new(rules, true), Vec::new());
            while knowledge.hits.count() < rules.ship_cells() {
                let total = census.take(engine, &knowledge, knowledge.free);
                let mut holding = vec![0; rules.board.size()];
                fitting
                    .iter()
                    .flat_map(|layout| layout.cells())
                    .for_each(|cell| holding[rules.board.index_of(cell).index()] += 1);
                // The census leaves out the ships that are known, and so the ways to swap them.
                let swaps = fitting.len() as u64 / total;
                assert!((1..=6).contains(&swaps) && swaps * total == fitting.len() as u64, "{rules}");
                for spot in knowledge.unshot.iter() {
                    assert_eq!(census.holding(spot) * swaps, holding[spot.index()], "{rules} after {shots:?}");
                }
                let spot = engine.pick(knowledge.free, &mut random).unwrap().cell;
                shots.push(spot);
                let outcome = last_outcome(&mut referee, &truth, &shots, &mut log);
                knowledge.record(spot, outcome.unwrap());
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
    for (board, fleet, touching) in cases {
        let layouts = all_layouts(&rules(board, fleet, touching, "cells"));
        for (sunk, path) in [
            ("cells", Backend::Fastest),
            ("length", Backend::Portable),
            ("flag", Backend::Fastest),
            ("none", Backend::Wide),
        ] {
            let rules = rules(board, fleet, touching, sunk);
            path.run(rules.board, BruteForce(&rules, &layouts));
        }
    }
}

fn first_count(board: &str, fleet: &str, touching: &str) -> (u64, Census) {
    let rules = rules(board, fleet, touching, "cells");
    let (mut census, knowledge) = (Census::new(Arc::new(Survey::new(&rules).unwrap())), Knowledge::new(&rules, true));
    (census.take(Plain::<Narrow>::new(), &knowledge, knowledge.free), census)
}

#[test]
fn counts_are_the_known_ones() {
    // The census tells the two ships of length 3 apart.
    let (total, census) = first_count("10x10", "5,4,3,3,2", "allowed");
    assert_eq!(total, 2 * 15_046_987_768);
    assert_eq!([0, 44].map(|spot| census.holding(CellIndex::new(spot))), [2 * 1_203_741_932, 2 * 3_214_027_020]);
    assert_eq!(first_count("10x10", "5,4,3,3,2", "corners").0, 2 * 2_898_771_376);
    assert_eq!(first_count("10x10", "5,4,3,3,2", "never").0, 2 * 1_925_751_392);
    assert_eq!(first_count("6x6", "5,4,3,3,2", "allowed").0, 2 * 3_343_568);
    let (_, census) = first_count("6x1", "3,2", "allowed");
    assert_eq!([0, 1, 2, 3, 4, 5].map(|spot| census.holding(CellIndex::new(spot))), [4, 6, 5, 5, 6, 4]);
}

#[test]
fn only_rules_too_large_to_count_are_refused() {
    let (entry, mut preparation) = (super::entry(), Preparation::new(Inputs::default()));
    let mut accepts = |board, fleet, touching| {
        preparation.rules = rules(board, fleet, touching, "none");
        entry.prepare(&entry.settings(&Default::default()), &mut preparation).is_ok()
    };
    assert!(["allowed", "corners", "never"].iter().all(|touching| accepts("10x10", "5,4,3,3,2", touching)));
    assert!(accepts("26x26", "26,25", "never") && accepts("26x26", "5,4,3", "allowed"));
    assert!(!accepts("10x10", "4,3,3,2,2,2,1,1,1,1", "never") && !accepts("26x26", "5,4,3,3,2", "allowed"));
}
