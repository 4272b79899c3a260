//! Kobayashi Maru: a checkerboard in two tiers.

use super::{Hunt, HuntConfig};
use crate::error::Result;
use crate::game::{Bits, Board, Cell, CellIndex, Geometry, Knowledge};
use crate::input::{MEGABYTE, grid};
use crate::kernel::{Engine, best_of};
use crate::random::Random;
use crate::strategy::shot_loop;
use crate::strategy::sinker::{self, Defaults};
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let built_in = |parameter: Parameter| {
        parameter.only_with("no `pattern_file`", |settings| settings.get("pattern_file").is_none())
    };
    let parameters = vec![
        built_in(Parameter::choice("pattern", "mixed", &["26+24", "30+20", "mixed"]))
            .about("how the 50 cells split into primary and secondary; mixed draws one each game"),
        built_in(Parameter::probability("mix", 0.7))
            .about("the chance that mixed draws 26+24")
            .only_with("pattern=mixed", |settings| settings.is("pattern", "mixed")),
        Parameter::file("pattern_file").about("a grid of your own: 1 is primary, 2 secondary"),
        Parameter::probability("primary_bias", 0.9).about("the chance that a hunting shot takes a primary cell"),
        Parameter::probability("learn_placement", 0.0)
            .about("the chance that a hunting shot goes where this opponent's ships were hit most")
            .learned(),
        Parameter::probability("decay", 1.0)
            .about("what those counts are multiplied by after each game")
            .only_with("`learn_placement` above 0", learns_placement)
            .learned(),
    ];
    super::entry("kobayashi", "hunts on a checkerboard in two tiers", Defaults::sink("queue"), parameters, prepare)
        .credit("Kobayashi Maru 1.1.1 by Fabio Rocca")
        .home("heatmap")
        .remembers(|settings| learns_placement(settings) || sinker::remembers(settings))
}

