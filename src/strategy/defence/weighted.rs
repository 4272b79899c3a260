//! Layouts whose ships take each cell as often as a grid says.

use std::sync::Arc;

use super::sampler::{Sampler, TRIAL_TRIES};
use super::{BuiltinDefence, Placement};
use crate::error::{Error, Result};
use crate::game::{Board, Cell, CellIndex, Layout, Rules};
use crate::input::{MEGABYTE, grid};
use crate::random::Random;
use crate::strategy::{Parameter, Preparation, StrategyEntry, StrategyFactory};

/// Ships on each cell per 1,000 games, tallied from 59,708 games of people against a computer in
/// C. Liam Brown's battleship-data (MIT licence).
const HUMAN: [[u8; 10]; 10] = [
    [181, 176, 192, 191, 194, 188, 186, 188, 176, 169],
    [180, 166, 169, 173, 170, 170, 170, 169, 167, 187],
    [201, 171, 158, 155, 150, 150, 155, 159, 170, 203],
    [197, 176, 157, 152, 151, 154, 157, 157, 174, 197],
    [198, 178, 156, 154, 158, 160, 154, 157, 166, 193],
    [190, 178, 157, 155, 156, 160, 153, 155, 164, 189],
    [188, 176, 159, 156, 154, 154, 151, 155, 164, 184],
    [188, 166, 158, 156, 154, 153, 151, 156, 160, 187],
    [169, 163, 167, 170, 165, 166, 163, 163, 156, 178],
    [166, 180, 197, 190, 190, 181, 180, 184, 181, 182],
];

const ROUNDS: usize = 6;
const SCALINGS_PER_ROUND: usize = 150;
const LAYOUTS_PER_ROUND: u32 = 150_000;
/// A round that finds fewer layouts than this cannot guide the next.
const FEWEST_LAYOUTS: u32 = 100;
const TOLERANCE: f64 = 0.01;

pub(super) fn entry() -> StrategyEntry {
    let file = Parameter::file("file").about("a grid of how often each cell holds a ship, at any scale (required)");
    super::entry("weighted", "ships take each cell as often as a grid says", vec![file], |settings, preparation| {
        let source = preparation.file(settings, "file", MEGABYTE)?;
        let check = |number: f64| (number < 0.0).then_some("is negative");
        let wanted = grid::numbers(&source, preparation.rules.board.shape(), check)?;
        Ok(StrategyFactory::placer(
            preparation.once(&source.name, |preparation| fit(&source.name, &wanted, preparation))?,
        ))
    })
}

pub(super) fn human() -> StrategyEntry {
    super::entry("human", "ships take each cell as often as people's do", Vec::new(), |_, preparation| {
        let wanted = stretched(preparation.rules.board);
        Ok(StrategyFactory::placer(preparation.once("", |preparation| fit("human", &wanted, preparation))?))
    })
    .credit("a tally of C. Liam Brown's battleship-data (MIT licence)")
}

/// The human table laid over `board`, corner on corner, and read between its cells.
fn stretched(board: Board) -> Vec<f64> {
    let between = |position: u8, side: u8| {
        let at = if side == 1 { 4.5 } else { 9.0 * f64::from(position) / f64::from(side - 1) };
        [(at as usize, 1.0 - at.fract()), ((at as usize + 1).min(9), at.fract())]
    };
    let weight = |cell: Cell| {
        let in_row = |row: usize| {
            between(cell.column(), board.columns).map(|(column, share)| share * f64::from(HUMAN[row][column]))
        };
        between(cell.row(), board.rows).iter().map(|&(row, share)| share * in_row(row).iter().sum::<f64>()).sum()
    };
    board.cells().map(weight).collect()
}

#[derive(Clone)]
struct Weighted {
    sampler: Arc<Sampler>,
    /// For each ship, the running sum of its berths' chances.
    thresholds: Arc<[Vec<f64>]>,
}

impl Weighted {
    #[inline(always)]
    fn choose(&self, ship: usize, random: &mut Random) -> usize {
        let thresholds = &self.thresholds[ship];
        let drawn = random.fraction() * thresholds[thresholds.len() - 1];
        thresholds.partition_point(|&threshold| threshold <= drawn).min(thresholds.len() - 1)
    }

    /// How often each cell is taken, and in how many layouts that was seen.
    fn occupancy(&self, board: Board, random: &mut Random) -> (Vec<f64>, u32) {
        let (mut taken, mut layouts) = (vec![0.0; board.size()], 0);
        let (mut layout, mut tries) = (Layout::default(), TRIAL_TRIES / 4);
        while layouts < LAYOUTS_PER_ROUND
            && self.sampler.search(&mut layout, &mut tries, |ship, _| self.choose(ship, random))
        {
            layout.cells().for_each(|cell| taken[board.index_of(cell).index()] += 1.0);
            layouts += 1;
        }
        (taken.into_iter().map(|count: f64| count / f64::from(layouts.max(1))).collect(), layouts)
    }
}

