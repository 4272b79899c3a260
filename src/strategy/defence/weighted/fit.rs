//! Fits the chances of berths to a grid of weights, by iterative scaling.
//!
//! A cell's *occupancy* is the share of layouts that have a ship on it. Each cell has a *factor*, and a berth's chance
//! is proportional to the product of its cells' factors. Occupancy is easy to compute for independent ships, which may
//! overlap. So each round samples real layouts to measure the difference, and then scales the factors many times
//! under the independent model, towards a target that is corrected for that difference.

use std::sync::Arc;

use super::Weighted;
use crate::error::{Error, Result};
use crate::game::{Board, CellIndex, Layout, Rules};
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
    let has_a_berth = |&length: &u8| berth_chances(rules, &factors, length).iter().any(|&chance| chance > 0.0);
    if !rules.fleet().iter().all(has_a_berth) {
        return None;
    }

    let mut random = Random::new(0);
    let mut best: Option<FittedDefence> = None;
    for _ in 0..ROUNDS {
        let cumulative_chances: Arc<[Vec<f64>]> =
            rules.fleet().iter().map(|&length| cumulative(berth_chances(rules, &factors, length))).collect();
        let odds = Odds::weighted(rules, &cumulative_chances);
        let defence = Weighted { sampler: Arc::clone(sampler), cumulative_chances, odds };
        let sample = sample(&defence, rules.board, &mut random);
        if sample.layout_count < MIN_LAYOUTS_PER_ROUND {
            break;
        }

        let errors = sample.occupancy.iter().zip(target).map(|(sampled, target)| (sampled - target).abs());
        let (worst_cell, error) = errors.enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default();
        if best.as_ref().is_none_or(|best| error < best.error) {
            best = Some(FittedDefence { defence, worst_cell: CellIndex::new(worst_cell), error });
        }

        rescale(rules, target, &sample, &mut factors);
    }
    best
}

fn sample(defence: &Weighted, board: Board, random: &mut Random) -> SampledOccupancy {
    let mut counts = vec![0.0; board.size()];
    let mut layout_count = 0;
    let mut layout = Layout::default();
    let mut tries_left = MAX_TRIES_PER_ROUND;
    while layout_count < MAX_LAYOUTS_PER_ROUND
        && defence.sampler.try_draw(&mut layout, &mut tries_left, |ship, _| defence.draw_berth(ship, random))
    {
        for &berth in &layout.berths {
            for cell in board.indices_of(berth) {
                counts[cell.index()] += 1.0;
            }
        }
        layout_count += 1;
    }

    let occupancy = counts.into_iter().map(|count: f64| count / f64::from(layout_count.max(1))).collect();
    SampledOccupancy { occupancy, layout_count }
}

/// Moves `factors` towards those that give `target`. The `sample` was drawn with the factors as they are.
fn rescale(rules: &Rules, target: &[f64], sample: &SampledOccupancy, factors: &mut [f64]) {
    // This is worth one layout, and keeps the ratio finite for a cell that the sample never covered.
    let smoothing = 1.0 / f64::from(sample.layout_count);
    let modelled = independent_occupancy(rules, factors);
    let corrected_target: Vec<f64> = (0..target.len())
        .map(|cell| target[cell].min(1.0) * (modelled[cell] + smoothing) / (sample.occupancy[cell] + smoothing))
        .collect();

    // A berth multiplies as many factors as it has cells, so a whole step on each would overshoot.
    let damping = 1.0 / f64::from(rules.fleet()[0]);
    for _ in 0..SCALINGS_PER_ROUND {
        let modelled = independent_occupancy(rules, factors);
        let normaliser = modelled.iter().sum::<f64>() / corrected_target.iter().sum::<f64>();
        for (cell, factor) in factors.iter_mut().enumerate() {
            if target[cell] > 0.0 && modelled[cell] > 0.0 {
                let step = libm::pow(normaliser * corrected_target[cell] / modelled[cell], damping);
                *factor = (*factor * step).clamp(MIN_FACTOR, MAX_FACTOR);
            }
        }
    }
}

/// The chance of each berth of `length`, for a ship that is alone on the board.
fn berth_chances(rules: &Rules, factors: &[f64], length: u8) -> Vec<f64> {
    let products: Vec<f64> = rules
        .berths(length)
        .map(|berth| rules.board.indices_of(berth).map(|cell| factors[cell.index()]).product())
        .collect();
    let total = products.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    products.into_iter().map(|product| product / total).collect()
}

/// The expected number of ships on each cell, if ships were independent and could overlap.
fn independent_occupancy(rules: &Rules, factors: &[f64]) -> Vec<f64> {
    let mut occupancy = vec![0.0; factors.len()];
    for equal_ships in rules.fleet().chunk_by(u8::eq) {
        let length = equal_ships[0];
        for (berth, chance) in rules.berths(length).zip(berth_chances(rules, factors, length)) {
            for cell in rules.board.indices_of(berth) {
                occupancy[cell.index()] += chance * equal_ships.len() as f64;
            }
        }
    }
    occupancy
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
