//! Deathflame: shots a distance d apart.

use super::{Hunt, HuntConfig};
use crate::error::Result;
use crate::game::{Bits, CellIndex, Geometry, Knowledge, MAX_SIDE, Outcome};
use crate::kernel::{Engine, GapTracker};
use crate::random::Random;
use crate::strategy::shot_loop;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Kind, Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        Parameter::new("distance", Kind::Distance, Some("shortest".into()))
            .about("d: a number, a length afloat, or a schedule by ships sunk"),
        Parameter::choice("spacing", "gaps", &["gaps", "lattice"])
            .about("split the widest gaps, or fire on every d-th diagonal"),
        Parameter::choice("tighten", "step", &["step", "halve"])
            .about("how d shrinks where its lattice has no cell left")
            .only_with("spacing=lattice", |settings| settings.is("spacing", "lattice")),
    ];
    super::entry(
        "deathflame",
        "spaces its shots a distance d apart",
        Defaults { sink: "line", probe: "horizontal" },
        parameters,
        prepare,
    )
    .credit("Deathflame 0.1.0.1 by Mauro Bellati")
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let distance = match settings.word("distance") {
        "shortest" => Distance::Shortest,
        "longest" => Distance::Longest,
        schedule => Distance::BySinkings(schedule.split(' ').filter_map(|d| d.parse().ok()).collect()),
    };
    if settings.is("spacing", "gaps") {
        shot_loop::factory(ByGaps(distance), settings, preparation)
    } else {
        shot_loop::factory(ByLattice { distance, halves: settings.is("tighten", "halve") }, settings, preparation)
    }
}

#[derive(Clone)]
enum Distance {
    Shortest,
    Longest,
    /// Never empty. The last value holds to the end.
    BySinkings(Vec<u8>),
}

impl Distance {
    #[inline(always)]
    fn now<B>(&self, knowledge: &Knowledge<B>) -> u8 {
        match self {
            Self::Shortest => knowledge.afloat.shortest(),
            Self::Longest => knowledge.afloat.longest(),
            Self::BySinkings(schedule) => schedule[knowledge.sinkings.len().min(schedule.len() - 1)],
        }
    }
}

#[inline(always)]
fn with_room<B: Bits>(knowledge: &Knowledge<B>, field: B) -> B {
    knowledge.geometry.coverable(field, knowledge.afloat.shortest())
}

struct ByGaps(Distance);

struct WidestGaps<E: Engine> {
    distance: Distance,
    tracker: GapTracker<E>,
}

impl HuntConfig for ByGaps {
    type Hunt<E: Engine> = WidestGaps<E>;
    const INTERLEAVES_GAMES: bool = true;

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> WidestGaps<E> {
        WidestGaps { distance: self.0.clone(), tracker: GapTracker::new(engine, geometry) }
    }
}

impl<E: Engine> Hunt<E> for WidestGaps<E> {
    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        let gaps = self.tracker.follow(&knowledge.geometry, field);
        engine.widest_gaps(gaps, self.distance.now(knowledge), with_room(knowledge, field))
    }

    #[inline(always)]
    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, spot: CellIndex, outcome: Outcome) {
        self.tracker.observe(&knowledge.geometry, spot, outcome);
    }
}

#[derive(Clone)]
struct ByLattice {
    distance: Distance,
    halves: bool,
}

/// Every distance divides this, so a number below it has every residue equally often.
const MULTIPLE_OF_ALL_DISTANCES: u128 = 26_771_144_400;

struct Lattice<B> {
    recipe: ByLattice,
    /// The cells by distance, and by row + column modulo that distance.
    diagonals: Vec<Vec<B>>,
    offset: u64,
}

impl HuntConfig for ByLattice {
    type Hunt<E: Engine> = Lattice<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> Lattice<E::Bits> {
        let mut diagonals: Vec<_> = (0..=MAX_SIDE).map(|distance| vec![E::Bits::EMPTY; distance]).collect();
        for spot in geometry.all.iter() {
            let sum = usize::from(geometry.cell(spot).row() + geometry.cell(spot).column());
            (1..=MAX_SIDE).for_each(|distance| diagonals[distance][sum % distance] |= E::Bits::single(spot));
        }
        Lattice { recipe: self.clone(), diagonals, offset: 0 }
    }
}

impl<E: Engine> Hunt<E> for Lattice<E::Bits> {
    #[inline(always)]
    fn begin(&mut self, random: &mut Random) {
        self.offset = ((u128::from(random.word()) * MULTIPLE_OF_ALL_DISTANCES) >> 64) as u64;
    }

    #[inline(always)]
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, field: E::Bits, _: &mut Random) -> E::Bits {
        let roomy = with_room(knowledge, field);
        let mut distance = self.recipe.distance.now(knowledge);
        while distance > 1 {
            let cells = roomy & self.diagonals[usize::from(distance)][(self.offset % u64::from(distance)) as usize];
            if !cells.is_empty() {
                return cells;
            }
            distance = if self.recipe.halves { distance.div_ceil(2) } else { distance - 1 };
        }
        roomy
    }
}
