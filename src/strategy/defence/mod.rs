//! The built-in defences.

mod admiral;
mod choosy;
mod coolest;
mod fixed;
mod heatmap;
mod sampler;
mod sequential;
mod switching;
mod uniform;
mod weighted;

use super::{Parameter, Preparation, Role, Settings, StrategyEntry, StrategyFactory};
use crate::error::Result;
use crate::game::{Layout, ShotLog};
use crate::random::Random;

pub(super) fn entries() -> Vec<StrategyEntry> {
    vec![
        uniform::entry(),
        sequential::entry(),
        uniform::apart(),
        choosy::spread(),
        choosy::clustered(),
        choosy::aligned(),
        choosy::edges(),
        fixed::entry(),
        weighted::entry(),
        weighted::human(),
        heatmap::entry(),
        heatmap::search_heat(),
        switching::entry(),
        admiral::entry(),
    ]
}

/// A built-in defence.
pub(crate) trait BuiltinDefence {
    /// Overwrites `layout` with a legal one.
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement;

    /// Starts a match or a solo game.
    fn forget(&mut self) {}

    /// Hears the shots that the opponent fired in a game of a match.
    fn learn(&mut self, _incoming: &ShotLog) {}
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    Preferred,
    /// The board was too tight for the defence's preferences.
    Fallback,
}

fn entry(
    name: &str,
    about: &str,
    parameters: Vec<Parameter>,
    prepare: fn(&Settings, &mut Preparation) -> Result<StrategyFactory>,
) -> StrategyEntry {
    StrategyEntry::new(Role::Defence, name, about, parameters, prepare)
}
