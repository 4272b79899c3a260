//! Over all the layouts of a small board, the luck sums to 0 whatever the weights are.

use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::{IntoParallelIterator, ParallelIterator};

use super::features::QUADS;
use super::meter::Surprise;
use super::*;
use crate::experiment::PreparedRow;
use crate::game::{Berth, CellIndex, Layout, Rule, Rules, Side};
use crate::kernel::Backend;
use crate::random::Random;
use crate::simulate::Simulator;
use crate::strategy::RuntimeOptions;
use crate::testing::{all_layouts, boxed_rules, random_layout, rules};
use crate::{Catalogue, Experiment};

/// Chances are `f32`, so a sum that is 0 in theory may be off by this share of its terms.
const PRECISION: f64 = 1e-6;

/// One layout, and what an attack did to it.
struct Case {
    berths: Vec<Berth>,
    /// The layout's chance, up to a factor that all cases share.
    chance: f64,
    shots: Vec<CellIndex>,
}

fn row(attack: &str, defence: &str, rules: &Rules) -> PreparedRow {
    let mut experiment = Experiment::compare(&[attack], &Catalogue::default()).unwrap().defence(defence).unwrap();
    for rule in Rule::ALL {
        experiment = experiment.rule(rule.name(), &rules.value(rule)).unwrap();
    }
    experiment.plan().unwrap().rows.remove(0)
}

fn meter(rules: &Rules, odds: Odds) -> Meter {
    Meter::new(rules, odds, Backend::Fastest)
}

/// The attack of `row` draws the same random numbers against each layout, so it is deterministic.
fn play_all(row: &PreparedRow, backend: Backend, layouts: Vec<Layout>) -> Vec<Case> {
    let options = RuntimeOptions { backend, ..RuntimeOptions::default() };
    let play = |layout: Layout| {
        let row = row.against_layouts(std::slice::from_ref(&layout));
        let (game, _) = Simulator::new(&row, &options, None).replay(0).unwrap();
        Case { berths: layout.berths, chance: 1.0, shots: game.attempt(Side::Player).log.shots().into() }
    };
    layouts.into_iter().map(play).collect()
}

/// A weight from −1 to 1 that changes with every bit of the features, the classes and `extra`.
fn arbitrary_weight(surprise: &Surprise, extra: impl Hash) -> f64 {
    let mut hasher = DefaultHasher::new();
    extra.hash(&mut hasher);
    assert!(surprise.features.iter().all(|feature| feature.is_finite()));
    (surprise.classes.quads(), surprise.features.map(f32::to_bits)).hash(&mut hasher);
    2.0 * Random::new(hasher.finish()).fraction() - 1.0
}

/// The size of the mean luck, as a share of the mean size of its terms.
fn bias(cases: &[Case], meter: &mut Meter, weight: impl Fn(&Case, usize, &Surprise) -> f64) -> f64 {
    let mut sum = 0.0;
    let mut size = 0.0;
    for case in cases {
        meter.for_each_surprise(&case.berths, &case.shots, |ship, surprise| {
            let term = case.chance * weight(case, ship, &surprise) * f64::from(surprise.value);
            sum += term;
            size += term.abs();
        });
    }
    assert!(size > 0.0, "no shot was a surprise");
    sum.abs() / size
}

fn fair_bias(cases: &[Case], meter: &mut Meter) -> f64 {
    bias(cases, meter, |_, ship, surprise| arbitrary_weight(surprise, ship))
}

#[test]
fn the_luck_sums_to_0_under_every_rule_and_on_every_engine() {
    // These have equal lengths and ships of one cell. The last board is too long for a narrow bitboard.
    let boards = [("4x4", "3,2,1"), ("5x3", "2,2,1"), ("4x3", "2,1,1"), ("1x9", "3,2"), ("13x2", "4,2")];
    let attacks = ["density", "terminator", "hunt-target", "ripple", "admiral", "random", "deathflame"];
    let backends = [Backend::Fastest, Backend::Portable, Backend::Wide];

    let mut all_rules = Vec::new();
    for (board, fleet) in boards {
        for touching in ["allowed", "corners", "never"] {
            all_rules.extend(["cells", "length", "flag", "none"].map(|sunk| rules(board, fleet, touching, sunk)));
        }
    }
    all_rules.extend(boxed_rules("5x3", "2,2,1"));
    (0..all_rules.len()).into_par_iter().for_each(|index| {
        let rules = &all_rules[index];
        let attack = attacks[index % attacks.len()];
        let row = row(attack, "uniform", rules);
        let cases = play_all(&row, backends[index % backends.len()], all_layouts(rules));

        let bias = fair_bias(&cases, &mut meter(rules, row.odds().unwrap()));
        assert!(bias < PRECISION, "{attack} under {rules}: {bias}");
    });
}

#[test]
fn the_luck_sums_to_0_against_apart_but_not_with_the_odds_of_uniform() {
    let rules = rules("4x4", "3,2,1", "allowed", "cells");
    let row = row("density", "apart", &rules);
    let cases = play_all(&row, Backend::Fastest, all_layouts(&rules.with_gaps()));

    assert!(fair_bias(&cases, &mut meter(&rules, row.odds().unwrap())) < PRECISION);
    assert!(fair_bias(&cases, &mut meter(&rules, Odds::uniform(rules.touching))) > 1e3 * PRECISION);
}

