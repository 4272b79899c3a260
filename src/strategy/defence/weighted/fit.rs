//! Fits the chances of berths to a grid of weights, by iterative scaling.
//!
//! A cell's *occupancy* is the share of layouts that have a ship on it. Each cell has a *factor*, and a berth's chance
//! is proportional to the product of its cells' factors. Occupancy is easy to compute for independent ships, which may
//! overlap. So each round samples real layouts to measure the difference, and then scales the factors many times
//! under the independent model, towards a target that is corrected for that difference.

use std::sync::Arc;

use super::{BerthChances, Weighted};
use crate::error::{Error, Result};
use crate::game::{CellIndex, Layout, MAX_SHIPS, Rules};
use crate::luck::Odds;
use crate::random::Random;
use crate::strategy::Preparation;
use crate::strategy::defence::sampler::{Sampler, TRIAL_TRIES};

const ROUNDS: usize = 7;
const SCALINGS_PER_ROUND: usize = 150;
const MAX_LAYOUTS_PER_ROUND: u32 = 150_000;
const MAX_TRIES_PER_ROUND: u64 = TRIAL_TRIES / 4;
/// A round that finds fewer layouts than this is too noisy to guide the next.
const MIN_LAYOUTS_PER_ROUND: u32 = 100;
const MIN_FACTOR: f64 = 1e-4;
const MAX_FACTOR: f64 = 1e4;
/// A fit gets a warning if some cell's occupancy is further than this from its target.
const TOLERANCE: f64 = 0.01;

/// The result of one round.
struct FittedDefence {
    defence: Weighted,
    /// The cell whose occupancy is furthest from its target.
    worst_cell: CellIndex,
    /// How far that is.
    error: f64,
}

/// The occupancy of each cell in a sample of legal layouts.
struct SampledOccupancy {
    occupancy: Vec<f64>,
    layout_count: u32,
}

/// The defence whose occupancy is closest to proportional to `weights`. Messages call the grid `name`.
pub(super) fn fit(name: &str, weights: &[f64], preparation: &mut Preparation) -> Result<Weighted> {
    let sampler = Sampler::prepare(preparation)?;
    let rules = &preparation.rules;
    let target = target_occupancy(rules, weights);
    let first_factors = weights.iter().map(|&weight| f64::from(weight > 0.0)).collect();

    let Some(FittedDefence { defence, worst_cell, error }) = best_fit(rules, &sampler, &target, first_factors) else {
        let fleet = &rules.fleet;
        let message = format!("{name}: the cells with a weight above 0 leave too little room for the fleet {fleet}");
        return Err(Error::input(message).help("give more cells a weight, or use the defence `fixed` or `sequential`"));
    };

    if error > TOLERANCE {
        let cell = rules.board.cell(worst_cell);
        let share = target[worst_cell.index()];
        preparation.warnings.push(format!(
            "{name}: no fit follows the grid closely; {cell} should hold a ship in {share:.3} of the layouts, \
             and the best fit is off by {error:.3}"
        ));
    }
    Ok(defence)
}

/// Refuses `weights` that no layouts can have, since they ask for more than one ship on some cell.
pub(super) fn check_shares(name: &str, weights: &[f64], rules: &Rules) -> Result<()> {
    let shares = rules.board.cells().zip(target_occupancy(rules, weights));
    match shares.max_by(|(_, a), (_, b)| a.total_cmp(b)) {
        Some((cell, share)) if share > 1.0 + TOLERANCE => {
            let message = format!("{name} asks {cell} to hold a ship in {:.0}% of the layouts", 100.0 * share);
            let cells = rules.ship_cells();
            Err(Error::input(message)
                .help(format!("the fleet has {cells} cells, so no weight may be over 1/{cells} of their sum")))
        }
        _ => Ok(()),
    }
}

/// `weights`, scaled to add up to the number of cells in the fleet.
fn target_occupancy(rules: &Rules, weights: &[f64]) -> Vec<f64> {
    let scale = rules.ship_cells() as f64 / weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    weights.iter().map(|&weight| if weight > 0.0 { weight * scale } else { 0.0 }).collect()
}

/// The round with the smallest error, unless the cells with a factor above 0 leave too little room.
fn best_fit(rules: &Rules, sampler: &Arc<Sampler>, target: &[f64], mut factors: Vec<f64>) -> Option<FittedDefence> {
    let fleet = ShipsByLength::new(rules);
    if !fleet.0.iter().all(|ships| ships.chances(&factors).iter().any(|&chance| chance > 0.0)) {
        return None;
    }

    let mut random = Random::new(0);
    let mut best: Option<FittedDefence> = None;
    for round in 1..=ROUNDS {
        let cumulative_chances: Vec<_> = fleet.by_ship().map(|ships| cumulative(ships.chances(&factors))).collect();
        let odds = Odds::weighted(rules, &cumulative_chances);
        let chances = cumulative_chances.into_iter().map(BerthChances::new).collect();
        let defence = Weighted { sampler: Arc::clone(sampler), chances, odds };
        let sample = sample(&defence, &fleet, target.len(), &mut random);
        if sample.layout_count < MIN_LAYOUTS_PER_ROUND {
            break;
        }

        let errors = sample.occupancy.iter().zip(target).map(|(sampled, target)| (sampled - target).abs());
        let (worst_cell, error) = errors.enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default();
        if best.as_ref().is_none_or(|best| error < best.error) {
            best = Some(FittedDefence { defence, worst_cell: CellIndex::new(worst_cell), error });
        }

        if round < ROUNDS {
            rescale(&fleet, target, &sample, &mut factors);
        }
    }
    best
}

