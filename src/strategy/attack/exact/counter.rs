//! Counts the layouts that fit all that a shooter has seen, in total and for each berth.
//!
//! The total is a sum over the hit assignments, each times the ways to place its unhit ships.
//! Ships of equal length count as distinct. A sunk ship whose berth is certain is left out.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::assignments;
use super::conflicts::MAX_JOINT_SHIPS;
use super::tables::{CountTables, STEP_WORK};
use super::unhit_ships::UnhitShipCounter;
use crate::game::{Berth, Bits, CellIndex, Knowledge, ShipCounts, Wide};
use crate::kernel::Backend;

#[derive(Clone)]
pub(in crate::strategy::attack) struct LayoutCounter {
    tables: Arc<CountTables>,
    unhit: UnhitShipCounter,
    /// The last count, if no hit was left to explain in it.
    last_hunt: Option<HuntCount>,
}

#[derive(Clone)]
struct HuntCount {
    candidates: Wide,
    afloat: ShipCounts,
    layouts: u64,
}

impl HuntCount {
    /// The cell that these `candidates` lack, if they are otherwise the same.
    fn only_cell_lost<B: Bits>(&self, candidates: B) -> Option<CellIndex> {
        let before = B::from_words(self.candidates.words());
        (before & !candidates).pop().filter(|&cell| before == candidates | B::single(cell))
    }
}

impl LayoutCounter {
    pub fn new(tables: Arc<CountTables>) -> Self {
        Self { unhit: UnhitShipCounter::new(&tables.grid), tables, last_hunt: None }
    }

    /// Whether [`Self::count`] would take no more than `max_work`.
    pub fn can_count_within<B: Bits>(&self, knowledge: &Knowledge<B>, candidates: B, max_work: u64) -> bool {
        let mut work = 0u64;
        let search = assignments::visit_all(knowledge, candidates, max_work / STEP_WORK, &mut |assignment, _| {
            work = work.saturating_add(self.tables.work(&assignment.unplaced));
            if work <= max_work { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        search.is_continue()
    }

    /// The number of layouts in which ships lie only on hits and `candidates`.
    #[inline(never)]
    pub fn count<B: Bits>(&mut self, backend: Backend, knowledge: &Knowledge<B>, candidates: B) -> u64 {
        let Knowledge { geometry, afloat, .. } = knowledge;
        let grid = &self.tables.grid;
        let is_hunting = knowledge.miss_is_local();
        let last = self.last_hunt.take().filter(|last| is_hunting && last.afloat == *afloat);

        let mut layouts = 0;
        if let Some(last) = last
            && let Some(miss) = last.only_cell_lost(candidates)
            && afloat.total() > MAX_JOINT_SHIPS
        {
            // The layouts that a miss rules out are quicker to count than the others, since one of their ships is on it.
            let before = self.unhit.layouts_by_berth.clone();
            let region = candidates | B::single(miss);
            self.unhit.reset(grid, geometry, region);
            for length in afloat.lengths() {
                for berth in geometry.berths_through(miss, region, length) {
                    layouts += self.add(backend, &afloat.without(length), afloat.ships(length).into(), &[berth]);
                }
            }
            layouts = last.layouts - layouts;
            for (count, before) in self.unhit.layouts_by_berth.iter_mut().zip(before) {
                *count = before - *count;
            }
        } else {
            self.unhit.reset(grid, geometry, candidates);
            // Nothing stops this search, so it visits every assignment.
            let _ = assignments::visit_all(knowledge, candidates, u64::MAX, &mut |assignment, berths| {
                layouts += self.add(backend, &assignment.unplaced, assignment.multiplicity, berths);
                ControlFlow::Continue(())
            });
        }

        let candidates = Wide::from_words(candidates.words());
        self.last_hunt = is_hunting.then_some(HuntCount { candidates, afloat: *afloat, layouts });
        layouts
    }

    /// Counts the layouts with ships on `berths` and the `unplaced` ships anywhere else, each `multiplicity` times.
    fn add(&mut self, backend: Backend, unplaced: &ShipCounts, multiplicity: u64, berths: &[Berth]) -> u64 {
        let Self { tables, unhit, .. } = self;
        let kinds = tables.kinds_of(unplaced);
        let before = unhit.undo_point();
        for &berth in berths {
            unhit.place(tables.conflicts_of(berth), tables.grid.slot(berth), &kinds);
        }
        let layouts = multiplicity * unhit.count(backend, tables, &kinds, multiplicity);
        unhit.undo(before);

        for &berth in berths {
            unhit.layouts_by_berth[tables.grid.slot(berth)] += layouts;
        }
        layouts
    }

    /// A berth table of how many of the layouts last counted have a ship on each berth.
    pub fn layouts_by_berth(&self) -> &[u64] {
        &self.unhit.layouts_by_berth
    }

    /// How many of the layouts last counted have a ship on `cell`.
    pub fn layouts_covering(&self, cell: CellIndex) -> u64 {
        let grid = &self.tables.grid;
        let position = grid.position(cell);
        let slots = grid.all_planes().flat_map(|plane| plane.slots_covering(position));
        slots.map(|slot| self.unhit.layouts_by_berth[slot]).sum()
    }
}
