//! `deathflame`: spaces its hunting shots a distance d apart.
//!
//! `spacing` selects one of two hunts. One splits the widest gaps between earlier shots, and the other fires on
//! every d-th diagonal.

use super::{Hunt, HuntConfig};
use crate::error::Result;
use crate::game::{Bits, CellIndex, Geometry, Knowledge, MAX_SIDE, Outcome};
use crate::kernel::{Engine, GapTracker};
use crate::random::Random;
use crate::strategy::sinker::Defaults;
use crate::strategy::{Parameter, ParameterKind, Preparation, Settings, StrategyEntry, StrategyFactory, shot_loop};

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        Parameter::new("distance", ParameterKind::Distance, Some("shortest".into()))
            .about("d: a number, the shortest or longest length afloat, or a list by ships sunk"),
        Parameter::choice("spacing", "gaps", &["gaps", "lattice"])
            .about("gaps splits the widest gaps; lattice fires on every d-th diagonal"),
        Parameter::choice("tighten", "step", &["step", "halve"])
            .about("whether d drops by 1 or halves when the lattice has no cell left")
            .only_with("spacing=lattice", |settings| settings.is("spacing", "lattice")),
    ];
    let about = "spaces its hunting shots a distance d apart";
    let sinker = Defaults { sink: "line", probe: "horizontal" };
    super::entry("deathflame", about, sinker, parameters, prepare).credit("Deathflame 0.1.0.1 by Mauro Bellati")
}

/// How the distance between hunting shots follows from the state of the game.
#[derive(Clone)]
enum DistanceRule {
    ShortestAfloat,
    LongestAfloat,
    /// Indexed by the number of sinkings. It is never empty, and its last value holds to the end of the game.
    ByShipsSunk(Vec<u8>),
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let distance = match settings.word("distance") {
        "shortest" => DistanceRule::ShortestAfloat,
        "longest" => DistanceRule::LongestAfloat,
        schedule => DistanceRule::ByShipsSunk(schedule.split(' ').filter_map(|word| word.parse().ok()).collect()),
    };

    if settings.is("spacing", "gaps") {
        shot_loop::factory(GapConfig(distance), settings, preparation)
    } else {
        shot_loop::factory(LatticeConfig { distance, halves: settings.is("tighten", "halve") }, settings, preparation)
    }
}

#[inline(always)]
fn current_distance<B>(rule: &DistanceRule, knowledge: &Knowledge<B>) -> u8 {
    match rule {
        DistanceRule::ShortestAfloat => knowledge.afloat.shortest(),
        DistanceRule::LongestAfloat => knowledge.afloat.longest(),
        DistanceRule::ByShipsSunk(schedule) => schedule[knowledge.sinkings.len().min(schedule.len() - 1)],
    }
}

/// The candidates where the shortest ship afloat still fits.
#[inline(always)]
fn where_a_ship_fits<B: Bits>(knowledge: &Knowledge<B>, candidates: B) -> B {
    knowledge.geometry.coverable(candidates, knowledge.afloat.shortest())
}

struct GapConfig(DistanceRule);

/// `spacing=gaps`.
struct GapHunt<E: Engine> {
    distance: DistanceRule,
    tracker: GapTracker<E>,
}

impl HuntConfig for GapConfig {
    type Hunt<E: Engine> = GapHunt<E>;

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> GapHunt<E> {
        GapHunt { distance: self.0.clone(), tracker: GapTracker::new(engine, geometry) }
    }
}

impl<E: Engine> Hunt<E> for GapHunt<E> {
    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        let gaps = self.tracker.update(&knowledge.geometry, candidates);
        engine.widest_gaps(gaps, current_distance(&self.distance, knowledge), where_a_ship_fits(knowledge, candidates))
    }

    #[inline(always)]
    fn begin_volley(&mut self, knowledge: &Knowledge<E::Bits>) {
        self.tracker.save(&knowledge.geometry, knowledge.free);
    }

    #[inline(always)]
    fn end_volley(&mut self) {
        self.tracker.restore();
    }

    #[inline(always)]
    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, cell: CellIndex, outcome: Outcome) {
        self.tracker.observe(&knowledge.geometry, cell, outcome);
    }
}

#[derive(Clone)]
struct LatticeConfig {
    distance: DistanceRule,
    /// Whether d halves when its lattice has no cell left. Otherwise it drops by 1.
    halves: bool,
}

/// The least common multiple of 1 to 26. A uniform number below it is uniform modulo every distance.
const LCM_OF_DISTANCES: u128 = 26_771_144_400;

/// `spacing=lattice`.
struct LatticeHunt<B> {
    config: LatticeConfig,
    /// `lattices[d][r]` holds the cells where (row + column) mod d = r.
    lattices: Vec<Vec<B>>,
    /// Drawn for each game. At distance d, the hunt uses the lattice with r = `offset` mod d.
    offset: u64,
}

impl HuntConfig for LatticeConfig {
    type Hunt<E: Engine> = LatticeHunt<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> LatticeHunt<E::Bits> {
        let mut lattices: Vec<_> = (0..=MAX_SIDE).map(|distance| vec![E::Bits::EMPTY; distance]).collect();
        for index in geometry.all.iter() {
            let cell = geometry.cell(index);
            let diagonal = usize::from(cell.row() + cell.column());
            for (distance, by_remainder) in lattices.iter_mut().enumerate().skip(1) {
                by_remainder[diagonal % distance] |= E::Bits::single(index);
            }
        }
        LatticeHunt { config: self.clone(), lattices, offset: 0 }
    }
}

impl<E: Engine> Hunt<E> for LatticeHunt<E::Bits> {
    #[inline(always)]
    fn begin(&mut self, random: &mut Random) {
        // This is `Random::below`, for a bound that need not fit a `usize`.
        self.offset = ((u128::from(random.word()) * LCM_OF_DISTANCES) >> 64) as u64;
    }

    #[inline(always)]
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, _: &mut Random) -> E::Bits {
        let candidates = where_a_ship_fits(knowledge, candidates);

        let mut distance = current_distance(&self.config.distance, knowledge);
        while distance > 1 {
            let remainder = (self.offset % u64::from(distance)) as usize;
            let on_lattice = candidates & self.lattices[usize::from(distance)][remainder];
            if !on_lattice.is_empty() {
                return on_lattice;
            }
            distance = if self.config.halves { distance.div_ceil(2) } else { distance - 1 };
        }
        candidates
    }
}
