use proptest::prelude::*;
use rand::seq::SliceRandom;

use super::{Impossible, Judge, JudgedShot};
use crate::game::{Cell, CellIndex, Game, Layout, Rules, ShotLog};
use crate::random::Random;
use crate::strategy::{Accuracy, Effort};
use crate::testing::{all_layouts, amended, boxed_rules, random_layout, rules, seeded};

/// The log of firing at `cells`, up to the end of the game.
fn fire(rules: &Rules, layout: &Layout, cells: impl IntoIterator<Item = CellIndex>) -> (Game, ShotLog) {
    let mut game = Game::new(rules, &layout.berths).unwrap();
    for cell in cells {
        if !game.is_over() {
            game.fire(rules.board.cell(cell)).unwrap();
        }
    }
    let log = (*game.attempt.log).clone();
    (game, log)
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

#[test]
fn a_shot_is_judged_with_the_rest_of_its_volley_and_without_their_results() {
    let rules = amended(&rules("6x6", "3,2", "allowed", "cells"), "salvo=2");
    let shot = |shots| last_shot(&rules, "A1h3 E6h2", shots);

    // The hit at A1 is not yet known.
    assert!(!shot("A1 F3").leaves_wounded_ship);
    assert_eq!(shot("A1 F3").chance(), shot("F4 F3").chance());

    assert!(shot("A1 A2 F2 F3").leaves_wounded_ship && shot("A1 A2 F2 F3").passes_certain_hit());
    for shots in ["A1 A2 B1 F3", "A1 A2 F3 B1"] {
        let layout = Layout::parse("A1h3 E6h2", &rules).unwrap();
        let cells = shots.split(' ').map(|name| rules.board.index_of(name.parse::<Cell>().unwrap()));
        let judged = Judge::new(&rules).game(&layout, &fire(&rules, &layout, cells).1, Effort::Quick);
        assert!(judged.iter().all(|shot| !shot.leaves_wounded_ship && !shot.passes_certain_hit()), "{shots}");
    }
}

#[test]
fn a_shot_that_only_fills_the_last_volley_is_no_mistake() {
    let rules = amended(&rules("6x1", "2", "allowed", "cells"), "salvo=2");
    let shot = last_shot(&rules, "A1h2", "A1 D1 B1 F1");
    assert_eq!((shot.chance(), shot.mistake(), shot.is_bad()), (0.0, None, false));
}

#[test]
fn under_the_boxed_rules_the_odds_are_shares_of_the_layouts_that_answered_the_earlier_volleys_alike() {
    for (seed, rules) in (0..).zip(boxed_rules("4x4", "3,2,2")) {
        let mut cells: Vec<CellIndex> = (0..16).map(CellIndex::new).collect();
        cells.shuffle(&mut Random::new(seed));
        let target = random_layout(&rules, seed);
        let judged = Judge::new(&rules).game(&target, &fire(&rules, &target, cells.clone()).1, Effort::Thorough);

        let start = |layout: &Layout| Game::new(&rules, &layout.berths).unwrap();
        let (mut game, mut fitting) = (start(&target), Vec::from_iter(all_layouts(&rules).iter().map(start)));
        for shot in judged {
            for (cell, &chance) in rules.board.cells().zip(&shot.chances.by_cell) {
                let is_open = game.view().is_unshot(cell) || game.view().pending().contains(&cell);
                let covers = |other: &&Game| is_open && other.attempt.target.cells().any(|own| own == cell);
                assert_eq!(chance, fitting.iter().filter(covers).count() as f64 / fitting.len() as f64, "{rules}");
            }

            let cell = rules.board.cell(shot.cell);
            game.fire(cell).unwrap();
            fitting.retain_mut(|other| other.fire(cell).is_ok() && other.results().eq(game.results()));
            assert!(fitting.iter().all(|other| other.view().to_string() == game.view().to_string()), "{rules}");
        }
    }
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
            let (game, log) = fire(&rules, layout, cells[..shots].iter().copied());
            game.referee().outcomes(&log, 0..log.len()).collect::<Vec<_>>()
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
        hits in prop::sample::select(&["hits=plain", "hits=named"][..]),
    ) {
        let rules = amended(&rules, hits);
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
