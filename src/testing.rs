//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

use crate::game::{Layout, Rule, Rules};
use crate::random::Random;

/// Property tests that try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn rules(board: &str, fleet: &str, touching: &str, sunk: &str) -> Rules {
    let mut rules = Rules::default();
    for (rule, value) in Rule::ALL.into_iter().zip([board, fleet, touching, sunk]) {
        rules.set(rule, value).unwrap();
    }
    rules
}

/// A uniform layout, drawn the slow and obvious way.
pub(crate) fn random_layout(rules: &Rules, seed: u64) -> Layout {
    let mut random = Random::fixed(seed);
    let berths: Vec<Vec<_>> = rules.fleet().iter().map(|&length| rules.berths(length).collect()).collect();
    loop {
        if let Ok(layout) = Layout::checked(berths.iter().map(|all| all[random.below(all.len())]).collect(), rules) {
            return layout;
        }
    }
}
