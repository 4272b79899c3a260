//! `fixed`: takes its layouts from a given list.

use std::sync::Arc;

use super::BuiltinDefence;
use crate::agent::Placement;
use crate::error::Result;
use crate::game::{Berth, Layout, layout_file};
use crate::input::MEGABYTE;
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, PreparedStrategy, Settings, StrategyEntry, StrategyFactory};

const MAX_FILE_BYTES: u64 = 100 * MEGABYTE;

pub(super) fn entry() -> StrategyEntry {
    let about = "draws one of the layouts in a file for each game";
    let file = Parameter::file("file").about("the layouts, each a grid or a line such as \"A1h5 C3v4 ...\" (required)");
    let order = Parameter::choice("order", "random", &["random", "listed"]).about("listed plays the layouts in turn");
    super::entry("fixed", about, vec![file, order], prepare)
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let source = preparation.file(settings, "file", MAX_FILE_BYTES)?;
    let read = |preparation: &mut Preparation| -> Result<Arc<[Berth]>> {
        Ok(layout_file::read(&source, &preparation.rules, &mut preparation.warnings)?.into())
    };
    let berths = preparation.once(&source.name, read)?;
    let fleet_size = preparation.rules.fleet().len();
    let is_listed = settings.word("order") == "listed";
    if is_listed {
        preparation.listed_layouts.insert(source.name.clone(), (berths.len() / fleet_size) as u64);
    }
    Ok(StrategyFactory::from_defence(Fixed { berths, fleet_size, is_listed, game_number: 0 }))
}

impl PreparedStrategy {
    /// The defence that takes one of `layouts` at random. There must be at least one.
    pub fn fixed(layouts: &[Layout]) -> Self {
        let berths = layouts.iter().flat_map(|layout| layout.berths.iter().copied()).collect();
        let defence = Fixed { berths, fleet_size: layouts[0].berths.len(), is_listed: false, game_number: 0 };
        Self { factory: StrategyFactory::from_defence(defence), salt: 0, remembers: false }
    }
}

#[derive(Clone)]
struct Fixed {
    /// The berths of all layouts, one layout after another.
    berths: Arc<[Berth]>,
    fleet_size: usize,
    is_listed: bool,
    game_number: u64,
}

impl BuiltinDefence for Fixed {
    fn begin_game(&mut self, number: u64) {
        self.game_number = number;
    }

    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        let layout_count = self.berths.len() / self.fleet_size;
        let index =
            if self.is_listed { (self.game_number % layout_count as u64) as usize } else { random.below(layout_count) };
        let start = index * self.fleet_size;
        layout.set(&self.berths[start..start + self.fleet_size]);
        Placement::Preferred
    }
}
