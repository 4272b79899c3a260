//! Plays `admiral` through whole matches, to test what it learns and that every backend agrees.

use super::explanations::Explanations;
use crate::agent::DuelResult;
use crate::bot::Roles;
use crate::game::{Berth, Bits, CellIndex, Game, Knowledge, Layout, Narrow, Role, Rules};
use crate::input::Inputs;
use crate::kernel::Backend;
use crate::random::{Purpose, Random, Seed};
use crate::strategy::attack::padded_grid::PaddedGrid;
use crate::strategy::{Catalogue, Preparation, PreparedStrategy, RuntimeOptions};
use crate::testing::{random_layout, rules};

/// Prepares a variant that is written as `name` or `name key=value`.
fn prepare(role: Role, variant: &str, rules: &Rules) -> PreparedStrategy {
    let mut words = variant.split(' ');
    let name = words.next().unwrap();
    let values = words.map(|word| word.split_once('=').unwrap()).map(|(key, value)| (key.into(), value.into()));

    let catalogue = Catalogue::default();
    let entry = catalogue.find(role, name).unwrap();
    let mut preparation = Preparation::new(Inputs::default());
    preparation.rules = rules.clone();
    entry.prepare(&entry.settings(&values.collect()), &mut preparation).unwrap()
}

/// The shots of each game. The attack sinks the whole fleet every time, and both sides learn from it.
fn play_games(rules: &Rules, attack: &str, defence: &str, games: u64, backend: Backend) -> Vec<Vec<CellIndex>> {
    let options = RuntimeOptions { backend, ..RuntimeOptions::default() };
    let attack = prepare(Role::Attack, attack, rules);
    let may_learn = attack.remembers;
    let mut attack = attack.start(rules, Roles::Attack, &options);
    let mut defence = prepare(Role::Defence, defence, rules).start(rules, Roles::Defence, &options);
    let mut layout = Layout::default();
    attack.begin_match(0);

    let mut shots_by_game = Vec::new();
    for number in 0..games {
        let random = |purpose| Seed(1).streams(purpose, 0, 0).game(0, number);
        defence.place(0, &mut random(Purpose::Placing), &mut layout).unwrap();
        let mut game = Game::new(rules, &layout.berths).unwrap();
        attack.fire_ahead(0, &mut game, &random(Purpose::Shooting), usize::MAX);
        assert!(game.is_over(), "{rules}");

        let result = DuelResult { won: true, may_learn, game: &game, incoming: &game.attempt.log };
        attack.end_duel(0, &result);
        defence.end_duel(0, &result);
        shots_by_game.push(game.attempt.log.shots().to_vec());
    }
    shots_by_game
}

/// The mean length of a game under the default rules.
fn mean_shots(attack: &str, defence: &str, games: u64) -> f64 {
    mean_shots_under(&Rules::default(), attack, defence, games)
}

fn mean_shots_under(rules: &Rules, attack: &str, defence: &str, games: u64) -> f64 {
    let shots_by_game = play_games(rules, attack, defence, games, Backend::Fastest);
    let total: usize = shots_by_game.iter().map(Vec::len).sum();
    total as f64 / games as f64
}

#[test]
fn every_backend_fires_the_same_shots() {
    let cases = [
        rules("10x10", "5,4,3,3,2", "allowed", "cells"),
        rules("7x6", "4,2,2,1", "allowed", "flag"),
        rules("12x5", "7,3,3", "corners", "length"),
        rules("8x8", "3,2,2,1,1", "never", "cells"),
        rules("1x9", "3,2", "never", "none"),
        rules("1x1", "1", "allowed", "cells"),
    ];
    for rules in cases {
        for (attack, games) in [("admiral", 40), ("admiral effort=max", 4)] {
            let play = |backend| play_games(&rules, attack, "admiral", games, backend);
            let fastest = play(Backend::Fastest);
            assert!(fastest == play(Backend::Portable), "{attack} under {rules}, portable");
            assert!(fastest == play(Backend::Wide), "{attack} under {rules}, wide");
        }
    }
}

#[test]
fn it_learns_each_kind_of_preference() {
    let cases = [
        ("apart", 42.0),
        ("clustered", 41.0),
        ("heatmap", 26.0),
        ("search-heat", 32.0),
        ("switching", 21.0),
        ("adaptive", 42.0),
    ];
    for (defence, max_shots) in cases {
        let shots = mean_shots("admiral", defence, 500);
        assert!(shots < max_shots, "{shots} shots against {defence}");
    }
}

#[test]
fn learning_seldom_changes_a_game_against_uniform() {
    let play = |attack| play_games(&Rules::default(), attack, "uniform", 1000, Backend::Fastest);
    let with_learning = play("admiral");
    let without_learning = play("admiral learn=false");

    let changed = with_learning.iter().zip(&without_learning).filter(|(one, other)| one != other).count();
    assert!(changed < 150, "{changed} games changed");
}

#[test]
fn its_defence_outlasts_a_fixed_hunt_and_gives_a_learner_little() {
    assert!(mean_shots("density", "admiral", 300) > 54.0);
    assert!(mean_shots("admiral", "admiral", 1000) > 43.0);
}

#[test]
fn without_announced_sinkings_it_is_nearly_as_good_as_exact() {
    // `exact` needs 47.0 shots where ships may touch.
    for (touching, max_shots) in [("allowed", 48.0), ("never", 41.2)] {
        let rules = rules("10x10", "5,4,3,3,2", touching, "none");
        let shots = mean_shots_under(&rules, "admiral learn=false", "uniform", 5_000);
        assert!(shots < max_shots, "{touching}: {shots}");
    }
}

#[test]
fn the_explanations_put_one_ship_on_each_hit_and_include_the_truth() {
    for (touching, sunk) in [("allowed", "flag"), ("allowed", "none"), ("never", "none")] {
        let rules = rules("5x5", "3,2,2", touching, sunk);
        let grid = PaddedGrid::new(&rules);
        let mut explanations = Explanations::new(&rules, &grid).unwrap();
        let mut table = grid.new_table();
        for seed in 0..50 {
            let layout = random_layout(&rules, seed);
            let mut game = Game::new(&rules, &layout.berths).unwrap();
            let mut knowledge = Knowledge::<Narrow>::new(&rules, true);
            let mut random = Random::new(seed);
            explanations.reset();
            while !game.is_over() {
                let cell = knowledge.free.nth(random.below(knowledge.free.count()));
                knowledge.record(cell, game.fire(rules.board.cell(cell)).unwrap());
                let unfound = explanations.chances(&grid, &knowledge, knowledge.free, &mut table).unwrap();

                assert!((unfound.iter().chain(&table).sum::<f32>() - 3.0).abs() < 1e-3);
                for hit in knowledge.hits.iter() {
                    let slots = grid.all_planes().flat_map(|plane| plane.slots_covering(grid.position(hit)));
                    assert!((slots.map(|slot| table[slot]).sum::<f32>() - 1.0).abs() < 1e-3);
                }
                let is_hit = |berth: &&Berth| knowledge.geometry.mask(**berth).intersects(knowledge.hits);
                assert!(
                    layout.berths.iter().filter(is_hit).all(|&berth| table[grid.slot(berth)] > 0.0),
                    "{rules}: {layout}"
                );
            }
        }
    }
}
