//! The tables that counting needs for one set of rules, and an estimate of what a count costs.
//!
//! Cost is measured in *work*: roughly, additions of one block of numbers to another. Unlike time,
//! work is the same on every machine, so a limit on it keeps games reproducible.

use std::sync::Arc;

use super::conflicts::{self, Conflicts, MAX_JOINT_SHIPS};
use crate::game::{Berth, Rules, ShipCounts, try_shared};
use crate::strategy::attack::padded_grid::{BLOCK, PaddedGrid};

/// The work charged for one step of the search for hit assignments, and for counting up to two ships.
pub(super) const STEP_WORK: u64 = 200;

pub(in crate::strategy::attack) struct CountTables {
    pub(super) grid: PaddedGrid,
    /// For each kind, the conflicts of each of its planes.
    pub(super) conflicts: Vec<Vec<Conflicts>>,
    berths_by_kind: Vec<u64>,
    /// The work of counting the three shortest ships jointly.
    joint_work: u64,
}

impl CountTables {
    /// The tables of `rules`. None if they would be too large, or a count could overflow.
    ///
    /// They are large, so only an attack that is playing holds them, and not every row that may come to play.
    pub fn of(rules: &Rules) -> Option<Arc<Self>> {
        try_shared(rules.board, rules.fleet(), Some(rules.touching), || Self::new(rules))
    }

    fn new(rules: &Rules) -> Option<Self> {
        let fleet = rules.fleet();
        let berths_of = |&length: &u8| rules.berths(length).count() as u64;

        // No sum of counts exceeds the number of ships times the product of their numbers of berths.
        let mut count_bound = fleet.len() as u64;
        for length in fleet {
            count_bound = count_bound.checked_mul(berths_of(length))?;
        }

        let grid = PaddedGrid::new(rules);
        let conflicts = conflicts::by_kind(&grid, rules.touching, fleet.len())?;
        let berths_by_kind = grid.lengths.iter().map(berths_of).collect();
        let joint_work = joint_work(&grid, &conflicts, fleet);
        Some(Self { grid, conflicts, berths_by_kind, joint_work })
    }

    /// An estimate of the work of counting the ways to place `ships`, none of which has been hit.
    pub(super) fn work(&self, ships: &ShipCounts) -> u64 {
        let kinds = self.kinds_of(ships);
        if kinds.len() < MAX_JOINT_SHIPS {
            return STEP_WORK;
        }

        // The joint count is repeated for every placement of the longer ships.
        let longer_ships = &kinds[MAX_JOINT_SHIPS..];
        longer_ships.iter().fold(self.joint_work, |work, &kind| work.saturating_mul(self.berths_by_kind[kind]))
    }

    /// The kind of each of `ships`, shortest first.
    pub(super) fn kinds_of(&self, ships: &ShipCounts) -> Vec<usize> {
        let mut kinds = Vec::new();
        for (kind, &length) in self.grid.lengths.iter().enumerate() {
            kinds.extend(std::iter::repeat_n(kind, ships.ships(length).into()));
        }
        kinds
    }

    pub(super) fn conflicts_of(&self, berth: Berth) -> &Conflicts {
        self.conflicts[self.grid.kind_of(berth.length())]
            .iter()
            .find(|conflicts| conflicts.plane.orientation == berth.orientation())
            .expect("a berth on the board has a plane")
    }
}

/// Most of a joint count's work goes on triangles. Each of the three ships is charged for those that
/// the longest of them forms with a ship of its own kind and one of the shortest kind.
fn joint_work(grid: &PaddedGrid, conflicts: &[Vec<Conflicts>], fleet: &[u8]) -> u64 {
    /// What a triangle costs beyond one addition for each of its offsets.
    const TRIANGLE_OVERHEAD: usize = 4;

    let longest_kind = grid.kind_of(fleet[fleet.len().saturating_sub(MAX_JOINT_SHIPS)]);
    let mut additions = 0;
    for plane in &conflicts[longest_kind] {
        if let Some(by_shorter_kind) = plane.triangles.get(longest_kind) {
            for triangles in &by_shorter_kind[0] {
                additions += triangles.longer_offsets.len() + TRIANGLE_OVERHEAD;
            }
        }
    }

    let blocks = grid.positions.len() / BLOCK;
    ((MAX_JOINT_SHIPS * additions) as u64 + STEP_WORK) * blocks as u64
}
