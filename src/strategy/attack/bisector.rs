//! `bisector`: fires at the cell with the highest weight.
//!
//! A shot raises or lowers the weights of its sides, and a line of hits raises the cells at its ends. After a few
//! misses the ship is assumed to be sunk, and the centre of every run of unshot cells is raised.

use super::weight_grid::{CREDIT, ShotEffect, WeightGrid, WeightRules, weight_parameter, whole_weights};
use super::{Hunt, HuntConfig};
use crate::error::Result;
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Orientation, Outcome};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory, shot_loop};

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        weight_parameter("hit_gain", 5.0).about("the weight that a hit adds to its sides"),
        weight_parameter("miss_loss", 5.0).about("the weight that a miss takes from its sides"),
        weight_parameter("line_gain", 10.0).about("the weight added at both ends of a line of hits"),
        weight_parameter("centre_gain", 4.0)
            .about("the weight added to the centre of each unshot run once a ship is assumed sunk"),
        Parameter::whole("patience", 2, 0..=100)
            .about("how many misses follow a line of hits before the ship is assumed sunk"),
        Parameter::flag("jump_misses", true).about("look past misses for the ends of a line of hits"),
        Parameter::choice("centres", "once", &["once", "always"])
            .about("whether centres gain once when patience runs out, or at every later miss too")
            .reconstructed(),
    ];
    let about = "fires at the highest weight; extends lines of hits, then halves runs of unshot cells";
    super::entry("bisector", about, Defaults::sink("none"), parameters, prepare).credit(CREDIT).home_defence("spread")
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let [miss_loss, hit_gain, line_gain, centre_gain] =
        whole_weights(settings, ["miss_loss", "hit_gain", "line_gain", "centre_gain"]);
    let effect = ShotEffect { reach: 1, hit_gain, miss_loss };

    // At most, a cell ends a line once for each hit in its row and column, and is a centre twice for each miss.
    let board = preparation.rules.board;
    let max_line_gain = i32::from(board.columns + board.rows) * line_gain;
    let max_centre_gain = 2 * board.size() as i32 * centre_gain;
    let max_weight = effect.max_total() + max_line_gain + max_centre_gain;

    let config = BisectorConfig {
        weights: WeightRules { initial: vec![0; board.size()], effect, max_weight },
        line_gain,
        centre_gain,
        patience: settings.number("patience") as u8,
        jumps_misses: settings.flag("jump_misses"),
        repeats_centres: settings.is("centres", "always"),
    };
    shot_loop::factory(config, settings, preparation)
}

#[derive(Clone)]
struct BisectorConfig {
    weights: WeightRules,
    line_gain: i32,
    centre_gain: i32,
    patience: u8,
    jumps_misses: bool,
    /// The centres are raised at the miss that uses up the patience. With this, they are at every later miss too.
    repeats_centres: bool,
}

struct BisectorHunt<E> {
    engine: E,
    config: BisectorConfig,
    weights: WeightGrid<E>,
    /// How many more misses it takes until the last line of hits is assumed to be a sunk ship.
    patience_left: u8,
    patience_before_volley: u8,
}

impl HuntConfig for BisectorConfig {
    type Hunt<E: Engine> = BisectorHunt<E>;
    const READS_SINKINGS: bool = false;

    fn deduces_water(&self) -> bool {
        false
    }

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> BisectorHunt<E> {
        BisectorHunt {
            engine,
            config: self.clone(),
            weights: self.weights.build(engine, geometry),
            patience_left: 0,
            patience_before_volley: 0,
        }
    }
}

/// The middle cell of every run of `cells` along `orientation`. Of two middle cells, it is the left or upper one.
///
/// Each pass takes a cell off both ends of every run. A run of one or two cells starts at its centre:
///
/// ```text
/// pass 1   x x x x x . x x . x x x x    centre  . . . . . . x . . . . . .
/// pass 2   . x x x . . . . . . x x .    centre  . . . . . . . . . . x . .
/// pass 3   . . x . . . . . . . . . .    centre  . . x . . . . . . . . . .
/// ```
#[inline(always)]
fn run_centres<B: Bits>(geometry: &Geometry<B>, mut cells: B, orientation: Orientation) -> B {
    let mut centres = B::EMPTY;
    while !cells.is_empty() {
        let firsts = cells & !geometry.step_forward(cells, orientation);
        let lasts = cells & !geometry.step_back(cells, orientation);
        centres |= firsts & (lasts | geometry.step_back(lasts, orientation));
        cells &= !(firsts | lasts);
    }
    centres
}

