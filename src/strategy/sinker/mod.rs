//! The parts of an attack that finish a ship once it is hit.

mod density;
mod line;
mod neighbours;
mod queue;

use super::{Parameter, Settings};
use crate::game::{Knowledge, Orientation, Outcome, Rules, Shot};
use crate::kernel::Engine;
use crate::random::Random;

/// A sinker goes before the hunt whenever it has a shot.
pub(super) trait Sinker<E: Engine> {
    /// Starts a game.
    #[inline(always)]
    fn begin(&mut self) {}

    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, random: &mut Random) -> Option<Shot<E::Bits>>;

    /// Hears of every shot, the hunt's too, once `knowledge` has it.
    #[inline(always)]
    fn observe(
        &mut self,
        _knowledge: &Knowledge<E::Bits>,
        _shot: Shot<E::Bits>,
        _outcome: Outcome,
        _random: &mut Random,
    ) {
    }

    /// Starts a match or a solo game.
    fn forget(&mut self) {}

    /// Hears how a game of a match stood at its end.
    fn learn(&mut self, _knowledge: &Knowledge<E::Bits>) {}
}

/// What an attack sinks with unless it is told otherwise.
#[derive(Clone, Copy)]
pub(super) struct Defaults {
    pub sink: &'static str,
    pub probe: &'static str,
}

impl Defaults {
    pub fn sink(sink: &'static str) -> Self {
        Self { sink, probe: "random" }
    }
}

pub(super) fn parameters(defaults: Defaults) -> [Parameter; 4] {
    [
        Parameter::choice("sink", defaults.sink, &["none", "neighbours", "line", "queue", "density"])
            .about("how a ship is finished"),
        Parameter::choice("probe", defaults.probe, &["random", "horizontal", "vertical"])
            .about("sink=line: which sides of a lone hit go first")
            .only_with("sink=line", |settings| settings.is("sink", "line")),
        Parameter::flag("learn_orientation", true)
            .about("sink=queue: try first the way that this opponent's ships lay lately")
            .only_with("sink=queue", |settings| settings.is("sink", "queue"))
            .learned(),
        Parameter::number("hit_weight", 16.0, 1.0..=1e6)
            .about("sink=density: what each open hit multiplies a berth's count by")
            .only_with("sink=density", |settings| settings.is("sink", "density")),
    ]
}

pub(super) fn remembers(settings: &Settings) -> bool {
    settings.is("sink", "queue") && settings.flag("learn_orientation")
}

/// A sinker with its settings.
#[derive(Clone, Copy)]
pub(super) enum Choice {
    None,
    Neighbours,
    Line { probe: Option<Orientation> },
    Queue { learns: bool },
    Density { hit_weight: f64 },
}

/// Work that needs a sinker, whichever it is.
pub(super) trait SinkerTask<E: Engine> {
    type Output;

    fn with<S: Sinker<E> + 'static>(self, sinker: impl Fn() -> S) -> Self::Output;
}

impl Choice {
    pub fn new(settings: &Settings) -> Self {
        match settings.word("sink") {
            "neighbours" => Self::Neighbours,
            "line" if settings.is("probe", "random") => Self::Line { probe: None },
            "line" => Self::Line { probe: Some(Orientation::horizontal_if(settings.is("probe", "horizontal"))) },
            "queue" => Self::Queue { learns: settings.flag("learn_orientation") },
            "density" => Self::Density { hit_weight: settings.number("hit_weight") },
            _ => Self::None,
        }
    }

    pub fn run<E: Engine, T: SinkerTask<E>>(self, rules: &Rules, task: T) -> T::Output {
        if E::IS_FAST { self.build(rules, task) } else { task.with(|| self.build(rules, Boxing)) }
    }

    fn build<E: Engine, T: SinkerTask<E>>(self, rules: &Rules, task: T) -> T::Output {
        match self {
            Self::None => task.with(|| NoSinker),
            Self::Neighbours => task.with(|| neighbours::Neighbours::new(rules)),
            Self::Line { probe } => task.with(|| line::Line::new(rules, probe)),
            Self::Queue { learns } => task.with(|| queue::Queue::new(rules, learns)),
            Self::Density { hit_weight } => task.with(|| density::Density::new(rules, hit_weight)),
        }
    }
}

struct NoSinker;

impl<E: Engine> Sinker<E> for NoSinker {
    #[inline(always)]
    fn aim(&mut self, _: E, _: &Knowledge<E::Bits>, _: &mut Random) -> Option<Shot<E::Bits>> {
        None
    }
}

struct Boxing;

impl<E: Engine> SinkerTask<E> for Boxing {
    type Output = Box<dyn Sinker<E>>;

    fn with<S: Sinker<E> + 'static>(self, sinker: impl Fn() -> S) -> Box<dyn Sinker<E>> {
        Box::new(sinker())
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
