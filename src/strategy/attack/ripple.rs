//! ripple: every shot sends a wave through a grid of weights.

use super::weights::{CREDIT, Weights, gain, whole_gains};
use super::{Hunt, HuntConfig};
use crate::game::{CellIndex, Geometry, Knowledge, Outcome};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::shot_loop;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Parameter, StrategyEntry};

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        gain("start", 3.0).about("the first weight of the diagonals† that must find the longest ship").reconstructed(),
        Parameter::whole("reach", 5, 0..=25)
            .about("how far a shot is felt; i steps away, it counts reach + 1 - i times†"),
        gain("hit_gain", 1.0).about("what a hit adds").reconstructed(),
        gain("miss_loss", 1.0).about("what a miss takes away").reconstructed(),
    ];
    let about = "fires at the heaviest cell; hits and misses ripple along their row and column";
    super::entry("ripple", about, Defaults::sink("none"), parameters, |settings, preparation| {
        let [start, miss_loss, hit_gain] = whole_gains(settings, ["start", "miss_loss", "hit_gain"]);
        let recipe = Waves {
            start,
            longest: preparation.rules.fleet()[0],
            reach: settings.number("reach") as i8,
            changes: [-miss_loss, hit_gain],
        };
        shot_loop::factory(recipe, settings, preparation)
    })
    .credit(CREDIT)
    .home("spread")
}

struct Waves {
    start: i32,
    longest: u8,
    reach: i8,
    /// After a miss, and after a hit.
    changes: [i32; 2],
}

struct Ripple<E> {
    weights: Weights<E>,
    changes: [i32; 2],
}

impl HuntConfig for Waves {
    type Hunt<E: Engine> = Ripple<E>;
    const INTERLEAVES_GAMES: bool = true;

    fn deduces_water(&self) -> bool {
        false
    }

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> Ripple<E> {
        let on_diagonal = geometry.board.cells().map(|cell| cell.row() % self.longest == cell.column() % self.longest);
        let first = on_diagonal.map(|is| if is { self.start } else { 0 });
        let (reach, change) = (i32::from(self.reach), self.changes[1].max(-self.changes[0]));
        let bound = self.start + 2 * reach * (reach + 1) * change;
        Ripple { weights: Weights::new(engine, geometry, first, self.reach, bound), changes: self.changes }
    }
}

impl<E: Engine> Hunt<E> for Ripple<E> {
    #[inline(always)]
    fn begin(&mut self, _: &mut Random) {
        self.weights.reset();
    }

    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        self.weights.heaviest(field)
    }

    #[inline(always)]
    fn observe(&mut self, _: &Knowledge<E::Bits>, spot: CellIndex, outcome: Outcome) {
        self.weights.shoot(spot, self.changes[usize::from(outcome != Outcome::Miss)]);
    }
}
