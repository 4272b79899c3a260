//! The built-in attacks. Each is a hunt, which looks for ships, with a sinker, which finishes them.

mod admiral;
mod baselines;
mod bisector;
mod crew;
mod deathflame;
mod exact;
mod frame;
mod gunner;
mod kobayashi;
mod ripple;
mod terminator;
mod weights;

pub(crate) use gunner::{Gunner, Turn};

use super::{Entry, Kind, Maker, Parameter, Preparation, Role, Settings, sinker};
use crate::error::Result;
use crate::game::{Geometry, Knowledge, Outcome, Spot};
use crate::kernel::Engine;
use crate::random::Random;

pub(super) fn entries() -> Vec<Entry> {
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

/// The part of an attack that looks for ships.
trait Hunt<E: Engine> {
    /// Starts a game.
    #[inline(always)]
    fn begin(&mut self, _random: &mut Random) {}

    /// The best cells of `field`, of which one is then drawn. With none, any cell is.
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, field: E::Bits, random: &mut Random) -> E::Bits;

    /// Hears of every shot, the sinker's too, once `knowledge` has it.
    #[inline(always)]
    fn observe(&mut self, _knowledge: &Knowledge<E::Bits>, _spot: Spot, _outcome: Outcome) {}

    /// Starts a match or a solo game.
    fn forget(&mut self) {}

    /// Hears how a game of a match stood at its end. Only here may memory change: `observe`
    /// also hears of shots that come after the end, which do not count.
    fn learn(&mut self, _knowledge: &Knowledge<E::Bits>, _shots: &[Spot]) {}
}

/// A hunt's settings, from which it is built for whichever engine plays.
trait Recipe: Send + Sync + 'static {
    type Hunt<E: Engine>: Hunt<E> + 'static;

    /// Whether an aim is one long chain of vector steps, so that playing two games at once pays.
    const AIMS_SLOWLY: bool = false;

    /// Whether the attack treats known water as already shot.
    fn heeds_water(&self) -> bool {
        true
    }

    fn build<E: Engine>(&self, engine: E, geometry: &Geometry<E::Bits>) -> Self::Hunt<E>;
}

/// The entry of an attack with its `own` parameters, those of every attack, and `sink` by default.
fn entry(
    name: &str,
    about: &str,
    sink: sinker::Defaults,
    mut own: Vec<Parameter>,
    prepare: fn(&Settings, &mut Preparation) -> Result<Maker>,
) -> Entry {
    own.extend(sinker::parameters(sink));
    own.push(Parameter::new("opening", Kind::Cells, Some("none".into())).about("cells to fire at first while hunting"));
    own.push(Parameter::flag("expect_gaps", false).about("hunt as if ships shared no side, until that cannot be"));
    Entry::new(Role::Attack, name, about, own, prepare).remembers(sinker::remembers)
}
