//! The built-in attacks. Each is a hunt, which looks for ships, with a sinker, which finishes them.

mod admiral;
mod baselines;
mod bisector;
mod deathflame;
mod exact;
mod kobayashi;
mod padded_grid;
mod ripple;
mod terminator;
mod weights;

use super::hunt::{Hunt, HuntConfig};
use super::{Kind, Parameter, Preparation, Role, Settings, StrategyEntry, StrategyFactory, sinker};
use crate::error::Result;

pub(super) fn entries() -> Vec<StrategyEntry> {
    vec![
        baselines::random(),
        baselines::hunt_target(),
        baselines::parity(),
        kobayashi::entry(),
        terminator::entry(),
        terminator::density(),
        deathflame::entry(),
        ripple::entry(),
        bisector::entry(),
        exact::entry(),
        admiral::entry(),
    ]
}

/// The entry of an attack with its `own` parameters, those of every attack, and `sink` by default.
fn entry(
    name: &str,
    about: &str,
    sink: sinker::Defaults,
    mut own: Vec<Parameter>,
    prepare: fn(&Settings, &mut Preparation) -> Result<StrategyFactory>,
) -> StrategyEntry {
    own.extend(sinker::parameters(sink));
    own.push(Parameter::new("opening", Kind::Cells, Some("none".into())).about("cells to fire at first while hunting"));
    own.push(Parameter::flag("expect_gaps", false).about("hunt as if ships shared no side, until that cannot be"));
    StrategyEntry::new(Role::Attack, name, about, own, prepare).remembers(sinker::remembers)
}
