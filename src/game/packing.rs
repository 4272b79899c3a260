//! Finds one legal layout, which shows that a fleet fits its board.

use super::{Berth, Bits, Geometry, Layout, Orientation, Rules, ShipCounts, Touching, Wide};
use crate::error::{Error, Result};
use crate::random::Random;

/// How many greedy attempts come before the exhaustive search.
const GREEDY_ATTEMPTS: u32 = 2_000;
/// How many berths the exhaustive search may try, which takes about a second.
const MAX_SEARCH_STEPS: u32 = 3_000_000;

/// Some legal layout. The error says whether there is none, or the search gave up.
pub(crate) fn find_layout(rules: &Rules) -> Result<Layout> {
    let subject =
        format!("the fleet {} on a {} board with touching `{}`", rules.fleet, rules.board, rules.touching.name());
    let error =
        |message| Error::input(message).help("use a larger board, fewer or shorter ships, or a looser touching rule");
    let impossible = |reason: &str| error(format!("it is impossible to place {subject}: {reason}"));

    let longest = rules.fleet()[0];
    if longest > rules.columns().max(rules.rows()) {
        return Err(impossible(&format!("a ship of length {longest} does not fit")));
    }
    if !has_enough_area(rules) {
        return Err(impossible("the ships need more room than the board has"));
    }

    let geometry = Geometry::<Wide>::new(rules.board);
    let mut packer =
        Packer { geometry: &geometry, touching: rules.touching, steps_left: MAX_SEARCH_STEPS, berths: Vec::new() };
    let mut random = Random::new(0);
    let is_packed = (0..GREEDY_ATTEMPTS).any(|attempt| packer.pack_greedily(rules.fleet(), attempt, &mut random))
        || packer.pack_exhaustively(geometry.all, ShipCounts::of(rules.fleet()), rules.ship_cells());

    if is_packed {
        Layout::checked(packer.berths, rules)
    } else if packer.steps_left == 0 {
        Err(error(format!("found no way to place {subject}: it is too crowded, and may be impossible")))
    } else {
        Err(impossible("every arrangement was tried"))
    }
}

/// A quick test that every fleet that fits passes.
fn has_enough_area(rules: &Rules) -> bool {
    if rules.touching == Touching::Never {
        // Ships that never touch still do not overlap if each, and the board, grows by a cell to the right and below.
        let grown_ships = 2 * (rules.ship_cells() + rules.fleet().len());
        let grown_board = (usize::from(rules.columns()) + 1) * (usize::from(rules.rows()) + 1);
        if grown_ships > grown_board {
            return false;
        }
    }
    rules.ship_cells() <= rules.board.size()
}

struct Packer<'a> {
    geometry: &'a Geometry<Wide>,
    touching: Touching,
    steps_left: u32,
    /// The ships placed so far.
    berths: Vec<Berth>,
}

impl Packer<'_> {
    /// Puts each ship on its first free berth, and returns whether all fit.
    ///
    /// Attempts differ in the order of the ships and in the orientations that they prefer.
    fn pack_greedily(&mut self, fleet: &[u8], attempt: u32, random: &mut Random) -> bool {
        let mut lengths = fleet.to_vec();
        for _ in 0..attempt % 8 {
            lengths.swap(random.below(fleet.len()), random.below(fleet.len()));
        }
        // This is outside 0 to 1 in half of the attempts, and all ships then prefer the same orientation.
        let horizontal_chance = random.fraction() * 2.0 - 0.5;

        let mut available = self.geometry.all;
        for length in lengths {
            let preferred = Orientation::horizontal_if(random.chance(horizontal_chance));
            let free_berths = || self.geometry.berths_within(available, length);
            let first_preferred = free_berths().find(|berth| berth.orientation() == preferred);
            let Some(berth) = first_preferred.or_else(|| free_berths().next()) else {
                self.berths.clear();
                return false;
            };
            available &= !self.exclusion_zone(berth);
            self.berths.push(berth);
        }
        true
    }

    /// A backtracking search, in which the first available cell either starts a ship or stays water.
    fn pack_exhaustively(&mut self, available: Wide, unplaced: ShipCounts, cells_needed: usize) -> bool {
        if cells_needed == 0 {
            return true;
        }

        let mut available = self.geometry.coverable(available, unplaced.shortest());
        while available.count() >= cells_needed && self.steps_left > 0 {
            let available_with_start = available;
            let Some(start) = available.pop() else { break };

            for length in unplaced.lengths_longest_first() {
                for &orientation in Orientation::of_length(length) {
                    self.steps_left = self.steps_left.saturating_sub(1);
                    let berth = Berth::new(self.geometry.cell(start), orientation, length);
                    let fits = self.geometry.board.contains(berth.end())
                        && self.geometry.mask(berth).is_subset_of(available_with_start);
                    if !fits {
                        continue;
                    }

                    self.berths.push(berth);
                    let remaining = available & !self.exclusion_zone(berth);
                    if self.pack_exhaustively(remaining, unplaced.without(length), cells_needed - usize::from(length)) {
                        return true;
                    }
                    self.berths.pop();
                }
            }
        }
        false
    }

    fn exclusion_zone(&self, berth: Berth) -> Wide {
        self.geometry.exclusion_zone(self.geometry.mask(berth), self.touching)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rules;

    #[test]
    fn a_fleet_that_just_fits_is_placed() {
        for (board, fleet, touching) in
            [("3x3", "3,3,3", "allowed"), ("3x3", "1,1,1,1,1", "corners"), ("7x7", "4,3,3,2,2,2,1,1,1,1", "never")]
        {
            let rules = rules(board, fleet, touching, "cells");
            assert_eq!(find_layout(&rules).unwrap().berths.len(), rules.fleet().len());
        }
    }

    #[test]
    fn a_fleet_that_cannot_fit_is_called_impossible() {
        for (board, fleet, touching) in
            [("4x4", "5", "allowed"), ("3x3", "3,3,3", "never"), ("3x3", "3,3,1", "corners")]
        {
            let error = find_layout(&rules(board, fleet, touching, "cells")).unwrap_err();
            assert!(error.message().starts_with("it is impossible"), "{error}");
        }
    }
}
