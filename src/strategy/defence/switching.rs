//! `switching`: keeps one layout for several games and then draws another, which misleads an attack with a long memory.

use std::sync::Arc;

use super::BuiltinDefence;
use super::sampler::Sampler;
use crate::agent::Placement;
use crate::error::Result;
use crate::game::Layout;
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let about = "keeps one uniform layout for several games, then draws another";
    let every = Parameter::whole("every", 50, 1..=1_000_000_000).about("how many games a layout is kept for");
    super::entry("switching", about, vec![every], prepare).needs_match()
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    Ok(StrategyFactory::from_defence(Switching {
        sampler: Sampler::prepare(preparation)?,
        games_per_layout: settings.number("every") as u64,
        games_played: 0,
        current: Layout::default(),
    }))
}

#[derive(Clone)]
struct Switching {
    sampler: Arc<Sampler>,
    games_per_layout: u64,
    games_played: u64,
    current: Layout,
}

impl BuiltinDefence for Switching {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let placement = if self.games_played.is_multiple_of(self.games_per_layout) {
            self.sampler.draw(random, &mut self.current)
        } else {
            Placement::Preferred
        };

        self.games_played += 1;
        layout.set(&self.current.berths);
        placement
    }

    fn forget(&mut self) {
        self.games_played = 0;
    }
}
