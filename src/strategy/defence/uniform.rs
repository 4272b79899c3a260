//! Every legal layout equally likely.

use std::sync::Arc;

use super::sampler::Sampler;
use super::{BuiltinDefence, Placement};
use crate::game::Layout;
use crate::random::Random;
use crate::strategy::{StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    super::entry("uniform", "every legal layout is equally likely", Vec::new(), |_, preparation| {
        Ok(StrategyFactory::placer(Uniform(Sampler::prepare(preparation, false)?)))
    })
}

pub(super) fn apart() -> StrategyEntry {
    super::entry("apart", "uniform among the layouts where no ships share a side", Vec::new(), |_, preparation| {
        Ok(StrategyFactory::placer(Uniform(Sampler::prepare(preparation, true)?)))
    })
}

#[derive(Clone)]
struct Uniform(Arc<Sampler>);

impl BuiltinDefence for Uniform {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        self.0.draw(random, layout)
    }
}
