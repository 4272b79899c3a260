//! `weighted` and `human`: draw layouts in which each cell holds a ship as often as a grid says.

mod fit;
mod human;

use std::sync::Arc;

use super::BuiltinDefence;
use super::sampler::Sampler;
use crate::agent::Placement;
use crate::error::Result;
use crate::game::Layout;
use crate::input::{MEGABYTE, grid};
use crate::luck::Odds;
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, Settings, StrategyEntry, StrategyFactory};

pub(super) fn entry() -> StrategyEntry {
    let about = "puts a ship on each cell as often as a grid of weights says";
    let file = Parameter::file("file").about("a grid of how often each cell holds a ship, at any scale (required)");
    super::entry("weighted", about, vec![file], prepare_from_file)
}

pub(super) fn human() -> StrategyEntry {
    super::entry("human", "puts a ship on each cell as often as people do", Vec::new(), prepare_human)
        .credit("a tally of C. Liam Brown's battleship-data (MIT licence)")
}

fn prepare_from_file(settings: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let source = preparation.file(settings, "file", MEGABYTE)?;
    let help = "a cell is a number of 0 or more, a percentage, `.` or empty";
    let shape = preparation.rules.board.shape();
    let weights = grid::numbers(&source, shape, |weight| weight >= 0.0, help, &mut preparation.warnings)?;
    fit::check_shares(&source.name, &weights, &preparation.rules)?;

    let defence =
        preparation.once_for_placing(&source.name, |preparation| fit::fit(&source.name, &weights, preparation))?;
    Ok(StrategyFactory::from_defence(defence))
}

fn prepare_human(_: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let weights = human::grid(preparation.rules.board);
    let defence = preparation.once_for_placing("", |preparation| fit::fit("human", &weights, preparation))?;
    Ok(StrategyFactory::from_defence(defence))
}

/// Rejection sampling in which berths are not equally likely.
#[derive(Clone)]
struct Weighted {
    sampler: Arc<Sampler>,
    /// For each ship of the fleet.
    chances: Arc<[BerthChances]>,
    odds: Odds,
}

/// The chances of one ship's berths.
struct BerthChances {
    cumulative: Vec<f64>,
    /// The berth at each of some equal steps from 0 to the total. This is the guide
    /// table of Chen and Asau (1974), which spares a binary search.
    guide: Vec<u16>,
}

impl BerthChances {
    fn new(cumulative: Vec<f64>) -> Self {
        let parts = (32 * cumulative.len()).next_power_of_two();
        let mut chances = Self { cumulative, guide: Vec::new() };
        let mut index = 0;
        for part in 0..=parts {
            // A power of two divides a fraction without rounding.
            index = chances.search(index, part as f64 / parts as f64);
            chances.guide.push(index as u16);
        }
        chances
    }

    /// The index of the berth at this `fraction` of the total. It must not be below `first`.
    fn search(&self, first: usize, fraction: f64) -> usize {
        let last = self.cumulative.len() - 1;
        (first..last).find(|&index| self.cumulative[index] > fraction * self.cumulative[last]).unwrap_or(last)
    }

    /// Draws the index of a berth.
    #[inline(always)]
    fn draw(&self, random: &mut Random) -> usize {
        let part = random.clone().below(self.guide.len() - 1);
        let fraction = random.fraction();
        let (next, first) = (self.guide[part + 1], self.guide[part]);
        if first == next { first.into() } else { self.search(first.into(), fraction) }
    }
}

impl BuiltinDefence for Weighted {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        self.sampler.draw_with(layout, |ship, _| self.chances[ship].draw(random))
    }

    fn odds(&self) -> Option<Odds> {
        Some(self.odds.clone())
    }
}
