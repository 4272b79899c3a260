use std::collections::BTreeMap;
use std::time::Duration;

use crate::game::{CellIndex, Layout, Referee, Rules, ShotLog};
use crate::input::Inputs;
use crate::kernel::Backend;
use crate::random::{Purpose, Seed};
use crate::strategy::{Catalogue, DuelOutcome, Participant, Preparation, PreparedStrategy, Role, RuntimeOptions};
use crate::testing::rules;

/// A variant written as `name` or `name key=value`.
fn prepared(role: Role, variant: &str, rules: &Rules) -> PreparedStrategy {
    let (catalogue, mut words) = (Catalogue::default(), variant.split(' '));
    let entry = catalogue.find(role, words.next().unwrap()).unwrap();
    let set: BTreeMap<_, _> =
        words.filter_map(|word| word.split_once('=')).map(|(key, value)| (key.into(), value.into())).collect();
    let mut preparation = Preparation::new(Inputs::default());
    preparation.rules = rules.clone();
    entry.prepare(&entry.settings(&set), &mut preparation).unwrap()
}

/// The shots of each game, where both sides learn from whole games.
fn series(rules: &Rules, attack: &str, defence: &str, games: u64, path: Backend) -> Vec<Vec<CellIndex>> {
    let conditions = RuntimeOptions { backend: path, move_timeout: Duration::ZERO, halt: Default::default() };
    let (attack, defence) = (prepared(Role::Attack, attack, rules), prepared(Role::Defence, defence, rules));
    let mut seat = Participant::new(rules, &attack, &defence, &conditions);
    let (mut referee, mut log, mut layout) = (Referee::new(rules), ShotLog::default(), Layout::default());
    let play = |game| {
        let random = |purpose| Seed(1).streams(purpose, 0, 0).game(0, game);
        seat.place(&mut random(Purpose::Placing), &mut layout).unwrap();
        referee.begin(&Layout::checked(layout.berths.clone(), rules).unwrap(), &mut log);
        seat.fire_ahead(&mut referee, &mut log, &random(Purpose::Shooting), usize::MAX);
        assert!(referee.fleet_is_sunk(&log), "{rules}");
        seat.end_duel(&DuelOutcome { won: true, referee: &referee, own_shots: &log, incoming_shots: &log });
        log.shots().to_vec()
    };
    (0..games).map(play).collect()
}

fn mean_shots(rules: &Rules, attack: &str, defence: &str, games: u64) -> f64 {
    series(rules, attack, defence, games, Backend::Fastest).iter().map(Vec::len).sum::<usize>() as f64 / games as f64
}

#[test]
fn every_engine_fires_the_same_shots() {
    let cases = [
        ("10x10", "5,4,3,3,2", "allowed", "cells"),
        ("7x6", "4,2,2,1", "allowed", "flag"),
        ("12x5", "7,3,3", "corners", "length"),
        ("1x9", "3,2", "never", "none"),
        ("1x1", "1", "allowed", "cells"),
    ];
    for (board, fleet, touching, sunk) in cases {
        let rules = rules(board, fleet, touching, sunk);
        for (attack, games) in [("admiral", 40), ("admiral effort=max", 4)] {
            let [fastest, portable, wide] = [Backend::Fastest, Backend::Portable, Backend::Wide]
                .map(|path| series(&rules, attack, "admiral", games, path));
            assert!(fastest == portable && fastest == wide, "{attack} under {rules}");
        }
    }
}

#[test]
fn it_learns_each_kind_of_habit() {
    for (defence, most) in
        [("apart", 42.0), ("clustered", 41.0), ("heatmap", 26.0), ("search-heat", 32.0), ("switching", 21.0)]
    {
        let shots = mean_shots(&Rules::default(), "admiral", defence, 500);
        assert!(shots < most, "{shots} shots against {defence}");
    }
}

#[test]
fn it_seldom_sees_a_habit_where_there_is_none() {
    let [learning, plain] = ["admiral", "admiral learn=false"]
        .map(|attack| series(&Rules::default(), attack, "uniform", 1000, Backend::Fastest));
    let changed = learning.iter().zip(&plain).filter(|(one, other)| one != other).count();
    assert!(changed < 150, "{changed} games changed");
}

#[test]
fn its_defence_outlasts_a_fixed_hunt_and_gives_a_learner_little() {
    assert!(mean_shots(&Rules::default(), "density", "admiral", 300) > 54.0);
    assert!(mean_shots(&Rules::default(), "admiral", "admiral", 1000) > 43.0);
}
