//! Estimates the chance of a hit on each cell by counting each ship alone, where whole layouts are too many.
//!
//! It ignores some conflicts between ships, and so allows more layouts than there are. A cell that it gives 0 therefore
//! holds no ship, and one that it gives 1 holds one.

use std::ops::ControlFlow;

use super::assignments;
use crate::game::{Berth, Bits, Geometry, Knowledge, MAX_SIDE, SunkReport, Touching};

/// The bounds on a chance that is not certain.
const MIN_POSSIBLE: f64 = 1e-6;
const MAX_UNCERTAIN: f64 = 0.99;

/// A number for each length of ship.
type ByLength = [f64; MAX_SIDE + 1];

/// What the hits say about the ships.
struct WoundedShips {
    /// For each cell, the chance that a ship which has been hit lies on it.
    by_cell: Vec<f64>,
    /// The expected number of ships that have no hit.
    unhit: ByLength,
}

/// How the hits are explained.
pub(super) enum Hits {
    /// By going through every assignment.
    Together,
    /// Each without regard to the others, which is rougher but always quick.
    OneByOne,
}

/// The share of the open water that the ships afloat take up, with the cells that each closes to the others. The more
/// it is, the more conflicts an estimate ignores.
pub(super) fn crowding<B: Bits>(knowledge: &Knowledge<B>) -> f64 {
    let cells_of = |length: usize| match knowledge.touching {
        Touching::Allowed => length,
        Touching::Corners => 3 * length + 2,
        Touching::Never => 3 * length + 6,
    };
    let afloat = &knowledge.afloat;
    let taken: usize = afloat.lengths().map(|length| usize::from(afloat.ships(length)) * cells_of(length.into())).sum();
    taken as f64 / (knowledge.free | knowledge.open_hits).count() as f64
}

/// The chances in reading order.
pub(super) fn chances<B: Bits>(knowledge: &Knowledge<B>, hits: Hits) -> Vec<f64> {
    let geometry = &knowledge.geometry;
    let mut berths = ByLength::default();
    for length in knowledge.fleet.lengths() {
        berths[usize::from(length)] = geometry.count_berths(knowledge.free, length) as f64;
    }
    let wounded = match hits {
        Hits::Together => by_assignments(knowledge, &berths),
        Hits::OneByOne => hit_by_hit(knowledge, &berths),
    };

    let mut unhit_by_cell = vec![0.0; geometry.board.size()];
    for length in knowledge.fleet.lengths().filter(|&length| wounded.unhit[usize::from(length)] > 0.0) {
        let ships = wounded.unhit[usize::from(length)];
        for (sum, chance) in unhit_by_cell.iter_mut().zip(unhit_ship(knowledge, length, &wounded)) {
            *sum += ships * chance;
        }
    }

    let mut chances = vec![0.0; geometry.board.size()];
    knowledge.free.for_each(|cell| {
        let of_wounded = wounded.by_cell[cell.index()];
        let chance = of_wounded + unhit_by_cell[cell.index()];
        chances[cell.index()] = if of_wounded == 1.0 { 1.0 } else { chance.min(MAX_UNCERTAIN) };
    });
    chances
}

/// For each cell, the chance that one ship of this `length` with no hit covers it.
fn unhit_ship<B: Bits>(knowledge: &Knowledge<B>, length: u8, wounded: &WoundedShips) -> Vec<f64> {
    let geometry = &knowledge.geometry;
    let mut by_cell = vec![0.0; geometry.board.size()];
    let mut total = 0.0;
    geometry.berths_within(knowledge.free, length).for_each(|berth| {
        // The berth is free only if no wounded ship lies across it.
        let taken = geometry.board.indices_of(berth).map(|cell| wounded.by_cell[cell.index()]).fold(0.0, f64::max);
        add_to_cells(&mut by_cell, geometry, berth, 1.0 - taken);
        total += 1.0 - taken;
    });

    if total > 0.0 {
        by_cell.iter_mut().for_each(|weight| *weight /= total);
    }
    by_cell
}

fn add_to_cells<B: Bits>(by_cell: &mut [f64], geometry: &Geometry<B>, berth: Berth, amount: f64) {
    for cell in geometry.board.indices_of(berth) {
        by_cell[cell.index()] += amount;
    }
}