#[test]
fn the_luck_sums_to_0_when_berths_have_weights() {
    for touching in ["allowed", "never"] {
        let rules = rules("5x3", "2,2,1", touching, "length");
        // Some berths never occur, and the two equal ships have different chances.
        let chance = |ship: usize, berth: usize| ((7 * berth + 3 * ship) % 5) as f64;
        let cumulative = |(ship, &length): (usize, &u8)| {
            let berths = 0..rules.berths(length).count();
            berths.map(|last| (0..=last).map(|berth| chance(ship, berth)).sum()).collect()
        };
        let cumulative_chances: Vec<Vec<f64>> = rules.fleet().iter().enumerate().map(cumulative).collect();

        let mut cases = play_all(&row("density", "uniform", &rules), Backend::Fastest, all_layouts(&rules));
        for case in &mut cases {
            for (ship, &berth) in case.berths.iter().enumerate() {
                case.chance *= chance(ship, rules.berths(berth.length()).position(|other| other == berth).unwrap());
            }
        }
        cases.retain(|case| case.chance > 0.0);
        let bias = fair_bias(&cases, &mut meter(&rules, Odds::weighted(&rules, &cumulative_chances)));
        assert!(bias < PRECISION, "{touching}: {bias}");
    }
}

/// The mean is 0 even given where the other ships lie, so a large fleet needs only the berths of one ship at a time.
#[test]
fn the_luck_of_each_ship_of_a_large_fleet_sums_to_0() {
    for touching in ["allowed", "corners"] {
        let rules = rules("11x9", "4,3,3,2,2,2,2,2,2,1", touching, "cells");
        let row = row("terminator", "uniform", &rules);
        let others = random_layout(&rules, 1).berths;

        for (moved, &length) in rules.fleet().iter().enumerate() {
            let with_berth = |berth| [&others[..moved], &[berth], &others[moved + 1..]].concat();
            let layouts = rules.berths(length).filter_map(|berth| Layout::checked(with_berth(berth), &rules).ok());
            let cases = play_all(&row, Backend::Fastest, layouts.collect());

            let bias = bias(&cases, &mut meter(&rules, row.odds().unwrap()), |_, ship, surprise| {
                if ship == moved { arbitrary_weight(surprise, ship) } else { 0.0 }
            });
            assert!(bias < PRECISION, "ship {moved} with touching {touching}: {bias}");
        }
    }
}

#[test]
fn a_weight_may_see_the_other_ships_but_not_its_own() {
    let rules = rules("4x4", "3,2,1", "allowed", "cells");
    let cases = play_all(&row("density", "uniform", &rules), Backend::Fastest, all_layouts(&rules));
    let mut meter = meter(&rules, Odds::uniform(rules.touching));

    let mut bias_if_it_sees = |offset: usize| {
        bias(&cases, &mut meter, |case, ship, surprise| arbitrary_weight(surprise, case.berths[(ship + offset) % 3]))
    };
    assert!(bias_if_it_sees(1) < PRECISION);
    assert!(bias_if_it_sees(0) > 1e3 * PRECISION);
}

#[test]
fn the_rounded_luck_has_a_mean_within_one_unit_of_0() {
    let rules = rules("5x3", "2,2,1", "corners", "flag");
    let cases = play_all(&row("terminator", "uniform", &rules), Backend::Fastest, all_layouts(&rules));
    let mut random = Random::new(1);
    let coefficients = (0..QUADS).map(|_| std::array::from_fn(|_| random.fraction() as f32)).collect();
    let fit = Fit { first_game: 0, gain: None, coefficients };

    let mut meter = meter(&rules, Odds::uniform(rules.touching));
    meter.set_fit(&fit);
    let lucks: Vec<i64> = cases.iter().map(|case| meter.luck(&case.berths, &case.shots).unwrap().0.into()).collect();
    assert!(lucks.iter().any(|luck| luck.abs() > Luck::SCALE));
    assert!(lucks.iter().sum::<i64>().abs() < cases.len() as i64);
}

#[test]
fn the_luck_is_the_sum_of_the_terms_times_their_coefficients() {
    // This fleet has two groups, and more states of damage than the cache holds.
    let rules = rules("11x9", "4,3,3,2,2,2,2,2,2,1", "corners", "cells");
    let layouts = (0..40).map(|seed| random_layout(&rules, seed)).collect();
    let cases = play_all(&row("ripple", "uniform", &rules), Backend::Fastest, layouts);
    let mut random = Random::new(1);
    let coefficients = (0..QUADS).map(|_| std::array::from_fn(|_| random.fraction() as f32)).collect();
    let fit = Fit { first_game: 0, gain: None, coefficients };

    let mut used = meter(&rules, Odds::uniform(rules.touching));
    used.set_fit(&fit);
    for Case { berths, shots, .. } in &cases {
        let terms = used.terms(berths, shots);
        assert_eq!(terms, Meter::new(&rules, Odds::uniform(rules.touching), Backend::Portable).terms(berths, shots));
        let products =
            terms.as_flattened().iter().zip(fit.coefficients.as_flattened()).map(|(term, factor)| term * factor);
        assert!((f64::from(products.sum::<f32>()) - used.luck(berths, shots).unwrap().shots()).abs() < 1e-3);
    }
}
