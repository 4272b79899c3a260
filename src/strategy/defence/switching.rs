//! Keeps one layout for a while and then draws another, to punish a long memory.

use std::sync::Arc;

use super::sampler::Sampler;
use super::{Placer, Placing};
use crate::game::Layout;
use crate::random::Random;
use crate::strategy::{Entry, Maker, Parameter};

pub(super) fn entry() -> Entry {
    let every = Parameter::whole("every", 50, 1..=1_000_000_000).about("the games that a layout is kept for").learned();
    super::entry(
        "switching",
        "keeps one uniform layout for some games, then draws another",
        vec![every],
        |settings, preparation| {
            let sampler = Sampler::prepare(preparation, false)?;
            Ok(Maker::placer(Switching {
                sampler,
                every: settings.number("every") as u64,
                games: 0,
                kept: Layout::default(),
            }))
        },
    )
    .needs_match()
}

#[derive(Clone)]
struct Switching {
    sampler: Arc<Sampler>,
    every: u64,
    games: u64,
    kept: Layout,
}

impl Placer for Switching {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placing {
        let is_due = self.games.is_multiple_of(self.every);
        let placing = if is_due { self.sampler.draw(random, &mut self.kept) } else { Placing::AsWished };
        self.games += 1;
        layout.set(&self.kept.berths);
        placing
    }

    fn forget(&mut self) {
        self.games = 0;
    }
}