fn sample(defence: &Weighted, fleet: &ShipsByLength, cells: usize, random: &mut Random) -> SampledOccupancy {
    let mut by_berth: Vec<Vec<u32>> = defence.chances.iter().map(|ship| vec![0; ship.cumulative.len()]).collect();
    let mut layout_count = 0;
    let mut layout = Layout::default();
    let mut drawn = [0; MAX_SHIPS];
    let mut tries_left = MAX_TRIES_PER_ROUND;
    while layout_count < MAX_LAYOUTS_PER_ROUND
        && defence.sampler.try_draw(&mut layout, &mut tries_left, |ship, _| {
            drawn[ship] = defence.chances[ship].draw(random);
            drawn[ship]
        })
    {
        for (counts, &berth) in by_berth.iter_mut().zip(&drawn) {
            counts[berth] += 1;
        }
        layout_count += 1;
    }

    let mut counts = vec![0.0; cells];
    for (ships, by_berth) in fleet.by_ship().zip(by_berth) {
        ships.add_to_cells(&mut counts, by_berth.into_iter().map(f64::from));
    }
    let occupancy = counts.into_iter().map(|count| count / f64::from(layout_count.max(1))).collect();
    SampledOccupancy { occupancy, layout_count }
}

/// Moves `factors` towards those that give `target`. The `sample` was drawn with the factors as they are.
fn rescale(fleet: &ShipsByLength, target: &[f64], sample: &SampledOccupancy, factors: &mut [f64]) {
    // This is worth one layout, and keeps the ratio finite for a cell that the sample never covered.
    let smoothing = 1.0 / f64::from(sample.layout_count);
    let modelled = fleet.independent_occupancy(factors);
    let corrected_target: Vec<f64> = (0..target.len())
        .map(|cell| target[cell].min(1.0) * (modelled[cell] + smoothing) / (sample.occupancy[cell] + smoothing))
        .collect();

    // A berth multiplies as many factors as it has cells, so a whole step on each would overshoot.
    let damping = 1.0 / fleet.0[0].length as f64;
    for _ in 0..SCALINGS_PER_ROUND {
        let modelled = fleet.independent_occupancy(factors);
        let normaliser = modelled.iter().sum::<f64>() / corrected_target.iter().sum::<f64>();
        for (cell, factor) in factors.iter_mut().enumerate() {
            if target[cell] > 0.0 && modelled[cell] > 0.0 {
                let step = libm::pow(normaliser * corrected_target[cell] / modelled[cell], damping);
                *factor = (*factor * step).clamp(MIN_FACTOR, MAX_FACTOR);
            }
        }
    }
}

/// The ships of each length, longest first.
struct ShipsByLength(Vec<EqualShips>);

struct EqualShips {
    count: usize,
    length: usize,
    /// The cells of each berth in turn.
    cells: Vec<usize>,
}

impl ShipsByLength {
    fn new(rules: &Rules) -> Self {
        let equal_ships = |lengths: &[u8]| {
            let cells = rules.berths(lengths[0]).flat_map(|berth| rules.board.indices_of(berth));
            EqualShips { count: lengths.len(), length: lengths[0].into(), cells: cells.map(CellIndex::index).collect() }
        };
        Self(rules.fleet().chunk_by(u8::eq).map(equal_ships).collect())
    }

    fn by_ship(&self) -> impl Iterator<Item = &EqualShips> {
        self.0.iter().flat_map(|ships| std::iter::repeat_n(ships, ships.count))
    }

    /// The expected number of ships on each cell, if ships were independent and could overlap.
    fn independent_occupancy(&self, factors: &[f64]) -> Vec<f64> {
        let mut occupancy = vec![0.0; factors.len()];
        for ships in &self.0 {
            let chances = ships.chances(factors).into_iter();
            ships.add_to_cells(&mut occupancy, chances.map(|chance| chance * ships.count as f64));
        }
        occupancy
    }
}

impl EqualShips {
    /// The chance of each berth, for a ship that is alone on the board.
    fn chances(&self, factors: &[f64]) -> Vec<f64> {
        let berths = self.cells.chunks_exact(self.length);
        let products: Vec<f64> = berths.map(|cells| cells.iter().map(|&cell| factors[cell]).product()).collect();
        let total = products.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        products.into_iter().map(|product| product / total).collect()
    }

    fn add_to_cells(&self, by_cell: &mut [f64], by_berth: impl Iterator<Item = f64>) {
        for (cells, amount) in self.cells.chunks_exact(self.length).zip(by_berth) {
            for &cell in cells {
                by_cell[cell] += amount;
            }
        }
    }
}

/// Replaces each number with the sum of it and all before it.
fn cumulative(mut numbers: Vec<f64>) -> Vec<f64> {
    let mut sum = 0.0;
    for number in &mut numbers {
        sum += *number;
        *number = sum;
    }
    numbers
}