impl BuiltinDefence for Weighted {
    fn place(&mut self, random: &mut Random, layout: &mut Layout) -> Placement {
        self.sampler.draw_by(layout, |ship, _| self.choose(ship, random))
    }
}

/// The chance of each berth of `length` for a ship that is alone on the board.
fn chances(rules: &Rules, factors: &[f64], length: u8) -> Vec<f64> {
    let products: Vec<f64> = rules
        .berths(length)
        .map(|berth| rules.board.indices_of(berth).map(|spot| factors[spot.index()]).product())
        .collect();
    let total = products.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    products.into_iter().map(|product| product / total).collect()
}

/// How often each cell would be taken if ships could overlap.
fn occupancy_alone(rules: &Rules, factors: &[f64]) -> Vec<f64> {
    let mut taken = vec![0.0; factors.len()];
    for ships in rules.fleet().chunk_by(u8::eq) {
        for (berth, chance) in rules.berths(ships[0]).zip(chances(rules, factors, ships[0])) {
            rules.board.indices_of(berth).for_each(|spot| taken[spot.index()] += chance * ships.len() as f64);
        }
    }
    taken
}

/// Iterative scaling. Many exact steps ignore that ships keep each other out, and each round then
/// samples real layouts to measure what that changes.
fn fit(name: &str, wanted: &[f64], preparation: &mut Preparation) -> Result<Weighted> {
    let (sampler, rules) = (Sampler::prepare(preparation, false)?, &preparation.rules);
    let scale = rules.ship_cells() as f64 / wanted.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let target: Vec<f64> = wanted.iter().map(|&weight| if weight > 0.0 { weight * scale } else { 0.0 }).collect();
    let mut factors: Vec<f64> = wanted.iter().map(|&weight| f64::from(weight > 0.0)).collect();
    let has_room =
        rules.fleet().iter().all(|&length| chances(rules, &factors, length).iter().any(|&chance| chance > 0.0));
    let (mut random, mut best) = (Random::fixed(0), None::<(f64, CellIndex, Weighted)>);
    for _ in (0..=ROUNDS).take_while(|_| has_room) {
        let running_sum = |&length: &u8| {
            chances(rules, &factors, length)
                .into_iter()
                .scan(0.0, |sum, chance| Some(std::mem::replace(sum, *sum + chance) + chance))
                .collect()
        };
        let weighted =
            Weighted { sampler: Arc::clone(&sampler), thresholds: rules.fleet().iter().map(running_sum).collect() };
        let (seen, layouts) = weighted.occupancy(rules.board, &mut random);
        if layouts < FEWEST_LAYOUTS {
            break;
        }
        let errors = seen.iter().zip(&target).map(|(seen, target)| (seen - target).abs());
        let (spot, error) = errors.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        if best.as_ref().is_none_or(|best| error < best.0) {
            best = Some((error, CellIndex::new(spot), weighted));
        }
        let pad = 1.0 / f64::from(layouts);
        let alone = occupancy_alone(rules, &factors);
        let aims: Vec<f64> =
            (0..seen.len()).map(|cell| target[cell].min(1.0) * (alone[cell] + pad) / (seen[cell] + pad)).collect();
        for _ in 0..SCALINGS_PER_ROUND {
            let alone = occupancy_alone(rules, &factors);
            let shortfall = alone.iter().sum::<f64>() / aims.iter().sum::<f64>();
            for (cell, factor) in
                factors.iter_mut().enumerate().filter(|&(cell, _)| target[cell] > 0.0 && alone[cell] > 0.0)
            {
                let step = libm::pow(shortfall * aims[cell] / alone[cell], 1.0 / f64::from(rules.fleet()[0]));
                *factor = (*factor * step).clamp(1e-4, 1e4);
            }
        }
    }
    let (error, spot, weighted) = best.ok_or_else(|| {
        Error::input(format!(
            "{name}: the cells with a weight above 0 leave too little room for the fleet {}",
            rules.fleet
        ))
        .help("give more cells a weight, or use the defence `fixed` or `sequential`")
    })?;
    if error > TOLERANCE {
        let (cell, share) = (rules.board.cell(spot), target[spot.index()]);
        let warning = format!(
            "{name}: no fit follows the grid closely; {cell} should hold a ship in {share:.3} of the layouts, and stays {error:.3} off"
        );
        preparation.warnings.push(warning);
    }
    Ok(weighted)
}
