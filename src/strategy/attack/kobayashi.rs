//! `kobayashi`: hunts on one colour of a checkerboard. A *pattern* splits those cells into primary ones, which get
//! most of the shots, and secondary ones.

use std::hint::select_unpredictable;

use itertools::Itertools;

use super::{Hunt, HuntConfig};
use crate::error::Result;
use crate::game::{Bits, Board, Cell, CellIndex, Geometry, Knowledge, Wide};
use crate::input::{MEGABYTE, grid};
use crate::kernel::{Engine, best_of};
use crate::random::Random;
use crate::strategy::sinker::{self, Defaults};
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory, shot_loop};

pub(super) fn entry() -> StrategyEntry {
    let has_no_file = |settings: &Settings| settings.get("pattern_file").is_none();
    let parameters = vec![
        Parameter::choice("pattern", "mixed", &["26+24", "30+20", "mixed"])
            .about("how the 50 cells split into primary and secondary; mixed draws a pattern each game")
            .only_with("no `pattern_file`", has_no_file),
        Parameter::probability("mix", 0.7)
            .about("the chance that mixed draws 26+24")
            .only_with("no `pattern_file`", has_no_file)
            .only_with("pattern=mixed", |settings| settings.is("pattern", "mixed")),
        Parameter::file("pattern_file")
            .about("your own pattern, as a grid: 1 is primary, 2 is secondary, 0 or . is neither"),
        Parameter::probability("primary_bias", 0.9).about("the chance that a hunting shot goes to a primary cell"),
        Parameter::probability("learn_placement", 0.0)
            .about("the chance that a hunting shot goes where this opponent's ships were hit most")
            .only_in_matches(),
        Parameter::probability("decay", 1.0)
            .about("the share of those hit counts kept after each game")
            .only_with("`learn_placement` above 0", learns_placement)
            .only_in_matches(),
    ];
    let about = "hunts on a checkerboard, and prefers its primary cells to its secondary ones";
    super::entry("kobayashi", about, Defaults::sink("queue"), parameters, prepare)
        .credit("Kobayashi Maru 1.1.1 by Fabio Rocca")
        .home_defence("heatmap")
        .remembers(|settings| learns_placement(settings) || sinker::remembers(settings))
}

fn learns_placement(settings: &Settings) -> bool {
    settings.number("learn_placement") > 0.0
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let board = preparation.rules.board;
    let patterns = if settings.get("pattern_file").is_some() {
        [read_pattern(settings, preparation)?; 2]
    } else {
        match settings.word("pattern") {
            "26+24" => [pattern_26_24(board); 2],
            "30+20" => [pattern_30_20(board); 2],
            _ => [pattern_26_24(board), pattern_30_20(board)],
        }
    };

    let config = KobayashiConfig {
        patterns,
        first_chance: settings.number("mix"),
        primary_bias: settings.number("primary_bias"),
        learn_placement: settings.number("learn_placement"),
        decay: settings.number("decay"),
    };
    shot_loop::factory(config, settings, preparation)
}

#[derive(Clone, Copy)]
struct Pattern<B = Wide> {
    primary: B,
    secondary: B,
}

impl Pattern {
    /// The same cells, as the bitboards that an engine plays with.
    fn resized<B: Bits>(self) -> Pattern<B> {
        Pattern { primary: B::from_words(self.primary.words()), secondary: B::from_words(self.secondary.words()) }
    }
}

/// The pattern on the cells where row + column is even.
fn checkerboard_pattern(board: Board, is_primary: impl Fn(Cell) -> bool) -> Pattern {
    let geometry = Geometry::<Wide>::new(board);
    let even = geometry.select(|cell| (cell.row() + cell.column()) % 2 == 0);
    let primary = even & geometry.select(is_primary);
    Pattern { primary, secondary: even & !primary }
}

/// (row - column) mod 4.
fn diagonal(cell: Cell) -> u8 {
    cell.row().wrapping_sub(cell.column()) % 4
}

/// On a 10x10 board, this has 26 primary cells and 24 secondary ones.
fn pattern_26_24(board: Board) -> Pattern {
    checkerboard_pattern(board, |cell| diagonal(cell) == 0)
}

/// On a 10x10 board, this has 30 primary cells and 20 secondary ones.
fn pattern_30_20(board: Board) -> Pattern {
    checkerboard_pattern(board, |cell| {
        let from_top = cell.row();
        let from_left = cell.column();
        let from_bottom = board.rows - 1 - from_top;
        let from_right = board.columns - 1 - from_left;

        let in_corner_block = (from_top < 2 && from_right < 2) || (from_bottom < 2 && from_left < 2);
        let is_corner_cell = (from_top == 0 && from_left == 0) || (from_bottom == 0 && from_right == 0);
        diagonal(cell) == 2 || in_corner_block || is_corner_cell
    })
}

