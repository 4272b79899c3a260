//! Uniform layouts for a fleet that leaves so little room that nearly every plain try is thrown away.
//!
//! A *prefix* is a legal placement of the first few ships, and all prefixes are listed in advance. Given a prefix, let
//! n be the number of berths that it leaves to a later ship, and let its *weight* be the product of n over those ships.
//!
//! A try draws a prefix with the chance weight / total, and then each later ship one of its n berths, with the chance
//! 1 / n. So every legal layout comes from a try with the same chance, 1 / total. A try in which two later ships clash
//! is thrown away.

use std::collections::HashMap;

use super::candidates::{ShipCandidates, candidates_by_ship, try_once};
use crate::game::{Berth, Bits, Geometry, Rules, Touching};
use crate::random::Random;

const PREFIXES_AT_ONCE: usize = 8;

/// The prefixes of one weight.
struct Class {
    /// The total weight of this class and the earlier ones.
    cumulative_weight: u128,
    /// Each is a mixed-radix number. Its digits, from the lowest, are the indices of the ships' berths.
    prefixes: Vec<u32>,
}

pub(super) struct TightSampler<B> {
    ships: Vec<ShipCandidates<B>>,
    touching: Touching,
    prefix_ships: usize,
    /// The lightest first. There is at least one.
    classes: Vec<Class>,
}

/// Lists the prefixes by their weights.
struct PrefixLister<'a, B> {
    geometry: Geometry<B>,
    touching: Touching,
    later_lengths: &'a [u8],
    by_weight: HashMap<u128, Vec<u32>>,
}

impl<B: Bits> PrefixLister<'_, B> {
    /// Lists every way to add `ships` to `prefix`, whose zones are `excluded`. Its next digit is worth `place_value`.
    /// None if a weight overflows.
    fn list(&mut self, ships: &[ShipCandidates<B>], excluded: B, prefix: u32, place_value: u32) -> Option<()> {
        let Some((candidates, next_ships)) = ships.split_first() else {
            let weight = self.weight(self.geometry.all & !excluded)?;
            if weight > 0 {
                self.by_weight.entry(weight).or_default().push(prefix);
            }
            return Some(());
        };

        let radix = candidates.berths.len() as u32;
        for (digit, (cells, &zone)) in (0..).zip(candidates.cells().iter().zip(candidates.zones(self.touching))) {
            if !cells.intersects(excluded) {
                self.list(next_ships, excluded | zone, prefix + digit * place_value, place_value * radix)?;
            }
        }
        Some(())
    }

    fn weight(&self, available: B) -> Option<u128> {
        let mut weight: u128 = 1;
        for equal_ships in self.later_lengths.chunk_by(u8::eq) {
            let berths = self.geometry.count_berths(available, equal_ships[0]) as u128;
            weight = weight.checked_mul(berths.checked_pow(equal_ships.len() as u32)?)?;
        }
        Some(weight)
    }
}

impl<B: Bits> TightSampler<B> {
    /// The prefixes have as many ships as can be placed in at most `max_prefixes` ways, legal or not.
    ///
    /// None if the fleet does not fit, or has so many ships that the weights overflow.
    pub fn new(rules: &Rules, max_prefixes: u32) -> Option<Self> {
        let ships = candidates_by_ship(rules);
        let mut prefixes = 1;
        let fits_the_table = |candidates: &&ShipCandidates<B>| {
            prefixes *= candidates.berths.len() as u64;
            prefixes <= max_prefixes.into()
        };
        let prefix_ships = ships.iter().take_while(fits_the_table).count();

        let (geometry, touching) = (Geometry::new(rules.board), rules.touching);
        let later_lengths = &rules.fleet()[prefix_ships..];
        let mut lister = PrefixLister { geometry, touching, later_lengths, by_weight: HashMap::new() };
        lister.list(&ships[..prefix_ships], B::EMPTY, 0, 1)?;
        let mut by_weight = Vec::from_iter(lister.by_weight);
        by_weight.sort_unstable_by_key(|(weight, _)| *weight);

        let mut classes = Vec::new();
        let mut cumulative_weight: u128 = 0;
        for (weight, prefixes) in by_weight {
            cumulative_weight = cumulative_weight.checked_add(weight.checked_mul(prefixes.len() as u128)?)?;
            classes.push(Class { cumulative_weight, prefixes });
        }
        (!classes.is_empty()).then_some(Self { ships, touching, prefix_ships, classes })
    }

    fn draw_prefix(&self, random: &mut Random) -> &u32 {
        // Random bits are cut to as many as the total has, and drawn again until they are below it.
        let total = self.classes[self.classes.len() - 1].cumulative_weight;
        let drawn = loop {
            let bits = (u128::from(random.word()) << 64 | u128::from(random.word())) >> total.leading_zeros();
            if bits < total {
                break bits;
            }
        };
        let prefixes = &self.classes[self.classes.partition_point(|class| class.cumulative_weight <= drawn)].prefixes;
        &prefixes[random.below(prefixes.len())]
    }

