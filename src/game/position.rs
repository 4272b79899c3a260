//! Setting up a position from what a shooter was told, with no layout.

use super::{Berth, Cell, CellState, HitReport, Orientation, Outcome, SunkReport, View};
use crate::error::{Error, Result};

const NOTATION: &str = "write `miss B7`, `hit B7`, or `sunk B7 3 B5v3` with as much of the ship as the rules reveal";
const NOTATION_OF_NAMES: &str =
    "under hits=named, a hit or a sinking ends with its ship's number, as in `hit B7 ship 3`";

impl View {
    /// Adds the result of a shot, written as a bot is told it. Whatever the rules do not reveal is left out.
    ///
    /// Under `salvo`, `volley 3` sets the size of the next volleys, and `pending B7` adds a shot whose result comes later.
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
    /// If the cell is off the board or already shot, or no such ship can have been hit or sunk there, or an earlier shot
    /// is pending. The view then stays as it was.
    pub fn hear(&mut self, line: &str) -> Result<()> {
        match line.trim().split_once(' ') {
            Some(("volley", shots)) => self.hear_of_volley(shots.trim()),
            Some(("pending", cell)) => self.add_pending(cell.parse()?),
            _ => self.hear_result(line),
        }
    }

    /// Adds a shot of this [volley](crate::Salvo), whose result it will [hear](Self::hear) later.
    ///
    /// # Errors
    /// If the cell is off the board or already shot, or the volley is full.
    pub fn add_pending(&mut self, cell: Cell) -> Result<()> {
        if !self.is_unshot(cell) {
            return Err(self.illegal_shot(cell));
        }
        if self.volley_left() == 0 {
            return Err(Error::input(format!("{cell} is one shot too many for a volley of {}", self.volley)));
        }
        self.choose(cell);
        Ok(())
    }

    fn hear_of_volley(&mut self, shots: &str) -> Result<()> {
        let most = self.rules().first_volley();
        let shots = shots.parse().ok().filter(|shots| (self.pending().len().max(1)..=most).contains(shots));
        self.volley = shots.ok_or_else(|| {
            Error::input(format!("a volley has 1 to {most} shots under these rules, and no fewer than are pending"))
        })?;
        Ok(())
    }

    fn hear_result(&mut self, result: &str) -> Result<()> {
        let is_no_result = || Error::input(format!("`{result}` is not the result of a shot")).help(NOTATION);
        let number = |word: &str| word.trim().parse::<u8>().map_err(|_| is_no_result());
        let (report, ship) = match result.split_once(" ship ") {
            Some((report, ship)) => (report, Some(number(ship)?)),
            None => (result, None),
        };
        let mut words = report.split_whitespace();
        let (word, cell) = words.next().zip(words.next()).ok_or_else(is_no_result)?;
        let cell: Cell = cell.parse()?;
        let length = words.next().map(number).transpose()?;
        let berth = words.next().map(str::parse::<Berth>).transpose()?;

        let has_names = self.rules().hits == HitReport::Named;
        let ship = ship.filter(|_| has_names && word != "miss");
        let outcome = match (word, self.rules().sunk, length, berth) {
            ("miss", _, None, _) => Outcome::Miss,
            ("hit", _, None, _) | ("sunk", SunkReport::None, ..) => Outcome::Hit { ship },
            ("sunk", SunkReport::Flag, ..) => Outcome::Sunk { length: None, berth: None, ship },
            ("sunk", SunkReport::Length, Some(_), _) => Outcome::Sunk { length, berth: None, ship },
            ("sunk", SunkReport::Cells, _, Some(wreck)) if length == Some(wreck.length()) => {
                Outcome::Sunk { length, berth, ship }
            }
            _ => return Err(is_no_result()),
        };
        if has_names && word != "miss" && ship.is_none() {
            return Err(Error::input(format!("`{result}` names no ship")).help(NOTATION_OF_NAMES));
        }
        match self.pending().first() {
            Some(&first) if first != cell => {
                return Err(Error::input(format!("`{result}` comes before the result of {first}, which is pending")));
            }
            None if !self.is_unshot(cell) => return Err(self.illegal_shot(cell)),
            _ => {}
        }

        let fits = match ship {
            Some(ship) => self.can_hit(ship, cell, length, berth),
            None => word != "sunk" || self.can_sink(cell, length, berth),
        };
        if !fits || (word != "miss" && self.is_known_water(cell)) {
            return Err(Error::input(format!("`{result}` does not fit the fleet, the rules and the hits so far")));
        }
        self.record(cell, outcome);
        Ok(())
    }

