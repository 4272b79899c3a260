//! Sinkers. A *sinker* is the part of an attack that finishes a ship once it is hit.
//!
//! The other part is the *hunt*, which searches for ships. The parameter `sink` chooses an attack's sinker.

mod density;
mod line;
mod neighbours;
mod queue;

use super::{Parameter, Settings};
use crate::game::{Knowledge, Orientation, Outcome, Rules, Shot};
use crate::kernel::Engine;
use crate::kernel::lanes::SinkerPlan;
use crate::random::Random;

/// Finishes ships that have been hit. It is asked for every shot, and the hunt fires only if it has none.
pub(super) trait Sinker<E: Engine> {
    /// Starts a game.
    #[inline(always)]
    fn begin(&mut self) {}

    /// The next shot, or `None` to leave it to the hunt.
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, random: &mut Random) -> Option<Shot<E::Bits>>;

    /// Is called after a shot, once `knowledge` has recorded it. The hunt's misses may be left out while no hit is open.
    #[inline(always)]
    fn observe(
        &mut self,
        _knowledge: &Knowledge<E::Bits>,
        _shot: Shot<E::Bits>,
        _outcome: Outcome,
        _random: &mut Random,
    ) {
    }

    /// Clears what was learned. It is called before each match and each solo game.
    fn forget(&mut self) {}

    /// Learns from the final state of one game of a match.
    fn learn(&mut self, _knowledge: &Knowledge<E::Bits>) {}
}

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
    SinkerConfig::new(settings).learns_orientation()
}

/// Which sinker an attack uses, with its settings.
#[derive(Clone, Copy)]
pub(super) enum SinkerConfig {
    None,
    Neighbours,
    Line { probe: Option<Orientation> },
    Queue { learns_orientation: bool },
    Density { hit_weight: f64 },
}

/// Code that is generic over the sinker's type, so that the sinker can be inlined into it.
pub(super) trait SinkerTask<E: Engine> {
    type Output;

    fn with<S: Sinker<E> + 'static>(self, sinker: S) -> Self::Output;
}

impl SinkerConfig {
    pub fn new(settings: &Settings) -> Self {
        match settings.word("sink") {
            "neighbours" => Self::Neighbours,
            "line" => {
                let probe = match settings.word("probe") {
                    "horizontal" => Some(Orientation::Horizontal),
                    "vertical" => Some(Orientation::Vertical),
                    _ => None,
                };
                Self::Line { probe }
            }
            "queue" => Self::Queue { learns_orientation: settings.flag("learn_orientation") },
            "density" => Self::Density { hit_weight: settings.number("hit_weight") },
            _ => Self::None,
        }
    }

    pub fn learns_orientation(self) -> bool {
        matches!(self, Self::Queue { learns_orientation: true })
    }

    /// None if lanes do not cover it.
    pub fn in_lanes(self) -> Option<SinkerPlan> {
        match self {
            Self::None => Some(SinkerPlan::None),
            Self::Neighbours => None,
            Self::Line { probe } => Some(SinkerPlan::Line { probe }),
            Self::Queue { .. } => Some(SinkerPlan::Queue),
            Self::Density { hit_weight } => Some(SinkerPlan::Density { hit_weight }),
        }
    }

    /// Runs `task` with this sinker.
    ///
    /// Only a fast engine gets a copy of `task` for each type of sinker. The others get a boxed sinker, which saves
    /// compile time.
    pub fn run<E: Engine, T: SinkerTask<E>>(self, rules: &Rules, task: T) -> T::Output {
        if E::IS_SIMD { self.run_unboxed(rules, task) } else { task.with(self.run_unboxed(rules, MakeBoxed)) }
    }

    fn run_unboxed<E: Engine, T: SinkerTask<E>>(self, rules: &Rules, task: T) -> T::Output {
        match self {
            Self::None => task.with(NoSinker),
            Self::Neighbours => task.with(neighbours::Neighbours::new(rules)),
            Self::Line { probe } => task.with(line::LineSinker::new(rules, probe)),
            Self::Queue { learns_orientation } => task.with(queue::QueueSinker::new(rules, learns_orientation)),
            Self::Density { hit_weight } => task.with(density::Density::new(rules, hit_weight)),
        }
    }
}

/// `sink=none`: leaves every shot to the hunt.
struct NoSinker;

impl<E: Engine> Sinker<E> for NoSinker {
    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, _: &mut Random) -> Option<Shot<E::Bits>> {
        None
    }
}

/// The task that returns its sinker in a box.
struct MakeBoxed;

impl<E: Engine> SinkerTask<E> for MakeBoxed {
    type Output = Box<dyn Sinker<E>>;

    fn with<S: Sinker<E> + 'static>(self, sinker: S) -> Box<dyn Sinker<E>> {
        Box::new(sinker)
    }
}

impl<E: Engine> Sinker<E> for Box<dyn Sinker<E>> {
    fn begin(&mut self) {
        (**self).begin();
    }

    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, random: &mut Random) -> Option<Shot<E::Bits>> {
        (**self).aim(engine, knowledge, random)
    }

    fn observe(&mut self, knowledge: &Knowledge<E::Bits>, shot: Shot<E::Bits>, outcome: Outcome, random: &mut Random) {
        (**self).observe(knowledge, shot, outcome, random);
    }

    fn forget(&mut self) {
        (**self).forget();
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>) {
        (**self).learn(knowledge);
    }
}
