//! The sinkers as they play single shots with plain hits.

use super::density::Density;
use super::line::LineSinker;
use super::neighbours::Neighbours;
use super::queue::QueueSinker;
use crate::game::{Bits, Knowledge, Orientation, Outcome, Rules, Shot};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::Settings;

/// Its methods are those of [`Sinker`](super::Sinker).
// A plain tag is quicker to read than one that the compiler hides in a field.
#[repr(u8)]
pub(in crate::strategy) enum PlainSinker<B> {
    None,
    Neighbours(Neighbours),
    Line(LineSinker<B>),
    Queue(QueueSinker),
    Density(Box<Density>),
}

impl<B: Bits> PlainSinker<B> {
    pub fn new(settings: &Settings, rules: &Rules) -> Self {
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

    #[inline(always)]
    pub fn begin(&mut self) {
        match self {
            Self::None | Self::Line(_) | Self::Density(_) => {}
            Self::Neighbours(sinker) => sinker.begin(),
            Self::Queue(sinker) => sinker.begin(),
        }
    }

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
        }
    }

    #[inline(always)]
    pub fn observe(&mut self, knowledge: &Knowledge<B>, shot: Shot<B>, outcome: Outcome, random: &mut Random) {
        match self {
            Self::None | Self::Line(_) | Self::Density(_) => {}
            Self::Neighbours(sinker) => sinker.observe(knowledge, shot, outcome, random),
            Self::Queue(sinker) => sinker.observe(knowledge, shot, outcome, random),
        }
    }

    pub fn forget(&mut self) {
        if let Self::Queue(sinker) = self {
            sinker.forget();
        }
    }

    pub fn learn(&mut self, knowledge: &Knowledge<B>) {
        if let Self::Queue(sinker) = self {
            sinker.learn(knowledge);
        }
    }
}
