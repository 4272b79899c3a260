//! The sinkers as they play where hits are named, or under `salvo`.

use super::guided::Guided;
use super::named_density::NamedDensity;
use super::plain::PlainSinker;
use super::volley_density::VolleyDensity;
use crate::game::{Bits, CellIndex, HitReport, Knowledge, Outcome, Rules};
use crate::kernel::Engine;
use crate::random::Random;

pub(super) enum Adapted<B> {
    Guided(Guided<B>),
    NamedDensity(NamedDensity<B>),
    VolleyDensity(VolleyDensity<B>),
}

impl<B: Bits> Adapted<B> {
    pub fn new(sinker: PlainSinker<B>, rules: &Rules) -> Self {
        match sinker {
            PlainSinker::Density(_) if rules.hits == HitReport::Named => Self::NamedDensity(NamedDensity::new(rules)),
            PlainSinker::Density(density) => Self::VolleyDensity(VolleyDensity::new(density)),
            sinker => Self::Guided(Guided::new(sinker, rules)),
        }
    }

    /// The next shot while a hit is open, or `None` to leave it to the hunt.
    #[inline(never)]
    pub fn aim<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        knowledge: &Knowledge<B>,
        random: &mut Random,
    ) -> Option<CellIndex> {
        engine.enter(
            #[inline(always)]
            move || {
                let shot = match self {
                    Self::Guided(sinker) => sinker.aim(engine, knowledge, random),
                    Self::NamedDensity(sinker) => engine.pick(sinker.best_cells(knowledge), random),
                    Self::VolleyDensity(sinker) => engine.pick(sinker.best_cells(engine, knowledge), random),
                };
                Some(shot?.cell)
            },
        )
    }

    #[inline(never)]
    pub fn observe_hit(&mut self, knowledge: &Knowledge<B>, cell: CellIndex, outcome: Outcome, random: &mut Random) {
        if let Self::Guided(sinker) = self {
            sinker.observe_hit(knowledge, knowledge.geometry.shot(cell), outcome, random);
        }
    }
}
