//! Sinkers. A *sinker* is the part of an attack that finishes a ship once it is hit.
//!
//! The other part is the *hunt*, which searches for ships. The parameter `sink` chooses an attack's sinker.

mod adapted;
mod density;
mod guided;
mod line;
mod named_density;
mod neighbours;
mod queue;
mod volley_density;

use adapted::Adapted;
use density::Density;
use line::LineSinker;
use neighbours::Neighbours;
use queue::QueueSinker;

use super::{Parameter, Settings};
use crate::game::{Bits, HitReport, Knowledge, Orientation, Outcome, Rules, Shot};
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
// A plain tag is quicker to read than one that the compiler hides in a field.
#[repr(u8)]
pub(super) enum Sinker<B> {
    None,
    Neighbours(Neighbours),
    Line(LineSinker<B>),
    Queue(QueueSinker),
    Density(Box<Density>),
    /// It stays out of the shot loop, so that it does not slow the others.
    Adapted(Box<Adapted<B>>),
}

impl<B: Bits> Sinker<B> {
    /// The sinker that the [`parameters`] in `settings` ask for.
    pub fn new(settings: &Settings, rules: &Rules) -> Self {
        let has_names = rules.hits == HitReport::Named;
        match Self::for_plain_shots(settings, rules) {
            Self::None => Self::None,
            sinker @ Self::Neighbours(_) if !has_names => sinker,
            sinker if has_names || rules.has_salvo() => Self::Adapted(Adapted::new(sinker, rules).into()),
            sinker => sinker,
        }
    }

    fn for_plain_shots(settings: &Settings, rules: &Rules) -> Self {
        match settings.word("sink") {
            "neighbours" => Self::Neighbours(Neighbours::new(rules)),
            "line" => {
                let probe = match settings.word("probe") {
                    "horizontal" => Some(Orientation::Horizontal),
                    "vertical" => Some(Orientation::Vertical),
                    _ => None,
                };
                Self::Line(LineSinker::new(probe))
            }
            "queue" => Self::Queue(QueueSinker::new(rules, settings.flag("learn_orientation"))),
            "density" => Self::Density(Density::new(rules, settings.number("hit_weight")).into()),
            _ => Self::None,
        }
    }

    /// Starts a game.
    #[inline(always)]
    pub fn begin(&mut self) {
        match self {
            Self::Neighbours(sinker) => sinker.begin(),
            Self::Queue(sinker) => sinker.begin(),
            Self::Adapted(sinker) => sinker.begin(),
            _ => {}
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
        match self {
            Self::None => None,
            Self::Neighbours(sinker) => sinker.aim(knowledge, knowledge.free),
            Self::Line(sinker) => engine.pick(sinker.best_cells(knowledge, knowledge.free)?, random),
            Self::Queue(sinker) => sinker.aim(engine, knowledge, knowledge.free, random),
            Self::Density(sinker) => engine.pick(sinker.best_cells(engine, knowledge)?, random),
            Self::Adapted(_) if knowledge.open_hits.is_empty() => None,
            Self::Adapted(sinker) => {
                let cell = lend(random, |random| sinker.aim(engine, knowledge, random))?;
                Some(knowledge.geometry.shot(cell))
            }
        }
    }

    /// Is called after a shot, once `knowledge` has recorded it. The hunt's misses may be left out while no hit is open.
    #[inline(always)]
    pub fn observe(&mut self, knowledge: &Knowledge<B>, shot: Shot<B>, outcome: Outcome, random: &mut Random) {
        match self {
            Self::Neighbours(sinker) => sinker.observe(knowledge, shot, outcome, random),
            Self::Queue(sinker) => sinker.observe(knowledge, shot, outcome, random),
            Self::Adapted(sinker) if outcome != Outcome::Miss => {
                lend(random, |random| sinker.observe_hit(knowledge, shot.cell, outcome, random));
            }
            _ => {}
        }
    }

    /// Clears what was learned. It is called before each match and each solo game.
    pub fn forget(&mut self) {
        if let Some(sinker) = self.learner() {
            sinker.forget();
        }
    }

    /// Learns from the final state of one game of a match.
    pub fn learn(&mut self, knowledge: &Knowledge<B>) {
        if let Some(sinker) = self.learner() {
            sinker.learn(knowledge);
        }
    }

    /// The one kind of sinker that learns.
    fn learner(&mut self) -> Option<&mut QueueSinker> {
        match self {
            Self::Queue(sinker) => Some(sinker),
            Self::Adapted(adapted) => match &mut **adapted {
                Adapted::Guided(guided) => guided.sinker.learner(),
                _ => None,
            },
            _ => None,
        }
    }
}

/// Has a call that is not inlined draw from a copy of `random`, so that the shot loop can keep that in registers.
#[inline(always)]
fn lend<T>(random: &mut Random, call: impl FnOnce(&mut Random) -> T) -> T {
    let mut copy = random.clone();
    let result = call(&mut copy);
    *random = copy;
    result
}
