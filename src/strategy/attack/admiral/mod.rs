//! The attack `admiral`: it scores a cell by how much a shot there shortens the whole game.
//!
//! [`aim`] chooses each shot, from these:
//!
//! - [`hunt_scores`]: how much a cell helps to find the ships that have not been hit;
//! - [`follow_up`]: how likely a cell is to hit a ship again;
//! - [`last_ship`]: with `effort=max`, a plan for the whole hunt for the last ship.
//!
//! These treat the ships as independent, with [`room`] as a correction where they may not touch. Under some rules,
//! [`counting`] gives the probabilities instead, from the [`explanations`] of the hits or from a count of layouts.
//!
//! In a match, [`learning`] supplies the [`Prior`] over berths that they start from. It chooses the shot itself if the
//! game looks like a repeat of an earlier layout.

mod aim;
mod berth_weights;
mod counting;
mod explanations;
mod follow_up;
mod hunt_scores;
mod last_ship;
mod lattice;
mod learning;
mod room;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use aim::Aim;
use berth_weights::Prior;
use learning::OpponentModel;

use super::padded_grid::PaddedGrid;
use super::plane_sums::ByKind;
use super::{Hunt, HuntConfig};
use crate::error::Result;
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Rules, Salvo};
use crate::kernel::{Backend, Engine};
use crate::random::Random;
use crate::strategy::sinker::{self, Defaults};
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory, shot_loop};

/// The hunt scores of `effort=max` are sharper, so they need only this share of the bonuses `lattice` and `scouting`.
const BONUS_SHARE_WITH_MAX_EFFORT: f32 = 0.65;
/// Under `salvo=ships` an early sinking is worth more than a short game, so it looks ahead with only this share of
/// `lattice`, `crowding` and `scouting`.
const FORESIGHT_UNDER_SALVO_SHIPS: f32 = 0.1;

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        Parameter::choice("effort", "fast", &["fast", "max"])
            .about("max does more work for each shot, and plans the hunt for the last ship"),
        Parameter::number("short_bias", 3.2, 0.0..=6.0)
            .about("how much more short ships count: the weight is length^-short_bias"),
        Parameter::number("lattice", 0.86, 0.0..=4.0).about("the bonus on the lattice that finds a short ship soonest"),
        Parameter::number("crowding", 0.2, 0.0..=20.0).about("the discount on berths that later shots would cross"),
        Parameter::probability("inertia", 0.46).about("how slowly its expectation of those later shots changes"),
        Parameter::number("scouting", 8.8, 0.0..=40.0)
            .about("the bonus for a shot at a hit ship that also helps the hunt"),
        Parameter::probability("detour", 0.43).about("how much of that bonus goes even to an unlikely cell"),
        Parameter::flag("learn", true).about("learn where this opponent puts its ships").only_in_matches(),
    ];
    let about = "fires where a shot shortens the game most, and learns where the opponent places ships";
    super::entry("admiral", about, Defaults::sink("none"), parameters, prepare)
        .home_defence("admiral")
        .revision(3)
        .remembers(|settings| settings.flag("learn") || sinker::remembers(settings))
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let grid = PaddedGrid::new(&preparation.rules);
    let has_max_effort = settings.is("effort", "max");
    let foresight = if preparation.rules.salvo == Salvo::Ships { FORESIGHT_UNDER_SALVO_SHIPS } else { 1.0 };
    let bonus_share = foresight * if has_max_effort { BONUS_SHARE_WITH_MAX_EFFORT } else { 1.0 };

    // In a large volley the order of the finds matters less, and a long ship takes the most volleys to sink.
    let damping = (preparation.rules.first_volley() as f32).sqrt();
    let short_bias = settings.number("short_bias") as f32 / damping;

    let mut urgency = ByKind::default();
    for (urgency, &length) in urgency.iter_mut().zip(&grid.lengths) {
        *urgency = libm::powf(2.0 / f32::from(length), short_bias).min(1.0);
    }

    let config = AdmiralConfig {
        rules: preparation.rules.clone(),
        uniform_prior: Prior::uniform(&grid),
        grid,
        has_max_effort,
        lattice: bonus_share * settings.number("lattice") as f32 / damping,
        crowding: foresight * settings.number("crowding") as f32,
        inertia: settings.number("inertia") as f32,
        scouting: bonus_share * settings.number("scouting") as f32,
        detour: settings.number("detour") as f32,
        urgency,
        learns: settings.flag("learn"),
    };
    shot_loop::factory(Arc::new(config), settings, preparation)
}

/// What all workers share.
struct AdmiralConfig {
    rules: Rules,
    grid: PaddedGrid,
    uniform_prior: Prior,
    has_max_effort: bool,
    /// These five are the parameters of the same names, scaled for the effort and the salvo.
    lattice: f32,
    crowding: f32,
    inertia: f32,
    scouting: f32,
    detour: f32,
    /// For each kind, how much it matters to find or to recognise one of its ships. It is 1 for the shortest possible.
    urgency: ByKind,
    learns: bool,
}

impl HuntConfig for Arc<AdmiralConfig> {
    type Hunt<E: Engine> = Admiral<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> Admiral<E::Bits> {
        Admiral { aim: Aim::new(self.clone(), geometry), opponent: None }
    }
}

struct Admiral<B> {
    aim: Aim<B>,
    /// `None` until a game of a match has ended.
    opponent: Option<Box<OpponentModel<B>>>,
}

impl<B: Bits> Admiral<B> {
    fn best_cells(&mut self, backend: Backend, knowledge: &Knowledge<B>, candidates: B, random: &mut Random) -> B {
        let mut learned_prior = None;
        if let Some(opponent) = &self.opponent {
            if let Some(cells) = opponent.cells_of_repeated_layout(&self.aim.config.grid, knowledge, candidates) {
                return cells;
            }
            learned_prior = opponent.prior();
        }

        let situation = Situation { knowledge, candidates, learned_prior };
        backend.accelerate(
            #[inline(always)]
            || self.aim.best_cells(backend, situation, random),
        )
    }
}

impl<E: Engine> Hunt<E> for Admiral<E::Bits> {
    fn begin(&mut self, _: &mut Random) {
        self.aim.reset();
    }

    #[inline(always)]
    fn aim(&mut self, _: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, random: &mut Random) -> E::Bits {
        self.best_cells(E::BACKEND, knowledge, candidates, random)
    }

    fn forget(&mut self) {
        self.opponent = None;
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>, shots: &[CellIndex]) {
        let config = &*self.aim.config;
        if config.learns {
            let opponent = self.opponent.get_or_insert_with(|| Box::new(OpponentModel::new(config)));
            opponent.learn(E::BACKEND, config, knowledge, shots);
        }
    }
}

/// What the choice of one shot rests on.
#[derive(Clone, Copy)]
struct Situation<'a, B> {
    knowledge: &'a Knowledge<B>,
    /// The cells to choose from. No other unshot cell is taken to hold a ship.
    candidates: B,
    /// `None` while the opponent seems to place its ships uniformly.
    learned_prior: Option<&'a Prior>,
}