fn learns_placement(settings: &Settings) -> bool {
    settings.number("learn_placement") > 0.0
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Tier {
    Outside,
    Primary,
    Secondary,
}

fn pattern(board: Board, is_primary: impl Fn(Cell) -> bool) -> Vec<Tier> {
    let tier = |cell: Cell| match (cell.row() + cell.column()) % 2 {
        0 if is_primary(cell) => Tier::Primary,
        0 => Tier::Secondary,
        _ => Tier::Outside,
    };
    board.cells().map(tier).collect()
}

fn diagonal(cell: Cell) -> u8 {
    cell.row().wrapping_sub(cell.column()) % 4
}

fn pattern_26_24(board: Board) -> Vec<Tier> {
    pattern(board, |cell| diagonal(cell) == 0)
}

fn pattern_30_20(board: Board) -> Vec<Tier> {
    pattern(board, |cell| {
        let (top, left) = (cell.row(), cell.column());
        let (bottom, right) = (board.rows - 1 - top, board.columns - 1 - left);
        diagonal(cell) == 2 || top.max(right) < 2 || bottom.max(left) < 2 || top + left == 0 || bottom + right == 0
    })
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let board = preparation.rules.board;
    let (patterns, mix) = match (settings.get("pattern_file"), settings.word("pattern")) {
        (Some(_), _) => {
            let source = preparation.file(settings, "pattern_file", MEGABYTE)?;
            let check = |number| (![0.0, 1.0, 2.0].contains(&number)).then_some("is not 1, 2, . or 0");
            let tier = |number: f64| [Tier::Outside, Tier::Primary, Tier::Secondary][number as usize];
            let own: Vec<Tier> = grid::numbers(&source, board.shape(), check)?.into_iter().map(tier).collect();
            ([own.clone(), own], 1.0)
        }
        (None, name) => {
            let mix = if name == "mixed" { settings.number("mix") } else { f64::from(name == "26+24") };
            ([pattern_26_24(board), pattern_30_20(board)], mix)
        }
    };
    let odds = Odds {
        mix,
        primary_bias: settings.number("primary_bias"),
        learn_placement: settings.number("learn_placement"),
        decay: settings.number("decay"),
    };
    shot_loop::factory(Patterns { patterns, odds }, settings, preparation)
}

#[derive(Clone, Copy)]
struct Odds {
    mix: f64,
    primary_bias: f64,
    learn_placement: f64,
    decay: f64,
}

struct Patterns {
    patterns: [Vec<Tier>; 2],
    odds: Odds,
}

struct Kobayashi<B> {
    /// The primary and secondary cells of each pattern.
    patterns: [[B; 2]; 2],
    drawn: [B; 2],
    /// The sides of all pattern cells. Hunting seldom fires at one, so the next two seldom change.
    sides: B,
    unshot_sides: B,
    /// The cells beside `unshot_sides`.
    roomy: B,
    odds: Odds,
    /// How often each cell was a hit in earlier games. Empty until there are any.
    hit_counts: Vec<f64>,
}

impl HuntConfig for Patterns {
    type Hunt<E: Engine> = Kobayashi<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> Kobayashi<E::Bits> {
        let patterns = self.patterns.each_ref().map(|tiers| {
            [Tier::Primary, Tier::Secondary]
                .map(|tier| geometry.select(|cell| tiers[geometry.board.index_of(cell).index()] == tier))
        });
        let (empty, sides) = (
            E::Bits::EMPTY,
            geometry.sides(patterns.as_flattened().iter().fold(E::Bits::EMPTY, |all, &tier| all | tier)),
        );
        Kobayashi {
            patterns,
            drawn: patterns[0],
            sides,
            unshot_sides: empty,
            roomy: empty,
            odds: self.odds,
            hit_counts: Vec::new(),
        }
    }
}

impl<E: Engine> Hunt<E> for Kobayashi<E::Bits> {
    #[inline(always)]
    fn begin(&mut self, random: &mut Random) {
        self.drawn = self.patterns[usize::from(!random.chance(self.odds.mix))];
    }

    #[inline(always)]
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, field: E::Bits, random: &mut Random) -> E::Bits {
        if field & self.sides != self.unshot_sides {
            (self.unshot_sides, self.roomy) = (field & self.sides, knowledge.geometry.sides(field & self.sides));
        }
        let roomy = if knowledge.afloat.ships(1) > 0 { field } else { field & self.roomy };
        let (primary, secondary) = (self.drawn[0] & roomy, self.drawn[1] & roomy);
        if !self.hit_counts.is_empty() && random.chance(self.odds.learn_placement) {
            return best_of(primary | secondary, |spot| self.hit_counts[spot.index()]);
        }
        std::hint::select_unpredictable(random.chance(self.odds.primary_bias), primary, secondary)
            .or_else(primary | secondary)
    }

    fn forget(&mut self) {
        self.hit_counts.clear();
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>, _: &[CellIndex]) {
        if self.odds.learn_placement > 0.0 {
            self.hit_counts.resize(knowledge.geometry.board.size(), 0.0);
            self.hit_counts.iter_mut().for_each(|count| *count *= self.odds.decay);
            knowledge.hits.iter().for_each(|spot| self.hit_counts[spot.index()] += 1.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(tiers: &[Tier]) -> Vec<String> {
        tiers.chunks(10).map(|row| row.iter().map(|&tier| ['.', '1', '2'][tier as usize]).collect()).collect()
    }

    #[test]
    fn the_patterns_are_the_authors() {
        let board = Board { columns: 10, rows: 10 };
        assert_eq!(drawn(&pattern_26_24(board))[..3], ["1.2.1.2.1.", ".1.2.1.2.1", "2.1.2.1.2."]);
        assert_eq!(pattern_26_24(board).iter().filter(|&&tier| tier == Tier::Primary).count(), 26);
        let expected = "1.1.2.1.1. .2.1.2.1.1 1.2.1.2.1. .1.2.1.2.1 2.1.2.1.2. .2.1.2.1.2 1.2.1.2.1. .1.2.1.2.1 1.1.2.1.2. .1.1.2.1.1";
        assert_eq!(drawn(&pattern_30_20(board)).join(" "), expected);
    }
}
