//! The built-in defences. A defence places the fleet: it gives each ship a berth, which is a position on the board.
//!
//! Most are built on one of two parts. [`sampler`] draws whole layouts, and [`builder`] places one ship at a time.

mod adaptive;
mod admiral;
mod best_of;
mod builder;
mod candidates;
mod fixed;
mod heat_ranking;
mod heatmap;
mod sampler;
mod sequential;
mod switching;
mod tight_sampler;
mod uniform;
mod weighted;

pub(crate) use sampler::is_tight;

use super::instances::Instances;
use super::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};
use crate::agent::{Agent, DuelResult, Fault, Placement};
use crate::error::Result;
use crate::game::{Layout, Role, ShotLog};
use crate::kernel::Backend;
use crate::luck::Odds;
use crate::random::Random;

pub(super) fn entries() -> Vec<StrategyEntry> {
    vec![
        uniform::entry(),
        sequential::entry(),
        uniform::apart(),
        best_of::spread(),
        best_of::clustered(),
        best_of::aligned(),
        best_of::edges(),
        fixed::entry(),
        weighted::entry(),
        weighted::human(),
        heatmap::entry(),
        heatmap::search_heat(),
        switching::entry(),
        adaptive::entry(),
        admiral::entry(),
    ]
}

/// A built-in defence.
pub(crate) trait BuiltinDefence {
    /// Overwrites `layout` with a legal layout.
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement;

    /// Sets the backend of its kernels, if it uses any.
    fn set_backend(&mut self, _backend: Backend) {}

    /// Clears what was learned. It is called before each match and each solo game.
    fn forget(&mut self) {}

    /// Hears the `number` of the next game in its row.
    fn begin_game(&mut self, _number: u64) {}

    /// Learns from the shots that the opponent fired in one game of a match.
    fn learn(&mut self, _incoming: &ShotLog) {}

    /// Its odds, if they are known exactly. Wrong odds would give a wrong mean with a narrow interval.
    fn odds(&self) -> Option<Odds> {
        None
    }
}

impl<D: BuiltinDefence + Clone + Send> Agent for Instances<D> {
    fn begin_match(&mut self, slot: usize) {
        self.in_slot(slot).forget();
    }

    fn begin_game(&mut self, slot: usize, number: u64, _: &Random) {
        self.in_slot(slot).begin_game(number);
    }

    fn place(&mut self, slot: usize, random: &mut Random, layout: &mut Layout) -> Result<Placement, Fault> {
        Ok(self.in_slot(slot).place(random, layout))
    }

    fn end_duel(&mut self, slot: usize, result: &DuelResult) {
        self.in_slot(slot).learn(result.incoming);
    }

    fn odds(&self) -> Option<Odds> {
        self.original.odds()
    }
}

type PrepareDefence = fn(&Settings, &mut Preparation) -> Result<StrategyFactory>;

/// Prepares a defence with `narrow` on a board that fits a narrow bitboard, and with `wide` on any other.
fn by_width(
    narrow: PrepareDefence,
    wide: PrepareDefence,
) -> impl Fn(&Settings, &mut Preparation) -> Result<StrategyFactory> {
    move |settings, preparation| {
        let prepare = if preparation.rules.board.is_narrow() { narrow } else { wide };
        prepare(settings, preparation)
    }
}

/// The catalogue entry of a defence.
fn entry(
    name: &str,
    about: &str,
    parameters: Vec<Parameter>,
    prepare: impl Fn(&Settings, &mut Preparation) -> Result<StrategyFactory> + Send + Sync + 'static,
) -> StrategyEntry {
    StrategyEntry::new(Role::Defence, name, about, parameters, prepare)
}
