//! The attack `admiral`: it scores a cell by how much a shot there shortens the whole game.
//!
//! Each shot is chosen by the first of these that has an answer:
//!
//! 1. [`learning`], if the game looks like a repeat of an earlier layout;
//! 2. [`refinement`], the slow methods: exact counts of layouts, and a plan for the last ship;
//! 3. [`heuristic`], which treats the ships as independent and always has one.
//!
//! In a match, [`learning`] also supplies the [`Prior`] over berths that the other two start from.

mod berth_weights;
mod best_cells;
mod cell_scorer;
mod heuristic;
mod hit_odds;
mod last_ship;
mod lattice;
mod learning;
mod refinement;
mod sums;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use berth_weights::Prior;
use heuristic::{Heuristic, HuntScores};
use learning::OpponentModel;
use refinement::{Effort, Refinement, RefinementConfig};

use super::padded_grid::PaddedGrid;
use super::{Hunt, HuntConfig};
use crate::error::Result;
use crate::game::{Bits, CellIndex, Geometry, Knowledge, Rules};
use crate::kernel::Engine;
use crate::random::Random;
use crate::strategy::shot_loop;
use crate::strategy::sinker::{self, Defaults};
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let parameters = vec![
        Parameter::choice("effort", "fast", &["fast", "max"])
            .about("max does more work for each shot, and plans the hunt for the last ship"),
        Parameter::number("short_bias", 1.1, 0.0..=6.0)
            .about("how much more short ships count: the weight is length^-short_bias"),
        Parameter::number("lattice", 0.31, 0.0..=4.0)
            .about("the bonus on the lattice that finds the shortest ship soonest"),
        Parameter::number("crowding", 2.9, 0.0..=20.0).about("the discount on berths among likely cells"),
        Parameter::number("scouting", 1.0, 0.0..=4.0)
            .about("the bonus for a shot beside a hit that also helps the hunt"),
        Parameter::flag("learn", true).about("learn where this opponent puts its ships").only_in_matches(),
    ];
    let about = "fires where a shot shortens the game most, and learns where the opponent places ships";
    super::entry("admiral", about, Defaults::sink("none"), parameters, prepare)
        .home_defence("admiral")
        .remembers(|settings| settings.flag("learn") || sinker::remembers(settings))
}

fn prepare(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let grid = PaddedGrid::new(&preparation.rules);
    let effort = if settings.is("effort", "max") { Effort::Max } else { Effort::Fast };
    let config = AdmiralConfig {
        rules: preparation.rules.clone(),
        uniform_prior: Prior::uniform(&grid),
        grid,
        tuning: Tuning {
            short_bias: settings.number("short_bias") as f32,
            lattice: settings.number("lattice") as f32,
            crowding: settings.number("crowding") as f32,
            scouting: settings.number("scouting") as f32,
        },
        refinement: RefinementConfig::prepare(effort, preparation),
        learns: settings.flag("learn"),
    };
    shot_loop::factory(Arc::new(config), settings, preparation)
}

/// The numeric parameters, under the names that users type.
#[derive(Clone, Copy)]
struct Tuning {
    short_bias: f32,
    lattice: f32,
    crowding: f32,
    scouting: f32,
}

/// What all workers share.
struct AdmiralConfig {
    rules: Rules,
    grid: PaddedGrid,
    uniform_prior: Prior,
    tuning: Tuning,
    refinement: Option<RefinementConfig>,
    learns: bool,
}

impl HuntConfig for Arc<AdmiralConfig> {
    type Hunt<E: Engine> = Admiral<E::Bits>;

    fn build<E: Engine>(&self, _: E, geometry: &Geometry<E::Bits>) -> Admiral<E::Bits> {
        Admiral {
            heuristic: Heuristic::new(self.clone(), geometry),
            refinement: self.refinement.as_ref().map(|config| Refinement::new(&self.grid, config)),
            opponent: None,
        }
    }
}

struct Admiral<B> {
    heuristic: Heuristic<B>,
    refinement: Option<Refinement<B>>,
    /// `None` until a game of a match has ended.
    opponent: Option<Box<OpponentModel<B>>>,
}

impl<B: Bits> Admiral<B> {
    fn best_cells<E: Engine<Bits = B>>(
        &mut self,
        engine: E,
        knowledge: &Knowledge<B>,
        candidates: B,
        random: &mut Random,
    ) -> B {
        let mut learned_prior = None;
        if let Some(opponent) = &self.opponent {
            if let Some(cells) = opponent.cells_of_repeated_layout(knowledge, candidates) {
                return cells;
            }
            learned_prior = opponent.prior();
        }

        let situation = Situation { knowledge, candidates, learned_prior };
        let mut hunt_scores = HuntScores::Stale;
        if let Some(refinement) = &mut self.refinement {
            if let Some(cells) = refinement.best_cells(engine, &mut self.heuristic, situation, random) {
                return cells;
            }
            hunt_scores = HuntScores::Fresh;
        }

        engine.enter(
            #[inline(always)]
            || self.heuristic.best_cells(situation, hunt_scores),
        )
    }
}

impl<E: Engine> Hunt<E> for Admiral<E::Bits> {
    fn begin(&mut self, _: &mut Random) {
        self.heuristic.reset();
        if let Some(refinement) = &mut self.refinement {
            refinement.reset();
        }
    }

    #[inline(always)]
    fn aim(&mut self, engine: E, knowledge: &Knowledge<E::Bits>, candidates: E::Bits, random: &mut Random) -> E::Bits {
        self.best_cells(engine, knowledge, candidates, random)
    }

    fn forget(&mut self) {
        self.opponent = None;
    }

    fn learn(&mut self, knowledge: &Knowledge<E::Bits>, shots: &[CellIndex]) {
        let config = &*self.heuristic.config;
        if config.learns {
            let opponent = self.opponent.get_or_insert_with(|| Box::new(OpponentModel::new(config)));
            opponent.learn(&config.grid, knowledge, shots);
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

impl<'a, B: Bits> Situation<'a, B> {
    #[inline(always)]
    fn prior(&self, config: &'a AdmiralConfig) -> &'a Prior {
        self.learned_prior.unwrap_or(&config.uniform_prior)
    }

    /// The cells that a ship afloat may lie on.
    #[inline(always)]
    fn available(&self) -> B {
        self.candidates | self.knowledge.open_hits
    }

    #[inline(always)]
    fn candidates_beside_hits(&self) -> B {
        self.knowledge.beside_open_hits() & self.candidates
    }
}

#[inline(always)]
fn ships_afloat<B: Bits>(knowledge: &Knowledge<B>) -> u8 {
    knowledge.fleet.lengths().map(|length| knowledge.afloat.ships(length)).sum()
}