/// The nearest set bit of `bits` on each side of `position`, which is a single bit that `bits` does not have.
///
/// ```text
/// bits           110 0011
/// position       000 1000
/// position - 1   000 0111   splits the bits into those below and those above
/// result         010 0010   `above & -above` keeps the lowest bit, and `ilog2` finds the highest
/// ```
#[inline(always)]
fn nearest_on_each_side(bits: u32, position: u32) -> u32 {
    let below = bits & (position - 1);
    let above = bits & !(position - 1);
    let highest_below = below & (1 << (below | 1).ilog2());
    let lowest_above = above & above.wrapping_neg();
    highest_below | lowest_above
}

impl<E: Engine> BisectorHunt<E> {
    /// If `hit` is next to another hit, raises the cells at both ends of their line. A row goes before a column.
    #[inline(always)]
    fn observe_hit(&mut self, knowledge: &Knowledge<E::Bits>, hit: CellIndex) {
        let geometry = &knowledge.geometry;
        let adjacent_hits = geometry.sides_of(hit) & knowledge.hits;
        if adjacent_hits.is_empty() {
            return;
        }

        let row = geometry.row_of(hit);
        let column = geometry.column_of(hit);
        let line = if adjacent_hits.intersects(row) { row } else { column };
        let possible_ends = if self.config.jumps_misses { knowledge.unshot } else { !knowledge.hits };
        let position = self.engine.gather(geometry.shot(hit).mask, line);
        let ends = nearest_on_each_side(self.engine.gather(possible_ends, line), position);

        self.weights.raise(self.engine.scatter(ends, line) & knowledge.unshot, self.config.line_gain);
        self.patience_left = self.config.patience;
    }

    #[inline(always)]
    fn observe_miss(&mut self, knowledge: &Knowledge<E::Bits>) {
        if self.patience_left == 1 || (self.patience_left == 0 && self.config.repeats_centres) {
            for orientation in Orientation::BOTH {
                let centres = run_centres(&knowledge.geometry, knowledge.unshot, orientation);
                self.weights.raise(centres, self.config.centre_gain);
            }
        }
        self.patience_left = self.patience_left.saturating_sub(1);
    }
}

impl<E: Engine> Hunt<E> for BisectorHunt<E> {
    #[inline(always)]
    fn begin(&mut self, random: &mut Random) {
        self.weights.begin(random);
        self.patience_left = 0;
    }

    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, random: &mut Random) -> E::Bits {
        self.weights.aim(engine, knowledge, candidates, random)
    }

    #[inline(always)]
    fn begin_volley(&mut self, knowledge: &Knowledge<E::Bits>) {
        self.weights.begin_volley(knowledge);
        self.patience_before_volley = self.patience_left;
    }

    #[inline(always)]
    fn end_volley(&mut self) {
        self.weights.end_volley();
        self.patience_left = self.patience_before_volley;
    }

    #[inline(always)]
    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, cell: CellIndex, outcome: Outcome) {
        self.weights.observe(knowledge, cell, outcome);
        if outcome == Outcome::Miss {
            self.observe_miss(knowledge);
        } else {
            self.observe_hit(knowledge, cell);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Board, Narrow};

    #[test]
    fn run_centres_are_right_for_every_row_of_ten_cells() {
        let geometry = Geometry::<Narrow>::new(Board { columns: 10, rows: 1 });
        for cells in 0..1 << 10 {
            let indices: Vec<CellIndex> = Bits::iter(cells).collect();
            let runs = indices.chunk_by(|left, right| left.index() + 1 == right.index());
            let expected = Narrow::of(runs.map(|run| run[(run.len() - 1) / 2]));

            assert_eq!(run_centres(&geometry, cells, Orientation::Horizontal), expected);
            assert_eq!(run_centres(&geometry, cells, Orientation::Vertical), cells);
        }
    }

    #[test]
    fn the_nearest_bit_is_found_on_each_side_that_has_one() {
        assert_eq!(nearest_on_each_side(0b110_0011, 0b000_1000), 0b010_0010);
        assert_eq!(nearest_on_each_side(0b110_0000, 0b000_1000), 0b010_0000);
        assert_eq!(nearest_on_each_side(0b000_0001, 0b000_1000), 0b000_0001);
        assert_eq!(nearest_on_each_side(0, 0b000_0001), 0);
    }
}
