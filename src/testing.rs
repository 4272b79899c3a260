//! Helpers that the unit tests share.

use itertools::{Itertools, iproduct};
use proptest::test_runner::{Config, RngSeed};

use crate::game::{Berth, Layout, Rule, Rules};
use crate::random::Random;

/// The configuration of a property test that tries the same `cases` on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Rules from their four values, written as on the command line.
pub(crate) fn rules(board: &str, fleet: &str, touching: &str, sunk: &str) -> Rules {
    let mut rules = Rules::default();
    for (rule, value) in Rule::ALL.into_iter().zip([board, fleet, touching, sunk]) {
        rules.set(rule, value).unwrap();
    }
    rules
}

/// `rules` with more of them, such as `hits=named salvo=3`.
pub(crate) fn amended(rules: &Rules, words: &str) -> Rules {
    let mut rules = rules.clone();
    for (key, value) in words.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        rules.set(key.parse().unwrap(), value).unwrap();
    }
    rules
}

/// Named hits, a salvo of 3, and both, each under every touching rule and every sunk rule that it can have.
pub(crate) fn boxed_rules(board: &str, fleet: &str) -> Vec<Rules> {
    let additions = ["hits=named", "salvo=3", "hits=named salvo=3"];
    let combinations = iproduct!(additions, ["allowed", "corners", "never"], ["none", "flag", "length", "cells"]);
    combinations.map(|(words, touching, sunk)| amended(&rules(board, fleet, touching, sunk), words)).unique().collect()
}

/// A uniformly random layout, by rejection sampling. It is slow, but shares no code with the defences.
pub(crate) fn random_layout(rules: &Rules, seed: u64) -> Layout {
    let mut random = Random::new(seed);
    let berths_by_ship: Vec<Vec<Berth>> = rules.fleet().iter().map(|&length| rules.berths(length).collect()).collect();
    loop {
        let berths = berths_by_ship.iter().map(|berths| berths[random.below(berths.len())]).collect();
        if let Ok(layout) = Layout::checked(berths, rules) {
            return layout;
        }
    }
}

/// Every legal layout, by brute force. Ships of equal length count as distinct.
pub(crate) fn all_layouts(rules: &Rules) -> Vec<Layout> {
    extensions(rules, &[], rules.fleet())
}

/// Every legal way to add ships of `lengths` to those `placed`.
pub(crate) fn extensions(rules: &Rules, placed: &[Berth], lengths: &[u8]) -> Vec<Layout> {
    let Some((&length, later)) = lengths.split_first() else { return vec![Layout { berths: placed.to_vec() }] };
    let fitting = rules.berths(length).filter(|&berth| placed.iter().all(|&other| rules.allow_together(berth, other)));
    fitting.flat_map(|berth| extensions(rules, &[placed, &[berth]].concat(), later)).collect()
}
