//! bisector: weights that follow lines of hits, and then split the untouched runs.

use super::weights::{CREDIT, Weights, gain, whole_gains};
use super::{Hunt, HuntConfig};
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Orientation, Outcome};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::shot_loop;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Parameter, StrategyEntry};

pub(super) fn entry() -> StrategyEntry {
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
        let [miss_loss, hit_gain, line, centre] =
            whole_gains(settings, ["miss_loss", "hit_gain", "line_gain", "centre_gain"]);
        let gains = Gains {
            sides: [-miss_loss, hit_gain],
            line,
            centre,
            patience: settings.number("patience") as u8,
            jumps_misses: settings.flag("jump_misses"),
            always_centres: settings.is("centres", "always"),
        };
        shot_loop::factory(gains, settings, preparation)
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

struct Bisector<E> {
    engine: E,
    gains: Gains,
    weights: Weights<E>,
    counter: u8,
}

impl HuntConfig for Gains {
    type Hunt<E: Engine> = Bisector<E>;
    const INTERLEAVES_GAMES: bool = true;

    fn deduces_water(&self) -> bool {
        false
    }

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> Bisector<E> {
        // A cell has four sides, ends a line once for each hit in its row and column, and is a centre twice a miss at most.
        let (lines, cells) = (i32::from(geometry.board.columns + geometry.board.rows), geometry.board.size() as i32);
        let bound = 4 * self.sides[1].max(-self.sides[0]) + lines * self.line + 2 * cells * self.centre;
        Bisector {
            engine,
            gains: *self,
            weights: Weights::new(engine, geometry, geometry.board.cells().map(|_| 0), 1, bound),
            counter: 0,
        }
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

impl<E: Engine> Bisector<E> {
    #[inline(always)]
    fn follow_line(&mut self, knowledge: &Knowledge<E::Bits>, hit: CellIndex) {
        let geometry = &knowledge.geometry;
        if !geometry.sides_of(hit).intersects(knowledge.hits) {
            return;
        }
        let [row, column] = geometry.lines_through(hit);
        let line = if (geometry.sides_of(hit) & row).intersects(knowledge.hits) { row } else { column };
        let passable = if self.gains.jumps_misses { !knowledge.unshot } else { knowledge.hits };
        let (stops, at) = (self.engine.gather(!passable, line), self.engine.gather(geometry.shot(hit).mask, line));
        let (before, after) = (stops & (at - 1), stops & !(at - 1));
        let ends = (1 << (before | 1).ilog2()) & before | after & after.wrapping_neg();
        self.weights.raise(self.engine.scatter(ends, line) & knowledge.unshot, self.gains.line);
        self.counter = self.gains.patience;
    }

    #[inline(always)]
    fn lose_patience(&mut self, knowledge: &Knowledge<E::Bits>) {
        if self.counter == 1 || (self.counter == 0 && self.gains.always_centres) {
            for orientation in Orientation::BOTH {
                self.weights.raise(centres(&knowledge.geometry, knowledge.unshot, orientation), self.gains.centre);
            }
        }
        self.counter = self.counter.saturating_sub(1);
    }
}

impl<E: Engine> Hunt<E> for Bisector<E> {
    #[inline(always)]
    fn begin(&mut self, _: &mut Random) {
        self.weights.reset();
        self.counter = 0;
    }

    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        self.weights.heaviest(field)
    }

    #[inline(always)]
    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, spot: CellIndex, outcome: Outcome) {
        let is_hit = outcome != Outcome::Miss;
        self.weights.shoot(spot, self.gains.sides[usize::from(is_hit)]);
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
            let spots: Vec<CellIndex> = Bits::iter(cells).collect();
            let runs = spots.chunk_by(|a, b| a.index() + 1 == b.index());
            assert_eq!(
                centres(&geometry, cells, Orientation::Horizontal),
                Narrow::of(runs.map(|run| run[(run.len() - 1) / 2]))
            );
            assert_eq!(centres(&geometry, cells, Orientation::Vertical), cells);
        }
    }
}
