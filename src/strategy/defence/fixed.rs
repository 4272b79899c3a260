//! Layouts from a file.

use std::sync::Arc;

use super::{BuiltinDefence, Placement};
use crate::error::Result;
use crate::game::{Berth, Layout, layout_file};
use crate::input::MEGABYTE;
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, PreparedStrategy, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let file = Parameter::file("file").about("layouts, as lines of berths or drawn as grids (required)");
    super::entry("fixed", "the layouts of a file, one at random each game", vec![file], |settings, preparation| {
        let source = preparation.file(settings, "file", 100 * MEGABYTE)?;
        let read = |preparation: &mut Preparation| -> Result<Arc<[Berth]>> {
            Ok(layout_file::read(&source, &preparation.rules)?.into())
        };
        Ok(StrategyFactory::placer(Fixed {
            berths: preparation.once(&source.name, read)?,
            ships: preparation.rules.fleet().len(),
        }))
    })
}

impl PreparedStrategy {
    /// The defence that takes one of `layouts` at random. There must be one.
    pub fn fixed(layouts: &[Layout]) -> Self {
        let berths = layouts.iter().flat_map(|layout| layout.berths.iter().copied()).collect();
        Self {
            maker: StrategyFactory::placer(Fixed { berths, ships: layouts[0].berths.len() }),
            salt: 0,
            remembers: false,
        }
    }
}

#[derive(Clone)]
struct Fixed {
    /// One fleet after another.
    berths: Arc<[Berth]>,
    ships: usize,
}

impl BuiltinDefence for Fixed {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        layout.set(&self.berths[random.below(self.berths.len() / self.ships) * self.ships..][..self.ships]);
        Placement::Preferred
    }
}
