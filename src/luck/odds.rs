//! How likely a defence makes each berth of one ship, given where the other ships lie.

use std::sync::Arc;

use fearless_simd::{Simd, SimdBase, SimdMask, f32x8, mask32x8, u32x8};

use super::lines::{MAX_LINES, Place};
use super::ship_group::{ByShip, GROUP_SIZE};
use crate::game::{MAX_SIDE, Rules, Touching, set_bits};

/// The weight of a berth that is certain. Weights are integers, so that taking berths from a total is exact.
const CERTAIN: f64 = (1u64 << 52) as f64;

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
            let total = cumulative.last().copied().unwrap_or(1.0);
            let mut weights = [[0; MAX_SIDE]; MAX_LINES];
            let mut previous = 0.0;
            for (berth, &running_total) in rules.berths(length).zip(cumulative) {
                let place = Place::of_berth(berth, rules.board);
                weights[place.line()][place.offset()] = ((running_total - previous) / total * CERTAIN).round() as u64;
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

/// How the chance of a hit follows from the possible berths of each ship of a group.
pub(super) trait HitChances<S: Simd> {
    /// Takes in the berths of one line at the start of a game.
    fn add(&mut self, _line: usize, _starts: u32x8<S>) {}

    /// The chances of a shot. Those `covering` it are this `share` of the possible berths, and it `is_hit` on some ship.
    fn fire(&mut self, simd: S, covering: Covering<S>, share: f32x8<S>, is_hit: mask32x8<S>) -> f32x8<S>;
}

pub(super) struct EquallyLikely;

impl<S: Simd> HitChances<S> for EquallyLikely {
    #[inline(always)]
    fn fire(&mut self, _: S, _: Covering<S>, share: f32x8<S>, _: mask32x8<S>) -> f32x8<S> {
        share
    }
}

pub(super) struct WeightSums<'a> {
    /// Those of the group's ships.
    pub weights: &'a [WeightsByPlace],
    /// The sums over the possible berths.
    pub totals: ByShip<u64>,
}

impl<S: Simd> HitChances<S> for WeightSums<'_> {
    #[inline(always)]
    fn add(&mut self, line: usize, starts: u32x8<S>) {
        for (total, weights, starts) in itertools::izip!(&mut self.totals, self.weights, starts.to_array()) {
            for offset in set_bits(starts) {
                *total += weights[line][offset];
            }
        }
    }

    #[inline(always)]
    fn fire(&mut self, simd: S, covering: Covering<S>, _: f32x8<S>, is_hit: mask32x8<S>) -> f32x8<S> {
        let all = std::mem::take(&mut self.totals);
        for (line, starts) in covering {
            self.add(line, starts);
        }

        let mut chances = [0.0; GROUP_SIZE];
        for (slot, total) in self.totals[..self.weights.len()].iter_mut().enumerate() {
            chances[slot] = *total as i64 as f32 / all[slot].max(1) as i64 as f32;
            *total = if is_hit.test(slot) { *total } else { all[slot] - *total };
        }
        f32x8::load_array(simd, chances)
    }
}
