//! Whether a fleet fits its board at all.

use super::{Berth, Bits, Geometry, Layout, Orientation, Rules, ShipCounts, Touching, Wide};
use crate::error::{Error, Result};
use crate::random::Random;

/// How many steps the exhaustive search may take: about a second.
const SEARCH_BUDGET: u32 = 3_000_000;
const RANDOM_ATTEMPTS: u32 = 2_000;

/// Some legal layout, or an error that tells "impossible" from "none found".
pub(crate) fn find_layout(rules: &Rules) -> Result<Layout> {
    let subject =
        format!("the fleet {} on a {} board with touching `{}`", rules.fleet, rules.board, rules.touching.name());
    let impossible = |why: &str| {
        Error::input(format!("it is impossible to place {subject}: {why}"))
            .help("use a larger board, fewer or shorter ships, or a looser touching rule")
    };
    if rules.fleet()[0] > rules.columns().max(rules.rows()) {
        return Err(impossible(&format!("a ship of length {} does not fit", rules.fleet()[0])));
    }
    // Under `never`, ships grown by one cell to the right and below still do not overlap.
    let grown = 2 * (rules.ship_cells() + rules.fleet().len());
    let grown_board = (usize::from(rules.columns()) + 1) * (usize::from(rules.rows()) + 1);
    if rules.ship_cells() > rules.board.size() || (rules.touching == Touching::Never && grown > grown_board) {
        return Err(impossible("the ships need more room than the board has"));
    }
    let geometry = Geometry::<Wide>::new(rules.board);
    let mut search =
        Search { geometry: &geometry, touching: rules.touching, budget: SEARCH_BUDGET, berths: Vec::new() };
    let mut random = Random::fixed(0);
    let found = (0..RANDOM_ATTEMPTS).any(|attempt| search.pack(rules.fleet(), attempt, &mut random))
        || search.fill(geometry.all, ShipCounts::of(rules.fleet()), rules.ship_cells());
    match (found, search.budget) {
        (true, _) => Layout::checked(search.berths, rules),
        (false, 0) => {
            Err(Error::input(format!("found no way to place {subject}: it is too crowded, and may be impossible"))
                .help("use a larger board, fewer or shorter ships, or a looser touching rule"))
        }
        (false, _) => Err(impossible("every arrangement was tried")),
    }
}

struct Search<'a> {
    geometry: &'a Geometry<Wide>,
    touching: Touching,
    budget: u32,
    berths: Vec<Berth>,
}

impl Search<'_> {
    /// Puts each ship on the first berth that is free, in an order that later attempts shuffle.
    fn pack(&mut self, fleet: &[u8], attempt: u32, random: &mut Random) -> bool {
        let mut order = fleet.to_vec();
        for _ in 0..attempt % 8 {
            order.swap(random.below(fleet.len()), random.below(fleet.len()));
        }
        let mut room = self.geometry.all;
        let share_across = random.fraction() * 2.0 - 0.5;
        for length in order {
            let way = Orientation::horizontal_if(random.chance(share_across));
            let free = || self.geometry.berths_within(room, length);
            let Some(berth) = free().find(|berth| berth.orientation() == way).or_else(|| free().next()) else {
                self.berths.clear();
                return false;
            };
            room &= !self.geometry.exclusion_zone(self.geometry.mask(berth), self.touching);
            self.berths.push(berth);
        }
        true
    }

    /// Tries everything: the first free cell either starts a ship or stays water.
    fn fill(&mut self, mut room: Wide, afloat: ShipCounts, cells_needed: usize) -> bool {
        if cells_needed == 0 {
            return true;
        }
        room = self.geometry.coverable(room, afloat.shortest());
        while room.count() >= cells_needed && self.budget > 0 {
            let before = room;
            let Some(start) = room.pop().map(|spot| self.geometry.cell(spot)) else { break };
            for length in (1..=afloat.longest()).rev().filter(|&length| afloat.ships(length) > 0) {
                for &way in Orientation::of_length(length) {
                    self.budget = self.budget.saturating_sub(1);
                    let berth = Berth::new(start, way, length);
                    if !self.geometry.board.contains(berth.end()) || !self.geometry.mask(berth).is_subset_of(before) {
                        continue;
                    }
                    let mut rest = afloat;
                    rest.remove(length);
                    self.berths.push(berth);
                    let left = room & !self.geometry.exclusion_zone(self.geometry.mask(berth), self.touching);
                    if self.fill(left, rest, cells_needed - usize::from(length)) {
                        return true;
                    }
                    self.berths.pop();
                }
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rules;

    #[test]
    fn tight_fleets_are_placed_and_impossible_ones_named() {
        for (board, fleet, touching) in
            [("3x3", "3,3,3", "allowed"), ("3x3", "1,1,1,1,1", "corners"), ("7x7", "4,3,3,2,2,2,1,1,1,1", "never")]
        {
            let rules = rules(board, fleet, touching, "cells");
            assert_eq!(find_layout(&rules).unwrap().berths.len(), rules.fleet().len());
        }
        for (board, fleet, touching) in
            [("4x4", "5", "allowed"), ("3x3", "3,3,3", "never"), ("3x3", "3,3,1", "corners")]
        {
            let error = find_layout(&rules(board, fleet, touching, "cells")).unwrap_err();
            assert!(error.message().starts_with("it is impossible"), "{error}");
        }
    }
}
