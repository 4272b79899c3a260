//! The sinkers. Each method does for every lane what that of a sinker in [`strategy`](crate::strategy) does for one
//! game.

mod density;
mod line;
mod queue;

use fearless_simd::Simd;

use super::SinkerPlan;
use super::boards::{Boards, Cells};
use super::knowledge::{Knowledge, Outcomes};
use super::numbers::Mask;
use super::random::Generators;
use crate::game::Rules;
use crate::kernel::OrientationMemory;

pub(super) enum Sinker<S: Simd> {
    None,
    Line(Box<line::Line<S>>),
    Queue(Box<queue::Queue<S>>),
    Density(Box<density::Density<S>>),
}

/// The lanes in which a sinker has a shot. It either names the cell, or leaves it to be drawn from the targets.
pub(super) struct Aim<S: Simd> {
    pub has_targets: Mask<S>,
    pub has_cell: Mask<S>,
    pub cell: Cells<S>,
}

impl<S: Simd> Sinker<S> {
    pub fn new(simd: S, plan: SinkerPlan, rules: &Rules) -> Self {
        match plan {
            SinkerPlan::None => Self::None,
            SinkerPlan::Line { probe } => Self::Line(line::Line::new(simd, probe).into()),
            SinkerPlan::Queue => Self::Queue(queue::Queue::new(simd, rules).into()),
            SinkerPlan::Density { hit_weight } => Self::Density(density::Density::new(simd, rules, hit_weight).into()),
        }
    }

    /// Gives `lane` the memory for its next game.
    #[inline(always)]
    pub fn recall(&mut self, lane: usize, memory: OrientationMemory) {
        if let Self::Queue(queue) = self {
            queue.horizontal_chances.set(lane, memory.horizontal_chance());
        }
    }

    /// Overwrites `targets`. They are empty in the lanes where it has none.
    #[inline(always)]
    pub fn aim(
        &mut self,
        knowledge: &Knowledge<S>,
        playing: Mask<S>,
        random: &mut Generators<S>,
        targets: &mut Boards<S>,
    ) -> Aim<S> {
        let shape = &knowledge.shape;
        let none = Mask::none(shape.simd);
        let mut aim =
            Aim { has_targets: none, has_cell: none, cell: Cells { row: shape.zero(), column: shape.zero() } };
        match self {
            Self::None => shape.clear(targets),
            Self::Line(line) => aim.has_targets = line.aim(knowledge, targets),
            Self::Density(density) => aim.has_targets = density.aim(knowledge, playing, targets),
            Self::Queue(queue) => {
                shape.clear(targets);
                (aim.has_cell, aim.cell) = queue.aim(knowledge, playing, random);
            }
        }
        aim
    }

    #[inline(always)]
    pub fn observe(&mut self, outcomes: &Outcomes<S>, random: &mut Generators<S>) {
        if let Self::Queue(queue) = self {
            queue.observe(outcomes, random);
        }
    }
}
