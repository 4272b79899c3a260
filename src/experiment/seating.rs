//! Which random streams the two players of a row draw from, and which of them moves first.
//!
//! A row keeps its players in the order listed, since scripts read its columns so. In a tournament its seed and its
//! first seat come from a hash of the two labels instead, so that the order changes no figure.

use super::{Design, Seating};
use crate::game::Side;
use crate::random::{Purpose, Seed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Seats {
    /// The seed of the row's games.
    pub seed: Seed,
    /// The side that has the first streams of `seed`, and the first move of the first match.
    pub first: Side,
}

impl Design {
    /// The seats of the games that `row` has yet to play.
    pub fn seats(&self, row: usize) -> Seats {
        let seed = match self.redraws_of(row) {
            0 => self.seed,
            redraws => self.seed.derive(Purpose::Redrawing, redraws),
        };
        let meets_itself = self.rows[row].opponent == Some(self.rows[row].player);
        if self.seating == Seating::AsListed || meets_itself {
            return Seats { seed, first: Side::Player };
        }

        let [player, opponent] = self.labels(row);
        let seed = seed.for_pair(&player, &opponent);
        // A match of an odd number of games favours the first seat, so the seed decides who gets it.
        let earlier_label_is_first = seed.0.is_multiple_of(2);
        let first = if (player < opponent) == earlier_label_is_first { Side::Player } else { Side::Opponent };
        Seats { seed, first }
    }

    /// The seats of the games that `row` has played. None if they were not all the same.
    pub fn past_seats(&self, row: usize) -> Option<Seats> {
        (self.seating != Seating::Mixed).then(|| self.seats(row))
    }

    /// Gives new random numbers to the row that has the players and the rules of this `row` of `earlier`, now or in any
    /// later resume. An entry that was mended must not meet the layouts that it has seen.
    pub fn redraw(&mut self, earlier: &Self, row: usize) {
        self.redraws.insert(earlier.meeting(row), earlier.redraws_of(row) + 1);
    }

    pub fn redraws_of(&self, row: usize) -> u64 {
        if self.redraws.is_empty() { 0 } else { self.redraws.get(&self.meeting(row)).copied().unwrap_or(0) }
    }

    /// Names a row in a way that holds across runs.
    fn meeting(&self, row: usize) -> String {
        let mut labels = self.labels(row);
        labels.sort();
        format!("{} under {}", labels.join(" and "), self.rules_of(row))
    }
}
