//! The hunts. Each method does for every lane what that of a hunt in [`strategy`](crate::strategy) does for one game.

mod berth_count;
mod bisector;
mod gaps;
mod patterns;
mod weights;

use fearless_simd::Simd;

use super::HuntPlan;
use super::boards::{Boards, Shape};
use super::knowledge::{Knowledge, Outcomes};
use super::numbers::Mask;
use super::random::Generators;

pub(super) enum Hunt<S: Simd> {
    Random,
    Parity(Box<patterns::Parity<S>>),
    Kobayashi(Box<patterns::Kobayashi<S>>),
    BerthCount(Box<berth_count::BerthCount<S>>),
    WidestGaps(Box<gaps::WidestGaps<S>>),
    Ripple(Box<weights::Weights<S>>),
    Bisector(Box<bisector::Bisector<S>>),
}

impl<S: Simd> Hunt<S> {
    pub fn new(plan: &HuntPlan, knowledge: &Knowledge<S>) -> Self {
        let shape = &knowledge.shape;
        match plan {
            HuntPlan::Random => Self::Random,
            HuntPlan::Parity { by_parity } => Self::Parity(patterns::Parity::new(shape, *by_parity).into()),
            HuntPlan::Kobayashi(plan) => Self::Kobayashi(patterns::Kobayashi::new(shape, plan).into()),
            HuntPlan::BerthCount { max_ships_per_length } => {
                Self::BerthCount(berth_count::BerthCount::new(knowledge, *max_ships_per_length).into())
            }
            HuntPlan::WidestGaps(distance) => Self::WidestGaps(gaps::WidestGaps::new(shape, distance.clone()).into()),
            HuntPlan::Weights(weights, None) => Self::Ripple(weights::Weights::new(shape, weights).into()),
            HuntPlan::Weights(weights, Some(plan)) => {
                Self::Bisector(bisector::Bisector::new(shape, weights, *plan).into())
            }
        }
    }

    /// Whether it is most of a step's work. Lanes pay for a hunt in every step, and one game alone only while it hunts.
    pub fn is_costly(&self) -> bool {
        matches!(self, Self::BerthCount(_) | Self::WidestGaps(_) | Self::Bisector(_))
    }

    #[inline(always)]
    pub fn begin(&mut self, shape: &Shape<S>, starting: Mask<S>, random: &mut Generators<S>) {
        match self {
            Self::Random | Self::BerthCount(_) | Self::WidestGaps(_) => {}
            Self::Parity(hunt) => hunt.begin(shape, starting, random),
            Self::Kobayashi(hunt) => hunt.begin(shape, starting, random),
            Self::Ripple(weights) => weights.begin(starting),
            Self::Bisector(hunt) => hunt.begin(shape, starting),
        }
    }

    /// Adds the best free cells of the lanes that are `hunting` to `targets`.
    #[inline(always)]
    pub fn aim(
        &mut self,
        knowledge: &Knowledge<S>,
        hunting: Mask<S>,
        random: &mut Generators<S>,
        targets: &mut Boards<S>,
    ) {
        match self {
            Self::Random => {
                for row in knowledge.shape.rows() {
                    targets[row] |= knowledge.free[row] & hunting;
                }
            }
            Self::Parity(hunt) => hunt.aim(knowledge, hunting, targets),
            Self::Kobayashi(hunt) => hunt.aim(knowledge, hunting, random, targets),
            Self::BerthCount(hunt) => hunt.aim(knowledge, hunting, targets),
            Self::WidestGaps(hunt) => hunt.aim(knowledge, hunting, targets),
            Self::Ripple(weights) => weights.add_highest(&knowledge.shape, hunting, targets),
            Self::Bisector(hunt) => hunt.weights.add_highest(&knowledge.shape, hunting, targets),
        }
    }

    #[inline(always)]
    pub fn observe(&mut self, knowledge: &Knowledge<S>, outcomes: &Outcomes<S>) {
        match self {
            Self::Random | Self::Parity(_) | Self::Kobayashi(_) | Self::BerthCount(_) | Self::WidestGaps(_) => {}
            Self::Ripple(weights) => weights.record_shots(&knowledge.shape, outcomes, None),
            Self::Bisector(hunt) => hunt.observe(knowledge, outcomes),
        }
    }
}
