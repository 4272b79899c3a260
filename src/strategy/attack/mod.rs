//! The built-in attacks.
//!
//! An attack has two parts. Its *hunt* searches for ships. Its *sinker* finishes a ship once it is hit, and fires
//! instead of the hunt whenever it has a target. The modules here are the hunts. Any of them can be combined with any
//! of the sinkers in [`sinker`].
//!
//! A *berth* is one position of one ship. [`crate::game`] defines the other terms.

mod adaptive;
mod admiral;
mod baselines;
mod berth_count;
mod bisector;
mod deathflame;
mod exact;
mod kobayashi;
mod padded_grid;
mod plane_sums;
mod ripple;
mod weight_grid;

pub(crate) use exact::{Accuracy, ChanceCounter, Chances, Effort};

use super::hunt::{Hunt, HuntConfig};
use super::{Parameter, ParameterKind, Preparation, Settings, StrategyEntry, StrategyFactory, sinker};
use crate::error::Result;
use crate::game::Role;

pub(super) fn entries() -> Vec<StrategyEntry> {
    vec![
        baselines::random(),
        baselines::hunt_target(),
        baselines::parity(),
        kobayashi::entry(),
        berth_count::terminator(),
        berth_count::density(),
        deathflame::entry(),
        ripple::entry(),
        bisector::entry(),
        adaptive::entry(),
        exact::entry(),
        admiral::entry(),
    ]
}

/// The catalogue entry of an attack. It adds the parameters that every attack has to the attack's own `parameters`.
fn entry(
    name: &str,
    about: &str,
    default_sinker: sinker::Defaults,
    mut parameters: Vec<Parameter>,
    prepare: fn(&Settings, &mut Preparation) -> Result<StrategyFactory>,
) -> StrategyEntry {
    parameters.extend(sinker::parameters(default_sinker));
    parameters.extend([
        Parameter::new("opening", ParameterKind::Cells, Some("none".into()))
            .about("cells that the hunt fires at first, in order"),
        Parameter::flag("expect_gaps", false)
            .about("hunt as if no two ships shared a side, until that becomes impossible"),
    ]);
    StrategyEntry::new(Role::Attack, name, about, parameters, prepare).remembers(sinker::remembers)
}