/// Weighs each assignment by the `berths` of the ships that it leaves.
fn by_assignments<B: Bits>(knowledge: &Knowledge<B>, berths: &ByLength) -> WoundedShips {
    let geometry = &knowledge.geometry;
    let mut wounded = WoundedShips { by_cell: vec![0.0; geometry.board.size()], unhit: ByLength::default() };
    let mut total = 0.0;

    // Nothing stops this search, so it visits every assignment.
    let _ = assignments::visit_all(knowledge, knowledge.free, u64::MAX, &mut |assignment, placed| {
        let unplaced = &assignment.unplaced;
        let mut weight = assignment.multiplicity as f64;
        for length in unplaced.lengths() {
            weight *= berths[usize::from(length)].powi(unplaced.ships(length).into());
        }

        total += weight;
        for &berth in placed {
            add_to_cells(&mut wounded.by_cell, geometry, berth, weight);
        }
        for length in unplaced.lengths() {
            wounded.unhit[usize::from(length)] += weight * f64::from(unplaced.ships(length));
        }
        ControlFlow::Continue(())
    });

    for weight in wounded.by_cell.iter_mut().chain(&mut wounded.unhit) {
        *weight /= total;
    }
    wounded
}

/// Shares each open hit among the berths through it.
fn hit_by_hit<B: Bits>(knowledge: &Knowledge<B>, berths: &ByLength) -> WoundedShips {
    let Knowledge { geometry, afloat, open_hits, .. } = knowledge;
    let region = knowledge.free | *open_hits;
    let through = |hit| {
        let named = knowledge.named_ships.iter().find(|ship| ship.hits.contains(hit));
        let region = named.map_or(region, |ship| ship.region(knowledge.free));
        let lengths = afloat.lengths().filter(move |&length| named.is_none_or(|ship| ship.length == length));
        let berths = lengths.flat_map(move |length| geometry.berths_through(hit, region, length));
        let may_be_sunk = knowledge.sunk_report == SunkReport::None;
        berths.filter(move |&berth| may_be_sunk || geometry.mask(berth).intersects(knowledge.free))
    };
    let prior = |berth: Berth| f64::from(afloat.ships(berth.length())) / (berths[usize::from(berth.length())] + 1.0);

    let mut priors_by_hit = vec![1.0; geometry.board.size()];
    open_hits.for_each(|hit| priors_by_hit[hit.index()] = through(hit).map(prior).sum::<f64>().min(1.0));
    let hits_on = |berth: Berth| geometry.mask(berth) & *open_hits;
    // A berth that explains several hits spares the unlikely event that other ships do.
    let weight = |berth| hits_on(berth).iter().fold(prior(berth), |weight, hit| weight / priors_by_hit[hit.index()]);

    let mut wounded = WoundedShips { by_cell: vec![0.0; geometry.board.size()], unhit: ByLength::default() };
    for length in afloat.lengths() {
        wounded.unhit[usize::from(length)] = afloat.ships(length).into();
    }
    let mut certain = B::EMPTY;
    for hit in open_hits.iter() {
        let total: f64 = through(hit).map(weight).sum();
        certain |= through(hit).map(|berth| geometry.mask(berth)).reduce(|a, b| a & b).unwrap_or(B::EMPTY);
        for berth in through(hit) {
            // Each of the berth's hits adds its part.
            let chance = weight(berth) / total / hits_on(berth).count() as f64;
            add_to_cells(&mut wounded.by_cell, geometry, berth, chance);
            wounded.unhit[usize::from(berth.length())] -= chance;
        }
    }

    for length in afloat.lengths() {
        wounded.unhit[usize::from(length)] = wounded.unhit[usize::from(length)].max(MIN_POSSIBLE);
    }
    // Where the sunk ships are guessed, nothing is certain.
    let (certain, lowest) = if knowledge.is_guessing() { (B::EMPTY, MIN_POSSIBLE) } else { (certain, 0.0) };
    knowledge.free.for_each(|cell| {
        let chance = &mut wounded.by_cell[cell.index()];
        *chance = if certain.contains(cell) { 1.0 } else { chance.clamp(lowest, MAX_UNCERTAIN) };
    });
    wounded
}
