//! Counts the layouts that fit all that a shooter has seen, in total and for each berth.
//!
//! The total is a sum over the hit assignments, each times the ways to place its unhit ships.
//! Ships of equal length count as distinct. A sunk ship whose berth is certain is left out.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::assignments::{self, Assignment};
use super::conflicts::MAX_JOINT_SHIPS;
use super::tables::{CountTables, STEP_WORK};
use super::unhit_ships::UnhitShipCounter;
use crate::game::{Berth, Bits, CellIndex, Knowledge, ShipCounts, Wide};
use crate::kernel::Backend;

#[derive(Clone)]
pub(in crate::strategy::attack) struct LayoutCounter {
    tables: Arc<CountTables>,
    unhit: UnhitShipCounter,
    /// The last count, unless it rested on a guess or on names.
    last: Option<Count>,
}

#[derive(Clone)]
struct Count {
    candidates: Wide,
    open_hits: Wide,
    afloat: ShipCounts,
    layouts: u64,
}

impl Count {
    /// The cell that these `candidates` lack, if they are otherwise the same.
    fn only_cell_lost<B: Bits>(&self, candidates: B) -> Option<CellIndex> {
        let before = B::from_words(self.candidates.words());
        (before & !candidates).pop().filter(|&cell| before == candidates | B::single(cell))
    }
}

impl LayoutCounter {
    pub fn new(tables: Arc<CountTables>) -> Self {
        Self { unhit: UnhitShipCounter::new(&tables.grid), tables, last: None }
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
        let (geometry, afloat) = (&knowledge.geometry, knowledge.afloat);
        let (region, open_hits) = (Wide::from_words(candidates.words()), Wide::from_words(knowledge.open_hits.words()));
        let may_build_on = !knowledge.has_guess() && knowledge.wounded_ships().next().is_none();
        let last = self.last.take().filter(|last| may_build_on && (last.afloat, last.open_hits) == (afloat, open_hits));
        let most_unhit = afloat.total() - usize::from(!open_hits.is_empty()).min(afloat.total());

        let layouts = match last {
            Some(last) if last.candidates == region => last.layouts,
            Some(last)
                if most_unhit > MAX_JOINT_SHIPS
                    && let Some(miss) = last.only_cell_lost(candidates) =>
            {
                // The layouts that a miss rules out are quicker to count than the others, since one of their ships is on it.
                let before = self.unhit.layouts_by_berth.clone();
                let ruled_out = self.count_through(backend, knowledge, candidates | B::single(miss), miss);
                for (count, before) in self.unhit.layouts_by_berth.iter_mut().zip(before) {
                    *count = before - *count;
                }
                last.layouts - ruled_out
            }
            _ => {
                let mut layouts = 0;
                self.unhit.reset(&self.tables.grid, geometry, candidates);
                // Nothing stops this search, so it visits every assignment.
                let _ = assignments::visit_all(knowledge, candidates, u64::MAX, &mut |assignment, berths| {
                    layouts += self.add(backend, &assignment.unplaced, assignment.multiplicity, berths);
                    ControlFlow::Continue(())
                });
                layouts
            }
        };
        self.last = may_build_on.then_some(Count { candidates: region, open_hits, afloat, layouts });
        layouts
    }

    /// [`Self::count`] for the layouts that have a ship on `cell`.
    fn count_through<B: Bits>(
        &mut self,
        backend: Backend,
        knowledge: &Knowledge<B>,
        candidates: B,
        cell: CellIndex,
    ) -> u64 {
        let geometry = &knowledge.geometry;
        let mut layouts = 0;
        self.unhit.reset(&self.tables.grid, geometry, candidates);
        let _ = assignments::visit_all(knowledge, candidates, u64::MAX, &mut |assignment, berths| {
            let &Assignment { available, unplaced, multiplicity } = assignment;
            if berths.iter().any(|&berth| geometry.mask(berth).contains(cell)) {
                layouts += self.add(backend, &unplaced, multiplicity, berths);
            }
            for length in unplaced.lengths() {
                let multiplicity = multiplicity * u64::from(unplaced.ships(length));
                for berth in geometry.berths_through(cell, available, length) {
                    layouts += self.add(backend, &unplaced.without(length), multiplicity, &[berths, &[berth]].concat());
                }
            }
            ControlFlow::Continue(())
        });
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
