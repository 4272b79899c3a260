//! Strategies written in Rust, through the public interface alone.

use seatrial::{
    Attack, Berth, Catalogue, Cell, CellState, Defence, ErrorKind, Experiment, Options, Parameter, Random, Results,
    Rules, Table, View,
};

use crate::support::{Sandbox, column, compare, play};

#[derive(Clone)]
struct Anywhere;

impl Attack for Anywhere {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        view.random_unknown(random)
    }
}

/// Fires first where it hit in the last game.
#[derive(Clone, Default)]
struct Grudge(Vec<Cell>);

impl Attack for Grudge {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        self.0.pop().unwrap_or_else(|| view.beside_hits().next().unwrap_or_else(|| view.random_unknown(random)))
    }

    fn game_over(&mut self, view: &View, _won: bool) {
        self.0 = view.shots().iter().copied().filter(|&cell| view.state(cell) != CellState::Miss).collect();
    }
}

/// Takes the first berths that fit, but piles its ships up with some chance.
#[derive(Clone)]
struct Stacked(f64);

impl Defence for Stacked {
    fn place(&mut self, rules: &Rules, random: &mut Random, layout: &mut Vec<Berth>) {
        let is_careless = random.chance(self.0);
        for &length in rules.fleet() {
            let fits = |&berth: &Berth| is_careless || layout.iter().all(|&other| rules.allow_together(berth, other));
            layout.push(rules.berths(length).find(fits).unwrap());
        }
    }
}

fn catalogue() -> Catalogue {
    let mut catalogue = Catalogue::default();
    catalogue.add_attack("anywhere", [], |_, _| Anywhere).unwrap();
    catalogue.add_attack("grudge", [], |_, _| Grudge::default()).unwrap();
    catalogue
        .add_defence("stacked", [Parameter::number("care", 1.0, 0.0..=1.0)], |settings, _| {
            Stacked(1.0 - settings.number("care"))
        })
        .unwrap();
    catalogue
}

#[test]
fn shot_by_shot_play_gives_the_same_games_as_the_built_in_road() {
    let by_cell = |experiment: Experiment| play(&experiment).table(Table::ByCell).unwrap();
    assert_eq!(
        by_cell(Experiment::compare(&["anywhere"], &catalogue()).unwrap().games(500)),
        by_cell(compare(&["random"]).games(500))
    );
    let [own, built_in] = ["anywhere@heatmap", "random@heatmap"].map(|player| {
        by_cell(
            Experiment::tournament(&[player, "bisector:line_gain=0,hit_gain=0@heatmap"], &catalogue())
                .unwrap()
                .matches(4)
                .games(50),
        )
    });
    assert_eq!(own, built_in);
}

#[test]
fn memory_lasts_for_one_match() {
    let experiment =
        Experiment::tournament(&["grudge", "terminator@stacked"], &catalogue()).unwrap().matches(100).games(8);
    let wins = column(&play(&experiment).table(Table::ByGame).unwrap(), "win_rate");
    assert!(wins[0] < 0.8 && wins[7] > 0.95, "{wins:?}");
}

#[test]
fn an_illegal_layout_forfeits() {
    let against =
        |defence| Experiment::compare(&["parity"], &catalogue()).unwrap().defence(defence).unwrap().games(100);
    assert!(play(&against("stacked:care=0.9")).table(Table::Forfeits).unwrap().height() > 0);
    assert_eq!(seatrial::run(&against("stacked:care=0"), &Options::default()).unwrap_err().kind(), ErrorKind::Failure);
}

#[test]
fn results_open_again_from_their_folder() {
    let sandbox = Sandbox::new();
    let results =
        seatrial::run(&compare(&["parity", "ripple"]).games(99).record(9), &Options::default().out(sandbox.path("r")))
            .unwrap();
    let opened = Results::open(sandbox.path("r")).unwrap();
    assert_eq!((opened.verdict(), opened.table(Table::Games).unwrap().height()), (results.verdict(), 18));
    assert!(opened.table(Table::Shots).unwrap().equals_missing(&sandbox.parquet("r/shots.parquet")));
    assert_eq!(opened.table(Table::Ratings).unwrap_err().kind(), ErrorKind::Input);
}
