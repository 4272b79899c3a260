//! A row whose luck does not average out is named, and is compared with no other.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use seatrial::{Attack, Catalogue, Cell, Experiment, Options, Random, Results, Table, View};

use crate::calibration::on_small_board;
use crate::support::{assert_contains, column, compare, estimates, text_column};

/// Follows up its hits, and otherwise fires at random. In the games that it `knows`, it first fires at
/// `ships` of the ships.
#[derive(Clone)]
struct Peeker {
    /// A cell of each ship in each game, in order.
    ship_cells: Arc<Vec<Vec<Cell>>>,
    ships: usize,
    games: Arc<AtomicU64>,
    knows: fn(u64) -> bool,
    /// In its first games it follows up nothing.
    cold_games: u64,
}

impl Attack for Peeker {
    fn shoot(&mut self, view: &View, random: &mut Random) -> Cell {
        let is_first_shot = view.shots().is_empty();
        let game = self.games.fetch_add(is_first_shot.into(), Ordering::Relaxed) - u64::from(!is_first_shot);
        if view.shots().len() < self.ships && (self.knows)(game) {
            return self.ship_cells[game as usize][view.shots().len()];
        }
        view.beside_hits().next().filter(|_| game >= self.cold_games).unwrap_or_else(|| view.random_unknown(random))
    }
}

const GAMES: u64 = 4_096;

fn play_peeker(knows: fn(u64) -> bool, ships: usize, cold_games: u64, is_race: bool) -> Results {
    let on_one_thread = |experiment: &Experiment| seatrial::run(experiment, &Options::default().threads(1)).unwrap();
    let rehearsal = on_one_thread(&on_small_board(compare(&["parity"])).adjust(false).games(GAMES).record(GAMES));
    let layouts = text_column(&rehearsal.table(Table::Games).unwrap(), "layout");
    let first_cells = |layout: &String| layout.split(' ').map(|berth| berth[..2].parse().unwrap()).collect();
    let ship_cells = layouts.iter().map(first_cells).collect();

    let peeker = Peeker { ship_cells: Arc::new(ship_cells), games: Arc::default(), knows, ships, cold_games };
    let mut catalogue = Catalogue::default();
    catalogue.add_attack("peeker", [], move |_, _| peeker.clone()).unwrap();
    let experiment = Experiment::compare(&["peeker", "hunt-target", "parity"], &catalogue).unwrap();
    on_one_thread(&on_small_board(experiment).record(0).games(GAMES).race(is_race))
}

#[track_caller]
fn assert_peeker_is_suspect(results: &Results) {
    assert_contains(&results.verdict(), &["For peeker (row 1), the luck does not average out", "parity is better"]);
    assert_eq!(results.table(Table::Summary).unwrap()["adjusted_mean"].head(Some(1)).null_count(), 1);
    assert_eq!(column(&results.table(Table::Comparisons).unwrap(), "row"), [2.0]);
}

#[test]
fn an_attack_that_knows_the_layouts_is_suspect() {
    // That moves the plain mean by about ten standard errors.
    assert_peeker_is_suspect(&play_peeker(|game| game % 2 == 0, 1, 0, false));
    assert_contains(&play_peeker(|_| false, 1, 0, false).verdict(), &["the best of 3"]);
}

#[test]
fn the_first_games_of_an_attack_that_starts_cold_count_in_its_adjusted_mean() {
    let summaries =
        [256, 0].map(|cold_games| play_peeker(|_| false, 1, cold_games, false).table(Table::Summary).unwrap());
    let [cold, warm] = summaries.each_ref().map(|summary| estimates(summary, "adjusted_mean", "adjusted_")[0]);
    let plain = estimates(&summaries[0], "mean", "")[0];

    cold.assert_near(plain.value, plain.error());
    assert!(!cold.is_near(warm.value, warm.error()), "{cold:?}");
}

#[test]
fn a_race_goes_on_without_a_suspect_row() {
    let stops = |results: &Results| text_column(&results.table(Table::Summary).unwrap(), "stopped");
    let results = play_peeker(|_| true, 2, 0, true);
    assert_peeker_is_suspect(&results);
    assert_eq!(stops(&results), ["suspect", "behind", "decided"]);

    // One ship gains it too little to show in 256 games. That gain counts as luck, so it does not win by it.
    assert_eq!(stops(&play_peeker(|_| true, 1, 0, true)), ["behind", "behind", "decided"]);
}
