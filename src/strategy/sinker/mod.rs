//! Sinkers. A *sinker* is the part of an attack that finishes a ship once it is hit.
//!
//! The other part is the *hunt*, which searches for ships. The parameter `sink` chooses an attack's sinker.

mod adapted;
mod density;
mod guided;
mod line;
mod named_density;
mod neighbours;
mod plain;
mod queue;
mod volley_density;

use adapted::Adapted;
use plain::PlainSinker;

use super::{Parameter, Settings};
use crate::game::{Bits, HitReport, Knowledge, Outcome, Rules, Shot};
use crate::kernel::Engine;
use crate::random::Random;

/// One attack's defaults for the parameters `sink` and `probe`.
#[derive(Clone, Copy)]
pub(super) struct Defaults {
    pub sink: &'static str,
    pub probe: &'static str,
}

impl Defaults {
    /// The sinker called `sink`, which probes in a random direction if it is `line`.
    pub fn sink(sink: &'static str) -> Self {
        Self { sink, probe: "random" }
    }
}

/// The parameters that choose and configure the sinker.
pub(super) fn parameters(defaults: Defaults) -> Vec<Parameter> {
    vec![
        Parameter::choice("sink", defaults.sink, &["none", "neighbours", "line", "queue", "density"])
            .about("the sinker, which finishes a ship once the hunt has hit it"),
        Parameter::choice("probe", defaults.probe, &["random", "horizontal", "vertical"])
            .about("sink=line: which sides of a single hit are tried first")
            .only_with("sink=line", |settings| settings.is("sink", "line")),
        Parameter::flag("learn_orientation", true)
            .about("sink=queue: first try the orientation of this opponent's recent ships")
            .only_with("sink=queue", |settings| settings.is("sink", "queue"))
            .only_in_matches(),
        Parameter::number("hit_weight", 16.0, 1.0..=1e6)
            .about("sink=density: each hit in a berth multiplies its weight by this")
            .only_with("sink=density", |settings| settings.is("sink", "density")),
    ]
}

/// Whether the sinker carries anything from one game of a match to the next.
pub(super) fn remembers(settings: &Settings) -> bool {
    settings.is("sink", "queue") && settings.flag("learn_orientation")
}

/// Whether the sinker needs to know which hits belong to sunk ships.
pub(super) fn reads_sinkings(settings: &Settings) -> bool {
    !matches!(settings.word("sink"), "none" | "neighbours")
}

/// Finishes ships that have been hit. It is asked for every shot, and the hunt fires only if it has none.
pub(super) struct Sinker<B> {
    /// The loop for plain single shots asks this directly.
    pub plain: PlainSinker<B>,
    /// Where hits are named or under `salvo`, this may take the place of `plain`.
    adapted: Option<Box<Adapted<B>>>,
}

impl<B: Bits> Sinker<B> {
    /// The sinker that the [`parameters`] in `settings` ask for.
    pub fn new(settings: &Settings, rules: &Rules) -> Self {
        let plain = PlainSinker::new(settings, rules);
        let adapts = match plain {
            PlainSinker::None => false,
            PlainSinker::Neighbours(_) => rules.hits == HitReport::Named,
            _ => rules.hits == HitReport::Named || rules.has_salvo(),
        };
        if adapts {
            Self { plain: PlainSinker::None, adapted: Some(Adapted::new(plain, rules).into()) }
        } else {
            Self { plain, adapted: None }
        }
    }

    /// Starts a game.
    #[inline(always)]
    pub fn begin(&mut self) {
        match self.adapted.as_deref_mut() {
            Some(Adapted::Guided(guided)) => guided.begin(),
            _ => self.plain.begin(),
        }
    }

    /// The next shot, or `None` to leave it to the hunt.
    #[inline(always)]
    pub fn aim<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        knowledge: &Knowledge<B>,
        random: &mut Random,
    ) -> Option<Shot<B>> {
        match &mut self.adapted {
            None => self.plain.aim(engine, knowledge, random),
            Some(_) if knowledge.open_hits.is_empty() => None,
            Some(sinker) => Some(knowledge.geometry.shot(sinker.aim(engine, knowledge, random)?)),
        }
    }

    /// Is called after a shot, once `knowledge` has recorded it. Misses may be left out.
    #[inline(always)]
    pub fn observe(&mut self, knowledge: &Knowledge<B>, shot: Shot<B>, outcome: Outcome, random: &mut Random) {
        match &mut self.adapted {
            _ if outcome == Outcome::Miss => {}
            None => self.plain.observe(knowledge, shot, outcome, random),
            Some(sinker) => sinker.observe_hit(knowledge, shot.cell, outcome, random),
        }
    }

    /// Clears what was learned. It is called before each match and each solo game.
    pub fn forget(&mut self) {
        self.learner().forget();
    }

    /// Learns from the final state of one game of a match.
    pub fn learn(&mut self, knowledge: &Knowledge<B>) {
        self.learner().learn(knowledge);
    }

    /// The sinker that may learn.
    fn learner(&mut self) -> &mut PlainSinker<B> {
        match self.adapted.as_deref_mut() {
            Some(Adapted::Guided(guided)) => &mut guided.sinker,
            _ => &mut self.plain,
        }
    }
}