    /// Whether the ship with this `number` can be hit at `cell`, and sinks there just if it is given a `sunk_length`.
    fn can_hit(&self, number: u8, cell: Cell, sunk_length: Option<u8>, wreck: Option<Berth>) -> bool {
        let Some(&length) = self.rules().fleet().get(usize::from(number).wrapping_sub(1)) else { return false };
        let mut hits: Vec<Cell> =
            self.shots().iter().copied().filter(|&shot| self.ship(shot) == Some(number)).collect();
        hits.push(cell);

        // A berth that covers the hits still does so when it is moved up to the first of them, if need be off the board.
        let first = *hits.iter().min().expect("it has a hit");
        let covers_hits = |berth: &Berth| hits.iter().all(|&hit| berth.cells().any(|own| own == hit));
        let berth = Orientation::BOTH.into_iter().map(|along| Berth::new(first, along, length)).find(covers_hits);
        berth.is_some()
            && sunk_length == (hits.len() == usize::from(length)).then_some(length)
            && (wreck.is_none() || wreck == berth)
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
    use crate::testing::{boxed_rules, random_layout, rules, seeded};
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

    #[test]
    fn a_name_or_a_volley_that_does_not_fit_is_refused() {
        let mut view = View::new(&"board=5x5 fleet=3,2 hits=named salvo=2".parse().unwrap());
        for line in ["hit A1 ship 2", "pending C3", "pending C4"] {
            view.hear(line).unwrap();
        }
        for (line, cause) in [
            ("hit C3", "names no ship"),
            ("hit C3 ship 2", "does not fit"),
            ("hit C3 ship 3", "does not fit"),
            ("sunk C3 3 C1v3 ship 1", "does not fit"),
            ("miss C4", "before the result of C3"),
            ("pending C3", "repeated shot"),
            ("pending C5", "one shot too many"),
            ("volley 1", "no fewer than are pending"),
        ] {
            let error = view.hear(line).unwrap_err().to_string();
            assert!(error.contains(cause), "{line}: {error}");
        }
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
        fn hearing_the_boxed_rules_gives_the_view_of_the_game(rules in select(boxed_rules("5x5", "3,2,2,1")), seed: u64) {
            let layout = random_layout(&rules, seed).berths;
            let (mut game, mut heard) = (Game::new(&rules, &layout).unwrap(), View::new(&rules));
            let mut random = Random::new(seed);
            let mut states = vec![0; rules.board.size()];
            while !game.is_over() {
                let cell = game.view().random_unknown(&mut random);
                prop_assert_eq!(game.view().state(cell), CellState::Unknown);
                let outcome = game.fire(cell).unwrap();
                heard.hear(&format!("pending {cell}")).unwrap();
                for (cell, result) in game.results().filter(|_| outcome != Outcome::Pending) {
                    let ship = layout.iter().position(|ship| ship.cells().any(|own| own == cell));
                    heard.hear(&match (ship, result) {
                        (None, _) => format!("miss {cell}"),
                        (Some(ship), Outcome::Hit { .. }) => format!("hit {cell} ship {}", ship + 1),
                        (Some(ship), _) => format!("sunk {cell} {} {} ship {}", layout[ship].length(), layout[ship], ship + 1),
                    }).unwrap();
                    let name = ship.filter(|_| rules.hits == HitReport::Named).map(|ship| ship as u8 + 1);
                    prop_assert_eq!(game.view().ship(cell), name);
                }
                heard.update_states(&mut states, cell, outcome);
                prop_assert_eq!(&states, &Vec::from_iter(rules.board.cells().map(|cell| game.view().state(cell) as i8)));
                prop_assert_eq!(heard.to_string(), game.view().to_string());
            }
        }

        #[test]
        fn any_results_give_odds_or_an_error(
            rules in select([all_rules(&["5x5"]), boxed_rules("5x5", "3,2,2,1")].concat()),
            results in vec(
                "((miss|hit|hit) [A-E][1-5]|sunk [A-E][1-5]( [0-4]( [A-E][1-5][hv][1-4])?)?)( ship [0-5])?",
                0..40,
            ),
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
