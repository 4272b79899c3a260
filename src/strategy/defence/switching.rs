//! Keeps one layout for a while and then draws another, to punish a long memory.

use std::sync::Arc;

use super::sampler::Sampler;
use super::{BuiltinDefence, Placement};
use crate::game::Layout;
use crate::random::Random;
use crate::strategy::{Parameter, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let every = Parameter::whole("every", 50, 1..=1_000_000_000).about("the games that a layout is kept for").learned();
    super::entry(
        "switching",
        "keeps one uniform layout for some games, then draws another",
        vec![every],
        |settings, preparation| {
            let sampler = Sampler::prepare(preparation, false)?;
            Ok(StrategyFactory::placer(Switching {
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

impl BuiltinDefence for Switching {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let is_due = self.games.is_multiple_of(self.every);
        let placing = if is_due { self.sampler.draw(random, &mut self.kept) } else { Placement::Preferred };
        self.games += 1;
        layout.set(&self.kept.berths);
        placing
    }

    fn forget(&mut self) {
        self.games = 0;
    }
}
