use proptest::prelude::*;

use super::{Impossible, Judge, JudgedShot};
use crate::game::{Cell, CellIndex, Layout, Referee, Rules, ShotLog};
use crate::strategy::{Accuracy, Effort};
use crate::testing::{all_layouts, rules, seeded};

/// The log of firing at `cells`, up to the end of the game.
fn fire(rules: &Rules, layout: &Layout, cells: impl IntoIterator<Item = CellIndex>) -> (Referee, ShotLog) {
    let mut log = ShotLog::default();
    let mut referee = Referee::new(rules);
    referee.begin(layout, &mut log);
    for cell in cells {
        if !referee.fleet_is_sunk(&log) {
            referee.fire(cell, &mut log);
        }
    }
    (referee, log)
}

fn last_shot(rules: &Rules, layout: &str, shots: &str) -> JudgedShot {
    let layout = Layout::parse(layout, rules).unwrap();
    let cells = shots.split(' ').map(|name| rules.board.index_of(name.parse::<Cell>().unwrap()));
    Judge::new(rules).game(&layout, &fire(rules, &layout, cells).1, Effort::Quick).pop().unwrap()
}

#[test]
fn each_kind_of_impossible_shot_is_told_apart() {
    let apart = rules("5x5", "3,2", "never", "cells");
    let kind = |shots| last_shot(&apart, "C3h3 A5h2", shots).impossible;

    assert_eq!(kind("B1 A2 A1"), Some(Impossible::NoRoom));
    assert_eq!(kind("A5 B5 C4"), Some(Impossible::BesideWreck));
    assert_eq!(kind("A5 B5 D3 A1"), Some(Impossible::RuledOut));
    assert_eq!(kind("A5 B5 A1"), None);
}

#[test]
fn a_wounded_ship_is_left_only_if_the_shooter_knows_of_it() {
    let shot = |sunk, shots| last_shot(&rules("6x6", "3,2", "allowed", sunk), "A1h3 E6h2", shots);

    assert!(shot("cells", "A1 F3").leaves_wounded_ship);
    assert!(shot("flag", "E6 F6 A1 F3").leaves_wounded_ship);
    assert!(!shot("cells", "A1 A3").leaves_wounded_ship);
    assert!(!shot("none", "A1 F3").leaves_wounded_ship);

    assert!(shot("cells", "A1 A2 F3").passes_certain_hit());
    assert!(!shot("cells", "A1 A2 B1").passes_certain_hit());
}

fn any_rules(board: &'static str, fleet: &'static str) -> impl Strategy<Value = Rules> {
    let choices = (
        prop::sample::select(&["allowed", "corners", "never"][..]),
        prop::sample::select(&["none", "flag", "length", "cells"][..]),
    );
    choices.prop_map(move |(touching, sunk)| rules(board, fleet, touching, sunk))
}

fn shuffled_cells(count: usize) -> impl Strategy<Value = Vec<CellIndex>> {
    Just((0..count).map(CellIndex::new).collect::<Vec<_>>()).prop_shuffle()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn exact_chances_are_shares_of_the_layouts_that_would_have_answered_alike(
        rules in any_rules("4x4", "3,2,2"),
        cells in shuffled_cells(16),
        choice in any::<prop::sample::Index>(),
    ) {
        let mut fitting = all_layouts(&rules);
        let target = choice.get(&fitting).clone();
        let answers = |layout: &Layout, shots: usize| {
            let (referee, log) = fire(&rules, layout, cells[..shots].iter().copied());
            referee.outcomes(&log).collect::<Vec<_>>()
        };

        let log = fire(&rules, &target, cells.iter().copied()).1;
        for (index, shot) in Judge::new(&rules).game(&target, &log, Effort::Thorough).iter().enumerate() {
            let seen = answers(&target, index);
            fitting.retain(|layout| answers(layout, index) == seen);
            let cell = rules.board.cell(shot.cell);
            let covering = fitting.iter().filter(|layout| layout.cells().any(|own| own == cell)).count();
            prop_assert_eq!(shot.chance(), covering as f64 / fitting.len() as f64);
        }
    }

    #[test]
    fn an_estimate_is_never_wrongly_certain(
        rules in any_rules("10x10", "4,3,3,2,2,2,1,1"),
        cells in shuffled_cells(100),
    ) {
        let target = Layout::parse("A1h4 J1v3 A3v3 F1v2 D5h2 I9h2 A10h1 G6h1", &rules).unwrap();
        let log = fire(&rules, &target, cells).1;
        let mut ship_cells: Vec<CellIndex> = target.cells().map(|cell| rules.board.index_of(cell)).collect();

        let shots = Judge::new(&rules).game(&target, &log, Effort::Quick);
        prop_assert_ne!(shots[0].chances.accuracy, Accuracy::Exact);
        for shot in shots {
            for (cell, &chance) in shot.chances.by_cell.iter().enumerate() {
                let holds_ship = ship_cells.contains(&CellIndex::new(cell));
                let is_sound = if holds_ship { chance > 0.0 && chance <= 1.0 } else { (0.0..1.0).contains(&chance) };
                prop_assert!(is_sound, "cell {} has {}", cell, chance);
            }
            ship_cells.retain(|&cell| cell != shot.cell);
        }
    }
}

#[test]
fn quick_chances_are_close_to_the_exact_ones() {
    let rules = Rules::default();
    let target = Layout::parse("C3h5 A7v4 H6v3 D9h3 J1v2", &rules).unwrap();
    let cells = "E5 F6 D3 D4 E3 F3".split(' ').map(|name| rules.board.index_of(name.parse::<Cell>().unwrap()));
    let log = fire(&rules, &target, cells).1;

    let mut judge = Judge::new(&rules);
    for (quick, exact) in
        judge.game(&target, &log, Effort::Quick).iter().zip(judge.game(&target, &log, Effort::Thorough))
    {
        assert_eq!([exact.chances.accuracy, quick.chances.accuracy], [Accuracy::Exact, Accuracy::Estimated]);
        for (estimate, chance) in quick.chances.by_cell.iter().zip(&exact.chances.by_cell) {
            assert!((estimate - chance).abs() < 0.03, "{estimate} is far from {chance}");
        }
    }
}
