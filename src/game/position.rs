//! Setting up a position from what a shooter was told, with no layout.

use super::{Berth, Cell, CellState, Orientation, Outcome, SunkReport, View};
use crate::error::{Error, Result};

const NOTATION: &str = "write `miss B7`, `hit B7`, or `sunk B7 3 B5v3` with as much of the ship as the rules reveal";

impl View {
    /// Adds the result of a shot, written as a bot is told it. Whatever the rules do not reveal is left out.
    ///
    /// ```
    /// let mut view = seatrial::View::new(&"board=4x4 fleet=3,2".parse()?);
    /// for result in ["miss C1", "hit A1", "sunk B1 2 A1h2"] {
    ///     view.hear(result)?;
    /// }
    /// assert_eq!(view.afloat().collect::<Vec<_>>(), [3]);
    /// # Ok::<(), seatrial::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the cell is off the board or already shot, or no such ship can have sunk. The view then stays as it was.
    pub fn hear(&mut self, result: &str) -> Result<()> {
        let is_no_result = || Error::input(format!("`{result}` is not the result of a shot")).help(NOTATION);
        let mut words = result.split_whitespace();
        let (word, cell) = words.next().zip(words.next()).ok_or_else(is_no_result)?;
        let cell: Cell = cell.parse()?;
        let length = words.next().map(|length| length.parse::<u8>().map_err(|_| is_no_result())).transpose()?;
        let berth = words.next().map(str::parse::<Berth>).transpose()?;

        let outcome = match (word, self.rules().sunk, length, berth) {
            ("miss", _, None, _) => Outcome::Miss,
            ("hit", _, None, _) | ("sunk", SunkReport::None, ..) => Outcome::Hit,
            ("sunk", SunkReport::Flag, ..) => Outcome::Sunk { length: None, berth: None },
            ("sunk", SunkReport::Length, Some(_), _) => Outcome::Sunk { length, berth: None },
            ("sunk", SunkReport::Cells, _, Some(ship)) if length == Some(ship.length()) => {
                Outcome::Sunk { length, berth }
            }
            _ => return Err(is_no_result()),
        };
        if !self.is_unshot(cell) {
            return Err(self.illegal_shot(cell));
        }
        let is_on_water = word != "miss" && self.state(cell) == CellState::Water;
        if is_on_water || (word == "sunk" && !self.can_sink(cell, length, berth)) {
            return Err(Error::input(format!("`{result}` does not fit the fleet, the rules and the hits so far")));
        }
        self.record(cell, outcome);
        Ok(())
    }

    fn can_sink(&self, cell: Cell, length: Option<u8>, berth: Option<Berth>) -> bool {
        let is_guessing = self.rules().hides_sunk_ships();
        let is_hit = |own| self.state(own) == CellState::Hit || (is_guessing && self.state(own) == CellState::Sunk);
        let is_clear_of = |ship: Berth, hit: Cell| {
            let other = Berth::new(hit, Orientation::Horizontal, 1);
            ship.cells().any(|own| own == hit) || self.rules().allow_together(ship, other)
        };
        let ends_here = |ship: Berth| {
            ship.cells().any(|own| own == cell)
                && ship.cells().all(|own| own == cell || is_hit(own))
                && self.shots().iter().all(|&shot| !is_hit(shot) || is_clear_of(ship, shot))
        };

        let lengths: Vec<u8> = if is_guessing { self.rules().fleet().into() } else { self.afloat().collect() };
        let mut ships = lengths.into_iter().filter(|&own| length.is_none_or(|length| length == own));
        self.afloat().next().is_some()
            && ships.any(|own| berth.map_or_else(|| self.rules().berths(own).any(ends_here), ends_here))
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::{prop_assert_eq, proptest};
    use proptest::sample::select;

    use super::*;
    use crate::game::Game;
    use crate::testing::{random_layout, rules, seeded};
    use crate::{Random, Rules};

    fn all_rules(boards: &[&str]) -> Vec<Rules> {
        let touching = ["allowed", "corners", "never"];
        let combinations = itertools::iproduct!(boards, touching, ["none", "flag", "length", "cells"]);
        combinations.map(|(board, touching, sunk)| rules(board, "3,2,2,1", touching, sunk)).collect()
    }

    #[test]
    fn no_more_ships_sink_than_the_fleet_has() {
        let rules = rules("16x16", &["2"; 32].join(","), "allowed", "flag");
        let mut view = View::new(&rules);
        view.hear("hit A1").unwrap();
        let sinkings = rules.board.cells().filter(|cell| view.hear(&format!("sunk {cell}")).is_ok()).count();
        assert!((1..=32).contains(&sinkings), "{sinkings}");
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn hearing_a_game_gives_its_view_and_its_states(rules in select(all_rules(&["5x5", "8x8", "13x11"])), seed: u64) {
            let layout = random_layout(&rules, seed).berths;
            let (mut game, mut heard) = (Game::new(&rules, &layout).unwrap(), View::new(&rules));
            let mut random = Random::new(seed);
            let mut states = vec![0; rules.board.size()];
            while !game.is_over() {
                let cell = game.view().random_unknown(&mut random);
                let outcome = game.fire(cell).unwrap();
                heard.hear(&match layout.iter().find(|ship| ship.cells().any(|own| own == cell)) {
                    None => format!("miss {cell}"),
                    Some(ship) if ship.cells().any(|own| game.view().is_unshot(own)) => format!("hit {cell}"),
                    Some(ship) => format!("sunk {cell} {} {ship}", ship.length()),
                }).unwrap();
                heard.update_states(&mut states, cell, outcome);
                prop_assert_eq!(&states, &Vec::from_iter(rules.board.cells().map(|cell| game.view().state(cell) as i8)));
            }
        }

        #[test]
        fn any_results_give_odds_or_an_error(
            rules in select(all_rules(&["5x5"])),
            results in vec("(miss|hit|hit) [A-E][1-5]|sunk [A-E][1-5]( [0-4]( [A-E][1-5][hv][1-4])?)?", 0..40),
        ) {
            let mut view = View::new(&rules);
            for result in results {
                let before = view.to_string();
                if view.hear(&result).is_err() {
                    prop_assert_eq!(view.to_string(), before);
                }
                let is_wrong = |odds: Vec<f64>| odds.iter().any(|chance| !chance.is_nan() && !(0.0..=1.0).contains(chance));
                prop_assert_eq!(view.odds().is_ok_and(is_wrong), false);
            }
        }
    }
}
