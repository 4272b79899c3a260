//! bisector: weights that follow lines of hits, and then split the untouched runs.

use super::weights::{CREDIT, gain, hundredths};
use super::{Hunt, Recipe, gunner};
use crate::game::{Bits, Direction, Geometry, Knowledge, Orientation, Outcome, Spot};
use crate::kernel::{Engine, WEIGHTLESS, padded_weights};
use crate::random::Random;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Entry, Parameter};

pub(super) fn entry() -> Entry {
    let parameters = vec![
        gain("hit_gain", 5.0).about("what a hit adds to its sides"),
        gain("miss_loss", 5.0).about("what a miss takes from its sides"),
        gain("line_gain", 10.0).about("what the cells at the ends of a line of hits gain"),
        gain("centre_gain", 4.0).about("what the centre of each unshot run gains once a ship is taken for sunk"),
        Parameter::whole("patience", 2, 0..=100)
            .about("the misses after a line of hits until the ship is taken for sunk"),
        Parameter::flag("jump_misses", true).about("whether the walk to a line's end passes over misses"),
        Parameter::choice("centres", "once", &["once", "always"])
            .about("whether centres gain when patience runs out, or at every miss from then on")
            .reconstructed(),
    ];
    let about = "fires at the heaviest cell; follows lines of hits, then splits untouched runs";
    super::entry("bisector", about, Defaults::sink("none"), parameters, |settings, preparation| {
        let gains = Gains {
            sides: [-hundredths(settings, "miss_loss"), hundredths(settings, "hit_gain")],
            line: hundredths(settings, "line_gain"),
            centre: hundredths(settings, "centre_gain"),
            patience: settings.number("patience") as u8,
            jumps_misses: settings.flag("jump_misses"),
            always_centres: settings.is("centres", "always"),
        };
        gunner::maker(gains, settings, preparation)
    })
    .credit(CREDIT)
    .home("spread")
}

#[derive(Clone, Copy)]
struct Gains {
    /// After a miss, and after a hit.
    sides: [i32; 2],
    line: i32,
    centre: i32,
    patience: u8,
    jumps_misses: bool,
    always_centres: bool,
}

struct Bisector {
    gains: Gains,
    first_weights: Vec<i32>,
    weights: Vec<i32>,
    counter: u8,
}

impl Recipe for Gains {
    type Hunt<E: Engine> = Bisector;

    fn heeds_water(&self) -> bool {
        false
    }

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> Bisector {
        let first_weights = padded_weights(geometry.board.cells().map(|_| 0));
        Bisector { gains: *self, weights: first_weights.clone(), first_weights, counter: 0 }
    }
}

/// The middle cell of every run of `cells`; of two, the left or upper.
#[inline(always)]
fn centres<B: Bits>(geometry: &Geometry<B>, mut cells: B, orientation: Orientation) -> B {
    let mut centres = B::EMPTY;
    while !cells.is_empty() {
        let firsts = cells & !geometry.onward(cells, orientation);
        let lasts = cells & !geometry.backward(cells, orientation);
        centres |= firsts & (lasts | geometry.backward(lasts, orientation));
        cells &= !(firsts | lasts);
    }
    centres
}

impl Bisector {
    #[inline(always)]
    fn follow_line<B: Bits>(&mut self, knowledge: &Knowledge<B>, hit: Spot) {
        let geometry = &knowledge.geometry;
        if !geometry.sides_of(hit).meets(knowledge.hits) {
            return;
        }
        let is_horizontal = geometry.beside(B::only(hit), Orientation::Horizontal).meets(knowledge.hits);
        let passable = if self.gains.jumps_misses { !knowledge.unshot } else { knowledge.hits };
        for direction in Direction::along(Orientation::horizontal_if(is_horizontal)) {
            let mut end = hit;
            while passable.has(end) && geometry.neighbour(end, direction) != end {
                end = geometry.neighbour(end, direction);
            }
            // Where the walk ends on a shot cell, the gain is lost in its weightlessness.
            self.weights[end.index()] += self.gains.line;
        }
        self.counter = self.gains.patience;
    }

    #[inline(always)]
    fn lose_patience<B: Bits>(&mut self, knowledge: &Knowledge<B>) {
        if self.counter == 1 || (self.counter == 0 && self.gains.always_centres) {
            for orientation in Orientation::BOTH {
                for centre in centres(&knowledge.geometry, knowledge.unshot, orientation).spots() {
                    self.weights[centre.index()] += self.gains.centre;
                }
            }
        }
        self.counter = self.counter.saturating_sub(1);
    }
}

impl<E: Engine> Hunt<E> for Bisector {
    #[inline(always)]
    fn begin(&mut self, _: &mut Random) {
        self.weights.copy_from_slice(&self.first_weights);
        self.counter = 0;
    }

    #[inline(always)]
    fn aim(&mut self, engine: E, _: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        engine.heaviest(&self.weights, field)
    }

    #[inline(always)]
    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, spot: Spot, outcome: Outcome) {
        let is_hit = outcome != Outcome::Miss;
        for side in knowledge.geometry.neighbours(spot) {
            self.weights[side.index()] += self.gains.sides[usize::from(is_hit)];
        }
        self.weights[spot.index()] = WEIGHTLESS;
        if is_hit { self.follow_line(knowledge, spot) } else { self.lose_patience(knowledge) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, Narrow};

    #[test]
    fn centres_agree_with_a_walk_along_every_line() {
        let geometry = Geometry::<Narrow>::new(Board { columns: 10, rows: 1 });
        for cells in 0..1 << 10 {
            let spots: Vec<Spot> = Bits::spots(cells).collect();
            let runs = spots.chunk_by(|a, b| a.index() + 1 == b.index());
            assert_eq!(
                centres(&geometry, cells, Orientation::Horizontal),
                Narrow::of(runs.map(|run| run[(run.len() - 1) / 2]))
            );
            assert_eq!(centres(&geometry, cells, Orientation::Vertical), cells);
        }
    }
}