fn read_pattern(settings: &Settings, preparation: &mut Preparation) -> Result<Pattern> {
    let source = preparation.file(settings, "pattern_file", MEGABYTE)?;
    let is_allowed = |number| [0.0, 1.0, 2.0].contains(&number);
    let help = "write 1 for a primary cell, 2 for a secondary one, and 0 or `.` for the others";
    let numbers = grid::numbers(&source, preparation.rules.board.shape(), is_allowed, help, &mut preparation.warnings)?;

    let cells_with = |number: f64| Wide::of(numbers.iter().positions(|&own| own == number).map(CellIndex::new));
    Ok(Pattern { primary: cells_with(1.0), secondary: cells_with(2.0) })
}

#[derive(Clone, Copy)]
struct KobayashiConfig {
    /// Each game draws one of the two. It does so even if they are the same, so that the random numbers of its shots
    /// are the same for every pattern.
    patterns: [Pattern; 2],
    first_chance: f64,
    primary_bias: f64,
    learn_placement: f64,
    decay: f64,
}

struct KobayashiHunt<B> {
    config: KobayashiConfig,
    patterns: [Pattern<B>; 2],
    /// The sides of the cells of both patterns.
    pattern_sides: B,

    /// This game's pattern.
    current: Pattern<B>,
    /// The `pattern_sides` that were candidates at the last shot. The hunt seldom fires at one, so they seldom change.
    free_sides: B,
    /// The cells next to `free_sides`, cached.
    with_free_side: B,
    /// How often each cell was a hit in earlier games, after decay. It is empty until a game has been learned from.
    hit_counts: Vec<f64>,
}

impl HuntConfig for KobayashiConfig {
    type Hunt<E: Engine> = KobayashiHunt<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> KobayashiHunt<E::Bits> {
        let [first, second] = self.patterns.map(Pattern::resized::<E::Bits>);
        KobayashiHunt {
            config: *self,
            patterns: [first, second],
            pattern_sides: geometry.sides(first.primary | first.secondary | second.primary | second.secondary),
            current: first,
            free_sides: E::Bits::EMPTY,
            with_free_side: E::Bits::EMPTY,
            hit_counts: Vec::new(),
        }
    }
}

impl<E: Engine> Hunt<E> for KobayashiHunt<E::Bits> {
    #[inline(always)]
    fn begin(&mut self, random: &mut Random) {
        let [first, second] = &self.patterns;
        self.current = *select_unpredictable(random.chance(self.config.first_chance), first, second);
    }

    #[inline(always)]
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, random: &mut Random) -> E::Bits {
        let free_sides = candidates & self.pattern_sides;
        if free_sides != self.free_sides {
            self.free_sides = free_sides;
            self.with_free_side = knowledge.geometry.sides(free_sides);
        }

        // Only a one-cell ship fits on a cell with no free side.
        let candidates = if knowledge.afloat.ships(1) > 0 { candidates } else { candidates & self.with_free_side };
        let primary = self.current.primary & candidates;
        let secondary = self.current.secondary & candidates;

        if !self.hit_counts.is_empty() && random.chance(self.config.learn_placement) {
            return best_of(primary | secondary, |cell| self.hit_counts[cell.index()]);
        }
        select_unpredictable(random.chance(self.config.primary_bias), primary, secondary).or_else(primary | secondary)
    }

    fn forget(&mut self) {
        self.hit_counts.clear();
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>, _: &[CellIndex]) {
        if self.config.learn_placement > 0.0 {
            self.hit_counts.resize(knowledge.geometry.board.size(), 0.0);
            for count in &mut self.hit_counts {
                *count *= self.config.decay;
            }
            for hit in knowledge.hits.iter() {
                self.hit_counts[hit.index()] += 1.0;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: Board = Board { columns: 10, rows: 10 };

    fn draw(pattern: Pattern) -> Vec<String> {
        let mut symbols = ['.'; 100];
        pattern.primary.for_each(|cell| symbols[cell.index()] = '1');
        pattern.secondary.for_each(|cell| symbols[cell.index()] = '2');
        symbols.chunks(10).map(String::from_iter).collect()
    }

    #[test]
    fn pattern_26_24_is_the_authors() {
        let pattern = pattern_26_24(BOARD);
        assert_eq!(draw(pattern)[..3], ["1.2.1.2.1.", ".1.2.1.2.1", "2.1.2.1.2."]);
        assert_eq!(pattern.primary.count(), 26);
    }

    #[test]
    fn pattern_30_20_is_the_authors() {
        #[rustfmt::skip]
        let expected = [
            "1.1.2.1.1.",
            ".2.1.2.1.1",
            "1.2.1.2.1.",
            ".1.2.1.2.1",
            "2.1.2.1.2.",
            ".2.1.2.1.2",
            "1.2.1.2.1.",
            ".1.2.1.2.1",
            "1.1.2.1.2.",
            ".1.1.2.1.1",
        ];
        assert_eq!(draw(pattern_30_20(BOARD)), expected);
    }
}
