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

    let defence = preparation.once(&source.name, |preparation| fit::fit(&source.name, &weights, preparation))?;
    Ok(StrategyFactory::from_defence(defence))
}

fn prepare_human(_: &Settings, preparation: &mut Preparation) -> Result<StrategyFactory> {
    let weights = human::grid(preparation.rules.board);
    let defence = preparation.once("", |preparation| fit::fit("human", &weights, preparation))?;
    Ok(StrategyFactory::from_defence(defence))
}

/// Rejection sampling in which berths are not equally likely.
#[derive(Clone)]
struct Weighted {
    sampler: Arc<Sampler>,
    /// For each ship, the cumulative chances of its berths.
    cumulative_chances: Arc<[Vec<f64>]>,
    odds: Odds,
}

impl Weighted {
    /// Draws the index of a berth for `ship`.
    #[inline(always)]
    fn draw_berth(&self, ship: usize, random: &mut Random) -> usize {
        let cumulative = &self.cumulative_chances[ship];
        let last = cumulative.len() - 1;
        let drawn = random.fraction() * cumulative[last];
        cumulative.partition_point(|&chance| chance <= drawn).min(last)
    }
}

impl BuiltinDefence for Weighted {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        self.sampler.draw_with(layout, |ship, _| self.draw_berth(ship, random))
    }

    fn odds(&self) -> Option<Odds> {
        Some(self.odds.clone())
    }
}
