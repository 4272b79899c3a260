//! What a binding needs of the library. The Python package's own tests go further.

use std::error::Error;

use itertools::Itertools;
use seatrial::{Berth, Catalogue, Cell, Dealer, EmbeddedBot, Experiment, Options, Random, Roles, Table, View};

use crate::support::{compare, play, text_column};

/// All the games of a batch draw from one stream, so each depends on which others are with it.
#[derive(Clone)]
struct SharedStream(Random);

impl EmbeddedBot for SharedStream {
    fn begin_match(&mut self, _: usize) {}

    fn begin_game(&mut self, _: usize, seed: u32) {
        self.0 = Random::new(seed.into());
    }

    fn place(&mut self, _: usize) -> Result<Vec<Berth>, Box<dyn Error>> {
        Err("it has no ships".into())
    }

    fn shoot(&mut self, _: &[usize], views: &[&View]) -> Result<Vec<Cell>, Box<dyn Error>> {
        Ok(views.iter().map(|view| view.random_unknown(&mut self.0)).collect())
    }

    fn game_over(&mut self, _: usize, _: Option<&View>, _: &[Cell], _: bool) {}

    fn has_memory(&self) -> bool {
        false
    }

    fn max_games(&self) -> usize {
        100
    }

    fn enter(&self, play: &mut dyn FnMut()) {
        play();
    }
}

fn catalogue() -> Catalogue {
    let mut catalogue = Catalogue::default();
    catalogue.try_add_embedded("shared", Roles::Both, 1, &[], |_, _| Ok(SharedStream(Random::new(0)))).unwrap();
    catalogue
}

#[test]
fn a_batch_plays_the_same_games_on_any_threads_and_in_a_longer_run() {
    let shots = |games, threads| {
        let experiment = Experiment::compare(&["shared"], &catalogue()).unwrap().games(games).record(300);
        seatrial::run(&experiment, &Options::default().threads(threads)).unwrap().table(Table::Shots).unwrap()
    };
    assert_eq!(shots(300, 1), shots(700, 3));
}

#[test]
fn an_error_stops_the_run_and_names_the_bot() {
    let experiment = Experiment::tournament(&["shared", "random"], &catalogue()).unwrap();
    assert_eq!(seatrial::run(&experiment, &Options::default()).unwrap_err().message(), "shared: it has no ships");
}

#[test]
fn a_dealer_gives_the_layouts_of_a_run() {
    let experiment =
        compare(&["random"]).defence("edges:salt=3").unwrap().amend("games = 5\nrecord = 5\nseed = 9").unwrap();
    let mut dealer = Dealer::new(&experiment).unwrap();
    let dealt = (0..5).map(|number| dealer.layout(9, number).unwrap().iter().join(" ")).collect_vec();
    assert_eq!(dealt, text_column(&play(&experiment).table(Table::Games).unwrap(), "layout"));
}
