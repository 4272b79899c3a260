//! How likely a defence makes each berth of one ship, given where the other ships lie.

use std::sync::Arc;

use fearless_simd::{Select, Simd, SimdBase, SimdInt, SimdMask, f32x8, mask32x8, u32x8};

use super::lines::{MAX_LINES, Place};
use super::ship_group::{ByShip, GROUP_SIZE, to_float};
use crate::game::{MAX_SIDE, Rules, Touching, set_bits};

/// The weight of a berth of average chance. Weights are integers, so that taking berths from a total is exact.
const AVERAGE_WEIGHT: f64 = (1u64 << 44) as f64;

/// The weight of each berth of one ship, by its line and its offset.
type WeightsByPlace = [[u64; MAX_SIDE]; MAX_LINES];

/// The odds of a defence that draws each ship's berth independently, and tries again unless the layout is legal.
#[derive(Debug, Clone)]
pub(crate) struct Odds {
    /// The rule that its layouts follow, which may be stricter than the game's.
    pub(super) touching: Touching,
    /// By ship. None if all berths are equally likely.
    pub(super) weights: Option<Arc<[WeightsByPlace]>>,
}

impl Odds {
    pub fn uniform(touching: Touching) -> Self {
        Self { touching, weights: None }
    }

    /// `cumulative_chances` has, for each ship, the running total over the berths of [`Rules::berths`].
    pub fn weighted(rules: &Rules, cumulative_chances: &[Vec<f64>]) -> Self {
        let weights_of_ship = |(&length, cumulative): (&u8, &Vec<f64>)| {
            let average = cumulative.last().copied().unwrap_or(1.0) / cumulative.len() as f64;
            let mut weights = [[0; MAX_SIDE]; MAX_LINES];
            let mut previous = 0.0;
            for (berth, &running_total) in rules.berths(length).zip(cumulative) {
                let place = Place::of_berth(berth, rules.board);
                weights[place.line()][place.offset()] =
                    ((running_total - previous) / average * AVERAGE_WEIGHT).round() as u64;
                previous = running_total;
            }
            weights
        };
        let weights = rules.fleet().iter().zip(cumulative_chances).map(weights_of_ship).collect();
        Self { touching: rules.touching, weights: Some(weights) }
    }
}

/// The possible berths through a cell, along its row and along its column: the line, and their starts for each ship.
pub(super) type Covering<S> = [(usize, u32x8<S>); 2];

/// The sum of the odds over the possible berths of each ship of a group. An average berth counts as 1.
pub(super) trait Totals<S: Simd> {
    fn add(&mut self, line: usize, starts: u32x8<S>);

    /// Returns the sum over the berths `covering` a shot, and that over all. It then keeps only those berths for a ship
    /// that `is_hit`, and only the others for the rest.
    fn fire(&mut self, simd: S, covering: Covering<S>, is_hit: mask32x8<S>) -> [f32x8<S>; 2];
}

/// The totals where all berths are equally likely.
pub(super) struct Counts<S: Simd>(pub u32x8<S>);

impl<S: Simd> Totals<S> for Counts<S> {
    #[inline(always)]
    fn add(&mut self, _: usize, starts: u32x8<S>) {
        self.0 += starts.count_ones();
    }

    #[inline(always)]
    fn fire(&mut self, _: S, [(_, in_row), (_, in_column)]: Covering<S>, is_hit: mask32x8<S>) -> [f32x8<S>; 2] {
        let (covering, all) = (in_row.count_ones() + in_column.count_ones(), self.0);
        self.0 = is_hit.select(covering, all - covering);
        [to_float(covering), to_float(all)]
    }
}

pub(super) struct WeightSums<'a> {
    /// Those of the group's ships.
    pub weights: &'a [WeightsByPlace],
    pub totals: ByShip<u64>,
}

impl<S: Simd> Totals<S> for WeightSums<'_> {
    #[inline(always)]
    fn add(&mut self, line: usize, starts: u32x8<S>) {
        for (total, weights, starts) in itertools::izip!(&mut self.totals, self.weights, starts.to_array()) {
            for offset in set_bits(starts) {
                *total += weights[line][offset];
            }
        }
    }

    #[inline(always)]
    fn fire(&mut self, simd: S, covering: Covering<S>, is_hit: mask32x8<S>) -> [f32x8<S>; 2] {
        let all = std::mem::take(&mut self.totals);
        for (line, starts) in covering {
            self.add(line, starts);
        }

        let mut sums = [[0.0; GROUP_SIZE]; 2];
        for (slot, total) in self.totals[..self.weights.len()].iter_mut().enumerate() {
            sums[0][slot] = *total as i64 as f32;
            sums[1][slot] = all[slot] as i64 as f32;
            *total = if is_hit.test(slot) { *total } else { all[slot] - *total };
        }
        let scale = 1.0 / AVERAGE_WEIGHT as f32;
        [f32x8::load_array(simd, sums[0]) * scale, f32x8::load_array(simd, sums[1]) * scale]
    }
}
