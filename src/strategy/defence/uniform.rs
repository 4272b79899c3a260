//! Every legal layout equally likely.

use std::sync::Arc;

use super::sampler::Sampler;
use super::{Placer, Placing};
use crate::game::Layout;
use crate::random::Random;
use crate::strategy::{Entry, Maker};

pub(super) fn entry() -> Entry {
    super::entry("uniform", "every legal layout is equally likely", Vec::new(), |_, preparation| {
        Ok(Maker::placer(Uniform(Sampler::prepare(preparation, false)?)))
    })
}

pub(super) fn apart() -> Entry {
    super::entry("apart", "uniform among the layouts where no ships share a side", Vec::new(), |_, preparation| {
        Ok(Maker::placer(Uniform(Sampler::prepare(preparation, true)?)))
    })
}

#[derive(Clone)]
struct Uniform(Arc<Sampler>);

impl Placer for Uniform {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placing {
        self.0.draw(random, layout)
    }
}