    /// Sets the first of `berths` to `prefix`, and returns its exclusion zones.
    fn place_prefix(&self, mut prefix: u32, berths: &mut [Berth]) -> B {
        let mut excluded = B::EMPTY;
        for (candidates, berth) in self.ships[..self.prefix_ships].iter().zip(berths) {
            let radix = candidates.berths.len() as u32;
            let number = (prefix % radix) as usize;
            prefix /= radix;
            excluded |= candidates.zones(self.touching)[number];
            *berth = candidates.berths[number];
        }
        excluded
    }

    /// Tries until `berths` is a legal layout or `tries_left` runs out, and returns whether it is one.
    pub fn try_draw(&self, berths: &mut [Berth], tries_left: &mut u64, random: &mut Random) -> bool {
        loop {
            // The table is too large for the cache. Reading several prefixes together overlaps the waits.
            let drawn: [&u32; PREFIXES_AT_ONCE] = std::array::from_fn(|_| self.draw_prefix(random));
            for prefix in drawn.map(|&prefix| prefix) {
                let Some(fewer) = tries_left.checked_sub(1) else { return false };
                *tries_left = fewer;
                if self.complete(prefix, berths, random) {
                    return true;
                }
            }
        }
    }

    /// Draws the later ships, and returns whether `berths` is now a legal layout.
    fn complete(&self, prefix: u32, berths: &mut [Berth], random: &mut Random) -> bool {
        let excluded_by_prefix = self.place_prefix(prefix, berths);
        let later_ships = &self.ships[self.prefix_ships..];

        // The prefix has a weight above 0, so it leaves each ship a berth.
        let mut draw_beside_prefix = |ship: usize, berth_count| loop {
            let drawn = random.below(berth_count);
            if !later_ships[ship].cells()[drawn].intersects(excluded_by_prefix) {
                break drawn;
            }
        };
        try_once(later_ships, self.touching, &mut berths[self.prefix_ships..], &mut draw_beside_prefix)
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ChiSquared, ContinuousCDF};

    use super::*;
    use crate::game::Narrow;
    use crate::testing::{all_layouts, extensions, rules};

    /// Small rules, each with a limit on the prefixes that leaves some ships out of them.
    fn cases() -> [(Rules, u32); 4] {
        [
            (rules("5x4", "3,2,1,1", "never", "cells"), 30),
            (rules("5x4", "3,2,1,1", "never", "cells"), 1_000),
            (rules("4x4", "3,2,2,1", "corners", "cells"), 400),
            (rules("3x3", "3,2,2,1", "allowed", "cells"), 10),
        ]
    }

    #[test]
    fn a_try_gives_every_legal_layout_with_exactly_the_same_chance() {
        for (rules, max_prefixes) in cases() {
            let sampler = TightSampler::<Narrow>::new(&rules, max_prefixes).unwrap();
            let (_, later_lengths) = rules.fleet().split_at(sampler.prefix_ships);
            assert!(later_lengths.len() > 1 && sampler.classes.len() > 1, "{rules}");
            let layouts = all_layouts(&rules);

            // A prefix's chance is its share of its class's weight, over the total.
            let mut weights = HashMap::new();
            let mut earlier_weight = 0;
            for class in &sampler.classes {
                for &prefix in &class.prefixes {
                    let mut berths = layouts[0].berths[..sampler.prefix_ships].to_vec();
                    sampler.place_prefix(prefix, &mut berths);
                    let share = (class.cumulative_weight - earlier_weight, class.prefixes.len() as u128);
                    assert!(weights.insert(berths, share).is_none(), "{rules}");
                }
                earlier_weight = class.cumulative_weight;
            }

            for layout in &layouts {
                let prefix = &layout.berths[..sampler.prefix_ships];
                let choices = later_lengths.iter().map(|&length| extensions(&rules, prefix, &[length]).len() as u128);
                let (class_weight, class_size) = weights[prefix];
                assert_eq!(class_weight, class_size * choices.product::<u128>(), "{rules}");
            }
        }
    }

    #[test]
    fn the_drawn_layouts_are_legal_and_equally_frequent() {
        const DRAWS_PER_LAYOUT: usize = 30;
        for (rules, max_prefixes) in cases() {
            let sampler = TightSampler::<Narrow>::new(&rules, max_prefixes).unwrap();
            let layouts = all_layouts(&rules);
            let mut counts: HashMap<_, _> = layouts.iter().map(|layout| (layout.berths.as_slice(), 0.0)).collect();

            let mut random = Random::new(1);
            let mut layout = layouts[0].clone();
            for _ in 0..DRAWS_PER_LAYOUT * layouts.len() {
                assert!(sampler.try_draw(&mut layout.berths, &mut 10_000, &mut random));
                *counts.get_mut(layout.berths.as_slice()).expect("the layout is legal") += 1.0;
            }

            let expected = DRAWS_PER_LAYOUT as f64;
            let statistic: f64 = counts.values().map(|count: &f64| (count - expected).powi(2) / expected).sum();
            let p_value = ChiSquared::new(layouts.len() as f64 - 1.0).unwrap().sf(statistic);
            assert!(p_value > 0.001, "{rules}: p = {p_value}");
        }
    }
}
